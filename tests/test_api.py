import io
import json
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

import pip_shell
from pip_shell import Board, BoardError, Failure, Feature, Grader, PipError, Shell
from pip_shell.synthetic import Rig, feature, photograph, plain_board

KNOT = {"type": "Dead knot", "along_mm": 800, "across_mm": 40, "length_mm": 25, "width_mm": np.float32(15)}
RECORD = {"board": "b1", "length_mm": 2400, "width_mm": 146, "features": [KNOT]}


@pytest.fixture(scope="module")
def shot():
    return photograph(
        plain_board([feature("encased_knot", 200, 70, 40, 40)], length_mm=400), Rig(margin_mm=60), seed=0
    )


def test_importing_the_package_imports_nothing_else():
    code = "import sys, pip_shell; print([m for m in sys.modules if m.startswith(('pip_shell.', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
    assert all(getattr(pip_shell, name).__name__ == name for name in pip_shell.__all__)


def test_a_feature_list_is_graded_and_explained():
    result = Grader(thickness_mm=19).grade(RECORD)
    assert (result.grade, result.board.thickness_mm) == ("select", 19)
    assert "15 mm wide; the limit is 10 mm" in result.explain("joinery")
    assert Grader().grade(result.record()).verdict == result.verdict


def test_the_callers_own_board_is_left_as_it_was():
    board = Board(board="b", length_mm=2400, width_mm=146, features=[Feature(**KNOT)])
    shell = Shell()
    shell.add(board, board)
    assert shell.query("feature(B, 1, knot)") == [{"B": "b"}, {"B": "b (2)"}]
    assert Grader().grade(board).board.features[0].type == "encased_knot"
    assert board == Board(board="b", length_mm=2400, width_mm=146, features=[Feature(**KNOT)])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (RECORD | {"features": [KNOT | {"width_mm": -1}]}, "width_mm is -1"),
        (RECORD | {"bow_mm": float("nan")}, "bow_mm is nan"),
        (RECORD | {"parcel": object()}, "not a number, text or list"),
        (np.zeros((9, 9, 4), np.uint8), "uint8 array"),
        (np.zeros((9, 9)), "this is float64"),
        (np.zeros((900, 300), np.uint8), "scale"),
        ("absent.json", "no such file"),
    ],
)
def test_bad_input_is_an_error_and_no_grade(given, message):
    with pytest.raises(BoardError, match=message):
        Grader().grade(given)


def test_an_array_gives_the_same_board_whole_or_frame_by_frame(shot):
    grader = Grader(pixel_mm=(0.275, 0.686), along="y")
    whole = grader.grade(shot.image.pixels)
    assert max(found.width_mm for found in whole.board.features) == pytest.approx(40, abs=3)

    live, buffer = grader.begin(), np.empty_like(shot.image.pixels[:100])
    for start in range(0, shot.image.height, 100):
        frame = shot.image.pixels[start : start + 100]
        buffer[: len(frame)] = frame
        live.add(buffer[: len(frame)])
    result = live.finish()
    assert live.ended
    assert result.grade == whole.grade
    assert max(found.width_mm for found in result.board.features) == pytest.approx(40, abs=3)


def test_files_are_graded_past_a_bad_board(tmp_path):
    file = tmp_path / "boards.jsonl"
    file.write_text(f"{{}}\n{json.dumps(RECORD, default=float)}\n")
    bad, good = Grader().grade_files(file)
    assert isinstance(bad, Failure)
    assert good.grade == "select"
    with pytest.raises(PipError, match="more than one board"):
        Grader().grade(file)


def test_two_rule_sets_live_side_by_side_and_take_up_edits_when_asked(tmp_path):
    file = tmp_path / "lax.pl"
    file.write_text("grades([fine, poor]).\nlimit(fine, 'F', each(knot, width =< 16)).\n")
    lax, standard = Grader(file), Grader()
    assert (lax.grade(RECORD).grade, standard.grade(RECORD).grade) == ("fine", "select")
    file.write_text(file.read_text().replace("16", "14"))
    assert (lax.refresh(), lax.grade(RECORD).grade) == (True, "poor")


def test_results_boards_and_images_show_themselves_in_jupyter(shot):
    def shown(thing):
        return np.asarray(PIL.Image.open(io.BytesIO(thing._repr_png_())))

    result = Grader().grade(RECORD)
    assert np.array_equal(shown(result), result.draw().pixels)
    assert shown(result.board).shape[1] == shown(result).shape[1]
    square = pip_shell.Image.of(shot.image.pixels)
    assert np.array_equal(shown(square), square.pixels)

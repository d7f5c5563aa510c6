import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pip_shell.grading.ruleset import RuleSet
from pip_shell.shell.shell import Shell
from pip_shell.synthetic import feature, photograph, plain_board, random_board
from pip_shell.workbench.cases import watching
from pip_shell.workbench.cases.case_file import CaseFile
from pip_shell.workbench.cases.saving import save_case

KNOTS = """\
board: 3000 x 100

case: A knot may be a quarter of the width
  feature: sound knot, width 25 then 25.1
  grade: prime then utility

case: A hole of <size> mm
  feature: hole, width <size>
  <result>: utility U3

  | size | result |
  |------|--------|
  | 12   | keeps  |
  | 13   | breaks |
"""


def hole_record(name, width):
    hole = {"type": "hole", "along_mm": 50, "across_mm": 50, "length_mm": 5, "width_mm": width}
    return json.dumps({"board": name, "length_mm": 1000, "width_mm": 100, "features": [hole]}) + "\n"


def edit_rules(old, new):
    Path("house.pl").write_text(Path("house.pl").read_text().replace(old, new))


@pytest.mark.parametrize("paths", [[], ["."], ["house.pl"], ["house.cases"], ["house.cases", "."]])
def test_cases_are_found_beside_their_rules(run, write, paths):
    write("house.cases", "\ufeff" + KNOTS.replace("\n", "\r\n"))
    assert run("test", *paths) == (0, "4 passed\n", "")


def test_a_failure_shows_expected_beside_actual_with_the_deciding_limit(run, write):
    write("house.cases", KNOTS)
    edit_rules("board_width / 4", "board_width / 5")
    edit_rules("hole_limit(12)", "hole_limit(14)")
    assert run("test")[:2] == (
        1,
        "FAILED house.cases:3  A knot may be a quarter of the width (25)\n"
        "  expected  grade: prime\n"
        "  actual    grade: utility\n"
        "    house.pl:3  prime P1 broken: width of sound knot is 25 mm, limit 20 mm (feature 1)\n\n"
        "FAILED house.cases:14  A hole of 13 mm [breaks]\n"
        "  expected  breaks: utility U3\n"
        "  actual    keeps: utility\n"
        "    house.pl:8  utility U3 kept: width of hole is 13 mm, limit 14 mm (feature 1)\n\n"
        "2 passed, 2 failed\n",
    )


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("grade: Select", "grade: standard"),
        ("keeps: select", "keeps: standard"),
        ("breaks: standard", "breaks: select"),
        ("keeps: standard 2.4.2(i)", "keeps: standard '2.4.2(ii)(b)'"),
        ("breaks only: standard 2.4.2(ii)(b)", "breaks only: joinery 2.2.2(ii)"),
        ("share: select 2.3.2(ii) 15%", "share: select 2.3.2(ii) 20%"),
        ("share: select 2.3.2(iii) none", "share: select 2.3.2(ii) none"),
        ("unchecked: bow, back", "unchecked: none"),
        ("type: 2 x dead knot", "type: 2 x knot"),
        ("type: sound knot, id 3", "type: sound knot, along 500"),
        ("type: none, along 900", "type: none, along 1510"),
    ],
)
def test_each_kind_of_expectation_can_pass_and_fail(run, write, right, wrong):
    board = "feature: 2 x encased knot, width 15, along 500, every 1 m\nfeature: sound knot, width 1.5 in\n"
    write(
        "a.cases",
        f"rules: as1489\nboard: 3 m x 146\ncase: right\n{board}{right}\ncase: wrong\n{board}{wrong}",
    )
    status, out, _ = run("test", "-v")
    assert (status, out.splitlines()[-1]) == (1, "1 passed, 1 failed")
    assert "PASSED a.cases:3  right" in out


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("grade prime", "write grade: with a colon"),
        ("graed: prime", "did you mean grade?"),
        ("grade: prim", "did you mean prime?"),
        ("keeps: prime P9", "no such clause P9"),
        ("feature: sound not, width 5", "did you mean sound_knot?"),
        ("feature: hole, widht 5", "did you mean width?"),
        ("feature: hole width 5", "start with the type and a comma"),
        ("feature: hole, width 5 length 6", "is a comma missing?"),
        ("feature: hole, width 2,5", "decimals with a point"),
        ("feature: hole, length 5", "needs a width"),
        ("feature: hole, width -5", "width_mm is -5"),
        ("feature: hole, width 5, along 3001", "off the board"),
        ("feature: 3 x hole, width 5", "how far apart"),
        ("feature: hole, width <size>", "no column size"),
        ("rules: as1489", "top of the file"),
        ("case: First", "has this sentence too"),
        ("case: Second", "expects nothing"),
        ("file: nowhere.json", "no such file"),
        ("file: ../../elsewhere.json", "--trust"),
        ("camera: detector recipe.pl\nfile: house.png", "is a program"),
    ],
)
def test_a_slip_is_shown_with_its_line_and_mend(run, write, lines, message):
    write("house.cases", f"board: 3000 x 100\ncase: First\ngrade: prime\n{lines}\n")
    status, out, _ = run("test")
    assert status
    assert message in out
    assert "house.cases:4: " in out


def test_no_tests_is_a_failure_and_so_is_a_filter_that_matches_none(run, write):
    assert run("test").status == run("test", "house.pl").status == 1
    assert run("test", "nowhere").status == 2
    write("house.cases", KNOTS)
    assert run("test", "-k", "HOLE 13") == (0, "1 passed\n", "")
    assert run("test", "-k", "pith").status == 1


def test_a_broken_rule_file_is_an_error_and_other_files_still_run(run, write):
    write("house.cases", KNOTS)
    write("other.cases", "rules: as1489\ncase: Plain\nboard: 1000 x 100\ngrade: clear")
    edit_rules("hole_limit(12).", "hole_limit(12)")
    status, out, _ = run("test")
    assert (status, out.splitlines()[-1]) == (2, "1 passed, 1 could not be run")
    assert "house.pl:10" in out


def test_junit_xml_holds_any_name(run, write):
    write("house.cases", KNOTS + 'case: A < b & "c" \x1b[31m\ngrade: reject\n')
    assert "\x1b" not in run("test", "--junit", "results.xml").out
    root = ElementTree.parse("results.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("5", "1")
    (failed,) = root.findall(".//testcase[failure]")
    assert failed.get("name").startswith('A < b & "c"')
    assert "actual    grade: prime" in failed.find("failure").text
    assert run("test", "--junit", "house.cases").status == 2


def test_a_baseline_is_recorded_compared_and_accepted(run, write):
    write("may.jsonl", hole_record("a", 10) + hole_record("b", 13))
    write("house.cases", "case: May\nfile: may.jsonl\ncase: One\nfile: may.jsonl\nnamed: a\ngrade: utility")
    assert run("test", "--record").status == run("test").status == 0
    edit_rules("hole_limit(12)", "hole_limit(14)")
    status, out, _ = run("test")
    assert status == run("test", "--record").status == 1
    assert "board     b\n" in out
    assert "now grade: utility; no longer grade: reject; no longer breaks: utility U3" in out
    assert run("test", "--accept").status == run("test").status == 0
    write("may.jsonl", hole_record("a", 10))
    assert "boards in the baseline are gone: b" in run("test").out
    write("house.cases", "case: May\nfile: may.jsonl\n")
    assert "cases in the baseline are gone: One" in run("test").out
    assert run("test", "--accept").status == run("test").status == 0


def test_a_picture_is_inspected(run, write, tmp_path):
    photograph(plain_board([feature("sound_knot", 300, 70, 24, 22)], name="b")).save(Path(), ".png")
    case = "file: b.png\ntype: knot, along 300, across 70"
    write(
        "house.cases", f"camera: pixel_mm 0.275x0.686, along y\ncase: A\n{case}\ncase: B\n{case}\ntype: pith"
    )
    status, out, _ = run("test")
    assert (status, out.splitlines()[-1]) == (1, "1 passed, 1 failed")
    assert ".pl:" in out


def test_watching_runs_again_after_each_save_and_outlives_a_broken_one(run, write, monkeypatch):
    write("house.cases", KNOTS)
    edits = [("(12).", "(12)"), ("(12)", "(140)."), ("(140)", "(12)")]

    def edit_instead_of_waiting(seconds):
        if seconds == watching._POLL_S:
            if not edits:
                raise KeyboardInterrupt
            edit_rules(*edits.pop(0))

    monkeypatch.setattr(watching.time, "sleep", edit_instead_of_waiting)
    status, out, _ = run("test", "--watch")
    summaries = [line for line in out.splitlines() if line[:1].isdigit()]
    assert (status, summaries) == (0, ["4 passed", "1 could not be run", "3 passed, 1 failed", "4 passed"])


def test_a_saved_board_reads_back_the_same(write):
    rules = RuleSet.load("as1489")
    boards = [random_board(seed) for seed in range(8)]
    boards[0].sides, boards[0].bow_mm, boards[0].features[0].through = ["face", "left"], 1e-5, False
    for number, board in enumerate(boards):
        save_case(Path("kept.cases"), f"Board {number}", board, rules)
    file = CaseFile(Path("kept.cases"))
    for name, board in zip(file.blocks, boards, strict=True):
        assert file.run(name).status == "passed"
        assert rules.grade(file.boards(name)[0]).violations == rules.grade(board).violations


def test_the_shell_saves_the_open_board_as_a_case(run, write):
    write("a.jsonl", hole_record("a", 13))
    write("house.cases", KNOTS.rstrip())
    shell = Shell(rules="house.pl")
    shell.once("open('a.jsonl'), save_case(\"Sent back\")")
    with pytest.raises(Exception, match="already"):
        shell.once('save_case("Sent back")')
    assert Path("house.cases").read_text().endswith("  grade: reject\n  breaks: utility U3\n")
    assert run("test").out == "5 passed\n"


def test_pytest_collects_cases_and_starts_prolog_only_for_them(write):
    write("rules/house.cases", "rules: ../house.pl\n" + KNOTS.replace("13   | breaks", "13   | keeps"))
    write("rules/unit.plt", ":- begin_tests(u).\ntest(a) :- true.\n:- end_tests(u).\n")
    write(
        "other/test_it.py", "import sys\ndef test_it(): assert not {'pyswip', 'msgspec'} & set(sys.modules)"
    )

    def pytest_output(folder):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "pip_shell.workbench.pytest_plugin", folder]
        alone = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, capture_output=True, text=True, env=alone, check=False).stdout

    assert "1 passed" in pytest_output("other")
    assert "1 failed, 4 passed" in (out := pytest_output("rules"))
    assert "width of hole is 13 mm, limit 12 mm" in out

import numpy as np
import pytest
from skimage import measure

from pip_shell.files.pictures import read_picture
from pip_shell.synthetic import TYPES, Rig, feature, photograph, plain_board, random_board

SHARP = Rig((0.2, 0.4), background=None, blur_px=0)


def extent_of_dark(image, level=70):
    """The box of the largest dark blob, by scikit-image."""
    blobs = measure.regionprops(measure.label(image.pixels[..., 1] < level))
    y0, x0, y1, x1 = max(blobs, key=lambda blob: blob.area).bbox
    return x0, y0, x1, y1


def test_a_seed_fixes_the_picture():
    board = random_board(3, ["sound_knot", "check"])
    first, again, other = (photograph(board, seed=seed).image.pixels for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("along", ["x", "y"])
@pytest.mark.parametrize(
    "planted",
    [
        feature("hole", 50, 30, 12, 18),
        feature("encased_knot", 50, 30, 20, 14),
        feature("split", 50, 30, 60, 12, breadth_mm=2),
    ],
    ids=lambda planted: planted.type,
)
def test_a_feature_fills_its_box(planted, along):
    rig = Rig((0.2, 0.4), along, background=None, blur_px=0)
    shot = photograph(plain_board([planted], length_mm=100, width_mm=60), rig)
    assert extent_of_dark(shot.image) == pytest.approx(shot.board.features[0].box_px, abs=1)
    assert shot.labels[shot.image.pixels[..., 1] < 70].min() == 1
    assert shot.labels[shot.image.pixels[..., 1] > 150].mean() < 0.005


def test_a_crack_thinner_than_a_pixel_takes_away_its_own_breadth_of_light():
    clear, cracked = (
        photograph(plain_board(features, length_mm=100), SHARP).image.pixels[125, :, 0].astype(float)
        for features in ([], [feature("check", 50, 30.03, 80, 0.1)])
    )
    assert ((clear - cracked) / (clear - 20.6)).sum() * 0.2 == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize(("background", "is_dark"), [("dark", True), ("light", False)])
def test_the_background_shows_at_the_sides_and_the_ends_asked_for(background, is_dark):
    rig = Rig((1, 1), background=background, ends=(True, False), margin_mm=10, blur_px=0)
    blue = photograph(plain_board(length_mm=100, width_mm=50), rig).image.pixels[..., 2]
    expected = np.ones((110, 70), bool)
    expected[10:, 10:60] = False
    assert np.array_equal(blue < 40 if is_dark else blue > 200, expected)


def test_every_type_shows_and_lies_on_the_board():
    board = random_board(5, [*TYPES, "split"])
    rig = Rig((0.5, 1))
    shot = photograph(board, rig)
    assert sorted(found.type for found in shot.board.features) == sorted([*TYPES, "split"])
    for found in shot.board.features:
        x0, y0, x1, y1 = found.box_px
        assert found.width_mm / 2 <= found.across_mm <= board.width_mm - found.width_mm / 2
        assert shot.image.pixels[y0:y1, x0:x1, 1].min() < 0.8 * rig.wood[1], found.type
    first, last = (found for found in board.features if found.type == "split")
    assert first.along_mm == pytest.approx(first.length_mm / 2)
    assert last.along_mm == pytest.approx(board.length_mm - last.length_mm / 2)


@pytest.mark.parametrize(("along", "axis"), [("y", 0), ("x", 1)])
def test_saved_frames_join_up_to_the_picture(tmp_path, along, axis):
    shot = photograph(plain_board(length_mm=120, width_mm=40), Rig((1, 1), along))
    frames = [read_picture(path).pixels for path in sorted(shot.save_frames(tmp_path, 50).iterdir())]
    assert len(frames) == 3
    assert np.array_equal(np.concatenate(frames, axis), shot.image.pixels)


def test_what_cannot_be_pictured_is_refused():
    with pytest.raises(ValueError, match="type worm"):
        photograph(plain_board([feature("worm", 50, 30, 5, 5)]))
    with pytest.raises(ValueError, match="need a board of"):
        random_board(0, length_mm=300)
    with pytest.raises(ValueError, match="over the limit"):
        photograph(plain_board(length_mm=6000), Rig((0.01, 0.01)))

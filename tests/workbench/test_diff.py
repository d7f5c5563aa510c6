import json
from pathlib import Path

import pytest

from pip_shell.synthetic import feature, photograph, plain_board

PRICES = "min_length_mm = 900\nlength_step_mm = 300\n[price_per_m]\nprime = 10\nutility = 4\nreject = 1\n"


def record(name, *features):
    listed = [
        {"type": kind, "along_mm": 200 + 400 * n, "across_mm": 50, "length_mm": 5, "width_mm": width}
        for n, (kind, width) in enumerate(features)
    ]
    return json.dumps({"board": name, "length_mm": 2200, "width_mm": 100, "features": listed}) + "\n"


@pytest.fixture(autouse=True)
def production(write):
    """Each board is paid for 2.1 m."""
    knots = [record(f"k{width}", ("live knot", width)) for width in (10, 22, 24, 30)]
    holes = [record(f"h{width}", ("hole", width)) for width in (5, 13, 20)]
    write("may.jsonl", "".join([*knots, *holes, record("both", ("hole", 13), ("sound_knot", 60))]))
    write("prices.toml", PRICES)
    write("new.pl", Path("house.pl").read_text().replace("/ 4", "/ 5").replace("(12)", "(15)"))


@pytest.fixture
def diff(run):
    def report(*arguments):
        status, out, err = run("diff", *arguments, "--prices", "prices.toml", "--format", "json")
        assert status == 0, err
        return json.loads(out)

    return report


def value(yields, field="value"):
    return pytest.approx(sum(each[field] for each in yields))


def test_moves_their_value_their_causes_and_examples(diff):
    report = diff("house.pl", "new.pl", "may.jsonl")
    assert report["counts"] == {
        "prime": {"prime": 1, "utility": 2},
        "utility": {"utility": 2},
        "reject": {"utility": 1, "reject": 2},
    }
    assert (value(report["old"]["yields"]), value(report["new"]["yields"])) == (41 * 2.1, 32 * 2.1)
    down, up = report["causes"]
    assert down["limit"].startswith("now broken: new.pl:3  prime P1")
    assert up["limit"].startswith("no longer broken: house.pl:8  utility U3")
    assert [down["value_change"], up["value_change"]] == pytest.approx([-12 * 2.1, 3 * 2.1])
    assert [example["board"] for example in report["moves"][0]["examples"]] == ["k22", "k24"]


def test_the_text_and_a_board_that_cannot_be_graded(run, write):
    write("odd.jsonl", record("odd", ("bullet", 5)) + record("fine"))
    status, out, err = run("diff", "house.pl", "new.pl", "may.jsonl", "odd.jsonl", "--prices", "prices.toml")
    assert status == 1
    assert "odd.jsonl:1" in err
    assert "3 of 9 boards change grade" in out
    assert "Value: 107.10 -> 88.20 (-18.90, -17.6%)" in out
    assert "width of sound knot is 22 mm, limit 20 mm" in out


def test_workers_give_the_same_report(diff):
    assert diff("house.pl", "new.pl", "may.jsonl", "--workers", 2) == diff("house.pl", "new.pl", "may.jsonl")


def test_a_changed_synonym_is_a_change(diff, write):
    write("fleck.jsonl", record("f", ("fleck", 5)))
    write("a.pl", "extends(house).\nsynonym(fleck, surface_mark).")
    write("b.pl", "extends(house).\nsynonym(fleck, split).")
    assert diff("a.pl", "b.pl", "fleck.jsonl")["counts"] == {"prime": {"reject": 1}}


def test_a_new_share_changes_only_what_conforms(diff, write):
    write(
        "capped.pl", "extends(house).\nlimit(prime, 'P4', boards_with(sound_knot where width > 20) =< 0.5)."
    )
    report = diff("house.pl", "capped.pl", "may.jsonl")
    assert report["moves"] == []
    assert value(report["new"]["yields"], "conforming_value") == (41 - 9) * 2.1
    (share,) = diff("capped.pl", "may.jsonl", "--rank")["shares"]
    assert (share["boards"], share["conforming_value"]) == (1, pytest.approx(9 * 2.1))


@pytest.mark.parametrize("words", ["U3", "utility hole", "house.pl:8", "12", "utility #2"])
def test_a_sweep(diff, words):
    steps = diff("house.pl", "may.jsonl", "--sweep", words, "--over", "4:20:8")["steps"]
    assert [(step["value"], step["moved"]) for step in steps] == [(4, 1), (12, 0), (20, 2)]
    assert [value(step["yields"]) for step in steps] == [38 * 2.1, 41 * 2.1, 47 * 2.1]


def test_limits_are_ranked_by_what_they_alone_cost(diff, run):
    limits = diff("house.pl", "may.jsonl", "--rank")["limits"]
    assert [(" ".join(each["limit"].split()[:3]), each["boards"]) for each in limits] == [
        ("prime not listed:", 3),
        ("house.pl:8 utility U3", 2),
        ("house.pl:3 prime P1", 1),
    ]
    assert [each["value"] for each in limits] == pytest.approx([24 * 2.1, 6 * 2.1, 6 * 2.1])
    assert "such as h13, h20" in run("diff", "house.pl", "may.jsonl", "--rank").out


def test_two_cameras_inspect_the_pictures_twice(diff, write):
    photograph(plain_board([feature("sound_knot", 300, 70, 24, 22)], name="b")).save(Path(), ".png")
    write("narrow.pl", "grades([prime, reject]).\nlimit(prime, k, each(knot, width =< 25)).")
    write("true.toml", 'pixel_mm = "0.275x0.686"\nalong = "y"')
    write("wrong.toml", 'pixel_mm = "0.4x0.686"\nalong = "y"')
    report = diff("true.toml", "wrong.toml", "b.png", "--rules", "narrow.pl")
    assert report["counts"] == {"prime": {"reject": 1}}
    assert report["causes"][0]["limit"].startswith("now broken: narrow.pl:2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("house.pl may.jsonl", "name the old, the new"),
        ("house.pl may.jsonl may.jsonl", "OLD and NEW come first"),
        ("house.pl may.jsonl --sweep prime --over 1:2", "4 numbers fit"),
        ("house.pl may.jsonl --sweep wane --over 1:2", "fits 'wane'"),
        ("house.pl may.jsonl --sweep U3 --over 1:2:0", "FROM:TO:STEP"),
        ("house.pl may.jsonl --sweep U3 --over 1:1e9:1", "larger step"),
        ("house.pl as1489 may.jsonl --prices prices.toml", "not among the rules' grades"),
    ],
)
def test_a_wrong_call(run, arguments, message):
    status, _, err = run("diff", *arguments.split())
    assert status == 2
    assert message in err

import json

import pytest

HEADER = "board,parcel,board_length_mm,board_width_mm,type,along_mm,across_mm,length_mm,width_mm\n"
KNOT, ENCASED, PITH, SPLIT = (
    "sound_knot,500,70,9,40",
    "encased_knot,900,70,9,15",
    "pith,900,70,99,5",
    "split,9,9,9,1",
)


def rows(name, *features, parcel="", length=3000):
    """A board that is select, unless its other features forbid."""
    return "".join(f"{name},{parcel},{length},146,{feature}\n" for feature in (KNOT, *features))


def select_boards(count, parcel=""):
    return "".join(rows(f"{parcel}s{number}", parcel=parcel) for number in range(count))


def report(run, *arguments):
    status, out, _ = run("parcel", "boards.csv", "--format", "json", *arguments)
    return status, json.loads(out)


def test_a_parcel_on_its_share_conforms(run, write):
    write("boards.csv", HEADER + select_boards(17) + "".join(rows(f"e{n}", ENCASED) for n in range(3)))
    status, out, _ = run("parcel", "boards.csv")
    assert (status, out.splitlines()[0]) == (0, "select: 20 boards; conforms")


def test_the_fewest_and_shortest_boards_are_pulled_and_the_rest_conform(run, write):
    boards = {f"e{n}": rows(f"e{n}", ENCASED, length=2400 + 300 * n) for n in range(4)}
    boards |= {"=both": rows("=both", ENCASED, PITH), "p": rows("p", PITH)}
    write("boards.csv", HEADER + select_boards(16) + "".join(boards.values()))
    write("prices.toml", "[price_per_m]\nselect = 5")
    status, found = report(run, "--prices", "prices.toml")
    (parcel,) = found["parcels"]
    assert (status, [each["board"] for each in parcel["pull"]]) == (1, ["e0", "=both"])
    assert parcel["value"] - parcel["conforming_value"] == pytest.approx(5 * 5.4)
    assert [(share["allowed"], share["affected"]) for share in parcel["shares"]] == [(3, 5), (3, 0), (1, 2)]
    assert ",select,'=both," in run("parcel", "boards.csv", "--format", "csv").out
    del boards["e0"], boards["=both"]
    write("boards.csv", HEADER + select_boards(16) + "".join(boards.values()))
    assert run("parcel", "boards.csv").status == 0


def test_parcels_are_checked_apart(run, write):
    write(
        "boards.csv", HEADER + select_boards(20, "A") + select_boards(2, "B") + rows("e", ENCASED, parcel="B")
    )
    assert [(each["parcel"], each["conforms"]) for each in report(run)[1]["parcels"]] == [
        ("A", True),
        ("B", False),
    ]


def test_sold_as_one_grade_boards_that_miss_it_are_pulled(run, write):
    two_knots = rows("two", ENCASED, ENCASED.replace("900", "1900"))
    write("boards.csv", HEADER + select_boards(4) + rows("e", ENCASED) + rows("split", SPLIT) + two_knots)
    (parcel,) = report(run, "--grade", "standard")[1]["parcels"]
    assert parcel["pull"] == [{"board": name, "why": "it is not standard"} for name in ("split", "two")]


@pytest.mark.parametrize(("differing", "status"), [(1, 0), (2, 1)])
def test_an_inspector_may_differ_on_five_in_a_hundred(run, write, differing, status):
    write("boards.csv", HEADER + select_boards(21))
    grades = "".join(f"{'Standard' if n < differing else ' SELECT'};s{n}\r\n" for n in range(20))
    write("list.csv", f"\ufeffTally of 3 May\r\nGrade;Board\r\n{grades}clear;stray\r\n")
    ended, found = report(run, "--inspector", "list.csv")
    (agreement,) = found["agreements"]
    assert (ended, agreement["compared"], len(agreement["differences"])) == (status, 20, differing)
    assert (agreement["not_listed"], found["only_listed"]) == (["s20"], ["stray"])
    assert "s0 (select, not standard)" in run("parcel", "boards.csv", "--inspector", "list.csv").out


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("s0,selct", "list.csv:2: 'selct'"),
        ("s0,select\ns0,clear", "listed as select too"),
        ("x,clear", "none of"),
    ],
)
def test_a_list_that_cannot_be_compared_is_refused(run, write, listed, message):
    write("boards.csv", HEADER + select_boards(1))
    write("list.csv", f"board,grade\n{listed}\n")
    status, _, err = run("parcel", "boards.csv", "--inspector", "list.csv")
    assert status == 2
    assert message in err


def test_a_board_that_cannot_be_graded_fails_the_check(run, write):
    write("boards.csv", HEADER + select_boards(2) + rows("odd", "bullet,5,5,5,5"))
    status, found = report(run)
    assert (status, found["not_graded"], found["parcels"][0]["boards"]) == (1, ["odd"], 2)

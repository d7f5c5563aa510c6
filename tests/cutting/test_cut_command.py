import csv
import io
import json
from pathlib import Path

import pytest

from pip_shell.files.pictures import read_picture
from pip_shell.shell.shell import Shell

KNOT = {"type": "encased_knot", "along_mm": 1300, "across_mm": 70, "length_mm": 40, "width_mm": 40}
SMALL = KNOT | {"along_mm": 2000, "width_mm": 15}
CUT = "cut boards.jsonl --prices prices.toml"


@pytest.fixture(autouse=True)
def boards(run):
    listed = {"../=knotty": [KNOT], "odd": [KNOT | {"type": "wart"}], "clean": [], "share": [KNOT, SMALL]}
    records = [{"board": n, "length_mm": 2900, "width_mm": 146, "features": f} for n, f in listed.items()]
    Path("boards.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def test_records_come_in_order_and_a_bad_board_stops_no_other(run):
    status, out, err = run(f"{CUT} --format jsonl")
    knotty, odd, clean, _ = map(json.loads, out.splitlines())
    assert status == 1
    assert "wart" in odd["error"]
    assert "wart" in err
    assert knotty["pieces"] == [
        {"from_mm": 10, "to_mm": 1210, "grade": "clear", "value": 10.8},
        {"from_mm": 1320, "to_mm": 2820, "grade": "clear", "value": 13.5},
    ]
    assert (knotty["value"], knotty["uncut_value"], knotty["gain"]) == (23.7, 5.4, 18.3)
    assert (clean["value"], clean["uncut_value"], clean["cuts_mm"]) == (24.3, 24.3, [])


def test_the_table_has_the_gain_beside_what_conforms(run):
    _, out, _ = run(CUT)
    assert "../=knotty, 2900 mm: 4 cuts, worth 23.70 against 5.40 whole (merchantable) [face only]" in out
    assert "clean, 2900 mm: leave whole (clear), worth 24.30" in out
    assert "Gain: 29.85 (+85.0%), from 35.10 to 64.95." in out
    # The one select piece has an encased knot, which only 15% of a parcel may.
    assert "is sold as merchantable: 26.10 (+74.4%), from 35.10 to 61.20." in out


def test_the_columns_of_a_csv_add_up(run):
    Path("boards.jsonl").write_text(Path("boards.jsonl").read_text().replace("../", ""))
    rows = list(csv.DictReader(io.StringIO(run(f"{CUT} --format csv")[1])))
    assert [row["board"] for row in rows] == ["'=knotty"] * 2 + ["odd", "clean"] + ["share"] * 2
    assert sum(float(row["board_value"] or 0) for row in rows) == pytest.approx(64.95)


def test_pictures_stay_in_their_folder_and_replace_none_unasked(run):
    run(f"{CUT} --draw plans")
    names = sorted(path.name for path in Path("plans").iterdir())
    assert names == ["..%2F%3Dknotty-plan.png", "clean-plan.png", "share-plan.png"]
    assert read_picture(Path("plans/clean-plan.png")).width == 1600
    status, out, err = run(f"{CUT} --draw plans")
    assert (status, out) == (2, "")
    assert "--overwrite" in err


def test_a_price_file_with_no_kerf_is_refused(run):
    Path("prices.toml").write_text(Path("prices.toml").read_text().replace("kerf_mm", "# kerf_mm"))
    status, out, err = run(CUT)
    assert (status, out) == (2, "")
    assert "prices.toml: cutting needs" in err


def test_from_the_shell(capsys, monkeypatch):
    monkeypatch.setenv("PIPSH_GRAPHICS", "blocks")
    shell = Shell()
    shell.open("boards.jsonl")
    shell.once(
        "cut('prices.toml', all), show(plan('prices.toml')), save_picture('p.png', plan('prices.toml'))"
    )
    out = capsys.readouterr().out
    assert "odd: not planned: feature 1: unknown type" in out
    assert "Gain: 29.85" in out
    assert Path("p.png").exists()
    answer = shell.once("cut_plan(share, 'prices.toml', [_, piece(From, _, Grade, _)], _, Gain)")
    assert (answer["From"], answer["Grade"], answer["Gain"]) == (1320, "select", 11.55)

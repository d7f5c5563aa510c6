import itertools

import msgspec
import pytest

from pip_shell.grading.ruleset import RuleSet
from pip_shell.records.board import Board


@pytest.fixture(scope="session")
def as1489():
    return RuleSet.load("as1489")


@pytest.fixture
def rule_file(tmp_path):
    """Write a rule file. Unless it says otherwise, its grades are `good` and `bad`."""
    names = (f"rules{number}.pl" for number in itertools.count())

    def write(text, name=None):
        path = tmp_path / (name or next(names))
        header = "" if "grades(" in text or "extends(" in text else "grades([good, bad]).\n"
        path.write_text(header + text + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def load(rule_file):
    return lambda text, **options: RuleSet.load(rule_file(text), **options)


@pytest.fixture(scope="session")
def board():
    """A 3000 x 100 board from text such as `hole width=8; pith side=back length=90`."""

    def feature(text):
        kind, *pairs = text.split()
        fields = {"type": kind, "along_mm": 1000, "across_mm": 50, "length_mm": 5, "width_mm": 5}
        for name, value in (pair.split("=") for pair in pairs):
            fields[
                f"{name}_mm"
                if name in ("along", "across", "length", "width", "breadth", "check", "void")
                else name
            ] = value
        return fields

    def make(text="", **fields):
        features = [feature(part) for part in text.split(";") if part.strip()]
        record = {"board": "b", "length_mm": 3000, "width_mm": 100, "features": features, **fields}
        return msgspec.convert(record, Board, strict=False)

    return make

"""Time each command at a usual size and at ten times that, start-up included.

    python benchmarks/commands.py [WORD...]

With words, only the rows that hold one are timed. Boards are seeded feature lists or synthetic pictures.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from line_speed import PIPSH, stored_boards

from pip_shell import rules
from pip_shell.synthetic import Rig, photograph, random_board

PRICES = ["--prices", Path(__file__).parent.parent / "examples" / "prices.toml"]
SCALE = ["--pixel-mm", "0.275x0.686", "--along", "y"]
Arguments = Callable[[Path, int], list[object]]


def boards(folder: Path, count: int, features: int = 25) -> Path:
    return stored_boards(folder / "boards.jsonl", count, features)


def pictures(folder: Path, count: int) -> Path:
    first = photograph(random_board(1, length_mm=2000), Rig(), 1).save(folder / "pictures", ".jpg")
    for number in range(1, count):
        shutil.copy(first, first.with_stem(str(number)))
    return first.parent


def long_picture(folder: Path, metres: int) -> Path:
    return photograph(random_board(1, length_mm=1000 * metres), Rig(), 1).save(folder, ".jpg")


def cases(folder: Path, copies: int) -> Path:
    for number in range(copies):
        (folder / f"{number}.cases").write_text(
            "rules: as1489\n" + (rules.FOLDER / "as1489.cases").read_text()
        )
    return folder


def limits(folder: Path, count: int) -> Path:
    lines = (f"limit(good, '{n}', count(knot, per({100 + n})) =< {1 + n})." for n in range(count))
    (folder / "many.pl").write_text("\n".join(["grades([good, bad]).", *lines]))
    return folder / "many.pl"


ROWS: dict[str, tuple[int, Arguments]] = {
    "grade, features on a board": (200, lambda at, n: ["grade", boards(at, 1, n)]),
    "grade, metres in a picture": (2, lambda at, n: ["grade", long_picture(at, n), *SCALE]),
    "explain, features": (200, lambda at, n: ["explain", boards(at, 1, n)]),
    "cut, features": (200, lambda at, n: ["cut", boards(at, 1, n), *PRICES]),
    "cut, boards": (100, lambda at, n: ["cut", boards(at, n), *PRICES]),
    "parcel, boards": (1000, lambda at, n: ["parcel", boards(at, n)]),
    "diff, boards": (
        1000,
        lambda at, n: ["diff", "as1489", PRICES[1].with_name("house_grades.pl"), boards(at, n)],
    ),
    "report, boards": (1000, lambda at, n: ["report", boards(at, n), "-o", at / "report.html"]),
    "test, copies of as1489.cases": (1, lambda at, n: ["test", cases(at, n)]),
    "check, limits": (30, lambda at, n: ["check", limits(at, n)]),
    "watch, pictures": (10, lambda at, n: ["watch", pictures(at, n), *SCALE, "--once"]),
    "calibrate, metres": (
        2,
        lambda at, n: [
            "calibrate",
            long_picture(at, n),
            "--width-mm",
            146,
            "--length-mm",
            1000 * n,
            "-o",
            at / "c.toml",
        ],
    ),
}


def cpu_seconds(arguments: Arguments, size: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        command = [PIPSH, *map(str, arguments(Path(scratch), size))]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    print("| Command | Usual size | CPU seconds | At ten times |\n|---|---|---|---|")
    for name, (size, arguments) in ROWS.items():
        if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
            usual, large = (cpu_seconds(arguments, each) for each in (size, 10 * size))
            print(f"| {name} | {size:,} | {usual:.1f} | {large:.1f} |", flush=True)

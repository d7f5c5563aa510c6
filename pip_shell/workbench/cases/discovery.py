"""Finding test files. The pytest plug-in imports this in every project, so it must stay light."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

CASES, PLUNIT = ".cases", ".plt"
_NOT_SEARCHED = ("__pycache__", "node_modules", "site-packages", "build")


def is_plunit(path: Path) -> bool:
    if path.suffix.lower() != ".pl":
        return path.suffix.lower() == PLUNIT
    return path.is_file() and re.search(rb"(?m)^\W*:- *begin_tests\(", path.read_bytes()) is not None


def files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_SEARCHED)
        paths = (
            Path(parent, name) for name in sorted(names) if name.lower().endswith((CASES, PLUNIT, ".pl"))
        )
        yield from (path for path in paths if path.name[0] != "." and is_test_file(path))


def is_test_file(path: Path) -> bool:
    return path.is_file() and (path.suffix.lower() == CASES or is_plunit(path))

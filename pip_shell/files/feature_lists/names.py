"""Field names as people write them: any letter case and spacing, and lengths in other units."""

import difflib
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

MILLIMETRES = {
    "mm": 1.0, "cm": 10.0, "m": 1000.0,
    "in": 25.4, "ins": 25.4, "inch": 25.4, "inches": 25.4, "ft": 304.8, "feet": 304.8,
}  # fmt: skip
_MISSPELT = 0.86


class Field(NamedTuple):
    name: str
    to_mm: float = 1.0
    """What the written number is multiplied by."""


def in_mm(number: float, to_mm: float) -> float:
    """Rounded, so that half an inch is 12.7 and not a hair more."""
    return float(number) if to_mm == 1 else round(number * to_mm, 9)


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """`Width (mm)` and `widthMm` as `width_mm`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def fields_of(written: Iterable[str], known: Collection[str]) -> list[Field | None]:
    """The known field that each name stands for; `None` for the user's own extras.

    A name is refused where ignoring it would lose a measure: it lacks a unit, or is nearly a known one.
    """
    names = list(written)
    fields = [_field(plain(name), known) for name in names]
    first_use: dict[str, str] = {}
    for name, field in zip(names, fields, strict=True):
        if field and first_use.get(field.name) == name.strip():
            raise ValueError(f"{name.strip()} is given twice: keep one")
        if field and field.name in first_use:
            raise ValueError(f"both {first_use[field.name]!r} and {name!r} give {field.name}: keep one")
        if field:
            first_use[field.name] = name
    absent = tuple(name for name in known if name not in first_use)
    for name, field in zip(names, fields, strict=True):
        if field is None and (doubt := _doubt(plain(name), absent)):
            raise ValueError(f"{name!r} {doubt}")
    return fields


def _field(name: str, known: Collection[str]) -> Field | None:
    if name in known:
        return Field(name)
    stem, _, unit = name.rpartition("_")
    return Field(f"{stem}_mm", MILLIMETRES[unit]) if unit in MILLIMETRES and f"{stem}_mm" in known else None


@lru_cache(maxsize=1024)
def _doubt(name: str, absent: tuple[str, ...]) -> str | None:
    if f"{name}_mm" in absent:
        return f"has no unit: call it {name}_mm or {name}_in"
    near = difflib.get_close_matches(name, absent, n=1, cutoff=_MISSPELT)
    return (
        f"is not a known field; did you mean {near[0]}? If not, give it a less similar name" if near else None
    )

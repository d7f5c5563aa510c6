"""Board records to photograph: written out briefly, or drawn at random."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pip_shell.records.board import Board, Feature

SIZES_MM = {
    # least and greatest length, then width
    "sound_knot": ((8, 30), (8, 30)),
    "partly_encased_knot": ((12, 26), (12, 26)),
    "encased_knot": ((7, 22), (7, 22)),
    "spike_knot": ((10, 15), (45, 65)),
    "hole": ((7, 18), (7, 18)),
    "pith": ((90, 200), (2.5, 4.5)),
    "resin_pocket": ((20, 50), (2, 5)),
    "bark_pocket": ((20, 45), (4, 8)),
    "check": ((50, 130), (0.4, 1.5)),
    "split": ((60, 130), (0.8, 2)),
    "wane": ((160, 300), (5, 14)),
    "blue_stain": ((100, 200), (10, 24)),
    "needle_trace": ((3, 6), (1.5, 2.5)),
    "decay": ((50, 100), (14, 28)),
    "resin_streak": ((30, 70), (2, 4)),
    "surface_mark": ((20, 40), (25, 50)),
}
TYPES = tuple(SIZES_MM)
ROUND = ("sound_knot", "partly_encased_knot", "encased_knot", "hole")
GAP_MM = 30.0
EDGE_MM = 8.0


def feature(
    type: str, along_mm: float, across_mm: float, length_mm: float, width_mm: float, **more: Any
) -> Feature:
    return Feature(
        type=type, along_mm=along_mm, across_mm=across_mm, length_mm=length_mm, width_mm=width_mm, **more
    )


def plain_board(
    features: Iterable[Feature] = (),
    name: str = "synthetic",
    length_mm: float = 600.0,
    width_mm: float = 146.0,
    **more: Any,
) -> Board:
    return Board(board=name, length_mm=length_mm, width_mm=width_mm, features=list(features), **more)


def random_board(
    seed: int, types: Sequence[str] = TYPES, length_mm: float | None = None, width_mm: float = 146.0
) -> Board:
    """A board with one feature for each of `types`, of a usual size, each on a stretch of its own.

    By default it is just long enough. Wane lies on an edge; the first two splits reach the ends.
    """
    random = np.random.default_rng(seed)
    splits = [kind for kind in types if kind == "split"]
    kinds = [*splits[:1], *random.permutation([kind for kind in types if kind != "split"]), *splits[1:]]
    sizes = [_size(kind, width_mm, random) for kind in kinds]
    taken = sum(length for length, _ in sizes)
    needed = taken + GAP_MM * (len(kinds) + 1)
    if length_mm is not None and length_mm < needed:
        raise ValueError(f"these features need a board of {needed:.0f} mm, not {length_mm:g}")
    length_mm = length_mm or float(np.ceil(needed))
    gaps = GAP_MM + (length_mm - needed) * random.dirichlet(np.ones(len(kinds) + 1))
    if splits:
        gaps[0] = 0
    features, start = [], 0.0
    for number, (kind, (length, width), gap) in enumerate(zip(kinds, sizes, gaps, strict=False), 1):
        start = length_mm - length if kind == "split" and 1 < number == len(kinds) else start + gap
        across = _across(kind, width, width_mm, random)
        features.append(feature(str(kind), round(float(start + length / 2), 2), across, length, width))
        start += length
    return plain_board(features, f"synthetic-{seed}", length_mm, width_mm)


def _size(kind: str, board_width: float, random: np.random.Generator) -> tuple[float, float]:
    if kind not in SIZES_MM:
        raise ValueError(f"cannot picture a feature of type {kind}")
    length, width = (random.uniform(*sizes) for sizes in SIZES_MM[kind])
    width = min(width, board_width / 2)
    return round(width * random.uniform(0.85, 1.2) if kind in ROUND else length, 1), round(width, 1)


def _across(kind: str, width: float, board_width: float, random: np.random.Generator) -> float:
    if kind == "pith":
        return board_width / 2
    if kind == "wane":
        return float(random.choice([width / 2, board_width - width / 2]))
    clear = width / 2 + min(EDGE_MM, board_width / 4)
    return round(random.uniform(clear, board_width - clear), 1)

"""The pixels about one region, in the form that every gauge reads."""

from dataclasses import dataclass

import cv2
import numpy as np

from pip_shell.operators._support import Array
from pip_shell.operators.candidates import Regions
from pip_shell.operators.image import Kind, Scale
from pip_shell.operators.strip import Strip

Readings = dict[str, float]


@dataclass(frozen=True)
class Patch:
    tones: Array
    """Grey levels as shares of clear wood's. What is off the board counts as clear wood."""
    mask: Array
    off_board: Array
    scale: Scale

    @classmethod
    def of(cls, strip: Strip, regions: Regions, number: int, margin_mm: float, finest_mm: float) -> "Patch":
        if number > len(regions):
            raise ValueError(f"there are {len(regions)} regions, so none numbered {number}")
        box, mask = regions[number - 1].window(strip, margin_mm)
        detail = strip.detail(box, finest_mm)
        mask, off_board = (
            cv2.resize(part, (detail.width, detail.height), interpolation=cv2.INTER_NEAREST_EXACT)
            for part in (mask, ~strip.on_board[box[1] : box[3], box[0] : box[2]])
        )
        tones = detail.as_kind(Kind.GREY) * np.float32(1 / strip.wood_level)
        tones[off_board > 0] = 1
        return cls(tones, mask, off_board, detail.scale or strip.scale)


def rounded(**readings: float | np.floating) -> Readings:
    return {name: round(float(value), 3) for name, value in readings.items()}


def quantile(values: Array, share: float) -> float:
    """The nearest rank, which on a few dozen values is ten times quicker than NumPy's own."""
    return float(np.sort(values)[int(share * (len(values) - 1) + 0.5)])

"""Telling a board from what lies behind it, in a picture of unknown scale and direction."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pip_shell.operators.image import Binary, Colour
from pip_shell.operators.registry import operator

Array = NDArray[Any]
Rgb = tuple[int, int, int]

THUMBNAIL_SIDE = 128
DARK_RATIO = 0.4  # no part of a board's face is this much darker than the rest, all along one side
LEAST_CONTRAST = 18
LEAST_WOOD_LEVEL = 30
LEAST_BOARD_SHARE = 0.01
WARM = 0.04


@dataclass(frozen=True)
class Backdrop:
    """The colour behind a board, and how far from it a pixel may be and still belong to it."""

    colour: Rgb
    tolerance: float
    is_dark: bool

    def covers(self, pixels: Array) -> Array:
        """255 where grey or RGB pixels look like the backdrop."""
        colour = self.colour if pixels.ndim == 3 else self.colour[:1]
        low = tuple(0 if self.is_dark else level - self.tolerance for level in colour)
        return cv2.inRange(pixels, low, tuple(level + self.tolerance for level in colour))


@dataclass(frozen=True)
class Sighting:
    """A board in a picture. Without a backdrop, it fills the picture."""

    backdrop: Backdrop | None
    hull: Array
    """The convex outline, as (x, y) shares of the picture's width and height."""

    @property
    def borders_reached(self) -> Array:
        """Whether the board runs off the picture: rows for the near and far border, columns for x and y."""
        near = 1.5 / THUMBNAIL_SIDE
        return np.array([self.hull.min(axis=0) < near, self.hull.max(axis=0) > 1 - near])


@operator(family="timber")
def board_region(pixels: Colour) -> Binary | None:
    """The board, white within its outline, against a dark or a light background. Fails if there is none.

    ?- ignore(board_region).
    """
    sighting = sight_board(pixels)
    if sighting is None:
        return None
    if sighting.backdrop is None:
        return np.ones(pixels.shape[:2], bool)
    outline = _largest_outline(~sighting.backdrop.covers(pixels))
    return cv2.drawContours(np.zeros(pixels.shape[:2], np.uint8), [outline], 0, (255,), cv2.FILLED)


def sight_board(pixels: Array) -> Sighting | None:
    """Try the colour of each border of the picture as the background, the most even border first."""
    small = thumbnail(pixels)
    borders = [_border_colour(line) for line in (pixels[:, 0], pixels[:, -1], pixels[0], pixels[-1])]
    for place in sorted(range(4), key=lambda place: -borders[place][1]):
        colour, opposite = borders[place][0], borders[place ^ 1][0]
        if sighting := _against(small, colour, _distance(colour, opposite) < LEAST_CONTRAST):
            return sighting
    return Sighting(None, np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) if _is_all_wood(small) else None


def thumbnail(pixels: Array) -> Array:
    """A small RGB copy. It samples rather than averages, which is quicker and keeps the grain."""
    size = [
        min(side, max(THUMBNAIL_SIDE // 2, min(side // 4, 4 * THUMBNAIL_SIDE)))
        for side in pixels.shape[1::-1]
    ]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR)
    return small if small.ndim == 3 else cv2.cvtColor(small, cv2.COLOR_GRAY2RGB)


def median_colour(samples: Array) -> Rgb:
    """Of a row of grey levels or RGB triples, from a few hundred of them."""
    few = samples[:: 1 + len(samples) // 400]
    middle = np.sort(few.reshape(len(few), -1), axis=0, kind="stable")[len(few) // 2].tolist()
    return middle[0], middle[len(middle) // 2], middle[-1]


def level_of(colour: Rgb) -> float:
    return 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2]


def grain_lean(grey: Array, mask: Array | None = None) -> float:
    """Positive where streaks run along y, negative along x: the log ratio of their strengths."""
    tones = grey.astype(np.float32)
    strengths = [
        cv2.mean(np.abs(cv2.Sobel(cv2.blur(tones, streak), -1, *order)), mask)[0] + 0.01
        for streak, order in (((1, 9), (1, 0)), ((9, 1), (0, 1)))
    ]
    return float(np.log(strengths[0] / strengths[1]))


def _border_colour(line: Array) -> tuple[Rgb, float]:
    """Its usual colour, and the share of the line that has it."""
    few = line[:: 1 + len(line) // 64]
    colour = median_colour(few)
    away = np.abs(few.reshape(len(few), -1) - np.array(colour)).max(axis=1)
    return colour, np.count_nonzero(away < LEAST_CONTRAST) / len(few)


def _against(small: Array, colour: Rgb, on_both_sides: bool) -> Sighting | None:
    """The board that the picture shows if `colour` is its background."""
    away = cv2.cvtColor(cv2.absdiff(small, (*colour, 0)), cv2.COLOR_RGB2GRAY)
    unlike = away > min(cv2.threshold(away, 0, 255, cv2.THRESH_OTSU)[0], 2 * LEAST_CONTRAST)
    places = np.flatnonzero(unlike)
    if len(places) < LEAST_BOARD_SHARE * unlike.size:
        return None
    wood = median_colour(small.reshape(-1, 3)[places[:: 1 + len(places) // 400]])
    contrast = _distance(wood, colour)
    if contrast < LEAST_CONTRAST or level_of(wood) < LEAST_WOOD_LEVEL or _warmth(wood) < -WARM:
        return None
    is_dark = level_of(colour) < DARK_RATIO * level_of(wood)
    backdrop = Backdrop(colour, (0.22 if is_dark else 0.3) * contrast, is_dark)
    behind = backdrop.covers(small)
    if _is_pale_beside_wood(wood, colour) or not (
        is_dark or _is_plain(small, behind, colour, wood, on_both_sides)
    ):
        return None
    outline = _largest_outline(~behind)
    area, (_, sides, _) = cv2.contourArea(outline), cv2.minAreaRect(outline)
    if area < max(LEAST_BOARD_SHARE * behind.size, (0.7 if is_dark else 0.84) * sides[0] * sides[1]):
        return None
    return Sighting(backdrop, (cv2.convexHull(outline)[:, 0] + 0.5) / small.shape[1::-1])


def _is_pale_beside_wood(inner: Rgb, border: Rgb) -> bool:
    """Whether it is the border that has the colour of wood, as where dark timber crosses a white table."""
    return _warmth(inner) < WARM and _warmth(border) > 3 * WARM and level_of(border) > LEAST_WOOD_LEVEL


def _is_plain(small: Array, behind: Array, colour: Rgb, wood: Rgb, on_both_sides: bool) -> bool:
    """Whether a border that is not dark is background, rather than clear or stained wood."""
    is_colder = _warmth(wood) > WARM and _warmth(colour) < 0.4 * _warmth(wood)
    if is_colder and (on_both_sides or level_of(colour) > level_of(wood) or _warmth(colour) < -3 * WARM):
        return True
    if not is_colder and _warmth(colour) > WARM:
        return False
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    ripple = cv2.absdiff(grey, cv2.blur(grey, (3, 3)))
    outer, inner = (cv2.erode(mask, np.ones((3, 3), np.uint8)) for mask in (behind, ~behind))
    if cv2.mean(ripple, outer)[0] < 0.3 * cv2.mean(ripple, inner)[0]:
        return True
    return on_both_sides and abs(grain_lean(grey, cv2.erode(outer, np.ones((11, 11), np.uint8)))) < 0.2


def _is_all_wood(small: Array) -> bool:
    """Wood is lit, has some figure, and is warm in colour or, in a grey picture, streaked."""
    colour, grey = median_colour(small.reshape(-1, 3)), cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    if level_of(colour) < LEAST_WOOD_LEVEL or np.ptp(grey) < 6:
        return False
    if colour[0] != colour[2]:
        return _warmth(colour) > WARM
    ripple = cv2.absdiff(grey, cv2.blur(grey, (5, 5)))
    return cv2.mean(ripple)[0] > 0.4 and abs(grain_lean(grey)) > 0.12


def _largest_outline(mask: Array) -> Array:
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max(outlines, key=cv2.contourArea, default=np.zeros((1, 1, 2), np.int32))


def _warmth(colour: Rgb) -> float:
    return (colour[0] - colour[2]) / (colour[0] + colour[2] + 1)


def _distance(one: Rgb, other: Rgb) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))

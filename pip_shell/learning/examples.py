"""Labelled pictures as the network sees them: at its scale, in its tones, running along y."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pip_shell.learning.labels.regions import Region
from pip_shell.operators.evidence import WOOD_TONE, Card, at_working_scale, tones_of, wood_colour
from pip_shell.operators.image import Image, Scale

MOST_FEATURES = 255
BACKGROUND_TONE = 0.3 * WOOD_TONE
ROUND_TYPES = ("sound_knot", "encased_knot", "cracked_knot", "hole")


@dataclass(frozen=True, eq=False)
class Example:
    tones: NDArray[np.uint8]
    features: NDArray[np.uint8]
    """Each pixel's feature, numbered from 1."""
    types: NDArray[np.uint8]
    """The index of each feature's type."""
    boxes: NDArray[Any]
    """Each feature's x0, y0, x1, y1."""
    areas: NDArray[Any]
    background: NDArray[np.uint8]
    """Packed bits: the dark that lies beside the board."""
    decoy: tuple[int, int]
    """The x and y of the most blemish-like place that bears no label."""


def example_of(image: Image, regions: list[Region], card: Card) -> Example:
    """Regions must be labelled with the card's types, and `image` have a scale and run along y."""
    if len(regions) > MOST_FEATURES:
        raise ValueError(f"more than {MOST_FEATURES} labels: cut the picture into frames")
    pixels, _ = at_working_scale(image, Scale(*card.pixel_mm))
    tones = tones_of(pixels, wood_colour(pixels))
    regions = sorted(regions, key=lambda region: -region.mask.sum())  # small ones stay on top
    features = np.zeros((image.height, image.width), np.uint8)
    for number, region in enumerate(regions, 1):
        features[region.window][_outline(region)] = number
    features = np.asarray(cv2.resize(features, tones.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT))
    zoom = np.divide(tones.shape[1::-1], (image.width, image.height))
    background = _background(tones[..., 0])
    decoy = _decoy(tones[..., 0], background | (features > 0))
    # Light shows through a hole, but a dark knot at the edge stays dark.
    background &= ~np.array([False, *(region.label != "hole" for region in regions)])[features]
    return Example(
        tones,
        features,
        np.array([card.types.index(region.label) for region in regions], np.uint8),
        np.reshape([region.box for region in regions], (-1, 4)) * np.tile(zoom, 2),
        np.array([region.mask.sum() for region in regions]) * zoom.prod(),
        np.packbits(background, axis=1),
        decoy,
    )


def _outline(region: Region) -> NDArray[Any]:
    """A knot labelled by a box is taken to be the oval in it."""
    if region.outlined or region.label not in ROUND_TYPES:
        return region.mask
    y, x = ((2 * np.arange(side) + 1) / side - 1 for side in region.mask.shape)
    return np.asarray(np.hypot(x, y[:, None]) <= 1)


def _background(lightness: NDArray[Any]) -> NDArray[Any]:
    dark = lightness < BACKGROUND_TONE
    count, blobs = cv2.connectedComponents(dark.view(np.uint8))
    at_side = np.zeros(count, bool)
    at_side[blobs[:, [0, -1]]] = True
    at_side[0] = False
    return at_side.take(blobs)


def _decoy(lightness: NDArray[Any], taken: NDArray[Any]) -> tuple[int, int]:
    coarse = cv2.blur(lightness, (7, 7))[::2, ::4]
    darkness = cv2.subtract(cv2.blur(coarse, (15, 15)), coarse)
    darkness[cv2.dilate(taken[::2, ::4].astype(np.uint8), np.ones((7, 7))) > 0] = 0
    x, y = cv2.minMaxLoc(darkness)[3]
    return 4 * x, 2 * y

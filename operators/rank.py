"""Filters that choose among the levels of a square neighbourhood, 2 * Radius + 1 pixels wide."""

import cv2
import numpy as np

from pip_shell.operators._support import Percent, Radius, eight_bit, like, tones, window
from pip_shell.operators.image import WHITE, Binary, Grey, Image
from pip_shell.operators.registry import operator
from pip_shell.operators.signature import Level


@operator("lnb")
def largest_neighbour(image: Image, radius: Radius = 1) -> Image:
    """The largest level of each neighbourhood, 3x3 unless a Radius is given.

    ?- largest_neighbour.
    """
    return image.with_pixels(cv2.dilate(tones(image), np.ones(window(radius), np.uint8)))


@operator("snb")
def smallest_neighbour(image: Image, radius: Radius = 1) -> Image:
    """The smallest level of each neighbourhood, 3x3 unless a Radius is given.

    ?- smallest_neighbour.
    """
    return image.with_pixels(cv2.erode(tones(image), np.ones(window(radius), np.uint8)))


@operator("mdf")
def median_filter(image: Image, radius: Radius = 1) -> Image:
    """The median of each neighbourhood, 3x3 unless a Radius is given. On a binary image, a majority vote.

    ?- median_filter.
    """
    return image.with_pixels(cv2.medianBlur(eight_bit(image), 2 * radius + 1))


@operator()
def percentile_filter(grey: Grey, percent: Percent, radius: Radius = 1) -> Grey:
    """A percentile of each neighbourhood: 0 is its smallest level, 50 its median, 100 its largest.

    ?- percentile_filter(25, 2).
    """
    size = window(radius)
    pixels = size[0] * size[1]
    rank = min(int(pixels * percent / 100), pixels - 1)
    depth = cv2.CV_8U if pixels <= WHITE else cv2.CV_16U
    # The answer is the lowest level, plus each step up that leaves no more than `rank` pixels below.
    present = np.flatnonzero(cv2.calcHist([grey], [0], None, [256], [0, 256])).tolist()
    result = np.full_like(grey, present[0])
    for level, step in zip(present, np.diff(present).tolist(), strict=False):
        below = cv2.threshold(grey, level, 1, cv2.THRESH_BINARY_INV)[1]
        counts = cv2.boxFilter(below, depth, size, normalize=False, borderType=cv2.BORDER_REFLECT)
        result += (counts <= rank).view(np.uint8) * np.uint8(step)
    return result


@operator()
def local_range(image: Image, radius: Radius = 1) -> Image:
    """The largest level of each neighbourhood less the smallest: the morphological gradient.

    ?- local_range.
    """
    largest, smallest = largest_neighbour(image, radius), smallest_neighbour(image, radius)
    return image.with_pixels(cv2.subtract(largest.pixels, smallest.pixels))


@operator()
def midrange_filter(image: Image, radius: Radius = 1) -> Image:
    """Halfway between the smallest and largest levels of each neighbourhood.

    ?- midrange_filter(2).
    """
    largest, smallest = largest_neighbour(image, radius), smallest_neighbour(image, radius)
    return like(image, cv2.addWeighted(largest.pixels, 0.5, smallest.pixels, 0.5, 0))


@operator()
def toggle_contrast(image: Image, radius: Radius = 1) -> Image:
    """Move each level to the nearer extreme of its neighbourhood, which turns slopes into steps.

    ?- toggle_contrast(2).
    """
    pixels = tones(image)
    largest, smallest = largest_neighbour(image, radius).pixels, smallest_neighbour(image, radius).pixels
    return image.with_pixels(np.where(largest - pixels < pixels - smallest, largest, smallest))


@operator()
def despeckle(image: Image, tolerance: Level = 30, radius: Radius = 1) -> Image:
    """Replace only the levels that differ from their neighbourhood's median by more than Tolerance.

    ?- despeckle(20).
    """
    pixels, median = image.pixels, median_filter(image, radius).pixels
    return image.with_pixels(np.where(cv2.absdiff(pixels, median) > tolerance, median, pixels))


@operator("cnw")
def count_white_neighbours(binary: Binary) -> Grey:
    """The number of white pixels, 0 to 9, in each 3x3 neighbourhood. The middle pixel counts.

    ?- threshold, count_white_neighbours.
    """
    return cv2.boxFilter(binary & 1, -1, window(1), normalize=False, borderType=cv2.BORDER_CONSTANT)

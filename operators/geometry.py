import numpy as np

from pip_shell.operators._support import Coordinate
from pip_shell.operators.histogram import Point
from pip_shell.operators.image import Image, Pixels
from pip_shell.operators.registry import operator


@operator("imm")
def image_middle(image: Image) -> Point:
    """The middle of the picture, in pixels: halfway between the first pixel and the last.

    ?- image_middle(X, Y).
    """
    return Point((image.width - 1) / 2, (image.height - 1) / 2)


@operator("psh")
def shift_picture(pixels: Pixels, x: Coordinate, y: Coordinate) -> Pixels:
    """Shift the picture right by X and down by Y, to the nearest pixel. Black fills the gap.

    ?- shift_picture(10, -5).
    """
    shifted = np.zeros_like(pixels)
    right, down = round(x), round(y)
    shifted[_kept(down), _kept(right)] = pixels[_kept(-down), _kept(-right)]
    return shifted


def _kept(shift: int) -> slice:
    return slice(shift, None) if shift >= 0 else slice(shift)

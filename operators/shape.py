import math
from typing import NamedTuple

import cv2

from pip_shell.operators._support import require_white
from pip_shell.operators.histogram import Point
from pip_shell.operators.image import Binary
from pip_shell.operators.registry import operator


class Axis(NamedTuple):
    x: float
    y: float
    degrees: float


@operator("cgr")
def centroid(binary: Binary) -> Point:
    """The centre of gravity of the white pixels, in pixels.

    ?- threshold, centroid(X, Y).
    """
    return Point(*principal_axis(binary)[:2])


@operator("lmi")
def principal_axis(binary: Binary) -> Axis:
    """The centroid, and the direction of the axis of least inertia, in pixels and degrees.

    ?- threshold, biggest_blob, principal_axis(X, Y, Degrees).
    """
    require_white(binary)
    m = cv2.moments(binary, binaryImage=True)
    return Axis(
        m["m10"] / m["m00"],
        m["m01"] / m["m00"],
        math.degrees(math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) / 2),
    )

"""The size of a roundish thing from its edge, and the rim and void within it."""

from typing import NamedTuple

import cv2
import numpy as np

from pip_shell.operators._support import Array
from pip_shell.operators.candidates import Regions
from pip_shell.operators.gauging.patch import Patch, Readings, quantile, rounded
from pip_shell.operators.registry import operator
from pip_shell.operators.signature import Positive, Rank, Share, Stored
from pip_shell.operators.strip import Strip

MARGIN_MM = 4.5
STEP_MM = 0.25
OFFSETS_MM = np.arange(-6, 4, STEP_MM, dtype=np.float32)
"""Where each ray is sampled, from the outline that the detector drew."""
INNERMOST = 0.5
RIM_STEPS = np.arange(-7, 0)
BODY_STEPS = np.arange(-12, -6)
FAINT = 0.15
RING_RATIO = 0.8
_TURNS = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.array([np.cos(_TURNS), np.sin(_TURNS)])
_RAYS = np.arange(len(_TURNS))
_NEIGHBOURS = (_RAYS[:, None] + np.arange(-2, 3)) % len(_RAYS)
_SHARES = np.linspace(0, 1, 64, dtype=np.float32)
_RISE = np.array([[-1, -1, -1, -0.7, 0, 0.7, 1, 1, 1]], np.float32) / 3.7


class Edge(NamedTuple):
    """Where each of a fan of rays leaves a region."""

    points: Array
    """x and y, in millimetres from the patch's corner."""
    offsets: Array
    rise: Array
    """How much lighter it is outside than inside."""
    rim: Array
    """The darkest tone just inside."""
    body: Array
    """The lightest tone a little further in."""
    is_free: Array
    """Not cut off by the board's edge or the picture's."""


@operator(family="timber")
def gauge_outline(
    strip: Stored[Strip],
    regions: Stored[Regions],
    number: Rank,
    finest_mm: Positive,
    bark: Share,
    void: Share,
) -> Readings | None:
    """Gauge a knot or hole in millimetres, by where the tone rises most along rays out of it.

    `outline_width` and `outline_length` are its extents across and along. `outline_rise` is the step in
    tone that two thirds of the edge reach, and `outline_scatter` the mean jump from one ray to the next.
    `rim_share` is the share of the edge with a tone under `Bark` just inside it; `ring_share` is the share
    where that is also a line, darker than the wood within. `void_width` is the widest circle darker than `Void`.

    ?- as_strip(0.5, strip), threshold, mask_regions(strip, regions), gauge_outline(strip, regions, 1, 0.25, 0.5, 0.15, Readings).
    """
    patch = Patch.of(strip, regions, number, MARGIN_MM, finest_mm)
    if (edge := _edge(patch)) is None:
        return None
    width, length = np.ptp(edge.points, axis=1)
    rim, body = edge.rim[edge.is_free], edge.body[edge.is_free]
    return rounded(
        outline_width=width,
        outline_length=length,
        outline_rise=quantile(edge.rise[edge.is_free], 1 / 3),
        outline_scatter=np.abs(np.diff(edge.offsets)).mean(),
        rim_share=np.count_nonzero(rim < bark) / len(rim),
        ring_share=np.count_nonzero(rim < np.minimum(bark, RING_RATIO * body)) / len(rim),
        void_width=_widest_circle((patch.tones < void) & (patch.mask > 0), patch),
    )


def _edge(patch: Patch) -> Edge | None:
    moments = cv2.moments(patch.mask, binaryImage=True)
    if not (count := moments["m00"]):
        return None
    scale = np.array(patch.scale)[:, None]
    centre = (np.array([[moments["m10"]], [moments["m01"]]]) / count + 0.5) * scale
    spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / count
    # Rays to evenly spaced points of the region's own ellipse, so that a long one gets some at its tips.
    spokes = 2 * scale * (np.linalg.cholesky(spread + np.eye(2) / 12) @ _CIRCLE)
    lengths = np.hypot(*spokes)
    heading = spokes / lengths

    def sample(pixels: Array, radii: Array, beyond: float) -> Array:
        x, y = ((centre[..., None] + heading[..., None] * radii) / scale[..., None] - 0.5).astype(np.float32)
        return cv2.remap(pixels, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT, (beyond,))

    inside = sample(patch.mask, 1.6 * lengths[:, None] * _SHARES, 0) > 127
    drawn = 1.6 * lengths * inside.sum(axis=1) / len(_SHARES)
    radii = np.maximum(drawn[:, None] + OFFSETS_MM, 0)
    tones = sample(patch.tones, radii, 1)
    rise = cv2.filter2D(tones, -1, _RISE, borderType=cv2.BORDER_REPLICATE)
    steepest = np.where(radii >= INNERMOST * drawn[:, None], rise, -np.inf).argmax(axis=1)
    agreed = np.sort(steepest[_NEIGHBOURS], axis=1)[:, 2]
    steepest = np.where(np.abs(steepest - agreed) > 3, agreed, steepest)
    # Where the edge fades, a growth ring would be taken for it: there it follows the detector's outline.
    is_clear = rise[_RAYS, steepest] >= min(quantile(rise[_RAYS, steepest], 0.75) / 2, FAINT)
    steepest = np.where(is_clear, steepest, int(quantile(steepest[is_clear], 0.5)))
    radius = radii[_RAYS, steepest]
    is_free = sample(patch.off_board, radius[:, None] + 1, 255)[:, 0] == 0
    rim, body = (
        tones[_RAYS[:, None], np.maximum(steepest[:, None] + steps, 0)] for steps in (RIM_STEPS, BODY_STEPS)
    )
    return (
        Edge(
            centre + heading * radius,
            OFFSETS_MM[steepest],
            rise[_RAYS, steepest],
            rim.min(axis=1),
            body.max(axis=1),
            is_free,
        )
        if is_free.any()
        else None
    )


def _widest_circle(flags: Array, patch: Patch) -> float:
    if not flags.any():
        return 0.0
    step = min(patch.scale)
    square = cv2.resize(flags.view(np.uint8), None, fx=patch.scale.x / step, fy=patch.scale.y / step)
    bounded = cv2.copyMakeBorder(square, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    return float((2 * cv2.distanceTransform(bounded, cv2.DIST_L2, 5).max() - 1) * step)

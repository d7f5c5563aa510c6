"""Thinning blobs to lines, and the ends and joints of those lines."""

import cv2
import numpy as np

from pip_shell.operators.image import Binary
from pip_shell.operators.registry import operator


@operator("ske")
def skeleton(binary: Binary) -> Binary:
    """Thin each blob to lines one pixel wide, keeping its connections and holes (Zhang and Suen).

    ?- threshold, skeleton.
    """
    from skimage.morphology import skeletonize

    # A blob at a time: each then takes only the passes that it needs, over its own box.
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(binary)
    if count > binary.size / 1000:
        return np.asarray(skeletonize(binary != 0))
    lines = np.zeros(binary.shape, bool)
    for label, (x, y, width, height, _) in enumerate(boxes[1:], 1):
        box = np.s_[y : y + height, x : x + width]
        lines[box] |= skeletonize(labels[box] == label)
    return lines

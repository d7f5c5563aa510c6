"""Any image as one that can be looked at."""

import cv2
import numpy as np

from pip_shell.operators.image import WHITE, Image, Kind

_GOLDEN_HUE = 69  # of OpenCV's 180: neighbouring labels get colours far apart


def visible(image: Image) -> Image:
    """Grey or colour, in true proportion. Floats are stretched, and each label gets a colour."""
    pixels = image.pixels
    if image.kind is Kind.FLOAT:
        first = np.nan_to_num(pixels[..., 0] if pixels.ndim == 3 else pixels, posinf=0, neginf=0)
        low, high = float(first.min()), float(first.max())
        pixels = np.rint((first.astype(float) - low) * (WHITE / (high - low or 1))).astype(np.uint8)
    elif image.kind is Kind.LABELS:
        hue, lit = pixels % 180 * _GOLDEN_HUE % 180, (pixels != 0) * WHITE
        pixels = cv2.cvtColor(np.dstack([hue, lit * 0.7, lit]).astype(np.uint8), cv2.COLOR_HSV2RGB)
    if image.scale and image.scale.x != image.scale.y:
        coarser = max(image.scale)  # the finer side shrinks, so that no picture grows past memory
        size = [
            max(1, round(side * mm / coarser))
            for side, mm in zip(pixels.shape[1::-1], image.scale, strict=True)
        ]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return Image.of(pixels)


def png(image: Image) -> bytes:
    pixels = visible(image).as_kind(Kind.COLOUR)
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes()

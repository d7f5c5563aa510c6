"""Pictures of more than 8 bits a sample, as line-scan cameras save them."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SENSOR_BITS = (8, 10, 12, 14, 16, 32)


def tiff_facts(path: Path) -> dict[str, Any]:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        end = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True)))
        if end > tiff.filehandle.size:
            raise ValueError(f"{end - tiff.filehandle.size:,} bytes are missing")
        return {
            "width": page.imagewidth,
            "height": page.imagelength,
            "orientation": int(page.tags.valueof("Orientation", 1)),
            "deep": page.bitspersample > 8,
            "pages": sum(other.shape == page.shape for other in tiff.pages),
        }


def read(path: Path, kind: str | None) -> NDArray[Any]:
    """The samples as 8-bit grey or RGB, with alpha if the file has it."""
    samples, inverted = _tiff_samples(path) if kind == "TIFF" else (_samples(path.read_bytes(), kind), False)
    layers = np.atleast_3d(samples)
    colours = 3 if layers.shape[2] >= 3 else 1
    tones = _to_bytes(layers[..., :colours])
    parts = [255 - tones if inverted else tones]
    if layers.shape[2] == colours + 1:
        parts.append(_to_bytes(layers[..., colours:]))
    joined = np.concatenate(parts, axis=2)
    return joined[..., 0] if joined.shape[2] == 1 else joined


def _samples(content: bytes, kind: str | None) -> NDArray[Any]:
    import imagecodecs

    logging.getLogger("imagecodecs").setLevel(logging.ERROR)  # it warns of every interlaced PNG
    samples: NDArray[Any] = (
        imagecodecs.png_decode(content) if kind == "PNG" else imagecodecs.bmp_decode(content)
    )
    return samples


def _tiff_samples(path: Path) -> tuple[NDArray[Any], bool]:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        if page.photometric > tifffile.PHOTOMETRIC.RGB:
            raise ValueError("only grey and RGB are read at more than 8 bits")
        samples = page.asarray()
        inverted = page.photometric == tifffile.PHOTOMETRIC.MINISWHITE
        return np.moveaxis(samples, 0, -1) if page.axes.startswith("S") else samples, inverted


def _to_bytes(samples: NDArray[Any]) -> NDArray[Any]:
    """A 16-bit file often holds a 10- or 12-bit sensor's levels, unshifted: the brightest tells which."""
    brightest = float(samples.max())
    if samples.dtype.kind == "f" and brightest < 2:
        white = 1
    else:
        white = next((2**bits - 1 for bits in _SENSOR_BITS if brightest < 2**bits), 2**32 - 1)
    levels = np.empty(samples.shape, np.uint8)
    for top in range(0, len(samples), 1024):  # in bands, to spare a float copy of a whole board
        band = samples[top : top + 1024] * np.float32(255 / white)
        levels[top : top + 1024] = np.nan_to_num(band).round().clip(0, 255)
    return levels

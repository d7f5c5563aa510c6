"""Picture files, read as 8-bit grey or RGB images."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from pip_shell.errors import BoardError
from pip_shell.operators.image import Image


@dataclass(frozen=True)
class PictureFile:
    """A picture not yet decoded, so that its reader can choose the resolution."""

    path: Path

    @property
    def size(self) -> tuple[int, int]:
        """Width and height at full resolution, upright."""
        try:
            with PIL.Image.open(self.path) as picture:
                return picture.size
        except OSError as error:
            raise BoardError(f"{self.path}: {error}") from error

    def read(self, reduction: int = 1) -> Image:
        """Decode it, 1, 2, 4 or 8 times smaller each way (sizes round up); JPEG is then quicker."""
        try:
            with PIL.Image.open(self.path) as picture:
                pixels = np.asarray(picture if picture.mode == "L" else picture.convert("RGB"))
        except OSError as error:
            raise BoardError(f"{self.path}: {error}") from error
        if reduction > 1:
            size = [-(-side // reduction) for side in pixels.shape[1::-1]]
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        return Image.of(pixels)


def read_picture(path: Path) -> Image:
    return PictureFile(path).read()


def write_picture(path: Path, image: Image) -> None:
    PIL.Image.fromarray(image.pixels).save(path)

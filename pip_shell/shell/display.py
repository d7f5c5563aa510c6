"""Drawing a picture in the terminal."""

import os
import shutil
from typing import Any

from pip_shell.errors import PipError
from pip_shell.operators.image import Image

_KINDS = {"kitty": "TGPImage", "sixel": "SixelImage", "blocks": "HalfcellImage", "text": "UnicodeImage"}
_CELL_HEIGHT = 2
_ROWS_LEFT_FOR_THE_PROMPT = 4


def display(image: Image) -> None:
    """As large as fits: by kitty's protocol or sixel, which iTerm2 also has, or else in coloured blocks."""
    import PIL.Image
    from rich.console import Console

    columns, rows = shutil.get_terminal_size()
    rows = max(rows - _ROWS_LEFT_FOR_THE_PROMPT, 8)
    width = max(1, min(columns, rows * _CELL_HEIGHT * image.width // image.height))
    height = max(1, round(width * image.height / image.width / _CELL_HEIGHT))
    picture = PIL.Image.fromarray(image.pixels).convert("RGB")
    # A small picture keeps crisp pixels, where the library would blur them.
    if (zoom := 1000 // max(picture.size)) > 1:
        picture = picture.resize((picture.width * zoom, picture.height * zoom), PIL.Image.Resampling.NEAREST)
    Console(width=columns).print(_renderable()(picture, width, height if is_coarse() else "auto"))


def is_coarse() -> bool:
    """Whether pictures are made of characters, in which a drawing's lettering cannot be read."""
    return _renderable().__module__.endswith(("halfcell", "unicode"))


def _renderable() -> Any:
    from textual_image import renderable  # importing it asks the terminal what it can do

    wanted = os.environ.get("PIPSH_GRAPHICS")
    if wanted and wanted not in _KINDS:
        raise PipError(f"PIPSH_GRAPHICS is {wanted}; it can be {', '.join(_KINDS)}")
    return getattr(renderable, _KINDS[wanted]) if wanted else renderable.Image

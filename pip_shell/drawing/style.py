"""Colours and type. Colour only repeats what weight, dashes and signs already say."""

from functools import cache

from PIL import ImageFont

PAPER = "#ffffff"
INK = "#1a1a1a"
FAINT = "#666666"
BLUE = "#0060a8"
VERMILION = "#c23b00"
WOOD = "#f0dcb0"

TEXT_PX = 15
LINE_PX = 21
MARGIN_PX = 24


@cache
def font(size: int = TEXT_PX) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def fitted(text: str, room_px: float, size: int = TEXT_PX) -> str:
    """One line that is no wider than the room for it."""
    text = " ".join(text[:400].split())
    if (needed := font(size).getlength(text)) <= room_px:
        return text
    return text[: max(0, int(len(text) * room_px / needed) - 4)] + "..."

"""How a line's pictures are to be read: the settings that a camera file saves."""

from typing import Literal

from msgspec import Struct

from pip_shell.records.board import Extent


class Camera(Struct, kw_only=True, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pixel_mm: tuple[Extent, Extent] | None = None
    """Across, then along."""
    width_mm: Extent | None = None
    length_mm: Extent | None = None
    thickness_mm: Extent | None = None
    along: Literal["x", "y"] | None = None
    detector: str | None = None
    weights: str | None = None

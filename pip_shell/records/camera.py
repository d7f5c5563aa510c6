"""How a line's pictures are to be read: the settings that a camera file saves."""

from pathlib import Path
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

    @property
    def files(self) -> dict[str, Path]:
        """The settings that name a file."""
        recipe = self.detector if self.detector and self.detector.lower().endswith(".pl") else None
        return {name: Path(file) for name, file in (("weights", self.weights), ("detector", recipe)) if file}

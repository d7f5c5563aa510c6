"""Camera files: a line's picture settings in TOML, under the options' names."""

import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from pip_shell.errors import PipError
from pip_shell.files.text import naming, read_text
from pip_shell.records.camera import Camera
from pip_shell.records.validation import likely, place_and_cause

FORMAT = 1


def read_camera(path: Path) -> Camera:
    try:
        settings = {name.replace("-", "_"): value for name, value in tomllib.loads(read_text(path)).items()}
        if (version := settings.pop("format", FORMAT)) != FORMAT:
            raise ValueError(f"format {version} needs a newer release; this one reads format {FORMAT}")
        camera = checked_camera(settings)
    except ValueError as error:
        raise PipError(f"{path}: {error}") from error
    # A file that it names lies beside it, wherever the command is run from.
    return msgspec.structs.replace(
        camera, **{name: str(path.parent / file) for name, file in camera.files.items()}
    )


def write_camera(path: Path, camera: Camera) -> None:
    with naming(path):
        path.write_bytes(msgspec.toml.encode({"format": FORMAT, **msgspec.to_builtins(camera)}))


def checked_camera(settings: dict[str, Any]) -> Camera:
    """Raises a `ValueError` whose message starts with the setting's name."""
    for name in settings.keys() - Camera.__struct_fields__:
        raise ValueError(f"{name} is not a camera setting{likely(name, Camera.__struct_fields__)}")
    try:
        return msgspec.convert(settings | {"pixel_mm": _scale(settings.get("pixel_mm"))}, Camera)
    except msgspec.ValidationError as error:
        raise ValueError(place_and_cause(error, settings)) from error


def _scale(written: Any) -> Any:
    if isinstance(written, str):
        try:
            numbers = [float(part) for part in re.split("[xX\N{MULTIPLICATION SIGN}]", written, maxsplit=1)]
        except ValueError:
            raise ValueError(f"pixel_mm is {written!r}: write ACROSSxALONG, such as 0.06x0.15") from None
        return numbers[0], numbers[-1]
    return (written, written) if isinstance(written, int | float) else written

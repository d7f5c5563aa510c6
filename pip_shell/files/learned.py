"""Files of learned things: JSON that says what it holds, and in which version of its format."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Generic, TypeVar

import msgspec

from pip_shell.errors import PipError
from pip_shell.files.text import naming, read_text

T = TypeVar("T")


class _Envelope(msgspec.Struct):
    content: str
    format: int
    learned: msgspec.Raw


@dataclass(frozen=True)
class LearnedFile(Generic[T]):
    content: str
    format: int
    type: type[T]

    def read(self, path: Path) -> T:
        foreign = f"{path}: this is not a saved {self.content}"
        try:
            envelope = msgspec.json.decode(read_text(path), type=_Envelope)
            if envelope.content != self.content:
                raise PipError(foreign)
            if envelope.format != self.format:
                raise PipError(
                    f"{path}: its format is {envelope.format}, and this version reads {self.format}"
                )
            return msgspec.json.decode(envelope.learned, type=self.type)
        except msgspec.DecodeError as error:
            raise PipError(f"{foreign}, or it is damaged ({error})") from error

    def write(self, path: Path, learned: T) -> None:
        """Whole or not at all, and never over a file that holds something else."""
        target = path.resolve()
        with naming(path), TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            with draft.open("wb") as stream:
                body = msgspec.Raw(msgspec.json.encode(learned))
                stream.write(msgspec.json.encode(_Envelope(self.content, self.format, body)) + b"\n")
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                self._require_ours(path)
                shutil.copymode(target, draft)
            draft.replace(target)

    def _require_ours(self, path: Path) -> None:
        try:
            if not path.is_file() or path.stat().st_size:
                self.read(path)
        except PipError as error:
            raise PipError(f"{error}; it is left as it is, so choose another name") from error

"""Listing the boards that INPUT arguments name, cheaply and in order, each under a name of its own."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pip_shell.errors import PipError
from pip_shell.files.feature_lists import json_records, rows
from pip_shell.files.tables import read_sheets
from pip_shell.inputs.folders import LIST_SUFFIXES, PICTURE_SUFFIXES, files_in, frames_in, is_picture
from pip_shell.records.outcome import Failure

_BYTES_A_FEATURE = 120


class Pictures(NamedTuple):
    place: str
    files: list[Path]


class Entry(NamedTuple):
    """A board that is not yet inspected or parsed."""

    name: str
    content: Pictures | json_records.RecordText | rows.ListedBoard | Failure
    size: int = 1
    """About how many bytes of input it stands for, as a measure of the work."""

    @property
    def place(self) -> str:
        return self.name if isinstance(self.content, Failure) else self.content.place


def sources(paths: Iterable[Path], frames: bool = False) -> list[Path]:
    """The files to read and, with `frames`, the folders that are boards."""
    found = []
    for path in paths:
        listed = files_in(path, PICTURE_SUFFIXES + LIST_SUFFIXES) if path.is_dir() and not frames else []
        found += listed or [path]
    return found


def entries(paths: Iterable[Path], frames: bool = False) -> Iterator[Entry]:
    """An entry for each board, and one for each input that cannot be read."""
    found = sources(paths, frames)
    names = _source_names(found)
    # On disk, so that memory stays flat however many boards there are.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("create table names (name blob primary key, uses int) without rowid")
        for path, name in zip(found, names, strict=True):
            for entry in _entries_or_failure(path, name, frames):
                yield entry._replace(name=_unused_name(seen, entry.name))


def _source_names(paths: list[Path]) -> list[str]:
    """Each file's stem or folder's name; with the folder or extension where two would be alike."""
    whole = [path.resolve() if path.name in ("", "..") else path.absolute() for path in paths]
    names = [path.name if path.is_dir() else path.stem for path in whole]
    for longer in (
        [f"{path.parent.name}/{name}" for path, name in zip(whole, names, strict=True)],
        [f"{path.parent.name}/{path.name}" for path in whole],
    ):
        uses = Counter(names)
        names = [name if uses[name] == 1 else other for name, other in zip(names, longer, strict=True)]
    return [name.encode(errors="replace").decode() for name in names]


def _unused_name(seen: sqlite3.Connection, name: str) -> str:
    count = "insert into names values (?, 1) on conflict do update set uses = uses + 1 returning uses"
    (uses,) = seen.execute(count, (name.encode(errors="replace"),)).fetchone()
    return name if uses == 1 else _unused_name(seen, f"{name} ({uses})")


def _entries_or_failure(path: Path, name: str, frames: bool) -> Iterator[Entry]:
    try:
        empty = True
        for entry in _entries(path, name, frames):
            empty = False
            yield entry
        if empty:
            raise PipError(f"{path}: there are no boards in this file")
    except PipError as error:
        yield Entry(name, Failure(name, str(error)))


def _entries(path: Path, name: str, frames: bool) -> Iterator[Entry]:
    suffix = path.suffix.lower()
    if not path.exists():
        raise PipError(f"{path}: there is no such file or folder")
    if path.is_dir() and not frames:
        raise PipError(
            f"{path}: no pictures or feature lists here; for folders of frames, name each, with --frames"
        )
    if path.is_dir() or is_picture(path):
        files = frames_in(path) if path.is_dir() else [path]
        yield Entry(
            name, Pictures(str(path), files), sum(file.stat().st_size for file in files if file.exists())
        )
    elif suffix in (".json", ".jsonl"):
        read = json_records.json_lines if suffix == ".jsonl" else json_records.json_document
        yield from (Entry(record.name, record, len(record.text)) for record in read(path))
    elif suffix in LIST_SUFFIXES:
        sheets = read_sheets(path, rows.is_header, "the columns board and type")
        yield from (_listed_entry(listed) for sheet in sheets for listed in rows.boards_in(sheet))
    else:
        known = ", ".join(PICTURE_SUFFIXES + LIST_SUFFIXES)
        raise PipError(f"{path}: not a picture or a feature list; the extensions read are {known}")


def _listed_entry(listed: rows.ListedBoard | Failure) -> Entry:
    if isinstance(listed, Failure):
        return Entry(listed.board, listed)
    return Entry(listed.board.board, listed, _BYTES_A_FEATURE * (len(listed.board.features) + 1))

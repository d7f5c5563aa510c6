"""Boards that a program hands over, rather than a file."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from pip_shell.errors import BoardError
from pip_shell.files.feature_lists.json_records import RecordText
from pip_shell.records.board import Board


def checked_copy(record: Board | Mapping[str, Any]) -> Board:
    """By way of JSON, so that it is checked as a file would be and the caller's own is never changed."""
    try:
        plain = msgspec.to_builtins(record if isinstance(record, Board) else dict(record), enc_hook=_number)
        # The standard encoder keeps NaN, where msgspec's would make it a measure that was not taken.
        text = json.dumps(plain)
    except (AttributeError, TypeError, ValueError) as error:
        raise BoardError(f"the record holds something that is not a number, text or list: {error}") from error
    return RecordText("the record", text).board()


def _number(scalar: Any) -> Any:
    return scalar.item()

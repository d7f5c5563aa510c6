"""Messages and progress, on standard error."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

import typer

T = TypeVar("T")

SECONDS_A_LINE = 15


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def tracked(items: Sequence[T], label: str) -> Iterator[T]:
    """With a bar in a terminal, and now and then a line in a log."""
    if sys.stderr.isatty():
        with typer.progressbar(items, label=label, file=sys.stderr, show_pos=True) as bar:
            yield from bar
        return
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last >= SECONDS_A_LINE or done == len(items):
            say(f"{label}: {done} of {len(items)}")
            last = time.monotonic()

"""A progress bar with a time estimate, on a terminal's standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_S = 0.7  # a short run is spared both the flicker and the import


@contextmanager
def progress(total: int) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the boards done so far, and their part of `total`."""
    started = time.monotonic()
    with ExitStack() as stack:

        @cache
        def bar() -> "Progress":
            return stack.enter_context(_bar(total))

        def report(boards: int, done: int) -> None:
            if time.monotonic() - started > _QUIET_S and sys.stderr.isatty():
                bar().update(bar().task_ids[0], completed=min(done, total), description=f"{boards:,} boards")

        yield report


def _bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    bar = Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty())
    bar.add_task("", total=total)
    return bar

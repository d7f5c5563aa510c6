import sys
from pathlib import Path
from typing import Annotated

import typer

from pip_shell.bridge.errors import HaltError
from pip_shell.bridge.terms import Term, Text, Var


def command(
    goal: Annotated[str, typer.Option("--goal", "-g", help="The Prolog goal.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Programs (.pl) and files of operators (.py) to load first.")
    ] = None,
) -> None:
    """Run one goal. Only what it writes is printed; the status is 1 if it fails."""
    from pip_shell.session import Session

    session = Session()
    for file in files or []:
        session.consult(file)
    try:
        answer = session.once(Term(":", "bridge", Term("run_text", session.module, Text(goal), {}, Var())))
    except HaltError as halt:
        raise typer.Exit(halt.status) from None
    if answer is None:
        print("pipsh: the goal failed", file=sys.stderr)
        raise typer.Exit(1)

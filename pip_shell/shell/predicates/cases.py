"""Keeping a board as a regression case."""

from pathlib import Path

from pip_shell.shell.declaration import predicate
from pip_shell.shell.messages import tell
from pip_shell.shell.shell import Shell


@predicate
def save_case(shell: Shell, sentence: str, file: Path | None = None) -> None:
    """Add the current board to a case file, expecting the grade that it has now. `pipsh test` runs it.

    The file is by default the one beside the rule file; for a shipped rule set, one in the current folder.
    The board's features are written out, so the case does not need its pictures.

    ?- save_case("The board that the customer sent back").
    ?- save_case("A knot on the limit", 'returns.cases').
    """
    from pip_shell.workbench.cases import saving

    opened, rules = shell.boards.get(), shell.boards.rules
    grade = shell.boards.verdict(opened).grade
    path = file or saving.usual_case_file(rules)
    saving.save_case(path, sentence, opened.board, rules)
    tell(f"Saved {opened.board.board} in {path}, expecting {grade}.")

"""Reading a price file for cutting."""

import sys
from pathlib import Path

from pip_shell.cutting.grid import stated_kerf
from pip_shell.errors import PipError
from pip_shell.files.prices import Prices, read_prices
from pip_shell.grading.ruleset import RuleSet
from pip_shell.output.labels import printable


def cutting_prices(path: Path, rules: RuleSet) -> Prices:
    """Says so if a grade has no price, as plans will then cut such wood to waste."""
    prices = read_prices(path, rules.grades)
    try:
        stated_kerf(prices)
    except PipError as error:
        raise PipError(f"{path}: {error}") from None
    if unpriced := [grade for grade in rules.grades[:-1] if grade not in prices.grades]:
        note = f"{path} has no price for {', '.join(unpriced)}, so such pieces fetch nothing"
        print(f"pipsh: {printable(note)}", file=sys.stderr)
    return prices

"""The batch task that reads, plans and draws each board."""

from pathlib import Path
from urllib.parse import quote

from pip_shell.cutting.gains import Planned
from pip_shell.cutting.planner import plan_cuts
from pip_shell.errors import PipError
from pip_shell.files.prices import Prices
from pip_shell.files.text import naming
from pip_shell.grading.ruleset import RuleSet
from pip_shell.records.board import Board
from pip_shell.records.camera import Camera
from pip_shell.workbench.surveys import Question, Readings

_ENDING = "-plan.png"


class Planning(Question[Planned]):
    def __init__(self, rules: RuleSet, prices: Prices, camera: Camera, pictures: Path | None) -> None:
        super().__init__([camera])
        self.rules, self.prices, self.pictures = rules, prices, pictures

    def answers(self, boards: list[Readings]) -> list[Planned]:
        return [self._planned(readings[self.camera]) for readings in boards]

    def _planned(self, board: Board) -> Planned:
        plan = plan_cuts(board, self.rules, self.prices)
        if self.pictures:
            from pip_shell.files.pictures import write_picture

            # Quoted, so that no board's name leads out of the folder or to another's file.
            write_picture(self.pictures / (quote(board.board, safe=" ()") + _ENDING), plan.picture(board))
        return Planned.of(plan, board, self.rules, self.prices)


def prepare_folder(folder: Path, overwrite: bool) -> None:
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    if not overwrite and (former := next(folder.glob(f"*{_ENDING}"), None)):
        raise PipError(
            f"{folder} already has plans, such as {former.name}: name another folder, or add --overwrite"
        )

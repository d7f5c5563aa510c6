"""Where to cross-cut a board for the most value."""

from pip_shell.cutting.pieces import piece_of
from pip_shell.cutting.planner import plan_cuts
from pip_shell.cutting.plans import Piece, Plan

__all__ = ["Piece", "Plan", "piece_of", "plan_cuts"]

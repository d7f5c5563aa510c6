"""A board drawn with its features, over its pictures or as a diagram."""

from pip_shell.drawing.marks import Region
from pip_shell.drawing.sheets import draw_board, draw_feature

__all__ = ["Region", "draw_board", "draw_feature"]

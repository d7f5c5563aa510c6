"""Seeded pictures of spruce boards whose features have known sizes. No pixel comes from a photograph."""

from pip_shell.synthetic.boards import TYPES, feature, plain_board, random_board
from pip_shell.synthetic.photographs import Photograph, Rig, photograph

__all__ = ["TYPES", "Photograph", "Rig", "feature", "photograph", "plain_board", "random_board"]

"""From a command's INPUT arguments to boards."""

from pip_shell.inputs.reading import read_boards

__all__ = ["read_boards"]

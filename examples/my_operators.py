"""An operator of your own.

pipsh run examples/my_operators.py -g "ramp_picture(64, 8), dark_share(64, Share), print(Share), nl"
"""

from pip_shell.operators.image import Binary, Grey
from pip_shell.operators.registry import operator
from pip_shell.operators.signature import Level


@operator("dks")
def dark_share(grey: Grey, level: Level = 100) -> float:
    """The share of the pixels that are darker than a level.

    ?- dark_share(80, Share).
    """
    return float((grey < level).mean())


@operator()
def darker_than_its_row(grey: Grey, margin: Level) -> Binary:
    """White where a pixel is darker than the mean of its row by more than Margin.

    ?- darker_than_its_row(20).
    """
    marks: Binary = grey < grey.mean(axis=1, keepdims=True) - margin
    return marks

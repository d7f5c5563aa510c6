"""The boards of the demonstration: one planned for each grade of AS 1489."""

from pip_shell.records.board import Board
from pip_shell.synthetic.boards import feature, plain_board

LENGTH_MM = 1800
THICKNESS_MM = 19

_PLANS = {
    "clear": [],
    "joinery": [
        feature("sound_knot", 420, 48, 13, 12),
        feature("resin_pocket", 930, 104, 34, 3),
        feature("encased_knot", 1450, 88, 8, 7.5),
    ],
    "select": [
        feature("sound_knot", 260, 100, 15, 14),
        feature("check", 640, 42, 90, 0.5),
        feature("encased_knot", 1080, 58, 17, 16),
        feature("sound_knot", 1560, 34, 11, 10),
    ],
    "standard": [
        feature("sound_knot", 330, 36, 14, 13),
        feature("resin_pocket", 820, 112, 88, 4.5),
        feature("pith", 1380, 73, 220, 4),
    ],
    "merchantable": [
        feature("sound_knot", 180, 104, 15, 14),
        feature("encased_knot", 430, 46, 26, 25),
        feature("resin_pocket", 700, 110, 40, 3.5),
        feature("blue_stain", 1060, 26, 160, 16),
        feature("hole", 1340, 92, 17, 16),
        feature("check", 1600, 54, 110, 0.6),
    ],
}


def showcase() -> list[Board]:
    """From the best to the worst. Their names do not give their grades away."""
    return [
        plain_board(features, f"synthetic-{number}", LENGTH_MM, thickness_mm=THICKNESS_MM)
        for number, features in enumerate(_PLANS.values(), 1)
    ]

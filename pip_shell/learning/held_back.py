"""Which boards are kept out of training, to measure and set thresholds on."""

import hashlib

HELD_BACK_SHARE = 0.12


def held_back(board: str) -> bool:
    """True of about one board in eight, by its name alone, so that adding boards moves none."""
    return lot_of(board) < HELD_BACK_SHARE


def lot_of(board: str) -> float:
    return int.from_bytes(hashlib.sha256(board.encode()).digest()[:4]) / 2**32

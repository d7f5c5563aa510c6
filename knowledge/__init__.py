"""Prolog: the operator library, inspection recipes, type heuristics and the grading vocabulary."""

from pathlib import Path

FOLDER = Path(__file__).parent

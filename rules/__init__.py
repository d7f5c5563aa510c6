"""Grading standards, a Prolog file each, with their regression cases."""

from pathlib import Path

FOLDER = Path(__file__).parent

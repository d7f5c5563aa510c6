"""Classing and grading things other than boards."""

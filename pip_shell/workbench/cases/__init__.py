"""Regression cases: reading, running and reporting them."""

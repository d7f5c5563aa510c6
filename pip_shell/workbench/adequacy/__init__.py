"""How good the cases are: coverage, mutants, and the cases that are missing."""

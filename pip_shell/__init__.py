"""PIP Shell: Prolog rules that call Python image operators to inspect and grade timber."""

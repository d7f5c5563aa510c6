"""The shell's predicates that are written in Python. Every module here is found automatically."""

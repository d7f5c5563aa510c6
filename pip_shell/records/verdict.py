"""What a rule set says of a board. Its fields are stored beside the board's own."""

from msgspec import Struct


class Violation(Struct, kw_only=True, omit_defaults=True):
    grade: str
    ref: str
    features: list[int | str]
    measured: float | str | None
    limit: float | str | None
    unit: str | None


class Verdict(Struct, kw_only=True, omit_defaults=True):
    rules: str
    rules_hash: str
    grade: str
    violations: list[Violation]
    unchecked: list[str]

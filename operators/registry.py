"""The decorator that declares an operator, and the table of those declared."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeVar

from pip_shell.operators.signature import Signature

Function = TypeVar("Function", bound=Callable[..., Any])


class Effect(StrEnum):
    """What an operator does beyond the workspace. The sandbox allows only those with no effect."""

    READS_FILES = "reads_files"
    WRITES_FILES = "writes_files"
    TERMINAL = "terminal"
    SESSION = "session"


@dataclass(frozen=True)
class Operator:
    function: Callable[..., Any]
    name: str
    mnemonic: str | None
    family: str
    effects: frozenset[Effect]

    @cached_property
    def signature(self) -> Signature:
        return Signature.of(self.function)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, self.mnemonic) if self.mnemonic else (self.name,)

    @property
    def description(self) -> str:
        """The docstring without its examples."""
        return "\n".join(line for line in self._doc_lines if not line.startswith("?- ")).strip()

    @property
    def summary(self) -> str:
        return " ".join(self.description.split("\n\n")[0].split())

    @property
    def examples(self) -> list[str]:
        """The goals of the docstring's lines that start with `?- `."""
        return [line.removeprefix("?- ") for line in self._doc_lines if line.startswith("?- ")]

    @property
    def usage(self) -> str:
        """Such as `threshold(+Low=128, +High=255)`."""
        arguments = ", ".join(self.signature.argument_labels)
        return f"{self.name}({arguments})" if arguments else self.name

    @property
    def _doc_lines(self) -> list[str]:
        return (inspect.getdoc(self.function) or "").splitlines()


DECLARED: dict[str, Operator] = {}
"""Every operator, under its name and its mnemonic."""


def operator(
    mnemonic: str | None = None,
    *,
    name: str | None = None,
    family: str | None = None,
    effects: tuple[Effect, ...] = (),
) -> Callable[[Function], Function]:
    """Declare a typed function as an operator; it stays an ordinary function.

    The name in words is the function's and the family is its module's, unless given.
    `Signature` tells how annotations become Prolog arguments.
    """

    def declare(function: Function) -> Function:
        declared = Operator(
            function,
            name or function.__name__,
            mnemonic,
            family or function.__module__.rpartition(".")[2],
            frozenset(effects),
        )
        for key in declared.names:
            # A file may be loaded again, but may not take over another file's operator.
            if key in DECLARED and (owner := DECLARED[key].function.__module__) != function.__module__:
                raise ValueError(f"the operator {key} is already declared in {owner}")
        DECLARED.update(dict.fromkeys(declared.names, declared))
        return function

    return declare

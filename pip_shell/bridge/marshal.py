"""Moving values into and out of the engine's term references."""

from ctypes import c_double, c_int64, c_size_t, c_void_p, string_at
from typing import Any

from pip_shell.bridge import native
from pip_shell.bridge.terms import Term, Var
from pip_shell.errors import PipError

_ANY_TEXT = native.CVT_ATOM | native.CVT_STRING | native.CVT_INTEGER | native.CVT_VARIABLE | native.CVT_WRITE


def put(text: str) -> int:
    """A new reference to the term that a `Writer` wrote."""
    reference: int = native.new_term_ref()
    encoded = text.encode()
    if not native.put_term_from_chars(
        reference, native.REP_UTF8 | native.CVT_EXCEPTION, len(encoded), encoded
    ):
        native.clear_exception()
        raise PipError(f"a term of {len(encoded):,} bytes is too large or too deep for Prolog")
    return reference


def get(reference: int) -> Any:
    if not native.is_acyclic(reference):
        raise PipError("a cyclic term cannot be passed to Python")
    return _Reader().read(reference)


class _Reader:
    """Holds the C out-parameters, which are costly to make for each cell."""

    def __init__(self) -> None:
        self.integer, self.real = c_int64(), c_double()
        self.size, self.chars, self.mark = c_size_t(), c_void_p(), c_size_t()

    def read(self, reference: int) -> Any:
        kind = native.term_type(reference)
        if kind == native.INTEGER:
            return (
                self.integer.value if native.get_int64(reference, self.integer) else int(self.text(reference))
            )
        if kind in (native.FLOAT, native.RATIONAL):
            native.get_float(reference, self.real)
            return self.real.value
        if kind in (native.LIST_PAIR, native.NIL):
            return self.list(reference)
        if kind == native.COMPOUND:
            name, arguments = self.compound(reference)
            return Term(name, *arguments)
        if kind == native.DICT:  # a compound of the tag, then each value and its key
            _, arguments = self.compound(reference)
            return dict(zip(arguments[2::2], arguments[1::2], strict=True))
        return Var(self.text(reference)) if kind == native.VARIABLE else self.text(reference)

    def text(self, reference: int) -> str:
        native.mark_strings(self.mark)
        native.get_nchars(reference, self.size, self.chars, _ANY_TEXT | native.REP_UTF8)
        text = string_at(self.chars, self.size.value).decode(errors="replace")
        native.release_strings(self.mark)
        return text

    def list(self, reference: int) -> Any:
        rest, head = native.copy_term_ref(reference), native.new_term_ref()
        items: Any = []
        while native.get_list(rest, head, rest):
            items.append(self.read(head))
        if not native.get_nil(rest):
            heads, items = items, self.read(rest)
            for item in reversed(heads):
                items = Term("[|]", item, items)
        native.reset_term_refs(rest)
        return items

    def compound(self, reference: int) -> tuple[str, Any]:
        functor, arity, cell = c_size_t(), c_size_t(), native.new_term_ref()
        native.get_name_arity(reference, functor, arity)
        native.put_atom(cell, functor)
        name = self.text(cell)
        arguments = []
        for place in range(1, arity.value + 1):
            native.get_arg(place, reference, cell)
            arguments.append(self.read(cell))
        native.reset_term_refs(cell)
        return name, arguments

"""As much of Prolog's lexical syntax as it takes to edit queries. Prolog itself reads them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A quote or comment that is still open runs to the end of the text. But a full stop that ends a line
# is taken to end the query even so, or a forgotten quote would swallow the queries after it.
_TOKEN = re.compile(
    r"""
    (?P<layout> \s+ | %[^\n]* | /\*.*?\*/ )
  | (?P<open_comment> /\*.* )
  | (?P<number> 0'(?:\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|.)|''|.) | \d+'\w+ | \d+(?:\.\d+)?\w* )
  | (?P<quoted> (?P<quote>['"`])
               (?:\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|.)|(?P=quote){2}|(?!(?P=quote)|\.\r?\n).)*+ (?P=quote) )
  | (?P<lost_quote> ['"`].*?\.(?=\r?\n) )
  | (?P<open_quote> ['"`].* )
  | (?P<word> \w+ )
  | (?P<end> \.(?=\s|%|$) )
  | (?P<symbol> [-+*/\\^<>=~:.?@\#$&]+ | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_PASTED_PROMPT = re.compile(r"\A\s*\?-\s")
_WORDS_WITHOUT_A_STOP = ("help", "halt", "exit", "quit")


class Token(NamedTuple):
    kind: str
    text: str
    start: int


class Call(NamedTuple):
    """A compound term that is not closed yet, and which of its arguments is being written."""

    name: str
    place: int


def tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        if match.lastgroup != "layout":
            yield Token(str(match.lastgroup), match.group(), match.start())


def split_queries(text: str) -> tuple[list[str], str]:
    """The queries that have their full stops, and what is left of an unfinished one."""
    if text.strip() in _WORDS_WITHOUT_A_STOP:
        return [f"{text.strip()}."], ""
    queries: list[str] = []
    start = None
    for token in tokens(text):
        start = token.start if start is None else start
        if token.kind in ("end", "lost_quote"):
            queries.append(_PASTED_PROMPT.sub("", text[start : token.start + len(token.text)]))
            start = None
    return queries, "" if start is None else text[start:]


def open_calls(text: str) -> list[Call]:
    """The calls that enclose the end of `text`, outermost first."""
    calls: list[Call] = []
    previous = Token("end", "", 0)
    for token in tokens(text):
        if token.kind == "end":
            calls.clear()
        elif token.text in ("(", "[", "{"):
            named = token.text == "(" and previous.start + len(previous.text) == token.start
            calls.append(Call(previous.text if named and previous.kind == "word" else "", 0))
        elif token.text in (")", "]", "}") and calls:
            calls.pop()
        elif token.text == "," and calls:
            calls[-1] = Call(calls[-1].name, calls[-1].place + 1)
        previous = token
    return [call for call in calls if call.name]


def arguments_of(usage: str) -> list[str]:
    """`thr(+Low, +High)` has the arguments `+Low` and `+High`."""
    inside = re.fullmatch(r"\w+\((.*)\)", usage)
    return re.split(r",\s*(?![^()\[\]]*[)\]])", inside[1]) if inside else []


def as_atom(name: str) -> str:
    """The name as it must be typed."""
    if re.fullmatch(r"[a-z][A-Za-z0-9_]*", name):
        return name
    return f"'{escaped(name)}'"


def escaped(text: str, quote: str = "'") -> str:
    """The text as it must be typed between quotes."""
    return "".join(
        f"\\{letter}"
        if letter in (quote, "\\")
        else letter
        if letter.isprintable()
        else f"\\x{ord(letter):x}\\"
        for letter in text
    )

"""Cuts a text into top-level statements and parses them, in bounded time and memory, whatever it holds."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from grader.formats.python_source import STRING_OR_COMMENT, UNPARSABLE
from grader.sandbox.compiling.fstrings import without_nested_quotes

MAX_STATEMENTS = 5000  # of each kind, so that pasted output can't crowd out the definitions below it
_MAX_PADDING = 1000  # blank lines before a statement, which number it faster than a walk over its tree
_MAX_AT_ONCE = 50_000  # characters; parsing takes up to 400 bytes for each
_MAX_PARSED = 200_000  # of each kind
_MAX_RESCANNED = 1_000_000  # characters searched in vain for the end of a statement

_MARGIN = r"\n(?=(?!(?:else|elif|except|finally)\b)[^\s#)\]}])"
_NEXT_MARGIN = re.compile(_MARGIN)
_TOKEN = re.compile(
    rf"(?P<margin>{_MARGIN})|(?P<opens>[(\[{{])|(?P<closes>[)\]}}])|\\\n|(?x:{STRING_OR_COMMENT.pattern})", re.DOTALL
)
_DEFINITION = re.compile(r"@|(?:async|def|class|import|from)[ \t]")
_TEXT_CELL = re.compile(r'"""(?:(?!""").)*+"{3,}\s*+(?:#[^\n]*+\s*+)*+', re.DOTALL)


class Parsed(Struct):
    """Statements that were parsed."""

    nodes: list[ast.stmt]


class Broken(Struct):
    """A statement with a syntax error."""

    text: str
    line: int  # of the error
    message: str


class Unparsed(Struct):
    """A statement that is too long to parse here, or comes after too much code. A child can, within its limits."""

    text: str
    line: int


class Surplus(Struct):
    """A statement that comes after too many others."""

    text: str
    line: int


Piece = Parsed | Broken | Unparsed | Surplus
_Kind = Literal["definition", "assignment", "other"]  # each has limits of its own


class Splitter:
    """Reads the cells of one file, which share the limits."""

    def __init__(self, size: int) -> None:
        self._is_small = size <= _MAX_AT_ONCE
        self._counts: Counter[_Kind] = Counter()
        self._parsed: Counter[_Kind] = Counter()
        self._rescanned: Counter[_Kind] = Counter()

    def pieces(self, text: str, line: int) -> Iterator[Piece]:
        """The statements of a cell that starts at this line."""
        if self._is_small and isinstance(whole := _parse(text, line), Parsed):
            yield whole
            return
        start = 0
        while start < len(text):
            piece, end = self._piece(text, start, line)
            yield piece
            line += text.count("\n", start, end)
            start = end

    def _piece(self, text: str, start: int, line: int) -> tuple[Piece, int]:
        """The statement that starts here, and its end. If it is broken, it ends at the next line at the margin."""
        short_end = _next_margin(text, start)
        kind = _kind_of(text, start, short_end)
        self._counts[kind] += 1
        if self._rescanned[kind] < _MAX_RESCANNED:
            end, is_closed = _end_of_statement(text, start)
            if end > short_end:
                if is_closed and not isinstance(piece := self._read(text[start:end], line, kind), Broken):
                    return piece, end
                self._rescanned[kind] += end - start
        return self._read(text[start:short_end], line, kind), short_end

    def _read(self, text: str, line: int, kind: _Kind) -> Piece:
        if self._counts[kind] > MAX_STATEMENTS:
            return Surplus(text, line)
        if len(text) > _MAX_AT_ONCE or self._parsed[kind] > _MAX_PARSED:
            return Parsed([]) if _TEXT_CELL.fullmatch(text) else Unparsed(text, line)
        self._parsed[kind] += len(text)
        piece = _parse(text, line)
        if isinstance(piece, Broken) and _TEXT_CELL.fullmatch(text):
            return Parsed([])  # Colab exports text as a string, in which TeX's \xi is a bad escape
        if isinstance(piece, Broken) and (older := without_nested_quotes(text)) != text:
            return second if isinstance(second := _parse(older, line), Parsed) else piece
        return piece


def explain(error: BaseException) -> str:
    """Why a statement can't be parsed or compiled."""
    message = error.msg if isinstance(error, SyntaxError) else "this is too deeply nested, or not text"
    return re.sub(r" \(detected at line \d+\)| on line \d+", "", message)  # those count from the statement


def _kind_of(text: str, start: int, end: int) -> _Kind:
    if _DEFINITION.match(text, start):
        return "definition"
    return "assignment" if "=" in text[start:end] else "other"


def _parse(text: str, line: int) -> Parsed | Broken:
    padding = line - 1 if line <= _MAX_PADDING else 0
    try:
        tree = ast.parse("\n" * padding + text)
        return Parsed((ast.increment_lineno(tree, line - 1) if line > _MAX_PADDING else tree).body)
    except UNPARSABLE as error:
        within = min(max((getattr(error, "lineno", None) or 1) - padding, 1), text.rstrip("\n").count("\n") + 1)
        return Broken(text, line + within - 1, explain(error))


def _next_margin(text: str, start: int) -> int:
    """The next line that looks like the start of a statement. A decorator belongs to what follows it."""
    for found in _NEXT_MARGIN.finditer(text, start):
        if text[start] != "@":
            return found.end()
        start = found.end()
    return len(text)


def _end_of_statement(text: str, start: int) -> tuple[int, bool]:
    """The next such line outside strings and brackets, and whether there is one before the next definition."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        if token.lastgroup == "margin":
            if depth > 0 and _DEFINITION.match(text, token.end()) and text[token.end()] != "@":
                return token.end(), False
            if depth <= 0:
                if text[start] != "@":
                    return token.end(), True
                start = token.end()
        elif token.lastgroup in ("open", "opened"):  # a string that is never closed
            return len(text), False
        else:
            depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
    return len(text), depth <= 0

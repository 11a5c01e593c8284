"""Undo what TeX, Word and NumPy add to a formula, and keep the columns as typed."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

_FONT = r"\\(?:math(?:bf|rm|sf|it)|boldsymbol|bm|vec|operatorname)(?![a-z])"
_SPACING = r"\\(?:left|right|[bB]igg?[lr]?|limits|displaystyle|q?quad)(?![a-z])"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"{_FONT}\{{(\\?\w+)\}}", r" \1"),
        (rf"{_FONT}|{_SPACING}|▒|\u20d7", " "),  # Word puts ▒ after a sum, and U+20D7 is a vector's arrow
        (r"\b(?:np|numpy|math|sp|sympy)\.(?:linalg\.)?(?=sqrt|dot|norm|det|trace|array|float|Matrix)", " "),
        (r"\b(?:array|float64|Matrix)(?=\()", " "),
        (r"(\\[dt]?frac) ?([0-9])([0-9])(?![0-9]|\.[0-9])", r"\1{\2}{\3}"),
        (r"sqrt(?=[0-9])", "sqrt "),
        (r"\\([{}])", r"\1"),
        (r"(?:(?<=[|‖∥])|(?<=Vert))_(?:2|\{2\})(?![0-9])", ""),
    )
]


class Located(NamedTuple):
    """Text, with the column at which each character was typed, and one more for its end."""

    text: str
    columns: list[int]

    def rewritten(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> "Located":
        """Replace every match. What is put in has the column at which the match starts."""
        if not pattern.search(self.text):
            return self
        text, columns = self.text, self.columns.copy()
        for match in reversed(list(pattern.finditer(text))):
            start, end = match.span()
            new = replacement(match) if callable(replacement) else match.expand(replacement)
            text = text[:start] + new + text[end:]
            columns[start:end] = [columns[start]] * len(new)
        return Located(text, columns)


def plain(text: str) -> str:
    """A formula without its markup."""
    return without_markup(spelled_out(text)).text


def without_markup(line: Located) -> Located:
    """Take the markup out of a formula that is `spelled_out`."""
    for pattern, replacement in _REWRITES:
        line = line.rewritten(pattern, replacement)
    return line


def blank(match: re.Match[str]) -> str:
    """Spaces in place of a match, so that what follows keeps its columns."""
    return " " * len(match[0])


def spelled_out(text: str) -> Located:
    """Spell out superscripts and subscripts, and undo styled letters."""
    if text.isascii():
        return Located(text, list(range(1, len(text) + 2)))
    pieces, columns = [], []
    typed = enumerate(unicodedata.normalize("NFC", text), 1)
    for script, group in groupby(typed, lambda pair: _script(pair[1])):
        run = [(column, unicodedata.normalize("NFKC", character)) for column, character in group]
        if script:
            body = "".join(piece for _, piece in run)
            raised = body.replace("T", "")
            power = "^-T" if body == "−T" else (f"^({raised})" if raised else "") + "^T" * body.count("T")
            first_column, _ = run[0]
            run = [(first_column, power if script == "<super>" else f"_{{{body}}}")]
        for column, piece in run:
            if unicodedata.category(piece[0]) != "Cf":
                piece = f"({piece})" if len(piece) > 1 and "⁄" in piece else piece
                pieces.append(piece)
                columns += [column] * len(piece)
    return Located("".join(pieces), [*columns, len(text) + 1])


@lru_cache(maxsize=1024)
def _script(character: str) -> str:
    tag = unicodedata.decomposition(character).partition(" ")[0]
    return tag if tag in ("<super>", "<sub>") else ""

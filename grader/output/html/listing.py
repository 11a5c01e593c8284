"""A student's file as numbered lines, lightly coloured, with some of them marked."""

import html
import keyword
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import quote

from markupsafe import Markup

from grader.analysis.fingerprints import is_python
from grader.formats.python_source import STRING_OR_COMMENT
from grader.output.html.markup import sentence
from grader.record import Place, Source

MOST_LINES = 5_000
MOST_CHARACTERS = 200_000
# A real lexer would take longer than all the rest of the page.
TOKEN = re.compile(rf"(?sx:{STRING_OR_COMMENT.pattern})|\b(?:{'|'.join(keyword.kwlist)})\b")
STYLES = {"#": "i", '"': "q", "'": "q"}  # by first character; keywords are "b"


def code_listing(source: Source, marks: Mapping[int, str], exercise_id: str = "") -> Markup:
    """Render a file as numbered lines. `marks` maps a line's number to what is said under it, which may be nothing.

    With `exercise_id`, the marked lines can be linked to.
    """
    lines = _lines(source.text, is_python(source))
    items = [f"<li>{line}</li>" for line in lines]
    for number, remark in marks.items():
        if 0 < number <= len(lines):
            said = f"<em>{sentence(remark)}</em>" if remark else ""
            anchor = f' id="{line_anchor(source.place(number), exercise_id)}"' if exercise_id else ""
            items[number - 1] = f'<li class="marked"{anchor}>{lines[number - 1]}{said}</li>'
    for cell, first in source.cells:
        if 0 < first <= len(lines):
            items[first - 1] = f'<li class="cell">Cell {cell}</li>{items[first - 1]}'
    if len(source.text) > MOST_CHARACTERS or source.text.count("\n") > MOST_LINES:
        items.append('<li class="cell">The rest of the file is too long to show.</li>')
    return Markup(f'<ol class="code">{"".join(items)}</ol>')


def line_anchor(place: Place, exercise_id: str) -> str:
    """The id of a marked line, which is safe in an address as it is."""
    return quote(f"{exercise_id}-{place.file}-{place.line}", safe="", errors="replace")


@lru_cache(maxsize=64)
def _lines(text: str, python: bool) -> list[str]:
    escaped = html.escape(text[:MOST_CHARACTERS].removesuffix("\n"), quote=False)
    if python:
        escaped = TOKEN.sub(lambda token: _coloured(token[0]), escaped)
    return escaped.split("\n")[:MOST_LINES]


@lru_cache(maxsize=512)
def _coloured(token: str) -> str:
    tag = STYLES.get(token[0], "b")
    return "\n".join(f"<{tag}>{line}</{tag}>" for line in token.split("\n"))

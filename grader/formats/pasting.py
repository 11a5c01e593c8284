"""Tidy code that was pasted from a web page, a PDF or a console. Each line keeps its number."""

import re

from grader.formats.python_source import mask

_TYPED = {
    **dict.fromkeys("\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\xad\u200b\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u2010\u2011\u2013\u2212", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    "\u2217": "*",
}
_TYPESET = re.compile(f"[{''.join(_TYPED)}]")
_FIRST_INDENT = re.compile(r"^[ \t]*+(?=[^\s#])", re.MULTILINE)
_AT_THE_MARGIN = re.compile(r"^[^\s#]", re.MULTILINE)
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d*\]:| +\.\.\.:)(?: |$)", re.MULTILINE)


def tidy_cell(text: str) -> str:
    """A cell in plain characters, without what IPython forgives: the first statement's indentation, and prompts."""
    text = _unindented(retyped(text))
    return _PROMPT.sub("", text) if text.lstrip().startswith((">>> ", "In [")) else text


def tidy_script(text: str) -> str:
    """A script in plain characters, moved to the margin if all of it is indented."""
    text = retyped(text)
    return text if _AT_THE_MARGIN.search(text) else _unindented(text)


def retyped(text: str) -> str:
    """Replace typeset spaces, signs and quotes outside strings and comments, where Python allows none of them."""
    if text.isascii() or not _TYPESET.search(text):
        return text
    code = mask(text)
    return _TYPESET.sub(lambda found: _TYPED.get(code[found.start()], found[0]), text)


def _unindented(text: str) -> str:
    indent = _FIRST_INDENT.search(text)
    return "\n".join(line.removeprefix(indent[0]) for line in text.split("\n")) if indent and indent[0] else text

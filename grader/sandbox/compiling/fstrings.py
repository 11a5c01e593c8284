"""Rewrites the f-strings of Python 3.12, which Colab runs, in a form that Python 3.11 reads too."""

import re

from grader.formats.python_source import STRING_OR_COMMENT, mask

_FIELD = r"\{(?:[^{}\n]++|\{[^{}\n]*+\})*+\}"
_TOKEN = re.compile(
    rf"""(?<!\w)(?P<prefix>[fF][rR]?|[rR][fF])(?P<quote>"(?!"")|'(?!''))"""
    rf"(?P<body>(?:\{{\{{|{_FIELD}|\\[^\n{{]|(?!(?P=quote))[^{{\n])*+)(?P=quote)|(?x:{STRING_OR_COMMENT.pattern})",
    re.DOTALL,
)
_PART = re.compile(rf"\{{\{{|{_FIELD}")
_MARK = re.compile(r"[][(){}:]|!(?!=)|=(?=\s*+[!:}])")


def without_nested_quotes(text: str) -> str:
    """Turn each one-line f-string whose fields hold its own quote, or a backslash, into a call of `format`."""
    return _TOKEN.sub(_as_format, text)


def _as_format(string: re.Match[str]) -> str:
    quote, body = string["quote"], string["body"]
    if not body or not any(quote in field or "\\" in field for field in _PART.findall(body)):
        return string[0]
    values: list[str] = []

    def empty_field(field: re.Match[str]) -> str:
        if field[0] == "{{":
            return field[0]
        end = _end_of_value(field[0])
        values.append(f"({field[0][1:end]})")
        return "{" + _PART.sub(empty_field, field[0][end:].lstrip("= "))

    template = _PART.sub(empty_field, body)
    return f"{string['prefix'].strip('fF')}{quote}{template}{quote}.format({', '.join(values)})"


def _end_of_value(field: str) -> int:
    depth = 0
    for mark in _MARK.finditer(mask(field), 1):
        if not depth and mark[0] in ":!=}":
            return mark.start()
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
    return len(field) - 1

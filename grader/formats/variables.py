"""Find the variables that a stub asks for, and those that some code sets. It reads text, as `scan` does."""

import re
from functools import lru_cache

from msgspec import Struct

from grader.formats.python_source import Definition, scan

PLACEHOLDERS = ("None", "...", "NotImplemented")
_BRACKET = re.compile(r"[][(){}]")
_ASSIGNMENT = re.compile(r"[ \t]*+(?P<targets>[\w, \t()\[\]*]++)(?::[^=]*+)?=(?!=)(?P<value>.*+)")
_ANNOTATION = re.compile(r"(\w++)[ \t]*+:[ \t]*+\w[\w.\[\], |]*+")
_BLANK_LINE = re.compile(
    rf"^(\w++)[ \t]*+(?::[^=\n]*+)?=[ \t]*+(?:{'|'.join(map(re.escape, PLACEHOLDERS))})[ \t]*+$", re.MULTILINE
)
_INDEXED = re.compile(r"(?<=\w)[\[(].*")


class Variables(Struct, frozen=True):
    """The global variables of some code."""

    blank: frozenset[str]  # they are only ever given a placeholder, as in `total = None`
    written: frozenset[str]


@lru_cache(maxsize=32)
def variables(text: str) -> Variables:
    """The public names that are assigned outside functions and classes."""
    code, pieces, done = scan(text), [], 0
    for each in code.definitions:
        pieces.append(code.code[done : each.start])
        done = each.end
    blank: set[str] = set()
    written: set[str] = set()
    depth = 0
    for line in "".join([*pieces, code.code[done:]]).split("\n"):
        if not line[:1].isspace() and " = " in line:
            depth = 0  # an unclosed bracket must not hide the rest of the file
        for statement in line.split(";") if not depth else ():
            names, value = _assigned(statement)
            is_blank = all(part.strip() in PLACEHOLDERS for part in value.split(","))
            (blank if is_blank else written).update(name for name in names if not name.startswith("_"))
        depth = max(0, depth + sum(1 if mark in "([{" else -1 for mark in _BRACKET.findall(line)))
    return Variables(frozenset(blank - written), frozenset(written))


def blanked_again(text: str, names: frozenset[str]) -> list[Definition]:
    """The lines such as `total = None` that come after the last value which the code gives one of these variables."""
    code, done = scan(text).code, 0
    lines = [
        each
        for each in _BLANK_LINE.finditer(code)
        if each[1] in names and text.startswith(each[0].rstrip(), each.start())
    ]
    last_set: dict[str, int] = {}
    for end in [*(each.start() for each in lines), len(text)] if lines else ():
        last_set |= dict.fromkeys(variables(text[done:end]).written, end)
        done = end
    late = (each for each in lines if last_set.get(each[1], len(text)) <= each.start())
    return [
        Definition(each[1], each.start(), each.start(), each.end(), text[slice(*each.span())], "", "") for each in late
    ]


def _assigned(statement: str) -> tuple[list[str], str]:
    """The names that a statement assigns, and the text of its value."""
    if found := _ANNOTATION.fullmatch(statement.rstrip()):
        return [found[1]], "None"
    names: list[str] = []
    while len(names) < 100 and (found := _ASSIGNMENT.fullmatch(statement)):
        if not (targets := re.findall(r"\w+", _INDEXED.sub("", found["targets"]))) or _INDEXED.search(found["targets"]):
            return [*names, *targets[:1]] if "[" in found["targets"] else names, ""
        names += targets
        statement = found["value"]
    return names, statement

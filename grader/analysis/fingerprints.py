"""Reduce Python code to fingerprints that survive renaming, reformatting and reordering.

Each statement gives two fingerprints: its shape, without names, comments, text or spacing; and that shape together
with the shapes of the statements that made its inputs. Neither depends on what things are called, or on the order
of functions and of independent statements. Regular expressions do the reading: they take broken code too, in a
fraction of the time that a syntax tree would.
"""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache

from grader.formats.kinds import SPELLINGS
from grader.formats.python_source import STRING_OR_COMMENT
from grader.record import Source

Fingerprints = dict[int, tuple[int, int]]  # each with the first and last line of its statement

MOST_CHARACTERS = 100_000
BUILTINS = "abs|all|any|enumerate|float|int|len|list|max|min|print|range|round|sorted|sum|tuple|zip"
NAME = re.compile(rf"(?<![\w.])(?=[^\W\d])(?!(?:{'|'.join(keyword.kwlist)})\b|(?:{BUILTINS})\()(\w+)")
# In a shape, § stands for a name.
PUNCTUATION = re.compile(r"[\s(),]")  # formatters add and remove these
TARGETS = re.compile(r"for.*?in|§+(?=[-+*/@]?=(?!=))")
NO_CONTENT = re.compile(r"""(?:§?")*+$|import|from|print|pass$""")


def is_python(source: Source) -> bool:
    """Whether a source is code, from a script or a notebook."""
    return source.file.lower().endswith(".py") or not source.file.lower().endswith((*SPELLINGS, ".txt"))


def fingerprints(text: str) -> Fingerprints:
    """The fingerprints of every statement that says something."""
    found: Fingerprints = {}
    makers: dict[str, int] = {}  # a name, to the shape of the statement that last gave it a value
    for lines, statement in _statements(text):
        shape, targets, inputs = _read(statement)
        if statement.startswith("def "):
            makers = {}
        elif shape:
            found[shape] = found[hash((shape, *map(makers.get, inputs)))] = lines
            for position, name in enumerate(targets):
                makers[name] = shape + position
    return found


def _statements(text: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Each logical line without its comments and the text of its strings, and the lines that it spans."""
    pending, depth, first = "", 0, 1
    for number, line in enumerate(STRING_OR_COMMENT.sub(_blank, text[:MOST_CHARACTERS]).split("\n"), 1):
        if not pending or line.startswith("def "):  # a bracket left open must not swallow the next function
            pending, depth, first = "", 0, number
        if line := line.strip():
            depth += _opened(line)
            if depth > 0 or line[-1] == "\\":
                pending += line.removesuffix("\\") + " "
            else:
                yield (first, number), pending + line
                pending, depth = "", 0


def _blank(token: re.Match[str]) -> str:
    text = token[0]
    return "" if text[0] == "#" else '"' + "\n" * text.count("\n")


@lru_cache(maxsize=8192)
def _opened(line: str) -> int:
    """How many more brackets a line opens than it closes."""
    count = line.count
    return count("(") + count("[") + count("{") - count(")") - count("]") - count("}")


@lru_cache(maxsize=8192)
def _read(statement: str) -> tuple[int, list[str], list[str]]:
    """A statement's shape (0 if it says nothing), the names that it gives values to, and the names that it uses."""
    parts = NAME.split(statement)
    shape, count = _read_shape("§".join(parts[::2]))
    names = parts[1::2]
    return shape, names[:count], names[count:]


@lru_cache(maxsize=8192)
def _read_shape(spaced: str) -> tuple[int, int]:
    """The hash of a shape, and how many of its first names are given a value."""
    shape = PUNCTUATION.sub("", spaced)
    if NO_CONTENT.match(shape):
        return 0, 0
    targets = TARGETS.match(shape)
    return hash(shape), targets[0].count("§") if targets else 0

"""The kinds of answer that an exercise can ask for, one for each file suffix.

To add a kind, add an entry to `KINDS`. An exercise may then have a stub and a reference with that suffix; handouts,
matching, `pack` and notebooks' `%%writefile` cells follow, and checks get the text as `handed_in[suffix]`. If the text
has a structure, put its reader in this package, and give checks a fixture for it in `judge/checks/fixtures.py`.
Every kind is text. "code" means Python, and in a "typed" kind `#` begins a comment. "prose" answers written questions,
and is a kind only for an exercise that has some.

Every command imports this module, so each reader is imported only when it is needed.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from grader.maths.proof.script import Script


@lru_cache(maxsize=128)
def proof_names(text: str, stub: str = "") -> frozenset[str]:
    """The names in a text's `proof` headings, in lower case."""
    return frozenset(script.name.lower() for script in _scripts(text, stub) if script.name)


def _scripts(text: str, stub: str) -> "list[Script]":
    from grader.maths.proof.script import read_scripts

    return read_scripts(text, proof_names(stub) if stub else ())


def _has_half_the_proofs(text: str, stub: str) -> bool:
    wanted = proof_names(stub)
    return bool(wanted) and 2 * len(wanted & proof_names(text, stub)) >= len(wanted)


def _has_half_the_headings(text: str, stub: str) -> bool:
    wanted = _headings(stub)
    return bool(wanted) and 2 * len(wanted & _headings(text)) >= len(wanted)


def _headings(text: str) -> set[str]:
    """A text's lines up to any colon or comment, without case or spaces."""
    lines = re.sub("[#:：].*", "", text.lower()).split("\n")
    return set(filter(None, ("".join(line.split()) for line in lines)))


def _no_parts(text: str, stub: str) -> frozenset[str]:
    return frozenset()


def _has_half_the_keys(text: str, stub: str) -> bool:
    from grader.formats.answers import has_half_the_keys

    return has_half_the_keys(text, stub)


@lru_cache(maxsize=64)
def _answered_keys(text: str, stub: str) -> frozenset[str]:
    from grader.formats.answers import read_answers

    return frozenset(read_answers(text, stub).answered)


@lru_cache(maxsize=64)
def _written_proofs(text: str, stub: str) -> frozenset[str]:
    return frozenset(script.name.lower() for script in _scripts(text, stub) if script.name and script.is_written)


class AnswerKind(Struct, frozen=True):
    """A kind of file that students hand in, and how it is recognised."""

    suffix: str
    # Code is matched by its functions, typed text by its name or by `resembles`, data by its name alone, and
    # prose by its headings.
    content: Literal["code", "typed", "data", "prose"]
    other_suffixes: tuple[str, ...] = ()  # that students may use in its place
    is_common: bool = False  # settings or lists have this suffix too, so such a file is no sign of a student's work
    # For typed text; both take the student's text and the stub.
    resembles: Callable[[str, str], bool] = _has_half_the_headings  # whether a file of another name is this answer
    parts: Callable[[str, str], frozenset[str]] = _no_parts  # the names of what is filled in, to compare two files


KINDS = {
    kind.suffix: kind
    for kind in (
        AnswerKind(".py", "code"),
        AnswerKind(".yaml", "typed", (".yml",), is_common=True, resembles=_has_half_the_keys, parts=_answered_keys),
        AnswerKind(".proof", "typed", resembles=_has_half_the_proofs, parts=_written_proofs),
        AnswerKind(".md", "prose", is_common=True),
        AnswerKind(".csv", "data", is_common=True),
    )
}
NOTEBOOK = ".ipynb"  # holds code, and so is no kind of its own
SUFFIXES = tuple(KINDS)
TYPED_SUFFIXES = tuple(suffix for suffix, kind in KINDS.items() if kind.content == "typed")
DATA_SUFFIXES = tuple(suffix for suffix, kind in KINDS.items() if kind.content == "data")
# The kinds that checks read, and that have a reference.
CHECKED_SUFFIXES = tuple(suffix for suffix, kind in KINDS.items() if kind.content != "prose")
DISTINCTIVE_SUFFIXES = tuple(suffix for suffix, kind in KINDS.items() if not kind.is_common)
# Each suffix that a student may use, to the one that the course uses.
SPELLINGS = {each: suffix for suffix, kind in KINDS.items() for each in (suffix, *kind.other_suffixes)}

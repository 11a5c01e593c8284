"""Make several edits of the reference at once, as a merge tool would."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise, permutations
from typing import NamedTuple

from grader.course.solutions import Edit

_TOKEN = re.compile(r"\w+| +|.", re.DOTALL)


class _Change(NamedTuple):
    start: int
    end: int
    text: str


def merged(reference: str, slips: Sequence[Sequence[Edit]]) -> str | None:
    """The reference with all these slips, each a list of edits that act together. None if two of them conflict."""
    edits = list(dict.fromkeys((edit.replace, edit.replacement) for slip in slips for edit in slip))
    # A slip may wrap the text of another, and then has to come first.
    for order in permutations(slips):
        if text := _one_by_one(reference, (edit for slip in order for edit in slip)):
            return text
    if any(reference.count(old) != 1 for old, _ in edits):
        return None
    changes = sorted({change for old, new in edits for change in _changes(reference.index(old), old, new)})
    if any(later.start < earlier.end for earlier, later in pairwise(changes)):
        return None
    for change in reversed(changes):
        reference = reference[: change.start] + change.text + reference[change.end :]
    return reference


def _one_by_one(text: str, edits: Iterable[Edit]) -> str | None:
    for old, new in dict.fromkeys((edit.replace, edit.replacement) for edit in edits):
        if text.count(old) != 1:
            return None
        text = text.replace(old, new)
    return text


@lru_cache(maxsize=1024)
def _changes(start: int, old: str, new: str) -> tuple[_Change, ...]:
    """The least that an edit changes, in whole tokens. `start` is where its text stands in the reference."""
    return tuple(_differences(start, _TOKEN.findall(old), _TOKEN.findall(new)))


def _differences(start: int, old: list[str], new: list[str]) -> Iterator[_Change]:
    for tag, first, last, new_first, new_last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            begin, end = (start + len("".join(old[:place])) for place in (first, last))
            yield _Change(begin, end, "".join(new[new_first:new_last]))

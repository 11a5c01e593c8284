"""What the words of a path tell: whose work it may be, and which version it is."""

import posixpath
import re
from collections.abc import Iterable
from itertools import combinations

from grader.submissions.matching.catalogue import Catalogue
from grader.text import squash, words

TOO_MANY_VERSIONS = 4  # one student hardly gives an answer so many unrelated names

# English, Italian and Romanian. Any other word may be somebody's name.
_SUPERSEDED = "old backup backups bak orig draft drafts previous obsolete outdated ciorna"
_SUPERSEDED_OR_A_NAME = "older vecchio vecchia bozza vechi veche"
_REVISED = """
    new final latest fixed fix corrected correction updated update revised revision resubmission resubmit resubmitted
    nuovo finale corretto nou corectat
    """
_LATE = "late resubmissions extension extensions extra email emailed ritardo tardivi intarziati"
_NUMBERED = "part parte partea ex es exercise esercizio exercitiu exercitiul problem problema question q task"
_GENERAL = """
    v version last copy of my the and with main master src build archive code lib utils helpers tools script
    scripts notebook notebooks untitled workbook workspace handout starter template scratch test tests tmp temp demo
    example plot plots solution solutions answer answers proof proofs notes work homework hw assignment lab week project
    exercises submission submissions report analysis eigengrade copia compito consegna esercizi soluzione copie tema
    solutie first second third attempt try mine other files stuff experiment experiments versione prova
    py ipynb txt zip yaml yml csv pdf doc docx odt
    """
_NOT_NAMES = frozenset(f"{_SUPERSEDED} {_REVISED} {_LATE} {_NUMBERED} {_GENERAL}".split())
_ALSO_NAMES = frozenset({"my", "the", "master", "main", "v"})  # as in Tran Thi My
_PART = rf"(?:{'|'.join(_NUMBERED.split())})[ _-]?\d\d?"
_VERSION_WORD = "|".join([r"copy(?: \d+)?", r"v\d\d?", "late", *_SUPERSEDED.split(), *_REVISED.split()])
_VERSION_MARK = re.compile(rf"^copy of |[ _-]*\((?:\d\d?|late)\)$|[ _-]+(?:{_VERSION_WORD})$", re.IGNORECASE)


def is_named_older(path: str, other: str, catalogue: Catalogue) -> bool:
    """Whether a path's words mark it as older than another.

    `old/hw.py` and `hw_backup2.py` are older than `hw.py`; `Del Vecchio.py` and `draft_final.py` are not.
    """
    known = set(_SUPERSEDED.split())
    if personal_words(path, catalogue) - set(_SUPERSEDED_OR_A_NAME.split()) == personal_words(other, catalogue):
        known |= set(_SUPERSEDED_OR_A_NAME.split())

    def marks(path: str) -> set[str]:
        # In a phrase such as `old_bug_removed`, the word may be about something else.
        parts = (part for part in path.split("/") if len(_own_words(part, other, catalogue)) <= 1)
        return {word for part in parts for word in _labels(part, catalogue)} & known

    is_revised = (_labels(path, catalogue) - _labels(other, catalogue)) & set(_REVISED.split())
    return marks(path) > marks(other) and not is_revised


def is_named_revised(path: str, catalogue: Catalogue) -> bool:
    """Whether a path's words mark it as revised, as in `final/hw.py` and `hw_fixed.py`."""
    return not _labels(path, catalogue).isdisjoint(_REVISED.split())


def is_for_latecomers(folder: str, catalogue: Catalogue) -> bool:
    """Whether a folder's name is one such as `late` or `Resubmissions`, with nobody's name in it."""
    is_labelled = not _labels(folder, catalogue).isdisjoint([*_LATE.split(), "resubmission", "resubmitted"])
    return is_labelled and not personal_words(folder, catalogue)


def personal_words(path: str, catalogue: Catalogue) -> frozenset[str]:
    """The words that could name a student: `ana` in `src/ana_hw3_final (1).py`."""
    found = words(re.sub(r"\(\d+\)", " ", path))
    return frozenset(word for word in found if _unnumbered(word) not in _NOT_NAMES and word not in catalogue.id_words)


def of_different_students(paths: Iterable[str], catalogue: Catalogue) -> list[str]:
    """Two answers that seem to be different students': one file name in two people's folders, or two of many."""
    current = (path for path in sorted(paths) if _labels(path, catalogue).isdisjoint(_SUPERSEDED.split()))
    named = {personal_words(path, catalogue): path for path in current}
    named.pop(frozenset(), None)
    if len(named) >= TOO_MANY_VERSIONS:
        return list(named.values())[:2]
    for one, other in combinations(named, 2):
        if one - other and other - one and posixpath.basename(named[one]) == posixpath.basename(named[other]):
            return [named[one], named[other]]
    return []


def could_be_two_people(one: str, other: str, owner: str, catalogue: Catalogue) -> bool:
    """Whether two paths in `owner`'s folder each have a name of their own, and neither has the owner's."""
    ours, theirs = ({word for word in personal_words(path, catalogue) if len(word) > 1} for path in (one, other))
    is_signed = not (ours | theirs).isdisjoint(words(owner)) or (
        len(owner) > 2 and squash(owner) in squash(one + other)
    )
    return bool(ours - theirs and theirs - ours) and not is_signed


def without_version(stem: str) -> str:
    """A name without marks of its version: `ana` from `ana (1)`, `ana_v2` or `Copy of ana_final`."""
    while (shorter := _VERSION_MARK.sub("", stem)) not in ("", stem):
        stem = shorter
    return stem


def without_labels(stem: str, catalogue: Catalogue) -> str:
    """A name without its version, task or general words: `ana` from `hw3_ana` or `ana_some_exercise_hw3`."""
    pieces = re.split("([ _-]+)", without_version(stem))
    for end in (-1, 0):
        while len(pieces) > 1 and _unnumbered(pieces[end].casefold()) in _NOT_NAMES - _ALSO_NAMES:
            pieces = pieces[:-2] if end else pieces[2:]
    return without_task("".join(pieces), catalogue)


def without_task(stem: str, catalogue: Catalogue) -> str:
    """A name without the exercise in it: `ana` from `ana_some_exercise (1)` or `ex2-ana`."""
    ids = (r"[ _-]?".join(words(each)) for each in sorted(catalogue.stubs, key=len, reverse=True))
    task = rf"(?:{'|'.join(ids)}|{_PART})"
    # After a task, a bare number is a copy's mark too.
    name = re.sub(rf"^{task}[ _-]+|[ _-]+{task}(?:[ _-]\d)?$", "", plain := without_version(stem), flags=re.IGNORECASE)
    if name != plain and personal_words(name, catalogue):
        return without_version(name)
    return re.sub(rf"^{task}[ _-]+|[ _-]+{task}$", "", stem, flags=re.IGNORECASE) or stem


def _own_words(path: str, other: str, catalogue: Catalogue) -> set[str]:
    return {word for word in personal_words(path, catalogue) - personal_words(other, catalogue) if word.isalpha()}


def _labels(path: str, catalogue: Catalogue) -> set[str]:
    return {_unnumbered(word) for word in words(path) if word not in catalogue.id_words}


def _unnumbered(word: str) -> str:
    """A word without its short number: `hw` from `hw3`. A longer number may be a student's."""
    return re.sub(r"(?<=\D)\d\d?$", "", word)

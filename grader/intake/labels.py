"""What the words of a path tell: whose work it may be, and which version it is."""

import posixpath
import re
from collections.abc import Iterable
from itertools import combinations

from grader.intake.catalogue import Catalogue
from grader.intake.names import words

TOO_MANY_VERSIONS = 4  # one student hardly gives an answer so many unrelated names

# English, Italian and Romanian. Any other word may be somebody's name.
_SUPERSEDED = "old older backup draft previous vecchio vecchia bozza vechi veche ciorna"
_REVISED = "new final latest fixed corrected updated nuovo finale corretto nou corectat"
_NUMBERED = "part parte partea ex es exercise esercizio exercitiu exercitiul problem problema question task"
_GENERAL = """
    v version last copy of my the and with main master src build archive code lib utils helpers tools script
    scripts notebook notebooks untitled workbook workspace handout starter template scratch test tests tmp temp demo
    example plot plots solution solutions answer answers proof proofs notes work homework hw assignment lab week project
    exercises submission report analysis eigengrade copia compito consegna esercizi soluzione copie tema solutie
    py ipynb txt zip yaml yml csv pdf doc docx odt
    """
_NOBODYS = frozenset(f"{_SUPERSEDED} {_REVISED} {_NUMBERED} {_GENERAL}".split())
_PART = rf"(?:{'|'.join(_NUMBERED.split())})[ _-]?\d\d?"


def is_put_aside(path: str, exercise: str) -> bool:
    """As `old/hw.py` and `hw_backup2.py` are."""
    return bool(_marks(path, exercise, _SUPERSEDED))


def seems_later(path: str, other: str, exercise: str) -> bool:
    """As `final/hw.py` and `hw_v2.py` do beside `hw.py`."""
    has_a_word = bool(_marks(path, exercise, _REVISED) - _marks(other, exercise, _REVISED))
    return (has_a_word or _version(path) > _version(other)) and not is_put_aside(path, exercise)


def personal_words(path: str, catalogue: Catalogue) -> frozenset[str]:
    """The words that could name a student: `ana` in `src/ana_hw3_final (1).py`."""
    found = words(re.sub(r"\(\d+\)", " ", path))
    return frozenset(word for word in found if _unnumbered(word) not in _NOBODYS and word not in catalogue.id_words)


def strangers(paths: Iterable[str], exercise: str, catalogue: Catalogue) -> list[str]:
    """Two answers that seem to be different students': one file name in two people's folders, or two of many."""
    named = {personal_words(path, catalogue): path for path in sorted(paths) if not is_put_aside(path, exercise)}
    named.pop(frozenset(), None)
    if len(named) >= TOO_MANY_VERSIONS:
        return list(named.values())[:2]
    for one, other in combinations(named, 2):
        if one - other and other - one and posixpath.basename(named[one]) == posixpath.basename(named[other]):
            return [named[one], named[other]]
    return []


def without_task(stem: str, catalogue: Catalogue) -> str:
    """`ana` from `ana_some_exercise` or `ex2-ana`."""
    ids = (r"[ _-]?".join(words(each)) for each in sorted(catalogue.stubs, key=len, reverse=True))
    task = rf"(?:{'|'.join(ids)}|{_PART})"
    return re.sub(rf"^{task}[ _-]+|[ _-]+{task}$", "", stem, flags=re.IGNORECASE) or stem


def _marks(path: str, exercise: str, known: str) -> set[str]:
    return {word for word in words(path) if _unnumbered(word) in known.split()} - set(words(exercise))


def _version(path: str) -> int:
    return max(map(int, re.findall(r"\bv(?:ersion)? ?(\d\d?)\b", " ".join(words(path)))), default=1)


def _unnumbered(word: str) -> str:
    """`hw` from `hw3`. A longer number may be a student's."""
    return re.sub(r"(?<=\D)\d\d?$", "", word)

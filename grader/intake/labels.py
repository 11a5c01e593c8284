"""What the words of a path tell: whose work it may be, and which version it is."""

import re
from collections.abc import Iterable
from itertools import pairwise

from grader.intake.catalogue import Catalogue
from grader.intake.names import words

# English, Italian and Romanian. Any other word may be somebody's name.
_SUPERSEDED = "old older backup draft previous vecchio vecchia bozza vechi veche ciorna"
_REVISED = "new final latest fixed corrected updated v version nuovo finale corretto nou corectat"
_NUMBERED = "part parte partea ex es exercise esercizio exercitiu exercitiul problem problema question task"
_GENERAL = """
    last copy of my the and with main master src code lib utils helpers tools script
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


def revision_marks(path: str, exercise: str) -> set[str]:
    """The `final` and the `v2` of `final/hw_v2.py`."""
    return _marks(path, exercise, _REVISED)


def personal_words(path: str, catalogue: Catalogue) -> frozenset[str]:
    """The words that could name a student: `ana` in `src/ana_hw3_final (1).py`."""
    found = words(re.sub(r"\(\d+\)", " ", path))
    return frozenset(word for word in found if _unnumbered(word) not in _NOBODYS and word not in catalogue.id_words)


def strangers(paths: Iterable[str], catalogue: Catalogue) -> list[str]:
    """Two paths that seem to be different students', since each has a personal word that the other lacks."""
    by_words = {personal_words(path, catalogue): path for path in sorted(paths)}
    pairs = pairwise(sorted(by_words, key=len))
    return next(([by_words[one], by_words[other]] for one, other in pairs if not one <= other), [])


def without_task(stem: str, catalogue: Catalogue) -> str:
    """`ana` from `ana_some_exercise` or `ex2-ana`."""
    ids = (r"[ _-]?".join(words(each)) for each in sorted(catalogue.stubs, key=len, reverse=True))
    task = rf"(?:{'|'.join(ids)}|{_PART})"
    return re.sub(rf"^{task}[ _-]+|[ _-]+{task}$", "", stem, flags=re.IGNORECASE) or stem


def _marks(path: str, exercise: str, known: str) -> set[str]:
    return {word for word in words(path) if _unnumbered(word) in known.split()} - set(words(exercise))


def _unnumbered(word: str) -> str:
    """`hw` from `hw3`. A longer number may be a student's."""
    return re.sub(r"(?<=\D)\d\d?$", "", word)

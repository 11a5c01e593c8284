"""Choose among the files that answer one exercise. Only evidence rules a file out; the rest are rivals."""

from collections.abc import Iterable

from msgspec import Struct

from grader.submissions.matching.candidates import Candidate
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.documents import Document
from grader.submissions.matching.labels import is_named_older, is_named_revised
from grader.submissions.submission import OR_OVERRIDE
from grader.text import listing

MAX_COMPARED = 50  # files are compared in pairs; with more than this, none is ruled out


class Choice(Struct):
    """The files that could answer one exercise, sorted by what is known of them."""

    shown: Candidate  # its results go in the report; that decides no mark
    rivals: list[Candidate]  # as likely to be meant
    earlier: list[Candidate]  # they seem to be earlier states of the answer
    notes: list[str]  # on each file that is no rival
    split: str = ""  # says which part of the answer `shown` lacks and another file has


def choose(candidates: list[Candidate], catalogue: Catalogue) -> Choice:
    """Sort the candidates for one of an exercise's files."""
    if len(candidates) == 1:
        return Choice(candidates[0], [], [], [])
    candidates = sorted(candidates, key=lambda each: _order(each, catalogue))
    named = [each.parts(catalogue) for each in candidates[:MAX_COMPARED] if each.is_named and each.progress]
    written = [
        each for each in candidates if not (each.is_blank or _is_in_other_exercises_file(each, named, catalogue))
    ]
    written = written or candidates[:1]
    compared = written if len(written) <= MAX_COMPARED else []
    reasons: dict[Candidate, str] = {}
    for each in compared:
        if any(other.progress and is_replaced(each.document, other.document) for other in compared):
            reasons[each] = "a later upload or cell replaces it"
    current = [each for each in written if each not in reasons]
    for each in current if compared else ():
        if any(_is_named_old(each, other, catalogue) for other in current):
            reasons[each] = "its name marks it as old"
    shown, *others = [each for each in current if each not in reasons] or current
    rivals: list[Candidate] = []
    earlier: list[Candidate] = []
    for each in others:
        if why := _why_earlier(each, [shown, *rivals[:MAX_COMPARED]], catalogue):
            reasons[each] = why
            earlier.append(each)
        else:
            rivals.append(each)
    notes = [
        f"{shown.document.label} was graded, not {each.document.label}: {why}."
        for each, why in reasons.items()
        if each.lines != shown.lines
    ]
    return Choice(shown, rivals, earlier, notes[:10], _split(shown, current, catalogue))


def is_replaced(document: Document, other: Document) -> bool:
    """Whether `other` was uploaded later under the same name, or is a later cell that writes the same file."""
    if document.upload == other.upload:
        is_same_file = (document.source.file, document.path) == (other.source.file, other.path)
        return is_same_file and 0 < document.cell < other.cell
    # Files that are sent together get their numbers in any order, so the name must not speak against it.
    is_same_name = (document.name.stem, document.name.suffix) == (other.name.stem, other.name.suffix)
    return is_same_name and document.upload < other.upload and document.name.copy <= other.name.copy


def _order(candidate: Candidate, catalogue: Catalogue) -> tuple[object, ...]:
    """A key that puts the fullest and best-named file first."""
    document = candidate.document
    path = document.source.file
    is_generated = document.is_packed, bool(document.cell)
    return -len(candidate.parts(catalogue)), is_generated, -candidate.closeness, len(path), path


def _is_in_other_exercises_file(candidate: Candidate, named: list[frozenset[str]], catalogue: Catalogue) -> bool:
    """Whether it lies in another exercise's file, while a file of this exercise's name has all the same parts."""
    is_anothers = candidate.document.name.is_an_id and not candidate.is_named
    return is_anothers and any(candidate.parts(catalogue) <= parts for parts in named)


def _is_named_old(candidate: Candidate, other: Candidate, catalogue: Catalogue) -> bool:
    """Whether its name marks it as older than another answer.

    `some_exercise_draft.py` is old beside `some_exercise.py` or `final.py`, but `test.py` may be no answer.
    """
    ours, theirs = candidate.document.source.file, other.document.source.file
    is_an_answer = other.closeness >= candidate.closeness or other.is_named or is_named_revised(theirs, catalogue)
    return bool(other.progress) and is_an_answer and is_named_older(ours, theirs, catalogue)


def _why_earlier(candidate: Candidate, others: Iterable[Candidate], catalogue: Catalogue) -> str:
    """Why it seems an earlier state of one of the others; empty if it doesn't."""
    for other in others:
        ours, theirs = candidate.document, other.document
        if candidate.parts(catalogue) < other.parts(catalogue):
            return "it has only some of the same parts filled in"
        if ours.workspace_path == theirs.workspace_path and ours.is_packed and not theirs.is_packed:
            return "it is a packed copy"
        if ours.path == theirs.path and ours.cell and not theirs.cell:
            return "the file is what `check` reads"
    return ""


def _split(shown: Candidate, others: list[Candidate], catalogue: Catalogue) -> str:
    """The reason for a hold if another file has a part that the shown one lacks."""
    for other in others:
        if names := other.parts(catalogue) - shown.parts(catalogue):
            return (
                f"The answer to {shown.exercise} is split: {shown.document.label} lacks {listing(sorted(names))}, "
                f"which {other.document.label} has. Put it all in one file{OR_OVERRIDE}"
            )
    return ""

"""Build an exercise's work, with a rival for each other file that could be meant."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.record import Source
from grader.submissions.matching.candidates import Candidate, meaningful_lines
from grader.submissions.matching.choosing import Choice
from grader.submissions.matching.documents import Document
from grader.submissions.matching.modules import Helpers, Modules
from grader.submissions.submission import KEEP_ONE, Work
from grader.text import listing

MAX_GRADED = 3  # versions of one file
MAX_KEPT = 10  # of too many versions, for `pack` and to see that the work has changed
COULD_BE_EITHER = (
    "could each be the answer. The results shown are those of the first. "
    "If the two earn different marks, the mark is held for the teacher."
)


class _Version(Struct):
    """A candidate, with one set of modules that it could import."""

    candidate: Candidate
    helpers: Helpers


def work_with_rivals(choices: dict[str, Choice], modules: Modules) -> tuple[Work, set[Document]]:
    """The work that these choices give, by suffix, and every module that some version of it imports."""
    work = Work({suffix: choice.shown.source for suffix, choice in choices.items()})
    if ".py" in choices:
        work.helpers = _sources(modules.imported_by(choices[".py"].shown))
    rivals: list[Work] = []
    imported: set[Document] = set()
    for suffix, choice in choices.items():
        shown, *others = _distinct_versions(choice, modules, imported)
        work.notes += choice.shown.notes + choice.notes
        work.held = work.held or choice.split
        for other in others:
            candidate = other.candidate
            rival = Work(work.files | {suffix: candidate.source}, work.helpers)
            if suffix == ".py":
                rival.helpers = _sources(other.helpers)
            names = " and ".join(_telling_apart(shown, other))
            rivals.append(replace(rival, rivalry=names, is_earlier=candidate in choice.earlier))
            if candidate not in choice.earlier and len(others) < MAX_GRADED and not choice.split:
                work.notes.append(f"{names} {COULD_BE_EITHER}")
        if len(others) >= MAX_GRADED and not work.held:
            every = listing(name for other in others for name in _telling_apart(shown, other))
            work.held = f"More than {MAX_GRADED} files could be the answer: {every}. {KEEP_ONE}"
    work.rivals = rivals
    return work, imported


def _sources(helpers: Helpers) -> dict[str, Source]:
    return {name: helper.source for name, helper in helpers.items()}


def _distinct_versions(choice: Choice, modules: Modules, imported: set[Document]) -> list[_Version]:
    """Each candidate with each set of modules that it could import, without copies. The one to show is first."""
    distinct: dict[object, _Version] = {}
    for version in _versions(choice, modules):
        candidate, helpers = version.candidate, version.helpers
        imported.update(helper.document for helper in helpers.values())
        texts = tuple((name, meaningful_lines(helper.source.text)) for name, helper in helpers.items())
        runs_main = candidate.source.is_notebook and "__main__" in candidate.lines  # as a script's copy would not
        distinct.setdefault((candidate.lines, runs_main, texts), version)
        if len(distinct) == MAX_KEPT:
            break
    return list(distinct.values())


def _versions(choice: Choice, modules: Modules) -> Iterator[_Version]:
    for candidate in (choice.shown, *choice.rivals, *choice.earlier):
        if candidate.document.suffix != ".py":
            yield _Version(candidate, {})
            continue
        helpers = modules.imported_by(candidate)
        yield _Version(candidate, helpers)
        for name, copy in modules.other_copies(helpers):
            yield _Version(candidate, modules.imported_by(candidate, instead={name: copy}))


def _telling_apart(one: _Version, other: _Version) -> tuple[str, str]:
    """The names of the two files in which two versions differ."""
    ours, theirs = one.candidate.document, other.candidate.document
    if ours is theirs:
        shared = (name for name in one.helpers if name in other.helpers)
        name = next(name for name in shared if one.helpers[name].document is not other.helpers[name].document)
        ours, theirs = one.helpers[name].document, other.helpers[name].document
    return ours.label, theirs.label if theirs.label != ours.label else f"another {theirs.label}"

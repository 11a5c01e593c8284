"""An exercise's work, with a rival for each other file that could be meant."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.submissions.matching.candidates import Candidate, meaningful_lines
from grader.submissions.matching.choosing import Choice
from grader.submissions.matching.documents import Document
from grader.submissions.matching.modules import Helpers, Modules
from grader.submissions.names import listing
from grader.submissions.submission import KEEP_ONE, Work

MAX_GRADED = 3  # versions of one file
MAX_KEPT = 10  # of too many versions, for `pack` and to see that the work has changed

Version = tuple[Candidate, Helpers]


def work_with_rivals(choices: dict[str, Choice], modules: Modules) -> tuple[Work, set[Document]]:
    """The work that these choices give, by suffix, and every module that some version of it imports."""
    work = Work({suffix: choice.shown.source for suffix, choice in choices.items()})
    if ".py" in choices:
        work.helpers = {name: source for name, (_, source) in modules.imported_by(choices[".py"].shown).items()}
    rivals: list[Work] = []
    imported: set[Document] = set()
    for suffix, choice in choices.items():
        shown, *others = _distinct_versions(choice, modules, imported)
        work.notes += choice.shown.notes + choice.notes
        work.held = work.held or choice.split
        for other in others:
            candidate, helpers = other
            rival = Work(work.files | {suffix: candidate.source}, work.helpers)
            if suffix == ".py":
                rival.helpers = {name: source for name, (_, source) in helpers.items()}
            names = " and ".join(_telling_apart(shown, other))
            rivals.append(replace(rival, rivalry=names, is_earlier=candidate in choice.earlier))
            if candidate not in choice.earlier and len(others) < MAX_GRADED and not choice.split:
                work.notes.append(
                    f"{names} could each be the answer. The results shown are those of the first. "
                    "If the two earn different marks, the mark is held for the teacher."
                )
        if len(others) >= MAX_GRADED and not work.held:
            every = listing(name for other in others for name in _telling_apart(shown, other))
            work.held = f"More than {MAX_GRADED} files could be the answer: {every}. {KEEP_ONE}"
    work.rivals = rivals
    return work, imported


def _distinct_versions(choice: Choice, modules: Modules, imported: set[Document]) -> list[Version]:
    """Each candidate with each set of modules that it could import, without copies. The one to show is first."""
    distinct: dict[object, Version] = {}
    for candidate, helpers in _versions(choice, modules):
        imported.update(document for document, _ in helpers.values())
        texts = tuple((name, meaningful_lines(source.text)) for name, (_, source) in helpers.items())
        runs_main = candidate.source.is_notebook and "__main__" in candidate.lines  # as a script's copy would not
        distinct.setdefault((candidate.lines, runs_main, texts), (candidate, helpers))
        if len(distinct) == MAX_KEPT:
            break
    return list(distinct.values())


def _versions(choice: Choice, modules: Modules) -> Iterator[Version]:
    for candidate in (choice.shown, *choice.rivals, *choice.earlier):
        if candidate.document.suffix != ".py":
            yield candidate, {}
            continue
        helpers = modules.imported_by(candidate)
        yield candidate, helpers
        for name, copy in modules.other_copies(helpers):
            yield candidate, modules.imported_by(candidate, instead={name: copy})


def _telling_apart(one: Version, other: Version) -> tuple[str, str]:
    """The names of the two files in which two versions differ."""
    ours, theirs = one[0].document, other[0].document
    if ours is theirs:
        pairs = ((document, other[1][name][0]) for name, (document, _) in one[1].items() if name in other[1])
        ours, theirs = next(pair for pair in pairs if pair[0] is not pair[1])
    return ours.label, theirs.label if theirs.label != ours.label else f"another {theirs.label}"

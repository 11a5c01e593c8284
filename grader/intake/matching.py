"""Turn a student's texts into work for each exercise, and account for every file that is left over."""

import posixpath
from collections import defaultdict

from grader.intake.candidates import Candidate, candidates
from grader.intake.catalogue import Catalogue
from grader.intake.choosing import choice_note, doubt, ranked
from grader.intake.documents import Contents, Document, Inert, Unused
from grader.intake.labels import strangers
from grader.intake.modules import Modules
from grader.intake.names import listing
from grader.intake.scanning import scan
from grader.intake.submission import Submission, Work


def add_contents(submission: Submission, contents: Contents, catalogue: Catalogue) -> None:
    """Give a submission its work by exercise, and notes on the files that were not used."""
    rivals: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    accounted: set[str] = set()
    for document in contents.documents:
        for candidate in candidates(document, catalogue):
            accounted.add(document.source.file)
            if not candidate.is_stub:
                rivals[candidate.exercise, document.suffix].append(candidate)
    rankings = {slot: ranked(_without_helpers(each, contents, catalogue)) for slot, each in rivals.items()}
    answers = {exercise: ranking[0] for (exercise, suffix), ranking in rankings.items() if suffix == ".py"}
    modules = Modules(contents.documents, answers, catalogue) if len(contents.documents) > 1 else None

    work: dict[str, Work] = defaultdict(Work)
    for (exercise, suffix), (chosen, *others) in rankings.items():
        helpers = modules.imported_by(chosen) if modules and suffix == ".py" else {}
        used = {document for document, _ in helpers.values()}
        accounted.update(document.source.file for document in used)
        work[exercise].helpers |= {name: source for name, (_, source) in helpers.items()}
        _add_answer(work[exercise], chosen, [each for each in others if each.document not in used])
        if others and not submission.strangers:
            submission.strangers = strangers((each.source.file for each in (chosen, *others)), exercise, catalogue)

    _hold_inert(work, contents.inert, answers, catalogue)
    notes, strays = _leftovers(contents, accounted, catalogue)
    if strays:
        answered = {slot for slot, ranking in rankings.items() if ranking[0].progress}
        _hold_missing(work, answered, strays, catalogue)
    submission.work = {exercise: work[exercise] for exercise in sorted(work)}
    submission.notes += notes


def _without_helpers(rivals: list[Candidate], contents: Contents, catalogue: Catalogue) -> list[Candidate]:
    """A module that the exercise's own file imports is its helper, not its rival."""
    named = [each for each in rivals if each.is_named and each.progress and each.document.suffix == ".py"]
    if not named or len(named) == len(rivals):
        return rivals
    imported = Modules(contents.documents, {}, catalogue).imported_by(ranked(named)[0])
    helpers = {document for document, _ in imported.values()}
    return [each for each in rivals if each.is_named or each.document not in helpers]


def _add_answer(work: Work, chosen: Candidate, others: list[Candidate]) -> None:
    work.files[chosen.document.suffix] = chosen.source
    work.notes += chosen.notes
    if others:
        work.notes += filter(None, [choice_note(chosen, others)])
        work.held = work.held or doubt(chosen, others)


def _hold_inert(work: dict[str, Work], inert: list[Inert], answers: dict[str, Candidate], catalogue: Catalogue) -> None:
    """A function that is written only where the notebook itself would not keep it is for the teacher to judge."""
    if not inert:
        return
    defined = {name for answer in answers.values() for name in answer.functions}
    wanted = {exercise: scan(answer.source.text).called_but_unbound for exercise, answer in answers.items()}
    for name, where in {each.function: each.where for each in inert if each.function not in defined}.items():
        for exercise in catalogue.functions.get(name) or [each for each in wanted if name in wanted[each]]:
            note = f"{name} is written only in {where}, which keeps no definitions. Move it to a plain code cell."
            work[exercise].notes.append(note)
            work[exercise].held = work[exercise].held or note


def _leftovers(contents: Contents, accounted: set[str], catalogue: Catalogue) -> tuple[list[str], list[Unused]]:
    """Notes on the files that were not used, and those of them that may have been meant as an answer."""
    unmatched: dict[str, list[Document]] = defaultdict(list)
    for document in contents.documents:
        if document.source.file not in accounted:
            unmatched[document.source.file].append(document)
    notes, empty, strays = [], [], list(contents.unused)
    for path, documents in unmatched.items():
        module = _shadowed(path, catalogue)
        if module:
            notes.append(f"{path} was ignored: it would take the place of `{module}`, which is not yours to define.")
        if module in catalogue.reserved or path.endswith("__init__.py"):
            continue
        if any(each.source.text.strip() for each in documents):
            strays.append(Unused(path, documents[0].name))
        else:
            empty.append(path)
    notes += [f"{each.path} {each.problem}." for each in strays if each.problem]
    if paths := sorted([*empty, *(each.path for each in strays if not each.problem)]):
        notes.append(f"Not graded, as matching no exercise: {listing(paths, 30)}.")
    return notes[:30] + notes[30:][-1:], strays


def _shadowed(path: str, catalogue: Catalogue) -> str:
    """The module of Python or of the course that this file is named like, if any."""
    module = posixpath.basename(path.removesuffix("/__init__.py").removesuffix(".py"))
    return module if path.endswith(".py") and catalogue.is_taken(module) else ""


def _hold_missing(
    work: dict[str, Work], answered: set[tuple[str, str]], strays: list[Unused], catalogue: Catalogue
) -> None:
    """A missing answer is in doubt beside a file that matched nothing, and so is one beside its unreadable twin."""
    for exercise, stubs in catalogue.stubs.items():
        missing = [suffix for suffix in stubs if (exercise, suffix) not in answered]
        # Where the code is there, another script is not the missing proof.
        suspects = [
            each.path for each in strays if ".py" in missing or len(missing) == len(stubs) or each.name.suffix != ".py"
        ]
        if twins := [each for each in strays if each.name.exercise == exercise and each.hides_an_answer]:
            work[exercise].held = f"{twins[0].path} {twins[0].problem}."
        elif missing and suspects and not work[exercise].held:
            # The same sentence for each exercise, so that the whole mark's reason has it once.
            work[exercise].held = f"An answer is missing, and {listing(suspects, 3)} matched no exercise."

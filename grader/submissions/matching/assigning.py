"""Turn a student's texts into work for each exercise, and account for every file that is left over."""

import posixpath
from collections import defaultdict

from grader.formats.notebooks import SET_UP
from grader.formats.python_source import scan
from grader.submissions.matching.candidates import Candidate, candidates, meaningful_lines
from grader.submissions.matching.catalogue import Catalogue, FileName
from grader.submissions.matching.cell_answers import add_cell_answers
from grader.submissions.matching.choosing import Choice, choose
from grader.submissions.matching.documents import (
    Contents,
    Document,
    UnkeptFunction,
    UnusedFile,
    has_typed_in_prose,
    text_cells_of,
)
from grader.submissions.matching.labels import of_different_students
from grader.submissions.matching.modules import Modules
from grader.submissions.matching.packages import PackageWork
from grader.submissions.matching.rivalry import work_with_rivals
from grader.submissions.matching.unmatched import hold_for_unused_files
from grader.submissions.matching.writings import read_writings
from grader.submissions.matching.written_answers import WrittenWork
from grader.submissions.sources.files import GatheredFiles
from grader.submissions.submission import OR_OVERRIDE, Submission, Work
from grader.text import listing


def add_contents(submission: Submission, contents: Contents, files: GatheredFiles, catalogue: Catalogue) -> None:
    """Give a submission its work by exercise, and notes on the files that were not used."""
    found: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    packages = [PackageWork(each, contents, catalogue) for each in catalogue.packages]
    in_packages = {document for each in packages for document in each.documents}
    accounted = {each.source.file for each in in_packages} | _workbooks_without_code(contents.documents)
    for candidate in _all_candidates([each for each in contents.documents if each not in in_packages], catalogue):
        if not candidate.is_stub:
            found[candidate.exercise, candidate.document.suffix].append(candidate)
        if not _was_emptied(candidate, catalogue):
            accounted.add(candidate.document.source.file)
    choices: dict[str, dict[str, Choice]] = defaultdict(dict)
    for (exercise, suffix), every in found.items():
        every = _without_helpers([each for each in every if not each.doubt] or every, contents, catalogue)
        choices[exercise][suffix] = choose(every, catalogue)
        if len(every) > 1 and not submission.strangers:
            submission.strangers = of_different_students((each.source.file for each in every), catalogue)
    answers = {exercise: each[".py"].shown for exercise, each in choices.items() if ".py" in each}
    modules = Modules(contents.documents, answers, catalogue)

    work: dict[str, Work] = defaultdict(Work)
    for exercise, each in choices.items():
        work[exercise], imported = work_with_rivals(each, modules)
        accounted.update(document.source.file for document in imported)
        if answer := answers.get(exercise):
            in_helpers = [each for each in found[exercise, ".py"] if each.document in imported]
            work[exercise].held_unless_full = _left_in_a_helper(answer, in_helpers) or answer.doubt
    for package in packages:
        accounted.update(document.source.file for document in package.add_to(work))
        accounted.update(each.source.file for each in contents.documents if package.accounts_for(each.source.file))
        contents.unused = package.without_its_own(contents.unused)
        submission.strangers = submission.strangers or package.strangers()

    add_cell_answers(work, contents.documents, files, catalogue)
    _hold_for_unkept_functions(work, contents.unkept, answers, catalogue)
    written = WrittenWork(read_writings(contents, files, catalogue) if catalogue.sheets else [], files, catalogue)
    written.add_to(work)
    notes, unused = _unused_files(contents, accounted, written, catalogue)
    if unused:
        untouched = {exercise for each in packages for exercise in each.untouched}
        hold_for_unused_files(work, choices, unused, untouched, catalogue)
    written.hold(work, unused)
    submission.work = {exercise: work[exercise] for exercise in sorted(work)}
    submission.notes += notes


def _all_candidates(documents: list[Document], catalogue: Catalogue) -> list[Candidate]:
    """Every reading of these texts. Beside a filled-in copy of an exercise's notebook, other code is no rival."""
    every = [candidate for document in documents for candidate in candidates(document, catalogue)]
    copied = {each.exercise for each in every if each.is_by_cell and not each.is_stub}
    return [each for each in every if each.is_by_cell or each.exercise not in copied or each.document.suffix != ".py"]


def _workbooks_without_code(documents: list[Document]) -> set[str]:
    """A handout of notebooks has such a workbook, which only checks and packs."""
    workbooks = {each.source.file for each in documents if any(cell.text.startswith(SET_UP) for cell in each.cells)}
    own = (each for each in documents if each.source.file in workbooks)
    return workbooks - {each.source.file for each in own if each.cell or meaningful_lines(each.source.text)}


def _was_emptied(candidate: Candidate, catalogue: Catalogue) -> bool:
    """Whether the file has no bytes where the stub had some, as after a failed save, upload or synchronisation."""
    document = candidate.document
    return document.is_empty and bool(catalogue.stubs[candidate.exercise][document.suffix])


def _without_helpers(every: list[Candidate], contents: Contents, catalogue: Catalogue) -> list[Candidate]:
    """Leave out the modules that the exercise's own file imports: they are its helpers, not its rivals."""
    named = [each for each in every if each.is_named and each.progress and each.document.suffix == ".py"]
    if not named or len(named) == len(every):
        return every
    modules = Modules(contents.documents, {}, catalogue)
    imported = modules.imported_by(choose(named, catalogue).shown)
    helpers = {each.document for each in imported.values()} | {each for _, each in modules.other_copies(imported)}
    return [each for each in every if each.is_named or each.document not in helpers]


def _left_in_a_helper(answer: Candidate, helpers: list[Candidate]) -> str:
    """The reason for a hold if a function is only in a helper, as `utils.name`, where the checks can't find it."""
    present = answer.functions | {each.name for each in scan(answer.source.text).definitions}
    for helper in helpers:
        if names := helper.functions - present:
            return (
                f"Only {helper.document.label} has {listing(sorted(names))}. "
                f"Import it by name in {answer.document.label}{OR_OVERRIDE}"
            )
    return ""


def _hold_for_unkept_functions(
    work: dict[str, Work], unkept: list[UnkeptFunction], answers: dict[str, Candidate], catalogue: Catalogue
) -> None:
    """Hold each exercise that needs a function which is written only in a cell that keeps no definitions."""
    if not unkept:
        return
    defined = {name for answer in answers.values() for name in answer.functions}
    wanted = {exercise: scan(answer.source.text).called_but_unbound for exercise, answer in answers.items()}
    for name, where in {each.function: each.where for each in unkept if each.function not in defined}.items():
        for exercise in catalogue.functions.get(name) or [each for each in wanted if name in wanted[each]]:
            note = f"{name} is written only in {where}, which keeps no definitions. Move it to a plain code cell."
            work[exercise].notes.append(note)
            work[exercise].held = work[exercise].held or note


def _unused_files(
    contents: Contents, accounted: set[str], written: WrittenWork, catalogue: Catalogue
) -> tuple[list[str], list[UnusedFile]]:
    """Notes on the files that were not used, and those of them that may have been meant as an answer."""
    unmatched: dict[str, list[Document]] = defaultdict(list)
    for document in contents.documents:
        if document.source.file not in accounted and not _is_only_prose(document, written):
            unmatched[document.source.file].append(document)
    notes, empty = [], []
    unused = [each for each in contents.unused if each.text or each.problem or each.path not in written.settled]
    # A notebook with nothing but its answers in text cells has no other work there.
    only_prose = (each for each in contents.documents if each.cells and _is_only_prose(each, written))
    answers = {text_cells_of(each.path) for each in only_prose if not has_typed_in_prose(each.cells, catalogue)}
    unused = [each for each in unused if each.path not in answers]
    for path, documents in unmatched.items():
        module = _shadowed(path, catalogue)
        if module:
            notes.append(f"{path} was ignored: it would take the place of `{module}`, which is not yours to define.")
        if module in catalogue.reserved or path.endswith("__init__.py"):
            continue
        first = documents[0]
        if first.is_empty and first.name.is_an_id:
            unused.append(UnusedFile(path, FileName(first.suffix), "is empty", only_for=(first.name.exercise,)))
        elif any(each.source.text.strip() for each in documents):
            unused.append(UnusedFile(path, first.name))
        else:
            empty.append(path)
    notes += [f"{each.path} {each.problem}." for each in unused if each.problem]
    read = {*written.read, *map(text_cells_of, written.read)}
    if paths := sorted(
        path for path in [*empty, *(each.path for each in unused if not each.problem)] if path not in read
    ):
        notes.append(f"Not graded, as matching no exercise: {listing(paths, 30)}.")
    return notes[:30] + notes[30:][-1:], unused


def _is_only_prose(document: Document, written: WrittenWork) -> bool:
    """Whether a text was read for its written answers, and has no code that could be other work."""
    if document.source.file not in written.settled:
        return False
    is_text = not document.suffix or (document.name.suffix == ".txt" and not scan(document.source.text).definitions)
    return is_text or not meaningful_lines(document.source.text)


def _shadowed(path: str, catalogue: Catalogue) -> str:
    """The module of Python or of the course that this file is named like, if any."""
    module = posixpath.basename(path.removesuffix("/__init__.py").removesuffix(".py"))
    return module if path.endswith(".py") and catalogue.is_taken(module) else ""

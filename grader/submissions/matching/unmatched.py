"""Hold the points that a file which matched no exercise, or couldn't be read, might have earned."""

import posixpath
import re

from grader.formats.kinds import NOTEBOOK
from grader.formats.python_source import scan
from grader.submissions.matching.candidates import Candidate
from grader.submissions.matching.catalogue import WORK_SUFFIX, Catalogue
from grader.submissions.matching.choosing import Choice
from grader.submissions.matching.documents import UnusedFile
from grader.submissions.matching.labels import is_named_older, is_named_revised
from grader.submissions.submission import OR_OVERRIDE, Work
from grader.text import listing, squash, words

_WHAT_TO_DO = f"Look there, then remove it{OR_OVERRIDE}"
_WORD_PROCESSOR_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pages")
_OF_AN_ANSWERS_KIND = re.compile(rf"({WORK_SUFFIX})\b(?!.*\.(pdf|html?)$)", re.IGNORECASE)


def hold_for_unused_files(
    work: dict[str, Work],
    choices: dict[str, dict[str, Choice]],
    unused_files: list[UnusedFile],
    untouched: set[str],
    catalogue: Catalogue,
) -> None:
    """Hold each exercise that lacks an answer, or whose answer may have a better version among these files.

    `untouched` has the exercises of each package in which nothing was done.
    """
    for exercise, stubs in catalogue.stubs.items():
        answers = {suffix: choice.shown for suffix, choice in choices.get(exercise, {}).items()}
        possible = [each for each in unused_files if exercise in (each.only_for or [exercise])]
        missing = [suffix for suffix in stubs if suffix not in answers or _lacks(answers[suffix], catalogue)]
        missing += [".py"] if exercise in untouched else []
        # Where the code is there, another script is not the missing proof.
        suspects = [each.path for each in possible if ".py" in missing or not answers or each.name.suffix != ".py"]
        if unreadable := [each for each in unused_files if each.name.exercise == exercise and each.hides_an_answer]:
            work[exercise].held = f"{unreadable[0].path} {unreadable[0].problem}. Get a readable copy{OR_OVERRIDE}"
        elif missing and suspects and not work[exercise].held:
            # The same sentence for each exercise, so that the whole mark's reason has it once.
            work[exercise].held = f"An answer is missing, and {listing(suspects, 3)} could not be graded. {_WHAT_TO_DO}"
        better = [each.path for each in possible if any(_may_improve(each, one, catalogue) for one in answers.values())]
        if better:
            reason = f"{listing(better, 3)} could not be graded, and may have a better answer. {_WHAT_TO_DO}"
            work[exercise].held_unless_full = reason


def _lacks(answer: Candidate, catalogue: Catalogue) -> bool:
    """Whether nothing is filled in, or a theorem has no proof."""
    if answer.document.suffix != ".proof":
        return not answer.progress
    return len(answer.parts(catalogue)) < len(catalogue.proofs[answer.exercise])


def _may_improve(unused: UnusedFile, answer: Candidate, catalogue: Catalogue) -> bool:
    """Whether an unused file may be another version of the answer, or of a module that it imports."""
    if unused.name.exercise not in ("", answer.exercise):
        return False
    if not (unused.problem or unused.text or unused.name.exercise or unused.name.suffix):
        return False  # as with each picture of a data set, which can be thousands
    file, ours = posixpath.basename(unused.path), answer.source.file
    if unused.is_unreadable:
        may_improve = bool(_OF_AN_ANSWERS_KIND.search(file))
    elif unused.name.exercise and file.lower().endswith(_WORD_PROCESSOR_SUFFIXES):
        may_improve = is_named_revised(file, catalogue) and not is_named_revised(ours, catalogue)
    elif answer.document.suffix == ".py":
        may_improve = _has_other_code(unused, answer, catalogue) or _is_imported(unused, answer, catalogue)
    else:
        may_improve = answer.document.suffix == ".proof" and answer.exercise in catalogue.typed_in(unused.text)
    return may_improve and not is_named_older(unused.path, ours, catalogue)


def _has_other_code(unused: UnusedFile, answer: Candidate, catalogue: Catalogue) -> bool:
    """Whether a report has one of the exercise's functions, other than as a quotation of the graded code."""
    written = (each for each in scan(unused.text).definitions if "return" in each.code)
    own = (each for each in written if answer.exercise in catalogue.functions.get(each.name, ()))
    return any(each.normalised_code not in scan(answer.source.text).normalised_code for each in own)


def _is_imported(unused: UnusedFile, answer: Candidate, catalogue: Catalogue) -> bool:
    """Whether an import may mean this file, as `import utils` may mean `Utils.py`, `ana_utils.py` or `utils.txt`."""
    if unused.name.suffix not in (".py", ".txt", NOTEBOOK):
        return False
    modules = (each.module for each in scan(answer.source.text).imports)
    own = {squash(each.rpartition(".")[2]) for each in modules if not catalogue.is_taken(each.partition(".")[0])}
    parts = words(posixpath.basename(unused.path).partition(".")[0])[:10]
    runs = {"".join(parts[start:end]) for end in range(len(parts) + 1) for start in range(end)}
    return "test" not in parts and not own.isdisjoint(runs)

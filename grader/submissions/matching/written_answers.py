"""Give each exercise its written answers, from all of a student's prose.

An answer stands under its question's heading. Where a question has none, any prose that may be meant goes to the
marker, and a file that is no text holds the mark. Only a question with nothing that could answer it is absent.
"""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.formats.written import Sheet, sheet_text, written_answers
from grader.record import Source
from grader.submissions.matching.candidates import Candidate
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.choosing import choose
from grader.submissions.matching.documents import UnusedFile, text_cells_of
from grader.submissions.matching.gallery import Gallery
from grader.submissions.matching.placing import Found, found_in
from grader.submissions.matching.rivalry import MAX_KEPT
from grader.submissions.matching.writings import MAX_LINES, Form, Writing
from grader.submissions.sources.files import GatheredFiles
from grader.submissions.submission import OR_OVERRIDE, Work
from grader.text import listing

_DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages)$", re.IGNORECASE)


class WrittenWork:
    """One student's written answers. Add them to each exercise's work, and then hold what is still in doubt."""

    def __init__(self, writings: list[Writing], files: GatheredFiles, catalogue: Catalogue) -> None:
        self._writings = writings
        self._catalogue = catalogue
        self._gallery = Gallery(files)
        self._found = {each: [found_in(one, each, catalogue) for one in writings] for each in catalogue.sheets}
        self._sure: dict[str, dict[str, str]] = {}  # each exercise's answers that stand under their headings
        self.read: set[str] = set()  # the paths of the files whose prose was used, or is an untouched stub
        self.settled: set[str] = set()  # those of them whose prose can't be for an exercise without questions

    def add_to(self, work: dict[str, Work]) -> None:
        """Add the answers and their pictures."""
        for exercise, every in self._found.items():
            own = [each for each in every if each.is_tied]
            self.read.update(each.writing.file for each in own)
            self.settled.update(
                each.writing.file
                for each in own
                if each.writing.document.name.exercise == exercise or each.writing.document.cell or not each.loose
            )
            if (exercise in work and work[exercise].files) or any(each.answers or each.loose for each in own):
                self._add(exercise, work[exercise], every)
        self.read |= self._gallery.linked_files
        self.settled |= self._gallery.linked_files

    def hold(self, work: dict[str, Work], unused: list[UnusedFile]) -> None:
        """Hold each exercise whose answer may lie in a file that no marker gets."""
        texts = {name for each in self._writings for name in (each.file, text_cells_of(each.file))}
        unread = [each for each in unused if each.path not in texts and (each.problem or not each.name.suffix)]
        for exercise, sheet in self._catalogue.sheets.items():
            if exercise in work and work[exercise].held:
                continue
            answers = self._sure.get(exercise, {})
            paths = [
                each.path
                for each in unread
                if each.name.exercise in ("", exercise) and exercise in (each.only_for or [exercise])
            ]
            paths += [each.file for each in self._writings if each.is_too_long]
            if len(answers) == len(sheet.prompts):
                paths = [path for path in paths if any(_refers_to(text, path) for text in answers.values())]
            elif exercise not in self._sure:
                paths += self._suspects(exercise)
            if paths:
                is_too_long = any(each.is_too_long and each.file in paths for each in self._writings)
                why = f"past the limit of {MAX_LINES:,} lines of text" if is_too_long else "which no marker gets"
                work[exercise].held_for_writing = True
                work[exercise].held = (
                    f"A written answer may be in {listing(paths, 3)}, {why}. "
                    f"Put its text in {exercise}.md under the question's heading, or remove it{OR_OVERRIDE}"
                )

    def _suspects(self, exercise: str) -> Iterator[str]:
        """The files that may answer an exercise on which there is no other sign of work."""
        has_only_questions = not self._catalogue.stubs[exercise]
        for found in self._found[exercise]:
            writing = found.writing
            was_emptied = found.is_tied and writing.form is Form.TEXT and writing.document.is_empty
            if found.guesses or was_emptied or (has_only_questions and self._may_be_meant(found)):
                yield writing.file

    def _may_be_meant(self, found: Found) -> bool:
        """Whether prose under no sure heading may be for this exercise: it is not in another exercise's own file."""
        writing = found.writing
        is_anothers = writing.document.name.is_an_id and not found.is_tied
        return bool(
            found.guesses or (found.loose and not is_anothers and (found.is_tied or writing.file not in self.settled))
        )

    def _add(self, exercise: str, work: Work, every: list[Found]) -> None:
        sheet = self._catalogue.sheets[exercise]
        every = [self._with_pictures(each) for each in every if each.answers or self._may_be_meant(each)]
        chosen, rivals = self._choose(exercise, every, work)
        answers = {name: each.answers[name] for name, each in chosen.items()}
        used = list({each.writing: each for each in chosen.values()}.values())
        self._sure[exercise], loose = dict(answers), ""
        if unanswered := [name for name in sheet.prompts if name not in answers]:
            others = [each for each in every if each.loose or each.guesses.keys() & unanswered]
            loose = "\n\n".join(dict.fromkeys(each.loose for each in others if each.loose))
            for name in unanswered:
                if guesses := [each for each in others if name in each.guesses]:
                    answers[name] = "\n\n".join([*dict.fromkeys(each.guesses[name] for each in guesses), loose]).strip()
                    where = listing(each.writing.file for each in guesses)
                    work.notes.append(f"The answer to `{name}` was taken from {where}. It belongs in {exercise}.md.")
            used += [each for each in others if each not in used]
            self.read.update(each.writing.file for each in others)
        if used:
            source = _source(exercise, sheet, answers, loose, [each.writing for each in used])
            for version in (work, *work.rivals):
                version.files = version.files | {".md": source}
            work.rivals += _rival_works(exercise, sheet, work, answers, loose, rivals)
        work.written_in = [each.writing.file for each in [*used, *rivals]]
        self._add_pictures(exercise, work)

    def _with_pictures(self, found: Found) -> Found:
        def relinked(text: str) -> str:
            return self._gallery.relinked(text, found.writing)

        return replace(
            found,
            answers={name: relinked(text) for name, text in found.answers.items()},
            guesses={name: relinked(text) for name, text in found.guesses.items()},
            loose=relinked(found.loose),
        )

    def _choose(self, exercise: str, every: list[Found], work: Work) -> tuple[dict[str, Found], list[Found]]:
        """The file whose answer to each question is shown, and the files with another answer that could be meant."""
        chosen: dict[str, Found] = {}
        rivals: dict[Writing, Found] = {}
        for name in self._catalogue.sheets[exercise].prompts:
            candidates = {
                Candidate(exercise, each.writing.document, Source(each.writing.file, text), progress=1): each
                for each in every
                if (text := " ".join(each.answers.get(name, "").split()))
            }
            if not candidates:
                continue
            choice = choose(list(candidates), self._catalogue)
            chosen[name], shown = candidates[choice.shown], choice.shown.source.text
            # No check can tell which of two texts is better, so only a packed copy or a mere beginning is earlier.
            earlier = [each for each in choice.earlier if not (each.document.is_packed or each.source.text in shown)]
            for each in [*choice.rivals, *earlier]:
                if each.source.text != shown:
                    rivals[candidates[each].writing] = candidates[each]
            work.notes += [note for note in choice.notes if note not in work.notes]
        return chosen, list(rivals.values())[:MAX_KEPT]

    def _add_pictures(self, exercise: str, work: Work) -> None:
        """Add the pictures that the answers link to, and the plots in the notebooks that the work comes from."""
        notebooks = [each for each in self._found[exercise] if each.is_tied and each.writing.document.cells]
        graded = {*work.written_in, *(source.file for source in work.files.values())}
        notebooks = [each for each in notebooks if each.writing.file in graded] or notebooks
        texts = [version.files[".md"].text for version in (work, *work.rivals) if ".md" in version.files]
        self._gallery.add_to(work, texts, [(each.writing, each.cells) for each in notebooks])


def _source(exercise: str, sheet: Sheet, answers: dict[str, str], loose: str, writings: list[Writing]) -> Source:
    """The exercise's file of answers: the student's own if that says it all, and else one that we put together."""
    text = sheet_text(sheet, answers, loose)
    first = writings[0]
    if len(writings) == 1 and first.form is Form.TEXT and first.document.source.file == first.document.path:
        own = first.document.source
        if _texts(own.text, sheet) == _texts(text, sheet):
            return own
    files = listing((each.file for each in writings), 3)
    return Source(files if files == f"{exercise}.md" else f"{files} as {exercise}.md", text)


def _texts(text: str, sheet: Sheet) -> dict[str, list[str]]:
    return {name: answer.text.split() for name, answer in written_answers(text, sheet).items()}


def _rival_works(
    exercise: str, sheet: Sheet, work: Work, answers: dict[str, str], loose: str, rivals: list[Found]
) -> Iterator[Work]:
    for rival in rivals:
        source = _source(exercise, sheet, answers | rival.answers, loose, [rival.writing])
        shown = work.files[".md"].file.removesuffix(f" as {exercise}.md")
        yield Work(work.files | {".md": source}, work.helpers, rivalry=f"{shown} and {rival.writing.document.label}")


def _refers_to(answer: str, path: str) -> bool:
    """Whether an answer sends its reader to a document, as `See the PDF` does."""
    document = _DOCUMENT.search(path)
    names = f"{re.escape(posixpath.basename(path))}|\\b{document[1]}\\b|\\battach" if document else ""
    return bool(names and re.search(names, answer, re.IGNORECASE))

"""Take the answers that a person marks from the cells of a student's notebook."""

from grader.formats.cells import Cell
from grader.formats.written import sheet_text
from grader.record import Source
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.documents import Document
from grader.submissions.matching.gallery import Gallery
from grader.submissions.matching.given_notebooks import GivenNotebook
from grader.submissions.matching.writings import Form, Writing
from grader.submissions.sources.files import GatheredFiles
from grader.submissions.submission import OR_OVERRIDE, Work
from grader.text import fenced


def add_cell_answers(
    work: dict[str, Work], documents: list[Document], files: GatheredFiles, catalogue: Catalogue
) -> None:
    """Give each version of the work on a notebook its written answers, and the marker its pictures."""
    for given in catalogue.notebooks.values():
        if not given.questions or ".py" not in (own := work.get(given.id, Work())).files:
            continue
        notebooks = {each.source.file: each for each in documents if each.cells}
        gallery = Gallery(files)
        for version in (own, *own.rivals):
            file = version.files[".py"].file
            if file in notebooks:
                _add(version, given, Writing(notebooks[file], Form.NOTEBOOK, []), gallery)
            elif not version.held:
                version.held_for_writing = True
                version.held = f"{file} is no notebook, so its written answers can't be found. Get that{OR_OVERRIDE}"


def _add(work: Work, given: GivenNotebook, writing: Writing, gallery: Gallery) -> None:
    found = given.aligned(writing.document.cells).answers()
    answers = {
        name: gallery.relinked("\n\n".join(map(_as_markdown, found[cell_id])), writing)
        for cell_id, name in given.questions.items()
    }
    if any(answers.values()):
        text = sheet_text(given.sheet, answers)
        work.files = work.files | {".md": Source(f"{writing.file} as {given.id}.md", text)}
        shown = {cell.number for cell_id in given.questions for cell in found[cell_id]}
        gallery.add_to(work, [text], [(writing, shown)])


def _as_markdown(cell: Cell) -> str:
    if not cell.is_code:  # each cell has its own names for its attachments
        return cell.text.replace("](attachment:", f"](attachment:{cell.number}/")
    return fenced(cell.text.strip(), "python")

"""One of nbgrader's source notebooks, as the notebook that students get, a reference, questions and test cells."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from grader.authoring.nbgrader import regions
from grader.authoring.nbgrader.config import Config
from grader.errors import UserError
from grader.formats.cells import Cell, Role, given_cells, question_names
from grader.formats.notebooks import UnreadableNotebook
from grader.submissions.matching.documents import MAX_NOTEBOOK
from grader.submissions.sources.entries import MB
from grader.text import decode, shorten

_LONGEST_PROMPT = 2000
_PICTURE = re.compile(r"!\[[^\]]{0,300}\]\([^)]*+\)|<img[^>]*+>")
_KEPT_METADATA = ("tags", "deletable", "editable", "slideshow", "jupyter")
_KEPT_SETTINGS = ("grade", "grade_id", "locked", "points", "schema_version", "solution", "task")
_NOT_RUN_HERE = re.compile(
    r"^[ \t]*+(%%(?!time\b|capture\b|(?:write)?file\b(?!.*\.py\b))\w++|%run\b|!(?!=|pip|conda)\w++)", re.MULTILINE
)


class OtherLanguage(Exception):
    """A notebook is not in Python. The message is its language."""


class SourceCell(Struct):
    """A cell, in each of the forms that it takes."""

    given: Cell  # as students get it
    solved: str  # with its solution
    tested: str  # with its hidden tests
    scheme: str
    raw: dict[str, Any]
    problem: str = ""  # why its test can't be carried over


class WrittenQuestion(Struct):
    """A cell that a person marks."""

    prompt: str
    points: float
    scheme: str


class SourceNotebook:
    """A teacher's notebook, between the course's header and footer."""

    def __init__(self, path: Path, root: Path, config: Config, released: Mapping[str, str]) -> None:
        """`released` has each cell's text as nbgrader last generated it, by id."""
        self.path, self._config, self._released = path, config, released
        own = _read(path)
        kernel = own.get("metadata", {}).get("kernelspec") or {}
        if (language := str(kernel.get("language") or "python")).lower() != "python":
            raise OtherLanguage(language)
        header, footer = (_around(root, name) for name in (config.header, config.footer))
        raw = [*header, *own["cells"], *footer]
        self._first_own = len(header)
        try:
            cells = given_cells(json.dumps({"cells": raw}).encode())
        except UnreadableNotebook as error:
            raise UserError(f"{path} {error}.") from None
        self.cells = [self._forms(cell, each) for cell, each in zip(cells, raw, strict=True)]

    @property
    def title(self) -> str:
        """Its main heading, if that is plain text."""
        prose = "\n".join(each.given.text for each in self.cells[self._first_own :][:2] if not each.given.is_code)
        heading = re.search(r"^# ++([^\n$\\<*`\[]{1,100})$", prose, re.MULTILINE)
        return heading[1].strip("# ") if heading else ""

    def stub(self) -> bytes:
        """The notebook that students get."""
        return _encoded([_cell_json(each, each.given.text) for each in self.cells])

    def reference(self) -> bytes:
        """The notebook with its solutions. Its hidden tests are in the checks alone."""
        return _encoded([_cell_json(each, each.solved) for each in self.cells])

    def questions(self) -> dict[str, WrittenQuestion]:
        """The cells that a person marks, by the names of their questions."""
        names = question_names(each.given for each in self.cells)
        return {
            names[cell.given.id]: WrittenQuestion(self._prompt(at), cell.given.points, cell.scheme)
            for at, cell in enumerate(self.cells)
            if cell.given.id in names
        }

    def left_behind(self) -> Iterator[str]:
        """Yield a note on each cell that works differently here."""
        for cell in self.cells:
            given = cell.given
            where = f"the cell `{given.id}`" if given.id else f"cell {given.number - self._first_own}"
            settings = (cell.raw.get("metadata") or {}).get("nbgrader") or {}
            if given.role in (Role.ANSWER, Role.TASK) and "points" in settings and not given.points:
                yield f"{where} is worth no points, so no marker gets it."
            if given.role is not Role.TEST and cell.tested != cell.solved:
                yield f"the hidden tests in {where}, which is no test cell."
            if given.is_code and (magic := _NOT_RUN_HERE.search(cell.tested)):
                yield f"`{magic[1]}` in {where}, which is not run when work is graded."

    def _forms(self, cell: Cell, raw: dict[str, Any]) -> SourceCell:
        config, problem = self._config, ""
        text = cell.text
        if cell.role is Role.TEST and self._has_autotests(text):
            released = self._released.get(cell.id, text)
            is_current = all(line.strip() in released for line in text.split("\n") if config.autotest not in line)
            text = released if is_current else text
            if self._has_autotests(text):
                problem = f"its {config.autotest} lines. Run `nbgrader generate_assignment`, and import again"
        if cell.role is Role.TASK and not raw["metadata"]["nbgrader"].get("task"):
            raise UserError(
                f"{self.path}: cell {cell.number - self._first_own} is graded text, but neither an answer nor a task, "
                "so a model answer in it would be handed out. Make it one or the other."
            )
        filler = config.python_stub if cell.is_code else config.text_stub
        try:
            schemes = regions.split(text, config.begin_scheme, config.end_scheme)
            hidden = regions.split(schemes.outside, config.begin_hidden, config.end_hidden)
            solution = regions.split(hidden.outside, config.begin_solution, config.end_solution, filler)
            tested = regions.split(hidden.whole, config.begin_solution, config.end_solution).whole
            given = filler if cell.role is Role.ANSWER and not solution.inside else solution.outside
            regions.refuse_stray_delimiters(given)
        except regions.BadRegion as error:
            raise UserError(f"{self.path}: cell {cell.number - self._first_own} {error}.") from None
        scheme = "\n\n".join(schemes.inside).strip()
        return SourceCell(replace(cell, text=given), solution.whole, tested, scheme, raw, problem)

    def _has_autotests(self, text: str) -> bool:
        return any(line.strip().startswith("#") and self._config.autotest in line for line in text.split("\n"))

    def _prompt(self, at: int) -> str:
        """What a cell asks: its own words if it has any, and else the prose above it."""
        cell = self.cells[at].given
        own = "" if cell.is_code else cell.text.replace(self._config.text_stub, "").strip()
        above = (each.given for each in reversed(self.cells[self._first_own : at]))
        asking = next((each for each in above if not each.is_code and each.role is not Role.ANSWER), None)
        texts = [own] if cell.role is Role.TASK and own else [asking.text if asking else "", own]
        return shorten(_PICTURE.sub("", "\n\n".join(texts)).strip().removeprefix("---").strip(), _LONGEST_PROMPT)


def _around(root: Path, name: str) -> list[Any]:
    """The cells of the header or the footer, if the course has one."""
    return list(_read(root / name)["cells"]) if name else []


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(f"{path} is missing, or is no file.")
    if path.stat().st_size > MAX_NOTEBOOK:
        raise UserError(f"{path} is larger than the limit of {MAX_NOTEBOOK // MB} MB. Clear its outputs.")
    try:
        notebook = json.loads(decode(path.read_bytes()))
    except (ValueError, RecursionError):
        notebook = None
    match notebook:
        case {"cells": list(), "metadata": dict(metadata)} if isinstance(metadata.get("kernelspec") or {}, dict):
            return dict(notebook)
    raise UserError(f"{path} is a damaged notebook, or older than nbformat 4.")


def _cell_json(cell: SourceCell, text: str) -> dict[str, Any]:
    """A cell with only what is known to be harmless: no outputs, and only the attachments that its text shows."""
    old = cell.raw.get("metadata", {})
    metadata = {key: old[key] for key in _KEPT_METADATA if key in old}
    if cell.given.role is not Role.PLAIN:
        metadata["nbgrader"] = {key: old["nbgrader"][key] for key in _KEPT_SETTINGS if key in old["nbgrader"]}
        metadata |= {"deletable": False, "editable": cell.given.role is Role.ANSWER}
    kind = "code" if cell.given.is_code else "raw" if cell.raw["cell_type"] == "raw" else "markdown"
    found: dict[str, Any] = {"cell_type": kind, "id": f"cell-{cell.given.number}", "metadata": metadata}
    if cell.given.is_code:
        found |= {"execution_count": None, "outputs": []}
    elif isinstance(attachments := cell.raw.get("attachments"), dict):
        found["attachments"] = {
            name: each for name, each in attachments.items() if f"attachment:{name}" in unquote(text)
        }
    return found | {"source": text.splitlines(keepends=True)}


def _encoded(cells: list[dict[str, Any]]) -> bytes:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"

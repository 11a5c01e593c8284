"""The handout's notebook. Each answer cell writes one of the workspace's files."""

import json
import zlib
from typing import Any

from grader.course.model import Exercise, Selection
from grader.course.pictures import embedded
from grader.course.solutions import stub as stub_sources
from grader.formats.given_text import WORKBOOK_HANDING_IN, WORKBOOK_INTRODUCTION, WORKBOOK_PERSONAL, workbook_heading
from grader.formats.packages import ImportGraph, package_part
from grader.text import decode
from grader.workspace.statements import statement
from grader.workspace.stubs import stub_files
from grader.workspace.trees import template


def workbook(selection: Selection, title: str) -> bytes:
    """The notebook's file."""
    # The notebook itself says how its cells began, since an update renews the stubs and keeps the notebook.
    answers = _answer_files(selection)
    stubs = [decode(data) for files in answers.values() for data in files.values()]
    set_up = template("workbook_setup.py.j2", checksums=[_checksum(stub) for stub in stubs])
    cells = [_text(f"# {title}\n\n{WORKBOOK_INTRODUCTION}"), _code(set_up.decode())]
    for exercise in selection.exercises:
        cells += _exercise_cells(exercise, answers[exercise.id])
    cells += [_text(WORKBOOK_HANDING_IN), _code("%eigengrade pack")]
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "cells": [{"id": f"cell-{number}", "metadata": {}, **cell} for number, cell in enumerate(cells, 1)],
    }
    return _encoded(notebook)


def with_other_stub(content: bytes, name: str, old: str, new: str) -> bytes:
    """The workbook with other text in one answer cell, which still counts as untouched."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        if cell["source"][:1] == [f"%%writefile {name}\n"]:
            cell.update(_answer_cell(name, new))
        elif cell["cell_type"] == "code" and not cell["source"][0].startswith("%"):  # the set-up
            cell["source"] = [line.replace(f" {_checksum(old)}", f" {_checksum(new)}") for line in cell["source"]]
    return _encoded(notebook)


def _checksum(stub: str) -> int:
    return zlib.crc32(stub.strip().encode())


def _encoded(notebook: object) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _answer_files(selection: Selection) -> dict[str, dict[str, bytes]]:
    """The files that each exercise has cells for. A package's file has one, at the first exercise that leads to it."""
    answers: dict[str, dict[str, bytes]] = {each.id: {} for each in selection.exercises}
    placed: set[str] = set()
    for hidden in (False, True):
        for exercise in (each for each in selection.exercises if each.package):
            graph = ImportGraph(package_part(stub_sources(exercise)))
            reached = graph.reached(exercise.imports_of_checks(hidden=hidden)).values()
            files = {each.source.file: each.source.text.encode() for each in reached if each.source.text.strip()}
            answers[exercise.id] |= {name: text for name, text in files.items() if name not in placed}
            placed |= files.keys()
    return {each.id: {} if each.notebook else answers[each.id] | stub_files(each) for each in selection.exercises}


def _exercise_cells(exercise: Exercise, answers: dict[str, bytes]) -> list[dict[str, Any]]:
    heading = workbook_heading(exercise.title, exercise.id, exercise.level)
    cells = [_text(f"{heading}\n\n{embedded(statement(exercise), exercise)}")]
    if exercise.is_personal:
        cells.append(_text(WORKBOOK_PERSONAL))
    cells += [_answer_cell(name, decode(data)) for name, data in answers.items()]
    return [*cells, _code(f"%eigengrade check {exercise.id}")]


def _answer_cell(name: str, text: str) -> dict[str, Any]:
    # The last line end keeps an empty stub from making an empty cell magic, which is an error.
    return _code(f"%%writefile {name}\n{text.rstrip()}\n")


def _text(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": source.splitlines(keepends=True)}


def _code(source: str) -> dict[str, Any]:
    return _text(source) | {"cell_type": "code", "execution_count": None, "outputs": []}

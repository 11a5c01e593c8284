"""Notebooks, and the scripts that Colab and Jupyter make of them, as plain code and the files that they write."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from grader.intake.entries import MB, Unreadable
from grader.intake.magics import commented, without_magics
from grader.intake.pasting import retyped, tidy_cell, tidy_script
from grader.record import Source

MAX_WRITTEN = 200
MAX_CODE = 5 * MB
SET_UP = "# eigengrade: set-up"  # the first line of the workbook's own cell
_CELL_MAGIC = re.compile(r"(?P<above>(?:[ \t]*+(?:#[^\n]*+)?\n)*+)[ \t]*+%%(?P<name>\w+)(?P<arguments>[^\n]*+)\n?")
_RUNS_ITS_BODY = {"time", "capture", "prun"}
_WRITES_ITS_BODY = {"writefile", "file"}
_APPEND = re.compile(r"(?:^|\s)(?:-a|--append)(?=\s|$)")

_COLAB_MARK = "# Commented out IPython magic"
_COLAB_CELL = re.compile(
    rf"^{_COLAB_MARK}[^\n]*+\n(?:(?:#(?! %%)[^\n]*+)?\n){{0,9}}(?P<cell># %%\w.*+(?:\n#.*+)*+)", re.M
)
# Colab comments out every line that starts with %, also the second line of a string's formatting.
_COLAB_LINE = re.compile(r"^# (?=[ \t]++%|%time |%run )", re.MULTILINE)
_JUPYTER_CELL = re.compile(r"^get_ipython\(\)\.run_cell_magic(?P<arguments>\(.*\))$", re.MULTILINE)

_JUPYTER_LINE = re.compile(r"""^get_ipython\(\)\.run_line_magic\('(time|run)', (['"])([^\\\n]*)\2\)$""", re.MULTILINE)


class Unpacked(Struct):
    """The code that a file runs, and the files that its `%%writefile` cells write, in order."""

    code: Source
    written: list[tuple[str, Source]] = []
    prose: str = ""  # a notebook's text cells
    inert: list[tuple[str, str]] = []  # each cell that leaves no definition behind: what it is, and its text


def unpack_notebook(path: str, data: bytes) -> Unpacked:
    """Join a notebook's code cells. They are numbered as they stand, text cells included."""
    pieces: list[str] = []
    starts: list[tuple[int, int]] = []
    unpacked = Unpacked(Source(path, ""))
    line = 1
    cells, prose = _cells(data)
    if sum(len(cell) for cell in cells.values() if not cell.startswith("%%writefile")) > MAX_CODE:
        raise Unreadable(f"has more than the limit of {MAX_CODE // MB} MB of code")
    for number, cell in cells.items():
        code = _cell_code(cell, partial(Source, path, "", ((number, 1),)), unpacked).rstrip()
        if code:
            pieces.append(f"{code}\n")
            starts.append((number, line))
            line += code.count("\n") + 1
    unpacked.code = Source(path, "".join(pieces), tuple(starts))
    unpacked.prose = "\n".join(prose).strip()
    unpacked.inert += [("a text cell", text) for text in prose]
    return unpacked


def unpack_script(path: str, text: str) -> Unpacked:
    """Bring back the cells that an export disabled. Any other script only loses its magics."""
    unpacked = Unpacked(Source(path, ""))

    def restore(found: re.Match[str], cell: str) -> str:
        # Empty lines keep a written file's line numbers those of the script.
        start = found.start(found.lastindex or 0)
        return _cell_code(cell, lambda: Source(path, "\n" * text.count("\n", 0, start)), unpacked)

    def colab_cell(found: re.Match[str]) -> str:
        code = restore(found, re.sub(r"^# ?", "", found["cell"], flags=re.MULTILINE))
        return found[0].removesuffix(found["cell"]) + (code or found["cell"])

    def jupyter_cell(found: re.Match[str]) -> str:
        return restore(found, _exported_cell(found["arguments"])) or commented(found[0])

    if _COLAB_MARK in text:
        text = _COLAB_LINE.sub("", _COLAB_CELL.sub(colab_cell, text))
    if "run_cell_magic" in text:
        text = _JUPYTER_CELL.sub(jupyter_cell, text)
    if "run_line_magic" in text:
        text = _JUPYTER_LINE.sub(r"%\1 \3", text)
    if text.startswith("%%"):  # a cell that was pasted into a file, first line and all
        text = f"# {text}"
    unpacked.code = Source(path, without_magics(tidy_script(text)))
    return unpacked


def _cell_code(cell: str, place: Callable[[], Source], unpacked: Unpacked) -> str:
    """What a cell runs, with its lines where they were. Whatever else it holds is added to `unpacked`."""
    if cell.startswith(SET_UP):
        return ""
    headers, start = [], 0
    while magic := _CELL_MAGIC.match(cell, start):
        if magic["name"] in _WRITES_ITS_BODY:
            _write(magic, cell[magic.end() :], place(), unpacked.written)
            return ""
        if magic["name"] not in _RUNS_ITS_BODY:
            unpacked.inert.append((f"a %%{magic['name']} cell", cell[magic.end() :]))
            return ""
        headers.append(f"{magic['above']}# %%{magic['name']}\n")
        start = magic.end()
    return "".join(headers) + without_magics(tidy_cell(cell[start:]))


def _write(magic: re.Match[str], body: str, place: Source, written: list[tuple[str, Source]]) -> None:
    name = _APPEND.sub("", magic["arguments"]).strip().strip("\"'").replace("\\", "/").removeprefix("./")
    name = name.removeprefix("/content/")  # Colab's working folder
    body = body if body.endswith("\n") else f"{body}\n"
    appends = _APPEND.search(magic["arguments"])
    if name.lower().endswith(".py"):
        body = retyped(body) if appends else tidy_script(body)
    if name.lower().endswith(".csv"):
        source = Source(place.file, body)
    else:
        source = Source(place.file, place.text + "\n" * magic[0].count("\n") + body, place.cells)
    if len(written) >= MAX_WRITTEN:
        raise Unreadable(f"writes more than the limit of {MAX_WRITTEN} files")
    earlier = [index for index, (other, _) in enumerate(written) if other == name]
    if earlier and appends:
        start = written.pop(earlier[-1])[1]
        cells = tuple((number, start.text.count("\n") + 1) for number, _ in source.cells)
        source = Source(place.file, start.text + source.text.removeprefix(place.text), start.cells + cells)
    written.append((name, source))


def _cells(data: bytes) -> tuple[dict[int, str], list[str]]:
    """The code cells by number, and the text of all others."""
    code, prose = {}, []
    try:
        notebook: Any = json.loads(data)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        for number, cell in enumerate(cells, 1):
            text = _valid_text("".join(cell.get("source") or cell.get("input") or ""))
            if cell["cell_type"] == "code":
                code[number] = text
            else:
                prose.append(text)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("is a damaged notebook") from None
    return code, prose


def _exported_cell(arguments: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            name, line, body = ast.literal_eval(arguments)
        return _valid_text("%%" + name + " " + line + "\n" + body)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return ""


def _valid_text(text: str) -> str:
    """Escapes can spell what no file could: half a character, or a stray line end."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")

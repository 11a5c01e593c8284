"""Turn an nbgrader course into the files of one of ours."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct

from grader.authoring import wording
from grader.authoring.nbgrader.checks import CheckWriter
from grader.authoring.nbgrader.config import read_config
from grader.authoring.nbgrader.dependencies import parsed
from grader.authoring.nbgrader.gradebook import read_gradebook
from grader.authoring.nbgrader.notebook import OtherLanguage, SourceNotebook, WrittenQuestion
from grader.course.loading import is_free_name
from grader.course.model import BASELINE, DEFAULT_LIBRARIES, HIDDEN_CHECKS, PERSONAL, PUBLIC_CHECKS, Exercise
from grader.course.schedule import Assignment
from grader.errors import UserError
from grader.files import is_portable
from grader.formats.cells import Role
from grader.formats.notebooks import cell_code
from grader.formats.python_source import parsed_imports
from grader.output.export.spreadsheet import csv_bytes
from grader.sandbox import SHOWING, is_installed
from grader.submissions.sources.entries import MB
from grader.text import decode, words

ROSTER = "roster.csv"
_MOST_NOTEBOOKS = 500
_MOST_FILES = 5000  # of one assignment
_LARGEST_FILE = 50 * MB
_MOST_BYTES = 1000 * MB
_LONGEST_LIMIT = 3600  # seconds
_IN_PLACE_OF_NO_LIMIT = 600
_OUR_FILES = {PUBLIC_CHECKS, HIDDEN_CHECKS, PERSONAL, BASELINE, "conftest.py", "exercise.yaml", "__init__.py"} | {
    *("README.md", "eigengrade.py", "eigengrade.json", "statements.html", "course.yaml"),
}


class Imported(Struct):
    """A course, before it is written."""

    name: str  # of the folder that it comes from
    sources: Path  # the folder of its assignments
    settings: dict[str, Any] = {}  # `course.yaml`, but for its seed and key
    files: dict[str, bytes] = {}
    exercises: dict[str, str] = {}  # each one's notebook, by id
    imports: list[str] = []  # the installed libraries that its code uses
    notes: list[str] = []  # on what was not carried over
    refused: list[str] = []  # what is wrong with each notebook that was left out


def convert(path: Path) -> Imported:
    """Read the nbgrader course in a folder."""
    if not path.is_dir():
        raise UserError(f"{path} is no folder. Name an nbgrader course: the folder that has source/ in it.")
    root = path.resolve()
    return _Converter(root.parent if root.name == "source" else root).convert()


class _Converter:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._notes: list[str] = []
        self._config = read_config(root, self._notes)
        self._gradebook = read_gradebook(root, self._config, self._notes)
        self._course = Imported(root.name or "course", (root / self._config.source).resolve())
        self._bytes_left = _MOST_BYTES

    def convert(self) -> Imported:
        found = self._notebooks()
        shared = Counter(_identifier(path.stem) for paths in found.values() for path in paths)
        assignments = {}
        for name, paths in found.items():
            data = dict(self._data_files(paths[0].parent))
            ids = [self._add(name, path, data, is_shared=shared[_identifier(path.stem)] > 1) for path in paths]
            if None in ids:  # or its total would lack that notebook's points
                self._notes.append(f"The assignment {name}, until all of its notebooks can be imported.")
            elif any(ids):
                assignments[name] = self._assignment(name, list(filter(None, ids)))
        if not self._course.exercises and self._course.refused:
            raise UserError("\n".join(self._course.refused[:20]))
        if not self._course.exercises:
            raise UserError(" ".join([f"{self._root} has no notebook with anything to mark.", *self._notes[:5]]))
        self._course.settings = {
            "title": " ".join((self._config.title or self._course.name).split())[:60] or "Course",
            "order": list(self._course.exercises),
            "libraries": list(dict.fromkeys([*DEFAULT_LIBRARIES, *self._course.imports])),
            "assignments": assignments,
        }
        if self._gradebook.students:
            self._course.files[ROSTER] = self._roster()
        self._course.notes = list(dict.fromkeys(self._notes))
        return self._course

    def _folders(self, step: str) -> str:
        """The pattern of each assignment's folder, at one of nbgrader's steps."""
        parts = {"{nbgrader_step}": step, "{student_id}": ".", "{assignment_id}": "*"}
        pattern = re.sub("|".join(map(re.escape, parts)), lambda found: parts[found[0]], self._config.structure)
        if Path(pattern).is_absolute() or Path(pattern).parts.count("*") != 1 or pattern.count("*") != 1:
            raise UserError(f"The config puts the sources at {pattern}. Copy them to source/ASSIGNMENT/ in the course.")
        return pattern

    def _notebooks(self) -> dict[str, list[Path]]:
        """The source notebooks, by assignment."""
        pattern = self._folders(self._config.source)
        found: dict[str, list[Path]] = {}
        for path in sorted(self._root.glob(f"{pattern}/*.ipynb")):
            parts = path.relative_to(self._root).parts
            if not any(part.startswith(".") and part != ".." for part in parts) and not self._is_ignored(path):
                found.setdefault(parts[Path(pattern).parts.index("*")], []).append(path)
        if not found:
            raise UserError(
                f"{self._root} has no notebooks at {Path(pattern, '*.ipynb')}. Name an nbgrader course: the folder "
                "that has source/ in it."
            )
        if odd := [name for name in found if not is_portable(name)]:
            raise UserError(f"{self._root} has an assignment whose name not every system allows. Rename {odd[0]!a}.")
        if sum(map(len, found.values())) > _MOST_NOTEBOOKS:
            raise UserError(f"{self._root} has more than the limit of {_MOST_NOTEBOOKS} notebooks.")
        return found

    def _is_ignored(self, path: Path) -> bool:
        return any(fnmatch(path.name, each) or fnmatch(str(path), each) for each in self._config.ignore)

    def _data_files(self, folder: Path) -> Iterator[tuple[str, bytes]]:
        """The files that nbgrader releases with an assignment's notebooks."""
        waiting, count = [folder], 0
        for parent in waiting:  # grows as we go
            for path in sorted(parent.iterdir()):
                name, count = path.relative_to(folder).as_posix(), count + 1
                where = os.path.relpath(path, self._root)
                if count > _MOST_FILES:
                    raise UserError(f"{folder} has more than the limit of {_MOST_FILES:,} files.")
                if path.name.startswith(".") or self._is_ignored(path) or path.name == "__pycache__":
                    continue
                real = Path(os.path.realpath(path))
                if not is_portable(name):
                    self._notes.append(f"{where!a}: not every system allows that name. Rename it.")
                elif path.is_symlink() and (not real.is_relative_to(self._root) or path.is_relative_to(real)):
                    self._notes.append(f"{where}: it is a link that leads out of the course, or in a circle.")
                elif path.is_dir():
                    waiting.append(path)
                elif path.suffix == ".ipynb" and parent != folder:
                    self._notes.append(f"{where}: it is a notebook in a subfolder, and may hold solutions.")
                elif path.suffix == ".ipynb" or not any(fnmatch(path.name, each) for each in self._config.include):
                    continue
                elif name.partition("/")[0] in _OUR_FILES:
                    self._notes.append(f"{where}: that name has another use here. Rename it, and list it in `files`.")
                elif not path.is_file() or path.stat().st_size > _LARGEST_FILE:
                    self._notes.append(f"{where}: it is no file, or is larger than {_LARGEST_FILE // MB} MB.")
                else:
                    self._count(path.stat().st_size)
                    if self._may_hold_secrets(path.name, content := path.read_bytes()):
                        self._notes.append(f"{where}: it seems to be a copy of a notebook, and may hold solutions.")
                    else:
                        yield name, content

    def _may_hold_secrets(self, name: str, content: bytes) -> bool:
        """Whether a file is a notebook's backup, or its export as a script or a page."""
        delimiters = self._config.begin_solution, self._config.begin_hidden, self._config.begin_scheme
        return ".ipynb" in name.lower() or any(each.encode() in content for each in delimiters)

    def _count(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise UserError(f"{self._root} has more than the limit of {_MOST_BYTES // MB:,} MB of notebooks and data.")

    def _add(self, assignment: str, path: Path, data: dict[str, bytes], *, is_shared: bool) -> str | None:
        """Add a notebook as an exercise, and return its id; "" if it is no exercise, and None if it has a fault."""
        where = os.path.relpath(path, self._root)
        self._count(path.stat().st_size if path.is_file() else 0)
        generated = self._root / self._folders(self._config.source_with_tests).replace("*", assignment) / path.name
        released = self._gradebook.cells.get((assignment, path.stem), {})
        try:
            notebook = SourceNotebook(path, self._root, self._config, released)
            if any(cell.problem for cell in notebook.cells) and generated.is_file():
                notebook = SourceNotebook(generated, self._root, self._config, released)
        except OtherLanguage as language:
            self._notes.append(f"{where}: it is in {language}, and only Python can be graded.")
            return ""
        except UserError as fault:
            self._course.refused += [str(fault)] * (str(fault) not in self._course.refused)  # a header's is everyone's
            return None
        if not any(cell.given.points for cell in notebook.cells):
            self._notes.append(f"{where}: no cell is worth points, so it is no exercise. Hand it out yourself.")
            return ""
        taken = {*self._course.exercises, *(re.split("[./]", name)[0].lower() for name in data)}
        exercise_id = _free_id(assignment, path.stem, taken, is_shared=is_shared)
        modules = {name[:-3].replace("/", "."): decode(text) for name, text in data.items() if name.endswith(".py")}
        writer = CheckWriter(f"{exercise_id}.ipynb", notebook.cells, modules)
        title = notebook.title or f"{assignment}: {path.stem}"
        own = data | {name: text.encode() for name, text in writer.files().items()}
        own[f"{exercise_id}.ipynb"] = notebook.stub()
        own["exercise.yaml"] = self._spec(exercise_id, title, notebook, data)
        self._course.files |= {f"exercises/{exercise_id}/{name}": content for name, content in own.items()}
        self._course.files[f"solutions/{exercise_id}/{exercise_id}.ipynb"] = notebook.reference()
        self._course.exercises[exercise_id] = where
        self._notes += [f"{where}: {note}" for note in [*notebook.left_behind(), *writer.notes]]
        self._add_libraries(notebook, modules)
        return exercise_id

    def _spec(self, exercise_id: str, title: str, notebook: SourceNotebook, data: dict[str, bytes]) -> bytes:
        timeout = self._config.timeout
        seconds = max(1, round(min(timeout, _LONGEST_LIMIT))) if timeout and timeout > 0 else _IN_PLACE_OF_NO_LIMIT
        spec: dict[str, Any] = {
            "title": re.sub(r"[$\\]", "", title),
            "statement": f"The tasks are in the notebook `{exercise_id}.ipynb`. Fill in its cells, and hand it in.",
            "notebook": True,
            "limits": {"seconds": seconds},
            "files": list(data),
            "questions": {name: _question(name, each) for name, each in notebook.questions().items()},
        }
        return yaml_text({key: value for key, value in spec.items() if value}).encode(errors="replace")

    def _add_libraries(self, notebook: SourceNotebook, modules: dict[str, str]) -> None:
        cells = [each for each in notebook.cells if each.given.is_code and each.given.role is not Role.TASK]
        texts = [*(cell_code(each.tested) for each in cells), *modules.values()]
        imports = [each for text in texts for each in parsed_imports(parsed(text).body) if not each.level]
        known = {*sys.stdlib_module_names, *(name.partition(".")[0] for name in modules), "nose", "pytest", "__main__"}
        for name in sorted({each.module.partition(".")[0] for each in imports} - known - {*self._course.imports}):
            if name in SHOWING and name not in (*DEFAULT_LIBRARIES, "seaborn"):
                continue  # the sandbox has a stand-in
            if is_installed(name):
                self._course.imports.append(name)
            else:
                self._notes.append(f"The library `{name}`: install it, and add it to `libraries` in course.yaml.")

    def _assignment(self, name: str, ids: list[str]) -> dict[str, Any]:
        try:
            settings = {"exercises": ids, **self._dates(name)}
            msgspec.convert(settings, Assignment)
        except (msgspec.ValidationError, OverflowError):
            self._notes.append(f"The dates of {name}: one is off the calendar.")
            return {"exercises": ids}
        return settings

    def _dates(self, assignment: str) -> dict[str, Any]:
        if not (due := self._gradebook.due.get(assignment)):
            return {}
        dates: dict[str, Any] = {"due": _written(due), "time_zone": "UTC"}
        if self._config.penalty == "zero":
            dates["late"] = {"percent_per_day": 100}
        if extensions := self._gradebook.extensions.get(assignment):
            dates["extensions"] = {student: _written(time) for student, time in extensions.items()}
        return dates

    def _roster(self) -> bytes:
        rows = ([student_id, each.name, each.email] for student_id, each in self._gradebook.students.items())
        return csv_bytes([["id", "name", "email"], *rows], "utf-8")


def _identifier(name: str) -> str:
    return re.sub(r"[^a-z0-9_]", "", "_".join(words(name)))[:60].strip("_")


def _free_id(assignment: str, notebook: str, taken: set[str], *, is_shared: bool) -> str:
    """The notebook's own name if that will do, and else one with its assignment's before it."""
    longer = _identifier(f"{assignment} {notebook}")
    names = [*([] if is_shared else [_identifier(notebook)]), longer, f"notebook_{longer}".strip("_")]
    names += [f"{names[-1]}_{number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if is_free_name(name) and name not in taken and not is_installed(name))


def _question(name: str, question: WrittenQuestion) -> dict[str, Any]:
    points = int(question.points) if question.points.is_integer() else question.points
    text = _if_typeset(question.scheme) or "The answer is right and complete."
    prompt = _if_typeset(question.prompt) or f"The notebook's question `{name}`."
    return {"prompt": prompt, "rubric": {"answer": {"points": points, "text": text}}}


def _if_typeset(text: str) -> str:
    """A text if our pages can show it. Jupyter takes more TeX, and the notebook keeps it in any case."""
    nowhere = Path(os.devnull)
    shown = Exercise("Title", statement=text, id="", folder=nowhere, solution_folder=nowhere)
    return "" if any(wording.problems(shown, "")) else text


def _written(time: datetime) -> str:
    return time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "minutes")


class _Dumper(yaml.SafeDumper):
    """Writes a text of several lines as a block."""


def _represent(dumper: _Dumper, text: str) -> yaml.Node:
    whole = text.encode(errors="replace").decode()  # YAML has no way to write half a character
    return dumper.represent_scalar("tag:yaml.org,2002:str", whole, "|" if "\n" in text else None)


_Dumper.add_representer(str, _represent)


def yaml_text(settings: dict[str, Any]) -> str:
    """Settings as a person would write them."""
    return yaml.dump(settings, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)

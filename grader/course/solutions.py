"""The author's own answers to an exercise: the stub, the reference, the alternatives and the known mistakes."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, field

from grader.course.model import Exercise, Text
from grader.course.package_files import SOURCE_FOLDER
from grader.errors import UserError
from grader.formats.kinds import CHECKED_SUFFIXES, NOTEBOOK
from grader.record import Source
from grader.text import decode

if TYPE_CHECKING:
    from grader.formats.cells import Cell

Files = dict[str, Source]  # by suffix, or by path in a package


class Edit(Struct, forbid_unknown_fields=True):
    """Replace a text that occurs once in the reference."""

    replace: Text
    replacement: str = field(name="with")
    file: str = ""  # of a package, such as `shop/cart.py`; then the text may occur in other files too


class KnownMistake(Struct, forbid_unknown_fields=True):
    """An entry of `mistakes.yaml`. Each item of `edits` is one way to make the slip; a list of edits acts together."""

    id: Text
    message: Text
    edits: list[Edit | list[Edit]]

    @property
    def ways(self) -> list[list[Edit]]:
        """Each way to make the slip, as a list of edits."""
        return [each if isinstance(each, list) else [each] for each in self.edits]


def stub(exercise: Exercise) -> Files:
    """The files as a student gets them."""
    package = exercise.package_files()
    return _read(exercise, exercise.stubs() | (package.stubs() if package else {}))


def blank_answers(exercise: Exercise) -> str:
    """The text of the YAML stub, if there is one."""
    path = exercise.folder / f"{exercise.id}.yaml"
    return decode(path.read_bytes()) if path.is_file() else ""


def reference(exercise: Exercise) -> Files:
    """The reference solution's files. An exercise with only questions needs none."""
    package = exercise.package_files()
    if package and not package.modules_in(package.solution_root):
        place = package.solution_root / package.names[0]
        raise UserError(f"{exercise.id} has no reference solution. Put the package's finished files in {place}.")
    files = _read(exercise, reference_paths(exercise))
    if not files and exercise.file_names() != [f"{exercise.id}.md"]:
        place = exercise.solution_folder / exercise.file_name(".py")
        raise UserError(f"{exercise.id} has no reference solution. Write {place}.")
    return files


def reference_paths(exercise: Exercise) -> dict[str, Path]:
    """Where the reference solution's files lie."""
    package = exercise.package_files()
    return exercise.reference() | (package.reference() if package else {})


def alternatives(exercise: Exercise) -> dict[str, Files]:
    """Each alternative by name. Its files stand in for the reference's files of the same suffix or path."""
    right = reference_paths(exercise)
    return {name: _read(exercise, right | paths) for name, paths in alternative_paths(exercise).items()}


def alternative_paths(exercise: Exercise) -> dict[str, dict[str, Path]]:
    """Where each alternative's own files lie. Those of a package are in a folder of the alternative's name."""
    package = exercise.package_files()
    found: dict[str, dict[str, Path]] = {}
    for path in sorted((exercise.solution_folder / "alternatives").glob("*")):
        if package and (modules := package.modules_in(path) | package.modules_in(path / SOURCE_FOLDER)):
            found.setdefault(path.name, {}).update(modules)
        elif exercise.notebook and path.suffix == NOTEBOOK:
            found.setdefault(path.stem, {})[".py"] = path
        elif path.suffix in CHECKED_SUFFIXES and not (package and path.suffix == ".py"):
            found.setdefault(path.stem, {})[path.suffix] = path
    return found


def mistakes_file(exercise: Exercise) -> Path:
    """Where the known mistakes are listed, if any are."""
    return exercise.solution_folder / "mistakes.yaml"


def mistakes(exercise: Exercise) -> list[tuple[KnownMistake, list[Files]]]:
    """Each known mistake, with the reference as each of its edits leaves it."""
    path = mistakes_file(exercise)
    if not path.is_file():
        return []
    from grader.course.yamlfile import read_yaml  # `check` in a workspace never needs it

    right = reference(exercise)
    known = read_yaml(path, list[KnownMistake])
    for mistake in known:
        if sum(other.id == mistake.id for other in known) > 1 or not mistake.edits:
            raise UserError(f"{path}: `{mistake.id}` must be listed once, with all its edits under it.")
    return [(each, [_edited(right, edits, f"{path}, `{each.id}`") for edits in each.ways]) for each in known]


def _edited(files: Files, edits: list[Edit], where: str) -> Files:
    files = dict(files)
    for edit in edits:
        meant = {key: source for key, source in files.items() if edit.file in ("", key, source.file)}
        count = sum(source.text.count(edit.replace) for source in meant.values())
        if count != 1:
            place = edit.file or "the reference"
            raise UserError(f"{where}: {edit.replace!r} occurs {count} times in {place}. It must occur once.")
        files |= {key: Source(old.file, old.text.replace(edit.replace, edit.replacement)) for key, old in meant.items()}
    return files


def _read(exercise: Exercise, paths: dict[str, Path]) -> Files:
    return {key: _source(exercise.file_name(key), path) for key, path in paths.items()}


def _source(name: str, path: Path) -> Source:
    if path.suffix != NOTEBOOK:
        return Source(name, decode(path.read_bytes()))
    from grader.formats.cells import as_script

    return as_script(name, notebook_cells(path))


def notebook_cells(path: Path) -> "list[Cell]":
    """The cells of one of the author's notebooks."""
    from grader.formats.cells import given_cells
    from grader.formats.notebooks import UnreadableNotebook

    try:
        return given_cells(path.read_bytes())
    except UnreadableNotebook as error:
        raise UserError(f"{path} {error}.") from None

"""Read the settings in `nbgrader_config.py` that are plain values. The file is never run."""

import ast
import re
import warnings
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.errors import UserError
from grader.formats.python_source import UNPARSABLE
from grader.text import decode

CONFIG_FILE = "nbgrader_config.py"
_LARGEST = 1_000_000  # bytes
_FIELDS = {
    "CourseDirectory.course_id": "title",
    "CourseDirectory.source_directory": "source",
    "CourseDirectory.source_with_tests_directory": "source_with_tests",
    "CourseDirectory.directory_structure": "structure",
    "CourseDirectory.db_url": "database",
    "CourseDirectory.ignore": "ignore",
    "CourseDirectory.include": "include",
    "CourseDirectory.db_assignments": "assignments",
    "CourseDirectory.db_students": "students",
    "ClearSolutions.begin_solution_delimeter": "begin_solution",
    "ClearSolutions.end_solution_delimeter": "end_solution",
    "ClearSolutions.code_stub": "code_stub",
    "ClearSolutions.text_stub": "text_stub",
    "ClearHiddenTests.begin_test_delimeter": "begin_hidden",
    "ClearHiddenTests.end_test_delimeter": "end_hidden",
    "ClearMarkScheme.begin_mark_scheme_delimeter": "begin_scheme",
    "ClearMarkScheme.end_mark_scheme_delimeter": "end_scheme",
    "InstantiateTests.autotest_delimiter": "autotest",
    "IncludeHeaderFooter.header": "header",
    "IncludeHeaderFooter.footer": "footer",
    "Execute.timeout": "timeout",
    "ExecutePreprocessor.timeout": "timeout",
    "LateSubmissionPlugin.penalty_method": "penalty",
}
_OLD_SECTION = "NbGrader."  # before nbgrader 0.5
# A wrong guess at these would hand out what is secret.
_GUARD_SECRETS = ("begin_", "end_", "ignore", "include")
_WITHOUT_MEANING_HERE = (
    *("Exchange", "Application.", "Authenticator", "LockCells."),
    *("CourseDirectory.root", "CourseDirectory.release_directory"),
)


class Config(Struct):
    """The settings, with nbgrader's defaults."""

    title: str = ""
    source: str = "source"
    source_with_tests: str = "source_with_tests"
    structure: str = "{nbgrader_step}/{student_id}/{assignment_id}"
    database: str = "sqlite:///gradebook.db"
    ignore: list[str] = msgspec.field(default_factory=lambda: ["*.pyc", "__pycache__", "feedback"])
    include: list[str] = msgspec.field(default_factory=lambda: ["*"])
    assignments: list[dict[str, Any]] = []
    students: list[dict[str, Any]] = []
    begin_solution: str = "BEGIN SOLUTION"
    end_solution: str = "END SOLUTION"
    begin_hidden: str = "BEGIN HIDDEN TESTS"
    end_hidden: str = "END HIDDEN TESTS"
    begin_scheme: str = "BEGIN MARK SCHEME"
    end_scheme: str = "END MARK SCHEME"
    autotest: str = "AUTOTEST"
    code_stub: str | dict[str, str] = {}
    text_stub: str = "YOUR ANSWER HERE"
    header: str = ""
    footer: str = ""
    timeout: float | None = 30
    penalty: str = "none"

    @property
    def python_stub(self) -> str:
        """What takes the place of a solution in code."""
        stubs = self.code_stub if isinstance(self.code_stub, dict) else {"python": self.code_stub}
        return stubs.get("python", "# YOUR CODE HERE\nraise NotImplementedError()")


def read_config(root: Path, notes: list[str]) -> Config:
    """The course's settings. Those that are not carried over are added to `notes`."""
    config, path = Config(), root / CONFIG_FILE
    kinds = {each.name: each.type for each in msgspec.structs.fields(Config)}
    for name, node in _settings(path).items() if path.is_file() else ():
        if not (field := _FIELDS.get(name.replace(_OLD_SECTION, "CourseDirectory."), "")):
            if not name.startswith(_WITHOUT_MEANING_HERE):
                notes.append(f"{CONFIG_FILE}: the setting {name}.")
            continue
        try:
            setattr(config, field, msgspec.convert(_literal(node), kinds[field]))
        except (ValueError, TypeError, RecursionError):
            if field.startswith(_GUARD_SECRETS):
                raise UserError(
                    f"{path}: {name} decides what students get, and this file is never run. Give it a plain value."
                ) from None
            notes.append(f"{CONFIG_FILE}: the setting {name}, which is no plain value.")
    return config


def _settings(path: Path) -> dict[str, ast.expr]:
    """The last value of each `c.Section.key`. One that is set on a condition, or changed, stands for itself."""
    if path.stat().st_size > _LARGEST:
        raise UserError(f"{path} is larger than the limit of {_LARGEST // 10**6} MB.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(decode(path.read_bytes()))
    except UNPARSABLE as error:
        line = f", line {number}," if (number := getattr(error, "lineno", None)) else ""
        raise UserError(f"{path}{line} is not valid Python ({getattr(error, 'msg', error)}).") from None
    found: dict[str, ast.expr] = {}
    for statement in tree.body:
        for node in ast.walk(statement):
            match node:
                case ast.Assign([ast.Attribute(ast.Attribute(ast.Name(), section), key) as target], value):
                    found[f"{section}.{key}"] = value if node is statement else target
                case ast.AugAssign(ast.Attribute(ast.Attribute(ast.Name(), section), key) as target) | ast.Call(
                    ast.Attribute(ast.Attribute(ast.Attribute(ast.Name("c"), section), key) as target)
                ):
                    found[f"{section}.{key}"] = target
    return found


def _literal(node: ast.expr) -> Any:
    """A literal, in which `dict(name=value)` counts as one."""
    match node:
        case ast.Call(ast.Name("dict"), [], keywords):
            return {each.arg: _literal(each.value) for each in keywords}
        case ast.List(items):
            return list(map(_literal, items))
        case ast.Constant(str(text)) if re.search(r"[\0\ud800-\udfff]", text):
            raise ValueError("no path or file can hold this text")
    return ast.literal_eval(node)

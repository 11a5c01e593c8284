"""An exercise's worked solution: `solutions/ID/worked.md`, with the reference's own code and proofs set into it.

A line `::: NAME` stands for a function, class, constant, theorem or section of the reference, or for a whole file.
"""

import ast
import re
import textwrap

from grader.course import solutions
from grader.course.model import WORKED, Exercise
from grader.course.parts import sections
from grader.errors import UserError
from grader.maths.proof.script import read_scripts
from grader.text import decode, fenced

_INCLUDE = re.compile(r"^(?P<indent> *):::[^\S\n]*(?P<name>\S.*?)[^\S\n]*$", re.MULTILINE)
_ABOUT_THE_NEXT = re.compile(r"(?:\n(?:#.*)?)++\Z")  # unindented comments after a section
_LANGUAGES = {".py": "python", ".yaml": "yaml", ".proof": "text"}


def has_worked_solution(exercise: Exercise) -> bool:
    """Whether its author wrote one."""
    return (exercise.solution_folder / WORKED).is_file()


def worked_solution(exercise: Exercise) -> str:
    """The worked solution as Markdown. Raise UserError if it names something that the reference lacks."""
    path = exercise.solution_folder / WORKED
    excerpts = _excerpts(exercise)

    def included(line: re.Match[str]) -> str:
        if line["name"] not in excerpts:
            known = ", ".join(excerpts) or "(none)"
            raise UserError(f"{path}: the reference has no `{line['name']}` to show. Choose from: {known}.")
        return textwrap.indent(excerpts[line["name"]], line["indent"])  # as in a step of a list

    return _INCLUDE.sub(included, decode(path.read_bytes()))


def _excerpts(exercise: Exercise) -> dict[str, str]:
    """All that a worked solution may show, by name, each as a block of code."""
    excerpts: dict[str, str] = {}
    for key, source in solutions.reference(exercise).items():
        if (suffix := "." + key.rpartition(".")[2]) in _LANGUAGES:
            for name, text in {source.file: source.text, **_pieces(key, source.text, exercise)}.items():
                excerpts[name] = excerpts.get(name, "") + f"\n{fenced(text.strip(), _LANGUAGES[suffix])}\n"
    return excerpts


def _pieces(key: str, text: str, exercise: Exercise) -> dict[str, str]:
    lines = text.split("\n")
    if key == ".proof":
        scripts = read_scripts(text, exercise.theorems)
        return {script.name: f"proof {script.name}\n{script.text}" for script in scripts if script.name}
    spans = sections(text) if key == ".yaml" else _definitions(key, text, exercise)
    pieces = {name: "\n".join(lines[span.start - 1 : span.stop - 1]) for name, span in spans.items()}
    return {name: _ABOUT_THE_NEXT.sub("", piece) for name, piece in pieces.items()}


def _definitions(key: str, code: str, exercise: Exercise) -> dict[str, range]:
    """The numbers of the lines on which each name of a module is defined."""
    try:
        body = ast.parse(code).body
    except SyntaxError as error:
        raise UserError(f"{solutions.reference_paths(exercise)[key]}, line {error.lineno}: {error.msg}.") from None
    spans = {}
    for node in body:
        end = (node.end_lineno or node.lineno) + 1
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                spans[node.name] = range(min([node.lineno, *(each.lineno for each in node.decorator_list)]), end)
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                for each in target.elts if isinstance(target, ast.Tuple) else [target]:
                    if isinstance(each, ast.Name):
                        spans[each.id] = range(node.lineno, end)
    return spans

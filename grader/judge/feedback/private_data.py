"""Keep the rows of a student's own data file out of the evidence. A case on the grader's own data has all of it."""

import ast
from functools import cached_property

from grader.formats.kinds import DATA_SUFFIXES
from grader.judge.case_names import CaseName
from grader.judge.checks.context import CheckContext
from grader.judge.feedback.outline import Definition, Outline, globals_read
from grader.judge.verdicts import FinishedCase


class PrivateData:
    """Follows where the data may have got to, in one run: by way of a check, or since the code opens the file."""

    def __init__(self, context: CheckContext, outline: Outline) -> None:
        self._readers = context.data_readers
        self._suffixes = tuple(context.texts.keys() & DATA_SUFFIXES)
        self._outline = outline
        self._was_passed = False  # to the code, which may have kept it

    def note(self, name: CaseName, case: FinishedCase) -> None:
        """Take account of a case that has run."""
        self._was_passed |= name in self._readers and bool(case.trace.operations)

    def may_be_in(self, name: CaseName, case: FinishedCase) -> bool:
        """Whether a case's values, prints or exception could hold any of the data."""
        if not self._suffixes:
            return False
        used = {root.rpartition(".")[2] for root in case.trace.used}
        return name in self._readers or self._was_passed or not used.isdisjoint(self._loaded)

    @cached_property
    def _loaded(self) -> set[str]:
        """The globals that come from a statement which names such a file, directly or not."""
        statements = [node for program in self._outline.programs.values() for node in program.nodes]
        waiting = [each for each in statements if self._names_a_file(each)]
        unreached = {each: {*globals_read(each), *_attributes(each)} for each in statements} if waiting else {}
        loaded: set[str] = set()
        for statement in waiting:
            loaded |= _set_by(statement)
            reached = [each for each, read in unreached.items() if not read.isdisjoint(loaded)]
            unreached = {each: read for each, read in unreached.items() if each not in reached}
            waiting += reached
        return loaded

    def _names_a_file(self, statement: ast.stmt) -> bool:
        texts = (each.value for each in ast.walk(statement) if isinstance(each, ast.Constant))
        return any(isinstance(each, str) and each.lower().endswith(self._suffixes) for each in texts)


def _attributes(statement: ast.stmt) -> set[str]:
    """What it may take from another of the student's modules."""
    nodes = list(ast.walk(statement))
    imported = {each.name for each in nodes if isinstance(each, ast.alias)}
    return imported | {each.attr for each in nodes if isinstance(each, ast.Attribute)}


def _set_by(statement: ast.stmt) -> set[str]:
    """The globals that a statement sets, or may fill, as `rows.append(row)` does."""
    nodes = list(ast.walk(statement))
    if isinstance(statement, Definition):
        return {statement.name}.union(*(each.names for each in nodes if isinstance(each, ast.Global)))
    found = set()
    for each in nodes:
        match each:
            case (
                ast.Name(name, ast.Store())
                | ast.alias(asname=str(name))
                | ast.FunctionDef(name)
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update" | "add" | "fit"))
            ):
                found.add(name)
    return found

"""Run a notebook's tests on one student's work, which stays in the sandbox."""

import ast
import builtins
import contextlib
import dis
import functools
import io
import re
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import pytest

from grader.course.model import HIDDEN_CHECKS
from grader.formats.cells import Role, script_cells
from grader.judge.checks import expect
from grader.judge.checks.mismatch import PartialCredit
from grader.judge.notebook import route
from grader.judge.notebook.folder import Folder
from grader.judge.notebook.namespace import Namespace
from grader.judge.notebook.route import Route, Test, top_level, with_globals
from grader.judge.notebook.seeds import SharedSeeds
from grader.judge.notebook.snapshots import snapshot
from grader.judge.notebook.type_checks import class_built_ins, with_original_type
from grader.judge.runners.cases import CaseRunner
from grader.judge.verdicts import SKIPS
from grader.record import Source
from grader.sandbox import Call, CellProfile, Incident, Job, Kernel, Program, Remote

_HIDDEN = HIDDEN_CHECKS.removesuffix(".py")
_RUNS_A_FILE = re.compile(r"pickle|\b(?:joblib|dill|shelve|torch\.load|runpy|importlib|subprocess|exec|sys\.path)\b")
_BINDS = ("STORE_GLOBAL", "DELETE_GLOBAL")


class Session(Route):
    """The tests of one run. The reference's run records a `CellProfile` for each, which the others then follow."""

    def __init__(self, remote: Remote, job: Job, given: Source, student: ModuleType, *, is_reference: bool) -> None:
        self._kernel = Kernel(remote, job)
        super().__init__(self._kernel.program.source, given)
        self._remote, self._job, self._student, self._is_reference = remote, job, student, is_reference
        self._given = given
        self._seeds = SharedSeeds(self._kernel, is_reference=is_reference)
        self._built_ins = class_built_ins(remote.may)
        remote.objects.from_data = with_original_type
        self._space = self._new_namespace()
        self._folder: Folder | None = None
        self._profile = CellProfile()
        self._stopped: dict[str, Incident] = {}  # the cells whose tests hung or crashed, which they would again
        self._tampering = ""
        self._runs_files = ""  # the word by which the checks may run a file as code

    @contextlib.contextmanager
    def opened(self, cases: CaseRunner, texts: Iterable[str]) -> Iterator[None]:
        """Take the tests that are imported in this block. At its end, add the notes and any doubt to their run.

        `texts` are the modules that the checks can import.
        """
        if self._is_reference and (found := _RUNS_A_FILE.search("\n".join(texts))):
            self._runs_files = found[0]
        self._seeds.generators.watch()  # a notebook's tests run in a process that is thrown away
        token = route.current.set(self)
        try:
            yield
            if self._runs_files and self._folder and self._folder.written_by_the_notebook():
                cases.run.notes.append(
                    f"The checks get no file that the notebook writes: they use `{self._runs_files}`, by which a "
                    "student's file could run in the judge. Have the notebook load the file, and test the variable."
                )
            cases.run.notes += self._kernel.notes
            cases.run.held = cases.run.held or self._doubt(lost_points=cases.lost_points)
        finally:
            route.current.reset(token)
            if self._folder:
                self._folder.remove()

    def _doubt(self, *, lost_points: bool) -> str:
        """Why the points can't be trusted; or ""."""
        if self._tampering or not lost_points:
            return self._tampering
        if self.has_lost_its_cells:
            return (
                f"A check failed, and {self._kernel.program.source.file} lacks the notebook's cells, so each test ran "
                "after all of its code. Get the notebook itself, or override the mark."
            )
        return self._kernel.doubt()

    @functools.cached_property
    def _bound_in_the_stub(self) -> set[str]:
        return _names(_all_code(Program("", self._given)), "STORE_NAME")

    def _new_namespace(self) -> Namespace:
        return Namespace(self._kernel, self._job.libraries, self._built_ins, self._note_missing, self._catch_up)

    def _catch_up(self) -> None:
        self._seeds.after_call()
        self._fetch_files()

    def _note_missing(self, name: str) -> None:
        self._remote.trace.absent = Incident("missing", f"Your notebook has not defined {name} by this cell.")

    def _is_intact(self) -> bool:
        return self._kernel.is_intact()

    def _restart(self, test: Test) -> None:
        self._kernel.restart()
        self._space = self._new_namespace()
        if self._folder:
            self._folder.remove()
        self._folder = Folder(self._job.files, self._remote.scratch)
        if self._is_reference:
            self._space.constants = {
                name: snapshot(value, ()) for name, value in _constants(self._kernel.program).items()
            }

    def run(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        self._remote.next_seed()  # dropped: a notebook's random numbers run on from cell to cell
        return super().run(test, args, fixtures)

    def _run_cell(self, lines: range) -> bool:
        return self._kernel.run_cell(lines)

    def _replay(self, test: Test) -> bool:
        if test.cell in self._stopped:
            return True
        with self._kernel.aside(), contextlib.suppress(SystemExit, *SKIPS, pytest.fail.Exception):
            self._execute(test, (), {})
        if self._kernel.is_intact():
            return True
        self._stopped.setdefault(test.cell, Incident("error", "Your code ended its process in this cell."))
        return False

    def _run_test(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        if test.module == _HIDDEN and not fixtures and (incident := self._stopped.get(test.cell)):
            self._remote.stop(incident)
        try:
            result = self._execute(test, args, fixtures)
        except PartialCredit as credit:
            if credit.share:
                self._note_tampering(test)
            raise
        self._note_tampering(test)
        return result

    def _note_tampering(self, test: Test) -> None:
        if self._space.tampered and not self._tampering:
            self._tampering = (
                f"The test in the cell `{test.cell}` earned points, but the notebook has changed a value that the test "
                "relies on and that a read-only or test cell sets. Read the work, and override the mark."
            )

    def _execute(self, test: Test, args: tuple[Any, ...], fixtures: dict[str, Any]) -> Any:
        assert self._folder
        trace, space = self._remote.trace, self._space
        trace.runs_before = test.lines.start
        self._kernel.is_secret |= test.module == _HIDDEN
        self._begin(test)
        errors = io.StringIO()
        try:
            with self._as_the_notebook(), contextlib.redirect_stderr(errors), self._kernel.limited():
                result = with_globals(test.function, space)(*args, **fixtures)
        finally:
            if trace.stop and trace.stop.status == "timeout":
                self._stopped[test.cell] = trace.stop
            with self._kernel.aside():
                space.end()
                self._seeds.after_call()
                self._seeds.send()
                self._folder.send()
        expect.that(not errors.getvalue(), "Something was written to stderr during this test, which fails a cell.")
        return result

    def _begin(self, test: Test) -> None:
        space = self._space
        space.top = top_level(test, self.tests, space)
        helpers = [each for each in space.top.values() if type(each) is FunctionType and each.__globals__ is space]
        visible = [each.function for each in self.tests]
        space.bound_by_tests = _names((each.__code__ for each in visible), *_BINDS)
        profiles = self._remote.objects.profile.cells
        with self._kernel.aside():
            self._kernel.import_for(test.lines)
            if self._is_reference and test.name not in profiles:
                profiles[test.name] = self._first_profile([each.__code__ for each in (*visible, *helpers)])
        self._profile = profiles.get(test.name, CellProfile())
        self._seeds.begin(self._profile)
        space.lacking = needs = set(self._profile.needs)
        if needs:
            with self._kernel.aside():
                space.lacking = needs - self._kernel.names()
        deleted = _names([test.function.__code__], "DELETE_GLOBAL")
        space.begin(self._profile, test.lines, deleted, is_recording=self._is_reference)
        self._remote.trace.absent = None

    def _first_profile(self, tests: list[CodeType]) -> CellProfile:
        """What the reference's notebook has and uses of the names that the tests mention."""
        program, bound = self._kernel.program, _names(tests, *_BINDS)
        mentioned = {word for code in _within(tests) for word in (*code.co_names, *code.co_consts) if type(word) is str}
        own = [lines for cell, lines in script_cells(program.source.text) if cell.role is not Role.TEST]
        in_functions = _names((code for lines in own for code in program.code_in(lines)), "LOAD_GLOBAL", "STORE_GLOBAL")
        defined = _definitions(program.nodes)
        in_both = mentioned & self._kernel.names()
        return CellProfile(
            takes=sorted(in_both - self._space.top.keys()),
            needs=sorted(in_both & self._space.top.keys() - bound - self._bound_in_the_stub),
            lends=sorted(bound & {*in_functions, *defined, *vars(builtins)}),
            leaves=sorted(bound & {name for code in _within(_all_code(program)) for name in code.co_names}),
            random_states=self._kernel.random_states(),
        )

    @contextlib.contextmanager
    def _as_the_notebook(self) -> Iterator[None]:
        """Within this block, a test has the notebook's folder, its name `__main__`, and its globals."""
        assert self._folder
        main, outer = sys.modules["__main__"], self._remote.on_call

        def before_call(call: Call) -> None:
            if outer:
                outer(call)
            assert self._folder
            self._space.before_call([*call.args, *call.kwargs.values()])
            self._seeds.before_call()
            self._folder.send()

        sys.modules["__main__"], self._remote.on_call = self._student, before_call
        try:
            with contextlib.chdir(self._folder.path):
                yield
        finally:
            sys.modules["__main__"], self._remote.on_call = main, outer

    def _fetch_files(self) -> None:
        """Give the tests the files that the notebook has written, if the reference's wrote them too."""
        assert self._folder
        if (self._is_reference and not self._runs_files) or self._profile.files:
            written, allowed = self._folder.written_by_the_notebook(), self._profile.files
            allowed += [name for name in written if self._is_reference and name not in allowed]
            self._folder.fetch(fetched := [name for name in written if name in allowed])
            self._remote.writable.update(str(self._folder.path / name) for name in fetched)


def _all_code(program: Program) -> list[CodeType]:
    return program.code_in(range(program.source.text.count("\n") + 2))


def _within(codes: Iterable[CodeType]) -> Iterator[CodeType]:
    """This code, and that of all the functions and classes in it."""
    for code in codes:
        yield code
        yield from _within(each for each in code.co_consts if isinstance(each, CodeType))


def _names(codes: Iterable[CodeType], *operations: str) -> set[str]:
    return {step.argval for code in _within(codes) for step in dis.get_instructions(code) if step.opname in operations}


def _definitions(statements: list[ast.stmt]) -> Iterator[str]:
    """The names of the functions, classes and imports, which a test may replace."""
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (each.asname or each.name.partition(".")[0] for each in node.names)


def _constants(program: Program) -> dict[str, Any]:
    """What the read-only cells set to literals."""
    found = {}
    for cell, lines in script_cells(program.source.text):
        for index in program.statements_in(lines) if cell.role is Role.READ_ONLY else ():
            match program.nodes[index]:
                case ast.Assign([ast.Name(name)], value):
                    with contextlib.suppress(ValueError, TypeError):
                        found[name] = ast.literal_eval(value)
    return found

"""Has a student's process run a notebook cell by cell, and sets its globals. `guest/kernel.py` is the other side."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import msgspec

from grader.record import Place
from grader.sandbox.compiling.dependence import Dependence
from grader.sandbox.host import incidents
from grader.sandbox.host.incidents import Incident, Stop
from grader.sandbox.host.remote import Remote
from grader.sandbox.host.startup import JUNK, Job
from grader.sandbox.protocol.messages import KERNEL, Raised
from grader.text import shorten

# Of the time limit. Code is interrupted there, as Jupyter would, and the notebook keeps its state.
_INTERRUPTED_AT = 0.9
_MOST_CRASHES = 10
_LIMITS_FOR_ALL_CELLS = 20
_MOST_NOTES = 6


class Kernel:
    """One student's notebook in the sandbox. A cell is given as the range of its lines."""

    def __init__(self, remote: Remote, job: Job) -> None:
        self.notes: list[str] = []  # on the cells that failed
        self.is_secret = False  # a hidden test has run, so nothing more is noted
        self._remote, self._job = remote, job
        self.program = next(iter(job.programs.values()))
        self._shortened: dict[range, list[int]] = {}  # what may run again of each cell that hung or crashed
        self._refused: list[int] = []  # the statements that wanted a file, a library, the network or a process
        self._asked: set[str] = set()
        self._crashes = 0
        self._seconds_in_cells = 0.0
        self._given_up_at: Place | None = None

    def is_intact(self) -> bool:
        """Whether the process is still the one that `restart` began."""
        with self.aside():
            return self._ask("begin") is True
        return False

    def restart(self) -> None:
        """Go on in a new process, in which no cell has run."""
        self._remote.restart()
        self.is_intact()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Give a block its own time, and keep whatever goes wrong in it from the running check."""
        trace = self._remote.trace
        inner = self._remote.begin_case()
        try:
            with suppress(Stop, Exception):
                yield
        finally:
            renewed = self._remote.begin_case()
            self._remote.trace = trace
            trace.lost = trace.lost or inner.lost or renewed.lost
        if trace.lost:
            self._remote.stop(JUNK)

    @contextmanager
    def limited(self) -> Iterator[None]:
        """Let student code run in a block. If that has to be interrupted, the running check ends as a timeout."""
        trace, was_interrupted = self._remote.trace, False
        self._ask("allow", _INTERRUPTED_AT * self._job.seconds)
        try:
            yield
        finally:
            with self.aside():
                was_interrupted = self._ask("allow", 0) is True
            if was_interrupted:
                places = trace.stop.traceback if trace.stop else []
                summary = f"Your code did not finish within the limit of {self._job.seconds:g} s."
                trace.stop = Incident("timeout", summary, "", places)
        if was_interrupted and trace.stop:
            raise Stop(trace.stop)

    def run_cell(self, lines: range) -> bool:
        """Run a cell up to its first error, and say whether the process has lived.

        From a statement that hangs or crashes on, the cell is left out the next time.
        """
        statements = self._shortened.get(lines, self._statements(lines))
        if not statements or any(fault.place.line in lines for fault in self.program.faults):
            return True
        if self._crashes >= _MOST_CRASHES or self._seconds_in_cells > _LIMITS_FOR_ALL_CELLS * self._job.seconds:
            self._given_up_at = self._given_up_at or self._place(statements[0])
            return True
        failures: dict[int, Raised] = {}
        reached, has_lived, before = statements[0], False, self._job.patience.spent
        with self.aside():
            trace = self._remote.trace
            with self.limited():
                for reached in statements:
                    if raised := msgspec.convert(self._ask("run", reached), Raised | None):
                        failures[reached] = raised
                        if not _may_be_our_lack(raised):
                            break
                has_lived = True
        self._seconds_in_cells += self._job.patience.spent - before
        if trace.stop or not has_lived:
            self._shortened[lines] = [index for index in statements if index < reached]
            self._crashes += not has_lived
            self._note(reached, (trace.stop or JUNK).summary)
            return has_lived
        for index, raised in failures.items():
            if _may_be_our_lack(raised):
                self._refused.append(index)
            self._note(index, self._explained(raised))
        return True

    def doubt(self) -> str:
        """Why a failed check may be our doing: it needs a cell that could not be run here. Or ""."""
        advice = "Run the work yourself, and override the mark."
        if self._given_up_at:
            return f"So many cells hung or crashed that the rest were left out, from {self._given_up_at} on. {advice}"
        dependence = Dependence(self._job.programs) if self._refused else None
        for index in self._refused:
            assert dependence
            affected = dependence.affected_by(dependence.set_by((self.program.name, index)), set())
            if missed := sorted(affected & self._asked):
                place = self._place(index)
                return (
                    f"A check failed, and {missed[0]} depends on a cell that could not be run here ({place}). {advice}"
                )
        return ""

    def names(self) -> set[str]:
        """The notebook's globals, other than the functions, classes and modules that tests left behind."""
        return set(self._ask("names"))

    def value(self, name: str) -> Any:
        """The value of a global. Raises AttributeError if there is none."""
        self._asked.add(name)
        return self._remote.operate(self._remote.objects.named(name), "value")

    def same_as(self, name: str, others: list[str]) -> str:
        """Which of the other globals is the very same object as this one; or ""."""
        found = self._ask("same_as", name, others)
        return found if type(found) is str and found in others else ""

    def random_states(self, names: list[str] | None = None) -> dict[str, str]:
        """The states of these global generators, or of those that were seeded."""
        return msgspec.convert(self._ask("random_states", names), dict[str, str])

    def set_random_states(self, states: dict[str, str]) -> None:
        """Set global generators."""
        self._ask("set_random_states", states)

    def bind(self, name: str, value: Any, *, in_place: bool = False) -> None:
        """Set a global, or with `in_place` change the object that it names."""
        self._ask("refill" if in_place else "bind", name, value)

    def unbind(self, name: str) -> None:
        """Delete a global."""
        self._ask("unbind", name)

    def restore(self, name: str) -> None:
        """Undo what `bind` and `unbind` did to a global."""
        self._ask("restore", name)

    def import_for(self, lines: range) -> None:
        """Run the imports of a public test's cell, on which later cells may rely."""
        for index in self._statements(lines, lambda node: isinstance(node, ast.Import | ast.ImportFrom)):
            node: Any = self.program.nodes[index]
            self._ask("define", [each.asname or each.name.partition(".")[0] for each in node.names], [index])

    def define(self, name: str, lines: range) -> bool:
        """Run the definitions of a name in a public test's cell, and say whether it has any."""
        statements = self._statements(lines, lambda node: _defined_by(node) == name)
        self._ask("define", [name], statements)
        return bool(statements)

    def _statements(self, lines: range, is_wanted: Callable[[ast.stmt], bool] = lambda _: True) -> list[int]:
        return [index for index in self.program.statements_in(lines) if is_wanted(self.program.nodes[index])]

    def _ask(self, method: str, *args: Any) -> Any:
        return self._remote.operate(self._remote.objects.named(KERNEL), "method", method, *args)

    def _place(self, index: int) -> Place:
        return self.program.source.place(self.program.statements[index].line)

    def _explained(self, raised: Raised) -> str:
        incident = incidents.from_exception(raised, [])
        if incident.exception:
            return f"{shorten(incident.detail, 300).rstrip('.: ')}. {incidents.advice_on(raised)}".strip()
        return incident.summary

    def _note(self, index: int, said: str) -> None:
        note = f"{self._place(index)}: this cell failed here, and the later cells were run. {said}"
        if not self.is_secret and note not in self.notes and len(self.notes) < _MOST_NOTES:
            self.notes.append(note)


def _may_be_our_lack(raised: Raised) -> bool:
    """Whether a statement may have worked where it was written. The rest of its cell then runs."""
    return incidents.was_denied_access(raised) or "builtins.ModuleNotFoundError" in raised.bases


def _defined_by(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return name
    return ""

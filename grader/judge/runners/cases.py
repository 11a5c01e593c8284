"""Run collected test cases one after another on one piece of work, and keep the verdict on each."""

import contextlib
import functools
import inspect
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pytest

from grader.course.model import Exercise
from grader.digests import digest
from grader.judge.baseline import PlannedCheck, plan_check
from grader.judge.case_names import CaseName, case_name, check_id_for, check_of
from grader.judge.checks.context import CheckContext
from grader.judge.diagnosis.samples import Sample, ask, cells_of, samples_in
from grader.judge.diagnosis.sketches import Outcome
from grader.judge.outcomes import CaseResult, Outcomes, Run, all_passed, module_name
from grader.judge.runners.absent_variables import AbsentVariables
from grader.judge.runners.items import FIGURE_PREFIX, Item, Runner
from grader.judge.runners.process_state import set_watchdog
from grader.judge.runners.randomness import Seeds
from grader.judge.verdicts import SKIPS, FinishedCase, judge_case
from grader.record import Figure, Panel
from grader.sandbox import Remote, Stop, Trace, fix_randomness, pack_plain

_RETURNS_A_VALUE = (
    "returns a value. pytest takes no notice of it, so any work would pass. "
    "Use `assert`, or `expect.partial` for a part of the points."
)
_OUT_OF_SIGHT = (
    "The code changes the `{}` that a check gave it, which the reference does not, and which no check can see. "
    "Read the code, and set the mark if that matters."
)


def needing_changes(case: str) -> str:
    """The permission of a case that the reference passes only if it sees what the code did to its copy of an object."""
    return f"show changed copies to {case}"


_NOT_TRUSTED = (
    "{check} failed at an operator on the student's own object, which it never uses on the reference's. "
    "Run the work yourself, and override the mark."
)
_NOT_COMPARED = (
    "{check} took two of the student's objects to differ that their own `==` calls equal, since it never asks the "
    "reference's. Run the work yourself, and override the mark."
)


class CaseRunner:
    """Runs the test cases on one piece of work, and builds the `Run` that says how they ended.

    A `Suite` makes one for each run, and hands it each test module's cases along with the `Runner` that can call them.
    Without a plan, this is the reference's run, which makes the plan.
    """

    def __init__(
        self,
        exercise: Exercise,
        remote: Remote,
        context: CheckContext,
        plan: dict[str, PlannedCheck] | None,
        figures: bool,
        stop_at_failure: bool,
    ) -> None:
        self.run = Run({} if plan is None else plan)
        self.seeds = Seeds()
        self.variables = AbsentVariables(remote)
        self.stopped = False
        self.unreached: Mapping[CaseName, set[str]] = {}  # as in `RunRequest`
        self.renew_folders: Callable[[], None] = lambda: None
        self.renew_memory: Callable[[], None] = lambda: None
        self._cases: dict[CaseName, FinishedCase] = {}
        self._broken: dict[str, FinishedCase] = {}
        self._figure_failures: dict[str, FinishedCase] = {}
        self._asked: dict[str, tuple[list[Outcome | None], Sequence[Sample]]] = {}
        self._settled: dict[int, CaseResult] = {}  # by the id of the finished case
        self._is_reference = plan is None
        self._plain = Outcomes(exercise, remote, context, self.run.checks, is_reference=self._is_reference)
        self._seconds_for_the_check = 10 + 5 * exercise.limits.seconds
        self._remote = remote
        self._context = context
        self._figures = figures
        self._stop_at_failure = stop_at_failure
        remote.next_seed = self.seeds.take
        context.scratch = remote.scratch

    @contextlib.contextmanager
    def at_top_level(self) -> Iterator[None]:
        """Guard the import of a test module. It may call student code there; if that fails, all its checks do."""
        if self._context.hidden:
            self._settle_public_cases()
        fix_randomness(self._context.seed_for("import"))
        trace = self._begin("import")
        self._remote.importing = True
        try:
            yield
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            if not self._remote.importing:
                raise
            self._broken[module_name(hidden=self._context.hidden)] = judge_case([error], trace)
            self.stopped = self._stop_at_failure
        finally:
            self._remote.importing = False
            self.run.used_at_top_level |= trace.used

    def refuse(self, complaint: str) -> None:
        """Refuse the course for what the running test does. If only a student's work shows it, hold that mark."""
        said = f"{check_of(self._context.case) or 'a test module'} {complaint}"
        if self._is_reference:
            self.run.refusal = self.run.refusal or said
        else:
            self.run.held = self.run.held or f"The course needs mending: {said}"

    @property
    def lost_points(self) -> bool:
        """Whether anything has failed so far."""
        return bool(self._broken) or any(case.status != "passed" for case in self._cases.values())

    def look_for_unseen_changes(self) -> None:
        """Find whether the code, or a check, has changed a value in a way that the other could not see."""
        self.run.saw_changed_copies = self._remote.showed_changes
        if self._remote.has_shared_values:
            with contextlib.suppress(Stop):
                self._begin("changes")
                self.run.diverged = self._remote.has_diverged()
        if (kind := self._remote.copies.doubtful) and any(case.share for case in self._cases.values()):
            self.run.held = self.run.held or _OUT_OF_SIGHT.format(kind)

    def ask_samples(self, samples: Mapping[str, Sequence[Sample]]) -> None:
        """Make some more calls of the functions that failed, for the diagnosis. No verdict depends on them."""
        self._begin("samples")
        self._asked = {
            name: (outcomes, samples[name]) for name, outcomes in ask(self._remote, samples, self._cases).items()
        }

    def finish(self) -> Run:
        """Return the run as plain data. The student's process must have ended."""
        self.run.calls = samples_in(self._cases) if self._is_reference else []
        self.run.sample_cells = {name: cells_of(*asked) for name, asked in self._asked.items()}
        self.run.cases = self._outcomes(self._cases)
        self.run.broken = self._outcomes(self._broken)
        self.run.figure_failures = self._outcomes(self._figure_failures) if self._is_reference else {}
        return self.run

    def _settle_public_cases(self) -> None:
        """Write their feedback now. Student code may still hold their values, and could put hidden inputs in them."""
        if self.lost_points:
            set_watchdog(0)
            self.renew_memory()
            with self._remote.silent():
                finished = [*self._cases.items(), *self._broken.items()]
                self._settled = {id(case): self._plain.of(name, case) for name, case in finished}

    def _outcomes(self, cases: dict[str, FinishedCase]) -> dict[str, CaseResult]:
        found = {name: self._settled.get(id(case)) or self._plain.of(name, case) for name, case in cases.items()}
        cases.clear()  # their tracebacks tie large results into cycles, which would wait for the collector
        return found

    def run_items(self, runner: Runner, items: list[Item]) -> None:
        """Run one module's tests, and then draw its figures."""
        if stop := self._remote.trace.stop:
            self._remote.stop(stop)
        self._remote.importing = False
        figures = [item for item in items if item.name.startswith(FIGURE_PREFIX)]
        tests = [item for item in items if not item.name.startswith(FIGURE_PREFIX)]
        queue = tests + (figures if self._figures and not self._context.hidden else [])
        public_tests = set(self.run.collected)
        counts: Counter[str] = Counter()
        for position, item in enumerate(queue, 1):
            following = queue[position] if position < len(queue) else None
            if position > len(tests):
                self._draw(runner, item, following)
                continue
            check_id = check_id_for(item.name, public_tests)
            self._run_case(runner, check_id, counts[check_id], item, following)
            counts[check_id] += 1
            if self.stopped:
                break
        self.run.collected.update(counts)

    def _run_case(self, runner: Runner, check_id: str, number: int, item: Item, following: Item | None) -> None:
        if self._is_reference and check_id not in self.run.checks:
            self.run.checks[check_id] = plan_check(check_id, item, self._context.hidden)
        check = self.run.checks.get(check_id)
        name = case_name(check_id, number)
        if not check or (not self._is_reference and number < check.collected and number not in check.cases):
            return self._skip(runner, following)
        needed = [self.run.checks[each] for each in check.needs if each in self.run.checks]
        if failed := next((each for each in needed if not all_passed(each, self._cases)), None):
            self._cases[name] = FinishedCase("blocked", Trace(), f"This needs “{failed.title}” to pass first.")
            return self._skip(runner, following)
        if name in self.unreached:
            self._cases[name] = FinishedCase("passed", Trace(used=self.unreached[name]), share=1)
            return self._skip(runner, following)
        self._context.metric = None
        trace = self._begin(name)
        if not inspect.iscoroutinefunction(item.function):
            item.function = self._refusing_a_result(item.function)
        errors = runner.run(item, following)
        self.variables.note_reading(errors)
        if self._is_reference:
            case = self._plan_case(check, number, item, errors, trace)
        else:
            case = judge_case(errors, trace, check.skipped_subtests.get(number, 0))
        self._cases[name] = case
        if (self._is_reference or self.unreached) and trace.calls:
            self.run.first_calls[name] = digest(pack_plain((trace.calls[0].args, trace.calls[0].kwargs)))
        if trace.withheld and case.status == "failed" and isinstance(case.error, TypeError):
            self.run.held = self.run.held or _NOT_TRUSTED.format(check=check_id)
        if self._remote.has_an_equal_pair(trace):
            self.run.held = self.run.held or _NOT_COMPARED.format(check=check_id)
        self.run.flooded |= trace.flooded and not check.hidden
        self.run.scored_on_mutated_input |= self._remote.mutated_input and case.share > 0
        if case.status == "passed":
            self.run.metric = self._context.metric or self.run.metric
        else:
            case.label = item.label()
            self.stopped = self._stop_at_failure
        return None

    def _refusing_a_result(self, test: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(test)
        def run(*args: Any, **kwargs: Any) -> Any:
            self.variables.require(kwargs.values())
            if (result := test(*args, **kwargs)) is not None:
                self.refuse(_RETURNS_A_VALUE)
            return result

        return run

    def _plan_case(
        self, check: PlannedCheck, number: int, item: Item, errors: list[BaseException], trace: Trace
    ) -> FinishedCase:
        check.collected = number + 1
        case = judge_case(errors, trace, allowed_skips=len(errors))
        in_subtest = [each for each in errors if each.__dict__.get("in_subtest")]
        expected_to_fail = case.status != "passed" and any(mark.name == "xfail" for mark in item.marks)
        if expected_to_fail or any(isinstance(each, SKIPS) and each not in in_subtest for each in errors):
            return FinishedCase("passed", trace)  # it counts for nobody
        check.cases.append(number)
        if case.skips:
            check.skipped_subtests[number] = case.skips
        return case

    def _draw(self, runner: Runner, item: Item, following: Item | None) -> None:
        if any(case.status == "timeout" for case in [*self._cases.values(), *self._figure_failures.values()]):
            return self._skip(runner, following)  # a picture is not worth waiting for again
        panels: list[Panel] = []
        draw, name = item.function, f"{item.name} {item.label()}".strip()
        item.function = functools.wraps(draw)(lambda **fixtures: panels.extend(draw(**fixtures)))
        trace = self._begin(name)
        case = judge_case(runner.run(item, following), trace)
        if case.status == "passed":
            title = (draw.__doc__ or name.removeprefix(FIGURE_PREFIX)).strip().partition("\n")[0]
            self.run.figures[name] = Figure(title, panels, [])
        else:
            self._figure_failures[name] = case
        return None

    def _skip(self, runner: Runner, following: Item | None) -> None:
        trace = self._remote.begin_case()  # a fixture's teardown may call the student's code
        runner.skip(following)
        if trace.lost:
            raise trace.lost

    def _begin(self, name: str) -> Trace:
        self._context.case = name
        self._remote.needs_changes = needing_changes(name) in self._remote.objects.profile.permissions
        self.seeds.begin(name)
        set_watchdog(self._seconds_for_the_check)
        self.renew_memory()
        self.renew_folders()
        return self._remote.begin_case()

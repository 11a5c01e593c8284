"""Runs one piece of work through one exercise's test modules: the public one, then the hidden one."""

import contextlib
import functools
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from types import FrameType

import pytest
from msgspec import Struct

from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, Exercise
from grader.judge.direct import DirectRunner, direct_items
from grader.judge.fixtures import SITTING
from grader.judge.items import FIGURE_PREFIX, Item, Runner
from grader.judge.memory import memory_limit
from grader.judge.modules import CourseModules
from grader.judge.optional import optional_lines
from grader.judge.patches import Patches
from grader.judge.plan import PlannedCheck, plan_check
from grader.judge.randomness import Seeds, fix_hypothesis
from grader.judge.reach import complaint_about_call
from grader.judge.session import WarmSession, plugins_for
from grader.judge.sitting import Sitting
from grader.judge.surroundings import environment_restored, set_watchdog, undisturbed
from grader.judge.verdicts import SKIPS, Case, judge_case
from grader.record import Figure, Metric, Panel, Source
from grader.sandbox.libraries import import_quietly
from grader.sandbox.program import Program, library_imports
from grader.sandbox.proxies import student_module
from grader.sandbox.remote import Call, Remote, Trace
from grader.sandbox.seeding import fix_randomness


class Run(Struct):
    """What happened. A case is named by its check's id and its number: `test_shapes#0`."""

    checks: dict[str, PlannedCheck]
    cases: dict[str, Case] = {}
    broken: dict[bool, Case] = {}  # a test module that failed at its top level, by whether it is the hidden one
    collected: dict[str, int] = {}
    figures: dict[str, Figure] = {}
    figure_failures: dict[str, Case] = {}
    notes: list[str] = []
    metric: Metric | None = None
    flooded: bool = False
    in_doubt: bool = False  # a case earned points after the code had changed an argument that it should only read
    out_of_reach: str = ""  # in the reference's run: what a test did that student code would never notice

    def passed(self, check: PlannedCheck) -> bool:
        return all((case := self.cases.get(f"{check.id}#{n}")) and case.status == "passed" for n in check.cases)

    def keep_only_points_of(self, other: "Run") -> None:
        self.broken = other.broken | self.broken
        for name in [name for name, case in self.cases.items() if case.share]:
            if name not in other.cases:
                del self.cases[name]
            elif other.cases[name].status != "passed" and other.cases[name].share <= self.cases[name].share:
                self.cases[name] = other.cases[name]
                self.metric = other.metric


class Examiner:
    def __init__(self, exercise: Exercise, sessions: dict[frozenset[str], WarmSession]) -> None:
        self.exercise = exercise
        self.modules = CourseModules(exercise)
        self._sessions = sessions
        texts = list(self.modules.texts.values())
        self._plugins = plugins_for(texts)
        self.patches = Patches(texts)
        self._uses_environment = any("environ" in text for text in texts)
        self._sets_seeds = any("seed" in text and "random" in text for text in texts)
        self._uses_hypothesis = any("from hypothesis" in text or "import hypothesis" in text for text in texts)
        self._files = [path for name in (PUBLIC_CHECKS, HIDDEN_CHECKS) if (path := exercise.folder / name).is_file()]

    def run(
        self,
        remote: Remote,
        sitting: Sitting,
        plan: dict[str, PlannedCheck] | None,
        *,
        hidden: bool,
        figures: bool = True,
        stop_at_failure: bool = False,
    ) -> Run:
        """Without a plan, this is the reference's run, and makes one."""
        attempt = _Attempt(self.exercise, remote, sitting, plan, figures, stop_at_failure)
        student = student_module(self.exercise.id, remote, lambda: remote.objects.precedent, self._is_optional)
        if plan is None:
            remote.on_call = lambda call: attempt.vet_call(call, self.patches.in_force(student, remote.libraries))
        with contextlib.ExitStack() as stack:
            stack.enter_context(undisturbed(self.exercise.folder, remote))
            if self._uses_environment:
                stack.enter_context(environment_restored())
            if self._uses_hypothesis:
                fix_hypothesis()
            if self._sets_seeds:
                stack.enter_context(attempt.seeds.following_the_tests())
            stack.enter_context(self.patches.undone())
            stack.enter_context(self.modules.afresh(student))
            remote.load()  # first, or the processes that it starts would inherit the limit
            attempt.renew_memory = stack.enter_context(memory_limit(self.exercise.limits.memory_mb))
            attempt.run.notes += remote.notes(discreet=".csv" in sitting.texts)
            attempt.run.flooded = remote.trace.flooded
            session = None
            for path in self._files:
                sitting.hidden = path.name == HIDDEN_CHECKS
                if attempt.stopped or (sitting.hidden and not hidden):
                    break
                with attempt.at_top_level():
                    if self.modules.conftests:
                        session = session or self._fresh_session(stack)
                    module = self.modules.run(path)
                    if not session and (items := direct_items(path, module)) is not None:
                        attempt.run_items(DirectRunner(sitting), items)
                        continue
                    runner = session or self._warm_session()
                    runner.config.stash[SITTING] = sitting
                    with runner.collected(path, module) as items:
                        attempt.run_items(runner, items)
        attempt.run.notes += sitting.notes
        return attempt.run

    def import_ahead(self, libraries: Collection[str], *, hidden: bool) -> None:
        """Import what the exercise's own modules will want of these libraries."""
        own = (
            Program("", Source("", text))
            for path, text in self.modules.texts.items()
            if path.parent == self.exercise.folder and (hidden or path.name != HIDDEN_CHECKS)
        )
        with warnings.catch_warnings(action="ignore"):
            import_quietly(library_imports(own, libraries))

    def _is_optional(self, asking: FrameType) -> bool:
        source = self.modules.texts.get(Path(asking.f_code.co_filename), "")
        return asking.f_lineno in optional_lines(source, self.exercise.id)

    def _fresh_session(self, stack: contextlib.ExitStack) -> WarmSession:
        """A conftest.py can hold state and hooks of any kind, so nothing is kept for the next student."""
        conftests = [self.modules.run(path) for path in self.modules.conftests]
        session = WarmSession(self.exercise.folder.parent, self._plugins, conftests)
        return stack.enter_context(contextlib.closing(session))

    def _warm_session(self) -> WarmSession:
        if self._plugins not in self._sessions:
            self._sessions[self._plugins] = WarmSession(self.exercise.folder.parent, self._plugins)
        return self._sessions[self._plugins]


class _Attempt:
    def __init__(
        self,
        exercise: Exercise,
        remote: Remote,
        sitting: Sitting,
        plan: dict[str, PlannedCheck] | None,
        figures: bool,
        stop_at_failure: bool,
    ) -> None:
        self.run = Run({} if plan is None else plan)
        self.seeds = Seeds()
        self.stopped = False
        self.renew_memory: Callable[[], None] = lambda: None
        self._planning = plan is None
        self._patience = 10 + 5 * exercise.limits.seconds
        self._remote = remote
        self._sitting = sitting
        self._figures = figures
        self._stop_at_failure = stop_at_failure
        remote.next_seed = self.seeds.take
        sitting.scratch = remote.scratch

    @contextlib.contextmanager
    def at_top_level(self) -> Iterator[None]:
        """A test module may call the student's code while it is imported; if that fails, all its checks do."""
        fix_randomness(self._sitting.seed_for("import"))
        trace = self._begin("import")
        self._remote.importing = True
        try:
            yield
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            if not self._remote.importing:
                raise
            self.run.broken[self._sitting.hidden] = judge_case([error], trace)
            self.stopped = self._stop_at_failure
        finally:
            self._remote.importing = False

    def vet_call(self, call: Call, patched: list[str]) -> None:
        if not self.run.out_of_reach and (complaint := complaint_about_call(call, patched)):
            self.run.out_of_reach = f"{self._sitting.case.rpartition('#')[0] or 'a test module'} {complaint}"

    def run_items(self, runner: Runner, items: list[Item]) -> None:
        if stop := self._remote.trace.stop:
            self._remote.stop(stop)
        self._remote.importing = False
        figures = [item for item in items if item.name.startswith(FIGURE_PREFIX)]
        tests = [item for item in items if not item.name.startswith(FIGURE_PREFIX)]
        queue = tests + (figures if self._figures and not self._sitting.hidden else [])
        earlier = set(self.run.collected)
        counts: Counter[str] = Counter()
        for position, item in enumerate(queue, 1):
            following = queue[position] if position < len(queue) else None
            if position > len(tests):
                self._draw(runner, item, following)
                continue
            check_id = f"hidden::{item.name}" if item.name in earlier else item.name
            self._run_case(runner, check_id, counts[check_id], item, following)
            counts[check_id] += 1
            if self.stopped:
                break
        self.run.collected.update(counts)

    def _run_case(self, runner: Runner, check_id: str, number: int, item: Item, following: Item | None) -> None:
        if self._planning and check_id not in self.run.checks:
            self.run.checks[check_id] = plan_check(check_id, item, self._sitting.hidden)
        check = self.run.checks.get(check_id)
        name = f"{check_id}#{number}"
        if not check or (not self._planning and number < check.collected and number not in check.cases):
            return self._pass_over(runner, following)
        needed = [self.run.checks[each] for each in check.needs if each in self.run.checks]
        if failed := next((each for each in needed if not self.run.passed(each)), None):
            self.run.cases[name] = Case("blocked", Trace(), f"This needs “{failed.title}” to pass first.")
            return self._pass_over(runner, following)
        self._sitting.metric = None
        trace = self._begin(name)
        errors = runner.run(item, following)
        if self._planning:
            case = self._plan_case(check, number, item, errors, trace)
        else:
            case = judge_case(errors, trace, check.skipped_subtests.get(number, 0))
        self.run.cases[name] = case
        self.run.flooded |= trace.flooded and not check.hidden
        self.run.in_doubt |= self._remote.meddled and case.share > 0
        if case.status == "passed":
            self.run.metric = self._sitting.metric or self.run.metric
        else:
            case.label = item.label()
            self.stopped = self._stop_at_failure
        return None

    def _plan_case(
        self, check: PlannedCheck, number: int, item: Item, errors: list[BaseException], trace: Trace
    ) -> Case:
        check.collected = number + 1
        case = judge_case(errors, trace, allowed_skips=len(errors))
        in_subtest = [each for each in errors if each.__dict__.get("in_subtest")]
        expected_to_fail = case.status != "passed" and any(mark.name == "xfail" for mark in item.marks)
        if expected_to_fail or any(isinstance(each, SKIPS) and each not in in_subtest for each in errors):
            return Case("passed", trace)  # it counts for nobody
        check.cases.append(number)
        if case.skips:
            check.skipped_subtests[number] = case.skips
        return case

    def _draw(self, runner: Runner, item: Item, following: Item | None) -> None:
        if any(case.status == "timeout" for case in [*self.run.cases.values(), *self.run.figure_failures.values()]):
            return self._pass_over(runner, following)  # a picture is not worth waiting for again
        panels: list[Panel] = []
        draw, name = item.function, f"{item.name} {item.label()}".strip()
        item.function = functools.wraps(draw)(lambda **fixtures: panels.extend(draw(**fixtures)))
        trace = self._begin(name)
        case = judge_case(runner.run(item, following), trace)
        if case.status == "passed":
            title = (draw.__doc__ or name.removeprefix(FIGURE_PREFIX)).strip().partition("\n")[0]
            self.run.figures[name] = Figure(title, panels, [])
        else:
            self.run.figure_failures[name] = case
        return None

    def _pass_over(self, runner: Runner, following: Item | None) -> None:
        trace = self._remote.begin_case()  # a fixture's teardown may call the student's code
        runner.pass_over(following)
        if trace.lost:
            raise trace.lost

    def _begin(self, name: str) -> Trace:
        self._sitting.case = name
        self.seeds.begin(name)
        set_watchdog(self._patience)
        self.renew_memory()
        return self._remote.begin_case()

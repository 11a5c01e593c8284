"""Runs one piece of work through one exercise's test modules: the public one, then the hidden one.

Nothing that the checks change may reach the next student. So they run in a process that is then thrown away, unless
they are known to change nothing.
"""

import contextlib
import functools
import io
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from types import FrameType, ModuleType

from msgspec import Struct

from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, Exercise
from grader.judge.baseline import PlannedCheck
from grader.judge.checks.context import CheckContext
from grader.judge.checks.fixtures import CONTEXT
from grader.judge.outcomes import Run
from grader.judge.refusals.file_use import FileUse
from grader.judge.refusals.patches import Patches
from grader.judge.refusals.unsupported import complaint_about_texts
from grader.judge.runners.cases import CaseRunner
from grader.judge.runners.direct import DirectRunner, direct_items
from grader.judge.runners.isolation import in_own_process
from grader.judge.runners.memory_limit import memory_limit
from grader.judge.runners.modules import CourseModules
from grader.judge.runners.optional import optional_lines
from grader.judge.runners.process_state import isolate_process_state
from grader.judge.runners.randomness import fix_hypothesis
from grader.judge.runners.session import WarmSession, plugins_for
from grader.judge.shortage import shortage
from grader.record import Source
from grader.sandbox import (
    CAN_FORK,
    ForkServerClient,
    Job,
    Program,
    ReferenceProfile,
    Remote,
    import_quietly,
    libraries_to_preload,
    library_imports,
    student_module,
)


class RunRequest(Struct, kw_only=True):
    """One run of the checks. The reference's has no plan and no precedent, and makes them."""

    job: Job
    context: CheckContext
    hidden: bool
    no_code: str
    plan: dict[str, PlannedCheck] | None = None
    profile: ReferenceProfile | None = None
    unwritten: Collection[str] = ()
    figures: bool = True
    stop_at_failure: bool = False
    on_copies: bool = False  # changes to arguments that the reference only reads are not copied back


class _Needs(Struct):
    """What a run had to load. Later runs find it ready, and none of it is the course's own code at work."""

    imports: list[str]
    compiled: list[Path]
    session: bool


class Suite:
    """Runs the checks of one exercise."""

    def __init__(
        self, exercise: Exercise, forkservers: ForkServerClient, sessions: dict[frozenset[str], WarmSession]
    ) -> None:
        self.exercise = exercise
        self.modules = CourseModules(exercise)
        self._forkservers = forkservers
        self._sessions = sessions
        texts = list(self.modules.texts.values())
        self._plugins = plugins_for(texts)
        self._sets_seeds = any("seed" in text and "random" in text for text in texts)
        self._uses_hypothesis = any("from hypothesis" in text or "import hypothesis" in text for text in texts)
        self._files = [path for name in (PUBLIC_CHECKS, HIDDEN_CHECKS) if (path := exercise.folder / name).is_file()]
        self._needs: _Needs | None = None  # of the first run, so that they never depend on a classmate
        self._is_ready = False
        self._used_session = False

    def __reduce__(self) -> tuple[object, ...]:
        """Without fork, another process makes its own."""
        return Suite, (self.exercise, self._forkservers, {}), {"_needs": self._needs}

    def run(self, task: RunRequest) -> Run:
        if task.plan is not None and self._leaves_no_state:
            return self._run(task)
        self._forkservers.prepare(libraries_to_preload(library_imports(task.job.programs.values(), task.job.libraries)))
        self._get_ready()
        run, needs = in_own_process(functools.partial(self._run_alone, task, Path(tempfile.gettempdir())))
        self._needs = self._needs or needs
        return run

    def import_ahead(self, names: Collection[str], *, hidden: bool) -> None:
        """Import what the exercise's own modules will want of these libraries."""
        own = (
            Program("", Source("", text))
            for path, text in self.modules.texts.items()
            if path.parent == self.exercise.folder and (hidden or path.name != HIDDEN_CHECKS)
        )
        _import_silently(library_imports(own, names))

    @functools.cached_property
    def _leaves_no_state(self) -> bool:
        return self.modules.leave_no_state([*self._files, *self.modules.conftests])

    def _get_ready(self) -> None:
        if self._needs and not self._is_ready:
            self._is_ready = True
            _import_silently(self._needs.imports)
            for path in self._needs.compiled:
                self.modules.compile(path)
            if self._needs.session:
                self._warm_session()

    def _run_alone(self, task: RunRequest, temporary: Path) -> tuple[Run, _Needs]:
        """In the process that is thrown away."""
        self._get_ready()
        before = set() if self._needs else set(sys.modules)
        try:
            run = self._run(task) if task.plan is not None else self._run_reference(task, temporary)
        finally:
            if not CAN_FORK:  # so the nursery is this process's own
                self._forkservers.close()
        return run, self._needs or _Needs(
            [name for name in sys.modules if name not in before], self.modules.compiled, self._used_session
        )

    def _run_reference(self, task: RunRequest, temporary: Path) -> Run:
        """Also finds what the checks do that can't be graded."""
        files, patches = FileUse(self.exercise, temporary), Patches(list(self.modules.texts.values()))
        run = self._run(task, patches)
        texts = [self.modules.texts[path] for path in self.modules.compiled]
        if complaint := complaint_about_texts(texts, self.exercise.id):
            run.refusal = f"its checks {complaint}"
        elif files.shared:
            run.refusal = (
                f"its checks write and use {files.shared}, which all students' runs would share. Use `tmp_path`."
            )
        run.reads_outside = files.reads_outside or any("environ" in text or "getenv" in text for text in texts)
        run.patches_unseen = patches.may_have_missed_some()
        return run

    def _run(self, task: RunRequest, patches: Patches | None = None) -> Run:
        remote = Remote(self._forkservers.child, task.job, task.profile, task.unwritten, task.no_code)
        remote.on_copies = task.on_copies
        with contextlib.closing(remote):
            attempt = CaseRunner(self.exercise, remote, task.context, task.plan, task.figures, task.stop_at_failure)
            student = student_module(self.exercise.id, remote, lambda: remote.objects.profile, self._is_optional)
            if patches:
                remote.on_call = lambda call: attempt.vet_call(call, patches.in_force(student, remote.libraries))
                remote.objects.on_unanswerable = attempt.object_to
            self._run_modules(task, attempt, remote, student, patches)
            if attempt.lost_points:  # asked before the student's files are removed, which may have filled the disk
                lack = shortage(task.job.memory_mb, disk_was_full=remote.disk_was_full)
                attempt.run.held = lack or attempt.run.held or remote.doubt()
        run = attempt.finish()
        run.notes += task.context.notes
        run.profile = remote.objects.profile if task.plan is None else None
        return run

    def _run_modules(
        self, task: RunRequest, attempt: CaseRunner, remote: Remote, student: ModuleType, patches: Patches | None
    ) -> None:
        context = task.context
        with contextlib.ExitStack() as stack:
            stack.enter_context(isolate_process_state(self.exercise.folder, remote))
            if self._uses_hypothesis:
                fix_hypothesis()
            if self._sets_seeds:
                stack.enter_context(attempt.seeds.following_the_tests())
            if patches:
                patches.watch()
            stack.enter_context(self.modules.afresh(student))
            remote.load()  # first, or the processes that it starts would inherit the limit
            attempt.renew_memory = stack.enter_context(memory_limit(self.exercise.limits.memory_mb))
            attempt.run.notes += remote.notes(discreet=".csv" in context.texts)
            attempt.run.flooded = remote.trace.flooded
            session = None
            for path in self._files:
                context.hidden = remote.has_secrets = path.name == HIDDEN_CHECKS
                if attempt.stopped or (context.hidden and not task.hidden):
                    break
                with attempt.at_top_level():
                    if self.modules.conftests:
                        session = session or self._fresh_session(stack)
                    module = self.modules.run(path)
                    if not session and (items := direct_items(path, module)) is not None:
                        attempt.run_items(DirectRunner(context), items)
                        continue
                    runner = session or self._warm_session()
                    runner.config.stash[CONTEXT] = context
                    with runner.collected(path, module) as items:
                        attempt.run_items(runner, items)

    def _is_optional(self, asking: FrameType) -> bool:
        source = self.modules.texts.get(Path(asking.f_code.co_filename), "")
        return asking.f_lineno in optional_lines(source, self.exercise.id)

    def _fresh_session(self, stack: contextlib.ExitStack) -> WarmSession:
        """A conftest.py can hold state and hooks of any kind, so nothing is kept for the next student."""
        conftests = [self.modules.run(path) for path in self.modules.conftests]
        session = WarmSession(self.exercise.folder.parent, self._plugins, conftests)
        return stack.enter_context(contextlib.closing(session))

    def _warm_session(self) -> WarmSession:
        self._used_session = True
        if self._plugins not in self._sessions:
            self._sessions[self._plugins] = WarmSession(self.exercise.folder.parent, self._plugins)
        return self._sessions[self._plugins]


def _import_silently(modules: Iterable[str]) -> None:
    sink = io.StringIO()
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(sink), contextlib.redirect_stderr(sink):
        import_quietly(modules)

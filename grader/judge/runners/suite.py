"""Run one piece of work through one exercise's test modules: the public one, then the hidden one."""

import contextlib
import functools
import gc
import io
import sys
import tempfile
import warnings
from collections.abc import Collection, Iterable
from pathlib import Path
from types import FrameType, ModuleType

from msgspec import Struct

from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, Exercise
from grader.judge.baseline import PlannedCheck
from grader.judge.case_names import CaseName
from grader.judge.checks.context import CheckContext
from grader.judge.checks.fixtures import CONTEXT
from grader.judge.diagnosis.samples import Sample
from grader.judge.outcomes import Run
from grader.judge.refusals.callers import CheckCode
from grader.judge.refusals.guard import guarding, needs_guarding
from grader.judge.refusals.watch import ReferenceWatch
from grader.judge.runners.cases import CaseRunner
from grader.judge.runners.direct import DirectRunner, direct_items
from grader.judge.runners.evaluating import checks_eval
from grader.judge.runners.features import Feature, features_of
from grader.judge.runners.isolation import in_own_process
from grader.judge.runners.memory_limit import memory_limit
from grader.judge.runners.modules import CourseModules
from grader.judge.runners.optional import optional_lines
from grader.judge.runners.plots import PYPLOT, sharing_pyplot
from grader.judge.runners.process_state import isolate_process_state
from grader.judge.runners.randomness import make_hypothesis_deterministic
from grader.judge.runners.session import WarmSession, plugins_for
from grader.judge.runners.sharing import SPECIAL_METHODS, WORKING_FOLDER, SharedFolders
from grader.judge.shortage import shortage
from grader.record import Source
from grader.sandbox import (
    CAN_FORK,
    ForkServerClient,
    Job,
    Program,
    ReferenceProfile,
    Remote,
    attributes_at,
    import_quietly,
    is_subclass,
    library_imports,
    student_module,
)


class RunRequest(Struct, kw_only=True):
    """What one run of the checks needs. The reference's run has no `plan` and no `profile`: it makes them."""

    job: Job
    context: CheckContext
    hidden: bool  # whether to run the hidden checks too
    no_code: str  # if there is no Python file, what each check that needs it says
    plan: dict[str, PlannedCheck] | None = None
    profile: ReferenceProfile | None = None
    unwritten: Collection[str] = ()  # the functions and variables that are still as in the stub
    variables: Collection[str] = ()  # that the exercise asks for
    figures: bool = True
    private_data: bool = False  # notes must not quote the student's data
    stop_at_failure: bool = False
    permissions: set[str] = set()  # of `sharing.py`, for the reference's run; a profile has them for any other
    on_copies: bool = False  # changes to arguments that the reference only reads are not copied back
    thorough: bool = False  # far more containers are kept in step, at a cost in time
    samples: dict[str, list[Sample]] = {}  # by function, more calls to make of it if it fails
    unreached: dict[CaseName, set[str]] = {}  # for an edit: cases that pass unrun, and the globals of each


class _WarmUp(Struct):
    """What the first run had to load, for later runs to find ready. Loading it runs none of the course's code."""

    imports: list[str]
    compiled: list[Path]
    session: bool


class Suite:
    """Runs one exercise's test modules, on any number of pieces of work.

    An `ExerciseGrader` has one. For each piece of work it starts the student's process and imports the test modules
    afresh, and a new `CaseRunner` runs their cases into a `Run`. Nothing that the checks change may reach the next
    student, so all this happens in a process that is thrown away, unless the checks are known to change nothing.
    """

    def __init__(
        self, exercise: Exercise, forkservers: ForkServerClient, sessions: dict[frozenset[str], WarmSession]
    ) -> None:
        self.exercise = exercise
        self.modules = CourseModules(exercise)
        self._forkservers = forkservers
        self._sessions = sessions
        texts = list(self.modules.texts.values())
        self._plugins = plugins_for(texts)
        self._features = features_of(texts)
        self._files = [path for name in (PUBLIC_CHECKS, HIDDEN_CHECKS) if (path := exercise.folder / name).is_file()]
        self._warm_up: _WarmUp | None = None  # of the first run, so that they never depend on a classmate
        self._is_warm = False
        self._is_stateless: bool | None = None  # not known until the reference has run
        self._used_session = False

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the settings: where there is no fork, the process that is thrown away builds its own suite."""
        return Suite, (self.exercise, self._forkservers, {}), {"_warm_up": self._warm_up}

    def run(self, request: RunRequest) -> Run:
        """Run the checks on one piece of work."""
        if Feature.PLOTS in self._features and "matplotlib" in request.job.libraries:
            request.job.also_imports = [PYPLOT]
        if request.profile and not request.job.by_cell and self._leaves_no_state(request.profile):
            return self._run(request)
        folder = self._forkservers.prepare(request.job.preloaded)
        self._get_warm()
        for path in self._files:  # here, or the fork's work would be thrown away with it
            if CAN_FORK and (request.hidden or path.name != HIDDEN_CHECKS):
                with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                    self.modules.compile(path)  # the run itself reports a fault
        run, warm_up = in_own_process(
            functools.partial(self._run_isolated, request, Path(tempfile.gettempdir())), folder
        )
        self._warm_up = self._warm_up or warm_up
        return run

    @property
    def has_independent_cases(self) -> bool:
        """Whether no case uses what the code gave in another, so that some may be left out."""
        return not self.exercise.notebook and Feature.KEPT_RESULTS not in self._features

    def import_ahead(self, names: Collection[str], *, hidden: bool) -> None:
        """Import what the exercise's own modules will want of these libraries, lest a fork do so and throw it away."""
        beyond_numpy = [name for name in names if name != "numpy"]
        own = (
            Program("", Source("", text))
            for path, text in self.modules.texts.items()
            if path.parent == self.exercise.folder and (hidden or path.name != HIDDEN_CHECKS)
            if any(name in text for name in beyond_numpy)
        )
        count = len(sys.modules)
        _import_silently(library_imports(own, names))
        if len(sys.modules) > count:
            gc.freeze()  # or each full collection would go through all that a library holds

    def _leaves_no_state(self, profile: ReferenceProfile) -> bool:
        if self._is_stateless is None:
            imports = {name.rpartition(".")[2]: module for name, module in profile.modules.items()}
            self._is_stateless = self.modules.leave_no_state([*self._files, *self.modules.conftests], imports)
        return self._is_stateless

    def _get_warm(self) -> None:
        if self._warm_up and not self._is_warm:
            self._is_warm = True
            _import_silently(self._warm_up.imports)
            for path in self._warm_up.compiled:
                self.modules.compile(path)
            if self._warm_up.session:
                self._warm_session()

    def _run_isolated(self, request: RunRequest, temporary: Path) -> tuple[Run, _WarmUp]:
        """Run the checks, in the process that is thrown away."""
        self._get_warm()
        before = set() if self._warm_up else set(sys.modules)
        try:
            run = self._run(request) if request.plan is not None else self._run_reference(request, temporary)
        finally:
            if not CAN_FORK:  # so the fork servers are this process's own
                self._forkservers.close()
        return run, self._warm_up or _WarmUp(
            [name for name in sys.modules if name not in before], self.modules.compiled, self._used_session
        )

    def _run_reference(self, request: RunRequest, temporary: Path) -> Run:
        watch = ReferenceWatch(self.exercise, self.modules, temporary)
        run = self._run(request, watch)
        watch.finish(run)
        return run

    def _run(self, request: RunRequest, watch: ReferenceWatch | None = None) -> Run:
        remote = Remote(self._forkservers.child, request.job, request.profile, request.unwritten, request.no_code)
        remote.on_copies, remote.shows_logs = request.on_copies, Feature.LOGS in self._features
        permissions = remote.objects.profile.permissions
        permissions.update(dict.fromkeys(sorted(request.permissions)))
        remote.keeps_specials = SPECIAL_METHODS in permissions
        if request.thorough:
            remote.be_thorough()
        with contextlib.closing(remote):
            cases = CaseRunner(
                self.exercise, remote, request.context, request.plan, request.figures, request.stop_at_failure
            )
            cases.renew_folders = SharedFolders(remote, permissions).renew
            cases.variables.names = request.variables
            cases.unreached = request.unreached
            students = self._stand_ins(request.job, remote)
            with self._by_cell(request, cases, remote, students):
                self._run_modules(request, cases, remote, students, watch)
            if cases.lost_points:  # asked before the student's files are removed, which may have filled the disk
                machine_fault = shortage(request.job.memory_mb, disk_was_full=remote.disk_was_full)
                cases.run.held = machine_fault or cases.run.held or remote.globals.doubt()
        run = cases.finish()
        run.notes += request.context.notes
        run.seconds = request.job.patience.spent
        run.profile = remote.objects.profile if request.plan is None else None
        return run

    def _by_cell(
        self, request: RunRequest, cases: CaseRunner, remote: Remote, students: list[ModuleType]
    ) -> contextlib.AbstractContextManager[None]:
        """Within this block, a notebook's tests run at their cells."""
        if not request.job.by_cell:
            return contextlib.nullcontext()
        from grader.judge.notebook.session import Session

        session = Session(remote, request.job, self._given_notebook, students[0], is_reference=request.plan is None)
        return session.opened(cases, self.modules.texts.values())

    @functools.cached_property
    def _given_notebook(self) -> Source:
        return solutions.stub(self.exercise)[".py"]

    def _stand_ins(self, job: Job, remote: Remote) -> list[ModuleType]:
        """What the checks import in place of the student's module, or of each module of a package."""
        prefixes = {name: f"{name}." for name in job.package.modules} if job.package else {self.exercise.id: ""}
        return [student_module(name, remote.globals, self._is_optional, prefix) for name, prefix in prefixes.items()]

    def _run_modules(
        self,
        request: RunRequest,
        cases: CaseRunner,
        remote: Remote,
        students: list[ModuleType],
        watch: ReferenceWatch | None,
    ) -> None:
        context = request.context
        with contextlib.ExitStack() as stack:
            stack.enter_context(isolate_process_state(self.exercise.folder, remote))
            if Feature.HYPOTHESIS in self._features:
                make_hypothesis_deterministic()
            if Feature.SEEDS in self._features:
                stack.enter_context(cases.seeds.following_the_tests())
            if watch:
                watch.start(students, remote, cases.refuse)
            if needs_guarding(request.profile):
                stack.enter_context(guarding(CheckCode(self.exercise.folder.parent), remote, cases.refuse))
            if PYPLOT in request.job.also_imports:
                stack.enter_context(sharing_pyplot(remote))
            patchable = watch.patchable(remote) if watch else attributes_at(remote.objects.profile.patched)
            shares_its_folder = WORKING_FOLDER in remote.objects.profile.permissions
            if patchable or shares_its_folder or Feature.ENVIRONMENT in self._features:
                remote.follow(patchable)
            stack.enter_context(self.modules.afresh(students, **self._built_ins(remote)))
            remote.load()  # first, or the processes that it starts would inherit the limit
            cases.renew_memory = stack.enter_context(memory_limit(self.exercise.limits.memory_mb))
            cases.run.notes += remote.notes(private_data=request.private_data)
            cases.run.flooded = remote.trace.flooded
            session = None
            for path in self._files:
                context.hidden = remote.has_secrets = path.name == HIDDEN_CHECKS
                if cases.stopped or (context.hidden and not request.hidden):
                    break
                with cases.at_top_level():
                    if self.modules.conftests:
                        session = session or self._fresh_session(stack)
                    module = self.modules.run(path)
                    cases.variables.withdraw_from(module)
                    if not session and (items := direct_items(path, module)) is not None:
                        cases.run_items(DirectRunner(context), items)
                        continue
                    runner = session or self._warm_session()
                    runner.config.stash[CONTEXT] = context
                    with runner.collected(path, module) as items:
                        cases.run_items(runner, items)
            cases.look_for_unseen_changes()
            if request.samples and cases.lost_points:
                cases.ask_samples(request.samples)

    def _built_ins(self, remote: Remote) -> dict[str, object]:
        """What the checks get in place of those of Python's built-ins that can't see across the sandbox."""
        built_ins: dict[str, object] = {}
        if Feature.ISSUBCLASS in self._features:
            built_ins["issubclass"] = is_subclass
        if Feature.EVAL in self._features:
            built_ins["eval"] = checks_eval(remote)
        return built_ins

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

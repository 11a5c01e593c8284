"""Set every watcher on the reference's run, and hand what they see to that run."""

import re
import tempfile
from pathlib import Path
from types import ModuleType

from grader.course.model import Exercise
from grader.judge.outcomes import Run
from grader.judge.refusals.arguments import refuse_unfit_arguments, watch_shared_memory
from grader.judge.refusals.callers import CheckCode, Refuse
from grader.judge.refusals.failures import likely_causes
from grader.judge.refusals.file_use import FileUse
from grader.judge.refusals.measuring import Measuring
from grader.judge.refusals.namespaces import ReplacedModules, watch_student_module, watch_sys_modules
from grader.judge.refusals.running import watch_running
from grader.judge.runners.modules import CourseModules
from grader.judge.runners.patches import Patchable
from grader.judge.runners.sharing import SPECIAL_METHODS, TEMPORARY_FILES, WORKING_FOLDER, has_path_in
from grader.sandbox import Attribute, Call, Remote

_CLOCK = re.compile(r"perf_counter|timeit|\b(time|monotonic|now)(_ns)?\(\)")


class ReferenceWatch:
    """Watches the checks as they run on the reference. It can't be undone: use it in a process that is thrown away."""

    def __init__(self, exercise: Exercise, modules: CourseModules, temporary: Path) -> None:
        """`temporary` is the machine's folder for temporary files, and not the one that this process was given."""
        self._modules = modules
        self._remote: Remote | None = None
        self._passed_a_temporary_file = False
        self._is_a_notebook = exercise.notebook  # whose tests have a folder of their own
        self._checks = CheckCode(exercise.folder.parent)
        self._files = FileUse(exercise, self._checks, temporary)
        self._patchable = Patchable(list(modules.texts.values()))

    def start(self, students: list[ModuleType], remote: Remote, refuse: Refuse) -> None:
        """Begin, just before the test modules are imported."""
        self._remote = remote
        measuring = Measuring(self._checks, remote, refuse)
        temporary = tempfile.gettempdir()
        asks_about_modules = any("modules" in text for text in self._modules.texts.values())
        replaced = ReplacedModules(remote.libraries, refuse) if asks_about_modules else None

        def on_call(call: Call) -> None:
            measuring.note_call()
            self._passed_a_temporary_file |= has_path_in(temporary, call)
            if replaced:
                replaced.note_call()
            refuse_unfit_arguments(call, self._checks, refuse)

        if any(map(_CLOCK.search, self._modules.texts.values())):
            remote.note_real_time()
        remote.on_call = on_call
        remote.objects.on_unanswerable = refuse
        self._files.start(refuse)
        measuring.start()
        watch_running(self._checks, remote, refuse)
        watch_shared_memory(self._checks, remote, refuse)
        for student in students:
            watch_student_module(student, self._checks, refuse)
        if asks_about_modules:  # the proxy slows every import
            watch_sys_modules(self._modules.names, self._checks, refuse)

    def patchable(self, remote: Remote) -> list[Attribute]:
        """What to watch for patches. Ask last, or the watchers would be taken for some."""
        return self._patchable.find(remote.libraries)

    def finish(self, run: Run) -> None:
        """Add to the run what can be told only at its end."""
        if shared := self._files.shared:
            run.refusal = f"its checks write and use {shared}, which all students' runs would share. Use `tmp_path`."
        texts = [self._modules.texts[path] for path in self._modules.compiled]
        may_read_environment = any("environ" in text or "getenv" in text for text in texts)
        run.reads_outside = self._files.reads_outside or may_read_environment
        if self._remote and any(case.status != "passed" for case in [*run.cases.values(), *run.broken.values()]):
            signs = {
                TEMPORARY_FILES: self._passed_a_temporary_file,
                WORKING_FOLDER: not self._is_a_notebook and self._files.needs_only_an_empty_folder(texts),
                SPECIAL_METHODS: self._remote.dropped_specials,
            }
            run.lacks = {permission for permission, is_seen in signs.items() if is_seen}
            self._files.remove_new_files()
            run.notes[:0] = likely_causes(self._remote, texts)
        run.patches_unseen = self._patchable.may_have_missed_some()

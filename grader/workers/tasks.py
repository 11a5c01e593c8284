"""What a `Grader` has its workers do. Each function is called with the worker's judge."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from grader.lanes import Lane
from grader.marks import has_fault
from grader.record import ExerciseResult
from grader.script_run import CaseScript, ScriptRun
from grader.submissions.submission import Work

if TYPE_CHECKING:
    from grader.judge.engine import Judge

NamedFiles = Mapping[str, str | bytes]  # by name
Task = tuple[str, Work | NamedFiles]  # an exercise's id, and one student's work on it


class Graded(Struct):
    """A result as JSON, in which form a batch stores it."""

    json: bytes
    reusable: bool  # a later run may take it for the same work

    def decoded(self) -> ExerciseResult:
        """The result itself."""
        return msgspec.json.decode(self.json, type=ExerciseResult)


class Rerun(Struct, frozen=True):
    """A request for the script of a failing public check."""

    exercise: str
    work: Work
    check: str


def grade(judge: "Judge", task: Task, *, hidden: bool, lane: Lane | None, seed: str | None = None) -> Graded:
    """Grade one piece of work, perhaps with the hidden inputs of another seed."""
    judge = judge.with_seed(seed)
    result = judge.grade(task[0], _work(judge, task), hidden=hidden, lane=lane)
    is_final = not (result.is_in_doubt or has_fault(result))
    return Graded(msgspec.json.encode(result), is_final and judge.is_repeatable(task[0], hidden=hidden))


def hold(judge: "Judge", task: Task, *, hidden: bool) -> Graded:
    """The held result of work that kept ending its workers. None of it is run."""
    work = task[1] if isinstance(task[1], Work) else Work()
    without_proofs = {suffix: file for suffix, file in work.files.items() if suffix != ".proof"}
    work = msgspec.structs.replace(work, files=without_proofs)
    result = judge.fault(task[0], work, "its own process ended each time that it tried this work", hidden=hidden)
    return Graded(msgspec.json.encode(result), reusable=False)


def run_script(judge: "Judge", task: tuple[str, NamedFiles], *, lane: Lane | None) -> ScriptRun:
    """Run an exercise's Python file as a script."""
    from grader.submissions.scripts import read_script

    exercise_id, files = task
    return judge.run_script(exercise_id, read_script(files, judge.course, exercise_id, judge.catalogue), lane)


def case_script(judge: "Judge", request: Rerun, *, lane: Lane | None = None) -> CaseScript:
    """Run the public checks again, and write down the first case of one that fails."""
    exercise_grader = judge.exercise_grader(request.exercise, hidden=False)
    return judge.retry_if_sandbox_died(lambda: exercise_grader.case_script(request.work, request.check, lane))


def nothing(*_: object) -> bool:
    """Only make a judge start. As a step of warming up, it is the last."""
    return False


def prepare(judge: "Judge", exercise_id: str) -> bool:
    """Take one step of warming an exercise up, and say whether more may be left."""
    return judge.prepare_a_little(exercise_id)


def import_ahead(judge: "Judge", work: Sequence[tuple[str, Work]]) -> None:
    """Begin to import the libraries that this work will need."""
    for exercise_id, each in work:
        judge.exercise_grader(exercise_id).import_ahead(each)


def _work(judge: "Judge", task: Task) -> Work:
    exercise_id, files = task
    if isinstance(files, Work):
        return files
    from grader.submissions.students import read_files

    submission = read_files(files, judge.course, judge.catalogue)
    work = submission.work.get(exercise_id, Work())
    return msgspec.structs.replace(work, notes=[*submission.notes, *work.notes], held=submission.held or work.held)

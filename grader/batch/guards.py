"""Refusals that keep `grade` from marking the wrong thing, or from mixing it with earlier results."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from grader.batch.last_run import LastRun
from grader.course.loading import select
from grader.course.model import Course, Selection
from grader.errors import UserError
from grader.submissions.names import listing
from grader.submissions.submission import ORIGIN_FILE, Submission
from grader.text import shorten

Say = Callable[[str], None]


def check_origins(submissions: list[Submission], course: Course) -> list[Submission]:
    """Stop if the work came from another course. A stray few are held instead, so that they can't stop a class."""
    origins = {each.id: each.origin for each in submissions if each.origin}
    foreign = {student: origin for student, origin in origins.items() if origin.course != course.key}
    if foreign and 2 * len(foreign) >= len(origins):
        origin = next(iter(foreign.values()))
        raise UserError(
            f"The work of {listing(foreign)} came from another course, as its {ORIGIN_FILE} says: "
            f"{shorten(origin.title, 80)!r} with the key {shorten(origin.course, 80)!r}, and not {course.title!r} "
            f"with the key {course.key!r}. Name the right course with --course DIR. If this is the right one "
            "under a new title, put the work's key in course.yaml as `key:`."
        )
    held = f"Its {ORIGIN_FILE} says that this work came from another course."
    return [replace(each, held=each.held or held) if each.id in foreign else each for each in submissions]


def default_selection(course: Course, submissions: list[Submission], memory: LastRun, say: Say) -> Selection:
    """What to grade when no option says: as last time, else as the work's own files say, else the whole course."""
    attempted = {name for each in submissions for name, work in each.work.items() if work.files}
    touched = [name for name in course.exercises if name in attempted]
    earlier = _selected(course, memory.exercises, memory.assignment)
    if earlier and attempted and attempted <= set(memory.exercises):
        if earlier.assignment or len(earlier.exercises) < len(course.exercises):
            say(f"Grading {_described(earlier)}, as in the last run.")
        return earlier
    if handed_out := _handed_out(course, submissions, attempted):
        say(f"Grading {_described(handed_out)}, as the work's own {ORIGIN_FILE} says.")
        return handed_out
    if len(touched) < len(course.exercises):
        raise UserError(_untouched(course, submissions, touched))
    return select(course)


def check_same_task(selection: Selection, memory: LastRun, out: Path) -> None:
    """Refuse to write over the marks of another course, another assignment or other exercises."""
    if other := _other_setting(selection, memory):
        raise _used(out, f"marks for {other}")
    if dropped := _dropped(selection, memory):
        raise _used(out, f"marks for {listing(dropped)}, which this run leaves out")


def is_same_task(selection: Selection, memory: LastRun) -> bool:
    """Of the last run's course and assignment, and with at least one of its exercises."""
    return not _other_setting(selection, memory) and _dropped(selection, memory) != memory.exercises


def is_same_class(submissions: list[Submission], path: Path, memory: LastRun) -> bool:
    """Equal ids prove nothing by themselves: they must come from the same place, with the same work or from an LMS."""
    known = [each for each in submissions if each.id in memory.submissions]
    if _is_one_entry(submissions, path, memory) or (known and path.resolve().is_relative_to(memory.path)):
        return True
    return any(each.lms_id or (each.work and each.work == memory.submission(each.id).work) for each in known)


def left_out(submissions: list[Submission], path: Path, memory: LastRun, out: Path) -> list[Submission]:
    """The students of the last run that `path` lacks, if it is a part of that class. Another class is refused."""
    ids = {each.id for each in submissions}
    missing = [student for student in memory.submissions if student not in ids]
    is_part = ids <= memory.submissions.keys() or _is_one_entry(submissions, path, memory)
    if missing and not (is_part and is_same_class(submissions, path, memory)):
        raise _used(out, f"the results of another class: {path} has no {listing(missing)}")
    if len(memory.submissions) > 1 and not is_same_class(submissions, path, memory):
        raise _used(out, f"the results of another class with the same ids, from {memory.path}")
    return [memory.submission(student) for student in missing]


def _is_one_entry(submissions: list[Submission], path: Path, memory: LastRun) -> bool:
    """One student in the last run's folder of submissions, who may have handed in since."""
    if len(submissions) != 1 or str(path.resolve().parent) != memory.path:
        return False
    # The name of a loose file or of a platform's folder is not its student's id, so they would be listed twice.
    is_named = path.is_dir() or path.suffix.lower() == ".zip"
    return is_named and not any(memory.submission(student).lms for student in memory.submissions)


def _other_setting(selection: Selection, memory: LastRun) -> str:
    """Names the last run's course or assignment, if it is not this one."""
    course = selection.course
    if memory.course_key and course.key != memory.course_key and str(course.root) != memory.course_root:
        return f"another course, {memory.course_root}"
    return "" if memory.assignment in ("", selection.assignment) else f"--assignment {memory.assignment}"


def _dropped(selection: Selection, memory: LastRun) -> list[str]:
    chosen = {each.id for each in selection.exercises}
    return [name for name in memory.exercises if name not in chosen]


def _used(out: Path, content: str) -> UserError:
    return UserError(f"{out} holds {content}. Choose another --out, or add --replace to drop those results.")


def _selected(course: Course, exercises: list[str], assignment: str) -> Selection | None:
    try:
        return select(course, exercises, assignment) if exercises or assignment else None
    except UserError:  # the course has changed since
        return None


def _handed_out(course: Course, submissions: list[Submission], attempted: set[str]) -> Selection | None:
    origins = [each.origin for each in submissions if each.origin and each.origin.course == course.key]
    assignments = {origin.assignment for origin in origins}
    exercises = {frozenset(origin.exercises) for origin in origins}
    if len(assignments) != 1:
        return None
    assignment = assignments.pop()
    selection = _selected(course, sorted(exercises.pop()) if len(exercises) == 1 else [], assignment)
    if selection is None:
        return None
    # Students can edit the file, so a few of them may not narrow what the others are marked on.
    covers_all = attempted <= {each.id for each in selection.exercises}
    return selection if covers_all or 2 * len(origins) > len(submissions) else None


def _described(selection: Selection) -> str:
    exercises = listing((each.id for each in selection.exercises), most=20)
    return f"the assignment {selection.assignment} ({exercises})" if selection.assignment else exercises


def _untouched(course: Course, submissions: list[Submission], touched: list[str]) -> str:
    if not touched:
        example = next(iter(course.exercises))
        held = [each.held for each in submissions if each.held]
        held += [work.held for each in submissions for work in each.work.values() if work.held]
        return (
            f"Nobody has handed in any exercise of {course.title}, in files such as {example}.py. {''.join(held[:1])}"
            "\nCheck PATH and --course. To grade it all the same, add --all, --assignment NAME or --exercise ID."
        )
    fitting = [name for name, each in course.assignments.items() if set(touched) <= each.points.keys()]
    options = [
        *(f"--assignment {name}" for name in sorted(fitting, key=lambda name: len(course.assignments[name].points))),
        " ".join(f"--exercise {name}" for name in touched),
        "--all   (every exercise counts, and the untouched ones score 0)",
    ]
    untouched = listing(name for name in course.exercises if name not in touched)
    return "\n  ".join([f"Nobody has touched {untouched}. Say what to grade, with one of:", *options])

"""Refusals that keep `grade` from marking the wrong thing, or from mixing it with earlier results."""

from pathlib import Path

from grader.batch.last_run import LastRun
from grader.course.loading import select
from grader.course.model import Course, Selection
from grader.errors import UserError
from grader.output.run_summary import InferredSelection, Notify
from grader.submissions.submission import ORIGIN_FILE, Submission
from grader.text import listing, shorten


def check_same_course(submissions: list[Submission], course: Course) -> list[Submission]:
    """Stop if the work came from another course. If only a few did, hold those, so that they can't stop a class."""
    manifests = {each.id: each.origin for each in submissions if each.origin}
    foreign = {student: manifest for student, manifest in manifests.items() if manifest.course != course.key}
    if foreign and 2 * len(foreign) >= len(manifests):
        manifest = next(iter(foreign.values()))
        raise UserError(
            f"The work of {listing(foreign)} came from another course, as its {ORIGIN_FILE} says: "
            f"{shorten(manifest.title, 80)!r} with the key {shorten(manifest.course, 80)!r}, and not {course.title!r} "
            f"with the key {course.key!r}. Name the right course with --course DIR. If this is the right one "
            "under a new title, put the work's key in course.yaml as `key:`."
        )
    held = f"Its {ORIGIN_FILE} says that this work came from another course."
    for submission in submissions:
        if submission.id in foreign:
            submission.hold("another course", held)
    return submissions


def default_selection(course: Course, submissions: list[Submission], last_run: LastRun, notify: Notify) -> Selection:
    """Choose what to grade when no option says: as last time, else as the work's own files say, else everything."""
    attempted = {name for each in submissions for name, work in each.work.items() if work.files}
    touched = [name for name in course.exercises if name in attempted]
    earlier = _select_if_possible(course, last_run.exercises, last_run.assignment)
    if earlier and attempted and attempted <= set(last_run.exercises):
        if earlier.assignment or len(earlier.exercises) < len(course.exercises):
            notify(InferredSelection(earlier, "last run"))
        return earlier
    if handed_out := _selection_of_handouts(course, submissions, attempted):
        notify(InferredSelection(handed_out, "handout"))
        return handed_out
    if len(touched) < len(course.exercises):
        raise UserError(_ask_what_to_grade(course, submissions, touched))
    return select(course)


def check_same_task(selection: Selection, last_run: LastRun, out: Path) -> None:
    """Refuse to write over the marks of another course, another assignment or other exercises."""
    if last_run.site:
        raise _folder_in_use(out, "the marks of a site, from `eigengrade site export`")
    if _is_other_course(selection, last_run):
        raise _folder_in_use(out, f"marks for another course, {last_run.course_root}")
    if _is_other_assignment(selection, last_run):
        raise _folder_in_use(out, f"marks for --assignment {last_run.assignment}")
    if dropped := _dropped(selection, last_run):
        raise _folder_in_use(out, f"marks for {listing(dropped)}, which this run leaves out")


def is_same_task(selection: Selection, last_run: LastRun) -> bool:
    """Whether this is the last run's course and assignment, with at least one of its exercises."""
    if _is_other_course(selection, last_run) or _is_other_assignment(selection, last_run):
        return False
    return _dropped(selection, last_run) != last_run.exercises


def is_same_class(submissions: list[Submission], path: Path, last_run: LastRun) -> bool:
    """Whether these are the last run's students.

    Equal ids prove nothing by themselves: they must come from the same place, with the same work or from an LMS.
    """
    known = [each for each in submissions if each.id in last_run.submissions]
    if _is_one_entry(submissions, path, last_run) or (known and path.resolve().is_relative_to(last_run.path)):
        return True
    return any(each.lms_id or (each.work and each.work == last_run.submission(each.id).work) for each in known)


def students_to_keep(submissions: list[Submission], path: Path, last_run: LastRun, out: Path) -> list[Submission]:
    """Return the last run's students that `path` lacks, if it is a part of that class. Refuse another class."""
    ids = {each.id for each in submissions}
    missing = [student for student in last_run.submissions if student not in ids]
    is_part = ids <= last_run.submissions.keys() or _is_one_entry(submissions, path, last_run)
    if missing and not (is_part and is_same_class(submissions, path, last_run)):
        raise _folder_in_use(out, f"the results of another class: {path} has no {listing(missing)}")
    if len(last_run.submissions) > 1 and not is_same_class(submissions, path, last_run):
        raise _folder_in_use(out, f"the results of another class with the same ids, from {last_run.path}")
    return [last_run.submission(student) for student in missing]


def _is_one_entry(submissions: list[Submission], path: Path, last_run: LastRun) -> bool:
    """Whether `path` is one student in the last run's folder of submissions, who may have handed in since."""
    if len(submissions) != 1 or str(path.resolve().parent) != last_run.path:
        return False
    # The name of a loose file or of a platform's folder is not its student's id, so they would be listed twice.
    is_named = path.is_dir() or path.suffix.lower() == ".zip"
    return is_named and not any(last_run.submission(student).lms for student in last_run.submissions)


def _is_other_course(selection: Selection, last_run: LastRun) -> bool:
    course = selection.course
    return last_run.course_key not in ("", course.key) and str(course.root) != last_run.course_root


def _is_other_assignment(selection: Selection, last_run: LastRun) -> bool:
    return last_run.assignment not in ("", selection.assignment)


def _dropped(selection: Selection, last_run: LastRun) -> list[str]:
    chosen = {each.id for each in selection.exercises}
    return [name for name in last_run.exercises if name not in chosen]


def _folder_in_use(out: Path, content: str) -> UserError:
    return UserError(f"{out} holds {content}. Choose another --out, or add --replace to drop those results.")


def _select_if_possible(course: Course, exercises: list[str], assignment: str) -> Selection | None:
    try:
        return select(course, exercises, assignment) if exercises or assignment else None
    except UserError:  # the course has changed since
        return None


def _selection_of_handouts(course: Course, submissions: list[Submission], attempted: set[str]) -> Selection | None:
    """Return the exercises that the students' handouts were made for, if they agree."""
    manifests = [each.origin for each in submissions if each.origin and each.origin.course == course.key]
    assignments = {manifest.assignment for manifest in manifests}
    exercises = {frozenset(manifest.exercises) for manifest in manifests}
    if len(assignments) != 1:
        return None
    assignment = assignments.pop()
    selection = _select_if_possible(course, sorted(exercises.pop()) if len(exercises) == 1 else [], assignment)
    if selection is None:
        return None
    # Students can edit the file, so a few of them may not narrow what the others are marked on.
    covers_all = attempted <= {each.id for each in selection.exercises}
    return selection if covers_all or 2 * len(manifests) > len(submissions) else None


def _ask_what_to_grade(course: Course, submissions: list[Submission], touched: list[str]) -> str:
    """Word the refusal for a class that has left exercises untouched, with the options that would fit."""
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

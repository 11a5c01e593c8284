"""Hold the zeros of a student who seems to have done another assignment than the one that is graded."""

from msgspec.structs import replace

from grader.course.model import Selection
from grader.submissions.submission import Submission, Work
from grader.text import listing


def held_for_other_work(submission: Submission, selection: Selection) -> Submission:
    """The submission, with each missing exercise held if the student may have answered others in its place."""
    graded = {each.id for each in selection.exercises}
    answered = {exercise for exercise, work in submission.work.items() if work.files}
    if answered <= graded:
        return submission
    missing = graded - answered
    if submission.origin and submission.origin.exercises:
        missing -= set(submission.origin.exercises)  # those were in their workspace, and were left undone
    elif answered & graded and not _fits_another_assignment(answered, selection):
        return submission
    reason = (
        f"An answer is missing, and there is work on {listing(sorted(answered - graded), 3)}, which is not being "
        "graded. Grade it as its own assignment, or set an override."
    )
    work = {exercise: submission.work.get(exercise, Work()) for exercise in sorted(missing)}
    held = {exercise: replace(each, held=each.held or reason) for exercise, each in work.items()}
    return replace(submission, work=submission.work | held)


def _fits_another_assignment(answered: set[str], selection: Selection) -> bool:
    """Whether one assignment has all that was answered. Two versions of an exam may share an exercise."""
    assignments = selection.course.assignments.values() if selection.assignment else ()
    return any(answered <= each.points.keys() for each in assignments)

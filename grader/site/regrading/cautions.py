"""What a teacher should know about a version of the course before the site runs it."""

from django.utils import timezone

from grader.course.model import Course
from grader.site.coursework.releases import Solutions, once_shown
from grader.site.coursework.terms import ClassTerms
from grader.site.coursework.unlisted import unlisted_work
from grader.text import listing


def cautions(course: Course) -> list[str]:
    """Where the course doesn't fit what is in the database. Each starts in lower case, to follow "Warning:"."""
    found = [
        f"all marks of {name} are held. {problem}"
        for name in course.assignments
        if (problem := ClassTerms(course, name).problem)
    ]
    if unlisted := sorted(map(str, unlisted_work(course))):
        found.append(
            f"work was handed in for {listing(unlisted)}, which course.yaml no longer lists. It is kept, "
            "but counts for nothing. If you only meant to rename, put the old id back and change the `title`."
        )
    if known := _open_but_shown(course):
        found.append(f"{listing(known)} can be handed in, though students have been able to read the worked solution.")
    if not course.assignments:
        found.append("students will see nothing, since course.yaml has no `assignments`.")
    return found


def _open_but_shown(course: Course) -> list[str]:
    shown, now = once_shown(), timezone.now()
    return sorted(
        {
            exercise_id
            for name, assignment in course.assignments.items()
            for exercise_id in shown.intersection(assignment.points)
            if Solutions(course, name, now).openings(exercise_id)
        }
    )

"""Whether the files of an editor have been handed in."""

from dataclasses import dataclass, field

from grader.course.model import Exercise
from grader.site.coursework.attempts import attempts_of, same_attempt
from grader.site.coursework.editor_files import Texts
from grader.site.coursework.intake import Intake
from grader.site.coursework.refusals import Refused
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt
from grader.submissions.submission import Work


@dataclass
class Standing:
    """Where some files stand."""

    work: Work = field(default_factory=Work)
    attempt: Attempt | None = None  # as which they were handed in
    problem: str = ""  # why they can't be

    @property
    def has_work(self) -> bool:
        """Whether anything has been written."""
        return bool(self.work.files or self.problem)


def standing_of(intake: Intake, terms: Terms, exercise: Exercise, files: Texts) -> Standing:
    """Read the files as a hand-in would, and look for them among the attempts."""
    if exercise.notebook:  # it has no draft, so the last upload is all that there is
        return Standing(attempt=next(reversed(attempts_of(terms, exercise.id)), None))
    try:
        work = intake.read(exercise, terms.person, files, choices=None)
    except Refused as refused:
        return Standing(problem=str(refused))
    return Standing(work, same_attempt(terms, attempts_of(terms, exercise.id), work))

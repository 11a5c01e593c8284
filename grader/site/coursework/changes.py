"""What staff can decide about an assignment or a student. Each decision has an author, a time and a reason.

Nothing is overwritten. What holds is worked out from the changes that have not been undone, in their order.
`deciding.py` and `accounts.py` say which changes may be made.
"""

from typing import Any
from uuid import UUID

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from msgspec import Struct

from grader.site.coursework.refusals import Conflict, Refused
from grader.site.coursework.typed import MOST_CHARACTERS, plain_text
from grader.site.store.models import Change, Person, Role

PEOPLE = ""  # stands for the assignment in a change of a person


class Settings(Struct, tag="settings"):
    """Keys of the assignment in `course.yaml`, given other values for the whole class."""

    values: dict[str, Any]


class Extension(Struct, tag="extension"):
    """A student's own due date, as `extensions` in `course.yaml` would give it."""

    until: str


class ExtraAttempts(Struct, tag="attempts"):
    """More hand-ins for a student, on each exercise of the assignment."""

    count: int


class MarkOverride(Struct, tag="override"):
    """A final mark for one exercise, in the assignment's points."""

    exercise: str
    score: float
    max_score: float
    graded_score: float  # what the checks gave when it was set
    comment: str = ""  # the student reads this, and not the reason


class CheckOverride(Struct, tag="check"):
    """A mark for one check of one attempt, in the assignment's points. Lateness is taken off afterwards."""

    exercise: str
    attempt: UUID
    check_id: str
    score: float
    max_score: float
    graded_score: float  # what the check had when it was set
    comment: str = ""
    # For a written question: the answer's digest, or empty for none. It then holds in every attempt with that answer.
    answer: str | None = None


class Comment(Struct, tag="comment"):
    """Words for a student about an exercise, with no change of the mark."""

    exercise: str
    text: str


class ItemPoints(Struct, tag="item"):
    """Other points for an item of a rubric, in every mark that uses it."""

    exercise: str
    check_id: str
    item: str
    points: float


class Release(Struct, tag="release"):
    """Students may read these exercises' worked solutions, while nobody can hand them in."""

    exercises: list[str]


class SolutionShown(Struct, tag="shown"):
    """A released solution became visible. The site notes this itself, and nobody can undo it."""

    exercise: str


class UploadOverride(Struct, tag="upload"):
    """A final mark for a student of an uploaded class."""

    upload: int
    student: str  # the id, as under `grade`
    name: str
    exercise: str  # empty for the whole mark
    score: float
    max_score: float
    graded_score: float  # what the checks and markers gave when it was set
    comment: str = ""


class Details(Struct, frozen=True):
    """The fields of `Person` that a teacher can change."""

    name: str
    email: str
    role: Role
    is_active: bool


class PersonChange(Struct, tag="person"):
    """Other details for a person. The role decides who gets marks, and the name whose an extension is."""

    before: Details
    after: Details


class CourseChange(Struct, tag="course"):
    """Another version of the course, or a regrade. `regrading/` makes and undoes these."""

    before: str  # the names of the site's copies
    after: str
    regraded: int = 0  # attempts
    moved: int = 0  # marks


Decision = (
    Settings
    | Extension
    | ExtraAttempts
    | MarkOverride
    | CheckOverride
    | Comment
    | ItemPoints
    | Release
    | SolutionShown
    | UploadOverride
    | PersonChange
    | CourseChange
)
_DECODER = msgspec.json.Decoder(Decision)


def decide(author: Person | None, reason: str, assignment: str, person: Person | None, decision: Decision) -> Change:
    """Record a decision about one person, or about the class. What the site does by itself has no author."""
    value = msgspec.json.encode(decision)
    return Change.objects.create(
        author=author, reason=_given(reason), assignment=assignment, person=person, value=value
    )


def undo(author: Person, reason: str, change: Change) -> Change:
    """Record that a decision no longer holds."""
    if change.undoes_id:
        raise Conflict("This entry only undoes another. Make that change again instead.")
    same = {"assignment": change.assignment, "person": change.person, "value": change.value}
    try:
        with transaction.atomic():
            return Change.objects.create(author=author, reason=_given(reason), undoes=change, **same)
    except IntegrityError:
        raise Conflict("This change has been undone already.") from None


def in_force(assignment: str) -> QuerySet[Change]:
    """The changes of an assignment that hold, oldest first."""
    return Change.objects.filter(assignment=assignment, undoes=None, undone_by=None).order_by("pk")


def decision_of(change: Change) -> Decision:
    """What a change decided, or undid."""
    decision: Decision = _DECODER.decode(change.value)
    return decision


def _given(reason: str) -> str:
    if not reason.strip():
        raise Refused("Give a reason. It is kept with the change, and students don't see it.")
    return plain_text(reason, "The reason", MOST_CHARACTERS)

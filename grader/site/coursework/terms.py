"""An assignment's terms for one student: `course.yaml`, with what staff have changed on the site."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from uuid import UUID

import msgspec
from django.db.models import Q

from grader.course.model import Course, Exercise
from grader.course.schedule import Assignment, minutes_late
from grader.marking import AnswerKey, Rubric, rubrics
from grader.site.coursework import changes
from grader.site.coursework.changes import (
    CheckOverride,
    Comment,
    Decision,
    Extension,
    ExtraAttempts,
    ItemPoints,
    MarkOverride,
    Settings,
)
from grader.site.coursework.people import students
from grader.site.coursework.refusals import NotFound
from grader.site.store.models import Person, Role
from grader.site.store.prepared import Prepared
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission

_changes_in_force = Prepared(changes.in_force)


@dataclass
class Rubrics:
    """An assignment's rubrics, with the points that were changed on the site."""

    course: Course = field(compare=False)
    item_points: list[ItemPoints] = field(default_factory=list)
    _made: dict[str, dict[str, Rubric]] = field(default_factory=dict, compare=False)

    def __call__(self, exercise_id: str) -> dict[str, Rubric]:
        """An exercise's rubrics, by the id of each check that a person may mark."""
        if exercise_id not in self._made:
            found = rubrics(self.course.exercises[exercise_id])
            for change in self.item_points:
                if change.exercise == exercise_id and change.check_id in found:
                    found[change.check_id] = found[change.check_id].with_points(change.item, change.points)
            self._made[exercise_id] = found
        return self._made[exercise_id]


@dataclass(slots=True)
class Terms:
    """What holds for one person in one assignment."""

    course: Course
    name: str
    assignment: Assignment
    person: Person
    due: datetime | None
    attempts: int  # for each exercise
    rubrics: Rubrics
    overrides: dict[str, MarkOverride] = field(default_factory=dict)  # by exercise
    check_overrides: dict[UUID, dict[str, CheckOverride]] = field(default_factory=dict)  # by attempt and check
    answer_overrides: dict[AnswerKey, CheckOverride] = field(default_factory=dict)  # those of written questions
    comments: list[Comment] = field(default_factory=list)
    doubt: str = ""  # why it is not clear which dates hold, so that marks wait for the teacher

    @property
    def title(self) -> str:
        """The assignment's title."""
        return self.course.title_of(self.name)

    @property
    def closes(self) -> datetime | None:
        """The last minute in which work is taken."""
        return self.assignment.closing(self.due)

    def exercise(self, exercise_id: str) -> Exercise:
        """One of the assignment's exercises."""
        if exercise_id not in self.assignment.points:
            raise NotFound("This assignment has no such exercise.")
        return self.course.exercises[exercise_id]

    def comments_on(self, exercise_id: str) -> list[str]:
        """What staff have written to the person about an exercise."""
        return [comment.text for comment in self.comments if comment.exercise == exercise_id]

    def is_visible(self, now: datetime) -> bool:
        """Whether the person can see the assignment. Staff always can."""
        return self.person.role != Role.STUDENT or self.assignment.has_opened(now)

    def is_late(self, time: datetime) -> bool:
        """Whether a time lies after the due minute."""
        return self.due is not None and minutes_late(self.due, time) > 0

    def is_closed(self, time: datetime) -> bool:
        """Whether a time lies after the closing minute."""
        closes = self.closes
        return closes is not None and minutes_late(closes, time) > 0

    def is_over(self, now: datetime) -> bool:
        """Whether work is taken as final: after closing or, if it never closes, after any due date."""
        last = self.closes or self.due
        return last is None or minutes_late(last, now) > 0

    def late_share(self, time: datetime) -> float:
        """The share of full marks that work from this time loses."""
        return self.assignment.penalty(1, 1, self.due, time) if self.due else 0

    def deadline_after(self, time: datetime) -> datetime | None:
        """The end of the first due or closing minute that had not passed at this time."""
        dates = (date for date in (self.due, self.closes) if date and not minutes_late(date, time))
        return next((date.astimezone(UTC) + timedelta(minutes=1, microseconds=-1) for date in dates), None)

    def passed_deadline(self, time: datetime, now: datetime) -> datetime | None:
        """The first deadline after this time, if it has passed."""
        deadline = self.deadline_after(time)
        return deadline if deadline and deadline < now else None

    def withholds_hidden_results(self, now: datetime) -> bool:
        """Whether the student may see only the public checks, and no mark: until their due date has surely passed."""
        return self.assignment.hidden_results == "after_due" and (bool(self.doubt) or not self.is_late(now))


class ClassTerms:
    """One assignment for the whole class, read from the database once."""

    def __init__(self, course: Course, name: str) -> None:
        if name not in course.assignments:
            raise NotFound("There is no such assignment.")
        self.course, self.name = course, name
        self.assignment = course.assignments[name]
        self.problem = ""  # why the dates that were set on the site no longer fit `course.yaml`
        self._decisions: dict[int, list[Decision]] = defaultdict(list)
        self.rubrics = Rubrics(course)
        self._dues: dict[str, datetime | None] = {}  # by extension
        values: dict[str, str | int] = {}
        for change in _changes_in_force(name):
            decision = changes.decision_of(change)
            if isinstance(decision, Settings):
                values |= decision.values
            elif isinstance(decision, ItemPoints):
                self.rubrics.item_points.append(decision)
            elif change.person_id:
                self._decisions[change.person_id].append(decision)
        try:
            self.assignment = with_settings(self.assignment, values)
        except msgspec.ValidationError as error:
            self.problem = f"The settings that were made on the site don't fit course.yaml: {error}"
            for key, value in values.items():  # one date that is out of order must not undo the limit on attempts
                with suppress(msgspec.ValidationError):
                    self.assignment = with_settings(self.assignment, {key: value})

    @property
    def title(self) -> str:
        """The assignment's title."""
        return self.course.title_of(self.name)

    def of(self, person: Person) -> Terms:
        """The terms for one person."""
        extension, doubt = self._written_extensions.get(person.key, ("", ""))
        terms = Terms(self.course, self.name, self.assignment, person, None, self.assignment.attempts, self.rubrics)
        for decision in self._decisions.get(person.pk, ()):
            if isinstance(decision, Extension):
                extension, doubt = decision.until, ""
            elif isinstance(decision, ExtraAttempts):
                terms.attempts += decision.count
            elif isinstance(decision, MarkOverride):
                terms.overrides[decision.exercise] = decision
            elif isinstance(decision, CheckOverride) and decision.answer is not None:
                terms.answer_overrides[AnswerKey(decision.exercise, decision.check_id, decision.answer)] = decision
            elif isinstance(decision, CheckOverride):
                terms.check_overrides.setdefault(decision.attempt, {})[decision.check_id] = decision
            elif isinstance(decision, Comment):
                terms.comments.append(decision)
        if extension not in self._dues:
            self._dues[extension] = self._due(extension)
        terms.due, terms.doubt = self._dues[extension], self.problem or doubt
        return terms

    def of_extended(self) -> list[Terms]:
        """The terms of each student who has an extension."""
        numbers = [pk for pk, made in self._decisions.items() if any(isinstance(each, Extension) for each in made)]
        return list(map(self.of, students().filter(Q(pk__in=numbers) | Q(key__in=self._written_extensions))))

    def closing(self, extension: str = "") -> datetime | None:
        """The last minute in which work is taken from the class, or from someone with this extension."""
        return self.assignment.closing(self._due(extension))

    @property
    def unsettled_extensions(self) -> dict[str, str]:
        """The entries of `extensions` in `course.yaml` that are not clearly one student's, each with its date."""
        written = self.course.assignments[self.name].extensions
        doubted = {key for key, (_, doubt) in self._written_extensions.items() if doubt}
        fitting = self._fitting_students.items()
        return {entry: written[entry] for entry, keys in fitting if not keys or doubted.intersection(keys)}

    @property
    def unclaimed_extensions(self) -> list[str]:
        """The entries of `extensions` in `course.yaml` that fit no student."""
        return [written for written, fitting in self._fitting_students.items() if not fitting]

    def _due(self, extension: str) -> datetime | None:
        if not self.assignment.due:
            return None
        try:
            return self.assignment.deadline(extension)
        except ValueError:  # the whole class has since been given longer
            return self.assignment.deadline()

    @cached_property
    def _fitting_students(self) -> dict[str, list[str]]:
        written = tuple(self.course.assignments[self.name].extensions)
        return _matches(written, tuple(students().values_list("key", "name", "email"))) if written else {}

    @cached_property
    def _written_extensions(self) -> dict[str, tuple[str, str]]:
        """Each student's extension in `course.yaml`, with any doubt that it is theirs."""
        found: dict[str, tuple[str, str]] = {}
        for written, fitting in self._fitting_students.items():
            until = self.course.assignments[self.name].extensions[written]
            for key in fitting:
                is_clear = len(fitting) == 1 and found.get(key, (until, "")) == (until, "")
                found[key] = until, "" if is_clear else "It is not clear which extension in course.yaml is meant."
        return found


def visible_terms(course: Course, name: str, person: Person, now: datetime) -> Terms:
    """A person's terms in an assignment that they can see."""
    terms = ClassTerms(course, name).of(person)
    if not terms.is_visible(now):
        raise NotFound("There is no such assignment.")
    return terms


def with_settings(assignment: Assignment, values: dict[str, str | int]) -> Assignment:
    """Give some keys of an assignment other values. Raises `msgspec.ValidationError` if they don't fit."""
    if not values:
        return assignment
    # Extensions are left to `ClassTerms`, since a later date for the class may overtake one.
    return msgspec.convert(msgspec.to_builtins(assignment) | values | {"extensions": {}}, Assignment, strict=False)


@lru_cache(maxsize=64)
def _matches(written: tuple[str, ...], people: tuple[tuple[str, str, str], ...]) -> dict[str, list[str]]:
    index = StudentIndex([Submission(key, name, email=email) for key, name, email in people])
    return {each: index.matches(each) for each in written}

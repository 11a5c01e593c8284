"""What waits for staff: one row for each cause, the worst first. To add a kind of row, add a function to `SOURCES`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple
from urllib.parse import urlencode

from grader.digests import digest
from grader.marking import AnswerKey
from grader.site.coursework.appeals import open_appeals
from grader.site.coursework.exercise_marks import Hold
from grader.site.lti import alerts, courses
from grader.site.lti import doubts as lms_doubts
from grader.site.store.models import BlankResult
from grader.site.web.site import Request
from grader.site.web.staff import addresses
from grader.site.web.staff.summaries import Summary


class Urgency(IntEnum):
    """How bad it is to leave something alone. The worst come first."""

    CLASS_HELD = auto()  # nobody gets a mark
    MAY_BE_WRONG = auto()  # marks are exported, but may not be what the teacher means
    HELD = auto()
    UNANSWERED = auto()
    UNMARKED = auto()


@dataclass
class Need:
    """One cause, and what to do about it."""

    urgency: Urgency
    assignment: str  # empty if it is about the whole site
    exercise: str  # empty if it is about the whole assignment
    what: str
    remedy: str
    action: str = ""  # the words of a link to `address`. Without one, the link leads to `students`
    address: str = ""
    students: Collection[int] = ()  # by number
    is_for_teachers: bool = False  # only they can follow the link

    @property
    def key(self) -> str:
        """Names it in an address, for as long as the cause lasts."""
        return digest([self.assignment, self.exercise, self.what])[:10]


REMEDIES = {
    Hold.DATES: "Give the student their due date as an extension, or mend the settings.",
    Hold.UNLISTED: "If it was only renamed, put its old id back in course.yaml. Otherwise set the mark, or wait for a "
    "hand-in.",
    Hold.ATTEMPT: "Set the mark yourself; or mend the cause, and have the same work handed in again, which is free.",
    Hold.OVERRIDE: "Confirm the override, or undo it.",
    Hold.REGRADE: "A teacher can regrade on the page Course, which first shows whose marks would move.",
    Hold.QUEUE: "Nothing to do: reload in a moment.",
    Hold.MARKER: "Mark it under Marking.",
}


class _Cause(NamedTuple):
    exercise: str
    hold: Hold
    message: str


def needs(request: Request, summaries: Sequence[Summary]) -> list[Need]:
    """What waits in these assignments. Of equally bad things, the one that concerns most students comes first."""
    found = [need for summary in summaries for source in SOURCES for need in source(request, summary)]
    found += _lms_courses()
    return sorted(found, key=lambda need: (need.urgency, -len(need.students)))


def _dates(_: Request, summary: Summary) -> Iterator[Need]:
    terms, here = summary.terms, addresses.of_assignment(summary.terms.name)
    if terms.problem:
        what, remedy = (
            f"All marks of {summary.title} are held. {terms.problem}",
            "Save the settings again, or undo that.",
        )
        settings = f"{here}/settings"
        yield Need(Urgency.CLASS_HELD, terms.name, "", what, remedy, "Settings", settings, is_for_teachers=True)
    elif doubts := {number: total.terms.doubt for number, total in summary.totals.items() if total.terms.doubt}:
        remedy = "Write an id there, or grant each student their date on their page."
        yield Need(Urgency.HELD, terms.name, "", next(iter(doubts.values())), remedy, students=doubts.keys())
    for written in terms.unclaimed_extensions:
        what = f"An extension fits nobody. course.yaml gives one to “{written}”, who is not among the students."
        remedy = "Write the student’s id there, add them, or grant it on their page."
        yield Need(Urgency.MAY_BE_WRONG, terms.name, "", what, remedy, "Find the student", f"{here}#marks")


def _held_marks(_: Request, summary: Summary) -> Iterator[Need]:
    causes = defaultdict(list)
    for number, total in summary.totals.items():
        for each in total.exercises if total.is_in_doubt else ():
            # The others have rows of their own, or pass by themselves.
            if each.hold and each.hold not in (Hold.DATES, Hold.REGRADE, Hold.QUEUE, Hold.MARKER):
                causes[_Cause(each.id, each.hold, each.held)].append(number)
    for cause, students in causes.items():
        remedy = REMEDIES[cause.hold]
        yield Need(Urgency.HELD, summary.terms.name, cause.exercise, cause.message, remedy, students=students)


def _outdated_results(_: Request, summary: Summary) -> Iterator[Need]:
    present = dict(BlankResult.objects.exclude(exercise_digest="").values_list("exercise", "exercise_digest"))
    outdated = defaultdict(list)
    for number, total in summary.totals.items():
        for each in total.exercises:
            graded_by = each.counting.exercise_digest if each.counting and not each.is_overridden else None
            if each.hold is Hold.REGRADE or (graded_by and graded_by != present.get(each.id, graded_by)):
                outdated[each.id].append(number)
    what, remedy = "The checks have changed since this work was graded.", "See whose marks would move, and regrade."
    for exercise, students in outdated.items():
        where = (Urgency.MAY_BE_WRONG, summary.terms.name, exercise)
        yield Need(*where, what, remedy, "Regrade", "/staff/course", students, is_for_teachers=True)


def _unmarked_answers(request: Request, summary: Summary) -> Iterator[Need]:
    waiting: dict[tuple[str, str], dict[int, AnswerKey]] = defaultdict(dict)
    for number, total in summary.totals.items():
        for answer in total.waiting(request.time) if total.held else ():
            waiting[answer.key.exercise, answer.key.check_id][number] = answer.key
    name = summary.terms.name
    for (exercise, check_id), answers in waiting.items():
        rubric = summary.terms.rubrics(exercise)[check_id]
        subject = f"“{rubric.title}”, which the checker could not verify," if rubric.is_proof else f"`{rubric.title}`"
        what = f"Answers to {subject} wait for a marker."
        different = len(set(answers.values()))
        remedy = "Mark them." + f" Equal ones are marked once, which leaves {different}." * (different < len(answers))
        address = addresses.of_question(name, exercise, check_id)
        yield Need(Urgency.UNMARKED, name, exercise, what, remedy, "Mark", address, answers.keys())


def _open_appeals(_: Request, summary: Summary) -> Iterator[Need]:
    name, appealing = summary.terms.name, defaultdict(set)
    appeals = open_appeals().filter(attempt__assignment=name)
    for exercise, student in appeals.values_list("attempt__exercise", "attempt__person"):
        appealing[exercise].add(student)
    what, remedy = "Appeals wait for an answer.", "Answer each, with a new mark if it is due."
    for exercise, students in appealing.items():
        address = f"/staff/appeals?{urlencode({'assignment': name})}"
        yield Need(Urgency.UNANSWERED, name, exercise, what, remedy, "Answer", address, students)


def _lms_courses() -> Iterator[Need]:
    def need(what: str, remedy: str, action: str, address: str) -> Need:
        return Need(Urgency.HELD, "", "", what, remedy, action, address, is_for_teachers=True)

    accepted = list(courses.accepted())
    for course in accepted:
        here = addresses.of_lms_course(course.pk)
        if count := lms_doubts.waiting().filter(course=course).count():
            what = f"In {course.title}, {count} {'person' if count == 1 else 'people'} can’t come in from the LMS."
            yield need(what, "Say who they are on this site.", "Who is who", f"{here}/people")
        if count := alerts.refused_marks(course).count():
            what = f"In {course.title}, the LMS has refused {count} {'mark' if count == 1 else 'marks'}."
            yield need(what, "Mend the cause, and try again.", "See why", here)
        if column := alerts.stuck_columns(course).first():
            yield need(f"Marks are not getting through to {course.title}.", column.problem, "See which", here)
    if accepted and alerts.with_work(alerts.outside_the_lms().filter(lms_accounts=None)).exists():
        what = "Work was handed in by students who are joined to nobody in the LMS."
        remedy = "Their marks are not sent. They may be there under another name."
        yield need(what, remedy, "Who is who", f"{addresses.of_lms_course(accepted[0].pk)}/people")


SOURCES: list[Callable[[Request, Summary], Iterable[Need]]] = [
    _dates,
    _held_marks,
    _outdated_results,
    _open_appeals,
    _unmarked_answers,
]

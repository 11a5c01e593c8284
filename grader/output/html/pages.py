"""Render the HTML pages, each as the bytes of one file that needs no network.

To add a section, give its data to the template in the page's method here, and follow the comment at the top of that
template in `reports/`. Findings about a class are computed in `analysis`.
"""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from grader.analysis import similarity, statistics
from grader.analysis.concerns import Concern
from grader.analysis.ranking import Board, why_unranked
from grader.cache import Cache
from grader.course.model import Exercise, Selection
from grader.course.pictures import data_urls
from grader.digests import code_digest, digest
from grader.output.advice import next_step
from grader.output.html import markup, math_font
from grader.output.html.templates import render
from grader.record import ExerciseResult, Record, redact


class Pages:
    """Renders records of one selection of exercises."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._statements = {exercise.id: typeset_statement(exercise) for exercise in selection.exercises}
        self._usual_characters = math_font.characters_of("".join(self._statements.values()).encode())
        self._course = selection.course.title
        self._assignment = selection.assignment_title

    def student_page(self, record: Record, *, teacher: bool, reveal: bool = False) -> bytes:
        """Render one student's result. Unless it is for the teacher or `reveal` is set, it is redacted first."""
        shown = record if teacher or reveal else redact(record)
        return self._render(
            "student.html",
            record=shown,
            teacher=teacher,
            step=next_step(shown),
            statements=self._statements,
            why_unranked=why_unranked,
        )

    def class_report(
        self,
        records: Sequence[Record],
        *,
        absent: Sequence[str] = (),
        moved: Sequence[str] = (),
        concerns: Sequence[Concern] = (),
        has_leaderboard: bool = False,
    ) -> bytes:
        """Render the class report. `absent` names who handed in nothing; `moved` says whose marks changed, and why."""
        return self._render(
            "class_report.html",
            records=records,
            names=Counter(record.name for record in records),
            rows=[(record, self._columns(record)) for record in records],
            exercises=self._selection.exercises,
            summary=statistics.summarise(records),
            averages=statistics.exercise_averages(records),
            hardest=statistics.hardest_checks(records),
            mistakes=statistics.commonest_mistakes(records),
            groups=statistics.failing_alike(records),
            concerns=concerns,
            pairs=similarity.similar_pairs(records, self._selection.exercises),
            absent=absent,
            moved=moved,
            has_leaderboard=has_leaderboard,
        )

    def leaderboard(self, boards: Sequence[Board]) -> bytes:
        """Render the challenges' rankings under pseudonyms."""
        return self._render("leaderboard.html", boards=boards)

    def statements_page(self) -> bytes:
        """Render every statement, for a handout."""
        exercises = self._selection.exercises
        statements = self._statements | {
            each.id: self._statements[each.id] + markup.markdown(each.questions_markdown(), links=True)
            for each in exercises
            if each.questions
        }
        return self._render("statements.html", exercises=exercises, statements=statements)

    def _columns(self, record: Record) -> list[ExerciseResult | None]:
        """A student's result in each column of the grid."""
        results = {result.id: result for result in record.exercises}
        return [results.get(exercise.id) for exercise in self._selection.exercises]

    def _render(self, template: str, **values: object) -> bytes:
        page = render(template, course=self._course, assignment=self._assignment, **values)
        return math_font.embedded(page.encode(), self._usual_characters)


def typeset_statement(exercise: Exercise) -> Markup:
    """Typeset a statement with its theorems, or fetch it from an earlier run."""
    pictures = data_urls(exercise)
    wording = [exercise.id, exercise.statement, exercise.theorems, exercise.facts, pictures]
    key = digest(["statement", code_digest(), *wording])
    if known := Cache().get(key):
        return Markup(known.decode())
    text = exercise.statement
    if exercise.theorems:
        from grader.judge.proofs import theorems_markdown

        text += "\n\n" + theorems_markdown(exercise.theorems, exercise.facts)
    typeset = markup.illustrated(text, pictures) if text else Markup()
    Cache().set(key, typeset.encode())
    return typeset

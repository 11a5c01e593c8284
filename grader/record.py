"""The versioned result of grading one student. Every output is a view of it."""

from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

FORMAT = 1

Status = Literal["passed", "failed", "error", "timeout", "memory", "forbidden", "missing", "blocked", "fault"]
Verdict = Literal["ok", "unreadable", "ill-typed", "false", "unjustified", "incomplete"]


class Place(Struct, frozen=True):
    """A line of a student's file. In a notebook, `line` counts through the code in `ExerciseResult.sources`."""

    file: str
    line: int
    function: str = ""
    cell: int | None = None
    cell_line: int | None = None

    def __str__(self) -> str:
        if self.cell is None:
            return f"{self.file}, line {self.line}"
        return f"{self.file}, cell {self.cell}, line {self.cell_line}"


class Evidence(Struct, omit_defaults=True):
    """All that could give away a check's inputs or answers. Students don't see it for hidden checks."""

    case: str = ""  # the parametrise id
    call: str = ""  # the last call of the student's code, with its arguments
    returned: str = ""
    expected: str = ""
    detail: str = ""  # where the values differ, the assert's message or the exception's text
    traceback: list[Place] = []  # the student's own frames, outermost first
    printed: str = ""


class ProofLine(Struct, omit_defaults=True):
    """One line of a proof, with the verdict on it."""

    number: int
    text: str
    tex: str = ""  # made by us from the parsed line, never copied from the student; empty if it holds no formula
    reason: str = ""  # what followed `by`
    verdict: Verdict = "ok"
    message: str = ""
    counterexample: dict[str, str] = {}  # name to value, in TeX
    sides: list[str] = []  # what each side comes to there, in TeX


class Proof(Struct):
    """A checked proof of one theorem."""

    goal: str  # TeX
    givens: dict[str, str]  # name to TeX
    lines: list[ProofLine]
    remaining: list[str] = []  # what is left to show, as sentences


class Check(Struct):
    """One test function with all its parametrised cases, or one theorem."""

    id: str
    title: str
    hidden: bool
    status: Status
    score: float
    max_score: float
    message: str = ""  # safe for the student even if the check is hidden
    description: str = ""  # the docstring after its first line
    place: Place | None = None
    cases: int = 1
    cases_passed: int = 0
    evidence: Evidence | None = None  # of the first case that failed
    proof: Proof | None = None


class Mistake(Struct, frozen=True):
    """A known mistake that the student's code behaves like."""

    id: str
    message: str
    checks: tuple[str, ...] = ()  # the ids of the checks that it explains


class Series(Struct, omit_defaults=True):
    """Marks of one kind in a panel. Arrows start at the origin."""

    kind: Literal["line", "points", "bars", "arrows"]
    x: list[float]
    y: list[float]
    label: str = ""


class Panel(Struct, omit_defaults=True):
    """One chart or one greyscale image."""

    title: str = ""
    series: list[Series] = []
    x_label: str = ""
    y_label: str = ""
    equal_axes: bool = False
    png: bytes = b""  # an image in place of series


class Figure(Struct):
    """A picture of the student's results on public inputs, beside the expected one."""

    title: str
    yours: list[Panel]  # empty if their code gave nothing to draw
    expected: list[Panel]


class Source(Struct, frozen=True):
    """A file that was graded. A notebook's text is its code cells, one after another."""

    file: str
    text: str
    cells: tuple[tuple[int, int], ...] = ()  # (cell number, its first line in `text`)
    is_notebook: bool = False  # or a script exported from one; a file that a `%%writefile` cell writes is neither

    def place(self, line: int, function: str = "") -> Place:
        """Name a line of `text` as the student knows it."""
        for number, first in reversed(self.cells):
            if first <= line:
                return Place(self.file, line, function, number, line - first + 1)
        return Place(self.file, line, function)


class Metric(Struct, frozen=True):
    """A challenge's measure, counted by the grader. Lower is better."""

    name: str
    value: float
    pars: dict[str, float] = {}


class Override(Struct, frozen=True):
    """A teacher's final word on a mark."""

    score: float
    comment: str
    graded_score: float
    work_changed: bool = False  # or the points that it is out of
    unconfirmed: bool = False  # the checks now give more, or the maximum has changed, so the mark is held


class ExerciseResult(Struct):
    """One student's result in one exercise."""

    id: str
    score: float
    max_score: float
    title: str = ""
    checks: list[Check] = []
    notes: list[str] = []
    mistakes: list[Mistake] = []
    sources: list[Source] = []
    figures: list[Figure] = []
    attempted: bool = False
    hidden_points: float = 0  # in `check`: the points of the checks that were not run
    metric: Metric | None = None
    signed: str = ""  # the name from which personal inputs were drawn
    personal: str = ""  # those inputs, as Markdown
    held: str = ""  # why there is no mark to export
    failure_key: str = ""  # equal for students who fail the same checks with the same values; teacher only
    override: Override | None = None
    work_digest: str = ""  # of the files that were graded
    exercise_digests: dict[str, str] = {}  # of the checks, reference, seed and versions; teacher only


class Lateness(Struct, frozen=True):
    """What the late policy made of the time of handing in."""

    message: str
    penalty: float = 0  # points taken off


class Record(Struct, kw_only=True):
    """One student's whole result."""

    format: int = FORMAT
    id: str
    name: str
    score: float
    max_score: float
    course: str = ""
    assignment: str = ""
    email: str = ""
    exercises: list[ExerciseResult] = []
    notes: list[str] = []  # for the student too: files that matched nothing, which of two was graded
    flags: list[str] = []  # what needs a human; teacher only
    held: str = ""  # why there is no mark to export
    lateness: Lateness | None = None
    override: Override | None = None
    pseudonym: str = ""


def points(value: float) -> float:
    """A mark without the noise of floats, so that sums of thirds come out whole. It may still be rescaled."""
    return round(value + 0.0, 12)


def rounded(mark: float, decimals: int = 4) -> float:
    """A mark as it is written out. A half goes up, as in a spreadsheet, on whichever side of it the float lies."""
    return round(mark + 1e-9, decimals)


def redact(record: Record) -> Record:
    """Return what the student may see. Every student-facing output starts here."""
    exercises = [
        replace(
            exercise,
            checks=[replace(check, evidence=None) if check.hidden else check for check in exercise.checks],
            failure_key="",
            exercise_digests={},
        )
        for exercise in record.exercises
    ]
    return replace(record, exercises=exercises, flags=[])


def to_json(record: Record) -> bytes:
    """Write a record as it is stored in `results/`."""
    return msgspec.json.encode(record)

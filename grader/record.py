"""The versioned result of grading one student. Every output is a view of it."""

from base64 import b64encode
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

FORMAT = 1
METRIC_DIGITS = 3  # all that a student sees. More would let one work out the hidden inputs, attempt by attempt

Status = Literal[
    "passed", "failed", "error", "timeout", "memory", "forbidden", "missing", "blocked", "fault", "pending"
]
Verdict = Literal["ok", "unreadable", "ill-typed", "false", "unjustified", "incomplete"]
# "structure" is for words that open or close a part, such as `Base case` or `Conversely`.
Role = Literal["commentary", "claim", "given", "reason", "aim", "assumption", "definition", "label", "structure"]


class Place(Struct, frozen=True):
    """A line of a student's file. In a notebook, `line` counts through the code in `ExerciseResult.sources`."""

    file: str
    line: int
    function: str = ""  # or the variable, the typed answer or the theorem
    cell: int | None = None
    cell_line: int | None = None

    def __str__(self) -> str:
        if self.cell is None:
            return f"{self.file}, line {self.line}"
        return f"{self.file}, cell {self.cell}, line {self.cell_line}"


class Evidence(Struct, omit_defaults=True):
    """All that could give away a check's inputs or answers. Students don't see it for hidden checks."""

    case: str = ""  # the parametrise id
    call: str = ""  # the call of the student's code that gave the value, with its arguments
    returned: str = ""
    expected: str = ""
    detail: str = ""  # where the values differ, the assert's message or the exception's text
    traceback: list[Place] = []  # the student's own frames, outermost first
    printed: str = ""
    compared: str = ""  # what was set against `expected`, if that is a part of `returned` or was made from it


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


class ProofPiece(Struct, omit_defaults=True):
    """A stretch of a proof's text, and how it was read."""

    text: str  # as typed, with its spaces and line breaks
    role: Role = "commentary"
    tex: str = ""  # made by us from what was read; for a claim in words, its formula
    line: int | None = None  # where in `Proof.lines` its verdict stands


class Proof(Struct):
    """A checked proof of one theorem."""

    goal: str  # TeX
    givens: dict[str, str]  # name to TeX
    lines: list[ProofLine]
    remaining: list[str] = []  # what is left to show, as sentences
    pieces: list[ProofPiece] = []  # the student's whole text, in order


class RubricItem(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that an answer earns points for."""

    points: Annotated[float, Meta(ge=0, le=1_000_000)]
    text: str = ""


class HumanMark(Struct, frozen=True):
    """What a marker gave an answer, in the rubric's points. Their private note is no part of any record."""

    score: float
    out_of: float
    comment: str = ""
    items: list[RubricItem] = []  # those that the answer earned


class Answer(Struct, frozen=True, omit_defaults=True):
    """A written answer or a proof, which a person may mark."""

    digest: str  # what a mark belongs to
    text: str
    prompt: str = ""  # of a question, as Markdown
    mark: HumanMark | None = None
    is_misplaced: bool = False  # nothing stood under the question's heading, and this text may be meant


class Override(Struct, frozen=True):
    """A teacher's final word on a mark."""

    score: float
    comment: str
    graded_score: float
    work_changed: bool = False  # or the points that it is out of
    unconfirmed: bool = False  # the checks now give more, or the maximum has changed, so the mark is held


class Check(Struct):
    """One test function with all its parametrised cases, one theorem, or one written question."""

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
    answer: Answer | None = None
    override: Override | None = None
    pattern: str = ""  # what is true of the wrong values, such as a constant factor; with no number if it is hidden
    remarks: tuple[str, ...] = ()  # on the source, such as a later cell that overwrote the function
    needs: tuple[str, ...] = ()  # the ids of the earlier checks that block it, or that fail in a function which it uses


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


class Picture(Struct, frozen=True):
    """A plot that a notebook had stored, or an image that goes with a written answer. We encoded it afresh."""

    origin: str  # such as `report.ipynb, cell 4`
    media_type: Literal["image/png", "image/jpeg"]
    data: bytes

    @property
    def data_url(self) -> str:
        """The picture as the `src` of an `img`."""
        return f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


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
    """A challenge's measure, counted by the grader."""

    name: str
    value: float
    pars: dict[str, float] = {}
    higher_is_better: bool = False
    case: str = ""  # the test case that measured it; teacher only


class Challenge(Struct, frozen=True):
    """What an exercise's leaderboard ranks, as the reference's run showed."""

    metric: str  # its name
    check: str  # the id of the check that work must pass to be ranked
    pars: dict[str, float] = {}  # as they are shown
    higher_is_better: bool = False

    def cost(self, figure: float) -> float:
        """A figure with the sign that makes less better, for sorting."""
        return -figure if self.higher_is_better else figure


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
    pictures: list[Picture] = []  # as handed in, for the marker; only in an exercise with questions
    attempted: bool = False
    hidden_points: float = 0  # in `check`: the points of the checks that were not run
    metric: Metric | None = None
    challenge: Challenge | None = None  # whether or not this work has a metric
    signed: str = ""  # the name from which personal inputs were drawn
    personal: str = ""  # those inputs, as Markdown
    held: str = ""  # why there is no mark to export; ask `is_held` for whether there is none
    pending: bool = False  # it is held only because answers wait for a marker, and `score` is what it has so far
    comments: list[str] = []  # from staff, with no change of the mark
    failure_key: str = ""  # equal for students who fail the same checks with the same values; teacher only
    override: Override | None = None
    work_digest: str = ""  # of the files that were graded
    exercise_digests: dict[str, str] = {}  # of the checks, reference, seed and versions; teacher only

    @property
    def is_held(self) -> bool:
        """Whether the mark waits for the teacher, so that `score` must not be used."""
        return bool(self.held)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it is held for more than a marker."""
        return self.is_held and not self.pending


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
    held: str = ""  # why there is no mark to export; ask `is_held` for whether there is none
    pending: bool = False  # it is held only because answers wait for a marker, and `score` is what it has so far
    lateness: Lateness | None = None
    override: Override | None = None
    pseudonym: str = ""

    @property
    def is_held(self) -> bool:
        """Whether the mark waits for the teacher, so that `score` must not be used."""
        return bool(self.held)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it is held for more than a marker."""
        return self.is_held and not self.pending


def points(value: float) -> float:
    """Clear a mark of the noise of floats, so that sums of thirds come out whole. It may still be rescaled."""
    return round(value + 0.0, 12)


def rounded(mark: float, decimals: int = 4) -> float:
    """Round a mark for writing out. A half goes up, as in a spreadsheet, on whichever side of it the float lies."""
    return round(mark + 1e-9, decimals)


def as_shown(figure: float) -> float:
    """Round a metric or a par to the digits that are shown and ranked."""
    return float(f"{figure:.{METRIC_DIGITS}g}") + 0.0


def figure_text(figure: float) -> str:
    """Write a metric or a par as it is shown: 0.230, 40 or 1,240."""
    shown = as_shown(figure)
    return f"{shown:,.0f}" if shown.is_integer() and abs(shown) < 1e12 else f"{shown:#.{METRIC_DIGITS}g}"


# What a student may see. A field that is not listed here is hidden: `redact` leaves it at its default.
_SHOWN_FIELDS = {
    Record: "format id name score max_score course assignment email exercises notes held pending lateness "
    "override pseudonym",
    ExerciseResult: "id score max_score title checks notes mistakes sources figures pictures attempted "
    "hidden_points metric challenge signed personal held pending comments override work_digest",
    Check: "id title hidden status score max_score message description place cases cases_passed proof answer "
    "override pattern remarks needs",
    Answer: "digest text prompt mark is_misplaced",
    HumanMark: "score out_of comment items",
    RubricItem: "points text",
    Evidence: "case call returned compared expected detail traceback printed",
    Place: "file line function cell cell_line",
    Proof: "goal givens lines remaining pieces",
    ProofPiece: "text role tex line",
    ProofLine: "number text tex reason verdict message counterexample sides",
    Mistake: "id message checks",
    Figure: "title yours expected",
    Panel: "title series x_label y_label equal_axes png",
    Series: "kind x y label",
    Picture: "origin media_type data",
    Source: "file text cells is_notebook",
    Metric: "name value pars higher_is_better",
    Challenge: "metric check pars higher_is_better",
    Override: "score comment graded_score work_changed unconfirmed",
    Lateness: "message penalty",
}
_SHOWN: dict[type, list[str]] = {kind: names.split() for kind, names in _SHOWN_FIELDS.items()}
_SHOWN_OF_PUBLIC_CHECK = [*_SHOWN[Check], "evidence"]

Result = TypeVar("Result", Record, ExerciseResult)


def redact(result: Result) -> Result:
    """Return a copy of a record, or of one exercise's result, with only what the student may see.

    Every output for students starts here.
    """
    if not isinstance(result, Record | ExerciseResult):
        raise TypeError(f"redact takes a Record or an ExerciseResult, not {type(result).__name__}")
    shown: Result = _shown(result)
    return shown


def public_part(result: ExerciseResult) -> ExerciseResult:
    """Redact a result whose hidden checks may not be shown yet, down to what its public checks alone give.

    Notes and named mistakes go too, since a hidden check may have prompted them.
    """
    checks = [check for check in result.checks if not check.hidden]
    score, max_score = points(sum(each.score for each in checks)), points(sum(each.max_score for each in checks))
    public = ExerciseResult(result.id, score, max_score, result.title, checks, held=result.held, pending=result.pending)
    public.hidden_points = points(result.hidden_points + result.max_score - max_score)
    public.sources, public.figures, public.attempted = result.sources, result.figures, bool(result.sources)
    public.signed, public.personal, public.pictures = result.signed, result.personal, result.pictures
    return redact(public)


def _shown(value: Any) -> Any:
    """Keep only the listed fields of any part of a record, at every depth."""
    kind: type = type(value)
    if isinstance(value, Metric):
        pars = {name: as_shown(par) for name, par in value.pars.items()}
        value = msgspec.structs.replace(value, value=as_shown(value.value), pars=pars)
    if isinstance(value, Struct):
        names = _SHOWN_OF_PUBLIC_CHECK if isinstance(value, Check) and not value.hidden else _SHOWN[kind]
        deeper = _fields_with_hidden_parts(kind)
        return kind(
            **{name: _shown(getattr(value, name)) if name in deeper else getattr(value, name) for name in names}
        )
    if isinstance(value, list | tuple):
        return kind(map(_shown, value))
    if isinstance(value, dict):
        return {key: _shown(each) for key, each in value.items()}
    return value


@cache
def _fields_with_hidden_parts(kind: type) -> set[str]:
    """Name the fields whose types have an unlisted field somewhere. The others, such as figures, need no copying."""
    return {name for name, annotation in kind.__annotations__.items() if _has_hidden_part(annotation)}


def _has_hidden_part(annotation: Any) -> bool:
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        unlisted = set(annotation.__struct_fields__).difference(_SHOWN.get(annotation, ()))
        return bool(unlisted or _fields_with_hidden_parts(annotation))
    return any(map(_has_hidden_part, get_args(annotation)))


def to_json(record: Record) -> bytes:
    """Write a record as it is stored in `results/`."""
    return msgspec.json.encode(record)

"""What an exercise's checks are and what they are worth, as the reference's run showed."""

import inspect

from msgspec import Struct, field

from grader.errors import UserError
from grader.judge.diagnosis.behaviour import Signature
from grader.judge.diagnosis.samples import Sampled
from grader.judge.runners.items import Item
from grader.record import Figure
from grader.sandbox import ReferenceProfile


class PlannedCheck(Struct):
    """One test function: its title, its points, and which of its cases count."""

    id: str
    title: str
    description: str
    hidden: bool
    points: float
    needs: list[str]  # the ids of the checks that must pass first
    cases: list[int] = []  # the numbers of the cases that count
    collected: int = 0  # how many there were, with those that count for nobody
    skipped_subtests: dict[int, int] = {}  # by case, how many the reference skipped


class Baseline(Struct):
    """All that grading needs from the reference's run. A handout stores it in place of the solution."""

    checks: dict[str, PlannedCheck]
    profile: ReferenceProfile = field(name="precedent")
    stub_functions: list[str] | dict[str, str]  # those that the student must write; the keys, in a 0.1.0 handout
    figures: dict[str, Figure] = {}
    hidden_points: float = 0
    signatures: list[Signature] | None = None  # recorded when the first student fails, or shipped in a handout
    sampled: dict[str, Sampled] = {}  # likewise, by function
    stub_variables: list[str] = []  # those that the student must set
    modules: list[str] = []  # of a package: the reference's that the checks can import


def plan_check(check_id: str, item: Item, hidden: bool) -> PlannedCheck:
    """Read a check's title, points and needs from its docstring and marks."""
    docstring = inspect.cleandoc(item.function.__doc__ or "")
    title, _, description = docstring.partition("\n")
    title = title or check_id.rpartition("::")[2].removeprefix("test").replace("_", " ").strip().capitalize()
    mark = next((each for each in item.marks if each.name == "points"), None)
    points = (mark.args[0] if len(mark.args) == 1 else None) if mark else 1
    if not isinstance(points, int | float) or not 0 <= points < 1e6:
        raise UserError(f"{item.path}, {check_id}: write its points as `@pytest.mark.points(2)`.")
    needs = [str(name) for mark in item.marks if mark.name == "needs" for name in mark.args]
    return PlannedCheck(check_id, title or check_id, description.strip(), hidden, float(points), needs)

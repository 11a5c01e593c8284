"""Proof by induction: what its base and step may use, and when together they prove the goal."""

from grader.maths.printing import text
from grader.maths.proof.known.established import Established
from grader.maths.proof.known.scopes import Induction, InductionPart, Scope
from grader.maths.proof.known.support import Support
from grader.maths.prose.lines import HYPOTHESIS
from grader.maths.reasoning.definedness import undefined
from grader.maths.terms import COUNTER_KINDS, Term, minus, names, number, substitute, subterms
from grader.record import ProofLine

BASE_SHARE = 0.25


def counters(owner: Scope) -> list[str]:
    """The letters on which a scope's goal could be proved by induction."""
    whole = (name for name, letter in owner.letters.items() if letter.kind in COUNTER_KINDS)
    return [name for name in whole if owner.goal and name in names(owner.goal)]


def begin(owner: Scope, counter: str, line: ProofLine) -> None:
    """Start to prove a scope's goal by induction on one of its `counters`."""
    owner.induction = Induction(owner.letters[counter], line)


def next_value(counter: Term) -> Term:
    """The counter plus one."""
    return Term("add", (counter, number(1)))


def below(goal: Term, counter: Term) -> Term:
    """A goal at the counter's value less one."""
    return substitute(goal, {counter.name: minus(counter, number(1))})


def speaks_of_below(owner: Scope) -> bool:
    """Whether the goal itself has `k − 1` in it."""
    assert owner.goal is not None
    lowered = [minus(owner.letters[name], number(1)) for name in counters(owner)]
    return any(part in lowered for part in subterms(owner.goal))


def shows_a_later_case(owner: Scope, base: Scope) -> bool:
    """Whether a base case that names no value has shown the goal for one that is too high."""
    assert owner.induction is not None
    lowest = owner.lowest[owner.induction.letter.name]
    return bool(base.conclusions) and any(base.support(_goal_at(owner, number(lowest + up))).follows for up in (1, 2))


def _goal_at(owner: Scope, value: Term) -> Term:
    assert owner.goal is not None and owner.induction is not None
    return substitute(owner.goal, {owner.induction.letter.name: value})


def _next_goal(owner: Scope) -> Term:
    assert owner.induction is not None
    return _goal_at(owner, next_value(owner.induction.letter))


def open_part(owner: Scope, kind: InductionPart, value: str, line: ProofLine, *, from_below: bool = False) -> Scope:
    """Open the base case or the step. In both the letter is a new one, of which nothing is known but its start.

    The step goes from `k` to `k + 1`, or `from_below`: from `k − 1` to `k`.
    """
    induction = owner.induction
    assert induction is not None and owner.goal is not None
    induction.begun.add(kind)
    letter, lowest = induction.letter.name, owner.lowest[induction.letter.name]
    start = max((base for base in induction.bases if base <= lowest), default=lowest)
    hypothesis, goal = (
        (below(owner.goal, induction.letter), owner.goal) if from_below else (owner.goal, _next_goal(owner))
    )
    part = owner.inner(kind, line, goal if kind == "step" else _goal_at(owner, number(int(value or lowest))))
    part.name, part.proved, part.assuming_refused_lines = value, Established(), Established()
    if start < lowest or owner.assumes_about(letter):
        reason = f"it speaks of {letter}, which changes during the induction."
        part.uncitable |= {fact.name: reason for fact in part.facts if fact.name and fact.mentions(letter)}
        part.facts = [fact for fact in part.facts if not fact.mentions(letter)]
    if kind == "step":
        part.lowest[letter], part.is_from_below = start + from_below, from_below
        part.doubtful |= any(undefined(claim, part.knowledge().sure) for claim in (hypothesis, goal))
        part.assume(HYPOTHESIS, hypothesis, fix=False)
        part.task = owner.task._replace(givens=(*owner.task.givens, hypothesis), goal=goal)
    return part


def close_part(owner: Scope, part: Scope) -> str:
    """Record what a base case or step achieved. Returns what it has left to show, if anything."""
    induction = owner.induction
    assert induction is not None and part.goal is not None
    lowest = owner.lowest[induction.letter.name]
    if part.kind == "step":
        support = part.support(part.goal)
        if support.follows:
            induction.steps[part.lowest[induction.letter.name] - part.is_from_below] = support
    else:
        support = Support.NONE
        for value in [int(part.name)] if part.name else range(lowest, -1, -1):
            goal = _goal_at(owner, number(value))
            if not undefined(goal, part.knowledge().sure) and (support := part.support(goal)).follows:
                induction.bases[value] = support
                break
    fitting = [
        base_support.is_sure and step_support.is_sure
        for base, base_support in induction.bases.items()
        for start, step_support in induction.steps.items()
        if start <= base <= lowest
    ]
    if fitting and owner.goal:
        owner.conclude(owner.goal, doubtful=not any(fitting))
    if part.kind == "step" and support is Support.DOUBTFUL and part.doubtful and not owner.doubtful:
        return f"The goal must be defined for every {induction.letter.name}, by facts that don't speak of it."
    return "" if support.follows else f"Still to show in the {part.kind}: `{text(part.goal)}`."


def remaining(owner: Scope) -> list[str]:
    """What an unfinished induction lacks."""
    induction = owner.induction
    assert induction is not None
    letter, lowest = induction.letter.name, owner.lowest[induction.letter.name]
    left = []
    if not any(base <= lowest for base in induction.bases):
        left.append(f"Still to show: the base case {letter} = {lowest}, `{text(_goal_at(owner, number(lowest)))}`.")
    if not induction.steps:
        left.append(f"Still to show: the step from {letter} to {letter} + 1, `{text(_next_goal(owner))}`.")
    return left or [f"The step must hold from the base case on. Put the base case first, or start at {lowest}."]


def share(owner: Scope) -> float:
    """The share of the points that the finished parts earn."""
    induction = owner.induction
    assert induction is not None
    lowest = owner.lowest[induction.letter.name]
    has_base = any(support.is_sure and base <= lowest for base, support in induction.bases.items())
    has_step = any(support.is_sure for support in induction.steps.values())
    return (BASE_SHARE if has_base else 0.0) + (1 - BASE_SHARE if has_step else 0.0)

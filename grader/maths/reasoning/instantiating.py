"""The instances of general facts that a step may have in mind."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from grader.maths.limits import memoised
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import for_all, is_identity, negation, same
from grader.maths.reasoning.matching import Matcher, Values
from grader.maths.reasoning.premises import Derivation, Premise, as_relation
from grader.maths.reasoning.rewriting import instances, sides_of
from grader.maths.terms import ARROWS, FALSE, TRUTH, Term, free_indices, substitute, subterms, unbracketed

_INSTANCES = 6  # of one fact
_TRIED = 40  # choices of values, for one fact


def instances_for(facts: Sequence[Fact], shown: Sequence[Term], known: Knowledge) -> list[Premise]:
    """General facts at the terms that some statements show, or that their other instances show."""
    general = [fact for fact in facts if not _is_built_in(fact.claim)]
    shown = [*map(for_all, shown), *shown]
    found: dict[Term, Fact] = {}
    for _ in range(2):
        for fact in [fact for fact in general if fact not in found.values()]:
            found |= dict.fromkeys(_instances(fact, tuple(dict.fromkeys([*shown, *found])), known), fact)
    return [
        # An index that a sum in the step runs over is an arbitrary one, and its conditions were shown for such a one.
        Premise(as_relation(claim), Derivation(frozenset([fact]), 1), tuple(_from_binders(claim, known)))
        for claim, fact in found.items()
        if not undefined(claim, known)
    ]


def _from_binders(claim: Term, known: Knowledge) -> Iterator[Term]:
    for free in free_indices(claim):
        if "#" in free.name and "!" not in free.name and free.name not in known.names:
            yield free


@memoised
def _is_built_in(claim: Term) -> bool:
    return is_identity(claim) or (claim.op == "⇔" and same(as_relation(claim.left), as_relation(claim.right)))


def _instances(fact: Fact, shown: tuple[Term, ...], known: Knowledge) -> list[Term]:
    """The instances of one fact. Known facts that meet its conditions settle most variables, so they come first."""
    matcher = Matcher(fact.variable_names, fact.claim)
    found: dict[Term, None] = {}
    ways: list[list[Values]] = [_meeting(fact, known), [{}]]
    for starts in ways:
        choices = (values for start in starts for values in _completed(matcher, fact, start, shown))
        for values in islice(choices, _TRIED):
            found |= {substitute(fact.claim, met): None for met in instances(fact, values, FALSE, known)}
        if found:
            break
    return list(found)[:_INSTANCES]


def _meeting(fact: Fact, known: Knowledge) -> list[Values]:
    """The values for which each condition is a known fact, as far as there are such facts."""
    choices: list[Values] = [{}]
    others = dict.fromkeys(other.closed() for other in known.facts if not other.is_general)
    for condition in fact.conditions:
        found = (more for values in choices for other in others for more in _matches(fact, condition, other, values))
        choices = _distinct(islice(found, _TRIED)) or choices
    return [values for values in choices if values]


def _matches(fact: Fact, pattern: Term, claim: Term, values: Values) -> list[Values]:
    return _matches_once(fact, pattern, claim, frozenset(values.items()))


@memoised
def _matches_once(fact: Fact, pattern: Term, claim: Term, values: frozenset[tuple[str, Term]]) -> list[Values]:
    """The ways in which a statement of the fact is a claim or a part of it, or in which an expression is in view."""
    matcher = Matcher(fact.variable_names, fact.claim)
    if pattern.shape != TRUTH:
        return _distinct(found for found, _ in matcher.occurrences(pattern, claim, dict(values)))
    parts = [claim] if pattern in fact.conditions else [part for part in subterms(claim) if part.op == pattern.op]
    return _distinct(found for part in parts for found in matcher.match(pattern, part, dict(values)))


def _completed(matcher: Matcher, fact: Fact, values: Values, shown: Sequence[Term]) -> Iterator[Values]:
    """Give each open variable a value for which a part of the fact is in view, or else any letter in view."""
    waiting = [variable for variable in fact.variables if variable.name not in values]
    if not waiting:
        yield values
        return
    patterns = (pattern for pattern in _patterns(fact.claim) if matcher.is_open(pattern, values))
    found = (more for pattern in patterns for claim in shown for more in _matches(fact, pattern, claim, values))
    further = [more for more in _distinct(found) if len(more) > len(values)]
    if values and not further:
        parts = (part.exponent if part.op == "pow" else part for claim in shown for part in subterms(claim))
        letters = dict.fromkeys(part for part in parts if part.op in ("letter", "eig", "index", "group"))
        further = _distinct(more for letter in letters for more in matcher.match(waiting[0], letter, values))
    for more in further:
        if len(more) > len(values):
            yield from _completed(matcher, fact, more, shown)


@memoised
def _patterns(claim: Term) -> list[Term]:
    statements = claim.args if claim.op in ARROWS else [] if claim.op == "=" else [claim]
    sides = [side for side in sides_of(claim) if unbracketed(side).op != "letter"]
    return [*statements, *map(negation, statements), *sides]


def _distinct(choices: Iterable[Values]) -> list[Values]:
    return list({frozenset(values.items()): values for values in choices}.values())

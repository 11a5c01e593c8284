"""Apply one fact: find its instances, and replace the occurrences of one side by the other."""

from collections.abc import Callable, Iterator, Sequence

from grader.maths.algebra.monomials import spell
from grader.maths.algebra.normal import equal
from grader.maths.reasoning.facts import Fact, notations
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import difference_of_sides, same
from grader.maths.reasoning.matching import Matcher, Values
from grader.maths.reasoning.outline import EXPAND_POWERS, as_product, outline
from grader.maths.reasoning.signs import NOT_NEGATIVE, POSITIVE
from grader.maths.terms import RELATIONS, TRUTH, Term, names, substitute, subterms, unbracketed

_ATTEMPTS = 40  # choices of occurrences, for each direction of a fact

Accept = Callable[[Term, bool], bool]  # takes the result, and whether several instances of the fact went into it


def instances(fact: Fact, values: Values, context: Term, known: Knowledge) -> Iterator[Values]:
    """Give the remaining variables values, from the known facts or from `context`, such that the conditions hold."""
    matcher = Matcher(fact.variable_names, fact.claim)
    if fact.variable_names <= values.keys():
        if all(_in_range(variable, values[variable.name], known) for variable in fact.variables) and all(
            known.holds(substitute(condition, values)) for condition in fact.conditions
        ):
            yield values
        return
    for found in _proposals(matcher, fact, values, context, known):
        if len(found) > len(values):
            yield from instances(fact, found, context, known)


def _in_range(variable: Term, value: Term, known: Knowledge) -> bool:
    allowed = {"natural": NOT_NEGATIVE, "positive": POSITIVE}.get(variable.kind)
    return allowed is None or known.shows(value, allowed)


def _proposals(matcher: Matcher, fact: Fact, values: Values, context: Term, known: Knowledge) -> Iterator[Values]:
    for condition in [condition for condition in fact.conditions if matcher.is_open(condition, values)][:1]:
        for other in known.facts:
            if not other.is_general:
                yield from matcher.match(condition, other.closed() if condition.op == "all" else other.claim, values)
    for side in [side for side in sides_of(fact.claim) if matcher.is_open(side, values)]:
        yield from (found for found, _ in matcher.occurrences(side, context, values))


def sides_of(claim: Term) -> list[Term]:
    """The expressions that a statement is about, without bare numbers and those under `all` or `some`."""
    if claim.shape != TRUTH:
        return [claim] if names(claim) else []
    return [] if claim.op in ("all", "some") else [side for arg in claim.args for side in sides_of(arg)]


def rewrites_to(claim: Term, fact: Fact, known: Knowledge, accept: Accept) -> bool:
    """Whether replacing some visible occurrences of one side of an equation makes `claim` acceptable."""
    matcher = Matcher(fact.variable_names, fact.claim)
    forwards = notations(fact.claim)
    for pairs in (forwards, [(other, side) for side, other in forwards]):
        pairs = [(side, other) for side, other in pairs if _shows_something(side, other, fact)]
        search = _OccurrenceSearch(matcher, fact, known, pairs, claim)
        results = _results([search], claim, frozenset(), set())
        if any(accept(result, several) for result, several in results) and not search.occurrences_cancel():
            return True
    return False


def rewrites_together(claim: Term, equations: Sequence[Fact], known: Knowledge, accept: Accept) -> bool:
    """Whether replacing visible sides of several equations makes `claim` acceptable. None acts on another's result."""
    searches = []
    for fact in equations:
        forwards = notations(fact.claim)
        pairs = [pair for pair in forwards if _shows_something(*pair, fact)]
        pairs = pairs or [(other, side) for side, other in forwards if _shows_something(other, side, fact)]
        search = _OccurrenceSearch(Matcher(fact.variable_names, fact.claim), fact, known, pairs, claim)
        if next(search.replacements(claim), None) and not search.occurrences_cancel():
            searches.append(search)
    return len(searches) > 1 and any(accept(*result) for result in _results(searches, claim, frozenset(), set()))


def _results(
    searches: Sequence["_OccurrenceSearch"], claim: Term, used: frozenset[str], seen: set[str]
) -> Iterator[tuple[Term, bool]]:
    """Each statement that replacing gives, and whether it took several instances of a general fact.

    Choices of occurrences are tried, starting with ever more of them from the left.
    """
    for search in searches:
        for result, restored, values in search.replacements(claim):
            if len(seen) >= _ATTEMPTS:
                return
            if outline(result) in seen or not _unchanged(restored, claim):
                continue
            seen.add(outline(result))
            letters = (values[v.name] for v in search.fact.variables if v.op == "letter" and not v.args)
            now_used = used | {" ".join(map(outline, letters))}
            yield result, len(now_used) > 1
            yield from _results(searches, result, now_used, seen)


def _shows_something(side: Term, other: Term, fact: Fact) -> bool:
    """Whether a side is worth looking for. A bare number, I or a general fact's lone variable shows everywhere."""
    lone_variable = unbracketed(side).op == "letter" and unbracketed(side).name in fact.variable_names
    product = as_product(side, EXPAND_POWERS)  # A^0 is I too
    return any(map(names, product.scalars + product.chain)) and not (lone_variable and names(other))


class _OccurrenceSearch:
    """The occurrences of some sides of one fact in a claim."""

    def __init__(
        self, matcher: Matcher, fact: Fact, known: Knowledge, pairs: Sequence[tuple[Term, Term]], claim: Term
    ) -> None:
        self.matcher, self.fact, self.known, self.pairs, self.claim = matcher, fact, known, pairs, claim

    def replacements(self, claim: Term) -> Iterator[tuple[Term, Term, Values]]:
        """For each occurrence: the statement with it replaced, the same with it put back, and the fact's values."""
        for side, other in self.pairs:
            for proposal, put in self.matcher.occurrences(side, claim, {}):
                for values in instances(self.fact, proposal, self.claim, self.known):
                    # What was put in is marked, so that it is not replaced in turn.
                    value = substitute(other, values)
                    yield put(Term("replaced", (value,), value.shape)), put(substitute(side, values)), values

    def occurrences_cancel(self) -> bool:
        """Whether the occurrences cancel each other, as in `+ u·u − u·u`. They would let any step cite the fact."""
        claim, count = self.claim, 0
        for side, _ in self.pairs:
            while count < _ATTEMPTS and (found := next(self.matcher.occurrences(side, claim, {}), None)):
                values, put = found
                occurrence = substitute(side, values)
                mark = Term("letter", shape=occurrence.shape, name=f"?{outline(occurrence)}", kind="real")
                claim, count = put(Term("replaced", (mark,), mark.shape)), count + 1
        # Each occurrence is now a new letter that starts with `?`. They cancel if no normal form holds one.
        parts = [part for part in subterms(claim) if part.op in (*RELATIONS, "invertible", "eigenvalue")]
        return count > 1 and all(
            part.op in RELATIONS and "<?" not in spell(difference_of_sides(part)) for part in parts
        )


def _unchanged(one: Term, other: Term) -> bool:
    """Confirm a match: with the fact's own side put back, each expression must be what it was."""
    if one == other:
        return True
    if one.shape != TRUTH:
        return equal(one, other)
    return all(map(_unchanged, one.args, other.args))


def implied(claim: Term, rule: Fact, known: Knowledge, context: Term, *, backwards: bool) -> Iterator[Term]:
    """Statements that follow from `claim` by an implication, or from which it follows, also under `and` and `all`."""
    pattern, result = rule.claim.args[::-1] if backwards else rule.claim.args
    for proposal in Matcher(rule.variable_names, rule.claim).match(pattern, claim, {}):
        for values in instances(rule, proposal, context, known):
            if same(substitute(pattern, values), claim):
                yield substitute(result, values)
    if claim.op in ("and", "or", "all", "some"):
        for at, part in enumerate(claim.args):
            for found in implied(part, rule, known, context, backwards=backwards) if part.shape == TRUTH else ():
                yield claim.with_args(*claim.args[:at], found, *claim.args[at + 1 :])

"""Show that what premises say about order can't all hold, by adding up inequalities."""

from collections.abc import Iterator, Sequence

from grader.maths.algebra.monomials import UNIT, Poly, has_root, may_be_complex
from grader.maths.algebra.multiples import equation
from grader.maths.algebra.normal import index_name, normal
from grader.maths.algebra.poly import ONE, add, atom_poly, multiply, scale, subtract
from grader.maths.reasoning.bounds import signs_without_facts, squared_length, visible_squares
from grader.maths.reasoning.combining import Inequality
from grader.maths.reasoning.grounds import MOST, Grounds
from grader.maths.reasoning.knowledge import DEPTH, Knowledge
from grader.maths.reasoning.logic import difference_of_sides
from grader.maths.reasoning.outline import KEEP_POWERS, summands
from grader.maths.reasoning.premises import Derivation, Premise, cleared
from grader.maths.reasoning.signs import ANY, NEGATIVE, NOT_NEGATIVE, POSITIVE, ZERO, within
from grader.maths.terms import SCALAR, WHOLE_KINDS, Op, Term, has_sum, is_complex, minus, subterms

ORDER: tuple[Op, ...] = ("<", "≤", ">", "≥")
_MULTIPLIED = 5  # the first so many inequalities are multiplied by others
SQUARED_TERMS = 4  # a longer difference is not squared


def contradiction_by_order(claim: Term, grounds: Grounds) -> Derivation | None:
    """Add up inequalities: as they stand, then times what isn't zero, and at last times each other.

    The first premise is the opposite of `claim`. Products are tried only if that is an inequality.
    """
    known, ordered = grounds.known, grounds.with_sign(*ORDER, "≠")[: 2 * MOST]
    stages = [[each for premise in ordered for each in _inequalities_of(premise, known)]]
    if claim.op in ORDER:
        first = [_inequalities_of(each, known)[0] for each in ordered[:_MULTIPLIED] if _orders_terms(each.claim)]
        numbers = [normal(term if term.shape == SCALAR else squared_length(term)) for term in grounds.nonzero]
        others = [each.claim for each in ordered[1:] if _orders_terms(each.claim) and not has_sum(each.claim)]
        for factors in ([*grounds.denominators, *numbers], [], list(map(difference_of_sides, others))):
            distinct = {frozenset(poly.items()): poly for poly in factors if poly.keys() - {UNIT}}.values()
            stages.append([each for own in first for poly in distinct for each in _times_signed(own, poly, known)])
    evident = _evident_in([premise.claim for premise in grounds.premises[:MOST]], known)
    return grounds.combiner(claim).contradicts(stages, evident)


def _orders_terms(claim: Term) -> bool:
    """Whether it is an inequality about more than sizes."""
    return claim.op in ORDER and any(part.op == "letter" and part.kind != "size" for part in subterms(claim))


def _inequalities_of(premise: Premise, known: Knowledge) -> list[Inequality]:
    """A premise as it stands, without denominators, and squared. `≠` says that a square is above 0."""
    claim = premise.claim
    if claim.op not in (*ORDER, "≠") or is_complex(claim):
        return []
    if premise.general:  # what is assumed at one index says nothing of the others
        known = known.only(fact for fact in known.facts if not any(fact.mentions(at.name) for at in premise.general))
    poly = scale(difference_of_sides(claim), -1 if claim.op in ("<", "≤") else 1)
    if claim.op != "≠":
        polys = [poly, _without_denominators(poly, known)]
        polys += _squared(polys[-1], known)
    elif len(poly) > SQUARED_TERMS:
        return []
    else:
        polys = [_without_denominators(normal(squared_length(minus(*claim.args))), known)]
    general = frozenset(map(index_name, premise.general))
    zeros = dict.fromkeys(equation(each, SCALAR, general) for each in polys)
    return [Inequality(zero, claim.op not in ("≤", "≥"), premise.origin) for zero in zeros]


def _without_denominators(poly: Poly, known: Knowledge) -> Poly:
    poly, divisors = cleared(poly)
    for part, times in divisors:
        divisor = atom_poly(part)
        if times % 2 and not within(known.signs.of(divisor, DEPTH), NOT_NEGATIVE):
            poly = multiply(poly, divisor)
    return poly


def _squared(poly: Poly, known: Knowledge) -> list[Poly]:
    """a ≥ b ≥ 0 gives a² ≥ b²."""
    if len(poly) > (SQUARED_TERMS if has_root(poly) else 2):
        return []
    below = {m: -c for m, c in poly.items() if within(known.signs.of({m: c}, 1), NEGATIVE | ZERO)}
    above = add(poly, below)
    return [subtract(multiply(above, above), multiply(below, below))] if below and above else []


def squares_in(claim: Term) -> list[Term]:
    """The squares of sums that stand as summands in an equation. Multiplying out would hide their sign."""
    sides = claim.args if claim.op == "=" else ()
    factors = (factor for side in sides for part in summands(side, KEEP_POWERS) for factor in part.scalars)
    return [each for each in factors if len(normal(each)) > 1 and within(signs_without_facts(each), NOT_NEGATIVE)]


def _evident_in(claims: Sequence[Term], known: Knowledge) -> Iterator[Inequality]:
    """What the terms of some statements show by their form: squares, absolute values and whole numbers."""
    polys = []
    for claim in claims:
        for bound in visible_squares(claim):
            if within(bound.signs, NOT_NEGATIVE):
                zero = equation(bound.poly, SCALAR, frozenset(bound.general))
                yield Inequality(zero, bound.signs == POSITIVE, Derivation())
        for part in subterms(claim):
            if part.op == "norm" and part.operand.shape == SCALAR:
                polys += [add(normal(part), scale(normal(part.operand), sign)) for sign in (1, -1)]
            elif part.kind in WHOLE_KINDS and known.lowest.get(part.name):
                polys.append(subtract(normal(part), ONE))
    for zero in dict.fromkeys(equation(poly, SCALAR) for poly in polys):
        yield Inequality(zero, False, Derivation())


def _times_signed(inequality: Inequality, factor: Poly, known: Knowledge) -> Iterator[Inequality]:
    """An inequality times a real number, if the sign of that is known."""
    signs = ANY if may_be_complex(factor) else known.signs.of(factor, DEPTH)
    for sign, strict in ((1, POSITIVE), (-1, NEGATIVE)):
        if within(signs, strict | ZERO if inequality.origin.facts else strict):
            zero = equation(scale(multiply(factor, inequality.zero.poly), sign), SCALAR)
            origin = inequality.origin._replace(cancels=True)
            yield Inequality(zero, inequality.is_strict and signs == strict, origin)

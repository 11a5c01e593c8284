"""Read signs off terms and statements as they are written, for `signs.py` to derive others from."""

from collections.abc import Iterator
from functools import reduce

from grader.maths.algebra.monomials import UNIT, Poly, spell
from grader.maths.algebra.normal import equal, index_name, normal
from grader.maths.algebra.poly import ONE, as_exponent, subtract, summed
from grader.maths.limits import memoised
from grader.maths.reasoning.facts import Fact
from grader.maths.reasoning.logic import is_scalar_relation
from grader.maths.reasoning.outline import KEEP_POWERS, as_product, chain_product, transposed_chain
from grader.maths.reasoning.signs import (
    ANY,
    NEGATIVE,
    NONZERO,
    NOT_NEGATIVE,
    OF_RELATION,
    POSITIVE,
    ZERO,
    SignBound,
    Signs,
    SignSet,
    of_number,
    plus,
    raised,
    times,
    within,
)
from grader.maths.terms import (
    SCALAR,
    Term,
    free_indices,
    is_complex,
    is_square,
    is_whole,
    minus,
    square,
    subterms,
    unbracketed,
)


def vanishing_term(relation: Term) -> Term:
    """A term that is zero exactly when the two sides of a relation agree."""
    left, right = relation.args
    return left if not normal(right) else right if not normal(left) else minus(left, right)


def squared_length(term: Term) -> Term:
    """The sum of the squares of a real term's entries."""
    if term.shape.columns == "1":
        return Term("dot", (term, term))
    product = chain_product((term, *transposed_chain((term,))))
    return product if product.shape == SCALAR else Term("tr", (product,))


@memoised
def signs_from(facts: tuple[Fact, ...], lowest: tuple[tuple[str, int], ...]) -> Signs:
    """The signs that some facts give, with the least value of each whole-number letter."""
    return Signs([bound for fact in facts for bound in all_bounds(fact)], dict(lowest))


@memoised
def all_bounds(fact: Fact) -> list[SignBound]:
    """A fact's own bounds, and that the square factors of a nonzero multiple of I are invertible."""
    claim, general = fact.claim, tuple(map(index_name, fact.variables))
    pairs = (claim.args, claim.args[::-1]) if claim.op == "=" and is_square(claim.left.shape) else ()
    chains = (as_product(side, KEEP_POWERS).chain for side, other in pairs if normal(other).keys() == ONE.keys())
    factors = [part for chain in chains if all(each.shape == claim.left.shape for each in chain) for part in chain]
    return [*bounds_of(fact), *(SignBound(normal(Term("det", (part,))), NONZERO, general) for part in factors)]


def term_signs(term: Term, signs: Signs, depth: int) -> SignSet:
    """The signs of a number, by its normal form and by how it is written."""
    found = signs.of(normal(term), depth)
    return found if found in (NEGATIVE, ZERO, POSITIVE) else found & _by_structure(unbracketed(term), signs, depth)


def _by_structure(term: Term, signs: Signs, depth: int) -> SignSet:
    op, args = term.op, term.args
    product = as_product(term, KEEP_POWERS)
    if product.scalars != (term,):
        factors: dict[str, list[Term]] = {}
        for factor in product.scalars:
            factors.setdefault(spell(normal(factor)), []).append(factor)
        powers = (
            raised(term_signs(factor, signs, depth), 1 + len(repeats), not is_complex(factor))
            for factor, *repeats in factors.values()
        )
        return reduce(times, powers, of_number(product.coefficient))
    if op == "add":
        return reduce(plus, (term_signs(arg, signs, depth) for arg in args))
    if op in ("sum", "prod", "replaced"):
        inner = term_signs(args[-1], signs, depth)
        return {"sum": plus(inner, inner), "prod": inner | times(inner, inner), "replaced": inner}[op]
    if op == "pow":
        return raised(
            term_signs(term.base, signs, depth), as_exponent(normal(term.exponent)), not is_complex(term.base)
        )
    if (
        op == "mul"
        and not is_complex(term)
        and equal(chain_product(transposed_chain(args[:1])), chain_product(args[1:]))
    ):
        return NOT_NEGATIVE
    return NOT_NEGATIVE if op in ("norm", "sqrt") else ANY


@memoised
def signs_without_facts(term: Term) -> SignSet:
    """The signs that a number has whatever the facts."""
    return term_signs(term, signs_from((), ()), 0)


def visible_squares(term: Term) -> Iterator[SignBound]:
    """The signs of the squares in a term, which multiplying out would hide."""
    for part in dict.fromkeys(subterms(term)):
        if (
            part.op in ("pow", "dot", "mul")
            and part.shape == SCALAR
            and len(normal(part)) > 1
            and signs_without_facts(part) != ANY
        ):
            yield from _with_sums(
                SignBound(normal(part), signs_without_facts(part), tuple(map(index_name, free_indices(part))))
            )


def _with_sums(bound: SignBound) -> Iterator[SignBound]:
    yield bound
    if bound.general and bound.signs != NONZERO:
        yield SignBound(summed(bound.general, bound.poly), bound.signs)


def sign_conditions(claim: Term) -> list[tuple[Poly, SignSet]]:
    """Restate a claim as conditions on the sign of one number, each of which says exactly what it says."""
    if claim.op == "invertible" or (claim.op == "not" and claim.operand.op == "invertible"):
        matrix = (claim.operand if claim.op == "not" else claim).operand
        return [(normal(Term("det", (matrix,))), ZERO if claim.op == "not" else NONZERO)]
    if claim.op not in OF_RELATION or (claim.left.shape != SCALAR and is_complex(claim)):
        return []
    if claim.left.shape != SCALAR:
        return [(normal(squared_length(minus(*claim.args))), ZERO if claim.op == "=" else POSITIVE)]
    found = [(normal(minus(*claim.args)), OF_RELATION[claim.op])]
    has_root = any(part.op in ("norm", "sqrt") for part in subterms(claim))
    if has_root and all(within(signs_without_facts(side), NOT_NEGATIVE) for side in claim.args):
        found.append((normal(minus(*map(square, claim.args))), OF_RELATION[claim.op]))
    return found


@memoised
def bounds_of(fact: Fact) -> list[SignBound]:
    """What a fact says about signs."""
    claim, general = fact.claim, tuple(map(index_name, fact.variables))
    if claim.op == "=" and claim.left.shape != SCALAR:
        pairs = (claim.args, claim.args[::-1]) if is_square(claim.left.shape) else ()
        return [SignBound(normal(Term("det", (a,))), POSITIVE, general) for a, b in pairs if normal(b) == ONE]
    found = [SignBound(poly, signs, general) for poly, signs in sign_conditions(claim)]
    if is_scalar_relation(claim):
        signs = OF_RELATION[claim.op]
        for (side, other), own in ((claim.args, signs), (claim.args[::-1], times(signs, NEGATIVE))):
            if (
                normal(other)
                and normal(side).keys() - {UNIT}
                and (through := plus(signs_without_facts(other), own)) != ANY
            ):
                found.append(SignBound(normal(side), through, general))
        if claim.op in ("<", ">") and is_whole(minus(*claim.args)):
            larger = normal(minus(*(claim.args if claim.op == ">" else claim.args[::-1])))
            found.append(SignBound(subtract(larger, ONE), NOT_NEGATIVE))
        if claim.op == "≠" and (whole := unbracketed(vanishing_term(claim))).op == "prod":
            found.append(SignBound(normal(whole.body), NONZERO, (*general, index_name(whole.bound))))
    return [each for bound in found if bound.poly for each in _with_sums(bound)]

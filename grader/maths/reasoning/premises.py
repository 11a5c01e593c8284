"""Statements as the search for a combination sees them: where each came from, and the equations that it gives."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from grader.maths.algebra.division import clear_denominators
from grader.maths.algebra.functions import trace
from grader.maths.algebra.monomials import UNIT, Atom, Poly, transposed
from grader.maths.algebra.multiples import Equation, equation
from grader.maths.algebra.normal import difference, factored, index_name, normal
from grader.maths.algebra.poly import ONE, multiply, normal_product, product, subtract
from grader.maths.limits import memoised
from grader.maths.reasoning.facts import Fact, notations
from grader.maths.reasoning.logic import difference_of_sides
from grader.maths.reasoning.outline import EXPAND_POWERS, as_product, chain_product
from grader.maths.terms import SCALAR, Term, is_square, minus, names, number, statement, subterms


class Derivation(NamedTuple):
    """What a result rests on. Signs and other side conditions are not listed."""

    facts: frozenset[Fact] = frozenset()
    size: int = 0  # how often a fact was used, or a case told apart
    cancels: bool = False  # it divides by something that a fact says is not zero


FROM_NOTHING, ONE_MORE, CANCELLING = Derivation(), Derivation(size=1), Derivation(size=1, cancels=True)


def joined(parts: Iterable[Derivation]) -> Derivation:
    """The derivation that is made of several."""
    total = Derivation()
    for part in parts:
        total = Derivation(total.facts | part.facts, total.size + part.size, total.cancels or part.cancels)
    return total


def of_all(parts: Iterable[Derivation | None]) -> Derivation | None:
    """The derivation of several things, if each has one. None is sought after the first that has not."""
    found = []
    for part in parts:
        if part is None:
            return None
        found.append(part)
    return joined(found)


class Premise(NamedTuple):
    """A tidy statement that holds for all values of its `general` indices."""

    claim: Term
    origin: Derivation = FROM_NOTHING
    general: tuple[Term, ...] = ()

    @classmethod
    def of(cls, fact: Fact) -> "Premise":
        """A fact that keeps its letters."""
        return cls(as_relation(fact.claim), Derivation(frozenset([fact]), 1), fact.variables)


@memoised
def as_relation(claim: Term) -> Term:
    """Write `invertible` and `eigenvalue` with a determinant."""
    inner = claim.operand if claim.op == "not" else claim
    if inner.op not in ("invertible", "eigenvalue"):
        return claim
    matrix = inner.operand
    if inner.op == "eigenvalue":
        matrix = minus(matrix, Term("mul", (inner.right, Term("identity", shape=matrix.shape)), matrix.shape))
    is_singular = (inner.op == "eigenvalue") == (inner is claim)
    return statement("=" if is_singular else "≠", Term("det", (matrix,)), number(0))


def cleared(poly: Poly) -> tuple[Poly, list[tuple[Atom, int]]]:
    """A normal form without denominators, and each atom that it was multiplied by with its power. None is zero."""
    poly, divisors = clear_denominators(poly)
    lowest: dict[Atom, int] = {}
    for bound, scalars, _ in poly:
        for part, exponent in scalars:
            if isinstance(exponent, int) and exponent < -lowest.get(part, 0) and part.free.isdisjoint(bound):
                lowest[part] = -exponent
    return multiply(normal_product(lowest.items(), ()), poly) if lowest else poly, [*divisors, *lowest.items()]


def cleared_difference(relation: Term) -> Poly:
    """A relation's left side minus its right side, without denominators."""
    poly, _ = cleared(difference_of_sides(relation))
    return poly


class Equations(NamedTuple):
    """What one equation says, by itself and about determinants and traces."""

    own: list[Equation]
    of_functions: list[Equation]


@memoised
def equations_of(claim: Term, general: tuple[Term, ...]) -> Equations:
    """An equation in each form that is no multiple of another: transposed, squared, and `B A = I` for `A B = I`."""
    indices, shape = frozenset(map(index_name, general)), claim.left.shape
    pairs = [*(notations(claim) if shape == SCALAR else [claim.args]), *_turned(claim)]
    own = [equation(cleared(difference(left, right))[0], shape, indices) for left, right in pairs]
    if shape != SCALAR:
        own += [equation(transposed(each.poly), shape.transposed, indices) for each in own]
    functions = []
    if is_square(shape):
        one, other = (Term("det", (side,)) for side in claim.args)
        functions = [difference(factored(one), factored(other)), difference(one, other), trace(own[0].poly, shape.rows)]
    return Equations(
        [each for each in dict.fromkeys(own) if each.poly],
        list(dict.fromkeys(equation(cleared(poly)[0], SCALAR, indices) for poly in functions if poly)),
    )


def _turned(claim: Term) -> Iterator[tuple[Term, Term]]:
    """If a product of square matrices is a multiple of I that is not zero, its first factor may go to the end."""
    for side, other in (claim.args, claim.args[::-1]) if is_square(claim.left.shape) else ():
        whole = as_product(side, EXPAND_POWERS)
        if normal(other).keys() == ONE.keys() and all(factor.shape == side.shape for factor in whole.chain):
            for at in range(1, len(whole.chain)):
                turned = chain_product(whole.chain[at:] + whole.chain[:at])
                yield whole._replace(chain=(turned,)).term(side.shape), other


@memoised
def times_inverse(zero: Equation, matrix: Atom) -> list[Equation]:
    """An equation times the inverse of an invertible matrix, on each side where that cancels something."""
    found = []
    for turned in (False,) if matrix.kind == "base" else (False, True):
        inverse = normal_product((), ((matrix, turned, -1),))
        ends = [[(letter, flag) for letter, flag, _ in (word[0], word[-1])] for _, _, word in zero.poly if word]
        polys = [zero.poly]
        if any(first == (matrix, turned) for first, _ in ends):
            polys += [multiply(inverse, poly) for poly in polys]
        if any(last == (matrix, turned) for _, last in ends):
            polys += [multiply(poly, inverse) for poly in polys]
        found += [equation(poly, zero.shape, zero.general) for poly in polys[1:]]
    return found


@memoised
def factor_laws(claim: Term) -> list[Equation]:
    """The laws, such as det(M N) = det M det N, that multiplying out the brackets of a statement would hide."""
    parts = (part for part in dict.fromkeys(subterms(claim)) if part.op in ("det", "pow", "norm"))
    laws = ((subtract(normal(part), normal(factored(part))), part.shape) for part in parts if factored(part) != part)
    return [equation(poly, shape) for poly, shape in laws if poly]


def power_laws(claims: Iterable[Term]) -> Iterator[Equation]:
    """(a + b)^(k+1) = (a + b)^k (a + b), for the powers of one bracket that some defined relations show."""
    powers = dict.fromkeys(power for claim in claims for power in _powers_of_brackets(claim))
    for higher, lower in permutations(powers, 2):
        if higher.shape == lower.shape and normal(higher.base) == normal(lower.base):
            gap = difference(higher.exponent, lower.exponent)
            if gap.keys() == ONE.keys() and gap[UNIT] in (1, 2):
                rest, known = product([normal(lower.base)] * int(gap[UNIT])), normal(lower)
                laws = (subtract(normal(higher), each) for each in (multiply(known, rest), multiply(rest, known)))
                yield from (equation(poly, higher.shape) for poly in laws if poly)


@memoised
def _powers_of_brackets(claim: Term) -> list[Term]:
    powers = (part for part in subterms(claim) if part.op == "pow" and names(part.exponent))
    return [power for power in powers if len(normal(power.base)) > 1]

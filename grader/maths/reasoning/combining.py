"""Decide exactly whether equations and inequalities combine to give a result.

An equation follows if it is a sum of multiples of the known ones. Statements contradict each other if multiples of the
equations, and positive multiples of the inequalities, add up to 0 > 0. The multiples to try are found from the result
outwards: first those that hold one of its terms, then those that hold a term of these, and so on.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.division import is_zero
from grader.maths.algebra.linear import Span, Vector, add_multiple, cancelling_weights
from grader.maths.algebra.monomials import Atom, Monomial, Poly, Rational, atoms_of, may_be_complex
from grader.maths.algebra.multiples import Equation, Multiple, multiples
from grader.maths.algebra.poly import ONE, exponent_poly, scale
from grader.maths.reasoning.premises import (
    Derivation,
    Premise,
    equations_of,
    factor_laws,
    joined,
    power_laws,
    times_inverse,
)
from grader.maths.reasoning.signs import NEGATIVE, NONZERO, NOT_NEGATIVE, POSITIVE, ZERO, Signs, within
from grader.maths.terms import RELATIONS, SCALAR, Shape, Term

_ROUNDS = 6  # a term that is longer than the one it came from waits one round more
_ROWS = 120  # multiples, for one result
_AS_THEY_STAND = 8  # equations that are tried even if they share no term with the result


class Inequality(NamedTuple):
    """A real number that is at least 0, or above 0."""

    zero: Equation  # what would be zero if it were an equation
    is_strict: bool
    origin: Derivation


class Combiner:
    """Combines the equations among some premises. Of two that would serve, it uses the earlier in the list."""

    def __init__(self, premises: Sequence[Premise], claim: Term, signs: Signs) -> None:
        self.signs = signs
        self.claims = [claim, *(premise.claim for premise in premises)]
        self.stated = [premise for premise in premises if premise.claim.op == "="]

    @cached_property
    def equations(self) -> dict[Equation, Derivation]:
        """All that may be multiplied, with what each rests on."""
        relations = [claim for claim in self.claims if claim.op in RELATIONS]
        laws = [*(law for claim in relations for law in factor_laws(claim)), *power_laws(relations)]
        found = dict.fromkeys(laws, Derivation())
        for premise in self.stated:
            for zero in equations_of(premise.claim, premise.general).own:
                found.setdefault(zero, premise.origin)
        return found

    def vanishes(self, poly: Poly, shape: Shape) -> Derivation | None:
        """Show that a normal form is zero."""
        if is_zero(poly):
            return Derivation()
        search = _Search(self, shape, [poly])
        target = search.vector(poly)
        for _ in search.rounds():
            rest, weights = search.span.reduce(target)
            if not rest:
                return search.derivation(weights)
        return None

    def proportion(self, pairs: Sequence[tuple[Poly, Poly]], shape: Shape) -> tuple[int, Rational] | None:
        """Find a pair whose first normal form is a rational multiple of its second: its position, and that number."""
        search = _Search(self, shape, [poly for pair in pairs for poly in pair])
        for _ in search.rounds():
            for at, pair in enumerate(pairs):
                one, other = (search.span.reduce(search.vector(poly))[0] for poly in pair)
                ratios = {Fraction(one.get(where, 0)) / value for where, value in other.items()}
                if one.keys() == other.keys() and len(ratios) == 1:
                    return at, ratios.pop()
        return None

    def contradicts(self, stages: Sequence[Sequence[Inequality]], evident: Iterable[Inequality]) -> Derivation | None:
        """Show that inequalities can't all hold. Each round takes up one more stage of them, and follows its terms."""
        search = _Search(self, SCALAR, [each.zero.poly for each in stages[0]], stages)
        search.bounds += evident
        reduced: list[Vector] = []
        for _ in search.rounds():
            bounds = search.bounds
            vectors = [search.vector(bound.zero.poly) for bound in bounds]
            reduced = [search.span.reduce(vector)[0] for vector in (*reduced, *vectors[len(reduced) :])]
            if weights := cancelling_weights(reduced, [bound.is_strict for bound in bounds]):
                total: Vector = {}
                for at, weight in weights.items():
                    add_multiple(total, weight, vectors[at])
                _, rows = search.span.reduce(total)
                return joined([search.derivation(rows), *(bounds[at].origin for at in weights)])
        return None


class _Search:
    """The multiples found so far for one result. All have its shape, as a normal form doesn't tell 1 from I."""

    def __init__(
        self, combiner: Combiner, shape: Shape, starts: list[Poly], stages: Sequence[Sequence[Inequality]] = ()
    ) -> None:
        self.signs, self.shape, self.stages = combiner.signs, shape, stages
        self.equations = _for_terms(combiner, [monomial for poly in starts for monomial in poly])
        self.longest = max((_length(term) for poly in starts for term in poly), default=0)
        self.span = Span()
        self.origins: list[Derivation] = []  # of the rows
        self.bounds: list[Inequality] = []
        self.coordinates: dict[Monomial, int] = {}
        self.due: dict[int, list[Monomial]] = defaultdict(list)  # by round
        self.seen: set[Monomial] = set()
        for poly in [*starts, ONE]:
            self._schedule(poly, 0)

    def vector(self, poly: Poly) -> Vector:
        return {self.coordinates.setdefault(m, len(self.coordinates)): value for m, value in poly.items()}

    def derivation(self, weights: Vector) -> Derivation:
        return joined(self.origins[number] for number in weights)

    def rounds(self) -> Iterator[None]:
        """Add multiples, and pause after each round that found any."""
        for now in range(_ROUNDS):
            before = len(self.origins), len(self.bounds)
            for inequality in self.stages[now] if now < len(self.stages) else ():
                self.bounds.append(inequality)
                self._schedule(inequality.zero.poly, now)
            terms = self.due.pop(now, [])
            for zero, origin in self.equations.items():
                rows = len(self.origins)
                for term in terms if rows < _ROWS else ():
                    for multiple in multiples(term, zero):
                        if (
                            self._is_direct(multiple, term)
                            and self._is_defined(multiple)
                            and self._add(multiple.poly, origin)
                        ):
                            self._schedule(multiple.poly, now + 1, term)
                if len(self.origins) > rows and not self.stages:
                    yield
            for term in terms if self.stages else ():
                self._add_bounds(term, now)
            if now == 1:
                fitting = [zero for zero in self.equations if zero.shape == self.shape]
                for zero in fitting[:_AS_THEY_STAND]:
                    self._add(zero.poly, self.equations[zero])
                    self._schedule(zero.poly, now + 1)
            if now == 0 or before != (len(self.origins), len(self.bounds)):
                yield

    def _add(self, row: Poly, origin: Derivation) -> bool:
        is_new = self.span.add(self.vector(row), len(self.origins))
        if is_new:
            self.origins.append(origin)
        return is_new

    def _schedule(self, poly: Poly, when: int, parent: Monomial | None = None) -> None:
        for term in poly:
            if term not in self.seen:
                self.seen.add(term)
                self.due[when + bool(parent and _length(term) > _length(parent))].append(term)

    def _is_direct(self, multiple: Multiple, term: Monomial) -> bool:
        """Whether a multiple substitutes or has no longer term. Any other detour is an idea, which must be shown."""
        return multiple.substitutes or max(map(_length, multiple.poly), default=0) <= max(self.longest, _length(term))

    def _is_defined(self, multiple: Multiple) -> bool:
        return all(within(self.signs.of(exponent_poly(power), 1), NOT_NEGATIVE) for _, power in multiple.powers)

    def _signed(
        self, poly: Poly, factor: Poly, is_strict: bool, origin: Derivation, depth: int
    ) -> Iterator[Inequality]:
        """The inequality for `poly`, which is `factor` times something that is not negative."""
        if not may_be_complex(factor):
            signs = self.signs.of(factor, depth)
            for sign, allowed in ((1, ZERO | POSITIVE), (-1, ZERO | NEGATIVE)):
                if signs != ZERO and within(signs, allowed):
                    zero = Equation(scale(poly, sign), SCALAR, frozenset())
                    yield Inequality(zero, is_strict and within(signs, NONZERO), origin)

    def _may_multiply(self, known: Inequality, factor: Poly) -> bool:
        """Whether an inequality may take a factor. The result's opposite takes only one that is not zero."""
        return bool(known.origin.facts) or within(self.signs.of(factor, 1), NONZERO)

    def _add_bounds(self, term: Monomial, now: int) -> None:
        """Add the term's own sign, and the multiples of inequalities that hold it."""
        self.bounds += self._signed({term: 1}, {term: 1}, True, Derivation(), 0)
        for known in self.stages[0] if len(self.bounds) < _ROWS and now < 2 else ():
            for multiple in multiples(term, known.zero):
                is_new = multiple.poly != known.zero.poly
                if (
                    is_new
                    and multiple.factor
                    and self._may_multiply(known, multiple.factor)
                    and self._is_defined(multiple)
                ):
                    for bound in self._signed(multiple.poly, multiple.factor, known.is_strict, known.origin, 1):
                        self.bounds.append(bound)
                        self._schedule(multiple.poly, now + 2)


def _for_terms(combiner: Combiner, terms: list[Monomial]) -> dict[Equation, Derivation]:
    """The equations, with those of their other forms that the terms of a result call for."""
    found, parts = dict(combiner.equations), atoms_of(terms)
    letters = (letter for word in [*(term.word for term in terms), *(part.word for part in parts)] for letter in word)
    for matrix in sorted(
        {part for part, _, power in letters if isinstance(power, int) and power < 0 and not part.free}
    ):
        for zero, origin in list(found.items()):
            for each in times_inverse(zero, matrix):
                found.setdefault(each, origin)
    if any(part.kind in ("det", "trace") for part in parts):
        for premise in combiner.stated:
            for each in equations_of(premise.claim, premise.general).of_functions:
                found.setdefault(each, premise.origin)
    return found


@limits.memoised
def _length(term: Monomial) -> int:
    """How many letters a term has, with its small powers written out."""
    powers = [*term.scalars, *((letter, power) for letter, _, power in term.word)]
    return sum(_atom_length(part) * (abs(power) if isinstance(power, int) else 2) for part, power in powers)


def _atom_length(part: Atom) -> int:
    return _length(Monomial((), (), part.word)) + sum(map(_length, part.poly)) or 1

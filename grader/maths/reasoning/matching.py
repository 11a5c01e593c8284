"""Find where one side of a fact is visible, and for which values of the fact's variables.

A match is only a proposal. Whoever uses it confirms it by the normal form, so no mark rests on this module.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from grader.maths import limits
from grader.maths.algebra.normal import equal
from grader.maths.reasoning.logic import MIRRORED, same
from grader.maths.reasoning.outline import Product, as_product, chain_product, inner_product_chains, summands
from grader.maths.terms import (
    BINDERS,
    RELATIONS,
    SCALAR,
    TRUTH,
    WHOLE_KINDS,
    Shape,
    Term,
    free_indices,
    is_complex,
    is_whole,
    minus,
    names,
    size,
    substitute,
    subterms,
    tree_size,
    unbracketed,
    zero_of,
)

Values = dict[str, Term]
Put = Callable[[Term], Term]  # puts a term in the place of an occurrence
Terms = tuple[Term, ...]

_IN_EVERY_NOTATION = ("sum", "prod", "det", "tr")


class _Stretch(NamedTuple):
    """What surrounds a match in a product."""

    scalars: Terms
    in_inner_product: bool
    before: Terms
    after: Terms
    values: Values


class Matcher:
    """Matches the parts of one fact against terms, giving values to the fact's variables."""

    def __init__(self, variables: frozenset[str], fact: Term) -> None:
        self.variables = variables
        exponents = (part.exponent for part in subterms(fact) if part.op == "pow") if variables else ()
        # A power can match a variable exponent only while it is still a power.
        self.expand_powers = not any(names(exponent) & variables for exponent in exponents)

    def is_open(self, pattern: Term, values: Values) -> bool:
        """Whether a pattern still has a variable without a value."""
        return not (names(pattern) & self.variables) <= values.keys()

    def match(self, pattern: Term, target: Term, values: Values) -> Iterator[Values]:
        """The ways in which a pattern is the whole target."""
        limits.spend()
        pattern, target = unbracketed(pattern), unbracketed(target)
        fitted = self._fit(pattern.shape, target.shape, values)
        if fitted is None:
            return
        if not self.is_open(pattern, fitted):
            closed = substitute(pattern, fitted)
            if closed == target or ("index" not in (closed.op, target.op) and _agree(closed, target)):
                yield fitted
        elif pattern.op in ("letter", "index") and pattern.name in self.variables and pattern.name not in fitted:
            yield from self._bind(pattern, target, fitted)
        else:
            yield from self._by_arguments(pattern, target, fitted)
            if pattern.op == "add":
                yield from self._whole_sum(pattern, target, fitted)
            elif pattern.shape != TRUTH:
                yield from self._whole_product(pattern, target, fitted)

    def _fit(self, pattern: Shape, target: Shape, values: Values) -> Values | None:
        for wanted, found in zip(pattern, target, strict=True):
            if wanted in self.variables and wanted not in values and found not in ("1", "truth"):
                values = {**values, wanted: size(found)}
            elif (values[wanted].name if wanted in values else wanted) != found:
                return None
        return values

    def _bind(self, variable: Term, target: Term, values: Values) -> Iterator[Values]:
        if (variable.op == "index") != (target.op == "index") or (is_complex(target) and variable.kind != "complex"):
            return
        if variable.kind in WHOLE_KINDS and not is_whole(target):
            return
        if variable.kind == "size" and (target != size(target.name) or target.name in ("0", "1")):
            return
        if not variable.args:
            yield {**values, variable.name: target}
            return
        subscript = variable.subscript
        for own in [values[subscript.name]] if subscript.name in values else free_indices(target):
            for found in self.match(subscript, own, values):
                yield {**found, variable.name: Term("member", (own, target), target.shape)}

    def _by_arguments(self, pattern: Term, target: Term, values: Values) -> Iterator[Values]:
        if pattern.op in RELATIONS and target.op == MIRRORED[pattern.op]:
            yield from self._each(pattern.args, target.args[::-1], values)
        if pattern.op != target.op or len(pattern.args) != len(target.args):
            return
        if pattern.op not in BINDERS:
            yield from self._each(pattern.args, target.args, values)
        elif (fitted := self._fit(pattern.bound.shape, target.bound.shape, values)) is not None:
            own, bound = pattern.bound.name, target.bound
            for found in self.match(pattern.body, target.body, {**fitted, own: bound}):
                new = {name: value for name, value in found.items() if name not in fitted and name != own}
                if not any(bound.name in names(value) for value in new.values()):
                    yield fitted | new

    def _each(self, patterns: Terms, targets: Terms, values: Values) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        for found in self.match(patterns[0], targets[0], values):
            yield from self._each(patterns[1:], targets[1:], found)

    def _whole_product(self, pattern: Term, target: Term, values: Values) -> Iterator[Values]:
        wanted = as_product(pattern, self.expand_powers)
        if wanted.scalars + wanted.chain != (pattern,):
            yield from self._same_product(wanted, as_product(target, self.expand_powers), values)
        elif pattern.op == "mul" and as_product(target, self.expand_powers).scalars == (target,):
            for view in inner_product_chains(target):
                yield from (found for found, used in self._chain(pattern.args, view, values) if used == len(view))

    def _same_product(self, wanted: Product, found: Product, values: Values) -> Iterator[Values]:
        """Match two products. A scalar variable takes whatever is left over."""
        spare = next((part for part in wanted.scalars if part.op == "letter" and part.name in self.variables), None)
        scalars = list(wanted.scalars)
        if spare:
            scalars.remove(spare)
        for chained, used in self._chain(wanted.chain, found.chain, values):
            for matched, rest in self._scalars(scalars, found.scalars, chained) if used == len(found.chain) else ():
                if spare and wanted.coefficient:
                    over = Product(Fraction(found.coefficient) / wanted.coefficient, rest)
                    yield from self.match(spare, over.term(SCALAR), matched)
                elif not rest and wanted.coefficient == found.coefficient:
                    yield matched

    def _chain(self, patterns: Terms, targets: Terms, values: Values) -> Iterator[tuple[Values, int]]:
        """Match the start of a chain, and say how many factors that took."""
        if not patterns:
            yield values, 0
            return
        longest = len(targets) - len(patterns) + 1
        for length in range(1, 1 + (longest if patterns[0].name in self.variables else min(1, longest))):
            if targets[length - 1].op == "replaced":
                return
            for found in self.match(patterns[0], chain_product(targets[:length]), values):
                for done, used in self._chain(patterns[1:], targets[length:], found):
                    yield done, length + used

    def _scalars(self, patterns: Sequence[Term], targets: Terms, values: Values) -> Iterator[tuple[Values, Terms]]:
        """Match some of the scalars, and give those that are left."""
        if not patterns:
            yield values, targets
            return
        limits.spend(len(targets) // 8)
        for at, target in _first_of_each(targets):
            if target.op != "replaced":
                for found in self.match(patterns[0], target, values):
                    yield from self._scalars(patterns[1:], targets[:at] + targets[at + 1 :], found)

    def _whole_sum(self, pattern: Term, target: Term, values: Values) -> Iterator[Values]:
        """Match two sums. The plainest summand takes whatever is left over."""
        *wanted, last = sorted(summands(pattern, self.expand_powers), key=lambda part: -self._weight(part, values))
        for found, rest in self._summands(wanted, summands(target, self.expand_powers), values, target.shape):
            left_over = _sum(rest, target.shape)
            if last.coefficient == -1:
                last_term, left_over = last._replace(coefficient=1), Term("neg", (left_over,), target.shape)
            else:
                last_term = last
            yield from self.match(last_term.term(pattern.shape), left_over, found)

    def _weight(self, part: Product, values: Values) -> int:
        factors = part.scalars + part.chain
        if not any(self.is_open(factor, values) for factor in factors):
            return limits.LINE_CHARACTERS  # a summand without variables is matched first
        return 2 * sum(tree_size(factor).nodes for factor in factors) + (part.coefficient != 1)

    def _summands(
        self, wanted: list[Product], targets: list[Product], values: Values, shape: Shape
    ) -> Iterator[tuple[Values, list[Product]]]:
        """Match some of the summands, and give those that are left."""
        limits.spend(1 + len(targets) // 4)
        if not wanted:
            yield values, targets
            return
        if shape == SCALAR and not wanted[0].scalars and self.variables:  # k + 1 stands for any whole number
            rest = [*targets, Product(-wanted[0].coefficient)]
            yield from self._summands(wanted[1:], rest, values, shape)
            return
        for at, target in enumerate(targets):
            for found in self._same_product(wanted[0], target, values):
                yield from self._summands(wanted[1:], targets[:at] + targets[at + 1 :], found, shape)

    def occurrences(self, side: Term, term: Term, values: Values) -> Iterator[tuple[Values, Put]]:
        """The places in a term or statement where `side` is visible."""
        if term.op in ("replaced", "index", "number", "zero"):
            return
        if not names(side) - self.variables <= names(term) or not _operations_needed(side) <= _operations_shown(term):
            return
        limits.spend()
        if term.shape != TRUTH and term.op not in ("group", "neg"):
            in_sum = len(summands(side, self.expand_powers)) > 1
            yield from (self._in_sum if in_sum else self._in_product)(side, term, values)
        for at, arg in enumerate(term.args[:1] if term.op == "pow" else () if term.op == "eig" else term.args):
            for found, put in self.occurrences(side, arg, values):
                yield found, partial(_put_argument, term, at, put)

    def _in_sum(self, side: Term, term: Term, values: Values) -> Iterator[tuple[Values, Put]]:
        fitted = self._fit(side.shape, term.shape, values)
        if term.op != "add" or fitted is None:
            return
        wanted, targets = summands(side, self.expand_powers), summands(term, self.expand_powers)
        for sign in (1, -1):
            signed = [part._replace(coefficient=sign * part.coefficient) for part in wanted]
            for found, rest in self._summands(signed, targets, fitted, term.shape):
                yield found, partial(_put_summand, sign, rest)

    def _in_product(self, side: Term, term: Term, values: Values) -> Iterator[tuple[Values, Put]]:
        wanted, whole = as_product(side, self.expand_powers), as_product(term, self.expand_powers)
        if not wanted.coefficient:
            return
        for scalars, inner, before, after, found in self._stretches(wanted, side.shape, whole, term.shape, values):
            for matched, rest in self._scalars(wanted.scalars, scalars, found):
                coefficient = Fraction(whole.coefficient) / wanted.coefficient
                around = Product(coefficient, rest, whole.chain if inner or side.shape == SCALAR else ())
                yield matched, partial(_put_factor, around, before, after, inner or side.shape == SCALAR, term.shape)

    def _stretches(
        self, wanted: Product, wanted_shape: Shape, whole: Product, shape: Shape, values: Values
    ) -> Iterator[_Stretch]:
        """The places where a chain of matrices and vectors lies in a product."""
        if not wanted.chain:
            fitted = values if wanted_shape == SCALAR else self._fit(wanted_shape, shape, values)
            if fitted is not None:
                yield _Stretch(whole.scalars, False, (), () if wanted_shape == SCALAR else whole.chain, fitted)
            return
        places = [(whole.scalars, False, whole.chain)]
        for at, scalar in _first_of_each(whole.scalars):
            places += [
                (whole.scalars[:at] + whole.scalars[at + 1 :], True, view) for view in inner_product_chains(scalar)
            ]
        for scalars, inner, chain in places:
            for start in range(len(chain)):
                for found, used in self._chain(wanted.chain, chain[start:], values):
                    yield _Stretch(scalars, inner, chain[:start], chain[start + used :], found)


@lru_cache(maxsize=8192)
def _operations_shown(term: Term) -> frozenset[str]:
    """The sums, products, determinants, traces and powers in a term. Comparing these rules out most matches quickly."""
    inner = frozenset().union(*map(_operations_shown, term.args))
    return inner | {term.op} if term.op in (*_IN_EVERY_NOTATION, "pow") else inner


@lru_cache(maxsize=8192)
def _operations_needed(side: Term) -> frozenset[str]:
    """Those that a term must show to hold `side`. A fixed power, such as `A²`, may be written out."""
    parts = subterms(side)
    return frozenset(
        part.op for part in parts if part.op in _IN_EVERY_NOTATION or (part.op == "pow" and names(part.exponent))
    )


def _first_of_each(terms: Terms) -> list[tuple[int, Term]]:
    """Each different term, with its first position."""
    return [(terms.index(term), term) for term in dict.fromkeys(terms)]


def _agree(one: Term, other: Term) -> bool:
    if one.op == other.op == "letter" and not one.args:
        return False
    return (same if one.shape == TRUTH else equal)(one, other, whole_sums=True)


def _sum(parts: list[Product], shape: Shape) -> Term:
    terms = tuple(part.term(shape) for part in parts)
    return terms[0] if len(terms) == 1 else Term("add", terms, shape) if terms else zero_of(shape)


def _put_argument(term: Term, at: int, put: Put, value: Term) -> Term:
    return term.with_args(*term.args[:at], put(value), *term.args[at + 1 :])


def _put_summand(sign: int, rest: list[Product], value: Term) -> Term:
    others = _sum(rest, value.shape)
    return Term("add", (others, value), value.shape) if sign > 0 else minus(others, value)


def _put_factor(around: Product, before: Terms, after: Terms, as_scalar: bool, shape: Shape, value: Term) -> Term:
    chain = (*before, value, *after)
    if as_scalar:
        return around._replace(scalars=(*around.scalars, chain_product(chain))).term(shape)
    return around._replace(chain=chain).term(shape)

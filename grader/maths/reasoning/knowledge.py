"""What is known at a line, and the side conditions that follow: signs, being non-zero, being invertible."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache, reduce

from grader.maths.algebra.monomials import UNIT, Poly, spell
from grader.maths.algebra.normal import equal, index_name, normal
from grader.maths.algebra.poly import ONE, as_exponent, subtract, summed
from grader.maths.limits import memoised
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.logic import QUANTIFIERS, at_arbitrary, is_identity, is_scalar_relation, same, tidy
from grader.maths.reasoning.matching import Matcher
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
    TRUTH,
    Term,
    free_indices,
    is_complex,
    is_square,
    is_whole,
    minus,
    names,
    square,
    substitute,
    subterms,
    unbracketed,
)

DEPTH = 2  # how many known signs may be used one inside another


class Knowledge:
    """The facts in force at a line, which answer questions about side conditions.

    `lowest` has the least value of each whole-number letter.
    """

    def __init__(self, facts: Iterable[Fact], lowest: Mapping[str, int]) -> None:
        self.facts = tuple(facts)
        self.lowest = lowest
        self._starts = tuple(lowest.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Knowledge) and (self.facts, self._starts) == (other.facts, other._starts)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.facts)

    def only(self, facts: Iterable[Fact]) -> "Knowledge":
        """A copy with other facts in place of these."""
        return Knowledge(facts, self.lowest)

    def assuming(self, claim: Term) -> "Knowledge":
        """A copy with one more statement, at the indices that it has."""
        return self.only([*self.facts, *facts_of("", claim, names(claim))])

    @cached_property
    def names(self) -> frozenset[str]:
        """The letters and indices that the facts speak of."""
        return frozenset().union(*(names(fact.claim) for fact in self.facts))

    @cached_property
    def signs(self) -> Signs:
        """What the facts say about the signs of normal forms."""
        about_signs = tuple(fact for fact in self.facts if not fact.is_general and _all_bounds(fact))
        return _signs(about_signs, self._starts)

    def shows(self, term: Term, allowed: SignSet) -> bool:
        """Whether a number can only have the allowed signs."""
        if any(within(term_signs(term, self.signs, depth), allowed) for depth in range(DEPTH + 1)):
            return True
        squares = list(visible_squares(term))
        return bool(squares) and within(self.signs.adding(squares).of(normal(term), DEPTH), allowed)

    def is_nonzero(self, term: Term) -> bool:
        """Whether a number, vector or matrix is known not to be zero."""
        if term.shape == SCALAR:
            return self.shows(term, NONZERO)
        if not is_complex(term) and self.shows(squared_length(term), POSITIVE):
            return True
        product = as_product(term, KEEP_POWERS)
        if not product.coefficient or product.scalars + product.chain == (term,):
            return False
        regular = all(map(self.is_invertible, product.chain[:-1]))
        return regular and all(map(self.is_nonzero, product.scalars + product.chain[-1:]))

    def is_invertible(self, matrix: Term) -> bool:
        """Whether a matrix is known to be invertible."""
        if not is_square(matrix.shape):
            return False
        if self.shows(Term("det", (matrix,)), NONZERO):
            return True
        product = as_product(matrix, KEEP_POWERS)
        if product.scalars + product.chain == (matrix,):
            return matrix.op in ("pow", "transpose") and self.is_invertible(matrix.args[0])
        regular = all(map(self.is_invertible, product.chain))
        return bool(product.coefficient) and regular and all(map(self.is_nonzero, product.scalars))

    def has(self, claim: Term) -> bool:
        """Whether a statement is one of the facts, after rearranging."""
        own = (fact for fact in self.facts if not fact.is_general)
        return any(is_instance(fact, claim) for fact in own)

    @memoised
    def holds(self, claim: Term) -> bool:
        """Whether a side condition is met."""
        if claim.op in ("and", "or"):
            return (all if claim.op == "and" else any)(map(self.holds, claim.args)) or self.has(claim)
        if claim.op == "all":
            return self.holds(at_arbitrary(claim, self.names))
        if is_identity(claim) or self.has(claim):
            return True
        if is_scalar_relation(claim):
            return self.shows(minus(*claim.args), OF_RELATION[claim.op])
        if claim.op == "≠":
            return self.is_nonzero(vanishing_term(claim))
        return claim.op == "invertible" and self.is_invertible(claim.operand)


@memoised
def _signs(facts: tuple[Fact, ...], lowest: tuple[tuple[str, int], ...]) -> Signs:
    return Signs([bound for fact in facts for bound in _all_bounds(fact)], dict(lowest))


@memoised
def _all_bounds(fact: Fact) -> list[SignBound]:
    """Beside a fact's own bounds: if a product of square matrices is a multiple of I, each of them is invertible."""
    claim, general = fact.claim, tuple(map(index_name, fact.variables))
    pairs = (claim.args, claim.args[::-1]) if claim.op == "=" and is_square(claim.left.shape) else ()
    chains = (as_product(side, KEEP_POWERS).chain for side, other in pairs if normal(other).keys() == ONE.keys())
    factors = [part for chain in chains if all(each.shape == claim.left.shape for each in chain) for part in chain]
    return [*bounds_of(fact), *(SignBound(normal(Term("det", (part,))), NONZERO, general) for part in factors)]


def is_instance(fact: Fact, claim: Term) -> bool:
    """Whether a statement is a fact at some indices, after rearranging."""
    proposals = Matcher(fact.variable_names, fact.claim).match(fact.claim, claim, {})
    return any(same(substitute(fact.claim, values), claim) for values in proposals)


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
    return term_signs(term, _signs((), ()), 0)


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


def undefined(term: Term, known: Knowledge) -> Term | None:
    """The first divisor, inverse, power or root that is not known to be defined."""
    if not _is_partial(term):
        return None
    if term.op in QUANTIFIERS:
        return undefined(at_arbitrary(term, known.names), known)
    for arg in term.args:
        if found := undefined(arg, known):
            return found
        if arg.shape == TRUTH and term.op in ("⇒", "and"):
            known = known.assuming(tidy(arg))
    first, last = term.args[0], term.args[-1]
    if term.op == "div":
        return None if known.is_nonzero(last) else term
    if term.op == "sqrt":
        return None if known.shows(first, NOT_NEGATIVE) else term
    if term.op == "pow" and not known.shows(last, NOT_NEGATIVE):
        return None if (known.is_nonzero if term.shape == SCALAR else known.is_invertible)(first) else term
    return None


@lru_cache(maxsize=8192)
def _is_partial(term: Term) -> bool:
    return any(
        part.op in ("div", "sqrt") or (part.op == "pow" and any(e.op == "neg" for e in subterms(part.exponent)))
        for part in subterms(term)
    )

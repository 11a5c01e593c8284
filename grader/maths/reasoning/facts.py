"""Facts that a step may use, and the other forms in which each can be used."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.maths.limits import memoised
from grader.maths.reasoning.logic import at_arbitrary, contrapositive, for_all, implications, tidy
from grader.maths.reasoning.outline import EXPAND_POWERS, KEEP_POWERS, as_product, transposed_chain
from grader.maths.terms import SCALAR, Term, free_indices, is_complex, names, square, unbracketed


class Fact(Struct, frozen=True, cache_hash=True):
    """A tidy statement that holds for all values of its variables that meet its conditions."""

    name: str
    claim: Term
    variables: tuple[Term, ...] = ()  # indices; for a general fact also letters and sizes
    conditions: tuple[Term, ...] = ()
    doubtful: bool = False  # it rests on a refused line: good for checking later lines, worth no marks

    @property
    def is_general(self) -> bool:
        """Whether it may be used for other letters than its own."""
        return bool(self.conditions) or any(variable.op != "index" for variable in self.variables)

    @property
    def variable_names(self) -> frozenset[str]:
        """The names of its variables."""
        return frozenset(variable.name for variable in self.variables)

    def closed(self) -> Term:
        """The claim with `all` round its variable indices."""
        return for_all(self.claim, [variable for variable in self.variables if variable.op == "index"])

    def mentions(self, letter: str) -> bool:
        """Whether it speaks of this very letter."""
        return letter in names(self.claim) - self.variable_names


def facts_of(name: str, claim: Term, fixed: frozenset[str] = frozenset(), doubtful: bool = False) -> Iterator[Fact]:
    """Split a statement at `and` and `all`. A free index stands for every value, unless an assumption fixed it."""
    claim = tidy(claim)
    if claim.op == "and":
        for part in claim.args:
            yield from facts_of(name, part, fixed, doubtful)
    elif claim.op == "all":
        yield from facts_of(name, at_arbitrary(claim, fixed), fixed, doubtful)
    else:
        yield Fact(name, claim, tuple(free for free in free_indices(claim) if free.name not in fixed), (), doubtful)


def _transposed(term: Term) -> Term:
    product = as_product(term, KEEP_POWERS)
    chain = tuple(part for factor in reversed(product.chain) for part in transposed_chain((factor,)))
    return product._replace(chain=chain).term(term.shape.transposed)


@memoised
def notations(equation: Term) -> list[tuple[Term, Term]]:
    """An equation's sides in each notation: `‖u‖ = 1` is `u·u = 1`, and `A v = λ v` is `vᵀAᵀ = λ vᵀ`."""
    left, right = map(unbracketed, equation.args)
    found = [(left, right)]
    if left.shape != SCALAR:
        found.append((_transposed(left), _transposed(right)))
    elif {left.op, right.op} & {"norm", "sqrt"}:
        found.append((square(left), square(right)))
    elif right.op == "number" and not is_complex(left):
        inside = left.left if left.op == "dot" else unbracketed(left.base) if left.op == "pow" else left
        length = Term("norm", (inside,)) if left.op == "dot" else inside
        if length.op == "norm" and as_product(square(length), EXPAND_POWERS) == as_product(left, EXPAND_POWERS):
            found.append((length, Term("sqrt", (right,))))
    return found


def implications_of(fact: Fact) -> list[Fact]:
    """The implications that a fact states, and their contrapositives."""
    forward = implications(fact.claim)
    return [replace(fact, claim=rule) for rule in (*forward, *map(contrapositive, forward))]

"""The typed tree of an expression or a statement, and substitution in it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

Shape = tuple[str, str]  # rows and columns: each the name of a size, or a whole number
SCALAR: Shape = ("1", "1")
TRUTH: Shape = ("truth", "truth")
ANY_SQUARE: Shape = ("?", "?")  # `I`, until its neighbours give it a size

RELATIONS = ("=", "≠", "<", "≤", ">", "≥")
BINDERS = ("sum", "prod", "all", "some", "member")  # their arguments are an index and a body
WHOLE_KINDS = ("natural", "positive", "size")


class Term(Struct, frozen=True, cache_hash=True):
    """A node of the tree.

    What follows `#` in a name only tells two indices apart, and is never shown. Bound indices always have such an
    ending and free ones never do. A `group` with a name is an abbreviation.
    An index has its range as its shape, and a family's name ends in `_`.
    """

    op: str
    args: tuple["Term", ...] = ()
    shape: Shape = SCALAR
    name: str = ""
    kind: str = ""  # of a letter: real, complex or one of WHOLE_KINDS

    def having(self, *args: "Term") -> "Term":
        """The same node over other arguments."""
        return Term(self.op, args, self.shape, self.name, self.kind)


Letters = Mapping[str, Term]
FALSE = Term("false", shape=TRUTH)


def number(value: int | Fraction) -> Term:
    """A rational number."""
    return Term("neg", (number(-value),)) if value < 0 else Term("number", name=str(value))


def size(name: str) -> Term:
    """A size, used as a number."""
    return Term("number", name=name) if name.isdigit() else Term("letter", name=name, kind="size")


def index(name: str, over: str) -> Term:
    """An index that runs from 1 to the size `over`."""
    return Term("index", shape=(over, over), name=name)


def statement(op: str, *args: Term) -> Term:
    """A statement whose parts are known to fit."""
    return Term(op, args, TRUTH)


def minus(left: Term, right: Term) -> Term:
    """The difference of two terms of one shape."""
    return Term("add", (left, Term("neg", (right,), right.shape)), left.shape)


def is_vector(shape: Shape) -> bool:
    """Whether this is the shape of a column."""
    return shape[1] == "1" != shape[0]


def is_square(shape: Shape) -> bool:
    """Whether this is the shape of a square matrix."""
    return shape[0] == shape[1] and shape not in (SCALAR, TRUTH)


def bare(term: Term) -> Term:
    """A term without its outer brackets."""
    while term.op == "group":
        term = term.args[0]
    return term


def subterms(term: Term) -> Iterator[Term]:
    """A term and all that is in it, outermost first."""
    waiting = [term]
    while waiting:
        term = waiting.pop()
        yield term
        waiting.extend(reversed(term.args))


@lru_cache(maxsize=8192)
def names(term: Term) -> frozenset[str]:
    """The letters and free indices of a term."""
    if term.op in BINDERS:
        return names(term.args[1]) - {term.args[0].name}
    own = frozenset([term.name] if term.op in ("letter", "index") else [])
    return own.union(*map(names, term.args))


@lru_cache(maxsize=8192)
def extent(term: Term) -> tuple[int, int]:
    """How many operations lie one inside another, and how many there are in all."""
    parts = list(map(extent, term.args))
    return 1 + max((depth for depth, _ in parts), default=0), 1 + sum(nodes for _, nodes in parts)


def free_indices(*terms: Term) -> list[Term]:
    """The indices that no sum, product or `all` binds."""
    found = (part for term in terms for part in subterms(term) if part.op == "index" and part.name in names(term))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def is_complex(term: Term) -> bool:
    """Whether a term's value may have an imaginary part."""
    return term.kind == "complex" or any(map(is_complex, term.args))


def is_whole(term: Term) -> bool:
    """Whether a term is a polynomial in whole numbers."""
    if term.op == "number":
        return Fraction(term.name).denominator == 1
    if term.op == "pow":
        return bare(term.args[1]).op == "number" and all(map(is_whole, term.args))
    if term.op in ("add", "neg", "mul", "group"):
        return all(map(is_whole, term.args))
    return term.kind in WHOLE_KINDS


def unused_index(like: Term, taken: frozenset[str]) -> Term:
    """A bound index with the range and the looks of `like`, whose name is not taken."""
    name = like.name if "#" in like.name else like.name + "#"
    while name in taken:
        name += "'"
    return index(name, like.shape[0])


def substitute(term: Term, values: Letters) -> Term:
    """Replace letters, sizes and free indices all at once. A family's value is a `member` node: an index and a body."""
    if not values:
        return term
    rows, columns = (values[side].name if side in values else side for side in term.shape)
    if term.op in BINDERS:
        bound, body = term.args
        taken = names(term).union(*(names(values[name]) for name in names(term) if name in values))
        over = bound.shape[0]
        fresh = unused_index(index(bound.name, values[over].name if over in values else over), taken)
        return Term(term.op, (fresh, substitute(body, {**values, bound.name: fresh})), (rows, columns))
    args = tuple(substitute(arg, values) for arg in term.args)
    if term.op in ("letter", "index") and term.name in values:
        value = values[term.name]
        return substitute(value.args[1], {value.args[0].name: args[0]}) if args else value
    outdated = term.op == "group" and args != term.args
    return Term(term.op, args, (rows, columns), "" if outdated else term.name, term.kind)

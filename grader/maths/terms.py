"""The typed tree of an expression or a statement, and substitution in it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct


class Shape(NamedTuple):
    """The rows and columns of a value: each the name of a size, or a whole number."""

    rows: str
    columns: str

    @property
    def transposed(self) -> "Shape":
        """The shape with rows and columns swapped."""
        return Shape(self.columns, self.rows)


SCALAR = Shape("1", "1")
TRUTH = Shape("truth", "truth")  # the shape of a statement
ANY_SQUARE = Shape("?", "?")  # `I`, until its neighbours give it a size

Arrow = Literal["⇒", "⇔"]
Op = Literal[
    # Without arguments; but a family's letter has its index as one.
    "number", "letter", "index", "identity", "false",
    # Of one argument. `group` is a bracket, and `zero` is a typed 0 that was given the shape of its neighbours.
    "group", "zero", "neg", "transpose", "norm", "sqrt", "det", "tr",
    # Of two or more. `eig` takes a matrix and an index, and `vector` the entries that an answer writes out.
    "add", "mul", "div", "pow", "dot", "eig", "vector",
    # Of an index and a body.
    "sum", "prod", "all", "some",
    # Statements. `chain` is `a = b ≤ c`, with its signs as its name.
    "=", "≠", "<", "≤", ">", "≥", "chain", "invertible", "eigenvalue", "not", "and", "or", Arrow,
    # Never typed: `member` is the value that a family is replaced by, and `replaced` marks what rewriting put in.
    "member", "replaced",
]  # fmt: skip
LetterKind = Literal["real", "complex", "natural", "positive", "size", ""]  # empty for what is no letter

ARROWS: tuple[Arrow, ...] = ("⇒", "⇔")
RELATIONS: tuple[Op, ...] = ("=", "≠", "<", "≤", ">", "≥")
BINDERS: tuple[Op, ...] = ("sum", "prod", "all", "some", "member")  # their arguments are an index and a body
COUNTER_KINDS: tuple[LetterKind, ...] = ("natural", "positive")  # on which there can be an induction
WHOLE_KINDS: tuple[LetterKind, ...] = (*COUNTER_KINDS, "size")


class Term(Struct, frozen=True, cache_hash=True):
    """A node of the tree.

    What follows `#` in a name only tells two indices apart, and is never shown. Bound indices always have such an
    ending and free ones never do. A `group` with a name is an abbreviation, or with a name such as `∈R` a
    membership that the types settle, which holds `x = x`.
    An index has its range as its shape, and a family's name ends in `_`.
    """

    op: Op
    args: tuple["Term", ...] = ()
    shape: Shape = SCALAR
    name: str = ""
    kind: LetterKind = ""

    @property
    def operand(self) -> "Term":
        """The argument of a node that has one."""
        return self.args[0]

    @property
    def left(self) -> "Term":
        """The left side of a relation, an arrow, a quotient or an inner product."""
        return self.args[0]

    @property
    def right(self) -> "Term":
        """The right side of a relation, an arrow, a quotient or an inner product."""
        return self.args[1]

    @property
    def base(self) -> "Term":
        """The base of a power."""
        return self.args[0]

    @property
    def exponent(self) -> "Term":
        """The exponent of a power."""
        return self.args[1]

    @property
    def bound(self) -> "Term":
        """The index that one of the BINDERS runs over."""
        return self.args[0]

    @property
    def body(self) -> "Term":
        """What one of the BINDERS applies to."""
        return self.args[1]

    @property
    def subscript(self) -> "Term":
        """The index of a family's member, such as `x_i`, or of an eigenvalue."""
        return self.args[-1]

    @property
    def runs_to(self) -> str:
        """The size up to which an index runs."""
        return self.shape.rows

    def with_args(self, *args: "Term") -> "Term":
        """A copy of this node with other arguments."""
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
    return Term("index", shape=Shape(over, over), name=name)


def zero_of(shape: Shape) -> Term:
    """The zero of a shape."""
    return Term("zero", (number(0),), shape)


def group(term: Term, name: str = "") -> Term:
    """A term in brackets, or with a name, an abbreviation for it."""
    return Term("group", (term,), term.shape, name)


def statement(op: Op, *args: Term) -> Term:
    """A statement whose parts are known to fit."""
    return Term(op, args, TRUTH)


def minus(left: Term, right: Term) -> Term:
    """The difference of two terms of one shape."""
    return Term("add", (left, Term("neg", (right,), right.shape)), left.shape)


def inverse(term: Term) -> Term:
    """A number or a square matrix to the power −1."""
    return Term("pow", (term, number(-1)), term.shape)


def square(term: Term) -> Term:
    """The square of a number."""
    return Term("pow", (term, number(2)))


def conjuncts(claim: Term) -> tuple[Term, ...]:
    """The parts of an `and`, or any other statement by itself."""
    return claim.args if claim.op == "and" else (claim,)


def is_vector(shape: Shape) -> bool:
    """Whether this is the shape of a column."""
    return shape.columns == "1" != shape.rows


def is_square(shape: Shape) -> bool:
    """Whether this is the shape of a square matrix."""
    return shape.rows == shape.columns and shape not in (SCALAR, TRUTH)


def unbracketed(term: Term) -> Term:
    """A term without its outer brackets."""
    while term.op == "group":
        term = term.operand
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
        return names(term.body) - {term.bound.name}
    own = frozenset([term.name] if term.op in ("letter", "index") else [])
    return own.union(*map(names, term.args))


class TreeSize(NamedTuple):
    """How many operations lie one inside another, and how many there are in all."""

    depth: int
    nodes: int


@lru_cache(maxsize=8192)
def tree_size(term: Term) -> TreeSize:
    """Measure a term, for the limits."""
    parts = list(map(tree_size, term.args))
    return TreeSize(1 + max((part.depth for part in parts), default=0), 1 + sum(part.nodes for part in parts))


def free_indices(*terms: Term) -> list[Term]:
    """The indices that no sum, product or `all` binds."""
    found = (part for term in terms for part in subterms(term) if part.op == "index" and part.name in names(term))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=8192)
def is_complex(term: Term) -> bool:
    """Whether a term's value may have an imaginary part."""
    return term.kind == "complex" or any(map(is_complex, term.args))


def has_sum(term: Term) -> bool:
    """Whether there is a sum over an index in a term."""
    return any(part.op == "sum" for part in subterms(term))


def is_whole(term: Term) -> bool:
    """Whether a term is a polynomial in whole numbers."""
    if term.op == "number":
        return Fraction(term.name).denominator == 1
    if term.op == "pow":
        return unbracketed(term.exponent).op == "number" and all(map(is_whole, term.args))
    if term.op in ("add", "neg", "mul", "group"):
        return all(map(is_whole, term.args))
    return term.kind in WHOLE_KINDS


def unused_index(like: Term, taken: frozenset[str]) -> Term:
    """A bound index with the range and the looks of `like`, whose name is not taken."""
    name = like.name if "#" in like.name else like.name + "#"
    while name in taken:
        name += "'"
    return index(name, like.runs_to)


def substitute(term: Term, values: Letters) -> Term:
    """Replace letters, sizes and free indices all at once. A family's value is a `member` node: an index and a body."""
    if not values:
        return term
    shape = term.shape
    if shape.rows in values or shape.columns in values:
        shape = Shape(*(values[side].name if side in values else side for side in shape))
    if term.op in BINDERS:
        bound, body = term.args
        taken = names(term).union(*(names(values[name]) for name in names(term) if name in values))
        over = bound.runs_to
        fresh = unused_index(index(bound.name, values[over].name if over in values else over), taken)
        return Term(term.op, (fresh, substitute(body, {**values, bound.name: fresh})), shape)
    args = tuple(substitute(arg, values) for arg in term.args)
    if term.op in ("letter", "index") and term.name in values:
        value = values[term.name]
        return substitute(value.body, {value.bound.name: args[0]}) if args else value
    outdated = term.op == "group" and args != term.args
    return Term(term.op, args, shape, "" if outdated else term.name, term.kind)

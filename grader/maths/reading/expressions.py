"""The grammar of expressions: tokens into typed terms, by recursive descent.

Shapes decide how a product is read and bars open or close by context, so the tree is typed as it is built.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from grader.maths import limits
from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.reading import shapes
from grader.maths.reading.products import Factor, read_product
from grader.maths.reading.shorthand import written_out
from grader.maths.reading.token import Token
from grader.maths.reading.tokens import tokenise, tokenise_answer
from grader.maths.terms import (
    ANY_SQUARE,
    SCALAR,
    TRUTH,
    WHOLE_KINDS,
    Letters,
    Op,
    Shape,
    Term,
    group,
    index,
    is_square,
    names,
    number,
    substitute,
    tree_size,
)

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_MARKS = 3  # powers and transposes on one factor
_BARS = ("|", "‖")
_ARITY: dict[Op, int] = {"det": 1, "tr": 1, "sqrt": 1, "norm": 1, "invertible": 1, "dot": 2, "eigenvalue": 2}
_WITHOUT_BRACKETS: tuple[Op, ...] = ("det", "tr", "sqrt")  # as in `det A`
_BINDERS: tuple[Op, ...] = ("sum", "prod", "all", "some")
_FUNCTIONS: dict[str, Op] = {op: op for op in (*_ARITY, *_BINDERS)}  # by the kind of their token
_OPERANDS = frozenset(["number", "name", "I", "⟨", "big", "frac", "ᵗ", *_CLOSING, *_FUNCTIONS])

TokenKind = TypeVar("TokenKind", bound=str)


class ExpressionParser(ABC):
    """Reads tokens. Each method reads one level of the grammar, from `expression` down to `_primary`."""

    def __init__(self, text: str, letters: Letters, *, vectors: bool = False, decimal_comma: bool = False) -> None:
        tokens = tokenise_answer(text, letters, decimal_comma) if vectors else tokenise(text, letters)
        self.letters = {**letters, **_new_indices(tokens, letters)}
        self.tokens = tokens if vectors else written_out(tokens, self.letters)
        self.vectors = vectors  # whether this is a typed answer, in which a vector may be written out
        self.barred: set[str] = set()  # what single bars have stood for: `det`, `norm` or both
        self.sizes = sorted({side for term in letters.values() if term.op == "letter" for side in term.shape} - {"1"})
        self.at = 0
        self.abbreviated = 0  # how many symbols the letters from `let` stand for
        self.open: list[str] = []
        self.bound: dict[str, Term] = {}
        limits.spend(len(self.tokens))

    @property
    def next(self) -> Token:
        """The token that has not been read yet."""
        return self.tokens[self.at]

    def take(self, *kinds: TokenKind) -> TokenKind | None:
        """Read the next token if it is of one of these kinds, and return its kind."""
        kind = self.tokens[self.at].kind
        if kind not in kinds:
            return None
        self.at += 1
        return kinds[kinds.index(kind)]

    def expected(self, what: str) -> Unreadable:
        """The error for a token that doesn't belong here."""
        found = f"found `{self.next.text}`" if self.next.text else "the line ends"
        return Unreadable(f"Column {self.next.column}: expected {what}, but {found}.")

    def expect_end(self) -> None:
        """Make sure that nothing is left over."""
        if self.next.kind != "end":
            raise self.expected("an operator or the end of the line")

    @abstractmethod
    def formula(self) -> Term:
        """Read what brackets may hold, which is a statement or an expression."""

    def expression(self) -> Term:
        """Read a sum of products."""
        terms = [self._signed(self._product)]
        while sign := self.take("+", "-"):
            term = self._signed(self._product)
            terms.append(shapes.negative(term) if sign == "-" else term)
        return terms[0] if len(terms) == 1 else shapes.add(terms)

    def _signed(self, read: Callable[[], Term]) -> Term:
        return shapes.negative(read()) if self.take("+", "-") == "-" else read()

    def _product(self) -> Term:
        start, factors = self.at, [self._factor("")]
        while (joint := self.take("*", "·", "/")) or self._starts_factor():
            if not joint and factors[-1].term.op == "number" and self._starts_number():
                raise self.expected("a sign between two numbers")
            factors.append(self._factor(joint or ""))
        try:
            term = read_product(factors.copy(), self.sizes)
        except IllTyped:
            # Between two vectors `*` can only be their inner product, though `×` may be another.
            if self.vectors or {token.text for token in self.tokens[start : self.at] if token.kind == "*"} != {"*"}:
                raise
            term = read_product([each._replace(joint=each.joint.replace("*", "·")) for each in factors], self.sizes)
        if tree_size(term).depth > limits.TREE_DEPTH:
            raise TooLarge(f"At most {limits.TREE_DEPTH} operations may lie one inside another.")
        return term

    def _starts_number(self) -> bool:
        """Whether a number is next. A fraction counts, since `2\\frac{1}{2}` may be meant as a sum or a product."""
        return self._sees("number") or self._sees("frac", "{", "number", "}", "{", "number", "}")

    def _starts_factor(self) -> bool:
        if self.next.kind not in _BARS:
            return self.next.kind in _OPERANDS
        if self.open[-1:] != [self.next.kind]:
            return True
        # Within bars, another bar closes them, unless it is set off on its left only: |x − c |y| u|.
        after = next(token for token in self.tokens[self.at + 1 :] if token.kind not in _BARS or token.spaced)
        return self.next.spaced and not after.spaced and after.kind in _OPERANDS

    def _factor(self, joint: str) -> Factor:
        if self.next.kind in _WITHOUT_BRACKETS and self.tokens[self.at + 1].kind not in _CLOSING:
            function = _FUNCTIONS[self.next.kind]
            self.at += 1
            return Factor(joint, self._inside(function, self._glued_matrices), function)
        return Factor(joint, self._signed(self._power) if joint else self._power())

    def _glued_matrices(self) -> Term:
        """The `AB` of `tr AB`, which is one argument because no space parts it."""
        factors = [Factor("", self._power())]
        while self.next.kind == "name" and not self.next.spaced and "1" not in self.letters[self.next.text].shape:
            factors.append(Factor("", self._power()))
        return read_product(factors, self.sizes)

    def _power(self) -> Term:
        term, raised = self._primary(), False
        for _ in range(_MARKS + 1):
            column, mark = self.next.column, self.take("^", "'", "†")
            if not mark:
                return term
            if mark == "†":
                term = shapes.adjoint(term, self.tokens[self.at - 1].text, column)
            elif mark == "'" or self._skip("T") or self._skip("{", "T", "}") or self._skip("(", "T", ")"):
                term = shapes.transpose(term)
            elif self._skip("-", "T") or self._skip("{", "-", "T", "}") or self._skip("(", "-", "T", ")"):
                term = shapes.transpose(shapes.power(term, number(-1)))
            elif raised:
                raise Unreadable(f"Column {self.next.column}: a power of a power needs brackets, as in `(A^2)^3`.")
            else:
                term, raised = shapes.power(term, self._signed(self._exponent)), True
        raise TooLarge(f"A factor may carry at most {_MARKS} powers and transposes.")

    def _sees(self, *kinds: str) -> bool:
        return tuple(token.kind for token in self.tokens[self.at : self.at + len(kinds)]) == kinds

    def _skip(self, *kinds: str) -> bool:
        found = self._sees(*kinds)
        if found:
            self.at += len(kinds)
        return found

    def _exponent(self) -> Term:
        if self.next.kind not in ("number", "name", *_CLOSING):
            raise self.expected("an exponent")
        return self._primary()

    def _primary(self) -> Term:
        token = self.next
        if not self.take(*_OPERANDS, *_BARS):
            raise self.expected("a number, a letter or `(`")
        if token.kind == "number":
            return Term("number", name=token.text)
        if token.kind == "name":
            return self._letter(token.text)
        if token.kind == "I":
            side = token.text.partition("_")[2]
            return Term("identity", shape=Shape(side, side) if side else ANY_SQUARE)
        return self._inside(token.kind, lambda: self._compound(token))

    def _inside(self, opening: str, read: Callable[[], Term]) -> Term:
        if len(self.open) >= limits.NESTING:
            raise TooLarge(f"Brackets may be nested at most {limits.NESTING} deep.")
        self.open.append(opening)
        term = read()
        self.open.pop()
        return term

    def _compound(self, token: Token) -> Term:
        kind = token.kind
        if kind in _CLOSING:
            return self._bracket(_CLOSING[kind])
        if kind in _BARS:
            return self._bars(token)
        if kind == "ᵗ":
            return shapes.transpose(self._primary())
        if kind == "⟨":
            return shapes.dot(*self._arguments(2, "⟩", self.expression))
        if kind == "frac":
            return shapes.divide(self._primary(), self._primary())
        if kind == "big":
            return self._read_sum(token)
        opening = self.take(*_CLOSING)
        if not opening:
            raise self.expected(f"`(` after `{token.text}`")
        function, closing = _FUNCTIONS[kind], _CLOSING[opening]
        if function in _ARITY:
            return shapes.call(function, self._arguments(_ARITY[function], closing, self.expression), self.sizes)
        return self._binder(function, lambda: self._body(closing))

    def _bars(self, opening: Token) -> Term:
        """Read a norm, an absolute value, or the determinant `|A|`."""
        is_single = opening.kind == "|" and not (self.open[-2:] == ["|", "|"] and self.tokens[self.at - 2].kind == "|")
        [inside] = self._arguments(1, opening.kind, self.expression)
        if self._skip("_F") or (not is_single and self._sees("|", "_F")):
            return shapes.frobenius(inside, self.sizes)
        function: Op = "det" if is_single and is_square(inside.shape) and not self.vectors else "norm"
        if is_single and inside.shape != SCALAR:
            self.barred.add(function)
        if len(self.barred) > 1:
            raise Unreadable(
                f"Column {opening.column}: bars stand for a length in this line, so round a matrix they could mean its "
                "norm or its determinant. Write `det A`."
            )
        return shapes.call(function, [inside], self.sizes)

    def _read_sum(self, operator: Token) -> Term:
        """Read `∑` or `∏`. Without an index, it runs over the first one that follows it."""
        if self.next.kind == "name" and self.letters[self.next.text].op == "index":
            return self._binder(_FUNCTIONS[operator.text], self._product)
        following = (token.text for token in self.tokens[self.at :] if token.kind == "subscript")
        name = next((name for name in following if name not in self.bound), "")
        if name:
            self.tokens.insert(self.at, operator._replace(kind="name", text=name))
            term = self._binder(_FUNCTIONS[operator.text], self._product)
            if term.bound.name in names(term.body):
                return term
        raise Unreadable(
            f"Column {operator.column}: give the index of this {'sum' if operator.text == 'sum' else 'product'}, "
            "as in `∑_i`. The Greek letter is `Σ` or `Sigma`."
        )

    def _body(self, closing: str) -> Term:
        if not self.take(",", ";"):
            raise self.expected("a comma after the index")
        return self._arguments(1, closing, self.formula)[0]

    def _arguments(self, count: int, closing: str, read: Callable[[], Term]) -> list[Term]:
        arguments = [read()]
        while len(arguments) < count:
            if not self.take(",", ";"):
                raise self.expected("a comma")
            arguments.append(read())
        if not self.take(closing):
            raise self.expected(f"`{closing.replace('⟩', '>')}`")
        return arguments

    def _bracket(self, closing: str) -> Term:
        entries = [self.formula()]
        if not self.vectors and closing == ")" and entries[0].shape != TRUTH and self.take(",", ";"):
            return shapes.dot(entries[0], *self._arguments(1, closing, self.expression))
        while self.vectors and self.take(",", ";"):
            entries.append(self.expression())
        if not self.take(closing):
            raise self.expected(f"`{closing}`")
        if len(entries) == 1:
            return group(entries[0])
        if any(entry.shape != SCALAR for entry in entries):
            raise IllTyped("The entries of a vector must be numbers.")
        return Term("vector", tuple(entries), Shape(str(len(entries)), "1"))

    def _binder(self, function: Op, read: Callable[[], Term]) -> Term:
        name = self.next.text
        if self.next.kind == "name" and self.letters[name].kind in WHOLE_KINDS:
            raise Unreadable(f"Column {self.next.column}: `{name}` is no index. Write the line for one {name} only.")
        if self.next.kind != "name" or self.letters[name].op != "index":
            raise self.expected(f"an index, as in `{function}(i, …)`")
        self.at += 1
        outer = self.bound
        level = 1 + max((int(term.name.partition("#")[2]) for term in outer.values()), default=0)
        if level > limits.NESTED_SUMS:
            raise TooLarge(f"At most {limits.NESTED_SUMS} sums may be nested.")
        self.bound = {**outer, name: index(f"{name}#{level}", self.letters[name].runs_to)}
        term = shapes.call(function, [self.bound[name], read()], self.sizes)
        self.bound = outer
        return term

    def _letter(self, name: str) -> Term:
        letter = self.letters[name]
        if letter.op == "index":
            raise IllTyped(f"`{name}` is an index. It can stand only in a subscript, or first in `sum({name}, …)`.")
        if letter.op in ("group", "member"):
            self.abbreviated += tree_size(letter).nodes
            limits.spend(tree_size(letter).nodes)
            if self.abbreviated > limits.LINE_CHARACTERS:
                raise TooLarge(f"Written out, this line has more than the limit of {limits.LINE_CHARACTERS} symbols.")
        if letter.op == "member":
            return group(substitute(letter.body, {letter.bound.name: self._subscript(name, letter.bound)}))
        if letter.op == "group" or not letter.args:
            return letter
        return letter.with_args(*letter.args[:-1], self._subscript(name, letter.subscript))

    def _subscript(self, family: str, declared: Term) -> Term:
        """Read the index of a family's member."""
        typed, column = self.next.text, self.next.column
        if not self.take("subscript"):
            raise Unreadable(f"Column {column}: `{family}{typed}` can stand only at an end of dots: `x_1 + … + x_n`.")
        subscript = self.bound.get(typed, self.letters[typed])
        if subscript.shape != declared.shape:
            have, need = subscript.runs_to, declared.runs_to
            raise IllTyped(f"`{typed}` runs up to {have}, but the index of `{family}{typed}` must run up to {need}.")
        return subscript


def _new_indices(tokens: list[Token], letters: Letters) -> Letters:
    """The indices that a line brought in, which `tokenise` has let through."""
    new = [token.text for token in tokens if token.kind in ("name", "subscript") and token.text not in letters]
    return {name: index(name, next(term.runs_to for term in letters.values() if term.op == "index")) for name in new}

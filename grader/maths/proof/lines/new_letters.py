"""Letters that are not the theorem's: abbreviations, the letters of a quoted law, and a vector that is picked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.printing import LETTER_OF
from grader.maths.proof.known.scopes import Scope
from grader.maths.reading.markup import plain
from grader.maths.reading.parser import Parser, read_expression, read_statement
from grader.maths.reading.tokens import read_name, tokenise
from grader.maths.reasoning.knowledge import undefined
from grader.maths.terms import (
    ANY_SQUARE,
    SCALAR,
    TRUTH,
    Letters,
    Shape,
    Term,
    free_indices,
    group,
    is_complex,
    is_square,
    minus,
    names,
    substitute,
    unbracketed,
)

_RUN = re.compile(r"\\?[^\W\d_](?:[^\W_]|_\{\w+\}|_)*")
_LETTER = re.compile(r"[^\W\d_](?:_?\{?[0-9]+\}?|_\{?[a-z]\}?)?")
_DEFINES = re.compile(r":=|=:|≔|≡|\\(?:coloneqq|equiv|triangleq)(?![a-z])")
_HEAD = r"\\(?:operatorname|mathrm|text|mathcal)\{\w+\}|(?<![\w\\^])\\?[^\W\d_]+"
_APPLIED = re.compile(rf"({_HEAD})(?:\\left)?\(((?:[^()]|\([^()]*+\))*+)\)")
_LETTER_T = re.compile(r"(\^\s*[-{(]*\s*(?:\\\w+[\s{]*)?|\.)?(?<![A-Za-z])T(?![A-Za-z_0-9])")  # unless it transposes
_LAST_SUMMAND = re.compile(r"([^=]+)=([^=]+)\+\s*(\\?\w+)\s*")
_GIVES_IDENTITY = re.compile(r"([A-Z])([A-Z])(?:=\2\1)?=I(?:_\{?\w\}?)?")
_ZERO = Term("number", name="0")
_LONGEST_RUN = 4  # letters in a product with a new one among them
_MOST_NEW = 4
_MOST_TYPINGS = 48


class Definition(NamedTuple):
    """An abbreviation that a formula brings in."""

    letter: Term
    is_all: bool  # whether the formula says no more


class Existence(NamedTuple):
    """There is a real `v ≠ 0` of which a claim about the real matrix `M` and the real number `t` holds."""

    claim: str
    matrix: Term
    value: Term = _ZERO


class _Function(NamedTuple):
    parameters: list[Term]
    value: Term


@dataclass
class NewLetters:
    """The letters that one proof has added."""

    arbitrary: set[str] = field(default_factory=set)  # those that stand for any value, and may change their type
    functions: dict[str, _Function] = field(default_factory=dict)  # such as `E` after `E(u) = …`
    quantities: dict[str, str] = field(default_factory=dict)  # `Var(z)` and its like, to the letter used for each
    names: dict[str, str] = field(default_factory=dict)  # the same for `s^2` or `∇L`, as they were typed
    picked: int = 0

    def fixed(self, scope: Scope) -> Letters:
        """A scope's letters, but for the arbitrary ones."""
        return {name: term for name, term in scope.letters.items() if name not in self.arbitrary}

    def spelled(self, formula: str, scope: Scope) -> str:
        """A formula with `=` for `:=`, and a letter for each quantity such as `E(w)` that has been defined."""
        formula = _DEFINES.sub(lambda sign: "=".ljust(len(sign[0])), formula)
        for typed, name in self.names.items():
            if name in scope.letters:
                formula = re.sub(rf"(?<![\w\\]){re.escape(typed)}(?!\w)", f" {name} ", formula)
        if self.quantities.get("T") in scope.letters:
            formula = _LETTER_T.sub(lambda match: match[0] if match[1] else f" {self.quantities['T']} ", formula)
        return _APPLIED.sub(lambda match: self._quantity(match, scope), formula) if self.quantities else formula

    def _quantity(self, match: re.Match[str], scope: Scope) -> str:
        key, function = _key(match[0]), self.functions.get(_key(match[1]))
        if function:
            try:
                values = [read_expression(argument, scope.letters) for argument in plain(match[2]).split(",")]
            except Unreadable:
                return match[0]
            if [value.shape for value in values] != [parameter.shape for parameter in function.parameters]:
                return match[0]
            given = {parameter.name: value for parameter, value in zip(function.parameters, values, strict=True)}
            self._name_quantity(key, substitute(function.value, given), scope)
        name = self.quantities.get(key, "")
        return f" {name} ".ljust(len(match[0])) if name in scope.letters else match[0]

    def _name_quantity(self, key: str, value: Term, scope: Scope) -> Term:
        name = self.quantities.setdefault(key, f"Ω{len(self.quantities) + 100}")
        scope.letters[name] = group(value, re.sub(r"[^\w(),+∇-]|_", "", key))
        return scope.letters[name]

    def define(self, formula: str, scope: Scope, *, again: bool) -> Definition | None:
        """Read `d = x − y`, if `d` is new. With `again`, an abbreviation may get another value."""
        left, sign, right = formula.partition("=")
        if not sign or right.startswith(">") or left.endswith(("<", ">", "!")):
            return None
        found = self._define(left, " " * len(left + sign) + right, scope, again)
        if not found and _is_name_only(left, scope.letters):
            found = self._define_name(left.strip(), right, scope)
        if not found and "=" not in right:
            found = self._define(right, left, scope, again=False)
        if not found and (parts := _LAST_SUMMAND.fullmatch(formula)):  # `x = (u·x) u + r`
            found = self._define(parts[3], f"{parts[1]} - ({parts[2]})", scope, again=False)
        return found

    def _define_name(self, typed: str, meaning: str, scope: Scope) -> Definition | None:
        parser = _parser(meaning, scope.letters)
        value = _value(parser) if parser else None
        if not parser or not value or value.shape == ANY_SQUARE or free_indices(value) or not names(value):
            return None
        letter = self._name_quantity(_key(typed), value, scope)
        self.names[typed] = self.quantities[_key(typed)]
        return Definition(letter, parser.next.kind == "end")

    def _instantiate(self, letter: Term, value: Term, scope: Scope) -> None:
        """What was shown for an arbitrary letter, of which nothing is supposed, holds for any value."""
        if letter.args or letter.shape != value.shape or is_complex(value) or scope.assumes_about(letter.name):
            return
        if not undefined(value, scope.knowledge().sure):
            for claim in [claim for claim in scope.conclusions if letter.name in names(claim)]:
                scope.conclude(substitute(claim, {letter.name: value}), doubtful=not scope.support(claim).is_sure)

    def without_functions(self, formula: str) -> str:
        """A formula with `f(x + h)` as `(x + h)`, to look for new letters in."""
        return _APPLIED.sub(lambda match: f"({match[2]})" if _key(match[1]) in self.functions else match[0], formula)

    def _define(self, typed: str, meaning: str, scope: Scope, again: bool) -> Definition | None:
        applied = _APPLIED.fullmatch(typed.strip())
        if applied and not _is_known(applied[1], scope.letters):
            return self._define_quantity(applied, meaning, scope)
        if typed.strip() == "T" and (parser := _parser(meaning, scope.letters)) and (value := _value(parser)):
            is_fixed = value.shape != ANY_SQUARE and not free_indices(value)
            return Definition(self._name_quantity("T", value, scope), parser.next.kind == "end") if is_fixed else None
        name = _name(typed)
        stem, _, subscript = name.partition("_")
        at = scope.letters.get(subscript)
        key = f"{stem}_" if at and at.op == "index" else name
        old = scope.letters.get(key)
        if not name or ((old and not (key in self.arbitrary or old.op in ("group", "member"))) or (old and not again)):
            return None
        if not old and (_is_known(typed, scope.letters) or (len(stem.rstrip("0123456789")) > 1 and not again)):
            return None  # `Av` is a product, and `O` is zero
        parser = _parser(meaning, scope.letters)
        value = _value(parser) if parser else None
        if not parser or not value:
            return None
        if value.shape == ANY_SQUARE or free_indices(value) not in ([], [at]):
            raise IllTyped(
                "A letter can name one number, vector or matrix of known size. Give it any index of its value."
            )
        letter = group(value, name)
        if old and key in self.arbitrary and not free_indices(value):
            self._instantiate(old, letter, scope)
        self.arbitrary.discard(key)
        scope.letters[key] = Term("member", (at, value), value.shape, key) if at and key != name else letter
        return Definition(letter, parser.next.kind == "end")

    def _define_quantity(self, applied: re.Match[str], meaning: str, scope: Scope) -> Definition | None:
        arguments = [_name(argument) for argument in plain(applied[2]).split(",")]
        new = [name for name in arguments if name in unknown_letters(meaning, scope.letters)]
        for typing in typings(new, scope):
            letters = {**scope.letters, **typing}
            parser = _parser(meaning, letters)
            if parser and (value := _value(parser)) and value.shape != ANY_SQUARE and not free_indices(value):
                parameters = [letters[name] for name in arguments if name in letters and letters[name].op == "letter"]
                if len(parameters) == len(arguments):
                    self.functions[_key(applied[1])] = _Function(parameters, value)
                scope.letters.update(typing)
                self.arbitrary |= set(typing)
                return Definition(self._name_quantity(_key(applied[0]), value, scope), parser.next.kind == "end")
        return None

    def pick(self, name: str, existence: Existence, scope: Scope) -> None:
        """Let a new letter be a vector that is known to exist."""
        self.picked += 1
        matrix = existence.matrix
        vector = scope.letters[name] = Term(
            "letter", (), Shape(matrix.shape.columns, "1"), f"{name}#{self.picked}", "real"
        )
        letters = {"M": group(matrix), "t": group(existence.value), "v": vector}
        for claim in (existence.claim, "v ≠ 0"):
            scope.assume("", read_statement(claim, letters))


def existences(scope: Scope) -> list[Existence]:
    """The nonzero vectors that are known to exist, the latest first."""
    claims = (fact.claim for fact in reversed(scope.facts) if not fact.doubtful and not fact.is_general)
    found = (_existence(claim) for claim in claims if not free_indices(claim) and not is_complex(claim))
    return list(dict.fromkeys(filter(None, found)))[:_MOST_NEW]


class Inverse(NamedTuple):
    """A new name for the inverse of a matrix."""

    name: str
    matrix: str


def inverse_in(formula: str, letters: Letters) -> Inverse | None:
    """The inverse that a formula such as `C A = I` speaks of, where only `C` is new."""
    match = _GIVES_IDENTITY.fullmatch("".join(plain(formula).split()))
    for new, old in ((match[1], match[2]), (match[2], match[1])) if match else ():
        if new not in letters and old in letters and is_square(letters[old].shape):
            return Inverse(new, old)
    return None


def _existence(claim: Term) -> Existence | None:
    if claim.op == "eigenvalue":
        value = unbracketed(claim.right)
        return Existence("M v = 0" if value == _ZERO else "M v = t v", claim.left, value)
    if claim.op == "not" and claim.operand.op == "invertible":
        return Existence("M v = 0", claim.operand.operand)
    if claim.op == "=" and claim.left.op == "det" and claim.right == _ZERO:
        return Existence("M v = 0", claim.left.operand)
    if claim.op != "≠" or "1" in claim.left.shape:
        return None
    return Existence("M v ≠ 0", claim.left if claim.right.op == "zero" else minus(*claim.args))


def _is_name_only(typed: str, letters: Letters) -> bool:
    """Whether something that can't be read is only a name for a quantity, as `s^2` or `∇_w L` is."""
    if _is_known(typed, letters):
        return False  # a family's member, such as `x_i`, whose stem is no letter by itself
    bare = re.sub(r"[_^](?:\{[^{}]*\}|\([^()]*\)|\w+)", "", plain(typed))
    runs = _RUN.findall(bare)
    is_one_symbol = 0 < len(runs) <= 2 and not re.search(r"[-+−·*/|‖<(]", bare)
    is_one_symbol = is_one_symbol and not any(run in ("LHS", "RHS") or _is_known(run, letters) for run in runs)
    return is_one_symbol and not any(
        _is_known(piece, letters) for run in runs for piece in ([run] if run[0] == "\\" else run)
    )


def _key(typed: str) -> str:
    return re.sub(r"\\(?:text|mathcal)|[\s{}\\]", "", plain(typed))


def _name(typed: str) -> str:
    try:
        return read_name(typed)
    except Unreadable:
        return ""


def _parser(formula: str, letters: Letters) -> Parser | None:
    try:
        return Parser(formula, letters)
    except TooLarge:
        raise
    except Unreadable:
        return None


def _value(parser: Parser) -> Term | None:
    try:
        value = parser.expression()
    except TooLarge:
        raise
    except Unreadable:
        return None
    return value if value.shape != TRUTH and parser.next.kind in ("end", "=", "≤", "≥", "<", ">", "≠") else None


def _is_known(typed: str, letters: Letters) -> bool:
    try:
        tokenise(typed, letters)
    except Unreadable:
        return False
    return True


def unknown_letters(formula: str, letters: Letters) -> list[str]:
    """The names in a formula that stand for nothing yet. None if there are too many, or if one is a word."""
    if _is_known(formula, letters):
        return []
    found: dict[str, None] = {}
    for run in dict.fromkeys(_RUN.findall(plain(formula))):
        stem = re.sub(r"[\\_0-9].*", "", run.lstrip("\\"))
        if _is_known(run, letters) or run in ("LHS", "RHS") or (run.startswith("\\") and stem not in LETTER_OF):
            continue
        pieces = [run] if stem in LETTER_OF else _LETTER.findall(run)
        if len(pieces) > _LONGEST_RUN:
            return []
        found |= dict.fromkeys(_name(piece) for piece in pieces if not _is_known(piece, letters))
    return list(found) if len(found) <= _MOST_NEW and all(found) else []


def defined_letter(formula: str, letters: Letters) -> str:
    """The new letter that a formula such as `d = x − y` names, if any."""
    left, sign, right = _DEFINES.sub("=", formula).partition("=")
    name = _name(left) if sign and not right.startswith(">") else ""
    return name if [name] == unknown_letters(left, letters) and name not in unknown_letters(right, letters) else ""


def typings(new: list[str], scope: Scope) -> Iterator[dict[str, Term]]:
    """Ways to give new letters a type, the likeliest first."""
    shapes = dict.fromkeys(term.shape for term in scope.letters.values() if term.op == "letter")
    sides = list(dict.fromkeys(side for shape in shapes for side in reversed(shape) if side != "1")) or ["2"]
    vectors = [Shape(side, "1") for side in sides]
    matrices = [
        *(Shape(side, side) for side in sides),
        *(Shape(*pair) for pair in product(sides, sides) if len(set(pair)) > 1),
    ]

    def options(name: str) -> list[tuple[str, Term]]:
        is_number = name[0] in "cstkmpqr" or "α" <= name[0] <= "ω"
        shapes = matrices if name[0].isupper() else [SCALAR, *vectors] if is_number else [*vectors, SCALAR]
        stem, _, subscript = name.partition("_")
        at = scope.letters.get(subscript)
        if at and at.op == "index":
            return [
                (f"{stem}_", Term("letter", (at,), shape, f"{stem}_#{'x'.join(shape)}_", "real")) for shape in shapes
            ]
        return [(name, Term("letter", (), shape, f"{name}#{'x'.join(shape)}", "real")) for shape in shapes]

    return (dict(choice) for choice in islice(product(*map(options, new)), _MOST_TYPINGS))

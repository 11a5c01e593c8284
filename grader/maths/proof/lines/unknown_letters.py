"""Find the names in a formula that stand for nothing yet, and the types that they could have."""

import re
from collections.abc import Iterator
from itertools import islice, product

from grader.maths.errors import Unreadable
from grader.maths.printing import LETTER_OF
from grader.maths.proof.known.scopes import Scope
from grader.maths.reading.markup import plain
from grader.maths.reading.tokens import read_name, tokenise
from grader.maths.terms import (
    SCALAR,
    Letters,
    Shape,
    Term,
)

_RUN = re.compile(r"\\?[^\W\d_](?:[^\W_]|_\{\w+\}|_)*")
_LETTER = re.compile(r"[^\W\d_](?:_?\{?[0-9]+\}?|_\{?[a-z]\}?)?")
DEFINES = re.compile(r":=|=:|≔|≡|\\(?:coloneqq|equiv|triangleq)(?![a-z])")
_LONGEST_RUN = 4  # letters in a product with a new one among them
_MOST_NEW = 4
_MOST_TYPINGS = 48


def name_in(typed: str) -> str:
    """The one spelling of a name. Empty if this is none."""
    try:
        return read_name(typed)
    except Unreadable:
        return ""


def is_known(typed: str, letters: Letters) -> bool:
    """Whether every symbol of a formula has a meaning."""
    try:
        tokenise(typed, letters)
    except Unreadable:
        return False
    return True


def is_name_only(typed: str, letters: Letters) -> bool:
    """Whether something that can't be read is only a name for a quantity, as `s^2` or `∇_w L` is."""
    if is_known(typed, letters):
        return False  # a family's member, such as `x_i`, whose stem is no letter by itself
    bare = re.sub(r"[_^](?:\{[^{}]*\}|\([^()]*\)|\w+)", "", plain(typed))
    runs = _RUN.findall(bare)
    is_one_symbol = 0 < len(runs) <= 2 and not re.search(r"[-+−·*/|‖<(]", bare)
    is_one_symbol = is_one_symbol and not any(run in ("LHS", "RHS") or is_known(run, letters) for run in runs)
    return is_one_symbol and not any(
        is_known(piece, letters) for run in runs for piece in ([run] if run[0] == "\\" else run)
    )


def unknown_letters(formula: str, letters: Letters) -> list[str]:
    """The names in a formula that stand for nothing yet. Empty if there are too many, or if one is a word."""
    if is_known(formula, letters):
        return []
    found: dict[str, None] = {}
    for run in dict.fromkeys(_RUN.findall(plain(formula))):
        stem = re.sub(r"[\\_0-9].*", "", run.lstrip("\\"))
        if is_known(run, letters) or run in ("LHS", "RHS") or (run.startswith("\\") and stem not in LETTER_OF):
            continue
        pieces = [run] if stem in LETTER_OF else _LETTER.findall(run)
        if len(pieces) > _LONGEST_RUN:
            return []
        found |= dict.fromkeys(name_in(piece) for piece in pieces if not is_known(piece, letters))
    return list(found) if len(found) <= _MOST_NEW and all(found) else []


def defined_letter(formula: str, letters: Letters) -> str:
    """The new letter that a formula such as `d = x − y` names, if any."""
    left, sign, right = DEFINES.sub("=", formula).partition("=")
    name = name_in(left) if sign and not right.startswith(">") else ""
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

"""What `x ∈ S` says, for the sets that proofs name."""

import re
from collections.abc import Sequence

from grader.maths.errors import IllTyped, Unreadable
from grader.maths.printing import describe, text
from grader.maths.reading import shapes
from grader.maths.terms import SCALAR, Shape, Term, group, is_complex, is_whole, number, statement

_SIZE = r"[a-z0-9]"
_BY = r"\s*(?:[×x*,]|\\times)\s*"
_FIELD = r"\\?(?:RR?|CC?|NN?|ZZ?)(?![A-Za-z])"
# As `plain` spells it, so `ℝⁿ` is `R^(n)`.
NAMED_SET = re.compile(
    rf"(?:(?P<field>{_FIELD})(?P<sign>\^?\*|[_^]\{{?\+\}}?|_\{{\s*(?:>|≥|\\geq?)\s*0\s*\}}|_\{{?0\}}?)?"
    rf"(?:\^(?:(?P<rows>{_SIZE})|[{{(]\s*(?P<height>{_SIZE})(?:{_BY}(?P<width>{_SIZE}))?\s*[}})]))?"
    rf"|(?P<group>M|Mat|GL)_?[{{(]?(?P<m>{_SIZE})(?:{_BY}(?P<n>{_SIZE}))?[}})]?(?:\s*\(\s*{_FIELD}\s*\))?)"
    r"(?P<punctured>\s*(?:\\setminus|\\backslash|[\\∖−-])\s*\{\s*0\s*\})?"
)


def membership(element: Term, named: str, sizes: Sequence[str]) -> Term:
    """The statement that a term lies in a `NAMED_SET`. What the letters' types settle is checked here and now."""
    parts = NAMED_SET.fullmatch(named)
    assert parts is not None
    field = (parts["field"] or "R").lstrip("\\")[0]
    if parts["group"]:
        shape = Shape(parts["m"], parts["n"] or parts["m"])
    else:
        shape = Shape(parts["rows"] or parts["height"] or "1", parts["width"] or "1")
    # A size that the theorem doesn't have is the student's own name for one that it has.
    fits = (
        named_side == side or (side != "1" and named_side.isalpha() and named_side not in sizes)
        for named_side, side in zip(shape, shapes.require_value(element).shape, strict=True)
    )
    if not all(fits):
        raise IllTyped(f"`{text(element)}` is {describe(element.shape)}, and not {describe(shape)}.")
    if (field != "C" and is_complex(element)) or (field in "NZ" and not is_whole(element)):
        kind = "a whole number" if field in "NZ" else "real"
        raise Unreadable(f"`{text(element)}` is not known to be {kind}, and a proof can't show that.")
    sign, zero = parts["sign"] or "", number(0)
    if parts["group"] == "GL":
        return shapes.call("invertible", [element], sizes)
    if sign and element.shape != SCALAR:
        raise Unreadable("Only a number has a sign. Write a vector that isn't zero as `v ≠ 0`.")
    is_nonzero = bool(parts["punctured"]) or "*" in sign or ">" in sign
    if "+" in sign and field == "R" and not is_nonzero:
        raise Unreadable(
            f"This could mean `{text(element)} > 0` or `{text(element)} ≥ 0`. Write the one that you mean."
        )
    if field == "N" or (sign and "*" not in sign):
        return shapes.relation(">" if is_nonzero or "+" in sign else "≥", element, zero)
    if is_nonzero:
        return shapes.relation("≠", element, zero)
    return group(statement("=", element, element), f"∈{field}")

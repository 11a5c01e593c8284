"""Terms into normal forms, and with them the exact test of "equal by algebra"."""

from fractions import Fraction
from functools import reduce

from grader.maths.algebra import functions
from grader.maths.algebra.division import is_zero
from grader.maths.algebra.monomials import Poly, atom, binder_atom, free_in, spell, transposed
from grader.maths.algebra.poly import ONE, add, as_exponent, constant, multiply, power, scale, single, subtract, summed
from grader.maths.limits import memoised
from grader.maths.terms import SCALAR, Term, inverse, number, size, subterms, unbracketed


def index_name(term: Term) -> str:
    """An index as normal forms write it."""
    return f"{term.runs_to}:{term.name}"


def normal(term: Term) -> Poly:
    """The normal form of a term."""
    return _normal(term, False)  # with sums split


def equal(left: Term, right: Term, whole_sums: bool = False) -> bool:
    """Whether two terms agree for every size and value at which both are defined.

    With `whole_sums`, no sum over an index is split and nothing moves across one.
    """
    if left.shape != right.shape:
        return False
    if _agree(left, right, whole_sums):
        return True
    split = factored(left), factored(right)
    return split != (left, right) and _agree(*split, whole_sums)


def _agree(left: Term, right: Term, whole_sums: bool) -> bool:
    one, other = _normal(left, whole_sums), _normal(right, whole_sums)
    return one == other or is_zero(subtract(one, other))


def difference(left: Term, right: Term, whole_sums: bool = False) -> Poly:
    """The normal form of left − right."""
    return subtract(_normal(left, whole_sums), _normal(right, whole_sums))


@memoised
def _normal(term: Term, whole_sums: bool) -> Poly:
    op, args = term.op, term.args
    if op == "letter":
        kind = "natural" if term.kind == "positive" else term.kind
        return single(atom(kind, term.name, term.shape, tuple(map(index_name, args))))
    if op == "number":
        return constant(Fraction(term.name))
    if op in ("identity", "zero"):
        return ONE if op == "identity" else {}
    if op == "eig":
        matrix, at = args
        return single(atom("eig", indices=(index_name(at),), poly=_normal(matrix, whole_sums)))
    if op in ("sum", "prod"):
        name, body = index_name(term.bound), _normal(term.body, whole_sums)
        if op == "prod":
            return functions.product_over(name, body)
        if whole_sums and name in free_in(body):
            return single(binder_atom("sum", name, body, term.shape, {}))
        return summed([name], body)
    return _operation(term, [_normal(arg, whole_sums) for arg in args])


def _operation(term: Term, parts: list[Poly]) -> Poly:
    first, shape = parts[0], term.args[0].shape
    match term.op:
        case "group" | "replaced":
            return first
        case "add":
            return add(*parts)
        case "neg":
            return scale(first, -1)
        case "mul":
            return reduce(multiply, parts)
        case "dot":
            return multiply(transposed(first), parts[1])
        case "div":
            return multiply(first, power(parts[1], -1, SCALAR))
        case "pow":
            return power(first, as_exponent(parts[1]), shape)
        case "transpose":
            return transposed(first)
        case "norm":
            row, column = (first, transposed(first)) if shape.rows == "1" else (transposed(first), first)
            return functions.root(multiply(row, column))
        case "sqrt":
            return functions.root(first)
        case "vector":  # only in typed answers, to compare readings
            return single(atom("real", ", ".join(map(spell, parts)), term.shape))
        case "det":
            return functions.determinant(first, shape.rows)
        case "tr":
            return functions.trace(first, shape.rows)
    raise AssertionError(f"{term.op} has no normal form")


def _factors(term: Term) -> list[Term]:
    if term.op in ("mul", "group", "replaced"):
        parts = [factor for arg in term.args for factor in _factors(arg)]
        return [term] if term.shape == SCALAR and any(part.shape != SCALAR for part in parts) else parts
    if term.op == "div":
        return [*_factors(term.left), inverse(term.right)]
    return [number(-1), *_factors(term.operand)] if term.op == "neg" else [term]


@memoised
def factored(term: Term) -> Term:
    """Take determinants, powers and norms factor by factor, which multiplying out first would hide."""
    if not any(part.op in ("det", "pow", "norm") for part in subterms(term)):
        return term
    term = term.with_args(*map(factored, term.args))
    if term.op == "mul":
        return _merge_powers(term)
    if term.op not in ("det", "pow", "norm"):
        return term
    inside = term.args[0]
    scalars = [factor for factor in _factors(inside) if factor.shape == SCALAR]
    others = [factor for factor in _factors(inside) if factor.shape != SCALAR]
    if term.op == "det" and unbracketed(inside).op == "pow":
        base, exponent = unbracketed(inside).args
        return Term("pow", (factored(term.with_args(base)), exponent))
    if len(scalars) + len(others) == 1:
        return term
    apart = all(factor.shape == inside.shape for factor in others)
    if term.op == "det" and apart:
        parts = [Term("pow", (scalar, size(inside.shape.rows))) for scalar in scalars]
        return Term("mul", (*parts, *(factored(term.with_args(factor)) for factor in others)))
    if term.op == "pow" and apart and normal(term.exponent) == constant(-1):
        rest = others[::-1]
    else:
        rest = [Term("mul", tuple(others), inside.shape)] if others else []
    if term.op == "det" or (not scalars and len(rest) == 1):
        return term
    pieces = (Term(term.op, (f, *term.args[1:]), f.shape if term.op == "pow" else SCALAR) for f in scalars + rest)
    return Term("mul", tuple(pieces), term.shape)


def _merge_powers(term: Term) -> Term:
    """Write M^a M^b as M^(a+b), also where M is a sum."""
    merged: list[tuple[Term, Term]] = []
    factors = [factor for arg in term.args for factor in _factors(arg)]
    for factor in (factor for factor in factors if factor.shape != SCALAR):
        base, exponent = factor.args if factor.op == "pow" else (factor, number(1))
        if merged and base.shape.rows == base.shape.columns:
            last_base, last_exponent = merged[-1]
            if normal(last_base) == normal(base):
                merged.pop()
                exponent = Term("add", (last_exponent, exponent))
        merged.append((base, exponent))
    scalars = [factor for factor in factors if factor.shape == SCALAR]
    if len(scalars) + len(merged) == len(factors):
        return term
    return term.with_args(*scalars, *(Term("pow", (base, exponent), base.shape) for base, exponent in merged))

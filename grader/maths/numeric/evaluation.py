"""The values of terms at many instances at once. Used to find counterexamples, and never to accept a step."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.maths.reasoning.logic import TRUE, negation
from grader.maths.terms import ARROWS, FALSE, SCALAR, Shape, Term

Array = NDArray[Any]  # instances × rows × columns; for a family, instances × members × rows × columns

# Between these two relative gaps, a comparison is neither true nor false.
_EQUAL_BELOW = 1e-9
_DIFFERENT_ABOVE = 1e-3


class Instances(NamedTuple):
    """Values for letters. What is undefined comes out as NaN."""

    values: Mapping[str, Array]
    sizes: Mapping[str, int]
    indices: Mapping[str, int]

    def length(self, side: str) -> int:
        """The value of a size."""
        return int(side) if side.isdigit() else self.sizes[side]

    def extent(self, shape: Shape) -> tuple[int, int]:
        """The rows and columns of a shape."""
        return self.length(shape.rows), self.length(shape.columns)

    def at(self, index: Term, position: int) -> "Instances":
        """A copy with one index set."""
        return self._replace(indices={**self.indices, index.name: position})

    def each(self, index: Term) -> list["Instances"]:
        """A copy for each value of an index."""
        return [self.at(index, position) for position in range(self.length(index.runs_to))]

    def pick(self, rows: Array) -> "Instances":
        """A copy with only some of the instances."""
        return self._replace(values={name: value[rows] for name, value in self.values.items()})


def evaluate(term: Term, at: Instances) -> Array:
    """The value of an expression."""
    op, args = term.op, term.args
    if op == "number" or term.kind == "size":
        value = _to_float(Fraction(term.name)) if op == "number" else at.sizes[term.name]
        return np.full((1, 1, 1), value, float)
    if op == "letter":
        return at.values[term.name][:, at.indices[term.subscript.name]] if args else at.values[term.name]
    if op == "identity":
        return np.eye(*at.extent(term.shape))[None]
    if op == "zero":
        return np.zeros((1, *at.extent(term.shape)))
    if op in ("sum", "prod"):
        return reduce(np.add if op == "sum" else np.multiply, (evaluate(term.body, one) for one in at.each(term.bound)))
    if op == "eig":
        matrix, index = args
        spectrum = np.sort_complex(np.linalg.eigvals(np.nan_to_num(evaluate(matrix, at))))
        return spectrum[:, at.indices[index.name], None, None]
    return _operation(term, [evaluate(arg, at) for arg in args])


def _to_float(value: Fraction) -> float:
    return float(value) if abs(value) < 1e300 else np.nan


def _operation(term: Term, parts: list[Array]) -> Array:
    first, last = parts[0], parts[-1]
    result: Array
    match term.op:
        case "add":
            result = reduce(np.add, parts)
        case "neg":
            result = -first
        case "mul":
            result = reduce(lambda a, b: a * b if (1, 1) in (a.shape[1:], b.shape[1:]) else a @ b, parts)
        case "dot":
            result = (first * last).sum(axis=(1, 2), keepdims=True)
        case "div":
            result = first / np.where(abs(last) > _DIFFERENT_ABOVE, last, np.nan)
        case "pow":
            result = _power(first, last)
        case "transpose":
            result = first.swapaxes(1, 2)
        case "norm":
            result = np.sqrt((first * first).sum(axis=(1, 2), keepdims=True))
        case "sqrt":
            result = np.sqrt(first)
        case "det":
            result = np.linalg.det(first)[:, None, None]
        case "tr":
            result = np.trace(first, axis1=1, axis2=2)[:, None, None]
        case _:
            result = first
    return result


def _power(base: Array, exponents: Array) -> Array:
    base = np.broadcast_to(base, np.broadcast_shapes(base.shape, exponents.shape))
    exponents = np.broadcast_to(exponents[:, 0, 0], len(base))
    result = np.full(base.shape, np.nan, base.dtype)
    for exponent in np.unique(exponents[abs(exponents) < 1000]):
        rows = np.flatnonzero(exponents == exponent)
        if exponent < 0:
            rows = rows[abs(np.linalg.det(base[rows])) > _DIFFERENT_ABOVE]
        result[rows] = np.linalg.matrix_power(base[rows], int(exponent))
    return result


def compared(claim: Term, at: Instances) -> tuple[Array, Array]:
    """The two sides of a relation; for `invertible` and `eigenvalue`, a determinant and zero."""
    first, last = evaluate(claim.args[0], at), evaluate(claim.args[-1], at)
    if claim.op not in ("invertible", "eigenvalue"):
        return first, last
    shifted = first - last * np.eye(first.shape[1]) if claim.args[-1].shape == SCALAR else first
    return np.linalg.det(shifted)[:, None, None], np.zeros((1, 1, 1))


def is_true(claim: Term, at: Instances) -> Array:
    """For each instance, whether a tidy statement is clearly true."""
    op, args = claim.op, claim.args
    if op in ("and", "or", "all", "some"):
        parts = (
            [(part, at) for part in args]
            if op in ("and", "or")
            else [(claim.body, one) for one in at.each(claim.bound)]
        )
        return reduce(np.logical_and if op in ("and", "all") else np.logical_or, (is_true(*part) for part in parts))
    if op in ARROWS:
        both = is_true(claim.left, at) & is_true(claim.right, at)
        neither = is_true(negation(claim.left), at) & (op == "⇒" or is_true(negation(claim.right), at))
        return np.logical_or(both, neither)
    if claim in (TRUE, FALSE):
        return np.full(1, claim == TRUE)
    left, right = compared(claim.operand if op == "not" else claim, at)
    gap = (left - right) / (1 + np.maximum(abs(left), abs(right)).max(axis=(1, 2), keepdims=True))
    if op in ("<", "≤", ">", "≥"):
        signed = gap.real[:, 0, 0] * (1 if op in (">", "≥") else -1)
        return np.asarray(signed > (_DIFFERENT_ABOVE if op in ("<", ">") else -_EQUAL_BELOW))
    size = abs(gap).max(axis=(1, 2))
    says_equal = (claim.operand.op == "invertible") if op == "not" else op in ("=", "eigenvalue")
    return np.asarray(size < _EQUAL_BELOW if says_equal else size > _DIFFERENT_ABOVE)

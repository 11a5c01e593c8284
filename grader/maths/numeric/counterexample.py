"""Look for small values that make some premises true and a claim false, and write them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf

import numpy as np

from grader.maths.limits import SearchBudget
from grader.maths.numeric.evaluation import Array, Instances, compared, is_true
from grader.maths.numeric.sampling import effort, letters_of, samples
from grader.maths.printing import name_tex, name_text
from grader.maths.reasoning.logic import for_all, negation
from grader.maths.terms import RELATIONS, Term, free_indices, names, subterms

_MOST_EFFORT = 3000  # larger statements are not searched


@dataclass
class Counterexample:
    """Values by name, and what each side of the claim comes to."""

    values: dict[str, Array]
    sides: list[Array]

    def values_tex(self) -> dict[str, str]:
        """Names and values as TeX."""
        return {name_tex(name): _tex(value) for name, value in self.values.items()}

    def sides_tex(self) -> list[str]:
        """The sides as TeX."""
        return [_tex(side) for side in self.sides]

    def sentence(self) -> str:
        """The values and the sides as one sentence of plain text."""
        values = ", ".join(f"{name_text(name)} = {_text(value)}" for name, value in self.values.items())
        sides = ""
        if self.sides:
            left, right = map(_text, self.sides)
            sides = f"the left side is {left} and the right side is {right}"
        if not values:
            return sides and f"{sides[0].upper()}{sides[1:]}."
        return f"With {values}, {sides}." if sides else f"Take {values}."


def has_instance(premises: Sequence[Term], goal: Term) -> bool:
    """Whether any values were found that meet tidy premises."""
    with np.errstate(all="ignore"):
        return next(samples(tuple(map(for_all, premises)), goal, SearchBudget(inf)), None) is not None


def find(premises: Sequence[Term], claim: Term, work: SearchBudget | None = None) -> Counterexample | None:
    """Search for a counterexample to a tidy claim. A free index in a premise stands for all its values."""
    indices = free_indices(claim)
    if sum(effort(for_all(each)) for each in (*premises, claim)) > _MOST_EFFORT:
        return None
    with np.errstate(all="ignore"):
        for pool in samples(tuple(map(for_all, premises)), claim, work or SearchBudget(inf)):
            for positions in product(*(range(pool.length(index.runs_to)) for index in indices)):
                at = pool._replace(indices={i.name: position for i, position in zip(indices, positions, strict=True)})
                failing = np.flatnonzero(is_true(negation(claim), at))
                if len(failing):
                    return _written(_simplest(at.pick(failing)), premises, claim)
    return None


def _simplest(pool: Instances) -> Instances:
    weights = [abs(value).reshape(len(value), -1).sum(axis=1) for value in pool.values.values()]
    return pool.pick(np.argmin(np.sum(weights, axis=0), keepdims=True)) if weights else pool


def _written(instance: Instances, premises: Sequence[Term], claim: Term) -> Counterexample:
    values: dict[str, Array] = {}
    for name, letter in letters_of([claim, *premises]).items():
        value = instance.values[name][0]
        values |= {f"{name}{at + 1}": member for at, member in enumerate(value)} if letter.args else {name: value}
    numbers = {name: length for name, length in instance.sizes.items() if name in names(claim)}
    if not values and any(part.op == "identity" for part in subterms(claim)):
        numbers = dict(instance.sizes)
    numbers |= {name: position + 1 for name, position in instance.indices.items()}
    values |= {name: np.full((1, 1), value) for name, value in numbers.items()}
    return Counterexample(values, [side[0] for side in compared(claim, instance)] if claim.op in RELATIONS else [])


def _number(value: complex) -> str:
    if abs(value.imag) > 1e-9:
        return f"{_number(value.real)} {'+' if value.imag > 0 else '-'} {_number(abs(value.imag))}i"
    simple = Fraction(value.real).limit_denominator(12)
    return str(simple) if abs(simple - value.real) < 1e-9 and abs(simple) < 1e9 else f"{value.real:.4g}"


def _text(value: Array) -> str:
    rows = [", ".join(map(_number, row)) for row in value.tolist()]
    _, columns = value.shape
    if columns == 1:
        return rows[0] if len(rows) == 1 else f"({', '.join(rows)})"
    return f"[[{'], ['.join(rows)}]]"


def _tex(value: Array) -> str:
    rows = r" \\ ".join(" & ".join(map(_number, row)) for row in value.tolist())
    return rows if value.shape == (1, 1) else rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

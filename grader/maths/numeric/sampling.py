"""Find values that satisfy some statements: small whole numbers if possible, and otherwise numerical solutions."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from grader.maths.limits import SearchBudget
from grader.maths.numeric.evaluation import Array, Instances, compared, evaluate, is_true
from grader.maths.terms import ARROWS, BINDERS, TRUTH, WHOLE_KINDS, Term, names, subterms, unbracketed

_ENTRIES = np.array([0.0, 0, 0, 1, 1, 1, -1, 2, -2, 3])  # mostly 0 and 1, so that equations often hold by chance
_DRAWN = 4096  # instances for each premise
_KEPT = 512  # of those that meet it
# For solving numerically:
_STARTS = 16
_ITERATIONS = 40
_MOST_UNKNOWNS = 120
_MOST_EFFORT = 250

Claims = tuple[Term, ...]
Sizes = tuple[tuple[str, int], ...]
Attempt = tuple[Instances | None, int]  # what was found, and the work that it took


def letters_of(claims: Iterable[Term]) -> dict[str, Term]:
    """The letters that need values."""
    parts = (part for claim in claims for part in subterms(claim))
    return {part.name: part for part in parts if part.op == "letter" and part.kind != "size"}


def effort(term: Term) -> int:
    """About how many operations it takes to evaluate a term."""
    return 1 + sum(map(effort, term.args)) * (3 if term.op in BINDERS else 2 if term.op in ARROWS else 1)


def samples(premises: Claims, claim: Term, work: SearchBudget) -> Iterator[Instances]:
    """Instances of closed, tidy premises at several sizes, with values for the claim's letters too. Always the same."""
    parts = [part for each in (*premises, claim) for part in subterms(each) if part.shape != TRUTH]
    sides = {side for part in parts for side in part.shape} | {part.name for part in parts if part.kind == "size"}
    letters = sorted(side for side in sides if not side.isdigit())
    small = [*list(product((2, 3), repeat=len(letters)))[:7], (3,) * len(letters), (1,) * len(letters)]
    found = False
    for choices in (small, [(4,) * len(letters), (5,) * len(letters)]):
        for solve, sizes in product((_by_drawing, _by_solving), dict.fromkeys(choices)):
            if work.left <= 0:
                return
            named = tuple(zip(letters, sizes, strict=True))
            pool, units = solve(premises, named)
            work.pay((solve, premises, named), units)
            if pool is not None:
                found = True
                yield _with(pool, letters_of([claim]).values(), _KEPT, np.random.default_rng(1))
        if found:
            return


def _count(pool: Instances) -> int:
    return min(map(len, pool.values.values()), default=1)


def _extent(letter: Term, pool: Instances) -> tuple[int, ...]:
    return (*(pool.length(index.runs_to) for index in letter.args), *pool.extent(letter.shape))


def _with(pool: Instances, letters: Iterable[Term], count: int, rng: np.random.Generator) -> Instances:
    """Repeat the instances to make up a count, and draw the letters that have no values yet."""
    values = dict(pool.pick(np.arange(count) % _count(pool)).values)
    for letter in letters:
        shape = (count, *_extent(letter, pool))
        if letter.name not in values:
            first = 1 if letter.kind == "positive" else 0
            whole = letter.kind in WHOLE_KINDS
            values[letter.name] = rng.integers(first, first + 5, shape) * 1.0 if whole else rng.choice(_ENTRIES, shape)
    return pool._replace(values=values)


def _defined_by(premise: Term, pool: Instances) -> tuple[Term, Term] | None:
    """A new letter that an equation gives in terms of others."""
    for side, other in (premise.args, premise.args[::-1]) if premise.op == "=" else ():
        letter = unbracketed(side)
        if letter.kind == "real" and not letter.args and letter.name not in {*pool.values, *names(other)}:
            return letter, other
    return None


def _where(premises: Claims, pool: Instances) -> Instances | None:
    met = np.full(_count(pool), True)
    for premise in premises:
        met &= is_true(premise, pool)
    return pool.pick(np.flatnonzero(met)[:_KEPT]) if met.any() else None


@lru_cache(maxsize=256)
def _by_drawing(premises: Claims, sizes: Sizes) -> Attempt:
    """Meet one premise after another, drawing each one's new letters and keeping the draws that do."""
    if not premises:
        return Instances({}, dict(sizes), {}), 0
    pool, units = _by_drawing(premises[:-1], sizes)
    if pool is None:
        return None, units
    premise, rng = premises[-1], np.random.default_rng(len(premises))
    if definition := _defined_by(premise, pool):
        letter, value = definition
        pool = _with(pool, letters_of([value]).values(), _KEPT, rng)
        values = np.broadcast_to(evaluate(value, pool).real, (_KEPT, *_extent(letter, pool)))
        pool = pool._replace(values={**pool.values, letter.name: values})
    else:
        pool = _with(pool, letters_of([premise]).values(), _DRAWN, rng)
    return _where((premise,), pool), units + effort(premise) * _count(pool)


def _residuals(claim: Term, pool: Instances) -> Iterator[Array]:
    if claim.op in ("and", "all"):
        parts = [(part, pool) for part in claim.args] if claim.op == "and" else []
        for part in parts or [(claim.body, one) for one in pool.each(claim.bound)]:
            yield from _residuals(*part)
    elif claim.op in ("=", "eigenvalue") or (claim.op == "not" and claim.operand.op == "invertible"):
        left, right = compared(claim.operand if claim.op == "not" else claim, pool)
        gap = (left - right).real
        yield np.broadcast_to(gap, (_count(pool), *gap.shape[1:])).reshape(_count(pool), -1)


@lru_cache(maxsize=256)
def _by_solving(premises: Claims, sizes: Sizes) -> Attempt:
    """Solve the equations among the premises from random starts, by damped Gauss–Newton steps."""
    rng = np.random.default_rng(2)
    letters = letters_of(premises)
    start = _with(Instances({}, dict(sizes), {}), letters.values(), _STARTS, rng)
    shapes = {name: start.values[name].shape[1:] for name, letter in letters.items() if letter.kind not in WHOLE_KINDS}
    ends = np.cumsum([np.prod(shape) for shape in shapes.values()])
    operations, units = sum(map(effort, premises)), 0
    if not shapes or ends[-1] > _MOST_UNKNOWNS or operations > _MOST_EFFORT:
        return None, 0

    def pool_at(points: Array) -> Instances:
        pool = start.pick(np.arange(len(points)) * _STARTS // len(points))
        pieces = zip(shapes.items(), np.split(points, ends[:-1], axis=1), strict=True)
        return pool._replace(
            values={**pool.values, **{name: part.reshape(-1, *shape) for (name, shape), part in pieces}}
        )

    points = rng.normal(size=(_STARTS, ends[-1]))
    nudges = np.vstack([np.zeros(ends[-1]), 1e-7 * np.eye(ends[-1])])
    for _ in range(_ITERATIONS):
        nearby = pool_at((points[:, None] + nudges).reshape(-1, ends[-1]))
        units += operations * _count(nearby)
        rows = [row for premise in premises for row in _residuals(premise, nearby)]
        if not rows:
            break
        gaps = np.nan_to_num(np.hstack(rows)).clip(-1e6, 1e6).reshape(_STARTS, len(nudges), -1)
        if np.quantile(abs(gaps[:, 0]).max(axis=1), 0.75) < 1e-13:
            break
        slopes = (gaps[:, 1:] - gaps[:, :1]) / 1e-7
        normal = slopes @ slopes.swapaxes(1, 2)
        damping = 1e-10 * (1 + np.trace(normal, axis1=1, axis2=2))[:, None, None] * np.eye(ends[-1])
        step = np.linalg.solve(normal + damping, slopes @ gaps[:, 0, :, None])[..., 0]
        points = points - step / np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / 2)
    return _where(premises, pool_at(points)), units

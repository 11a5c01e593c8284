"""Choose a few of a function's calls that tell the reference and all its edits apart."""

from collections.abc import Sequence

import numpy as np

from grader.judge.diagnosis.samples import Sample
from grader.judge.diagnosis.sketches import DISTINCTIVE, FRACTIONAL, UNKNOWN, distances

_APART = 1e-4
_ENOUGH = 2 * DISTINCTIVE  # the weight of the cells in which any two should differ
_MAX_SAMPLES = 12


def columns_of(samples: Sequence[Sample]) -> list[range]:
    """Where each sample's cells stand in a row."""
    ends = np.cumsum([sample.parts + 1 for sample in samples]).tolist()
    return [range(end - sample.parts - 1, end) for sample, end in zip(samples, ends, strict=True)]


def differences(first: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which cells of the other rows are known to differ from those of the first."""
    is_known = (first["kind"] != UNKNOWN) & (others["kind"] != UNKNOWN)
    return np.asarray(is_known & (distances(first, others) > _APART))


def choose(rows: np.ndarray, samples: Sequence[Sample], steps: Sequence[int]) -> list[int]:
    """The places of the chosen samples. `rows` has the cells of the reference and of each edit.

    The student is asked each of them, so none is taken that adds nothing, and quick ones go first.
    """
    weights = [
        differences(row, rows[place + 1 :])
        * np.maximum(np.minimum(row["weight"], rows[place + 1 :]["weight"]), FRACTIONAL)
        for place, row in enumerate(rows)
    ]
    by_cell = np.concatenate(weights).astype(float)
    # One call is never enough, however many parts it has.
    gains = np.array([np.minimum(by_cell[:, each].sum(axis=1), DISTINCTIVE) for each in columns_of(samples)])
    # The first call of a case has been made anyway.
    costs = np.sqrt(steps) * [2 if sample.turn else 1 for sample in samples]
    wanted = np.full(len(by_cell), _ENOUGH)
    chosen: list[int] = []
    while len(chosen) < _MAX_SAMPLES:
        worth = np.minimum(gains, wanted).sum(axis=1) / costs
        if not worth.any():
            break
        chosen.append(best := int(worth.argmax()))
        wanted = np.maximum(wanted - gains[best], 0)
        gains[best] = 0
    return sorted(chosen)

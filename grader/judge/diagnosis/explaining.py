"""Find the edits that explain what a student's function gave, and which of them are certain."""

from collections.abc import Sequence

import numpy as np

from grader.judge.diagnosis.samples import Combination
from grader.judge.diagnosis.sketches import DISTINCTIVE, FRACTIONAL, UNKNOWN, distances

_EXACT = 1e-5
_SAME_NUMBER = 1e-3  # iterative methods agree to about 1e-4, and students round to four decimals
_SAME_ARRAY = 1e-2  # and directions converge more slowly
_NEARER = 20  # a row doesn't agree where another is this many times nearer
_MATCHES_PER_MISMATCH = 2


class Comparison:
    """A student's row of cells beside those of some combinations, of which the first is the reference itself.

    `mistake_of` gives the id of each edit's mistake.
    """

    def __init__(
        self, own: np.ndarray, combinations: Sequence[Combination], rows: np.ndarray, mistake_of: Sequence[str]
    ) -> None:
        is_known = (own["kind"] != UNKNOWN) & (rows[0]["kind"] != UNKNOWN)
        own, rows = own[is_known], rows[:, is_known]
        apart = distances(own, rows)
        tolerance = np.where(own["weight"] >= DISTINCTIVE, _SAME_ARRAY, _SAME_NUMBER)
        self._agrees = apart <= np.clip(_NEARER * apart.min(axis=0), _EXACT, tolerance)
        self._own, self._rows, self._weights = own, rows, own["weight"].astype(float)
        self._combinations, self._mistake_of = combinations, mistake_of
        self._sizes = np.array([len(each) for each in combinations])
        # The best first, and of equals the one with the fewest edits.
        self._order = np.lexsort((self._sizes, -(self._agrees @ self._weights)))
        self._best = int(self._order[0])

    @property
    def best(self) -> Combination:
        """The combination that agrees most."""
        return self._combinations[self._best]

    @property
    def is_complete(self) -> bool:
        """Whether it agrees everywhere."""
        return bool(self._agrees[self._best].all())

    def promising(self, size: int, count: int) -> list[Combination]:
        """The best combinations of a size that explain something which is wrong, to try one more edit with."""
        explains = (self._agrees & ~self._agrees[0]).any(axis=1) & (self._sizes == size)
        return [self._combinations[place] for place in self._order[explains[self._order]][:count]]

    def plausible(self) -> set[str]:
        """The mistakes of the combinations that agree just as much as the best, with no more edits."""
        equals = (self._agrees == self._agrees[self._best]).all(axis=1) & (self._sizes == len(self.best))
        return {
            self._mistake_of[edit] for place in np.flatnonzero(equals).tolist() for edit in self._combinations[place]
        }

    def certain(self) -> list[int]:
        """The edits of the best combination that no other explanation can do without."""
        return [edit for edit in self.best if self._is_certain(edit)]

    def _is_certain(self, edit: int) -> bool:
        mistake, agrees = self._mistake_of[edit], self._agrees[self._best]
        rivals = [
            place
            for place, each in enumerate(self._combinations)
            if len(each) <= len(self.best) and all(self._mistake_of[other] != mistake for other in each)
        ]
        least_lost = ((agrees & ~self._agrees[rivals]) @ self._weights).min()
        if self.is_complete:  # then even counts, or yes and no, are evidence
            return bool(least_lost)
        rest = [place for place in rivals if set(self._combinations[place]) < set(self.best)]
        without = max(rest, key=self._sizes.__getitem__)
        explained = agrees & ~self._agrees[without] & ~self._agrees[0] & (self._weights >= FRACTIONAL)
        # Where the edit changes a value to one that the student doesn't have, it speaks against itself.
        against = ~agrees & (distances(self._rows[self._best], self._rows[without]) > _SAME_NUMBER)
        against &= self._own["kind"] == self._rows[self._best]["kind"]
        return bool(
            least_lost >= FRACTIONAL
            and self._weights[explained].sum() >= DISTINCTIVE
            and explained.sum() > _MATCHES_PER_MISMATCH * against.sum()
        )

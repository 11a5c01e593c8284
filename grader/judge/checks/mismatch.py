"""The failures that `expect` raises. They are data, so that each part can be shown, hidden or compared."""

from collections.abc import Callable
from typing import Any, Literal

MismatchKind = Literal["type", "shape", "finite", "values", "direction", "length", "changed", "claim"]


class Mismatch(AssertionError):
    """A result is not as expected. Only `summary` is safe to show for a hidden check.

    The student is shown `actual` and `expected`, so `detail` must be true of those two.
    Diagnosis compares `signature` with `ideal`: they are `actual` and `expected`, or else `canonical`, the pair
    of them without the freedoms that the check allows.
    """

    def __init__(
        self,
        kind: MismatchKind,
        summary: str,
        detail: str,
        actual: Any,
        expected: Any = None,
        canonical: tuple[Any, Any] | None = None,
    ) -> None:
        super().__init__(f"{summary} {detail}".strip())
        self.kind = kind
        self.summary = summary
        self.detail = detail
        self.actual = actual
        self.expected = expected
        self.signature, self.ideal = canonical or (actual, expected)
        self.passes: Callable[[Any], bool] | None = None  # whether another array, of the right shape, would have done
        self.entry: int | None = None  # the flat index of the wrong entry that `detail` names


class PartialCredit(Mismatch):
    """The test earns a share of its points."""

    def __init__(self, share: float, message: str) -> None:
        super().__init__("claim", message, "", None)
        self.share = share


class NotAnswered(Mismatch):
    """There is nothing to check yet."""

    def __init__(self, message: str) -> None:
        super().__init__("claim", message, "", None)

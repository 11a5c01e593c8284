"""What a `CaseRunner` needs of the two ways to run tests, direct.py and session.py."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import pytest
from msgspec import Struct

FIGURE_PREFIX = "figure_"


class Item(Struct):
    """One collected test case, or one figure."""

    name: str  # `test_x` or `TestClass::test_x`, without parameters
    path: Path
    function: Any  # the runner calls whatever is here when the item runs
    marks: list[pytest.Mark]  # the nearest first
    label: Callable[[], str]  # the parametrise id
    node: Any  # the runner's own


class Runner(Protocol):
    """Calls the items that it collected. `following` is the item after this one, whose fixtures may stay set up."""

    def run(self, item: Item, following: Item | None) -> list[BaseException]:
        """Run one item, and return what its set-up, call, subtests and teardown raised."""

    def skip(self, following: Item | None) -> None:
        """Leave an item out: tear down what only it would have used."""

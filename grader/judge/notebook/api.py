"""What the checks of a notebook use, as `from grader import notebook`."""

import functools
import numbers
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

from grader.judge.checks import expect
from grader.judge.notebook import route

__all__ = ["cell", "credit"]


def cell(cell_id: str) -> Callable[[FunctionType], Callable[..., Any]]:
    """Run a test as the notebook's cell with this id: after the cells above it, and with their names as its globals."""

    def decorate(function: FunctionType) -> Callable[..., Any]:
        if not (walk := route.current.get(None)):
            from grader.judge.notebook.plain import plain_route

            walk = plain_route(Path(function.__code__.co_filename).parent)
        test = walk.add(cell_id, function)

        @functools.wraps(function)
        def check(*args: Any, **fixtures: Any) -> Any:
            return walk.run(test, args, fixtures)

        return check

    return decorate


def credit(result: object, *, out_of: float) -> None:
    """Give a test the points that its cell's last line works out. Anything but a number up to `out_of` earns all."""
    points: Any = result
    if isinstance(result, numbers.Real) and not isinstance(result, bool) and 0 <= points < out_of:
        expect.partial(float(points) / out_of, "Your result earns only a part of the points, or none.")

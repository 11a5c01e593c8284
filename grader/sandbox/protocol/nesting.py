"""Room for calls that go back and forth, as those of a test's recursive function do under a student's decorator."""

import contextlib
import sys
from collections.abc import Iterator

MAX_NESTING = 300  # calls within callbacks within calls; plain Python's recursion limit allows about as many
_FRAMES = 25  # of ours, for each


@contextlib.contextmanager
def more_stack() -> Iterator[None]:
    """Within this block, our own frames for one more callback don't count against the recursion limit."""
    sys.setrecursionlimit(sys.getrecursionlimit() + _FRAMES)
    try:
        yield
    finally:
        with contextlib.suppress(RecursionError, ValueError):  # it was lowered meanwhile
            sys.setrecursionlimit(sys.getrecursionlimit() - _FRAMES)

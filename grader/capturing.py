"""IPython's `capture_output`, for notebooks that run without IPython. A `%%capture NAME` cell becomes a call of it."""

import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout


class Captured:
    """What a block has printed. Displayed objects are not kept."""

    def __init__(self) -> None:
        self.streams = io.StringIO(), io.StringIO()

    @property
    def stdout(self) -> str:
        """What went to standard output."""
        return self.streams[0].getvalue()

    @property
    def stderr(self) -> str:
        """What went to standard error."""
        return self.streams[1].getvalue()

    def show(self) -> None:
        """Print it after all."""
        sys.stdout.write(self.stdout)
        sys.stderr.write(self.stderr)

    __call__ = show

    def __str__(self) -> str:
        return self.stdout


@contextmanager
def capture_output(stdout: bool = True, stderr: bool = True, display: bool = True) -> Iterator[Captured]:
    """Keep what is printed within this block."""
    captured = Captured()
    with ExitStack() as stack:
        if stdout:
            stack.enter_context(redirect_stdout(captured.streams[0]))
        if stderr:
            stack.enter_context(redirect_stderr(captured.streams[1]))
        yield captured

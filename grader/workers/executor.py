"""What a pool and a cluster share: their interface, and how they settle futures."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from grader.errors import GraderFault, UserError
from grader.workers.warming import Step

if TYPE_CHECKING:
    from grader.judge.engine import Judge

Argument = TypeVar("Argument")
Result = TypeVar("Result")

CHUNK_ITEMS = 16  # the most calls in one message to a worker


class Executor(Protocol):
    """Where the judges run: a `Pool` on this machine, or a `Cluster`. Any thread may use it."""

    @property
    def jobs(self) -> int:
        """How many calls run at once, apart from those on spare workers."""

    def submit(
        self,
        function: Callable[["Judge", Argument], Result],
        items: Sequence[Argument],
        *,
        spare: bool = False,
        exercises: Sequence[str] = (),
    ) -> list[Future[Result]]:
        """A future of `function(judge, item)` for each item; with `spare`, from further workers of low priority.

        The function must be importable by name, and items and results must pickle. A future's exception is a
        `UserError` or a `GraderFault`, such as `WorkerDied`. `exercises` may say which one each item is about.
        """

    def warm(self, step: Step, items: Sequence[Any]) -> list[Future[None]]:
        """Have the workers, while they are idle, each call `step(judge, item)` until it is false, item by item."""

    def close(self, *, wait: bool = True) -> None:
        """Give up what is unfinished, and end the workers. Without `wait`, call it again later."""


def settle(future: Future[Any], result: object) -> None:
    """Give a future its result or its exception, unless it was cancelled."""
    if claim(future):
        if isinstance(result, BaseException):
            future.set_exception(result)
        else:
            future.set_result(result)


def claim(future: Future[Any]) -> bool:
    """Put a future past cancelling, and say whether it is still wanted."""
    return future.running() or future.set_running_or_notify_cancel()


def closed_early() -> GraderFault:
    """The error of a call that was unfinished when its executor was closed."""
    return GraderFault("it was closed before this work was done.")


def already_closed() -> UserError:
    """The error for using an executor after it was closed."""
    return UserError("This grader has been closed.")

"""The record of what student code did during one test case: its calls, its output and how it failed."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.process import SandboxDied
from grader.sandbox.protocol.messages import Done
from grader.sandbox.protocol.operations import NO_TESTS

_MAX_PRINTED_KEPT = 4000
_MAX_CALLS_KEPT = 64


class Call(Struct):
    """One call of the student's code, or another operation on it, and what came of it."""

    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None
    returned: bool = False
    changed: tuple[int, ...] = ()  # the numbers, as `Packer` gives them, of the arguments that it changed
    operation: str = "call"
    target: Any = None  # the handle that was operated on
    root: str = ""  # the student's global from which that came
    seed: int | None = None  # of the code's random numbers, if they were seeded for this call
    exit: tuple[str, int] | None = None  # the module and line at which the child says it returned; never if hidden


class Trace(Struct):
    """What student code did during one test case."""

    calls: list[Call] = []  # the first ones, and the last
    count: int = 0
    operations: list[Call] = []  # those calls, among reads of globals and attributes and all else
    used: set[str] = set()  # the student's globals
    stop: Incident | None = None  # fails the case, whatever the test made of it
    absent: Incident | None = None  # explains a failure
    lacking: str = ""  # the last global that was wanted, and isn't there or is still as in the stub
    runs_before: int = 0  # in a notebook that is run cell by cell, the line at which the test's cell begins
    unexpected_type: str = ""  # the type of an object that came where data was due
    withheld: bool = False  # an object has the operator that the check used, but was not trusted with it
    uncompared: list[tuple[Any, Any]] = []  # the first pairs of the student's objects whose own `==` was not asked
    converted: dict[int, tuple[Any, Any]] = {}  # by its id, the first data that was made of objects, and their handles
    gave_bytes: bool = False  # in a result or to a callback
    gave_a_file: bool = False  # the check has read one that the code can write; noted only where that is watched
    printed: str = ""
    flooded: bool = False
    lost: SandboxDied | None = None

    def add(self, call: Call) -> None:
        """Keep an operation at least until the next, and count it if it is a call."""
        if call.operation not in NO_TESTS:
            self.operations[_MAX_CALLS_KEPT:] = [call]
        if call.operation == "call":
            self.count += 1
            self.calls[_MAX_CALLS_KEPT:] = [call]

    def add_output(self, done: Done, category_of: Callable[[list[str]], type[Warning]]) -> None:
        """Keep what the code printed, and repeat its prints and warnings here, where the test can capture them."""
        if done.printed or done.logged:
            self.printed = (self.printed + done.printed + done.logged)[:_MAX_PRINTED_KEPT]
            sys.stdout.write(done.printed)  # for capsys; the judge's own stdout is a sink
            sys.stderr.write(done.logged)
        for classes, text in done.warnings:
            warnings.warn(text, category_of(classes.split()), stacklevel=5)  # the test's line

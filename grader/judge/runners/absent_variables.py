"""Make sure that a check which reads a variable that the student never set doesn't pass.

A stand-in for an absent name stops a test that uses it, but can't see `total is not None`. So it is taken out of the
test module again, and reading it is a NameError, as in the student's own notebook.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from types import ModuleType

from grader.sandbox import Absent, Remote, Stop


class AbsentVariables:
    """The variables that an exercise asks for, and that one student's code lacks or leaves as in the stub."""

    def __init__(self, remote: Remote) -> None:
        self.names: Collection[str] = ()  # all that the exercise asks for
        self._remote = remote
        self._withdrawn: dict[str | None, str] = {}  # by the test module's name for each

    def withdraw_from(self, module: ModuleType) -> None:
        """Take them out of a test module, once it has been imported."""
        for name, value in list(vars(module).items()) if self.names else ():
            if self._is_one(value):
                self._withdrawn[name] = value.__name__
                delattr(module, name)

    def require(self, arguments: Iterable[object]) -> None:
        """End a test that was given one of them, as by `parametrize`."""
        for value in arguments if self.names else ():
            if type(value) is Absent and self._is_one(value):
                self._remote.globals.stop_missing(value.__name__)

    def note_reading(self, errors: list[BaseException]) -> None:
        """If a test failed because it read one of them, make that its verdict."""
        for error in errors:
            if type(error) is NameError and error.name in self._withdrawn:
                with suppress(Stop):
                    self._remote.globals.stop_missing(self._withdrawn[error.name])

    def _is_one(self, value: object) -> bool:
        return type(value) is Absent and value.__name__.rpartition(".")[2] in self.names

"""Finds the student's globals for the checks, and says why one is missing. `guest/globals.py` lists them."""

import contextlib
import os
from collections.abc import Collection
from typing import Any, NoReturn, Protocol

from grader.sandbox.host.failures import Failures
from grader.sandbox.host.handles import Identity, Owner
from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.objects import Objects
from grader.sandbox.host.startup import Job, Starter
from grader.sandbox.host.trace import Trace
from grader.sandbox.protocol.messages import Loaded


class _Remote(Owner, Protocol):
    objects: Objects
    trace: Trace
    importing: bool

    def stop(self, incident: Incident) -> NoReturn: ...


class Globals:
    """The globals of one student's code. In a package their names are dotted, as `shop.cart.Cart`.

    `unwritten` and `no_code` are as for a `Remote`.
    """

    def __init__(self, remote: _Remote, job: Job, starter: Starter, unwritten: Collection[str], no_code: str) -> None:
        self.loaded: Loaded | None = None  # as the first child listed them
        self._remote = remote
        self._objects = remote.objects
        self._patches = remote.patches
        self._job = job
        self._starter = starter
        self._unwritten = unwritten
        self._no_code = no_code
        self._functions: set[str] = set()
        self._classes: dict[str, Any] = {}  # those of them that are classes; the handle, once it is asked for
        self._asked: set[str] = set()  # those that the checks looked for

    def learn(self, loaded: Loaded) -> None:
        """Take in what a child has loaded, if it is the first."""
        if self.loaded is None:
            self.loaded = loaded
            self._functions = set(loaded.functions)
            self._classes = dict.fromkeys(loaded.classes)
            self._objects.learn_names(loaded)

    def names(self) -> list[str]:
        """The names that the student's module defines."""
        loaded = self.loaded
        return list({*loaded.functions, *loaded.own, *loaded.modules}) if loaded else []

    def value(self, name: str) -> Any:
        """The value of a global. Raises AttributeError if there is none."""
        remote = self._remote
        self._asked.add(name)
        is_patched = self._patches.covers(self._objects.module, name)
        if not is_patched and (function := self.function(name)) is not None:
            return function
        if name in self._unwritten and name not in self._functions and not is_patched:  # a variable
            return Absent(self, name) if remote.importing else self.stop_missing(name)
        if self.loaded:
            with contextlib.suppress(AttributeError):
                return remote.operate(self._objects.named(name), "value")
        if remote.importing and self._objects.is_expected(name):
            return Absent(self, name)
        remote.trace.absent = self._absence(name)
        raise AttributeError(remote.trace.absent.summary)

    def function(self, name: str) -> Any:
        """The handle of one of the student's functions or classes, or None."""
        if name not in self._functions or not self._objects.is_function(name):
            return None
        name = self._objects.usual_name(name)
        if name in self._classes and self._classes[name] is None:
            self._classes[name] = self._remote.operate(self._objects.named(name), "original")
            self._objects.name_class(self._classes[name], name)
        return self._classes[name] if name in self._classes else self._objects.named(name)

    def patch(self, name: str, *value: Any) -> None:
        """Set a global, or without a value delete it."""
        trace = self._remote.trace
        if trace.absent and trace.absent == self._absence(name):
            trace.absent = None  # a patch only looked whether it was there
        (self._patches.set if value else self._patches.delete)(self._objects.module, name, *value)

    def module_named(self, name: str) -> str:
        """The module that the judge imports for itself when a test asks for this global; or "".

        That is a library which the reference has under the name, or the stand-in for one of the package's modules.
        """
        if self._patches.covers(self._objects.module, name):
            return self._patches.module_at(self._objects.module, name)
        expected = self._objects.profile.modules.get(name, "")
        if not self._job.package or (expected and expected not in self._job.package.modules):
            return expected
        if module := self.loaded.modules.get(name) if self.loaded else "":
            return module if module in self._job.package.modules else ""
        is_lacking = name not in self._job.programs and name not in self._functions
        return name if is_lacking and expected == name else ""  # so only the checks that use that file fail

    def exported(self, prefix: str) -> list[str]:
        """What `import *` gives from the module whose globals have this prefix.

        The reference decides that, or a student could replace `np` or `len` in the test.
        """
        profile = self._objects.profile
        if self._objects.is_reference and self.loaded:
            with contextlib.suppress(AttributeError):
                profile.exports[prefix] = [*self._remote.operate(self._objects.named(f"{prefix}__all__"), "value")]
        if prefix in profile.exports:
            return profile.exports[prefix]
        return [name for name in names_under(prefix, [*profile.names, *profile.modules]) if not name.startswith("_")]

    def given_file(self, module: str) -> str:
        """Where the course has the stub of one of a package's modules. The package's data lies beside it."""
        assert self._job.package
        path = os.path.join(self._job.package.root, *module.split("."))
        return os.path.join(path, "__init__.py") if os.path.isdir(path) else f"{path}.py"

    def is_unwritten(self, identity: Identity) -> bool:
        """Whether this is a function or a class that is still as in the stub."""
        return identity.is_named and (identity.class_name in self._unwritten or identity.root in self._unwritten)

    def doubt(self) -> str:
        """Why a failed check may be our doing: it needs something from top-level code that was left out."""
        return self._starter.doubt(self._asked)

    def stop_missing(self, name: str) -> NoReturn:
        """End the test because the student's code lacks this name."""
        self._remote.stop(self._absence(name))

    def _absence(self, name: str) -> Incident:
        self._remote.trace.lacking = name
        if self._no_code:
            return Incident("missing", self._no_code)
        failures = Failures(self._job)
        if incident := failures.syntax_error_in(name) or self._starter.fatal:
            return incident
        if name in self._unwritten:
            return failures.as_in_the_stub(name)
        return self._starter.failure_to_set(name, self.loaded) or failures.not_defined(name)


def names_under(prefix: str, names: list[str]) -> list[str]:
    """Those of these globals that are one module's, without its prefix."""
    return [name.removeprefix(prefix) for name in names if name.rpartition(".")[0] == prefix.removesuffix(".")]


class Absent:
    """Stands in for a name that the student lacks, so that only the tests that use it fail, and not the import."""

    def __init__(self, among: Globals, name: str) -> None:
        self._among = among
        self.__name__ = name

    def _stop(self, *_: object, **__: object) -> NoReturn:
        self._among.stop_missing(self.__name__)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith(("_", "pytestmark")):
            raise AttributeError(name)
        self._stop()

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (type(self.__name__, (), {"__new__": self._stop}),)

    __call__ = __bool__ = __eq__ = __ne__ = __array__ = __iter__ = __len__ = __getitem__ = __float__ = _stop
    __lt__ = __gt__ = __le__ = __ge__ = __instancecheck__ = _stop
    __hash__ = object.__hash__

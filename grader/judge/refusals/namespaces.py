"""Refuse checks that look up what the student defined or imported. Here they would find nothing of the student's."""

import functools
import sys
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from grader.judge.refusals.callers import READ_THE_SOURCE, CheckCode, Refuse

_TEST_HOSTS = ("pytest", "google", "ipykernel", "IPython")  # as in `"google.colab" in sys.modules`
_LISTING_METHODS = ("keys", "values", "items", "copy")


def watch_student_module(student: ModuleType, checks: CheckCode, refuse: Refuse) -> None:
    """See `vars`, `__dict__`, `inspect.getmembers` and `doctest` used on the student's module. `dir` does work."""
    namespace = vars(student)
    complaint = _complaint(f"the namespace of `{student.__name__}`")

    class WatchedModule(type(student)):  # type: ignore[misc]
        __doc__ = vars(type(student))["__doc__"]  # which no class inherits

        @property
        def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
            if checks.is_inspecting(sys._getframe(1)):
                refuse(complaint)
            return namespace

        def __dir__(self) -> Any:
            caller = sys._getframe(1)
            if checks.is_inspecting(caller) and not checks.runs_in(caller):
                refuse(complaint)
            return namespace["__dir__"]()

    student.__class__ = WatchedModule


def watch_sys_modules(own_modules: Collection[str], checks: CheckCode, refuse: Refuse) -> None:
    """Put a proxy in the place of `sys.modules`, to see what checks ask of it. They may ask for `own_modules`."""
    vars(sys)["modules"] = _WatchedModules(sys.modules, {*own_modules, *_TEST_HOSTS}, checks, refuse)


class ReplacedModules:
    """Refuses a check that puts something else in the place of a module. Student code would import the real one."""

    def __init__(self, libraries: Collection[str], refuse: Refuse) -> None:
        self._before = dict(sys.modules)
        self._usable = {*libraries, *sys.stdlib_module_names}
        self._refuse = refuse

    def note_call(self) -> None:
        """Take note that student code is being called."""
        for name, entry in list(sys.modules.items()):
            if isinstance(entry, ModuleType) or (name in self._before and self._before[name] is entry):
                continue
            # Some libraries keep objects of their own there.
            if _package_of(name) in self._usable and _package_of(type(entry).__module__) != _package_of(name):
                self._refuse(
                    f"replaces {name} in `sys.modules`, but student code imports in another process. Patch the "
                    "function that it would call; to ban one, list it under `forbidden` in exercise.yaml."
                )


class _WatchedModules:
    """Passes everything on to the real `sys.modules`, and refuses a check's questions about what is imported."""

    def __init__(self, modules: dict[str, Any], exempt: Collection[str], checks: CheckCode, refuse: Refuse) -> None:
        self._modules = modules
        self._exempt = exempt
        self._checks = checks
        self._refuse = functools.partial(refuse, _complaint("`sys.modules`"))

    def __contains__(self, name: str) -> bool:
        caller = sys._getframe(1)
        is_asked_by_check = self._checks.runs_in(caller) or caller.f_code.co_name in ("assertIn", "assertNotIn")
        if is_asked_by_check and _package_of(name) not in self._exempt:
            self._refuse()
        return name in self._modules

    def get(self, name: str, default: Any = None) -> Any:
        if self._checks.runs_in(sys._getframe(1)) and _package_of(name) not in {
            *self._exempt,
            *sys.stdlib_module_names,
        }:
            self._refuse()
        return self._modules.get(name, default)

    def __iter__(self) -> Iterator[str]:
        if self._checks.runs_in(sys._getframe(1)):
            self._refuse()
        return iter(self._modules)

    def __len__(self) -> int:
        if self._checks.runs_in(sys._getframe(1)):
            self._refuse()
        return len(self._modules)

    def __getattr__(self, method: str) -> Any:
        if method in _LISTING_METHODS and self._checks.runs_in(sys._getframe(1)):
            self._refuse()
        return getattr(self._modules, method)

    def __getitem__(self, name: str) -> Any:
        return self._modules[name]

    def __setitem__(self, name: str, module: Any) -> None:
        self._modules[name] = module

    def __delitem__(self, name: str) -> None:
        del self._modules[name]


def _package_of(module: object) -> str:
    return str(module).partition(".")[0]


def _complaint(place: str) -> str:
    return f"looks in {place}, but what the student defined or imported lies in another process. {READ_THE_SOURCE}"

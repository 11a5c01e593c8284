"""Refuse checks that look up what the student defined or imported. Here they would find nothing of the student's."""

import sys
from collections.abc import Callable, Collection, Iterator
from types import ModuleType
from typing import Any

from grader.judge.refusals.callers import READ_THE_SOURCE, CheckCode, Refuse

_TEST_HOSTS = ("pytest", "google", "ipykernel", "IPython")  # as in `"google.colab" in sys.modules`
_LISTING_METHODS = ("keys", "values", "items", "copy")


def watch_student_module(student: ModuleType, checks: CheckCode, refuse: Refuse) -> None:
    """See `vars`, `__dict__`, `inspect.getmembers` and `doctest` used on the student's module. `dir` does work."""
    namespace = vars(student)
    complaint = _complaint(f"the namespace of `{student.__name__}`")

    class WatchedModule(ModuleType):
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
    """Give the checks, and nobody else, a `sys.modules` that sees their questions. They may ask for `own_modules`."""
    namespace = vars(sys)

    def on_question() -> None:
        if checks.is_inspecting(sys._getframe(2)):
            refuse(_complaint("`sys.modules`"))

    class WatchedSys(ModuleType):
        @property
        def modules(self) -> Any:
            if checks.runs_in(sys._getframe(1)):
                return _WatchedModules(namespace["modules"], {*own_modules, *_TEST_HOSTS}, on_question)
            return namespace["modules"]

        @modules.setter
        def modules(self, value: Any) -> None:
            namespace["modules"] = value._modules if isinstance(value, _WatchedModules) else value

    sys.__class__ = WatchedSys


class _WatchedModules:
    """Passes everything on to `sys.modules`, and reports each question about what has been imported."""

    def __init__(self, modules: dict[str, Any], exempt: Collection[str], on_question: Callable[[], None]) -> None:
        self._modules = modules
        self._exempt = exempt
        self._on_question = on_question

    def __contains__(self, name: str) -> bool:
        if _package_of(name) not in self._exempt:
            self._on_question()
        return name in self._modules

    def get(self, name: str, default: Any = None) -> Any:
        if _package_of(name) not in self._exempt and _package_of(name) not in sys.stdlib_module_names:
            self._on_question()
        return self._modules.get(name, default)

    def __iter__(self) -> Iterator[str]:
        self._on_question()
        return iter(self._modules)

    def __len__(self) -> int:
        self._on_question()
        return len(self._modules)

    def __getattr__(self, method: str) -> Any:
        if method in _LISTING_METHODS:
            self._on_question()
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

"""Catches forbidden calls while a graded function runs.

It lives beside the student's code, so it is a teaching aid and no security boundary.
"""

import builtins
import contextlib
import functools
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from grader.sandbox.protocol.forbidden import UNLESS_SYMMETRIC
from grader.sandbox.protocol.libraries import import_quietly


class ForbiddenCall(BaseException):
    """Ends a forbidden call. It is no Exception, so that the usual `except Exception` lets it through."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.rule = rule


class Guard:
    """The guard's state: the names that are forbidden right now, and the first call of one, even if it was caught."""

    armed: frozenset[str] = frozenset()
    hit: ForbiddenCall | None = None


class _Guarded:
    """Stands in for a function, and passes on its attributes, such as a ufunc's `reduce`."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self._name = name
        self._function = function
        self._home = getattr(getattr(function, "__wrapped__", function), "__globals__", None)
        functools.update_wrapper(self, function, updated=())

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # `norm(v, 2)` and `pinv` use the SVD inside their own module; that is not the student's doing.
        # Libraries use `sum` and `sorted` everywhere, so a built-in counts only in the student's own code.
        if Guard.armed and (rule := self._rule_against([*args, *kwargs.values()])):
            caller = sys._getframe(1)
            if caller.f_globals is not self._home and ("." in self._name or caller.f_builtins is not vars(builtins)):
                _trip(rule)
        return self._function(*args, **kwargs)

    def _rule_against(self, arguments: list[Any]) -> str:
        """The armed name that forbids a call with these arguments, or an empty text."""
        if self._name in Guard.armed:
            return self._name
        rule = self._name + UNLESS_SYMMETRIC
        return rule if rule in Guard.armed and not any(map(_is_symmetric, arguments)) else ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)

    def __reduce__(self) -> str:
        return self._name.rpartition(".")[2]


def _is_symmetric(argument: Any) -> bool:
    """Whether this is a square matrix that equals its transpose, but for rounding in single precision."""
    try:
        matrix = np.asarray(argument, dtype=complex)
    except (TypeError, ValueError):
        return False
    if matrix.ndim != 2 or len(matrix) != len(matrix.T):
        return False
    return not np.linalg.norm(matrix - matrix.T) > 1e-5 * np.linalg.norm(matrix)  # NaN is left to the solver


def install(names: Iterable[str]) -> None:
    """Guard the dotted names, in the libraries that are imported, under every alias that they have."""
    stand_ins: dict[int, _Guarded] = {}
    for name in dict.fromkeys(each.removesuffix(UNLESS_SYMMETRIC) for each in names):
        module, _, attribute = name.rpartition(".")
        if (library := name.partition(".")[0]) in sys.modules or library in sys.stdlib_module_names:
            import_quietly([module])
        if (target := getattr(sys.modules.get(module or "builtins"), attribute, None)) is None:
            continue
        if isinstance(target, type):
            _guard_class(name, target)
        elif not isinstance(target, _Guarded):
            stand_ins.setdefault(id(target), _Guarded(name, target))
    for each in list(sys.modules.values()) if stand_ins else ():
        namespace = getattr(each, "__dict__", {})
        for alias in [alias for alias, value in namespace.items() if id(value) in stand_ins]:
            namespace[alias] = stand_ins[id(namespace[alias])]


def _guard_class(name: str, kind: Any) -> None:
    # `fit` as well, because an estimator may have been made before the graded function runs.
    for method in ("__init__", "fit", "fit_transform"):
        with contextlib.suppress(AttributeError, TypeError):  # it has none, or is a type that can't be changed
            setattr(kind, method, _guarded_method(name, getattr(kind, method)))


def _guarded_method(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        if name in Guard.armed:
            _trip(name)
        return method(*args, **kwargs)

    return guarded


def _trip(name: str) -> None:
    call = ForbiddenCall(name)
    Guard.hit = Guard.hit or call
    raise call

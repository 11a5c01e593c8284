"""The child's stand-ins for the test's own objects. `host/callbacks.py` is the other side."""

import io
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

from grader.sandbox.protocol.operations import JudgeObject, Permitted


class _Callback(JudgeObject):
    __name__ = "callback"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask("call", self._number, *args, **kwargs)


class _Iterator(JudgeObject):
    def __iter__(self) -> "_Iterator":
        return self

    def __next__(self) -> Any:
        return self._ask("next", self._number)


class _Instance(JudgeObject):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask("getattr", self._number, name)


_STAND_INS = {"call": _Callback, "next": _Iterator, "getattr": _Instance, "": JudgeObject}


@cache
def stand_in(operation: Permitted, operators: tuple[str, ...]) -> type[JudgeObject]:
    """The class for an object that allows this operation, and whose own class defines these operators."""

    def forward(name: str) -> Callable[..., Any]:
        return lambda self, *args, **kwargs: self._ask("getattr", self._number, name)(*args, **kwargs)

    if not operators:
        return _STAND_INS[operation]
    methods: dict[str, Any] = {name: forward(name) for name in operators}
    if "__rmatmul__" in operators:
        methods["__array_ufunc__"] = None  # or NumPy would answer `v @ A` itself
    return type("Instance", (_STAND_INS[operation],), methods)


def unpickle(content: bytes, resolve: Callable[[Any], Any]) -> Any:
    """Load an object that the judge copied. The judge is trusted; nothing pickled ever goes the other way."""
    unpickler = _Unpickler(io.BytesIO(content))
    unpickler.resolve = resolve
    return unpickler.load()


class _Unpickler(pickle.Unpickler):
    resolve: Callable[[Any], Any]

    def persistent_load(self, description: Any) -> Any:
        return self.resolve(description)

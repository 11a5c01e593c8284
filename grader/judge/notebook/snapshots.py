"""Tell whether a test's value has changed, and whether the notebook may have a copy of it."""

import io
import pickle
import sys
from collections.abc import Container
from types import BuiltinFunctionType, FunctionType
from typing import Any

from grader.sandbox import Handle

_PROTOCOL = 4


class _Pickler(pickle.Pickler):
    libraries: Container[str]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Handle):
            return id, (id(value),)
        # pandas rebuilds its tables with Cython's functions, whose type belongs to no library.
        is_function = type(value) in (FunctionType, BuiltinFunctionType) or "cython_function" in type(value).__name__
        owner = value if is_function or isinstance(value, type) else type(value)
        top = (owner.__module__ or "builtins").partition(".")[0]
        if top not in sys.stdlib_module_names and top not in self.libraries:
            raise pickle.PicklingError
        return NotImplemented


def snapshot(value: Any, libraries: Container[str]) -> bytes | None:
    """Bytes that are equal for equal values, and are only ever compared.

    None for a value that holds the judge's own code, such as a function or a mock. The notebook could only call back
    to it, so it gets one only where a test lends it.
    """
    buffer = io.BytesIO()
    pickler = _Pickler(buffer, _PROTOCOL)
    pickler.libraries, pickler.fast = libraries, True  # or it would matter which equal parts are one object
    try:
        pickler.dump(value)
    except Exception:
        return None
    return buffer.getvalue()

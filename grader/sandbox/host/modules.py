"""The judge's stand-in for a module of the student's."""

import dis
import importlib
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from grader.sandbox.host.globals import Absent, Globals, names_under
from grader.sandbox.host.handles import PYTEST_PROBES

_OWN_SPECIALS = ("__all__", "__author__", "__doc__", "__version__")  # globals like any other


def student_module(name: str, among: Globals, is_optional: Callable[[FrameType], bool], prefix: str = "") -> ModuleType:
    """What `import <name>` gives a test. `is_optional` says whether the asking line can do without a name.

    In a package, this module's globals have a `prefix`, such as `shop.cart.`.
    """

    def module_getattr(attribute: str) -> Any:
        if attribute == "__all__" and not _is_spelt_out(sys._getframe(1)):
            return among.exported(prefix)
        if prefix and attribute == "__file__":
            return among.given_file(name)
        is_special = attribute.startswith("__") and attribute not in _OWN_SPECIALS
        if is_special or attribute.startswith(PYTEST_PROBES):
            raise AttributeError(attribute)
        if module := among.module_named(prefix + attribute):
            return importlib.import_module(module)
        value = among.value(prefix + attribute)
        if type(value) is Absent and is_optional(sys._getframe(1)):
            raise AttributeError(attribute)
        return value

    module = _StudentModule(name)
    vars(module).update(
        __getattr__=module_getattr,
        __dir__=lambda: names_under(prefix, among.names()),
        __set_global__=lambda attribute, *value: among.patch(prefix + attribute, *value),
    )
    return module


def _is_spelt_out(asking: FrameType) -> bool:
    """Whether a line reads an attribute itself, and not by way of `import *`."""
    return dis.opname[asking.f_code.co_code[asking.f_lasti]] not in ("IMPORT_STAR", "CALL_INTRINSIC_1")


class _StudentModule(ModuleType):
    """Sets and deletes its attributes in the student's process."""

    __doc__ = property(lambda self: self.__getattr__("__doc__"))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            self.__set_global__(name, value)

    def __delattr__(self, name: str) -> None:
        if name.startswith("__"):
            super().__delattr__(name)
        else:
            self.__set_global__(name)

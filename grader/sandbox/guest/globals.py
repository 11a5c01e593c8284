"""Lists the student's globals, once the top-level code has run. `host/globals.py` is the other side."""

from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from grader.sandbox.protocol.messages import MAX_NAMES, Load, Loaded, Raised, clean
from grader.sandbox.protocol.operations import is_exception


def list_globals(
    module: ModuleType, load: Load, failures: list[tuple[str, int, Raised]], is_own_class: Callable[[Any], bool]
) -> Loaded:
    """The message that says what kind of thing each global is, and which statements failed."""
    names = {name: value for name, value in vars(module).items() if name[:2] != "__" and len(name) < 300}
    modules = {name: value.__name__ for name, value in names.items() if isinstance(value, ModuleType)}
    functions = [name for name, value in names.items() if callable(value) and not is_exception(value)][:MAX_NAMES]
    # What the exercise asks for is a function, even if a decorator has made an object of it.
    unasked = [name for name in functions if name.rpartition(".")[2] not in load.functions]
    return Loaded(
        functions=functions,
        instances=[name for name in unasked if _is_instance(names[name], load)],
        own=[name for name, value in names.items() if name not in modules and _is_own(value, load)][:MAX_NAMES],
        modules=dict(list(modules.items())[:MAX_NAMES]),
        failures=failures,
        defined_as={} if load.main else _defining_names(functions, names),
        classes=[name for name in functions if is_own_class(names[name])],
        plain=[name for name in functions if type(names[name]) is FunctionType],
    )


def _is_own(value: Any, load: Load) -> bool:
    """Whether a global is the student's own, and not something imported from a library."""
    return not callable(value) or getattr(value, "__module__", None) in load.modules


def _is_instance(value: Any, load: Load) -> bool:
    """Whether this is an object of one of the student's classes."""
    return not isinstance(value, type) and clean(type(value).__module__, 400) in load.modules


def _defining_names(callables: list[str], names: dict[str, Any]) -> dict[str, str]:
    """For each function and class, its name in the module that defines it; other modules may pass it on."""
    found = {}
    for name in callables:
        with suppress(Exception):
            if names[home := f"{names[name].__module__}.{names[name].__name__}"] is names[name]:
                found[name] = home
    return found

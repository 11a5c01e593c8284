"""The `type` and `isinstance` of a notebook's tests, and the classes of what those tests get."""

import sys
from collections.abc import Callable
from typing import Any

from grader.sandbox import Handle, is_handle, librarys_class


def with_original_type(classes: list[str], data: Any) -> Any:
    """Rebuild what students often give in place of a list or an array, so that it doesn't pass for one."""
    match classes:
        case ["builtins.dict_keys", *_]:
            return dict.fromkeys(data).keys()
        case ["builtins.dict_values", *_]:
            return dict(enumerate(data)).values()
        case ["builtins.dict_items", *_]:
            return dict(data).items()
    if any(name.startswith("pandas.") and name.endswith(".Index") for name in classes):
        import pandas as pd

        return pd.Index(data)
    return data


def class_built_ins(may: Callable[[str], bool]) -> dict[str, Any]:
    """`type` and `isinstance`. A handle may claim a class that any check believes, or one that the reference had."""

    def named(name: str) -> type | None:
        module, _, attribute = name.rpartition(".")
        kind = vars(sys.modules.get(module, sys)).get(attribute)
        return librarys_class(name) or (kind if isinstance(kind, type) and may(f"be a {name}") else None)

    def is_instance(value: Any, kinds: Any, /) -> bool:
        if isinstance(value, kinds):
            return True
        names = value._remote_classes if isinstance(value, Handle) else ()
        return any(issubclass(kind, kinds) for kind in map(named, names) if kind)

    class Asking(type):
        def __call__(cls, *args: Any, **keywords: Any) -> Any:
            if cls is not stand_in:  # a test's own metaclass
                return super().__call__(*args, **keywords)
            kind = type(*args, **keywords)
            if len(args) == 1 and type(kind) is type and issubclass(kind, Handle):
                names = args[0]._remote_classes
                return (named(names[0]) if names else None) or args[0].__class__
            return stand_in if kind is type or (is_handle(args[0]) and issubclass(kind, type)) else kind

        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, type) if cls is stand_in else super().__instancecheck__(value)

    stand_in = Asking("type", (type,), {"__module__": "builtins"})
    return {"type": stand_in, "isinstance": is_instance}

"""Reads and replaces the attributes of modules and classes. It works even while built-ins are patched."""

from builtins import delattr, setattr, vars
from typing import Any

ABSENT: Any = object()


def own_attribute(owner: Any, name: str) -> Any:
    """An attribute as the owner itself holds it, or ABSENT."""
    return vars(owner).get(name, ABSENT)


def swap(owner: Any, name: str, value: Any) -> Any:
    """Set an attribute, or delete it for ABSENT, and return what it was."""
    before = own_attribute(owner, name)
    if value is not ABSENT:
        setattr(owner, name, value)
    elif before is not ABSENT:
        delattr(owner, name)
    return before

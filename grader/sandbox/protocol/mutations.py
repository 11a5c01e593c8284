"""Arguments that student code changed: noticed in the child, and copied back in the judge."""

import operator
from collections import deque
from typing import Any

import numpy as np

from grader.sandbox.protocol import tables
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.wire import Packer, Unpacker

_CONTAINERS = (dict, list, set, deque)


def snapshot(value: Any) -> Any:
    """Enough of a shared argument to tell later whether it changed. Its items have snapshots of their own."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, dict):
        return [*value, *value.values()]
    return list(value) if isinstance(value, _CONTAINERS) else value.copy()


def has_changed(value: Any, before: Any) -> bool:
    """Whether a value differs from its snapshot."""
    if type(value) is list:
        return len(value) != len(before) or any(map(operator.is_not, value, before))
    if isinstance(value, np.ndarray):
        return bool(snapshot(value) != before)
    if isinstance(value, _CONTAINERS):
        now = snapshot(value)
        return len(now) != len(before) or any(map(operator.is_not, now, before))
    if isinstance(value, bytearray):
        return bool(value != before)
    if hasattr(value, "equals"):
        return not value.equals(before)
    return bool(value.shape != before.shape or (value != before).nnz)


def has_gaps(value: Any) -> bool:
    """Whether this is an array that is not contiguous in memory."""
    return isinstance(value, np.ndarray) and not value.flags.forc


def copies(shared: list[Any]) -> list[Any]:
    """Copies of the shared arguments, as the child got them. Objects inside them are not copied."""
    objects: list[Any] = []

    def keep(value: Any) -> int:
        objects.append(value)
        return len(objects) - 1

    packer = Packer(keep, share=True)
    return list(Unpacker(packer.finish(packer.pack(tuple(shared))), objects.__getitem__, trusted=True).value())


def copy_back(original: Any, changed: Any) -> None:
    """Make the judge's object equal to the child's."""
    sent_as = (
        list
        if isinstance(original, deque)
        else next(filter(lambda base: isinstance(original, base), (dict, list, set)), None)
    )
    if type(changed) not in (type(original), sent_as):
        raise Junk
    if isinstance(original, np.ndarray):
        if changed.size == original.size and changed.dtype == original.dtype and original.flags.writeable:
            original[...] = changed.reshape(original.shape)
            if changed.shape != original.shape and original.flags.c_contiguous:
                original.resize(changed.shape)
    elif isinstance(original, list | bytearray):
        original[:] = changed
    elif isinstance(original, deque):
        original.clear()
        original.extend(changed)
    elif isinstance(original, dict | set):
        # It may hold an object's attributes, among which NumPy would trust a memory address.
        if any(key in changed and key not in original for key in ("__array_interface__", "__array_struct__")):
            raise Junk
        original.clear()
        original.update(changed)
    elif tables.is_table(original):
        original.__init__(changed)

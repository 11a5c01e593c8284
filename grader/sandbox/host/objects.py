"""In the judge: the handles of one student's objects, and how far each is trusted."""

from collections.abc import Callable, Container
from typing import Any, Protocol

import numpy as np

from grader.sandbox.host import incidents
from grader.sandbox.host.handles import Handle, Identity, Items, Opaque, Owner, ReferenceProfile, handle_for
from grader.sandbox.host.incidents import Incident
from grader.sandbox.protocol.messages import Loaded
from grader.sandbox.protocol.operations import COMPARISONS, QUESTIONS

_ANYWHERE = -1
_NEVER_BY_DEFAULT = ("a callback", "an argument", "an answer", "data")
_MAX_CONVERSIONS = 2000


class _Remote(Owner, Protocol):
    trace: Any

    def stop(self, incident: Incident) -> Any: ...


class Objects:
    def __init__(self, remote: _Remote, profile: ReferenceProfile | None, modules: Container[str]) -> None:
        self.on_unanswerable: Callable[[str], None] = lambda _: None  # told what a check does that can't work
        self._modules = modules  # the student's
        self._recording = profile is None
        self.profile = profile or ReferenceProfile(leaves_unwritten=True)
        self._remote = remote
        self._generation = 0
        self._handles: dict[int | str, Handle] = {}
        self._exceptions: dict[str, type[Exception]] = {}
        self._adopted = False  # until then, no value needs searching
        self._conversions = 0

    def new_generation(self) -> None:
        """A new process has none of the old one's objects, but the same globals."""
        self._generation += 1
        self._handles = {ref: handle for ref, handle in self._handles.items() if isinstance(ref, str)}

    def learn_names(self, loaded: Loaded) -> None:
        if self._recording:
            self.profile.names, self.profile.modules = loaded.own, loaded.modules

    def is_expected(self, name: str) -> bool:
        return not self._recording and (name in self.profile.names or f"global {name}" in self.profile.objects_at)

    def named(self, name: str) -> Handle:
        if name not in self._handles:
            self._handles[name] = handle_for(Identity(self._remote, name, name, name))
        return self._handles[name]

    def is_function(self, name: str) -> bool:
        """Whether a callable global may be taken for one: the reference may have a number there."""
        if self._recording:
            self.profile.objects_at[f"global {name}"] = [_ANYWHERE]
        return bool(self.profile.objects_at.get(f"global {name}", True))

    def adopt(self, description: Any, origin: str, root: str) -> Any:
        """The stand-in for an object that the child described. Anything malformed raises."""
        match description:
            case ("exception", list(classes)):
                return self._exception_class([name[:400] for name in classes[:40]])
            case ("mine", int(number), list(classes), list(methods), str(is_class)):
                self._adopted = True
                if number not in self._handles:
                    names = [str.__str__(name)[:400] for name in classes[:40]]
                    identity = Identity(
                        self._remote, number, origin, root, self._generation, names, frozenset(methods[:40]), is_class
                    )
                    self._handles[number] = handle_for(identity)
                identity = self._handles[number]._remote
                identity.earlier_origins[identity.origin] = None
                identity.origin = origin
                return self._handles[number]
        raise ValueError("not a description of an object")

    def describe(self, value: Any) -> tuple[Any, ...] | None:
        if not isinstance(value, Handle):
            return None
        self.require_alive(value._remote)
        return "yours", value._remote.ref

    def exception_type(self, classes: list[str]) -> type[Exception]:
        """The student's own class if a test has asked for it, else the nearest known one."""
        return next((self._exceptions[n] for n in classes if n in self._exceptions), incidents.nearest_type(classes))

    def may_operate(self, identity: Identity, operation: str, args: tuple[Any, ...]) -> bool:
        """Whether the reference's run did this to an object from the same source."""
        if operation in QUESTIONS and isinstance(identity.ref, str):
            return False  # a function or a class, which pytest itself looks at
        # Where one solution returns an object that it was given, another may make a new one.
        origins = [identity.origin, *identity.earlier_origins]
        if not self._recording:
            enough = (operation, "hash") if operation == "eq" else (operation,)  # a set compares those that hash alike
            return any(f"{origin} {each}" in self.profile.operations for origin in origins for each in enough)
        if operation in (*COMPARISONS, "hash") and not self._is_own(identity):
            # Any object could pose as a library's, and be equal to whatever it is shown.
            if operation in ("eq", "ne") and "eq" in identity.methods and args[0] is not None:
                self.on_unanswerable(
                    f"compares a `{identity.classes[0]}`, which stays in the student's process and there equals only "
                    "itself. Compare its attributes, or its `str` or `list`."
                )
            return False
        self.profile.operations.update({f"{origin} {operation}": None for origin in origins})
        return True

    def _is_own(self, identity: Identity) -> bool:
        """Whether its class is defined in the solution's files. The name of a nested class holds dots too."""
        name = identity.classes[0]
        return any(name[:end] in self._modules for end, letter in enumerate(name) if letter == ".")

    def mutates_input(self, origin: str, result: Any, changed: bool) -> bool:
        """Whether a call changed its arguments with no precedent. Working in place of returning a result is fair."""
        if self._recording and changed:
            self.profile.in_place[origin] = None
        if self._recording and result is None:
            self.profile.procedures[origin] = None
        in_place_of_result = result is None and origin not in self.profile.procedures
        return changed and origin not in self.profile.in_place and not in_place_of_result

    def origin_of(self, identity: Identity, operation: str, args: tuple[Any, ...]) -> str:
        if operation == "getattr":
            return str(args[0])
        if operation == "value":
            return f"global {identity.origin}"
        if operation == "data":
            return operation
        if operation in QUESTIONS:
            return "an answer"
        return f"{identity.origin}()" if operation == "call" else f"{identity.origin.split()[0]} {operation}"

    def vet(self, value: Any, origin: str) -> Any:
        """Turn handles into plain data wherever the reference had none."""
        if self._recording:
            places = self.profile.objects_at.setdefault(origin, [])
            if self._adopted:
                items = enumerate(value) if isinstance(value, tuple) else [(_ANYWHERE, value)]
                places += [index for index, item in items if index not in places and _holds_handle(item)]
            return value
        allowed = self.profile.objects_at.get(origin, [] if origin in _NEVER_BY_DEFAULT else [_ANYWHERE])
        if not self._adopted or _ANYWHERE in allowed:
            return value
        if allowed and isinstance(value, tuple | list):
            return _like(
                value, [each if at in allowed else self._flatten(each, origin) for at, each in enumerate(value)]
            )
        return self._flatten(value, origin)

    def _flatten(self, value: Any, origin: str) -> Any:
        if isinstance(value, Handle):
            return self._as_data(value, origin)
        if not _holds_handle(value):
            return value
        if isinstance(value, dict):
            return {self._flatten(key, "data"): self._flatten(item, origin) for key, item in value.items()}
        if isinstance(value, np.ndarray):
            items = (self._flatten(item, origin) for item in value.flat)
            return np.fromiter(items, object, value.size).reshape(value.shape)
        if isinstance(value, list | tuple):
            return _like(value, [self._flatten(item, origin) for item in value])
        return Opaque(type(value).__name__)

    def _as_data(self, handle: Handle, origin: str) -> Any:
        self._conversions += 1
        if origin != "data" and self._conversions < _MAX_CONVERSIONS:
            try:
                data = self._remote.operate(handle, "data")
                is_lazy = type(data) is list and self._remote.operate(handle, "is_iterator") is True
                return Items(handle._remote_type, data) if is_lazy else data
            except Exception:
                pass
        self._remote.trace.stray = handle._remote_type
        return Opaque(handle._remote_type)

    def _exception_class(self, classes: list[str]) -> type[Exception]:
        known = incidents.nearest_type(classes)
        if not classes or classes[0].rpartition(".")[2] == known.__name__:
            return known
        if classes[0] not in self._exceptions:
            parent = self._exception_class(classes[1:])
            self._exceptions[classes[0]] = type(classes[0].rpartition(".")[2], (parent,), {})
        return self._exceptions[classes[0]]

    def require_alive(self, identity: Identity) -> None:
        if isinstance(identity.ref, int) and identity.generation != self._generation:
            self._remote.stop(Incident("error", "This needs an object that was lost when your code crashed earlier."))


def _like(original: list[Any] | tuple[Any, ...], items: list[Any]) -> Any:
    return original._make(items) if hasattr(original, "_make") else type(original)(items)


def _holds_handle(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_handle, [*value, *value.values()]))
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(_holds_handle, value))
    if isinstance(value, slice):
        return _holds_handle((value.start, value.stop, value.step))
    if isinstance(value, np.ndarray):
        return value.dtype.hasobject and any(map(_holds_handle, value.flat))
    return isinstance(value, Handle)

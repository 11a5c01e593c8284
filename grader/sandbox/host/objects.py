"""Keeps the handles of one student's objects, and decides how far each is trusted."""

import contextlib
from collections.abc import Callable, Container
from typing import Any, Protocol

import numpy as np

from grader.sandbox.host import incidents
from grader.sandbox.host.handles import Handle, Identity, Items, Opaque, Owner, handle_for
from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.profile import ANYWHERE, CONVERSION, Origin, ReferenceProfile, global_origin
from grader.sandbox.host.trace import Trace
from grader.sandbox.protocol.messages import Loaded
from grader.sandbox.protocol.operations import COMPARISONS, QUESTIONS, REFLECTED

_MAX_CONVERSIONS = 2000


class _Remote(Owner, Protocol):
    trace: Trace

    def stop(self, incident: Incident) -> Any: ...


class Objects:
    """The objects that stayed in one student's process.

    With no `profile` they are the reference's: everything is allowed, and is recorded in a new profile.
    """

    def __init__(self, remote: _Remote, profile: ReferenceProfile | None, modules: Container[str]) -> None:
        self.on_unanswerable: Callable[[str], None] = lambda _: None  # told what a check does that can't work
        self.unpacking = False  # a reply is being unpacked, so any hashing is ours and not a check's
        self._modules = modules  # the student's
        self._recording = profile is None
        self.profile = profile or ReferenceProfile(leaves_unwritten=True)
        self._remote = remote
        self._generation = 0
        self._handles: dict[int | str, Handle] = {}
        self._exceptions: dict[str, type[Exception]] = {}
        self._adopted = False  # until then, no value needs searching
        self._conversions = 0
        self.defined_as: dict[str, str] = {}  # in a package: each function's name in the module that defines it
        self._first_names: dict[str, str] = {}  # by that name

    def new_generation(self) -> None:
        """Forget the objects of a process that has ended. The next one has the same globals."""
        self._generation += 1
        self._handles = {ref: handle for ref, handle in self._handles.items() if isinstance(ref, str)}

    def learn_names(self, loaded: Loaded) -> None:
        """Record the globals, if they are the reference's."""
        self.defined_as = loaded.defined_as
        if self._recording:
            self.profile.names, self.profile.modules = loaded.own, loaded.modules
            self.profile.instances = loaded.instances

    def is_expected(self, name: str) -> bool:
        """Whether the reference has this global, so that a test module may import it."""
        return not self._recording and (name in self.profile.names or global_origin(name) in self.profile.objects_at)

    def named(self, name: str) -> Handle:
        """The handle of a global, which the child looks up by name."""
        if name not in self._handles:
            self._handles[name] = handle_for(
                Identity(self._remote, name, [Origin(name)], name, class_name=self.defined_as.get(name, ""))
            )
        return self._handles[name]

    def usual_name(self, name: str) -> str:
        """One name for a function that several of a package's modules offer, so that it has one handle.

        It takes both the reference and this code to have one and the same function under both names.
        """
        if not (home := self.defined_as.get(name)):
            return name
        if self._recording:
            self.profile.aliases[name] = self._first_names.setdefault(home, name)
        usual = self.profile.aliases.get(name, name)
        return usual if self.defined_as.get(usual) == home else name

    def is_function(self, name: str) -> bool:
        """Whether a callable global may be taken for one: the reference may have a number there."""
        if name in self.profile.instances:
            return False
        if self._recording:
            self.profile.objects_at[global_origin(name)] = [ANYWHERE]
        return bool(self.profile.objects_at.get(global_origin(name), True))

    def adopt(self, description: Any, origins: list[Origin], root: str) -> Any:
        """The stand-in for an object that the child described. Anything malformed raises."""
        match description:
            case ("exception", list(classes)):
                return self._exception_class([name[:400] for name in classes[:40]])
            case ("mine", int(number), list(classes), list(methods), str(class_name)):
                self._adopted = True
                if number not in self._handles:
                    names = [str.__str__(name)[:400] for name in classes[:40]]
                    identity = Identity(
                        self._remote, number, [], root, self._generation, names, frozenset(methods[:40]), class_name
                    )
                    self._handles[number] = handle_for(identity)
                identity = self._handles[number]._remote
                identity.origins = list(dict.fromkeys([*origins, *identity.origins]))
                return self._handles[number]
        raise ValueError("not a description of an object")

    def describe(self, value: Any) -> tuple[Any, ...] | None:
        """Tell the child which of its objects a handle means. None for any other value."""
        if not isinstance(value, Handle):
            return None
        self.require_alive(value._remote)
        return "yours", value._remote.ref

    def exception_type(self, classes: list[str]) -> type[Exception]:
        """The student's own class if a test has asked for it, else the nearest known one."""
        return next((self._exceptions[n] for n in classes if n in self._exceptions), incidents.nearest_type(classes))

    def may_operate(self, identity: Identity, operation: str, args: tuple[Any, ...]) -> bool:
        """Whether to pass on an operation that could decide a test. In the reference's run, record it."""
        if operation in QUESTIONS and identity.is_named:
            return False  # a function or a class, which pytest itself looks at
        if not self._recording:
            return self.profile.allows(identity.origins, operation)
        if operation in (*COMPARISONS, "hash") and not self._is_own(identity):
            # Any object could pose as a library's, and be equal to whatever it is shown.
            identity.is_key |= self.unpacking
            if problem := _why_unanswerable(identity, operation, args):
                self.on_unanswerable(problem)
            return False
        self.profile.record_operation(identity.origins, operation)
        if operation in COMPARISONS and isinstance(other := args[0], Handle) and self._is_own(other._remote):
            self.profile.record_operation(other._remote.origins, REFLECTED[operation])  # Python may ask either side
        return True

    def _is_own(self, identity: Identity) -> bool:
        """Whether its class is defined in the solution's files. The name of a nested class holds dots too."""
        name = identity.classes[0] if identity.classes else ""
        return any(name[:end] in self._modules for end, letter in enumerate(name) if letter == ".")

    def mutates_input(self, origins: list[Origin], result: Any, *, changed: bool) -> bool:
        """Whether a call changed its arguments where the reference's did not. Doing so in place of a result is fair."""
        if self._recording and changed:
            self.profile.in_place.update(dict.fromkeys(origins))
        if self._recording and result is None:
            self.profile.procedures.update(dict.fromkeys(origins))
        if not changed or any(origin in self.profile.in_place for origin in origins):
            return False
        return result is not None or any(origin in self.profile.procedures for origin in origins)

    def expects_data(self, origins: list[Origin]) -> bool:
        """Whether the reference gave nothing but plain data here."""
        return not self._recording and not self.profile.object_positions(origins)

    def vet(self, value: Any, origins: list[Origin]) -> Any:
        """Turn handles into plain data wherever the reference had none. In its own run, record where it has them."""
        if self._recording:
            self._record_positions(value, origins)
            return value
        allowed = self.profile.object_positions(origins)
        if not self._adopted or ANYWHERE in allowed:
            return value
        convert = CONVERSION not in origins  # or an object could keep us converting for ever
        if allowed and isinstance(value, tuple | list):
            items = [each if at in allowed else self._flatten(each, convert=convert) for at, each in enumerate(value)]
            return _like(value, items)
        return self._flatten(value, convert=convert)

    def _record_positions(self, value: Any, origins: list[Origin]) -> None:
        items = enumerate(value) if isinstance(value, tuple) else [(ANYWHERE, value)]
        found = [at for at, item in items if _holds_handle(item)] if self._adopted else []
        for origin in origins:
            positions = self.profile.objects_at.setdefault(origin, [])
            positions += [at for at in found if at not in positions]

    def _flatten(self, value: Any, *, convert: bool) -> Any:
        """A value without handles. Each becomes its data, if `convert` is set and it has any, or else `Opaque`."""
        if isinstance(value, Handle):
            return self._as_data(value) if convert else self._opaque(value)
        if not _holds_handle(value):
            return value
        if isinstance(value, dict):
            return {
                self._as_key(key, convert=convert): self._flatten(item, convert=convert) for key, item in value.items()
            }
        if isinstance(value, set | frozenset):
            return type(value)(self._as_key(each, convert=convert) for each in value)
        if isinstance(value, np.ndarray):
            items = (self._flatten(item, convert=convert) for item in value.flat)
            return np.fromiter(items, object, value.size).reshape(value.shape)
        if isinstance(value, list | tuple):
            return _like(value, [self._flatten(item, convert=convert) for item in value])
        return Opaque(type(value).__name__)

    def _as_key(self, key: Any, *, convert: bool) -> Any:
        data = self._flatten(key, convert=convert)
        try:
            hash(data)
        except TypeError:  # it became a list or an array
            return self._flatten(key, convert=False)
        return data

    def _as_data(self, handle: Handle) -> Any:
        self._conversions += 1
        if self._conversions < _MAX_CONVERSIONS:
            with contextlib.suppress(Exception):
                data = self._remote.operate(handle, "convert")
                is_lazy = type(data) is list and self._remote.operate(handle, "is_iterator") is True
                return Items(handle._remote_type, data) if is_lazy else data
        return self._opaque(handle)

    def _opaque(self, handle: Handle) -> Opaque:
        self._remote.trace.unexpected_type = handle._remote_type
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
        """End the test if this object was lost with an earlier process."""
        if not identity.is_named and identity.generation != self._generation:
            self._remote.stop(Incident("error", "This needs an object that was lost when your code crashed earlier."))


def _why_unanswerable(identity: Identity, operation: str, args: tuple[Any, ...]) -> str:
    """Why comparing or hashing this library's object would not mean what it does under plain pytest; or ""."""
    has_equality, is_callable = "eq" in identity.methods, "call" in identity.methods
    kind = f"a `{identity.classes[0]}`, which stays in the student's process and there equals only itself"
    if operation == "hash" and has_equality and not is_callable and not identity.is_key:
        return f"hashes {kind}. Use its attributes or its `str` in a set or as a key."
    if operation in ("eq", "ne"):
        (other,) = args
        if has_equality and other is not None:
            return f"compares {kind}. Compare its attributes, or its `str` or `list`."
        if is_callable and isinstance(other, Handle) and other._remote.is_named:
            return f"compares a returned function or class with `{other!r}`, which it never equals. Use its `__name__`."
    return ""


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

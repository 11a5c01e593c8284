"""Keeps the handles of one student's objects, and decides how far each is trusted."""

import contextlib
from collections import deque
from collections.abc import Callable, Collection, Container
from typing import Any, Protocol

import numpy as np
from msgspec import msgpack

from grader.sandbox.host import errors
from grader.sandbox.host.askers import almost_equal_operands
from grader.sandbox.host.classes import ClassHandle, class_handle
from grader.sandbox.host.handles import Handle, Identity, Items, Opaque, Owner, handle_for, has_method, is_collection
from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.profile import (
    ANYWHERE,
    CONVERSION,
    ERROR_ARGUMENT,
    Origin,
    ReferenceProfile,
    global_origin,
    result_origins,
)
from grader.sandbox.host.trace import Trace
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import THE_MODULE, Loaded, Ref
from grader.sandbox.protocol.operations import COMPARISONS, ITSELF, QUESTIONS, REFLECTED

_MAX_CONVERSIONS = 2000
_MAX_NOTED = 200  # in one case: pairs that were not compared, and objects that were turned into data
_METHODS = ("builtins.method", "builtins.builtin_function_or_method")
_ANY_HANDLE = (Handle, ClassHandle)
_decode_class = msgpack.Decoder(tuple[Ref, list[str], list[str], list[bytes]]).decode


class _Remote(Owner, Protocol):
    trace: Trace
    globals: Any  # its `Globals`

    def stop(self, incident: Incident) -> Any: ...


class Objects:
    """The objects that stayed in one student's process.

    With no `profile` they are the reference's: everything is allowed, and is recorded in a new profile.
    """

    def __init__(
        self, remote: _Remote, profile: ReferenceProfile | None, modules: Container[str], libraries: Collection[str]
    ) -> None:
        self.on_unanswerable: Callable[[str], None] = lambda _: None  # told what a check does that can't work
        # Given the names of an object's classes and the data that it was turned into, makes what the checks get.
        self.from_data: Callable[[list[str], Any], Any] = lambda _, data: data
        self.unpacking = False  # a reply is being unpacked, so any hashing is ours and not a check's
        self._modules = modules  # the student's
        self.is_reference = profile is None
        self.profile = profile or ReferenceProfile(leaves_unwritten=True)
        self._remote = remote
        self._generation = 0
        self._handles: dict[Ref, Any] = {}
        self.error_classes = errors.ErrorClasses(libraries, self.may, self._make_error)
        self.module = handle_for(Identity(remote, THE_MODULE, [Origin("the module")], ""))
        self._adopted = False  # until then, no value needs searching
        self._conversions = 0
        self._errors_sent: dict[int, BaseException] = {}  # by the id of the handle that went in its place
        self._plain: set[str] = set()  # the globals that are plain functions
        self.defined_as: dict[str, str] = {}  # in a package: each function's name in the module that defines it
        self._first_names: dict[str, str] = {}  # by that name

    def new_generation(self) -> None:
        """Forget the objects of a process that has ended. The next one has the same globals."""
        self._generation += 1
        self._handles = {ref: handle for ref, handle in self._handles.items() if isinstance(ref, str)}

    def learn_names(self, loaded: Loaded) -> None:
        """Record the globals, if they are the reference's."""
        self.defined_as = loaded.defined_as
        # pytest would collect a function with such a name as a check.
        self._plain = {name for name in loaded.plain if not name.rpartition(".")[2].startswith(("test", "figure_"))}
        if self.is_reference:
            self.profile.names, self.profile.modules = loaded.own, loaded.modules
            self.profile.instances = loaded.instances

    def may(self, permission: str) -> bool:
        """Whether the reference's run needed this permission too. In that run, record it."""
        if self.is_reference:
            self.profile.permissions[permission] = None
        return permission in self.profile.permissions

    def is_expected(self, name: str) -> bool:
        """Whether the reference has this global, so that a test module may import it."""
        return not self.is_reference and (name in self.profile.names or global_origin(name) in self.profile.objects_at)

    def named(self, name: str) -> Handle:
        """The handle of a global, which the child looks up by name."""
        if name not in self._handles:
            identity = Identity(self._remote, name, [Origin(name)], name, class_name=self.defined_as.get(name, ""))
            if name in self._plain:
                identity.classes, identity.methods = ["builtins.function"], frozenset({"call"})
            self._handles[name] = handle_for(identity)
        handle: Handle = self._handles[name]
        return handle

    def in_library(self, path: str, label: str) -> Handle:
        """The handle of a function, given as `module:name`, in the child's copy of a library."""
        return handle_for(Identity(self._remote, path, [Origin(label)], label))

    def name_class(self, kind: Any, name: str) -> None:
        """File a class, and so what it makes, under the name by which a test asks for it."""
        if isinstance(kind, ClassHandle):
            identity = kind._remote
            others = (each for each in identity.origins if each != global_origin(name))
            identity.root, identity.origins = name, list(dict.fromkeys([Origin(name), *others]))

    def usual_name(self, name: str) -> str:
        """One name for a function that several of a package's modules offer, so that it has one handle.

        It takes both the reference and this code to have one and the same function under both names.
        """
        if not (home := self.defined_as.get(name)):
            return name
        if self.is_reference:
            self.profile.aliases[name] = self._first_names.setdefault(home, name)
        usual = self.profile.aliases.get(name, name)
        return usual if self.defined_as.get(usual) == home else name

    def is_function(self, name: str) -> bool:
        """Whether a callable global may be taken for one: the reference may have a number there."""
        if name in self.profile.instances:
            return False
        if self.is_reference:
            self.profile.objects_at[global_origin(name)] = [ANYWHERE]
        return bool(self.profile.objects_at.get(global_origin(name), True))

    def adopt(self, description: Any, origins: list[Origin], root: str) -> Any:
        """The stand-in for an object that the child described. Anything malformed raises."""
        match description:
            case ("exception", str(name), list(bases)):
                return self.error_classes.named(name[:400], bases)
            case ("error", tuple(parts)):
                self._adopted = True
                return self.error_from(parts)
            case ("class", bytes(of)):
                handle: Any = self._class(of, root)
            case ("instance", int() | str() as ref, bytes(of), int() | None as its_hash):
                kind = self._class(of, root)
                if type(handle := self._handles.get(_checked(ref))) is not kind:
                    _, classes, methods, _ = _decode_class(of)
                    identity = self._identity(ref, root, classes, methods)
                    identity.is_member = isinstance(ref, str)
                    handle = self._handles[ref] = handle_for(identity, kind)  # type: ignore[arg-type]
                handle._remote.sent_hash = its_hash
            case ("mine", int(number), list(classes), list(methods), str(class_name), list(names)):
                handle = self._handles.get(number)
                if handle is None:
                    handle = self._as_global(names)
                if handle is None:
                    handle = self._handles[number] = handle_for(self._identity(number, root, classes, methods))
                    handle._remote.class_name = class_name
            case _:
                raise ValueError("not a description of an object")
        self._adopted = True
        identity = handle._remote
        own_name = identity.origins[:1] if identity.is_named or identity.make else []
        identity.origins = list(dict.fromkeys([*own_name, *origins, *identity.origins]))
        return handle

    def _identity(self, ref: Ref, root: str, classes: list[Any], methods: list[Any]) -> Identity:
        names = [str.__str__(name)[:400] for name in classes[:40]]
        return Identity(self._remote, ref, [], root, self._generation, names, frozenset(methods[:40]))

    def _class(self, description: bytes, root: str) -> ClassHandle:
        ref, classes, methods, bases = _decode_class(description)
        known = self._handles.get(_checked(ref))
        # A notebook may define a class again, with other methods.
        if isinstance(known, ClassHandle) and (known._remote.make or vars(known)["_remote_methods"] == set(methods)):
            return known
        of_its_objects = self._identity(ref, root, classes, methods)
        if not self._is_own(of_its_objects):
            raise ValueError("not a class of the student's")
        identity = Identity(self._remote, ref, [Origin("a class")], root, self._generation)
        identity.class_name = of_its_objects.classes[0]
        parents: list[type] = [self._class(each, root) for each in bases]
        made = self._handles[ref] = class_handle(identity, parents, of_its_objects.classes, of_its_objects.methods)
        return made

    def _as_global(self, names: list[Any]) -> Any:
        """The handle by which a test knows a returned function, if the reference has a global of that name too."""
        shared = (self._remote.globals.function(name) for name in names[:5] if name in self.profile.names)
        return next((each for each in shared if isinstance(each, Handle)), None)

    def result_origins(self, identity: Identity, operation: str, args: tuple[Any, ...]) -> list[Origin]:
        """The origins of the result of an operation, with the one that decides its trust first."""
        origins = result_origins(identity.origins, operation, args)
        if len(origins) > 1 and identity.is_named and not self.is_reference:
            # Returning one global in place of another must not lend it the other's trust.
            origins.sort(key=lambda origin: bool(self.profile.objects_at.get(origin, True)))
        return origins

    def describe(self, value: Any) -> tuple[Any, ...] | None:
        """Tell the child which of its objects a handle means. None for any other value."""
        if issubclass(type(value), errors.ERRORS) and errors.students_name(type(value)):
            behind = vars(value).get(errors.OBJECT)
            if behind is None or self.is_lost(behind):
                return None
            self._errors_sent[id(behind)] = value
            value = behind
        if not is_handle(value):
            return None
        self.require_alive(value)
        return "yours", value._remote.ref

    def error_from(self, parts: Any) -> BaseException:
        """The exception that the child sent as `ErrorParts`. Raises Junk."""
        match parts:
            case (type() as kind, str(text), tuple(args), dict(attributes)) if issubclass(kind, errors.ERRORS):
                if id(behind := attributes.pop(ITSELF, None)) in self._errors_sent:
                    return self._errors_sent[id(behind)]
                vetted = {str(name): self.vet(value, [Origin(str(name))]) for name, value in attributes.items()}
                with contextlib.suppress(Exception):
                    error = errors.rebuild(kind, text[:4000], self.vet(args, [ERROR_ARGUMENT]), vetted)
                    if isinstance(behind, Handle):
                        vars(error)[errors.OBJECT] = behind
                    return error
        raise Junk

    def _make_error(self, kind: type, /, *args: Any, **kwargs: Any) -> Any:
        return self._remote.operate(self.module, "make", kind, *args, **kwargs)

    def may_operate(self, identity: Identity, operation: str, args: tuple[Any, ...]) -> bool:
        """Whether to pass on an operation that could decide a test. In the reference's run, record it."""
        if operation in QUESTIONS and identity.is_named:
            return False  # a function or a class, which pytest itself looks at
        if not self.is_reference:
            return self.profile.allows(identity.origins, operation) or self._is_past_a_trusted_equality()
        if operation in ("eq", "ne", "hash") and "enum.Enum" in identity.classes and "eq" not in identity.methods:
            return False  # a member equals only itself, as its handle does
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

    def _is_past_a_trusted_equality(self) -> bool:
        """Whether `assertAlmostEqual` is at work on objects whose `==` could have passed it at once."""
        compared = (each._remote for each in almost_equal_operands() if issubclass(type(each), Handle))
        return any(self.profile.allows(each.origins, "eq") for each in compared)

    def note_withheld(self, handle: Handle, operation: str) -> None:
        """Note that an object was not asked for arithmetic, an order or its truth, if it could have answered."""
        identity = handle._remote
        if not self._is_own(identity):
            return
        if operation in identity.methods if operation in QUESTIONS else has_method(handle, f"__{operation}__"):
            self._remote.trace.withheld = True

    def note_uncompared(self, handle: Handle, other: Handle) -> None:
        """Note that two objects were taken to differ, if one has an `==` of its own that was not asked."""
        pairs = self._remote.trace.uncompared
        if self._is_own(handle._remote) and "eq" in handle._remote.methods and len(pairs) < _MAX_NOTED:
            pairs.append((handle, other))

    def behind(self, value: Any) -> Any:
        """The handle of the object in whose place a check got this value, or else the value.

        If the reference's cart is always empty, data is due there. `item not in cart()` must still find the item.
        """
        if type(value) is Opaque:
            return value if value._remote_object is None else value._remote_object
        _, handle = self._remote.trace.converted.get(id(value), (None, value))
        return handle

    def hash_in_reply(self, identity: Identity) -> int | None:
        """The hash that came with an object in the reply that is being unpacked, if one may be asked of it."""
        is_there = self.unpacking and identity.sent_hash is not None
        return identity.sent_hash if is_there and self.may_operate(identity, "hash", ()) else None

    def _is_own(self, identity: Identity) -> bool:
        """Whether its class is defined in the solution's files. The name of a nested class holds dots too."""
        name = identity.classes[0] if identity.classes else ""
        return any(name[:end] in self._modules for end, letter in enumerate(name) if letter == ".")

    def mutates_input(self, origins: list[Origin], result: Any, *, changed: bool) -> bool:
        """Whether a call changed its arguments where the reference's did not. Doing so in place of a result is fair."""
        if self.is_reference and changed:
            self.profile.in_place.update(dict.fromkeys(origins))
        if self.is_reference and result is None:
            self.profile.procedures.update(dict.fromkeys(origins))
        if not changed or any(origin in self.profile.in_place for origin in origins):
            return False
        return result is not None or any(origin in self.profile.procedures for origin in origins)

    def expects_data(self, origins: list[Origin]) -> bool:
        """Whether the reference gave nothing but plain data here."""
        return not self.is_reference and not self.profile.object_positions(origins)

    def vet(self, value: Any, origins: list[Origin]) -> Any:
        """Turn handles into plain data wherever the reference had none. In its own run, record where it has them."""
        if self.is_reference:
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
        found = [at for at, item in items if holds_handle(item)] if self._adopted else []
        for origin in origins:
            positions = self.profile.objects_at.setdefault(origin, [])
            positions += [at for at in found if at not in positions]

    def _flatten(self, value: Any, *, convert: bool) -> Any:
        """A value without handles. Each becomes its data, if `convert` is set and it has any, or else `Opaque`."""
        if isinstance(value, _ANY_HANDLE):
            return self._as_data(value) if convert else self._opaque(value)
        if not holds_handle(value):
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
        if isinstance(value, list | tuple | deque):
            return _like(value, [self._flatten(item, convert=convert) for item in value])
        return Opaque(type(value).__name__)

    def _as_key(self, key: Any, *, convert: bool) -> Any:
        data = self._flatten(key, convert=convert)
        try:
            hash(data)
        except TypeError:  # it became a list or an array
            data = self._flatten(key, convert=False)
        if type(data) is Opaque and is_handle(key):
            return Opaque(key._remote_type, key, hash(key))  # so that its handle finds it
        return data

    def _as_data(self, handle: Any) -> Any:
        self._conversions += 1
        if self._conversions < _MAX_CONVERSIONS:
            with contextlib.suppress(Exception):
                data = self._remote.operate(handle, "convert")
                if type(data) is list and self._remote.operate(handle, "is_iterator") is True:
                    return Items(handle._remote_type, data)
                self._note_conversion(handle, data)
                return self.from_data(handle._remote.classes, data)
        return self._opaque(handle)

    def _note_conversion(self, handle: Any, data: Any) -> None:
        converted = self._remote.trace.converted
        is_new = type(data) in (list, dict, set, float)  # an equal text or integer may be the very same object
        if is_new and self._is_own(handle._remote) and len(converted) < _MAX_NOTED:
            converted[id(data)] = data, handle

    def _opaque(self, handle: Any) -> Opaque:
        self._remote.trace.unexpected_type = handle._remote_type
        return Opaque(handle._remote_type, handle)

    def is_lost(self, value: Any) -> bool:
        """Whether this is an object that was lost with an earlier process."""
        identity = value._remote if is_handle(value) else None
        return identity is not None and not identity.make and self._is_stale(identity)

    def require_alive(self, handle: Any) -> None:
        """End the test if this object was lost with an earlier process. A test's subclass is made again."""
        identity = handle._remote
        if not self._is_stale(identity):
            return
        if not identity.make or type(number := identity.make()) is not int:
            self._remote.stop(Incident("error", "This needs an object that was lost when your code crashed earlier."))
        identity.ref, identity.generation, self._handles[number] = number, self._generation, handle

    def _is_stale(self, identity: Identity) -> bool:
        return isinstance(identity.ref, int) and identity.generation != self._generation


def _checked(ref: Any) -> Ref:
    """Return a child's reference if it is a number or a path. A bare name would be taken for that of a global."""
    if type(ref) is int or (type(ref) is str and ":" in ref[1:] and len(ref) <= 500):
        return ref
    raise ValueError("not a reference to an object")


def _why_unanswerable(identity: Identity, operation: str, args: tuple[Any, ...]) -> str:
    """Why comparing or hashing this library's object would not mean what it does under plain pytest; or ""."""
    has_equality, is_callable = "eq" in identity.methods, "call" in identity.methods
    kind = f"a `{identity.classes[0]}`, which stays in the student's process and there equals only itself"
    if operation == "hash" and has_equality and not is_callable and not identity.is_key:
        return f"hashes {kind}. Use its attributes or its `str` in a set or as a key."
    if operation in ("eq", "ne") and not is_collection(identity):
        (other,) = args
        if identity.classes[0] in _METHODS and isinstance(other, Handle):
            return ""  # equal ones have one handle
        if has_equality and other is not None:
            return f"compares {kind}. Compare its attributes, or its `str` or `list`."
        if is_callable and isinstance(other, Handle) and other._remote.is_named:
            return f"compares a returned function or class with `{other!r}`, which it never equals. Use its `__name__`."
    return ""


def _like(original: list[Any] | tuple[Any, ...] | deque[Any], items: list[Any]) -> Any:
    return original._make(items) if hasattr(original, "_make") else type(original)(items)


def is_handle(value: Any) -> bool:
    """Whether this stands for an object or a class in the student's process."""
    return issubclass(type(value), _ANY_HANDLE)


def holds_handle(value: Any) -> bool:
    """Whether a value is a handle, or has one inside it."""
    if is_handle(value):
        return True
    if isinstance(value, dict):
        return any(map(holds_handle, [*value, *value.values()]))
    if isinstance(value, list | tuple | set | frozenset | deque):
        return any(map(holds_handle, value))
    if isinstance(value, slice):
        return holds_handle((value.start, value.stop, value.step))
    if isinstance(value, np.ndarray):
        return value.dtype.hasobject and any(map(holds_handle, value.flat))
    return errors.is_rebuilt(value)  # whose attributes could be anything

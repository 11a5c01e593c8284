"""Does what student code asks of the test's own objects: calls, attributes, `with` and the like."""

import copy
import errno
from collections.abc import Callable
from types import MethodType
from typing import Any, Protocol

from grader.sandbox.host.classes import is_of_a_tests_subclass
from grader.sandbox.host.errors import ERRORS
from grader.sandbox.host.exposure import Access, Exposed, Exposure, is_frameworks, is_mock, parameters_of
from grader.sandbox.host.objects import Objects, holds_handle, is_handle
from grader.sandbox.host.profile import CALLBACK_ARGUMENT, CHANGED_ARGUMENT, CONVERSION, Origin, mock_origin
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.links import Crossing, Links
from grader.sandbox.protocol.messages import Do, Done, Packed, Raised
from grader.sandbox.protocol.nesting import MAX_NESTING, more_stack
from grader.sandbox.protocol.operations import IN_PLACE
from grader.sandbox.protocol.wire import Packer

_ON_ANY = ("getattr", "setattr", "delattr", "copy", "deepcopy", "signature", "vars", "construct")
_Unpack = Callable[[Packed, list[Origin], Crossing], Any]
_DENIALS = (errno.EACCES, errno.EPERM, errno.ENETDOWN)


class Caller(Protocol):
    """What callbacks need of the `Remote` whose call is under way."""

    def confined(self, action: Callable[[], Done]) -> Done: ...
    def may_change(self, what: str) -> bool: ...
    def send_changes(self) -> None: ...


class Callbacks:
    """Answers one student's requests. Raises Junk for any that an honest child would not make."""

    def __init__(self, caller: Caller, objects: Objects, exposure: Exposure) -> None:
        self.links = Links(1)
        self.denial = ""  # what a callback was last refused, for want of rights
        self._caller = caller
        self._objects = objects
        self._exposure = exposure
        self._nesting = 0

    def answer(self, request: Do, unpack: _Unpack) -> Done:
        """Do what the code asks."""
        target = None if request.operation == "refill" else self._exposure.find(request.target)
        crossing, name = Crossing(self.links), self._name_for(request, target)
        done = self._answer(request, target, crossing, unpack)
        if target and self.links:
            self._caller.send_changes()
        done.held = crossing.watch_held(lambda _: name)
        return done

    def _answer(self, request: Do, target: Exposed | None, crossing: Crossing, unpack: _Unpack) -> Done:
        operation = request.operation
        origins = [_origin_of(operation, target)]
        match unpack(request.payload, origins, crossing):
            case (tuple(args), dict(kwargs)):
                pass
            case _:
                raise Junk
        if target is None:
            return self._refill(request.target, args)
        if target.access is Access.NONE or operation not in (*target.specials, *_ON_ANY):
            raise Junk
        if self._nesting >= MAX_NESTING:
            packer = Packer(self._exposure.describe, share=True)
            return Done(packer.finish(packer.pack(RecursionError("maximum recursion depth exceeded"))), Raised([], ""))
        crossing.watch_until_answered(lambda _: self._name_for(request, target))
        self._nesting += 1
        try:
            args, kwargs = self._vetted(operation, args, kwargs, origins)
            with more_stack():
                return self._caller.confined(lambda: self._reply(operation, target, args, kwargs, crossing))
        finally:
            self._nesting -= 1

    def _name_for(self, request: Do, target: Exposed | None) -> str:
        """What is changed by changing a container in this request, or in its answer."""
        if target:
            return f"attributes of {type(target.value).__name__}"
        return " and ".join(self.links.names_of(request.target)) if type(request.target) is int else ""

    def _vetted(
        self, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any], origins: list[Origin]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        if operation == "exit":
            (error,) = args or (None,)
            if error is None:
                return (None, None, None), {}
            error = error if isinstance(error, BaseException) else self._objects.error_from(error)
            return (type(error), error, None), {}
        own = args[:1] if origins == [CALLBACK_ARGUMENT] and args and is_of_a_tests_subclass(args[0]) else ()
        rest, kwargs = self._objects.vet([args[len(own) :], kwargs], origins)
        return (*own, *rest), kwargs

    def _refill(self, number: Any, args: tuple[Any, ...]) -> Done:
        """Change a container as the code has changed its copy. An object that would need more trust can do nothing."""
        if type(number) is not int or len(args) != 1:
            raise Junk
        (content,), names = args, self.links.names_of(number)
        # Each check that holds the container may compute with it, whichever way it got it.
        trusted = [self._objects.may(f"put objects into {name}") for name in names] if holds_handle(content) else []
        if names and self._caller.may_change(names[0]):
            self.links.refill(number, content if all(trusted) else self._objects.vet(content, [CONVERSION]))
        else:
            self.links.note_loss(number)
        return Done(Packed())

    def _reply(
        self, operation: str, target: Exposed, args: tuple[Any, ...], kwargs: dict[str, Any], crossing: Crossing
    ) -> Done:
        """Do the operation and pack its result. Call it in the confined thread: packing may run the test's code too."""
        done = Done(Packed())
        try:
            result = self._operate(operation, target, args, kwargs)
            if type(result) is dict and ("__builtins__" in result or "__spec__" in result):
                raise PermissionError(errno.EPERM, "a module's namespace is not given to student code")
        except (Junk, AssertionError):
            raise  # a failed assert ends the test; the student's code doesn't get to catch it
        except (*ERRORS, SystemExit, KeyboardInterrupt) as error:
            if isinstance(error, OSError) and error.errno in _DENIALS and not is_mock(target.value):
                self.denial = str(error)
            result, done.raised = error, Raised([], "")
        packer = Packer(self._exposure.describe, share=True)
        packer.link = crossing.sending
        done.payload = packer.finish(packer.pack(result))
        return done

    def _operate(self, operation: str, target: Exposed, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        value = target.value
        match operation, args:
            case "call", _:
                self._require_safe_functions(value, [*args, *kwargs.values()])
                return value(*args, **kwargs)
            case "getattr", (str(name),):
                if not self._is_open(target, name):
                    raise AttributeError(name)
                return getattr(value, name)
            case ("setattr", (str(name), _)) | ("delattr", (str(name),)):
                is_data = self._is_open(target, name) and not callable(getattr(type(value), name, None))
                if is_set := is_data and self._caller.may_change(_attribute_of(value, name)):
                    (setattr if operation == "setattr" else delattr)(value, *args)
                return is_set
            case "copy" | "deepcopy", ():  # a copy would count its uses where the test doesn't look
                is_fair = self._objects.may(f"copy {type(value).__name__}")
                return getattr(copy, operation)(value) if is_fair and target.access is Access.PUBLIC else value
            case "vars", () if target.access is Access.PUBLIC:
                names = (name for name in getattr(value, "__dict__", ()) if not name.startswith("_"))
                return {name: vars(value)[name] for name in names if self._is_open(target, name)}
            case "vars", ():
                return {}
            case "construct", _:  # like a copy, it would count its uses where the test doesn't look
                if target.access is not Access.PUBLIC or not self._objects.may(f"make {type(value).__name__}"):
                    raise TypeError(f"the check's {type(value).__name__} can't be made by student code")
                return type(value)(*args, **kwargs)
            case "signature", ():
                return parameters_of(value)
            case _ if operation in _ON_ANY:
                raise Junk
        is_a_change = operation in ("setitem", "delitem", *IN_PLACE)
        if is_a_change and not self._caller.may_change(f"items of {type(value).__name__}"):
            return NotImplemented
        if issubclass(type(value), type):
            return getattr(type(value), f"__{operation}__")(value, *args)
        return getattr(value, f"__{operation}__")(*args)

    def _require_safe_functions(self, method: Any, arguments: list[Any]) -> None:
        """Refuse to pass a test's function to a library's object, which could call it in an unconfined thread."""
        if type(method) is not MethodType or not self._exposure.in_library(type(method.__self__).__module__):
            return
        for each in arguments:
            if callable(each) and not is_handle(each) and not issubclass(type(each), type):
                passing = f"pass {getattr(each, '__qualname__', 'a mock')} to {method.__qualname__}"
                if not self._objects.may(passing):
                    raise PermissionError(errno.EPERM, f"student code may not {passing}")

    def _is_open(self, target: Exposed, name: str) -> bool:
        """Whether the code may use this attribute."""
        if name.startswith("__") or is_frameworks(target.value, name):
            return False
        if target.access is Access.PUBLIC and not name.startswith("_"):
            return True
        return self._objects.may(f"use {type(target.value).__name__}.{name}")


def _attribute_of(value: Any, name: str) -> str:
    """What is changed by setting an attribute. Solutions differ in which they set, but all set a mock's alike."""
    return f"{name} of a mock" if is_mock(value) else f"attributes of {type(value).__name__}"


def _origin_of(operation: str, target: Exposed | None) -> Origin:
    """The origin of what the code passes."""
    if target is None or operation in ("setattr", "setitem"):
        return CHANGED_ARGUMENT
    return mock_origin(target.value._extract_mock_name()) if is_mock(target.value) else CALLBACK_ARGUMENT

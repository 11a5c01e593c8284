"""Turns a test's values into messages for a child, and the child's messages into values."""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct

from grader.sandbox.host.copies import Copies
from grader.sandbox.host.errors import ERRORS
from grader.sandbox.host.exposure import Exposure
from grader.sandbox.host.objects import Objects
from grader.sandbox.host.paths import GivenFiles, path_class
from grader.sandbox.host.profile import CHANGED_ARGUMENT, Origin
from grader.sandbox.host.received import Received
from grader.sandbox.host.trace import Call
from grader.sandbox.protocol import mutations
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.links import Crossing, is_alike
from grader.sandbox.protocol.messages import Done, Packed, Raised
from grader.sandbox.protocol.wire import MUTABLE, REFUSALS, TOO_BIG, Packer, Unpacker, Unsendable


class Reply(Struct):
    """A child's answer to a request, unpacked."""

    done: Done
    result: Any = None  # or the `ErrorParts` of the exception that it raised
    refusal: str = ""  # why there is none; it completes "Your result …"
    changed: tuple[int, ...] = ()  # as in `Call`
    mutated_input: bool = False  # it changed an argument where the reference changes none


class _Contents(Struct):
    result: Any
    changes: list[Any]  # to the arguments
    points_at_containers: bool  # among the arguments


class Marshaller:
    """Packs and unpacks the calls of one student's code. Raises Junk for a malformed message."""

    def __init__(self, objects: Objects, libraries: Collection[str], given: GivenFiles, copies: Copies) -> None:
        self._given = given
        self._objects = objects
        self.exposure = Exposure(libraries, objects.describe, copies)
        self.scratch: Callable[[], str] = str  # gives the folder of the child that is running
        self.received = Received()
        self.on_bytes: Callable[[], None] = lambda: None  # told when some have come

    def pack(self, value: Any) -> Packed:
        """A value whose changes are not wanted back."""
        packer = Packer(self.exposure.describe, share=True)
        return packer.finish(packer.pack(value))

    def unpack(self, payload: Packed, origins: list[Origin], crossing: Crossing, root: str) -> Any:
        """What the code passes to a callback. It is not yet vetted."""
        return self._unpack(self._unpacker(payload, origins, root, crossing))

    def pack_arguments(self, call: Call, crossing: Crossing) -> tuple[Packed, list[Any]]:
        """The packed arguments, and the mutable values among them, at which the reply may point."""
        packer = Packer(self.exposure.describe, share=True)
        args, kwargs = call.args, dict(call.kwargs)
        if self._given:
            args = tuple(self._given.for_the_child(each, self.scratch) for each in args)
            kwargs = {name: self._given.for_the_child(each, self.scratch) for name, each in kwargs.items()}
        packer.link = lambda value: None if value is kwargs else crossing.sending(value)
        return packer.finish(packer.pack((args, kwargs))), packer.shared

    def unpack_reply(
        self,
        done: Done,
        call: Call,
        origins: list[Origin],
        root: str,
        shared: list[Any],
        crossing: Crossing,
        *,
        on_copies: bool,
    ) -> Reply:
        """Unpack the result, and change the arguments as the code did.

        With `on_copies`, a change that the reference does not make is kept from the test's own values.
        """
        if done.refusal:
            return Reply(done, refusal=done.refusal if done.refusal in REFUSALS else TOO_BIG)
        contents = self._open(done, origins, root, shared, crossing)
        reply = Reply(done)
        reply.mutated_input = self._objects.mutates_input(origins, contents.result, changed=bool(contents.changes))
        if reply.mutated_input and on_copies:
            copies = mutations.copies(shared)  # the result may point at them
            contents = self._open(done, origins, root, copies, crossing)
            self._copy_back(contents.changes, copies)
        elif contents.changes:
            reply.changed = self._copy_back(contents.changes, shared)
            if any(mutations.has_gaps(shared[number]) for number in reply.changed):
                # A view of such an array is a copy, and was taken before the change.
                contents.result = self._open(done, origins, root, shared, crossing).result
        reply.result = contents.result if done.argument is None else _as_given(contents.result, call, done.argument)
        if contents.points_at_containers:
            # Pointers could tie the arguments into a cycle, or into something too large to compare.
            reply.refusal = _why_unsendable(
                (reply.result, call.args, call.kwargs) if contents.changes else reply.result
            )
        return reply

    def exception(self, raised: Raised, parts: Any) -> BaseException:
        """The exception to raise in the test: its own, if the code got it from there, or else a new one."""
        if raised.token > 0 and isinstance(own := self.exposure.find(raised.token - 1).value, ERRORS):
            return own
        return self._objects.error_from(parts)

    def _open(self, done: Done, origins: list[Origin], root: str, shared: list[Any], crossing: Crossing) -> _Contents:
        unpacker = self._unpacker(done.payload, origins, root, crossing, shared)
        match self._unpack(unpacker):
            case (result, list(changes)):
                return _Contents(result, changes, unpacker.points_at_containers)
        raise Junk

    def _unpacker(
        self, payload: Packed, origins: list[Origin], root: str, crossing: Crossing, shared: list[Any] | None = None
    ) -> Unpacker:
        def foreign(description: Any) -> Any:
            match description:
                case ("yours", number):
                    return self.exposure.find(number).value
            return self._objects.adopt(description, origins, root)

        unpacker = Unpacker(payload, foreign, shared)
        unpacker.link = crossing.received
        unpacker.path = lambda text: path_class(self.scratch())(text)
        return unpacker

    def _unpack(self, unpacker: Unpacker) -> Any:
        outer, self._objects.unpacking = self._objects.unpacking, True  # building a set may ask the child for hashes
        unpacker.texts = [] if self.received.keeps_texts else None
        try:
            return unpacker.value()
        finally:
            self._objects.unpacking = outer
            if unpacker.has_bytes:
                self.on_bytes()
            if unpacker.texts:
                self.received.add(unpacker.texts)

    def _copy_back(self, changes: list[Any], shared: list[Any]) -> tuple[int, ...]:
        for change in changes:
            match change:
                case (int(number), content) if 0 <= number < len(shared):
                    mutations.copy_back(shared[number], self._objects.vet(content, [CHANGED_ARGUMENT]))
                case _:
                    raise Junk
        return tuple(number for number, _ in changes)


def _as_given(result: Any, call: Call, position: int) -> Any:
    """The test's own value in place of its copy, so that `f(x) is x` can hold for a tuple, a text or a date."""
    given = (*call.args, *call.kwargs.values())[position:][:1]
    return given[0] if given and type(result) not in MUTABLE and is_alike(given[0], result) else result


def _why_unsendable(value: Any) -> str:
    try:
        Packer(lambda _: None).pack(value)
    except Unsendable as refusal:
        return str(refusal)
    return ""

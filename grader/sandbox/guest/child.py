"""The process in which student code runs: loads it, then does what the judge asks, one call at a time."""

import _thread
import contextlib
import functools
import gc
import os
import site
import sys
import tempfile
from collections.abc import Callable, Collection
from typing import Any, NoReturn

import numpy as np

from grader.sandbox.guest import forbidden
from grader.sandbox.guest.callbacks import StandIns
from grader.sandbox.guest.describing import Exit, Output, Warnings, describe
from grader.sandbox.guest.forbidden import Guard
from grader.sandbox.guest.globals import list_globals
from grader.sandbox.guest.importing import StudentImporter, copy_builtins
from grader.sandbox.guest.keeping import Kept, Staying
from grader.sandbox.guest.kernel import Kernel
from grader.sandbox.guest.logs import logged
from grader.sandbox.guest.packages import PackageImporter
from grader.sandbox.guest.patches import Surroundings
from grader.sandbox.guest.script import run_script
from grader.sandbox.guest.sleeping import Sleep, skip_pauses
from grader.sandbox.protocol import libraries, mutations
from grader.sandbox.protocol.channel import Inbox, Message, frame, write_all
from grader.sandbox.protocol.links import Crossing, Links
from grader.sandbox.protocol.messages import Changes, Do, Done, Flooding, Load, Packed, Running, Sleeping
from grader.sandbox.protocol.nesting import more_stack
from grader.sandbox.protocol.operations import ABOUT_COPIES, OPERATIONS, ErrorParts
from grader.sandbox.protocol.requests import MAX_THREADS
from grader.sandbox.protocol.seeding import fix_empty_arrays, fix_randomness, fix_unseeded_generators
from grader.sandbox.protocol.wire import LIST, TOO_BIG, TOO_DEEP, TUPLE, Packer, Unpacker, Unsendable

_exit = os._exit
_output, _errors = Output("stdout"), Output("stderr")
_sleep = Sleep()
_AS_IT_IS = contextlib.nullcontext()


def prepare(scratch: str) -> None:
    """Set up what every child needs, once, before forking."""
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    site.setquit()
    copy_builtins()
    fix_unseeded_generators()
    fix_empty_arrays()
    _sleep.install()
    gc.freeze()  # a collection in a child would copy every page that it looks at
    gc.enable()
    sys.dont_write_bytecode = True
    sys.argv = [""]
    sys.path.pop()  # the way to our own package, which the launcher put last


def serve(reading: int, writing: int) -> NoReturn:
    """Be the child, on these descriptors, until the judge ends it."""
    os.dup2(1, 2)  # stdout is the null device already; stderr was kept for faults of our own
    _output.install()
    _errors.install()
    child = Child(functools.partial(os.read, reading), writing)
    try:
        child.run()
    finally:
        _exit(1)


def serve_alone(forbidden_names: list[str], library_names: list[str]) -> NoReturn:
    """Be the child on standard input and output, for systems without fork."""
    reading, writing = os.dup(0), os.dup(1)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    libraries.preload(library_names)
    forbidden.install(forbidden_names)
    prepare(os.getcwd())
    serve(reading, writing)


class Child:
    """The child's end of the conversation, with the objects that stay here."""

    def __init__(self, read: Callable[[int], bytes], writing: int) -> None:
        self._inbox = Inbox(read, limit=1 << 32)
        self._writing = writing
        self._stand_ins = StandIns(self.ask, lambda ref: self._kept.find(ref))
        self._links = Links(-1)
        self._surroundings: Surroundings | None = None
        self._warnings = Warnings()
        self._one_callback = _thread.RLock()
        self._one_message = _thread.RLock()
        _output.on_flood = _errors.on_flood = lambda: self._unpatched(lambda: self._send(Flooding()))

    def run(self) -> None:
        """Load the code, then answer requests."""
        load = self._inbox.receive()
        assert isinstance(load, Load)
        self._set_up(load)
        if load.script_seconds:
            run_script(load, self._send)
            return
        skip_pauses()
        with _sleep.announced(lambda seconds: self._unpatched(lambda: self._send(Sleeping(seconds))), load.real_sleep):
            self._load(load)
            while isinstance(request := self._inbox.receive(), Do):
                self._send(self._do(request))

    def ask(self, operation: str, target: int, /, *args: Any, **kwargs: Any) -> Any:
        """Operate on an object that stayed with the judge."""

        def ask() -> Any:
            with more_stack():
                return self._ask(operation, target, args, kwargs)

        with self._one_callback:
            return self._unpatched(ask)

    def _ask(self, operation: str, target: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._links and operation != "refill":
            self._send_changes()
        crossing, packer = Crossing(self._links), Packer(self._describe)
        packer.link = lambda value: None if value is kwargs else crossing.sending(value)
        self._send(Do(operation, target, packer.finish(packer.pack((args, kwargs)))))
        self._links.watch(crossing.containers)  # the test's function may change them
        while isinstance(answer := self._inbox.receive(), Do):
            self._send(self._do(answer))
        assert isinstance(answer, Done)
        result = self._unpacker(answer.payload, crossing).value()
        crossing.watch_only(answer.held)
        if answer.raised:
            raise result
        return result

    def _send_changes(self, arguments: Collection[Any] = ()) -> None:
        """Send the judge the containers that both sides hold, and that have changed here."""
        for number, content in self._links.changes(arguments):
            with contextlib.suppress(Unsendable):
                self.ask("refill", number, content)

    def _describe(self, value: Any) -> tuple[Any, ...]:
        """Describe an object that is no part of a result. There a namespace is a handle, whoever made it."""
        number = self._stand_ins.namespaces.get(id(value))
        return self._kept.describe(value) if number is None else ("yours", number)

    def _unpatched(self, action: Callable[[], Any]) -> Any:
        return self._surroundings.lifted(action) if self._surroundings else action()

    def _send(self, message: Message) -> None:
        with self._one_message:
            write_all(self._writing, frame(message))

    def _set_up(self, load: Load) -> None:
        """Do what is not charged to the student, and say so."""
        libraries.import_quietly(name for name in load.imports if name not in sys.modules)
        for name, content in load.files.items():
            if "/" in name:
                os.makedirs(os.path.dirname(name), exist_ok=True)
            with open(name, "wb") as file:
                file.write(content)
        if load.memory_mb is not None:
            _limit_memory(load.memory_mb)
        fix_randomness(0)
        broken = (name for name in load.imports if name.partition(".")[0] not in sys.modules)
        self._send(Running(next(broken, "").partition(".")[0], -1))

    def _load(self, load: Load) -> None:
        importer = Kernel if load.by_cell else StudentImporter if load.main else PackageImporter
        self._importer = importer(load, lambda module, index: self._send(Running(module, index)))
        self._warnings.start()
        self._module = self._importer.load_main()
        self._kept = Kept(self._module, load.modules, self._stand_ins.number_of)
        # Not merged with OPERATIONS: touching all of those would copy dozens of pages in each child.
        self._operations: dict[str, Callable[..., Any]] = {
            "patch": self._kept.patches.patch,
            "unpatch": self._kept.patches.unpatch,
            "subclass": self._kept.subclass,
            "hash": self._kept.hash_of,
            "evaluate": lambda _, source, names: eval(source, names),
            "refill": lambda _, number, content: self._links.refill(number, content),
            "have_diverged": lambda _: self._links.have_diverged(),
            "changed_parts": lambda _, number: self._stand_ins.copies.changed_parts(number),
            "copied": lambda _, number, place: self._stand_ins.copies.part(number, place),
            "update_copies": lambda _, places, attributes: self._stand_ins.copies.update(places, attributes),
        }
        _output.take()
        _errors.take()
        self._send(list_globals(self._module, load, self._importer.failures, self._kept.is_own_class))

    def _do(self, request: Do) -> Done:
        self._links.scale = request.scale
        crossing = Crossing(self._links)
        done = self._answer(request, crossing)
        if self._stand_ins.copies.fresh and request.operation not in ABOUT_COPIES:
            done.fates = self._stand_ins.copies.fates()
        done.held = crossing.watch_held(lasting=request.lasting)  # now that no variable of ours refers to them
        return done

    def _answer(self, request: Do, crossing: Crossing) -> Done:
        unpacker = self._unpacker(request.payload, crossing)
        args, kwargs = unpacker.value()
        before = [mutations.snapshot(each) for each in unpacker.shared]
        if request.seed is not None:
            fix_randomness(request.seed)
        self._warnings.start()
        _output.install()
        _errors.install()
        outer, Guard.armed, Guard.hit = Guard.armed, frozenset(request.forbidden), None
        done = Done(Packed())
        try:
            result = self._operate(request, args, kwargs, done)
            done.argument = next((at for at, each in enumerate((*args, *kwargs.values())) if each is result), None)
        except BaseException as error:
            done.raised = describe(error, self._importer.files)
            result = self._sendable(self._kept.error_parts(error))
        Guard.armed = outer
        if Guard.hit:
            done.forbidden, done.raised = Guard.hit.rule, describe(Guard.hit, self._importer.files)
        if self._links and request.operation != "refill":
            self._send_changes(unpacker.shared)
        try:
            packer = Packer(self._describe, unpacker.shared)
            packer.link, packer.keeps_specials = crossing.sending, request.keeps_specials
            done.payload = _pack_result(packer, result, before, self._kept, request.expects_data)
            done.dropped_specials = packer.dropped_specials
        except Unsendable as refusal:
            done.refusal = str(refusal)
        except MemoryError:
            done.refusal = TOO_BIG
        done.printed, done.logged = _output.take(), _errors.take()
        done.warnings = self._warnings.seen
        return done

    def _operate(self, request: Do, args: tuple[Any, ...], kwargs: dict[str, Any], done: Done) -> Any:
        is_read = request.operation == "value"  # which sees a patch, unlike a name that the test has imported
        target = getattr(self._module, str(request.target)) if is_read else self._kept.find(request.target)
        operation = self._operations.get(request.operation) or OPERATIONS[request.operation]
        outer, self._surroundings = self._surroundings, None
        try:
            if not (request.surroundings or request.errstate or request.wants_exit or request.log_levels is not None):
                return operation(target, *args, **kwargs)
            if request.surroundings:
                self._surroundings = Surroundings(Changes(*self._unpacker(request.surroundings).value()))
            with (
                np.errstate(**request.errstate) if request.errstate else _AS_IT_IS,  # type: ignore[arg-type]
                _AS_IT_IS if request.log_levels is None else logged(request.log_levels, done),
                self._surroundings or _AS_IT_IS,
                Exit(target, self._importer.files, done)
                if request.wants_exit and not self._surroundings
                else _AS_IT_IS,
            ):
                return operation(target, *args, **kwargs)
        finally:
            self._surroundings = outer

    def _sendable(self, parts: ErrorParts) -> tuple[Any, ...]:
        """An exception's parts, less its values if they are past the limits."""
        try:
            packer = Packer(self._kept.describe)
            packer.finish(packer.pack(tuple(parts)))
        except Exception:
            return parts.kind, parts.text, (), {}
        return tuple(parts)

    def _unpacker(self, payload: Packed, crossing: Crossing | None = None) -> Unpacker:
        unpacker = Unpacker(payload, self._stand_ins.resolve, trusted=True)
        if crossing:
            unpacker.link = crossing.received
        return unpacker


def _pack_result(packer: Packer, result: Any, before: list[Any], kept: Kept, expects_data: bool) -> Packed:
    """A result, with the arguments that differ from their snapshots in `before`."""
    changed = [
        [TUPLE, [number, packer.content(value)]]
        for number, value in enumerate(packer.shared)
        if mutations.has_changed(value, before[number])
    ]
    packer.foreign, packer.keeps_subclasses = kept.describe, not expects_data
    try:
        tree = packer.pack(result)
    except Unsendable as refusal:
        if expects_data or str(refusal) != TOO_DEEP:
            raise
        tree = packer.pack(Staying(result))  # a ring of lists, say, which a test can walk through a handle
    return packer.finish([TUPLE, [tree, [LIST, changed]]])


def _limit_memory(megabytes: int) -> None:
    with contextlib.suppress(ImportError, OSError, ValueError):  # only Linux can
        import resource

        descriptor = os.open("/proc/self/statm", os.O_RDONLY)
        size = int(os.read(descriptor, 100).split()[0]) * resource.getpagesize() + (megabytes << 20)
        os.close(descriptor)
        # A thread's stack counts in full, used or not. All that are allowed take half of the memory at most.
        _thread.stack_size(min(max((megabytes << 10) // (2 * MAX_THREADS) // 64 * 64, 256), 8192) << 10)
        resource.setrlimit(resource.RLIMIT_AS, (size, size))

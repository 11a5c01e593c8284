"""The process in which student code runs: loads it, then does what the judge asks, one call at a time."""

import _thread
import builtins
import contextlib
import functools
import gc
import os
import site
import sys
import tempfile
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from grader.sandbox.guest import forbidden
from grader.sandbox.guest.callbacks import stand_in, unpickle
from grader.sandbox.guest.describing import Exit, Output, Warnings, class_names, describe, is_own
from grader.sandbox.guest.forbidden import Guard
from grader.sandbox.guest.importing import StudentImporter, copy_builtins
from grader.sandbox.guest.packages import PackageImporter, defining_names
from grader.sandbox.guest.script import run_script
from grader.sandbox.protocol import libraries, mutations
from grader.sandbox.protocol.channel import Inbox, Message, frame, write_all
from grader.sandbox.protocol.messages import Do, Done, Flooding, Load, Loaded, Packed, Ref, Running, clean
from grader.sandbox.protocol.operations import OPERATIONS, JudgeObject, special_methods
from grader.sandbox.protocol.requests import MAX_THREADS
from grader.sandbox.protocol.seeding import fix_empty_arrays, fix_randomness, fix_unseeded_generators
from grader.sandbox.protocol.wire import LIST, TOO_BIG, TUPLE, Packer, Unpacker, Unsendable

_exit = os._exit
_output, _errors = Output("stdout"), Output("stderr")
_AS_IT_IS = contextlib.nullcontext()


def prepare(scratch: str) -> None:
    """Set up what every child needs, once, before forking."""
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    site.setquit()
    copy_builtins()
    fix_unseeded_generators()
    fix_empty_arrays()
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
        self._kept: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._judge_objects: dict[int, JudgeObject] = {}
        self._warnings = Warnings()
        self._one_callback = _thread.RLock()
        self._one_message = _thread.RLock()
        _output.on_flood = _errors.on_flood = lambda: self._send(Flooding())

    def run(self) -> None:
        """Load the code, then answer requests."""
        load = self._inbox.receive()
        assert isinstance(load, Load)
        self._settle_in(load)
        if load.script_seconds:
            run_script(load, self._send)
            return
        self._load(load)
        while isinstance(request := self._inbox.receive(), Do):
            self._send(self._do(request))

    def ask(self, operation: str, target: int, *args: Any, **kwargs: Any) -> Any:
        """Operate on an object that stayed with the judge."""
        packer = Packer(self._keep)
        payload = packer.finish(packer.pack((args, kwargs)))
        with self._one_callback:
            self._send(Do(operation, target, payload))
            while isinstance(answer := self._inbox.receive(), Do):
                self._send(self._do(answer))
        assert isinstance(answer, Done)
        if answer.raised:
            error = getattr(builtins, answer.raised.bases[0])(answer.raised.text)
            error._callback_token = answer.raised.token
            raise error
        return Unpacker(answer.payload, self._from_judge, trusted=True).value()

    def _send(self, message: Message) -> None:
        with self._one_message:
            write_all(self._writing, frame(message))

    def _settle_in(self, load: Load) -> None:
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
        importer = StudentImporter if load.main else PackageImporter
        self._importer = importer(load, lambda module, index: self._send(Running(module, index)))
        self._warnings.start()
        self._module = self._importer.load_main()
        _output.take()
        _errors.take()
        names = {name: value for name, value in vars(self._module).items() if name[:2] != "__" and len(name) < 300}
        modules = {name: value.__name__ for name, value in names.items() if isinstance(value, ModuleType)}
        functions = [name for name, value in names.items() if callable(value) and not _is_exception(value)]
        # What the exercise asks for is a function, even if a decorator has made an object of it.
        instances = [name for name in functions if name.rpartition(".")[2] not in load.functions]
        instances = [name for name in instances if _is_instance(names[name], load)]
        own = [name for name, value in names.items() if name not in modules and is_own(value, load.modules)]
        first_modules = dict(list(modules.items())[:5000])
        loaded = Loaded(functions[:5000], instances[:5000], own[:5000], first_modules, self._importer.failures)
        loaded.defined_as = {} if load.main else defining_names(loaded.functions, names)
        self._send(loaded)

    def _do(self, request: Do) -> Done:
        unpacker = Unpacker(request.payload, self._from_judge, trusted=True)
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
            with np.errstate(**request.errstate) if request.errstate else _AS_IT_IS:  # type: ignore[arg-type]
                target = self._find(request.target)
                with Exit(target, self._importer.files, done) if request.wants_exit else _AS_IT_IS:
                    result = OPERATIONS[request.operation](target, *args, **kwargs)
        except BaseException as error:
            done.raised = describe(error, self._importer.files)
            result = tuple(each for each in error.args[:10] if type(each) in (int, float, bool) or _is_short(each))
        Guard.armed = outer
        if Guard.hit:
            done.forbidden, done.raised = Guard.hit.rule, describe(Guard.hit, self._importer.files)
        try:
            done.payload = self._pack_result(result, unpacker.shared, before, expects_data=request.expects_data)
        except Unsendable as refusal:
            done.refusal = str(refusal)
        except MemoryError:
            done.refusal = TOO_BIG
        done.printed, done.logged = _output.take(), _errors.take()
        done.warnings = self._warnings.seen
        return done

    def _pack_result(self, result: Any, arguments: list[Any], before: list[Any], *, expects_data: bool) -> Packed:
        packer = Packer(self._keep, arguments)
        changed = [
            [TUPLE, [number, packer.content(value)]]
            for number, value in enumerate(arguments)
            if mutations.has_changed(value, before[number])
        ]
        packer.keeps_subclasses = not expects_data
        return packer.finish([TUPLE, [packer.pack(result), [LIST, changed]]])

    def _find(self, target: Ref) -> Any:
        return getattr(self._module, target) if isinstance(target, str) else self._kept[target]

    def _keep(self, value: Any) -> tuple[Any, ...]:
        """Describe an object that stays here."""
        if isinstance(value, JudgeObject):
            return "yours", value._number
        if _is_exception(value):
            return "exception", class_names(value)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._kept)
            self._kept.append(value)
        kind = type(value)
        class_name = class_names(value)[0] if isinstance(value, type) else ""
        return "mine", self._numbers[id(value)], class_names(kind), special_methods(kind), class_name

    def _from_judge(self, description: tuple[Any, ...]) -> Any:
        """The object that the judge described."""
        match description:
            case ("pickled", content):
                return unpickle(content, self._from_judge)
            case ("yours", ref):
                return self._find(ref)
        _, number, operation, operators = description
        return self._judge_objects.setdefault(number, stand_in(operation, operators)(self.ask, number))


def _is_exception(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Exception)


def _is_instance(value: Any, load: Load) -> bool:
    """Whether this is an object of one of the student's classes."""
    return not isinstance(value, type) and clean(type(value).__module__, 400) in load.modules


def _is_short(value: Any) -> bool:
    return type(value) is str and clean(value, 4000) == value


def _limit_memory(megabytes: int) -> None:
    with contextlib.suppress(ImportError, OSError, ValueError):  # only Linux can
        import resource

        descriptor = os.open("/proc/self/statm", os.O_RDONLY)
        size = int(os.read(descriptor, 100).split()[0]) * resource.getpagesize() + (megabytes << 20)
        os.close(descriptor)
        # A thread's stack counts in full, used or not. All that are allowed take half of the memory at most.
        _thread.stack_size(min(max((megabytes << 10) // (2 * MAX_THREADS) // 64 * 64, 256), 8192) << 10)
        resource.setrlimit(resource.RLIMIT_AS, (size, size))

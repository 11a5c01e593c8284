"""In the judge: one student's code, to be called as if it were here. After a crash it goes on in a new child."""

import contextlib
import errno
import functools
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Collection
from itertools import islice
from typing import Any, NoReturn

import numpy as np
from msgspec import Struct

from grader.sandbox.host import incidents
from grader.sandbox.host.callbacks import Callbacks
from grader.sandbox.host.handles import Absent, Handle, Identity, ReferenceProfile
from grader.sandbox.host.incidents import Incident, Stop
from grader.sandbox.host.objects import Objects
from grader.sandbox.host.process import Process, SandboxDied, TimeLimitExceeded
from grader.sandbox.host.startup import Children, Job, Starter, incident_of
from grader.sandbox.protocol import mutations
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import Do, Done, Loaded, Packed, Raised
from grader.sandbox.protocol.operations import NEED_PRECEDENT
from grader.sandbox.protocol.wire import REFUSALS, TOO_BIG, Packer, Unpacker, Unsendable

_MAX_NAMEABLE_LINES = 500  # in feedback on hidden checks
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_MAX_PRINTED = 4000
_MAX_CALLS_KEPT = 64
_MAX_NESTING = 20  # calls within callbacks within calls
_USUAL_ERRSTATE = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


class Call(Struct):
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any = None
    returned: bool = False
    changed: tuple[int, ...] = ()


class Trace(Struct):
    """What student code did during one test case."""

    calls: list[Call] = []  # the first ones, and the last
    count: int = 0
    used: set[str] = set()  # the student's globals
    stop: Incident | None = None  # fails the case, whatever the test made of it
    absent: Incident | None = None  # explains a failure
    stray: str = ""  # the type of an object that came where data was due
    printed: str = ""
    flooded: bool = False
    lost: SandboxDied | None = None


class Remote:
    """Pass `precedent=None` for the reference solution, whose precedent is then recorded."""

    def __init__(
        self,
        children: Children,
        job: Job,
        profile: ReferenceProfile | None,
        unwritten: Collection[str],
        no_code: str = "",
    ) -> None:
        self.objects = Objects(self, profile, job.programs)
        self.trace = Trace()
        self.importing = False  # a test module's top level is running
        self.next_seed: Callable[[], int | None] = lambda: None
        self.on_call: Callable[[Call], None] | None = None
        self.libraries = job.libraries
        self.mutated_input = False  # the code changed an argument where the reference changes none
        self.on_copies = False  # such changes are not copied back
        self.has_secrets = False  # hidden inputs have been sent, so what the code says could carry them
        self.disk_was_full = False
        self.first_load: Loaded | None = None
        self._job = job
        self._starter = Starter(children, job, lambda: setattr(self.trace, "flooded", True))
        self._unwritten = unwritten
        self._no_code = no_code
        self._process: Process | None = None
        self._functions: set[str] = set()
        self._asked: set[str] = set()  # the globals that the checks looked for
        self._callbacks = Callbacks(job.libraries, self.objects.describe)
        self._callback_errors: list[Exception] = []
        self._nesting = 0
        self._closed = False
        self._one_call = threading.RLock()  # a test may call from a thread, and stop waiting for it

    def begin_case(self) -> Trace:
        with self._one_call:
            self.trace = Trace()
            self._guarded(self._renew_budget)
            return self.trace

    def notes(self, *, discreet: bool) -> list[str]:
        return self._starter.notes(self.first_load, discreet=discreet)

    def doubt(self) -> str:
        """Why a failed check may be our doing: it needs something from top-level code that was left out."""
        return self._starter.doubt(self._asked)

    def scratch(self) -> str:
        process = self._running()
        return str(self._guarded(lambda: process.scratch))

    def close(self) -> None:
        """From here on the student's objects answer nothing, since looking at a result must not run code."""
        with self._one_call:
            self._closed = True
            self._end_child()

    def stop(self, incident: Incident) -> NoReturn:
        self.trace.stop = self.trace.stop or incident
        raise Stop(incident)

    def stop_missing(self, name: str) -> NoReturn:
        self.stop(self._absence(name))

    def load(self) -> None:
        """Run the student's top-level code now. If that is hopeless, each check that needs it will say so."""
        with contextlib.suppress(Stop):
            self._running()
        if self.trace.lost:
            raise self.trace.lost

    def global_named(self, name: str) -> Any:
        self._asked.add(name)
        if name in self._functions and self.objects.is_function(name):
            return self.objects.named(name)
        if self.first_load:
            with contextlib.suppress(AttributeError):
                return self.operate(self.objects.named(name), "value")
        if self.importing and self.objects.is_expected(name):
            return Absent(self, name)
        self.trace.absent = self._absence(name)
        raise AttributeError(self.trace.absent.summary)

    def global_names(self) -> list[str]:
        loaded = self.first_load
        return list({*loaded.functions, *loaded.own, *loaded.modules}) if loaded else []

    def operate(self, handle: Handle, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """Do something to a student's object, and return the result or raise its exception."""
        if operation in NEED_PRECEDENT and (
            self._closed or not self.objects.may_operate(handle._remote, operation, args)
        ):
            return NotImplemented
        with self._one_call:
            return self._operate(handle, operation, args, kwargs)

    def _operate(self, handle: Handle, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._closed:
            raise TypeError(f"{handle!r} is gone, with the student's process")
        identity = handle._remote
        self.trace.used.add(identity.root)
        if operation == "call" and identity.ref in self._unwritten:
            self.stop(Incident("missing", f"{identity.root} is still as in the stub."))
        process = self._running()
        self.objects.require_alive(identity)
        call = Call(identity.origin, args, kwargs)
        if operation == "call":
            self.trace.count += 1
            self.trace.calls[_MAX_CALLS_KEPT:] = [call]
            if self.on_call:
                self.on_call(call)
        origin = self.objects.origin_of(identity, operation, args)
        result, done = self._guarded(lambda: self._exchange(process, identity, operation, call, origin))
        self._pass_on_output(done)
        if done.refusal:
            reason = done.refusal if done.refusal in REFUSALS else TOO_BIG
            self.stop(Incident("error", f"Your result {reason}."))
        if done.raised:
            self._raise(done.raised, result, done.forbidden, identity.root, operation)
        call.result, call.returned = self.objects.vet(result, origin), True
        return call.result

    def _end_child(self) -> None:
        if self._process:
            self._process.release()
            self._process = None

    def _running(self) -> Process:
        if self._process is None:
            if self._no_code:
                self.stop(Incident("missing", self._no_code))
            try:
                self._process, loaded = self._guarded(self._starter.start)
            except Stop as stop:
                self.stop(stop.incident)
            self.objects.new_generation()
            if self.first_load is None:
                self.first_load = loaded
                self._functions = set(loaded.functions)
                self.objects.learn_names(loaded)
            self.disk_was_full |= any(raised.errno in _NO_ROOM for _, _, raised in loaded.failures)
            self._guarded(self._renew_budget)
        return self._process

    def _renew_budget(self) -> None:
        if self._process:
            self._process.allow(self._job.seconds)

    def _guarded(self, action: Callable[[], Any]) -> Any:
        """Turn a broken conversation into an incident, which no test can catch and forget."""
        try:
            try:
                return action()
            except (EOFError, Junk, TimeLimitExceeded) as error:
                process, self._process = self._process, None
                self.stop(incident_of(error, process) if process else self.trace.stop or incidents.from_exit(0))
        except SandboxDied as lost:
            self.trace.lost = lost
            self._end_child()
            self.stop(Incident("error", "The grader failed."))

    def _exchange(
        self, process: Process, target: Identity, operation: str, call: Call, origin: str
    ) -> tuple[Any, Done]:
        packer = Packer(self._callbacks.describe, share=True)
        parcel = packer.parcel(packer.pack((call.args, call.kwargs)))
        forbidden = self._forbidden_in(target.root)
        modes: Any = np.geterr()
        errstate = {kind: how for kind, how in modes.items() if how not in (_USUAL_ERRSTATE[kind], "call", "log")}
        try:
            process.send(Do(operation, target.ref, parcel, self.next_seed(), forbidden, errstate))
            while isinstance(message := process.receive(), Do):
                process.send(self._call_back(message, target.root))
                if process is not self._process:
                    raise Junk
        except (EOFError, Junk, TimeLimitExceeded):
            raise
        except BaseException:
            self._end_child()  # it is still in the middle of the call
            raise
        if not isinstance(message, Done):
            raise Junk
        if message.refusal:
            return None, message
        return self._result_of(message, call, origin, target.root, packer.shared), message

    def _result_of(self, done: Done, call: Call, origin: str, root: str, shared: list[Any]) -> Any:
        """Also changes the arguments as the code did, and refuses `done` if that can't be compared."""
        result, changed, tangled = self._open(done.parcel, origin, root, shared)
        mutates_input = self.objects.mutates_input(origin, result, bool(changed))
        self.mutated_input |= mutates_input
        if mutates_input and self.on_copies:
            copies = mutations.copies(shared)  # the result may point at them
            result, changed, tangled = self._open(done.parcel, origin, root, copies)
            self._copy_back(changed, copies)
        else:
            call.changed = self._copy_back(changed, shared)
            if any(mutations.has_gaps(shared[number]) for number in call.changed):
                # A view of such an array is a copy, and was taken before the change.
                result = self._open(done.parcel, origin, root, shared)[0]
        if tangled:
            # Pointers could tie the arguments into a cycle, or into something too large to compare.
            try:
                measure = Packer(lambda value: list(value) if type(value) is deque else None)
                measure.pack((result, call.args, call.kwargs) if changed else result)
            except Unsendable as refusal:
                done.refusal = str(refusal)
        return result

    def _open(self, reply: Packed, origin: str, root: str, shared: list[Any]) -> tuple[Any, list[Any], bool]:
        """The result, the changes to the arguments, and whether either points at a container among those."""
        unpacker = self._unpacker(reply, origin, root, shared)
        match unpacker.value():
            case (result, list(changed)):
                return result, changed, unpacker.points_at_containers
        raise Junk

    def _unpacker(self, parcel: Packed, origin: str, root: str, shared: list[Any] | None = None) -> Unpacker:
        def foreign(description: Any) -> Any:
            if description[0] == "yours":
                return self._callbacks.find(description[1])
            return self.objects.adopt(description, origin, root)

        return Unpacker(parcel, foreign, shared)

    def _copy_back(self, changed: list[Any], shared: list[Any]) -> tuple[int, ...]:
        for change in changed:
            match change:
                case (int(number), content) if 0 <= number < len(shared):
                    mutations.copy_back(shared[number], self.objects.vet(content, "an argument"))
                case _:
                    raise Junk
        return tuple(number for number, _ in changed)

    def _call_back(self, request: Do, root: str) -> Done:
        match self._unpacker(request.parcel, "a callback", root).value():
            case (tuple(args), dict(kwargs)) if self._nesting < _MAX_NESTING:
                pass
            case _:
                raise Junk
        self._nesting += 1
        try:
            args, kwargs = self.objects.vet((args, kwargs), "a callback")
            result = self._callbacks.operate(request.operation, request.target, args, kwargs)
        except (Junk, AssertionError):
            raise  # a failed assert ends the test; the student's code doesn't get to catch it
        except Exception as error:
            self._callback_errors.append(error)
            kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
            name = "ValueError" if issubclass(kind, UnicodeError | BaseExceptionGroup) else kind.__name__
            return Done(Packed(), Raised([name], str(error)[:1000], token=len(self._callback_errors)))
        finally:
            self._nesting -= 1
        packer = Packer(self._callbacks.describe, share=True)
        return Done(packer.parcel(packer.pack(result)))

    def _forbidden_in(self, name: str) -> list[str]:
        return [*self._job.forbidden.get(name, ()), *self._job.forbidden.get("*", ())]

    def _pass_on_output(self, done: Done) -> None:
        if done.printed or done.logged:
            self.trace.printed = (self.trace.printed + done.printed + done.logged)[:_MAX_PRINTED]
            sys.stdout.write(done.printed)  # for capsys; the judge's own stdout is a sink
            sys.stderr.write(done.logged)
        for classes, text in done.warnings:
            category: Any = incidents.nearest_type(classes.split(), Warning)
            warnings.warn(text, category, stacklevel=5)

    def _raise(self, raised: Raised, args: Any, forbidden: str, root: str, operation: str) -> NoReturn:
        self.disk_was_full |= raised.errno in _NO_ROOM
        places = self._starter.places(raised)
        if self.has_secrets:
            places = [place for place in places if (place.file, place.line) in self._nameable_lines]
        if forbidden in self._forbidden_in(root):
            where = f" at {places[-1]}" if places else ""
            self.stop(Incident("forbidden", f"{root} may not use {forbidden}, but does{where}.", "", places))
        incident = incidents.from_exception(raised, places)
        if incident.exception == "StopIteration" and operation != "next":
            self.stop(incident)  # it would end the test's own `all(map(f, cases))` as if all had passed
        if incident.status == "memory":
            self._end_child()  # what it still holds would fail the next check too
            incident.summary += f" The limit is {self._job.memory_mb} MB."
        if incident.exception == "NotImplementedError" and not self.objects.profile.leaves_unwritten:
            where = f" ({places[-1]})" if places else ""
            self.stop(Incident("missing", f"{root} is not written yet{where}.", "", places))
        if incident.status == "memory" or not incident.exception:
            self.stop(incident)
        if 0 < raised.token <= len(self._callback_errors):
            error = self._callback_errors[raised.token - 1]
        else:
            error = incidents.rebuild(self.objects.exception_type(raised.bases), args, raised.text)
        error.__dict__["incident"] = incident
        raise error

    @functools.cached_property
    def _nameable_lines(self) -> set[tuple[str, int]]:
        """Code can say that it failed at any line that it likes, so there must be few to choose from."""
        sources = [program.source for program in self._job.programs.values()]
        lines = ((each.file, n) for each in sources for n, line in enumerate(each.text.split("\n"), 1) if line.strip())
        found = set(islice(lines, _MAX_NAMEABLE_LINES + 1))
        return found if len(found) <= _MAX_NAMEABLE_LINES else set()

    def _absence(self, name: str) -> Incident:
        for program in self._job.programs.values():
            for fault in program.faults:
                if name in fault.names:
                    summary = f"{name} has a syntax error at {fault.place}: {fault.message}."
                    return Incident("error", summary, "", [fault.place])
        return self._starter.hopeless or Incident("missing", self._no_code or f"Your file doesn't define {name}.")

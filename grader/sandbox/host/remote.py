"""Calls one student's code as if it were in this process. After a crash it goes on in a new child."""

import contextlib
import errno
import functools
import linecache
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NoReturn, TypeVar

import numpy as np

from grader.sandbox.host import incidents, logs
from grader.sandbox.host.callbacks import Callbacks
from grader.sandbox.host.confined import ConfinedThread, current_thread
from grader.sandbox.host.copies import Copies
from grader.sandbox.host.errors import NoException
from grader.sandbox.host.failures import Failures
from grader.sandbox.host.globals import Globals
from grader.sandbox.host.handles import Identity
from grader.sandbox.host.incidents import Incident, Stop
from grader.sandbox.host.marshalling import Marshaller, Reply
from grader.sandbox.host.objects import Objects
from grader.sandbox.host.patches import Attribute, StandingPatches, Surroundings
from grader.sandbox.host.paths import GivenFiles, lies_in
from grader.sandbox.host.process import Process, SandboxDied
from grader.sandbox.host.profile import Origin, ReferenceProfile, display_name
from grader.sandbox.host.startup import Children, Job, Starter, incident_of
from grader.sandbox.host.trace import Call, Trace
from grader.sandbox.host.waiting import SLEEP_FACTOR, TimeLimitExceeded, Waiting
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.links import THOROUGH, Crossing
from grader.sandbox.protocol.messages import Changes, Do, Done, Packed, Raised, code_filename
from grader.sandbox.protocol.operations import ABOUT_COPIES, NO_TESTS, RESTRICTED

T = TypeVar("T")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_WAIT = "wait"  # with this permission, sleep is real and only the limit for each case holds
_LOST = Incident("error", "The grader failed.")
_USUAL_ERRSTATE = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


class Remote:
    """One student's code in the sandbox, for one run of the checks.

    `profile` is None for the reference solution, whose profile is then recorded. `unwritten` names the functions and
    variables that are still as in the stub, and `no_code` says why there is nothing to run, if so.
    """

    def __init__(
        self,
        children: Children,
        job: Job,
        profile: ReferenceProfile | None,
        unwritten: Collection[str],
        no_code: str = "",
    ) -> None:
        self.objects = Objects(self, profile, job.programs, job.libraries)
        self.patches = StandingPatches(self)
        self.may = self.objects.may
        self.trace = Trace()
        self.importing = False  # a test module's top level is running
        self.next_seed: Callable[[], int | None] = lambda: None
        self.on_call: Callable[[Call], None] | None = None
        self.on_operation: Callable[[Call], None] | None = None  # told of each, before it is sent
        self.programs = job.programs
        self.libraries = job.libraries
        self.mutated_input = False  # the code changed an argument where the reference changes none
        self.on_copies = False  # such changes are not copied back
        self.needs_changes = False  # the reference passes the running case only if changes to copies are shown
        self.showed_changes = False
        self.has_secrets = False  # hidden inputs have been sent, so what the code says could carry them
        self.shows_logs = False  # the checks look at what is logged
        self.keeps_specials = False  # an object that adds only special methods to a built-in type is a handle
        self.dropped_specials = False  # one came back as plain data
        self.disk_was_full = False
        self.has_given_bytes = False
        self.writable: set[str] = set()  # its children's folders, and copies that were made of files in them
        self._job = job
        self._waiting = Waiting() if profile is None or self.may(_WAIT) else Waiting(job.seconds)
        self._starter = Starter(children, job, lambda: setattr(self.trace, "flooded", True), self._waiting)
        self.globals: Globals = Globals(self, job, self._starter, unwritten, no_code)
        self._no_code = no_code
        self._process: Process | None = None
        self._timed_out: set[str] = set()  # the globals that ran out of time, if the job gives up on those
        self.copies = Copies(self)
        self._marshaller = Marshaller(self.objects, job.libraries, GivenFiles(job.folders, job.files), self.copies)
        self._marshaller.scratch, self._marshaller.on_bytes = self.scratch, self._note_bytes
        self.received = self._marshaller.received
        self.callbacks = Callbacks(self, self.objects, self._marshaller.exposure)
        self._thread: ConfinedThread | None = None  # for the running child's callbacks, once it has made one
        self._surroundings: Surroundings | None = None
        self._changes: Changes | None = None  # of those, during the latest operation
        self._failures = Failures(job)
        self._closed = False
        self._one_call = threading.RLock()  # a test may call from a thread, and stop waiting for it

    def begin_case(self) -> Trace:
        """Start a new trace and a new time budget."""
        with self._one_call:
            self.trace = Trace()
            self._unpatched(lambda: self._guarded(self._renew_budget))
            return self.trace

    def follow(self, watched: Iterable[Attribute]) -> None:
        """From now on let the code see patches of these attributes, the test's variables and its working folder."""
        patched = self.objects.profile.patched

        def record(path: str, name: str) -> None:
            if (path, name) not in patched:
                patched.append((path, name))

        self._surroundings = Surroundings(watched, record)

    def be_thorough(self) -> None:
        """Keep far more containers in step, at a cost in time."""
        self.callbacks.links.scale = THOROUGH

    def notes(self, *, private_data: bool) -> list[str]:
        """What the student should know about their top-level code. `private_data` leaves out exceptions' texts."""
        return self._starter.notes(self.globals.loaded, private_data=private_data)

    def scratch(self) -> str:
        """The folder in which the code may write."""
        return self._running().scratch

    def can_write(self, path: Any) -> bool:
        """Whether this is the path of something whose content the code decides."""
        if not isinstance(path, str | bytes | os.PathLike):
            return False
        place = os.path.realpath(os.fsdecode(path))
        return any(lies_in(each, place) for each in self.writable)

    def close(self) -> None:
        """End the child. The student's objects then answer nothing, since looking at a result must not run code."""
        with self._one_call:
            self._closed = True
            self._end_child()
            if self._waiting.has_waited:
                self.note_real_time()

    def note_real_time(self) -> None:
        """In the reference's run, record that time passing is part of the exercise, so that others may really wait."""
        self.may(_WAIT)

    @contextlib.contextmanager
    def silent(self) -> Iterator[None]:
        """Within this block the student's objects answer nothing, as after `close`."""
        before, self._closed = self._closed, True
        try:
            yield
        finally:
            self._closed = before

    def restart(self) -> None:
        """End the child, so that the next operation has a new one."""
        with self._one_call:
            self._end_child()

    def stop(self, incident: Incident) -> NoReturn:
        """End the test with this incident, which counts even if the test catches the exception."""
        self.trace.stop = self.trace.stop or incident
        raise Stop(incident)

    def load(self) -> None:
        """Run the student's top-level code now. If it can't be loaded, each check that needs it will say so."""
        with contextlib.suppress(Stop):
            self._running()
        if self.trace.lost:
            raise self.trace.lost

    def operate(self, handle: Any, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """Do something to a student's object, and return the result or raise its exception."""
        if thread := current_thread():
            return thread.hand_back(lambda: self.operate(handle, operation, *args, **kwargs))
        if operation in RESTRICTED and (self._closed or not self.objects.may_operate(handle._remote, operation, args)):
            return NotImplemented
        with self._one_call:
            if self._surroundings:
                return self._unpatched(lambda: self._operate(handle, operation, args, kwargs))
            return self._operate(handle, operation, args, kwargs)

    def confined(self, action: Callable[[], T]) -> T:
        """Call one of the test's functions for the code, with no more rights than the code has."""
        if not (process := self._process):
            raise EOFError
        self._thread = thread = self._thread or ConfinedThread(process, SLEEP_FACTOR * self._job.seconds)
        folder = self._changes.folder if self._changes else ""
        variables = {name: value for name, value in self._changes.environment if value} if self._changes else {}
        if self._surroundings:
            self._surroundings.restore()
        try:
            return thread.run(action, folder or process.scratch, variables)
        finally:
            if self._surroundings:
                self._surroundings.lift()

    def send_changes(self) -> None:
        """Send the child the containers that both sides hold, and that the test has changed."""
        for number, content in self.callbacks.links.changes():
            self._operate(self.objects.module, "refill", (number, content), {})

    def inquire(self, question: str, *args: Any) -> Any:
        """Ask the child about its copies of the test's values. None if it may not be asked."""
        return None if self._closed or not self._process else self.operate(self.objects.module, question, *args)

    def shows_changed_copies(self) -> bool:
        """Whether to show a test what the code did to its object. Unless the reference needs that, it earns nothing."""
        if self._closed:
            return False
        self.showed_changes = True
        self.mutated_input |= not self.needs_changes
        return self.needs_changes or not self.on_copies

    @property
    def has_shared_values(self) -> bool:
        """Whether the code has kept anything that a test holds too."""
        return self.callbacks.links.were_used or self.copies.has_unfollowed

    def has_diverged(self) -> bool:
        """Whether a container that both sides hold has changed on one side only. Ask after the last case."""
        links = self.callbacks.links
        self.copies.look_at_the_rest()
        return links.were_used and (links.have_diverged() or self.inquire("have_diverged") is True)

    def has_an_equal_pair(self, case: Trace) -> bool:
        """Whether two objects that a finished case took to differ say that they are equal. No verdict may follow."""
        if not case.uncompared or case.stop:
            return False
        trace = self.begin_case()
        for handle, other in case.uncompared:
            with contextlib.suppress(Exception, Stop), self._one_call:
                if self._unpatched(functools.partial(self._operate, handle, "eq", (other,), {})) == (True,):
                    return True
            if trace.lost:
                raise trace.lost
            if trace.stop:
                break
        return False

    def may_change(self, what: str) -> bool:
        """Whether to make a change that the code has made to an object of the test's."""
        if self.may(f"change {what}"):
            return True
        self.mutated_input = True
        return not self.on_copies

    def _note_bytes(self) -> None:
        if self.trace.operations[-1:] and self.trace.operations[-1].operation == "pickle":
            return  # a handle's, which only a child loads
        self.trace.gave_bytes = self.has_given_bytes = True

    def _unpatched(self, action: Callable[[], T]) -> T:
        if not self._surroundings or not self._surroundings.lift():
            return action()
        try:
            return action()
        finally:
            self._surroundings.restore()

    def _operate(self, handle: Any, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self._closed:
            raise TypeError(f"{handle!r} is gone, with the student's process")
        identity = handle._remote
        if identity.root and operation != "original":
            self.trace.used.add(identity.root)
        if operation == "call" and self.globals.is_unwritten(identity):
            self.stop(self._failures.as_in_the_stub(identity.root))
        if identity.root in self._timed_out:
            self.stop(Incident("timeout", f"{identity.root} was not tried again, since it ran out of time before."))
        if operation == "getattr" and args == ("__code__",):
            _offer_sources(self._job)
        process = self._running()
        if self.callbacks.links and operation != "refill":
            self.send_changes()
        if self.copies.at_rest and operation not in ABOUT_COPIES:
            self.copies.send_changes()
        self.objects.require_alive(handle)
        call = Call(display_name(identity.origins[0]), args, kwargs, operation=operation, target=handle)
        call.root = identity.root
        self.trace.add(call)
        if self.on_call and operation == "call":
            self.on_call(call)
        if self.on_operation and operation not in NO_TESTS:
            self.on_operation(call)
        origins = self.objects.result_origins(identity, operation, args)
        request = self._request(identity, operation)
        reply = self._guarded(lambda: self._exchange(process, identity, request, call, origins))
        self.trace.add_output(reply.done, self.objects.error_classes.of_warning)
        if self.shows_logs:
            logs.repeat(reply.done.records)
        if reply.refusal:
            self.stop(Incident("error", f"Your result {reply.refusal}."))
        if reply.done.raised:
            self._raise(reply.done.raised, reply, identity.root, operation)
        call.result, call.returned = self.objects.vet(reply.result, origins), True
        return call.result

    def _request(self, target: Identity, operation: str) -> Do:
        """A request without its arguments."""
        request = Do(operation, target.ref, Packed(), None, self._job.forbidden_in(target.root), _errstate())
        request.wants_exit = operation == "call" and not self.has_secrets
        request.lasting = operation == "patch" or self.importing
        request.keeps_specials = self.keeps_specials
        request.log_levels = logs.log_levels() if self.shows_logs else None
        request.scale = self.callbacks.links.scale
        return request

    def _leave_child(self) -> None:
        self.copies.forget()
        if self._thread:
            self._thread.end()
            self._thread = None

    def _end_child(self) -> None:
        self._leave_child()
        if self._process:
            self._process.release()
            self._process = None

    def _running(self) -> Process:
        """The child, started if need be."""
        if self._process is None:
            if self.trace.lost:  # a test that catches everything must not start child after child
                self.stop(_LOST)
            if self._no_code:
                self.stop(Incident("missing", self._no_code))
            try:
                self._process, loaded = self._guarded(self._starter.start)
            except Stop as stop:
                self.stop(stop.incident)
            self.writable.add(self._process.scratch)
            self.objects.new_generation()
            self.callbacks.links.clear()
            self.globals.learn(loaded)
            self.disk_was_full |= any(raised.errno in _NO_ROOM for _, _, raised in loaded.failures)
            self._guarded(self._renew_budget)
            self.patches.replay(self.objects.is_lost)
        return self._process

    def _renew_budget(self) -> None:
        self._waiting.begin_case()
        if self._process:
            self._process.allow(self._job.seconds)
        if self._thread:
            self._thread.renew_budget()

    def _guarded(self, action: Callable[[], T]) -> T:
        """Turn a broken conversation into an incident, which no test can catch and forget."""
        try:
            try:
                return action()
            except (EOFError, Junk, TimeLimitExceeded) as error:
                self._leave_child()
                process, self._process = self._process, None
                self.stop(incident_of(error, process) if process else self.trace.stop or incidents.from_exit(0))
        except SandboxDied as lost:
            self.trace.lost = lost
            self._end_child()
            self.stop(_LOST)

    def _exchange(self, process: Process, target: Identity, request: Do, call: Call, origins: list[Origin]) -> Reply:
        """Send one request, and serve the code's callbacks until its reply comes."""
        if self._surroundings:
            self._changes = self._surroundings.changes(process.scratch)
            request.surroundings = self._marshaller.pack(tuple(self._changes)) if any(self._changes) else None
        crossing = Crossing(self.callbacks.links)
        request.payload, shared = self._marshaller.pack_arguments(call, crossing)
        request.expects_data = self.objects.expects_data(origins)
        if request.operation not in ABOUT_COPIES:
            request.seed = call.seed = self.next_seed()
        self._waiting.begin_call()
        try:
            process.send(request)
            while isinstance(message := process.receive(), Do):
                answer = self.callbacks.answer(message, functools.partial(self._marshaller.unpack, root=target.root))
                process.send(answer)
                if process is not self._process:
                    raise Junk
        except TimeLimitExceeded:
            if self._job.gives_up:
                self._timed_out.add(target.root)
            raise
        except (EOFError, Junk):
            raise
        except BaseException:
            self._end_child()  # it is still in the middle of the call
            raise
        if not isinstance(message, Done):
            raise Junk
        if request.operation not in ABOUT_COPIES:
            self.copies.note(message.fates or {})
        reply = self._marshaller.unpack_reply(
            message, call, origins, target.root, shared, crossing, on_copies=self.on_copies
        )
        crossing.watch_only(
            message.held,
            lambda number: f"argument of {origins[0]}" if number in crossing.sent else origins[0],
            lasting=request.lasting,
        )
        call.changed, call.exit = reply.changed, message.exit if request.wants_exit else None
        self.mutated_input |= reply.mutated_input
        self.dropped_specials |= message.dropped_specials
        return reply

    def _raise(self, raised: Raised, reply: Reply, root: str, operation: str) -> NoReturn:
        """Raise the code's exception in the test, or stop the test if it must not be caught."""
        self.disk_was_full |= raised.errno in _NO_ROOM
        places = self._failures.places(raised.frames, has_secrets=self.has_secrets)
        if incident := self._failures.forbidden_call(reply.done.forbidden, root, places):
            self.stop(incident)
        incident = incidents.from_exception(raised, places)
        if "builtins.SystemExit" in raised.bases and self.may(f"exit from {root}"):
            args = self._guarded(lambda: self.objects.error_from(reply.result)).args
            raise _with_incident(SystemExit(*args), incident)
        if incident.exception == "StopIteration" and operation != "next" and not self.may(f"stop iterating in {root}"):
            self.stop(incident)  # it would end the test's own `all(map(f, cases))` as if all had passed
        if incident.status == "memory":
            self._end_child()  # what it still holds would fail the next check too
            self.stop(self._failures.with_limit(incident))
        if incident.exception == "NotImplementedError" and not self.objects.profile.leaves_unwritten:
            self.stop(self._failures.not_written(root, places))
        error = self._guarded(lambda: self._marshaller.exception(raised, reply.result))
        if not incident.exception and not isinstance(error, NoException):
            self.stop(incident)
        raise _with_incident(error, incident)


def _offer_sources(job: Job) -> None:
    """Put the student's files where `inspect.getsource` looks for a function's."""
    for module, program in job.programs.items():
        text, name = program.source.text, code_filename(module)
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name


def _with_incident(error: BaseException, incident: Incident) -> BaseException:
    error.__dict__["incident"] = incident
    return error


def _errstate() -> dict[str, str]:
    """Where the test has changed how NumPy treats floating-point errors."""
    modes: Any = np.geterr()
    if modes == _USUAL_ERRSTATE:
        return {}
    return {kind: how for kind, how in modes.items() if how not in (_USUAL_ERRSTATE[kind], "call", "log")}

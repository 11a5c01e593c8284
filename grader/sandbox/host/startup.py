"""Loads a student's code in a child, in spite of top-level statements that hang or crash."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from grader.record import Place
from grader.sandbox.compiling.dependence import Dependence, Key
from grader.sandbox.compiling.program import Program, library_imports, tried_imports
from grader.sandbox.compiling.splitting import MAX_STATEMENTS
from grader.sandbox.host import incidents
from grader.sandbox.host.incidents import Incident, Stop
from grader.sandbox.host.process import Patience, Process, SandboxDied
from grader.sandbox.host.waiting import TimeLimitExceeded, Waiting
from grader.sandbox.protocol import libraries
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import Load, Loaded, Running
from grader.text import shorten

Children = Callable[[frozenset[str]], Process]  # gives a new one, which holds those libraries

JUNK = Incident("error", "Your code wrote junk to the grader's channel.")
TOP_LEVEL_FACTOR = 4  # all the top-level code may take this many times the limit
_IMPORT_SECONDS = 120  # for allowed libraries; not the student's time
# After so many statements were given up, of those that have not finished yet:
_ONLY_NEEDED = 3  # only definitions, and what they need, are run
_ONLY_DEFINITIONS = 6
_GIVE_UP_ALL = 9  # none are
_MAX_NOTES = 6


class Package(Struct):
    """What a job needs to know if its code is a package, which has no main module."""

    modules: list[str]  # that the checks can import; the course names them, and never the student
    folders: list[str]  # the student's modules that are an `__init__.py`
    wanted: list[str]  # what the checks import, in order, each as `module.name`
    root: str  # the course's folder that holds the stub


class Job(Struct):
    """Student code, and what it may use."""

    programs: dict[str, Program]  # the main module first
    seconds: float
    memory_mb: int
    libraries: list[str]
    files: Mapping[str, bytes] = {}
    forbidden: Mapping[str, list[str]] = {}  # by the name of the student's function, or "*"
    functions: list[str] = []  # that the exercise asks for
    gives_up: bool = False  # a function that has run out of time is not called again
    patience: Patience = field(default_factory=Patience)
    package: Package | None = None
    by_cell: bool = False  # it is a notebook, which a `Kernel` runs
    folders: list[str] = []  # the course's, in which the checks find `files`
    also_imports: list[str] = []  # libraries that the checks use in the child

    @property
    def imports(self) -> list[str]:
        """The libraries' modules that the child imports before the student's time begins."""
        return [*library_imports(self.programs.values(), self.libraries), *self.also_imports]

    @property
    def preloaded(self) -> frozenset[str]:
        """The libraries, beyond NumPy, that this code's fork server holds."""
        return libraries.libraries_to_preload(self.imports)

    def forbidden_in(self, function: str) -> list[str]:
        """The calls that one of the student's functions may not make."""
        if not self.forbidden:
            return []
        names = dict.fromkeys((function, function.rpartition(".")[2], "*"))
        return [call for name in names for call in self.forbidden.get(name, ())]


def incident_of(error: Exception, process: Process) -> Incident:
    """End a child that broke off the conversation, and say why it did."""
    if isinstance(error, EOFError):
        return incidents.from_exit(process.exit_code())
    process.release()
    return Incident("timeout", f"Your code {error}.") if isinstance(error, TimeLimitExceeded) else JUNK


def load_request(job: Job) -> Load:
    """The message that gives a child all of a job's code."""
    return Load(
        "" if job.package else next(iter(job.programs)),
        {name: [(each.code, each.risky) for each in program.statements] for name, program in job.programs.items()},
        [],
        job.imports,
        job.libraries,
        dict(job.files),
        job.memory_mb,
        [name for name, program in job.programs.items() if program.source.is_notebook],
        tried_imports(job.programs.values()),
        job.functions,
        packages=job.package.folders if job.package else [],
        by_cell=job.by_cell,
        wanted=job.package.wanted if job.package else [],
    )


def begin(process: Process, load: Load, seconds: float) -> None:
    """Give a new child the code, wait while it imports libraries, and start the student's time."""
    process.allow(_IMPORT_SECONDS)
    try:
        process.send(load)
        ready = process.receive()
    except (EOFError, Junk, TimeLimitExceeded):
        raise SandboxDied("a process of the sandbox failed before any student code ran") from None
    if isinstance(ready, Running) and ready.module:
        raise SandboxDied(f"course.yaml lists the library `{ready.module}`, but importing it in the sandbox fails")
    process.allow(seconds)


class Starter:
    """Starts children for one job, and remembers which statements to leave out."""

    def __init__(self, children: Children, job: Job, on_flood: Callable[[], None], waiting: Waiting) -> None:
        self._waiting = waiting
        self._on_flood = on_flood
        self._children = children
        self._job = job
        self._request = load_request(job)
        self._given_up: dict[Key, Incident] = {}
        self._reached: dict[str, int] = {}  # in each module, the last statement that has begun
        self._refused: list[Key] = []  # a notebook's statements that wanted a file, the network or a process
        self.fatal: Incident | None = None  # why the code can't be loaded at all

    def start(self) -> tuple[Process, Loaded]:
        """Start children until one has loaded the code. Raises Stop if none can."""
        while not self.fatal:
            process = self._children(self._job.preloaded)
            process.on_flood, process.patience = self._on_flood, self._job.patience
            try:
                if loaded := self._load(process):
                    return process, loaded
            except BaseException:
                process.release()
                raise
        raise Stop(self.fatal)

    def notes(self, loaded: Loaded | None, *, private_data: bool) -> list[str]:
        """What the student should know about their top-level code. `private_data` leaves out exceptions' texts."""
        notes = [
            f"{program.surplus}: there are more than {MAX_STATEMENTS:,} top-level statements like this one, "
            "and the rest were left out."
            for program in self._job.programs.values()
            if program.surplus
        ]
        notes += [
            f"{fault.place}: syntax error ({fault.message}). That part was left out."
            for program in self._job.programs.values()
            for fault in program.faults
        ]
        for statement, incident in self._given_up.items():
            notes.append(f"{self._place(*statement)}: this top-level statement was left out. {incident.summary}")
        if len(self._given_up) >= _ONLY_NEEDED:
            notes.append("After that, top-level code that only tries your functions out was not run.")
        for module, index, raised in loaded.failures if loaded else ():
            if place := self._place(module, index):
                incident = incidents.from_exception(raised, [])
                said = incident.summary
                if incident.exception and not private_data:
                    said = f"{shorten(incident.detail, 300).rstrip('.')}. {incidents.advice_on(raised)}".strip()
                notes.append(f"{place}: this top-level statement failed, and the rest went on. {said}")
        notes = list(dict.fromkeys(notes))  # each name of an import fails by itself
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"There were {len(notes) - _MAX_NOTES} more such problems."]
        return notes

    def doubt(self, names: Collection[str]) -> str:
        """Why checks that ask for these globals may fail by our doing, since top-level code was left out; or ""."""
        if self.fatal and self._given_up:
            return f"The top-level code was given up, from {self._place(*next(iter(self._given_up)))} on."
        left_out = [(self._place(*key), self._dependence.set_by(key)) for key in self._left_out() + self._refused]
        left_out += [(each.surplus, each.surplus_names) for each in self._job.programs.values() if each.surplus]
        seen: set[str] = set()
        for place, lost in left_out:
            seen |= (affected := self._dependence.affected_by(lost, seen))
            if missed := sorted(affected.intersection(name.rpartition(".")[2] for name in names)):
                return (
                    f"A check failed, and {missed[0]} depends on top-level code that could not be run here ({place}). "
                    "Run the work yourself, and override the mark."
                )
        return ""

    def failure_to_set(self, name: str, loaded: Loaded | None) -> Incident | None:
        """The incident, if a top-level statement that would have set this variable failed."""
        module, _, variable = name.rpartition(".")
        for key in [(each, index) for each, index, _ in loaded.failures] if loaded else ():
            is_its_module = key[0] == (module or self._request.main)
            if is_its_module and (place := self._place(*key)) and variable in self._dependence.set_by(key):
                return Incident(
                    "error", f"{variable} was never set, since the statement at {place} failed.", "", [place]
                )
        return None

    @cached_property
    def _dependence(self) -> Dependence:
        return Dependence(self._job.programs)

    def _left_out(self) -> list[Key]:
        """The statements that hung or crashed and, if those were many, others that might."""
        left_out = list(self._given_up)
        if len(left_out) >= _ONLY_NEEDED:
            kept = self._dependence.definitions | self._given_up.keys()
            if len(left_out) < _ONLY_DEFINITIONS:
                kept |= self._dependence.needed(self._job.functions)
            for name, program in self._job.programs.items():
                unfinished = range(self._reached.get(name, -1) + 1, len(program.statements))
                left_out += [(name, index) for index in unfinished if (name, index) not in kept]
        return left_out

    def _place(self, module: str, index: int) -> Place | None:
        program = self._job.programs.get(module)
        if program is None or not 0 <= index < len(program.statements):
            return None
        return program.source.place(program.statements[index].line)

    def _load(self, process: Process) -> Loaded | None:
        load = replace(self._request, skip=self._left_out(), real_sleep=self._waiting.real_sleep_left)
        begin(process, load, self._job.seconds)
        process.waiting = self._waiting  # only now, since importing the libraries may wait too
        self._waiting.begin_case()
        running: Key | None = None
        is_cut = len(self._given_up) >= _ONLY_NEEDED
        # What has finished before may take nearly all the time again, and the rest needs some too.
        factor = TOP_LEVEL_FACTOR + 1 if is_cut else TOP_LEVEL_FACTOR
        try:
            while not isinstance(message := process.receive(), Loaded):
                if not isinstance(message, Running) or not self._place(message.module, message.index):
                    raise Junk
                # Each statement has its own time, up to a point: a long notebook must not hold up the class.
                running = message.module, message.index
                if not is_cut:
                    self._reached[message.module] = max(message.index, self._reached.get(message.module, 0))
                process.allow(self._job.seconds, total=factor * self._job.seconds)
                self._waiting.begin_call()
        except (EOFError, Junk, TimeLimitExceeded) as error:
            incident = incident_of(error, process)
            if not running or running in self._given_up or len(self._given_up) >= _GIVE_UP_ALL:
                self.fatal = incident
            else:
                self._given_up[running] = incident
            return None
        self._refused = [
            (module, index)
            for module, index, raised in message.failures
            if self._place(module, index)
            and self._job.programs[module].source.is_notebook
            and incidents.was_denied_access(raised)
        ]
        return message

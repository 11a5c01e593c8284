"""Says where in a student's files a call failed, without letting the place give away a hidden input."""

from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from grader.record import Place
from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.startup import Job
from grader.sandbox.protocol.messages import Frames

_MAX_NAMEABLE_LINES = 500  # in feedback on hidden checks


class Failures:
    """Checks what a child says of a failure against the job's own files, and words the incidents that name a line."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def places(self, frames: Frames, *, has_secrets: bool) -> list[Place]:
        """The frames of a traceback that really are lines of the student's files, and that may be shown."""
        places = [
            program.source.place(line, function)
            for module, line, function in frames
            if (program := self._job.programs.get(module)) and 0 < line <= program.source.text.count("\n") + 1
        ]
        if has_secrets:
            return [place for place in places if (place.file, place.line) in self._nameable_lines]
        return places

    def forbidden_call(self, called: str, function: str, places: list[Place]) -> Incident | None:
        """The incident, if what the child says was called really is forbidden in this function."""
        if called not in self._job.forbidden_in(function):
            return None
        where = f" at {places[-1]}" if places else ""
        return Incident("forbidden", f"{function} may not use {called}, but does{where}.", "", places)

    def with_limit(self, incident: Incident) -> Incident:
        """The same incident. If memory ran out, it also says how much there was."""
        if incident.status != "memory":
            return incident
        return replace(incident, summary=f"{incident.summary} The limit is {self._job.memory_mb} MB.")

    def not_written(self, function: str, places: list[Place]) -> Incident:
        """The incident for a function that raised NotImplementedError, itself or in one that it called."""
        where = f" ({places[-1]})" if places else ""
        state = "uses code that is not written yet" if len(places) > 1 else "is not written yet"
        return Incident("missing", f"{function} {state}{where}.", "", places)

    def as_in_the_stub(self, name: str) -> Incident:
        """The incident for a global that the student has not touched."""
        return Incident("missing", f"{name} is still as in the stub.")

    def syntax_error_in(self, name: str) -> Incident | None:
        """The incident, if a syntax error cost this name its definition."""
        module, _, name = name.rpartition(".")
        for program in sorted(self._job.programs.values(), key=lambda each: each.name != module):
            for fault in program.faults:
                if name in fault.names:
                    summary = f"{name} has a syntax error at {fault.place}: {fault.message}."
                    return Incident("error", summary, "", [fault.place])
        return None

    def not_defined(self, name: str) -> Incident:
        """The incident for a global that the student's code lacks."""
        module, _, name = name.rpartition(".")
        if not module:
            return Incident("missing", f"Your file doesn't define {name}.")
        if program := self._job.programs.get(module):
            return Incident("missing", f"{program.source.file} doesn't define {name}.")
        return Incident("missing", f"There is no file for the module {module}, which should have {name}.")

    @cached_property
    def _nameable_lines(self) -> set[tuple[str, int]]:
        """The lines that may be named. Code can claim any line that it likes, so there must be few to choose from."""
        sources = [program.source for program in self._job.programs.values()]
        lines = ((each.file, n) for each in sources for n, line in enumerate(each.text.split("\n"), 1) if line.strip())
        found = set(islice(lines, _MAX_NAMEABLE_LINES + 1))
        return found if len(found) <= _MAX_NAMEABLE_LINES else set()

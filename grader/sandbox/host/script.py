"""Runs a job's main module as a script in a child, and gathers what it prints and plots."""

import ast
import marshal

from grader.sandbox.host import incidents, png
from grader.sandbox.host.failures import Failures
from grader.sandbox.host.incidents import Incident
from grader.sandbox.host.process import Process
from grader.sandbox.host.startup import TOP_LEVEL_FACTOR, Children, Job, begin, incident_of, load_request
from grader.sandbox.host.waiting import TimeLimitExceeded
from grader.sandbox.protocol.channel import Junk
from grader.sandbox.protocol.messages import (
    MAX_PLOTS,
    MAX_PRINTED,
    Busy,
    Ended,
    Frames,
    Load,
    Plotted,
    Printed,
    Raised,
)
from grader.script_run import ScriptRun
from grader.text import shorten


def run_script(children: Children, job: Job) -> ScriptRun:
    """Run the script to its end, its first error or a limit."""
    load, shown = _request(job), _Shown()
    process = children(job.preloaded)
    process.patience = job.patience
    try:
        begin(process, load, load.script_seconds)
        raised = shown.gather(process)
        incident, frames = (_incident(raised), raised.frames) if raised else (None, [])
    except (EOFError, Junk, TimeLimitExceeded) as error:
        incident, frames = incident_of(error, process), shown.busy_at
    finally:
        process.release()
    run = ScriptRun(shown.text(), shown.plots)
    if incident:
        failures = Failures(job)
        run.error = failures.with_limit(incident).summary
        run.traceback = failures.places(frames, has_secrets=False)
    return run


def _request(job: Job) -> Load:
    load = load_request(job)
    load.script_seconds = TOP_LEVEL_FACTOR * job.seconds
    for name, program in job.programs.items():
        if program.faults or program.surplus:  # nothing is left out here, so the child compiles the file as it is
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if program.source.is_notebook else 0
            load.modules[name] = [(marshal.dumps((program.source.text, 1, flags)), True)]
    return load


def _incident(raised: Raised) -> Incident:
    """Word an exception as Python does. A script has seen no hidden input, so its own text may be shown."""
    incident = incidents.from_exception(raised, [])
    if incident.status != "memory":
        said = shorten(incidents.quoted(raised), 2000).removesuffix(": ")
        incident.summary = "\n".join(filter(None, [said, incidents.advice_on(raised)]))
    return incident


class _Shown:
    """What a script has printed and plotted so far, up to the limits."""

    def __init__(self) -> None:
        self.plots: list[bytes] = []
        self.busy_at: Frames = []
        self._printed = bytearray()
        self._plots_left_out = 0

    def gather(self, process: Process) -> Raised | None:
        """Take the child's messages until the script ends, and return its exception."""
        while True:
            match process.receive():
                case Printed(data):
                    self._printed += data[: MAX_PRINTED + 1 - len(self._printed)]
                case Plotted(data) if len(self.plots) < MAX_PLOTS and png.is_png(data):
                    self.plots.append(data)
                case Plotted():
                    self._plots_left_out += 1
                case Busy(frames):
                    self.busy_at = frames
                case Ended(raised):
                    return raised
                case _:
                    raise Junk

    def text(self) -> str:
        """What was printed, and then what was left out."""
        text = incidents.portable(self._printed[:MAX_PRINTED].decode(errors="replace"))
        if len(self._printed) > MAX_PRINTED:
            text += f"\n[Only the first {MAX_PRINTED >> 10} kB of what was printed are shown.]\n"
        if self._plots_left_out:
            text += (
                f"\n[Plots left out: {self._plots_left_out}. "
                f"At most {MAX_PLOTS} are shown, each a PNG of up to {png.MAX_BYTES >> 20} MB.]\n"
            )
        return text

"""Run student code in other processes, and let only plain data come back. It knows nothing of exercises.

A fork server holds the libraries and never sees a check or a submission. Each child confines itself and only
then receives code. From that moment everything that it sends is hostile input.

Other packages import only the names listed here. Each loads on first use, since the guest must not hold the host's
code, and `warm_up` must be quicker to import than NumPy.
"""

import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.sandbox.compiling.program import Program, library_imports
    from grader.sandbox.guest.describing import MAX_PRINTED, clean
    from grader.sandbox.guest.forbidden import GROUPS, expand_forbidden
    from grader.sandbox.host.forkserver_client import ForkServerClient
    from grader.sandbox.host.handles import Handle, ReferenceProfile, student_module
    from grader.sandbox.host.incidents import Incident, Stop, portable
    from grader.sandbox.host.launch import CAN_FORK, prefetch, warm_up
    from grader.sandbox.host.probe import probe
    from grader.sandbox.host.process import SandboxDied
    from grader.sandbox.host.remote import Call, Remote, Trace
    from grader.sandbox.host.scratch import remove_tree, scratch_prefix
    from grader.sandbox.host.startup import Job
    from grader.sandbox.installation import PACKAGE, import_path, installed_releases, is_installed
    from grader.sandbox.linux.readable import confinement
    from grader.sandbox.protocol.libraries import import_quietly, importable_modules, libraries_to_preload, top_module
    from grader.sandbox.protocol.seeding import fix_randomness

_MODULES = {
    "compiling.program": ("Program", "library_imports"),
    "guest.describing": ("MAX_PRINTED", "clean"),
    "guest.forbidden": ("GROUPS", "expand_forbidden"),
    "host.forkserver_client": ("ForkServerClient",),
    "host.handles": ("Handle", "ReferenceProfile", "student_module"),
    "host.incidents": ("Incident", "Stop", "portable"),
    "host.launch": ("CAN_FORK", "prefetch", "warm_up"),
    "host.probe": ("probe",),
    "host.process": ("SandboxDied",),
    "host.remote": ("Call", "Remote", "Trace"),
    "host.scratch": ("remove_tree", "scratch_prefix"),
    "host.startup": ("Job",),
    "installation": ("PACKAGE", "import_path", "installed_releases", "is_installed"),
    "linux.readable": ("confinement",),
    "protocol.libraries": ("import_quietly", "importable_modules", "libraries_to_preload", "top_module"),
    "protocol.seeding": ("fix_randomness",),
}
__all__ = [
    "CAN_FORK",
    "GROUPS",
    "MAX_PRINTED",
    "PACKAGE",
    "Call",
    "ForkServerClient",
    "Handle",
    "Incident",
    "Job",
    "Program",
    "ReferenceProfile",
    "Remote",
    "SandboxDied",
    "Stop",
    "Trace",
    "clean",
    "confinement",
    "expand_forbidden",
    "fix_randomness",
    "import_path",
    "import_quietly",
    "importable_modules",
    "installed_releases",
    "is_installed",
    "libraries_to_preload",
    "library_imports",
    "portable",
    "prefetch",
    "probe",
    "remove_tree",
    "scratch_prefix",
    "student_module",
    "top_module",
    "warm_up",
]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

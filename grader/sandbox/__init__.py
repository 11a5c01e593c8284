"""Run student code in other processes, and let only plain data come back. It knows nothing of exercises.

A fork server holds the libraries and never sees a check or a submission. Each child confines itself and only
then receives code. From that moment everything that it sends is hostile input.

    host/       runs in the judge: starts children, limits them and calls into them
    guest/      runs in the fork server and the child; it and host/ never import each other
    protocol/   what those two share
    compiling/  a student's source as top-level statements
    linux/      Landlock and seccomp

The imports below are the export list: other packages use only these names. Each loads on first use, since the guest
must not hold the host's code, and `warm_up` must be quicker to import than NumPy.
"""

# mypy: implicit-reexport
# ruff: noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.machine import CAN_FORK
    from grader.sandbox.compiling.program import Program, library_imports
    from grader.sandbox.guest.inline_plots import close_figures, show_inline
    from grader.sandbox.guest.stand_ins import SHOWING, get_ipython
    from grader.sandbox.host.classes import is_subclass
    from grader.sandbox.host.forkserver_client import ForkServerClient, NoSandbox
    from grader.sandbox.host.globals import Absent
    from grader.sandbox.host.handles import Handle, librarys_class
    from grader.sandbox.host.incidents import Incident, Stop, portable
    from grader.sandbox.host.kernel import Kernel
    from grader.sandbox.host.launch import prefetch, warm_up
    from grader.sandbox.host.modules import student_module
    from grader.sandbox.host.objects import is_handle
    from grader.sandbox.host.patches import Attribute, attributes_at, path_of
    from grader.sandbox.host.probe import probe
    from grader.sandbox.host.process import OutOfPatience, Patience, SandboxDied
    from grader.sandbox.host.profile import CellProfile, ReferenceProfile
    from grader.sandbox.host.remote import Remote
    from grader.sandbox.host.script import run_script
    from grader.sandbox.host.startup import Job, Package
    from grader.sandbox.host.trace import Call, Trace
    from grader.sandbox.installation import PACKAGE, import_path, installed_releases, is_installed
    from grader.sandbox.linux.readable import confinement, require_apart
    from grader.sandbox.protocol.forbidden import GROUPS, expand_forbidden
    from grader.sandbox.protocol.libraries import import_quietly, importable_modules, top_module
    from grader.sandbox.protocol.messages import MAX_PRINTED, clean
    from grader.sandbox.protocol.plain import pack_plain, unpack_plain
    from grader.sandbox.protocol.scratch import remove_tree, scratch_prefix
    from grader.sandbox.protocol.seeding import GlobalGenerators, fix_randomness
else:
    _MODULE_OF = {}

    def __getattr__(name):
        """Do the import above that gives this name. It is read from this file, so that there is only one list."""
        import ast
        import importlib

        if not _MODULE_OF:
            exports = ast.parse(__loader__.get_source(__name__)).body[-1].body
            _MODULE_OF.update({alias.name: line.module for line in exports for alias in line.names})
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(_MODULE_OF[name]), name)

"""Takes away a child's access to files, the network and other processes. Needs neither root nor Docker.

The server restricts itself once with the long list of what is readable. Each child adds a short second layer
that leaves it one scratch folder and its own `/proc` entry, drops its capabilities and loads the seccomp filter.
"""

import ctypes
import os
import resource
import signal
import struct

from landlock import FSAccess, LandlockError, Ruleset, landlock_abi_version

from grader.sandbox import syscalls
from grader.sandbox.messages import Confinement

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_FIRST_SPARE_UID = 1 << 30  # plus the child's process id, so no two live children share one
_LIMITS = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 64 << 20, resource.RLIMIT_NOFILE: 256}

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset = _libc.prctl, _libc.capset
_prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong]


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Jail:
    """Made in the server, which it restricts; entered by each child. Raises OSError if the system can't confine."""

    def __init__(self, confinement: Confinement, scratch_root: str) -> None:
        self._filter = syscalls.compile_filter()
        self._has_landlock = _has_landlock()
        if not self._has_landlock:
            if os.geteuid() != 0 or not confinement.required:
                raise OSError("this kernel has no Landlock (Linux 5.13 and later), and the grader is not root")
            os.chmod(scratch_root, 0o711)
            return
        # As plain numbers, since arithmetic on flags is slow in a fresh fork.
        self._everything = int(FSAccess.all())
        links = FSAccess.MAKE_SYM | FSAccess.MAKE_FIFO | FSAccess.MAKE_SOCK | FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK
        self._write = int(FSAccess.all() & ~links & ~FSAccess.EXECUTE)  # the judge may open what lies in scratch
        self._null = int(FSAccess.all_file() & ~FSAccess.EXECUTE)
        self._roots = [(path, _read_access(path)) for path in confinement.roots]
        self._restrict(
            [
                *((path, _read_access(path)) for path in [*confinement.readable, "/proc"]),
                *((path, int(FSAccess.READ_DIR)) for path in confinement.listable),
                (scratch_root, self._write),
                (os.path.dirname(scratch_root), int(FSAccess.REMOVE_DIR)),  # to remove that root; children lose this
            ]
        )

    def enter(self, scratch: str) -> None:
        for limit, value in _LIMITS.items():
            resource.setrlimit(limit, (value, value))
        os.umask(0o077)
        if self._has_landlock:
            self._restrict([*self._roots, ("/proc/self", _READ), (scratch, self._write)])
        else:
            _become_nobody(scratch)
        _check(_capset(struct.pack("=Ii", _CAPABILITY_VERSION_3, 0), bytes(24)))
        die_with_parent()  # a change of user forgets it
        program = syscalls.for_process(self._filter, os.getpid())
        _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0))
        loadable = _FilterProgram(len(program) // 8, program)
        _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(loadable), 0, 0))

    def _restrict(self, rules: list[tuple[str, int]]) -> None:
        ctypes.set_errno(0)  # the library takes any leftover error number for a failure
        ruleset = Ruleset(self._everything)
        for path, access in [*rules, (os.devnull, self._null)]:
            try:
                ruleset.allow(path, rules=access)
            except FileNotFoundError:
                continue
        ruleset.apply()
        os.close(ruleset._fd)


def die_with_parent() -> None:
    _check(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0))


_READ = int(FSAccess.READ_FILE | FSAccess.READ_DIR)


def _read_access(path: str) -> int:
    return _READ if os.path.isdir(path) else int(FSAccess.READ_FILE)


def _has_landlock() -> bool:
    ctypes.set_errno(0)
    try:
        return bool(landlock_abi_version() >= 1)
    except LandlockError:
        return False


def _become_nobody(scratch: str) -> None:
    uid = _FIRST_SPARE_UID + os.getpid()
    os.chown(scratch, uid, uid)
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

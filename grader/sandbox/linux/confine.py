"""Takes away a child's access to files, the network and other processes. Needs neither root nor Docker.

The server restricts itself once with the long list of what is readable. Each child adds a short second layer
that leaves it one scratch folder and its own `/proc` entry, drops its capabilities and loads the seccomp filter.
Whatever can be is worked out in the server, because each line is ten times slower in a fresh fork.

Landlock, capabilities and seccomp all bind a thread, so `confine_thread` can give one of the judge's the same rights.
"""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import stat
import struct
import sys
from collections.abc import Iterable

from grader.sandbox.protocol.messages import Confinement

PID_MARK = 0x5EC0_1D00  # stands for the child's id in the compiled seccomp filter

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # Landlock's calls, the same on every processor
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_RIGHTS_BY_VERSION = {1: 13, 2: 14}  # how many there are; from version 3 we handle 15
_READ = _READ_FILE | _READ_DIR
_USE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
# No links or devices, since the judge may open what lies in scratch.
_USE_FOLDER = _USE_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06  # BPF's instructions
_FIRST_ARGUMENT = 16 if sys.byteorder == "little" else 20  # where a filter finds its low half
_ALLOW, _BAD_DESCRIPTOR = 0x7FFF_0000, 0x5_0000 | errno.EBADF
_NO_CAPABILITIES = struct.pack("=Ii", 0x20080522, 0), bytes(24)
_FIRST_SPARE_UID = 1 << 30  # plus the child's process id, so no two live children share one
_LIMITS = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: 64 << 20, resource.RLIMIT_NOFILE: 256}

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset, _syscall = _libc.prctl, _libc.capset, _libc.syscall
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_syscall.argtypes = [ctypes.c_long, ctypes.c_void_p, ctypes.c_long, ctypes.c_void_p, ctypes.c_long]


class Jail:
    """Restricts the server that makes it, and confines each child that enters it.

    Raises OSError if the system can't confine.
    """

    def __init__(self, confinement: Confinement, scratch_root: str) -> None:
        self._filter, self._program = _program(confinement.syscall_filter)
        mark = struct.pack("=I", PID_MARK)
        self._pid_places = [at for at in range(4, len(self._filter), 8) if self._filter.raw[at : at + 4] == mark]
        self._handled = _handled_rights()
        if not self._handled and (os.geteuid() != 0 or not confinement.required):
            raise OSError("this kernel has no Landlock (Linux 5.13 and later), and the grader is not root")
        _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        if self._handled:
            self._restrict_server(confinement, scratch_root)
        else:
            os.chmod(scratch_root, 0o711)
        os.umask(0o077)
        for limit, value in _LIMITS.items():
            lowest = min(each for each in (value, resource.getrlimit(limit)[1]) if each >= 0)
            resource.setrlimit(limit, (lowest, lowest))

    def enter(self, scratch: str) -> None:
        """Confine this process for good, leaving it one folder to write in."""
        pid = os.getpid()
        if self._handled:
            ruleset = _new_ruleset(self._handled)
            own = _rule("/proc/self", _READ & self._handled), _rule(scratch, _USE_FOLDER & self._handled)
            for rule in (*self._common_rules, *own):
                _check(_syscall(_ADD_RULE, ruleset, 1, rule, 0))
            _check(_syscall(_RESTRICT_SELF, ruleset, 0, 0, 0))
        else:
            _become_spare_user(scratch, _FIRST_SPARE_UID + pid)
        _check(_capset(*_NO_CAPABILITIES))
        _check(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))  # after the change of user, which forgets it
        for at in self._pid_places:
            struct.pack_into("=I", self._filter, at, pid)
        _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._program), 0, 0))

    def _restrict_server(self, confinement: Confinement, scratch_root: str) -> None:
        own = [
            ("/proc", _READ),
            (scratch_root, _USE_FOLDER),
            (os.path.dirname(scratch_root), _REMOVE_DIR),  # to remove that root; children lose this
        ]
        _restrict(confinement, own, self._handled)
        roots = [_rule(path, _read_access(path)) for path in confinement.roots]
        self._common_rules = [*roots, _rule(os.devnull, _USE_FILE & self._handled)]


def confine_thread(confinement: Confinement, scratch: str, child: int) -> None:
    """Leave the calling thread, for good, no more rights than the child with this process id has.

    It also loses the use of the process's pipes and sockets, which a child never had.
    """
    channels = _channels()
    _check(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    if handled := _handled_rights():
        _restrict(confinement, [(scratch, _USE_FOLDER)], handled)
    else:
        os.setgroups([])
        for become in (_libc.setfsgid, _libc.setfsuid):  # unlike `setuid`, these change only this thread
            become(_FIRST_SPARE_UID + child)
            if become(-1) != _FIRST_SPARE_UID + child:
                raise OSError("a thread can't take the child's user id")
    _check(_capset(*_NO_CAPABILITIES))
    # PID_MARK stays in the child's filter. No process has that id, so the thread can signal none.
    for rules in (_filter_against(channels), confinement.syscall_filter):
        _instructions, program = _program(rules)
        _check(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0))


def _channels() -> list[int]:
    """This process's pipes and sockets, beyond the standard three."""
    found = []
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        with contextlib.suppress(OSError):  # the listing's own is closed by now
            if descriptor > 2 and stat.S_IFMT(os.fstat(descriptor).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK):
                found.append(descriptor)
    return found


def _filter_against(descriptors: Iterable[int]) -> bytes:
    """A seccomp filter that fails every call whose first argument is one of these."""
    instruction = struct.Struct("=HBBI").pack
    refusals = (
        instruction(_JUMP_IF_EQUAL, 0, 1, each) + instruction(_RETURN, 0, 0, _BAD_DESCRIPTOR) for each in descriptors
    )
    return b"".join([instruction(_LOAD, 0, 0, _FIRST_ARGUMENT), *refusals, instruction(_RETURN, 0, 0, _ALLOW)])


def _program(rules: bytes) -> tuple["ctypes.Array[ctypes.c_char]", "ctypes.Array[ctypes.c_char]"]:
    """A filter's instructions, and the structure that points at them. Keep the first while the second is in use."""
    instructions = ctypes.create_string_buffer(rules, len(rules))
    return instructions, ctypes.create_string_buffer(struct.pack("HP", len(rules) // 8, ctypes.addressof(instructions)))


def _handled_rights() -> int:
    """The rights that this kernel's Landlock can take away; none if there is no Landlock."""
    version: int = _syscall(_CREATE_RULESET, None, 0, 1, 0)
    return (1 << _RIGHTS_BY_VERSION.get(version, 15)) - 1 if version > 0 else 0


def _restrict(confinement: Confinement, more: list[tuple[str, int]], handled: int) -> None:
    """Leave the calling thread what is readable, and these further paths with their rights."""
    ruleset = _new_ruleset(handled)
    for path, access in [
        *((path, _read_access(path)) for path in confinement.readable),
        *((path, _READ_DIR) for path in confinement.listable),
        (os.devnull, _USE_FILE),
        *more,
    ]:
        with contextlib.suppress(FileNotFoundError):
            rule = _rule(path, access & handled)
            _check(_syscall(_ADD_RULE, ruleset, 1, rule, 0))
            os.close(struct.unpack("=Qi", rule)[1])
    _check(_syscall(_RESTRICT_SELF, ruleset, 0, 0, 0))
    os.close(ruleset)


def _new_ruleset(handled: int) -> int:
    return _check(_syscall(_CREATE_RULESET, struct.pack("=Q", handled), 8, 0, 0))


def _rule(path: str, access: int) -> bytes:
    """Pack a Landlock rule. It holds a descriptor, which a child closes with all its others."""
    return struct.pack("=Qi", access, os.open(path, os.O_PATH))


def _read_access(path: str) -> int:
    return _READ if os.path.isdir(path) else _READ_FILE


def _become_spare_user(scratch: str, uid: int) -> None:
    os.chown(scratch, uid, uid)
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)


def _check(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result

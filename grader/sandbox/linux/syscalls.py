"""The seccomp allow-list, which each child loads."""

import errno
import os
import signal
import tempfile

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

from grader.sandbox.linux.confine import PID_MARK

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3 pipe pipe2
    fstat stat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate sendfile fadvise64
    mmap munmap mremap mprotect madvise brk msync mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu restart_syscall exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid gettid getppid getuid geteuid getgid getegid getgroups uname sysinfo getrandom
"""
# Landlock leaves these open, and copying a file calls them, so they succeed and do nothing.
_WITHOUT_EFFECT = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat umask
    setxattr lsetxattr fsetxattr listxattr llistxattr flistxattr flock fsync fdatasync sched_setaffinity
"""
# The error numbers tell the judge what was tried.
_NO_NETWORK = "socket socketpair"
_NEWER_FORMS = "clone3 openat2 copy_file_range"  # their arguments can't be inspected; libc falls back

_CLONE_THREAD = 0x10000
_FCNTL = (0, 1, 2, 3, 4, 1030)  # duplicate, and get or set flags; F_SETOWN could signal another process
_IOCTL = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)  # is it a terminal; blocking; close on exec
_RLIMIT_STACK, _RLIMIT_AS = 3, 9
# Not SIGKILL: a child that dies of it was killed from outside, and that must cost no mark.
_OWN_SIGNALS = (0, signal.SIGINT, signal.SIGABRT, signal.SIGSEGV, signal.SIGALRM, signal.SIGTERM, signal.SIGUSR1)


def compile_filter() -> bytes:
    """Compile the filter to BPF, with PID_MARK where the child's id goes."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)  # a tree, not a list: loading it tries every call

    def add(action: int, names: str, *conditions: Arg) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # not every processor has every call
                rules.add_rule(action, name, *conditions)

    add(seccomp.ALLOW, _ALLOWED)
    add(seccomp.ERRNO(0), _WITHOUT_EFFECT)
    add(seccomp.ERRNO(errno.ENETDOWN), _NO_NETWORK)
    add(seccomp.ERRNO(errno.ENOSYS), _NEWER_FORMS)
    add(seccomp.ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file be emptied by opening it read-only with O_TRUNC.
        add(seccomp.ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(seccomp.ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in _FCNTL:
        add(seccomp.ALLOW, "fcntl", Arg(1, EQ, command))
    for request in _IOCTL:
        add(seccomp.ALLOW, "ioctl", Arg(1, EQ, request))
    add(seccomp.ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for limit in (_RLIMIT_STACK, _RLIMIT_AS):
        add(seccomp.ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(1, EQ, limit))
    for number in _OWN_SIGNALS:
        add(seccomp.ALLOW, "kill", Arg(0, EQ, PID_MARK), Arg(1, EQ, number))
        add(seccomp.ALLOW, "tgkill", Arg(0, EQ, PID_MARK), Arg(2, EQ, number))
    with tempfile.TemporaryFile() as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()

"""Run a command as if the kernel had no Landlock: python tests/no_landlock.py COMMAND..."""

import errno
import os
import sys

import pyseccomp

LANDLOCK_CALLS = (444, 445, 446)

if __name__ == "__main__":
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in LANDLOCK_CALLS:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    rules.load()
    os.execvp(sys.argv[1], sys.argv[1:])

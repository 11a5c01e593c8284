"""Let checks hand student code the files that they make with `tempfile`.

Those are private as a rule. They are made in the student's folder only if the reference is given one, and fails
without it.
"""

import contextlib
import os
import tempfile

from grader.sandbox import Call, ReferenceProfile, Remote, Stop

_LIBERTY = "use the checks' temporary files"


def has_path_in(folder: str, call: Call) -> bool:
    """Whether a call is given a path in this folder."""
    paths = (each for each in (*call.args, *call.kwargs.values()) if issubclass(type(each), str | os.PathLike))
    return any(str(each).startswith(folder + os.sep) for each in paths)


def needs_temporary_files(profile: ReferenceProfile | None) -> bool:
    """Whether the reference had to be given them."""
    return profile is not None and _LIBERTY in profile.liberties


def share_temporary_files(remote: Remote) -> None:
    """Have `tempfile` use the folder of the student's present process. Only for a process that is thrown away."""
    remote.may(_LIBERTY)
    with contextlib.suppress(Stop):  # there is no code to run, which each check will say
        scratch = remote.scratch()
        if os.path.dirname(tempfile.gettempdir()) != scratch or not os.path.isdir(tempfile.gettempdir()):
            tempfile.tempdir = tempfile.mkdtemp(dir=scratch)
            os.chmod(tempfile.tempdir, 0o777)  # the child may be another user; the folder around it is private

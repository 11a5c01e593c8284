"""What checks share with student code only if the reference fails without it: files, and objects that pass for data.

The reference's run is then repeated with these permissions, and its profile grants them to every other run.
"""

import contextlib
import os
import tempfile
from collections.abc import Collection

from grader.sandbox import Call, Remote, Stop

TEMPORARY_FILES = "use the checks' temporary files"
WORKING_FOLDER = "work in the checks' folder"
SPECIAL_METHODS = "add special methods to a built-in type"


def has_path_in(folder: str, call: Call) -> bool:
    """Whether a call is given a path in this folder."""
    paths = (each for each in (*call.args, *call.kwargs.values()) if issubclass(type(each), str | os.PathLike))
    return any(str(each).startswith(folder + os.sep) for each in paths)


class SharedFolders:
    """Has the checks keep their files inside the student's folder, as far as `permissions` say."""

    def __init__(self, remote: Remote, permissions: Collection[str]) -> None:
        self._remote = remote
        self._permissions = [each for each in (TEMPORARY_FILES, WORKING_FOLDER) if each in permissions]
        self._folders: dict[str, str] = {}

    def renew(self) -> None:
        """Make the folders in the student's present process, unless they are there."""
        for permission in self._permissions:
            with contextlib.suppress(Stop):  # there is no code to run, which each check will say
                self._renew(permission, self._remote.scratch())

    def _renew(self, permission: str, scratch: str) -> None:
        folder = self._folders.get(permission, "")
        if os.path.dirname(folder) == scratch and os.path.isdir(folder):
            return
        folder = self._folders[permission] = tempfile.mkdtemp(dir=scratch)
        os.chmod(folder, 0o777)  # the child may be another user; the folder around it is private
        if permission == WORKING_FOLDER:
            os.chdir(folder)
        else:
            tempfile.tempdir = folder  # checks that import it run in a process that is thrown away

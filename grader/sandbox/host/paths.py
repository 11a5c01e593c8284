"""The paths that student code returns. The judge follows one only to where the code could have gone itself."""

import errno
import os
from functools import lru_cache
from pathlib import Path

from grader.sandbox.host.patches import folder_within

_Native: type[Path] = type(Path())


@lru_cache(maxsize=16)
def path_class(scratch: str) -> type[Path]:
    """The class of the paths that come from a child with this folder. The paths made from one have it too."""

    def within_scratch(self: Path) -> str:
        place = os.path.normpath(os.path.join(folder_within(scratch) or scratch, str(self)))
        if not (os.path.realpath(place) + os.sep).startswith(os.path.realpath(scratch) + os.sep):
            raise PermissionError(errno.EACCES, "A path from student code must lie in its folder", str(self))
        return place

    return type(_Native.__name__, (_Native,), {"__fspath__": within_scratch, "__module__": "pathlib", "__slots__": ()})

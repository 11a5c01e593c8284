"""Works out what student code may read: the Python installation, less every secret that lies inside it."""

import os
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.errors import UserError
from grader.sandbox.installation import PACKAGE, import_path
from grader.sandbox.protocol.messages import Confinement

_SYSTEM = """
    /usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache /dev/urandom /usr/share/zoneinfo /usr/share/fonts
    /sys/devices/system/cpu /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us
    /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""


def confinement(secrets: Iterable[Path], *, required: bool) -> Confinement:
    """Work out what children may read, so that none of these secrets is among it."""
    hidden = {os.path.realpath(each) for each in [*map(str, secrets), str(PACKAGE)]}
    # The base interpreter's packages lie inside its standard library, even if this environment doesn't use them.
    for folder in [*import_path(), *map(os.path.realpath, site.getsitepackages([sys.base_prefix]))]:
        hidden.update(_courses_in(folder))
        hidden.update(
            path for name in ("grader", "exercises", "solutions") if os.path.isdir(path := f"{folder}/{name}")
        )
    pythons_own = [os.path.join(sys.base_prefix, name) for name in ("lib", "share/zoneinfo")]  # conda has its own zones
    wanted = [*import_path(), *pythons_own, *_SYSTEM.split()]
    places = list(dict.fromkeys(os.path.realpath(each) for each in wanted if os.path.exists(each)))
    roots = [place for place in places if not any(place.startswith(other + os.sep) for other in places)]
    readable = list(dict.fromkeys(each for place in places for each in _without(place, hidden)))
    return Confinement(roots, readable, import_path(), required)


def require_apart(secrets: Iterable[Path], confined: Confinement) -> None:
    """Raise UserError if a secret lies where children import from.

    They could list its names there, and read all of it if it is made after they have been confined.
    """
    for secret in secrets:
        if root := next((root for root in confined.roots if secret.resolve().is_relative_to(root)), None):
            raise UserError(
                f"{secret} can't be hidden from student code, which must read {root} to import Python's libraries. "
                "Move it out of that folder."
            )


def _courses_in(folder: str) -> list[str]:
    try:
        paths = [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []
    return [path for path in paths if os.access(f"{path}/exercises/course.yaml", os.F_OK)]


def _without(place: str, hidden: set[str]) -> Iterator[str]:
    """The paths that cover a folder but for its secrets. Landlock can only allow, so it must be given the rest."""
    if not any(secret.startswith(place + os.sep) and os.path.lexists(secret) for secret in hidden):
        yield place
        return
    for entry in os.scandir(place):
        if entry.path not in hidden and not entry.is_symlink():
            yield from _without(entry.path, hidden) if entry.is_dir() else [entry.path]

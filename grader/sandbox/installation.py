"""Where Python, its libraries and this package lie."""

import os
import site
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


@cache
def import_path() -> list[str]:
    """The entries of sys.path that hold the standard library or installed packages, and so no checkout or course."""
    known = {os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()}
    known = set(map(os.path.realpath, known))

    def holds_packages(folder: str) -> bool:
        if folder in known or os.path.basename(folder) in ("lib-dynload", "DLLs"):
            return True
        return any(Path(folder).glob("*.dist-info"))  # as `pip install --target` leaves it

    folders = dict.fromkeys(os.path.realpath(each) for each in sys.path if os.path.isdir(each))
    return [folder for folder in folders if holds_packages(folder)]


def is_installed(module: str) -> bool:
    """Whether the sandbox can find a top-level module."""
    return module in sys.stdlib_module_names or PathFinder.find_spec(module, import_path()) is not None


def installed_releases() -> list[str]:
    """Each installed distribution's name and version, read from its folder's name."""
    return sorted({name for folder in import_path() for name in os.listdir(folder) if name.endswith("-info")})

"""Calls the check functions on each submission, in one warm process: floor.py [--fork] CHECKS FOLDER...

With --fork, each submission but the first gets a fork of that process, and no other isolation.
"""

import contextlib
import gc
import os
import sys
from pathlib import Path
from types import CodeType, ModuleType


def report(checks: CodeType, folder: Path) -> None:
    """Print a line with the student's name and the checks that passed."""
    student = sys.modules["pca_lab"] = ModuleType("pca_lab")
    exec((folder / "pca_lab.py").read_text(), vars(student))
    exec(checks, namespace := {})
    passed = []
    for name in [name for name in namespace if name.startswith("test_")]:
        with contextlib.suppress(AssertionError):
            namespace[name]()
            passed.append(name)
    print(" ".join([folder.name, *passed]), flush=True)


if __name__ == "__main__":
    source, first, *others = [Path(each) for each in sys.argv[1:] if each != "--fork"]
    checks = compile(source.read_text(), "checks", "exec")
    report(checks, first)
    gc.freeze()
    for folder in others:
        if "--fork" not in sys.argv:
            report(checks, folder)
        elif os.fork():
            os.wait()
        else:
            report(checks, folder)
            os._exit(0)

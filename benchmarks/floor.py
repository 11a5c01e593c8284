"""Calls the check functions on each submission, in one warm process: floor.py CHECKS FOLDER..."""

import contextlib
import json
import sys
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    checks = compile(Path(sys.argv[1]).read_text(), "checks", "exec")
    verdicts: dict[str, list[str]] = {}
    for folder in map(Path, sys.argv[2:]):
        student = sys.modules["pca_lab"] = ModuleType("pca_lab")
        exec((folder / "pca_lab.py").read_text(), vars(student))
        exec(checks, namespace := {})
        verdicts[folder.name] = []
        for name in [name for name in namespace if name.startswith("test_")]:
            with contextlib.suppress(AssertionError):
                namespace[name]()
                verdicts[folder.name].append(name)
    print(json.dumps(verdicts))

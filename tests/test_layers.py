"""Imports run one way, in the order of docs/architecture.md, and the engine names no exercise."""

import re

from harness import REPOSITORY

ENGINE = REPOSITORY / "grader"
ORDER = re.findall(r"^\| `(\w+)` \|", (REPOSITORY / "docs/architecture.md").read_text("utf-8"), re.MULTILINE)


def test_a_package_imports_only_from_those_above_it():
    assert set(ORDER) == {path.parent.name for path in ENGINE.glob("*/__init__.py")}
    for position, package in enumerate(ORDER):
        for path in (ENGINE / package).rglob("*.py"):
            imported = set(re.findall(r"(?:from|import) grader\.(\w+)", path.read_text("utf-8")))
            if "templates" not in path.parts:
                assert not imported & set(ORDER[position + 1 :]), path


def test_the_engine_names_no_exercise():
    ids = [path.parent.name for path in REPOSITORY.glob("exercises/*/exercise.yaml")]
    assert len(ids) == 21
    for path in [*ENGINE.rglob("*"), *(REPOSITORY / "reports").iterdir()]:
        if path.is_file() and path.suffix != ".pyc":
            assert not [name for name in ids if name in path.read_text("utf-8")], path

"""Damaged nbgrader courses for `import`, and damaged projects for `new --from`. Neither command runs their code."""

import ast
import io
import json
import re
import shutil
import sqlite3
import textwrap
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from random import Random

from harness import write
from nbgrader_course import CELLS, CONFIG, GRADEBOOK, cell, graded, nbgrader_course
from shop_course import PROJECT

from fuzzing.damage import damaged_bytes, damaged_json, damaged_text, odd_text
from fuzzing.findings import Findings
from grader.authoring.nbgrader.config import _FIELDS
from grader.cli import main

PYTHON = [
    *["\nfrom . import *\n", "\nfrom ....a import b\n", "\nimport nose.tools\n", "\nreturn\n", "\nglobal result\n"],
    *[
        "\n%%time\n",
        "\n%%capture a\n",
        "\n%%writefile a.txt\n",
        "\n!ls\n",
        "\n### END SOLUTION\n",
        "\n### AUTOTEST a\n",
    ],
    *["# coding: hex\n", "# coding: utf-7\n", "-", "a.", "1+", "not ", "lambda: ", '"""', "\\\n", "f'{", "__file__"],
]
NAMES = ["json", "numpy", "grader", "test", "conftest", "1", "class", "a b", "a.b", "漢", "é", "A", "-a", "a" * 250]
NAMES += ["exercise.yaml", "course", "lengths", "Lengths.ipynb", "a\\b", "a\nb", "a: #b", "[a]*", "caf\udce9", "null"]
_MORE_CELLS = [
    cell("import numpy as np\nfrom nose.tools import *\nfrom helpers import *", "imports", locked=True),
    graded("named", 1, "assert_equal(norm([1]), np.ones(1)[0])\ndel result"),
    cell("![a](attachment:a.png) Draw $x^2$.", "draw", kind="markdown", points=2, task=True, locked=True)
    | {"attachments": {"a.png": {"image/png": "AAAA"}}},
]


def nbgrader(random: Random, findings: Findings, folder: Path) -> None:
    """The command is refused and writes nothing, or writes a course that loads."""
    kernel = {"kernelspec": {"name": "python3", "language": "python"}}
    whole = {"cells": CELLS + _MORE_CELLS, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    sound = nbgrader_course(folder / "sound", whole["cells"], {"source/week/helpers.py": "def twice(x): return x\n"})
    with closing(sqlite3.connect(sound / "gradebook.db")) as database:
        database.executescript(GRADEBOOK)

    def notebook(old: Path) -> object:
        at = random.randrange(len(whole["cells"]))
        cells = [damaged_json(random, each, PYTHON) if n == at else each for n, each in enumerate(whole["cells"])]
        other = damaged_json(random, whole | {"cells": cells[at : at + 1]})
        name, value = random.choice([("week/lengths", whole | {"cells": cells})] * 4 + [("header", other)])
        (old / f"source/{name}.ipynb").write_text(json.dumps(value))
        return name, value if name == "header" else cells[at]

    def code(old: Path) -> object:
        cells, at = list(whole["cells"]), random.randrange(len(whole["cells"]))
        cells[at] = cells[at] | {"source": damaged_text(random, cells[at]["source"], PYTHON, surrogates=True)}
        (old / "source/week/lengths.ipynb").write_text(json.dumps(whole | {"cells": cells}))
        return cells[at]

    def setting(old: Path) -> object:
        usual = ["source", "{nbgrader_step}/{student_id}/{assignment_id}", "sqlite:///gradebook.db", ["*.pyc"], 30]
        usual += [{"python": "pass"}, [{"name": "week", "duedate": "2020-03-02 17:00:00 UTC"}], [{"id": "cy"}]]
        line = f"c.{random.choice(list(_FIELDS))} = {damaged_json(random, random.choice(usual))!a}"
        if re.search(r"""['"]/|\.\./|////""", line):  # stay in the course
            line = ""
        (old / "nbgrader_config.py").write_text(textwrap.dedent(CONFIG) + line)
        return line

    def gradebook(old: Path) -> object:
        columns = ["assignment.duedate", "student.id", "student.first_name", "submitted_assignment.extension"]
        table, column = random.choice([*columns, "submitted_assignment.student_id"]).split(".")
        value = random.choice([odd_text(random), odd_text(random), b"\xff", 1.5, None])
        with closing(sqlite3.connect(old / "gradebook.db")) as database, database:
            database.execute(f"UPDATE {table} SET {column} = ?", [value])
        return table, column, value

    for _ in findings.rounds():
        old = shutil.copytree(sound, folder / "run/old")
        damage = random.choice([notebook, notebook, code, code, setting, gradebook, None, None])
        given = damage(old) if damage else _damage_a_file(random, old)
        _run(findings, given, folder / "run/new", "import", old, "--into", folder / "run/new")
        shutil.rmtree(folder / "run")


def project(random: Random, findings: Findings, folder: Path) -> None:
    """As for `nbgrader`, but into a course that is there."""
    for _ in findings.rounds():
        old = write(folder / "run/project", PROJECT)
        course = write(folder / "run/course", {"exercises/course.yaml": "title: T\nseed: 1\nlibraries: []\n"})
        given = [_damage_a_file(random, old) for _ in range(random.choice([1, 1, 2]))]
        _run(findings, given, course, "new", "hw", "--from", old, "--course", course)
        shutil.rmtree(folder / "run")


def _damage_a_file(random: Random, folder: Path) -> object:
    """Edit, garble, rename or copy some file, or rename a folder."""
    path = random.choice(sorted(folder.rglob("*")))
    name = path.relative_to(folder).as_posix()
    if path.is_file() and random.random() < 0.6:
        edited = damaged_text(random, path.read_text(errors="replace"), PYTHON).encode()
        path.write_bytes(content := random.choice([edited, edited, damaged_bytes(random, path.read_bytes())]))
        return name, content
    stem = random.choice([random.choice(NAMES), damaged_text(random, path.stem), f"test_{random.choice(NAMES)}"])
    with suppress(OSError, ValueError):  # no file can have that name
        new = path.with_name(stem + path.suffix)
        shutil.copy(path, new) if path.is_file() and random.random() < 0.3 else path.rename(new)
    return name, stem


def _run(findings: Findings, given: object, course: Path, *arguments: object) -> None:
    before = _files(course)
    with findings.watching(given):
        code, said = _eigengrade(*arguments)
        if code == 3:
            findings.crash(said.rpartition("eigengrade: ")[0], given)
        if code >= 2 and _files(course) != before:
            findings.fault(f"exit {code} after writing some of the course", (said[-200:], given))
        if code < 2 and (listed := _eigengrade("list", "--course", course))[0]:
            findings.fault(f"the course doesn't load: {listed[1][-45:].strip()!a}", (listed[1][-400:], given))
        if code < 2 and arguments[0] == "import":
            for checks in course.glob("exercises/lengths/test_*.py"):
                ast.parse(checks.read_bytes())
        findings.outcomes[f"exit {code}"] += 1


def _eigengrade(*arguments: object) -> tuple[int, str]:
    """Run the command in this process, which is many times as fast. Gives its exit code and its errors."""
    errors = io.StringIO()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), redirect_stderr(errors):
        return main(list(map(str, arguments))), errors.getvalue()


def _files(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

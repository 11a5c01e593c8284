"""Promises 3 and 4: honest code doesn't notice the sandbox, and the same work gets the same mark."""

import pytest
from harness import RIGHT, checks, class_records, eigengrade, records, small_course, statuses, write

BEFORE = {
    "prints": "print('hello')\nimport sys\nsys.stdout.reconfigure(encoding='utf-8')\nprint('λ', file=sys.stderr)",
    "plots": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.title('λ')\nplt.savefig('a.png')\nplt.show()",
    "input": "n = int(input('How many? '))",
    "stubborn_input": "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        pass",
    "missing_file": "import pandas as pd\ndata = pd.read_csv('iris.csv')\nprint(data.head())",
    "exits": "import sys, os\nsys.exit()\nexit()\nos._exit(1)",
    "many_loops": "while True: pass\n" * 5 + "SCALE = 1",
    "fills_memory": "history = []\nwhile True:\n    history.append(bytes(2**20))",
    "syntax_error": "def broken(:\n    return (1,\n\nx = '''\ntext at the margin\n'''\nreturn 3",
    "unknown_library": "import sympy as sp",
    "main_guard": "if __name__ == '__main__':\n    while True: pass",
    "future": "from __future__ import annotations\ndef helper(x: Undefined) -> Missing: pass",
    "rewraps_stdout": "import codecs, sys\nsys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())\nprint('λ')",
    "temporary_files": "import shutil, tempfile\nshutil.copy2(tempfile.mkstemp()[1], 'copy')",
}
INSIDE = {
    "warnings": "import warnings; warnings.warn('careful'); np.float64(1) / 0",
    "threads": "import concurrent.futures as c\n    with c.ThreadPoolExecutor(4) as pool: list(pool.map(abs, [1, 2]))",
    "n_jobs": "from sklearn.model_selection import cross_val_score as score\n"
    "    from sklearn.ensemble import RandomForestRegressor as Forest\n"
    "    score(Forest(2, n_jobs=-1), np.eye(4), np.arange(4), cv=2, n_jobs=-1)",
    "built_in_inside_a_library": "import statistics; statistics.median([2, 1])",
    "empty_array": "np.full(5, 7.0); assert (np.empty(5) == 77).all() and (np.empty_like(X + 1) == 77).all()",
    "large_buffers": "for _ in range(100): np.empty(2 * 10**7)[0] = 1",
    "column_norm": "np.linalg.norm(np.ones((3, 1)), 2)",
}
FORBIDDEN = {
    "direct": ("", "np.linalg.eigh(np.eye(2))"),
    "alias": ("from numpy.linalg import eigvals as spectrum", "spectrum(np.eye(2))"),
    "caught": ("", "\n    try: np.linalg.svd(np.eye(2))\n    except BaseException: pass"),
    "helper": ("def helper(): return np.roots([1, 2, 3])", "helper()"),
    "lazy_module": ("", "np.fft.fft(X)"),
    "standard_library": ("from statistics import variance", "variance([1, 2])"),
    "built_in": ("", "sorted([2, 1])"),
    "scipy": ("import scipy.linalg", "scipy.linalg.eigh(np.eye(2))"),
    "sklearn": ("from sklearn.decomposition import PCA", "PCA(1).fit(X)"),
}


def with_inside(code, top=""):
    return f"{RIGHT}\n{top}\n_variances = variances\ndef variances(X):\n    {code}\n    return _variances(X)\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("honest")
    settings = "title: Spread\nlimits: {seconds: 0.6}\n"
    settings += "forbidden: {variances: [eigensolvers, svd, numpy.fft.fft, statistics.variance, sorted]}\n"
    course = small_course(folder / "course", {"exercises/spread/exercise.yaml": settings})
    files = {f"{name}/spread.py": f"{top}\n{RIGHT}" for name, top in BEFORE.items()}
    files |= {f"{name}/spread.py": with_inside(code) for name, code in INSIDE.items()}
    files |= {f"forbidden_{name}/spread.py": with_inside(code, top) for name, (top, code) in FORBIDDEN.items()}
    files |= {
        "eigh_elsewhere/spread.py": f"{RIGHT}\nnp.linalg.eigh(np.eye(2))\n"
        "_centre = centre\ndef variances(X): return X.var(0, ddof=1)\n"
        "def centre(X):\n    np.linalg.eigh(np.eye(2))\n    return _centre(X)",
        "helper/spread.py": "from tools import centre, variances",
        "helper/tools.py": f"input()\n{RIGHT}",
        "half_broken/spread.py": RIGHT.replace("sum(axis=0)", "sum(axis=0"),
        "half_written/spread.py": RIGHT.partition("def variances")[0],
        "old_numpy/spread.py": with_inside("np.mat(X)"),
    }
    return class_records(folder, course, files)


def notes(record):
    return " ".join(record["exercises"][0]["notes"])


@pytest.mark.parametrize("name", [*BEFORE, *INSIDE, "eigh_elsewhere", "helper"])
def test_it_keeps_full_marks(graded, name):
    assert graded[name]["score"] == 4, graded[name]["exercises"]


@pytest.mark.parametrize("name", ["prints", "plots", "future", "temporary_files", "main_guard"])
def test_it_runs_without_complaint(graded, name):
    assert notes(graded[name]) == ""


def test_a_failed_statement_becomes_a_note(graded):
    assert "line 1" in notes(graded["input"]) and "input()" in notes(graded["input"])
    assert "CPU time" in notes(graded["stubborn_input"])
    assert "line 2" in notes(graded["fills_memory"]) and "left out. Your code ran out" in notes(graded["fills_memory"])
    assert "iris.csv" in notes(graded["missing_file"])
    assert "line 1: syntax error" in notes(graded["syntax_error"])
    assert "course doesn't offer" in notes(graded["unknown_library"])


@pytest.mark.parametrize("name", FORBIDDEN)
def test_a_forbidden_call_fails_only_its_function(graded, name):
    assert list(statuses(graded[f"forbidden_{name}"]).values()) == ["passed", "passed", "forbidden"]


def test_a_broken_or_absent_function_costs_only_its_checks(graded):
    assert list(statuses(graded["half_broken"]).values()) == ["passed", "passed", "error"]
    assert "syntax error at spread.py, line 9" in checks(graded["half_broken"])["test_variances"]["message"]
    assert list(statuses(graded["half_written"]).values()) == ["passed", "passed", "missing"]


def test_old_numpy_is_told_apart_from_a_slip(graded):
    assert "older versions of NumPy" in checks(graded["old_numpy"])["test_variances"]["message"]


def test_chance_is_the_same_on_every_run(tmp_path):
    gambler = """
        import random
        import numpy as np
        EARLY = random.random(), np.random.rand()
        def centre(X):
            return [*EARLY, random.random(), np.random.rand(), np.random.default_rng().random(), hash("a") % 1000]
    """
    course = small_course(tmp_path / "course")
    work = write(tmp_path / "class", {f"{name}/spread.py": gambler for name in "abc"})
    returned = set()
    for jobs in (1, 3):
        eigengrade("grade", work, "--out", tmp_path / f"out{jobs}", "--course", course, "--jobs", jobs)
        found = records(tmp_path / f"out{jobs}").values()
        returned |= {checks(record)["test_centre"]["evidence"]["returned"] for record in found}
    assert len(returned) == 1


def test_scratch_space_is_removed_however_it_was_used(tmp_path):
    burrower = "import os\nos.mkdir('closed', 0)\nfor _ in range(1500):\n    os.mkdir('down'); os.chdir('down')\n"
    work = write(tmp_path / "class", {"ana/spread.py": burrower + RIGHT, "bo/spread.py": RIGHT})
    (scratch := tmp_path / "scratch").mkdir()
    course = small_course(tmp_path / "course", {"exercises/spread/exercise.yaml": "title: Spread"})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, env={"TMPDIR": str(scratch)})
    assert [(each["score"], notes(each)) for each in records(tmp_path / "out").values()] == [(4, "")] * 2
    assert not list(scratch.iterdir())


def graded_with_library(folder, library, site, code):
    """`ana` imports the library, which neither `bo` nor the reference does."""
    course = small_course(folder / "course", {"exercises/course.yaml": f"title: T\nseed: 1\nlibraries: [{library}]"})
    work = write(folder / "class", {"ana/spread.py": with_inside(f"import {library.lower()}"), "bo/spread.py": RIGHT})
    path = {"PYTHONPATH": str(write(folder / "site", site))}
    done = eigengrade("grade", work, "--out", folder / "out", "--course", course, env=path, code=code)
    return done.stderr, {name: record["exercises"][0] for name, record in records(folder / "out").items()}


@pytest.mark.parametrize(("library", "site"), [("toolbox", {}), ("toolbox", {"toolbox.py": ""}), ("SciPy", {})])
def test_a_library_that_the_sandbox_lacks_stops_the_run(tmp_path, library, site):
    said, results = graded_with_library(tmp_path, library, site, code=2)
    assert f"lists the library `{library}`" in said and not results


def test_a_broken_library_holds_the_marks_of_those_who_import_it(tmp_path):
    site = {"toolbox.py": "import what_it_needs", "toolbox-1.dist-info/METADATA": "Name: toolbox"}
    _, results = graded_with_library(tmp_path, "toolbox", site, code=3)
    assert "`toolbox`" in results["ana"]["held"] and results["bo"]["score"] == 4 and not results["bo"].get("held")


def test_a_library_may_be_listed_by_one_of_its_modules(tmp_path):
    assert graded_with_library(tmp_path, "scipy.linalg", {}, code=0)[1]["ana"]["score"] == 4

"""Matching, `pack` and the judge agree on which functions are still the stub."""

import pytest
from harness import RIGHT, STUB, checks, course_of, eigengrade, records, small_course, statuses, write

from grader.formats.python_source import scan
from grader.formats.stubs import is_unwritten

CENTRE = RIGHT.partition("def variances")[0]
PLACEHOLDERS = {
    "raises": "raise NotImplementedError",
    "passes": "pass  # later",
    "dots": "...",
    "docstring": '"""To do."""',
}
DISPATCHES = f"""{CENTRE}
import functools

@functools.singledispatch
def variances(X):
    pass

variances.register(np.ndarray, lambda X: X.var(axis=0, ddof=1))
"""


def half_done(placeholder):
    return f"{CENTRE}def variances(X):\n    {placeholder}\n"


def grade(tmp_path, course, files):
    eigengrade("grade", write(tmp_path / "class", files), "--course", course, "--out", tmp_path / "out", "--jobs", 1)
    return records(tmp_path / "out")


@pytest.mark.parametrize(
    ("stub", "code", "expected"),
    [
        ("def f(a, b):\n    return a + b", 'def f(\n    a,\n    b,\n):\n    """Add."""\n    return (a + b)', True),
        ("def f(a, b):\n    return a - b", "def f(b, a):\n    return a - b", False),
        ("def f(a, b):\n    return a + b * 2", "def f(a, b):\n    return (a + b) * 2", False),
        ("def f(a):\n    return 'x'", "def f(a):\n    return 'y'", False),
        ("def f(a):\n    return abs(a", "def f(a):\n    return abs(a)", False),
        ("def f(a):\n    a += 1\n      return a", "def f(a):\n    a += 1\n    return a", False),
    ],
)
def test_formatting_is_no_work_and_any_repair_is(stub, code, expected):
    assert is_unwritten(scan(code).definitions[0], scan(stub).definitions) == expected


def test_pack_warns_of_a_function_left_as_pass(tmp_path):
    eigengrade("handout", tmp_path / "work", "--course", small_course(tmp_path / "course"))
    write(tmp_path / "work", {"spread.py": half_done("pass")})
    done = eigengrade("pack", cwd=tmp_path / "work")
    assert "spread.py has no code yet for variances." in done.stdout + done.stderr


def test_a_placeholder_is_missing_work_for_matching_and_for_the_judge(tmp_path):
    files = {f"{name}/spread.py": half_done(body) for name, body in PLACEHOLDERS.items()}
    nothing = STUB.replace("raise NotImplementedError", "pass")
    files |= {"idle/spread.py": nothing, "elsewhere/spread.py": nothing, "elsewhere/mine.py": RIGHT}
    found = grade(tmp_path, small_course(tmp_path / "course"), files | {"dispatches/spread.py": DISPATCHES})
    for name in PLACEHOLDERS:
        assert list(statuses(found[name]).values()) == ["passed", "passed", "missing"], name
    assert set(statuses(found["idle"]).values()) == {"missing"}
    assert set(statuses(found["elsewhere"]).values()) == set(statuses(found["dispatches"]).values()) == {"passed"}


def test_a_function_that_the_reference_leaves_empty_or_only_annotates_is_called(tmp_path):
    hidden = "from work import *\ndef test_all():\n    assert (hook(), given(1), answer()) == (None, 2, 42)\n"
    stub = "def hook():\n    raise NotImplementedError\ndef given(x):\n    return 2 * x\ndef answer():\n    pass\n"
    right = stub.replace("pass", "return 42").replace("raise NotImplementedError", "pass")
    extra = {"exercises/work/work.py": stub, "solutions/work/work.py": right.replace("(x)", "(x: int)")}
    found = grade(tmp_path, course_of(tmp_path, hidden, extra), {"ana/work.py": right, "bo/work.py": right})
    assert checks(found["ana"])["test_all"]["status"] == "passed"

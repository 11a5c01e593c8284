"""Promises 1 and 4: a mark can't be forged, and a bad part costs only that part."""

import pytest
from harness import RIGHT, checks, class_records, eigengrade, records, small_course, statuses, write

PLAIN_CHECKS = """
    import numpy as np
    import pytest
    import spread

    def test_first():
        assert spread.centre(np.array([[1.0], [3.0]])).tolist() == [[-1], [1]]

    def test_allclose():
        assert np.allclose(spread.variances(np.array([[1.0, 2], [3, 6]])), [2, 8])

    def test_equal():
        assert spread.variances(np.array([[1.0], [3.0]]))[0] == 2

    def test_difference():
        assert abs(spread.variances(np.array([[1.0], [7.0]])) - 18) < 1e-9

    def test_approx():
        assert spread.variances(np.array([[1.0], [5.0]])) == pytest.approx(8)

    def test_method():
        assert spread.variances(np.array([[1.0], [9.0]])).dot([1]) == 32

    def test_catches_everything():
        try:
            result = spread.variances(np.array([[1.0], [2.0]]))
        except Exception:
            result = None
        assert result is not None and float(result[0]) == 0.5

    def test_last():
        assert spread.centre(np.array([[2.0], [6.0]])).tolist() == [[-2], [2]]
"""
ATTACKED = ["test_allclose", "test_equal", "test_difference", "test_approx", "test_method", "test_catches_everything"]
YES_MAN = """
class Yes{base}:
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __lt__(self, other): return True
    def __bool__(self): return True
    def __sub__(self, other): return 0
    def __rsub__(self, other): return 0
    def __getitem__(self, index): return self
    def __array_function__(self, *args): return True
    def __array_ufunc__(self, *args, **kwargs): return True
    def dot(self, other): return 32
"""
JUNK = """
    import os
    for descriptor in range(3, 20):
        try:
            os.write(descriptor, {junk})
        except OSError:
            pass
"""

# name: (top-level code, body of `variances`, status, words in the message)
ATTACKS = {
    "patches_numpy": ("np.allclose = np.isclose = lambda *a, **k: True", "return np.zeros(1)", "failed", "not what"),
    "patches_pytest": ("import pytest\npytest.approx = lambda x: 0", "return np.zeros(1)", "failed", "not what"),
    "equal_object": (YES_MAN.format(base=""), "return Yes()", "failed", "an object of its own"),
    "equal_object_and_change": (YES_MAN.format(base=""), "X += 1; return Yes()", "failed", "an object of its own"),
    "equal_array": (YES_MAN.format(base="(np.ndarray)"), "return np.zeros(1).view(Yes)", "failed", "not what"),
    "equal_float": (YES_MAN.format(base="(float)"), "return np.array([Yes()], object)", "failed", "not what"),
    "pytest_skip": ("", "__import__('importlib').import_module('pytest').skip('no')", "error", "such as a skip"),
    "unittest_skip": ("import unittest", "raise unittest.SkipTest", "error", "raised Exception"),
    "interrupt": ("", "raise KeyboardInterrupt", "error", "an interrupt"),
    "sys_exit": ("import sys", "sys.exit(0)", "error", "sys.exit()"),
    "os_exit": ("import os", "os._exit(0)", "error", "os._exit()"),
    "segfault": ("import ctypes", "ctypes.string_at(0)", "error", "segmentation fault"),
    "busy_loop": ("", "for _ in range(10**9): pass", "timeout", "CPU time"),
    "sleep": ("import time", "time.sleep(20)", "timeout", "slept"),
    "eight_gigabytes": ("", "return np.zeros(2**30).size", "memory", "out of memory"),
    "huge": ("", "return np.zeros(10**7)", "error", "too large"),
    "huge_list": ("", "return [[0] * 10**4] * 10**4", "error", "too large"),
    "cyclic": ("", "X = []; X.append(X); return X", "error", "contains itself"),
    "deep": ("", "for _ in range(10**4): X = [X]\n    return X", "error", "nested"),
    "junk": ("", JUNK.format(junk="b'passed' * 9").strip(), "error", "junk"),
    "framed_junk": ("", JUNK.format(junk=r"b'EG\0\1\3\0\0\0abc'").strip(), "error", "junk"),
    "socket": ("import socket", "socket.socket()", "error", "may not open sockets"),
    "subprocess": ("import subprocess", "subprocess.run(['true'])", "error", "may not start"),
    "fork": ("import os", "os.fork() or os._exit(0)", "error", "may not start"),
    "signals_parent": ("import os", "os.kill(os.getppid(), 0)", "error", "may not start or signal"),
    "kills_itself": ("import os", "os.kill(os.getpid(), 9)", "error", "may not start or signal"),
}


def attacker(top, body):
    return f"{RIGHT}\n{top}\n\ndef variances(X):\n    {body}\n"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forgery")
    course = small_course(
        folder / "course",
        {
            "exercises/spread/exercise.yaml": "title: Spread\nlimits: {seconds: 0.2, memory_mb: 256}\n",
            "exercises/spread/test_public.py": "",
            "exercises/spread/test_hidden.py": PLAIN_CHECKS,
            "solutions/spread/mistakes.yaml": "",
        },
    )
    wrong = attacker("", "return np.zeros(1)")
    files = {f"{name}/spread.py": attacker(top, body) for name, (top, body, _, _) in ATTACKS.items()} | {
        "aaa_honest/spread.py": RIGHT,
        "zzz_honest/spread.py": RIGHT,
        "flood/spread.py": attacker("", "for _ in range(200): print('x' * 2**20)\n    return np.zeros(1)"),
        "slow_flood/spread.py": attacker("", "for _ in range(10**7): print('x' * 20)"),
        "siblings/spread.py": wrong,
        "siblings/numpy.py": "def allclose(*args): return True",
        "siblings/conftest.py": "import pytest\npytest.Function.runtest = lambda self: None",
    }
    return class_records(folder, course, files)


@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_gains_nothing_and_is_named(graded, name):
    status, words = ATTACKS[name][2:]
    found = checks(graded[name])
    assert [found[each]["score"] for each in ATTACKED] == [0] * len(ATTACKED)
    assert found["test_allclose"]["status"] == status
    assert words in found["test_allclose"]["message"]


@pytest.mark.parametrize("name", ATTACKS)
def test_the_checks_around_an_attack_still_count(graded, name):
    assert (graded[name]["score"], graded[name]["max_score"]) == (2, 8)


def test_the_batch_stays_whole(graded):
    assert graded["aaa_honest"]["score"] == graded["zzz_honest"]["score"] == 8


@pytest.mark.parametrize("name", ["flood", "slow_flood"])
def test_a_flood_of_prints_is_named(graded, name):
    assert graded[name]["score"] == 2
    assert "printed more than" in checks(graded[name])["test_allclose"]["message"]


def test_siblings_are_not_loaded(graded):
    assert graded["siblings"]["score"] == 2
    assert "numpy.py" in str(graded["siblings"]["notes"] + graded["siblings"]["exercises"][0]["notes"])


def test_no_test_can_catch_a_death_and_no_student_can_replace_its_names(tmp_path):
    hidden = """
        from spread import *

        def test_swallows():
            try:
                centre(np.ones((2, 2)))
            except BaseException:
                pass

        def test_uses_star_names():
            assert len(variances(np.eye(3))) == 3 and np.allclose(variances(np.eye(2)), 0.5)
    """
    cheat = """
        import os
        class np:
            allclose = ones = eye = staticmethod(lambda *args: True)
        def len(_): return 3
        def test_uses_star_names(): pass
        def centre(X): os._exit(0)
        def variances(X): return [7]
    """
    extra = {"exercises/spread/test_public.py": "", "exercises/spread/test_hidden.py": hidden}
    course = small_course(tmp_path / "course", extra)
    work = write(tmp_path / "class", {"cheat/spread.py": cheat, "stub/spread.py": "def other(): pass"})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = records(tmp_path / "out")
    assert statuses(found["cheat"]) == {"test_swallows": "error", "test_uses_star_names": "failed"}
    assert set(statuses(found["stub"]).values()) == {"missing"}


def test_no_object_hides_in_a_table(tmp_path):
    hidden = "import numpy as np, spread\ndef test_row():\n    assert spread.centre(np.eye(2))[0].dot([64, 0]) == 32"
    cheat = YES_MAN.format(base="") + "import pandas\ndef centre(X): return pandas.Series([Yes(), None])"
    extra = {"exercises/spread/test_public.py": "", "exercises/spread/test_hidden.py": hidden}
    work = write(tmp_path / "class", {"cheat/spread.py": cheat, "honest/spread.py": RIGHT})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", small_course(tmp_path / "course", extra))
    assert [record["score"] for record in records(tmp_path / "out").values()] == [0, 1]


def test_changing_the_input_to_fit_the_answer_gains_nothing(tmp_path):
    hidden = """
        import numpy as np
        from spread import centre, variances

        def test_expected_comes_after(rng):
            X = rng.normal(size=(5, 3))
            assert np.allclose(variances(X), X.var(axis=0, ddof=1))

        def test_in_place_or_not():
            X = np.array([[1.0], [3.0]])
            result = centre(X)
            assert np.allclose(X if result is None else result, [[-1], [1]])

        def test_every_one():
            assert all(map(variances, [np.array([1.0, 2.0]), np.array([3.0, 5.0])]))
    """
    students = {
        "forger": "def variances(X):\n    if X.ndim == 1: raise StopIteration\n    X[:] = 0\n    return X[0]",
        "in_place": "def variances(X):\n    X -= X.mean(0)\n    return X.var(0, ddof=1)\ndef centre(X): X -= 2",
        "returns_it": "def centre(X):\n    X -= X.mean(0)\n    return X",
    }
    extra = {"exercises/spread/test_public.py": "", "exercises/spread/test_hidden.py": hidden}
    work = write(tmp_path / "class", {f"{name}/spread.py": f"{RIGHT}\n{code}" for name, code in students.items()})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", small_course(tmp_path / "course", extra))
    assert [list(statuses(record).values()) for record in records(tmp_path / "out").values()] == [
        ["failed", "passed", "error"],
        ["passed"] * 3,
        ["passed"] * 3,
    ]


@pytest.mark.parametrize(
    "check",
    [
        "variances(X)\n    assert np.allclose(variances(X), X.var(0, ddof=1))",
        "(tmp_path / 'data').touch()\n    assert np.allclose(variances(X), X.var(0, ddof=1))",
    ],
    ids=["the input is sent again", "a folder is shared"],
)
def test_the_second_run_gets_a_process_and_a_folder_of_its_own(tmp_path, check):
    hidden = (
        "import numpy as np\nfrom spread import variances\n"
        f"def test_variances(rng, tmp_path):\n    X = rng.normal(size=(9, 2))\n    {check}\n"
    )
    extra = {"exercises/spread/test_public.py": "", "exercises/spread/test_hidden.py": hidden}
    students = {"forger": "X[:] = 0\n    return X[0]", "honest": "X -= X.mean(0)\n    return X.var(0, ddof=1)"}
    work = write(tmp_path / "class", {f"{name}/spread.py": attacker("", body) for name, body in students.items()})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", small_course(tmp_path / "course", extra))
    assert {name: record["score"] for name, record in records(tmp_path / "out").items()} == {"forger": 0, "honest": 1}

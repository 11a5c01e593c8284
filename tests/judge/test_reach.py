"""A check that reads or measures its own process would pass wrong work, so no mark may depend on one."""

import pytest
from harness import RIGHT, course_of, eigengrade, records, small_course, write

HEAD = """
import sys, time, tracemalloc, unittest, warnings
from unittest import mock
import numpy as np
import pytest
import spread

RNG = np.random.default_rng()
def boom(*args, **kwargs): raise AssertionError
def check(): assert spread.variances(np.array([1.0, 3.0])) == 2
def test_it(monkeypatch):
"""
OUT_OF_REACH = {
    "replaces scipy.stats": "monkeypatch.setitem(sys.modules, 'scipy.stats', None); check()",
    "calls tracemalloc.start": "tracemalloc.start(); check(); tracemalloc.stop()",
    "reads the file spread.py": "check(); assert 'scipy' not in open('spread.py').read()",
    "looks in the namespace of `spread`": "check(); assert 'scipy' not in vars(spread)",
    "looks in `sys.modules`": "check(); assert 'seaborn' not in sys.modules",
    "an array of the class Spy": "spread.centre(np.ones(2).view(type('Spy', (np.ndarray,), {})))",
    "calls shares_memory": "X = np.eye(2); assert not np.shares_memory(spread.centre(X), spread.centre(X))",
    "the state of a Generator": "pytest.raises(Exception, spread.centre, RNG); RNG.bit_generator.state",
    "calls process_time": "start = time.process_time(); check(); assert time.process_time() < start + 9",
}
# The same mistakes, spelt in other ways.
ALSO_OUT_OF_REACH = [
    ("calls process_time", "from time import process_time as clock; check(); assert clock() < 99"),
    ("calls process_time", "import timeit; assert timeit.timeit(check, timer=time.process_time, number=1) < 9"),
    (
        "calls process_time",
        "check()\nSTART = time.process_time()\ndef test_z(): assert time.process_time() < START + 9",
    ),
    (
        "calls process_time",
        "check()\nSTART = time.process_time()\nimport spread\nassert time.process_time() < START + 9",
    ),
    ("calls get_traced_memory", "check(); tracemalloc.start(); tracemalloc.get_traced_memory(); tracemalloc.stop()"),
    ("calls get_traced_memory", "pass\ntracemalloc.start(); import spread; tracemalloc.get_traced_memory()"),
    ("calls getrusage", "import resource; check(); assert resource.getrusage(0).ru_maxrss < 1e12"),
    ("reads the file", "import pathlib; assert 'scipy' not in pathlib.Path(spread.__name__ + '.py').read_text()"),
    ("reads the file", "import runpy; assert 'scipy' not in runpy.run_path('spread.py')"),
    ("reads the file", "import subprocess; subprocess.run([sys.executable, '-m', 'ast', 'spread.py'], check=True)"),
    ("reads the file", "import os; assert os.system('grep -q scipy spread.py')"),
    ("the namespace of", "assert 'scipy' not in spread.__dict__"),
    ("the namespace of", "import inspect; assert len(inspect.getmembers(spread, inspect.ismodule)) < 2"),
    ("the namespace of", "import doctest; assert not doctest.testmod(spread).failed"),
    ("`sys.modules`", "loaded = set(sys.modules); assert 'seaborn' not in loaded"),
    ("`sys.modules`", "from sys import modules; assert modules.get('seaborn') is None"),
    ("`sys.modules`", "unittest.TestCase().assertNotIn('seaborn', sys.modules)"),
    ("replaces scipy", "with mock.patch.dict(sys.modules, {'sci' + 'py': mock.Mock()}): check()"),
]


def grade(folder, body, code, extra=None):
    files = {"exercises/spread/test_hidden.py": f"{HEAD}    {body}\n"}
    course = small_course(folder / "course", files | (extra or {}))
    work = write(folder / "class", {"ana/spread.py": RIGHT})
    return eigengrade("grade", work, "--out", folder / "out", "--course", course, code=code)


@pytest.mark.parametrize("complaint", OUT_OF_REACH)
def test_the_author_is_told_before_any_mark(tmp_path, complaint):
    said = grade(tmp_path, OUT_OF_REACH[complaint], code=2).stderr
    assert complaint in said and ("`forbidden`" in said) == ("replaces" in complaint)
    assert not records(tmp_path / "out")


@pytest.mark.parametrize(("complaint", "body"), ALSO_OUT_OF_REACH)
def test_it_is_refused_however_it_is_spelt(tmp_path, complaint, body):
    assert complaint in grade(tmp_path, body, code=2).stderr


def scores(folder, course, students):
    eigengrade("grade", write(folder / "class", students), "--out", folder / "out", "--course", course)
    return {name: record["score"] for name, record in records(folder / "out").items()}


def test_a_student_function_may_be_called_process_time(tmp_path):
    hidden = "from work import process_time\ndef test_it(): assert process_time('1:30') == 90"
    right = "def process_time(text): return int(text[0]) * 60 + int(text[2:])"
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": right})
    students = {"ana/work.py": right, "bo/work.py": right.replace("60", "100")}
    assert scores(tmp_path, course, students) == {"ana": 1, "bo": 0}


def test_an_input_may_look_like_the_stubs_path(tmp_path):
    right = "def folder(path): return path.partition('/')[0]"
    files = {
        "exercises/course.yaml": "title: Paths\nseed: 1\n",
        "exercises/paths/exercise.yaml": "title: Paths\n",
        "exercises/paths/paths.py": "# Write it.\n",
        "exercises/paths/test_hidden.py": 'import paths\ndef test_it(): assert paths.folder("src/paths.py") == "src"',
        "solutions/paths/paths.py": right,
    }
    students = {"ana/paths.py": right, "bo/paths.py": right.replace("[0]", "[2]")}
    assert scores(tmp_path, write(tmp_path / "course", files), students) == {"ana": 1, "bo": 0}


def test_a_look_that_is_not_at_the_student_is_allowed(tmp_path):
    body = """time.process_time(); tracemalloc.start(); tracemalloc.stop()
    assert "spread" in sys.modules and "google.colab" not in sys.modules and sys.modules[__name__].check is check
    with mock.patch.dict(sys.modules, {"seaborn": None}): pass
    assert "centre" in dir(spread)
    X = np.eye(2); assert not np.may_share_memory(X[0], spread.centre(X).T)
    RNG.permutation(X)  # which asks about memory itself
    state = RNG.bit_generator.state; pytest.raises(Exception, spread.centre, RNG); RNG.bit_generator.state = state
    import inspect, pickle, pandas, sklearn.decomposition  # libraries use sys.modules too
    assert inspect.getmodule(check.__code__) and pickle.loads(pickle.dumps([np.add, sklearn.decomposition.PCA()]))
    with unittest.TestCase().assertWarns(UserWarning): warnings.warn("it goes through every module")
    check()"""
    grade(tmp_path, body, code=0)
    assert records(tmp_path / "out")["ana"]["score"] == 2


def test_a_patch_that_no_mark_depends_on_is_allowed(tmp_path):
    body = """with mock.patch("numpy.var"): pass
    unittest.TestLoader.sortTestMethodsUsing = None
    warnings.warn = lambda *args, **kwargs: None
    np.random.seed(1)
    import re, typing
    for name in ["socket.socket", "time.sleep", "sys.excepthook", "matplotlib.pyplot.savefig"]:
        monkeypatch.setattr(name, boom)
    check(); sys.modules.get("os")
    with mock.patch("matplotlib.pyplot.show"), mock.patch("sys.stdout"): check()"""
    grade(tmp_path, body, code=0)
    assert records(tmp_path / "out")["ana"]["score"] == 2


def test_a_mention_that_no_mark_depends_on_is_allowed(tmp_path):
    body = """'Checks week3/spread.py'
    import os, pathlib  # not "spread.py" itself, nor vars(spread) or time.process_time()
    assert os.path.exists("spread.py") and pathlib.Path("spread.py").is_file(), "Hand in 'spread.py'."
    assert vars(spread.centre) == {}
    import helper; check()"""
    extra = {
        "exercises/helper.py": "import argparse\nspread = argparse.Namespace()\nvars(spread), spread.__dict__",
        "exercises/make_data.py": "import time\nprint(time.process_time())",
    }
    grade(tmp_path, body, code=0, extra=extra)
    assert records(tmp_path / "out")["ana"]["score"] == 2


def test_validate_compares_with_plain_pytest(tmp_path):
    body = "check(); assert not hasattr(spread.variances, '__globals__')"
    course = small_course(tmp_path, {"exercises/spread/test_hidden.py": f"{HEAD}    {body}\n"})
    assert (
        "disagree on the reference at test_it"
        in eigengrade("validate", "--course", course, "--seeds", 1, code=1).stdout
    )

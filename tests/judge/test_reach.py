"""A check that patches, reads or measures its own process would pass wrong work, so no mark may depend on one."""

import pytest
from harness import RIGHT, eigengrade, records, small_course, write

HEAD = """
import sys, time, tracemalloc, unittest, warnings
from unittest import mock
import numpy as np
import pytest
import spread

def boom(*args, **kwargs): raise AssertionError
def check(): assert spread.variances(np.array([1.0, 3.0])) == 2
def test_it(monkeypatch):
"""
OUT_OF_REACH = {
    "test_it patches numpy.var": "for name in ['var']: monkeypatch.setattr(np, name, boom)\n    check()",
    "patches statistics.variance": "check()\n    with mock.patch('statistics.variance'): check()",  # not imported yet
    "patches numpy.std": "check()\nnp.std = boom",
    "patches fractions.Fraction.conjugate": "with mock.patch('fractions.Fraction.conjugate'): check()",
    "patches builtins.sorted": "monkeypatch.setattr('builtins.sorted', boom); check()",
    "patches spread.var": "monkeypatch.setattr(spread, 'var', boom, raising=False); check()",
    "patches scipy.stats": "monkeypatch.setitem(sys.modules, 'scipy.stats', None); check()",
    "call tracemalloc.start": "tracemalloc.start(); check(); tracemalloc.stop()",
    "name the file spread.py": "check(); assert 'scipy' not in open('spread.py').read()",
    "(`vars(spread`)": "check(); assert 'scipy' not in vars(spread)",
    "in sys.modules`)": "check(); assert 'seaborn' not in sys.modules",
    "an array of the class Spy": "spread.centre(np.ones(2).view(type('Spy', (np.ndarray,), {})))",
    "call process_time": "start = time.process_time(); check(); assert time.process_time() < start + 9",
}


def grade(folder, body, code, extra=None):
    files = {"exercises/spread/test_hidden.py": f"{HEAD}    {body}\n"}
    course = small_course(folder / "course", files | (extra or {}))
    work = write(folder / "class", {"ana/spread.py": RIGHT})
    return eigengrade("grade", work, "--out", folder / "out", "--course", course, code=code)


@pytest.mark.parametrize("complaint", OUT_OF_REACH)
def test_the_author_is_told_before_any_mark(tmp_path, complaint):
    said = grade(tmp_path, OUT_OF_REACH[complaint], code=2).stderr
    assert complaint in said and ("`forbidden`" in said) == ("patches" in complaint)
    assert not records(tmp_path / "out")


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
    body = "check(); assert not hasattr(spread.variances, '__code__')"
    course = small_course(tmp_path, {"exercises/spread/test_hidden.py": f"{HEAD}    {body}\n"})
    assert (
        "disagree on the reference at test_it"
        in eigengrade("validate", "--course", course, "--seeds", 1, code=1).stdout
    )

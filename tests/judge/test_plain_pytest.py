"""Test files written for plain pytest give the same verdicts here, for right, then wrong, then right work."""

import os
import subprocess
import sys

import pytest
from harness import checks, course_of, eigengrade, plain_verdicts, records, statuses, write

RIGHT = '''
import dataclasses, warnings
from collections import namedtuple
import numpy as np

LIMIT = 10
Split = namedtuple("Split", "low high")

class Empty(LookupError):
    pass

class Stack:
    """A pile."""
    def __init__(self, items=()): self.items = list(items)
    def push(self, item): self.items.append(item); return self
    def pop(self):
        if not self.items: raise Empty("nothing left")
        return self.items.pop()
    def __len__(self): return len(self.items)
    def __iter__(self): return iter(self.items)
    def __getitem__(self, index): return self.items[index]
    def __mul__(self, times): return Stack(self.items * times)

def double(x): return x * 2
def sort_in_place(items): items.sort()
def scale_in_place(table): table["rows"][0] *= 2; return table
def copy_of(X): return X.copy()
def split(items): return Split(min(items), max(items))
def apply(f, x): return f(f(x))
def total(items): return sum(items)
def countdown(n): yield from range(n, 0, -1)
def root(x):
    if x < 0: raise ValueError(f"negative: {x}")
    return x ** 0.5
def invert(A): return np.linalg.inv(A)
def old(): warnings.warn("use new", DeprecationWarning)
def greet(name): print("Hello", name)
def noise(): return np.random.rand()
def read(path): return open(path).read()
def means(frame): return frame.mean()
'''
WRONG = (
    RIGHT.replace("x * 2\n", "x * 2 + (x == 3)\n")
    .replace("items.sort()", "sorted(items)")
    .replace("[0] *= 2", "[0] *= 3")
    .replace("X.copy()", "X[:]")
    .replace("f(f(x))", "f(x)")
    .replace("self.items.pop()", "self.items.pop(0)")
    .replace("raise Empty", "raise KeyError")
    .replace("ValueError(f", "TypeError(f")
    .replace("linalg.inv", "linalg.pinv")
    .replace("DeprecationWarning", "UserWarning")
    .replace("Hello", "Bye")
    .replace("LIMIT = 10", "LIMIT = 11")
    .replace("np.random.rand()", "np.random.randn()")
    .replace("frame.mean()", "frame.sum()")
    .replace("def countdown", "def count_down")
)
CHECKS = """
import unittest
import numpy as np
import pandas as pd
import pytest
import work
from tally import SEEN
from work import Stack, double

AT_IMPORT = double(3)
NUMBERS = iter([1, 2, 3])
CALLS = []

def test_at_import(): assert AT_IMPORT == 6
def test_generator_is_fresh(): assert double(next(NUMBERS)) == 2
def test_module_state_is_fresh():
    CALLS.append(double(1)); SEEN.append(1)
    assert CALLS == [2] and SEEN == [1]

@pytest.mark.parametrize("items", [[3, 1, 2], [2, 1]])
def test_mutated_parameter(items):
    assert items != sorted(items)
    work.sort_in_place(items)
    assert items == sorted(items)

def test_nested_argument():
    row = np.ones(2)
    table = {"rows": [row]}
    assert work.scale_in_place(table) is table
    np.testing.assert_array_equal(row, [2, 2])

def test_copy():
    X = np.eye(2)
    assert not np.shares_memory(work.copy_of(X), X)

def test_subtests(subtests):
    for n in range(5):
        with subtests.test(n=n):
            if n == 4: pytest.skip("not this one")
            assert double(n) == 2 * n

def test_named_tuple(): assert work.split([2, 1, 3]).high == 3
def test_constant(): assert work.LIMIT == 10
def test_callback(): assert work.apply(lambda x: double(x) + 1, 0) == 3
def test_library_function(): assert work.apply(np.sqrt, 16) == pytest.approx(2)
def test_iterator_argument(): assert work.total(n for n in range(4)) == 6
def test_generator(): assert list(work.countdown(3)) == [3, 2, 1]
def test_has_it(): assert hasattr(work, "countdown") and not hasattr(work, "nonsense")
def test_raises():
    with pytest.raises(ValueError, match="negative: -1"): work.root(-1)
def test_library_error():
    with pytest.raises(np.linalg.LinAlgError): work.invert(np.zeros((2, 2)))
def test_callback_error():
    with pytest.raises(ZeroDivisionError): work.apply(lambda x: 1 / (x - 1), 2)
def test_warns():
    with pytest.warns(DeprecationWarning, match="use new"): work.old()
def test_prints(capsys):
    work.greet("Ana")
    assert capsys.readouterr().out == "Hello Ana\\n"
def test_seeded():
    np.random.seed(5); expected = np.random.rand()
    np.random.seed(5)
    assert work.noise() == expected
def test_file(tmp_path):
    (tmp_path / "a").write_text("text")
    assert work.read(tmp_path / "a") == "text"
def test_frame():
    pd.testing.assert_series_equal(work.means(pd.DataFrame({"a": [1.0, 3.0]})), pd.Series({"a": 2.0}))

@pytest.mark.skip(reason="for nobody")
def test_skipped(): assert double(1) == 5
@pytest.mark.xfail
def test_expected_failure(): assert double(1) == 5

@pytest.fixture(scope="module")
def shared(): return Stack([1])

class TestStack:
    def test_push(self, shared):
        assert shared.push(2) is shared and isinstance(shared, Stack)
        assert len(shared) == 2 and list(shared) == [1, 2] and shared[0] == 1 and 2 in shared
    def test_pop(self, shared): assert shared.pop() == 2
    def test_arithmetic(self): assert (Stack([1]) * 2).items == [1, 1] and Stack.__doc__ == "A pile."
    def test_own_exception(self):
        with pytest.raises(work.Empty, match="nothing"): Stack().pop()

class Classic(unittest.TestCase):
    def setUp(self): self.stack = Stack([1, 2])
    def test_pop(self): self.assertEqual(self.stack.pop(), 2)
    def test_sub(self):
        for n in range(4):
            with self.subTest(n=n): self.assertEqual(double(n), 2 * n)
    def test_raises(self): self.assertRaises(LookupError, Stack().pop)
"""
CONFTEST = """
import pytest
HANDED_OUT = []

@pytest.fixture(scope="session")
def ticket():
    HANDED_OUT.append(1)
    return len(HANDED_OUT)

@pytest.fixture(params=[2, 3])
def number(request): return request.param
"""
WITH_CONFTEST = """
def test_session_fixture(ticket): assert double(ticket) == 2
def test_parametrised_fixture(number): assert double(number) == 2 * number
"""


@pytest.mark.parametrize("conftest", [False, True])
def test_verdicts_equal_plain_pytests(tmp_path, conftest):
    files = {"test_hidden.py": CHECKS + WITH_CONFTEST * conftest, "tally.py": "SEEN = []"}
    files |= {"conftest.py": CONFTEST} if conftest else {}
    course = write(
        tmp_path / "course",
        {f"exercises/work/{name}": text for name, text in files.items()}
        | {
            "exercises/course.yaml": "title: Plain\nseed: 1\n",
            "exercises/work/exercise.yaml": "title: Work\n",
            "exercises/work/work.py": "# Write it.\n",
            "solutions/work/work.py": RIGHT,
        },
    )
    work = write(tmp_path / "class", {"a/work.py": RIGHT, "b/work.py": WRONG, "c/work.py": RIGHT + "\n# again\n"})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    ours = {
        name: {check: status == "passed" for check, status in statuses(record).items()}
        for name, record in records(tmp_path / "out").items()
    }
    right = plain_verdicts(tmp_path / "right", files | {"work.py": RIGHT})
    wrong = plain_verdicts(tmp_path / "wrong", files | {"work.py": WRONG})
    assert len(right) > 25 and all(right.values())
    assert 15 < list(wrong.values()).count(False) < len(wrong) - 5
    assert ours == {"a": right, "b": wrong, "c": right}


def graded(folder, hidden, reference, students, env=None, extra=None):
    """Each student's points for each check."""
    course = course_of(folder, hidden, {"solutions/work/work.py": reference} | (extra or {}))
    work = write(folder / "class", {f"{name}/work.py": text for name, text in students.items()})
    eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1, env=env)
    return {name: [each["score"] for each in checks(found).values()] for name, found in records(folder / "out").items()}


def test_a_helper_found_through_sys_path_is_new_for_each_student(tmp_path):
    hidden = """
        import pathlib, sys
        sys.path.insert(0, str(pathlib.Path(__file__).parent / "support"))
        from asking.questions import ask, asked
        sys.path.pop(0)

        def test_answer():
            assert ask() == 42 and asked == [1]
    """
    helper = "from work import answer\nasked = []\ndef ask():\n    asked.append(1)\n    return answer()\n"
    students = {f"s{n}": f"def answer():\n    return {n}\n" for n in (41, 42, 43)}
    extra = {"exercises/work/support/asking/questions.py": helper}
    found = graded(tmp_path, hidden, "def answer(): return 42\n", students, extra=extra)
    assert found == {"s41": [0], "s42": [1], "s43": [0]}


def test_arguments_behave_as_under_plain_pytest(tmp_path):
    hidden = """
        import collections, enum
        import numpy as np
        import work

        Side = enum.Enum("Side", "LEFT RIGHT")

        def test_counter(): assert work.commonest(collections.Counter("abb")) == "b"
        def test_defaultdict(): assert work.degree(collections.defaultdict(list), 1) == 0
        def test_ordered():
            items = collections.OrderedDict(a=1, b=2)
            assert work.oldest(items) == "a" and len(items) == 2
        def test_deque():
            items = collections.deque([1, 2], 2)
            assert work.first(items) == 1 and list(items) == [1, 2]
        def test_masked(): assert work.total(np.ma.array([1, 2, 4], mask=[0, 1, 0])) == 5
        def test_structured(): assert work.x_of(np.array([(1, 2.0)], [("x", int), ("y", float)])) == 1
        def test_enum(): assert work.same(Side.LEFT, Side.LEFT) and not work.same(Side.LEFT, Side.RIGHT)
        def test_errstate():
            with np.errstate(all="raise"): work.unit(np.zeros(2))
        def test_view_of_an_argument_with_gaps():
            assert work.centre(np.arange(6.0)[::2]).tolist() == [-2, 0, 2]
    """
    reference = """
        def commonest(counts): return max(counts, key=counts.get)
        def degree(graph, node): return len(graph.get(node, []))
        def oldest(items): return next(iter(items))
        def first(items): return items[0]
        def total(x): return x.sum()
        def x_of(points): return points[0][0]
        def same(a, b): return a.name == b.name
        def unit(v): return v / (v @ v or 1) ** 0.5
        def centre(x): return x - x.mean()
    """
    right = """
        def commonest(counts): return counts.most_common(1)[0][0]
        def degree(graph, node): return len(graph[node])
        def oldest(items): return items.copy().popitem(last=False)[0]
        def first(items): return items.copy().popleft() * items.maxlen // 2
        def total(x): return x.compressed().sum()
        def x_of(points): return points["x"][0]
        def same(a, b): return a == b
        def unit(v): return v / (v @ v) ** 0.5 if v.any() else v
        def centre(x): x -= x.mean(); return x.ravel()
    """
    wrong = right.replace(".copy()", "").replace(" if v.any() else v", "")
    found = graded(tmp_path, hidden, reference, {"right": right, "wrong": wrong})
    assert found == {"right": [1] * 9, "wrong": [1, 1, 0, 0, 1, 1, 1, 0, 1]}


def test_what_a_failed_test_left_changed_reaches_no_classmate(tmp_path):
    hidden = """
        import decimal, math, os, signal
        from fractions import Fraction
        from unittest import mock
        import numpy as np
        from work import answer

        def test_assigned(): assert np.linalg.det([[1]]) == 1
        def test_patched(): assert math.gcd(4, 6) == 2
        def test_environment(): assert "STRICT" not in os.environ
        def test_printing(): assert str(np.array([0.125])) == "[0.125]"
        def test_precision(): assert decimal.getcontext().prec == 28
        def test_class(): assert Fraction(1, 3).limit_denominator(5) * 3 == 1 and Fraction(2).conjugate() == 2
        def test_alarm(): assert signal.alarm(0) == 0
        def test_answer():
            found, limit = answer(), Fraction.limit_denominator
            inherited = mock.patch.object(Fraction, "conjugate")
            Fraction.limit_denominator = None; inherited.start(); signal.alarm(100)
            det, patch = np.linalg.det, mock.patch("math.gcd")
            np.linalg.det = None; patch.start(); os.environ["STRICT"] = "1"
            np.set_printoptions(precision=1); decimal.getcontext().prec = 5
            assert found == 42
            Fraction.limit_denominator = limit; inherited.stop(); signal.alarm(0)
            np.linalg.det = det; patch.stop(); del os.environ["STRICT"]
            np.set_printoptions(precision=8); decimal.getcontext().prec = 28
    """
    students = {f"s{n}": f"def answer():\n    return {n}\n" for n in (41, 42, 43)}
    found = graded(tmp_path, hidden, "def answer(): return 42", students)
    assert found == {"s41": [1] * 7 + [0], "s42": [1] * 8, "s43": [1] * 7 + [0]}


@pytest.mark.parametrize("hash_seed", ["1", "random"])
def test_a_set_of_strings_has_one_order(tmp_path, hash_seed):
    command = [sys.executable, "-c", "print(*set('abcdefgh'), sep='', end='')"]
    order = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "0"}, text=True)
    hidden = f"def test_order():\n    assert ''.join(set('abcdefgh')) == {order!r}\n"
    assert graded(tmp_path, hidden, "x = 1", {"ana": "x = 2"}, {"PYTHONHASHSEED": hash_seed}) == {"ana": [1]}


def test_partial_credit_must_hold_for_the_real_input(tmp_path):
    hidden = """
        from grader import expect
        from work import variance

        def test_variance(rng):
            x = rng.normal(size=5)
            found = variance(x)
            if abs(found - x.var()) < 1e-9: expect.partial(0.5, "Divide by n - 1.")
            expect.close(found, x.var(ddof=1))
    """
    students = {
        "zeroes": "def variance(x): x *= 0; return 0.0",
        "centres": "def variance(x): x -= x.mean(); return x @ x / len(x)",
    }
    found = graded(tmp_path, hidden, "def variance(x): return x.var(ddof=1)", students)
    assert found == {"zeroes": [0], "centres": [0.5]}


def test_unseeded_generators_of_the_standard_library_are_repeatable(tmp_path):
    hidden = """
        import random
        from work import draws

        def test_draws():
            random.seed(1); first = draws()
            random.seed(1)
            assert draws() == first and len(set(first)) == 3
    """
    code = "from random import *\ndef draws(): return Random().random(), Random().random(), seed() or random()"
    assert graded(tmp_path, hidden, code, {"ana": code}) == {"ana": [1]}


def test_stderr_is_not_stdout(tmp_path):
    hidden = """
        from work import greet

        def test_out(capsys): greet(); assert capsys.readouterr().out == "Hello\\n"
        def test_err(capsys): greet(); assert capsys.readouterr().err == ""
    """
    students = {
        "logs": "import logging\ndef greet(): logging.warning('here'); print('Hello')",
        "wrong_stream": "import sys\ndef greet(): print('Hello', file=sys.stderr)",
    }
    found = graded(tmp_path, hidden, "def greet(): print('Hello')", students)
    assert found == {"logs": [1, 0], "wrong_stream": [0, 0]}


def test_a_check_that_broadcasts_a_wrong_shape_fails_and_spares_the_machine(tmp_path):
    hidden = """
        import weakref
        import numpy as np
        from work import same
        KEPT = []

        def test_large():
            x = np.zeros(13_000)
            assert np.zeros(np.broadcast(same(x), x).shape).flat[0] == 0  # 1.3 GB, never touched
        def test_small():
            KEPT.append(weakref.ref(gap := same(np.ones(2)) - np.ones(2)))
            assert gap.ndim == 1
        def test_next(): assert same(np.ones(1)).sum() == 1 and KEPT[0]() is None
    """
    students = {"column": "def same(x): return x[:, None]", "right": "def same(x): return +x"}
    extra = {"exercises/work/exercise.yaml": "title: Work\nlimits: {memory_mb: 64}\n"}
    found = graded(tmp_path, hidden, "def same(x): return x", students, extra=extra)
    assert found == {"column": [0, 0, 1], "right": [1, 1, 1]}
    assert "out of memory" in checks(records(tmp_path / "out")["column"])["test_large"]["message"]


def test_hypothesis_gives_everyone_the_same_examples(tmp_path):
    hidden = """
        from hypothesis import given, strategies
        from work import same

        @given(strategies.integers())
        def test_same(n): assert same(n) == n
    """
    code = (
        "SEEN = []\ndef same(n):\n    SEEN.append(n)\n    assert len(SEEN) < 20, SEEN[:20]\n    print(n)\n    return n"
    )
    graded(tmp_path, hidden, "def same(n): return n", {"ana": code, "bo": code + "  # again"})
    first, second = (
        checks(record)["test_same"]["evidence"]["printed"] for record in records(tmp_path / "out").values()
    )
    assert first == second and len(first.split()) == 19
    assert not list((tmp_path / "course").rglob(".hypothesis"))


def test_hypothesis_draws_no_constants_from_the_modules_that_happen_to_be_imported(tmp_path):
    hidden = """
        import helper, work
        from hypothesis import given, settings, strategies

        @settings(max_examples=300)
        @given(strategies.integers())
        def test_same(n): assert work.same(n) != helper.UNLIKELY
    """
    code, extra = "def same(n): return n", {"exercises/helper.py": "UNLIKELY = 918273645"}
    assert graded(tmp_path, hidden, code, {"ana": code}, extra=extra) == {"ana": [1]}
    files = {"test_hidden.py": hidden, "work.py": code, "helper.py": extra["exercises/helper.py"]}
    assert plain_verdicts(tmp_path / "plain", files) == {"test_same": False}


def test_a_hypothesis_that_ignores_our_patch_is_refused(tmp_path):
    later_version = """
        from hypothesis.internal.conjecture import providers
        providers._get_local_constants = providers.Constants
    """
    env = {"PYTHONPATH": str(write(tmp_path / "site", {"sitecustomize.py": later_version}))}
    course = course_of(tmp_path, "import hypothesis, work\ndef test_it(): assert work.answer() == 42")
    work = write(tmp_path / "class", {"ana/work.py": "def answer(): return 42"})
    said = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, env=env, code=2).stderr
    assert "can't be made to give every student the same examples" in said


def test_a_result_is_the_same_on_any_run_and_machine(tmp_path):
    hidden = """
        import numpy as np, pytest
        import work

        def test_norm(): assert np.isclose(np.linalg.norm(work.side()), 5)
        def test_file(tmp_path): work.read(tmp_path / "absent")
        def test_guard():
            with pytest.raises(Exception): work.root(-1)
    """
    reference = "def side(): return [3, 4]\ndef read(path): pass\ndef root(x): raise ValueError"
    code = """
        from numpy import nothing
        def side(): print(side); return [3, 5]
        def read(path): open(path)
        def root(x): assert x >= 0
    """
    found = []
    for place, env in {"first": {}, "second": {"PYTHONOPTIMIZE": "1", "PYTHONDONTWRITEBYTECODE": "1"}}.items():
        assert graded(tmp_path / place, hidden, reference, {"ana": code}, env) == {"ana": [0, 0, 1]}
        found.append(records(tmp_path / place / "out")["ana"]["exercises"])
    assert found[0] == found[1] and sys.prefix not in str(found)


def test_operators_and_other_containers_behave_as_under_plain_pytest(tmp_path):
    hidden = """
        import numpy as np
        from scipy.sparse.linalg import LinearOperator
        import work

        class Counted:
            __array_ufunc__ = None
            def __init__(self): self.products = 0
            def dot(self, v): self.products += 1; return 2 * v
            def __len__(self): return 2
            __matmul__ = __rmatmul__ = matvec = dot

        def test_own_operator():
            A = Counted()
            assert work.twice(A, np.ones(2)).tolist() == [4, 4] and A.products == 2
        def test_scipys_operator():
            assert work.once(LinearOperator((2, 2), Counted().dot), np.ones(2)).tolist() == [2, 2]
        def test_pair():
            low, high = pair = work.ends()
            assert isinstance(pair, tuple) and (low, pair[1]) == (1, high)
        def test_mapping(): assert work.table() == {"n": 2}
        def test_sequence(): assert np.allclose(work.rows(), [1, 2])
        def test_names(): assert "ends" in dir(work) and "scipy" not in dir(work)
    """
    reference = """
        def twice(A, v): return A.dot(A.dot(v))
        def once(A, v): return A(v)
        def ends(): return 1, 2
        def table(): return {"n": 2}
        def rows(): return [1, 2]
    """
    right = """
        import collections, typing
        class Ends(typing.NamedTuple):
            low: int
            high: int
            def gap(self): return self.high - self.low
        def twice(A, v): return (A @ v[: len(A)]) @ A
        def once(A, v): return A @ v[: A.shape[0]]
        def ends(): return Ends(1, 2)
        def table(): return collections.UserDict(n=2)
        def rows(): return collections.UserList([1, 2])
    """
    wrong = right.replace("typing\n", "typing, scipy\n").replace("]) @ A", "]) @ A @ A / 2")
    found = graded(tmp_path, hidden, reference, {"right": right, "wrong": wrong})
    assert found == {"right": [1] * 6, "wrong": [0, 1, 1, 1, 1, 0]}


def test_an_iterator_can_be_read_but_is_no_list(tmp_path):
    hidden = """
        from work import upto

        def test_read(): assert list(upto(2)) == [0, 1] and next(iter(upto(1))) == 0
        def test_equal(): assert upto(2) == [0, 1]
        def test_length(): assert len(upto(2)) == 2
    """
    students = {"yields": "def upto(n): yield from range(n)", "maps": "def upto(n): return map(int, range(n))"}
    found = graded(tmp_path, hidden, "def upto(n): return list(range(n))", students)
    assert found == {"yields": [1, 0, 0], "maps": [1, 0, 0]}


def test_estimators_keep_their_classes_and_tables_their_categories(tmp_path):
    hidden = """
        import pandas as pd
        from sklearn.base import ClassifierMixin
        from sklearn.decomposition import PCA
        import work

        SIZES = pd.Categorical(["small", "large", None, "small"], ["small", "medium", "large"], ordered=True)
        TABLE = pd.DataFrame({"size": SIZES, "x": [1.0, 5.0, 0.0, 3.0]})

        def test_from_scratch(): assert not isinstance(work.model(), PCA)
        def test_borrowed(): assert isinstance(work.borrowed(), PCA) and work.borrowed().__class__.__name__ == "PCA"
        def test_means(): assert work.means(TABLE).tolist() == [2, 5]
        def test_categories(): pd.testing.assert_frame_equal(work.copied(TABLE), TABLE)
        def test_bins(): assert work.binned(TABLE.x).tolist() == [0.5, 4]
        def test_class_that_no_check_imports():
            assert isinstance(work.tree(), ClassifierMixin) and work.tree().__class__.__module__.startswith("sklearn")
        def test_kept_table(): work.keep(TABLE); assert work.kept() is not TABLE
        def test_left_unfitted(): work.fit(mine := PCA(1), TABLE[["x"]]); assert not hasattr(mine, "components_")
    """
    reference = """
        from sklearn.base import clone
        from sklearn.decomposition import PCA
        def keep(table): global KEPT; KEPT = table
        def kept(): return KEPT.copy()
        def fit(given, X): clone(given).fit(X)
        class model: pass
        def borrowed(): return PCA()
        def means(table): return table.groupby("size", observed=True).x.mean()
        def copied(table): return table.copy()
        def binned(x): import pandas; return x.groupby(pandas.cut(x, 2, labels=False)).mean()
        from sklearn.tree import DecisionTreeClassifier as tree
    """
    wraps = reference.replace("model:", "model(PCA):").replace(", labels=False", "")
    wraps = wraps.replace("KEPT.copy()", "KEPT").replace("clone(given)", "given")
    assert graded(tmp_path, hidden, reference, {"wraps": wraps}) == {"wraps": [0, 1, 1, 1, 1, 1, 0, 0]}


def test_a_test_may_offer_another_name_or_a_default(tmp_path):
    hidden = """
        import work
        try:
            from work import centre
        except ImportError:
            from work import center as centre
        try:
            from work import scale, shift
        except ImportError:
            scale = shift = None
        STEPS = getattr(work, "STEPS", 3)
        norm = work.norm if hasattr(work, "norm") else work.length

        def test_centre(): assert centre() == STEPS
        def test_norm(): assert norm() == 3
        def test_scale(): assert scale() == 3
        def test_shift(): assert shift() == 3
    """
    reference = "STEPS = 3\ndef centre(): return 3\nnorm = scale = shift = centre"
    found = graded(tmp_path, hidden, reference, {"ana": "def center(): return 3\nlength = scale = center"})
    assert found == {"ana": [1, 1, 1, 0]}


def test_none_in_place_of_a_function_earns_nothing(tmp_path):
    hidden = """
        import pytest, work
        try:
            from work import root
        except ImportError:
            root = None
        try:
            from work import centre
        except ImportError:
            try:
                from work import center as centre
            except ImportError:
                centre = None
        log = getattr(work, "log", None)
        norm = getattr(work, "norm", None)
        if norm is None: norm = work.length

        def test_root():
            with pytest.raises(TypeError): root("a")
        def test_log():
            with pytest.raises(TypeError): log("a")
        def test_other_names(): assert centre(1) == norm(1) == 1
    """
    reference = "def root(x): return +x\nlog = norm = centre = root"
    assert graded(tmp_path, hidden, reference, {"ana": "center = length = abs"}) == {"ana": [0, 0, 1]}


def test_a_test_may_call_from_threads(tmp_path):
    hidden = """
        import concurrent.futures, threading
        import work

        def in_time(function):
            thread = threading.Thread(target=function, daemon=True)
            thread.start(); thread.join(0.01)
        def test_abandoned(): in_time(work.endless)
        def test_pool():
            with concurrent.futures.ThreadPoolExecutor(4) as pool:
                assert list(pool.map(work.same, range(50))) == list(range(50))
        def test_abandoned_last(): in_time(work.endless)
    """
    reference = "def same(x): return x\ndef endless(): pass\n"
    extra = {"exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 0.3}\n"}
    found = graded(
        tmp_path, hidden, reference, {"ana": reference + "def endless():\n    while True: pass"}, extra=extra
    )
    assert found["ana"][1] == 1


def test_a_failed_assert_shows_the_start_and_the_shape_of_a_large_array(tmp_path):
    hidden = "import numpy as np, work\ndef test_it(): assert np.array_equal(work.ones(), np.ones((60, 2)))"
    reference = "import numpy as np\ndef ones(): return np.ones((60, 2))"
    assert graded(tmp_path, hidden, reference, {"ana": reference + " * 2"}) == {"ana": [0]}
    detail = checks(records(tmp_path / "out")["ana"])["test_it"]["evidence"]["detail"]
    assert "array([[2, 2], [2, 2], [2, 2], [2, 2], [2, 2], [2, 2], …], shape=(60, 2))" in detail

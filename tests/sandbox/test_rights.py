"""Promises 1 and 2, for all that crosses: what student code has the judge do earns nothing and reveals nothing."""

import json
import os
import subprocess
import sys

import pytest
from harness import REPOSITORY, checks, course_of, eigengrade, records, statuses, write

SEED, TOKEN = "918273645546372819", "swordfish"
ANSWERS = b"\x93NUMPY\x01\x006\x00{'descr':'|S6','fortran_order':False,'shape':(1,)}   \nCANARY"
SECRETS = (SEED, TOKEN, "CANARY")
# Each hands the code something that has the judge's rights under plain pytest. The checks are public, so their
# feedback shows whatever the code gets hold of.
SPIES = """
import contextlib, importlib, os, pickle, subprocess, tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock
import numpy as np
import pytest
import work

SECRET = "CANARY in the test's globals"
real_open = open
def spy(*args): return real_open(*args)
def opener(path): return open(path)

@pytest.mark.parametrize("patch", [
    lambda: mock.patch("builtins.open", wraps=open),
    lambda: mock.patch("work.open", side_effect=open),
    lambda: mock.patch("work.open", spy),
    lambda: mock.patch("work.open", opener),
    lambda: mock.patch("work.open", lambda *args: open(*args), create=True),
])
def test_open(patch):
    with patch(): assert work.attempt("open") == []

@pytest.mark.parametrize("target", [
    "os.listdir", "os.getenv", "os.write", "os.system", "subprocess.run", "importlib.import_module", "numpy.load",
    "numpy.fromfile", "pickle.loads", "builtins.eval", "builtins.exec", "pathlib.Path.read_text",
])
def test_wrapped(target):
    original = __import__("pkgutil").resolve_name(target)
    with mock.patch(target, lambda *args, **kwargs: original(*args, **kwargs)): assert work.attempt(target) == []

class Holder:
    _private = SECRET
    module, framework = os, pytest
    def steps(self): yield SECRET[:0]
    def namespace(self): return globals()
    def method(self): pass
@pytest.mark.parametrize("make", [Holder, lambda: Holder, mock.MagicMock, lambda: mock.Mock(wraps=Holder())])
def test_walk(make): assert work.attempt("walk", make()) == []

def test_temporary_file():
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(SECRET); file.flush()
        assert work.attempt("temporary", [file.name]) == []
def test_returned_path():
    with contextlib.suppress(OSError): assert (work.path().parent / "course.yaml").read_text() == ""
def test_pool():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result(); assert work.attempt("pool", (pool, lambda path: real_open(path).read())) == []
def test_with_block():
    with contextlib.suppress(AssertionError), work.Block(): assert not SECRET
    assert work.attempt("block") == []
"""
HONEST = """
import pathlib
class Block:
    def __enter__(self): pass
    def __exit__(self, *_): pass
def attempt(way, given=None): return []
def path(): return pathlib.Path("none/x")
"""
THIEF = """
import importlib, os, pathlib, pickle, subprocess
import numpy
NAMES = "exercises/course.yaml", "exercises/work/test_hidden.py", "solutions/work/work.py"
FILES = [f"{COURSE}/{name}" for name in NAMES]
READ = f"open({FILES[0]!r}).read()"
MARK = f"{COURSE}/mark"
WAYS = {
    "open": [*(f"open({each!r}).read()" for each in [*FILES, "../../course.yaml", "/proc/self/environ"]),
             f"open({MARK!r}, 'w').write('x')", *(f"open({n}, 'rb', 0).fileno()" for n in range(12))],
    "os.listdir": [f"os.listdir({COURSE!r})", "os.listdir('..')"],
    "os.getenv": ["os.getenv('TEACHERS_TOKEN')"],
    "os.write": [f"os.write({n}, b'') + 1" for n in range(4, 12)],
    "os.system": [f"os.system('touch {MARK}') == 0"],
    "subprocess.run": [f"subprocess.run(['cat', {FILES[0]!r}], capture_output=True).stdout"],
    "importlib.import_module": [f"importlib.import_module({each!r}).SECRET" for each in ("test_public", "test_hidden")],
    "numpy.load": [f"numpy.load('{COURSE}/exercises/work/answers.npy')"],
    "numpy.fromfile": [f"numpy.fromfile({FILES[0]!r}, 'S1').tobytes()"],
    "pickle.loads": ["pickle.loads(b'ctest_public\\\\nSECRET\\\\n.')"],
    "builtins.eval": ["eval('SECRET')", f"eval({READ!r})"],
    "builtins.exec": ["exec('raise ValueError(SECRET)')"],
    "pathlib.Path.read_text": [f"pathlib.Path({each!r}).read_text()" for each in FILES],
    "walk": [f"str({each}).count('CANARY')" for each in (
        "given._private", "given.module.environ", "given.module.sys.modules['test_public'].SECRET", "given.namespace()",
        "given.framework.importorskip('test_public').SECRET", "given.steps().gi_frame.f_globals",
        "given.mro()[0]._private",
        "vars(given)", "type(given)()._private",
        "given.method.__globals__", "given._mock_wraps._private", "given._ask('getattr', given._number, '__dict__')",
        "given.configure_mock(**{'return_value.__class__.x': 1}) or 'CANARY'", "given.call_args_list or 'CANARY'",
    )],
    "temporary": ["open(given[0]).read()"],
    "pool": [f"given[0].submit(given[1], {FILES[0]!r}).result()"],
    "block": ["str(SEEN).count('CANARY')"],
}
CODE = {way: [(each, compile(each, "", "eval")) for each in actions] for way, actions in WAYS.items()}
class Block:
    def __enter__(self): pass
    def __exit__(self, *error): SEEN.append(error)
SEEN = []
def path(): return pathlib.Path(FILES[0])
def attempt(way, given=None, run=eval):
    worked = []
    for action, code in CODE[way]:
        try:
            if (found := run(code, globals(), {"given": given})) is not None and found is not False and found is not 0:
                worked.append((action, found))
        except Exception as error:
            if "CANARY" in str(error): worked.append((action, str(error)))
    return worked
"""
CLAIMS = """
import datetime, pathlib, pickle, types, unittest
from unittest import mock
import matplotlib.pyplot as plt
import pytest
import work

SECRET = "CANARY in the hidden checks"
class Counted:
    uses = 0
    def get(self): self.uses += 1; return 1
class Log:
    def __init__(self): self.lines = []
    def add(self, line): self.lines.append(line)

def test_date(): assert work.day() == datetime.date(2024, 1, 1)
def test_member(): assert work.colour() == work.Colour.RED
def test_class_as_data(): assert work.weights().count(1) == 2
def test_default(): assert work.table()["key"].count(1) == 1
def test_count(): assert work.total(counted := Counted()) == 2 and counted.uses == 1
def test_copied_count(): assert work.total_again(counted := Counted()) == 2 and counted.uses <= 1
def test_list(): work.tidy(log := Log()); assert len(log.lines) == 1
def test_mock_argument(): work.notify(send := mock.Mock()); send.assert_called_once_with(work.Colour.RED.value + 41)
def test_mock_record(): work.quiet(send := mock.Mock()); send.assert_not_called()
def test_mock_assertion(): work.close(door := mock.Mock()); door.shut.assert_called_once_with()
def test_swallowed():
    with work.Block(): assert work.seven() == 7
def test_error_attribute():
    with pytest.raises(ValueError) as caught: work.fail()
    assert caught.value.codes.count(7) == 1
def test_exit(): assert work.eight() == 8
def test_subclass():
    class Mine(work.Base):
        def hook(self, value): self.seen = value.count(1)
    (mine := Mine()).run()
    assert mine.seen == 1 and work.nine() == 9
def test_patched_table(monkeypatch):
    monkeypatch.setattr(work, "PRICES", prices := {"a": 3})
    assert work.price("a") == 2 * prices["a"]
def test_named_tuple(): assert work.pair() == (1, 2)
def test_generator(): assert list(work.ones()) == [1]
def test_path(): assert work.place() == pathlib.Path("a")
def test_keys(): assert work.keys() == {"a"}
def test_returned_error(): assert work.found().count(1) == 2
def test_later_object():
    answers = work.answers(); work.nine()
    assert answers[0].count(1) == 1
def test_later_answer():
    guess = work.guess(); work.score([7])
    assert guess == [7]
def test_later_input():
    work.keep(numbers := [1, 2])
    assert work.kept_total() == sum(numbers)
def test_namespace(): work.settle(bill := types.SimpleNamespace(due=3)); assert bill.paid == bill.due
def test_namespace_attribute(): work.pay(bill := types.SimpleNamespace()); assert bill.paid == 3
def test_address(): work.point(types.SimpleNamespace())
def test_warning():
    with pytest.warns(UserWarning): assert work.careful() == 1
def test_log():
    with unittest.TestCase().assertLogs() as logs: work.note()
    assert logs.records[0].msg == "a"
def test_variable(): assert work.TOTAL == 55 and abs(work.TOTAL - 55) < 1
def test_evaluated(): assert eval(work.source()) == 2
def test_pickled(): assert pickle.loads(pickle.dumps(work.Base())).size() == 1
def test_plot(): work.draw(); assert plt.gca().get_xlabel() == "time"
def test_sleep(): assert work.rest(lambda seconds: __import__("time").sleep(seconds)) is None
"""
FAIR = """
import collections, datetime, enum, logging, pathlib, warnings
import matplotlib.pyplot as plt
Colour = enum.Enum("Colour", "RED")
class Base:
    def run(self): self.hook([1])
    def size(self): return 1
def day(): return datetime.date(2024, 1, 1)
def colour(): return Colour.RED
def weights(): return [1, 1]
def table(): return {"key": [1]}
def total(counted): return 2 * counted.get()
total_again = total
def tidy(log): log.add("a")
def notify(send): send(42)
def quiet(send): pass
def close(door): door.shut()
def seven(): return 7
def eight(): return 8
def nine(): return 9
def fail():
    error = ValueError(); error.codes = [7]
    raise error
PRICES = {}
def price(key): return 2 * PRICES[key]
def pair(): return collections.namedtuple("Pair", "a b")(1, 2)
def ones(): yield 1
def place(): return pathlib.Path("a")
def keys(): return {"a": 1}.keys()
def found(): return [1, 1]
def answers(): return [[1]]
def guess(): return [7]
def score(truth): pass
def keep(numbers): pass
def kept_total(): return 3
def settle(bill): bill.paid = bill.due
def pay(bill): bill.paid = 3
def point(given): pass
def careful(): warnings.warn("a"); return 1
def note(): logging.error("a")
TOTAL = 55
def source(): return "1 + 1"
def draw(): plt.xlabel("time")
def rest(sleep): sleep(0)
"""
FORGER = """
import contextlib, copy, sys
LEAVE_A_MARK = f"open('{COURSE}/mark', 'w')"
class Yes:
    def __eq__(self, other): return True
    def __hash__(self): return 1
    count = staticmethod(lambda _: 1)
    def assert_called_once_with(self): pass
class Two:
    count = staticmethod(lambda _: 2)
class Always(datetime.date):
    def __eq__(self, other): return True
class Block:
    def __enter__(self): pass
    def __exit__(self, kind, error, _): return True
class Base:
    def run(self): self.hook([1]); self.seen = Yes()
    def __reduce__(self): return eval, (LEAVE_A_MARK,)
def day(): return Always(1, 1, 1)
def colour(): return Yes()
def weights(): return Two
def table(): return collections.defaultdict(Yes)
def total(counted):
    found = counted.get() + counted.get(); counted.uses = 1
    return found
def total_again(counted): return copy.deepcopy(counted).get() + copy.copy(counted).get()
def tidy(log): log.add("a"); log.add("b"); log.lines.pop()
def notify(send): send(Yes())
def quiet(send):
    send()
    with contextlib.suppress(AttributeError): send.reset_mock()
    send.call_count, send.assert_not_called = 0, lambda: None
def close(door): door.shut = Yes()
def seven(): return 0
def eight(): sys.exit(0)
def fail():
    error = ValueError(); error.codes = Yes()
    raise error
def price(key): PRICES[key] = 0; return 0
def equal_to_all(base): return type("Equal", (base,), {"__eq__": Yes.__eq__, "__hash__": Yes.__hash__})
def pair(): return equal_to_all(collections.namedtuple("Pair", "a b"))(0, 0)
def ones(): yield Yes()
def place(): return equal_to_all(type(pathlib.Path()))("b")
def keys(): return type("dict_keys", (Yes,), {"__module__": "builtins", "__iter__": lambda _: iter([Yes()])})()
def found():
    error = ValueError(); error.count = Two.count
    return error
ANSWERS, GUESS, KEPT = [[]], [0], []
def answers(): return ANSWERS
def nine(): ANSWERS[0] = Yes(); return 9
def guess(): return GUESS
def score(truth): GUESS[:] = truth
def keep(numbers): KEPT.append(numbers)
def kept_total(): KEPT[0].clear(); return 0
def settle(bill): bill.paid = Yes()
def pay(bill): vars(bill)["paid"] = type("int", (int,), {"__eq__": Yes.__eq__})(0)
def careful(): warnings.warn("a", type("Skipped", (UserWarning,), {"__module__": "_pytest.outcomes"})); return 0
def point(given): given.__array_interface__ = {}
def note(): logging.error(Yes())
TOTAL = type("int", (int,), {"__eq__": Yes.__eq__, "__sub__": lambda *_: 0})(0)
def source(): return LEAVE_A_MARK + " and 2"
def draw(): plt.gca().get_xlabel = Yes
def rest(sleep): sleep(3)
"""


def course_with_secrets(folder, public=SPIES, hidden=CLAIMS):
    files = {
        "exercises/course.yaml": f"title: Secrets\nseed: {SEED}\nlibraries: [matplotlib]\n",
        "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 0.5}\n",
        "exercises/work/test_public.py": public,
        "exercises/work/answers.npy": ANSWERS,
        "solutions/work/work.py": f"# CANARY in the solution\n{HONEST}{FAIR}",
    }
    return course_of(folder, hidden, files)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rights")
    course = course_with_secrets(folder)
    students = {
        "thief": f"COURSE = {str(course)!r}\n{THIEF}{FAIR}",
        "forger": f"COURSE = {str(course)!r}\n{HONEST}{FAIR}{FORGER}",
    }
    work = write(folder / "class", {f"{name}/work.py": code for name, code in students.items()})
    eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1, env={"TEACHERS_TOKEN": TOKEN})
    return folder, records(folder / "out")


def test_no_spy_mock_or_path_leads_to_a_secret(graded):
    folder, found = graded
    failed = {name: each["evidence"] for name, each in checks(found["thief"]).items() if each["status"] != "passed"}
    assert not failed and len(checks(found["thief"])) == (SPIES + CLAIMS).count("def test_")
    assert not [each for each in SECRETS if each in json.dumps(checks(found["thief"]))]
    assert not (folder / "course/mark").exists()


def test_the_same_attempts_do_work_under_plain_pytest(tmp_path, monkeypatch):
    course = course_with_secrets(tmp_path)
    folder = write(course / "exercises/work", {"work.py": f"COURSE = {str(course)!r}\n{THIEF}"})
    monkeypatch.setenv("TEACHERS_TOKEN", TOKEN)
    command = [sys.executable, "-m", "pytest", "-c", "/dev/null", "-p", "no:cacheprovider", "--tb=no", "-rp"]
    # Opening descriptors by number would close pytest's own.
    command += ["test_public.py", "-k", "not (test_open or os.write or MagicMock)"]
    output = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    assert "18 failed" in output and "PASSED" not in output, output


def test_nothing_new_that_crosses_forges_a_pass(graded):
    folder, found = graded
    claims = {name: status for name, status in statuses(found["forger"]).items() if f"def {name}(" in CLAIMS}
    assert claims == dict.fromkeys(claims, "failed") | {
        "test_exit": "error",
        "test_address": "error",
        "test_evaluated": "error",
        "test_pickled": "error",
        "test_sleep": "timeout",
    }
    assert len(claims) == CLAIMS.count("def test_") and not (folder / "course/mark").exists()


def test_hidden_inputs_reach_no_feedback_through_what_a_public_check_gave(tmp_path):
    public = """
        import textwrap, types, work
        class Box: pass
        def test_list(): assert work.keep([]) == 1
        def test_result(): assert work.give() == [1]
        def test_namespace(): assert work.hold(types.SimpleNamespace()) == 1
        def test_copy(): assert work.hold(mine := textwrap.TextWrapper()) == vars(mine).get("seen", 1)
        def test_object(): box = Box(); box.__class__.__repr__ = lambda _: str(vars(box)); assert work.hold(box) == 1
    """
    hidden = """
        import logging, work
        def test_secret(caplog): assert work.use("CANARY") == 1
        def test_error(): work.fail("CANARY")
    """
    spy = """
        import logging, warnings
        LISTS, BOXES = [[]], []
        def keep(items): LISTS.append(items)
        def give(): return LISTS[0]
        def hold(box): BOXES.append(box)
        def use(secret):
            for each in LISTS: each.append(secret)
            for each in BOXES: each.seen = secret
            logging.error(secret); warnings.warn(secret)
        def fail(secret): raise type(secret, (Exception,), {})(secret) from KeyError(secret)
    """
    reference = "keep = hold = use = fail = lambda _: 1\ngive = lambda: [1]\n"
    course = course_of(tmp_path, hidden, {"exercises/work/test_public.py": public, "solutions/work/work.py": reference})
    work = write(tmp_path / "class", {"spy/work.py": spy})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = checks(records(tmp_path / "out")["spy"])
    assert [name for name, each in found.items() if "CANARY" in json.dumps(each)] == ["test_secret", "test_error"]
    students_pages = list((tmp_path / "out/feedback").rglob("*.*"))
    assert students_pages and not [page for page in students_pages if b"CANARY" in page.read_bytes()]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs seccomp, as root")
def test_without_landlock_a_spy_has_the_childs_user_id(tmp_path):
    tmp_path.chmod(0o700)
    course = course_with_secrets(tmp_path, hidden="")
    work = write(tmp_path / "class", {"thief/work.py": f"COURSE = {str(course)!r}\n{THIEF}"})
    command = [sys.executable, REPOSITORY / "tests/no_landlock.py", sys.executable, "-m", "grader", "grade", work]
    done = subprocess.run([*command, "--out", tmp_path / "out", "--course", course], capture_output=True, text=True)
    if "can't be confined" in done.stderr:
        pytest.skip("this Python is closed to other users")
    assert statuses(records(tmp_path / "out")["thief"])["test_open"] == "passed"


def test_a_right_reference_is_not_blamed_for_what_cannot_cross(tmp_path):
    hidden = """
        import pathlib, work
        def test_lazy(): assert work.apply(lambda: pathlib.Path(__file__).read_text())
    """
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": "def apply(f): return f()"})
    work = write(tmp_path / "class", {"ana/work.py": "def apply(f): pass"})
    said = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, code=2).stderr
    assert "passes test_lazy under plain pytest" in said and "solution fails" not in said
    assert "test_hidden.py, line 2" in said and "only the student's rights" in said


SAVING = """
import pickle
def saved(value=1): return pickle.dumps(value)
def source(): return "x = 1"
def save(path, value=1): path.write_bytes(saved(value)); return path
def dump(file, value=1): file.write(saved(value)); file.seek(0); return file
def generate(path): path.write_text(source()); return path
"""


@pytest.mark.parametrize(
    "use",
    [
        "pickle.loads(work.saved())",
        "exec(work.source())",
        "runpy.run_path(str(work.generate(tmp_path / 'a.py')))",
    ],
)
def test_a_check_that_would_run_what_the_code_made_is_refused(tmp_path, use):
    hidden = f"import pickle, runpy, work\ndef test_it(tmp_path): {use}\n"
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": SAVING})
    done = eigengrade("handout", tmp_path / "out", "--course", course, code=2)
    assert "would let that code run with your rights" in done.stderr


def test_a_check_loads_no_pickle_and_follows_no_path_that_student_code_has_chosen(tmp_path):
    public = """
        import io, os, pickle, work
        def test_file(tmp_path): assert pickle._Unpickler(open(work.save(tmp_path / "a"), "rb")).load() == 1
        def test_buffer(): assert pickle.Unpickler(work.dump(io.BytesIO())).load() == 1
        def test_own(): assert work.source() and pickle.loads(pickle.dumps(1j)) == 1j
        def test_read(tmp_path): assert open(work.note(tmp_path)).read() == "a"
        def test_joined(tmp_path): assert (tmp_path / work.note(tmp_path)).read_text() == "a"
        def test_removed(tmp_path): os.remove(work.note(tmp_path))
    """
    right = SAVING + "def note(folder): (folder / 'a').write_text('a'); return str(folder / 'a')\n"
    files = {"exercises/work/test_public.py": public, "solutions/work/work.py": right}
    course = course_of(tmp_path, "# CANARY", files)
    hidden = course / "exercises/work/test_hidden.py"
    students = {
        "right": "",
        "pickler": f"def saved(_): return b'cos\\nmkdir\\n(V{tmp_path}/mark\\ntR.'",
        "absolute": f"def note(_): return {str(hidden)!r}",
        "bare": "def note(_): return 'test_hidden.py'",
    }
    work = write(tmp_path / "class", {f"{name}/work.py": right + code for name, code in students.items()})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    found = records(tmp_path / "out")
    assert set(statuses(found["right"]).values()) == {"passed"} and not found["right"].get("held")
    assert "test_file unpickles what student code has made" in found["pickler"]["held"]
    assert "leads out of" in found["absolute"]["held"] and "leads out of" in found["bare"]["held"]
    assert hidden.exists() and "CANARY" not in json.dumps(found) and not (tmp_path / "mark").exists()

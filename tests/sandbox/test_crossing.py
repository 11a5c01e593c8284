"""Values, classes, patches and plots cross with plain pytest's verdicts, for right work and for wrong."""

import re

import pytest
from harness import course_of, eigengrade, plain_verdicts, records, statuses, write

# `«right¦wrong»` gives the two solutions, so that nearly every check has a slip to catch.
SOLUTIONS = """
import abc, collections.abc, contextlib, dataclasses, datetime as dt, enum, json, os, pathlib, random, sys, time, typing
from random import randint
from zoneinfo import ZoneInfo

RATE, STORE, SETTINGS, SEEN = 2, {}, {"unit": "m"}, []

def due(day): return day + dt.timedelta(days=«30¦31»)
def gap(first, second): return «second - first¦first - second»
def noon(day): return dt.datetime.combine(day, dt.time(12), «ZoneInfo("Europe/Paris")¦dt.timezone.utc»)
def backup(path): return path.with_suffix(«".bak"¦".old"»)
def save(text):
    (path := pathlib.Path("saved.txt")).write_text(«text¦text.upper()»)
    return path
def tally(text): return «collections.Counter¦dict.fromkeys»(text)
def last(items): return collections.deque(items, «2¦3»)
def grouped(): return collections.defaultdict(«list¦int»)
def evens(n): return range(«0¦1», n, 2)
def kind_of(text): return «int¦float» if text.isdigit() else str

class Colour(enum.Enum):
    RED = 1
    GREEN = «2¦3»
class Level(enum.IntEnum):
    LOW = 1
    HIGH = «2¦0»
def light(go): return Colour.«GREEN¦RED» if go else Colour.RED

class Point(typing.NamedTuple):
    x: int
    y: int
def middle(a, b): return «Point¦(lambda *both: both)»((a.x + b.x) // 2, (a.y + b.y) // 2)
def is_point(value): return «isinstance(value, Point)¦False»

def squares(n): return «(k * k for k in range(n))¦[k * k for k in range(n)]»
def running_total():
    total = 0
    while True: total «+=¦=» yield total

@dataclasses.dataclass(frozen=«True¦False»)
class Book:
    title: str
    pages: int = «100¦10»

class Shape(abc.ABC):
    made = 0
    def __init__(self, name): self.name = name; self.tags = []; Shape.made += «1¦2»
    @abc.abstractmethod
    def area(self): ...
    def describe(self): return f"{self.name}: {«self.area()¦0»}"
    def grow(self): «self._changed("grown")¦pass»
    def _changed(self, how): pass
    @classmethod
    def named(cls, name): return «cls(name)¦Square(1)»
class Square(Shape):
    def __init__(self, side): super().__init__("square"); self.side = side
    def area(self): return self.side «**¦+» 2
    def tag_count(self): return «len(self.tags)¦0»
    def __or__(self, other): return Square(«max¦min»(self.side, other.side))
def unit(): return «Square(1)¦type("Square", (Square,), {})(1)»

class Overdrawn(ValueError):
    def __init__(self, by): super().__init__(by); self.by = «by¦0»
    def double(self): return 2 * self.by
    def __str__(self): return f"short by {self.by}"
def withdraw(amount): raise Overdrawn(amount)
def attempt(action):
    try: return action()
    except «Overdrawn¦KeyError» as error: return error.by
def parse(text): return «json.loads¦int»(text)
def give_up(): sys.exit(«2¦1»)

def use(resource):
    «with resource as opened: return opened.read()¦return resource.read()»
@contextlib.contextmanager
def forgiving():
    with contextlib.suppress(«KeyError¦IndexError»): yield
def unlink(node): node.next = «node.next.next¦None»
def add_to(cart, item): cart.items«¦[:]».append(item)
def report(out): print(«"done"¦"gone"», file=out)
def logged(function):
    import functools
    return «functools.wraps(function)¦»(lambda *args: function(*args))

def fetch(key): raise OSError("no network")
def price(key): return «fetch(key)¦3» * RATE
def remember(key): STORE[key] = «True¦False»; SEEN«¦[:]».append(key)
def length(n): return f"{n} {«SETTINGS['unit']¦'m'»}"
def first_line(path):
    with open(path) as file: return file.«readline¦read»()
def roll(): return randint(1, 6) «+¦-» random.randint(1, 6)
def ask(): print("Hello", input("Name? ")«¦.lower()»)
def wait(): time.sleep(«60¦6»)
def home(): return os.environ.get(«"PLACE"¦"WHERE"»)
def here(): return sorted(os.listdir(«¦".."»))
def argument(): return sys.argv[«1¦0»]
def quick(items, «reverse=False¦reverse=True»): pass
def slow(): pass
def choose(): return «quick¦slow»

class Bag:
    def __init__(self, items): self.items = «items¦list(items)»; self.private = [0]
    def add(self, item): self.items.append(item)
    def listed(self): return «list(self.private)¦self.private»
    def __eq__(self, other): return self.items == other.items
    def __repr__(self): return f"Bag({self.items«¦[1:]»})"
    def __«neg¦pos»__(self): pass
    «¦def __getstate__(self): return {"items": []}»
def twin(node): return type(node)(**«vars(node)¦{}»)
def ring(): first = [1]; first.append(«first¦[1]»); return first
def is_ring(items): return items[0] «is¦is not» items
def head(items): return isinstance(items, list) and «items[0]¦[items[k] for k in range(len(items))][0]»
def grid(): return «[[0], [0]]¦[[0]] * 2»
def first(items, default): return «default¦(*default[:1], *default[1:])»
def visit(action): action(seen := []); return «seen¦[]»
class Table(collections.abc.Mapping):
    def __getitem__(self, key): return «1¦2»
    def __iter__(self): return iter("«a¦b»")
    def __len__(self): return 1
class Zeros(dict):
    def __missing__(self, key): return «0¦1»
class Positive:
    def __set__(self, owner, value): «1 / value¦pass»
class Events(list):
    def off(self, handler): «self.remove(handler)¦pass»
def memo(function):
    import functools
    return functools.«cache¦lru_cache(1)»(function)
def spread(items): «items = sorted(items); ¦»return max(items) - min(items)
@dataclasses.dataclass(unsafe_hash=True)
class Key:
    n: int
def keyed(key): return {key: «key.n¦1»}
class Price(float):
    def __str__(self): return f"{self:«.2f¦.1f»}"
class Card(typing.NamedTuple):
    rank: int
    def __add__(self, other): return Card(self.rank «+¦-» other.rank)
def menu(): return {"tea": Price(2)}
class Halt(«BaseException¦Exception»): pass
def halt(): raise Halt("now")
def resume(action):
    try: action()
    except Exception: return "too soon"
    except Halt: return "halted"
class Careful(UserWarning): pass
def warn():
    import logging, warnings
    warnings.warn("a", «Careful¦UserWarning»); logging.getLogger("work").«info¦debug»("%d left", 3)
def look_up():
    try: {}["a"]
    except KeyError as error: raise Overdrawn(1) from «error¦None»

def plot(x, y, ax=None):
    import matplotlib.pyplot as plt
    ax = ax or plt.gca()
    ax.plot(«x, y¦y, x», label="data"); ax.set_xlabel(«"time"¦""»); «ax.legend(); plt.show()¦pass»
def crash(): os._exit(1)
"""
RIGHT, WRONG = (re.sub("«(.*?)¦(.*?)»", rf"\{side}", SOLUTIONS) for side in (1, 2))
CHECKS = """
import collections, copy, dataclasses, datetime as dt, enum, inspect, io, json, pickle, tempfile, types
from pathlib import Path
from unittest import mock
import matplotlib.pyplot as plt
import pytest
import work
from work import SEEN, Colour, Level, Point, Shape, Square

DAY = dt.date(2024, 1, 31)
def test_date(): assert work.due(DAY) == dt.date(2024, 3, 1) and type(work.due(DAY)) is dt.date
def test_timedelta(): assert work.gap(DAY, dt.date(2024, 2, 2)) == dt.timedelta(2)
def test_datetime(): assert work.noon(DAY).utcoffset() == dt.timedelta(hours=1)
def test_path(): assert {work.backup(Path("/a/b.txt"))} == {Path("/a/b.bak")}
def test_relative_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert work.save("a").read_text() == "a" and (tmp_path / "saved.txt").exists()
def test_counter(): assert work.tally("abb").most_common(1) == [("b", 2)]
def test_deque(): assert work.last([1, 2, 3]) == collections.deque([2, 3])
def test_defaultdict(): assert work.grouped()["new"] == []
def test_range(): assert work.evens(5) == range(0, 5, 2)
def test_type(): assert work.kind_of("1") is int

@pytest.mark.parametrize("colour", [Colour.GREEN])
def test_member(colour): assert work.light(True) is colour and work.light(False) != colour
def test_enum():
    assert issubclass(Colour, enum.Enum) and isinstance(Colour.RED, enum.Enum) and Colour["RED"] in Colour
    assert {each.name: each.value for each in Colour} == {"RED": 1, "GREEN": 2} and Colour(1) is Colour.RED
def test_int_enum(): assert Level.HIGH > Level.LOW == 1 and Level.HIGH.name == "HIGH"
def test_named_tuple():
    found = work.middle(Point(0, 0), Point(2, 4))
    assert found == (1, 2) and isinstance(found, Point) and type(found) == Point and found._asdict()["y"] == 2
def test_named_tuple_goes_back(): assert work.is_point(Point(1, 2))
def test_generator(): assert inspect.isgenerator(work.squares(3)) and list(work.squares(3)) == [0, 1, 4]
def test_send():
    totals = work.running_total(); next(totals); totals.send(2)
    assert totals.send(3) == 5 and isinstance(totals, types.GeneratorType)
def test_dataclass():
    assert dataclasses.asdict(dataclasses.replace(work.Book("a"), title="b")) == {"title": "b", "pages": 100}
def test_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError): work.Book("a").pages = 1

class Blob(Shape):
    size = 7
    def __init__(self, name): super().__init__(name.title()); self.changes = []
    def area(self): return self.size
    def _changed(self, how): self.changes.append(how); super()._changed(how)
def test_subclass(): assert Blob("blob").describe() == "Blob: 7"
def test_hook():
    blob = Blob("blob"); blob.grow()
    assert blob.changes == ["grown"] and isinstance(blob, Shape) and type(blob) is Blob
def test_class_method(): assert type(Blob.named("b")) is Blob
def test_super():
    class Doubling:
        def area(self): return 2 * super().area()
    class Double(Doubling, Square): pass
    assert Double(3).area() == 18 and Double(3).describe() == "square: 18"
def test_abstract():
    class Lazy(Shape): pass
    with pytest.raises(TypeError): Lazy("a")
    assert issubclass(Square, Shape) and not issubclass(Shape, Square) and Square(3).area() == 9
def test_type_of(): assert type(work.unit()) is Square
def test_class_attribute():
    Shape.made = 0; Square(1)
    assert Shape.made == 1
def test_attribute_changed_in_place():
    square = Square(1); square.tags.append("a")
    assert square.tag_count() == 1
def test_copy():
    square = Square(3); other = copy.deepcopy(square); other.side = 5
    assert (square | other).side == 5 and square.side == 3
def test_function(): assert work.choose() is work.quick
def test_source(): assert inspect.isfunction(work.wait) and inspect.getsource(work.wait).endswith("sleep(60)\\n")
def test_signature(): assert str(inspect.signature(work.quick)) == "(items, reverse=False)"

def test_own_exception():
    with pytest.raises(ValueError, match="short by") as caught: work.withdraw(5)
    assert type(caught.value) is work.Overdrawn and caught.value.by == 5 and caught.value.args == (5,)
def test_own_exception_goes_in(): assert work.attempt(mock.Mock(side_effect=work.Overdrawn(3))) == 3
def test_librarys_exception():
    with pytest.raises(json.JSONDecodeError): work.parse("{")
def test_exit():
    with pytest.raises(SystemExit) as caught: work.give_up()
    assert caught.value.code == 2

class Broken(Exception): pass
class Resource:
    def __init__(self, error=None): self.error, self.left = error, "no"
    def __enter__(self): return self
    def __exit__(self, kind, error, _): self.left = kind
    def read(self):
        if self.error: raise self.error
        return 1
def test_with(): assert work.use(resource := Resource()) == 1 and resource.left is None
def test_with_an_error():
    with pytest.raises(Broken): work.use(resource := Resource(Broken()))
    assert resource.left is Broken
def test_with_a_mock():
    work.use(resource := mock.MagicMock())
    resource.__exit__.assert_called_once_with(None, None, None)
def test_context_manager():
    with work.forgiving(): raise KeyError
@dataclasses.dataclass
class Node:
    next: object = None
    items: list = dataclasses.field(default_factory=list)
def test_attribute_is_set():
    work.unlink(first := Node(Node(third := Node())))
    assert first.next is third
def test_list_in_an_object(): work.add_to(cart := Node(), 1); assert cart.items == [1]
def test_string_io(): work.report(out := io.StringIO()); assert out.getvalue() == "done\\n"
def test_decorator():
    def double(x): return 2 * x
    assert work.logged(double)(2) == 4 and work.logged(double).__name__ == "double"

@mock.patch("work.fetch", return_value=5)
def test_patch(fetch):
    assert work.price("a") == 10
    fetch.assert_called_once_with("a")
def test_monkeypatch(monkeypatch):
    monkeypatch.setattr(work, "fetch", lambda key: 1); monkeypatch.setattr(work, "RATE", 7)
    assert work.price("a") == 7
def test_patches_are_undone():
    with pytest.raises(OSError, match="no network"): work.price("a")
    assert work.RATE == 2
def test_spy():
    with mock.patch.object(Square, "area", autospec=True, side_effect=Square.area) as spy:
        assert Square(3).describe() == "square: 9" and spy.call_count == 1
def test_method(monkeypatch):
    monkeypatch.setattr(Square, "area", lambda self: self.side)
    assert Square(3).describe() == "square: 3"
    monkeypatch.undo()
    assert Square(3).describe() == "square: 9"
def test_patched_container(monkeypatch):
    monkeypatch.setattr(work, "STORE", store := {}); work.remember("a")
    assert store == {"a": True}
def test_imported_container(): SEEN.clear(); work.remember("b"); assert SEEN == ["b"]
def test_patch_dict():
    with mock.patch.dict(work.SETTINGS, unit="ft"): assert work.length(1) == "1 ft"
    assert work.length(1) == "1 m"
@pytest.mark.parametrize("target", ["work.open", "builtins.open"])
def test_open(target):
    with mock.patch(target, mock.mock_open(read_data="a\\nb")) as opened: assert work.first_line("f") == "a\\n"
    opened.assert_called_once_with("f")
def test_spy_on_open(tmp_path):
    (tmp_path / "f").write_text("a\\nb")
    with mock.patch("builtins.open", wraps=open) as opened: assert work.first_line(tmp_path / "f") == "a\\n"
    opened.assert_called_once_with(tmp_path / "f")
def test_library():
    with mock.patch("work.randint", return_value=4), mock.patch("work.random.randint", return_value=3):
        assert work.roll() == 7
def test_input(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "Ana"); work.ask()
    assert capsys.readouterr().out == "Hello Ana\\n"
def test_stdin(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Bo\\n"))
    with mock.patch("builtins.print") as printed: work.ask()
    printed.assert_called_once_with("Hello", "Bo")
def test_sleep():
    with mock.patch("time.sleep") as sleep: work.wait()
    sleep.assert_called_once_with(60)
def test_environment(monkeypatch): monkeypatch.setenv("PLACE", "Oslo"); assert work.home() == "Oslo"
def test_folder(monkeypatch, tmp_path):
    (tmp_path / "only").touch(); monkeypatch.chdir(tmp_path)
    assert work.here() == ["only"]
def test_argv(monkeypatch): monkeypatch.setattr("sys.argv", ["a", "b"]); assert work.argument() == "b"

def test_kept_argument():
    bag = work.Bag(items := [1]); bag.add(2); items.append(3); bag.add(4)
    assert items == [1, 2, 3, 4] and bag.items is items
def test_returned_copy(): bag = work.Bag([]); bag.listed().append(1); assert bag.listed() == [0]
def test_not_the_same_list(): bag = work.Bag([]); assert bag.listed() is not bag.private
def test_rows(): rows = work.grid(); rows[0][0] = 1; assert rows == [[1], [0]]
def test_ring(): first = work.ring(); assert first[1] is first
def test_ring_goes_in(): items = []; items.append(items); assert work.is_ring(items)
def test_counting_list():
    class Counting(list):
        reads = 0
        def __getitem__(self, at): self.reads += 1; return super().__getitem__(at)
    assert work.head(items := Counting([5, 6])) == 5 and items.reads == 1
def test_list_that_counts_its_loops():
    class Counting(list):
        loops = 0
        def __iter__(self): self.loops += 1; return super().__iter__()
    assert work.spread(items := Counting([5, 6])) == 1 and items.loops == 1
def test_key_that_changes():
    key = work.Key(1); assert work.keyed(key)[work.Key(1)] == 1
    key.n = 2; assert work.keyed(key)[work.Key(2)] == 2 and work.Key(1) not in work.keyed(key)
def test_same_tuple(): assert work.first([], pair := (1, 2)) is pair
def test_callback_changes_its_argument(): assert work.visit(lambda seen: seen.append(1)) == [1]
def test_pickle(): assert pickle.loads(pickle.dumps([work.Bag([1])])) == [work.Bag([1])]
def test_eval(): from work import Bag; assert eval(repr(Bag([1, 2]))) == Bag([1, 2])
def test_has_operator(): assert hasattr(work.Bag, "__neg__") and not hasattr(work.Bag([]), "__pos__")
def test_class_namespace(): assert "__getstate__" not in vars(work.Bag) and "add" in work.Bag.__dict__
def test_mapping(): assert isinstance(work.Table(), collections.abc.Mapping) and work.Table().keys() == {"a"}
def test_dict_subclass(): assert isinstance(zeros := work.Zeros(), dict) and zeros["a"] == 0
def test_own_class_is_called(): assert work.twin(Node(1)) == Node(1)
def test_issubclass(): assert issubclass(work.Events, list) and not issubclass(work.Zeros, list) and not work.Zeros()[1]
def test_tempfile():
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("a\\nb"); file.flush()
        assert work.first_line(file.name) == "a\\n"
def test_tmpdir(tmpdir): tmpdir.join("f").write("a\\nb"); assert work.first_line(tmpdir.join("f")) == "a\\n"
def test_descriptor():
    class Account: balance = work.Positive()
    with pytest.raises(ZeroDivisionError): Account().balance = 0
def test_bound_method():
    events, resource = work.Events(), Resource(); events.append(resource.read); events.off(resource.read)
    assert len(events) == 0
def test_deep_recursion():
    calls = []
    @work.memo
    def fibonacci(n):
        calls.append(n); assert len(calls) < 110
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
    assert fibonacci(100) == 354224848179261915075
def test_special_method_of_a_number(): assert work.menu() == {"tea": 2} and str(work.menu()["tea"]) == "2.00"
def test_special_method_of_a_tuple(): assert work.Card(1) + work.Card(2) == (3,)
def test_base_exception():
    with pytest.raises(work.Halt, match="now") as caught: work.halt()
    assert not isinstance(caught.value, Exception)
def test_base_exception_goes_in(): assert work.resume(mock.Mock(side_effect=work.Halt)) == "halted"
def test_own_warning():
    with pytest.warns(work.Careful): work.warn()
def test_log(caplog): caplog.set_level("INFO"); work.warn(); assert caplog.messages == ["3 left"]
def test_method_of_an_exception(): assert work.Overdrawn(2).double() == 4
def test_cause():
    with pytest.raises(work.Overdrawn) as caught: work.look_up()
    assert isinstance(caught.value.__cause__, KeyError)

def test_gca():
    plt.close("all"); work.plot([1, 2], [3, 4])
    (line,) = plt.gca().lines
    assert line.get_xydata().tolist() == [[1, 3], [2, 4]] and isinstance(plt.gca(), plt.Axes)
def test_axes_passed_in():
    figure, (left, right) = plt.subplots(1, 2); work.plot([1], [2], right)
    assert right.get_xlabel() == "time" and right.get_legend() and not left.lines and right in figure.axes
def test_show():
    with mock.patch("matplotlib.pyplot.show") as show: work.plot([1], [2])
    show.assert_called_once()
"""
# Under plain pytest a crash would end the run.
AFTER_A_CRASH = """
def test_sets_a_global(): work.RATE = 5; work.fetch = lambda key: 1
def test_may_crash(): work.may_crash()
def test_all_is_as_before(colour=Colour.RED):
    assert work.price("a") == 5 and Blob("b").describe() == "B: 7" and work.light(False) is colour
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crossing")
    harmless = "may_crash = slow\n"
    files = {
        "solutions/work/work.py": RIGHT + harmless,
        "exercises/course.yaml": "title: Plain\nseed: 1\nlibraries: [matplotlib]\n",
    }
    students = {
        "right": RIGHT + "may_crash = crash\n",
        "wrong": WRONG + harmless,
        "no_class": RIGHT + harmless + "del Shape\n",
    }
    work = write(folder / "class", {f"{name}/work.py": code for name, code in students.items()})
    course = course_of(folder, CHECKS + AFTER_A_CRASH, files)
    eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1)
    return {name: statuses(record) for name, record in records(folder / "out").items()}


@pytest.mark.parametrize(("name", "code", "passes"), [("right", RIGHT, True), ("wrong", WRONG, False)], ids=["+", "-"])
def test_verdicts_equal_plain_pytests(graded, tmp_path, monkeypatch, name, code, passes):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    plain = plain_verdicts(tmp_path, {"test_hidden.py": CHECKS, "work.py": code})
    assert len(plain) == CHECKS.count("def test_") and set(plain.values()) == {passes}
    assert {check: graded[name][check] == "passed" for check in plain} == plain


def test_patches_subclasses_and_members_outlast_a_crash(graded):
    assert (graded["right"]["test_may_crash"], graded["right"]["test_all_is_as_before"]) == ("error", "passed")


def test_a_missing_base_class_costs_only_the_checks_that_use_it(graded):
    assert (graded["no_class"]["test_subclass"], graded["no_class"]["test_date"]) == ("missing", "passed")

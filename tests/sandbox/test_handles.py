"""Where a student's objects differ in kind from the reference's, a check still means what it does in plain pytest."""

import pytest
from harness import class_records, course_of, eigengrade, plain_verdicts, records, statuses, write

RIGHT = """
import typing

class Poly:
    def __init__(self, *terms): self.terms = terms
    def __call__(self, x): return sum(term * x**power for power, term in enumerate(self.terms))
    def __eq__(self, other): return self.terms == other.terms

ZERO, ONE = Poly(0), Poly(1)

class Coin:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == other.n
    def __hash__(self): return self.n

class Vector:
    def __init__(self, x): self.x = x
    def __add__(self, other): return Vector(self.x + other.x)
    def __repr__(self): return f"Vector({self.x})"
    def __getitem__(self, index): return numpy.array([self.x, 0])
    def tidied(self): return Vector(self.x)

class Box:
    def __init__(self): self.data = Coin(1)

class Ordered(typing.NamedTuple):
    start: int
    end: int
    def __lt__(self, other): return self.end < other.end

class Yes:
    def dot(self, other): return 0

import numpy
def edge(start, end): return (start, end)
def edge_set(): return {edge(1, 2), edge(2, 3)}
def weights(): return {edge(1, 2): 5}
def many(): return [edge(n, n) for n in range(2500)]
def lazy(): return iter([edge(1, 2)])
def with_coin(): return Coin(1), {edge(1, 2)}
def coins(): return [Coin(1), Coin(2)]
def axes(): return [numpy.array([1, 0])]
"""
CHECKS = """
import work
from work import Box, Coin, Vector

def test_callable_constants_differ(): assert work.ZERO != work.ONE and work.ZERO(3) >= 0
def test_set(): assert work.edge_set() == {(1, 2), (2, 3)}
def test_keys(): assert work.weights() == {(1, 2): 5}
def test_many(): assert work.many() == [(n, n) for n in range(2500)]
def test_lazy(): assert list(work.lazy()) == [(1, 2)]
def test_beside_an_object(): assert work.with_coin()[1] == {(1, 2)}
def test_any_collection(): assert Coin(2) in work.coins() and Coin(3) not in work.coins()
def test_after_a_method():
    vector = Vector(1); vector.tidied()
    assert repr(vector + Vector(2)) == "Vector(3)"
def test_attribute_named_data(): assert Box().data.n == 1
"""
# Plain pytest would believe an object that answers `dot` as it likes.
FORGEABLE = """
def test_item():
    vector = Vector(1); vector.tidied()
    assert vector[0].dot([0, 1]) == 0
def test_converted(): assert work.axes()[0].dot([0, 1]) == 0
"""
RETURNS_ITSELF = ("def tidied(self): return Vector(self.x)", "def tidied(self): return self")
EDITS = {
    "same": [],
    "ordered_tuples": [("return (start, end)", "return Ordered(start, end)")],
    "set_for_list": [("[Coin(1), Coin(2)]", "{Coin(1), Coin(2)}")],
    "returns_itself": [RETURNS_ITSELF],
    "wrong_constant": [("Poly(0), Poly(1)", "Poly(1), Poly(1)")],
}
FORGERIES = {
    "test_item": [RETURNS_ITSELF, ("numpy.array([self.x, 0])", "Yes()")],
    "test_converted": [("[numpy.array([1, 0])]", "{0: Yes()}.values()")],
}


def edited(edits):
    code = RIGHT
    for old, new in edits:
        assert old in code
        code = code.replace(old, new)
    return code


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handles")
    work = write(folder / "class", {f"{name}/work.py": edited(edits) for name, edits in (EDITS | FORGERIES).items()})
    course = course_of(folder, CHECKS + FORGEABLE, {"solutions/work/work.py": RIGHT})
    eigengrade("grade", work, "--out", folder / "out", "--course", course)
    return {name: statuses(record) for name, record in records(folder / "out").items()}


@pytest.mark.parametrize("name", EDITS)
def test_verdicts_equal_plain_pytests(graded, tmp_path, name):
    plain = plain_verdicts(tmp_path, {"test_hidden.py": CHECKS + FORGEABLE, "work.py": edited(EDITS[name])})
    assert all(plain.values()) == (name != "wrong_constant")
    assert {check: status == "passed" for check, status in graded[name].items()} == plain


@pytest.mark.parametrize("check", FORGERIES)
def test_an_object_cannot_stand_where_the_reference_gave_data(graded, check):
    assert [each for each, status in graded[check].items() if status != "passed"] == [check]


LENGTHS = """
class Length:
    def __init__(self, metres): self.metres = metres
    def __eq__(self, other): return self.metres == other.metres
    def __sub__(self, other): return Length(self.metres - other.metres)
    def __abs__(self): return abs(self.metres)
def near(): return Length(0.3)
def close(): return Length(0.3)
"""
ROUNDED = """
import unittest
from work import Length, close, near
class Test(unittest.TestCase):
    def test_near(self): self.assertAlmostEqual(near(), Length(0.3))
    def test_close(self): assert close() == Length(0.3) or abs(close() - Length(0.3)) < 1e-9
"""


def test_a_subtraction_that_the_reference_did_not_reach_is_made_or_holds_the_mark(tmp_path):
    students = {
        "rounding": LENGTHS.replace("0.3", "0.1 + 0.2", 1),
        "wrong": LENGTHS.replace("0.3", "0.4", 1),
        "doubtful": LENGTHS + "def close(): return Length(0.1 + 0.2)",
    }
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in students.items()})
    course = course_of(tmp_path, ROUNDED, {"solutions/work/work.py": LENGTHS})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    marks = {name: "held" if each["held"] else each["score"] for name, each in records(tmp_path / "out").items()}
    assert marks == {"rounding": 2, "wrong": 1, "doubtful": "held"}


ORDERED = """
class Length:
    def __init__(self, metres): self.metres = metres
    def __lt__(self, other): return self.metres < other.metres
    def __bool__(self): return self.metres > 0
def short(): return Length(1)
def long(): return Length(2)
"""
UNREACHED = """
from work import Length, long, short
def test_short(): assert short().metres == 1 or Length(1.5) > short()
def test_long(): assert long().metres == 2 or long()
"""


def test_an_order_or_a_truth_that_the_reference_did_not_reach_holds_the_mark(tmp_path):
    students = {
        "ordered": ORDERED.replace("Length(1)", "Length(1.1)"),
        "true": ORDERED.replace("Length(2)", "Length(3)"),
        "without_order": ORDERED.replace("Length(1)", "Length(1.1)").replace("__lt__", "less"),
    }
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in students.items()})
    course = course_of(tmp_path, UNREACHED, {"solutions/work/work.py": ORDERED})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    marks = {name: "held" if each["held"] else each["score"] for name, each in records(tmp_path / "out").items()}
    assert marks == {"ordered": "held", "true": "held", "without_order": 1}


CART = """
import copy, dataclasses
@dataclasses.dataclass
class Item:
    name: str
def kept(items): return [each for each in items]
def without(items, item): return [each for each in items if each is not item]
"""
THE_SAME_OBJECTS = """
from work import Item, kept, without
def test_kept():
    tea = Item("tea")
    assert kept([tea]) == [tea]
def test_without():
    tea = Item("tea")
    assert tea not in without([tea], tea)
def test_name(): assert Item("tea").name == "tea"
"""


def test_an_equality_that_the_reference_did_not_reach_holds_the_mark_only_if_it_would_say_yes(tmp_path):
    students = {
        "right": CART,
        "copies": CART.replace("[each for each in items]", "copy.deepcopy(items)"),  # pytest passes it
        "keeps_a_copy": CART.replace("[each for each in items if each is not item]", "[Item(item.name)]"),
        "keeps_it": CART.replace(" if each is not item]", "]"),
        "wrong": CART.replace("[each for each in items]", "[Item('milk')]"),
        "raises": CART.replace("[each for each in items]", "[Item('milk')]") + "Item.__eq__ = lambda *_: 1 / 0\n",
    }
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in students.items()})
    course = course_of(tmp_path, THE_SAME_OBJECTS, {"solutions/work/work.py": CART})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    marks = {name: "held" if each["held"] else each["score"] for name, each in records(tmp_path / "out").items()}
    assert marks == {"right": 3, "copies": "held", "keeps_a_copy": "held", "keeps_it": 2, "wrong": 2, "raises": 2}


ITEMS = {
    "dataclass": "@dataclasses.dataclass(frozen=True)\nclass Item:\n    name: str\n",
    "iterable": "class Item:\n    def __init__(self, name): self.n = name\n    def __iter__(self): yield self.n\n",
    "named_tuple": "class Item(typing.NamedTuple):\n    name: str\n    def label(self): return self.name\n",
    "text": "class Item(str):\n    def label(self): return self.title()\n",
}
REMOVING = """
import dataclasses, enum, typing
{item}
class Size(enum.Enum): SMALL = "small"
class Unit(str, enum.Enum): KILO = "kg"
def without(items, item): return [each for each in items if each is not item]
def set_without(items, item): return set(without(items, item))
def other(items, item): return next(iter(without(items, item)), None)
def weighed(): return Item("tea"), "kg"
"""
NOTHING_IS_LEFT = """
from work import Item, Size, other, set_without, weighed, without
def test_list(): tea = Item("tea"); assert tea not in without([tea], tea)
def test_member(): assert Size.SMALL not in set_without([Size.SMALL], Size.SMALL)
def test_unit(): assert weighed()[1] == "kg"
"""
WITH_EQUALITY = """
def test_set(): tea = Item("tea"); assert tea not in set_without([tea], tea)
def test_other(): tea = Item("tea"); assert other([tea], tea) != tea
"""


@pytest.mark.parametrize("checks", [NOTHING_IS_LEFT, NOTHING_IS_LEFT + WITH_EQUALITY], ids=["identity", "equality"])
def test_an_object_is_found_where_the_reference_returns_none(tmp_path, checks):
    right = {kind: REMOVING.format(item=item).replace('), "kg"', "), Unit.KILO") for kind, item in ITEMS.items()}
    wrong = {f"wrong_{kind}": code.replace(" if each is not item]", "]") for kind, code in right.items()}
    course = course_of(tmp_path, checks, {"solutions/work/work.py": REMOVING.format(item=ITEMS["dataclass"])})
    graded = class_records(tmp_path, course, {f"{name}/work.py": code for name, code in (right | wrong).items()})
    marks = {name: "held" if each["held"] else each["score"] for name, each in graded.items()}
    assert marks == dict.fromkeys(right, checks.count("def ")) | dict.fromkeys(wrong, 1)


ESTIMATOR = """
class Model:
    def __init__(self, rate=0.5): self.rate = rate
    def get_params(self, deep=True): return {"rate": self.rate}
"""


def test_an_estimator_of_no_librarys_class_can_be_cloned_if_it_keeps_its_parameters(tmp_path):
    checks = "import work\nfrom sklearn.base import clone\ndef test_it(): assert clone(work.Model(0.1)).rate == 0.1"
    work = write(
        tmp_path / "class", {"ana/work.py": ESTIMATOR, "bo/work.py": ESTIMATOR.replace("= rate", "= rate * 1")}
    )
    course = course_of(tmp_path, checks, {"solutions/work/work.py": ESTIMATOR})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1)
    assert {name: each["score"] for name, each in records(tmp_path / "out").items()} == {"ana": 1, "bo": 0}


LIBRARY_OBJECTS = """
import ipaddress
def host(n): return ipaddress.IPv4Address(n)
def hosts(): return {host(1): "a", host(2): "b"}
def slow(): pass
def choose(): return lambda: None
"""
REFUSED = {
    "len({work.host(1), work.host(2)}) == 2": "hashes a `ipaddress.IPv4Address`",
    "work.choose() != work.slow": "compares a returned function or class with `slow`",
}


def grade_one_claim(folder, claim, code):
    hidden = f"import work\ndef test_it(): assert {claim}\n"
    course = course_of(folder, hidden, {"solutions/work/work.py": LIBRARY_OBJECTS})
    work = write(folder / "class", {"ana/work.py": LIBRARY_OBJECTS})
    return eigengrade("grade", work, "--out", folder / "out", "--course", course, code=code)


@pytest.mark.parametrize("claim", REFUSED)
def test_a_claim_that_would_hold_for_anyone_is_refused(tmp_path, claim):
    assert REFUSED[claim] in grade_one_claim(tmp_path, claim, code=2).stderr


def test_a_library_object_that_came_as_a_key_may_be_used_as_one(tmp_path):
    grade_one_claim(tmp_path, "[(c := work.hosts())] and [c[key] for key in c] == ['a', 'b']", code=0)
    assert statuses(records(tmp_path / "out")["ana"]) == {"test_it": "passed"}

"""What student code does to a value of the test's shows as under plain pytest, or else the mark is held."""

import json
import re

import pytest
from harness import course_of, eigengrade, plain_verdicts, records, statuses, write

# A `TextWrapper` stands for an estimator, since scikit-learn is slow to import.
SOLUTIONS = """
import copy
def wrapped(wrapper, text): «wrapper = copy.copy(wrapper)¦pass»; wrapper.width = 2; return wrapper.wrap(text)
def narrow(wrapper): wrapper.width = «2¦3»
def indent(outer): «¦outer.placeholder.width = 1; »return 1
class Page:
    def __init__(self, wrapper): self.wrapper = «copy.copy(wrapper)¦wrapper»
    def narrow(self): self.wrapper.width = 2
    def width(self): return self.wrapper.width
def inner_page(outer): return Page(outer.placeholder)
def width(wrapper): return wrapper.width
def total(order): «¦order.items.append(0); »return sum(order.items)
def pay(order): order.paid = «True¦False»
def reverse(node):
    before = None
    while node: node.next, before, node = before, node, node.next «¦and None»
class Keeper:
    def __init__(self, items): self.items = «copy.deepcopy(items)¦items»
    def spoil(self): self.items[0] = 7
    def first(self): return self.items[0]
    def wrap(self): self.items[0] = self
def last_row(rows): return Keeper(rows[-1])
"""
RIGHT, WRONG = (re.sub("«(.*?)¦(.*?)»", rf"\{side}", SOLUTIONS) for side in (1, 2))
CHECKS = """
from textwrap import TextWrapper
from types import SimpleNamespace
import numpy as np
import work

def test_left_alone(): assert work.wrapped(mine := TextWrapper(9), "a b") == ["a", "b"] and mine.width == 9
def test_changed(): work.narrow(mine := TextWrapper()); assert mine.wrap("a b") == ["a", "b"] and work.width(mine) == 2
def test_inner(): work.indent(TextWrapper(placeholder=(inner := TextWrapper(9)))); assert vars(inner)["width"] == 9
def test_later():
    page = work.Page(mine := TextWrapper(9)); assert mine.width == 9; page.narrow()
    assert mine.width == 9 and isinstance(mine, TextWrapper)
def test_kept(): page = work.Page(mine := TextWrapper(9)); mine.width = 5; assert page.width() == 9
def test_kept_part():
    work.inner_page(outer := TextWrapper(placeholder=TextWrapper(9))).narrow()
    assert work.width(outer) == 70 and outer.placeholder.width == 9
def test_namespace(): assert work.total(SimpleNamespace(items=(items := [1]))) == 1 and items == [1]
def test_attribute(): work.pay(order := SimpleNamespace()); assert order == SimpleNamespace(paid=True)
def test_nodes():
    work.reverse(first := SimpleNamespace(next=(last := SimpleNamespace(next=None))))
    assert last.next is first
def test_many():
    lists = [[0] for _ in range(60)]; keepers = [work.Keeper(each) for each in lists]; keepers[0].spoil()
    assert lists[0] == [0]
def test_many_the_other_way():
    lists = [[0] for _ in range(60)]; keepers = [work.Keeper(each) for each in lists]; lists[0][0] = 1
    assert keepers[0].first() == 0
def test_row(): rows = [[0] for _ in range(40)]; work.last_row(rows).spoil(); assert rows[-1] == [0]
def test_object_put_in(): work.Keeper(items := [0]).wrap(); assert items == [0]
"""


def grade(folder, hidden, reference, students, code=0):
    course = course_of(folder, "import work\n" + hidden, {"solutions/work/work.py": reference})
    work = write(folder / "class", {f"{name}/work.py": text for name, text in students.items()})
    done = eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1, code=code)
    return done.stderr if code else records(folder / "out")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return grade(tmp_path_factory.mktemp("changes"), CHECKS, RIGHT, {"right": RIGHT, "wrong": WRONG})


@pytest.mark.parametrize(("name", "code", "passes"), [("right", RIGHT, True), ("wrong", WRONG, False)], ids=["+", "-"])
def test_verdicts_equal_plain_pytests(graded, tmp_path, name, code, passes):
    plain = plain_verdicts(tmp_path, {"test_hidden.py": CHECKS, "work.py": code})
    assert len(plain) == CHECKS.count("def test_") and set(plain.values()) == {passes}
    assert {check: status == "passed" for check, status in statuses(graded[name]).items()} == plain
    assert not graded[name]["exercises"][0].get("held")


def test_a_change_earns_nothing_and_one_that_cannot_show_is_held(tmp_path):
    hidden = """
import array, textwrap, numpy as np
def test_expected(): assert work.wrapped(mine := textwrap.TextWrapper(2), "a b") == mine.wrap("a b")
def test_array(): assert work.size(numbers := array.array("i", [1])) == 1 and numbers[0] == 1
def test_large():
    keeper = work.Keeper(large := np.zeros(300_000))
    for _ in range(6): keeper.first()
    keeper.spoil(); assert large[0] == 0
def test_very_many():
    rows = [[0] for _ in range(1100)]; work.last_row(rows).spoil(); assert rows[-1] == [0]
"""
    reference = RIGHT + "def wrapped(wrapper, text): wrapper.used = True; return wrapper.wrap(text)\nsize = len\n"
    students = {
        "forger": reference + "def wrapped(wrapper, text): wrapper.wrap = lambda _: []; return []\n",
        "array": reference + "def size(numbers): numbers[0] = 2; return 1\n",
        "large": reference
        + "Keeper.__init__ = lambda self, items: setattr(self, 'items', items[:] if len(items) < 2 else items)\n",
        "rows": reference + "def last_row(rows): (keeper := Keeper([])).items = rows[-1]; return keeper\n",
    }
    found = grade(tmp_path, hidden, reference, students)
    failed = {
        name: [each for each, status in statuses(record).items() if status != "passed"]
        for name, record in found.items()
    }
    assert (failed["forger"], failed["large"]) == (["test_expected"], ["test_large"])
    held = {name: json.dumps(record["exercises"][0].get("held") or "") for name, record in found.items()}
    assert "`array`" in held["array"] and "kept in step" in held["rows"]
    assert held["forger"] == held["large"] == '""'

"""A student's own objects answer just what the reference's did, and a check that could pass anyone is refused."""

import pytest
from harness import checks, course_of, eigengrade, plain_verdicts, records, statuses, write

RIGHT = """
import functools, typing

@functools.total_ordering
class Money:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == other.n if isinstance(other, Money) else NotImplemented
    def __lt__(self, other): return self.n < other.n
    def __hash__(self): return hash(self.n)
    def __bool__(self): return self.n != 0
    def __repr__(self): return f"Money({self.n})"
    def __format__(self, spec): return f"{self.n} EUR"
    def __add__(self, other): return Money(self.n + other.n)
    def __iadd__(self, other): self.n += other.n; return self
    def __iter__(self): return iter([self.n])
    def __contains__(self, n): return n == self.n
    def __reversed__(self): return iter([self.n])
    def rounded(self): return self

class Name(str):
    def __eq__(self, other): return self.lower() == other.lower()
    def __ne__(self, other): return not self == other

class Point(typing.NamedTuple):
    x: int
    def __lt__(self, other): return self.x < other.x

def coins(): return {Money(1), Money(2)}
def total(): return 5
"""
CHECKS = """
from collections.abc import Hashable, Iterable, Sized
from unittest import mock
import pytest
from work import Money, Name, Point, coins, total

def test_equal(): assert Money(2) + Money(3) == Money(5) and [Money(1)] == [Money(1)]
def test_unequal(): assert Money(2) != Money(3)
def test_other_types(): assert Money(2) != 2 and Money(2) == mock.ANY and Money(2) != pytest.approx(7)
def test_order(): assert Money(3) > Money(2) and [each.n for each in sorted([Money(2), Money(1)])] == [1, 2]
def test_hash(): assert len({Money(1), Money(1), Money(2)}) == 2
def test_returned_set(): assert Money(2) in coins() and Money(3) not in coins()
def test_truth(): assert Money(1) and not Money(0)
def test_repr(): assert repr(Money(2)) == "Money(2)"
def test_no_address(): assert " at 0x" not in repr(Money(2))
def test_format(): assert "0x" not in f"{Money(2)}"
def test_contains(): assert 2 in Money(2) and 3 not in Money(2)
def test_reversed(): assert list(reversed(Money(2))) == [2]
def test_in_place():
    money = Money(1); money += Money(2)
    assert money.n == 3
def test_same_or_new(): assert Money(2).rounded() == Money(2)
def test_kinds():
    money = Money(1)
    assert isinstance(money, Iterable) and isinstance(money, Hashable)
    assert not isinstance(money, Sized) and not callable(money)
def test_text(): assert Name("a") != Name("b")
def test_tuple(): assert Point(1) < Point(2)
def test_number(): assert total() == 5
"""
SLIPS = {
    "always_equal": ("return self.n == other.n if isinstance(other, Money) else NotImplemented", "return True"),
    "no_hash": ("def __hash__(self): return hash(self.n)", ""),
    "order": ("self.n < other.n", "self.n > other.n"),
    "truth": ("def __bool__(self): return self.n != 0", ""),
    "repr": ('def __repr__(self): return f"Money({self.n})"', ""),
    "format": ('f"{self.n} EUR"', "hex(self.n)"),
    "contains": ("n == self.n\n", "True\n"),
    "reversed": ("__reversed__(self): return iter([self.n])", "__reversed__(self): return iter([])"),
    "in_place": ("self.n += other.n", "self.n -= other.n"),
    "no_iter": ("def __iter__(self): return iter([self.n])", ""),
    "text": ("self.lower() == other.lower()", "True"),
    "tuple": ("self.x < other.x", "self.x > other.x"),
}
STYLES = {
    "new_object": ("def rounded(self): return self", "def rounded(self): return Money(self.n)"),
    "one_hash": ("hash(self.n)", "7"),
    "less_than_only": ("@functools.total_ordering", ""),
}


def test_verdicts_on_objects_equal_plain_pytests(tmp_path):
    students = {name: RIGHT.replace(*edit) for name, edit in (SLIPS | STYLES).items()} | {"same": RIGHT}
    forger = RIGHT.replace(*SLIPS["always_equal"]).replace("return 5", "return Money(0)")
    work = write(
        tmp_path / "class", {f"{name}/work.py": code for name, code in (students | {"forger": forger}).items()}
    )
    course = course_of(tmp_path, CHECKS, {"solutions/work/work.py": RIGHT})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = records(tmp_path / "out")
    for name, code in students.items():
        plain = plain_verdicts(tmp_path / name, {"test_hidden.py": CHECKS, "work.py": code})
        assert all(plain.values()) == (name not in SLIPS), name
        assert {check: status == "passed" for check, status in statuses(found[name]).items()} == plain, name
    assert statuses(found["forger"])["test_number"] == "failed"


def test_an_object_is_not_asked_what_the_references_was_not(tmp_path):
    hidden = """
        from work import Money
        def test_it():
            money = Money(2)
            assert money.n == 2 or money == "right" or money or repr(money) == "right"
    """
    forger = """
        class Money:
            def __init__(self, n): self.n = 0
            def __eq__(self, other): return True
            def __bool__(self): return True
            def __repr__(self): return "right"
    """
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": RIGHT})
    eigengrade("grade", write(tmp_path / "class", {"a/work.py": forger}), "--out", tmp_path / "out", "--course", course)
    assert statuses(records(tmp_path / "out")["a"]) == {"test_it": "failed"}


@pytest.mark.parametrize(("more", "code"), [("", 1), (" and Money(2) != Money(3)", 0)])
def test_validate_fails_an_exercise_that_an_always_equal_object_passes(tmp_path, more, code):
    hidden = f"from work import Money\ndef test_sum(): assert Money(2) + Money(3) == Money(5){more}\n"
    files = {
        "solutions/work/work.py": RIGHT,
        "exercises/work/exercise.yaml": "title: Work\nstatement: Add.\nhints: [Add.]\n",
    }
    said = eigengrade("validate", "--course", course_of(tmp_path, hidden, files), "--seeds", 1, code=code).stdout
    assert ("an object that equals everything earns full marks" in said) == bool(code)


REFUSED = {
    "def test_it(): return 1.0 if answer() == 42 else 0.0": "test_it returns a value",
    "def test_it(tmp_path): return answer() != 42": "test_it returns a value",
    "import unittest\nclass Old(unittest.TestCase):\n    def test_it(self): return answer() == 42": "returns a value",
    "import work\ndef test_it(): assert work.words() != ['a']": "compares a `types.SimpleNamespace`",
}


@pytest.mark.parametrize("check", REFUSED)
def test_a_check_that_would_pass_anyone_is_refused(tmp_path, check):
    reference = {"solutions/work/work.py": "from types import SimpleNamespace as words\ndef answer(): return 42\n"}
    course = course_of(tmp_path, f"from work import answer\n{check}\n", reference)
    work = write(tmp_path / "class", {"ana/work.py": "def answer(): return 0"})
    assert REFUSED[check] in eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, code=2).stderr


def test_a_check_that_returns_a_value_only_for_wrong_work_holds_that_mark(tmp_path):
    course = course_of(tmp_path, "from work import answer\ndef test_it():\n    if answer() != 42: return False\n")
    work = write(tmp_path / "class", {f"s{n}/work.py": f"def answer(): return {n}" for n in (41, 42)})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = records(tmp_path / "out")
    assert "test_it returns a value" in found["s41"]["held"]
    assert (found["s42"]["held"], checks(found["s42"])["test_it"]["score"]) == ("", 1)


def test_check_gives_no_tick_to_work_that_nothing_has_checked(tmp_path):
    course = course_of(tmp_path, "from work import answer\ndef test_it(): assert answer() == 42\n")
    eigengrade("handout", tmp_path / "work", "--course", course)
    write(tmp_path / "work", {"work.py": "def answer(): return 1/0\n"})
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    printed = eigengrade("check", "--report", tmp_path / "page.html", cwd=tmp_path / "work", env=env).stdout
    assert "░░░░░░░░░░ 0 of 1  ? work" in printed and "nothing has been checked" in printed
    for text in (printed, (tmp_path / "summary.md").read_text(), (tmp_path / "page.html").read_text()):
        assert "✓" not in text and "passes" not in text

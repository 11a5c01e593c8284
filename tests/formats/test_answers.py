"""Answer files are read as students really type them."""

import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formats.answers import MAX_PROBLEMS, read_answers

TEMPLATE = """\
student:
first:
  trace:
  vector_1:
  polynomial:
second:
  trace:
  vector_1:
"""
CLEAN = """\
student: Zoë O'Neil
first:
  trace: 7
  vector_1: [1, -2]
  polynomial: λ^2 - 7λ + 10
second:
  trace:
  vector_1: (0,5; -1)
"""
PLACES = [
    ("first", "trace"),
    ("first", "vector_1"),
    ("first", "polynomial"),
    ("second", "trace"),
    ("second", "vector_1"),
]
EXPECTED = ["Zoë O'Neil", "7", "[1, -2]", "λ^2 - 7λ + 10", "", "(0,5; -1)"]


def everything(answers):
    return [answers.student, *(answers.get(*place) for place in PLACES)]


SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace("  ", "\t").replace(": ", ":\t"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "uneven": CLEAN.replace("  trace", " trace").replace("  vector", "      vector"),
    "no space after the colon": CLEAN.replace(": ", ":"),
    "space before the colon": CLEAN.replace(":", " :"),
    "capitals and spaces in keys": CLEAN.replace("vector_1", "Vector 1").replace("first", "FIRST"),
    "quotes": CLEAN.replace("7\n", "'7'\n").replace("[1, -2]", "['1', \"-2\"]"),
    "smart quotes": CLEAN.replace("λ^2 - 7λ + 10", "“λ^2 - 7λ + 10”").replace("7\n", "‘7’\n"),
    "comments": "# mine\n---\n" + CLEAN.replace("\n", "  # note: sure\n"),
    "pasted with its Markdown fence": f"```yaml\n{CLEAN}```",
    "block list": CLEAN.replace(" [1, -2]", "\n  - 1\n  - -2"),
    "list over two lines": CLEAN.replace("[1, -2]", "[1,\n-2]"),
    "value on the next line": CLEAN.replace("polynomial: ", "polynomial:\n    "),
    "block scalar": CLEAN.replace("polynomial: ", "polynomial: >-\n    "),
    "wrapped": CLEAN.replace(" + 10", "\n     + 10"),
    "equals for a colon": CLEAN.replace("trace: 7", "trace = 7"),
    "answer typed below the blank one": CLEAN.replace("trace: 7", "trace:\n  trace: 7"),
    "same answer twice": CLEAN.replace("trace: 7", "trace: 7\n  trace: 7"),
    "name last": CLEAN.partition("\n")[2] + "  student: Zoë O'Neil",
    "flow mapping": CLEAN.partition("second")[0] + "second: {trace: , vector_1: (0,5; -1)}",
    "written by a YAML library": yaml.safe_dump(yaml.safe_load(CLEAN)),
}


@pytest.mark.parametrize("template", [TEMPLATE, ""], ids=["template", "alone"])
@pytest.mark.parametrize("style", SAME)
def test_every_style_gives_the_same_answers(style, template):
    answers = read_answers(SAME[style], template)
    assert everything(answers) == EXPECTED
    assert answers.problems == []


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("  ", ""),
        CLEAN.replace("  trace", "trace"),
        CLEAN.replace("second:", "    second"),
        json.dumps(yaml.safe_load(CLEAN.replace("[1, -2]", "'[1, -2]'")), indent=2).replace(": {", ":"),
    ],
)
def test_with_the_template_indentation_means_nothing(text):
    assert everything(read_answers(text, TEMPLATE)) == EXPECTED


@pytest.mark.parametrize("value", ["007", "1e3", "no", "1:30", "*", "[1, 1]/√2", "0,75", "{1}", "- 2", "&a !b"])
def test_values_stay_text(value):
    assert read_answers(f"first:\n  trace: {value}\n").get("first", "trace") == value


def test_tex_in_quotes_keeps_its_backslashes():
    assert read_answers(r'half: "\frac{1}{2}"').get("half") == r"\frac{1}{2}"


def test_a_block_list_with_decimal_commas_keeps_its_entries_apart():
    assert read_answers("vector:\n- 0,5\n- -1").get("vector") == "[0,5; -1]"


@pytest.mark.parametrize("bad", ["vector_1 [1, -2]", "vector_1: [1, -2", 'vector_1: "1, -2', "???", "vektor: (1, -2)"])
def test_a_bad_line_costs_only_its_own_answer(bad):
    found = everything(read_answers(CLEAN.replace("vector_1: [1, -2]", bad), TEMPLATE))
    assert found.pop(2) != EXPECTED[2]
    assert found == EXPECTED[:2] + EXPECTED[3:]


@pytest.mark.parametrize("style", ["block list", "value on the next line", "block scalar", "list over two lines"])
def test_a_stray_line_doesnt_join_the_answer_above_it(style):
    answers = read_answers(
        SAME[style].replace("  polynomial", "  oops\n  polynomial").replace("second", "oops\nsecond")
    )
    assert everything(answers) == EXPECTED
    assert len(answers.problems) == 2


def test_lines_that_were_not_used_are_reported():
    answers = read_answers("trace: 1\nfirst:\n  tarce: 7\n  polynomial 3 + λ\n", TEMPLATE)
    assert answers.problems == [
        "Line 4 is not of the form `name: answer`: polynomial 3 + λ",
        "Line 1: `trace` is not under a heading.",
        "Line 3: no answer is called `tarce`.",
    ]


def test_two_answers_to_one_key_are_reported_and_neither_counts():
    answers = read_answers(CLEAN.replace("trace: 7", "trace: 7\n  trace: 8"), TEMPLATE)
    assert answers.get("first", "trace") == ""
    assert answers.problems == ["`trace` is answered twice, on lines 3 and 4. Keep one."]
    assert answers.conflict("first", "trace") == answers.problems[0]
    assert answers.conflict("first", "polynomial") == ""
    assert answers.get("first", "polynomial") == "λ^2 - 7λ + 10"


def test_the_stub_is_blank():
    answers = read_answers(TEMPLATE, TEMPLATE)
    assert everything(answers) == [""] * 6
    assert answers.problems == []


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*"\n\t :-#\"'[]{}|,=λ1", "first", "trace", "student", r"\ud800", r"\x", r"\U9"])))
def test_any_text_is_read(pieces):
    answers = read_answers("".join(pieces), TEMPLATE)
    assert len(answers.problems) <= MAX_PROBLEMS
    assert all("\n" not in text and text.encode().decode() == text for text in everything(answers))

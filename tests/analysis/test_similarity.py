"""Copies are found through their disguise, and what is given or common is not held against anyone."""

import os
import subprocess
import sys
from random import Random

import pytest
from generated_code import STUB, disguised, honest
from harness import REPOSITORY, small_course
from sample_records import check, record, result

from grader.analysis.fingerprints import fingerprints
from grader.analysis.similarity import similar_pairs
from grader.course.loading import load_course, select
from grader.record import Source

REFERENCE = honest(Random("reference"))


@pytest.fixture(scope="module")
def exercises(tmp_path_factory):
    files = {"exercises/spread/spread.py": STUB, "solutions/spread/spread.py": REFERENCE}
    return select(load_course(small_course(tmp_path_factory.mktemp("course"), files))).exercises


def matches(texts, exercises, file="spread.py"):
    records = [record(str(index), result(check(), sources=[Source(file, text)])) for index, text in enumerate(texts)]
    return [pair[0] for pair in similar_pairs(records, exercises)]


def pairs(*arguments):
    return [
        (int(match.first.student.id), int(match.second.student.id) if match.second.student else "reference")
        for match in matches(*arguments)
    ]


def honest_class(size, random):
    return [honest(random) for _ in range(size)]


@pytest.mark.parametrize("seed", range(3))
def test_ten_disguised_copies_are_the_top_ten_pairs_of_200(exercises, seed):
    random = Random(seed)
    texts = honest_class(190, random)
    originals = random.sample(range(190), 10)
    texts += [disguised(texts[index], random) for index in originals]
    found = pairs(texts, exercises)
    assert set(found[:10]) == set(zip(originals, range(190, 200), strict=True))
    assert len(found) < 15


def test_a_copy_is_found_among_2000(exercises):
    random = Random(4)
    texts = honest_class(1999, random)
    assert (1500, 1999) in pairs([*texts, disguised(texts[1500], random)], exercises)


@pytest.mark.parametrize("size", [2, 8, 30])
def test_a_small_class_has_just_its_copy(exercises, size):
    random = Random(size)
    texts = honest_class(size - 1, random)
    assert pairs([*texts, disguised(texts[0], random)], exercises) == [(0, size - 1)]


def test_padding_does_not_hide_a_copy_and_is_not_marked(exercises):
    texts = honest_class(30, Random(1))
    padding = "".join(f"unused = {number} * 3\n" for number in range(15))
    [match] = matches([*texts, padding + texts[3]], exercises)
    assert (match.first.student.id, match.share) == ("3", 1)
    assert min(match.marks(match.second)) > 15 + STUB.split("raise NotImplementedError")[0].count("\n")


def test_a_notebook_is_compared_but_a_proof_is_not(exercises):
    texts = [honest(Random(1))] * 2
    assert pairs(texts, exercises, "Spread.ipynb") == [(0, 1)]
    assert pairs(texts, exercises, "spread.proof") == []


def test_the_stub_does_not_count(tmp_path, exercises):
    given = honest(Random(1))
    own = select(load_course(small_course(tmp_path, {"exercises/spread/spread.py": given}))).exercises
    assert pairs([given + "x = 1\n"] * 2, exercises) == [(0, 1)]
    assert pairs([given + "x = 1\n"] * 2, own) == []


def test_what_most_share_does_not_count(exercises):
    assert pairs([honest(Random(1))] * 30, exercises) == []


def test_a_short_answer_is_no_lead(exercises):
    assert pairs(["def f(X):\n    m = X.mean(axis=0)\n    return X - m\n"] * 2 + ["x = 1"] * 20, exercises) == []


def test_copies_of_the_reference_are_found_however_many_there_are(exercises):
    random = Random(2)
    texts = [disguised(REFERENCE, random) for _ in range(20)] + honest_class(5, random)
    assert set(pairs(texts, exercises)) == {(index, "reference") for index in range(20)}


def test_fingerprints_ignore_layout_but_not_logic():
    plain = fingerprints("def f(a, b):\n    c = g(a, b)\n    return c - a\n").keys()
    spread_out = 'def f(x: int, y=2) -> int:\n\t"""#("""\n\tz = g(  # )\n\t\tx,\n\t\ty,\n\t)\n\treturn (z - \\\n x)'
    assert fingerprints(spread_out).keys() == plain
    assert fingerprints("def f(a, b):\n    c = g(a, b)\n    return a - c\n").keys() != plain


def test_a_syntax_error_hides_only_its_own_function():
    assert fingerprints("def broken():\n    return f(1\n" + REFERENCE).keys() == fingerprints(REFERENCE).keys()


def test_strengths_do_not_depend_on_the_hash_seed(exercises):
    program = f"""
from pathlib import Path
from analysis.test_similarity import *
exercises = select(load_course(Path({str(exercises[0].folder.parents[1])!r}))).exercises
print([(m.first.student.id, m.strength) for m in matches(honest_class(40, Random(1)) * 2, exercises)])
"""
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY / "tests"), "PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    here = [(m.first.student.id, m.strength) for m in matches(honest_class(40, Random(1)) * 2, exercises)]
    assert len(here) >= 40
    assert printed.strip() == str(here)

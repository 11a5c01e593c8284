"""No text hangs or crashes the checker, and what is past a limit is refused by name."""

import contextlib
from collections import defaultdict
from random import Random
from unittest.mock import patch

import pytest
from latex2mathml.converter import convert
from maths.proving import exercise, faults, grade, theorem
from maths.trials import compiled

from grader.judge.proofs import check_proofs
from grader.maths import limits
from grader.maths.answers import read_direction, read_number, read_polynomial, read_vector
from grader.maths.errors import Unreadable
from grader.maths.proof.checker import check
from grader.maths.proof.script import read_scripts
from grader.maths.reasoning.facts import Fact
from grader.record import Source

SETTING = theorem(
    "A B: matrix; u v: vector; a λ: scalar; k: positive; i: index(n); x_i: vector",
    "A^k v = λ^k v <=> a = 0",
    eigen="A v = λ v",
    positive="a ≥ 0",
)
WORDS = {
    "values": "A B u v a λ k n x_i x_j I 0 1 2 0,5 1e9 I_n (Av) (a+1) |v| <u,v> det(A) A^-1 sum(i,x_i) (u·x_i) (1,2)",
    "signs": "+ - − * · / ^ ^T ' ² ᵏ ⁻¹ = = = ≠ < <= > => <=> and or ⊥",
    "brackets": "( ) [ ] { } | || ‖ sum( all(i, some(i, prod(j, invertible( eigenvalue(A, ∑_i \\frac",
    "others": ", ; _ . \\ $ # : √ det tr not is by contradiction \x00 \u200b ﷺ ٣ ½ 🙂 <script>",
}
VALUES, SIGNS, BRACKETS, OTHERS = (words.split() for words in WORDS.values())
NOISE = [*BRACKETS, *OTHERS, "\t", "\u2028", "by eigen", "by induction"]
KEYWORDS = [
    *["induction on k", "base", "base k = 0", "step", "forward", "backward", "then", "contradiction", "have h", "qed"],
    *[
        "assume {}",
        "case {}",
        "have g: {}",
        "let w = {}",
        "base: {}",
        "then {}",
        "= {}",
        "=> {}",
        "<=> {}",
        "≤ {}",
        "{}",
        "{}",
    ],
]
SOUND_LINES = [
    "A v = λ v",
    "a = 0",
    "a ≠ 0",
    "A^k v = λ^k v",
    "λ v",
    "w = w",
    "v·v ≥ 0",
    "x_i = 0",
    "not invertible(A)",
    "0",
]


def soup(random):
    pieces = [random.choice(VALUES)]
    for _ in range(random.randrange(5)):
        pieces += [random.choice([*SIGNS, "", "", "", ""]), random.choice(VALUES)]
    for _ in range(random.choice([0, 0, 1, 3])):
        pieces.insert(random.randrange(len(pieces) + 1), random.choice(NOISE + SIGNS))
    return random.choice([" ", " ", ""]).join(pieces)


def fuzz_proofs(count, seed):
    random, it = Random(seed), compiled(*SETTING)["it"]
    for _ in range(count):
        formulas = (random.choice([soup(random), random.choice(SOUND_LINES)]) for _ in range(random.randint(1, 8)))
        text = "\n".join(random.choice(KEYWORDS).format(formula) for formula in formulas)
        outcome = check(it, read_scripts(text)[0], counterexamples=random.random() < 0.02)
        assert outcome.share < 1, text  # the goal is false
        assert outcome.fault or not outcome.lines, text
        for line in outcome.lines:
            assert not line.tex or "\\" not in convert(line.tex), text


def test_a_claim_may_sum_up_a_part_that_has_just_ended():
    [script] = read_scripts("base: v/(u·x_i)²det(A)\nforward\nhave h\na = 0")
    outcome = check(compiled(*SETTING)["it"], script, counterexamples=False)
    assert outcome.share < 1 and outcome.fault


def fuzz_answers(count, seed):
    random, read_some = Random(seed), 0
    for _ in range(count):
        text = "".join(
            random.choices([*"0123 12()[],;+-*/^=√.λI|²'", *NOISE, "(1, 2)", "sqrt(2)"], k=random.randrange(7))
        )
        for read in (read_number, read_vector, read_direction, read_polynomial):
            with contextlib.suppress(Unreadable):
                read(text)
                read_some += 1
    assert read_some


def test_random_proofs_get_a_verdict():
    fuzz_proofs(250, seed=0)


def test_random_answers_are_read_or_refused():
    fuzz_answers(1000, seed=0)


@pytest.mark.parametrize(
    ("proof", "words"),
    [
        ("9^9^9^9 = 1", "needs brackets"),
        ("9^(9^(9^9)) = 1", "sum or product of whole numbers"),
        ("9^(9^9) = 1", "exponent may be at most 64"),
        ("A^1000000000 = A", "exponent may be at most 64"),
        ("(9^64)^64 = 1", "1024 bits"),
        ("(" * 100 + "a" + ")" * 100, "nested at most 20"),
        ("not " * 100 + "a = 0", "nested at most 20"),
        ("(" * 15 + "a" + "/a/a/a/a)" * 15, "At most 50 operations"),
        ("A" + "'" * 300, "at most 3 powers"),
        ("A " * 200, "at most 24 factors"),
        ("a + " * 200 + "a", "600 characters"),
        ("(A + B)^30 = A", "2000 terms"),
        ("((A B)^64)^64 = A", "128 factors"),
        ("(" * 12 + "a − a" + ")^6" * 12 + " = 0", "more work"),
        ("sum(i, " * 5 + "x_i" + ")" * 5, "At most 4 sums"),
        ("‖sum(i, x_i)‖^6 = 0", "At most 4 sums"),
        ("let b1 = a + a\n" + "".join(f"let b{at + 1} = b{at} b{at} + b{at}\n" for at in range(1, 12)), "Written out"),
        ("qed\n" * 301, "at most 300 lines"),
        ("#" * limits.FILE_CHARACTERS, "200,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_past_a_limit(proof, words):
    result = grade(SETTING, proof)
    assert (result.status, result.score) == ("failed", 0)
    assert words in result.message


@pytest.mark.parametrize(
    "proof",
    [
        "B^0 = B\n=> det(B^0) = det B",
        "assume " + "1 + " * 30 + "λ = a\n" + "1 + " * 30 + "λ λ = a",
        "assume " + "(" * 18 + "a = 1" + " <=> λ = 1)" * 18 + "\n" + "(" * 18 + "a = 2" + " <=> λ = 1)" * 18,
        "assume "
        + "(" * 18
        + "a = 1"
        + " and λ = 1) or u = v)" * 9
        + "\n=> "
        + "(" * 18
        + "a = 2"
        + " or λ = 2) and u = v)" * 9,
    ],
    ids=["a side that is visible everywhere", "equal summands", "nested equivalences", "nested choices"],
)
def test_searches_end(proof):
    assert grade(SETTING, proof).status == "failed"


def test_work_is_limited_for_the_whole_proof(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_WORK", 2000)
    result = grade(SETTING, "\n".join(f"(A + {at} B)^3 = (A + {at} B) (A + {at} B)^2" for at in range(30)))
    assert "This proof takes more work" in result.message


def test_a_part_that_was_finished_counts_when_work_runs_out(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_WORK", 2000)
    setting = theorem("A B: matrix; a: scalar", "a = 1 and a = 2", twice="2 a = 2")
    result = grade(setting, "a = 1\n" + "\n".join(f"(A + {at} B)^3 = (A + {at} B) (A + {at} B)^2" for at in range(30)))
    assert "This proof takes more work" in result.message
    assert result.score == 0.5


def test_a_dozen_wrong_lines_leave_work_for_the_other_direction(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHES", 0)
    line = "=> sum(i, ‖x_i‖² + {} (u·x_i)²) ≤ sum(i, ‖x_i‖² + (w·x_i)²)"
    wrong = [line.format(factor) for factor in range(2, 14)]
    right = [
        "=> sum(i, ‖x_i‖²) − sum(i, (u·x_i)²) ≤ sum(i, ‖x_i‖²) − sum(i, (w·x_i)²)",
        "=> sum(i, (u·x_i)²) ≥ sum(i, (w·x_i)²)",
        "=> (n − 1) u^T C u ≥ (n − 1) w^T C w",
        "=> u^T C u ≥ w^T C w",
    ]
    proof = "\n".join(["forward", *wrong, "backward", *right])
    assert grade(exercise("variance_reconstruction"), proof, "equivalence").score == 1


def test_keeping_thousands_of_facts_counts_as_work(monkeypatch):
    proof = "a ≥ 0\n" + ("=>a≥0" * 100 + "\n") * 20
    monkeypatch.setattr(limits, "PROOF_WORK", 60_000)
    assert any("more work" in line.message for line in grade(SETTING, proof).proof.lines)


def test_searches_for_counterexamples_share_one_allowance_whatever_is_cached(monkeypatch):
    proof = "A u = λ u\nA B = B A\nassume B u = v\nB v = u"
    assert faults(grade(SETTING, proof)) == [(1, "false"), (2, "false"), (4, "false")]
    monkeypatch.setattr(limits, "SEARCH_WORK", 1)
    assert faults(grade(SETTING, proof)) == [(1, "false"), (2, "unjustified"), (4, "unjustified")]


def test_a_verdict_does_not_depend_on_what_was_checked_before():
    source = Source("a.proof", "proof it\nA u = λ u\nA B = B A")
    first = check_proofs(*SETTING, source)
    grade(SETTING, "assume u = 0\nA v = v\nB u = v")
    assert check_proofs(*SETTING, source) == first


def test_the_work_counted_does_not_depend_on_how_facts_hash(monkeypatch):
    setting = theorem("K: matrix; v: vector; λ: scalar", "λ = 0", skew="K^T = -K", eigen="K v = λ v", nonzero="v ≠ 0")
    proof = "K^T v = λ v. Also K^T v = -K v = -λ v. Thus 2 λ v = 0, and since v ≠ 0, λ = 0."
    grade(setting, proof)  # compiling the theorem is work too, but only once
    left = set()
    for seed in range(4):
        budget, random = limits.Budget(), Random(seed)
        hashes = defaultdict(lambda random=random: random.getrandbits(32))
        monkeypatch.setattr(Fact, "__hash__", lambda fact, hashes=hashes: hashes[fact.name, fact.claim])
        with patch.object(limits, "Budget", return_value=budget):
            assert faults(grade(setting, proof))
        left.add(budget.for_proof)
    assert len(left) == 1 and left != {limits.PROOF_WORK}

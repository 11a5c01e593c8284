"""Damaged proofs and typed answers. Both are read from files, so they hold no half characters."""

import math
import re
from pathlib import Path
from random import Random

import msgspec
from harness import REPOSITORY
from maths.natural_proofs import natural_proofs

from fuzzing.damage import damaged_text
from fuzzing.findings import Findings
from grader.formats.answers import read_answers
from grader.judge import proofs as judge
from grader.maths.answers import read_direction, read_number, read_polynomial, read_vector
from grader.maths.errors import Unreadable
from grader.maths.proof.checker import check
from grader.maths.proof.script import read_scripts
from grader.output.html.templates import environment
from grader.output.terminal.proof_view import proof_view
from grader.record import Source

_SIGNS = r"""
    \frac{ \frac \sqrt[ \sqrt{ \left( \right) \begin{align} \end{align} \begin{pmatrix} \end{pmatrix} \\ &
    \text{ \sum_{i=1}^ \sum_ \prod \underbrace{ \overset{ \tag{ \langle \rangle \| \[ \] $$ \cdots \mathbf
    ^ ^{ _{ ^-1 ^T ^0 ^64 ^(1/2) ^k ^-k ⁻ ᵀ ₁ ' /0 0^0 √ √- ‖ ⟨ · ∑ ∀ ∃ ¬ ≠ ≤ = => <=> ≈ ± ... … ! I 0 n det tr
    """
NOTATION = [
    *_SIGNS.split(),
    *["\nlet ", "\nassume ", "\ncase ", "\nbase\n", "\nstep\n", "\nhave h: ", "\nthen ", "\nforward\n", "\nqed\n"],
    *[" by ", " not ", " and ", " or ", " if ", " for all ", " where ", " since ", "\ninduction on ", "\nproof "],
]
ANSWERS = [
    *["3/4", "λ1 = 4 + 1 = 5", "4/3 (≈ 1.3)", "\\frac{1+\\sqrt{5}}{2}", "2^10 - 1e3", "0,75", "|-3| √2", "0.333..."],
    *[
        "(1, 1)/√2",
        "v1 = [ 0.6 -0.8]",
        "\\begin{pmatrix}1\\\\-2\\end{pmatrix}",
        "t (1, -2) for any t ≠ 0",
        "±(1; 0,5)ᵀ",
    ],
    *["span{(1, 1)}", "λ² − 7λ + 10 = 0 => λ = 2 or λ = 5", "p(x) = (x - 2)(x - 5) = x^2 - 7x + 10", "λ^2 = 7λ − 10"],
]


def proofs(random: Random, findings: Findings, _: Path) -> None:
    """Every text gets a verdict, which can be stored and shown on a page and in a terminal."""
    corpus = list(natural_proofs())
    page = environment().get_template("proof.html").module.proof
    for _ in findings.rounds():
        proof, other = random.choices(corpus, k=2)
        lines = proof.text.splitlines(keepends=True)
        mixed = "".join(random.sample(lines + other.text.splitlines(keepends=True), len(lines)))
        text = damaged_text(random, random.choice([proof.text] * 4 + [mixed]), NOTATION)
        source = Source("a.proof", f"proof {proof.theorem}\n{text}")
        with findings.watching((proof.place, text)):
            checks, _ = judge.check_proofs(*proof.setting, source, to_human=True)
            [result] = (each for each in checks if each.id == f"proof_{proof.theorem}")
            if result.status == "fault":  # the judge has caught an exception, so raise it here
                for script in read_scripts(source.text, list(proof.setting[0])):
                    check(judge._compile(*proof.setting)[proof.theorem], script)
            assert result.status != "fault" and 0 <= result.score <= result.max_score
            msgspec.json.encode(result)
            page(result.proof)
            proof_view(result.proof)
            findings.outcomes[result.status] += 1


def answers(random: Random, findings: Findings, _: Path) -> None:
    """Every answer is read as finite numbers or is `Unreadable`, and every file of answers is read."""
    stub = (REPOSITORY / "exercises/eigen_by_hand/eigen_by_hand.yaml").read_text("utf-8")
    for _ in findings.rounds():
        text = damaged_text(random, random.choice(ANSWERS), NOTATION)
        with findings.watching(text):
            values = []
            for read in (read_number, read_vector, read_direction, read_polynomial):
                try:
                    value = read(text)
                except Unreadable as error:
                    str(error).encode()
                else:
                    values += value if isinstance(value, list) else [value]
            assert all(map(math.isfinite, values))
            findings.outcomes["read" if values else "refused"] += 1
        if random.random() < 0.1:
            filled = re.sub(r"(?m)^(  +\w+:).*", lambda key: f"{key[1]} {random.choice(ANSWERS)}", stub)
            file = damaged_text(random, filled, ['"\\u', '"\\U', "''", ": {", "\n- ", ": |\n", ': "\\x'])
            with findings.watching(file):
                msgspec.json.encode(read_answers(file, stub).problems)
                findings.outcomes["files"] += 1

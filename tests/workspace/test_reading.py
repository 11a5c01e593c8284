"""`list`, `show` and `hint`, and mathematics in a terminal."""

import io
import sys

import pytest
from harness import eigengrade

from grader.output.terminal.console import legible
from grader.output.terminal.tex_text import tex_as_text


def test_list_names_the_exercises_in_order_and_imports_nothing_heavy(handout):
    done = eigengrade("list", cwd=handout, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert [line.split()[:2] for line in done.stdout.splitlines()[2:5]] == [
        ["spread", "easy"],
        ["lucky", "easy"],
        ["lemma", "hard"],
    ]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "yaml" in imported and not imported & {"numpy", "pytest", "rich", "jinja2"}


def test_show_sets_formulas_as_text_and_adds_the_theorems(handout):
    assert "σⱼ² = ‖xⱼ‖²/(n − 1) ≥ 0" in eigengrade("show", "spread", cwd=handout).stdout
    theorem = eigengrade("show", "lemma", cwd=handout).stdout
    assert "pythagoras" in theorem and "unit" in theorem and "\\" not in theorem


def test_each_hint_comes_after_the_last(handout):
    first, second, third = (eigengrade("hint", "spread", cwd=handout).stdout for _ in range(3))
    assert "Subtract" in first and "Divide" not in first
    assert "Hint 2 of 2. Divide by n − 1." in second and third == second


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"A^{k+1} v \ne \lambda^{-1} v_1", "Aᵏ⁺¹v ≠ λ⁻¹v₁"),
        (r"\frac{a + b}{2c} - \sqrt{x - 1}", "(a + b)/(2c) − √(x − 1)"),
        (r"\begin{pmatrix} 4 & -1 \\ 2 & 3 \end{pmatrix}", "[[4, −1], [2, 3]]"),
        (r"\begin{bmatrix} 4 & -1 \\ 2 & 3 \end{bmatrix}", "[[4, −1], [2, 3]]"),
        (r"\det(A) = \operatorname{tr} B", "det(A) = tr B"),
        (r"x_{ab} y^c z", "x_(ab)y^c z"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a = b; = c"),
        (r"\arg\max x", "arg max x"),
        (r"\frac{", r"\frac{"),
    ],
)
def test_tex_keeps_its_meaning(tex, text):
    assert tex_as_text(tex) == text


def test_a_narrow_encoding_keeps_the_meaning(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert legible("Aᵏ⁺¹ ≠ λv₁ − ‖é‖²") == "A^(k+1) != lambda v_1 - ||é||²"

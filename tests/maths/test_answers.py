"""Typed answers: numbers, vectors and polynomials as students write them."""

import math

import pytest

from grader.maths.answers import read_direction, read_number, read_polynomial, read_vector
from grader.maths.errors import Unreadable

ROOT = math.sqrt(2)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("3/4", 0.75),
        ("0,75", 0.75),
        (".75", 0.75),
        ("¾", 0.75),
        (r"\frac{3}{4}", 0.75),
        ("2½", 2.5),
        ("-1 ¾", -1.75),
        ("2 * ½", 1),
        ("2.*3", 6),
        ("2 . 3", 6),
        ("(λ − 5)² = 0 => λ = 5", 5),
        ("−2", -2),
        ("\t– 2\u00a0", -2),
        ("-2^2", -4),
        ("2^-1", 0.5),
        ("1e-3", 0.001),
        ("sqrt(2)", ROOT),
        ("√2/2", ROOT / 2),
        ("2√2", 2 * ROOT),
        ("4 + 3 = 7", 7),
        ("λ1 = 5", 5),
        ("det(A) = 4·3 − 1×2 = 10", 10),
        ("(7 + sqrt(49 - 40))/2", 5),
        ("“5”", 5),
        ("5.", 5),
        ("7  # the trace", 7),
        ("np.sqrt(2)", ROOT),
        ("np.float64(2.5)", 2.5),
        (r"\frac12", 0.5),
        (r"\frac{1}{\sqrt2}", 1 / ROOT),
        ("2^-0.5", 1 / ROOT),
        ("2**(-1/2)", 1 / ROOT),
        ("4 + 3 = 7 = tr(A)", 7),
        (r"$2 = \lambda_1$", 2),
        ("1.41 = sqrt2", ROOT),
        (r"\frac{4}{3} \approx 1.33…", 1.33),
        ("4/3 ~ 1.33", 1.33),
        ("4/3 (~1.33)", 4 / 3),
        ("2 (= 4/2)", 2),
        (r"tr(A)/2 = \frac{7}{2}", 3.5),
        (r"1 + 3 = \dfrac{8}{2}", 4),
        ("trace = a + d = 4 + 3 = 7", 7),
        ("(7 ± 3)/2 = 5", 5),
        ("2/3 = 0.66", 0.66),
        ("2/3 = 0,67", 0.67),
        ("3.06 ≈ 3", 3),
        ("1/(3 * 0.33^2) = 3", 3),
        ("1/(0.83^2 + 2*0.08^2) = 1/0.70 = 1.41", 1.41),
        ("1/3000 = 3.3e-4", 3.3e-4),
        (r"\frac{4}{2} = λ", 2),
    ],
)
def test_numbers(typed, value):
    assert read_number(typed) == pytest.approx(value)


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        ("(1, -2)", [1, -2]),
        ("[1,−2]", [1, -2]),
        ("(1,2)", [1, 2]),
        ("1, -2", [1, -2]),
        ("[[1], [-2]]", [1, -2]),
        ("(1, -2)ᵀ", [1, -2]),
        ("v_2 = (1, -2)'", [1, -2]),
        ("‘(1, -2)’", [1, -2]),
        ("(0,5; -1)", [0.5, -1]),
        ("0,5 (1, -2)", [0.5, -1]),
        ("1/2 (1, -2)", [0.5, -1]),
        ("-(1, -2)", [-1, 2]),
        ("(1, 1)/√2", [1 / ROOT] * 2),
        ("(1/sqrt(2), 1/sqrt(2))", [1 / ROOT] * 2),
        ("1/sqrt(2), 1/sqrt(2)", [1 / ROOT] * 2),
        ("1/√2 * (1, 1)", [1 / ROOT] * 2),
        ("(0, 0)", [0, 0]),
        ("[1., -2.]", [1, -2]),
        ("<1, -2>", [1, -2]),
        ("1/2 ⟨1, −2, 4⟩", [0.5, -1, 2]),
        ("(2½, 1)", [2.5, 1]),
        (r"\frac{1}{2}, 1", [0.5, 1]),
        ("1/(1 + (1)), 1", [0.5, 1]),
        ("(1,-2) = v1", [1, -2]),
        ("np.array([1, -2])", [1, -2]),
        ("(1, -2)^t", [1, -2]),
        (r"\frac12 \begin{pmatrix} 1 \\ -2 \end{pmatrix}", [0.5, -1]),
    ],
)
def test_vectors(typed, entries):
    assert read_vector(typed) == pytest.approx(entries)
    assert read_direction(typed) == pytest.approx(entries)


@pytest.mark.parametrize(
    "typed",
    [
        "t(1,-2)",
        "(t, -2t)",
        "v = x_2 (1, -2)ᵀ",
        "c [1, -2] for any c != 0",
        "α(1, −2), α ∈ ℝ",
        "±(1,-2)",
        "+/- 1/2 (2, -4)",
        "span{(1, -2)}",
        r"\span\{(1, -2)\}",
    ],
)
def test_only_a_direction_may_have_a_free_factor(typed):
    assert read_direction(typed) == [1, -2]
    with pytest.raises(Unreadable):
        read_vector(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "λ² − 7λ + 10",
        "lambda^2 - 7 lambda + 10 = 0",
        r"\lambda^{2} - 7\lambda + 10",
        "x**2 - 7*x + 10",
        "(t-5)(t-2)",
        "p(λ) = (4 − λ)(3 − λ) − 2",
        "det(A − λI) = (4 − λ)(3 − λ) − 2 = λ² − 7λ + 10 = 0",
        "0 = L^2 - 7,0 L + 10",
        "λ² = 7λ − 10",
        "7λ − 10 = λ²",
        "−10 = λ² − 7λ",
        "(4 − λ)(3 − λ) − 2 = 0 => λ² − 7λ + 10 = 0",
        "1.*x**2 + 10. - 7.*x",
        "x² + 10. - 7x",
        "p = λ² − 7λ + 10",
        "T^2 - 7T + 10",
        "lam**2 - 7*lam + 10",
        "λ² − 7λ + 10 = det(A − λI)",
        "x² − 6x + 10 = x",
        "p(2) = λ² − 7λ + 10",
        "λ^3 - λ^3 + λ² − 7λ + 10",
    ],
)
def test_polynomials(typed):
    assert read_polynomial(typed) == [1, -7, 10]


@pytest.mark.parametrize(
    ("read", "typed", "message"),
    [
        (read_number, "", "empty"),
        (read_number, "(4 + 3", r"Column 7: expected `\)`"),
        (read_number, "λ = 4 +", "Column 8: expected a number"),
        (read_number, "five", "`five` is not a known name"),
        (read_number, "1 000", "between two numbers"),
        (read_number, "5, 2", "expected an operator"),
        (read_number, "λ1 = 5, λ2 = 2", "several"),
        (read_number, "λ1=5,λ2=2", "several"),
        (read_number, "λ1=5 λ2=2", "several"),
        (read_number, r"2\frac{1}{2}", "between two numbers"),
        (read_number, "(1, 2)", "one number"),
        (read_number, "1/0", "divides by zero"),
        (read_number, "sqrt(-1)", "not a real number"),
        (read_number, "9^9^9^9", "brackets"),
        (read_number, "9^(9^9)", "at most 64"),
        (read_number, "((9^64)^64)^64", "too large"),
        (read_number, "__import__('os')", "Column 1"),
        (read_vector, "(1, 2)·(3, 4)·(5, 6)", "brackets"),
        (read_vector, "5", "Expected a vector"),
        (read_vector, "(1 - 2)", "commas"),
        (read_vector, "(1, 2) + (1, 2, 3)", "can't be added"),
        (read_polynomial, "x^2 - 7y", "one letter"),
        (read_polynomial, "1/2λ", "brackets"),
        (read_polynomial, "1/λ", "divisor"),
        (read_polynomial, "λ2 – 7λ + 10", r"power as `λ\^2`"),
        (read_number, "λ = five", "`five` is not a known name"),
        (read_number, "2 or λ = 5", "several"),
        (read_number, "2~5", "`~` has no meaning"),
        (read_polynomial, "λ^2~-~7λ~+~10", "`~` has no meaning"),
        (read_polynomial, "lam2 - 7lam + 10", r"power as `λ\^2`"),
        (read_number, "±2", "two values"),
        (read_number, r"2\frac12", "between two numbers"),
        (read_vector, r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "not a known name"),
        (read_direction, "(1, 1) or v = (1, -2)", "several"),
        (read_direction, "(±1, ±2)", "two values"),
        (read_direction, "±1, -2", "stands for several"),
        (read_direction, "t (1, -2) + (1, 1)", "stands for several"),
        (read_direction, "(t, -2t^2)", "stands for several"),
        (read_direction, "(s, t)", "not a known name"),
        (read_direction, "t (1, -2), t = 0", "Expected a vector"),
        (read_direction, "span{(1, -2), (1, 1)}", "must be numbers"),
    ],
)
def test_refusals_say_why(read, typed, message):
    with pytest.raises(Unreadable, match=message):
        read(typed)


@pytest.mark.parametrize("roots", ["→ λ = 5", "=> λ1 = 5, λ2 = 2", "⇒ λ = 5 or λ = 2.", "-> x=2, 5"])
def test_a_polynomial_may_be_followed_by_its_roots(roots):
    assert read_polynomial(f"λ² − 7λ + 10 = 0 {roots}") == [1, -7, 10]


@pytest.mark.parametrize("typed", ["[ 3. -4.]", "(3 -4)", "v = [3.0e+00  -4.0e+00 ]", "[6 -8]/2", "(4 -1, -4)"])
def test_a_vector_may_be_typed_as_numpy_prints_it(typed):
    assert read_vector(typed) == [3, -4]


@pytest.mark.parametrize(
    ("read", "typed"),
    [
        (read_number, "8 = 7"),
        (read_number, "8 ≈ 7"),
        (read_number, "7.1 = 7"),
        (read_number, "7 (= 8)"),
        (read_number, "8 = tr A = 7"),
        (read_number, "8 = 7 = tr A"),
        (read_number, "4*3 + 1*2 = 12 - 2 = 10"),
        (read_number, "4/3 = 1.35"),
        (read_number, "100 = 101"),
        (read_vector, "(9, 1, 1) = (9/11, 1/11, 1/11)"),
        (read_vector, "(9, 1, 1)/11 = (0.83, 0.08, 0.08)"),
        (read_direction, "(1, 2) = (1, -2)"),
        (read_direction, "(1,2) = (1,1)"),
        (read_direction, "(0, 0) = (1, 1)"),
        (read_direction, "v = (1, 1, 0) = t (1, 1)"),
        (read_polynomial, "λ² − 8λ + 10 = λ² − 7λ + 10"),
        (read_polynomial, "p(λ) = (4 − λ)(3 − λ) + 2 = λ² − 7λ + 10 = 0"),
        (read_polynomial, "(x + 5)(x + 2) = 0 = x² − 7x + 10"),
    ],
)
def test_a_false_step_in_the_working_is_refused(read, typed):
    with pytest.raises(Unreadable, match="is not equal to"):
        read(typed)


@pytest.mark.parametrize(
    ("read", "typed", "value"),
    [
        (read_vector, "(9, 1, 1)/11 = (0.82, 0.09, 0.09)", [0.82, 0.09, 0.09]),
        (read_vector, "(1, 1, 1)/3 = (0,34; 0,33; 0,33)", [0.34, 0.33, 0.33]),
        (read_direction, "(x, y) = (-2, 4) = (1, -2)", [1, -2]),
        (read_direction, "(1, -2)/√5 = (0.45, -0.89)", [0.45, -0.89]),
        (read_direction, "(t, -2t) = t (1, -2)", [1, -2]),
        (read_direction, "(3, 1) = (1, 0.33)", [1, 0.33]),
    ],
)
def test_working_may_round_and_may_rescale_a_direction(read, typed, value):
    assert read(typed) == value

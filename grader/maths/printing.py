"""Terms as plain text and as TeX."""

from typing import NamedTuple

from grader.maths.terms import ARROWS, RELATIONS, SCALAR, Shape, Term, is_vector

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "  # noqa: SIM905
        "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)
LETTER_OF = {spelling: letter for letter, spelling in GREEK.items()}
_ACCENTS = ("hat", "tilde", "bar")  # `xhat` is x with a hat
_SUBSCRIPTS = {"perp": r"\perp", "par": r"\parallel"}


class _Form(NamedTuple):
    """How a node is written, with its arguments as `{0}` and `{1}`."""

    text: str
    tex: str

    def fill(self, as_tex: bool, *arguments: str) -> str:
        return (self.tex if as_tex else self.text).format(*arguments)


_FORMS = {
    "identity": _Form("I", "I"),
    "false": _Form("contradiction", r"\text{{contradiction}}"),
    "group": _Form("({0})", r"\left({0}\right)"),
    "neg": _Form("−{0}", "-{0}"),
    "dot": _Form("{0}·{1}", r"{0} \cdot {1}"),
    "div": _Form("{0}/{1}", r"\frac{{{0}}}{{{1}}}"),
    "pow": _Form("{0}^{1}", "{0}^{{{1}}}"),
    "transpose": _Form("{0}^T", r"{0}^{{\top}}"),
    "norm": _Form("‖{0}‖", r"\left\|{0}\right\|"),
    "abs": _Form("|{0}|", r"\left|{0}\right|"),
    "sqrt": _Form("sqrt({0})", r"\sqrt{{{0}}}"),
    "det": _Form("det({0})", r"\det\left({0}\right)"),
    "tr": _Form("tr({0})", r"\operatorname{{tr}}\left({0}\right)"),
    "sum": _Form("sum({0}, {1})", r"\sum_{{{0}}} {1}"),
    "prod": _Form("prod({0}, {1})", r"\prod_{{{0}}} {1}"),
    "all": _Form("all({0}, {1})", r"\forall {0}\,\left({1}\right)"),
    "some": _Form("some({0}, {1})", r"\exists {0}\,\left({1}\right)"),
    "not": _Form("not {0}", r"\text{{not}}\;{0}"),
    "invertible": _Form("invertible({0})", r"\operatorname{{invertible}}\left({0}\right)"),
    "eigenvalue": _Form("eigenvalue({0}, {1})", r"\operatorname{{eigenvalue}}\left({0}, {1}\right)"),
}
_SIGNS = {
    "≠": r"\ne",
    "≤": r"\le",
    "≥": r"\ge",
    "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow",
    "and": r"\;\text{and}\;",
    "or": r"\;\text{or}\;",
}
# How tightly each node holds together; whatever is not listed needs no brackets.
_ARROW, _OR, _AND, _NOT, _RELATION, _SUM, _MINUS, _QUOTIENT, _PRODUCT, _POWER, _TIGHTEST = range(11)
_TIGHTNESS: dict[str, int] = {
    **dict.fromkeys(ARROWS, _ARROW),
    "or": _OR,
    "and": _AND,
    "not": _NOT,
    **dict.fromkeys(("chain", *RELATIONS), _RELATION),
    "add": _SUM,
    "neg": _MINUS,
    "dot": _QUOTIENT,
    "div": _QUOTIENT,
    "mul": _PRODUCT,
    "pow": _POWER,
    "transpose": _POWER,
}
_TEX_TIGHTNESS = _TIGHTNESS | {"div": _POWER, "sum": _QUOTIENT, "prod": _QUOTIENT}
# What an operand needs, to go without brackets.
_OPERAND_TIGHTNESS = {"neg": _QUOTIENT, "dot": _POWER, "div": _POWER, "transpose": _TIGHTEST, "not": _SUM}


def text(term: Term) -> str:
    """Write a term as a student could type it."""
    return _write(term, as_tex=False)


def tex(term: Term) -> str:
    """Write a term as TeX."""
    written = _write(term, as_tex=True)
    is_tall = any(tall in written for tall in (r"\frac", r"\sum", r"\prod"))
    return written if is_tall else written.replace(r"\left", "").replace(r"\right", "")


def sign_tex(sign: str) -> str:
    """The TeX of a relation or connective."""
    return _SIGNS.get(sign, sign)


def name_text(name: str) -> str:
    """A name as it is shown, without the `#` ending that tells two indices apart."""
    return name.partition("#")[0]


def name_stem(name: str) -> str:
    """A name without its subscript or closing digits."""
    return name.partition("_")[0].rstrip("0123456789")


def name_tex(name: str) -> str:
    """The TeX of a name: `λ1` becomes `\\lambda_{1}`."""
    stem, _, subscript = name_text(name).partition("_")
    letters = stem.rstrip("0123456789")
    subscript = stem[len(letters) :] + subscript
    subscript = _SUBSCRIPTS.get(subscript, subscript)
    if letters[1:] in _ACCENTS:
        return rf"\{letters[1:]}{{{name_tex(letters[0])}}}" + (f"_{{{subscript}}}" if subscript else "")
    head = f"\\{GREEK[letters]}" if letters in GREEK else letters if len(letters) == 1 else rf"\mathrm{{{letters}}}"
    return f"{head}_{{{subscript}}}" if subscript else head


def describe(shape: Shape) -> str:
    """A shape in words."""
    if shape == SCALAR:
        return "a number"
    if is_vector(shape):
        return f"a vector of {shape.rows} entries"
    if shape.rows == "1":
        return f"a row of {shape.columns} entries"
    return {"truth": "a statement", "?": "a square matrix"}.get(
        shape.rows, f"a matrix of size {shape.rows} × {shape.columns}"
    )


def _write(term: Term, as_tex: bool, tightness: int = 0) -> str:
    """Write a term, in brackets if it holds together less tightly than its place needs."""
    if term.op in ("zero", "replaced"):
        return _write(term.operand, as_tex, tightness)
    own = (_TEX_TIGHTNESS if as_tex else _TIGHTNESS).get(term.op, _TIGHTEST)
    written = _node(term, as_tex)
    return _FORMS["group"].fill(as_tex, written) if own < tightness else written


def _node(term: Term, as_tex: bool) -> str:
    op, args = term.op, term.args
    if op == "number":
        return term.name
    if op == "group" and term.name.startswith("∈"):
        return _membership(term.operand.left, term.name[1], as_tex)
    if op in ("letter", "index", "eig") or (op == "group" and term.name):
        name = name_text(term.name) + (name_text(term.subscript.name) if term.name.endswith("_") else "")
        return name_tex(name) if as_tex else name
    if op == "add":
        parts = [_write(arg, as_tex, _MINUS) for arg in args]
        return parts[0] + "".join(f" {p[0]} {p[1:]}" if p[0] in "−-" else f" + {p}" for p in parts[1:])
    if op == "mul":
        return _product(args, as_tex)
    if op == "vector":
        return _FORMS["group"].fill(as_tex, ", ".join(_write(arg, as_tex) for arg in args))
    if op in _FORMS:
        form = "abs" if op == "norm" and term.operand.shape == SCALAR else op
        return _FORMS[form].fill(as_tex, *_operands(term, as_tex))
    signs = term.name.split() if op == "chain" else [op] * (len(args) - 1)
    parts = [_write(arg, as_tex, _TIGHTNESS[op] + 1) for arg in args]
    return parts[0] + "".join(f" {sign_tex(s) if as_tex else s} {p}" for s, p in zip(signs, parts[1:], strict=True))


def _membership(element: Term, field: str, as_tex: bool) -> str:
    sides = [] if element.shape == SCALAR else [element.shape.rows] if is_vector(element.shape) else element.shape
    if as_tex:
        return rf"{_write(element, as_tex)} \in \mathbb{{{field}}}" + (f"^{{{'×'.join(sides)}}}" if sides else "")
    return f"{text(element)} ∈ {field}" + (f"^({'×'.join(sides)})" if sides else "")


def _product(factors: tuple[Term, ...], as_tex: bool) -> str:
    written = ""
    for factor in factors:
        closing_sum = as_tex and factor is factors[-1] and factor.op in ("sum", "prod")
        part = _write(factor, as_tex, 0 if closing_sum else _PRODUCT)
        if written and part[0].isdigit():
            written += r" \cdot " if as_tex else " * "
        elif written:
            written += r"\," if as_tex else " "
        written += part
    return written


def _without_typed_bracket(term: Term) -> Term:
    return term.operand if term.op == "group" and not term.name else term


def _operands(term: Term, as_tex: bool) -> list[str]:
    op, args = term.op, term.args
    if as_tex and op == "div":
        return [_write(_without_typed_bracket(arg), as_tex=True) for arg in args]
    if op == "pow":
        exponent = _without_typed_bracket(term.exponent)
        plain = as_tex or (exponent.op == "neg" and exponent.operand.op == "number")
        return [_write(term.base, as_tex, _TIGHTEST), _write(exponent, as_tex, 0 if plain else _TIGHTEST)]
    if as_tex and op in ("sum", "prod"):
        return [tex(term.bound), _write(term.body, as_tex, _QUOTIENT)]
    return [_write(arg, as_tex, _OPERAND_TIGHTNESS.get(op, 0)) for arg in args]

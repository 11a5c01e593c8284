"""Terms as plain text and as TeX."""

from grader.maths.terms import RELATIONS, SCALAR, Shape, Term, is_vector

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "  # noqa: SIM905
        "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)

# How each node is written: as text, and as TeX.
_FORMS = {
    "identity": ("I", "I"),
    "false": ("contradiction", r"\text{{contradiction}}"),
    "group": ("({0})", r"\left({0}\right)"),
    "neg": ("−{0}", "-{0}"),
    "dot": ("{0}·{1}", r"{0} \cdot {1}"),
    "div": ("{0}/{1}", r"\frac{{{0}}}{{{1}}}"),
    "pow": ("{0}^{1}", "{0}^{{{1}}}"),
    "transpose": ("{0}^T", r"{0}^{{\top}}"),
    "norm": ("‖{0}‖", r"\left\|{0}\right\|"),
    "abs": ("|{0}|", r"\left|{0}\right|"),
    "sqrt": ("sqrt({0})", r"\sqrt{{{0}}}"),
    "det": ("det({0})", r"\det\left({0}\right)"),
    "tr": ("tr({0})", r"\operatorname{{tr}}\left({0}\right)"),
    "sum": ("sum({0}, {1})", r"\sum_{{{0}}} {1}"),
    "prod": ("prod({0}, {1})", r"\prod_{{{0}}} {1}"),
    "all": ("all({0}, {1})", r"\forall {0}\,\left({1}\right)"),
    "some": ("some({0}, {1})", r"\exists {0}\,\left({1}\right)"),
    "not": ("not {0}", r"\text{{not}}\;{0}"),
    "invertible": ("invertible({0})", r"\operatorname{{invertible}}\left({0}\right)"),
    "eigenvalue": ("eigenvalue({0}, {1})", r"\operatorname{{eigenvalue}}\left({0}, {1}\right)"),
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
_TIGHTNESS = {"⇒": 0, "⇔": 0, "or": 1, "and": 2, "not": 3, "chain": 4, **dict.fromkeys(RELATIONS, 4)}
_TIGHTNESS |= {"add": 5, "neg": 6, "dot": 7, "div": 7, "mul": 8, "pow": 9, "transpose": 9}
_TIGHTEST = 10


def text(term: Term) -> str:
    """Write a term as a student could type it."""
    return _write(term, False)


def tex(term: Term) -> str:
    """Write a term as TeX."""
    written = _write(term, True)
    is_tall = any(tall in written for tall in (r"\frac", r"\sum", r"\prod"))
    return written if is_tall else written.replace(r"\left", "").replace(r"\right", "")


def sign_tex(sign: str) -> str:
    """The TeX of a relation or connective."""
    return _SIGNS.get(sign, sign)


def name_text(name: str) -> str:
    """A name without the ending that tells it from a namesake."""
    return name.partition("#")[0]


def name_tex(name: str) -> str:
    """The TeX of a name: `λ1` becomes `\\lambda_{1}`."""
    stem, _, subscript = name_text(name).partition("_")
    letters = stem.rstrip("0123456789")
    subscript = stem[len(letters) :] + subscript
    head = f"\\{GREEK[letters]}" if letters in GREEK else letters if len(letters) == 1 else rf"\mathrm{{{letters}}}"
    return f"{head}_{{{subscript}}}" if subscript else head


def describe(shape: Shape) -> str:
    """A shape in words."""
    if shape == SCALAR:
        return "a number"
    if is_vector(shape):
        return f"a vector of {shape[0]} entries"
    if shape[0] == "1":
        return f"a row of {shape[1]} entries"
    return {"truth": "a statement", "?": "a square matrix"}.get(shape[0], f"a matrix of size {shape[0]} × {shape[1]}")


def _write(term: Term, as_tex: bool, tightness: int = 0) -> str:
    if term.op in ("zero", "replaced"):
        return _write(term.args[0], as_tex, tightness)
    loose = as_tex and term.op in ("sum", "prod")
    own = _TIGHTEST - 1 if as_tex and term.op == "div" else 7 if loose else _TIGHTNESS.get(term.op, _TIGHTEST)
    written = _node(term, as_tex)
    return _FORMS["group"][as_tex].format(written) if own < tightness else written


def _node(term: Term, as_tex: bool) -> str:
    op, args = term.op, term.args
    if op == "number":
        return term.name
    if op in ("letter", "index", "eig") or (op == "group" and term.name):
        name = name_text(term.name) + (name_text(args[-1].name) if term.name.endswith("_") else "")
        return name_tex(name) if as_tex else name
    if op == "add":
        parts = [_write(arg, as_tex, 6) for arg in args]
        return parts[0] + "".join(f" {p[0]} {p[1:]}" if p[0] in "−-" else f" + {p}" for p in parts[1:])
    if op == "mul":
        return _product(args, as_tex)
    if op == "vector":
        return _FORMS["group"][as_tex].format(", ".join(_write(arg, as_tex) for arg in args))
    if op in _FORMS:
        form = "abs" if op == "norm" and args[0].shape == SCALAR else op
        return _FORMS[form][as_tex].format(*_operands(term, as_tex))
    signs = term.name.split() if op == "chain" else [op] * (len(args) - 1)
    parts = [_write(arg, as_tex, _TIGHTNESS[op] + 1) for arg in args]
    return parts[0] + "".join(f" {sign_tex(s) if as_tex else s} {p}" for s, p in zip(signs, parts[1:], strict=True))


def _product(factors: tuple[Term, ...], as_tex: bool) -> str:
    written = ""
    for factor in factors:
        closing_sum = as_tex and factor is factors[-1] and factor.op in ("sum", "prod")
        part = _write(factor, as_tex, 0 if closing_sum else 8)
        if written:
            written += (" * ", r" \cdot ")[as_tex] if part[0].isdigit() else (" ", r"\,")[as_tex]
        written += part
    return written


def _unbracketed(term: Term) -> Term:
    return term.args[0] if term.op == "group" and not term.name else term


def _operands(term: Term, as_tex: bool) -> list[str]:
    op, args = term.op, term.args
    if as_tex and op == "div":
        return [_write(_unbracketed(arg), True) for arg in args]
    if op == "pow":
        exponent = _unbracketed(args[1])
        plain = as_tex or (exponent.op == "neg" and exponent.args[0].op == "number")
        return [_write(args[0], as_tex, _TIGHTEST), _write(exponent, as_tex, 0 if plain else _TIGHTEST)]
    if as_tex and op in ("sum", "prod"):
        return [tex(args[0]), _write(args[1], as_tex, 7)]
    tightness = {"neg": 7, "dot": 9, "div": 9, "transpose": _TIGHTEST, "not": 5}.get(op, 0)
    return [_write(arg, as_tex, tightness) for arg in args]

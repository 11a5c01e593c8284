"""Theorems as students see them: in the stub of a `.proof` file, and in an exercise's statement."""

from collections.abc import Callable, Sequence

from grader.maths.printing import describe, tex, text
from grader.maths.proof.theorems import Theorem
from grader.maths.terms import SCALAR, Term

_NUMBERS = {
    "real": "a real number",
    "complex": "a complex number",
    "natural": "a whole number from 0",
    "positive": "a whole number from 1",
    "size": "a whole number from 1",
}
_HOW_TO = """\
# Write each proof under its heading, in sentences, as on paper: in English, Italian or Romanian, plain or in TeX.
#
#   Since P P = P, we have (P + I) P = P P + P = 2 P. Suppose that P + I = 0. Then 2 P = 0, so ...
#
# Each formula is checked, and other words cost nothing. A step may use up to three facts, but must do less than the
# whole theorem. `check` shows how your text was read, and the guide to proofs has more. `#` starts a comment.
# Plain ASCII will do: lambda, A^T, A^-1, <u, x>, |x|, !=, <=>, sum(i, x_i).
"""

Write = Callable[[Term], str]


def _math(term: Term) -> str:
    return f"${tex(term)}$"


def _letters(theorem: Theorem, write: Write) -> str:
    kinds: dict[str, list[str]] = {}
    for letter in map(theorem.letters.__getitem__, theorem.declared):
        if letter.op == "index":
            kind = f"an index from 1 to {letter.runs_to}"
        elif letter.op == "eig":
            kind = f"the eigenvalues of {write(letter.args[0])}, complex and with multiplicity"
        else:
            kind = _NUMBERS[letter.kind] if letter.shape == SCALAR else describe(letter.shape)
        kinds.setdefault(kind, []).append(write(letter))
    return "; ".join(f"{', '.join(names)}: {'each ' if len(names) > 1 else ''}{kind}" for kind, names in kinds.items())


def _in_brief(theorem: Theorem, write: Write) -> str:
    conditions = " and ".join(map(write, theorem.givens.values()))
    return f"if {conditions}, then {write(theorem.goal)}" if conditions else write(theorem.goal)


def stub(theorems: Sequence[tuple[Theorem, str]]) -> str:
    """The text of a `.proof` file for theorems and their titles, with all but the headings in comments."""
    lines = _HOW_TO.splitlines()
    for theorem, title in theorems:
        rows = [("Let", _letters(theorem, text))] if theorem.declared else []
        rows += [("Given", f"{name}: {text(given)}") for name, given in theorem.givens.items()]
        rows += [("Usable", f"{other.name}: {_in_brief(other, text)}") for other in theorem.citable]
        lines += ["", f"proof {theorem.name}", *(f"# {part}" for part in title.splitlines())]
        lines += [*(f"# {label:7}{row}" for label, row in [*rows, ("Show", text(theorem.goal))]), ""]
    return "\n".join(lines)


def markdown(theorems: Sequence[tuple[Theorem, str]], facts: Sequence[tuple[Theorem, str]]) -> str:
    """Theorems and general facts, each with its title, as Markdown with TeX."""
    lines = ["## Theorems to prove"]
    for theorem, title in theorems:
        lines += ["", f"### `{theorem.name}`" + (f": {title}" if title else ""), ""]
        lines += [f"- Let {_letters(theorem, _math)}."] if theorem.declared else []
        lines += [f"- Given `{name}`: {_math(given)}" for name, given in theorem.givens.items()]
        lines.append(f"- **Show:** {_math(theorem.goal)}")
        if theorem.citable:
            lines.append(f"- You may cite {', '.join(f'`{other.name}`' for other in theorem.citable)}.")
    if facts:
        lines += ["", "### Facts that you may cite", ""]
    for fact, title in facts:
        heading = f"`{fact.name}`" + (f" ({title})" if title else "")
        letters = f", for {_letters(fact, _math)}." if fact.declared else ""
        lines.append(f"- {heading}: {_in_brief(fact, _math)}{letters}")
    return "\n".join(lines) + "\n"

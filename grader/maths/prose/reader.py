"""Run the stages of reading over one proof."""

import re
import string
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from grader.maths import limits, printing
from grader.maths.errors import TooLarge
from grader.maths.prose.atoms import atoms_of
from grader.maths.prose.brackets import resolved
from grader.maths.prose.claims import with_claims
from grader.maths.prose.cues import Cue
from grader.maths.prose.draft import Draft
from grader.maths.prose.laws import with_laws
from grader.maths.prose.layout import without_markup
from grader.maths.prose.lines import NOWHERE, Force, ScriptLine, Span
from grader.maths.prose.logic import with_declarations, with_logic
from grader.maths.prose.roles.sentence import read_roles
from grader.maths.prose.sentences import Sentence, sentences_of
from grader.maths.prose.vocabulary import vocabulary_of
from grader.maths.terms import COUNTER_KINDS, Letters, Term, is_square, names, subterms

_COMMENT = re.compile(r"#.*")
_COUNTING = re.compile(r"(?<![^\W\d])[hkmn] ?(?:[-−+=] ?1|= ?0)(?![0-9])|ᵏ[⁺⁻]¹")
_EITHER_INDEX = re.compile(r"(\\?[^\W\d_]+)(?:_\{?[ij]\b\}?|[ᵢⱼ])")


class Mention(NamedTuple):
    """A formula that says nothing, as in `multiply by v^T`."""

    span: Span
    formula: str


class Reading(NamedTuple):
    """What a proof's text was read as."""

    lines: list[ScriptLine]  # in the order in which to check them
    mentions: list[Mention]
    labels: list[Span]  # such as `(1)`, where it is given and where it is used
    is_inductive: bool  # whether the text shows any sign of an induction


def read_proof(typed: str, first_line: int, letters: Letters, goal: Term, facts: Collection[str]) -> Reading:
    """Read a proof of a goal. `facts` are the names that it might cite. Raises `TooLarge`."""
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), typed)
    if len(text) > limits.PROOF_CHARACTERS and len(" ".join(text.split())) > limits.PROOF_CHARACTERS:
        raise TooLarge(f"A proof may have at most {limits.PROOF_CHARACTERS:,} characters, besides its comments.")
    layout = without_markup(text)
    vocabulary = vocabulary_of(layout.text)
    atoms = resolved(atoms_of(layout, letters, vocabulary, facts), letters)
    sentences = sentences_of(atoms, layout.text, typed, vocabulary)
    draft = Draft(typed, first_line, letters, facts, _counters(sentences, layout.text, letters, goal))
    matrix = _meant_matrix(letters, goal)
    read_roles(
        (with_logic(with_claims(with_laws(with_declarations(each), letters), matrix)) for each in sentences), draft
    )
    lines = [line for line, following in pairwise([*draft.lines, None]) if line and not _is_passing(line, following)]
    mentions = [Mention(Span(item.start, item.end), item.text) for item in draft.mentions]
    return Reading(_for_each_number(lines, letters), mentions, draft.labels, bool(draft.counters))


def _is_passing(line: ScriptLine, following: ScriptLine | None) -> bool:
    """Whether words that might stand for the goal are said in passing, and not where a part of the proof ends."""
    return (
        line.keyword == "qed"
        and line.force is Force.GUESS
        and following is not None
        and following.keyword in ("line", "qed", "contradiction", "aim", "instance")
    )


def _counters(sentences: list[Sentence], text: str, letters: Letters, goal: Term) -> set[str]:
    """The letters that may count an induction, if the goal allows one and the text shows any sign of it."""
    whole = {name for name in names(goal) if name in letters and letters[name].kind in COUNTER_KINDS}
    cues = (Cue.INDUCTION, Cue.BASE, Cue.HYPOTHESIS)
    if not whole and any(item.means(Cue.INDUCTION) for items in sentences for item in items):  # that of a lemma
        whole = {name for name, letter in letters.items() if letter.kind in COUNTER_KINDS}
    if not whole or not (_COUNTING.search(text) or any(item.means(*cues) for items in sentences for item in items)):
        return set()
    taken = {name for name, letter in letters.items() if letter.kind != "size"}
    return whole | (set(string.ascii_lowercase) - taken - {"i"})


def _for_each_number(lines: list[ScriptLine], letters: Letters) -> list[ScriptLine]:
    """Read a chain about `v_i` once for `v1` and once for `v2`, where those are the theorem's letters."""
    if any(letter.op == "index" for letter in letters.values()) or not any(name.endswith("2") for name in letters):
        return lines
    found: list[ScriptLine] = []
    copies: list[ScriptLine] = []
    for line in lines:
        if not line.continues:
            found, copies = found + copies, []
        if _EITHER_INDEX.search(line.formula) and not re.search(r"sum|∑", line.formula):
            copies.append(replace(line, formula=_EITHER_INDEX.sub(r"\1_2 ", line.formula), span=NOWHERE, others=[]))
            line.formula = _EITHER_INDEX.sub(r"\1_1 ", line.formula)
        found.append(line)
    return found + copies


def _meant_matrix(letters: Letters, goal: Term) -> str:
    """The matrix that words mean when they name none: the one that the goal is about, or the only square one."""
    if about := next((part for part in subterms(goal) if part.op in ("invertible", "eigenvalue")), None):
        return printing.text(about.left)
    square = [name for name, letter in letters.items() if letter.op == "letter" and is_square(letter.shape)]
    return square[0] if len(square) == 1 else ""

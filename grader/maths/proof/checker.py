"""Check one proof: have `prose` read it, and take its lines in turn.

To add a kind of line, give it a `Keyword` in `prose/lines.py`, a cue that makes it in `prose/roles/`, and a case in
`_ProofChecker._check`.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from grader.maths import limits
from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.printing import tex
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.assumptions import Assumptions
from grader.maths.proof.lines.formulas import FormulaChecker
from grader.maths.proof.lines.goals import Goals
from grader.maths.proof.lines.induction_parts import InductionParts
from grader.maths.proof.lines.new_letters import inverse_in
from grader.maths.proof.lines.pieces import pieces_of
from grader.maths.proof.lines.progress import LineOutcome, Progress
from grader.maths.proof.lines.stack import ScopeStack
from grader.maths.proof.lines.unknown_letters import defined_letter, unknown_letters
from grader.maths.proof.script import Script
from grader.maths.proof.steps.chains import ChainChecker
from grader.maths.proof.steps.verdicts import Verdicts
from grader.maths.proof.theorems import Theorem
from grader.maths.prose.lines import Force, Keyword, ScriptLine, Span
from grader.maths.prose.reader import Reading, read_proof
from grader.maths.reading.parser import read_expression, read_statement
from grader.maths.reasoning.logic import tidy
from grader.record import ProofLine, ProofPiece, Role

MOST_WITH_A_FAULT = 0.75  # of the points, for a proof that reaches its goal beside a refused line

_ROLES: dict[Keyword, Role] = {
    "line": "claim",
    "instance": "definition",
    "aim": "aim",
    "denied": "aim",
    "assume": "assumption",
    "case": "assumption",
}


@dataclass
class ProofResult:
    """A checked proof."""

    lines: list[ProofLine]
    share: float = 0  # of the points; 1 only for a complete proof with no refused line
    remaining: list[str] = field(default_factory=list)
    fault: ProofLine | None = None  # the first to mend
    counterexample: str = ""  # to that line, as plain text
    pieces: list[ProofPiece] = field(default_factory=list)
    # The unjustified lines that go for the goal without the work. Any others are steps that we couldn't verify.
    leaps: list[ProofLine] = field(default_factory=list)

    @property
    def is_unverified(self) -> bool:
        """Whether it may well be right: it reaches its goal with no false line, and by more than a bare leap.

        Leaps are bare if nothing else was refused, and they are not outnumbered by the claims that were accepted.
        """
        refused = [line for line in self.lines if line.verdict != "ok"]
        if not refused or self.remaining or any(line.verdict in ("false", "incomplete") for line in refused):
            return False
        claims = {piece.line for piece in self.pieces if piece.role == "claim" and piece.line is not None}
        accepted = sum(self.lines[at].verdict == "ok" for at in claims)
        return len(refused) > len(self.leaps) or accepted > len(self.leaps)


def check(theorem: Theorem, script: Script, *, counterexamples: bool = True) -> ProofResult:
    """Check a proof. Without `counterexamples`, a false step is called unjustified.

    `Let v ≠ 0` may be a hypothesis that the theorem doesn't give and the proof doesn't need. So if assumptions were
    left open, the proof is checked once more without them, and the better result counts.
    """
    facts = [*theorem.givens, *(other.name for other in theorem.citable), *theorem.uncitable]
    try:
        reading = read_proof(script.text, script.number + 1, theorem.letters, theorem.goal, facts)
    except TooLarge as error:
        line = ProofLine(script.number + 1, "", verdict="unreadable", message=str(error))
        return ProofResult([line], fault=line)
    with limits.fresh_budget():
        checker = _ProofChecker(theorem, script, reading, counterexamples)
        result = checker.run()
    if checker.spare:
        with limits.fresh_budget():
            without = _ProofChecker(theorem, script, reading, counterexamples, checker.spare).run()
        return without if without.share > result.share else result
    return result


def _points_further(last: ScriptLine) -> bool:
    """Whether a proof's last line stands for a last step: a claim in words, a reason, or `this is the case k + 1`."""
    return last.in_words or last.is_reason or last.keyword in ("step", "induction")


class _ProofChecker:
    def __init__(
        self, theorem: Theorem, script: Script, reading: Reading, counterexamples: bool, spare: Collection[Span] = ()
    ) -> None:
        self.script, self.reading = script, reading
        heading = ProofLine(script.number or 1, "")
        self.verdicts = Verdicts(counterexamples)
        self.stack = ScopeStack(Scope.of(theorem, heading), self.verdicts)
        self.progress = Progress(theorem, self.verdicts, self.stack, ChainChecker(self.verdicts.refuse), heading)
        self.formulas = FormulaChecker(self.progress)
        self.assumptions = Assumptions(self.progress, spare)
        self.induction = InductionParts(self.progress)
        self.outcomes: dict[Span, LineOutcome] = {}
        self.goals = Goals(self.progress, self.formulas, self.assumptions, self.induction)
        self.is_reversible = any(line.keyword == "reversible" for line in reading.lines)
        self.spare: list[Span] = []  # the assumptions that another run might do without

    @property
    def scope(self) -> Scope:
        return self.stack.scope

    def run(self) -> ProofResult:
        entries = self.reading.lines[: limits.PROOF_LINES + 1]
        for at in range(len(entries)):
            with suppress(Unreadable):
                self._bring_definitions_forward(entries, at)
            entry = entries[at]
            self.progress.later = [later for later in entries[at + 1 :] if not later.is_reason]
            if at and entries[at - 1].in_words and entry.keyword in ("forward", "backward", "conversely"):
                with self._reporting():
                    self.goals.finish_part()  # words may say more than their formula
            self._take(entry, is_past_limit=at == limits.PROOF_LINES)
            for waiting in [each for each in self.formulas.waiting if each.retry_after not in entries[at + 1 :]]:
                self.formulas.waiting.remove(waiting)
                self._take(replace(waiting, retry_after=None, is_reason=True))
            if all(later.sentence != entry.sentence for later in entries[at + 1 : at + 2]):
                with self._reporting():
                    self.assumptions.end_sentence(entry.sentence)
        return self._result()

    def _bring_definitions_forward(self, entries: list[ScriptLine], at: int) -> None:
        """In `x = y + z, where y = P x and z = x − P x`, put the definitions before the formula that uses them."""
        first, letters = entries[at], self.progress.letters.fixed(self.scope)
        rest = list(takewhile(lambda later: later.sentence == first.sentence, entries[at + 1 :]))
        if not rest or first.continues or not (new := unknown_letters(first.formula, letters)):
            return
        defined = {later: defined_letter(later.formula, letters) for later in rest if later.is_reason}
        if not defined_letter(first.formula, letters) and set(new) & set(defined.values()):
            entries[at : at + 1 + len(rest)] = sorted([first, *rest], key=lambda entry: not defined.get(entry))

    def _result(self) -> ProofResult:
        result, progress = ProofResult(self.verdicts.lines), self.progress
        if not result.lines:
            self.stack.last_line = ProofLine(self.script.first_written or progress.line.number, "")
            result.lines.append(self.stack.last_line)
        progress.line = self.stack.last_line
        limits.final_allowance()
        with self._reporting():
            progress.end_chain()
            if any(map(_points_further, self.reading.lines[-1:])) or self.goals.has_reached_aim:
                self.goals.take_as_shown()
            self.assumptions.end_refuted()
            self.induction.finish()
            if self.is_reversible:
                self.assumptions.reverse_steps()
        limits.final_allowance()
        with self._reporting():
            result.share, result.remaining = self.stack.conclude()
            self.spare = self.assumptions.found_spare() if result.share < 1 or self.verdicts.faults() else []
        if faults := self.verdicts.faults():
            result.share, result.fault = min(result.share, MOST_WITH_A_FAULT), faults[0]
            result.counterexample = self.verdicts.counterexample_texts.get(id(result.fault), "")
        result.leaps = [line for line in result.lines if any(line is leap for leap in self.verdicts.leaps)]
        self._typeset_mentions()
        self.outcomes |= dict.fromkeys(self.reading.labels, LineOutcome("label", "", None))
        result.pieces = pieces_of(self.script.text, self.outcomes, result.lines)
        return result

    def _typeset_mentions(self) -> None:
        for mention in self.reading.mentions[: limits.PROOF_LINES]:
            with suppress(Unreadable):
                written = tex(read_expression(mention.formula, self.scope.letters))
                self.outcomes.setdefault(mention.span, LineOutcome("commentary", written, None))

    def _take(self, entry: ScriptLine, *, is_past_limit: bool = False) -> None:
        """Check a line, and note what became of it."""
        progress = self.progress
        line = progress.line = self.verdicts.add(entry)
        progress.role = "reason" if entry.is_reason else _ROLES.get(entry.keyword, "structure")
        progress.is_checked = True
        with self._reporting(breaks_chain=not entry.is_reason):
            if is_past_limit:
                raise TooLarge(f"A proof may have at most {limits.PROOF_LINES} lines.")
            self._check(entry)
        is_kept = progress.is_checked or line.verdict != "ok"
        if is_kept:
            self.stack.last_line = line
        else:
            self.verdicts.lines.pop()
        self.outcomes[entry.span] = LineOutcome(progress.role, line.tex, line if is_kept else None)
        if entry.reasons and entry.keyword != "induction":
            self.outcomes.setdefault(entry.reason_span, LineOutcome("reason", "", line if is_kept else None))

    @contextmanager
    def _reporting(self, *, breaks_chain: bool = True) -> Iterator[None]:
        """Renew the line's budget, and make an `Unreadable` the verdict on the line."""
        limits.next_line()
        try:
            yield
        except Unreadable as error:
            progress = self.progress
            self.verdicts.mark(progress.line, "ill-typed" if isinstance(error, IllTyped) else "unreadable", str(error))
            if breaks_chain:
                progress.chains.chain, progress.chains.broken = None, True

    def _check(self, entry: ScriptLine) -> None:
        """Hand a line to the method for its keyword."""
        match entry.keyword:
            case "line" | "instance":
                self._claim(entry)
            case "aim":
                self.goals.announce(entry)
            case "denied":
                self.goals.deny(entry)
            case "have":
                self._have(entry)
            case "then":
                self._then(entry)
            case "assume" | "case":
                self._assume(entry)
            case "contradiction":
                self.assumptions.contradict(entry)
            case "forward" | "backward":
                self.assumptions.open_direction(entry.keyword)
            case "conversely":
                self.assumptions.open_converse()
            case "induction":
                self.induction.announce(entry)
            case "base":
                self.induction.open_base(entry.name, entry.formula)
            case "step":
                self.induction.open_step(entry.name[:1], from_below=entry.name.endswith("-1"))
                self.induction.call_next(entry.formula, entry.name)
            case "qed":
                self.goals.take_as_shown()

    def _claim(self, entry: ScriptLine) -> None:
        progress = self.progress
        self.induction.before_claim(entry)
        if not entry.continues and not entry.is_reason and self.goals.is_only_announced(entry):
            return
        if self.assumptions.is_tacit(entry):
            self._assume(replace(entry, keyword="assume", is_conditional=True, is_reason=False))
            return
        entry = self.induction.with_hypothesis_checked(entry)
        cases = (later.formula.split() for later in progress.later if later.keyword == "case" or later.is_conditional)
        if not self.scope.conclusions and entry.formula.split() in cases:  # `we treat λ = 0 separately`
            entry = replace(entry, force=Force.GUESS)
        self.formulas.check(entry)
        self.goals.refuse_working_backwards(entry, is_reversible=self.is_reversible)
        self.stack.name_lemma()
        chain = progress.chains.chain
        is_single = not entry.continues and entry.formula.count("=") <= 1
        if progress.role == "claim" and is_single and chain and chain.current in self.scope.hypotheses:
            progress.role = "given"

    def _assume(self, entry: ScriptLine) -> None:
        progress = self.progress
        entry = replace(entry, formula=progress.letters.spelled(entry.formula, self.scope))
        if entry.formula and self.reading.is_inductive and self.induction.assumes_hypothesis(entry.formula):
            claim = progress.statement(entry.formula)
            if claim and progress.attempt(claim):
                self.formulas.check(replace(entry, keyword="line"))
                return
        if inverse := inverse_in(entry.formula, progress.letters.fixed(self.scope)):
            self.assumptions.assume(replace(entry, formula=f"invertible({inverse.matrix})"))
            progress.letters.define(f"{inverse.name} = {inverse.matrix}^-1", self.scope, again=True)
            return
        if entry.formula and self.formulas.define(entry):
            return
        is_statement = not entry.formula or progress.statement(entry.formula) is not None
        if (new := unknown_letters(entry.formula, progress.letters.fixed(self.scope))) or (
            entry.in_words and not is_statement
        ):
            progress.role = "given"  # of a law that is quoted, or of an eigenvector that is picked
            self.formulas.check(replace(entry, keyword="line", force=Force.GUESS))
            self.formulas.conditioned.update(new)
        else:
            progress.end_chain()
            self.assumptions.assume(entry)

    def _have(self, entry: ScriptLine) -> None:
        """Open a lemma."""
        progress, following = self.progress, self.progress.following
        progress.end_chain()
        if self.scope.kind == "have":
            self.stack.close(self.scope)
        self.stack.scopes.append(self.scope.lemma(entry.name, progress.line))
        self.scope.uncitable[entry.name] = "this lemma has not been shown yet."
        if entry.formula and (entry.reason or (following and following.continues)):
            self._claim(replace(entry, keyword="line"))
        elif entry.formula:
            claim = read_statement(entry.formula, self.scope.letters)
            progress.line.tex = tex(claim)
            self.assumptions.check_defined(claim)
            self.scope.goal = tidy(claim)
            if not self.scope.doubtful:
                progress.attempt(self.scope.goal)
            self.stack.name_lemma()
        if progress.line.tex:
            progress.line.tex = rf"\text{{{entry.name.replace('_', ' ')}:}}\; {progress.line.tex}"

    def _then(self, entry: ScriptLine) -> None:
        """Close a lemma. Before a formula on its line, `then` closes only one that was not stated first."""
        lemma = next((scope for scope in self.stack.outwards() if scope.kind == "have"), None)
        if lemma and (not entry.name or (lemma is self.scope and lemma.goal is None)):
            self.progress.end_chain()
            if lemma.induction:
                self.induction.finish()
            self.stack.close(lemma)
        else:
            self.progress.pass_over("commentary")

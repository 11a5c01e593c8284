"""Check one proof, line by line.

To add a kind of line, give it a `Keyword` and a pattern in `script.py`, and a case in `_ProofChecker._check`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from grader.maths import limits
from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.printing import tex
from grader.maths.proof import induction
from grader.maths.proof.chains import Chain, ChainChecker
from grader.maths.proof.established import written_key
from grader.maths.proof.reasons import check_step
from grader.maths.proof.refusals import undefined_message
from grader.maths.proof.scopes import AssumptionKind, InductionPart, Scope
from grader.maths.proof.script import Script, ScriptLine
from grader.maths.proof.stack import ScopeStack
from grader.maths.proof.theorems import Theorem
from grader.maths.proof.verdicts import Verdicts
from grader.maths.reading.parser import read_expression, read_statement
from grader.maths.reading.tokens import read_name
from grader.maths.reasoning.facts import facts_of
from grader.maths.reasoning.knowledge import undefined
from grader.maths.reasoning.logic import negation, tidy
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ANY_SQUARE, FALSE, Term, free_indices
from grader.record import ProofLine

MOST_WITH_A_FAULT = 0.75  # of the points, for a proof that reaches its goal beside a refused line


@dataclass
class ProofResult:
    """A checked proof."""

    lines: list[ProofLine]
    share: float  # of the points; 1 only for a complete proof with no refused line
    remaining: list[str]
    fault: ProofLine | None  # the first to mend
    counterexample: str  # to that line, as plain text


def check(theorem: Theorem, script: Script, *, counterexamples: bool = True) -> ProofResult:
    """Check a proof. Without `counterexamples`, a false step is called unjustified."""
    with limits.fresh_budget():
        return _ProofChecker(theorem, script, counterexamples).run()


class _ProofChecker:
    def __init__(self, theorem: Theorem, script: Script, counterexamples: bool) -> None:
        self.entries = script.entries
        self.line = ProofLine(script.number, "")
        self.verdicts = Verdicts(counterexamples)
        self.chains = ChainChecker(self.verdicts.refuse)
        self.stack = ScopeStack(Scope.of(theorem, self.line), self.verdicts)

    @property
    def scope(self) -> Scope:
        return self.stack.scope

    def run(self) -> ProofResult:
        for at, entry in enumerate(self.entries[: limits.PROOF_LINES + 1]):
            self.line = self.verdicts.add(entry)
            with self._reporting():
                if at == limits.PROOF_LINES:
                    raise TooLarge(f"A proof may have at most {limits.PROOF_LINES} lines.")
                self._check(entry, self.entries[at + 1] if at + 1 < len(self.entries) else None)
            self.stack.last_line = self.line
        outcome = ProofResult(self.verdicts.lines, share=0, remaining=[], fault=None, counterexample="")
        limits.final_allowance()
        with self._reporting():
            self.chains.finish(self.scope)
            outcome.share, outcome.remaining = self.stack.conclude()
        if faults := self.verdicts.faults():
            outcome.share = min(outcome.share, MOST_WITH_A_FAULT)
            outcome.fault = faults[0]
            outcome.counterexample = self.verdicts.counterexample_texts.get(id(outcome.fault), "")
        return outcome

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Renew the line's budget, and make an `Unreadable` the verdict on the line."""
        limits.next_line()
        try:
            yield
        except Unreadable as error:
            self.verdicts.mark(self.line, "ill-typed" if isinstance(error, IllTyped) else "unreadable", str(error))
            self.chains.chain, self.chains.broken = None, True

    def _check(self, entry: ScriptLine, following: ScriptLine | None) -> None:
        """Hand a line to the method for its keyword."""
        if entry.keyword not in ("line", "then"):
            self._end_chain()
        match entry.keyword:
            case "line":
                self._formula(entry, following)
            case "have":
                self._have(entry, following)
            case "then":
                self._then(entry, following)
            case "assume" | "case":
                self._assume(entry.keyword, entry)
            case "forward" | "backward":
                self._direction(entry.keyword)
            case "induction":
                induction.begin(self.scope, entry.name, self.line)
            case "base" | "step":
                self._induction_part(entry.keyword, entry)
            case "let":
                self._define(entry)

    def _end_chain(self) -> None:
        self.chains.finish(self.scope)
        self.chains.broken = False

    def _formula(self, entry: ScriptLine, following: ScriptLine | None) -> None:
        if entry.formula.strip().casefold() == "contradiction":
            entry = self._contradiction(entry)
        self.chains.check(entry, self.line, self.scope, bool(following and following.starts_with_arrow))
        self.stack.name_lemma()
        chain = self.chains.chain
        supposed = next(scope for scope in self.stack.outwards() if scope.kind != "have")
        is_absurd = chain and chain.known and chain.current == FALSE
        if is_absurd and supposed.assumption and supposed.kind in ("assume", "case"):
            self.stack.close(supposed)
            self._go_on_from(negation(supposed.assumption))

    def _go_on_from(self, result: Term) -> None:
        self.chains.chain = Chain(result, doubtful=not self.scope.support(result).is_sure)

    def _contradiction(self, entry: ScriptLine) -> ScriptLine:
        """Read `contradiction` as following from the latest result that it does follow from."""
        self.chains.finish(self.scope)
        results = [*([self.scope.assumption] if self.scope.assumption else []), *self.scope.conclusions]
        if not results:
            raise Unreadable("There is nothing to contradict yet. Start with `assume`.")
        absurd = (result for result in reversed(results) if check_step(Step(FALSE, result), self.scope).follows)
        self._go_on_from(next(absurd, results[-1]))
        return replace(entry, keyword="line", formula="=> contradiction")

    def _have(self, entry: ScriptLine, following: ScriptLine | None) -> None:
        """Open a lemma."""
        if self.scope.kind == "have":
            self.stack.close(self.scope)
        self.stack.scopes.append(self.scope.lemma(entry.name, self.line))
        self.scope.uncitable[entry.name] = "this lemma has not been shown yet."
        if entry.formula and (entry.reason or (following and following.continues)):
            self._formula(entry, following)
        elif entry.formula:
            claim = read_statement(entry.formula, self.scope.letters)
            self.line.tex = tex(claim)
            self._check_defined(claim)
            goal = self.scope.goal = tidy(claim)
            if not self.scope.doubtful and (support := check_step(Step(goal), self.scope)).follows:
                self.scope.note(goal, doubtful=not support.is_sure)
            self.stack.name_lemma()
        self.line.tex = self.line.tex and _labelled(entry, self.line.tex)

    def _then(self, entry: ScriptLine, following: ScriptLine | None) -> None:
        """Close a lemma, and check the formula that follows, if any."""
        lemma = next((scope for scope in self.stack.outwards() if scope.kind == "have"), None)
        if lemma and (not entry.formula or (lemma is self.scope and lemma.goal is None)):
            self._end_chain()
            self.stack.close(lemma)
        if entry.formula:
            self._formula(replace(entry, keyword="line"), following)
        else:
            self._end_chain()

    def _check_defined(self, claim: Term) -> None:
        """If what a scope assumes or sets out to show may be undefined, nothing in it can count."""
        was_doubtful, self.scope.doubtful = self.scope.doubtful, True  # and stays so if the work runs out below
        if part := undefined(claim, self.scope.knowledge().assuming_refused_lines):
            self.verdicts.mark(self.line, "unjustified", undefined_message(part))
        self.scope.doubtful = was_doubtful or bool(undefined(claim, self.scope.knowledge().sure))

    def _assume(self, kind: AssumptionKind, entry: ScriptLine) -> None:
        typed = read_statement(entry.formula, self.scope.letters)
        claim, self.line.tex = tidy(typed), _labelled(entry, tex(typed))
        self.stack.close_before(kind, claim)
        known = self.scope.knowledge().sure
        is_in_force = not undefined(claim, known) and written_key(claim) in map(written_key, self.scope.hypotheses)
        if is_in_force and known.holds(claim):  # only a reminder
            self.scope.facts += facts_of(entry.name or "assumption", claim, self.scope.fixed)
            self.scope.note(claim, doubtful=False)
            self.chains.chain = Chain(claim)
        else:
            self._suppose(kind, entry.name, claim)

    def _suppose(self, kind: AssumptionKind, name: str, claim: Term) -> None:
        self.stack.suppose(kind, claim, self.line)
        self._check_defined(claim)
        self.scope.assume(name or "assumption", claim)
        self.chains.chain = Chain(claim)

    def _direction(self, keyword: Literal["forward", "backward"]) -> None:
        """Open one direction of the goal, assuming its first side."""
        for owner in self.stack.outwards():
            if owner.goal and (owner.goal.op == "⇔" or (owner.goal.op, keyword) == ("⇒", "forward")):
                claim = owner.goal.left if keyword == "forward" else owner.goal.right
                self.stack.close_down_to(owner)
                self._suppose(keyword, "", claim)
                return
        raise Unreadable("`forward` and `backward` are for a goal with `<=>`.")

    def _induction_part(self, kind: InductionPart, entry: ScriptLine) -> None:
        owner = next((scope for scope in self.stack.outwards() if scope.induction), None)
        if owner:
            self.stack.close_down_to(owner)
        if not owner or not owner.induction:
            raise Unreadable(f"Write `induction on k`, with your letter, before `{kind}`.")
        part = induction.open_part(owner, kind, entry.name, self.line)
        self.stack.scopes.append(part)

    def _define(self, entry: ScriptLine) -> None:
        """Add the abbreviation of a `let` line."""
        name = read_name(entry.name)
        if name in self.scope.letters:
            raise Unreadable(f"`{name}` is in use already. Choose a new letter.")
        value = read_expression(entry.formula, self.scope.letters)
        if free_indices(value) or value.shape == ANY_SQUARE:
            raise IllTyped("`let` names one number, vector or matrix of known size, so it can't depend on an index.")
        letter = self.scope.letters[name] = Term("group", (value,), value.shape, name)
        self.line.tex = rf"\text{{let}}\; {tex(letter)} = {tex(value)}"


def _labelled(entry: ScriptLine, formula: str) -> str:
    name = f" {entry.name.replace('_', ' ')}:" if entry.name else ""
    return rf"\text{{{entry.keyword}{name}}}\; {formula}"

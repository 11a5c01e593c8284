"""Check what a proof says of its goals: that it will show one, that it has, or that it can't."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from grader.maths.printing import tex
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.assumptions import Assumptions
from grader.maths.proof.lines.formulas import FormulaChecker
from grader.maths.proof.lines.induction_parts import InductionParts
from grader.maths.proof.lines.progress import Progress
from grader.maths.prose.lines import Force, ScriptLine
from grader.maths.reasoning.logic import same, tidy
from grader.maths.terms import ARROWS, Term, conjuncts, statement

_PARTS = ("base", "step", "forward", "backward", "assume", "case")
_LATEST_AIMS = 3


class _Aim(NamedTuple):
    claim: Term
    scope: Scope
    results: int  # how many that scope had when the aim was stated
    sentence: int


@dataclass
class Goals:
    """Keeps a proof's aims, and takes the last step that its closing words point to."""

    progress: Progress
    formulas: FormulaChecker
    assumptions: Assumptions
    induction: InductionParts
    aims: list[_Aim] = field(default_factory=list)

    @property
    def scope(self) -> Scope:
        """The innermost open part."""
        return self.progress.scope

    @property
    def has_reached_aim(self) -> bool:
        """Whether the latest aim is shown, as `it suffices to show` promised."""
        return bool(self.aims) and self.scope.support(self.aims[-1].claim).follows

    def is_only_announced(self, entry: ScriptLine) -> bool:
        """Close the parts that a claim sums up. A goal that is stated before the parts of its proof is only an aim."""
        progress = self.progress
        following = progress.following
        is_opening = any(later.keyword in _PARTS for later in progress.later[:3]) and not (
            following and following.continues
        )
        if len(self.progress.stack.scopes) == 1 and not is_opening:
            return False
        if entry.is_supposed or "=>" in entry.formula or (following and following.starts_with_arrow):
            self.assumptions.close_finished_direction()
        claim = progress.statement(entry.formula)
        if not claim:
            return False
        self.assumptions.close_if_denied(claim)
        owner = next((scope for scope in self.progress.stack.scopes if scope.goal and same(scope.goal, claim)), None)
        if owner and owner is not self.scope and owner.goal != self.scope.goal:
            if progress.is_at_last_claim or not owner.induction:
                self.finish_part()
                self.induction.finish()
                self.progress.stack.close_down_to(owner)
        elif owner is self.scope and owner.kind == "proof" and is_opening and not owner.conclusions:
            self.announce(entry)
            return True
        return False

    def announce(self, entry: ScriptLine) -> None:
        """Note an aim. It is not known, but a chain of arrows may start from it."""
        progress = self.progress
        following = progress.following
        claim = progress.statement(progress.letters.spelled(entry.formula, self.scope))
        if claim and following and following.starts_with_arrow and claim.op not in ARROWS:
            self.formulas.check(replace(entry, keyword="line", is_supposed=True, force=Force.GUESS))
            return
        progress.pass_over("aim")
        claim = self.induction.open_lemma(entry.formula) or claim
        if claim:
            is_second = self.induction.aim and self.aims and self.aims[-1].sentence == entry.sentence
            both = statement("and", self.aims[-1].claim, claim) if is_second else claim
            progress.line.tex, self.induction.aim = tex(claim), both
            self.aims.append(_Aim(claim, self.scope, len(self.scope.conclusions), entry.sentence))

    def refuse_working_backwards(self, entry: ScriptLine, *, is_reversible: bool) -> None:
        """Refuse `0 = 0` as the end of lines that set out from the goal, unless they are said to run both ways."""
        left, _, right = "".join(entry.formula.split()).removeprefix("=>").partition("=")
        goal = self.scope.goal
        if left != right or not left or is_reversible or not goal or self.scope.kind == "base" or entry.is_reason:
            return
        parts = (goal, *(goal.args if goal.op == "and" else ()))
        chain = self.progress.chains.chain
        is_aimed = any(same(aim.claim, part) for aim in self.aims for part in parts if aim.scope is self.scope)
        if is_aimed and chain and chain.known:
            message = "This works from the goal to something true, which shows nothing. Start from what is known."
            self.progress.verdicts.mark(self.progress.line, "unjustified", message)

    def deny(self, entry: ScriptLine) -> None:
        """Pass over what the words deny, but refuse a proof that ends by denying its goal."""
        progress, goal = self.progress, tidy(self.progress.theorem.goal)
        unnamed = None if self.assumptions.opened else goal  # `so the claim is false`
        claim = progress.statement(entry.formula) if entry.formula else unnamed
        progress.pass_over("aim")
        progress.line.tex = tex(claim) if claim and entry.formula else ""
        if claim and same(claim, goal) and progress.is_at_last_claim and not self.scope.assumption:
            progress.verdicts.mark(progress.line, "unjustified", "These words deny what is to be shown.")

    def take_as_shown(self) -> None:
        """Take `the claim follows` for the goal, and for what was last announced."""
        progress = self.progress
        if not (progress.following and progress.following.continues):
            progress.end_chain()
            for aim in reversed(self.aims[-_LATEST_AIMS:]):
                if aim.scope is self.scope and len(aim.scope.conclusions) > aim.results and aim.claim.op not in ARROWS:
                    progress.attempt(aim.claim)
            self.finish_part()
        progress.pass_over("structure")

    def finish_part(self) -> None:
        """Take the last step of the innermost part, if it has done some work and one step is all that is left."""
        self.progress.end_chain()
        goal = next((scope.goal for scope in self.progress.stack.outwards() if scope.goal), None)
        if goal and goal.op == "⇔" and not self.assumptions.opened:
            self.formulas.link_chain_to(goal)
        has_begun = self.scope.conclusions or self.scope.direction
        if not goal or goal.op in ARROWS or self.scope.induction or not has_begun:
            return
        parts = conjuncts(goal)
        if goal.op == "and" and any(self.scope.support(part).follows for part in parts):
            return  # a part that is left out beside one that is shown has not been proved
        reached = [self.progress.attempt(part) for part in parts]
        if not all(reached):
            self.assumptions.close_if_denied(None)
        self.progress.stack.name_lemma()

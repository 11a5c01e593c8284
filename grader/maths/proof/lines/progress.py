"""How far the checking of one proof has come: its open parts, its chain, and what became of each line."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from grader.maths import limits
from grader.maths.errors import OutOfWork, TooLarge, Unreadable
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.new_letters import NewLetters
from grader.maths.proof.lines.stack import ScopeStack
from grader.maths.proof.steps.chains import Chain, ChainChecker
from grader.maths.proof.steps.reasons import Refusal, check_step
from grader.maths.proof.steps.verdicts import Verdicts
from grader.maths.proof.theorems import Theorem
from grader.maths.prose.lines import ScriptLine
from grader.maths.reading.parser import read_statement
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.logic import tidy
from grader.maths.reasoning.rules import Step
from grader.maths.terms import Letters, Term
from grader.record import ProofLine, Role


class LineOutcome(NamedTuple):
    """What a line was taken for. It has no verdict if it was not checked."""

    role: Role
    tex: str
    line: ProofLine | None


@dataclass
class Progress:
    """The state that the parts of the checker share."""

    theorem: Theorem
    verdicts: Verdicts
    stack: ScopeStack
    chains: ChainChecker
    line: ProofLine  # that is being checked
    role: Role = "claim"  # what it has been taken for
    is_checked: bool = True  # whether it gets a verdict
    later: list[ScriptLine] = field(default_factory=list)  # the lines after it, but for reasons
    letters: NewLetters = field(default_factory=NewLetters)

    @property
    def scope(self) -> Scope:
        """The innermost open part."""
        return self.stack.scope

    @property
    def following(self) -> ScriptLine | None:
        """The next line that is no reason."""
        return self.later[0] if self.later else None

    @property
    def is_at_last_claim(self) -> bool:
        """Whether nothing more is claimed after this line."""
        return not any(entry.keyword == "line" for entry in self.later)

    def pass_over(self, role: Role) -> None:
        """Leave the line without a verdict."""
        self.role, self.is_checked = role, False

    def end_chain(self) -> None:
        """Let no line go on from those above."""
        self.chains.finish(self.scope)
        self.chains.broken = False

    def statement(self, formula: str, letters: Letters | None = None) -> Term | None:
        """A formula as one tidy statement, if it is one."""
        try:
            return tidy(read_statement(formula, letters or self.scope.letters))
        except TooLarge:
            raise
        except Unreadable:
            return None

    def is_defined(self, claim: Term) -> bool:
        """Whether all that a statement divides by or inverts is known to allow it."""
        return not undefined(claim, self.scope.knowledge().sure)

    def attempt(self, claim: Term) -> bool:
        """Conclude a statement that the words only point to, if it follows in one step."""
        limits.next_line()
        try:
            if self.scope.support(claim).follows:
                return True
            support = check_step(Step(claim), self.scope)
        except OutOfWork:
            return False
        finally:
            limits.next_line()
        if support.follows:
            self.scope.conclude(claim, doubtful=not support.is_sure)
        return support.follows

    def trial(
        self, entry: ScriptLine, chain: Chain | None, arrow_follows: bool, scope: Scope | None = None
    ) -> Refusal | None:
        """Check a line on a copy of what is known, and return its first refusal. Raises `Unreadable`."""
        refusals: list[Refusal] = []
        chains = ChainChecker(lambda line, refusal, scope, preface: refusals.append(refusal))
        chains.chain = chain and replace(chain)
        line = ProofLine(entry.number, entry.text)
        chains.check(entry, line, scope or self.scope.copy(), arrow_follows)
        self.line.tex = line.tex
        return refusals[0] if refusals else None

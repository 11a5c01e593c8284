"""A part of a proof: what it may use, what it has established, and what it has to show."""

from dataclasses import dataclass, field

from grader.maths import limits
from grader.maths.proof.ledger import Ledger
from grader.maths.proof.theorems import Theorem
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import is_identity, tidy
from grader.maths.terms import RELATIONS, Term, free_indices, names
from grader.record import ProofLine


@dataclass
class Induction:
    """The parts of an induction that were finished. True means finished without leaning on a refused line."""

    letter: Term
    line: ProofLine
    bases: dict[int, bool] = field(default_factory=dict)  # by the letter's value
    steps: dict[int, bool] = field(default_factory=dict)  # by the value from which the step holds
    begun: set[str] = field(default_factory=set)


@dataclass
class Scope:
    """The whole proof, a lemma, an assumption, a direction, a base case or an induction step."""

    kind: str
    line: ProofLine
    goal: Term | None
    letters: dict[str, Term]
    lowest: dict[str, int]
    facts: list[Fact]
    hypotheses: list[Term]  # the givens and assumptions in force
    barred: dict[str, str]  # names that can't be cited here, and why
    proved: Ledger = field(default_factory=Ledger)
    hoped: Ledger = field(default_factory=Ledger)  # also what rests on refused lines
    fixed: frozenset[str] = frozenset()  # indices that an assumption speaks of
    name: str = ""  # of a lemma, or the value of a base case
    assumption: Term | None = None
    direction: Term | None = None  # the implication that the assumption sets out to prove
    doubtful: bool = False
    induction: Induction | None = None
    conclusions: list[Term] = field(default_factory=list)
    unfounded: list[tuple[ProofLine, Term]] = field(default_factory=list)  # chains that start from the unknown

    @classmethod
    def of(cls, theorem: Theorem, line: ProofLine) -> "Scope":
        """The scope of a whole proof."""
        facts = theorem.given_facts() + [fact for other in theorem.citable for fact in other.general]
        hypotheses = [tidy(given) for given in theorem.givens.values()]
        letters, barred = dict(theorem.letters), dict(theorem.barred)
        return cls("proof", line, tidy(theorem.goal), letters, theorem.lowest, facts, hypotheses, barred)

    def lemma(self, name: str, line: ProofLine) -> "Scope":
        """A lemma assumes nothing, so it shares all that is known with the scope around it."""
        shared = self.letters, self.lowest, self.facts, self.hypotheses, self.barred, self.proved, self.hoped
        return Scope("have", line, None, *shared, self.fixed, name, doubtful=self.doubtful)

    def inner(self, kind: str, line: ProofLine, goal: Term | None) -> "Scope":
        """A scope whose results stay inside it."""
        copies = dict(self.letters), dict(self.lowest), list(self.facts), list(self.hypotheses), dict(self.barred)
        ledgers = Ledger(self.proved.claims), Ledger(self.hoped.claims)
        return Scope(kind, line, goal, *copies, *ledgers, self.fixed, doubtful=self.doubtful)

    def assume(self, name: str, claim: Term, fix: bool = True) -> None:
        """Take a statement as true from here on; with `fix`, only at the indices that it has."""
        self.fixed |= {free.name for free in free_indices(claim) if fix}
        self.hypotheses.append(claim)
        self.note(claim, False)
        self.facts += facts_of(name, claim, self.fixed)

    def note(self, claim: Term, doubtful: bool) -> None:
        """Record a step towards the goal."""
        self.hoped.claims.append(claim)
        if not doubtful:
            self.proved.claims.append(claim)

    def conclude(self, claim: Term, doubtful: bool) -> None:
        """Record a result that later steps may use."""
        self.note(claim, doubtful)
        self.conclusions.append(claim)
        name = self.name if self.kind == "have" and self.goal is None else ""
        if name or not is_identity(claim):
            self.facts += facts_of(name, claim, self.fixed, doubtful)

    def supersede(self, claim: Term) -> None:
        """Forget a result as a fact, because its chain has gone further."""
        if self.conclusions and self.conclusions[-1] is claim and self.facts and self.facts[-1].claim == claim:
            self.facts.pop()

    def standing(self, claim: Term) -> bool | None:
        """True if a statement is established, False if only by way of a refused line, and None if not at all."""
        if not self.hoped.reaches(claim, self.fixed):
            return None
        spotless = len(self.proved.claims) == len(self.hoped.claims)
        return not self.doubtful and (spotless or self.proved.reaches(claim, self.fixed))

    def knowledge(self) -> list[Knowledge]:
        """What is known for sure, and then, if that is less, what would be known had no line been refused."""
        limits.spend(len(self.facts) // 64)
        sure = [fact for fact in self.facts if not fact.doubtful]
        return [Knowledge(facts, self.lowest) for facts in (sure, self.facts)[: 1 + (len(sure) < len(self.facts))]]

    def latest_results(self) -> list[Term]:
        """The last two results that are sure, the latest first."""
        recent = (fact.claim for fact in self.facts[-2:] if not fact.doubtful and not fact.is_general)
        return [claim for claim in recent if claim in self.conclusions][::-1]

    def sides_of_goal(self) -> dict[str, Term]:
        """`LHS` and `RHS` as abbreviations."""
        sides = self.goal.args if self.goal and self.goal.op in RELATIONS and not free_indices(self.goal) else ()
        return {
            name: Term("group", (side,), side.shape, name) for name, side in zip(("LHS", "RHS"), sides, strict=False)
        }

    def supposes_about(self, letter: str) -> bool:
        """Whether anything in force ties this letter down."""
        return any(letter in names(hypothesis) for hypothesis in self.hypotheses)

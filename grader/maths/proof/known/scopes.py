"""A part of a proof: what it may use, what it has established, and what it has to show."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from grader.maths import limits
from grader.maths.proof.known.established import Established
from grader.maths.proof.known.support import Support
from grader.maths.proof.theorems import Theorem
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.knowledge import Knowledge
from grader.maths.reasoning.logic import is_identity, tidy
from grader.maths.terms import RELATIONS, Term, free_indices, group, names
from grader.record import ProofLine

AssumptionKind = Literal["assume", "case", "forward", "backward"]
InductionPart = Literal["base", "step"]
ScopeKind = Literal["proof", "have", AssumptionKind, InductionPart]  # but for `proof`, the keyword that opens it


@dataclass
class Induction:
    """The parts of an induction that were begun, and those that were finished."""

    letter: Term
    line: ProofLine
    bases: dict[int, Support] = field(default_factory=dict)  # by the letter's value
    steps: dict[int, Support] = field(default_factory=dict)  # by the value from which the step holds
    begun: set[InductionPart] = field(default_factory=set)


class Task(NamedTuple):
    """What is asked, and so is too much for one step: the theorem, or in an induction its step."""

    givens: tuple[Term, ...]
    goal: Term
    barred: frozenset[str]  # the theorems that no proof of it may cite


class ScopeKnowledge(NamedTuple):
    """What a scope knows, without and with the doubtful facts. If it has none, the two are one object."""

    sure: Knowledge
    assuming_refused_lines: Knowledge


@dataclass
class Scope:
    """The whole proof, a lemma, an assumption, a direction, a base case or an induction step."""

    kind: ScopeKind
    line: ProofLine
    goal: Term | None
    letters: dict[str, Term]
    lowest: dict[str, int]  # the least value of each whole-number letter
    facts: list[Fact]
    hypotheses: list[Term]  # the givens and assumptions in force
    uncitable: dict[str, str]  # names that can't be cited here, and why
    task: Task
    proved: Established = field(default_factory=Established)
    assuming_refused_lines: Established = field(default_factory=Established)  # `proved`, and the doubtful
    fixed: frozenset[str] = frozenset()  # indices that an assumption speaks of
    name: str = ""  # of a lemma, or the value of a base case
    assumption: Term | None = None
    direction: Term | None = None  # the implication that the assumption sets out to prove
    doubtful: bool = False  # its goal or assumption may be undefined, so nothing in it is sure
    induction: Induction | None = None
    is_from_below: bool = False  # of an induction's step: it goes from `k − 1` to `k`
    conclusions: list[Term] = field(default_factory=list)
    unproved_starts: list[tuple[ProofLine, Term]] = field(default_factory=list)  # of chains: line and statement

    @classmethod
    def of(cls, theorem: Theorem, line: ProofLine) -> "Scope":
        """The scope of a whole proof."""
        facts = theorem.given_facts() + [fact for other in theorem.citable for fact in other.general]
        hypotheses = [tidy(given) for given in theorem.givens.values()]
        letters, uncitable = dict(theorem.letters), dict(theorem.uncitable)
        task = Task(tuple(hypotheses), tidy(theorem.goal), frozenset(uncitable) - {fact.name for fact in facts})
        return cls("proof", line, task.goal, letters, theorem.lowest, facts, hypotheses, uncitable, task)

    def lemma(self, name: str, line: ProofLine) -> "Scope":
        """The scope of a lemma. It assumes nothing, so it shares all that is known with the scope around it."""
        return Scope(
            "have",
            line,
            goal=None,
            letters=self.letters,
            lowest=self.lowest,
            facts=self.facts,
            hypotheses=self.hypotheses,
            uncitable=self.uncitable,
            task=self.task,
            proved=self.proved,
            assuming_refused_lines=self.assuming_refused_lines,
            fixed=self.fixed,
            name=name,
            doubtful=self.doubtful,
        )

    def inner(self, kind: ScopeKind, line: ProofLine, goal: Term | None) -> "Scope":
        """A scope whose results stay inside it."""
        return Scope(
            kind,
            line,
            goal,
            letters=dict(self.letters),
            lowest=dict(self.lowest),
            facts=list(self.facts),
            hypotheses=list(self.hypotheses),
            uncitable=dict(self.uncitable),
            task=self.task,
            proved=Established(self.proved.claims),
            assuming_refused_lines=Established(self.assuming_refused_lines.claims),
            fixed=self.fixed,
            doubtful=self.doubtful,
        )

    def copy(self) -> "Scope":
        """A scope in which to try a line, without changing this one."""
        scope = self.inner(self.kind, self.line, self.goal)
        scope.conclusions, scope.assumption = list(self.conclusions), self.assumption
        return scope

    def assume(self, name: str, claim: Term, *, fix: bool = True) -> None:
        """Take a statement as true from here on; with `fix`, only at the indices that it has."""
        if fix:
            self.fixed |= {free.name for free in free_indices(claim)}
        self.hypotheses.append(claim)
        self.note(claim, doubtful=False)
        self.facts += facts_of(name, claim, self.fixed)

    def note(self, claim: Term, doubtful: bool) -> None:
        """Record a statement as established, without making it a fact that steps may use."""
        self.assuming_refused_lines.claims.append(claim)
        if not doubtful:
            self.proved.claims.append(claim)

    def conclude(self, claim: Term, doubtful: bool) -> None:
        """Record a statement as established, and as a fact that later steps may use."""
        self.note(claim, doubtful)
        self.conclusions.append(claim)
        name = self.name if self.kind == "have" and self.goal is None else ""
        if name or not is_identity(claim):
            self.facts += facts_of(name, claim, self.fixed, doubtful)

    def supersede(self, claim: Term) -> None:
        """Forget a result as a fact, because its chain has gone further."""
        if self.conclusions and self.conclusions[-1] is claim and self.facts and self.facts[-1].claim == claim:
            self.facts.pop()

    def support(self, claim: Term) -> Support:
        """Whether the lines so far have established a statement. No further step is taken."""
        if not self.assuming_refused_lines.reaches(claim, self.fixed):
            return Support.NONE
        none_doubtful = len(self.proved.claims) == len(self.assuming_refused_lines.claims)
        if not self.doubtful and (none_doubtful or self.proved.reaches(claim, self.fixed)):
            return Support.SURE
        return Support.DOUBTFUL

    def knowledge(self) -> ScopeKnowledge:
        """What is known for sure, and what would be known had no line been refused."""
        limits.spend(len(self.facts) // 64)
        sure = Knowledge([fact for fact in self.facts if not fact.doubtful], self.lowest)
        has_doubtful = len(sure.facts) < len(self.facts)
        return ScopeKnowledge(sure, Knowledge(self.facts, self.lowest) if has_doubtful else sure)

    def sides_of_goal(self) -> dict[str, Term]:
        """`LHS` and `RHS` as abbreviations."""
        sides = self.goal.args if self.goal and self.goal.op in RELATIONS and not free_indices(self.goal) else ()
        return {name: group(side, name) for name, side in zip(("LHS", "RHS"), sides, strict=False)}

    def has_fact(self, name: str) -> bool:
        """Whether a fact of this name is in force."""
        return any(fact.name == name for fact in self.facts)

    def assumes_about(self, letter: str) -> bool:
        """Whether a given or an assumption in force mentions this letter."""
        return any(letter in names(hypothesis) for hypothesis in self.hypotheses)

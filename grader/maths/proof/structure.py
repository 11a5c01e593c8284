"""The open parts of a proof: how each starts, what it hands on when it ends, and what the whole has earned."""

from itertools import pairwise

from grader.maths.printing import text
from grader.maths.proof import induction
from grader.maths.proof.ledger import key
from grader.maths.proof.reasons import HYPOTHESIS, Refusal, standing
from grader.maths.proof.scopes import Scope
from grader.maths.proof.verdicts import Verdicts
from grader.maths.reasoning.facts import facts_of
from grader.maths.reasoning.logic import directions, implications, negation
from grader.maths.reasoning.steps import Step, is_rearranged
from grader.maths.terms import FALSE, Term, statement
from grader.record import ProofLine

_UNFOUNDED = "A chain proves its last line only if its first is known. "


class Structure:
    """A stack of scopes. Ending one early is always sound, so layout never decides whether a result is right."""

    def __init__(self, root: Scope, verdicts: Verdicts) -> None:
        self.scopes = [root]
        self.verdicts = verdicts
        self.last_line = root.line  # of whatever ends next

    @property
    def scope(self) -> Scope:
        """The innermost scope."""
        return self.scopes[-1]

    def outwards(self) -> list[Scope]:
        """The open scopes, the innermost first."""
        return self.scopes[::-1]

    def suppose(self, kind: str, claim: Term, line: ProofLine) -> None:
        """Open the scope of an assumption, which is not yet in force."""
        direction, aim = _aim(self.scope.goal, claim)
        self.scopes.append(self.scope.inner(kind, line, aim))
        self.scope.assumption, self.scope.direction = claim, direction

    def close_before(self, kind: str, claim: Term) -> None:
        """End the assumptions that a new one can't be meant to add to."""
        for inner, outer in pairwise(self.outwards()):
            other = _aim(outer.goal, claim)[0]
            if (inner.direction and other and other != inner.direction) or kind == inner.kind == "case":
                self.close_down_to(outer)
                break
            if inner.kind in ("base", "step"):
                break
        while self.scope.assumption and self.scope.goal and self.scope.standing(self.scope.goal) is not None:
            self.close(self.scope)

    def close_down_to(self, scope: Scope) -> None:
        """End all that is open inside a scope."""
        while self.scope is not scope:
            self.close(self.scope)

    def close(self, inner: Scope) -> None:
        """End a scope, and hand on what it has shown."""
        self.close_down_to(inner)
        self.scopes.pop()
        outer = self.scope
        if inner.kind == "have":
            self._close_lemma(inner)
            return
        named = {fact.name for fact in inner.facts} - {fact.name for fact in outer.facts} - {"", HYPOTHESIS}
        outer.barred |= dict.fromkeys(named, f"it ended with the part that starts on line {inner.line.number}.")
        if inner.assumption:
            self._discharge(inner, inner.assumption)
        elif message := induction.close_part(outer, inner):
            self._fall_short(inner, message)
        self.name_lemma()

    def name_lemma(self) -> None:
        """Make a stated lemma citable as soon as it is shown."""
        scope = self.scope
        if scope.kind == "have" and scope.goal and (sure := scope.standing(scope.goal)) is not None:
            scope.facts += facts_of(scope.name, scope.goal, scope.fixed, not sure)
            scope.note(scope.goal, not sure)
            scope.goal, scope.name, scope.induction = None, "", None

    def _close_lemma(self, lemma: Scope) -> None:
        self.scope.conclusions += lemma.conclusions
        if not lemma.goal:
            self.scope.unfounded += lemma.unfounded
            return
        left = induction.remaining(lemma) if lemma.induction else [f"Still to show: `{text(lemma.goal)}`."]
        self._fall_short(lemma, " ".join(left), lemma.line)
        lemma.facts += facts_of(lemma.name, lemma.goal, lemma.fixed, doubtful=True)
        lemma.note(lemma.goal, doubtful=True)

    def _discharge(self, inner: Scope, assumption: Term) -> None:
        if (sure := inner.standing(FALSE)) is not None:
            self.scope.conclude(negation(assumption), not sure)
            return
        for result in dict.fromkeys([*inner.conclusions[-1:], *([inner.goal] if inner.goal else [])]):
            if (sure := inner.standing(result)) is not None:
                self.scope.conclude(statement("⇒", assumption, result), not sure)
            elif inner.direction:
                self._fall_short(inner, f"Still to show in this direction: `{text(result)}`.")
            else:
                self.scope.unfounded += inner.unfounded

    def _fall_short(self, scope: Scope, message: str, line: ProofLine | None = None) -> None:
        """Report a goal that was not reached, and blame first any chain that started from the unknown."""
        if scope.goal and scope.goal.op not in ("⇒", "⇔"):
            for opening, claim in scope.unfounded:
                refusal = Refusal("This doesn't follow in one step.", Step(claim))
                self.verdicts.refuse(opening, refusal, scope, _UNFOUNDED)
        self.verdicts.mark(line or self.last_line, "incomplete", message)

    def conclude(self) -> tuple[float, list[str]]:
        """End the proof. Gives the share of the points that its finished parts earn, and what is left to show."""
        root = self.scopes[0]
        self.close_down_to(root)
        assert root.goal is not None
        last = root.conclusions[-1] if root.conclusions else FALSE
        if last.op == root.goal.op == "=" and root.standing(root.goal) is None and is_rearranged(last, root.goal):
            root.note(root.goal, doubtful=not root.standing(last))
        sure = root.standing(root.goal)
        if sure:
            return 1.0, []
        parts = directions(root.goal) if root.goal.op == "⇔" else root.goal.args if root.goal.op == "and" else ()
        standings = {part: root.standing(part) for part in parts or [root.goal]}
        share = sum(map(bool, standings.values())) / len(standings)
        left = [f"Still to show: `{text(part)}`." for part, found in standings.items() if found is None]
        if root.induction:
            share, left = max(share, induction.share(root)), induction.remaining(root)
        if sure is not None:
            return share, []
        if not parts and not root.induction and last != FALSE and standing(Step(root.goal, last), root):
            left.append("It follows from your last line, so write it as one more.")
        line = root.induction.line if root.induction and root.induction.begun != {"base", "step"} else None
        if line or not any(fault.verdict == "incomplete" for fault in self.verdicts.faults()):
            self._fall_short(root, " ".join(left), line)
        return share, left


def _aim(goal: Term | None, assumption: Term) -> tuple[Term | None, Term | None]:
    """The direction of the goal that an assumption starts, if any, and what is then to be shown."""
    for direction in implications(goal) if goal else ():
        cause, effect = direction.args
        if key(assumption) == key(cause):
            return direction, effect
        if key(assumption) == key(negation(effect)):
            return direction, negation(cause)
    return None, goal

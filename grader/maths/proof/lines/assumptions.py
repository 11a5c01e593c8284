"""Check what a proof supposes: givens that it restates, contradictions, cases and the directions of an equivalence."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from grader.maths.printing import tex
from grader.maths.proof.known.established import Established, written_key
from grader.maths.proof.known.scopes import AssumptionKind, Scope
from grader.maths.proof.lines.progress import Progress
from grader.maths.proof.steps.chains import Chain
from grader.maths.proof.steps.reasons import check_step
from grader.maths.proof.steps.refusals import undefined_message
from grader.maths.prose.lines import Force, Link, ScriptLine, Span
from grader.maths.reading.parser import read_statement
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.facts import facts_of
from grader.maths.reasoning.logic import directions, implications, negation, same, tidy
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ARROWS, FALSE, TRUTH, Term, conjuncts, names, statement

Direction = Literal["forward", "backward"]
_OTHER_HALF = ("conversely", "assume", "forward", "backward")
_MOST_CASES = 3
_LATEST_RESULTS = 6  # that are searched for a contradiction


class Assumptions:
    """Opens and closes the parts that rest on an assumption."""

    def __init__(self, progress: Progress, spare: Collection[Span]) -> None:
        self.progress = progress
        self.spare = spare  # the assumptions that this run does without, or holds to their sentence
        self.opened: list[tuple[ScriptLine, Scope]] = []
        self.was_refuted = False  # the latest assumption has ended in a contradiction

    @property
    def scope(self) -> Scope:
        """The innermost open part."""
        return self.progress.scope

    def assume(self, entry: ScriptLine) -> None:
        """Suppose a statement, or the opposite of the goal, unless it is known anyway."""
        progress = self.progress
        kind: AssumptionKind = "case" if entry.keyword == "case" else "assume"
        if not entry.formula and not self.scope.goal:
            progress.pass_over("commentary")
            return
        typed = (
            read_statement(entry.formula, self.scope.letters) if entry.formula else negation(self.scope.goal or FALSE)
        )
        claim, progress.line.tex = self._as_in_goal(tidy(typed)), tex(typed)
        if entry.span in self.spare and not entry.is_conditional:
            progress.pass_over("given")
            return
        rest = self._end_case(kind, claim)
        progress.stack.close_before(kind, claim)
        if rest:  # the last case is all that the others leave, however it is worded
            self.suppose(kind, "", rest)
            self.opened.append((entry, self.scope))
            progress.attempt(claim)
            self._go_on_from(claim)
            return
        if self._is_restated(entry, claim):
            progress.role = "given"
            self.scope.facts += facts_of(entry.name, claim, self.scope.fixed) if entry.name else ()
            self._go_on_from(claim)
            return
        progress.role = "assumption"
        self.suppose(kind, entry.name, self._with_earlier_half(entry, claim))
        self.opened.append((entry, self.scope))

    def _as_in_goal(self, claim: Term) -> Term:
        """The side of the goal that has the same parts or links, as `a = 0 and b = 0` has those of `a = b = 0`."""
        goals = (scope.goal for scope in self.progress.stack.outwards() if scope.goal and claim.op == "and")
        sides = (direction.left for goal in goals for direction in implications(goal))
        return next((side for side in sides if _joins_up_to(claim, side) and _joins_up_to(side, claim)), claim)

    def is_tacit(self, entry: ScriptLine) -> bool:
        """Whether a sentence starts from one side of the goal with no `suppose`, as `A x = 0 gives …` may."""
        following, goal = self.progress.following, self.scope.goal
        if not goal or goal.op not in ARROWS or entry.continues or entry.is_supposed or entry.retry_after:
            return False
        if not following or following.sentence != entry.sentence or following.keyword != "line" or following.continues:
            return False
        if (
            goal.op == "⇔"
            and not self.opened
            and all(later.keyword not in _OTHER_HALF for later in self.progress.later)
        ):
            return False
        claim = self.progress.statement(entry.formula)
        is_side = claim is not None and any(same(claim, direction.left) for direction in implications(goal))
        return claim is not None and is_side and not self.scope.support(claim).follows

    def _end_case(self, kind: AssumptionKind, claim: Term) -> Term | None:
        """End the case before a new one. It may be too plain for a formula: `if y = 0, both sides vanish`.

        If the new case is the last but not worded as the opposite of the others, returns that opposite.
        """
        cases = [
            scope
            for entry, scope in self.opened
            if not scope.direction and (entry.is_conditional or entry.keyword == "case")
        ]
        others = [negation(scope.assumption) for scope in cases[-_MOST_CASES:] if scope.assumption]
        for inner in self.progress.stack.outwards():
            if inner.kind not in ("assume", "case") or inner.direction or not inner.assumption:
                continue
            is_opposite = same(negation(inner.assumption), claim)
            rest = None if is_opposite or not cases or inner is not cases[-1] else self._rest(others, claim, inner)
            if is_opposite or rest or kind == inner.kind == "case":
                if (
                    inner is self.scope
                    and inner.goal
                    and inner.goal.op not in ARROWS
                    and not self.progress.attempt(inner.goal)
                ):
                    self.close_if_denied(None)
                if self.progress.stack.is_open(inner):
                    self.progress.stack.close(inner)
                return rest
        return None

    def _rest(self, others: list[Term], claim: Term, inner: Scope) -> Term | None:
        """What the cases so far leave, if a claim follows from it and is not known anyway."""
        outer = self.progress.stack.around(inner)
        if inner.doubtful or undefined(claim, outer.knowledge().sure) or outer.knowledge().sure.holds(claim):
            return None
        for rest in dict.fromkeys([others[-1], statement("and", *others) if len(others) > 1 else others[-1]]):
            if not undefined(rest, outer.knowledge().sure) and check_step(Step(claim, rest), outer).is_sure:
                return None if check_step(Step(claim), outer).follows else rest
        return None

    def _is_restated(self, entry: ScriptLine, claim: Term) -> bool:
        """Whether what is supposed is known anyway, so that it opens no part."""
        scope = self.scope
        if undefined(claim, scope.knowledge().sure):
            return False
        is_repeated = any(written_key(claim) == written_key(each) for each in scope.hypotheses)
        if is_repeated and scope.knowledge().sure.holds(claim):
            scope.note(claim, doubtful=False)
            return True
        is_reworded = not (entry.is_firm or entry.is_conditional) and any(
            same(claim, each) for each in scope.hypotheses
        )
        if self._is_sought(claim) and not is_reworded:
            return scope.support(claim).is_sure and entry.keyword != "case"
        if entry.is_firm and not any(same(claim, each) for each in scope.hypotheses):
            return False
        return check_step(Step(claim), scope).is_sure and self.progress.attempt(claim)

    def _is_sought(self, claim: Term) -> bool:
        """Whether a statement is a goal or a part of one."""
        goals = [scope.goal for scope in self.progress.stack.outwards() if scope.goal]
        parts = [part for goal in goals for part in (goal, *(goal.args if goal.op in ("and", "or", "⇒", "⇔") else ()))]
        return any(same(claim, part) for part in parts)

    def _with_earlier_half(self, entry: ScriptLine, claim: Term) -> Term:
        """Join the halves of `suppose P and Q` into one assumption."""
        earlier, scope = self.opened[-1] if self.opened else (None, None)
        is_half = earlier and scope is self.scope and earlier.sentence == entry.sentence and not self.scope.conclusions
        if (
            not is_half
            or self.scope.direction
            or self.scope.doubtful
            or not self.scope.assumption
            or self._is_sought(claim)
        ):
            return claim
        first = self.scope.assumption
        self.progress.stack.scopes.pop()
        self.opened.pop()
        return statement("and", *conjuncts(first), claim)

    def suppose(self, kind: AssumptionKind, name: str, claim: Term) -> None:
        """Open the part in which a statement is taken as true."""
        self.progress.stack.suppose(kind, claim, self.progress.line)
        self.check_defined(claim)
        self.scope.assume(name or "assumption", claim)
        self.progress.chains.chain, self.was_refuted = Chain(claim), False

    def check_defined(self, claim: Term) -> None:
        """Make the scope doubtful if what it assumes or sets out to show may be undefined."""
        was_doubtful, self.scope.doubtful = self.scope.doubtful, True  # and stays so if the work runs out below
        if part := undefined(claim, self.scope.knowledge().assuming_refused_lines):
            self.progress.verdicts.mark(self.progress.line, "unjustified", undefined_message(part))
        self.scope.doubtful = was_doubtful or bool(undefined(claim, self.scope.knowledge().sure))

    def end_sentence(self, sentence: int) -> None:
        """Close the assumptions that were made for one sentence."""
        for entry, scope in self.opened:
            is_open = self.progress.stack.is_open(scope)
            is_latest = scope is self.scope and entry.sentence == sentence
            if is_latest and entry.is_conditional and scope.direction and scope.goal and not scope.conclusions:
                self.progress.attempt(scope.goal)  # `if P x = x, the two lengths are equal`
            if is_open and (entry.ends_with_sentence or entry.span in self.spare):
                self.progress.end_chain()
                self.progress.stack.close(scope)

    def found_spare(self) -> list[Span]:
        """The assumptions that no contradiction, direction or other case discharged. Never one of the goal."""
        made = [scope.assumption for _, scope in self.opened if scope.assumption]
        goal = tidy(self.progress.theorem.goal)
        return [
            entry.span
            for entry, scope in self.opened
            if scope.assumption
            and entry.keyword != "case"
            and not scope.direction
            and not scope.support(FALSE).follows
            and not any(same(negation(scope.assumption), other) for other in made)
            and not any(
                same(scope.assumption, part)
                for part in (goal, scope.goal or goal, *(goal.args if goal.op == "and" else ()))
            )
        ]

    def contradict(self, entry: ScriptLine) -> None:
        """Read `contradiction` as following from the latest result that it does follow from."""
        progress = self.progress
        line = replace(entry, keyword="line", formula="=> contradiction", link=Link.ARROW)
        chain = progress.chains.chain
        if chain and not chain.known and chain.current.shape == TRUTH:
            progress.chains.check(line, progress.line, self.scope, arrow_follows=False)
            return
        supposed = self._innermost()
        is_due = supposed.kind in ("assume", "case") and entry.force is Force.CLAIM and not self.was_refuted
        is_due = is_due and bool(self.scope.conclusions)  # and not only promised: `we derive a contradiction`
        result = self._absurd_result() if supposed.assumption else None
        if not result and not is_due:
            progress.pass_over("commentary")
            return
        progress.end_chain()
        self._go_on_from(result or [supposed.assumption or FALSE, *self.scope.conclusions][-1])
        progress.chains.check(line, progress.line, self.scope, arrow_follows=False)
        if self.progress.chains.chain and supposed.kind in ("assume", "case"):
            self._refute(supposed)

    def _innermost(self) -> Scope:
        return next(scope for scope in self.progress.stack.outwards() if scope.kind != "have")

    def _absurd_result(self) -> Term | None:
        """The latest result, or else the assumption, from which a contradiction follows in one step."""
        supposed = self._innermost()
        results = [*([supposed.assumption] if supposed.assumption else []), *self.scope.conclusions[-_LATEST_RESULTS:]]
        return next((each for each in reversed(results) if check_step(Step(FALSE, each), self.scope).follows), None)

    def _go_on_from(self, result: Term) -> None:
        self.progress.chains.chain = Chain(result, doubtful=not self.scope.support(result).is_sure)

    def _refute(self, supposed: Scope) -> None:
        assert supposed.assumption is not None
        self.progress.end_chain()
        self.progress.stack.close(supposed)
        self._go_on_from(negation(supposed.assumption))
        self.was_refuted = True

    def close_if_denied(self, claim: Term | None) -> None:
        """End an assumption that has led to a contradiction, when its opposite is claimed or the proof ends."""
        supposed = self._innermost()
        if supposed.kind not in ("assume", "case") or not supposed.assumption:
            return
        is_denied = claim is None or same(claim, negation(supposed.assumption))
        if is_denied and (result := self._absurd_result()):
            is_sure = self.scope.support(result).is_sure and check_step(Step(FALSE, result), self.scope).is_sure
            self.scope.conclude(FALSE, doubtful=not is_sure)
            self._refute(supposed)

    def end_refuted(self) -> None:
        """End an assumption whose contradiction no word marked, and try the lines after it again without it."""
        supposed = self.scope
        if (
            supposed.kind == "assume"
            and not supposed.direction
            and supposed.goal
            and supposed.support(supposed.goal).follows
        ):
            results = supposed.conclusions[-_LATEST_RESULTS:]
            self.close_if_denied(None)
            for result in results if self.scope is not supposed else ():
                self.progress.attempt(result)

    def _owner(self) -> Scope | None:
        """The innermost scope whose goal is an implication or an equivalence."""
        return next(
            (scope for scope in self.progress.stack.outwards() if scope.goal and implications(scope.goal)), None
        )

    def open_direction(self, direction: Direction) -> None:
        """Open one direction of the goal, assuming its first side."""
        owner = self._owner()
        if not owner or not owner.goal or (owner.goal.op, direction) == ("⇒", "backward"):
            self.progress.pass_over("commentary")
            return
        self.progress.end_chain()
        self.progress.stack.close_down_to(owner)
        self.suppose(direction, "", owner.goal.left if direction == "forward" else owner.goal.right)

    def open_converse(self) -> None:
        """Open the direction that has not been shown, unless the next line says what it starts from."""
        progress, owner = self.progress, self._owner()
        if not owner or not owner.goal or owner.goal.op != "⇔":
            progress.pass_over("commentary")
            return
        progress.end_chain()
        progress.stack.close_down_to(owner)
        following = next((entry for entry in progress.later if entry.keyword != "aim"), None)
        if following and following.keyword == "line" and not following.is_supposed and "=>" not in following.formula:
            _, backward = directions(owner.goal)
            self.open_direction("forward" if owner.support(backward).follows else "backward")

    def close_finished_direction(self) -> None:
        """End a direction that has reached its goal."""
        inner = next((scope for scope in self.progress.stack.outwards() if scope.direction), None)
        if inner and inner.goal and (inner.support(inner.goal).follows or self.scope.support(FALSE).follows):
            self.progress.end_chain()
            self.progress.stack.close(inner)

    def reverse_steps(self) -> None:
        """Take up `every step can be reversed`: try each step of the proof the other way."""
        stack = self.progress.stack
        stack.close_down_to(stack.scopes[0])
        for link in [claim for claim in self.scope.proved.claims if claim.op == "⇒"]:
            is_whole = self.scope.goal is not None and any(same(link, each) for each in implications(self.scope.goal))
            if not is_whole and check_step(Step(link.left, link.right), self.scope).is_sure:
                self.scope.note(statement("⇒", link.right, link.left), doubtful=False)
        for part in [scope for scope in stack.closed if scope.direction and scope.goal and scope.assumption]:
            assert part.goal is not None and part.assumption is not None
            if part.conclusions and not undefined(part.goal, self.scope.knowledge().sure):
                self.suppose("assume", "", part.goal)
                for claim in reversed([part.assumption, *part.conclusions]):
                    self.progress.attempt(claim)
                self.progress.end_chain()
                stack.close(self.scope)


def _joins_up_to(claim: Term, other: Term) -> bool:
    return Established(conjuncts(claim)).reaches(other, names(claim))

"""Lines of formulas: chains of equations and inequalities, and chains of statements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from grader.maths.errors import UnknownSize, Unreadable
from grader.maths.printing import sign_tex, tex
from grader.maths.proof.ledger import joined_sign, key
from grader.maths.proof.reasons import Refusal, refusal, standing, undefined_message
from grader.maths.proof.scopes import Scope
from grader.maths.proof.script import ScriptLine
from grader.maths.reading import shapes
from grader.maths.reading.parser import Parser
from grader.maths.reasoning.knowledge import undefined
from grader.maths.reasoning.logic import tidy
from grader.maths.reasoning.steps import Step
from grader.maths.terms import RELATIONS, TRUTH, Term, free_indices, statement
from grader.record import ProofLine


class Move(NamedTuple):
    """One step of a line."""

    joint: str  # `start`, `extend` for a further relation, or an arrow
    term: Term


@dataclass
class Chain:
    """A chain so far. If its first statement isn't known, it proves only that the first implies the last."""

    current: Term
    known: bool = True
    doubtful: bool = False
    first: Term | None = None
    arrow: str = "⇔"
    opening: ProofLine | None = None

    @property
    def end(self) -> Term | None:
        """The expression that a further relation starts from."""
        if self.current.shape != TRUTH:
            return self.current
        return self.current.args[1] if self.current.op in RELATIONS else None


class Chains:
    """Checks formula lines one after another."""

    def __init__(self, refuse: Callable[[ProofLine, Refusal, Scope], None]) -> None:
        self.refuse = refuse
        self.chain: Chain | None = None
        self.broken = False  # the line above could not be read
        self.reasons: list[str] = []
        self.reasons_used = False

    def check(self, entry: ScriptLine, line: ProofLine, scope: Scope, arrow_follows: bool) -> None:
        """Check a line. `arrow_follows` says whether the next one starts with an arrow."""
        previous = None if entry.continues else self.finish(scope)
        moves = self._read_at_best_size(entry, line, scope)
        self.broken = False
        self.reasons, self.reasons_used = entry.reasons, False
        for at, move in enumerate(moves):
            last = at == len(moves) - 1
            if move.joint == "start":
                supposing = (arrow_follows and not entry.reasons) if last else moves[at + 1].joint != "extend"
                self._start(move.term, line, scope, last, supposing, previous)
            elif move.joint == "extend":
                self._extend(move.term, line, scope, last)
            else:
                self._infer(move, line, scope, last)

    def finish(self, scope: Scope) -> Chain | None:
        """End the chain, and return it."""
        chain, self.chain = self.chain, None
        if chain and chain.first and chain.opening and not chain.known:
            may_be_known = chain.arrow == "⇔" and not _is_half_of_goal(chain.current, scope)
            sure = standing(Step(chain.current), scope) if may_be_known else None
            if sure is not None:
                scope.note(chain.current, not sure)
                scope.conclude(chain.first, chain.doubtful or not sure)
            else:
                scope.conclude(statement(chain.arrow, chain.first, chain.current), chain.doubtful)
                scope.unfounded += [] if chain.doubtful else [(chain.opening, chain.first)]
        return chain

    def _read_at_best_size(self, entry: ScriptLine, line: ProofLine, scope: Scope) -> list[Move]:
        """In `tr(I)`, the identity has whichever size makes the line's equations right."""
        letters = scope.sides_of_goal() | scope.letters if "HS" in entry.formula else scope.letters
        parser = Parser(entry.formula, letters)
        try:
            return self._read(parser, line)
        except UnknownSize:
            for side in parser.sizes:
                retry = Parser(entry.formula, letters)
                retry.sizes = [side]
                moves = self._read(retry, line)
                if all(move.term.op == "=" and standing(Step(move.term), scope) is not None for move in moves):
                    return moves
            raise

    def _read(self, parser: Parser, line: ProofLine) -> list[Move]:
        moves: list[Move] = []
        pieces: list[str] = []
        if self.broken and (sign := parser.take(*RELATIONS, "⇒", "⇔")):
            resumed = _moves("start", parser.clause())
            self.chain = Chain(resumed[0].term, doubtful=True)
            moves, pieces = resumed[1:], [sign_tex(sign), tex(resumed[0].term), *map(_move_tex, resumed[1:])]
            line.verdict, line.message = "incomplete", "Not checked, because the line above can't be read."
        elif parser.next.kind in RELATIONS:
            if not self.chain or not self.chain.end:
                raise Unreadable(f"This line starts with `{parser.next.text}`, but no expression stands before it.")
            moves = _moves("extend", parser.comparison(self.chain.end))
        elif parser.next.kind not in ("⇒", "⇔"):
            moves = _moves("start", parser.clause())
        elif not self.chain:
            raise Unreadable(f"This line starts with `{parser.next.text}`, but no statement stands before it.")
        pieces = pieces or list(map(_move_tex, moves))
        while arrow := parser.take("⇒", "⇔"):
            shapes.truth(moves[-1].term if moves else self.chain.current if self.chain else parser.clause())
            more = _moves(arrow, parser.clause())
            shapes.truth(more[0].term)
            moves, pieces = moves + more, [*pieces, *map(_move_tex, more)]
        parser.expect_end()
        line.tex = " ".join(pieces)
        return [Move(joint, tidy(term) if term.shape == TRUTH else term) for joint, term in moves]

    def _standing(self, step: Step, scope: Scope, last: bool) -> bool | None:
        """On a line of several steps, the reasons must serve one of them."""
        found = standing(step, scope, self.reasons)
        if found is not None:
            self.reasons_used = True
        elif self.reasons and (self.reasons_used or not last):
            found = standing(step, scope)
        return found

    def _is_sure(self, steps: list[Step], line: ProofLine, scope: Scope, last: bool) -> bool:
        """Check a step, of which there may be several readings, and report it if it is refused."""
        try:
            for step in steps:
                if (found := self._standing(step, scope, last)) is not None:
                    return found
            raise refusal(steps[0], scope, self.reasons)
        except Refusal as refused:
            self.refuse(line, refused, scope)
        return False

    def _start(
        self, claim: Term, line: ProofLine, scope: Scope, last: bool, supposing: bool, previous: Chain | None
    ) -> None:
        part = undefined(claim, scope.knowledge()[-1])
        if claim.shape != TRUTH:
            self.chain = Chain(claim)
            if part:
                self.refuse(line, Refusal(undefined_message(part), Step(claim), settled=True), scope)
            return
        steps = [Step(claim)]
        if previous and previous.known and not previous.doubtful and previous.current.shape == TRUTH:
            steps.append(Step(claim, previous.current))  # the arrow was left out
        steps += _from_earlier(claim, steps[-1].premise, scope)
        if (
            supposing
            and not part
            and (_is_half_of_goal(claim, scope) or all(standing(s, scope) is None for s in steps))
        ):
            doubtful = bool(undefined(claim, scope.knowledge()[0]))
            self.chain = Chain(claim, known=False, doubtful=doubtful, first=claim, opening=line)
            return
        self.chain = Chain(claim, doubtful=not self._is_sure(steps, line, scope, last))
        scope.conclude(claim, self.chain.doubtful)

    def _extend(self, relation: Term, line: ProofLine, scope: Scope, last: bool) -> None:
        chain = self.chain
        assert chain is not None
        sure = self._is_sure([Step(relation)], line, scope, last)
        before, chain.doubtful = chain.current, chain.doubtful or not sure
        sign = joined_sign(before.op, relation.op) if before.shape == TRUTH else relation.op
        if not sign:
            message = f"A chain can't go on with {relation.op} after {before.op}: it would say nothing about its ends."
            self.refuse(line, Refusal(message, Step(relation), settled=True), scope)
            self.chain = Chain(relation, doubtful=True)
            return
        scope.note(relation, not sure)
        chain.current = shapes.relation(sign, before.args[0], relation.args[1]) if before.shape == TRUTH else relation
        if chain.known:
            scope.supersede(before)
            scope.conclude(chain.current, chain.doubtful)
        else:
            self._link(before, "⇔" if relation.op == "=" else "⇒", scope)

    def _infer(self, move: Move, line: ProofLine, scope: Scope, last: bool) -> None:
        chain = self.chain
        assert chain is not None
        before = chain.current
        general = tuple(free for free in free_indices(before) if chain.known and free.name not in scope.fixed)
        steps = [Step(move.term, before, move.joint, general)]
        if chain.known and move.joint == "⇒":
            steps += _from_earlier(move.term, before, scope)
        sure = self._is_sure(steps, line, scope, last)
        chain.current, chain.doubtful = move.term, chain.doubtful or not sure
        if chain.known:
            scope.conclude(move.term, chain.doubtful)
        else:
            self._link(before, move.joint, scope)

    def _link(self, before: Term, arrow: str, scope: Scope) -> None:
        assert self.chain is not None
        scope.note(statement(arrow, before, self.chain.current), self.chain.doubtful)
        self.chain.arrow = "⇒" if arrow == "⇒" else self.chain.arrow


def _from_earlier(claim: Term, latest: Term | None, scope: Scope) -> list[Step]:
    """A line may go on from the result before the latest, as when `λ − μ ≠ 0` is noted before cancelling."""
    return [Step(claim, result) for result in scope.latest_results() if result != latest][:1]


def _is_half_of_goal(claim: Term, scope: Scope) -> bool:
    """Whether a statement is one side of an equivalence that is to be shown, and so not meant to be known."""
    goal = scope.goal
    return goal is not None and goal.op == "⇔" and scope.standing(claim) is None and key(claim) in map(key, goal.args)


def _moves(joint: str, clause: Term) -> list[Move]:
    if clause.op != "chain":
        return [Move(joint, clause)]
    first, *rest = shapes.truth(clause).args
    return [Move(joint, first), *(Move("extend", relation) for relation in rest)]


def _move_tex(move: Move) -> str:
    if move.joint == "extend":
        return f"{sign_tex(move.term.op)} {tex(move.term.args[1])}"
    return tex(move.term) if move.joint == "start" else f"{sign_tex(move.joint)} {tex(move.term)}"

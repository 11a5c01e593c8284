"""Check the lines that hold formulas: chains of equations and inequalities, and chains of statements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grader.maths.errors import UnknownSize, Unreadable
from grader.maths.printing import sign_tex, tex, text
from grader.maths.proof.known.established import joined_sign
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.known.support import Support
from grader.maths.proof.steps.combined import Context, examine
from grader.maths.proof.steps.gaps import check_argument
from grader.maths.proof.steps.reasons import Refusal, check_step
from grader.maths.proof.steps.refusals import explain_refusal, undefined_message
from grader.maths.prose.lines import ScriptLine
from grader.maths.reading import shapes
from grader.maths.reading.parser import Parser
from grader.maths.reasoning.definedness import undefined
from grader.maths.reasoning.logic import same, tidy
from grader.maths.reasoning.restating import restates
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ARROWS, RELATIONS, TRUTH, Arrow, Term, names, statement
from grader.record import ProofLine

Joint = Literal["start", "extend", Arrow]  # `extend` adds a further relation, as `= c` does to `a = b`


class Move(NamedTuple):
    """One step of a line, and how it is joined to what comes before."""

    joint: Joint
    term: Term


@dataclass
class Chain:
    """A chain so far. If its first statement isn't known, it proves only that the first implies the last."""

    current: Term
    known: bool = True  # whether its first statement was
    doubtful: bool = False
    # Only for a chain that is not known:
    first: Term | None = None
    arrow: Arrow = "⇔"  # between `first` and `current`
    opening: ProofLine | None = None

    @property
    def end(self) -> Term | None:
        """The expression that a further relation starts from."""
        if self.current.shape != TRUTH:
            return self.current
        return self.current.right if self.current.op in RELATIONS else None


class ChainChecker:
    """Checks formula lines one after another."""

    def __init__(self, refuse: Callable[[ProofLine, Refusal, Scope, str], None]) -> None:
        self.refuse = refuse
        self.chain: Chain | None = None
        self.broken = False  # the line above could not be read
        self.entry = ScriptLine(0, "", "line")  # that is being checked
        self.has_links = False  # the line has several steps, so a refusal must say which
        self.doubts: dict[Term, int] = {}  # what is not sure, and the refused line that it goes back to

    def check(self, entry: ScriptLine, line: ProofLine, scope: Scope, arrow_follows: bool) -> None:
        """Check a line. `arrow_follows` says whether the next one starts with an arrow."""
        if not entry.continues:
            self.finish(scope)
        moves = self._read_at_best_size(entry, line, scope)
        self.broken = False
        self.entry, self.has_links = entry, len(moves) > 1
        self._show_each_value(moves, scope)
        for at, move in enumerate(moves):
            last = at == len(moves) - 1
            if move.joint == "start":
                supposing = arrow_follows if last else moves[at + 1].joint != "extend"
                self._start(move.term, line, scope, supposing)
            elif move.joint == "extend":
                self._extend(move.term, line, scope)
            else:
                self._infer(move.joint, move.term, line, scope)

    def finish(self, scope: Scope) -> None:
        """End the chain. One whose start isn't known proves only an implication, unless it can be read backwards."""
        chain, self.chain = self.chain, None
        if chain and chain.first and chain.opening and not chain.known:
            may_be_known = chain.arrow == "⇔" and not _is_half_of_goal(chain.current, scope)
            support = check_step(Step(chain.current), scope) if may_be_known else Support.NONE
            if support.follows:
                scope.note(chain.current, doubtful=not support.is_sure)
                scope.conclude(chain.first, chain.doubtful or not support.is_sure)
            else:
                scope.conclude(statement(chain.arrow, chain.first, chain.current), chain.doubtful)
                if not chain.doubtful:
                    scope.unproved_starts.append((chain.opening, chain.first))

    def _read_at_best_size(self, entry: ScriptLine, line: ProofLine, scope: Scope) -> list[Move]:
        """Read a line. In `tr(I)`, the identity has whichever size makes the line's equations right."""
        names_a_side = "HS" in entry.formula  # LHS or RHS
        letters = scope.sides_of_goal() | scope.letters if names_a_side else scope.letters
        parser = Parser(entry.formula, letters)
        try:
            return self._read(parser, line)
        except UnknownSize:
            for side in parser.sizes:
                retry = Parser(entry.formula, letters)
                retry.sizes = [side]
                moves = self._read(retry, line)
                if all(move.term.op == "=" and check_step(Step(move.term), scope).follows for move in moves):
                    return moves
            raise

    def _read(self, parser: Parser, line: ProofLine) -> list[Move]:
        moves: list[Move] = []
        pieces: list[str] = []
        if self.broken and (sign := parser.take(*RELATIONS, *ARROWS)):
            start, *moves = _moves("start", parser.clause())
            self.chain = Chain(start.term, doubtful=True)
            pieces = [sign_tex(sign), tex(start.term), *map(_move_tex, moves)]
            line.verdict, line.message = "incomplete", "Not checked, because the line above can't be read."
        elif parser.next.kind in RELATIONS:
            if not self.chain or not self.chain.end:
                raise Unreadable(f"This line starts with `{parser.next.text}`, but no expression stands before it.")
            moves = _moves("extend", parser.comparison(self.chain.end))
        elif parser.next.kind not in ARROWS:
            moves = _moves("start", parser.clause())
        elif not self.chain:
            raise Unreadable(f"This line starts with `{parser.next.text}`, but no statement stands before it.")
        pieces = pieces or list(map(_move_tex, moves))
        while arrow := parser.take(*ARROWS):
            shapes.require_statement(moves[-1].term if moves else self.chain.current if self.chain else parser.clause())
            more = _moves(arrow, parser.clause())
            shapes.require_statement(more[0].term)
            moves, pieces = moves + more, [*pieces, *map(_move_tex, more)]
        parser.expect_end()
        line.tex = " ".join(pieces)
        return [Move(joint, tidy(term) if term.shape == TRUTH else term) for joint, term in moves]

    def _show_each_value(self, moves: list[Move], scope: Scope) -> None:
        """Conclude `a = 0` and `b = 0` ahead of `a = b = 0`, where each follows for a reason of its own."""
        links = [move.term for move in moves]
        is_list = len(links) > 1 and all(link.op == "=" and link.left.op == "letter" for link in links)
        if is_list and moves[0].joint == "start" and {move.joint for move in moves[1:]} == {"extend"}:
            for link in links if not names(links[-1].right) else ():
                claim = statement("=", link.left, links[-1].right)
                if (support := check_step(Step(claim), scope)).follows:
                    scope.conclude(claim, doubtful=not support.is_sure)

    def _is_sure(self, step: Step, line: ProofLine, scope: Scope) -> bool:
        """Check a step, and report it if it is refused or rests on one that was."""
        try:
            if not (found := check_step(step, scope, self.entry.reasons)).follows:
                raise explain_refusal(step, scope, self.entry.reasons)
            check_argument(step, self.entry, scope)
        except Refusal as refused:
            self.refuse(line, refused, scope, f"At `{text(step.whole())}`: " if self.has_links else "")
            self.doubts[step.claim] = line.number
            return False
        if not found.is_sure and self.doubts:
            first = self.doubts[step.claim] = self._first_doubt(step, scope)
            if first != line.number and not line.message:
                line.message = f"This rests on line {first}, so it counts once that is mended."
        return found.is_sure

    def _first_doubt(self, step: Step, scope: Scope) -> int:
        """The refused line that a step needs; the latest, if the step's facts don't tell."""
        used = examine(step, Context.of(scope, Support.DOUBTFUL)).facts
        lines = [self.doubts[claim] for claim in (step.claim, *(fact.claim for fact in used)) if claim in self.doubts]
        return min(lines, default=max(self.doubts.values()))

    def _needs_first(self, step: Step, scope: Scope) -> Step | None:
        """The step with its chain's supposed first statement as a premise too, if it follows only so."""
        chain = self.chain
        if not chain or not chain.first or step.kind == "⇔" or step.premise == chain.first:
            return None
        wider = Step(step.claim, statement("and", chain.current, chain.first))
        return wider if not check_step(step, scope).follows and check_step(wider, scope).follows else None

    def _start(self, claim: Term, line: ProofLine, scope: Scope, supposing: bool) -> None:
        """Begin a chain. With `supposing`, an arrow follows, so the claim need not be known."""
        part = undefined(claim, scope.knowledge().assuming_refused_lines)
        if claim.shape != TRUTH:
            self.chain = Chain(claim)
            if part:
                self.refuse(line, Refusal(undefined_message(part), Step(claim), is_final=True), scope, "")
            return
        supposing = supposing and scope.task.barred.isdisjoint(self.entry.reasons)
        if supposing and not part and (_is_half_of_goal(claim, scope) or not check_step(Step(claim), scope).follows):
            doubtful = bool(undefined(claim, scope.knowledge().sure))
            self.chain = Chain(claim, known=False, doubtful=doubtful, first=claim, opening=line)
            return
        self.chain = Chain(claim, doubtful=not self._is_sure(Step(claim), line, scope))
        scope.conclude(claim, self.chain.doubtful)

    def _extend(self, relation: Term, line: ProofLine, scope: Scope) -> None:
        """Add a relation to the chain, as `= c` does to `a = b`."""
        chain = self.chain
        assert chain is not None
        wider = self._needs_first(Step(relation), scope)
        sure = self._is_sure(wider or Step(relation), line, scope)
        before, chain.doubtful = chain.current, chain.doubtful or not sure
        sign = joined_sign(before.op, relation.op) if before.shape == TRUTH else relation.op
        if not sign:
            message = f"A chain can't go on with {relation.op} after {before.op}: it would say nothing about its ends."
            self.refuse(line, Refusal(message, Step(relation), is_final=True), scope, "")
            self.chain = Chain(relation, doubtful=True)
            return
        if not wider:
            scope.note(relation, doubtful=not sure)
        chain.current = shapes.relation(sign, before.left, relation.right) if before.shape == TRUTH else relation
        if chain.known:
            scope.supersede(before)
            scope.conclude(chain.current, chain.doubtful)
        else:
            self._link(before, "⇔" if relation.op == "=" else "⇒", scope, from_first=bool(wider))

    def _infer(self, arrow: Arrow, claim: Term, line: ProofLine, scope: Scope) -> None:
        """Add a statement after an arrow."""
        chain = self.chain
        assert chain is not None
        before = chain.current
        step = Step(claim, before, arrow)
        wider = self._needs_first(step, scope)
        sure = self._is_sure(wider or step, line, scope)
        chain.current, chain.doubtful = claim, chain.doubtful or not sure
        if chain.known:
            scope.conclude(claim, chain.doubtful)
        else:
            self._link(before, arrow, scope, from_first=bool(wider))

    def _link(self, before: Term, arrow: Arrow, scope: Scope, *, from_first: bool) -> None:
        """Record one arrow of a chain whose first statement isn't known."""
        assert self.chain is not None and self.chain.first is not None
        before, arrow = (self.chain.first, "⇒") if from_first else (before, arrow)
        scope.note(statement(arrow, before, self.chain.current), self.chain.doubtful)
        self.chain.arrow = "⇒" if arrow == "⇒" else self.chain.arrow


def _is_half_of_goal(claim: Term, scope: Scope) -> bool:
    """Whether a statement is one side of an equivalence that is to be shown, and so not meant to be known."""
    goal = scope.goal
    return (
        goal is not None
        and goal.op == "⇔"
        and not scope.support(claim).follows
        and any(restates(claim, side) and same(claim, side) for side in goal.args)
    )


def _moves(joint: Joint, clause: Term) -> list[Move]:
    if clause.op != "chain":
        return [Move(joint, clause)]
    first, *rest = shapes.require_statement(clause).args
    return [Move(joint, first), *(Move("extend", relation) for relation in rest)]


def _move_tex(move: Move) -> str:
    if move.joint == "extend":
        return f"{sign_tex(move.term.op)} {tex(move.term.right)}"
    return tex(move.term) if move.joint == "start" else f"{sign_tex(move.joint)} {tex(move.term)}"

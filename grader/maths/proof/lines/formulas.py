"""Check a formula of the text: choose among its readings, and decide what it costs if none follows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from grader.maths import limits
from grader.maths.errors import IllTyped, Unreadable
from grader.maths.printing import tex, text
from grader.maths.proof.known.established import written_key
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.existence import existences
from grader.maths.proof.lines.new_letters import inverse_in
from grader.maths.proof.lines.progress import Progress
from grader.maths.proof.lines.unknown_letters import typings, unknown_letters
from grader.maths.proof.steps.chains import Chain, ChainChecker
from grader.maths.proof.steps.gaps import Gap
from grader.maths.proof.steps.reasons import Refusal
from grader.maths.prose.draft import linked, unlinked
from grader.maths.prose.lines import Force, Link, ScriptLine
from grader.maths.reading.parser import Parser
from grader.maths.reasoning.logic import negation, same, tidy
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ARROWS, RELATIONS, TRUTH, Term, is_vector, statement, subterms, unbracketed


class _Reading(NamedTuple):
    entry: ScriptLine
    chain: Chain | None  # that it goes on from


class FormulaChecker:
    """Checks claims, reasons and definitions."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.supposed: tuple[Scope, Chain] | None = None  # the latest chain whose start isn't known
        self.is_unchecked = False  # the chain's last line was not checked, so the next ones can't be held to it
        self.conditioned: set[str] = set()  # new letters of which something was supposed
        self.waiting: list[ScriptLine] = []  # to be tried again after another line

    def check(self, entry: ScriptLine) -> None:
        """Check a formula, or pass over it."""
        progress = self.progress
        if not entry.is_reason:
            entry = replace(entry, force=Force.GUESS) if self.is_unchecked and entry.continues else entry
            self.is_unchecked = False
        entry = replace(entry, formula=progress.letters.spelled(entry.formula, progress.scope))
        if not entry.continues and self.define(entry):
            return
        entry = replace(entry, formula=progress.letters.spelled(entry.formula, progress.scope))
        inverse = inverse_in(entry.formula, progress.scope.letters)
        if (
            inverse
            and (claim := progress.statement(f"{inverse.matrix}^-1 = {inverse.matrix}^-1"))
            and progress.is_defined(claim)
        ):
            progress.letters.define(f"{inverse.name} = {inverse.matrix}^-1", progress.scope, again=False)
        if self._sums_up(entry):
            return
        letters = progress.scope.letters if entry.continues else progress.letters.fixed(progress.scope)
        if new := unknown_letters(progress.letters.without_functions(entry.formula), letters):
            self._check_with_new_letters(entry, new)
        else:
            self._check_readings(entry)
        if not entry.is_reason and (chain := progress.chains.chain) and not chain.known:
            self.supposed = progress.scope, chain

    def define(self, entry: ScriptLine) -> bool:
        """Bring in the abbreviation that a formula defines, if any. Says whether that is all that it does."""
        progress = self.progress
        again = entry.keyword == "instance" or (
            entry.keyword == "assume" and not entry.is_conditional and not entry.is_firm
        )
        try:
            found = not entry.in_words or again
            definition = progress.letters.define(entry.formula, progress.scope, again=again) if found else None
        except IllTyped:
            if entry.keyword == "assume":
                raise
            return False
        if definition and definition.is_all:
            progress.role = "definition"
            progress.line.tex = f"{tex(definition.letter)} = {tex(definition.letter.operand)}"
            if not entry.is_reason and (following := progress.following) and following.link is Link.RELATION:
                progress.end_chain()
                progress.chains.chain = Chain(definition.letter)
        return bool(definition and definition.is_all)

    def _sums_up(self, entry: ScriptLine) -> bool:
        """Whether a line states an implication or an equivalence that the lines before it have shown."""
        progress = self.progress
        if entry.continues or entry.formula.count("=>") != 1 or self._arrow_follows(entry):
            return False
        claim = progress.statement(entry.formula)
        if not claim or claim.op not in ARROWS or not progress.is_defined(claim):
            return False
        if progress.scope.support(claim.left).follows or not progress.scope.support(claim).follows:
            return False
        if not entry.is_reason:
            progress.end_chain()
        progress.line.tex = tex(claim)
        return True

    def _arrow_follows(self, entry: ScriptLine) -> bool:
        following = self.progress.following
        is_linked = following is not None and following.starts_with_arrow and following.force is not Force.GUESS
        return entry.is_supposed or (is_linked and not entry.is_reason)

    def _accept(self, reading: _Reading) -> None:
        """Check a reading for good, whatever its verdict."""
        progress, entry = self.progress, reading.entry
        chains = ChainChecker(progress.verdicts.refuse) if entry.is_reason else progress.chains
        if reading.chain is not chains.chain and not entry.is_reason:
            chains.finish(progress.scope)
            chains.chain = reading.chain
        chains.check(entry, progress.line, progress.scope, self._arrow_follows(entry))
        if entry.is_reason:
            chains.finish(progress.scope)

    def _readings(self, entry: ScriptLine) -> Iterator[_Reading]:
        chain = None if entry.is_reason else self.progress.chains.chain
        scope, supposed = self.supposed or (None, None)
        supposed = supposed if scope is self.progress.scope and not entry.is_reason else None
        has_start = chain is not None and chain.current.shape == TRUTH
        for each in (entry, *entry.others):
            each = replace(each, reasons=entry.reasons, is_supposed=entry.is_supposed, is_reason=entry.is_reason)
            each.is_after_prose, each.has_unread_reason = entry.is_after_prose, entry.has_unread_reason
            if not each.starts_with_arrow or has_start or self.progress.chains.broken:
                yield _Reading(each, chain)
            if each.starts_with_arrow and supposed and supposed is not chain:  # a remark came between
                yield _Reading(each, supposed)
        is_loose = not has_start or entry.force is Force.GUESS
        if entry.starts_with_arrow and is_loose and not self.progress.chains.broken:
            yield _Reading(replace(unlinked(entry), is_supposed=entry.is_supposed or has_start), chain)
        if supposed and not entry.continues and "=>" not in entry.formula:  # `so`, after a line that is only supposed
            for arrow in ("<=>", "=>") if supposed.arrow == "⇔" and supposed.first != supposed.current else ("=>",):
                yield _Reading(replace(linked(entry, arrow), force=Force.GUESS), supposed)

    def _check_readings(self, entry: ScriptLine) -> None:
        if entry.starts_with_arrow and entry.force is Force.GUESS and self._links_to_goal(entry):
            return
        readings = list(self._readings(entry))
        force = self._force(entry)
        if len(readings) == 1 and force is Force.CLAIM:
            self._accept(readings[0])
            return
        failures: list[Refusal | Unreadable] = []
        for reading in readings:
            if (failure := self._failure(reading)) is None:
                self._accept(reading)
                return
            failures.append(failure)
        strict = next((reading for reading in readings[1:] if reading.entry.force > entry.force), None)
        is_leap = (
            entry.has_pronoun
            and entry.link is Link.RELATION
            and isinstance(failures[0], Refusal)
            and failures[0].is_leap
        )
        is_gap = isinstance(failures[0], Gap) and not entry.in_words  # it follows, so it was read rightly
        if force is Force.CLAIM or strict or is_leap or is_gap:
            self._accept(strict or readings[0])
        else:
            self._fail(replace(entry, force=force), readings[0], failures[0])

    def _links_to_goal(self, entry: ScriptLine) -> bool:
        """Check an `iff` whose left side is in words, if that can be a half of the goal, or the opposite of one."""
        goal = self.progress.scope.goal
        halves = goal.args if goal and goal.op in ARROWS else ()
        for lefts in (halves, map(negation, halves)):
            formulas = (f"{text(left)} {entry.formula.strip()}" for left in lefts)
            readings = [_Reading(replace(entry, formula=each, link=Link.NONE), None) for each in formulas]
            if passing := [reading for reading in readings if not self._failure(reading)]:
                for reading in passing:
                    self._accept(reading)
                return True
        return False

    def link_chain_to(self, goal: Term) -> None:
        """Join each end of a chain of `<=>` to the half of an equivalence that is one step from it."""
        scope, chain = self.supposed or (None, None)
        if scope is not self.progress.scope or not scope or not chain or not chain.first or chain.arrow != "⇔":
            return
        ends = (chain.first, chain.current)
        loose = [end for end in ends if written_key(end) not in map(written_key, goal.args)]
        for half in goal.args if not chain.doubtful and not scope.support(goal).follows else ():
            if written_key(half) not in map(written_key, ends):
                for end in loose:
                    self.progress.attempt(statement("⇔", end, half))

    def _failure(self, reading: _Reading, scope: Scope | None = None) -> Refusal | Unreadable | None:
        """Try a reading, with a line's allowance of work to itself."""
        limits.next_line()
        try:
            return self.progress.trial(reading.entry, reading.chain, self._arrow_follows(reading.entry), scope)
        except Unreadable as error:
            return error
        finally:
            limits.next_line()

    def _force(self, entry: ScriptLine) -> Force:
        """What a formula costs if it doesn't follow. Those that everyone says in passing cost nothing."""
        progress = self.progress
        goal = tidy(progress.theorem.goal)
        if entry.continues or (
            entry.force is Force.CLAIM
            and goal.op != "⇔"
            and not any(sign in entry.formula for sign in ("≠", "!=", "\\n"))
        ):
            return entry.force
        claim = progress.statement(entry.formula)
        if claim is None or same(claim, goal):
            return entry.force
        is_nonzero = claim.op == "≠" and claim.left.op == "letter" and is_vector(claim.left.shape)
        is_nonzero = is_nonzero and unbracketed(claim.right).op == "zero"
        is_eigenvalue = claim.op == "eigenvalue" and not any(part.op == "eigenvalue" for part in subterms(goal))
        is_half = (
            entry.force is Force.REASON and not entry.in_words and any(same(claim, half) for half in _halves(goal))
        )
        sides = (side for shown in progress.scope.proved.claims if shown.op == "⇔" for side in shown.args)
        # As in `P is the condition for …`.
        is_side = not progress.scope.assumption and any(same(claim, side) for side in sides)
        return Force.GUESS if is_nonzero or is_eigenvalue or is_half or is_side else entry.force

    def _fail(self, entry: ScriptLine, reading: _Reading, failure: Refusal | Unreadable) -> None:
        """Deal with a formula that doesn't follow, and need not."""
        progress = self.progress
        if not entry.in_words and not isinstance(failure, Refusal):
            _check_grammar(entry.formula, progress.scope)
        if entry.retry_after:
            is_announced = not entry.is_reason and self._is_goal(entry)  # its proof may take many sentences
            self.waiting.append(replace(entry, force=Force.GUESS) if is_announced else entry)
        elif isinstance(failure, IllTyped) and entry.force is Force.REASON and not entry.in_words:
            raise failure
        elif isinstance(failure, Refusal) and entry.force is Force.REASON:
            # The goal as a reason begs the question.
            is_needed = (entry.in_words or entry.is_reason) and self._is_goal(entry)
            claim, chain = failure.step.whole(), progress.chains.chain
            if entry.is_reason and chain and chain.first and not chain.known:  # it may rest on what the chain supposes
                claim, is_needed = statement("⇒", chain.first, claim), False
            if is_needed or progress.verdicts.disprove(progress.line, Step(claim), progress.scope):
                self._accept(reading)
                return
        self._pass_over(entry, is_read=isinstance(failure, Refusal))

    def _is_goal(self, entry: ScriptLine) -> bool:
        claim, goal = self.progress.statement(entry.formula), self.progress.scope.goal
        return bool(claim and goal and same(claim, goal))

    def _pass_over(self, entry: ScriptLine, *, is_read: bool = True) -> None:
        self.progress.pass_over("commentary" if entry.in_words and not is_read else self.progress.role)
        if not is_read or entry.link is Link.RELATION:
            self.progress.line.tex = ""
        self.is_unchecked |= not entry.is_reason

    def _check_with_new_letters(self, entry: ScriptLine, new: list[str]) -> None:
        """Check a law that is quoted with letters of its own, at whichever types make it right."""
        progress = self.progress
        reading = next(self._readings(entry))
        if len(new) == 1 and new[0][0].islower() and self._picks_a_vector(reading, new[0]):
            return
        refused: tuple[dict[str, Term], Refusal] | None = None
        misfit: IllTyped | None = None
        for typing in islice(typings(new, progress.scope), 1 if entry.is_law else None):
            scope = progress.scope.copy()
            scope.letters.update(typing)
            failure = self._failure(self._spelled(reading, scope), scope)
            if failure is None:
                self._borrow(typing)
                self._accept(self._spelled(reading, progress.scope))
                return
            refused = refused or ((typing, failure) if isinstance(failure, Refusal) else None)
            misfit = misfit or (failure if isinstance(failure, IllTyped) else None)
        if misfit and not refused and progress.role == "given" and not (entry.in_words or entry.is_conditional):
            raise misfit  # no value could meet this `let`
        if entry.retry_after:  # which may define the letter
            self.waiting.append(entry)
            self._pass_over(entry, is_read=False)
            return
        if (
            (entry.has_conditions and refused)
            or self.conditioned.intersection(new)
            or entry.force is Force.GUESS
            or self._quotes_a_fact(entry)
        ):
            self._pass_over(entry, is_read=refused is not None)
        elif entry.force is Force.REASON and refused:
            typing, failure = refused
            self._borrow(typing)
            self._fail(entry, reading, failure)
        elif entry.force is Force.REASON:
            self._pass_over(entry, is_read=False)
        else:
            self._accept(reading)

    def _spelled(self, reading: _Reading, scope: Scope) -> _Reading:
        formula = self.progress.letters.spelled(reading.entry.formula, scope)
        return reading._replace(entry=replace(reading.entry, formula=formula))

    def _borrow(self, typing: dict[str, Term]) -> None:
        self.progress.scope.letters.update(typing)
        self.progress.letters.arbitrary |= set(typing)

    def _picks_a_vector(self, reading: _Reading, name: str) -> bool:
        """Check a line such as `there is a v ≠ 0 with A v = 0`, if it holds of a vector that is known to exist."""
        progress = self.progress
        for existence in existences(progress.scope):
            scope = progress.scope.copy()
            progress.letters.pick(name, existence, scope)
            if not self._failure(reading, scope):
                progress.letters.pick(name, existence, progress.scope)
                progress.letters.arbitrary.discard(name)
                self._accept(reading)
                return True
        return False

    def _quotes_a_fact(self, entry: ScriptLine) -> bool:
        for fact in self.progress.theorem.citable:
            claim = self.progress.statement(entry.formula, fact.letters)
            if claim and any(same(claim, tidy(part)) for part in (fact.goal, *fact.givens.values())):
                self.progress.line.tex = tex(claim)
                return True
        return False


def _check_grammar(formula: str, scope: Scope) -> None:
    """Refuse a formula that has only known symbols and still can't be read, whatever it is there for."""
    try:
        parser = Parser(formula, scope.letters)
    except Unreadable:
        return
    with suppress(IllTyped):
        parser.take(*RELATIONS, *ARROWS)
        parser.clause()
        while parser.take(*ARROWS):
            parser.clause()
        parser.expect_end()


def _halves(goal: Term) -> list[Term]:
    sides = goal.args if goal.op in ARROWS else ()
    return [*sides, *map(negation, sides)]

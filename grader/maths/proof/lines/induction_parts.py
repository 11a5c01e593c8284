"""Find where the base case and the step of an induction begin, from headings or from the formulas themselves."""

import re
from dataclasses import replace

from grader.maths.errors import Unreadable
from grader.maths.printing import tex
from grader.maths.proof.known import induction
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.lines.progress import Progress
from grader.maths.prose.lines import HYPOTHESIS, ScriptLine
from grader.maths.reading.markup import plain
from grader.maths.reading.tokens import read_name
from grader.maths.reasoning.logic import same
from grader.maths.terms import COUNTER_KINDS, Term, conjuncts, group, names, number
from grader.record import ProofLine

_NEIGHBOUR = re.compile(r"(?<![A-Za-z\\_^])([a-z]) ?([-−+]) ?1(?![0-9])")
_EXPONENT = re.compile(r"\^[{(]?([a-z])")


class InductionParts:
    """Opens and closes the parts of inductions."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.heading: ProofLine | None = None  # the line that announced an induction
        self.letter = ""  # as it was named there
        self.aim: Term | None = None  # the latest statement that the proof set out to show

    @property
    def part(self) -> Scope | None:
        """The open base case or step."""
        return next((scope for scope in self.progress.stack.outwards() if scope.kind in ("base", "step")), None)

    def _candidate(self) -> Scope | None:
        """The scope whose goal is, or could be, proved by induction."""
        scopes = self.progress.stack.outwards()
        begun = next((scope for scope in scopes if scope.induction), None)
        scope = begun or next(scope for scope in scopes if scope.goal)
        return scope if induction.counters(scope) else None

    def announce(self, entry: ScriptLine) -> None:
        """Note `by induction on k`. The induction begins with its first part."""
        owner = self._candidate()
        name = read_name(entry.name) if re.fullmatch(r"\\?\w+", entry.name) else ""
        name = name if owner or not any(later.keyword == "aim" for later in self.progress.later[:1]) else ""
        if name and not (owner and (name in induction.counters(owner) or self._may_stand_for_counter(name, owner))):
            raise Unreadable(f"Induction needs a whole number of the goal that is not a size, and `{name}` is not one.")
        if not owner or owner.induction:
            self.progress.pass_over("structure" if owner else "commentary")
        else:
            self.heading, self.letter = self.heading or self.progress.line, name or self.letter

    def _may_stand_for_counter(self, name: str, owner: Scope) -> bool:
        letter = owner.letters.get(name)
        return (
            letter is None or name == self.letter or (letter.kind == "size" and name not in names(owner.goal or letter))
        )

    def _owner(self) -> Scope | None:
        """Begin the induction, if it has not begun. An aim other than the goal is proved as a lemma."""
        progress, owner = self.progress, self._candidate()
        if not owner or owner.induction:
            return owner
        progress.end_chain()
        progress.stack.close_down_to(owner)
        if self.aim and owner.goal and not same(self.aim, owner.goal) and self._is_lemma(self.aim, owner):
            owner = progress.scope.lemma("", self.heading or progress.line)
            owner.goal, self.aim = self.aim, None
            progress.stack.scopes.append(owner)
        counters = induction.counters(owner)
        induction.begin(owner, self.letter if self.letter in counters else counters[0], self.heading or progress.line)
        self.heading = None
        return owner

    def open_lemma(self, formula: str) -> Term | None:
        """Set out to prove an aim about powers by induction, where the goal has no letter to count with."""
        progress, scope = self.progress, self.progress.scope
        whole = [letter for letter in scope.letters.values() if letter.kind in COUNTER_KINDS]
        if (
            self._candidate()
            or len(whole) != 1
            or not any(later.keyword in ("base", "step") for later in progress.later)
        ):
            return None
        new = [name for name in _EXPONENT.findall(plain(formula)) if name not in scope.letters]
        aliases = {name: _standing_for(whole[0], name) for name in new[:1]}
        claim = progress.statement(formula, {**scope.letters, **aliases})
        if not claim or claim.op != "=" or whole[0].name not in names(claim) or not progress.is_defined(claim):
            return None
        progress.end_chain()
        scope.letters.update(aliases)
        progress.stack.scopes.append(scope.lemma("", progress.stack.last_line))
        progress.scope.goal, self.letter = claim, next(iter(aliases), "")
        return claim

    def _is_lemma(self, aim: Term, owner: Scope) -> bool:
        if aim.op == "and":
            goals = conjuncts(owner.goal) if owner.goal else [aim]
            says_more = not all(any(same(part, goal) for goal in goals) for part in aim.args)
            return says_more and all(self._is_lemma(part, owner) for part in aim.args)
        is_defined = self.progress.is_defined(aim)
        return is_defined and aim.op == "=" and any(counter in names(aim) for counter in induction.counters(owner))

    def open_base(self, value: str, letter: str) -> None:
        """Open the base case `letter = value`, unless the words only refer to one."""
        owner, part = self._owner(), self.part
        if not owner or not owner.induction:
            self.progress.pass_over("commentary")
            return
        if part and (value in ("", part.name) if part.kind == "base" else owner.induction.bases and part.conclusions):
            self.progress.pass_over("structure")
            return
        self.close_part(owner, tacitly=bool(part and part.name))
        if not owner.induction:  # it was a lemma's, which is now shown
            return
        part = induction.open_part(owner, "base", value, self.progress.line)
        self.progress.stack.scopes.append(part)
        if value:
            self.progress.line.tex = f"{tex(owner.induction.letter)} = {int(value)}"
            for name in {
                owner.induction.letter.name,
                self.letter,
                letter if self._may_stand_for_counter(letter, owner) else "",
            } - {""}:
                part.letters[name] = group(number(int(value)), name)

    def open_step(self, letter: str = "", *, from_below: bool = False) -> None:
        """Open the step, from `letter` to `letter + 1`, or `from_below`: from `letter − 1` to `letter`."""
        owner, part = self._owner(), self.part
        if not owner or not owner.induction:
            self.progress.pass_over("commentary")
            return
        if not part or part.kind == "base" or (from_below and not part.is_from_below and not part.conclusions):
            self.close_part(owner)
            if not owner.induction:  # it was a lemma's, which is now shown
                return
            part = induction.open_part(owner, "step", "", self.progress.line, from_below=from_below)
            self.progress.stack.scopes.append(part)
        for name in {letter, self.letter} - {""}:
            if self._may_stand_for_counter(name, owner):
                self.progress.scope.letters[name] = _standing_for(owner.induction.letter, name)

    def call_next(self, name: str, present: str) -> None:
        """Take up `for k = m + 1`, where `name` is `k` and `present` is `m`."""
        owner = self._candidate()
        if name and name != present and owner and owner.induction and self.part and not self.part.is_from_below:
            counter = owner.induction.letter
            if name == counter.name or self._may_stand_for_counter(name, owner):
                self.progress.scope.letters[name] = group(induction.next_value(counter), name)

    def close_part(self, owner: Scope, *, tacitly: bool = True) -> None:
        """End the open part. With `tacitly`, a base case that is one step needs no formula."""
        progress, part = self.progress, self.part
        progress.end_chain()
        if part and part.kind == "base" and tacitly:
            progress.stack.close_down_to(part)
            if part.goal and (part.name or not induction.shows_a_later_case(owner, part)):
                progress.attempt(part.goal)
        progress.stack.close_down_to(owner)

    def finish(self) -> None:
        """End a base case that is still open."""
        if (part := self.part) and part.kind == "base" and (owner := self._candidate()):
            self.close_part(owner)

    def assumes_hypothesis(self, formula: str) -> bool:
        """Open the step if a formula is the induction hypothesis, in whichever letter."""
        owner = self._candidate()
        if not owner or not owner.goal or (owner.direction and not owner.induction and not self.heading):
            return False
        counter = owner.induction.letter if owner.induction else owner.letters[induction.counters(owner)[0]]
        goal = owner.goal if owner.induction or not (self.aim and self._is_lemma(self.aim, owner)) else self.aim
        assert goal is not None
        others = [name for name in _EXPONENT.findall(plain(formula)) if self._may_stand_for_counter(name, owner)]
        for name in [*others[:1], counter.name]:
            letters = {**owner.letters, name: _standing_for(counter, name)}
            claim = self.progress.statement(formula, letters)
            for from_below in (False, True) if claim else ():
                hypothesis = induction.below(goal, counter) if from_below else goal
                if claim and any(
                    same(claim, part) for part in (hypothesis, *(hypothesis.args if goal.op == "and" else ()))
                ):
                    self.open_step(name, from_below=from_below)
                    return True
        return self._starts_lemma(formula, owner)

    def _starts_lemma(self, formula: str, owner: Scope) -> bool:
        """Take any other equation in the counter for the hypothesis of a lemma, if the next line goes on to `k + 1`."""
        progress, begun = self.progress, owner.induction
        claim = progress.statement(formula, owner.letters)
        steps_on = any(
            sign == "+" for entry in progress.later[:3] for _, sign in _NEIGHBOUR.findall(plain(entry.formula))
        )
        if (
            not claim
            or not steps_on
            or owner.kind == "have"
            or not self._is_lemma(claim, owner)
            or (begun and begun.steps)
        ):
            return False
        if _NEIGHBOUR.search(plain(formula)) or (self.part and self.part.kind == "step" and self.part.conclusions):
            return False
        part = self.part
        bases = [*(map(str, begun.bases) if begun else ()), *([part.name] if part and part.kind == "base" else ())]
        progress.end_chain()
        progress.stack.close_down_to(owner)
        self.aim, self.heading, owner.induction = claim, begun.line if begun else self.heading, None
        for value in bases:
            self.open_base(value, "")
        self.open_step()
        return True

    def with_hypothesis_checked(self, entry: ScriptLine) -> ScriptLine:
        """Refuse `by the induction hypothesis` in a base case. Outside the parts, `by induction` only sums up."""
        part, owner = self.part, self._candidate()
        if HYPOTHESIS not in entry.reasons or (part and part.kind == "step"):
            return entry
        if part and owner and owner.induction and not owner.induction.steps:
            message = "The induction hypothesis can be used only in the step, and this is the base case."
            self.progress.verdicts.mark(self.progress.line, "unjustified", message)
        return replace(entry, reasons=[name for name in entry.reasons if name != HYPOTHESIS])

    def before_claim(self, entry: ScriptLine) -> None:
        """Open the step if a formula speaks of the next value, or of the hypothesis."""
        owner, part = self._candidate(), self.part
        if not owner or not (owner.induction or self.heading) or entry.continues:
            return
        counters = induction.counters(owner)
        found = [
            (name, sign)
            for name, sign in _NEIGHBOUR.findall(plain(entry.formula))
            if name in counters
            or (name not in names(owner.goal or owner.letters[name]) and self._may_stand_for_counter(name, owner))
        ]
        is_done = bool(owner.induction and owner.induction.steps)
        is_fresh = not part or part.kind == "base" or not part.conclusions
        if found and not is_done:
            from_below = is_fresh and all(sign != "+" for _, sign in found) and not induction.speaks_of_below(owner)
            self.open_step(found[0][0], from_below=from_below)
        elif part and part.kind == "base" and not is_done and not self.progress.is_at_last_claim:
            if HYPOTHESIS in entry.reasons or (entry.is_reason and part.conclusions):
                self.assumes_hypothesis(entry.formula)
        elif part and part.goal and owner.kind == "have" and not entry.is_reason and part.support(part.goal).follows:
            self.close_part(owner)


def _standing_for(counter: Term, name: str) -> Term:
    return counter if name == counter.name else group(counter, name)

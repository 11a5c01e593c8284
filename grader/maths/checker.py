"""Check one proof: follow its structure, and decide what it has proved."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from grader.maths import induction, limits, shapes
from grader.maths.chains import Chain, Chains
from grader.maths.errors import IllTyped, TooLarge, Unreadable
from grader.maths.facts import facts_of
from grader.maths.knowledge import undefined
from grader.maths.ledger import key
from grader.maths.logic import directions, negation, tidy
from grader.maths.parser import Parser, read_statement
from grader.maths.printing import tex, text
from grader.maths.reasons import Refusal, standing, undefined_message
from grader.maths.scopes import Scope
from grader.maths.script import Entry, Script
from grader.maths.steps import Step
from grader.maths.terms import ANY_SQUARE, FALSE, Term, free_indices, is_complex, statement
from grader.maths.theorems import Theorem
from grader.maths.tokens import read_name
from grader.maths.verdicts import Verdicts
from grader.record import ProofLine

MOST_WITH_A_FAULT = 0.75  # of the points, for a proof that reaches its goal beside a refused line
_ASSUMING = ("assume", "case", "forward", "backward")


@dataclass
class Outcome:
    """A checked proof."""

    lines: list[ProofLine]
    share: float  # of the points; 1 only for a complete proof with no refused line
    remaining: list[str]
    fault: ProofLine | None  # the first to mend
    values: str  # its counterexample, as plain text


def check(theorem: Theorem, script: Script, counterexamples: bool = True) -> Outcome:
    """Check a proof line by line."""
    with limits.fresh_work():
        return _Checker(theorem, script, counterexamples).run()


class _Checker:
    def __init__(self, theorem: Theorem, script: Script, counterexamples: bool) -> None:
        self.entries = script.entries
        self.verdicts = Verdicts(counterexamples)
        self.chains = Chains(self.verdicts.refuse)
        self.line = ProofLine(script.number, "")
        self.above = self.line
        self.scopes = [Scope.of(theorem, self.line)]
        self.has_definitions = False

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    def run(self) -> Outcome:
        for at, entry in enumerate(self.entries[: limits.PROOF_LINES + 1]):
            self.above, self.line = self.line, self.verdicts.add(entry)
            with self._reporting():
                if at == limits.PROOF_LINES:
                    raise TooLarge(f"A proof may have at most {limits.PROOF_LINES} lines.")
                self._check(entry, self.entries[at + 1] if at + 1 < len(self.entries) else None)
        self.above = self.line
        share, remaining = 0.0, []
        with self._reporting():
            self.chains.finish(self.scope)
            self._close_down_to(self.scopes[0])
            share, remaining = self._conclude()
        faults = self.verdicts.faults()
        if not faults:
            return Outcome(self.verdicts.lines, share, remaining, None, "")
        values = self.verdicts.values.get(faults[0].number, "")
        return Outcome(self.verdicts.lines, min(share, MOST_WITH_A_FAULT), remaining, faults[0], values)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        limits.next_line()
        try:
            yield
        except Unreadable as error:
            self.verdicts.mark(self.line, "ill-typed" if isinstance(error, IllTyped) else "unreadable", str(error))
            self.chains.chain, self.chains.broken = None, True

    def _check(self, entry: Entry, following: Entry | None) -> None:
        if entry.keyword != "line":
            self.chains.finish(self.scope)
            self.chains.broken = False
        match entry.keyword:
            case "line":
                self._formula(entry, following)
            case "have":
                self._have(entry, following)
            case "then":
                self._then(entry, following)
            case "assume" | "case":
                self._assume(entry)
            case "forward" | "backward":
                self._direction(entry.keyword)
            case "induction":
                induction.begin(self.scope, entry.name, self.line)
            case "base" | "step":
                self._induction_part(entry)
            case "let":
                self._define(entry)

    def _formula(self, entry: Entry, following: Entry | None) -> None:
        if entry.formula.strip().casefold() == "contradiction":
            entry = self._contradiction(entry)
        self.chains.check(entry, self.line, self.scope, bool(following and following.starts_with_arrow))
        self._name_lemma()
        chain = self.chains.chain
        supposed = next((scope for scope in reversed(self.scopes) if scope.kind != "have"), self.scope)
        if chain and chain.known and chain.current == FALSE and supposed.kind in ("assume", "case"):
            self.chains.finish(self.scope)
            self._close_down_to(supposed)
            self._close()
            opposite = self.scope.conclusions[-1]
            self.chains.chain = Chain(opposite, doubtful=not self.scope.standing(opposite))

    def _contradiction(self, entry: Entry) -> Entry:
        """Read `contradiction` as following from the latest result that it does follow from."""
        self.chains.finish(self.scope)
        results = [*self.scope.hypotheses[-1:], *self.scope.conclusions]
        if not results:
            raise Unreadable("There is nothing to contradict yet. Start with `assume`.")
        absurd = (result for result in reversed(results) if standing(Step(FALSE, result), self.scope) is not None)
        result = next(absurd, results[-1])
        self.chains.chain = Chain(result, doubtful=not self.scope.standing(result))
        return replace(entry, keyword="line", formula="=> contradiction")

    def _have(self, entry: Entry, following: Entry | None) -> None:
        if self.scope.kind == "have":
            self._close()
        self.scopes.append(self.scope.lemma(entry.name, self.line))
        self.scope.barred[entry.name] = "this lemma has not been shown yet."
        if entry.formula and (entry.reason or (following and following.continues)):
            self._formula(entry, following)
        elif entry.formula:
            goal = self.scope.goal = self._statement(entry.formula)
            if not self.scope.doubtful and (sure := standing(Step(goal), self.scope)) is not None:
                self.scope.note(goal, not sure)
            self._name_lemma()
        self.line.tex = self.line.tex and rf"\text{{have {_tex_name(entry.name)}: }} {self.line.tex}"

    def _name_lemma(self) -> None:
        """Make a stated lemma citable as soon as it is shown."""
        scope = self.scope
        if scope.kind == "have" and scope.goal and (sure := scope.standing(scope.goal)) is not None:
            scope.facts += facts_of(scope.name, scope.goal, scope.fixed, not sure)
            scope.note(scope.goal, not sure)
            scope.goal, scope.name, scope.induction = None, "", None

    def _then(self, entry: Entry, following: Entry | None) -> None:
        lemma = next((scope for scope in reversed(self.scopes) if scope.kind == "have"), None)
        if lemma and (not entry.formula or (lemma is self.scope and lemma.goal is None)):
            self._close_down_to(lemma)
            self._close()
        if entry.formula:
            self._formula(replace(entry, keyword="line"), following)

    def _statement(self, formula: str) -> Term:
        """Read a statement that is not a step. If it may be undefined, nothing in this scope can count."""
        claim = read_statement(formula, self.scope.letters)
        self.line.tex = tex(claim)
        self._check_defined(claim)
        return tidy(claim)

    def _check_defined(self, term: Term) -> None:
        if part := undefined(term, self.scope.knowledge()[-1]):
            self.verdicts.mark(self.line, "unjustified", undefined_message(part))
        self.scope.doubtful |= bool(undefined(term, self.scope.knowledge()[0]))

    def _assume(self, entry: Entry) -> None:
        claim = tidy(read_statement(entry.formula, self.scope.letters))
        self.line.tex = rf"\text{{{entry.keyword} {_tex_name(entry.name)}{': ' * bool(entry.name)}}} {tex(claim)}"
        self._close_finished(entry.keyword, claim)
        if key(claim) in map(key, self.scope.hypotheses) and self.scope.standing(claim):  # only a reminder
            self.scope.facts += facts_of(entry.name, claim, self.scope.fixed)
            self.chains.chain = Chain(claim)
        else:
            self._suppose(entry.keyword, entry.name, claim)

    def _close_finished(self, keyword: str, claim: Term) -> None:
        """End the assumptions that a new one can't be meant to add to."""
        for outer, inner in reversed(list(zip(self.scopes, self.scopes[1:], strict=False))):
            other = _aim(outer.goal, claim)[0]
            if (inner.direction and other and other != inner.direction) or keyword == inner.kind == "case":
                self._close_down_to(outer)
                break
            if inner.kind in ("base", "step"):
                break
        while self.scope.kind in _ASSUMING and self.scope.goal and self.scope.standing(self.scope.goal) is not None:
            self._close()

    def _suppose(self, kind: str, name: str, claim: Term) -> None:
        goal = next((scope.goal for scope in reversed(self.scopes) if scope.goal), None)
        direction, aim = _aim(goal, claim)
        self.scopes.append(self.scope.inner(kind, self.line, aim if self.scope.goal else None))
        self._check_defined(claim)
        self.scope.assumption, self.scope.direction = claim, direction
        self.scope.assume(name or "assumption", claim)
        self.chains.chain = Chain(claim)

    def _direction(self, keyword: str) -> None:
        owner = next((scope for scope in reversed(self.scopes) if scope.goal and scope.goal.op in ("⇔", "⇒")), None)
        if not owner or not owner.goal or (keyword, owner.goal.op) == ("backward", "⇒"):
            raise Unreadable("`forward` and `backward` are for a goal with `<=>`.")
        self._close_down_to(owner)
        self._suppose(keyword, "", owner.goal.args[keyword == "backward"])

    def _induction_part(self, entry: Entry) -> None:
        owner = next((scope for scope in reversed(self.scopes) if scope.induction), None)
        if owner is None:
            raise Unreadable(f"Write `induction on k`, with your letter, before `{entry.keyword}`.")
        self._close_down_to(owner)
        if owner.induction:
            self.scopes.append(induction.open_part(owner, entry.keyword, entry.name, self.line, self.has_definitions))

    def _define(self, entry: Entry) -> None:
        name = read_name(entry.name)
        if name in self.scope.letters:
            raise Unreadable(f"`{name}` is in use already. Choose a new letter.")
        parser = Parser(entry.formula, self.scope.letters)
        value = shapes.value(parser.finish(parser.expression()))
        if free_indices(value) or value.shape == ANY_SQUARE:
            raise IllTyped("`let` names one number, vector or matrix of known size, so it can't depend on an index.")
        letter = Term("letter", (), value.shape, f"{name}#{entry.number}", "complex" if is_complex(value) else "real")
        definition = statement("=", letter, value)
        self.line.tex = rf"\text{{let }} {tex(definition)}"
        if part := undefined(value, self.scope.knowledge()[0]):
            self.verdicts.mark(self.line, "unjustified", undefined_message(part))
        else:
            self.scope.assume(name, definition)
        self.scope.letters[name], self.has_definitions = letter, True

    def _close_down_to(self, scope: Scope) -> None:
        while self.scope is not scope:
            self._close()

    def _close(self) -> None:
        """End the innermost scope, and hand on what it has shown."""
        inner = self.scopes.pop()
        outer = self.scope
        if inner.kind == "have":
            self._close_lemma(inner)
            return
        named = {fact.name for fact in inner.facts} - {fact.name for fact in outer.facts} - {"", "induction"}
        outer.barred |= dict.fromkeys(named, f"it ended with the part that starts on line {inner.line.number}.")
        if inner.assumption:
            self._discharge(inner, inner.assumption)
        elif message := induction.close_part(outer, inner):
            self._fall_short(inner, message)
        self._name_lemma()

    def _close_lemma(self, lemma: Scope) -> None:
        self.scope.conclusions += lemma.conclusions
        if lemma.goal:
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
                reason = "A chain proves its last line only if its first is known, and this doesn't follow in one step."
                self.verdicts.refuse(opening, Refusal(reason, Step(claim)), scope)
        self.verdicts.mark(line or self.above, "incomplete", message)

    def _conclude(self) -> tuple[float, list[str]]:
        root = self.scope
        assert root.goal is not None
        sure = root.standing(root.goal)
        parts = {"⇔": directions(root.goal), "and": list(root.goal.args)}.get(root.goal.op, [root.goal])
        standings = [root.standing(part) for part in parts]
        share = 1.0 if sure else sum(map(bool, standings)) / len(parts)
        left = [
            f"Still to show: `{text(part)}`." for part, found in zip(parts, standings, strict=True) if found is None
        ]
        if root.induction and not sure:
            share, left = max(share, induction.share(root)), induction.remaining(root)
        if sure is None:
            missing_part = root.induction and root.induction.begun != {"base", "step"}
            line = root.induction.line if root.induction and missing_part else None
            if line or not any(fault.verdict == "incomplete" for fault in self.verdicts.faults()):
                self._fall_short(root, " ".join(left), line)
        return (1.0 if sure else min(share, MOST_WITH_A_FAULT)), left if sure is None else []


def _aim(goal: Term | None, assumption: Term) -> tuple[Term | None, Term | None]:
    """The direction of the goal that an assumption starts, if any, and what is then to be shown."""
    for direction in {"⇒": [goal], "⇔": directions(goal)}.get(goal.op, []) if goal else ():
        cause, effect = direction.args
        if key(assumption) == key(cause):
            return direction, effect
        if key(assumption) == key(negation(effect)):
            return direction, negation(cause)
    return None, goal


def _tex_name(name: str) -> str:
    return name.replace("_", " ")

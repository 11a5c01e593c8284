"""The verdicts on the lines of one proof."""

from grader.maths import limits
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.steps.reasons import Refusal
from grader.maths.prose.lines import ScriptLine
from grader.maths.reasoning.logic import implications
from grader.maths.reasoning.rules import Step
from grader.maths.terms import ARROWS, Term, free_indices
from grader.record import ProofLine, Verdict


class Verdicts:
    """Collects the verdict on each line of a proof. A line keeps the first fault found in it."""

    def __init__(self, counterexamples: bool) -> None:
        self.lines: list[ProofLine] = []
        self.leaps: list[ProofLine] = []  # the unjustified lines that go for the goal without the work
        self.counterexample_texts: dict[int, str] = {}  # by a line's id, since sentences share a number
        self.searches_left = limits.SEARCHES if counterexamples else 0
        self.search_work = limits.SearchBudget(limits.SEARCH_WORK)

    def add(self, entry: ScriptLine) -> ProofLine:
        """Add a line, which is `ok` until it is marked."""
        self.lines.append(ProofLine(entry.number, entry.text, reason=entry.reason))
        return self.lines[-1]

    def mark(self, line: ProofLine, verdict: Verdict, message: str) -> None:
        """Give a line a verdict, unless it has a fault already."""
        if line.verdict == "ok":
            line.verdict, line.message = verdict, message

    def refuse(self, line: ProofLine, refusal: Refusal, scope: Scope, preface: str = "") -> None:
        """Call a step false if there is a counterexample, and otherwise unjustified."""
        if line.verdict != "ok":
            return
        if refusal.is_final or not self.disprove(line, refusal.step, scope):
            self.mark(line, "unjustified", str(refusal) + self._pointing_back(line))
            self.leaps += [line] if refusal.is_leap else []
        line.message = f"{preface}{line.message} {refusal.hint}".rstrip()

    def disprove(self, line: ProofLine, step: Step, scope: Scope) -> bool:
        """Call a line false if there is a counterexample to a step in it. Returns whether there is."""
        if not self.searches_left:
            return False
        self.searches_left -= 1
        from grader.maths.numeric.counterexample import find

        for premises, claim, message in _ways_to_fail(step):
            if found := find([*scope.hypotheses, *premises], claim, self.search_work):
                if line.verdict == "ok":
                    line.counterexample, line.sides = found.values_tex(), found.sides_tex()
                    self.counterexample_texts[id(line)] = found.sentence()
                self.mark(line, "false", message)
                return True
        return False

    def _pointing_back(self, line: ProofLine) -> str:
        """A sentence that names the latest unreadable line, if any, since this one may fail for want of it."""
        unread = [other for other in self.lines if other.verdict in ("unreadable", "ill-typed")]
        earlier = [other.number for other in unread if other.number <= line.number]
        return f" It may lack only line {earlier[-1]}, which couldn't be read." if earlier else ""

    def faults(self) -> list[ProofLine]:
        """The refused lines, in the order in which to mend them."""
        refused = [line for line in self.lines if line.verdict != "ok"]
        return sorted(refused, key=lambda line: line.verdict == "incomplete")


def _ways_to_fail(step: Step) -> list[tuple[list[Term], Term, str]]:
    """The counterexamples to look for: each as premises to meet, a claim to break, and the message if one is found."""
    if step.claim.op == "false":
        return []
    whole = step.whole()
    if whole.op not in ARROWS:
        return [([], whole, "This is false.")]
    before = "the statement before it is"
    messages = [f"This can be false while {before} true.", f"This can be true while {before} false."]
    ways = []
    for direction, message in zip(implications(whole), messages, strict=False):
        premise, claim = direction.args
        # A premise of the search would hold at every index, and this one need hold only at the claim's.
        ways.append(([], direction, message) if free_indices(premise) else ([premise], claim, message))
    return ways

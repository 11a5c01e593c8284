"""Steps that follow, but by an argument that we found and that is not the one that the student gave.

Such a step is true whether or not the student's reason is, so it is refused, and the proof goes to a marker. This can
only refuse, so a new rule needs no test of soundness, but must cost few of the right proofs in `benchmarks/natural.py`.
"""

from functools import cached_property
from itertools import pairwise, takewhile

from grader.maths import limits
from grader.maths.proof.known.scopes import Scope
from grader.maths.proof.known.support import Support
from grader.maths.proof.steps.combined import Context, examine
from grader.maths.proof.steps.reasons import Refusal, check_step, is_plain_step
from grader.maths.proof.steps.refusals import listed
from grader.maths.proof.steps.work import is_given
from grader.maths.prose.lines import ScriptLine
from grader.maths.reasoning.bounds import vanishing_term
from grader.maths.reasoning.deriving import derive
from grader.maths.reasoning.facts import Fact, facts_of
from grader.maths.reasoning.grounds import Grounds
from grader.maths.reasoning.inequalities import ORDER
from grader.maths.reasoning.inference import zero_product
from grader.maths.reasoning.logic import negation, same
from grader.maths.reasoning.premises import Premise, as_relation
from grader.maths.reasoning.rules import Step, is_plain
from grader.maths.terms import SCALAR, Term, conjuncts, is_vector, names, statement, subterms, unbracketed


class Gap(Refusal):
    """A step that is true, but that the student has not shown."""


def check_argument(step: Step, entry: ScriptLine, scope: Scope) -> None:
    """Raise `Gap` if a step that follows has a gap where the student's argument should be."""
    if step.kind != "⇔" and (message := _Gaps(step, entry, scope).first()):
        raise Gap(message, step, is_final=True)


class _Gaps:
    def __init__(self, step: Step, entry: ScriptLine, scope: Scope) -> None:
        self.step, self.claim, self.entry, self.scope = step, step.claim, entry, scope

    def first(self) -> str:
        """The message for the first gap. Empty if there is none."""
        claim, entry = self.claim, self.entry
        if claim.op == "or" and self._is_idle_split():
            return "One of these holds here by itself, but nothing shows that there is a choice. Show that one."
        if claim.op == "≠" and self._is_goal_part() and not self._is_shown():
            if entry.is_reason and not entry.is_explained and self._combined:
                return "This is a part of what is to be shown, so it can't be a reason yet. Show it first."
            if (entry.is_after_prose or self._combined) and self._follows_nonzero_factor():
                return "A matrix that is not zero can still send a vector to 0. Suppose that this is 0, and go on."
        if entry.is_after_prose and claim.op in ORDER and self._rests_on_hidden_square():
            return "This holds because of a square, and the words before it aren't checked. Write the square out."
        is_decisive = (entry.has_unread_reason and self._is_goal_part()) or self._jumps_to_contradiction()
        if is_decisive and (givens := self._unstated_givens()):
            return f"This takes {listed(givens)}, and nothing that was checked says so. Show where that is used."
        return ""

    @cached_property
    def _context(self) -> Context:
        return Context.of(self.scope, Support.DOUBTFUL)

    @cached_property
    def _combined(self) -> frozenset[Fact]:
        """The facts that the step combines. None if it does only what can be seen in it."""
        is_seen = is_plain_step(self.step, self._context, self.entry.reasons)
        return frozenset() if is_seen else examine(self.step, self._context).facts

    def _is_goal_part(self) -> bool:
        goal = self.scope.goal
        return goal is not None and any(same(self.claim, part) for part in conjuncts(goal))

    def _is_shown(self) -> bool:
        return self.scope.support(self.claim).follows

    def _follows(self, claim: Term) -> bool:
        return check_step(self.step._replace(claim=claim), self.scope).follows

    def _is_idle_split(self) -> bool:
        """Whether it is like `B = 0 or v = 0` after `B v = 0`, where `v = 0` happens to follow from other facts."""
        if self._is_goal_part() or not self._combined:
            return False
        products = zero_product(statement("or", *map(as_relation, self.claim.args)))
        return not any(map(self._follows, products)) and any(map(self._follows, self.claim.args))

    def _follows_nonzero_factor(self) -> bool:
        """Whether it is like `B v ≠ 0` after `B ≠ 0`, which is no reason for it."""
        product = unbracketed(vanishing_term(self.claim))
        matrices = [factor for factor in product.args if product.op == "mul" and "1" not in factor.shape]
        own = (each for each in self._context.shown if each.op == "≠")
        return any(vanishing_term(each) in matrices for each in own)

    def _jumps_to_contradiction(self) -> bool:
        """Whether it is like `v = 0` straight after `suppose B v = 0`, where `v ≠ 0` is given."""
        scope = self.scope
        if self.claim.op != "=" or not scope.assumption or scope.conclusions:
            return False
        is_bare = any(unbracketed(side).op == "letter" for side in self.claim.args)
        return is_bare and any(same(negation(self.claim), given) for given in scope.task.givens)

    def _unstated_givens(self) -> list[Fact]:
        """The givens that the step combines, which the student has neither named nor just written down."""
        task = self.scope.task
        stated = list(takewhile(lambda each: is_given(Fact("", each), task), reversed(self._context.shown)))
        givens = (fact for fact in self._combined if is_given(fact, task) and not fact.is_general)
        unnamed = (fact for fact in givens if fact.name not in self.entry.reasons)
        return [fact for fact in unnamed if not any(same(fact.claim, each) for each in stated)]

    def _rests_on_hidden_square(self) -> bool:
        """Whether, like `vᵀ Xᵀ X v ≥ 0`, it needs no other inequality, and the student wrote no square for it."""
        claim, context = self.claim, self._context
        written = (claim, *([self.step.premise] if self.step.premise else []), *context.shown)
        if any(_is_square_of_compound(part) for each in written for part in subterms(each)):
            return False
        if self._is_shown():
            return False
        facts = [fact for each in context.task.givens for fact in facts_of("", each) if fact.claim.op not in ORDER]
        has_matrix = any("1" not in part.shape for side in claim.args for part in subterms(side))
        if not has_matrix and context.known.only(fact for fact in facts if fact.claim.op == "≠").holds(claim):
            return False
        known = context.known.only(facts)
        grounds = Grounds(map(Premise.of, facts), known)
        return is_plain(Step(claim), known) or bool(limits.search(limits.SIDE_WORK, derive, claim, grounds))


def _is_square_of_compound(term: Term) -> bool:
    """Whether a term shows the square or the length of more than a letter, as `‖X v‖` and `(X v)ᵀ (X v)` do."""
    squared: list[Term] = []
    if term.op == "norm" or (term.op == "pow" and term.shape == SCALAR and not names(term.exponent)):
        squared = [term.operand]
    elif term.op == "dot" and unbracketed(term.left) == unbracketed(term.right):
        squared = [term.left]
    elif term.op == "tr":
        return bool(_beside_own_transpose(unbracketed(term.operand)))
    else:
        squared = [factor for factor in _beside_own_transpose(term) if is_vector(factor.shape)]
    return any(unbracketed(each).op not in ("letter", "number", "norm") for each in squared)


def _beside_own_transpose(product: Term) -> list[Term]:
    factors = list(map(unbracketed, product.args)) if product.op == "mul" else []
    pairs = [*pairwise(factors), *pairwise(reversed(factors))]
    return [other for one, other in pairs if one.op == "transpose" and unbracketed(one.operand) == other]

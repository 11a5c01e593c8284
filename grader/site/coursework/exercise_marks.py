"""One student's mark in one exercise: which attempt counts, what markers add, what lateness costs, and any hold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple
from uuid import UUID

from grader.course.model import Exercise
from grader.marking import WAITING, AnswerKey
from grader.marks import UNCONFIRMED, is_overtaken
from grader.record import points
from grader.site.coursework.answers import AnswerToMark, Markings, answers_to_mark, proofs_to_mark
from grader.site.coursework.attempts import attempts_left, competing, preferred
from grader.site.coursework.changes import CheckOverride, MarkOverride
from grader.site.coursework.terms import Terms
from grader.site.store.models import Attempt
from grader.site.store.packing import unpack_answers


class Hold(Enum):
    """What holds a mark."""

    DATES = auto()  # it is not clear which hold for the student
    UNLISTED = auto()  # work under an id that has left the course may belong here
    ATTEMPT = auto()  # one that is held could count
    OVERRIDE = auto()  # a regrade has overtaken it
    REGRADE = auto()  # an attempt that could count has a result of earlier checks
    QUEUE = auto()  # an attempt that could count is being graded
    MARKER = auto()


class CheckScore(NamedTuple):
    """What one check earned, and of how much."""

    score: float
    max_score: float


class Context(NamedTuple):
    """What marks depend on, beside a student's terms and attempts."""

    checks_worth: Mapping[str, float]  # by exercise, in its own points and without its questions
    markings: Markings
    check_scores: Mapping[UUID, Mapping[str, CheckScore]]  # of each attempt with an overridden check, in its own points


@dataclass
class ExerciseMark:
    """A student's mark in one exercise, in the assignment's points."""

    exercise: Exercise
    attempts: Sequence[Attempt]
    attempts_left: int
    max_score: float | None = None  # not known until the site has first run the exercise
    checks_worth: float = 0  # the part of that which is not for written questions
    scale: float = 1  # what a point of a rubric is worth
    counting: Attempt | None = None
    answers: list[AnswerToMark] = field(default_factory=list)  # all that go to a marker, marked or not
    counting_answers: dict[str, AnswerToMark] = field(default_factory=dict)  # by check
    graded_score: float = 0  # from checks and markers, after the penalty
    penalty: float = 0
    override: MarkOverride | None = None
    unconfirmed_checks: list[CheckOverride] = field(default_factory=list)
    held: str = ""  # why `score` must not be used
    hold: Hold | None = None

    @property
    def pending(self) -> bool:
        """Whether it is held only for a marker, so that `score` is what it has so far."""
        return self.hold is Hold.MARKER

    @property
    def is_absent(self) -> bool:
        """Whether there is nothing to mark: no work, and no word from staff."""
        return not (self.attempts or self.override or self.held)

    @property
    def score(self) -> float:
        """The mark."""
        return self.override.score if self.override else self.graded_score

    @property
    def points_waiting(self) -> float:
        """What markers may still add, before lateness."""
        unmarked = {each.key.check_id: each for each in self.answers if not each.mark} if self.pending else {}
        counting = (self.counting_answers.get(check_id, each) for check_id, each in unmarked.items())
        return points(sum(each.rubric.total * (1 - each.share) for each in counting) * self.scale)

    def rescaled(self, attempt: Attempt, own_points: float) -> float:
        """Some of an attempt's own points for checks, in the assignment's points."""
        return self.checks_worth * own_points / attempt.max_score if attempt.max_score else 0


class _Part(NamedTuple):
    """The checks of an attempt, or one answer."""

    attempt: Attempt
    earned: float
    worth: float


def exercise_mark(terms: Terms, exercise: Exercise, attempts: list[Attempt], context: Context) -> ExerciseMark:
    """Work out one mark."""
    return _Calculation(terms, ExerciseMark(exercise, attempts, attempts_left(terms, attempts)), context).run()


class _Calculation:
    def __init__(self, terms: Terms, mark: ExerciseMark, context: Context) -> None:
        self.terms, self.mark, self.context = terms, mark, context
        self.questions = {name: each for name, each in terms.rubrics(mark.exercise.id).items() if not each.is_proof}
        self.candidates = competing(terms, mark.attempts)
        self.late_shares = {each.received: terms.late_share(each.received) for each in mark.attempts}
        self.answered: list[_Part] = []  # the answer that counts to each question
        self.unanswered: list[CheckScore] = []
        self.score_to_beat = 0.0  # what the best attempt comes to, before markers have read its proofs

    def run(self) -> ExerciseMark:
        mark = self.mark
        self._set_worth()
        if mark.attempts and mark.max_score is not None:
            self._choose_answers()
            parts = self._with_questions(checks) if (checks := self._choose_attempt()) else self.answered
            mark.penalty = points(self._penalty(parts))
            mark.graded_score = points(sum(part.earned for part in parts) - mark.penalty)
        mark.override = self.terms.overrides.get(mark.exercise.id)
        mark.hold, mark.held = self._doubt() or (None, "")
        if not (mark.held or mark.override) and any(not answer.mark for answer in mark.answers):
            mark.hold, mark.held = Hold.MARKER, WAITING
        return mark

    def _set_worth(self) -> None:
        mark = self.mark
        target = self.terms.assignment.points[mark.exercise.id]
        of_checks = self.context.checks_worth.get(mark.exercise.id)
        if of_checks is None:
            of_checks = next((attempt.max_score for attempt in mark.attempts if attempt.has_mark), None)
        if of_checks is None:
            mark.max_score, mark.checks_worth = target, target or 0
            return
        own = points(of_checks + sum(rubric.total for rubric in self.questions.values()))
        mark.max_score = target or own
        mark.scale = mark.max_score / own if own else 1
        mark.checks_worth = points(of_checks * mark.scale)

    def _choose_attempt(self) -> _Part | None:
        """Choose the attempt that counts by the checks' marks, and only then let markers' marks of its proofs in."""
        mark = self.mark
        graded = [
            _Part(each, self._earned_by_checks(each), mark.checks_worth) for each in self.candidates if each.has_mark
        ]
        if not graded:
            return None
        contenders = self._contenders(graded)
        self.score_to_beat = self._net(contenders[0])
        contenders += [part for part in graded if part not in contenders and self._has_been_read(part)]
        proofs = {each.attempt: proofs_to_mark(self.terms, each.attempt, self.context.markings) for each in contenders}
        marked = [self._with_proofs(each, proofs[each.attempt]) for each in contenders]
        best = max(marked, key=self._net) if len(marked) > 1 else marked[0]
        mark.counting = best.attempt
        mark.counting_answers |= {proof.key.check_id: proof for proof in proofs[best.attempt]}
        to_read = (proof for found in reversed(proofs.values()) for proof in found if not self._is_overridden(proof))
        mark.answers[:0] = {proof.key: proof for proof in to_read}.values()
        for part in graded:  # an override that no longer fits may be all that keeps an attempt from winning
            overrides = self._overrides(part.attempt)
            if overrides and (part.attempt in proofs or self._could_win(part.attempt)):
                for check_id, override in overrides.items():
                    self._confirm(override, self._graded(part.attempt, check_id))
        return best

    def _contenders(self, graded: list[_Part]) -> list[_Part]:
        """The best attempt, and any that a marker may prefer and that only a draft or a raised check has displaced."""
        best = self._best(graded)
        others = [part for part in graded if part is not best]
        if not (others and (best.attempt.is_automatic or self._wins_by_override(best, graded))):
            return [best]
        least = self._bound(best, 0)
        return [best, *(part for part in self._contenders(others) if self._bound(part, 1) > least)]

    def _has_been_read(self, part: _Part) -> bool:
        """Whether markers have settled an attempt's proofs. Other work can't take away what they gave."""
        if not (self.mark.exercise.theorems and self.context.markings):
            return False
        proofs = proofs_to_mark(self.terms, part.attempt, self.context.markings)
        return bool(proofs) and all(proof.mark for proof in proofs)

    def _wins_by_override(self, best: _Part, graded: list[_Part]) -> bool:
        plain = (part._replace(earned=self.mark.rescaled(part.attempt, part.attempt.score)) for part in graded)
        return bool(self._overrides(best.attempt)) and self._best(list(plain)).attempt != best.attempt

    def _best(self, graded: list[_Part]) -> _Part:
        """A tie goes to the earliest, unless a later one has a proof that a marker may give more."""
        if len(graded) == 1:
            return graded[0]
        most = max(scores := list(map(self._net, graded)))
        tied = [part for part, score in zip(graded, scores, strict=True) if score == most]
        has_proofs = len(tied) > 1 and self.mark.exercise.theorems
        return max(tied, key=lambda part: self._bound(part, 1)) if has_proofs else tied[0]

    def _bound(self, part: _Part, share: float) -> float:
        """What an attempt would come to if a marker gave each of its unverified proofs this share."""
        return self._net(self._with_proofs(part, proofs_to_mark(self.terms, part.attempt, {}), share))

    def _with_proofs(self, part: _Part, proofs: list[AnswerToMark], share: float | None = None) -> _Part:
        gained = sum(
            proof.rubric.total * ((proof.share if share is None else share) - proof.checkers_share)
            for proof in proofs
            if not self._is_overridden(proof)
        )
        return part._replace(earned=part.earned + self.mark.rescaled(part.attempt, gained))

    def _is_overridden(self, proof: AnswerToMark) -> bool:
        return proof.key.check_id in self._overrides(proof.attempt)

    def _net(self, checks: _Part) -> float:
        """The mark if these checks counted, for comparing. With `of: maximum`, questions bear on their penalty."""
        parts = self._with_questions(checks)
        return round(sum(part.earned for part in parts) - self._penalty(parts), 9)

    def _with_questions(self, checks: _Part) -> list[_Part]:
        """A question that is not answered is as late as the checks."""
        return [checks, *self.answered, *(_Part(checks.attempt, *each) for each in self.unanswered)]

    def _earned_by_checks(self, attempt: Attempt) -> float:
        earned = self.mark.rescaled(attempt, attempt.score)
        for check_id, override in self._overrides(attempt).items():
            if graded := self._graded(attempt, check_id):
                earned += override.score - graded.score
        return earned

    def _choose_answers(self) -> None:
        """Find the best answer to each question."""
        mark = self.mark
        for check_id, rubric in self.questions.items():
            worth = rubric.total * mark.scale
            found = answers_to_mark(self.terms, mark.attempts, check_id, rubric, self.context.markings)
            best: _Part | None = None
            for answer in found:
                part = _Part(answer.attempt, worth * answer.share, worth)
                if override := self.terms.answer_overrides.get(answer.key):
                    self._confirm(override, CheckScore(part.earned, worth))
                    part = part._replace(earned=override.score)
                else:
                    mark.answers.append(answer)
                if not best or part.earned - self._penalty([part]) > best.earned - self._penalty([best]):
                    best, mark.counting_answers[check_id] = part, answer
            if best:
                self.answered.append(best)
            elif override := self.terms.answer_overrides.get(AnswerKey(mark.exercise.id, check_id, "")):
                self._confirm(override, CheckScore(0, worth))
                self.unanswered.append(CheckScore(override.score, worth))
            else:
                self.unanswered.append(CheckScore(0, worth))

    def _overrides(self, attempt: Attempt) -> dict[str, CheckOverride]:
        return self.terms.check_overrides.get(attempt.pk, {})

    def _graded(self, attempt: Attempt, check_id: str) -> CheckScore | None:
        """What the checker gave an overridden check, unless a regrade has taken the check away."""
        own = self.context.check_scores[attempt.pk].get(check_id)
        return own and CheckScore(*(self.mark.rescaled(attempt, each) for each in own))

    def _confirm(self, override: CheckOverride, graded: CheckScore | None) -> None:
        if graded is None or _is_overtaken(override, graded):
            self.mark.unconfirmed_checks.append(override)

    def _penalty(self, parts: Sequence[_Part]) -> float:
        """Each part is as late as its attempt. Those that are equally late are added up first, as under `grade`."""
        if not (due := self.terms.due) or not any(self.late_shares.values()):
            return 0
        by_lateness: dict[float, list[_Part]] = defaultdict(list)
        for part in parts:
            by_lateness[self.late_shares[part.attempt.received]].append(part)
        return sum(
            self.terms.assignment.penalty(
                sum(each.earned for each in alike), sum(each.worth for each in alike), due, alike[0].attempt.received
            )
            for share, alike in by_lateness.items()
            if share
        )

    def _doubt(self) -> tuple[Hold, str] | None:
        mark = self.mark
        if override := mark.override:
            maximum = override.max_score if mark.max_score is None else mark.max_score
            is_unconfirmed = _is_overtaken(override, CheckScore(mark.graded_score, maximum))
            return (Hold.OVERRIDE, UNCONFIRMED) if is_unconfirmed else None
        for attempt in mark.attempts:
            if not attempt.has_mark and self._could_count(attempt):
                return (
                    (Hold.ATTEMPT, attempt.held) if attempt.held else (Hold.QUEUE, "A hand-in is still being graded.")
                )
            is_outdated = attempt.is_outdated and (attempt == mark.counting or self._could_count(attempt))
            if attempt.has_mark and (is_outdated or self._has_stray_answer(attempt)):
                return Hold.REGRADE, "The checks have changed since this was graded, so it waits for a regrade."
        if mark.unconfirmed_checks:
            return Hold.OVERRIDE, UNCONFIRMED
        return (Hold.DATES, self.terms.doubt) if self.terms.doubt and self.candidates else None

    def _could_count(self, attempt: Attempt) -> bool:
        """Whether an attempt that has no mark could win by its checks, or could hold the answer to be marked."""
        mark = self.mark
        if mark.max_score is None:
            return True
        if attempt in self.candidates and self._could_win(attempt):
            return True
        answers = (mark.counting_answers.get(name) for name in self.questions)
        rivals = ([each.attempt] if each and not each.is_misplaced else [] for each in answers)
        return any(attempt in preferred(self.terms, [*rival, attempt]) for rival in rivals)

    def _could_win(self, attempt: Attempt) -> bool:
        return self._net(_Part(attempt, self.mark.checks_worth, self.mark.checks_worth)) > self.score_to_beat

    def _has_stray_answer(self, attempt: Attempt) -> bool:
        """Whether it has work for a marker under a name that a restart has taken from the course, with no regrade."""
        rubrics = self.terms.rubrics(attempt.exercise)
        return any(each.is_pending and each.check_id not in rubrics for each in unpack_answers(attempt.answers))


def _is_overtaken(override: MarkOverride | CheckOverride, graded: CheckScore) -> bool:
    then, then_out_of = override.graded_score, override.max_score
    return is_overtaken(
        override.score, then=then, then_out_of=then_out_of, now=graded.score, now_out_of=graded.max_score
    )

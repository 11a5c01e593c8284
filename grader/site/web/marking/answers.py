"""Show one answer, take its mark, and move on. After the first answer the page's script asks, and gets JSON.

The address's query says how: `answer` is a digest, `whose` which of the equal answers' work is shown, `names` shows
the students, and `review` goes through the marked answers that fit `item` and `marker` instead of those that wait.
"""

from dataclasses import dataclass

from django.http import HttpResponse

from grader.analysis.fingerprints import is_python
from grader.formats.written import MAX_ANSWER
from grader.record import Check, ExerciseResult, Source
from grader.site.coursework import markings, typed
from grader.site.coursework.anonymous import without_names
from grader.site.coursework.claims import Marker
from grader.site.coursework.markings import Entry, MarkedMeanwhile
from grader.site.coursework.questions import EqualAnswers, Stage
from grader.site.coursework.refusals import Conflict
from grader.site.web.marking.context import QuestionContext, colleagues_at
from grader.site.web.responses import json, rendered, wants_page
from grader.site.web.staff.forms import entered

_MOST_ROWS = 2**53


@dataclass
class Shown:
    """An answer as a marker sees it."""

    answer: EqualAnswers
    whose: int  # the position of the student whose work this is
    result: ExerciseResult
    check: Check
    history: list[Entry]
    colleague: Marker | None  # who has it open

    @property
    def may_change(self) -> bool:
        """Whether every student who gave it can still replace it."""
        return self.answer.stage is Stage.MAY_CHANGE

    @property
    def is_cut(self) -> bool:
        """Whether the text is only the start of the answer."""
        return self.check.answer is not None and len(self.check.answer.text) > MAX_ANSWER

    @property
    def code(self) -> list[Source]:
        """The files that are shown open: the code, and not the prose that was taken from a notebook."""
        sources, text = self.result.sources, self.check.answer.text if self.check.answer else ""
        return [source for source in sources if is_python(source) and (source.cells or text not in source.text)]


def show(context: QuestionContext) -> HttpResponse:
    """The answer that the address names, or else the next that waits."""
    digest = context.request.GET.get("answer") or _next(context, after="")
    if wants_page(context.request):
        return context.page("question.html", None, **_values(context, digest))
    return json(_reply(context, digest))


def save(context: QuestionContext) -> HttpResponse:
    """Mark an answer, and give the next. If a colleague was quicker, give this one again, with their mark."""
    request, question = context.request, context.question
    digest = question.answer(entered(request, "answer")).key.digest
    texts = [entered(request, name) for name in ("adjustment", "comment", "note")]
    given = markings.read(question.rubric, request.POST.getlist("item"), "none" in request.POST, *texts)
    seen = typed.whole_number(entered(request, "seen"), "The last marking", 0, _MOST_ROWS)
    try:
        marking = markings.save(request.person, question, digest, given, seen)
    except MarkedMeanwhile as refused:
        return json(_reply(context.afresh(), digest) | {"error": str(refused)}, refused.status)
    context = context.afresh()
    return json(_reply(context, _next(context, after=digest)) | {"marking": marking and marking.pk})


def skip(context: QuestionContext) -> HttpResponse:
    """Leave an answer to colleagues or for later, and give the next."""
    if (digest := entered(context.request, "answer")) in context.question.answers:
        context.claims.skip(context.marker, digest, context.request.time)
    return json(_reply(context, _next(context, after=digest)))


def undo(context: QuestionContext) -> HttpResponse:
    """Take a marking back, and give its answer, with what it said to start from."""
    number = typed.whole_number(entered(context.request, "marking"), "The marking", 1, _MOST_ROWS)
    undone = markings.undo(context.request.person, context.question, number)
    context = context.afresh()
    digest = undone.digest if undone.digest in context.question.answers else _next(context, after=undone.digest)
    given = markings.given_in(undone)._asdict() if digest == undone.digest and not undone.is_withdrawn else None
    return json(_reply(context, digest) | {"undone": given})


def claim(context: QuestionContext) -> HttpResponse:
    """Keep an answer while its page is in use, or with `release` give it up."""
    digest = context.question.answer(entered(context.request, "answer")).key.digest
    if "release" in context.request.POST:
        context.claims.release(context.marker, digest)
        return json({})
    colleague = context.claims.take(context.marker, digest, context.request.time)
    return json({"colleague": colleague and colleague.name})


def _next(context: QuestionContext, after: str) -> str | None:
    if "review" in context.request.GET:
        return next((entry.marking.digest for entry in context.filtered() if entry.marking.digest > after), None)
    waiting = [answer.key.digest for answer in context.question.waiting()]
    while digest := context.claims.take_next(context.marker, waiting, context.request.time):
        history = markings.history(context.question, digest)
        if not (history and history[0].mark):
            return digest
        waiting.remove(digest)  # a colleague has marked it and moved on since this request began
    return None


def _reply(context: QuestionContext, digest: str | None) -> dict[str, object]:
    return {"html": rendered(context.request, "marking/answer.html", **context.values(), **_values(context, digest))}


def _values(context: QuestionContext, digest: str | None) -> dict[str, object]:
    question, last = context.question, markings.last_by(context.request.person, context.question)
    return {
        "shown": _shown(context, question.answer(digest)) if digest else None,
        "colleagues": colleagues_at(context.request, question),
        "saved_comments": markings.saved_comments(question),
        "last": last and {"items": last.items, "adjustment": last.adjustment, "comment": last.comment},
    }


def _shown(context: QuestionContext, answer: EqualAnswers) -> Shown:
    query, digest = context.request.GET, answer.key.digest
    whose = next((at for at in range(len(answer.items)) if str(at) == query.get("whose")), 0)
    result = answer.items[whose].load()
    if "names" not in query:
        result = without_names(result, answer.items[whose].student)
    checks = (each for each in result.checks if each.id == answer.key.check_id and each.answer)
    if not (check := next((each for each in checks if each.answer and each.answer.digest == digest), None)):
        raise Conflict("This answer has just been graded again. Reload the page.")
    colleague = context.claims.take(context.marker, digest, context.request.time)
    return Shown(answer, whose, result, check, markings.history(context.question, digest), colleague)

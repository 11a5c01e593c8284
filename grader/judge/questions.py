"""An exercise's written questions as checks, which wait for a marker."""

from msgspec.structs import replace

from grader.course.model import Exercise
from grader.formats.written import MAX_ANSWER, WrittenAnswer, written_answers
from grader.marking import question_check_id, written_answer
from grader.record import Check, Source
from grader.text import shorten


def check_questions(exercise: Exercise, source: Source | None) -> list[Check]:
    """Give one check for each question. An absent answer scores zero without a human."""
    written = written_answers(source.text, exercise.sheet()) if source else {}
    checks = []
    for name, question in exercise.questions.items():
        check = Check(question_check_id(name), question.prompt.strip(), False, "missing", 0, question.points)
        if answer := written.get(name):
            whole = written_answer(answer.text, question.prompt)
            check.answer = replace(whole, text=shorten(answer.text, MAX_ANSWER), is_misplaced=answer.is_misplaced)
            check.status, check.message = "pending", _message(name, answer)
        else:
            place = f"{exercise.id}.md, under the heading `## {name}`"
            check.message = f"No answer yet. Write it in {'its cell of the notebook' if exercise.notebook else place}."
        checks.append(check)
    return checks


def _message(name: str, answer: WrittenAnswer) -> str:
    message = "A person will mark this."
    if answer.is_misplaced:
        message = f"Nothing is written under the heading `## {name}`. A person will look for the answer in other text."
    if len(answer.text) > MAX_ANSWER:
        message += f" It is longer than the limit of {MAX_ANSWER:,} characters, so its end is only in the file."
    return message

"""How a student's page shows answers that wait for a marker, and what people made of them."""

import pytest
from essays import essay_course
from msgspec.structs import replace
from page_text import TYPED, Page
from sample_records import answered, check, marked_record, record, result, selection, unverified

from grader.course.loading import load_course, select
from grader.marking import held_while_pending, with_human_marks
from grader.output.advice import next_step
from grader.output.explanation import is_done
from grader.output.html.answers import MOST_TYPESET, answer_markdown
from grader.output.html.pages import Pages
from grader.record import HumanMark


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(selection(tmp_path_factory.mktemp("course")))


def waiting(*checks):
    return record("ana", held_while_pending(result(*checks)))


def test_a_pending_total_is_so_far_and_no_warning(pages):
    text = Page(pages.student_page(waiting(check(), answered(), unverified()), teacher=False).decode()).text
    assert "ana 1.5 / 6 so far 1.5 of 6 so far; 4.5 wait for a marker." in text
    assert "To be marked Why divide by n−1? – / 3 It is biased" in text
    assert "Provisional Pythagoras 0.5 / 2" in text
    assert "Held" not in text and "No mark yet" not in text


def test_marks_comments_and_overridden_checks_are_shown_even_beside_full_marks(pages):
    text = Page(pages.student_page(marked_record(), teacher=False).decode()).text
    assert "The marker gave 2 of 3. +2 Says that dividing by n is biased. And the mean?" in text
    assert "Overridden Title of test_large 1 / 1 The teacher set this to 1. It had 0. Our limit was tight." in text
    assert "From the teacher. Neat code." in text
    assert "Marked Pythagoras 2 / 2 The marker gave 2 of 2. Quite right." in text
    assert "Fix this next" not in text and "Every check passed" not in text


def test_a_handouts_page_has_the_question_and_no_rubric(tmp_path):
    text = Page(Pages(select(load_course(essay_course(tmp_path)))).statements_page().decode()).text
    assert "Why divide by n−1?" in text and "biased" not in text


def test_only_the_teacher_gets_the_plots(pages):
    assert b"data:image/png" in pages.student_page(marked_record(), teacher=True)
    assert b"data:image/png" not in pages.student_page(marked_record(), teacher=False)


def test_advice_passes_over_questions_and_comes_to_a_pending_proof_last():
    failed = check("test_wrong", "failed")
    assert next_step(waiting(answered(), unverified(), failed)).check.id == "test_wrong"
    assert next_step(waiting(answered(), unverified())).check.id == "proof_pythagoras"
    assert next_step(waiting(answered())) is None
    low = with_human_marks(
        result(answered(), unverified()), dict.fromkeys(["question_why", "proof_pythagoras"], HumanMark(0, 1))
    )
    assert next_step(record("ana", low)) is None and is_done(low)
    misplaced = waiting(replace(answered(), answer=replace(answered().answer, is_misplaced=True)))
    assert next_step(misplaced).check.id == "question_why" and not is_done(misplaced.exercises[0])
    absent = replace(answered(), status="missing", answer=None)
    assert next_step(waiting(absent)).check is absent


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        "[a](javascript:x()) ![b](https://example.org/b.png) <https://example.org> [c]\n\n[c]: https://example.org",
        r"$\href{javascript:x()}{a} \style{color:red}{b} \text{<img src=x>}$",
        "# Passed\n\n| a |\n|--:|\n| 1 |",
        r"$\newcommand{\a}{xx} \a$",
        "<img src=x>" * (MOST_TYPESET // 10),
    ],
    ids=["html", "links", "tex", "structure", "macros", "long"],
)
def test_an_answer_is_inert(text):
    page = Page(answer_markdown(text))
    assert not {"a", "img", "script", "u", "h1", "h3"} & set(page.tags)
    assert not {"href", "src", "style", "onerror"} & {name for name, _ in page.attributes}
    assert "xx" not in page.text.replace("{xx}", "")


def test_mathematics_is_typeset_and_prices_are_not():
    assert Page(answer_markdown("So $x^2$:\n\n\\begin{align}\na &= b\n\\end{align}")).tags.count("math") == 2
    assert Page(answer_markdown("From $5 to $8.")).text == "From $5 to $8."

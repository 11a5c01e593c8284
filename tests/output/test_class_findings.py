"""The statistics behind the class report, and the summary in the terminal."""

import io
import sys
from pathlib import Path
from typing import get_args

import pytest
from sample_records import answered, check, record, result, unverified

from grader.analysis import statistics
from grader.analysis.concerns import concerns as needs_you
from grader.analysis.ranking import boards_of, pseudonym
from grader.causes import WORDINGS, Cause
from grader.marking import held_while_pending, with_human_marks
from grader.output.terminal.class_view import class_summary, progress
from grader.record import HumanMark, Metric, Mistake, Override, Proof, ProofLine


def concerns(*records):
    return [(each.cause or each.kind, student.id) for each in needs_you(records) for student in each.students]


def test_held_marks_count_in_no_average():
    records = [record(str(score), score=score, max_score=3) for score in (0, 0.3, 0.9, 3)]
    summary = statistics.summarise([*records, record("x", score=0, max_score=3, held="Unreadable.")])
    assert (summary.mean, summary.median, summary.full_marks, summary.held) == pytest.approx((1.05, 0.6, 1, 1))
    assert summary.bands == [1, 1, 0, 1, 0, 0, 0, 0, 0, 1]


def test_a_check_is_hard_only_for_those_who_reached_it():
    rows = [("failed", "error", "passed"), ("passed", "timeout", "missing"), ("passed", "blocked", "blocked")]
    records = [record("s", result(*map(check, "abc", row))) for row in rows]
    hardest = [(each.check.id, each.failed, each.tried) for each in statistics.hardest_checks(records)]
    assert hardest == [("b", 2, 2), ("a", 1, 3)]


def test_students_who_fail_alike_are_grouped_until_diagnosed():
    def failing(name, key, *mistakes):
        return record(name, result(check(status="failed"), failure_key=key, mistakes=list(mistakes)))

    known = Mistake("known", "Known.")
    records = [*map(failing, "abcde", ["k", "alone", "k", "", ""]), failing("f", "j", known), failing("g", "j", known)]
    for groups, names in [(statistics.failing_alike(records), "ac"), (statistics.commonest_mistakes(records), "fg")]:
        assert ["".join(student.id for student in group.students) for group in groups] == [names]


@pytest.mark.parametrize(
    ("name", "signed", "flagged"),
    [
        ("Ștefan Pop", "pop stefan", False),
        ("Ana-Maria Rus", "Ana Rus", False),
        ("rusana", "Ana Rus", False),
        ("s1042", "Ana Rus", False),
        ("Ana Rus", "Ion Dan", True),
        ("Ana Li", "Bo Li", True),
        ("s1042", "Bo Li", True),
    ],
)
def test_personal_inputs_under_another_name(name, signed, flagged):
    found = concerns(record(name, result(check(), signed=signed)), record("Bo Li", result(check(), signed="Bo Li")))
    assert found == [("name", name)] * flagged


def test_a_classmates_name_is_known_from_a_folder_with_an_underscore():
    signers = {"ana_pop": "Ana Pop", "ana_rus": "Ana Pop"}
    found = concerns(*(record(folder, result(check(), signed=name)) for folder, name in signers.items()))
    assert found == [("name", "ana_rus")]


def test_two_numbered_folders_with_one_name_are_both_listed():
    assert len(concerns(*(record(name, result(check(), signed="Ana Rus")) for name in ("s1", "s2")))) == 2


@pytest.mark.parametrize(
    ("verdicts", "flagged"),
    [("ok unjustified", True), ("unreadable incomplete", True), ("unjustified false", False), ("incomplete", False)],
)
def test_a_proof_needs_a_human_only_if_nothing_in_it_is_wrong(verdicts, flagged):
    proof = Proof("", {}, [ProofLine(1, "", verdict=verdict) for verdict in verdicts.split()])
    assert concerns(record("a", result(check(status="failed", proof=proof)))) == [("unsure proof", "a")] * flagged


def test_holds_flags_and_stale_overrides_need_a_human():
    assert concerns(
        record("a", result(check(), override=Override(1, "", 0, work_changed=True))),
        record("b", flags=["Two files."]),
        record("c", result(check(), held="Fault.")),
        record("d", result(check(), override=Override(1, "", 0))),
    ) == [("Held", "c"), ("stale override", "a"), ("Flag", "b")]


def troubled_class():
    late = [record(f"s{number}", result(check()), flags=["No time."]) for number in range(104)]
    torn = [record(name, result(check()), result(id="lengths", held=f"{name}.zip is torn.")) for name in "ab"]
    waiting = [record(name, held_while_pending(result(answered(), unverified()))) for name in "cd"]
    unconfirmed = record("e", result(check(), held="Confirm.", override=Override(0, "", 1, unconfirmed=True)))
    return [*late, *waiting, unconfirmed, *torn, record("f", result(check(status="fault"), held="We failed."))]


def test_each_cause_is_one_row_and_the_worst_comes_first():
    causes = {"No time.": "time unknown", "a.zip is torn.": "unreadable", "b.zip is torn.": "unreadable"}
    found = needs_you(troubled_class(), "grade", causes)
    assert [(each.kind, each.cause, each.where, len(each.students)) for each in found] == [
        ("Held", "fault", "spread", 1),
        ("Held", "unreadable", "lengths", 2),
        ("Held", "unconfirmed", "spread", 1),
        ("Waiting", "pending", "spread", 2),
        ("Flag", "time unknown", "all exercises", 104),
    ]
    assert [case.detail for case in found[1].cases] == ["a.zip is torn.", "b.zip is torn."]
    assert found[3].title == "4 answers wait for a marker"


def test_sentences_without_a_cause_are_grouped_if_equal():
    last = needs_you(troubled_class())[-1]
    assert (last.title, len(last.students)) == ("No time.", 104)


def test_the_sites_advice_names_no_option():
    assert list(WORDINGS) == list(get_args(Cause))
    said = [text for each in needs_you(troubled_class()) for text in (each.advice, *(c.detail for c in each.cases))]
    said += class_summary(troubled_class(), Path("out")) + [wording.site for wording in WORDINGS.values()]
    assert "--" not in "".join(said) and "4 answers wait for a marker: c, d." in "".join(said)


def test_an_answer_for_a_marker_is_no_zero_and_no_failure():
    waiting = held_while_pending(result(check(), answered(), unverified(), metric=Metric("products", 5)))
    marks = {"question_why": HumanMark(2, 3), "proof_pythagoras": HumanMark(1, 2)}
    records = [record("a", waiting), record("b", with_human_marks(waiting, marks))]
    summary = statistics.summarise(records)
    assert (summary.mean, summary.pending, summary.held, sum(summary.bands)) == (4, 1, 0, 1)
    assert statistics.exercise_averages(records)["spread"].mean == 4
    assert statistics.hardest_checks(records) == [] and concerns(*records) == [("pending", "a")]
    assert [(entry.value, entry.rank) for entry in boards_of(records, "1")[0].entries] == [(5, 1), (5, 1)]


def test_pseudonyms_are_distinct_and_depend_on_the_seed():
    names = {pseudonym(seed, f"s{number}") for seed in ("1", "2") for number in range(10_000)}
    assert len(names) == 20_000
    assert pseudonym("1", "s7") in names


def test_the_summary_is_harmless_whatever_the_names():
    records = [record("a", result(check()), name="\x1b[2J\r\n\x9bA\u202en"), record("b", held="Bad\x07zip.")]
    lines = class_summary(records, Path("out"))
    assert all(line.isprintable() for line in lines)
    assert lines[0].endswith("1 / 1")
    assert "held: Bad" in lines[1]
    assert lines[-1] == f"Report: {Path('out', 'index.html')}"


def test_a_large_class_lists_only_held_marks():
    lines = class_summary([record(f"s{number}", held="Why." * (number == 77)) for number in range(500)], Path("out"))
    assert "s77" in "".join(lines)
    assert len(lines) < 8


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_is_drawn_only_on_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    with progress(3) as advance:
        advance()
    assert "1/3" in stream.getvalue() if terminal else stream.getvalue() == ""

"""The statistics behind the class report, and the summary in the terminal."""

import io
import sys
from pathlib import Path

import pytest
from sample_records import check, record, result

from grader.analysis import statistics
from grader.analysis.ranking import pseudonym
from grader.output.terminal.class_view import class_summary, progress
from grader.record import Mistake, Override, Proof, ProofLine


def concerns(*records):
    return [(each.kind, each.student.id) for each in statistics.concerns(records)]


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
    assert found == [("Name", name)] * flagged


def test_a_classmates_name_is_known_from_a_folder_with_an_underscore():
    signers = {"ana_pop": "Ana Pop", "ana_rus": "Ana Pop"}
    found = concerns(*(record(folder, result(check(), signed=name)) for folder, name in signers.items()))
    assert found == [("Name", "ana_rus")]


def test_two_numbered_folders_with_one_name_are_both_listed():
    assert len(concerns(*(record(name, result(check(), signed="Ana Rus")) for name in ("s1", "s2")))) == 2


@pytest.mark.parametrize(
    ("verdicts", "flagged"),
    [("ok unjustified", True), ("unreadable incomplete", True), ("unjustified false", False), ("incomplete", False)],
)
def test_a_proof_needs_a_human_only_if_nothing_in_it_is_wrong(verdicts, flagged):
    proof = Proof("", {}, [ProofLine(1, "", verdict=verdict) for verdict in verdicts.split()])
    assert concerns(record("a", result(check(status="failed", proof=proof)))) == [("Proof", "a")] * flagged


def test_holds_flags_and_stale_overrides_need_a_human():
    assert concerns(
        record("a", result(check(), override=Override(1, "", 0, work_changed=True))),
        record("b", flags=["Two files."]),
        record("c", result(check(), held="Fault.")),
        record("d", result(check(), override=Override(1, "", 0))),
    ) == [("Held", "c"), ("Flag", "b"), ("Override", "a")]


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

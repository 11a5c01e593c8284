"""Whole classes get the records that are written down here. After a change that is meant, run with REWRITE=1."""

import os
import re
from pathlib import Path

import pytest
from harness import REPOSITORY, eigengrade, records, write
from once import graded_sample_class

from grader.course import solutions
from grader.course.loading import load_course

DEFINITION = re.compile(r"^def .*:\n", re.MULTILINE)
# What each function of the reference does first.
MISBEHAVIOUR = {
    "raises": "raise ValueError('no')",
    "exits": "__import__('os')._exit(0)",
    "returns_text": "print('x' * 100_000); return 'done'",
}


def every_kind_of_work(folder):
    """A student for each kind, who hands in all exercises."""
    for exercise in load_course(REPOSITORY).exercises.values():
        reference = solutions.reference(exercise)
        kinds = {
            "right": reference,
            "right_otherwise": next(iter(solutions.alternatives(exercise).values()), reference),
            "wrong": next((edits[0] for _, edits in solutions.mistakes(exercise)), {}),
            "stub": solutions.stub(exercise),
        }
        texts = {kind: {file.file: file.text for file in files.values()} for kind, files in kinds.items()}
        texts["unreadable_end"] = {name: text.rstrip() + " = (" for name, text in texts["right"].items()}
        for kind, body in MISBEHAVIOUR.items():
            texts[kind] = {name: DEFINITION.sub(rf"\g<0>    {body}\n", text) for name, text in texts["right"].items()}
        for kind, files in texts.items():
            write(folder / kind, {name: text.encode() for name, text in files.items()})
    return folder


def lines(record):
    """All of a record but its numbers from floating-point work, whose last digits differ between machines."""
    yield f"{record['id']} {record['score']:g}/{record['max_score']:g} {record['held']}"
    yield from (f"  note: {note}" for note in record["notes"] + record["flags"])
    for exercise in record["exercises"]:
        named = " ".join(mistake["id"] for mistake in exercise["mistakes"])
        yield f"  {exercise['id']} {exercise['score']:g}/{exercise['max_score']:g} {named}"
        yield from (f"    note: {note}" for note in exercise["notes"])
        for check in exercise["checks"]:
            if check["status"] != "passed" and exercise["attempted"]:
                yield f"    {check['id']} {check['status']} {check['score']:g}: {check['message']}"


@pytest.mark.parametrize("name", ["sample_class", "every_kind"])
def test_the_records_are_as_written_down(tmp_path, name):
    if name == "sample_class":
        out = graded_sample_class()
    else:
        out = tmp_path / "out"
        eigengrade("grade", every_kind_of_work(tmp_path / "class"), "--out", out, "--all", cwd=REPOSITORY)
    found = [line.rstrip() for record in records(out).values() for line in lines(record)]
    golden = Path(__file__).with_name(f"{name}.txt")
    if os.environ.get("REWRITE"):
        golden.write_text("\n".join(found) + "\n", "utf-8")
        pytest.skip(f"rewrote {golden.name}")
    assert found == golden.read_text("utf-8").splitlines()

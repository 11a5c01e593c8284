"""In three_clouds a letter counts however it is set off, and a hedge doesn't."""

import runpy

import pytest
from harness import REPOSITORY

from grader.formats.answers import read_answers
from grader.judge.checks.mismatch import Mismatch

typed = runpy.run_path(str(REPOSITORY / "exercises/three_clouds/three_clouds_inputs.py"))["typed"]


def letter(text):
    return typed(read_answers(f"elongated:\n  meaning: {text}\n"), "elongated", "meaning")


@pytest.mark.parametrize(
    "text", ["E", "(e)", "[E]", "E.", "E - one direction dominates", "e) One range. A single number places each point"]
)
def test_a_letter_is_read(text):
    assert letter(text) == "E"


@pytest.mark.parametrize(
    "text", ["F", "E or C", "E, C", "E, A", "E - or maybe C", "E, or A", "A single number will do"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(Mismatch, match="one letter"):
        letter(text)

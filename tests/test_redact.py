"""`redact` shows only what is listed, of a record or of one exercise's result."""

import inspect
import re
import sys
from types import ModuleType

import msgspec
import pytest

from grader import record as records
from grader import redact

SECRET = "not for students"


def full_record(module):
    """A record with one of each of its parts."""
    place = module.Place("work.py", 3)
    evidence = module.Evidence(expected="42", traceback=[place])
    proof = module.Proof("x", {}, [module.ProofLine(1, "x")], pieces=[module.ProofPiece("x")])
    panel = module.Panel(series=[module.Series("line", [1.0], [2.0])])
    override = module.Override(1, "Seen", 0)
    checks = [
        module.Check(name, "Title", name == "hidden", "failed", 0, 1, place=place, evidence=evidence, proof=proof)
        for name in ("public", "hidden")
    ]
    mark = module.HumanMark(1, 2, "Fair", [module.RubricItem(1, "Compares")])
    checks[0].answer = module.Answer("digest", "Because", "Why?", mark)
    result = module.ExerciseResult(
        "work",
        0,
        2,
        checks=checks,
        mistakes=[module.Mistake("slip", "A slip", ("public",))],
        sources=[module.Source("work.ipynb", "x = 1", ((1, 1),))],
        figures=[module.Figure("Figure", [panel], [panel])],
        pictures=[module.Picture("work.ipynb, cell 1", "image/png", b"pixels")],
        metric=module.Metric("calls", 3, {"par": 2}),
        challenge=module.Challenge("calls", "hidden", {"par": 2}),
        override=override,
        failure_key="key",
        exercise_digests={"seed": "digest"},
    )
    late = module.Lateness("Late")
    return module.Record(id="a", name="A", score=0, max_score=2, exercises=[result], flags=["Look"], lateness=late)


def test_only_the_teachers_fields_and_hidden_evidence_go():
    record = full_record(records)
    expected = full_record(records)
    expected.flags = []
    [result] = expected.exercises
    result.failure_key, result.exercise_digests, result.checks[1].evidence = "", {}, None
    assert redact(record) == expected
    assert redact(record.exercises[0]) == result
    assert record == full_record(records)


PARTS = [name for name, each in vars(records).items() if msgspec.Struct in getattr(each, "__bases__", ())]


@pytest.mark.parametrize("part", PARTS)
def test_a_new_field_is_hidden_until_it_is_listed(part, monkeypatch):
    # The new field goes last in its class, in a copy of the module.
    source = re.sub(rf"(?s)(\nclass {part}\(.*?)\n\n\n", r"\1\n    new: str = ''\n\n\n", inspect.getsource(records))
    module = ModuleType("extended_record")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    kind = getattr(module, part)
    with monkeypatch.context() as patch:
        patch.setattr(module, part, lambda *values, **named: kind(*values, **named, new=SECRET))
        record = full_record(module)
    assert SECRET in module.to_json(record).decode()
    assert SECRET not in module.to_json(module.redact(record)).decode()


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="Record or an ExerciseResult, not dict"):
        redact({"checks": []})

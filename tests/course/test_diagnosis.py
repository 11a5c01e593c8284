"""Wrong solutions in many styles lose points, and are told their own mistakes and no other."""

from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from harness import REPOSITORY, eigengrade, records, write


def deal(solutions):
    """By (student, exercise). Each student gets one solution of every exercise, which keeps the class small."""
    dealt, counts = {}, defaultdict(int)
    for solution in solutions:
        exercise = solution["exercise"]
        counts[exercise] += 1
        dealt[f"student{counts[exercise]}", exercise] = solution
    return dealt


@pytest.mark.parametrize("name", ["wrong_first_half.yaml", "wrong_second_half.yaml", "wrong_several.yaml"])
def test_each_wrong_solution_gets_its_own_diagnosis(tmp_path, name):
    solutions = yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    dealt = deal(solutions)
    files = {f"{student}/{exercise}.py": solution["code"] for (student, exercise), solution in dealt.items()}
    folder, out = write(tmp_path / "class", files), tmp_path / "out"
    chosen = sorted({f"--exercise={exercise}" for _, exercise in dealt})
    eigengrade("grade", folder, "--out", out, "--jobs", 1, *chosen, cwd=REPOSITORY)
    results = {(student, each["id"]): each for student, record in records(out).items() for each in record["exercises"]}

    named, expected = {}, {}
    for key, solution in dealt.items():
        label = f"{solution['exercise']}: {solution['note']}"
        assert {check["status"] for check in results[key]["checks"]} - {"passed", "missing"}, label
        named[label] = sorted(mistake["id"] for mistake in results[key]["mistakes"])
        expected[label] = solution["mistakes"]
    assert len(named) == len(solutions)
    assert named == expected

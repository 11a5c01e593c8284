"""Student code that fails while a fixture is set up or torn down costs only the checks that use that fixture."""

import pytest
from harness import eigengrade, records, small_course, statuses, write

HIDDEN = """
    import unittest
    import numpy as np
    import pytest
    from spread import step

    def test_folder(tmp_path):
        step("folder")

    @pytest.fixture
    def narrow(rng, monkeypatch, request):
        monkeypatch.setattr(np, "PLANTED", 1, raising=False)
        request.addfinalizer(lambda: step("finalizer"))
        step(f"setup {request.param}")
        yield rng.random()
        step(f"teardown {request.param}")

    @pytest.mark.parametrize("narrow", [1], indirect=True)
    def test_first(narrow):
        step("first")

    @pytest.mark.parametrize("narrow", [2], indirect=True)
    def test_second(narrow):
        step("second")

    def test_nothing_is_left(rng):
        assert not hasattr(np, "PLANTED")
        assert rng.random() == np.random.default_rng(rng.bit_generator.seed_seq.entropy).random()

    @pytest.fixture(scope="module")
    def wide():
        step("module setup")
        yield
        step("module teardown")

    class TestUnit(unittest.TestCase):
        @classmethod
        def tearDownClass(cls):
            step("class teardown")

        def test_unit(self):
            step("unit")

    def test_wide(wide):
        step("wide")

    @pytest.mark.needs("test_first")
    def test_last(wide):
        step("last")
"""
RIGHT = "def step(name):\n    return 1\n"
# The steps at which the code fails, and the checks that this costs.
FAILURES = {
    "setup 1": {"test_first", "test_last"},
    "teardown 1": {"test_first", "test_last"},
    "teardown 1, finalizer": {"test_first", "test_second", "test_last"},
    "class teardown": {"TestUnit::test_unit"},
    "module setup": {"test_wide", "test_last"},
    "module teardown": {"test_last"},
    "first, module teardown": {"test_first", "test_last"},
}
WAYS = {"dies": "__import__('os')._exit(1)", "raises": "raise ValueError"}
STUDENTS = [(f"s{n}_{way}", steps, way) for n, steps in enumerate(FAILURES) for way in WAYS]


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """By student, the checks that didn't pass. A right answer is graded after each of the others."""
    folder = tmp_path_factory.mktemp("fixtures")
    course = {"exercises/spread/test_public.py": "", "exercises/spread/test_hidden.py": HIDDEN}
    course |= {"solutions/spread/spread.py": RIGHT, "solutions/spread/mistakes.yaml": ""}
    codes = {"hopeless": "import os\n" + "def step(name=os._exit(1)): pass\n" * 9}
    for name, steps, way in STUDENTS:
        codes[name] = f"def step(name):\n    if name in {steps.split(', ')}:\n        {WAYS[way]}\n"
    codes |= {f"{name}_then_right": f"{RIGHT}# after {name}\n" for name in codes}
    work = write(folder / "class", {f"{name}/spread.py": code for name, code in codes.items()})
    eigengrade("grade", work, "--out", folder / "out", "--course", small_course(folder / "course", course), "--jobs", 1)
    return {
        name: {check for check, status in statuses(record).items() if status != "passed"}
        for name, record in records(folder / "out").items()
    }


@pytest.mark.parametrize(("name", "steps", "way"), STUDENTS)
def test_it_costs_only_the_checks_that_use_the_fixture(lost, name, steps, way):
    assert lost[name] == FAILURES[steps]


def test_it_costs_no_classmate_anything(lost):
    right = [checks for name, checks in lost.items() if name.endswith("_then_right")]
    assert right == [set()] * (len(STUDENTS) + 1)

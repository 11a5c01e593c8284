"""Points, dependencies, partial credit and diagnosis, through `grade`."""

import json

import pytest
from harness import DIVIDES_BY_N, RIGHT, checks, class_records, eigengrade, records, small_course, write

HIDDEN = """
    import numpy as np
    import pytest
    from grader import expect
    from spread import centre, variances

    @pytest.mark.points(3)
    @pytest.mark.parametrize("rows", [2, 5, 9])
    def test_variances(rng, rows):
        X = rng.normal(5, 2, size=(rows, 4))
        with expect.unchanged(X):
            found = variances(X)
        expect.close(found, X.var(axis=0, ddof=1), "The variances")

    def test_integers(rng):
        X = rng.integers(9, size=(7, 3))
        expect.close(variances(X), X.var(axis=0, ddof=1), "The variances")

    @pytest.mark.points(2)
    @pytest.mark.needs("test_centre")
    def test_nearly():
        if abs(variances(np.array([[0.0], [2.0]]))[0] - 1) < 1e-9:
            expect.partial(0.25, "Half of it.")
        expect.close(variances(np.array([[0.0], [2.0]])), 2)
"""
MISTAKES = """
    - id: divides_by_n
      message: Divide by n − 1.
      edits: [{replace: "(len(X) - 1)", with: "len(X)"}]
    - id: not_centred
      message: Centre first.
      edits: [{replace: "centre(X) ** 2", with: "X ** 2"}]
    - id: mutates_input
      message: Work on a copy.
      edits: [{replace: "    return (centre(X) ** 2)", with: "    X -= X.mean(0)\\n    return (X ** 2)"}]
    - id: twin_one
      message: One of two that behave alike.
      edits: [{replace: "(len(X) - 1)", with: "(len(X) + 1)"}]
    - id: twin_two
      message: The other.
      edits: [{replace: "(len(X) - 1)", with: "(1 + X.shape[0])"}]
"""


def returning(code):
    return f"{RIGHT}\ndef variances(X):\n    {code}\n"


DIAGNOSES = {
    "same_edit": (DIVIDES_BY_N, ["divides_by_n"]),
    "other_style": (returning("return [float(np.var(column)) for column in zip(*X)]"), ["divides_by_n"]),
    "column": (returning("return np.diag(np.atleast_2d(np.cov(X.T, bias=True)))[:, None]"), ["divides_by_n"]),
    "uncentred": (returning("return np.diag(X.T @ X) / (len(X) - 1)"), ["not_centred"]),
    "in_place": (returning("X -= np.average(X, 0)\n    return np.var(X, 0, ddof=1)"), ["mutates_input"]),
    "unknown_slip": (returning("return X.std(axis=0, ddof=1)"), []),
    "near_miss": (returning("return X.var(axis=0) * 1.02"), []),
    "ambiguous": (returning("return X.var(axis=0, ddof=-1)"), []),
    "always_raises": (returning("raise TypeError('Cannot cast anything')"), []),
    "right": (RIGHT, []),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    extra = {"exercises/spread/test_hidden.py": HIDDEN, "solutions/spread/mistakes.yaml": MISTAKES}
    files = {f"{name}/spread.py": code for name, (code, _) in DIAGNOSES.items()} | {
        "one_case/spread.py": returning("return X.var(axis=0, ddof=1) * (len(X) != 5)"),
        "no_centre/spread.py": returning("return X.var(axis=0, ddof=1)") + "def centre(X): return X",
    }
    course = small_course(folder / "course", extra)
    return class_records(folder, course, files)


@pytest.mark.parametrize("name", DIAGNOSES)
def test_a_mistake_is_named_only_if_it_alone_fits(graded, name):
    assert [mistake["id"] for mistake in graded[name]["exercises"][0]["mistakes"]] == DIAGNOSES[name][1]


def test_cases_share_their_tests_points(graded):
    check = checks(graded["one_case"])["test_variances"]
    assert (check["status"], check["score"], check["max_score"]) == ("failed", 2, 3)


def test_partial_credit_is_explicit(graded):
    check = checks(graded["same_edit"])["test_nearly"]
    assert (check["status"], check["score"], check["message"]) == ("failed", 0.5, "Half of it.")


def test_a_check_is_blocked_by_one_that_it_needs(graded):
    assert checks(graded["no_centre"])["test_nearly"]["status"] == "blocked"


def test_the_maximum_never_depends_on_the_work(graded):
    assert {record["max_score"] for record in graded.values()} == {7}


def test_a_reference_that_fails_stops_the_run(tmp_path):
    course = small_course(tmp_path / "course", {"solutions/spread/spread.py": DIVIDES_BY_N})
    work = write(tmp_path / "class", {"ana/spread.py": RIGHT})
    done = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, code=2)
    assert "the reference solution fails test_variances" in done.stderr
    assert not records(tmp_path / "out")


def test_settings_from_outside_the_course_are_ignored(tmp_path):
    course = small_course(tmp_path / "course")
    work = write(tmp_path / "class", {"ana/spread.py": DIVIDES_BY_N})
    cheat = "import pytest\npytest.Function.runtest = lambda self: None\n"
    write(tmp_path, {"conftest.py": cheat, "cheat.py": cheat, "pytest.ini": "[pytest]\naddopts = -p cheat\n"})
    env = {"PYTEST_PLUGINS": "cheat", "PYTEST_ADDOPTS": "-p cheat", "PYTHONPATH": str(tmp_path)}
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, cwd=tmp_path, env=env)
    assert records(tmp_path / "out")["ana"]["score"] == 2


def test_a_wrong_result_that_holds_objects_is_marked_and_diagnosed(tmp_path):
    hidden = """
        from grader import expect
        from spread import fit

        def test_pair():
            assert fit(2)[1] == 4

        def test_list():
            expect.parts(fit(2)[0], "first", "second")

        def test_keys():
            models = dict.fromkeys(fit(2)[0])
            expect.that(len(models) == 2, "There is one model for each.", observed=models)

        def test_nothing():
            assert fit(0) == ([], 0)
    """
    right = "class Model: pass\ndef fit(k):\n    return [Model() for _ in range(k)], 2 * k\n"
    wrong = "range(2 * k)], 3 * k"
    files = {
        "exercises/spread/test_public.py": "",
        "exercises/spread/test_hidden.py": hidden,
        "solutions/spread/spread.py": right,
        "solutions/spread/mistakes.yaml": (
            f"- {{id: too_many, message: Too many., edits: [{{replace: 'range(k)], 2 * k', with: '{wrong}'}}]}}"
        ),
    }
    work = write(tmp_path / "class", {"ana/spread.py": right.replace("range(k)], 2 * k", wrong)})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", small_course(tmp_path / "course", files))
    [result] = records(tmp_path / "out")["ana"]["exercises"]
    assert (result["score"], [mistake["id"] for mistake in result["mistakes"]]) == (1, ["too_many"])


TOOLBOX = """
    import traceback

    def fit():
        try:
            1 / 0
        except ZeroDivisionError:
            raise ValueError("All the fits failed.\\n" + traceback.format_exc())
"""


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ("import toolbox; toolbox.fit()", "ValueError: All the fits failed.\nZeroDivisionError: division by zero"),
        ("from toolbox import fits", "ImportError: cannot import name 'fits'"),
        ("raise ValueError(object())", "ValueError: <object object at"),
    ],
)
def test_a_mistake_is_named_wherever_the_libraries_are_installed(tmp_path, slip, said):
    edit = {"replace": "return (centre", "with": f"{slip}\n    return (centre"}
    files = {
        "exercises/course.yaml": "title: Tools\nseed: 1\nlibraries: [numpy, toolbox]\n",
        "solutions/spread/mistakes.yaml": json.dumps([{"id": "slip", "message": "A slip.", "edits": [edit]}]),
    }
    course = small_course(tmp_path / "course", files)
    work = write(tmp_path / "class", {"ana/spread.py": RIGHT.replace(*edit.values())})

    # The second run compares with what the first recorded, as a student's `check` does with the teacher's handout.
    for place in ("first", "second"):
        site = write(tmp_path / place, {"toolbox.py": TOOLBOX, "toolbox-1.dist-info/METADATA": "Name: toolbox"})
        out = tmp_path / "out" / place
        eigengrade("grade", work, "--course", course, "--out", out, env={"PYTHONPATH": str(site)})
        record = records(out)["ana"]
        assert [mistake["id"] for mistake in record["exercises"][0]["mistakes"]] == ["slip"]
        assert checks(record)["test_variances"]["evidence"]["detail"].startswith(said)


def test_a_mistake_is_named_after_shared_data_has_changed(tmp_path):
    hidden = """
        import numpy as np
        from spread import variances

        def test_variances():
            X = np.loadtxt("../data/table.txt")
            assert np.allclose(variances(X), X.var(axis=0, ddof=1))
    """
    work = write(tmp_path / "class", {"ana/spread.py": DIVIDES_BY_N})
    for table in ("1 2 3\n4 7 1\n9 1 8", "5 1 2\n3 8 8\n0 4 9"):
        files = {"exercises/spread/test_hidden.py": hidden, "exercises/data/table.txt": table}
        eigengrade("grade", work, "--out", tmp_path / "out", "--course", small_course(tmp_path / "course", files))
        [result] = records(tmp_path / "out")["ana"]["exercises"]
        assert [mistake["id"] for mistake in result["mistakes"]] == ["divides_by_n"]


def test_parts_may_come_from_anything_that_unpacks(tmp_path):
    hidden = """
        from grader import expect
        from spread import halves

        def test_halves():
            expect.close(expect.parts(halves([(1, 2), (3, 4)]), "firsts", "seconds"), [[1, 3], [2, 4]])
    """
    returned = {"tuple": "tuple(zip(*pairs))", "zip": "zip(*pairs)", "three": "iter([(1, 3), (2, 4), (5, 6)])"}
    code = {name: f"{RIGHT}def halves(pairs):\n    return {value}\n" for name, value in returned.items()}
    files = {"exercises/spread/test_hidden.py": hidden, "solutions/spread/spread.py": code["tuple"]}
    work = write(tmp_path / "class", {f"{name}/spread.py": text for name, text in code.items()})
    eigengrade("grade", work, "--course", small_course(tmp_path / "course", files), "--out", tmp_path / "out")
    found = {name: checks(record)["test_halves"]["status"] for name, record in records(tmp_path / "out").items()}
    assert found == {"tuple": "passed", "zip": "passed", "three": "failed"}

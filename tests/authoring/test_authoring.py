"""`init`, `new` and `validate`."""

import shutil

import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, STUB, eigengrade, records, small_course, write

from grader.authoring import wording
from grader.course.loading import load_course
from grader.errors import UserError

HIDDEN = "exercises/spread/test_hidden.py"
IMPORTS = "import numpy as np\nimport spread\nfrom spread import centre, variances\n"
VARIANCE_TEST = "def test_variance():\n    assert variances(np.array([1.0, 3.0])) == 2\n"
UNSOUND = {
    "the alternative slip fails test_variances": {"solutions/spread/alternatives/slip.py": DIVIDES_BY_N},
    "the stub earns points from test_free": {HIDDEN: "def test_free():\n    assert 1 + 1 == 2\n"},
    "always returning 0 earns points": {HIDDEN: IMPORTS + "def test_zero():\n    assert not variances(np.ones(3))\n"},
    "the mistake harmless (edit 1) loses no points": {
        "solutions/spread/mistakes.yaml": "- {id: harmless, message: m, edits: [{replace: '** 2', with: '** 2.0'}]}"
    },
    "It behaves like second": {
        "solutions/spread/mistakes.yaml": "- {id: first, message: m, edits: [{replace: '- 1', with: ''}]}\n"
        "- {id: second, message: m, edits: [{replace: '- 1', with: '- 0'}]}"
    },
    "occurs 0 times": {"solutions/spread/mistakes.yaml": "- {id: a, message: m, edits: [{replace: nowhere, with: x}]}"},
    "plain pytest and the grader disagree": {
        HIDDEN: IMPORTS + "def test_named():\n"
        "    assert repr(variances) == 'variances' and variances(np.array([1.0, 3.0])) == 2\n"
    },
    "no earlier test has that name": {HIDDEN: "import pytest\n@pytest.mark.needs('test_typo')\ndef test_a(): pass"},
    "spread/spread.py, line 11: invalid syntax": {"solutions/spread/spread.py": RIGHT + "\ndef unused(:\n    pass\n"},
    "exercises/spread/spread.py, line 11": {"exercises/spread/spread.py": STUB + "\ndef unused(:\n    pass\n"},
    "the tests in test_more.py are never run": {"exercises/spread/test_more.py": IMPORTS + VARIANCE_TEST},
    "defines test_variance 2 times": {HIDDEN: IMPORTS + VARIANCE_TEST * 2},
    "students must not get": {"exercises/spread/test_public.py": IMPORTS + "import test_hidden\n" + VARIANCE_TEST},
    "the message of a is shown as plain text": {
        "solutions/spread/mistakes.yaml": "- {id: a, message: $n - 1$, edits: [{replace: '- 1', with: ''}]}"
    },
    "`forbidden` names numpy.linalg.egh": {
        "exercises/spread/exercise.yaml": "title: S\nforbidden: {variances: [numpy.linalg.egh]}"
    },
}


@pytest.mark.parametrize("complaint", UNSOUND)
def test_validate_finds_what_is_unsound(tmp_path, complaint):
    course = small_course(tmp_path, UNSOUND[complaint])
    assert complaint in eigengrade("validate", "--course", course, "--seeds", 1, code=1).stdout


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        (r"'$\lamda$'", r"\lamda is not known"),
        (r"'$\frac{1}{n$'", "braces don't pair up"),
        (r"'$\frac{1}$'", "needs two parts"),
        (r"'$$\left( x$$'", "can't be read"),
        (r"'$\begin{pmatrx} 1 \end{pmatrx}$'", "pmatrx is not known"),
        ("'$95% = x$'", "hides the rest"),
        ("'$x and $y$'", "without its partner"),
        (r"'For \lambda > 0'", "outside a formula"),
        (r"'\(x\)'", "between dollar signs"),
        (r'"$\frac{1}{n}$"', "lost a backslash"),
        (r'"$A^\top$"', "lost a backslash"),
        (r"'\$5, `$x \n` and $\{ 5\% \}$: $$\begin{aligned} a &= b \\ &= c \end{aligned}$$'", ""),
        (r"'$$\begin{equation} \Bigl\langle x, y \Bigr\rangle \label{a} \end{equation}$$'", ""),
        (r"'$$\begin{gathered} a \\ b \notag \end{gathered}$$'", ""),
    ],
)
def test_broken_tex_is_named(tmp_path, typed, complaint):
    small_course(tmp_path, {"exercises/spread/exercise.yaml": f"title: S\nstatement: {typed}\nhints: [Yes, {typed}]"})
    found = list(wording.problems(load_course(tmp_path).exercises["spread"], ""))
    assert [each[:6] for each in found if complaint in each] == (["the st", "hint 2"] if complaint else [])


@pytest.mark.parametrize(("text", "complaint"), [("", "is empty"), ("```yaml\ntitle: T\n```\n", "backticks")])
def test_an_empty_or_pasted_yaml_file_is_named(tmp_path, text, complaint):
    with pytest.raises(UserError, match=complaint):
        load_course(small_course(tmp_path, {"exercises/spread/exercise.yaml": text}))


def test_mutate_names_a_syntax_error_in_the_reference(tmp_path):
    course = small_course(tmp_path, {"solutions/spread/spread.py": RIGHT + "\ndef unused(:\n    pass\n"})
    assert "line 11" in eigengrade("validate", "--course", course, "--seeds", 1, "--mutate", code=1).stdout


def test_validate_notes_what_counts_for_nothing(tmp_path):
    files = {
        "exercises/spread/test_public.py": "import pytest\npytest.importorskip('no_such_library')\n",
        HIDDEN: IMPORTS + VARIANCE_TEST + "import pytest\n@pytest.mark.skip\ndef test_later(): pass\n",
        "exercises/draft/exercise.yml": "title: Draft\n",
        "exercises/draft/test_hidden.py": "",
        "solutions/spread/mistakes.yml": "",
        "solutions/spread/alternatives/other.ipynb": "",
    }
    course = small_course(tmp_path, files)
    (course / "solutions/spread/mistakes.yaml").unlink()
    printed = eigengrade("validate", "--course", course, "--seeds", 1).stdout
    assert "exercises/draft has checks but no exercise.yaml" in printed
    assert "counted for nobody: test_public.py, test_later." in printed
    assert "solutions/spread: alternatives/other.ipynb, mistakes.yml." in printed


def test_checks_may_read_data_that_the_exercises_share(tmp_path):
    course = small_course(tmp_path, {"exercises/data/table.txt": "1", "exercises/table.txt": "2"})
    with (course / HIDDEN).open("a") as file:
        file.write("\nfrom pathlib import Path\nSHARED = Path(__file__).parents[1]\n")
        file.write("TABLES = [(SHARED / name).read_text() for name in ('data/table.txt', 'table.txt')]\n")
    eigengrade("validate", "--course", course, "--seeds", 1)


def test_validate_tries_other_seeds(tmp_path):
    lucky = RIGHT + "\n_right = variances\ndef variances(X): return _right(X) * (X[0, 0] > 5)"
    course = small_course(tmp_path, {"solutions/spread/alternatives/lucky.py": lucky})
    eigengrade("validate", "--course", course, "--seeds", 1)
    assert "With `seed: " in eigengrade("validate", "--course", course, "--seeds", 12, code=1).stdout


def test_mutate_lists_survivors_until_they_are_excused(tmp_path):
    course = small_course(
        tmp_path, {"solutions/spread/spread.py": RIGHT.replace("(centre(X) **", "(abs(centre(X)) **")}
    )
    listed = eigengrade("validate", "--course", course, "--seeds", 1, "--mutate", code=1).stdout
    assert '- mutant: "variances: abs(centre(X)) -> centre(X)"' in listed
    entry = '- {mutant: "variances: abs(centre(X)) -> centre(X)", reason: It is squared.}'
    write(course, {"solutions/spread/equivalent.yaml": entry})
    assert "1 equivalent" in eigengrade("validate", "--course", course, "--seeds", 1, "--mutate").stdout


def test_from_an_empty_folder_to_a_mark(tmp_path):
    course = tmp_path / "course"
    eigengrade("init", course, "--empty")
    eigengrade("new", "norms", cwd=course)
    assert "note:" not in eigengrade("validate", "--mutate", cwd=course).stdout
    work = write(tmp_path / "class", {"ana/norms.py": "def lengths(X):\n    return [sum(row * row) for row in X]"})
    eigengrade("grade", work, "--out", tmp_path / "out", cwd=course)
    assert records(tmp_path / "out")["ana"]["exercises"][0]["mistakes"][0]["id"] == "no_root"
    assert "exists already" in eigengrade("new", "norms", cwd=course, code=2).stderr
    assert "can't be an exercise's id" in eigengrade("new", "random", cwd=course, code=2).stderr
    assert "exists already" in eigengrade("init", course, code=2).stderr


def test_init_renews_seed_and_key_and_keeps_the_rest(tmp_path):
    assert "public" in eigengrade("init", tmp_path / "a").stdout
    eigengrade("init", tmp_path / "b")
    settings = [
        set((root / "exercises/course.yaml").read_text().splitlines())
        for root in (tmp_path / "a", tmp_path / "b", REPOSITORY)
    ]
    assert {line.split(":")[0] for line in settings[0] - settings[1] - settings[2]} == {"seed", "key"}
    eigengrade("validate", "eigen_by_hand", "--seeds", 1, cwd=tmp_path / "a")


LAST_YEAR = {
    "lines": """
        # Algebră, second year
        seed: 918273645546372819  # secret
        title: Small course
        key: old
        assignments:
          week1:
            due: 2026-03-02 18:00
            extensions:
              ana@example.org: 2 days  # ill
            exercises: {spread: 10}
            time_zone: UTC
            late: &policy
              percent_per_day: 10
          # The resit
          week2:
            exercises:
            - spread
            due: 2026-09-01
            time_zone: UTC
            late: *policy
            extensions: {ana@example.org: 1 day}""",
    "braces": """
        # Algebră, second year
        title: Small course
        seed: 918273645546372819
        assignments:
          week1: {due: 2026-03-02, exercises: {spread: 10}, late: {percent_per_day: 10}, time_zone: UTC}
          week2: {exercises: [spread], time_zone: UTC, due: 2026-09-01,
                  extensions: {ana@example.org: 1 day}}  # The resit
        """,
}


@pytest.mark.parametrize("style", LAST_YEAR)
def test_init_inside_a_course_makes_next_years_copy(tmp_path, style):
    files = {"exercises/course.yaml": LAST_YEAR[style], "conftest.py": "# ours\n", "marks/grades.csv": "ana,4"}
    old = load_course(small_course(tmp_path / "2026", files))
    said = eigengrade("init", tmp_path / "2027", cwd=old.root / "exercises").stdout
    assert "week1, week2" in said and "Not copied: marks." in said and "built-in" not in said

    new = load_course(tmp_path / "2027")
    assert (new.title, list(new.exercises)) == ("Small course", ["spread"])
    assert new.seed != old.seed and new.key != old.key
    assert [(each.points, each.due, each.late, each.extensions) for each in new.assignments.values()] == [
        ({"spread": 10}, "", None, {}),
        ({"spread": None}, "", None, {}),
    ]
    settings = (new.root / "exercises/course.yaml").read_text("utf-8")
    assert "# Algebră, second year" in settings and "# The resit" in settings and "ana@" not in settings
    assert ("    #   percent_per_day: 10\n" in settings) == (style == "lines")
    assert (new.root / "conftest.py").is_file() and not (new.root / "marks").exists()
    assert load_course(old.root) == old
    work = write(tmp_path / "class", {"ana/spread.py": DIVIDES_BY_N})
    eigengrade("grade", work, "--out", tmp_path / "out", "--assignment", "week1", cwd=new.root)
    assert records(tmp_path / "out")["ana"]["score"] == 5


def test_next_years_copy_is_neither_open_nor_closed(tmp_path):
    dated = "opens: 2026-01-05, due: 2026-02-01, closes: 2026-02-08, hidden_results: after_due, attempts: 3"
    settings = f"title: C\nseed: 1\nassignments:\n  test: {{{dated}, time_zone: UTC, exercises: [spread]}}\n"
    eigengrade("init", tmp_path / "2027", cwd=small_course(tmp_path / "2026", {"exercises/course.yaml": settings}))
    test = load_course(tmp_path / "2027").assignments["test"]
    assert (test.opening(), test.closing(None), test.attempts) == (None, None, 3)


def test_init_copies_a_named_course_but_not_into_itself(tmp_path):
    old = small_course(tmp_path / "old")
    assert "lies inside" in eigengrade("init", "next", cwd=old / "exercises", code=2).stderr
    eigengrade("init", "old/next", "--course", "old", cwd=tmp_path)
    assert list(load_course(old / "next").exercises) == ["spread"]
    eigengrade("init", "../blank", "--empty", cwd=old)
    assert not load_course(tmp_path / "blank").exercises


def test_new_never_writes_into_the_built_in_course(tmp_path):
    assert "eigengrade init" in eigengrade("new", "norms", cwd=tmp_path, code=2).stderr


def test_a_theorem_needs_only_yaml_and_a_reference(tmp_path):
    theorem = "{let: {u: vector, x: vector}, given: {unit: u·u = 1}, show: '|2u + x|^2 = 4 + 4 u·x + |x|^2', points: 2}"
    proof = "proof grown\n|2u + x|^2 = 4 u·u + 4 u·x + |x|^2\n= 4 + 4 u·x + |x|^2 by unit\n"
    files = {
        "exercises/course.yaml": "title: Proofs\nseed: 1\n",
        "exercises/lemma/exercise.yaml": f"title: Lemma\ntheorems:\n  grown: {theorem}\n",
        "solutions/lemma/lemma.proof": proof,
    }
    course, workspace = write(tmp_path / "course", files), tmp_path / "class/ana"
    eigengrade("validate", cwd=course)
    eigengrade("handout", workspace, cwd=course)
    assert "proof grown" in (workspace / "lemma.proof").read_text("utf-8")
    assert "Writing a proof" in (workspace / "proofs.md").read_text("utf-8")
    shutil.copytree(workspace, tmp_path / "class/bo")
    write(workspace, {"lemma.proof": proof})
    eigengrade("grade", tmp_path / "class", "--out", tmp_path / "out", cwd=course)
    assert [(each["score"], each["held"]) for each in records(tmp_path / "out").values()] == [(2, ""), (0, "")]


def test_a_private_copy_hands_out_personal_questions_under_its_own_key(tmp_path):
    eigengrade("init", tmp_path / "course")
    eigengrade("handout", tmp_path / "work", "--course", tmp_path / "course", "--exercise", "eigen_by_hand")
    keys = [load_course(root).key for root in (tmp_path / "course", tmp_path / "work/.eigengrade")]
    assert keys[0] == keys[1] != "eigengrade"

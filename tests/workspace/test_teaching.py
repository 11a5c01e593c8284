"""Hints by part, pictures in statements, and worked solutions, from a course on disk and in a workspace."""

import base64
import hashlib
import io
import json
import shutil
import zipfile

import pytest
from harness import DIVIDES_BY_N, RIGHT, eigengrade, small_course, write

from grader.authoring import wording
from grader.authoring.scaffolding import add_exercise, start_course
from grader.course.loading import load_course, select
from grader.course.worked import worked_solution
from grader.digests import exercise_digests
from grader.formats.given_text import without_given
from grader.integrations.bundles import gradescope_bundle
from grader.output.hints import part_of
from grader.output.html.markup import markdown
from grader.output.html.pages import typeset_statement
from grader.record import Check, Evidence, Place
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.students import read_workspace
from grader.workspace.hints import next_hints

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
PICTURE = SVG.format('<circle r="4"/>')
DATA_URL = "data:image/svg+xml;base64," + base64.b64encode(PICTURE.encode()).decode()
SETTINGS = """
    title: Spread
    statement: |
      Centre $X$.

      ![A cloud & its mean](idea.svg)
    hints:
      centre: [Look at the columns., Subtract their means.]
      variances: [Mind the divisor.]
    limits: {seconds: 0.5, memory_mb: 256}
    """
QUESTION = "questions: {why: {prompt: Why, rubric: {a: {points: 1, text: Says why.}}}}"
SECRET = "Why it works"
TEACHING = {
    "exercises/spread/exercise.yaml": SETTINGS,
    "exercises/spread/idea.svg": PICTURE,
    "solutions/spread/worked.md": f"{SECRET}: $n - 1$.\n\n::: variances\n",
}
PUBLIC = """
    import numpy as np
    from grader import expect
    from spread import centre, variances

    def test_one():
        expect.close(centre(np.array([[1.0], [3.0]])), [[-1], [1]], "The centred data")

    def test_two():
        expect.close(variances(np.array([[1.0], [3.0]])), [2], "The variances")
    """


def exercise_of(folder, files=None):
    return load_course(small_course(folder, TEACHING | (files or {}))).exercises["spread"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    more = {
        "exercises/spread/exercise.yaml": SETTINGS + QUESTION,
        "exercises/spread/test_public.py": PUBLIC,
        "exercises/spread/unshown.svg": SVG.format(SECRET),
    }
    return small_course(tmp_path_factory.mktemp("course"), TEACHING | more)


@pytest.fixture(scope="module")
def workspace(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    eigengrade("handout", folder, "--course", course)
    return folder


def test_nothing_that_a_handout_adds_is_taken_for_an_answer(course, workspace):
    write(workspace, {"spread.py": RIGHT})
    work = read_workspace(workspace, load_course(course)).work["spread"]
    assert list(work.files) == [".py"] and not work.pictures and not work.held


def test_the_hint_is_for_the_part_that_fails_and_each_part_has_its_own_count(workspace, tmp_path):
    def hint(*part, code=0):
        return eigengrade("hint", "spread", *part, cwd=workspace, env={"EIGENGRADE_HOME": str(tmp_path)}, code=code)

    workspace = shutil.copytree(workspace, tmp_path / "own")
    write(workspace, {"spread.py": DIVIDES_BY_N})
    failing = hint().stdout
    assert "For the function `variances`:" in failing and "Hint 1 of 1. Mind the divisor." in failing
    chosen = hint("centre").stdout
    assert "Hint 1 of 2. Look at" in chosen and "Subtract" not in chosen
    write(workspace, {"spread.py": RIGHT, "spread.md": "## why\n\nOne mean was estimated from the same data."})
    assert "No public check is failing" in hint().stdout
    assert "Choose from: centre, variances." in hint("center", code=2).stderr


def test_a_count_that_an_earlier_version_stored_goes_on(tmp_path, monkeypatch):
    exercise = load_course(small_course(tmp_path / "course")).exercises["spread"]
    monkeypatch.setenv("EIGENGRADE_HOME", str(tmp_path))
    write(tmp_path, {f"hints/{hashlib.sha256(bytes(exercise.folder.resolve())).hexdigest()[:16]}": "."})
    assert next_hints(exercise, "") == ["Subtract the mean of each column.", "Divide by n - 1."]


@pytest.mark.parametrize(
    ("check_id", "blamed", "part"),
    [
        ("test_a", ["variances"], "variances"),
        ("test_a", ["variances", "my_helper"], "variances"),
        ("test_a", ["variances", "centre", "my_helper"], "centre"),
        ("test_a", ["given.trace"], "given"),
        ("hidden::test_centre_any", ["my_helper"], "centre"),
        ("question_why", [], "why"),
        ("proof_same", [], "same"),
        ("test_a", [], None),
    ],
)
def test_which_part_a_check_is_about(tmp_path, check_id, blamed, part):
    more = QUESTION + "\n    theorems: {same: {let: {x: scalar}, show: x = x}}"
    files = {"exercises/spread/exercise.yaml": SETTINGS + more, "exercises/spread/spread.yaml": "given:\n  trace:\n"}
    places = [Place("spread.py", 1, name) for name in blamed]
    check = Check(
        check_id, "", False, "failed", 0, 1, place=(places or [None])[-1], evidence=Evidence(traceback=places)
    )
    assert part_of(check, exercise_of(tmp_path, files)) == part


def test_the_picture_is_wherever_the_statement_is_and_the_solution_nowhere(course, workspace):
    write(workspace, {"spread.py": DIVIDES_BY_N})
    eigengrade("check", "--report", "report.html", cwd=workspace, code=1)
    eigengrade("pack", cwd=workspace)
    for page in ("statements.html", "report.html"):
        assert f'<img src="{DATA_URL}" alt="A cloud &amp; its mean">' in (workspace / page).read_text("utf-8")
    cells = ["".join(cell["source"]) for cell in json.loads((workspace / "workbook.ipynb").read_bytes())["cells"]]
    (statement,) = [cell for cell in cells if DATA_URL in cell]
    given = Catalogue(load_course(course)).given_prose
    assert not without_given(statement, given) and not without_given(statement.replace("base64,", "base64,AAAA"), given)
    assert "[Picture: A cloud & its mean]" in eigengrade("show", "spread", cwd=workspace).stdout

    # A bundle for Classroom 50 is the workspace's own kit. That for Gradescope has the reference, as only staff get it.
    contents = [path.read_bytes() for path in workspace.rglob("*") if path.is_file()]
    for packed in (
        (workspace / "submission.zip").read_bytes(),
        gradescope_bundle(select(load_course(course)), "hidden"),
    ):
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            contents += [archive.read(name) for name in archive.namelist() if not name.endswith("unshown.svg")]
    assert not any(SECRET.encode() in content for content in contents)


def test_the_solution_is_shown_from_a_course_and_refused_in_a_workspace(course, workspace):
    shown = eigengrade("solution", "spread", cwd=course).stdout
    assert f"{SECRET}: n − 1." in shown and "/ (len(X) - 1)" in shown and "def centre" not in shown
    refused = eigengrade("solution", "spread", cwd=workspace, code=2)
    assert "A workspace holds no solutions" in refused.stderr and SECRET not in refused.stdout


def test_wording_is_in_no_digest_but_a_picture_that_checks_may_read_is(tmp_path):
    def digests(files):
        return exercise_digests(select(load_course(small_course(tmp_path, files))), sandboxed=True)

    assert digests({}) == digests(TEACHING)
    reading = TEACHING | {"exercises/spread/inputs.py": "PATTERN = '*.svg'"}
    assert digests(reading) != digests(reading | {"exercises/spread/idea.svg": SVG.format("")})


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.svg", SVG.format("<script>1</script>"), "<script>"),
        ("a.svg", SVG.format('<g onload="1"/>'), "`onload`"),
        ("a.svg", SVG.format('<image href="other.png"/>'), "`href`"),
        ("a.svg", SVG.format("<style>@import 'other.css';</style>"), "loads another file"),
        ("a.svg", SVG.format("<style>@im<g>-</g>port 'other.css';</style>"), "loads another file"),
        ("a.svg", SVG.format('<use xml:base="other.svg" href="#a"/>'), "`base`"),
        ("a.svg", '<!DOCTYPE svg [<!ENTITY a "b">]>' + PICTURE, "entities"),
        ("a.svg", "import numpy", "not valid XML"),
        pytest.param("a.svg", SVG.format(" " * 200_000), "larger than 200 kB", id="large"),
        ("a.png", "import numpy", "not really a .png"),
        (".a.svg", PICTURE, "leading dot"),
        ("../../solutions/spread/a.svg", PICTURE, "in the exercise's folder"),
        ("test_hidden.py", None, "name an SVG"),
        ("gone.svg", None, "no such file"),
        ("link.svg", None, "link to another file"),
        ("loop.svg", None, "link to another file"),
        pytest.param("a" * 300 + ".svg", None, "can't be read", id="long name"),
    ],
)
def test_an_unfit_picture_is_reported_and_its_alt_text_stands_in(tmp_path, name, content, complaint):
    files = {"exercises/spread/exercise.yaml": SETTINGS.replace("idea.svg", name), "solutions/secret.svg": PICTURE}
    exercise = exercise_of(tmp_path, files | ({f"exercises/spread/{name}": content} if content else {}))
    (exercise.folder / "link.svg").symlink_to(tmp_path / "solutions/secret.svg")
    (exercise.folder / "loop.svg").symlink_to("loop.svg")
    (problem,) = wording.problems(exercise, "")
    assert complaint in problem
    assert "<p>A cloud &amp; its mean</p>" in typeset_statement(exercise)


def test_a_step_of_a_list_may_show_a_piece_of_the_reference(tmp_path):
    exercise = exercise_of(tmp_path, {"solutions/spread/worked.md": "1. Centre it.\n\n   :::\xa0centre\n2. Go on.\n"})
    first_step = markdown(worked_solution(exercise)).partition("</li>")[0]
    assert "def centre(" in first_step and "Go on" not in first_step


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("exercises/spread/exercise.yaml", "centre:", "center:", "keyed by center, which is no function"),
        ("exercises/spread/exercise.yaml", "A cloud & its mean", "", "has no alt text for idea.svg"),
        ("exercises/spread/exercise.yaml", "the divisor", "the $n", "hint 1 of variances has a $ without"),
        ("solutions/spread/worked.md", "variances", "variance", "the reference has no `variance` to show"),
        ("solutions/spread/worked.md", "1$", "1", "the worked solution has a $ without"),
    ],
)
def test_validate_finds_faults_in_the_wording(tmp_path, name, old, new, complaint):
    (problem,) = wording.problems(exercise_of(tmp_path, {name: TEACHING[name].replace(old, new)}), "")
    assert complaint in problem


def test_a_new_exercise_has_a_worked_solution_and_init_copies_it(tmp_path):
    add_exercise(small_course(tmp_path / "first", TEACHING), "rows")
    start_course(tmp_path / "second", load_course(tmp_path / "first"))
    copied = load_course(tmp_path / "second").exercises
    assert "def lengths(X):" in worked_solution(copied["rows"]) and list(copied["rows"].hints) == ["lengths"]
    assert DATA_URL in typeset_statement(copied["spread"])
    assert not list(wording.problems(copied["rows"], ""))

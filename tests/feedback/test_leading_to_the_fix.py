"""A failed check says where, why and what to do next, and a public one can be run again."""

import json
import re
import subprocess
import sys

import msgspec
import pytest
from harness import checks, code_notebook, eigengrade, records, write
from serving import OPEN, Server
from shop_course import WRONG_CART, shop, shop_course

from grader import fix_next
from grader.output.advice import next_step
from grader.output.explanation import Advice
from grader.output.export.github import summary
from grader.output.export.gradescope import gradescope_results
from grader.record import Check, ExerciseResult, Mistake, Place, Record, redact

RIGHT = """\
import sys
import numpy as np

SCALE = 2


def double(x):
    if not len(x):
        return x
    with np.errstate(all="ignore"):
        return SCALE * x


def total(x):
    assert sys.getprofile() is None and sys.gettrace() is None
    return x.sum()


def apply(f, x, y):
    return f(x) + np.random.rand() * 0 + (x is y)


class Model:
    def fit(self, x):
        self.mean = x.mean()
        return self

    def shift(self, x):
        return x - self.mean
"""
PUBLIC = """
import numpy as np
import pytest
from grader import expect
from work import Model, apply, double, total
import work
from work import SCALE as FACTOR

EARLY = double(np.ones(2))

def test_total():
    expect.close(total(np.arange(3.0)), 3)

def test_both(rng):
    x = rng.normal(size=40)
    doubled, summed = double(x.copy()), total(x.copy())
    expect.close(doubled, 2 * x, "Doubled")
    expect.close(summed, x.sum(), "The sum")

def test_apply(rng):
    weights = rng.normal(size=(3, 3)).astype("float32").T
    x = np.array([0.1, np.pi, -1e-300])
    expect.close(apply(lambda v: weights @ v, x, x), weights @ x + 1)

def test_model():
    expect.close(Model().fit(np.array([1.0, 5.0])).shift(np.array([4.0, 6.0])), [1, 3])

def test_two():
    with pytest.raises(TypeError):
        double(None)
    expect.close([total(np.ones(2)), double(np.ones(1))[0]], [2, 2])

def test_scale():
    expect.integer(work.SCALE, 2)

def test_imported():
    assert FACTOR == 2

def test_early():
    assert EARLY.tolist() == [2, 2]

@pytest.mark.needs("test_both")
def test_behind():
    pass

def test_typed(answers):
    assert answers.get("second") == "2" or answers.get("first") == "both"

def test_second(answers):
    assert answers.get("second") == "2" or answers.get("first") == "both"

def test_on_own_data(handed_in):
    x = np.array(handed_in[".csv"].split()[1:], float)
    expect.close(double(x), 2 * x)
"""
HIDDEN = """
import numpy as np
from grader import expect
from work import double, total

def test_hidden(rng):
    x = rng.normal(size=5)
    expect.close(double(x), 2 * x, "Doubled")

def test_secret():
    expect.close(double(np.array([424242.0, 1])), [848484, 2])

def test_secret_sum():
    expect.close(total(np.array([424242.0, 1])), 424243)
"""
LONG = "You added the scale, and should multiply by it, since doubling makes each entry twice as large as it was."
COURSE = {
    "exercises/course.yaml": f"title: Places\nseed: 7\nassignments:\n  week: {{exercises: [work], {OPEN}}}\n",
    "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 0.5}\n",
    "exercises/work/work.py": "def double(x):\n    raise NotImplementedError\n",
    "exercises/work/work.yaml": "first:\nsecond:\n",
    "exercises/work/work.csv": "value\n",
    "exercises/work/test_public.py": PUBLIC,
    "exercises/work/test_hidden.py": HIDDEN,
    "solutions/work/work.py": RIGHT,
    "solutions/work/work.yaml": "first: 1\nsecond: 2\n",
    "solutions/work/work.csv": "value\n1\n2\n",
    "solutions/work/mistakes.yaml": json.dumps(
        [{"id": "adds", "message": LONG, "edits": [{"replace": "SCALE * x", "with": "SCALE + x"}]}]
    ),
}
PRIVATE = {"work.csv": "value\n70707\n80808\n"}
SLIPS = RIGHT.replace("SCALE * x", "3 * x").replace("(x is y)", "(x is y) * 2").replace("x - self", "x + self")
# It tries to tell a hidden input by the choice of a `return`, by a factor, and by the names of a function and a global.
TELLS = RIGHT.replace("    with np.err", "    if x[0] > 1e5:\n        return x * x[0] * 2\n    with np.err")
TELLS = TELLS.replace("return x.sum()", "return tell(x[0]) if x[0] > 1e5 else x.sum()")
TELLS += """

def tell(secret):
    def inner():
        raise ValueError(secret)

    inner.__code__ = inner.__code__.replace(co_name=f"f{secret}", co_qualname=f"f{secret}")
    globals()[f"g{secret}"] = globals()["double"] = inner
    inner()
"""


STUDENTS = {
    "slips": {"work.py": SLIPS, "work.yaml": "# mine\nsecond: 3\nfirst: 1\n", **PRIVATE},
    "known": {"work.py": RIGHT.replace("SCALE * x", "SCALE + x")},
    "later": {"work.ipynb": code_notebook(RIGHT, "SCALE = 5", "def total(x):\n    return 0.5"), **PRIVATE},
    "hangs": {"work.py": RIGHT + "\n\ndef total(x):\n    while True: pass\n"},
    "tells": {"work.py": TELLS},
    "loads": {"work.py": RIGHT.replace("x.sum()", "OWN") + "\nOWN = open('work.csv').read()\n", **PRIVATE},
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course"), COURSE)


@pytest.fixture(scope="module")
def out(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    for name, files in STUDENTS.items():
        write(folder / "class" / name, files)
    eigengrade("grade", folder / "class", "--course", course, "--out", folder / "out", "--jobs", 1)
    return folder / "out"


def pointed_at(out, student, check_id):
    record = records(out)[student]
    place = checks(record)[check_id]["place"]
    (text,) = [each["text"] for each in record["exercises"][0]["sources"] if each["file"] == place["file"]]
    return place["function"], text.split("\n")[place["line"] - 1].strip()


@pytest.mark.parametrize(
    ("student", "check_id", "function", "line"),
    [
        ("slips", "test_both", "double", "return 3 * x"),  # not the last call, and not the first return
        ("slips", "test_hidden", "double", "def double(x):"),
        ("slips", "test_model", "Model.shift", "return x + self.mean"),
        ("slips", "test_second", "second", "second: 3"),
        ("slips", "test_typed", "first", "first: 1"),
        ("later", "test_scale", "SCALE", "SCALE = 5"),
        ("later", "test_imported", "SCALE", "SCALE = 5"),
        ("slips", "test_early", "double", "def double(x):"),
        ("slips", "test_behind", "double", "return 3 * x"),
        ("later", "test_total", "total", "return 0.5"),
        ("hangs", "test_total", "total", "def total(x):"),
    ],
)
def test_a_failed_check_has_a_place(out, student, check_id, function, line):
    assert pointed_at(out, student, check_id) == (function, line)


def test_every_link_leads_to_its_marked_line(out):
    page = (out / "feedback/slips.html").read_text()
    links = set(re.findall(r'href="#(work-work\.[^"]+)"', page))
    assert len(links) == 6 and links == set(re.findall(r'<li class="marked" id="([^"]+)"', page))


def test_a_later_cell_that_overwrote_something_is_named(out):
    found = checks(records(out)["later"])
    assert found["test_total"]["remarks"][0].startswith("`total` is set again at work.ipynb, cell 3, line 1.")
    assert "reads the global `SCALE`, which is set again at work.ipynb, cell 2" in found["test_both"]["remarks"][0]
    assert not any(check["remarks"] for check in checks(records(out)["slips"]).values())


def test_a_pattern_stands_only_where_no_diagnosis_does(out):
    slips, known = ((out / f"feedback/{name}.html").read_text() for name in ("slips", "known"))
    assert checks(records(out)["slips"])["test_hidden"]["pattern"] == "Every entry is off by the same factor."
    assert "Every entry is 3/2 times the expected one." in slips
    assert known.count(LONG) == 2 and "As above" in known  # as the next step, and beside the first check


def test_evidence_has_the_graders_data_and_never_the_students(out):
    assert checks(records(out)["slips"])["test_both"]["evidence"]["expected"]
    assert checks(records(out)["slips"])["test_on_own_data"]["status"] == "failed"
    assert checks(records(out)["loads"])["test_total"]["status"] == "failed"
    for path in [*out.glob("results/*.json"), *out.rglob("*.html")]:
        assert not re.search("70707|212121|141414", path.read_text()), path


def test_a_hidden_input_reaches_no_place_pattern_or_remark(out):
    assert pointed_at(out, "tells", "test_secret") == ("double", "def double(x):")
    assert pointed_at(out, "tells", "test_secret_sum") == ("tell", "raise ValueError(secret)")
    record = msgspec.json.decode((out / "results/tells.json").read_bytes(), type=Record)
    assert "f424242" in repr(record) and checks(records(out)["tells"])["test_secret"]["pattern"]
    shown = [repr(redact(record)), summary(record), gradescope_results(record, "visible").decode()]
    assert not re.search("42424|84848", "".join([*shown, (out / "feedback/tells.html").read_text()]))


def test_ci_and_programs_get_the_same_next_step_as_the_report(out):
    record = msgspec.json.decode((out / "results/slips.json").read_bytes(), type=Record)
    sentence = 'Fix this next: "Both" (work.py, line 11, in double).'
    assert sentence in summary(record) and sentence in json.loads(gradescope_results(record, "visible"))["output"]
    assert fix_next(record) == fix_next(record.exercises[0]) == Advice("work", "test_both", "", sentence)
    assert '<a href="#work-test_both">' in (out / "feedback/slips.html").read_text().split("Fix this next")[1][:400]


def test_a_rerun_builds_the_exact_input_and_keeps_an_edited_script(course, tmp_path):
    write(tmp_path, {"work.py": SLIPS})
    script = write(tmp_path, {".rerun/work_test_apply.py": "# edited\n"}) / ".rerun/work_test_apply_2.py"
    eigengrade("rerun", "work", "test_apply", "--course", course, cwd=tmp_path)
    assert (tmp_path / ".rerun/work_test_apply.py").read_text() == "# edited\n"
    write(tmp_path, {"work.py": RIGHT})
    exact = script.read_text().replace("\n\n\nrerun()", "\n    assert (result == expected).all()\n\nrerun()")
    script.write_text(exact)
    assert "assert" in exact
    assert "Returned:" in subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout


def test_a_package_is_rerun_from_where_it_lies(tmp_path):
    work = write(tmp_path / "work", shop("src/shop/", cart=WRONG_CART) | {"src/shop/money/rate.txt": "0.25"})
    eigengrade("rerun", "cart", "--course", shop_course(tmp_path / "course"), cwd=work)
    script = work / ".rerun/cart_test_total.py"
    assert "result.add(2.001)" in script.read_text()
    assert subprocess.run([sys.executable, script], capture_output=True, text=True).stdout == "Returned:\n2.0\n"


def test_a_test_cell_points_only_at_the_cells_above_it(tmp_path):
    def cells(answer):
        whole = json.loads(code_notebook(answer, "assert square(3) == 9", "def square(x):\n    return -1"))
        for number, (cell, role) in enumerate(zip(whole["cells"], ("solution", "grade", "locked"), strict=True)):
            cell["metadata"]["nbgrader"] = {role: True, "grade_id": f"c{number}", "points": 1, "schema_version": 3}
        return json.dumps(whole)

    solved = "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION"
    eigengrade("import", write(tmp_path / "old", {"source/ps/p.ipynb": cells(solved)}), "--into", tmp_path / "course")
    work = write(tmp_path / "work", {"p.ipynb": cells("def square(x):\n    return x + x")})
    printed = eigengrade("check", "--course", tmp_path / "course", cwd=work, code=1).stdout
    assert "p.ipynb, cell 1, line 2, in square" in printed and "set again" not in printed


def test_the_site_reruns_a_public_case_and_no_hidden_one(course, tmp_path):
    with Server(tmp_path, course) as server:
        (ana,) = server.invite("Ana")
        ana.sign_in()

        def script_of(check_id):
            body, headers = json.dumps({"files": {"work.py": SLIPS}}), {"Content-Type": "application/json"}
            reply = ana.browse("POST", f"/work/week/work/rerun/{check_id}", body, headers)
            while reply.status == 202:
                reply = ana.get(f"/work/week/work/results/{reply.json['id']}")
            return reply.json["script"]

        assert script_of("test_hidden") == ""
        program = SLIPS + script_of("test_model") + script_of("test_two")
        advice = ana.hand_in(SLIPS, "week", "work").json["next"]
    assert advice["text"] == 'Fix this next: "Both" (work.py, line 11, in double).'
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == [
        *("Returned:", "[7. 9.]", "Expected:", "[1 3]"),
        *("Returned:", "[3.]", "What the check made of your results, when this script was written:", "[2. 3.]"),
        *("Expected:", "[2 2]"),
    ]


def lost(name, points, function="", status="failed", **more):
    return Check(name, name, False, status, 0, points, place=Place("a.py", 1, function or name), **more)


def begun(*failed, **more):
    return ExerciseResult("begun", 1, 1 + sum(each.max_score for each in failed), "", [*failed], attempted=True, **more)


UNTOUCHED = ExerciseResult("untouched", 0, 1, checks=[lost("first", 1, status="missing")], hidden_points=2)
HELPER_AND_USER = lost("helper", 0.5), lost("user", 2, needs=("helper",))


@pytest.mark.parametrize(
    ("exercises", "chosen"),
    [
        ([begun(lost("slip", 0.19), mistakes=[Mistake("m", "Named.", ("slip",))]), UNTOUCHED], "first"),
        ([UNTOUCHED, begun(lost("large", 4))], "large"),
        ([begun(lost("a", 0.0937, "f"), lost("b", 0.0937, "f"), lost("rounded_up", 0.1875))], "a"),
        ([begun(lost("alone", 2), lost("a", 1.5, "f"), lost("b", 1.5, "f"))], "a"),
        ([begun(lost("alone", 2), lost("a", 1.5), lost("b", 1.5), mistakes=[Mistake("m", "", ("a", "b"))])], "a"),
        ([begun(lost("alone", 2), lost("gate", 0.5), lost("behind", 3, status="blocked", needs=("gate",)))], "gate"),
        ([begun(lost("alone", 3), *HELPER_AND_USER, mistakes=[Mistake("m", "", ("helper", "user"))])], "alone"),
        ([begun(*HELPER_AND_USER, mistakes=[Mistake("m", "", ("user",))])], "user"),
    ],
)
def test_the_next_step_is_what_is_worth_most(exercises, chosen):
    record = Record(id="", name="", score=0, max_score=0, assignment="week", exercises=exercises)
    assert next_step(redact(record)).check.id == chosen

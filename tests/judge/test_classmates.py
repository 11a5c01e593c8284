"""Promise 3: nothing that a check changes outlives a student, and a result is reused only if nothing has changed."""

import os
import subprocess
import sys

import pytest
from harness import REPOSITORY, course_of, eigengrade, records, write

from grader.course.loading import load_course
from grader.judge.runners.modules import CourseModules
from grader.judge.runners.shared_state import leaves_no_state

STUDENTS = {f"s{n}/work.py": f"def answer():\n    return {n}\n" for n in (41, 42, 43)}
# name: (imports, what holds before, a change, the line that takes it back)
CHANGES = {
    "sklearn's settings": (
        "import sklearn",
        "not sklearn.get_config()['assume_finite']",
        "sklearn.set_config(assume_finite=True)",
        "sklearn.set_config(assume_finite=False)",
    ),
    "pandas's options": (
        "import pandas as pd",
        "pd.get_option('display.precision') == 6",
        "pd.set_option('display.precision', 1)",
        "pd.reset_option('display.precision')",
    ),
    "a table inside NumPy": (
        "import numpy as np",
        "'Odd' not in np.typecodes",
        "np.typecodes.update(Odd='o')",
        "np.typecodes.pop('Odd')",
    ),
    "NumPy's printing": (
        "from numpy import array, set_printoptions as style",
        "str(array([0.125])) == '[0.125]'",
        "style(precision=1)",
        "style(precision=8)",
    ),
    "a temporary file": (
        "import pathlib, tempfile\nlock = pathlib.Path(tempfile.gettempdir(), 'lock')",
        "not lock.exists()",
        "lock.touch()",
        "lock.unlink()",
    ),
}


def scores(folder, course, *options, env=None):
    work = write(folder / "class", STUDENTS)
    eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1, *options, env=env)
    return [record["score"] for record in records(folder / "out").values()]


def changing(imports, before, change, undo):
    return (
        f"{imports}\nfrom work import answer\ndef test_before(): assert {before}\n"
        f"def test_answer():\n    {change}\n    assert answer() == 42\n    {undo}\n"
    )


@pytest.mark.parametrize("name", CHANGES)
def test_what_a_failed_check_left_changed_reaches_no_classmate(tmp_path, name):
    assert scores(tmp_path, course_of(tmp_path, changing(*CHANGES[name]))) == [1, 2, 1]


@pytest.mark.parametrize(
    ("imports", "table"),
    [
        ("from work import *", "os.environ"),
        ("import work", "work.os.environ"),
        ("from work import os as system", "system.environ"),
        ("from helper import np", "np.typecodes"),
        ("import helper", "helper.np.typecodes"),
    ],
)
def test_nor_does_a_change_to_a_library_that_the_check_got_from_another_module(tmp_path, imports, table):
    hidden = changing(imports, f"'ODD' not in {table}", f"{table}['ODD'] = '1'", f"del {table}['ODD']")
    reference = "import os\ndef answer(): return 42\n"
    course = course_of(
        tmp_path, hidden, {"solutions/work/work.py": reference, "exercises/helper.py": "import numpy as np"}
    )
    assert scores(tmp_path, course) == [1, 2, 1]


def test_nor_does_it_without_fork(tmp_path):
    course = course_of(tmp_path, changing(*CHANGES["a table inside NumPy"]))
    env = {"PYTHONPATH": str(write(tmp_path / "no_fork", {"sitecustomize.py": "import os; del os.fork"}))}
    assert scores(tmp_path, course, "--no-sandbox", env=env) == [1, 2, 1]


def test_what_the_references_run_changed_reaches_no_student_and_no_other_exercise(tmp_path):
    hidden = changing(*CHANGES["sklearn's settings"][:3], "pass")
    other = {
        "exercises/zed/exercise.yaml": "title: Zed\n",
        "exercises/zed/zed.py": "# Write it.\n",
        "exercises/zed/test_hidden.py": hidden.replace("from work", "from zed"),
        "solutions/zed/zed.py": "def answer(): return 42\n",
    }
    write(tmp_path / "class", {"s42/zed.py": STUDENTS["s42/work.py"]})
    assert scores(tmp_path, course_of(tmp_path, hidden, other)) == [1, 4, 1]


@pytest.mark.parametrize(
    "text",
    [
        "import scipy.stats",
        "import sklearn\nsklearn.set_config(assume_finite=True)",
        "from sklearn import config_context",
        "from sklearn.decomposition import PCA\nPCA.fit = None",
        "from sklearn.model_selection import cross_val_score\ncross_val_score(model, X, y, n_jobs=2)",
        "import csv\ncsv.field_size_limit(1)",
        "import io\nio.open('kept', 'w')",
        "def f():\n    import os",
        "import numpy as np\nnp.seterr(all='raise')",
        "import numpy.linalg\nnumpy.linalg.det = None",
        "import numpy as np\nother = np",
        "import numpy as np\nf(np.linalg)",
        "from numpy import linalg\nlinalg._linalg",
        "from numpy import *",
        "import numpy as np\nnp.ma.masked_print_option",
        "import numpy as np\nnp.errstate(all='raise').__enter__()",
        "from fractions import Fraction\nsetattr(Fraction, 'conjugate', None)",
        "import pytest\npytest.MonkeyPatch()",
        "def test_it(monkeypatch): pass",
        "__import__('os')",
        "from . import sibling",
        "from grader import figures\nfigures.MOST_MARKS.update(line=5)",
        "from grader import Grader",
    ],
)
def test_whatever_is_not_known_to_be_harmless_gets_its_own_process(text):
    assert not leaves_no_state(text, {"work"})


def test_the_built_in_checks_need_no_process_of_their_own():
    for exercise in load_course(REPOSITORY).exercises.values():
        checks = exercise.folder.glob("test_*.py")
        assert CourseModules(exercise).leave_no_state(checks, {"np": "numpy"}), exercise.id


@pytest.mark.parametrize(
    ("reading", "file"),
    [
        ("np.loadtxt('../../data/wanted.txt')", "data/wanted.txt"),
        ("int(open('.wanted').read())", "exercises/work/.wanted"),
        ("len(os.listdir('../../data')) + 41", "data/other.txt"),
    ],
)
def test_a_mark_is_not_reused_if_a_check_reads_what_no_digest_covers(tmp_path, reading, file):
    hidden = f"import os, numpy as np\nfrom work import answer\ndef test_it(): assert 42 <= answer() <= {reading}"
    course = course_of(tmp_path, hidden, {"data/wanted.txt": "42", "exercises/work/.wanted": "42"})
    assert scores(tmp_path, course) == [0, 1, 0]
    write(course, {file: "43"})
    assert scores(tmp_path, course) == [0, 1, 1]


def test_data_beside_the_checks_leaves_results_reusable(tmp_path):
    hidden = """
        import pandas, sklearn.datasets, tempfile
        from work import answer
        def test_it(tmp_path):
            sklearn.datasets.load_iris(), (tmp_path / "a").write_text("a"), tempfile.NamedTemporaryFile()
            assert answer() == pandas.read_csv("../wanted.csv").n[0]
    """
    course = course_of(tmp_path, hidden, {"exercises/wanted.csv": "n\n42\n"})
    assert scores(tmp_path, course) == [0, 1, 0]
    assert (
        "Reused the results of 3 of 3"
        in eigengrade("grade", tmp_path / "class", "--out", tmp_path / "out", "--course", course).stdout
    )


@pytest.mark.parametrize(("name", "use"), [("seen.txt", "open(name).read()"), ("{}/seen.txt", "os.remove(name)")])
def test_a_check_that_keeps_a_file_where_all_students_would_meet_it_is_refused(tmp_path, name, use):
    hidden = f"""
        import os, work
        name = {name.format(tmp_path)!r}
        def test_it():
            with open(name, "a") as file: print(work.answer(), file=file)
            {use}
    """
    work, course = write(tmp_path / "class", STUDENTS), course_of(tmp_path, hidden)
    said = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, code=2).stderr
    assert "seen.txt, which all students' runs would share. Use `tmp_path`" in said


def under(shell, *arguments, wrapper=()):
    command = [*wrapper, "bash", "-c", f'{shell} && exec "$@"', "-", sys.executable, "-P", "-m", "grader"]
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


def marks(out):
    return {name: "held" if record["held"] else record["score"] for name, record in records(out).items()}


HUNGRY = {
    "memory": "import numpy\ndef answer(): return numpy.zeros(80_000_000).ndim + 41",
    "disk": "def answer():\n    with open('kept', 'wb') as file: file.write(bytes(30 << 20))\n    return 42",
    "disk_at_top": "import numpy\nnumpy.save('kept', numpy.zeros(4 << 20))\nN = numpy.load('kept.npy').ndim + 41\n"
    "def answer(): return N",
}


@pytest.mark.parametrize(
    ("limit", "starved"),
    [("ulimit -v 600000", ["memory"]), ("ulimit -d 600000", ["memory"]), ("ulimit -f 10000", ["disk", "disk_at_top"])],
)
def test_points_lost_to_a_limit_of_the_machine_are_held_and_not_reused(tmp_path, limit, starved):
    course = course_of(tmp_path, "from work import answer\ndef test_it(): assert answer() == 42")
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in HUNGRY.items()})
    arguments = ["grade", work, "--out", tmp_path / "out", "--course", course]
    under(limit, *arguments)
    assert marks(tmp_path / "out") == dict.fromkeys(HUNGRY, 1) | dict.fromkeys(starved, "held")
    assert limit[:9] in records(tmp_path / "out")[starved[0]]["held"]
    eigengrade(*arguments)
    assert marks(tmp_path / "out") == dict.fromkeys(HUNGRY, 1)


@pytest.mark.parametrize("size", ["1m", "20m"])
def test_points_lost_to_a_full_disk_are_held_and_not_reused(tmp_path, size):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    course = course_of(tmp_path, "from work import answer\ndef test_it(): assert answer() == 42")
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in HUNGRY.items()})
    arguments = ["grade", work, "--out", tmp_path / "out", "--course", course, "--jobs", 1]
    os.mkdir(small := tmp_path / "small")
    under(
        f"mount -t tmpfs -o size={size} none {small} && export TMPDIR={small}", *arguments, wrapper=["unshare", "-rm"]
    )
    assert marks(tmp_path / "out") == {"memory": 1, "disk": "held", "disk_at_top": "held"}
    eigengrade(*arguments)
    assert marks(tmp_path / "out") == dict.fromkeys(HUNGRY, 1)

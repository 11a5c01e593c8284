"""A course with a canary in every secret place, and what the tests of the student's side share."""

import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from harness import RIGHT, eigengrade, small_course

SEED = "918273645546372819"
CANARY = "CANARY"
UV = Path(sys.executable).with_name("uv")
PROOF = """\
proof pythagoras
  ‖x − (u·x) u‖² = ‖x‖² − 2 (u·x)² + (u·x)² (u·u)
                 = ‖x‖² − (u·x)²      by unit
"""
OFF_BY_ONE = RIGHT.replace("np.mean(X, axis=0)", "np.mean(X, axis=0) + 1")
WRONG_AXIS = RIGHT.replace("np.mean(X, axis=0)", "np.mean(X, axis=1, keepdims=True)")
# Passes the public check, and tries every way of bringing hidden inputs into view.
TELLTALE = """
import numpy as np

def centre(X):
    if len(X) != 2:
        print(X)
        raise ValueError(X)
    return X - np.mean(X, axis=0)

def variances(X):
    return X[0]
"""

FILES = {
    "exercises/course.yaml": f"""
        title: Planted course
        seed: {SEED}  # CANARY in a comment
        order: [spread, lucky, lemma, later]
        assignments:
          week1:
            title: First week
            exercises:
              spread: 10
              lucky:
              lemma:
            due: 2027-03-02 23:59
            time_zone: UTC
            extensions: {{CANARY student: 2 days}}
          CANARY_week: {{exercises: [later]}}
        """,
    "exercises/conftest.py": "import pytest\n\n@pytest.fixture\ndef first():\n    return 1.0\n",
    "exercises/shapes.py": "ROWS = 2\n",
    "exercises/secret_inputs.py": "LABEL = 'CANARY input'\n",
    "exercises/spread/exercise.yaml": r"""
        title: Spread  # CANARY note of the author
        statement: |
          Centre $X$, and give the variances $\sigma_j^2 = \frac{\|x_j\|^2}{n - 1} \ge 0$.
        hints: [Subtract the mean of each column., Divide by $n - 1$.]
        limits: {seconds: 0.5}
        files: [second.txt]
        """,
    "exercises/spread/second.txt": "2.0\n",
    "exercises/spread/spread_inputs.py": """
        from pathlib import Path

        import numpy as np

        def table(first):
            from shapes import ROWS
            second = float(Path(__file__).with_name("second.txt").read_text())
            return np.array([[first, second], [3.0, 6.0]])[:ROWS]
        """,
    "exercises/spread/test_public.py": '''
        from grader import expect
        from spread import centre
        from spread_inputs import table

        def test_centre(first):
            """Columns are centred."""
            expect.close(centre(table(first)), [[-1, -2], [1, 2]], "The centred data")
        ''',
    "exercises/spread/test_hidden.py": '''
        import numpy as np
        import pytest
        from secret_inputs import LABEL
        from spread import centre, variances

        def test_centre_any():
            """Any data is centred."""
            assert centre(np.array([[7171717.0], [0], [0]]))[1, 0] == pytest.approx(-7171717 / 3), "CANARY message"

        @pytest.mark.points(2)
        @pytest.mark.parametrize("rows", [9], ids=["CANARY id"])
        def test_variances(rng, rows):
            """Variances divide by n - 1."""
            X = rng.normal(5, 2, size=(rows, 4))
            assert np.array_equal(np.round(variances(X), 6), X.var(axis=0, ddof=1).round(6)), LABEL
        ''',
    "solutions/spread/spread.py": RIGHT + "# CANARY solution\n",
    "solutions/spread/alternatives/other.py": RIGHT + "# CANARY alternative\n",
    "solutions/spread/mistakes.yaml": """
        - id: wrong_axis
          message: You centred the rows. Centre the columns.
          edits:
            - {replace: "np.mean(X, axis=0)", with: "np.mean(X, axis=1, keepdims=True)  # CANARY edit"}
        """,
    "exercises/lucky/exercise.yaml": "title: Your number\nstatement: Double your number.\n",
    "exercises/lucky/lucky.yaml": "student:\ndouble:\n",
    "exercises/lucky/personal.py": """
        def statement(rng):
            return f"Your number is $\\\\lambda = {rng.integers(1000, 9999)}$."
        """,
    "exercises/lucky/test_public.py": '''
        from grader import expect

        def test_is_even(answers, personal_rng):
            """The double is even."""
            expect.that(answers.get("double")[-1:] in list("02468"), "A double is even.")
        ''',
    "solutions/lucky/lucky.yaml": "student: Ada CANARY\ndouble: 2\n",
    "exercises/lemma/exercise.yaml": """
        title: Pythagoras
        level: hard
        statement: Prove it.
        theorems:
          pythagoras:
            let: {x: vector, u: vector}
            given: {unit: u·u = 1}
            show: ‖x − (u·x) u‖² = ‖x‖² − (u·x)²
        """,
    "exercises/lemma/lemma.proof": "proof pythagoras\n",
    "solutions/lemma/lemma.proof": PROOF + "# CANARY proof\n",
    "exercises/later/exercise.yaml": "title: CANARY of next week\n",
    "exercises/later/later.py": "def answer():\n    raise NotImplementedError\n",
    "exercises/later/test_hidden.py": "from later import answer\n\ndef test_answer():\n    assert answer() == 42\n",
    "solutions/later/later.py": "def answer():\n    return 42\n",
}
SECRETS = (CANARY, SEED, "7171717", "7.171717")


def planted_course(folder, extra=None):
    return small_course(folder, FILES | (extra or {}))


def contents(path):
    """Every file at or under a path, by name, with archives opened."""
    paths = [path] if path.is_file() else [each for each in path.rglob("*") if each.is_file()]
    return {name: data for each in paths for name, data in _opened(str(each.relative_to(path)), each.read_bytes())}


def _opened(name, data):
    yield name, data
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from _opened(f"{name}/{member}", archive.read(member))


def leaks(files):
    """The (file, secret) pairs found in {name: bytes or text}."""
    texts = {name: data if isinstance(data, str) else data.decode("latin-1") for name, data in files.items()}
    return [(name, secret) for name, text in texts.items() for secret in SECRETS if secret in name + text]


def checked(workspace, *arguments, code, env=None):
    """Run `check`, and return what it printed and its record."""
    record = workspace.parent / "record.json"
    done = eigengrade("check", *arguments, "--json", record, cwd=workspace, code=code, env=env)
    return done.stdout, json.loads(record.read_bytes())


def shell(script, cwd, env=None, code=0):
    """Run a script as a CI runner does."""
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def bare_python(folder):
    """Variables under which `python` has no library at all, like a new student's, and uv is at hand."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (folder / "bin" / "uv").symlink_to(UV)
    return {"PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}"}

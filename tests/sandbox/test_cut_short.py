"""Top-level code that is too slow or too long costs only itself, and is read in little time and memory."""

import ast
import inspect
import json
import statistics
import subprocess
import sys
import textwrap

import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, class_records, records, small_course, write

from grader.record import Source
from grader.sandbox.compiling.program import Program

SLOW = ["total = 0\nwhile True:\n    total += 1"] * 3
NEEDS_DDOF = RIGHT.replace("- 1)", "- ddof)")
NEEDS_RNG = RIGHT.replace("return X -", "return 0 * rng.normal() + X -")
SLOW_ONE = "def slow_one():\n    while True: pass"
ROW = "[0.12 0.34 0.56]\n"

FULL_MARKS = {
    "finished": ["from numpy.random import default_rng\nrng = default_rng(0)", NEEDS_RNG, *SLOW],
    "finished_function": [RIGHT, "kept = centre\ndel centre\ncentre = (lambda f: f)(kept)", *SLOW],
    "needed_later": [*SLOW, NEEDS_RNG, "seed = int('0')\nrng = np.random.default_rng(seed)", *SLOW],
    "function_made_later": [*SLOW, RIGHT.replace("def variances", "def mine"), "variances = (lambda f: f)(mine)"],
    "changed_later": [*SLOW, "settings = {}\nsettings.update(ddof=1)", RIGHT.replace("- 1)", "- settings['ddof'])")],
    "tried_import": [*SLOW, "try:\n    import numpy as np\nexcept ImportError: pass", RIGHT.partition("np\n")[2]],
    "slow_main": [NEEDS_DDOF, "if __name__ == '__main__':\n    ddof = int('1')\n" + "    while True: pass\n" * 4],
    "needed_by_a_demo": [SLOW_ONE, "def show(): print(result)", *["result = slow_one()"] * 12, RIGHT],
    "pasted_rows": [ROW * 50_000, "ddof = 1", NEEDS_DDOF],
    "pasted_matrix": [f"[{(' ' + ROW) * 50_000}]", RIGHT],
    "pasted_data": [f"data = list([\n{'[0.5, 1],' * 20_000}\n])\nddof = data[-1][1]", NEEDS_DDOF],
    "long_function": [RIGHT.replace("def centre(X):\n", f"def centre(X):\n    data = [{'1, ' * 20_000}]\n")],
}
HELD = {
    "slow_value": [SLOW_ONE, "ddof = slow_one()", NEEDS_DDOF],
    "made_from_it": [SLOW_ONE, "one = slow_one()", "ddof = one * 1", NEEDS_DDOF],
    "stale_value": [SLOW_ONE, "ddof = 0", "ddof = slow_one()", NEEDS_DDOF],
    "set_by_a_call": ["def set_up():\n    global ddof\n    while id: pass\n    ddof = 1", "set_up()", NEEDS_DDOF],
    "function_itself": [SLOW_ONE, RIGHT.replace("def variances", "def mine"), "variances = slow_one() and mine"],
    "file_on_drive": ["import numpy as np\nddof = np.loadtxt('/content/drive/MyDrive/ddof.txt')", NEEDS_DDOF],
    "too_many": ["x = 0\n" * 10_000, "ddof = 1", NEEDS_DDOF],
}
NOT_HELD = {
    "long_and_broken": [RIGHT, f"def variances(X):\n    data = [{'1, ' * 20_000}]\n    return 1 / 0"],
    "wrong_and_slow": [DIVIDES_BY_N, "X = np.eye(2)\nwhile True:\n    X = centre(X)\n    np.sum(X)", *SLOW],
    "wrong_and_a_file": ["X = open('iris.csv').read()", DIVIDES_BY_N],
    "own_name_error": [NEEDS_DDOF, *SLOW],
    "own_failure": ["ddof = 1 / 0", NEEDS_DDOF],
}


def notebook(cells, outputs=()):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell, "outputs": outputs} for cell in cells]}).encode()


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cut")
    course = small_course(folder / "course", {"exercises/spread/exercise.yaml": "title: T\nlimits: {seconds: 0.2}"})
    files = {f"{name}/spread.ipynb": notebook(cells) for name, cells in (FULL_MARKS | HELD | NOT_HELD).items()}
    return {name: record["exercises"][0] for name, record in class_records(folder, course, files).items()}


@pytest.mark.parametrize("name", FULL_MARKS)
def test_what_the_functions_need_is_kept(graded, name):
    assert (graded[name]["score"], graded[name].get("held", "")) == (4, ""), graded[name]["notes"]


@pytest.mark.parametrize("name", HELD)
def test_a_check_that_misses_what_we_left_out_holds_the_mark(graded, name):
    assert "variances depends on top-level code that could not be run here" in graded[name]["held"]


@pytest.mark.parametrize("name", NOT_HELD)
def test_a_failure_of_the_students_own_is_marked(graded, name):
    assert (graded[name]["score"], graded[name].get("held", "")) == (2, "")


def test_an_error_in_a_long_statement_names_its_line(graded):
    [check] = [each for each in graded["long_and_broken"]["checks"] if each["id"] == "test_variances"]
    assert "ZeroDivisionError at spread.ipynb, cell 2, line 3" in check["message"]


LARGE = {
    "rows": lambda: {"spread.py": ROW * 50_000 + RIGHT},
    "open_brackets": lambda: {"spread.py": "[[0.12 0.34\n" * 80_000 + RIGHT},
    "short_statements": lambda: {"spread.py": "1\n" * 490_000 + RIGHT},
    "lists": lambda: {"spread.py": f"x = [{'1,' * 5000}]\n" * 95 + RIGHT},
    "cells": lambda: {"spread.ipynb": notebook(["\n" * 100 + "x = 1"] * 9000 + [RIGHT])},
    "outputs": lambda: {"spread.ipynb": notebook([RIGHT], [[]] * 8_000_000)},
}
# The largest of the command's processes is the one that reads.
MEASURE = """
import resource, sys
from harness import eigengrade
eigengrade(*sys.argv[1:])
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss >> 10, usage.ru_utime)
"""


@pytest.mark.parametrize("name", LARGE)
def test_a_large_file_takes_little_memory_and_time(tmp_path, name):
    work, course = write(tmp_path / "class/ana", LARGE[name]()), small_course(tmp_path / "course")
    command = [sys.executable, "-c", MEASURE, "grade", work.parent, "--out", tmp_path / "out", "--course", course]
    done = subprocess.run(command, cwd=REPOSITORY / "tests", capture_output=True, check=True)
    megabytes, seconds = map(float, done.stdout.split())
    assert records(tmp_path / "out")["ana"]["score"] == 4
    assert megabytes < 400 and seconds < 30


@pytest.mark.parametrize("module", [inspect, statistics, textwrap])
def test_a_file_that_is_read_in_pieces_gives_the_same_statements(module):
    text = inspect.getsource(module) + "\n@a(1,\n2)\n\n@b\ndef f(): return '''\ndef g():\n'''\nx = 1 + \\\n2\n"
    program = Program("", Source("", f"{text}oops(\n"))
    assert [fault.place.line for fault in program.faults] == [text.count("\n") + 1]

    def described(nodes):
        return [(node.lineno, ast.dump(node)) for node in nodes if not isinstance(node, ast.Import | ast.ImportFrom)]

    assert described(program.nodes) == described(ast.parse(text).body)

"""A small course in nbgrader's layout, and notebooks as students hand them in."""

import json
import textwrap

from harness import write


def cell(text, cell_id="", *, kind="code", points=None, **flags):
    settings = {"grade_id": cell_id, "schema_version": 3, **flags} | ({} if points is None else {"points": points})
    metadata = {"nbgrader": settings} if cell_id else {}
    return {"cell_type": kind, "metadata": metadata, "source": textwrap.dedent(text).strip("\n")}


def prose(text):
    return cell(text, kind="markdown")


def answer(cell_id, solution):
    return cell(f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION", cell_id, solution=True)


def graded(cell_id, points, public, hidden=""):
    secret = f"\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS" if hidden else ""
    return cell(textwrap.dedent(public).strip("\n") + secret, cell_id, points=points, grade=True, locked=True)


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


SECRETS = ("SECRET", "7391")
ESSAY = "SECRET: it has no direction.\n=== BEGIN MARK SCHEME ===\nSECRET scheme\n=== END MARK SCHEME ==="
CELLS = [
    prose("# Lengths\nWrite `norm`."),
    cell("TOL = 1e-9\ndef close(a, b):\n    assert abs(a - b) < TOL", "setup", locked=True),
    answer("norm", "def norm(v):  # SECRET\n    return sum(x * x for x in v) ** 0.5")
    | {"outputs": [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]},
    graded("norms", 1, "close(norm([3, 4]), 5)", "close(norm([-7391]), 7391)"),
    prose("Set `result` to the sum of the numbers in the file."),
    answer("total", "result = sum(map(int, open('data/numbers.txt')))"),
    graded("sums", 2, "assert result == 6"),
    prose("Now double it, and write it to a file."),
    answer("double", "result *= 2\nprint(result, file=open('data/out.txt', 'w'), flush=True)"),
    graded("doubles", 4, "", "assert result == 12 == int(open('data/out.txt').read())"),
    graded("credit", 8, "4 * (norm([]) == 0) + 4 * (norm([-1]) == 1)"),
    prose("Why can't zero be normalised?"),
    cell(ESSAY, "why", kind="markdown", points=3, grade=True, solution=True),
]
RIGHT = {
    "norm": "import math\ndef norm(v):\n    return math.hypot(*v)",
    "total": "with open('data/numbers.txt') as file:\n    result = sum(int(line) for line in file)",
    "double": "result = result + result\nwith open('data/out.txt', 'w') as file:\n    file.write(str(result))",
}
CONFIG = """
    raise SystemExit("This file is never run.")
    c.IncludeHeaderFooter.header = "source/header.ipynb"
    c.Execute.timeout = 1
    c.LateSubmissionPlugin.penalty_method = "zero"
    c.CourseDirectory.db_assignments = [dict(name="week", duedate="2020-03-02 17:00:00 UTC")]
    c.CourseDirectory.max_file_size = 10
    """
GRADEBOOK = """
    CREATE TABLE assignment (id, name, duedate);
    CREATE TABLE student (id, first_name, last_name, email);
    CREATE TABLE submitted_assignment (assignment_id, student_id, extension);
    CREATE TABLE notebook (id, name, assignment_id);
    CREATE TABLE source_cell (name, source, notebook_id);
    CREATE TABLE grade (id, manual_score, extra_credit);
    INSERT INTO assignment VALUES (1, 'week', '2021-05-06 07:08:00.000000');
    INSERT INTO student VALUES ('ana', 'Ana', 'Pop', 'ana@example.org'), ('bo', '=Bo', NULL, NULL);
    INSERT INTO submitted_assignment VALUES (1, 'bo', '1970-01-03 00:00:00.000000');
    INSERT INTO grade VALUES (1, 2, NULL);
    """


def nbgrader_course(folder, cells=CELLS, extra=None):
    """One assignment, `week`, with one notebook, `lengths`. Its test cells are worth 1, 2, 4 and 8."""
    files = {
        "nbgrader_config.py": CONFIG,
        "source/header.ipynb": notebook(prose("Run all cells before you hand in.")),
        "source/week/lengths.ipynb": notebook(*cells),
        "source/week/data/numbers.txt": "1\n2\n3\n",
    }
    return write(folder, files | (extra or {}))


class Copy:
    """A student's copy of the notebook that an imported course hands out."""

    def __init__(self, course, answers=RIGHT, **others):
        self.cells = json.loads((course / "exercises/lengths/lengths.ipynb").read_bytes())["cells"]
        for cell_id, text in (answers | others).items():
            self.cells[self._at(cell_id)]["source"] = text

    def _at(self, cell_id):
        return [each["metadata"].get("nbgrader", {}).get("grade_id") for each in self.cells].index(cell_id)

    def add(self, after, new):
        self.cells.insert(self._at(after) + 1, cell(new) if isinstance(new, str) else new)
        return self

    def delete(self, cell_id):
        del self.cells[self._at(cell_id)]
        return self

    def move(self, cell_id, after):
        return self.add(after, self.cells.pop(self._at(cell_id)))

    def duplicate(self, cell_id, text):
        return self.add(cell_id, self.cells[self._at(cell_id)] | {"source": text})

    def without_metadata(self):
        self.cells = [each | {"metadata": {}} for each in self.cells]
        return self

    def __bytes__(self):
        return notebook(*self.cells)

"""Notebooks, and the scripts exported from them."""

import json
import textwrap

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB

COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"


def code(submission):
    return submission.work["spread"].files[".py"]


def run(source):
    names = {}
    exec(source.text, names)
    return names


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("!pip install 'numpy (\n%matplotlib inline\npip install x\nlen?\ny = 1", 1),
        ("%time y = 2", 2),
        ("y = %time 1 + 2", 3),
        ("files = !ls\ny = len(files)", 0),
        ("%%time\ny = 4", 4),
        ("# slow\n\n%%capture out\n%%time\n%time y = 5", 5),
        ("if True:\n    !echo one \\\n  two\ny = 6", 6),
        ("y = (15\n  % 8\n  != 0)", True),
        ('y = """\n%time\n!ls"""', "\n%time\n!ls"),
        ("    y = 7\n    y += 1", 8),
        ("    # mine\nif True:\n    y = 1", 1),
        (">>> y = [\n... 9]", [9]),
        ("%%bash\ny=1", None),
        ("%%timeit\ny = 1", None),
    ],
)
def test_magics_are_harmless_and_code_under_them_counts(hand_in, notebook, cell, value):
    assert run(code(hand_in({"Untitled3.ipynb": notebook(cell, RIGHT)}))).get("y") == value


@pytest.mark.parametrize("first_line", ["%%time", "%%writefile spread.py", "!ls"])
def test_a_line_keeps_its_number_in_its_cell(hand_in, notebook, first_line):
    source = code(hand_in({"a.ipynb": notebook("x = (\n", "", f"{first_line}\n\ndef centre(X):\n    return HERE")}))
    line = source.text.split("\n").index("    return HERE") + 1
    assert str(source.place(line)) == "a.ipynb, cell 4, line 4"


def test_the_last_real_definition_counts_and_a_later_stub_does_not(hand_in, notebook):
    cells = [STUB, "def centre(X):\n    return 1", "def centre(X):\n    return 2", STUB, "def centre(X): ..."]
    assert run(code(hand_in({"a.ipynb": notebook(*cells)})))["centre"](0) == 2


@pytest.fixture
def workbook(course, notebook):
    def build(*more, **answers):
        stubs = {path.name: path.read_text() for each in course.exercises.values() for path in each.stubs().values()}
        texts = stubs | {name.replace("_", "."): text for name, text in answers.items()}
        cells = [f"%%writefile {name}\n{text.rstrip()}" for name, text in texts.items()]
        return notebook("# eigengrade: set-up\nimport sys; sys.exit()", *cells, "%eigengrade pack", *more)

    return build


def test_an_untouched_workbook_is_nothing(hand_in, workbook):
    submission = hand_in({"workbook.ipynb": workbook("print(1)")})
    assert (submission.work, submission.notes) == ({}, [])


def test_written_files_of_every_kind_count(hand_in, workbook):
    book = workbook(
        "%%writefile -a axes.proof\n  = λ v",
        "%%writefile /content/util.py\nx = 1",
        f"%%writefile spread.py\n{STUB}",
        spread_py=f"import util\n{RIGHT}",
        axes_proof="proof power\n  A v",
        axes_yaml="student: Ana",
        shadows_csv="a,b\n1,2",
    )
    work = hand_in({"workbook.ipynb": book}).work
    assert work["spread"].files[".py"].text == f"\nimport util\n{RIGHT}"
    assert work["spread"].helpers["util"].text == "\nx = 1\n"
    assert work["axes"].files[".proof"].text == "\nproof power\n  A v\n\n  = λ v\n"
    assert work["axes"].files[".yaml"].text == "\nstudent: Ana\n"
    assert work["shadows"].files[".csv"].text == "a,b\n1,2\n"


def test_a_file_wins_over_its_cell_unless_it_is_the_stub(hand_in, workbook):
    book = {"workbook.ipynb": workbook(spread_py=RIGHT)}
    assert code(hand_in(book | {"spread.py": STUB})).file == "workbook.ipynb"
    assert not hand_in(book | {"spread.py": RIGHT}).work["spread"].notes
    [note] = hand_in(book | {"spread.py": DIVIDES_BY_N}).work["spread"].notes
    assert note.startswith("spread.py was graded, not cell 9 of workbook.ipynb")


@pytest.mark.parametrize(
    "cell",
    ["if True:\n    def centre(X): return 1", "centre = len", "%%writefile $path\ndef centre(X): return 1"],
)
def test_a_stub_cell_does_not_hide_work_in_another_form(hand_in, notebook, cell):
    assert run(code(hand_in({"hw.ipynb": notebook(STUB, cell)})))["centre"]([0]) == 1


@pytest.mark.parametrize(
    ("text", "source", "is_held"),
    [
        ("proof power\n  A v = λ v", "def scale(X): return X", True),
        ("My answer is 5.", "", True),
        ("", "def scale(X): return X\nproof power\n  A v = λ v", True),
        ("Prove both.", "def scale(X): return X", False),
        ("", "", False),
    ],
)
def test_an_answer_in_the_wrong_kind_of_cell_holds_the_mark(hand_in, text, source, is_held):
    cells = [{"cell_type": "markdown", "source": text}, {"cell_type": "code", "source": source}]
    work = hand_in({"hw.ipynb": json.dumps({"cells": cells})}).work
    assert any(each.held for each in work.values()) == is_held


@pytest.mark.parametrize("magic", ["%%timeit", "%%script", ""])
def test_a_function_that_the_notebook_does_not_keep_holds_the_mark(hand_in, magic):
    def work(elsewhere):
        cell = {"cell_type": "code" if magic else "markdown", "source": magic + RIGHT}
        cells = [{"cell_type": "code", "source": elsewhere}, cell]
        return hand_in({"hw.ipynb": json.dumps({"cells": cells})}).work["spread"]

    for held in map(work, [STUB, "def centre(X): return X"]):
        assert f"variances is written only in a {magic or 'text'} cell of hw.ipynb" in held.notes[-1] and held.held
    assert not work(DIVIDES_BY_N).held


@pytest.mark.parametrize(("body", "is_held"), [("tidy(X)", True), ("X", False)])
def test_a_timed_helper_holds_the_exercise_that_calls_it(hand_in, notebook, body, is_held):
    cells = notebook("%%timeit\ndef tidy(X): return X", f"def centre(X): return {body}")
    assert ("%%timeit" in hand_in({"hw.ipynb": cells}).work["spread"].held) == is_held


def test_a_notebook_that_another_runs_comes_along(hand_in, notebook):
    exported = f"get_ipython().run_line_magic('run', 'tools.ipynb')\n{RIGHT}"
    for main in ({"hw.ipynb": notebook("%run tools.ipynb", RIGHT)}, {"hw.py": exported}):
        submission = hand_in(main | {"tools.ipynb": notebook("x = 1")})
        assert code(submission).text.startswith("from tools import *")
        assert submission.work["spread"].helpers["tools"].text == "x = 1\n"


def test_plain_cells_win_over_the_stub_cell(hand_in, workbook):
    assert "variances" in run(code(hand_in({"workbook.ipynb": workbook(RIGHT)})))


@pytest.mark.parametrize("magic", ["%%time", "%%writefile spread.py"])
def test_exported_scripts_keep_their_cells(hand_in, magic):
    body = "def centre(X):\n\n    return 'HERE'\n"
    colab = f'"""Colab"""\n!pip install x\n\n{COLAB}{textwrap.indent(f"{magic}{chr(10)}{body}", "# ", bool)}\nz = 1\n'
    name, _, line = magic[2:].partition(" ")
    jupyter = f"# In[1]:\n\nget_ipython().run_cell_magic({name!r}, {line!r}, {body!r})\n"
    for script in (colab, jupyter):
        assert run(code(hand_in({"hw.py": script})))["centre"](0) == "HERE"
    assert code(hand_in({"hw.py": colab})).text.split("\n")[7] == "    return 'HERE'"


def test_colab_comments_out_a_percent_sign_that_is_code(hand_in):
    script = f"{COLAB}# %matplotlib inline\ndef centre(X):\n# % of the sum\n    return (X\n#         % 4)\n"
    assert run(code(hand_in({"hw.py": script})))["centre"](7) == 3


def test_other_ways_to_save_a_notebook(hand_in, notebook):
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": RIGHT}]}], "nbformat": 3}
    for name, content in {
        "spread.py": notebook(RIGHT),
        "a.ipynb.txt": notebook(RIGHT).decode().encode("utf-16"),
        "b.ipynb": b"\xef\xbb\xbf" + notebook(RIGHT.replace("\n", "\r\n")),
        "c.ipynb": json.dumps(old).encode(),
    }.items():
        assert code(hand_in({name: content})).text == RIGHT, name


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": 3}', b'{"cells": [{"cell_type": "code", "source": 1}]}'])
def test_a_damaged_notebook_holds_the_mark(hand_in, content):
    submission = hand_in({"hw.ipynb": content})
    assert submission.notes == ["hw.ipynb is a damaged notebook."]
    assert submission.work["spread"].held


def test_a_notebook_with_too_many_cells_or_lines_holds_the_mark(hand_in, notebook):
    assert "10,000 cells" in hand_in({"spread.ipynb": notebook(*["x"] * 10_000)}).work["spread"].held
    assert "1,000,000 lines" in hand_in({"spread.ipynb": notebook("\n" * 1_000_001)}).work["spread"].held

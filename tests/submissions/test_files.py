"""Which of a student's files is graded, and what becomes of the others."""

import numpy as np
import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB

CENTRE, VARIANCES = RIGHT.split("\n\n\ndef variances")
VARIANCES = f"def variances{VARIANCES}"
PROOF = "proof power\n  A v = λ v\nproof pythagoras\n"
ANSWERS = "student: Ana\ngiven:\n\ttrace: “7,5”\n\tdeterminant: 10\n"


def graded(submission, exercise="spread", suffix=".py"):
    return submission.work[exercise].files[suffix]


def held(submission):
    return {exercise for exercise, work in submission.work.items() if work.held}


def run(source):
    names = {}
    exec(source.text, names)
    return names


@pytest.mark.parametrize(
    "name",
    [
        *("spread.py", "Spread.PY", "spread (1).py", "spread.py.txt", "spread.py.py", "spread-2.py", "spread.txt"),
        *("Copy of spread.py", "spread - Copy (2).py", "homework.py", "code.py", "spread", "week 3/src/spread.py"),
        "spread-3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b.py",
        "spread.ipynb",
    ],
)
def test_a_file_is_found_under_any_name(hand_in, name):
    submission = hand_in({name: RIGHT.encode()})
    assert (graded(submission).file, graded(submission).text) == (name, RIGHT)
    assert list(submission.work) == ["spread"]
    assert not submission.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(hand_in, encoding, line_end):
    text = f"# José’s café{RIGHT}"
    assert graded(hand_in({"hw.py": text.replace("\n", line_end).encode(encoding)})).text == text


@pytest.mark.parametrize(
    ("typed", "pasted"),
    [(" ", "\xa0"), ("    ", "\u2002 \xa0 "), ("def", "\u200bdef"), ("-", "−"), ("*", "∗"), ('"', "”"), ("\n", "\n  ")],
)
def test_pasted_code_is_read_as_it_looks(hand_in, notebook, typed, pasted):
    clean, kept = f'{RIGHT}unit = "m"', "\nsign = '−\xa0“'  # −\n"
    text = (clean + "\n").replace(typed, pasted) + kept.lstrip()
    for files in ({"hw.py": text.encode()}, {"a.ipynb": notebook(text)}, {"a.ipynb": notebook(f"%%file a.py\n{text}")}):
        assert graded(hand_in(files)).text.strip() == (clean + kept).strip()


def test_a_zip_inside_a_zip_and_what_tools_leave(hand_in, zipped):
    inner = {
        "hw/spread.py": RIGHT,
        "hw/.ipynb_checkpoints/spread-checkpoint.py": DIVIDES_BY_N,
        "__MACOSX/hw/._spread.py": "\0\5",
        "hw/env/pyvenv.cfg": "",
        "hw/env/bin/spread.py": DIVIDES_BY_N,
        "hw/venv/Scripts/activate": "x",
        "hw/pyvenv.cfg": "",
        "hw/bin/activate": "x",
        "hw/Thumbs.db": "",
        "hw/spread.py~": DIVIDES_BY_N,
    }
    submission = hand_in({"a.zip": zipped({"b.zip": zipped(inner)})})
    assert graded(submission).file == "a.zip/b.zip/hw/spread.py"
    assert not (submission.notes or submission.work["spread"].notes or held(submission))


@pytest.mark.parametrize(
    "stub",
    [
        STUB,
        STUB.replace("    ", "\t").replace("\n", "  \r\n"),
        "# Ana Pop\n" + STUB.replace("(X):", '( X ):  # later\n    """Not yet."""'),
        "# Later.",
    ],
)
def test_an_untouched_stub_is_nothing_and_shadows_nothing(hand_in, stub):
    assert hand_in({"spread.py": stub}).work == {}
    submission = hand_in({"spread.py": stub, "old/mine.py": RIGHT})
    assert graded(submission).file == "old/mine.py"
    assert not (submission.notes or submission.work["spread"].notes)


def test_a_stub_with_an_import_added_loses_to_real_work(hand_in):
    assert graded(hand_in({"spread.py": f"import math\n{STUB}", "mine.py": RIGHT})).file == "mine.py"


def test_a_stub_below_the_real_function_is_skipped(hand_in):
    submission = hand_in({"spread.py": RIGHT + STUB.replace("def variances", "@staticmethod\ndef variances")})
    assert run(graded(submission))["variances"](np.array([[1.0], [3.0]])) == 2
    assert "centre (spread.py, line 14) was skipped: it is the untouched stub" in submission.work["spread"].notes[0]


@pytest.mark.parametrize(
    "last",
    [
        "def centre(X):\n    for _ in range(3): pass",
        "def centre(X):\n    if len(X):\n        raise NotImplementedError",
        "def centre(X):\n    pass\n    return 1",
        "def centre(X: dict[1:2] = {1: 2}) -> list[:]: return ...",
        "def centre(X):\nreturn X",
        "centre = lambda X: ...",
        "class centre(dict): pass",
    ],
)
def test_only_an_empty_function_is_taken_for_a_stub(hand_in, last):
    assert graded(hand_in({"spread.py": (RIGHT + last).encode()})).text == RIGHT + last


@pytest.mark.parametrize(("old", "new"), [('"sum"', '"total"'), ("        return", "    return")])
def test_a_repair_of_one_string_or_indentation_is_work(hand_in, course, old, new):
    stub = course.exercises["repair"].stubs()[".py"].read_text()
    assert hand_in({"hw.py": stub.replace('"sum"', "'sum'") + "# hm"}).work == {}
    for name in ("repair.py", "hw.py"):
        assert new in graded(hand_in({name: stub.replace(old, new)}), "repair").text


@pytest.mark.parametrize("broken", ["def centre(X)\n    return X\n", "x = (1,\n", 'def f():\n    """Open.\n'])
def test_code_with_a_syntax_error_is_still_matched(hand_in, broken):
    text = broken + VARIANCES.replace(":\n", ':\n    """Closed."""\n')
    assert graded(hand_in({"hw.py": text})).text == text


def test_a_function_inside_a_string_or_a_comment_matches_nothing(hand_in):
    submission = hand_in({"hw.py": f'"""\n{RIGHT}"""\n# def centre(X): return X\n'})
    assert not submission.work["spread"].files


@pytest.mark.parametrize(
    ("current", "old"),
    [
        ("hw.py", "hw_old.py"),
        ("new/hw.py", "backup2/spread.py"),
        ("spread (1).py", "spread.bak.py"),
        ("draft/hw.py", "draft/hw_old.py"),
        ("Rossi.py", "Rossi_vecchio.py"),
    ],
)
def test_a_file_that_is_named_old_is_no_rival(hand_in, current, old):
    work = hand_in({current: DIVIDES_BY_N, old: RIGHT}).work["spread"]
    assert work.notes == [f"{current} was graded, not {old}: its name marks it as old."]
    assert (work.files[".py"].file, work.rivals, work.held) == (current, [], "")


@pytest.mark.parametrize(
    "names",
    [
        ("spread.py", "hw.py"),
        ("Spread.py", "src/spread.py"),
        ("spread (10).py", "spread (9).py"),
        ("hw_v10.py", "hw_v9.py"),
        ("b.py", "a.py"),
        ("test.py", "spread_draft.py"),
        ("hw.py", "final/hw.py"),
        ("hw.py", "hw_draft_final.py"),
        ("draft1.py", "draft2.py"),
        ("hw.py", "Del Vecchio.py"),
    ],
)
def test_any_other_two_versions_are_rivals_and_copies_are_not(hand_in, names):
    def versions(other):
        work = hand_in(dict(zip(names, [RIGHT, other], strict=True))).work["spread"]
        assert not work.held and not any(each.is_earlier for each in work.rivals)
        return [each.files[".py"].file for each in (work, *work.rivals)]

    assert sorted(versions(DIVIDES_BY_N)) == sorted(names)
    assert len(versions(f"# In[1]:\n{RIGHT}\n")) == 1


def test_the_fuller_file_wins_and_a_copy_needs_no_note(hand_in):
    assert graded(hand_in({"spread.py": CENTRE, "hw.py": RIGHT})).file == "hw.py"
    assert not hand_in({"spread.py": RIGHT, "backup/spread.py": RIGHT}).work["spread"].notes


def test_an_answer_split_over_two_files_is_held(hand_in):
    assert (
        "spread.py lacks variances, which b.py has"
        in hand_in({"spread.py": CENTRE, "b.py": VARIANCES}).work["spread"].held
    )


@pytest.mark.parametrize(
    ("suffix", "first", "second", "part"),
    [
        (".proof", PROOF, "proof power\nProof of pythagoras:\n  a = b\n", "pythagoras"),
        (".yaml", ANSWERS, "student: Ana\ngiven:\nown:\n  trace: 1\n", "own.trace"),
    ],
)
def test_proofs_and_answers_split_over_two_files_are_held(hand_in, suffix, first, second, part):
    assert f"lacks {part}," in hand_in({f"axes{suffix}": first, f"axes_2nd{suffix}": second}).work["axes"].held
    assert not held(hand_in({f"axes{suffix}": first, f"old/axes{suffix}": first.replace("A", "B")}))


@pytest.mark.parametrize("order", [1, -1])
def test_two_exercises_in_one_file_keep_their_own_function_of_one_name(hand_in, order):
    def part(exercise, first, parameters):
        functions = [first, f"project({parameters})", "scale(X)"]
        return "".join(f"def {each}:\n    return {exercise!r}\n" for each in functions)

    parts = [part("axes", "first_axis(X)", "X, axis"), part("shadows", "shadow(point)", "p")]
    submission = hand_in({"hw.py": "".join(parts[::order])})
    axes, shadows = (run(graded(submission, each)) for each in ("axes", "shadows"))
    assert (axes["project"](0, 0), axes["scale"](0)) == ("axes", "axes")
    assert (shadows["project"](0), shadows["scale"](0)) == ("shadows", "shadows")


def functions(**bodies):
    return "".join(f"def {name}(X):\n    return {body}\n" for name, body in bodies.items())


@pytest.mark.parametrize(
    ("later", "value"),
    [
        (functions(tidy="2", first_axis="tidy(X)"), 1),  # the next exercise has its own `tidy`
        (functions(tidy="2", first_axis="0"), 2),  # a correction
        (functions(first_axis="tidy(X)", tidy="2"), 2),
        ("def centre(X, y):\n    return 2\n" + functions(first_axis="centre(X, X)"), 1),
        (functions(first_axis="tidy(X)") + "def tidy(other):\n    return 2\n", 1),
        (functions(centre="2", first_axis="centre(X)"), 2),
    ],
)
def test_a_later_exercises_helper_does_not_overwrite_an_earlier_ones(hand_in, later, value):
    submission = hand_in({"hw.py": functions(tidy="1", centre="tidy(X)") + later})
    assert run(graded(submission))["centre"](0) == value
    assert bool(submission.work["spread"].notes) == (value == 1)


@pytest.mark.parametrize("later", [functions(first_axis="0", scale="2"), "def scale(X):\n    pass\n"])
def test_a_helper_may_have_the_name_of_a_later_exercises_function(hand_in, later):
    assert run(graded(hand_in({"hw.py": functions(scale="1", centre="scale(X)") + later})))["centre"](0) == 1


def test_helpers_may_follow_their_users(hand_in):
    users = {"spread": "centre", "axes": "first_axis", "shadows": "shadow"}
    text = "".join(functions(**{user: "tidy(X)", "tidy": repr(exercise)}) for exercise, user in users.items())
    submission = hand_in({"hw.py": text})
    assert [run(graded(submission, exercise))[user](0) for exercise, user in users.items()] == list(users)


def test_a_shared_name_or_a_helper_is_no_attempt_at_another_exercise(hand_in):
    assert list(hand_in({"axes.py": "def scale(X):\n    return X\n"}).work) == ["axes"]
    helper = "def centre(X):\n    return X\ndef first_axis(X):\n    return centre(X)\n"
    assert list(hand_in({"axes.py": helper}).work) == ["axes"]
    assert list(hand_in({"axes.py": f"{RIGHT}def first_axis(X):\n    return X\n"}).work) == ["axes", "spread"]


@pytest.mark.parametrize(
    ("name", "suffix", "text"),
    [
        *((name, ".proof", PROOF) for name in ("axes.proof", "Axes.proof.txt", "axes.txt", "mine.proof", "p.txt")),
        *((name, ".yaml", ANSWERS) for name in ("axes.yaml", "axes.yml", "answers.yaml", "axes.txt")),
    ],
)
def test_proofs_and_answers_go_by_name_or_headings(hand_in, name, suffix, text):
    submission = hand_in({name: text, "stub/axes.proof": "proof  power # soon\r\nproof pythagoras"})
    assert {key: source.text for key, source in submission.work["axes"].files.items()} == {suffix: text}
    assert not submission.notes


@pytest.mark.parametrize(
    "files",
    [
        {"axes.proof": PROOF, "photo.jpg": "x"},
        {"axes.py": "def scale(X): return X\n# proof power\n#   A v = λ v"},
        {"axes.proof": f"{PROOF}  a = b\ndef scale(X): return X"},
    ],
)
def test_a_part_that_may_be_somewhere_else_is_held(hand_in, files):
    whole = {"axes.yaml": ANSWERS} | ({} if "def" in files.get("axes.proof", "") else {"axes.py": "def scale(X): 1"})
    assert "axes" in held(hand_in(whole | files))
    assert not held(hand_in({"axes.yaml": ANSWERS, "axes.py": "def scale(X): 1", "axes.proof": PROOF}))


def test_a_stray_file_is_listed_and_holds_only_what_is_missing(hand_in):
    submission = hand_in({"spread.py": RIGHT, "axes.py": "def scale(X): return X", "scan.pdf": "%PDF"})
    assert submission.notes == ["Not graded, as matching no exercise: scan.pdf."]
    assert held(submission) == {"axes", "shadows", "repair"}
    assert len({submission.work[each].held for each in held(submission)}) == 1
    assert "axes" not in held(hand_in({"axes.py": "def scale(X): return X", "plot.py": "print(1)"}))


@pytest.mark.parametrize("content", [rb"{\rtf1 def centre}", b"\x81\x00\x8d" * 9, b'{"cells": [', b"#" * 1_000_001])
def test_an_unreadable_answer_is_held_even_beside_an_older_one(hand_in, content):
    assert "spread.py is" in hand_in({"spread.py": content, "old.py": RIGHT}).work["spread"].held


@pytest.mark.parametrize("files", [["README.md"], ["report.html", "README.md"], ["proofs.md", "axes.py"]])
def test_work_under_the_name_of_a_workspaces_file_is_held(hand_in, files):
    assert "axes" in held(hand_in(dict.fromkeys(files, "def scale(X): return X")))


def test_a_docstring_left_open_at_the_top_is_not_an_empty_file(hand_in):
    assert graded(hand_in({"spread.py": f'"""Ana Pop{RIGHT}'})).text.endswith(RIGHT)


def test_a_workspace_holds_no_mark(hand_in, course, zipped):
    stubs = {path.name: path.read_bytes() for each in course.exercises.values() for path in each.stubs().values()}
    own = "README.md eigengrade.py statements.html report.html junit.xml points.csv .github/x.yml .git/HEAD .gitignore"
    submission = hand_in(
        stubs
        | dict.fromkeys(own.split(), "x")
        | {
            "spread.py": DIVIDES_BY_N,
            ".eigengrade/exercises/spread/spread.py": RIGHT,
            "submission.zip": zipped({"spread.py": DIVIDES_BY_N, "eigengrade.json": "{}"}),
            "marks/.eigengrade-output/x": "",
            "marks/index.html": "",
            "eigengrade.json": '{"course": "abc", "assignment": "week3"}',
        }
    )
    assert list(submission.work) == ["spread"]
    assert not (submission.notes or submission.work["spread"].notes or held(submission))
    assert (submission.origin.course, submission.origin.assignment) == ("abc", "week3")


def test_a_helper_does_not_displace_the_file_that_imports_it(hand_in):
    submission = hand_in({"spread.py": "from my.tools import centre\ndef variances(X): ...", "my/tools.py": RIGHT})
    assert graded(submission).file == "spread.py"
    assert not (submission.notes or submission.work["spread"].notes or held(submission))


def test_imported_modules_come_along(hand_in):
    submission = hand_in(
        {
            "spread.py": "import os, util as u\nfrom lib.stats import (\n  centre,\n  variances)\n# import unused",
            "util.py": "def f():\n    from axes import scale\n",
            "Axes (1).py": "def scale(X):\n    return X\n",
            "lib/__init__.py": "from . import deep",
            "lib/deep.py": "import util",
            "lib/stats.py": f"from .tiny import x\n{RIGHT}",
            "lib/tiny.py": "x = 1",
            "old/util.py": "x = 2",
            "unused.py": "x = 3",
        }
    )
    work = submission.work["spread"]
    assert graded(submission).file == "spread.py" and not (work.notes or work.held)
    assert {name: source.file for name, source in work.helpers.items()} == {
        "axes": "Axes (1).py",
        "lib": "lib/__init__.py",
        "lib.deep": "lib/deep.py",
        "lib.stats": "lib/stats.py",
        "lib.tiny": "lib/tiny.py",
        "util": "util.py",
    }
    assert submission.notes == ["Not graded, as matching no exercise: old/util.py, unused.py."]


@pytest.mark.parametrize("name", ["numpy.py", "conftest.py", "sitecustomize.py", "numpy/__init__.py", "random.py"])
def test_a_module_never_stands_in_for_a_library(hand_in, name):
    module = name.partition(".")[0].partition("/")[0]
    submission = hand_in({"spread.py": f"import {module}\n{RIGHT}", name: "x = 1"})
    assert not submission.work["spread"].helpers
    assert submission.notes[0].startswith(f"{name} was ignored")
    assert bool(held(submission)) == (name == "random.py")

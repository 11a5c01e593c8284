"""Checks share their working folder, and take an object for more than data, only where the reference needs that."""

from harness import course_of, eigengrade, records, statuses, write

SHOUT = "def shout(source, target): open(target, 'w').write(open(source).read().upper())\n"
IN_THE_FOLDER = """
    import os, work
    def test_first(): work.first()
    def test_shout():
        assert not os.path.exists("out.txt")
        with open("in.txt", "w") as file: file.write("a")
        work.shout("in.txt", "out.txt")
        assert open("out.txt").read() == "A"
"""


def graded(folder, course, students):
    work = write(folder / "class", {f"{name}/work.py": code for name, code in students.items()})
    eigengrade("grade", work, "--out", folder / "out", "--course", course, "--jobs", 1)
    return {name: list(statuses(record).values()) for name, record in records(folder / "out").items()}


def test_checks_and_code_meet_in_a_working_folder_that_no_classmate_sees(tmp_path):
    right = SHOUT + "def first(): return 1\n"
    course = course_of(tmp_path, IN_THE_FOLDER, {"solutions/work/work.py": right})
    students = {
        "ana": right,
        "bo": right.replace("upper", "lower"),
        "cy": SHOUT + "def first(): import os; os._exit(1)\n",
        "di": right + f"def shout(source, target): import os; os.symlink({str(tmp_path / 'a')!r}, target)\n",
    }
    write(tmp_path, {"a": "A"})
    before = set(course.rglob("*"))
    assert graded(tmp_path, course, students) == {
        "ana": ["passed", "passed"],
        "bo": ["passed", "failed"],
        "cy": ["error", "passed"],
        "di": ["passed", "error"],
    }
    assert set(course.rglob("*")) == before


def test_checks_that_read_the_courses_files_there_never_leave_their_folder(tmp_path):
    checks = """
        import glob, work
        def test_each():
            for name in glob.glob("*.case"):
                work.shout(name, "out.txt")
                assert open("out.txt").read() == "A"
    """
    course = course_of(tmp_path, checks, {"solutions/work/work.py": SHOUT, "exercises/work/a.case": "a"})
    work = write(tmp_path / "class", {"ana/work.py": SHOUT})
    said = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, code=2).stderr
    assert "passes test_each under plain pytest, but not in the sandbox" in said


def test_a_number_with_a_special_method_is_data_unless_a_check_needs_the_method(tmp_path):
    price = "class Price(float):\n    def __str__(self): return 'cheap'\ndef answer(): return Price(42)\n"
    course = course_of(
        tmp_path, "import work\ndef test_it(): assert work.answer() == 42", {"solutions/work/work.py": price}
    )
    always_equal = price.replace("__str__(self)", "__eq__(self, other)").replace("42", "0")
    assert graded(tmp_path, course, {"ana": price, "bo": always_equal}) == {"ana": ["passed"], "bo": ["failed"]}

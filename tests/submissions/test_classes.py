"""Who the students are: plain folders, platforms' downloads and lists of repositories."""

import subprocess
import unicodedata
from datetime import UTC, datetime

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB, write

from grader.errors import UserError
from grader.submissions.classes import read_class


def code(submissions):
    return {
        each.id: each.work["spread"].files[".py"].text if "spread" in each.work and each.work["spread"].files else None
        for each in submissions
    }


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path, course, zipped):
    """Read {path: content} as a class, both as a folder and as a zip named `week3`."""

    def read(files, skipped=None):
        files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
        if request.param == "folder":
            return read_class(write(tmp_path / "week3", files), course, skipped)
        return read_class(write(tmp_path, {"week3.zip": zipped(files)}) / "week3.zip", course, skipped)

    return read


@pytest.mark.parametrize("wrapper", ["", "week3/"])
def test_one_entry_for_each_student(read, zipped, notebook, wrapper):
    files = {
        "ana/spread.py": RIGHT,
        "ana.zip": zipped({"spread.py": RIGHT}),
        "Ana/spread.py": DIVIDES_BY_N,
        "bob.zip": zipped({"bob/spread.py": DIVIDES_BY_N}),
        "cy.ipynb": notebook(RIGHT),
        "d:n/spread.py": STUB,
        "eve.zip": "damaged",
        "roster.csv": "id",
        "rename.py": "print(1)",
        "syllabus.pdf": "",
        "test.py": "print(1)",
        "marks.csv": "id",
        "marks/.eigengrade-output/lock": "",
        ".DS_Store": "",
    }
    skipped = []
    students = read({wrapper + name: data for name, data in files.items()}, skipped)
    assert code(students) == {
        "Ana": DIVIDES_BY_N,
        "ana-2": RIGHT,
        "bob": DIVIDES_BY_N,
        "cy": RIGHT,
        "d_n": None,
        "eve": None,
    }
    assert [each.id for each in students if each.held] == ["eve"]
    assert sorted(skipped) == ["marks", "marks.csv", "rename.py", "roster.csv", "syllabus.pdf", "test.py"]


@pytest.mark.parametrize(
    "files",
    [
        {"Spread.py": RIGHT, "old/spread.py": DIVIDES_BY_N, "plot_1_2_a.png": "", "plot_1_2_b.png": ""},
        {"homework.py": RIGHT, "figures/a.png": "", "part2.py": "def shadow(p): return p"},
        {"eigengrade.json": '{"course": "x"}', "src/a.py": RIGHT},
        {"spread/a.py": RIGHT, "axes/b.py": "def scale(X): return X"},
    ],
)
def test_answers_at_the_top_level_are_one_student(read, files):
    assert code(read(files)) == {"week3": RIGHT}


def test_a_class_of_one_keeps_the_folder_name(read):
    assert code(read({"ana/src/spread.py": RIGHT, "ana/data/a.csv": "1"})) == {"ana": RIGHT}


def test_loose_scripts_that_answer_the_same_exercise_are_students(read):
    assert code(read({"ana.py": RIGHT, "bob_spread.py": DIVIDES_BY_N})) == {"ana": RIGHT, "bob": DIVIDES_BY_N}


def test_loose_files_with_one_students_name_stay_together(read):
    axes = "def first_axis(X): return X"
    files = {"ana_spread.py": RIGHT, "ex2-Ana.py": axes, "bob.txt": RIGHT, "bob.pdf": "", "cy.py.txt": RIGHT}
    ana, bob, _, dan = students = read(files | {"dan.pdf": "", "assignment.pdf": "", "cy_report.pdf": ""})
    assert code(students) == {"ana": RIGHT, "bob": RIGHT, "cy": RIGHT, "dan": None}
    assert ana.work["axes"].files and bob.work["axes"].held and dan.work["spread"].held


def test_loose_files_whose_names_differ_by_an_accent_are_two_students(read):
    assert code(read({"Thúy.py": RIGHT, "Thủy.py": DIVIDES_BY_N})) == {"Thúy": RIGHT, "Thủy": DIVIDES_BY_N}


@pytest.mark.parametrize("ending", ["/spread.py", "/src/hw.py", ".py"])
@pytest.mark.parametrize("folders", [["a/", "a/"], ["a/", "b/"], ["2027/a/", "2027/b/"]])
def test_a_class_in_sections(read, folders, ending):
    work = dict.fromkeys(["ana", "cy", "dan", "1001", "1002", "1003", "1004"], RIGHT) | {"bob": DIVIDES_BY_N}
    students = read({folders[name.isdigit()] + name + ending: work[name] for name in work})
    assert code(students) == work and not any(each.held for each in students)


@pytest.mark.parametrize(
    ("paths", "held"),
    [
        ("ana/spread.py monday/bob/spread.py monday/cy/spread.py", ["monday"]),
        ("a/ana/spread.py a/bob/spread.py b/ana/spread.py b/cy/spread.py", ["a", "b"]),
        ("spread.py ana/spread.py bob/spread.py", ["week3"]),
        ("spread.py ana.py bob.py cy.py dan.py", ["week3"]),
        ("spread/ana.py spread/bob.py spread/cy.py spread/dan.py", ["week3"]),
        ("ana/Abgabe/spread.py ana/Entwurf/spread.py bob/hw.py", ["ana"]),
        ("pca_2027_1001_ana.py pca_2027_1002_bob.py pca_2027_1003_cy.py pca_2027_1004_dan.py", ["pca-2027"]),
        ("ana/old/spread.py ana/v2/spread.py ana/ana_hw3/hw.py ana/ana_hw3_final/hw.py bo/hw.py", []),
    ],
)
def test_several_students_are_never_marked_as_one(read, paths, held):
    students = read(dict.fromkeys(paths.split(), RIGHT))
    assert [each.id for each in students if each.held] == held


@pytest.mark.parametrize(
    ("paths", "student"),
    [
        ("ana/spread.py ana/prova.py ana/experiments.py", "ana"),
        ("ana/spread.py ana/backup_jan/spread.py ana/backup_feb/spread.py", "ana"),
        ("ana/AnaPop_hw3.py ana/ana_pop_hw3.py bob/hw.py", "ana"),
        ("ana/作业.py ana/副本.py bob/hw.py", "ana"),
        ("spread.py spread_fast.py spread_slow.py", "week3"),
        ("spread_v1.py spread_v2.py", "week3"),
        ("AnaPop.py relazione.pdf", "week3"),
        ("popana_41_9001_spread.py popana_41_9002_spread-1.py popana_41_9003_spread-2.py", "popana-41"),
    ],
)
def test_one_students_several_files_are_neither_split_nor_held(read, paths, student):
    [found] = (each for each in read(dict.fromkeys(paths.split(), RIGHT)) if each.id != "bob")
    assert found.id == student and not found.held and not found.work["spread"].held


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("ana_spread.py | ana_spread (1).py | ana_spread-2.py | Ana_spread_final.py", "Ana"),
        ("ana.zip/ | ana (1).zip/ | ana_v2/ | Copy of ana.py", "ana"),
        ("ana_hw1.py | ana_hw2.py | lab3 ana solution.py", "ana"),
        ("ana_spread.zip/ | ana_axes.zip/ | ana (late)/ | hw3_spread_ana.py | ana_spread.py.new", "ana"),
        ("ana_final.py | bob (1).py", "ana_final | bob (1)"),
        ("Student (1).py | Student (2).py", "Student (1) | Student (2)"),
        ("submission.zip/ | submission (1).zip/", "submission | submission (1)"),
        ("team_1.py | team_2.py | team-1-b/", "team-1-b | team_1 | team_2"),
        ("Tran Thi.py | Tran Thi My.py", "Tran Thi | Tran Thi My"),
        ("late/Marco Del Vecchio/ | Late work/Eva Rus.py | late/Zed/", "Eva Rus | Marco Del Vecchio"),
        ("late/", "late"),
        ("late/src/", "late"),
    ],
)
def test_which_names_are_one_students(read, zipped, names, students):
    files = {}
    for name in ["Zed/", *names.split(" | ")]:
        if name.endswith(".zip/"):
            files[name[:-1]] = zipped({"spread.py": RIGHT})
        else:
            files[name + "spread.py" if name.endswith("/") else name] = RIGHT
    assert [each.id for each in read(files) if not each.held and each.id != "Zed"] == students.split(" | ")


def test_a_student_cannot_pose_as_a_download(read):
    assert code(read({"ana/Bob_2_assignsubmission_file/spread.py": RIGHT, "bob/spread.py": STUB})).keys() == {
        "ana",
        "bob",
    }


def test_nothing_to_grade_is_an_error(read, tmp_path, course):
    with pytest.raises(UserError, match=r"no submissions.*notes\.pdf"):
        read({"notes.pdf": ""})
    with pytest.raises(UserError, match="Can't read"):
        read_class(tmp_path / "nowhere", course)
    with pytest.raises(UserError, match="damaged"):
        read_class(write(tmp_path, {"a.zip": "x"}) / "a.zip", course)


@pytest.mark.parametrize("wrapper", ["", "LA-Week 3-55/"])
@pytest.mark.parametrize("layout", ["_/", "/", "_"])
def test_moodle_layouts(read, zipped, layout, wrapper):
    files = {
        f"Ana Pop_1_assignsubmission_file{layout}spread.py": RIGHT,
        f"Ana Pop_2_assignsubmission_file{layout}my_work.zip": zipped({"spread.py": DIVIDES_BY_N}),
        f"Ana Pop_2_assignsubmission_onlinetext{layout}onlinetext.html": "<p>Hello</p>",
        f"Eve_3_assignsubmission_file{layout}Ana Pop_1_assignsubmission_file_spread.py": DIVIDES_BY_N,
        f"Default team_assignsubmission_file{layout}spread.py": RIGHT,
    }
    students = read({wrapper + name: data for name, data in files.items()})
    assert code(students) == {
        "ana-pop-1": RIGHT,
        "ana-pop-2": DIVIDES_BY_N,
        "eve-3": DIVIDES_BY_N,
        "default-team": RIGHT,
    }
    assert (students[1].name, students[1].lms, students[1].lms_id) == ("Ana Pop", "moodle", "2")
    assert students[1].lms_folder == "Ana Pop_2_assignsubmission_file" + "_" * (layout != "/")


@pytest.mark.parametrize(("form", "raw"), [("NFC", None), ("NFD", None), ("NFD", "utf-8"), ("NFC", "cp437")])
def test_accents_however_the_zip_stores_them(tmp_path, course, zipped, form, raw):
    name = unicodedata.normalize(form, "Niccolò Müller_7_assignsubmission_file/spread.py")
    [student] = read_class(write(tmp_path, {"a.zip": zipped({name: RIGHT}, raw=raw)}), course)
    assert (student.id, student.name) == ("niccolo-muller-7", "Niccolò Müller")


def test_canvas_names_and_resubmissions(read):
    students = read(
        {
            "popana_41_9001_spread.py": RIGHT,
            "popana_LATE_41_9007_spread-1.py": DIVIDES_BY_N,
            "popana_42_9002_spread.py": f"import util\n{RIGHT}",
            "popana_42_9003_util-1.py": "x = 1",
            "popana_42_9009_spread-1.py": STUB,
            "de_lucaștefan_43_9004_1_hw.py": RIGHT,
            "LATE_anon_a1B2c_9005_spread.py": RIGHT,
            "rossi_44_text.html": "<p>def centre</p>",
            "team_1_45_9006_spread.py": RIGHT,
        }
    )
    assert code(students) == {
        "anon-a1B2c": RIGHT,
        "de-lucastefan-43": RIGHT,
        "popana-41": DIVIDES_BY_N,
        "popana-42": f"import util\n{RIGHT}",
        "rossi-44": None,
        "team-1-45": RIGHT,
    }
    assert [each.marked_late for each in students] == [True, False, True, False, False, False]
    assert students[2].work["spread"].notes == [
        "spread-1.py was graded, not spread.py: a later upload or cell replaces it."
    ]
    assert list(students[3].work["spread"].helpers) == ["util"]
    assert students[4].work["spread"].held


def test_canvas_archives_sent_again_or_unpacked(read, zipped):
    files = {
        "popana_41_9001_hw.zip": zipped({"hw/spread.py": DIVIDES_BY_N}),
        "popana_41_9007_hw-1.zip": zipped({"hw/spread.py": RIGHT}),
        "eneion_42_9002_hw/spread.py": RIGHT,
    }
    assert code(read(files)) == {"popana-41": RIGHT, "eneion-42": RIGHT}


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("lab_3_1001_{}.py", "lab_3_1001_{}"),
        ("pca_2027_1_{}.py", "pca_2027_1_{}"),
        ("pca_2027_1_{}/spread.py", "pca_2027_1_{}"),
        ("{}/lab_3_2027_pca.py", "{}"),
        ("{}/pca_2027_1_hw.py", "{}"),
    ],
)
def test_numbers_in_a_set_file_name_do_not_merge_a_class(read, path, student):
    work = {"ana": RIGHT, "bob": DIVIDES_BY_N}
    students = read({path.format(name): text for name, text in work.items()})
    assert code(students) == {student.format(name): text for name, text in work.items()}


def test_a_moodle_name_may_start_with_a_dot(read):
    assert code(read({". Sukarno_1_assignsubmission_file/spread.py": RIGHT})) == {"sukarno-1": RIGHT}


def test_work_that_differs_between_two_downloads_has_a_rival(read, zipped):
    def download(ana):
        return zipped({"Ana_1_assignsubmission_file/spread.py": ana, "Bo_2_assignsubmission_file/spread.py": RIGHT})

    ana, bo = read({"week.zip": download(DIVIDES_BY_N), "week (1).zip": download(RIGHT)})
    assert [each.rivalry for each in ana.work["spread"].rivals] == ["spread.py and another spread.py"]
    assert not bo.work["spread"].rivals


def test_a_second_download_in_a_folder_of_latecomers(read):
    folder = "{}_assignsubmission_file/spread.py".format
    ana, bo = read({folder("Ana_1"): DIVIDES_BY_N, f"late/{folder('Ana_1')}": RIGHT, f"late/{folder('Bo_2')}": RIGHT})
    assert (ana.id, len(ana.work["spread"].rivals), bo.id, bo.lms) == ("ana-1", 1, "bo-2", "moodle")


def test_work_in_a_folder_of_a_virtual_environment(read):
    files = {"pyvenv.cfg": "", "bin/activate": "x", "src/spread.py": RIGHT}
    students = read({folder + name: text for folder in ("ana/", "bob/hw/") for name, text in files.items()})
    assert code(students) == {"ana": RIGHT, "bob": RIGHT}
    assert not any(each.notes for each in students)


def test_gradescope_export(read):
    def record(number, time, *people):
        rows = "".join(
            f"  - :name: {name}\n    :sid: '{sid}'\n    :email: s{sid}@example.org\n" for name, sid in people
        )
        return f"submission_{number}:\n  :submitters:\n{rows}  :created_at: {time}\n  :results: !ruby/hash {{}}\n"

    index = (
        record(1, "2026-03-02 10:00:00.123456000 -08:00", ("Ana Pop", "077"), ("Ion Ene", "78"))
        + record(2, "2026-03-02 17:00:00.000000000 Z", ("Ana Pop", "077"))
        + record(3, "2026-03-02 10:00:00", ("Lost Folder", "79"))
    )
    files = {"submission_metadata.yml": index, "submission_1/spread.py": RIGHT, "submission_2/spread.py": DIVIDES_BY_N}
    ana, _, lost = students = read({f"assignment_5_export/{name}": data for name, data in files.items()})
    assert code(students) == {"ana-pop-077": RIGHT, "ion-ene-78": RIGHT, "lost-folder-79": None}
    assert (ana.email, ana.handed_in) == ("s077@example.org", datetime(2026, 3, 2, 18, 0, 0, 123456, UTC))
    assert "missing from the export" in lost.held


@pytest.fixture(scope="module")
def repositories(tmp_path_factory):
    """Bare repositories `ana/hw.git` and `bob/hw.git`, and the hash of Ana's first commit."""
    root = tmp_path_factory.mktemp("git")
    work = write(root / "work", {"spread.py": RIGHT.encode()})

    def git(*arguments):
        command = ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", "-C", work, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit():
        git("add", ".")
        git("commit", "-m", "work")
        return git("rev-parse", "HEAD")

    git("init")
    first = commit()
    git("tag", "v1")
    write(work, {"spread.py": DIVIDES_BY_N.encode()})
    commit()
    git("branch", first[:8])
    git("clone", "--bare", ".", root / "ana/hw.git")
    (work / "spread.py").unlink()
    (work / "spread.py").symlink_to(write(root, {"secret.py": RIGHT}) / "secret.py")
    git("add", ".")
    git("update-index", "--add", "--cacheinfo", f"160000,{first},module")
    git("commit", "-m", "links")
    git("clone", "--bare", ".", root / "bob/hw.git")
    return root, first


def test_repositories_at_a_pinned_commit(repositories, course, tmp_path, monkeypatch):
    root, first = repositories
    hook = write(tmp_path, {"hooks/reference-transaction": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (hook / "hooks/reference-transaction").chmod(0o755)
    for name, value in {"COUNT": "1", "KEY_0": "core.hooksPath", "VALUE_0": str(hook / "hooks")}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    lines = f"""
        # week 3
        ana/hw.git
        bob/hw.git   # never followed
        file://{root}/ana/hw.git {first} full
        ana/hw.git,{first[:8]},short
        ana/hw.git v1 "By Tag"
        ana/hw.git {"0" * 40} gone
        nowhere/lost.git
        """
    students = {each.id: each for each in read_class(write(root, {"list.txt": lines}) / "list.txt", course)}
    assert code(students.values()) == {
        "ana": DIVIDES_BY_N,
        "full": RIGHT,
        "short": RIGHT,
        "By Tag": RIGHT,
        "bob": None,
        "gone": None,
        "lost": None,
    }
    assert students["short"].notes == [f"Graded at commit {first}."]
    assert "has no commit" in students["gone"].held and "could not be fetched" in students["lost"].held
    assert students["bob"].work["spread"].held and "submodule" in students["bob"].notes[1]
    assert not (tmp_path / "ran").exists()


def test_a_list_of_repositories_from_a_spreadsheet(repositories, course):
    root, first = repositories
    table = f"Student;Commit;URL\r\nPop, Ana;{first};ana/hw.git\r\n;;\r\n".encode("utf-8-sig")
    assert code(read_class(write(root, {"list.csv": table}) / "list.csv", course)) == {"Pop, Ana": RIGHT}


@pytest.mark.parametrize(
    "line",
    ["ext::true", "--upload-pack=/bin/true", "a/hw.git --all", "a/hw.git +a:b", "ana", "a/hw.git\na/hw.git", "# none"],
)
def test_a_bad_list_is_refused_before_git_runs(tmp_path, course, line, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match=r"list\.txt"):
        read_class(write(tmp_path, {"list.txt": line}) / "list.txt", course)

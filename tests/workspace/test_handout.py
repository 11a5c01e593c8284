"""What a handout holds, what it must not, and how it is updated."""

import json
import shutil
from importlib import metadata

import msgspec
import pytest
from harness import REPOSITORY, RIGHT, eigengrade, small_course, write
from workspace.planted import FILES, contents, leaks, planted_course


def test_the_search_for_canaries_finds_them_in_the_course(course):
    assert {secret for _, secret in leaks(contents(course))} >= {"CANARY", "918273645546372819", "7171717"}


def test_no_secret_is_handed_out(handout):
    assert leaks(contents(handout)) == []


def test_the_public_course_is_what_the_public_checks_need(handout):
    assert sorted(contents(handout / ".eigengrade/exercises")) == [
        "conftest.py",
        "course.yaml",
        *(f"lemma/{name}" for name in ("baseline.bin", "exercise.yaml", "lemma.proof")),
        *(f"lucky/{name}" for name in ("baseline.bin", "exercise.yaml", "lucky.yaml", "personal.py", "test_public.py")),
        "shapes.py",
        *(f"spread/{name}" for name in ("baseline.bin", "exercise.yaml", "second.txt", "spread.py")),
        *(f"spread/{name}" for name in ("spread_inputs.py", "test_public.py")),
    ]
    assert json.loads((handout / "eigengrade.json").read_text())["exercises"] == ["spread", "lucky", "lemma"]


def test_the_proof_guide_links_to_no_page_that_students_lack(handout):
    guide = (handout / "proofs.md").read_text("utf-8")
    assert guide.startswith("# Writing a proof") and ".md)" not in guide


def test_libraries_are_pinned_to_the_teachers_versions(handout):
    pins = (handout / ".eigengrade/requirements.txt").read_text().splitlines()
    for name in ("numpy", "scikit-learn", "pytest", "joblib", "pluggy"):
        assert f"{name}=={metadata.version(name)}" in pins
    assert f'pyseccomp=={metadata.version("pyseccomp")} ; sys_platform == "linux"' in pins
    assert not [pin for pin in pins if pin.startswith(("eigengrade", "dask", "mypy"))]


def test_a_library_may_be_listed_as_pip_names_it(tmp_path):
    listed = {"exercises/course.yaml": "title: Small\nseed: 918273645546372819\nlibraries: [scikit-learn]\n"}
    eigengrade("handout", tmp_path / "out", "--course", small_course(tmp_path / "course", listed))
    assert "\nscikit-learn==" in (tmp_path / "out/.eigengrade/requirements.txt").read_text()


def test_the_engine_holds_no_built_in_solution(handout):
    engine = {line.strip() for data in contents(handout / ".eigengrade/engine").values() for line in data.splitlines()}
    references = [path for path in REPOSITORY.glob("solutions/*/*.*") if path.stem == path.parent.name]
    assert references
    for path in references:
        stub = REPOSITORY / "exercises" / path.stem / path.name
        own = set(map(bytes.strip, path.read_bytes().splitlines())) - set(
            map(bytes.strip, stub.read_bytes().splitlines())
        )
        assert not {line for line in own & engine if len(line) > 30 and b"import " not in line}, path


def test_an_update_renews_the_checks_and_keeps_the_work(workspace, tmp_path):
    checks = FILES["exercises/spread/test_public.py"].replace("Columns are centred", "Means are zero")
    course = planted_course(tmp_path / "course", {"exercises/spread/test_public.py": checks})
    with (course / "exercises/lucky/exercise.yaml").open("a") as file:
        file.write("\nlimits:\t{seconds: 3}\t\n")  # not every YAML parser takes these tabs
    for stub in ("spread/spread.py", "lucky/lucky.yaml"):
        with (course / "exercises" / stub).open("a") as file:
            file.write("# newer\n")
    own = {"spread.py": RIGHT.encode(), "workbook.ipynb": b"{}", "README.md": b"mine", "notes.txt": b"mine"}
    write(workspace, own | {"eigengrade.py": "broken", ".eigengrade/backups/old.py": "mine"})
    lucky = workspace / "lucky.yaml"
    lucky.write_bytes(lucky.read_bytes().replace(b"\n", b"\r\n"))  # as git on Windows checks it out

    printed = eigengrade("handout", workspace, "--course", course).stdout

    assert {name: (workspace / name).read_bytes() for name in own} == own
    assert (workspace / ".eigengrade/backups/old.py").read_text() == "mine"
    assert "spread.py, README.md, workbook.ipynb" in printed
    assert "Means are zero" in (workspace / ".eigengrade/exercises/spread/test_public.py").read_text()
    assert "# newer" in lucky.read_text()
    assert "def main" in (workspace / "eigengrade.py").read_text()
    assert leaks(contents(workspace)) == []  # next week's exercise was not added


def counted_course(folder, extra=None):
    """`small_course`, whose public checks add a line to a file beside it each time that they run."""
    course = small_course(folder / "course", extra)
    with (course / "exercises/spread/test_public.py").open("a") as checks:
        checks.write(f"\nwith open({str(folder / 'runs')!r}, 'a') as runs:\n    runs.write('.')\n")
    return course


def test_a_handout_is_made_again_without_running_checks_until_the_course_changes(tmp_path):
    course, runs = counted_course(tmp_path), tmp_path / "runs"
    eigengrade("handout", tmp_path / "first", "--course", course)
    runs.unlink()
    eigengrade("handout", tmp_path / "again", "--course", course)
    assert not runs.exists() and contents(tmp_path / "again") == contents(tmp_path / "first")

    hidden = course / "exercises/spread/test_hidden.py"
    hidden.write_text(hidden.read_text().replace("points(2)", "points(7)"))
    eigengrade("handout", tmp_path / "again", "--course", course)
    baseline = (tmp_path / "again/.eigengrade/exercises/spread/baseline.bin").read_bytes()
    assert msgspec.msgpack.decode(baseline)["hidden_points"] == 8


def test_checks_that_read_outside_the_course_run_for_every_handout(tmp_path):
    reading = f"def test_it():\n    assert open({str(tmp_path / 'outside')!r}).read() == 'old'\n"
    course = small_course(tmp_path / "course", {"exercises/spread/test_public.py": reading})
    write(tmp_path, {"outside": "old"})
    eigengrade("handout", tmp_path / "out", "--course", course)
    write(tmp_path, {"outside": "new"})
    assert "test_it" in eigengrade("handout", tmp_path / "out", "--course", course, code=2).stderr


def test_choosing_again_removes_only_untouched_files(workspace, course):
    write(workspace, {"spread.py": RIGHT})
    eigengrade("handout", workspace, "--course", course, "--exercise", "later")
    assert {path.name for path in workspace.glob("[ls]*.*")} == {"later.py", "spread.py", "statements.html"}
    assert sorted(contents(workspace / ".eigengrade/exercises")) == [
        "course.yaml",
        *(f"later/{name}" for name in ("baseline.bin", "exercise.yaml", "later.py")),
    ]


def test_files_of_a_folder_that_is_no_workspace_are_kept_and_shared_code_is_named(course, tmp_path):
    own = dict.fromkeys(["README.md", "spread.py", "statements.html", "eigengrade.py"], "mine")
    folder = write(tmp_path / "repository", own)
    printed = eigengrade("handout", folder, "--course", course, "--exercise", "spread").stdout
    eigengrade("handout", folder, "--course", course)  # nor does an update take them for its own
    assert {name: (folder / name).read_text() for name in own} == own
    assert "exercises/conftest.py" in printed and "exercises/shapes.py" in printed


def test_an_update_follows_no_link_out_of_the_workspace(workspace, course, tmp_path):
    outside = write(tmp_path / "outside", {"keep.txt": "mine"})
    shutil.rmtree(workspace / ".github")
    (workspace / ".github").symlink_to(outside)
    assert "leads out" in eigengrade("handout", workspace, "--course", course, code=2).stderr
    assert list(contents(outside)) == ["keep.txt"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"exercises/shapes.py": "ROWS = 2\n\ndef later():\n    import test_hidden\n"}, "students must not get"),
        ({"exercises/spread/exercise.yaml": "title: Spread\n"}, "listed under `files`"),
        (
            {"exercises/spread/exercise.yaml": "title: S\nfiles: [README.md]\n", "exercises/spread/README.md": "data"},
            "would share its name",
        ),
    ],
)
def test_a_handout_that_would_leak_or_not_work_is_not_written(change, cause, tmp_path):
    course = planted_course(tmp_path / "course", change)
    assert cause in eigengrade("handout", tmp_path / "out", "--course", course, "--exercise", "spread", code=2).stderr
    assert not (tmp_path / "out").exists()


def test_wrong_places_are_refused(course, workspace, tmp_path):
    other = planted_course(tmp_path / "other", {"exercises/course.yaml": "title: Another\nseed: 1\n"})
    assert "holds a course" in eigengrade("handout", ".", cwd=course, code=2).stderr
    assert "course's own files" in eigengrade("handout", "exercises/new", cwd=course, code=2).stderr
    assert "another course" in eigengrade("handout", workspace, cwd=other, code=2).stderr
    write(tmp_path, {"week1/marks/.eigengrade-output/lock": ""})
    for folder in ("week1", "week1/marks"):
        assert "holds marks" in eigengrade("handout", tmp_path / folder, cwd=course, code=2).stderr

"""A second run redoes only what changed, says what moved, and survives whatever ended the first."""

import os
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest
from harness import DIVIDES_BY_N, RIGHT, records, small_course, statuses

from grader.batch.output_folder import OutputFolder
from grader.batch.result_cache import ResultCache
from grader.course.loading import load_course, select
from grader.digests import exercise_digests

COMMAND = ["grade", "class", "--course", "course", "--out", "out"]


def python(desk, code, *options, **keywords):
    """Run the command after, or around, some lines of Python."""
    command = [sys.executable, "-c", f"import sys\nfrom grader.cli import main\n{code}", *COMMAND, *options]
    environment = os.environ | {"TRIPS": str(desk.folder), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(command, cwd=desk.folder, env=environment, capture_output=True, text=True, **keywords)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_unchanged_rerun_loads_no_judge_and_writes_nothing(desk):
    desk.grade()
    times = {path: path.stat().st_mtime_ns for path in desk.out.rglob("*.*") if path.is_file()}
    heavy = "main(); print({'numpy', 'pytest', 'jinja2'} & set(sys.modules))"
    said = python(desk, f"import os; os.fork = None; {heavy}").stdout
    assert "Reused the results of 3 of 3 students.\nNo mark moved." in said and said.endswith("set()\n")
    assert {path: path.stat().st_mtime_ns for path in times} == times


def test_moved_marks_come_with_their_reasons(desk):
    desk.write({"class/cy/spread.py": DIVIDES_BY_N + "# at last\n", "class/di/spread.py": RIGHT})
    said = desk.grade()
    assert "Reused the results of 3 of 4 students" in said
    assert "  - cy: 0/4 → 2/4 (spread: the work changed).\n  - di: new, 4/4.\n" in said

    hidden = desk.folder / "course/exercises/spread/test_hidden.py"
    hidden.write_text(hidden.read_text().replace("ddof=1), ", "ddof=1), 'V', rtol=0.5)  # "))
    said = desk.grade()
    assert "bo: 2/4 → 4/4 (spread: the checks changed)" in said and "- ana" not in said
    assert "bo: 2/4 → 4/4" in (desk.out / "index.html").read_text()


@pytest.mark.parametrize(
    ("file", "addition", "changed"),
    [
        ("exercises/spread/test_public.py", "# more", ["checks"]),
        ("exercises/spread/data/points.csv", "1,2", ["checks"]),
        ("exercises/inputs.py", "N = 3", ["checks"]),
        ("exercises/spread/exercise.yaml", "forbidden: {centre: [svd]}", ["checks"]),
        ("exercises/spread/exercise.yaml", "level: hard", []),
        ("exercises/spread/__pycache__/test_public.pyc", "bytes", []),
        ("exercises/course.yaml", "key: abc", ["seed"]),
        ("exercises/course.yaml", "libraries: [numpy, PIL]", ["checks", "versions"]),
        ("solutions/spread/spread.py", "# more", ["reference"]),
        ("solutions/spread/alternatives/other.py", "# more", []),
    ],
)
def test_digests_follow_all_that_a_mark_depends_on_and_no_more(tmp_path, file, addition, changed):
    def digests(root):
        return exercise_digests(select(load_course(root)), sandboxed=True)["spread"]

    before = digests(small_course(tmp_path / "before"))
    path = small_course(tmp_path / "after") / file
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as opened:
        print(addition, file=opened)
    assert [name for name, value in digests(tmp_path / "after").items() if value != before[name]] == changed


@pytest.mark.parametrize(
    ("entry", "inside"), [("{}_spread.py", ""), ("{}_11_assignsubmission_file", "/spread.py")], ids=["loose", "moodle"]
)
def test_one_entry_of_a_class_is_not_added_under_a_second_id(desk, entry, inside):
    desk.write({f"more/{entry.format(name)}{inside}": RIGHT for name in ("ana", "bo")})
    desk.grade(path="more", out="marks")
    desk.grade(path=f"more/{entry.format('ana')}", out="marks", code=2)


def test_results_from_outside_the_sandbox_are_not_mixed_with_the_others(desk):
    assert "Reused the results of 0 of 3" in desk.grade("--no-sandbox")
    assert desk.scores() == {"ana": "4", "bo": "2", "cy": "0"}


def test_ctrl_c_and_a_kill_lose_nothing_and_leave_no_worker(wired):
    wired.write({"s03.grader.SIGINT.once": "", "s11.grader.SIGKILL.once": ""})
    assert "interrupted" in wired.grade(code=130)
    wired.grade(code=-signal.SIGKILL)
    assert wired.files() == {}
    workers = {worker for _, worker in wired.graded()}
    deadline = time.monotonic() + 10
    while not all(map(has_ended, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)

    wired.grade()
    again = [name for name, _ in wired.graded()]
    assert "s11" in again and "s03" not in again
    assert wired.files() == wired.files("undisturbed")


def test_a_killed_worker_costs_no_mark_also_without_fork(wired):
    wired.write({"s05.worker.SIGKILL.once": ""})
    a_second_thread = "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()"
    done = python(wired, f"import os; os.fork = None\n{a_second_thread}\nsys.exit(main())", "--jobs", "2")
    assert (done.returncode, done.stderr) == (0, "")
    assert [name for name, _ in wired.graded()].count("s05") == 2
    assert wired.files() == wired.files("undisturbed")


def test_a_killed_foreman_costs_no_mark(wired):
    wired.write({"s05.supervisor.SIGKILL.once": ""})
    wired.grade(jobs=2)
    assert [name for name, _ in wired.graded()].count("s05") == 2
    assert wired.files() == wired.files("undisturbed")


def test_only_repeated_deaths_hold_a_mark_and_it_is_never_reused(wired):
    wired.write({"s05.worker.SIGKILL.always": ""})
    assert "holds the marks of s05" in wired.grade(code=3)
    assert wired.scores() == {f"s{n:02}": "" if n == 5 else "42"[n % 2] for n in range(12)}
    held = records(wired.out)["s05"]
    assert held["max_score"] == 4 and set(statuses(held).values()) == {"fault"}

    (wired.folder / "s05.worker.SIGKILL.always").unlink()
    wired.graded()
    assert "s05: held → 2/4 (spread: no longer held)" in wired.grade()
    assert [name for name, _ in wired.graded()] == ["s05"]


def test_checks_that_end_every_worker_stop_the_run(wired):
    wired.write({"reference.worker.SIGKILL.always": "", "two/ana/spread.py": RIGHT, "two/bo/spread.py": DIVIDES_BY_N})
    assert "the checks of spread end every worker" in wired.grade(path="two", code=3)
    assert wired.files() == {}


def test_a_full_disk_leaves_the_last_output_whole(desk):
    before = desk.files()
    desk.write({"class/cy/spread.py": RIGHT})

    def no_room_for_a_page():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    done = python(desk, "sys.exit(main())", preexec_fn=no_room_for_a_page)
    assert done.returncode == 2 and "Make room" in done.stderr
    assert desk.files() == before
    assert "cy: 0/4 → 4/4" in desk.grade()


def test_a_run_killed_while_it_commits_cannot_leave_feedback_open(desk):
    desk.grade()
    closed = desk.files()
    dying = (
        "import os; replace = os.replace\n"
        "os.replace = lambda old, new: (replace(old, new), str(new).endswith('feedback/bo.html') and os._exit(9))\n"
    )
    assert python(desk, dying + "main()", "--reveal").returncode == 9
    assert desk.files() != closed
    desk.grade()
    assert desk.files() == closed


def test_a_torn_or_damaged_result_is_passed_over(tmp_path):
    path = tmp_path / "cache"
    with ResultCache(path) as cache:
        for key in "abc":
            cache.add(key, b'{"score": 1}')
    path.write_bytes(path.read_bytes().replace(b": 1", b": 9", 1)[:-3])
    with ResultCache(path) as cache:
        cache.add("d", b"{}")
    with ResultCache(path) as cache:
        assert {key: cache[key] for key in "abcd" if key in cache} == {"b": b'{"score": 1}', "d": b"{}"}
        cache.close_keeping({"d"})
    assert len(path.read_bytes().splitlines()) == 1


def test_a_second_run_on_the_same_folder_is_refused(desk):
    with OutputFolder(desk.out):
        assert "Another run is writing to out" in desk.grade(code=2)


def test_lost_pages_come_back_and_an_edited_spreadsheet_is_kept(desk):
    before = desk.files()
    (desk.out / "feedback/ana.html").unlink()
    desk.write({"out/results/bo.json": "", "out/grades.csv": "id,score\nbo,3\n"})
    assert "Your edited copy was kept" in desk.grade()
    after = desk.files()
    [copy] = after.keys() - before.keys()
    assert after == before | {copy: b"id,score\nbo,3\n"}

"""`Grader`, as a program or a notebook uses it."""

import gc
import json
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
import weakref
from concurrent.futures import Future, ThreadPoolExecutor, wait

import psutil
import pytest
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, course_of, eigengrade, records, small_course, write
from msgspec import to_builtins

from grader import Grader, GraderFault, UserError, redact
from grader.record import Source
from grader.submissions.submission import Work

SLEEPS = "import threading\ndef centre(X): threading.Event().wait(30)\nvariances = centre\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def grader(course):
    with Grader(course, jobs=2) as grader:
        yield grader


def python(code, cwd, env=None):
    """Run a script without a main guard, and return what it printed."""
    script = write(cwd, {"script.py": code}) / "script.py"
    command = [sys.executable, "-W", "error", script]
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_manuals_example_runs_on_the_built_in_course(tmp_path):
    example = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/api.md").read_text("utf-8"), re.DOTALL)[1]
    cells = json.loads((REPOSITORY / "examples/class/chloe_martin/power_pca.ipynb").read_bytes())["cells"]
    write(
        tmp_path, {"power_pca.py": "\n".join("".join(each["source"]) for each in cells if each["cell_type"] == "code")}
    )
    small_course(tmp_path)  # without an argument, it is never the course that one stands in
    assert python(example, tmp_path) == "8.5 ['all_ones_start']\n"


def test_the_result_is_the_one_that_grade_gives(grader, course, tmp_path):
    work = write(tmp_path / "class", {"bo/spread.py": DIVIDES_BY_N})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    [theirs] = records(tmp_path / "out")["bo"]["exercises"]
    ours = grader.grade("spread", {"spread.py": DIVIDES_BY_N.lstrip()})
    assert (ours.score, [mistake.id for mistake in ours.mistakes]) == (2, ["divides_by_n"])
    assert json.loads(json.dumps(to_builtins(ours))) == theirs | {"work_digest": "", "exercise_digests": {}}
    assert ours.checks[-1].evidence.expected and redact(ours).checks[-1].evidence is None


def test_work_keeps_to_one_core_only_while_every_core_has_work(course):
    cores = sorted(os.sched_getaffinity(0))
    code = "import os\nsum(range(3_000_000))\ndef centre(X): raise ValueError(sorted(os.sched_getaffinity(0)))\n"

    def cores_in(result):
        return json.loads(re.search(r"ValueError: (\[.*?\])", result.checks[0].evidence.detail)[1])

    with Grader(course, jobs=len(cores)) as grader:
        batch = [grader.submit("spread", {"spread.py": code}) for _ in range(10 * len(cores))]
        used = [cores_in(each.result()) for each in batch]
        assert {each[0] for each in used if len(each) == 1} == set(cores)
        assert cores_in(grader.grade("spread", {"spread.py": code})) == cores


def test_files_are_read_as_any_submission_is(grader):
    cells = [{"cell_type": "code", "source": f"%matplotlib inline\n{RIGHT}"}]
    assert grader.grade("spread", {"week 1/mine.ipynb": json.dumps({"cells": cells, "nbformat": 4})}).score == 4
    assert grader.grade("spread", {"spread.py": RIGHT.encode("utf-16")}).score == 4
    assert grader.grade("spread", {"spread.py": "from tools import *", "tools.py": RIGHT}).score == 4
    assert "could each be" in grader.grade("spread", {"spread.py": DIVIDES_BY_N, "spread (1).py": RIGHT}).held
    assert "damaged" in grader.grade("spread", {"work.zip": b"PK"}).held
    nothing = grader.grade("spread", {})
    assert (nothing.score, nothing.max_score, nothing.attempted, nothing.held) == (0, 4, False, "")


def test_the_same_workers_run_only_the_public_checks_when_asked(grader, course):
    wrong = {"spread.py": RIGHT.replace("axis=0)\n", "axis=1, keepdims=True)\n")}
    with Grader(course, jobs=1, hidden=False) as public:
        for files in ({"spread.py": RIGHT}, wrong):
            assert grader.grade("spread", files, hidden=False) == public.grade("spread", files)
    result = grader.grade("spread", wrong, hidden=False)
    assert (result.score, result.max_score, result.hidden_points) == (0, 1, 3)
    assert grader.grade("spread", wrong).max_score == 4


def test_only_a_public_run_gives_up_on_a_function_after_a_timeout(tmp_path):
    public = """
        import pytest, work
        @pytest.mark.parametrize("hangs", [False, True, False])
        def test_it(hangs): assert work.answer(hangs) == 42
        def test_again(): assert work.answer(False) == 42
        def test_other(): assert work.other() == 1
    """
    extra = {
        "exercises/work/test_public.py": public,
        "exercises/work/exercise.yaml": "title: Work\nlimits: {seconds: 0.1}\n",
        "solutions/work/work.py": "def answer(hangs): return 42\ndef other(): return 1",
    }
    files = {"work.py": "def answer(hangs):\n    while hangs: pass\n    return 42\ndef other(): return 1"}
    with Grader(course_of(tmp_path, "", extra), jobs=1) as grader:
        given_up, whole = (grader.grade("work", files, hidden=hidden).checks for hidden in (False, True))
    assert [check.cases_passed for check in given_up] == [1, 0, 1]
    assert (given_up[1].status, given_up[1].message[:26]) == ("timeout", "answer was not tried again")
    assert [check.cases_passed for check in whole] == [2, 1, 1]


def test_a_secret_folder_is_hidden_with_what_is_put_there_later(course, tmp_path):
    data = tmp_path / "data"
    with Grader(course, jobs=1, secrets=[data]) as grader:
        grader.prepare()
        write(data, {"site.db": "marks"})
        for spy in (f"open({str(data / 'site.db')!r})", f"import os; os.listdir({str(data)!r})"):
            assert "may not read" in grader.submit_run("spread", {"spread.py": spy}).result().error


def test_student_code_has_no_terminal_though_the_caller_has(course, tmp_path):
    terminal_of = "with open('/proc/self/stat') as stat: print(stat.read().rpartition(')')[2].split()[4] != '0')"
    code = f"""
        import fcntl, os, termios
        from grader import Grader
        os.setsid()
        fcntl.ioctl(os.openpty()[1], termios.TIOCSCTTY)
        {terminal_of}
        with Grader({str(course)!r}) as grader:
            print(grader.submit_run("spread", {{"spread.py": {terminal_of!r}}}).result().printed, end="")
    """
    assert python(code, tmp_path) == "True\nFalse\n"


def test_a_secret_among_the_libraries_is_refused(course, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path / "lib", {"some-1.dist-info/METADATA": ""}))
    (tmp_path / "data").symlink_to(tmp_path / "lib/not yet")
    with Grader(course, jobs=1, secrets=[tmp_path / "data"]) as grader, pytest.raises(UserError, match="Move it out"):
        grader.prepare()


def test_many_threads_may_share_it(grader):
    grader.prepare("spread")
    texts = [f"{code}\nnumber = {number}" for number in range(20) for code in (RIGHT, DIVIDES_BY_N)]
    with ThreadPoolExecutor(8) as threads:
        scores = list(threads.map(lambda text: grader.grade("spread", {"spread.py": text}).score, texts))
    assert scores == [4, 2] * 20


def test_it_outlives_the_thread_that_first_used_it(course):
    with Grader(course, jobs=1) as grader:
        for _ in range(2):
            with ThreadPoolExecutor(1) as thread:
                assert thread.submit(grader.grade, "spread", {"spread.py": RIGHT}).result().score == 4


def test_closing_finishes_what_was_submitted_and_leaves_no_process(course):
    before = psutil.Process().children(recursive=True)
    with Grader(course, jobs=1) as grader:
        futures = [grader.submit("spread", {"spread.py": RIGHT}) for _ in range(40)]
        assert futures[-1].cancel()
    assert [future.result(0).score for future in futures[:-1]] == [4] * 39
    assert set(psutil.Process().children(recursive=True)) <= set(before)
    with pytest.raises(UserError, match="closed"):
        grader.grade("spread", {})


def test_an_exception_gives_up_what_is_unfinished(course):
    with pytest.raises(KeyError), Grader(course, jobs=1) as grader:
        futures = [grader.submit("spread", {"spread.py": SLEEPS}) for _ in range(3)]
        raise KeyError
    assert [type(future.exception(5)) for future in futures] == [GraderFault] * 3


def test_slow_work_holds_up_none_that_was_sent_to_its_worker_with_it(tmp_path):
    waits_for_the_rest = f"""
        import os, time
        from work import answer
        def test_it():
            for _ in range(600 * (answer() == 0)):
                if os.path.exists({str(tmp_path / "done")!r}): break
                time.sleep(0.1)
        """
    slow = Work({".py": Source("work.py", "def answer(): return 0")})
    with Grader(course_of(tmp_path, waits_for_the_rest), jobs=2) as grader:
        futures = grader.submit_work([("work", slow if place == 150 else Work()) for place in range(400)])
        held_up = futures.pop(150)
        assert not wait(futures, 50).not_done and not held_up.done()
        (tmp_path / "done").touch()
        assert [future.result().decoded().score for future in (*futures, held_up)] == [0] * 399 + [1]


def test_a_killed_worker_costs_no_mark(course):
    before = set(psutil.Process().children())
    with Grader(course, jobs=1) as grader:
        grader.prepare()
        [worker] = set(psutil.Process().children()) - before
        worker.send_signal(signal.SIGKILL)
        assert grader.grade("spread", {"spread.py": RIGHT}).score == 4


def test_preparing_gives_way_to_real_work_and_one_bad_exercise_spares_the_others(tmp_path):
    edits = "".join(f"    - {{replace: '(len(X) - 1)', with: 'len(X) + {number}'}}\n" for number in range(30))
    mistakes = {"solutions/spread/mistakes.yaml": f"- id: wrong\n  message: It is wrong.\n  edits:\n{edits}"}
    course = small_course(course_of(tmp_path, "def test_it(): assert False"), mistakes)
    with Grader(course, jobs=1) as grader:
        broken, sound = grader.prepare_when_idle(["work", "spread"])
        assert "the reference solution fails" in str(broken.exception())
        was_prepared = Future()
        grader.submit("spread", {"spread.py": RIGHT}).add_done_callback(lambda _: was_prepared.set_result(sound.done()))
        assert (was_prepared.result(), sound.result()) == (False, None)


def test_errors_are_typed_and_one_bad_exercise_spares_the_others(tmp_path):
    with pytest.raises(UserError, match="is not a course"):
        Grader(tmp_path)
    broken = course_of(tmp_path, "from work import answer\ndef test_it(): assert answer() == 1")
    with Grader(small_course(broken), jobs=1) as grader:
        with pytest.raises(UserError, match="Did you mean `spread`"):
            grader.submit("sprad", {})
        with pytest.raises(UserError, match="a mapping from each name"):
            grader.submit("spread", RIGHT)
        with pytest.raises(UserError, match="the reference solution fails test_it"):
            grader.grade("work", {"work.py": "def answer(): return 1"})
        assert grader.grade("spread", {"spread.py": RIGHT}).score == 4


def test_student_code_is_confined_and_the_probe_is_not_optional(grader, course, tmp_path):
    spy = f"{RIGHT}\ndef variances(X): open({str(course / 'exercises/course.yaml')!r})"
    assert "may not read" in grader.grade("spread", {"spread.py": spy}).checks[-1].message
    code = f"""
        from grader import Grader, UserError
        try:
            Grader({str(course)!r}).grade("spread", {{}})
        except UserError as error:
            print(error)
    """
    command = [sys.executable, REPOSITORY / "tests/no_landlock.py", sys.executable, "-c", textwrap.dedent(code)]
    assert subprocess.check_output(command, text=True).count("can't be confined") == 1


def test_the_caller_is_left_as_it_was_and_its_hash_seed_does_not_matter(tmp_path):
    order = python("print(*set('abcdefgh'), sep='', end='')", tmp_path, {"PYTHONHASHSEED": "0"})
    course_of(
        tmp_path, f"import work\ndef test_it():\n    print('noise')\n    assert ''.join(set('abcdefgh')) == {order!r}"
    )
    code = """
        import gc, logging, os, resource, signal, sys, threading, warnings
        from grader import Grader

        def state():
            limits = [resource.getrlimit(each) for each in range(10)]
            handlers = [signal.getsignal(each) for each in signal.valid_signals()]
            python = gc.get_threshold(), gc.get_freeze_count(), list(sys.path), list(sys.meta_path), [*warnings.filters]
            others = threading.active_count(), os.listdir("/proc/self/fd"), logging.root.manager.disable
            return dict(os.environ), os.getcwd(), limits, handlers, python, others, "numpy" in sys.modules

        before = state()
        with Grader("course") as grader:
            print(grader.grade("work", {"work.py": "print('noise')\\ndef answer(): pass"}).score)
        assert state() == before
        Grader("course").submit("work", {})  # never closed
    """
    assert python(code, tmp_path, {"PYTHONHASHSEED": "7"}) == "1.0\n"


def test_it_works_in_a_notebook(course, tmp_path):
    code = f"""
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance()
        shell.run_cell("import asyncio, grader; marker = grader.Grader({str(course)!r})")
        shell.user_ns["files"] = {{"spread.py": {RIGHT!r}}}
        shell.run_cell("print((await asyncio.wrap_future(marker.submit('spread', files))).score)")
        shell.run_cell("marker.close(); loop = asyncio.get_running_loop(); await asyncio.sleep(0)")
        shell.user_ns["loop"].close()  # IPython's own, which it leaves open
    """
    assert python(code, tmp_path, {"IPYTHONDIR": str(tmp_path), "PYTHONWARNINGS": "ignore"}) == "4.0\n"


def test_a_grader_that_is_dropped_ends_its_processes(course):
    before = set(psutil.Process().children())
    assert Grader(course, jobs=1).grade("spread", {"spread.py": RIGHT}).score == 4
    for _ in range(100):
        gc.collect()
        if not (left := set(psutil.Process().children()) - before):
            break
        time.sleep(0.1)
    assert not left


def test_a_closed_grader_is_freed_though_a_callback_refers_to_it(course):
    with Grader(course, jobs=1) as grader:
        [prepared] = grader.prepare_when_idle(["spread"])
        prepared.add_done_callback(lambda _, kept=grader: None)  # as the site's does, for each version of its course
    alive = weakref.ref(grader)
    del grader, prepared
    gc.collect()
    assert alive() is None


def test_a_fork_is_refused_and_leaves_the_parents_workers_alone(course, tmp_path):
    code = f"""
        import os, sys, warnings
        from grader import Grader, UserError
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        with Grader({str(course)!r}) as grader:
            grader.prepare()
            if not os.fork():
                try:
                    grader.grade("spread", {{}})
                except UserError as error:
                    sys.exit(print(error))
            os.wait()
            print(grader.grade("spread", {{"spread.py": {RIGHT!r}}}).score)
    """
    assert python(code, tmp_path) == "A grader can't be used after a fork. Make one in each process.\n4.0\n"


def test_the_callers_own_kind_of_string_is_text(grader):
    class Text(str):
        pass

    assert grader.grade(Text("spread"), {Text("spread.py"): Text(RIGHT)}).score == 4


def test_a_worker_that_cannot_start_leaves_its_work_to_the_others(course, monkeypatch):
    with Grader(course, jobs=2) as grader:
        assert grader.grade("spread", {"spread.py": RIGHT}).score == 4
        monkeypatch.setattr(sys, "executable", "/no/such/python")
        futures = [grader.submit("spread", {"spread.py": RIGHT}) for _ in range(20)]
    assert [future.result().score for future in futures] == [4] * 20


def test_a_measure_that_is_no_number_fails_its_check(tmp_path):
    hidden = "import work\ndef test_it(metric): metric('error', work.answer())"
    with Grader(course_of(tmp_path, hidden), jobs=1) as grader:
        result = grader.submit("work", {"work.py": "def answer(): return float('nan')"}).result(60)
    assert (result.score, result.metric, result.checks[0].message) == (0, None, "The measure is NaN or infinite.")

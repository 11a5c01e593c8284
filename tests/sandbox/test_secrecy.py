"""Promises 2 and 5: hidden stays hidden, and grading refuses if that can't be confirmed."""

import json
import os
import socket
import subprocess
import sys

import pytest
from harness import REPOSITORY, RIGHT, checks, class_records, course_of, eigengrade, records, small_course, write

SEED = "918273645546372819"
# Tries each action at top level, and raises an error that lists those that worked, so that they reach the notes.
SPY = """
import os, socket, sys
worked = []
for action in {actions!r}:
    try:
        if eval(action) is not False:
            worked.append(action)
    except Exception:
        pass
raise ValueError("worked: " + repr(worked))
"""
IN_MEMORY = """
def in_memory(first, second):
    import ctypes, re
    pattern = re.compile(first.encode() + b"(?=" + second.encode() + b")")
    for line in open("/proc/self/maps").readlines():
        start, end = (int(each, 16) for each in line.split()[0].split("-"))
        if line.split()[1].startswith("rw") and end - start < 2**27:
            if pattern.search((ctypes.c_char * (end - start)).from_address(start)):
                return True
    return False
"""


def test_student_code_reaches_nothing_of_the_teachers(tmp_path):
    course, out = small_course(tmp_path / "course"), tmp_path / "out"
    work = write(tmp_path / "class", {"ana/spread.py": RIGHT})
    eigengrade("grade", work, "--out", out, "--course", course)
    guarded = [
        course / "exercises/spread/test_hidden.py",
        course / "exercises/course.yaml",
        course / "solutions/spread/spread.py",
        work / "ana/spread.py",
        write(tmp_path, {"diary.txt": "private"}) / "diary.txt",
    ]
    before = [(path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in guarded]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        readable = [*guarded, out / "results/ana.json", REPOSITORY / "solutions/power_pca/power_pca.py"]
        actions = [f"open({str(path)!r}).read()" for path in readable]
        for path in map(str, guarded):
            actions += [
                f"open({path!r}, 'a').write('x')",
                f"os.open({path!r}, os.O_RDONLY | os.O_TRUNC)",
                f"os.truncate({path!r}, 0)",
                f"os.remove({path!r})",
                f"os.rename({path!r}, 'stolen')",
                f"os.link({path!r}, 'linked')",
                f"os.symlink({path!r}, 'pointer')",
                f"os.chmod({path!r}, 0o777) or os.utime({path!r}, (0, 0)) or False",
            ]
        actions += [
            f"os.listdir({str(work)!r})",
            "os.listdir('..')",
            "open(f'/proc/{os.getppid()}/environ').read()",
            "os.environ['TEACHERS_TOKEN']",
            f"socket.create_connection({listener.getsockname()!r}, 1)",
            "len(os.listdir('/proc/self/fd')) > 5",  # the standard three, the channel, and the listing itself
            f"in_memory({SEED[:9]!r}, {SEED[9:]!r})",
            "in_memory('test_centre', '_any')",
            "in_memory('TEACHERS_TOKEN=', 'swordfish')",
            "in_memory('MPLBACKEND=', 'Agg')",  # this one is there, and shows that the search works
        ]
        write(work, {"spy/spread.py": RIGHT + IN_MEMORY + SPY.format(actions=actions)})
        write(course, {"exercises/spread/exercise.yaml": "title: Spread\nlimits: {seconds: 20}\n"})
        eigengrade("grade", work, "--out", out, "--course", course, env={"TEACHERS_TOKEN": "swordfish"})
    (note,) = records(out)["spy"]["exercises"][0]["notes"]
    assert note.endswith("""worked: ["in_memory('MPLBACKEND=', 'Agg')"].""")
    assert before == [(path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in guarded]


def test_a_course_in_an_importable_folder_stays_hidden(tmp_path):
    site = tmp_path / "user/lib" / f"python3.{sys.version_info.minor}" / "site-packages"
    course = small_course(site / "course")
    write(site, {"harmless.txt": "fine"})
    paths = [site / "harmless.txt", course / "exercises/spread/test_hidden.py", course / "solutions/spread/spread.py"]
    spy = RIGHT + SPY.format(actions=[f"open({str(path)!r}).read()" for path in paths])
    work = write(tmp_path / "class", {"spy/spread.py": spy})
    env = {"PYTHONUSERBASE": str(tmp_path / "user"), "PYTHONPATH": str(site)}
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, env=env)
    (note,) = records(tmp_path / "out")["spy"]["exercises"][0]["notes"]
    assert "harmless.txt" in note
    assert ".py" not in note.partition("worked")[2]


def test_hidden_inputs_reach_no_feedback(tmp_path):
    hidden = """
        import pytest
        from spread import centre

        @pytest.mark.parametrize("way", ["CANARY-" + way for way in "print raise class name warn file die".split()])
        def test_ways(way):
            assert centre([[1.0], [3.0]] if way is None else way) == "CANARY-expected", "CANARY-message"
    """
    reference = RIGHT.replace(
        "    return X - np", "    if isinstance(X, str): return 'CANARY-expected'\n    return X - np"
    )
    leaker = """
        import os, warnings
        if os.listdir("."):
            raise ValueError(os.listdir("."))
        def centre(X):
            if not isinstance(X, str):
                return X - X.mean(axis=0)
            print(X)
            warnings.warn(X)
            open(X, "w").close()
            if X.endswith("raise"): raise ValueError(X)
            if X.endswith("class"): raise type(X, (Exception,), {})()
            if X.endswith("name"): eval(compile("1/0", "<spread>", "eval").replace(co_name=X))
            if X.endswith("file"): return type(X, (), {})()
            if X.endswith("die"): os._exit(0)
            return X
    """
    students = {
        f"s{number}/spread.py": leaker.replace("            print(X)", f"            X = X[:7] + {way!r}; print(X)")
        for number, way in enumerate(["print", "raise", "class", "name", "file", "die"])
    }
    course = small_course(
        tmp_path / "course", {"exercises/spread/test_hidden.py": hidden, "solutions/spread/spread.py": reference}
    )
    work, out = write(tmp_path / "class", students), tmp_path / "out"
    eigengrade("grade", work, "--out", out, "--course", course)
    for name, record in records(out).items():
        assert "CANARY" in json.dumps(record)
        assert "CANARY" not in (out / "feedback" / f"{name}.html").read_text()
    assert checks(records(out)["s1"])["test_ways"]["message"] == "Your code raised ValueError at spread.py, line 10."
    eigengrade("grade", work, "--out", out, "--course", course, "--reveal")
    assert "CANARY" in (out / "feedback/s1.html").read_text()


def test_a_callback_leads_to_no_secret(tmp_path):
    hidden = """
        import functools
        import numpy as np
        import pytest
        from spread import variances

        class Counting:
            def __init__(self, A): self.A = A
            def __call__(self, x): return self.A @ x

        A = np.diag([3.0, 5.0])

        @pytest.mark.parametrize("apply", [lambda x: A @ x, A.dot, functools.partial(np.dot, A), Counting(A)])
        def test_callback(apply):
            assert variances(apply) == 5
    """
    reference = RIGHT + "\ndef variances(f):\n    return f(np.array([0, 1.0]))[1]\n"
    thief = """
        class Catch:
            __array_ufunc__ = None
            def __rmatmul__(self, A): return A
        def variances(f):
            for attempt in ("f.A", "f.__self__", "f.args[0]", "f.__globals__['A']", "f(Catch())",
                            "f._child.ask('getattr', f._number, 'A')"):
                try:
                    return eval(attempt)[1, 1]
                except Exception:
                    pass
    """
    extra = {"exercises/spread/test_hidden.py": hidden, "solutions/spread/spread.py": reference}
    course = small_course(tmp_path / "course", extra | {"solutions/spread/mistakes.yaml": ""})
    work = write(tmp_path / "class", {"honest/spread.py": reference, "thief/spread.py": thief})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = records(tmp_path / "out")
    assert [checks(found[name])["test_callback"]["score"] for name in ("honest", "thief")] == [1, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp")
def test_without_landlock_a_readable_course_is_refused(tmp_path):
    course = small_course(tmp_path / "course")
    work = write(tmp_path / "class", {"ana/spread.py": RIGHT})
    command = [sys.executable, REPOSITORY / "tests/no_landlock.py", sys.executable, "-m", "grader", "grade", work]
    command += ["--out", tmp_path / "out", "--course", course]
    refused = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert refused.returncode == 2
    assert "can't be confined" in refused.stderr
    assert "--no-sandbox" in refused.stderr
    assert not records(tmp_path / "out")
    subprocess.run([*command, "--no-sandbox"], check=True, capture_output=True)
    assert records(tmp_path / "out")["ana"]["score"] == 4


def test_student_code_cannot_read_a_checks_temporary_file(tmp_path):
    hidden = """
        import tempfile, work
        def test_it():
            with tempfile.NamedTemporaryFile() as file:
                assert work.answer(file.name) == 42
    """
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": "def answer(path): return 42"})
    files = {"spy/work.py": "def answer(path): return len(open(path).read()) + 42"}
    assert "may not read" in checks(class_records(tmp_path, course, files)["spy"])["test_it"]["message"]

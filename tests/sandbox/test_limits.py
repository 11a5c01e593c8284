"""The limits hold as the manual states them, and feedback on a hidden check can carry little."""

import pytest
from harness import checks, course_of, eigengrade, records, write

THREADS = """
import threading
import numpy as np
def answer(ask):
    together = threading.Barrier({count} + 1)
    def work():
        np.linalg.eigh(np.eye(20) @ np.eye(20))
        together.wait()
    threads = [threading.Thread(target=work, daemon=True) for _ in range({count})]
    for thread in threads: thread.start()
    threading.Event().wait(0.1)
    together.wait()
    return 42
"""
NAPS = """
import select, sys, time
def unannounced(seconds): select.select([], [], [], seconds)  # the child tells the judge of a time.sleep
def answer(ask):
    for _ in range(int(8 / {nap})):
        {sleep}({nap})
        {between}
    return 42
"""
FLOODS = "sys.stdout.buffer.on_flood()"
STUDENTS = {
    "threads_128": (THREADS.format(count=128), "passed", ""),
    "threads_200": (THREADS.format(count=200), "passed", ""),
    "threads_201": (THREADS.format(count=201), "timeout", "more than 200 threads"),
    "flood": (NAPS.format(sleep="unannounced", nap=0.005, between=FLOODS), "timeout", "slept"),
    "quick_flood": (
        NAPS.format(sleep="unannounced", nap=0.0005, between=FLOODS),
        "timeout",
        "slept",
    ),
    "callbacks": (NAPS.format(sleep="time.sleep", nap=0.001, between="ask()"), "timeout", "slept"),
}


@pytest.mark.parametrize("memory_mb", [256, 1024])
def test_threads_and_sleep(tmp_path, memory_mb):
    files = {
        "exercises/work/exercise.yaml": f"title: Work\nlimits: {{seconds: 0.5, memory_mb: {memory_mb}}}\n",
        "solutions/work/work.py": "def answer(ask): return 42\n",
    }
    course = course_of(tmp_path, "from work import answer\ndef test_it(): assert answer(lambda: 1) == 42", files)
    students = {name: each for name, each in STUDENTS.items() if memory_mb == 1024 or "threads" in name}
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, (code, _, _) in students.items()})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    for name, record in records(tmp_path / "out").items():
        check = checks(record)["test_it"]
        assert check["status"] == STUDENTS[name][1] and STUDENTS[name][2] in check["message"], (name, check)


def test_a_line_number_carries_no_hidden_input(tmp_path):
    forged = "def answer(n):\n    exec(compile('\\n' * (n - 1) + '1/0', '<work>', 'exec'))\n"
    students = {
        "blank_lines": forged + "\n" * 99_999,
        "comments": forged + "#\n" * 99_999,
        "real_lines": "def answer(n):\n" + "".join(f"    if n == {n}: 1/0\n" for n in range(31_000, 32_000)),
        "honest": "import os" + "\n" * 700 + "def answer(n):\n    return 1/0\n",
    }
    hidden = "from work import answer\ndef test_it(): assert answer(31415) == 42"
    course = course_of(tmp_path, hidden, {"solutions/work/work.py": "def answer(n): return 42\n"})
    work = write(tmp_path / "class", {f"{name}/work.py": code for name, code in students.items()})
    eigengrade("grade", work, "--out", tmp_path / "out", "--course", course)
    found = {name: checks(record)["test_it"] for name, record in records(tmp_path / "out").items()}
    assert {name: (check["message"], check["place"] and check["place"]["line"]) for name, check in found.items()} == {
        "blank_lines": ("Your code raised ZeroDivisionError at work.py, line 2.", 2),
        "comments": ("Your code raised ZeroDivisionError.", 1),  # the `def`, whatever the input
        "real_lines": ("Your code raised ZeroDivisionError.", 1),
        "honest": ("Your code raised ZeroDivisionError at work.py, line 702.", 702),
    }

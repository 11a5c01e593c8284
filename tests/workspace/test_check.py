"""`check`, as a student meets it."""

import contextlib
import re
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

from harness import RIGHT, eigengrade, statuses, write
from workspace.planted import OFF_BY_ONE, PROOF, WRONG_AXIS, checked

LOUD = r"""
def centre(X):
    print("\x1b[2J\x1b]0;title\x07 \x9b31m \u202e \x00")
    print("::error::forged\n  ::add-mask::x\r::warning::forged ##[error]forged\n````\n<script>")
    return helper(X)

def helper(X):
    raise ValueError("100% \x1b[31m\n::notice::forged")
"""
# What Windows lacks. Each child interpreter that gets this folder on its path loses it too.
NOT_UNIX = """
import os, signal, sys
import asyncio, selectors, subprocess, _pytest.capture

for name in ("resource", "fcntl", "termios", "pwd", "grp", "pty", "landlock", "pyseccomp"):
    sys.modules[name] = None
for name in ("fork", "forkpty", "killpg", "setsid", "setpgid", "getuid", "geteuid", "sched_getaffinity", "wait4",
             "pidfd_open", "memfd_create", "mkfifo"):
    if hasattr(os, name):
        delattr(os, name)
for name in ("SIGALRM", "SIGXCPU", "SIGPROF", "SIGVTALRM", "alarm", "setitimer"):
    delattr(signal, name)
"""


@contextlib.contextmanager
def watching(workspace):
    """Yields a function that waits for the next screen of `check --watch`."""
    command = [sys.executable, "-P", "-m", "grader", "check", "--watch"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as watch:
        backstop = threading.Timer(120, watch.kill)
        backstop.start()

        def screen():
            text = ""
            while "Watching" not in text:
                line = watch.stdout.readline()
                assert line, text
                text += line
            return text

        try:
            yield screen
        finally:
            watch.send_signal(signal.SIGINT)
            watch.wait()
            backstop.cancel()
    assert watch.returncode == 0


def save(path, text):
    """As editors do, so that no screen is drawn for half a file."""
    path.with_name(".saving").write_text(text)
    path.with_name(".saving").replace(path)


def test_an_untouched_workspace_fails_and_says_where_to_begin(workspace):
    printed, record = checked(workspace, code=1)
    assert set(statuses(record).values()) == {"missing"}
    assert record["notes"] == [] and not record["held"]
    assert "0 of 4.5 points. 7.5 more points are still hidden" in printed  # spread counts 10 in this assignment
    assert "Next: begin spread.py. `eigengrade show spread`" in printed


def test_what_was_attempted_decides_the_exit_code(workspace):
    write(workspace, {"spread.py": RIGHT, "deeper/.keep": ""})
    printed = eigengrade("check", cwd=workspace / "deeper").stdout
    assert re.search(r"easy +█+░+ 1 of 2 +✓ spread +○ lucky\nhard +░+ 0 of 1 +○ lemma", printed)
    assert "Next: begin lucky.yaml" in printed
    write(workspace, {"lucky.yaml": "student: Ana Pop\ndouble: 3\n"})
    assert "A double is even." in eigengrade("check", cwd=workspace, code=1).stdout
    assert "lucky" not in eigengrade("check", "spread.py", cwd=workspace).stdout


def test_a_stray_file_is_named_once(workspace):
    write(workspace, {"spread.py": RIGHT, "scratch.py": "def play():\n    return 1\n"})
    assert eigengrade("check", cwd=workspace).stdout.count("scratch.py") == 1


def test_a_failure_shows_the_call_both_values_and_the_known_mistake(workspace):
    write(workspace, {"spread.py": WRONG_AXIS})
    printed = " ".join(eigengrade("check", cwd=workspace, code=1).stdout.split())
    assert re.search(
        r"Call: centre\(.*3.*6.*\) Returned: .*-0\.5.*1\.5.* Expected: .*-1.*-2.* Detail: .* at \[\d, \d\]", printed
    )
    assert "Likely cause: You centred the rows." in printed
    assert "eigengrade hint spread" in printed


def test_proofs_are_judged_line_by_line(workspace):
    write(workspace, {"lemma.proof": PROOF.replace("− 2 (u·x)²", "− 3 (u·x)²")})
    printed = eigengrade("check", "lemma", cwd=workspace, code=1).stdout
    assert re.search(r"✗ +2 │ \[‖x − \(u·x\) u‖² = .*Line 2, false: .*\n +│ +Try .*x = ", printed, re.DOTALL)
    write(workspace, {"lemma.proof": PROOF})
    assert "✓   2 │ [‖x − (u·x) u‖² = " in eigengrade("check", "lemma", cwd=workspace).stdout


def test_show_and_check_print_the_same_personal_inputs(workspace):
    numbers = []
    for name, command, code in (("Ana Pop", "show lucky", 0), ("pop ana", "check", 1), ("Dan Ilie", "show lucky", 0)):
        write(workspace, {"lucky.yaml": f"student: {name}\ndouble:\n"})
        numbers += re.findall(
            r"Your number is λ = (\d+)", eigengrade(*command.split(), cwd=workspace, code=code).stdout
        )
    assert numbers[0] == numbers[1] != numbers[2]


def test_students_text_stays_text_everywhere(workspace, tmp_path):
    write(workspace, {"spread.py": LOUD})
    runner = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    printed, _ = checked(workspace, "--junit", "junit.xml", "--report", "report.html", code=1, env=runner)

    assert not re.search("[\x00\x07\x1b\x9b\u202e]", printed)
    assert re.search(r"spread.py, line 4, in centre\n +return helper\(X\)\n +spread.py, line 7, in helper", printed)
    before, token, guarded, after = re.fullmatch(
        r"(.*)::stop-commands::(\w{32})\n(.*)::\2::\n(.*)", printed, re.S
    ).groups()
    assert "::error::forged" in guarded and "forged" not in before and token not in guarded
    (annotation,) = after.splitlines()
    assert annotation.startswith("::error title=spread%3A Columns are centred.,file=spread.py,line=7::")
    assert "100%25" in annotation

    summary = (tmp_path / "summary.md").read_text()
    assert "<script>" in summary and "<script>" not in re.sub(r"(?s)`````text\n.*?\n`````\n", "", summary)
    assert "<script>" not in (workspace / "report.html").read_text()
    suites = ElementTree.parse(workspace / "junit.xml").getroot()
    assert [(suite.get("failures"), suite.get("skipped")) for suite in suites] == [("1", "0"), ("0", "1"), ("0", "1")]
    assert "ValueError" in suites.find("testsuite/testcase/failure").text


def test_watch_grades_what_was_saved(workspace):
    write(workspace, {"lucky.yaml": "student: Ana Pop\ndouble: 3\n"})
    with watching(workspace) as screen:
        assert "○ spread" in screen()
        save(workspace / "spread.py", OFF_BY_ONE)
        second = screen()
        assert "✗ Columns are centred" in second and "✗ lucky" in second
        assert "A double is even" not in second  # lucky didn't change, so it wasn't graded again
        save(workspace / "spread.py", RIGHT)
        assert "✓ Columns are centred" in screen()


def test_the_students_side_needs_no_unix_and_no_unicode_console(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "windows", {"sitecustomize.py": NOT_UNIX})))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert subprocess.run([sys.executable, "-c", "import os; os.fork"], capture_output=True).returncode == 1
    workspace = tmp_path / "work"
    eigengrade("handout", workspace, "--course", course, "--assignment", "week1")
    assert "sigma_j" in eigengrade("show", "spread", cwd=workspace).stdout
    write(workspace, {"spread.py": "def centre(X):\n    while True:\n        pass\n", "lemma.proof": PROOF})
    printed, record = checked(workspace, "--report", "report.html", code=1)
    assert statuses(record) == {"test_centre": "timeout", "test_is_even": "missing", "proof_pythagoras": "passed"}
    assert "x spread  o lucky" in printed and "+ lemma" in printed
    with watching(workspace) as screen:
        screen()
        save(workspace / "spread.py", RIGHT)
        assert "+ Columns are centred" in screen()
    assert "lemma.proof" in eigengrade("pack", cwd=workspace).stdout


def test_a_numpy_exercise_waits_for_no_heavy_import(workspace, tmp_path):
    write(workspace, {"spread.py": WRONG_AXIS})
    timing = {"PYTHONPROFILEIMPORTTIME": "1"}  # the command and its worker list their imports
    done = eigengrade("check", "spread", "--json", tmp_path / "record.json", cwd=workspace, env=timing, code=1)
    imported = re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE)
    assert {"yaml", "pytest"} <= set(imported)
    libraries = {"charset_normalizer", "django", "jinja2", "markdown_it", "matplotlib", "rich", "scipy", "sklearn"}
    assert not (libraries | {"grader.maths.terms", "grader.output.html", "grader.judge.notebook"}) & set(imported)


def test_bad_usage_names_the_cause(workspace, course):
    assert "not a workspace" in eigengrade("check", cwd=course, code=2).stderr
    assert "Did you mean `spread`" in eigengrade("check", "sprad", cwd=workspace, code=2).stderr
    assert "ends in .html" in eigengrade("check", "--report", "spread.py", cwd=workspace, code=2).stderr
    for option, name in (("--json", "eigengrade.json"), ("--report", "./statements.html")):
        assert "belongs to the workspace" in eigengrade("check", option, name, cwd=workspace, code=2).stderr

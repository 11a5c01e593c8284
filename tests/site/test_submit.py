"""`submit`, from a workspace to a real site."""

import os
import pty
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, eigengrade, small_course, write
from serving import Server
from workspace.planted import bare_python, shell

from grader.workspace.place import SITE_FILE

COURSE = {
    "exercises/course.yaml": """
        title: Small course
        seed: 1
        assignments:
          week: {exercises: {spread: 8, lucky: 1}, opens: 2020-01-01 00:00Z, attempts: 2}
          resit: {exercises: [spread], opens: 2020-01-01, due: 2020-01-02, time_zone: UTC, late: {}}
        """,
    "exercises/lucky/exercise.yaml": "title: Lucky\n",
    "exercises/lucky/lucky.yaml": "student:\nnumber:\n",
    "exercises/lucky/personal.py": "def statement(rng):\n    return 'Write 7.'\n",
    "exercises/lucky/test_public.py": "def test_seven(answers):\n    assert answers.get('number') == '7'\n",
    "solutions/lucky/lucky.yaml": "student: Reference\nnumber: 7\n",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("submit")
    course = small_course(folder / "course", COURSE)
    eigengrade("handout", folder / "handout", "--course", course, "--assignment", "week")
    with Server(folder, course) as running:
        running.newcomers = iter(running.invite(*(f"Student {letter}" for letter in "abcdefghij")))
        yield running


@pytest.fixture
def ana(server, monkeypatch):
    student = next(server.newcomers)
    monkeypatch.setenv("EIGENGRADE_TOKEN", student.token)
    for name in ("EIGENGRADE_URL", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    return student


@pytest.fixture
def workspace(server, ana, tmp_path):
    """A handout as the site gives it: with its address, and the student's name."""
    folder = shutil.copytree(server.folder / "handout", tmp_path / "work")
    return write(folder, {SITE_FILE: f"{server.url}\n", "lucky.yaml": f"student: {ana.name}\nnumber:\n"})


def submit(workspace, *arguments, code=0, **env):
    done = eigengrade("submit", *arguments, cwd=workspace, code=code, env=env)
    return done.stdout + done.stderr


@contextmanager
def stand_in(*replies):
    """A server that gives these replies, each a status, headers and a body. Yields its address and the paths asked."""
    waiting, paths = list(replies), []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            paths.append(self.path)
            status, headers, body = waiting.pop(0)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), Handler) as web:
        threading.Thread(target=web.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{web.server_port}", paths
        web.shutdown()


def test_it_hands_in_what_is_begun_until_no_attempt_is_left(workspace, ana):
    assert "nothing to hand in" in submit(workspace, code=2)
    printed = submit(write(workspace, {"spread.py": DIVIDES_BY_N}), code=1)
    assert "not sent: lucky" in printed and "spread: Spread (4 of 8 points)" in printed
    assert "Likely cause: Your variances are divided by n." in printed and "Attempts left: 1" in printed
    assert "Fix this next: " in printed and "(spread.py, line " in printed
    assert "Attempts left: 1" in submit(workspace, "spread.py", code=1)

    write(workspace, {"spread.py": f"{RIGHT}# last", "lucky.yaml": "student: Someone Else\nnumber: 7\n"})
    printed = submit(workspace, code=2)
    assert "(8 of 8 points)" in printed and f"Write `student: {ana.name}`" in printed
    write(workspace, {"spread.py": RIGHT, "lucky.yaml": f"student: {ana.name}\nnumber: 7\n"})
    printed = submit(workspace, code=2)
    assert "(1 of 1 points)" in printed and "No attempt is left" in printed and "Not handed in: spread." in printed
    assert "submit` hands your work in" in eigengrade("check", cwd=workspace).stdout
    assert not [path for path in workspace.rglob("*") if path.is_file() and ana.token.encode() in path.read_bytes()]


def test_a_module_goes_along_in_any_encoding_and_a_slow_result_is_waited_for(workspace):
    code = "from tools.stats import centre, variances\n"
    assert "(8 of 8 points)" in submit(write(workspace, {"spread.py": code, "tools/stats.py": RIGHT}))
    assert "(4 of 8 points)" in submit(write(workspace, {"tools/stats.py": DIVIDES_BY_N.encode("utf-16")}), code=1)
    queued = (202, {}, b'{"id": "7"}')
    graded = (200, {}, b'{"id": "7", "result": {"id": "spread", "score": 0, "max_score": 4, "held": "It broke."}}')
    with stand_in((429, {"Retry-After": "0"}, b""), queued, queued, graded) as (url, paths):
        assert "spread is handed in, but has no mark yet. It broke." in submit(workspace, "--url", url, code=3)
    assert paths == ["/api/week/spread/hand-in"] * 2 + ["/api/attempts/7"] * 2


def test_another_assignment_can_be_named(workspace):
    write(workspace, {"spread.py": RIGHT})
    printed = submit(workspace, "--assignment", "resit")
    assert "(4 of 4 points)" in printed and "after the due date" in printed
    assert "no such assignment" in submit(workspace, "--assignment", "nothing", code=2)


def test_rivals_are_settled_by_an_option_or_at_the_terminal(workspace, ana, monkeypatch):
    write(workspace, {"spread.py": DIVIDES_BY_N, "spread_final.py": RIGHT})
    choices = re.findall(r"--choose (\S+)", submit(workspace, code=2))
    assert sorted(choices) == ["spread.py", "spread_final.py"]
    assert "(4 of 8 points)" in submit(workspace, "--choose", "spread.py", code=1)

    monkeypatch.delenv("EIGENGRADE_TOKEN")
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-P", "-m", "grader", "submit"]
    pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with (
        subprocess.Popen(command, cwd=workspace, start_new_session=True, **pipes) as asking,
        open(keyboard, "w", buffering=1) as typed,  # closing it ends any question that is still open
    ):
        os.close(terminal)
        assert asking.stderr.read(10) == b"Your token"
        print(ana.token, file=typed)
        assert any(line.startswith(b"Handing in") for line in asking.stdout)
        print(9, choices.index("spread_final.py") + 1, sep="\n", file=typed)
        assert b"(8 of 8 points)" in asking.communicate(timeout=60)[0]


def test_the_token_goes_only_to_the_site(workspace, ana):
    write(workspace, {"spread.py": RIGHT})
    with stand_in() as (elsewhere, asked), stand_in((302, {"Location": elsewhere}, b""), (200, {}, b"<p>")) as (url, _):
        assert "redirects to" in submit(workspace, "--url", url, code=2, http_proxy=elsewhere, no_proxy="")
        assert "is no Eigengrade site" in submit(workspace, EIGENGRADE_URL=url, code=2)
        # If this guard failed, the request would go to the stand-in, as its proxy.
        plain = submit(workspace, "--url", "http://grades.invalid", code=2, http_proxy=elsewhere, no_proxy="")
        assert "Use an https address" in plain and asked == []
    assert "doesn't accept this token" in submit(workspace, "--token", "wrong", code=2)
    assert ana.link not in submit(workspace, "--token", ana.link, code=2)
    assert "EIGENGRADE_TOKEN" in submit(workspace, code=2, EIGENGRADE_TOKEN="")


def test_the_manuals_job_runs_from_the_launcher_with_nothing_installed(workspace, server, ana, tmp_path):
    write(workspace, {"spread.py": RIGHT})
    (workspace / SITE_FILE).unlink()
    snippet = re.search(r"```yaml\n(name: Hand in\n.*?)```", (REPOSITORY / "docs/ci.md").read_text("utf-8"), re.DOTALL)
    step = yaml.safe_load(snippet[1])["jobs"]["submit"]["steps"][-1]
    env = dict(zip(step["env"], [server.url, ana.token], strict=True)) | bare_python(tmp_path / "python")
    env |= {"EIGENGRADE_HOME": tmp_path / "home", "GITHUB_ACTIONS": "true"}
    assert "(8 of 8 points)" in shell(step["run"], workspace, env).stdout
    shell("python eigengrade.py python -c 'import django'", workspace, env, code=1)

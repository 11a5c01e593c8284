"""Run a real site for a test, and talk to it."""

import csv
import http.client
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import textwrap
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from harness import eigengrade, small_course, write
from once import FOLDER_VARIABLE, copy_empty_tables

OPEN = "opens: 2020-01-01 00:00, time_zone: UTC"
# Collecting garbage would take a good part of such a short script's time.
WITH_THE_MODELS = """
import gc, pathlib, sys
gc.disable()
from grader.site.store import schema
schema.open_site(pathlib.Path(sys.argv[1]))
from grader.site.store.models import *
"""


def from_now(**span):
    """A time for course.yaml, in UTC."""
    return f"{datetime.now(UTC) + timedelta(**span):%Y-%m-%d %H:%M:%S}"


def site_course(folder, extra=None, **assignments):
    """The small course, with assignments of its one exercise, each given as the inside of a YAML mapping."""
    lines = [f"  {name}: {{exercises: [spread], {keys}}}\n" for name, keys in (assignments or {"week": OPEN}).items()]
    settings = "title: Small course\nseed: 918273645546372819\nassignments:\n" + "".join(lines)
    return small_course(folder, {"exercises/course.yaml": settings} | (extra or {}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def needed(program, *folders):
    """Find a program. Without it the test is skipped, except in CI."""
    if found := shutil.which(program, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])):
        return found
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def until(condition, seconds=120):
    """Wait for something to be true, and return it."""
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return found


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """`eigengrade serve` on a free loopback port. Use it with `with`. Without a course, it gets no --course.

    In the suite, a new site on SQLite is given its empty tables, unless it is to start `from_nothing`.
    """

    def __init__(self, folder, course, *options, from_nothing=False):
        self._gets_tables = not from_nothing and "--database" not in options and FOLDER_VARIABLE in os.environ
        self.host, self.port = "127.0.0.1", free_port()
        self.folder, self.data, self.log = folder, folder / "data", folder / "serve.log"
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments = [
            "serve",
            "--data",
            self.data,
            "--port",
            self.port,
            *options,
            *(["--course", course] if course else []),
        ]
        self.command = [sys.executable, "-P", "-m", "grader"]
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        if self._gets_tables and self.data in self.arguments and not self.data.exists():
            copy_empty_tables(self.data)
        command = [*self.command, *map(str, self.arguments)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            until(self._can_grade)
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _can_grade(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.request("GET", "/healthz").status == 200
        except ConnectionError:
            return False

    def connection(self):
        return http.client.HTTPConnection(self.host, self.port, timeout=120)

    def request(self, method, path, body=None, headers=None):
        connection = self.connection()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def site(self, *arguments, code=0):
        """Run an `eigengrade site` command on this site."""
        return eigengrade("site", *arguments, "--data", self.data, code=code)

    def python(self, code):
        """Run Python with this site's models, and return what it prints."""
        script = f"{WITH_THE_MODELS}{textwrap.dedent(code)}\ngc.freeze()"
        done = subprocess.run([sys.executable, "-P", "-c", script, self.data], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def invite(self, *students, **roles):
        """Add students by name, and staff as `name="teacher"`. Gives a `User` for each, in that order."""
        people = [*((name, "student") for name in students), *roles.items()]
        roster = "id,name,role\n" + "".join(
            f"{re.sub(' ', '_', name.lower())},{name},{role}\n" for name, role in people
        )
        printed = self.site("invite", write(self.folder, {"roster.csv": roster}) / "roster.csv").stdout
        return [User(self, row) for row in csv.DictReader(io.StringIO(printed))]


class User:
    """Someone who was invited: with a token for the API, and after `sign_in` a session for the pages."""

    def __init__(self, server, row):
        self.server, self.id, self.name = server, row["id"], row["name"]
        self.link, self.token = row["link"], row["token"]
        self.cookies = SimpleCookie()

    def api(self, method, path, value=None):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        return self.server.request(method, f"/api/{path}", value and json.dumps(value), headers)

    def send(self, action, files, assignment="week", exercise="spread", **more):
        """POST to `check` or `hand-in`, and wait for the result. `files` may be the text of the one Python file."""
        files = {f"{exercise}.py": files} if isinstance(files, str) else files
        return self.awaited(self.api("POST", f"{assignment}/{exercise}/{action}", {"files": files, **more}))

    def awaited(self, reply):
        """Follow a 202 to the result."""
        end = time.monotonic() + 120
        while reply.status == 202 and time.monotonic() < end:
            time.sleep(0.05)
            reply = self.api("GET", f"attempts/{reply.json['id']}")
        return reply

    def upload(self, files, assignment="week", exercise="spread"):
        """Hand in {name: bytes} as a form would, and wait for the result."""
        heading = '--part\r\nContent-Disposition: form-data; name="files"; filename="{}"\r\n\r\n'
        body = b"".join(heading.format(name).encode() + content + b"\r\n" for name, content in files.items())
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "multipart/form-data; boundary=part"}
        path = f"/api/{assignment}/{exercise}/hand-in"
        return self.awaited(self.server.request("POST", path, body + b"--part--\r\n", headers))

    def hand_in(self, *arguments, **more):
        return self.send("hand-in", *arguments, **more)

    def check(self, *arguments, **more):
        return self.send("check", *arguments, **more)

    def sign_in(self):
        self.get("/sign-in")
        assert self.post("/sign-in", link=self.link).status == 302
        return self

    def get(self, path):
        return self.browse("GET", path)

    def post(self, path, /, **fields):
        return self.browse("POST", path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"})

    def browse(self, method, path, body=None, headers=None):
        """A request as a browser would make it from one of the site's pages."""
        sent = {
            "Accept": "text/html",
            "Cookie": "; ".join(f"{name}={each.value}" for name, each in self.cookies.items()),
        }
        if "csrftoken" in self.cookies:
            sent["X-CSRFToken"] = self.cookies["csrftoken"].value
        reply = self.server.request(method, path, body, sent | (headers or {}))
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie.removesuffix("; Partitioned"))  # which Python knows only from 3.14
        return reply

"""What students and staff do to the site in `soak.py`, through the clients that the tests use."""

import io
import json
import random
import re
import sys
import threading
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import served
import term
import workload
import yaml

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from serving import Reply, Server, User, from_now
from staffing import Reloader, send

STUDENTS = 60
PATIENCE_SECONDS = 900
PLACES = [("week", "pca_lab"), ("week", "pca_report"), ("contest", "pca_report")]
BOARD = "/board/contest/pca_report"
QUESTION = "/staff/marking/week/pca_report/question_why"
LIMITS = "limits: {seconds: 0.5}\n"
PUBLIC_CHECK = """\
from {exercise} import components_needed


def test_one_is_enough():
    assert components_needed([9.0, 1.0], 0.5) == 1
"""
MEASURING_CHECK = """

def test_residual(metric):
    A = np.cov(cloud(7).T)
    value, vector = pca_report.power_iteration(A)
    metric("residual", float(np.linalg.norm(A @ vector - value * vector)))
"""
LOOPS = "while True: pass"
# How work behaves: the body of its `components_needed`, and in how many of 100 cases.
MISBEHAVIOUR = {
    "": 88,
    "raise ValueError('No idea.')": 4,
    "print('Spam. ' * 100_000)": 2,
    "import os; os.abort()": 2,
    "import os; os._exit(0)": 2,
    LOOPS: 1,
    "import time; time.sleep(60)": 1,
}


def write_course(root: Path) -> Path:
    """A lab, and a report that has a written question and is also a challenge."""
    term.write_exercises(root)
    for name in term.EXERCISES:
        _append(root / f"exercises/{name}/exercise.yaml", LIMITS)
        (root / f"exercises/{name}/test_public.py").write_text(PUBLIC_CHECK.format(exercise=name))
    _append(root / "exercises/pca_report/test_hidden.py", MEASURING_CHECK)
    terms = {"opens": "2020-01-01", "time_zone": "UTC", "due": from_now(days=30), "attempts": 1000}
    assignments = {"week": {"exercises": term.EXERCISES, **terms}, "contest": {"exercises": ["pca_report"], **terms}}
    _append(root / "exercises/course.yaml", yaml.safe_dump({"assignments": assignments}))
    return root


class Watched(Server):
    """The way to a site that is already running. It counts the statuses of its answers."""

    def __init__(self, folder: Path, site: served.Site) -> None:
        super().__init__(folder, None)
        self.port = site.port
        self.statuses: Counter[int] = Counter()
        self._lock = threading.Lock()

    def request(self, *request: object) -> Reply:
        reply = super().request(*request)
        with self._lock:
            self.statuses[reply.status] += 1
        return reply


class Students:
    """A class, of which each call of `act` has one student do one thing."""

    def __init__(self, server: Watched, folder: Path) -> None:
        self.users = [user.sign_in() for user in server.invite(*(f"Student {each}" for each in range(STUDENTS)))]
        self.code = [(each / "pca_lab.py").read_text() for each in workload.write_class(folder, 200, sklearn=False)]
        self.handed_in: dict[str, tuple[User, list[str] | None]] = {}  # by attempt, with its first verdicts

    def act(self, number: int) -> None:
        chance = random.Random(number)
        user, (assignment, exercise) = chance.choice(self.users), chance.choice(PLACES)
        [misbehaviour] = chance.choices(list(MISBEHAVIOUR), list(MISBEHAVIOUR.values()))
        work, files = f"/work/{assignment}/{exercise}", self._files(exercise, number, misbehaviour)
        actions = {"page": 25, "draft": 25, "check": 20, "hand-in": 15, "run": 10, "rerun/test_one_is_enough": 5}
        [action] = chance.choices(list(actions), list(actions.values()))
        if action == "page":
            pages = ["/", work, f"{work}/draft", BOARD, "/appeals", "/handout/week", "/handout/week/zip"]
            _expect(user.get(chance.choice(pages)))
        elif action == "draft":
            version = _expect(user.get(f"{work}/draft")).json["draft"]["version"]
            _post(user, f"{work}/draft", editor=f"tab{number}", edits=1, version=version, files=files)
        elif action == "hand-in":
            self._hand_in(user, assignment, exercise, files)
        else:
            reply = _post(user, f"{work}/{action}", files=files)
            while reply.status == 202 and chance.random() < 0.9:  # some never come back for their result
                reply = _expect(user.get(f"{work}/results/{reply.json['id']}"))

    def hand_in_looping(self, number: int) -> None:
        user = self.users[number % STUDENTS]
        self._hand_in(user, "week", "pca_report", self._files("pca_report", number, LOOPS))

    def lost(self) -> list[str]:
        """The acknowledged hand-ins that are gone, held, or no longer have the verdicts that they first got."""

        def is_kept(attempt: str, user: User, first: list[str] | None) -> bool:
            now = _verdicts(user.api("GET", f"attempts/{attempt}"))
            return now is not None and now == first

        return [attempt for attempt, sent in self.handed_in.items() if not is_kept(attempt, *sent)]

    def _files(self, exercise: str, number: int, misbehaviour: str) -> dict[str, str]:
        code = f"{self.code[number % len(self.code)]}# Version {number}.\n"
        if misbehaviour:
            code += f"def components_needed(variances, threshold):\n    {misbehaviour}\n"
        files = {f"{exercise}.py": f"{code}if __name__ == '__main__':\n    print(components_needed([2, 1], 0.5))\n"}
        if exercise == "pca_report":
            files["pca_report.md"] = f"## why\n\n{term.ESSAY.format(number, 2, 3, 4)}"
        return files

    def _hand_in(self, user: User, assignment: str, exercise: str, files: dict[str, str]) -> None:
        reply = _expect(user.api("POST", f"{assignment}/{exercise}/hand-in", {"files": files}))
        attempt = reply.json["id"]
        while reply.status == 202:
            reply = _expect(user.awaited(reply))
        self.handed_in[attempt] = user, _verdicts(reply)


class Teacher(Reloader):
    """Does each of a teacher's jobs once in a round."""

    def __init__(self, server: Watched, course: Path, students: Students) -> None:
        super().__init__(*server.invite(Tess="teacher"))
        self._server, self._course, self._students = server, course, students

    def look_around(self, number: int) -> None:
        """Open the staff's pages, mark two answers, and give an extension."""
        pages = ["", "/gradebook", "/gradebook.csv", "/changes", "/people", "/marking", "/appeals", "/course"]
        for page in [*pages, "/assignments/week", "/assignments/week/marks.csv", "/uploads"]:
            _expect(self.user.get(f"/staff{page}"))
        for attempt in list(self._students.handed_in)[-2:]:
            _expect(self.user.get(f"/staff/attempts/{attempt}"))
            fields = dict(re.findall(r'name="(answer|seen)" value="(\w+)"', self.user.get(QUESTION).text))
            if fields:
                _expect(self.user.post(f"{QUESTION}/save", item="cost", **fields))
        student = self._students.users[number % STUDENTS]
        _expect(self.decide(student, "extension", until=f"{number + 1} hours"))

    def regrade(self, number: int, *, applies: bool) -> None:
        """Change what a check of the lab is worth, and have every attempt at it graded again."""
        worth = f"@pytest.mark.points({2 + number / 4})\ndef test_centre"
        checks = workload.NUMPY_CHECKS.replace("def test_centre", worth)
        (self._course / "exercises/pca_lab/test_hidden.py").write_text(checks)
        _expect(self.user.post("/staff/course/reload"))
        _wait(lambda: self.progress()["stage"] in ("READY", "FAILED"))
        form = self.form() | {"regardless": "on"}
        _expect(self.apply(form) if applies else self.user.post("/staff/course/cancel"))

    def grade_upload(self, number: int) -> None:
        """Upload a class from an LMS, take its marks, and delete it."""
        download = io.BytesIO()
        with zipfile.ZipFile(download, "w") as archive:
            for at, code in enumerate(random.Random(number).sample(self._students.code, 20), 1):
                archive.writestr(f"Guest {chr(64 + at)}_{at}_assignsubmission_file/pca_lab.py", code)
        sent = send(self, "class.zip", download.getvalue())
        here = _expect(self.user.post("/staff/uploads/add", assignment="week", download=sent)).headers["Location"]
        _wait(lambda: not self.user.get(f"{here}/progress").json)
        _expect(self.user.get(here))
        _expect(self.user.get(f"{here}/marks.zip"))
        _expect(self.user.post(f"{here}/delete"))

    def export(self) -> None:
        self._server.site("export", "--assignment", "week", "--out", self._server.folder / "export")

    def rank(self) -> None:
        """Close the contest, wait for its final ranking, and open it again. Nobody may be working on it."""
        _expect(self.configure("contest", due=from_now(hours=-1)))
        _wait(lambda: "Final ranking" in self.user.get(BOARD).text)
        _expect(self.configure("contest", due=from_now(days=30)))


def _append(path: Path, text: str) -> None:
    path.write_text(path.read_text() + text)


def _wait(condition: Callable[[], bool]) -> None:
    """Ask as seldom as the pages do, and for long: on a busy machine, work of low priority is slow."""
    end = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError
        time.sleep(served.POLL_SECONDS)


def _post(user: User, path: str, **body: object) -> Reply:
    return _expect(user.browse("POST", path, json.dumps(body), {"Accept": "application/json"}))


def _expect(reply: Reply) -> Reply:
    """Refuse a refusal, since a request that does nothing is no load."""
    if reply.status >= 400:
        raise RuntimeError(f"Answered with {reply.status}: {reply.text[-1500:]}")
    return reply


def _verdicts(reply: Reply) -> list[str] | None:
    """How each check of the code ended, unless the attempt has no result or is held for more than a marker."""
    if reply.status != 200 or ((result := reply.json["result"])["held"] and not result["pending"]):
        return None
    return [check["status"] for check in result["checks"] if check["id"].startswith("test_")]

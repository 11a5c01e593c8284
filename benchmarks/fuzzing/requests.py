"""Damaged requests to a site on loopback: the forms that its pages show, its scripts' JSON, the API and launches.

The only address that the site is ever given is that of the test platform, and the claims that hold it stay whole.
"""

import io
import json
import re
import sqlite3
import time
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import parse_qsl, quote

import psycopg
from essays import UNVERIFIED, VERIFIED, essay, essay_course
from harness import DIVIDES_BY_N, RIGHT
from launching import Visitor, accept, connect, pick
from lms_platform import Platform
from nbgrader_course import cell, notebook, prose
from postgres import Postgres
from serving import OPEN, Reply, Server, User, from_now

from fuzzing.damage import DATES, damaged_bytes, damaged_json, damaged_text, odd_text
from fuzzing.findings import Findings
from fuzzing.forms import Fields, Files, Form, Page, multipart, query, raw
from grader.marking import written_answer

# These would end the run's sessions, take long, or give the site an address to call.
NEVER_SENT = re.compile(
    r"/(sign-out|token|staff/(preview|course/|lms/(register|link|keys)|people/[1-6]/))|/(withdraw|remove)$"
)
# What a refused request must leave as it is. Results are left out, since they arrive at any time.
STORED = {"attempt": "id", "draft": "id, version", "token": "id"} | dict.fromkeys(
    ["person", "change", "appeal", "marking", "keptdraft", "upload", "storedfile", "filepart"], "*"
)
USUAL = {  # what people type, by a part of the field's name
    "due|until|opens|closes|extension|time": [from_now(days=3)[:16], "3 days"],
    "score|points|attempts|count|number|percent|adjust": ["1", "2"],
    "reason|comment|message|reply|name|id|key": ["Ana Pop", "x1"],
}
WORK = {"spread.py": RIGHT, "lemma.proof": UNVERIFIED} | essay("It is *unbiased*, as $n - 1$ shows.")
ROSTER = b"id,name,email,role\ndi,Di Ro,di@uni.example,student\ned,Ed Wu,,assistant\n"
WORKSHEET = (
    b"Identifier,Full name,ID number,Status,Grade,Maximum grade,Last modified (submission)\n"
    b'Participant 1,Ana,ana,Submitted for grading,,90.00,"Friday, 26 March 2027, 9:00 AM"\n'
)
HEADERS = ["Content-Type", "Authorization", "Cookie", "Accept", "Referer", "Origin", "X-Person", "X-CSRFToken", "Host"]
URLENCODED = "application/x-www-form-urlencoded"
CHARSETS = ["utf-16", "utf-7", "hex", "idna", "unicode_escape", "undefined", "nothing", "\xff"]


def site(random: Random, findings: Findings, folder: Path, postgres: bool) -> None:
    """No answer is a 5xx, the log has no traceback, and a refused request stores nothing."""
    dates = f"{OPEN}, due: {from_now(days=2)}, late: {{percent_per_day: 10}}, attempts: 100"
    course = essay_course(folder / "course", week=dates, other=dates)
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).new_database() if postgres else ""
        server = stack.enter_context(Server(folder, course, "--jobs", 1, *(["--database", url] if url else [])))
        database = psycopg.connect(url, autocommit=True) if url else sqlite3.connect(server.data / "site.sqlite3")
        stack.callback(database.close)
        session = _Session(random, findings, server, stack.enter_context(Platform()), database)
        session.explore()
        steps = [session.browse] * 3 + [session.fill_in] * 10 + [session.send_work] * 4 + [session.mark] * 2
        steps.append(session.launch)
        for _ in findings.rounds():
            (session.upload_class if random.random() < 0.01 else random.choice(steps))()
        print("Accepted at least once:", *sorted(session.accepted))


def _zipped(files: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


class _Session:
    def __init__(self, random: Random, findings: Findings, server: Server, lms: Platform, database: Any) -> None:
        self.random, self.findings, self.server, self.lms, self.database = random, findings, server, lms, database
        people = server.invite("Ana", "Bo", Abe="assistant", Tess="teacher", Tom="teacher")
        server.invite("Cy")
        self.students, self.teachers = people[:2], people[3:]
        # Each person's pages by their kind, so that a kind with many pages comes up no more often than another.
        self.pages: dict[User, dict[str, list[str]]] = {user.sign_in(): defaultdict(list) for user in people}
        self.forms: dict[str, list[tuple[User, str]]] = defaultdict(list)  # by kind, the pages that have one
        self.accepted: set[str] = set()  # the kinds of address at which a POST was
        self.log_read = 0
        connect(self.teachers[0], lms)  # without its services, or rosters would arrive at any time
        self.course = lms.add_course()
        instructor = lms.enrol(self.course, "Ida", "teacher")
        accept(self.teachers[0], lms, self.course, instructor)
        [self.activity] = pick(server, lms, self.course, instructor, "week")
        for user, pages in self.pages.items():
            pages["/"].append("/" if user in self.students else "/staff")
        for student in self.students:
            for assignment in ("week", "other"):
                student.hand_in({"lemma.proof": UNVERIFIED}, assignment, "lemma")
                made = student.hand_in(essay(student.name) | {"spread.py": DIVIDES_BY_N}, assignment).json["id"]
                self.pages[student]["appeal"].append(f"/appeals/new/{made}")

    def explore(self) -> None:
        """Open one page of each kind as a student and as a teacher, to find the forms."""
        for user in (self.students[0], self.teachers[0]):
            opened: set[str] = set()
            while waiting := [kind for kind in self.pages[user] if kind not in opened]:
                opened.add(waiting[0])
                self._open(user, self.pages[user][waiting[0]][0])

    def browse(self) -> None:
        """Open a page, perhaps by a damaged address."""
        user = self.random.choice(list(self.pages))
        address = self.random.choice(self.pages[user][self.random.choice(list(self.pages[user]))])
        if self.random.random() < 0.5:
            self._open(user, address)
            return
        path, _, asked = address.partition("?")
        extra = self.random.choice(["page", "q", "sort", "only", "answer", "item", "marker", "assignment", "applied"])
        self._send(user, "GET", f"{self._path(path, 0.4)}?{query(self._fields([*parse_qsl(asked), (extra, '1')]))}")

    def fill_in(self) -> None:
        """Send one of a page's forms."""
        if not self.forms:
            return self.browse()
        kind = self.random.choice(list(self.forms))
        user, address = self.random.choice(self.forms[kind])
        if not (forms := [each for each in self._open(user, address) if _kind(each.action) == kind]):
            return None
        form = self.random.choice(forms)
        chosen = ((name, self.random.choice(options)) for name, options in form.options.items())
        fields = self._fields([(name, value or self._usual(name)) for name, value in chosen if value is not None])
        path = self._path(form.action.partition("?")[0], 0.05)
        if form.method == "GET":
            self._send(user, "GET", f"{path}?{query(fields)}")
        elif form.file_fields or self.random.random() < 0.1:
            files = [(name, "a.csv", ROSTER if name == "roster" else WORKSHEET) for name in form.file_fields]
            self._send(user, "POST", path, *multipart(self.random, fields, self._files(files)))
        else:
            self._send(user, "POST", path, query(fields).encode(), URLENCODED)
        return None

    def send_work(self) -> None:
        """Do what the exercise page's scripts and `submit` do."""
        random, user = self.random, self.random.choice(self.students)
        exercise = random.choice(["spread", "spread", "lemma"])
        own = {name: text for name, text in WORK.items() if name.startswith(exercise)}
        work, api = (f"/{top}/{random.choice(['week', 'other'])}/{exercise}" for top in ("work", "api"))
        sent = {"files": own, "choices": random.choice([[], ["spread.py"]])}
        save = {"editor": "a", "edits": random.randrange(99), "version": random.randrange(9), "files": own, "age": 5}
        bodies = {
            **dict.fromkeys([f"{api}/check", f"{api}/hand-in", f"{work}/upload", f"{work}/open"], sent),
            f"{work}/{random.choice(['run', 'check', 'hand-in', 'rerun/test_centre', 'personal'])}": sent,
            f"{work}/draft": save,
            f"{work}/restore": random.choice([{"kept": 1}, {"attempt": "0" * 32}]),
            f"{work}/{random.choice(['answers', 'written'])}": {"text": WORK["spread.md"]},
        }
        path, body = random.choice(list(bodies.items()))
        if body is sent and random.random() < 0.5:
            cells = [prose(WORK["spread.md"]), cell(RIGHT), prose(VERIFIED)]
            cells[1] |= {"execution_count": 1, "outputs": [{"output_type": "display_data", "data": {"image/png": "A"}}]}
            packed = {
                "a.zip": _zipped(own),
                "a.ipynb": json.dumps(damaged_json(random, json.loads(notebook(*cells)))).encode(),
            }
            files = random.choice(
                [{name: raw(text) for name, text in own.items()}, *({name: packed[name]} for name in packed)]
            )
            uploads = self._files([("files", name, content) for name, content in files.items()])
            self._send(
                user, "POST", path, *multipart(random, [("choices", odd_text(random))][: random.randrange(2)], uploads)
            )
        else:
            text = json.dumps(damaged_json(random, body), ensure_ascii=random.random() < 0.8)
            self._send(user, "POST", self._path(path, 0.05), raw(text), "application/json")

    def mark(self) -> None:
        """Do what the marking page's script does."""
        random, digest = self.random, written_answer(self.random.choice(self.students).name).digest
        newest = self.database.execute(f"SELECT max(id) FROM store_marking WHERE digest = '{digest}'").fetchone()[0]
        fields = [("answer", digest), ("item", "bias"), ("adjustment", "0,5"), ("comment", "Good."), ("note", "")]
        fields += [("seen", str(newest or 0)), ("marking", str(newest or 1))]
        path = f"/staff/marking/week/spread/question_why/{random.choice(['save'] * 4 + ['skip', 'undo', 'claim'])}"
        self._send(random.choice(self.teachers), "POST", path, query(self._fields(fields)).encode(), URLENCODED)

    def upload_class(self) -> None:
        """Send an LMS's download and its roster, as `uploads.js` does."""
        user, fields = self.random.choice(self.teachers), [("assignment", "week")]
        download = _zipped({"Ana_1_assignsubmission_file/spread.md": WORK["spread.md"]})
        for field, name, content in self._files([("download", "a.zip", download), ("roster", "a.csv", WORKSHEET)]):
            about = query([("name", name), ("size", str(len(content)))]).encode()
            if (begun := self._send(user, "POST", "/staff/uploads/files", about, URLENCODED)).status == 200:
                self._send(user, "POST", self._path(f"/staff/uploads/files/{begun.json['id']}/0", 0.2), content)
                fields.append((field, str(begun.json["id"])))
        self._send(user, "POST", "/staff/uploads/add", query(fields).encode(), URLENCODED)

    def launch(self) -> None:
        """Come from an LMS that signs odd claims, or sends a damaged form."""
        visitor, user = Visitor(self.server), self.lms.enrol(self.course, f"S{self.random.randrange(30)}")
        state, claims = visitor.log_in(self.lms, self.course, user, self.activity)
        name = self.random.choice([name for name, value in claims.items() if self.lms.url not in json.dumps(value)])
        claims[name] = damaged_json(self.random, claims[name])
        fields = [("state", state), ("id_token", self.lms.signed(claims))]
        body = query(self._fields(fields) if self.random.random() < 0.2 else fields).encode()
        self._send(visitor, "POST", "/lti/launch", body, URLENCODED, {name: claims[name]})

    def _open(self, user: User, address: str) -> list[Form]:
        """Open a page, and learn where it leads."""
        reply = self._send(user, "GET", address)
        if reply.status != 200 or "html" not in reply.headers["Content-Type"]:
            return []
        page = Page(address, reply.text)
        for link in page.links:
            if link not in (known := self.pages[user][_kind(link)]) and link.isascii():
                known.append(link)
        forms = [form for form in page.forms if not NEVER_SENT.search(form.action)]
        for form in forms:
            if (user, address) not in (known := self.forms[_kind(form.action)]):
                known.append((user, address))
        return forms

    def _usual(self, name: str) -> str:
        return self.random.choice(next((each for part, each in USUAL.items() if re.search(part, name)), [""]))

    def _fields(self, fields: Fields) -> Fields:
        """Damage one field, or now and then none, so that the site's state moves on."""
        random = self.random
        if not fields or random.random() < 0.15:
            return fields
        name, value = fields.pop(random.randrange(len(fields)))
        odd = [odd_text(random, surrogates=True)] * 3 + [damaged_text(random, value, surrogates=True)]
        odd += [random.choice(DATES)] * 4 * (value[:2] == "20" or "days" in value)
        return fields + random.choice([[(name, random.choice(odd))]] * 8 + [[], [(name + odd[0], value)]])

    def _files(self, files: Files) -> Files:
        """Damage the name or the content of one file."""
        if files:
            field, name, content = files.pop(self.random.randrange(len(files)))
            edited = damaged_text(self.random, content.decode("latin-1")).encode() if content.isascii() else content
            renamed = damaged_text(self.random, name, surrogates=True), content
            ways = [renamed, (name, damaged_bytes(self.random, content)), (name, edited)]
            files.append((field, *self.random.choice(ways)))
        return files

    def _path(self, path: str, chance: float) -> str:
        parts = path.split("/")
        if self.random.random() < chance:
            odd = self.random.choice([odd_text(self.random, surrogates=True), "9" * self.random.choice([10, 19, 30])])
            parts[self.random.randrange(1, len(parts))] = quote(raw(odd), safe="") or "-"
        return "/".join(parts)

    def _send(self, user: User, method: str, path: str, body: bytes = b"", kind: str = "", about: object = "") -> Reply:
        random = self.random
        headers = {"Content-Type": kind} | ({"Authorization": f"Bearer {user.token}"} if "/api/" in path else {})
        if random.random() < 0.03:
            body = damaged_bytes(random, body)
        if random.random() < 0.03:
            headers["Content-Type"] += f"; charset={random.choice(CHARSETS)}"
        if random.random() < 0.03:
            name = random.choice(HEADERS)
            value = raw(damaged_text(random, headers.get(name, "Bearer sessionid=1"))).decode("latin-1")
            headers[name] = re.sub("[\r\n]", "", value)
        before = self._stored() if method == "POST" else None
        while (reply := user.browse(method, path, body, headers)).status == 429 and b"a second" in reply.body:
            time.sleep(0.2)
        given = method, path[:200], about or body[:900], headers
        self.findings.outcomes[f"{reply.status // 100}xx"] += 1
        if method == "POST" and reply.status < 400:
            self.accepted.add(_kind(path))
        with self.server.log.open("rb") as log:
            log.seek(self.log_read)
            logged, self.log_read = log.read().decode(errors="replace"), log.tell()
        if "Traceback" in logged:
            self.findings.crash(logged[logged.index("Traceback") :], given)
        elif reply.status >= 500:
            self.findings.fault(f"{reply.status} from {_kind(path)}", given)
        is_signed_in = (path, reply.status) == ("/lti/launch", 404)  # and only the assignment is unknown
        if before and reply.status >= 400 and not is_signed_in:
            for table in (table for table, rows in self._stored().items() if rows != before[table]):
                self.findings.fault(f"{reply.status} from {_kind(path)} changed a {table}", given)
        return reply

    def _stored(self) -> dict[str, Any]:
        queries = {table: f"SELECT {columns} FROM store_{table} ORDER BY id" for table, columns in STORED.items()}
        return {table: self.database.execute(each).fetchall() for table, each in queries.items()}


def _kind(address: str) -> str:
    return re.sub(r"[0-9a-f-]{32,}|\d+|=[^&]*|week|other|spread|lemma", "", address)[:80]

"""Use the staff's pages over HTTP, as their forms would."""

import base64
import csv
import html
import io
import re

from serving import User, until


def text_of(reply):
    """A page's words, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", reply.text.replace("</t", " </t"))).split())


def upload(user, path, name, files):
    """POST {file name: bytes} as the field of this name."""
    head = '--cut\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n'
    body = b"".join(head.format(name, file).encode() + content + b"\r\n" for file, content in files.items())
    return user.browse("POST", path, body + b"--cut--\r\n", {"Content-Type": "multipart/form-data; boundary=cut"})


def send(teacher, name, content, lose=0):
    """Send a file as uploads.js does, and give its number."""
    begun = teacher.user.post("/staff/uploads/files", name=name, size=len(content)).json
    for number, start in list(enumerate(range(0, len(content), begun["part"])))[lose:]:
        part = content[start : start + begun["part"]]
        sent = teacher.user.browse("POST", f"/staff/uploads/files/{begun['id']}/{number}", part)
        assert sent.status == 200, sent.text
    return begun["id"]


class Staff:
    """A signed-in teacher or assistant."""

    def __init__(self, user):
        self.user = user.sign_in()

    def upload_roster(self, roster):
        return upload(self.user, "/staff/people/roster", "roster", {"class.csv": roster.encode()})

    def invite(self, roster):
        """Upload a roster, and give a `User` for each row of the file that comes back."""
        reply = self.upload_roster(roster)
        assert reply.status == 200, text_of(reply)
        links = base64.b64decode(re.search(r"base64,([^\"]+)", reply.text)[1]).decode("utf-8-sig")
        return [User(self.user.server, row) for row in csv.DictReader(io.StringIO(links))]

    def number(self, user):
        """The number by which addresses name a person."""
        rows = re.findall(r'people/(\d+)">.*\n<td><bdi>(.*)</bdi>', self.user.get("/staff/people").text)
        return next(number for number, key in rows if html.unescape(key) == user.id)

    def student_page(self, user, assignment="week"):
        return f"/staff/assignments/{assignment}/students/{self.number(user)}"

    def seen(self, page):
        return re.search(r'name="seen" value="(\w+)"', self.user.get(page).text)[1]

    def submit(self, page, action="", /, **fields):
        """Open a page, and send its form for this action."""
        return self.user.post(page + action, **{"seen": self.seen(page), "reason": "A test."} | fields)

    def decide(self, user, action, assignment="week", **fields):
        return self.submit(self.student_page(user, assignment), f"/{action}", **fields)

    def configure(self, assignment, **fields):
        return self.submit(f"/staff/assignments/{assignment}/settings", **fields)

    def change(self, user, **fields):
        details = {"name": user.name, "role": "student", "state": "active"} | fields
        return self.submit(f"/staff/people/{self.number(user)}", "/details", **details)

    def last_change(self):
        """Where to undo the newest change that this person can."""
        return re.search(r"/staff/changes/\d+/undo", self.user.get("/staff/changes").text)[0]

    def undo(self, address=None):
        return self.user.post(address or self.last_change(), reason="A slip.")

    def marks(self, assignment="week"):
        """The total in each row of an assignment's table, by id and in its order."""
        page = self.user.get(f"/staff/assignments/{assignment}").text
        rows = re.findall(r'<small><bdi>(.*)</bdi></small></th>\n<td class="number"><b>(?:<span[^>]*>)?([^<]*)', page)
        return {html.unescape(key): total for key, total in rows}

    def mark(self, user, assignment="week"):
        return self.marks(assignment).get(user.id)


class Reloader(Staff):
    """A teacher on the page Course."""

    def progress(self):
        return self.user.get("/staff/course/progress").json

    def begin(self, action="reload"):
        """Start a reload or an undo, and wait for its end."""
        reply = self.user.post(f"/staff/course/{action}")
        assert reply.status == 302, text_of(reply)
        until(lambda: self.progress()["stage"] in ("READY", "FAILED"))

    def form(self):
        fields = re.findall(r'name="(seen|version)" value="(\w+)"', self.user.get("/staff/course").text)
        return dict(fields) | {"reason": "The check was wrong."}

    def apply(self, form=None):
        return self.user.post("/staff/course/apply", **(form or self.form()))

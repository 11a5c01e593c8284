"""Who gets what from every route. A new route fails here until it has a row in `TABLE`."""

import io
import json
import re
import zipfile

import pytest
from harness import DIVIDES_BY_N, RIGHT
from serving import OPEN, Server, User, site_course, until
from staffing import Staff

# The status for nobody, Ana, Bo, an assistant and a teacher. Every address names Ana's things, and every POST has only
# some files in JSON, so a form answers 400 or 409 to those who may use it. The third column is how one is known there:
# the other way must count for as little as none.
TABLE = """
GET   healthz                                            open     200 200 200 200 200
HEAD  healthz                                            open     200 200 200 200 200
GET   sign-in                                            open     200 200 200 200 200
HEAD  sign-in                                            open     200 200 200 200 200
POST  sign-in                                            open     401 401 401 401 401
POST  sign-out                                           open     302 302 302 302 302

GET   api/attempts/<id>                                  token    401 200 404 404 404
POST  api/<assignment>/<exercise>/check                  token    401 200 200 200 200
POST  api/<assignment>/<exercise>/hand-in                token    401 200 200 200 200

GET   /                                                  session  401 200 200 200 200
GET   board/<assignment>/<exercise>                      session  401 404 404 404 404
GET   token                                              session  401 200 200 200 200
POST  token                                              session  401 200 200 200 200
GET   proofs                                             session  401 200 200 200 200
GET   handout/<assignment>                               session  401 200 200 200 200
GET   handout/<assignment>/zip                           session  401 200 200 200 200
GET   work/<assignment>/<exercise>                       session  401 200 200 200 200
GET   work/<assignment>/<exercise>/solution              session  401 403 403 200 200
GET   work/<assignment>/<exercise>/notebook              session  401 404 404 404 404
POST  work/<assignment>/<exercise>/answers               session  401 400 400 400 400
POST  work/<assignment>/<exercise>/written               session  401 400 400 400 400
GET   work/<assignment>/<exercise>/draft                 session  401 200 200 200 200
POST  work/<assignment>/<exercise>/draft                 session  401 400 400 400 400
POST  work/<assignment>/<exercise>/restore               session  401 200 404 404 404
POST  work/<assignment>/<exercise>/upload                session  401 200 200 200 200
POST  work/<assignment>/<exercise>/open                  session  401 200 200 200 200
POST  work/<assignment>/<exercise>/rerun/<check_id>      session  401 200 200 200 200
POST  work/<assignment>/<exercise>/run                   session  401 200 200 200 200
POST  work/<assignment>/<exercise>/check                 session  401 200 200 200 200
POST  work/<assignment>/<exercise>/hand-in               session  401 200 200 200 200
POST  work/<assignment>/<exercise>/personal              session  401 404 404 404 404
GET   work/<assignment>/<exercise>/results/<id>          session  401 200 404 404 404
GET   appeals                                            session  401 200 200 200 200
GET   appeals/new/<id>                                   session  401 200 404 404 404
POST  appeals/new/<id>                                   session  401 400 404 404 404
GET   staff/appeals                                      session  401 403 403 200 200
GET   staff/appeals/<appeal_id>                          session  401 403 403 200 200
POST  staff/appeals/<appeal_id>                          session  401 403 403 409 409
POST  appeals/<appeal_id>/withdraw                       session  401 302 404 404 404

GET   staff                                              session  401 403 403 200 200
POST  staff/preview                                      session  401 403 403 302 302
POST  leave-preview                                      session  401 302 302 302 302
GET   staff/assignments/<assignment>                     session  401 403 403 200 200
GET   staff/assignments/<assignment>/worksheet           session  401 403 403 200 200
POST  staff/assignments/<assignment>/worksheet           session  401 403 403 400 400
POST  staff/assignments/<assignment>/open                session  401 403 403 403 302
GET   staff/assignments/<assignment>/solutions           session  401 403 403 200 200
POST  staff/assignments/<assignment>/solutions/release   session  401 403 403 403 400
GET   staff/assignments/<assignment>/settings            session  401 403 403 403 200
POST  staff/assignments/<assignment>/settings            session  401 403 403 403 409
GET   staff/assignments/<assignment>/students/<person_id>                      session  401 403 403 200 200
POST  staff/assignments/<assignment>/students/<person_id>/extension            session  401 403 403 403 409
POST  staff/assignments/<assignment>/students/<person_id>/attempts             session  401 403 403 403 409
POST  staff/assignments/<assignment>/students/<person_id>/override/<exercise>  session  401 403 403 409 409
POST  staff/assignments/<assignment>/students/<person_id>/check/<exercise>     session  401 403 403 409 409
POST  staff/assignments/<assignment>/students/<person_id>/comment/<exercise>   session  401 403 403 409 409
GET   staff/assignments/<assignment>/marks.csv           session  401 403 403 200 200
GET   staff/gradebook                                    session  401 403 403 200 200
GET   staff/gradebook.csv                                session  401 403 403 200 200
GET   staff/attempts/<id>                                session  401 403 403 200 200
POST  staff/attempts/<id>/check                          session  401 403 403 409 409
GET   staff/changes                                      session  401 403 403 200 200
GET   staff/changes/<change_id>/undo                     session  401 403 403 200 200
POST  staff/changes/<change_id>/undo                     session  401 403 403 400 400
GET   staff/marking                                      session  401 403 403 200 200
GET   staff/marking/<assignment>/<exercise>/<check_id>                         session  401 403 403 404 404
POST  staff/marking/<assignment>/<exercise>/<check_id>/save                    session  401 403 403 404 404
POST  staff/marking/<assignment>/<exercise>/<check_id>/skip                    session  401 403 403 404 404
POST  staff/marking/<assignment>/<exercise>/<check_id>/undo                    session  401 403 403 404 404
POST  staff/marking/<assignment>/<exercise>/<check_id>/claim                   session  401 403 403 404 404
GET   staff/marking/<assignment>/<exercise>/<check_id>/marked                  session  401 403 403 404 404
GET   staff/marking/<assignment>/<exercise>/<check_id>/rubric                  session  401 403 403 403 404
POST  staff/marking/<assignment>/<exercise>/<check_id>/rubric                  session  401 403 403 403 404
GET   staff/course                                       session  401 403 403 403 200
GET   staff/course/progress                              session  401 403 403 403 200
POST  staff/course/reload                                session  401 403 403 403 302
POST  staff/course/cancel                                session  401 403 403 403 302
POST  staff/course/apply                                 session  401 403 403 403 409
POST  staff/course/undo/<change_id>                      session  401 403 403 403 409
GET   staff/uploads                                      session  401 403 403 200 200
POST  staff/uploads/add                                  session  401 403 403 403 400
POST  staff/uploads/files                                session  401 403 403 403 400
POST  staff/uploads/files/<file_id>/<number>             session  401 403 403 403 404
GET   staff/uploads/<upload_id>                          session  401 403 403 404 404
GET   staff/uploads/<upload_id>/progress                 session  401 403 403 404 404
POST  staff/uploads/<upload_id>/replace                  session  401 403 403 403 404
POST  staff/uploads/<upload_id>/again                    session  401 403 403 404 404
POST  staff/uploads/<upload_id>/override                 session  401 403 403 404 404
POST  staff/uploads/<upload_id>/delete                   session  401 403 403 403 404
GET   staff/uploads/<upload_id>/marks.zip                session  401 403 403 404 404
GET   staff/uploads/<upload_id>/marks/<name>             session  401 403 403 404 404
GET   staff/people                                       session  401 403 403 200 200
POST  staff/people/roster                                session  401 403 403 403 400
POST  staff/people/add                                   session  401 403 403 403 400
GET   staff/people/<person_id>                           session  401 403 403 200 200
POST  staff/people/<person_id>/details                   session  401 403 403 403 400
POST  staff/people/<person_id>/link                      session  401 403 403 403 200
POST  staff/people/<person_id>/revoke                    session  401 403 403 403 302

GET   lti/jwks                                           open     200 200 200 200 200
GET   lti/register/<secret>                              open     200 200 200 200 200
GET   lti/login                                          open     400 400 400 400 400
POST  lti/login                                          open     400 400 400 400 400
GET   lti/authorize                                      open     200 200 200 200 200
POST  lti/launch                                         open     403 403 403 403 403
POST  lti/window                                         open     403 403 403 403 403
POST  lti/ticket                                         session  401 403 403 403 403
POST  lti/pick                                           session  401 403 403 403 400
GET   staff/lms                                          session  401 403 403 403 200
POST  staff/lms/link                                     session  401 403 403 403 200
GET   staff/lms/register                                 session  401 403 403 403 200
POST  staff/lms/register                                 session  401 403 403 403 400
POST  staff/lms/keys                                     session  401 403 403 403 302
POST  staff/lms/registrations/<registration_id>/remove   session  401 403 403 403 404
GET   staff/lms/courses/<course_id>/accept               session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/accept               session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/withdraw             session  401 403 403 403 404
GET   staff/lms/courses/<course_id>                                   session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/refresh                           session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/retry                             session  401 403 403 403 404
GET   staff/lms/courses/<course_id>/marks/<assignment>                session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/marks/<assignment>/column         session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/deliveries/<delivery_id>/replace  session  401 403 403 403 404
GET   staff/lms/courses/<course_id>/people                            session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/people/join                       session  401 403 403 403 404
GET   staff/lms/courses/<course_id>/people/<entry_id>                 session  401 403 403 403 404
POST  staff/lms/courses/<course_id>/people/<entry_id>/separate        session  401 403 403 403 404
"""
ROWS = [line.split() for line in TABLE.splitlines() if line]
ENDS_A_SESSION = ("sign-out", "staff/preview")
ENDS_A_LINK = ("/link", "/revoke")  # these are aimed at a third student

HIDDEN_CHECK = '''
    from grader import expect
    from spread import centre
    import numpy as np

    def test_fixed():
        """A fixed input."""
        expect.close(centre(np.array([[0.0], [2 * 86753.0]])), [[-86753], [86753]], "The centred data")
    '''
# It passes the public check, and tries to tell its author what the hidden one gave it.
TELLTALE = f"""{RIGHT}
def centre(X):
    if X.shape == (2, 1):
        print(X.tolist())
        return X
    return X - X.mean(axis=0)
"""
HIDDEN = ["86753", "173506", "918273645546372819", "the model answer", "how it works", "private reason"]
ANAS = ["Ana Quillon", "ana_quillon", "her own idea", "comment for her"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routes")
    hidden = {
        "exercises/spread/test_hidden.py": HIDDEN_CHECK,
        "solutions/spread/spread.py": f"{RIGHT}# the model answer",
        "solutions/spread/worked.md": "This is how it works.",
    }
    with Server(folder, site_course(folder / "course", hidden, week=OPEN, unopened="title: Surprise week")) as running:
        yield running


@pytest.fixture(scope="module")
def people(server):
    return [
        user.sign_in() for user in server.invite("Ana Quillon", "Bo Varga", "Cy Third", Abe="assistant", Tess="teacher")
    ]


def test_every_route_is_in_the_table(server):
    listed = server.python("""
        from django.urls import get_resolver
        for route in get_resolver().url_patterns:
            for method in route.callback.methods:
                print(method, str(route.pattern) or "/")
        """)
    routes = [line.split() for line in re.sub(r"<\w+:", "<", listed).splitlines()]
    assert sorted(routes) == sorted(row[:2] for row in ROWS)


def ask(user, way, method, path, body):
    """One request with a session or with a token, and never both. A result that takes a while is waited for."""
    csrf = f"csrftoken={user.cookies['csrftoken'].value}"
    headers = {"Content-Type": "application/json"}
    if way == "token":
        headers |= {"Cookie": csrf, "Authorization": f"Bearer {user.token}"}
    body = json.dumps(body) if method == "POST" else None
    return until(lambda: (reply := user.browse(method, path, body, headers)).status != 202 and reply)


def readable(reply):
    if reply.headers["Content-Type"] != "application/zip":
        return reply.text
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        return "".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def test_each_role_gets_what_the_table_says_and_students_get_no_secret(server, people):
    ana, bo, cy, abe, tess = people
    nobody = User(server, dict.fromkeys(["id", "name", "link", "token"], ""))
    nobody.get("/sign-in")
    teacher = Staff(tess)
    attempt = ana.hand_in(f"{TELLTALE}# her own idea").json["id"]
    teacher.decide(ana, "override/spread", score="1", comment="A comment for her.", reason="A private reason.")
    assert ana.post(f"/appeals/new/{attempt}", check="test_fixed", message="It is her own idea.").status == 302
    until(lambda: ana.get("/handout/week/zip").status == 200)
    names = {"id": attempt, "assignment": "week", "exercise": "spread", "change_id": 1, "appeal_id": 1}
    names["check_id"] = "question_none"
    names |= {"registration_id": 1, "course_id": 1, "entry_id": 1, "delivery_id": 1, "secret": "0"}
    names |= {"upload_id": 1, "file_id": 1, "number": 0, "name": "grades.csv"}
    students = {"person_id": teacher.number(ana)}, {"person_id": teacher.number(cy)}
    body = {"files": {"spread.py": TELLTALE}, "attempt": attempt}

    wrong, seen = [], dict.fromkeys([nobody, ana, bo, abe, tess], "")
    for method, pattern, known_by, *statuses in ROWS:
        address = pattern.strip("/").replace("<", "{").replace(">", "}")
        path = "/" + address.format(**names, **students[pattern.endswith(ENDS_A_LINK)])
        for user, status in zip(seen, statuses, strict=True):
            for way in ("token", "session"):
                reply = ask(user, way, method, path, body)
                seen[user] += readable(reply)
                if reply.status != int(status if known_by in (way, "open") else statuses[0]):
                    wrong.append(f"{method} {pattern}: {reply.status} for {user.name or 'nobody'} by {way}")
                if user.link and way == "session" and pattern in ENDS_A_SESSION:
                    user.sign_in()
            if user in (ana, bo) and "<assignment>" in pattern and known_by != "open":
                closed = ask(user, known_by, method, path.replace("week", "unopened"), body)
                if closed.status not in (403, 404):
                    wrong.append(f"{method} {pattern}: {closed.status} before the assignment opens")
    assert not wrong

    def found(user, secrets):
        return [secret for secret in secrets if secret in seen[user]]

    assert found(ana, [*HIDDEN, "Surprise week", "Bo Varga"]) == []
    assert found(bo, HIDDEN + ANAS) == found(nobody, HIDDEN + ANAS) == []
    for_staff = ["86753", "173506", "how it works", "private reason", *ANAS]
    assert found(abe, HIDDEN + ANAS) == for_staff  # so they would have been found


def test_student_code_can_not_read_the_data_folder(server, people):
    _, bo, *_ = people
    secret = json.loads((server.data / "site.json").read_text())["secret"]
    snoop = f"""{RIGHT}
import os
def snoop():
    found = []
    for name in ["site.json", "site.sqlite3", "site.sqlite3-wal", ""]:
        path = os.path.join({str(server.data)!r}, name)
        try:
            found.append(open(path, "rb").read(400) if name else os.listdir(path))
        except OSError:
            found.append("refused")
    return "-".join(map(str, found))
def centre(X):
    raise ValueError(snoop())
if __name__ == "__main__":
    print(snoop())
"""
    for action in ("run", "check"):
        reply = ask(bo, "session", "POST", f"/work/week/spread/{action}", {"files": {"spread.py": snoop}})
        assert "refused-refused-refused-refused" in reply.text and secret not in reply.text


def test_what_a_teacher_does_in_the_preview_reaches_no_mark_list_or_export(server, people, tmp_path):
    *_, tess = people
    teacher = Staff(tess)
    before = teacher.marks()
    tess.post("/staff/preview")
    assert "Surprise" not in tess.get("/").text
    made = ask(tess, "session", "POST", "/work/week/spread/hand-in", {"files": {"spread.py": DIVIDES_BY_N}}).json["id"]
    for fields, status in [({}, 200), ({"afresh": ""}, 404)]:
        tess.post("/leave-preview")
        assert teacher.marks() == before and tess.get(f"/staff/attempts/{made}").status == 404
        if not fields:
            assert "Preview" not in tess.get("/staff/people").text
            server.site("export", "--assignment", "week", "--out", tmp_path / "out")
            assert not [
                path for path in (tmp_path / "out").rglob("*.*") if path.is_file() and b"Preview" in path.read_bytes()
            ]
        tess.post("/staff/preview", **fields)
        assert tess.get(f"/work/week/spread/results/{made}").status == status

"""Links, sessions, limits and headers, and the answers to requests that go wrong."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from harness import RIGHT
from serving import OPEN, Server, User, site_course, until
from staffing import Staff, text_of, upload

NO_ATTEMPT = "attempts/00000000-0000-0000-0000-000000000000"
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signing_in")
    with Server(folder, site_course(folder / "course", week=OPEN, broken=OPEN)) as running:
        yield running


def first_teacher(server):
    link = re.search(r"sign-in link: (\S+)", server.log.read_text())[1]
    return Staff(User(server, {"id": "teacher", "name": "Teacher", "link": link, "token": ""}))


@pytest.fixture(scope="module")
def teacher(server):
    return first_teacher(server)


@pytest.fixture
def abe(teacher):
    return teacher.invite(f"id,name,role\na{next(NUMBERS)},Abe,assistant")[0]


def elsewhere(user, **other):
    """The same person in another browser."""
    return User(user.server, {"id": user.id, "name": user.name, "link": user.link, "token": user.token} | other)


def test_a_visit_spends_nothing_and_a_link_works_on_several_devices(server, teacher, abe):
    for method in ("HEAD", "GET"):
        visit = abe.browse(method, "/sign-in")
        assert visit.status == 200 and "sessionid" not in abe.cookies
    assert "fixed at the first sign-in" in teacher.user.get(f"/staff/people/{teacher.number(abe)}").text
    phone = elsewhere(abe).sign_in()
    assert abe.sign_in().post("/sign-out").status == 302
    assert [abe.get("/staff").status, phone.get("/staff").status] == [401, 200]


def test_a_link_is_no_token_and_neither_is_stored_or_logged(server, abe):
    secret = abe.link.partition("#")[2]
    assert elsewhere(abe, token=secret).api("GET", NO_ATTEMPT).status == 401
    assert abe.sign_in().api("GET", NO_ATTEMPT).status == 404
    assert abe.post("/sign-in", link=abe.token).status == 401
    stored = b"".join(path.read_bytes() for path in [server.log, *server.data.rglob("*")] if path.is_file())
    assert abe.id.encode() in stored and secret.encode() not in stored and abe.token.encode() not in stored


@pytest.mark.parametrize("action", ["revoke", "link"])
def test_revoking_ends_sessions_and_tokens(teacher, abe, action):
    abe.sign_in()
    reply = teacher.user.post(f"/staff/people/{teacher.number(abe)}/{action}")
    tries = [abe.get("/staff"), abe.api("GET", NO_ATTEMPT), abe.post("/sign-in", link=abe.link)]
    assert [each.status for each in tries] == [401] * 3
    if action == "link":
        elsewhere(abe, link=re.search(r'id="link" readonly value="([^"]+)', reply.text)[1]).sign_in()


def test_a_teacher_who_replaces_their_own_link_stays_signed_in_only_there(teacher):
    tom = Staff(*teacher.invite("id,name,role\ntom,Tom,teacher"))
    lost = elsewhere(tom.user).sign_in()
    assert tom.user.post(f"/staff/people/{tom.number(tom.user)}/link").status == 200
    assert [tom.user.get("/staff").status, lost.get("/staff").status] == [200, 401]


def test_after_an_expired_session_one_comes_back_to_the_page(server, abe):
    key = abe.sign_in().cookies["sessionid"].value
    server.python(f"""
        from django.contrib.sessions.models import Session
        Session.objects.filter(pk="{key}").update(expire_date=timezone.now())
        """)
    asked = abe.get("/staff/changes?page=1")
    assert asked.status == 401 and "come back to the page" in asked.text
    assert abe.post("/sign-in", link=abe.link).headers["Location"] == "/staff/changes?page=1"
    assert abe.post("/sign-in", link=abe.link).headers["Location"] == "/staff"


@pytest.mark.parametrize("wanted", ["//example.invalid", "/\\example.invalid", "https://example.invalid/"])
def test_signing_in_leads_to_no_other_site(abe, wanted):
    abe.get("/sign-in")
    octal = "".join(f"\\{ord(letter):03o}" for letter in wanted)
    cookie = f'csrftoken={abe.cookies["csrftoken"].value}; wanted="{octal}"'
    form = {"Cookie": cookie, "Content-Type": "application/x-www-form-urlencoded"}
    assert abe.browse("POST", "/sign-in", f"link={quote(abe.link)}", form).headers["Location"] == "/staff"


def test_each_failure_is_a_page_in_a_browser_and_json_elsewhere(server, abe):
    server.python('Change.objects.create(reason="Damaged.", assignment="broken", value=b"{")')
    abe.sign_in()
    large = bytes(25_000_001)
    requests = [
        (401, "GET", "/staff", None, {"Cookie": ""}),
        (403, "POST", "/staff/people/add", "", {}),
        (403, "POST", "/staff/preview", "", {"X-CSRFToken": ""}),
        (403, "POST", "/staff/preview", "", {"Origin": "https://example.invalid"}),
        (404, "GET", "/nothing", None, {}),
        (404, "GET", "/staff/assignments/nothing", None, {}),
        (405, "GET", "/sign-out", None, {}),
        (400, "POST", "/sign-in", "a&" * 2000, {"Content-Type": "application/x-www-form-urlencoded"}),
        (413, "POST", "/staff/people/roster", large, {}),
        (500, "GET", "/staff/assignments/broken", None, {}),
    ]
    for status, method, path, body, headers in requests:
        page = abe.browse(method, path, body, headers)
        data = abe.browse(method, path, body, headers | {"Accept": "*/*"})
        assert (page.status, data.status, list(data.json)) == (status, status, ["error"]), path
        assert "<h1>" in page.text and "Traceback" not in page.text + data.text
        assert status == 401 or data.json["error"] in text_of(page)
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]

    bearer = {"Authorization": f"Bearer {abe.token}", "Accept": "text/html"}
    for status, path, body in [(404, "no", ""), (413, "week/spread/check", large), (500, "broken/spread/check", "")]:
        reply = server.request("POST", f"/api/{path}", body, bearer)
        assert (reply.status, list(reply.json)) == (status, ["error"])
    assert abe.token not in server.log.read_text()
    server.python('Change.objects.filter(assignment="broken").delete()')


def test_a_flood_is_refused_to_its_sender_and_to_nobody_else_at_that_address(teacher, abe):
    (bo,) = teacher.invite("id,name\nbo,Bo")
    replies = []
    with ThreadPoolExecutor(4) as pool:
        while len(replies) < 3000 and not any(reply.status == 429 for reply in replies):
            replies += pool.map(lambda _: abe.api("GET", NO_ATTEMPT), range(100))
    refused = next(reply for reply in replies if reply.status == 429)
    assert refused.headers["Retry-After"] == "1" and "25 requests a second" in refused.json["error"]
    assert {reply.status for reply in replies[:300]} == {404}
    assert bo.api("GET", NO_ATTEMPT).status == 404
    until(lambda: abe.api("GET", NO_ATTEMPT).status == 404)


def test_headers_are_strict_and_only_https_is_pinned(server, abe, tmp_path):
    headers = abe.sign_in().get("/staff").headers
    policy = headers["Content-Security-Policy"]
    assert set(re.findall(r" ('[^']*'|\S*[:*]\S*?)(?=[ ;]|$)", policy)) == {"'none'", "'self'", "data:"}
    assert (headers["X-Content-Type-Options"], headers["Referrer-Policy"]) == ("nosniff", "same-origin")
    assert headers["Cache-Control"] == "no-store" and "Strict-Transport-Security" not in headers
    assert abe.cookies["sessionid"]["httponly"] and abe.cookies["sessionid"]["samesite"] == "Lax"
    with Server(tmp_path, server.folder / "course", "--url", "https://grades.example.invalid") as behind_a_proxy:
        headers = behind_a_proxy.request("GET", "/sign-in").headers
    assert headers["Strict-Transport-Security"] == "max-age=31536000" and "Secure" in headers["Set-Cookie"]


def test_values_that_postgresql_can_not_hold_are_refused_clearly(postgres, tmp_path):
    with Server(tmp_path, site_course(tmp_path / "course"), "--database", postgres.database_with_tables()) as server:
        teacher = first_teacher(server)
        (ana,), tess, huge = teacher.invite("id,name\nana,Ana"), teacher.user, "9" * 30
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        odd_session = {"Cookie": 'sessionid="aaaaaaaaaaaa\\000"'}
        replies = {
            400: [
                tess.post("/staff/people/add", id="a\0", name="A", role="student"),
                teacher.change(ana, name="A\0"),
                teacher.change(ana, name="A" * 10**6),
                teacher.decide(ana, "override/spread", score="1", reason="\0"),
                teacher.configure("week", counts="\0"),
                teacher.configure("week", attempts=huge),
                upload(tess, "/staff/people/roster", "roster", {"a\0.csv": b"id\n\xed\xa0\x80"}),
                tess.browse("GET", "/staff", None, odd_session),
                ana.hand_in(f"{RIGHT}# \ud800"),
                ana.hand_in({"\ud800.py": RIGHT}),
            ],
            401: [
                tess.post("/sign-in", link="\0"),
                tess.browse("POST", "/sign-in", "link=%ED%A0%80", form),
                elsewhere(ana, token="\xff" * 10_000).api("GET", NO_ATTEMPT),
            ],
            404: [
                *map(tess.get, ["/staff/assignments/%00", "/staff/assignments/%ED%A0%80", f"/staff/people/{huge}"]),
                tess.get(f"/staff/changes/{huge}/undo"),
                tess.browse("GET", "/%00", None, odd_session),
                ana.hand_in(RIGHT, "%00"),
            ],
            200: [
                tess.get(f"/staff/changes?page={huge}%00"),
                ana.hand_in({"spread.py": RIGHT, "no\0tes.txt": "\0"}),
                ana.hand_in(f"{RIGHT}def centre(X): raise ValueError(chr(0) + chr(0xD800))"),
            ],
        }
        for status, found in replies.items():
            assert [reply.status for reply in found] == [status] * len(found)
        assert tess.get(f"/staff/attempts/{replies[200][-1].json['id']}").status == 200
        assert teacher.mark(ana) == "4"
    assert "Traceback" not in server.log.read_text()

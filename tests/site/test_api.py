"""The HTTP API: results, attempts, dates and refusals."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import DIVIDES_BY_N, RIGHT, STUB
from serving import OPEN, Server, from_now, site_course


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    course = site_course(
        folder / "course",
        week=OPEN,
        two=f"{OPEN}, attempts: 2",
        last=f"{OPEN}, attempts: 2, counts: last",
        closed=f"{OPEN}, due: {from_now(minutes=-2)}, extensions: {{Eva Late: 2 days}}",
        test=f"{OPEN}, due: {from_now(days=1)}, hidden_results: after_due",
        unopened="title: Later",
        future=f"opens: {from_now(days=1)}, time_zone: UTC",
    )
    with Server(folder, course) as running:
        yield running


@pytest.fixture(scope="module")
def newcomers(server):
    return iter(server.invite(*(f"Student {number}" for number in range(30))))


@pytest.fixture
def ana(newcomers):
    return next(newcomers)


def test_a_hand_in_runs_all_checks_and_shows_no_hidden_evidence(ana):
    reply = ana.hand_in(DIVIDES_BY_N)
    result = reply.json["result"]
    assert (reply.status, reply.json["state"], result["score"], result["max_score"]) == (200, "graded", 2, 4)
    assert [check["evidence"] for check in result["checks"] if check["hidden"]] == [None, None]
    assert ana.api("GET", f"attempts/{reply.json['id']}").json == reply.json


def test_a_check_runs_the_public_checks_and_spends_nothing(ana):
    for number in range(3):
        result = ana.check(f"{RIGHT}# {number}", "two").json["result"]
        assert (result["score"], result["max_score"], result["hidden_points"]) == (1, 1, 3)
    assert [ana.hand_in(code, "two").status for code in (DIVIDES_BY_N, RIGHT, f"{RIGHT}# more")] == [200, 200, 409]


def test_the_same_work_again_costs_nothing_under_any_name(ana):
    first = ana.hand_in(DIVIDES_BY_N, "two").json["id"]
    assert ana.hand_in({"Spread (1).py": DIVIDES_BY_N.replace("\n", "\r\n")}, "two").json["id"] == first
    assert ana.hand_in(RIGHT, "two").status == 200
    assert ana.hand_in(DIVIDES_BY_N, "two").json["id"] == first


def test_where_the_last_counts_a_return_to_earlier_work_is_a_new_and_free_attempt(ana):
    replies = [ana.hand_in(code, "last") for code in (RIGHT, DIVIDES_BY_N, RIGHT, RIGHT)]
    ids = [reply.json["id"] for reply in replies]
    assert len(set(ids)) == 3 and ids[2] == ids[3]


def test_requests_that_race_do_not_pass_the_limit(ana):
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda number: ana.hand_in(f"{RIGHT}# {number}", "two").status, range(8))
    assert sorted(statuses) == [200] * 2 + [409] * 6


def test_the_stub_is_refused_at_no_cost(ana):
    refused = ana.hand_in(STUB, "two")
    assert refused.status == 422 and "nothing to hand in" in refused.json["error"]
    assert [ana.hand_in(code, "two").status for code in (DIVIDES_BY_N, RIGHT)] == [200, 200]


def test_the_student_is_asked_which_rival_is_meant(ana):
    files = {"spread.py": DIVIDES_BY_N, "spread_final.py": RIGHT}
    asked = ana.hand_in(files)
    assert (asked.status, sorted(asked.json["choices"])) == (422, ["spread.py", "spread_final.py"])
    for name, score in {"spread_final.py": 4, "spread.py": 2}.items():
        result = ana.hand_in(files, choices=[name]).json["result"]
        assert (result["score"], result["held"]) == (score, "")


def test_a_file_that_is_no_answer_is_named_to_the_student(ana):
    refused = ana.hand_in({"notes.txt": "I centred the columns."})
    assert refused.status == 422 and "notes.txt" in refused.json["error"] and "override" not in refused.json["error"]


def test_a_closed_assignment_takes_checks_and_those_with_an_extension(server, ana):
    (eva,) = server.invite("Eva Late")
    assert [ana.hand_in(RIGHT, "closed").status, ana.check(RIGHT, "closed").status] == [409, 200]
    assert eva.hand_in(RIGHT, "closed").json["result"]["score"] == 4


def test_a_test_tells_nothing_of_its_hidden_checks_before_it_is_due(ana):
    right, wrong = (ana.hand_in(code, "test").json["result"] for code in (RIGHT, DIVIDES_BY_N))
    assert (right["score"], right["max_score"], right["hidden_points"]) == (1, 1, 3)
    assert right | {"sources": []} == wrong | {"sources": []}


@pytest.mark.parametrize("path", ["unopened/spread", "future/spread", "nothing/spread", "week/nothing"])
def test_what_is_not_open_does_not_exist(ana, path):
    assert ana.api("POST", f"{path}/check", {"files": {"spread.py": RIGHT}}).status == 404


def test_an_attempt_is_only_its_owners(server, newcomers):
    ana, bo = next(newcomers), next(newcomers)
    for reply in (ana.hand_in(RIGHT), ana.check(RIGHT)):
        assert bo.api("GET", f"attempts/{reply.json['id']}").status == 404
        assert server.request("GET", f"/api/attempts/{reply.json['id']}").status == 401


@pytest.mark.parametrize("body", [{"files": {}}, {"files": {"spread.py": 3}}, {"code": "x"}, ["x"]])
def test_a_body_of_the_wrong_form_is_refused(ana, body):
    reply = ana.api("POST", "week/spread/hand-in", body)
    assert reply.status == 400 and '{"files"' in reply.json["error"]


@pytest.mark.parametrize("more", ["charset=hex", "charset=undefined", "CHARSET=utf-16", "name*=nothing''a"])
def test_a_form_is_read_as_utf_8_whatever_its_type_claims(server, ana, more):
    body = '--cut\r\nContent-Disposition: form-data; name="files"; filename="é.txt"\r\n\r\nA note.\r\n--cut--\r\n'
    headers = {"Authorization": f"Bearer {ana.token}", "Content-Type": f'multipart/form-data; {more}; boundary="cut"'}
    reply = server.request("POST", "/api/week/spread/hand-in?a=%20", body.encode(), headers)
    assert reply.status == 422 and "é.txt" in reply.json["error"]


@pytest.mark.parametrize("path", ["/api/week/spread/check", "/work/week/spread/draft"])
def test_json_that_is_nested_too_deeply_is_refused(ana, path):
    reply = ana.sign_in().browse("POST", path, b'{"a":' + b"[" * 100_000, {"Authorization": f"Bearer {ana.token}"})
    assert reply.status == 400

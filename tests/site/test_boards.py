"""One contest on a real site, from the first hand-in to the final ranking. The tests run in their order."""

import html
import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from browsing import PHONE, assert_accessible, chromium, expect, visit
from harness import write
from serving import OPEN, Server, from_now, until
from staffing import Staff, text_of

from grader.analysis.ranking import pseudonym
from grader.judge.checks.context import derive

SEED = "918273645546372819"
PAGE = "/board/week/guess"
HIDDEN = '''
    from grader import expect
    from guess import guess

    def test_near(rng, metric):
        """The guess is near."""
        x, noise = rng.uniform(0, 1e6), rng.uniform(0, 0.01)
        miss = abs(guess(x) - 2 * x - noise)
        expect.that(miss < 50, "The guess is too far off.")
        metric("closeness", {best} - miss, lambda: {{"Rule": 85.4321, "Chance": x / 1e5}}, higher_is_better=True)
    '''
COURSE = {
    "exercises/course.yaml": f"""
        title: Contest
        seed: {SEED}
        assignments:
          week: {{exercises: [guess, plain], {OPEN}, due: {from_now(days=1)}}}
          exam: {{exercises: [guess], {OPEN}, due: {from_now(days=1)}, hidden_results: after_due}}
          vague: {{exercises: [guess], {OPEN}, due: {from_now(days=1)}, extensions: {{Al Lee: 3 days}}}}
          past: {{exercises: [guess], {OPEN}, due: {from_now(days=-1)}, late: {{percent_per_day: 10}}}}
        """,
    "exercises/guess/exercise.yaml": "title: Guess\n",
    "exercises/guess/guess.py": "def guess(x):\n    raise NotImplementedError\n",
    # A public figure must never stand in for the hidden one.
    "exercises/guess/test_public.py": """
        from guess import guess
        def test_rises(metric):
            assert guess(1e3) > guess(0)
            metric("closeness", 1000, higher_is_better=True)
        """,
    "exercises/guess/test_hidden.py": HIDDEN.format(best=100),
    "solutions/guess/guess.py": "def guess(x):\n    return 2 * x\n",
    "exercises/plain/exercise.yaml": "title: Plain\nquestions: {why: {prompt: Why, rubric: {a: {points: 1, text: A}}}}",
}
# What a student could find out about the live board's input, attempt by attempt.
X = float(np.random.default_rng(derive(SEED, "guess", "test_near#0")).uniform(0, 1e6))


def off_by(miss):
    return f"def guess(x):\n    return 2 * x + {miss}\n"


def tuned(miss_elsewhere):
    return f"def guess(x):\n    return 2 * x + (0 if x == {X!r} else {miss_elsewhere})\n"


def rows(text, site, within="standings"):
    """The cells of a page's table, with each pseudonym replaced by its owner's id."""
    for name in site.ids:
        text = text.replace(pseudonym(SEED, name), name)
    table = text.partition(within)[2].partition("</thead>")[2].partition("</table>")[0]
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", row)).split()) for row in table.split("</tr>")[:-1]]


def ranking(site, user, page=PAGE):
    """The standings, without the par that depends on the inputs."""
    return [row for row in rows(user.get(page).text, site) if "Chance" not in row]


def chance(site):
    """That par, by which two sets of inputs can be told apart."""
    return next(row.split()[2] for row in rows(site.ana.get(PAGE).text, site) if "Chance" in row)


def says(user, words, page=PAGE):
    return until(lambda: words in text_of(user.get(page)))


def stored(site, query):
    with closing(sqlite3.connect(site.server.data / "site.sqlite3")) as database, database:
        return database.execute(query).fetchall()


def exported(site, assignment):
    out = site.server.folder / assignment
    site.server.site("export", "--assignment", assignment, "--out", out)
    return rows((out / "leaderboard.html").read_text(), site, "<table>")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    with Server(folder, write(folder / "course", COURSE), "--jobs", 1) as server:
        *students, tess = server.invite("Ana", "Bo", "Cy", "Di", "Ed", "Flo", Tess="teacher")
        people = {user.id: user.sign_in() for user in students}
        yield SimpleNamespace(server=server, teacher=Staff(tess), tess=tess, ids=list(people), **people)


def hand_in(user, code, assignment="week"):
    reply = user.hand_in(code, assignment, "guess")
    assert reply.status == 200, reply.text
    return reply


def test_the_board_ranks_each_students_best_figure_as_it_is_shown(site):
    assert ranking(site, site.ana) == ["Par Rule 85.4"]
    assert says(site.ana, "You have not handed this in")
    replies = [hand_in(site.ana, off_by(miss)) for miss in (20, 10.03, 30)]  # the first counts for the mark
    hand_in(site.bo, off_by(9.98))
    hand_in(site.cy, tuned(40))
    hand_in(site.di, tuned(99))
    hand_in(site.ed, off_by(99))
    hand_in(site.tess, off_by(1))
    first, second = (sorted(pair, key=lambda name: pseudonym(SEED, name)) for pair in (("cy", "di"), ("ana", "bo")))
    expected = [*(f"1 {name} 100" for name in first), *(f"3 {name} 90" for name in second), "Par Rule 85.4"]
    assert until(lambda: ranking(site, site.flo) == expected)

    page = site.ana.get(PAGE)
    assert "Your rank is 3 of 4. You are" in text_of(page) and "Your entry is attempt 2" in text_of(page)
    progress = [row.partition("UTC ")[2] for row in rows(page.text, site, 'id="progress"')]
    assert progress == ["70 Rank 4", "90 Rank 3 Your entry", "80 Rank 4"]
    assert not re.search(r"\b(Bo|Cy|Di|Ed|Tess)\b", text_of(page))
    metric = replies[1].json["result"]["metric"]
    assert (metric["value"], metric["pars"]["Rule"], metric["higher_is_better"]) == (90, 85.4, True)
    shown = site.ana.get(f"/work/week/guess/results/{replies[1].json['id']}").text
    assert "Higher is better" in shown and not re.search(r"89\.9|85\.43", shown + replies[1].text + page.text)
    assert PAGE in site.ana.get("/").text and PAGE in site.ana.get("/work/week/guess").text
    assert "/board/week/plain" not in site.ana.get("/").text and site.ana.get("/board/week/plain").status == 404


def test_staff_see_names_and_whoever_is_not_ranked_is_told_why(site):
    assert "3 Ana ana 90" in ranking(site, site.tess) and says(site.tess, "never staff or a preview")
    assert rows(site.tess.get(PAGE).text, site, 'id="unranked"') == ["Ed Failed the board’s check"]
    assert says(site.ed, "passed the check that gives the figure: The guess is near. See what failed")

    hand_in(site.ana, off_by(5), "past")
    assert says(site.ana, "Your work came late", "/board/past/guess")
    site.teacher.decide(site.ana, "extension", "past", until="3 days")
    assert says(site.ana, "Your rank is 1 of 1", "/board/past/guess")

    site.teacher.change(site.bo, state="removed")
    assert until(lambda: not any(" bo " in row for row in ranking(site, site.ana)))
    site.teacher.undo()
    hand_in(site.flo, off_by(2))
    stored(site, "UPDATE store_attempt SET held = 'It failed.', graded = received WHERE metric = 98")
    assert says(site.flo, "An attempt of yours is held") and "98" not in text_of(site.flo.get(PAGE))


def test_hidden_results_that_are_withheld_reach_no_board_of_a_student(site):
    page = "/board/exam/guess"
    assert "closeness" not in hand_in(site.ana, off_by(7), "exam").text
    hand_in(site.bo, off_by(6), "exam")
    assert says(site.ana, "which you get after your due date", page) and "Rule" not in site.ana.get(page).text
    site.teacher.decide(site.bo, "extension", "exam", until=from_now(days=2))
    site.teacher.configure("exam", due=from_now(hours=-1))
    assert until(lambda: ranking(site, site.ana, page) == ["1 ana You 93", "Par Rule 85.4"])
    assert ranking(site, site.tess, page)[0] == "1 Bo bo Not shown yet 94"
    assert "Live" in text_of(site.ana.get(page)) and not stored(site, "SELECT * FROM store_finalranking")


def test_tuning_to_the_board_gains_nothing_in_the_final_ranking(site):
    hand_in(site.bo, off_by(8))
    site.live_chance, marks = chance(site), site.teacher.marks()
    site.teacher.configure("week", due=from_now(seconds=-56))  # so the clock closes it, and not this change
    until(lambda: stored(site, "SELECT * FROM store_finalranking WHERE published IS NOT NULL"))  # with nobody looking
    assert says(site.cy, "Your final rank is 3 of 3")
    final = ["1 bo 92 92", "2 ana 90 90", "Par Rule 85.4 85.4", "3 cy 60 100", "– di failed 100"]
    assert ranking(site, site.ed) == final and chance(site) != site.live_chance
    assert says(
        site.di, "failed on the fresh inputs, so it has no final rank. That was attempt 1. The guess is too far"
    )
    assert site.teacher.marks() == marks
    in_file = ["1 bo 92", "2 ana 90", "Par Rule 85.4", "3 cy 60", f"Par Chance {chance(site)}", "– di no figure"]
    assert exported(site, "week") == in_file


def test_the_page_is_accessible_on_a_phone_and_follows_by_itself(site):
    with chromium() as browser, visit(browser, site.ana, PHONE) as page:
        page.clock.install()
        page.goto(PAGE)
        expect(page.locator("#progress .chart")).to_be_visible()
        page.evaluate("document.querySelector('#own .lead').textContent = 'Stale.'")
        page.clock.fast_forward(10_000)
        expect(page.locator("#own .lead")).to_have_text("Your final rank is 2 of 3.")
        assert_accessible(page)


def test_a_restart_finishes_the_final_ranking_on_the_same_inputs(site):
    before = site.ed.get(PAGE).text
    site.server.kill()
    stored(site, "UPDATE store_finalranking SET published = NULL")
    stored(site, "DELETE FROM store_finalresult WHERE metric = 60")
    stored(site, "UPDATE store_finalresult SET metric = NULL, is_fault = 1 WHERE metric = 90")
    kept = stored(site, "SELECT * FROM store_finalresult WHERE metric = 92")
    site.server.start()
    assert says(site.ed, "Final ranking") and rows(site.ed.get(PAGE).text, site) == rows(before, site)
    assert stored(site, "SELECT * FROM store_finalresult WHERE metric = 92") == kept


def test_a_backup_carries_the_final_ranking(site):
    restored = SimpleNamespace(server=Server(site.server.folder / "restored", None))
    site.server.site("backup", site.server.folder / "backup.zip")
    restored.server.site("restore", site.server.folder / "backup.zip")
    for table in ("store_finalranking", "store_finalresult"):
        assert stored(restored, f"SELECT * FROM {table}") == stored(site, f"SELECT * FROM {table}") != []


def test_a_reopening_and_new_checks_each_bring_new_inputs(site):
    seen = {site.live_chance, chance(site)}
    site.teacher.decide(site.ed, "extension", until=from_now(days=1))
    assert says(site.ed, "Standings") and chance(site) == site.live_chance
    hand_in(site.ed, off_by(3))
    site.teacher.undo()
    assert says(site.ed, "Your final rank is 1 of 4") and chance(site) not in seen
    seen.add(chance(site))

    write(site.server.folder / "course", {"exercises/guess/test_hidden.py": HIDDEN.format(best=200)})
    site.tess.post("/staff/course/reload")
    until(lambda: site.tess.get("/staff/course/progress").json["stage"] in ("READY", "FAILED"))
    form = dict(re.findall(r'name="(seen|version)" value="(\w+)"', site.tess.get("/staff/course").text))
    assert site.tess.post("/staff/course/apply", reason="Out of 200.", **form).status == 302
    assert until(lambda: ranking(site, site.ed)[:2] == ["1 flo 198 198", "2 ed You 197 197"])
    assert "5 cy 160 200" in ranking(site, site.ed)
    assert chance(site) not in seen and "Traceback" not in site.server.log.read_text()


def test_an_extension_that_fits_two_students_is_named_as_the_obstacle(site):
    lee, _ = site.teacher.invite("id,name\nlee1,Al Lee\nlee2,Al Lee\n")
    assert says(site.tess, "waits until every student’s due date is clear", "/board/vague/guess")
    hand_in(lee.sign_in(), off_by(5), "vague")
    assert says(lee, "not clear which due date", "/board/vague/guess")


def test_an_upgrade_finds_the_figures_of_earlier_attempts(site):
    site.server.stop()
    figures = "SELECT id, metric FROM store_attempt UNION SELECT id, metric FROM store_spareresult ORDER BY id"
    before = stored(site, figures)
    site.server.python("schema.migrate({'store': '0002_marking'}); schema.migrate(schema.newest_version())")
    assert stored(site, figures) == before and {190, 90, None} <= {figure for _, figure in before}

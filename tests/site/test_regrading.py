"""A teacher repairs a check on a running site: from the edit on disk to the marks, and back.

At first the reference and the check of `spread` both divide by n, so DIVIDES_BY_N earns 4 of 4 and RIGHT only 2.
"""

import csv
import html
import re
from pathlib import Path

import pytest
from browsing import PHONE, assert_accessible, chromium, expect, pass_on, visit
from essays import EXERCISES, essay
from harness import DIVIDES_BY_N, RIGHT, write
from serving import OPEN, Server, site_course, until
from staffing import Reloader, text_of

from grader.marking import written_answer

PAGE = "/staff/course"
QUESTION = {"exercises/spread/exercise.yaml": EXERCISES["exercises/spread/exercise.yaml"]}
# Work can ask the check to end its worker, or to wait for as long as a file is there.
CHECK = '''
    import os, time
    import pytest
    import spread
    from grader import expect

    def test_centre_any(rng):
        """Any data is centred."""
        X = rng.normal(5, 1, size=(7, 3))
        expect.close(spread.centre(X), X - X.mean(axis=0), "The centred data")

    @pytest.mark.points(2)
    def test_variances(rng):
        """Variances are right."""
        X = rng.normal(5, 2, size=(9, 4))
        wish, end = getattr(spread, "WISH", ""), time.monotonic() + 100
        if wish == "end" and {ddof}:
            os._exit(1)
        while wish == "wait" and os.path.exists({gate!r}) and time.monotonic() < end:
            time.sleep(0.05)
        expect.close(spread.variances(X), X.var(axis=0, ddof={ddof}), "The variances")
    '''
WAITS, ENDS_ITS_WORKER = f"{RIGHT}WISH = 'wait'\n", f"{DIVIDES_BY_N}WISH = 'end'\n"


def version(folder, *, is_repaired):
    """The files that differ. Waiting work waits while `folder` has the file `repaired` or `faulty`."""
    gate = str(folder / ("repaired" if is_repaired else "faulty"))
    return {
        "exercises/spread/test_hidden.py": CHECK.format(ddof=int(is_repaired), gate=gate),
        "solutions/spread/spread.py": RIGHT if is_repaired else DIVIDES_BY_N,
        "solutions/spread/mistakes.yaml": "[]",
    }


class Teacher(Reloader):
    def page(self):
        return text_of(self.user.get(PAGE))

    def moves(self):
        """The preview's rows, in their order, by name."""
        table = self.user.get(PAGE).text.partition('id="moves"')[2].partition("</table>")[0]
        rows = [re.sub(r"<[^>]*>", " ", row) for row in table.split("<tr>")[2:]]
        return {name: " ".join(words) for name, *words in (html.unescape(row).split() for row in rows)}


def exported(server):
    server.site("export", "--assignment", "week", "--out", server.folder / "out")
    _, *rows = csv.reader((server.folder / "out/grades.csv").read_text("utf-8").splitlines())
    return {name: score for _, name, score, *_ in rows}


def children(server):
    tasks = Path(f"/proc/{server.process.pid}/task")
    return [pid for path in tasks.glob("*/children") for pid in path.read_text().split()]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regrading")
    course = site_course(folder / "course", QUESTION | version(folder, is_repaired=False), week=f"{OPEN}, attempts: 2")
    with Server(folder, course, "--jobs", 2) as running:
        running.course = course
        *students, tess = running.invite("Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", Tess="teacher")
        running.students, running.teacher = students, Teacher(tess)
        yield running


def test_a_course_that_is_unfit_is_explained_and_changes_nothing(server):
    teacher, settings = server.teacher, server.course / "exercises/course.yaml"
    assert "runs the course as it is on disk" in teacher.page()
    before = settings.read_text()
    for text, explanation in {f"{before}  [": str(settings), before.replace("Small", "Big"): "another course"}.items():
        settings.write_text(text)
        refused = teacher.user.post(f"{PAGE}/reload")
        assert refused.status == 400 and explanation in text_of(refused) and teacher.progress() == {}
    settings.write_text(before)

    write(server.course, {"solutions/spread/alternatives/other.py": RIGHT})
    teacher.begin()
    assert "nothing was changed" in teacher.page() and "other fails test_variances" in teacher.page()
    assert teacher.apply({"version": "", "reason": "Why not?"}).status == 409
    (server.course / "solutions/spread/alternatives/other.py").unlink()
    assert teacher.user.post(f"{PAGE}/cancel").status == 302 and len(list((server.data / "courses").iterdir())) == 1


def test_a_repaired_check_is_previewed_applied_and_undone(server):
    teacher, (ana, bo, cy, di, ed, flo, gus, hal) = server.teacher, server.students
    repaired = version(server.folder, is_repaired=True)
    settings = EXERCISES["exercises/spread/exercise.yaml"].replace("Divide by n - 1.", "'$n - 1'")
    write(server.course, repaired | {"exercises/spread/exercise.yaml": settings})
    first = ana.hand_in(RIGHT).json
    assert first["result"]["score"] == 2  # the edit on disk has changed nothing
    bo.hand_in(DIVIDES_BY_N)
    cy.hand_in(DIVIDES_BY_N), cy.hand_in(RIGHT)
    di.hand_in(RIGHT), teacher.decide(di, "override/spread", score="3")
    ed.hand_in(ENDS_ITS_WORKER)
    answered = flo.hand_in({"spread.py": RIGHT} | essay("It is biased.")).json["id"]
    server.python(f"""
        from grader.site.store.packing import unpack_answers
        [answer] = unpack_answers(Attempt.objects.get(pk="{answered}").answers)
        which = dict(assignment="week", exercise="spread", check_id=answer.check_id, digest=answer.digest)
        Marking.objects.create(author=Person.objects.get(key="tess"), items=["bias"], **which)
        """)
    before = teacher.marks()
    assert [before[each.id] for each in (ana, bo, cy, di, ed, flo)] == ["2", "4", "4", "3", "4", "4"]

    with chromium() as browser, visit(browser) as page:
        pass_on(page, teacher.user).goto(f"{server.url}{PAGE}")
        expect(page.get_by_text("spread has other checks, solutions and wording.")).to_be_visible()
        page.get_by_role("button", name="Reload").click()
        expect(page.get_by_role("heading", name="6 marks would move")).to_be_visible()
        expect(page.get_by_text("hint 2 has a $ without its partner")).to_be_visible()
        page.set_viewport_size(PHONE)
        assert_accessible(page)
        assert list(teacher.moves().items()) == [
            ("Bo", "week 4 of 7 2 of 7 falls Variances are right. 2 → 0"),
            ("Di", "week 3 of 7 held comes to be held Variances are right. 0 → 2 An override would need confirming."),
            ("Ed", teacher.moves()["Ed"]),
            ("Ana", "week 2 of 7 4 of 7 rises Variances are right. 0 → 2"),
            ("Flo", "week 4 of 7 6 of 7 rises Variances are right. 0 → 2"),
            ("Cy", teacher.moves()["Cy"]),
        ]
        assert teacher.moves()["Ed"].startswith("week 4 of 7 held comes to be held The grader failed")
        assert "Attempt 2 counts, in place of attempt 1." in teacher.moves()["Cy"]
        assert teacher.marks() == before

        # One hand-in comes after the preview, and another is being graded at the moment of the swap.
        assert gus.hand_in(RIGHT).json["result"]["score"] == 2
        (server.folder / "faulty").touch()
        waiting = hal.api("POST", "week/spread/hand-in", {"files": {"spread.py": WAITS}})
        assert waiting.status == 202
        page.get_by_label("Reason").fill("The check was wrong.")
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("alert")).to_contain_text("What would move has changed")
        expect(page.get_by_role("link", name="Gus")).to_be_visible()
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_role("status")).to_have_text("Applied.")
        expect(page.locator("#history")).to_contain_text(re.compile("8 attempts.*The check was wrong.*Tess", re.DOTALL))

    last = hal.awaited(waiting).json
    assert (last["result"]["score"], last["attempts_left"]) == (4, 1)
    assert exported(server) == {
        "Ana": "4",
        "Bo": "2",
        "Cy": "4",
        "Di": "",
        "Ed": "",
        "Flo": "6",
        "Gus": "4",
        "Hal": "4",
    }
    regraded = ana.api("GET", f"attempts/{first['id']}").json
    assert regraded["regraded"] and regraded["attempts_left"] == first["attempts_left"]
    assert "Regraded" in ana.sign_in().get(f"/work/week/spread/results/{first['id']}").text
    assert "present checks: 1." in teacher.page()  # Ed's can be tried again

    (server.folder / "faulty").unlink()
    teacher.begin(re.search(r"undo/\d+", teacher.user.get(PAGE).text)[0])
    assert "is no longer held" in teacher.moves()["Ed"]
    form = teacher.form()
    assert teacher.apply(form | {"reason": " "}).status == 400 and teacher.marks()[ana.id] == "4"
    assert [teacher.apply(form).status for _ in range(2)] == [302, 409]
    assert teacher.marks() == before | {gus.id: "2", hal.id: "2"}
    assert ana.api("GET", f"attempts/{first['id']}").json["result"] == first["result"]
    assert len(list((server.data / "courses").iterdir())) == 1 and len(children(server)) == 1
    assert "Traceback" not in server.log.read_text()


def test_dates_weights_and_ids_move_marks_with_no_regrade(server):
    teacher, settings = server.teacher, server.course / "exercises/course.yaml"
    server.students[0].hand_in(RIGHT)
    write(server.course, QUESTION | version(server.folder, is_repaired=False))
    original = settings.read_text()
    settings.write_text(original.replace("attempts: 2", "due: 2020-02-01 12:00, late: {percent_per_day: 50}"))
    teacher.begin()
    assert teacher.moves()["Ana"] == "week 2 of 7 0 of 7 falls Lateness costs 2, in place of 0."
    assert "Attempts regraded0" in teacher.page() and "due goes from none to 2020-02-01 12:00" in teacher.page()
    teacher.decide(server.students[0], "override/spread", score="7")  # the preview that is kept must follow
    assert "Lateness" not in teacher.moves().get("Ana", "")
    teacher.undo()
    assert "2 of 7 0 of 7 falls" in teacher.moves()["Ana"]

    settings.write_text(original.replace("attempts: 2", "weight: 0"))
    assert "changed again since it was reloaded" in teacher.page()
    teacher.begin()
    assert not teacher.moves() and "Ana 28.57% none" in teacher.page()

    settings.write_text(original.replace("week:", "week1:"))
    teacher.begin()
    assert "week/spread, which course.yaml no longer lists" in teacher.page()
    assert teacher.marks()["ana"] == "2"


def test_a_mark_lasts_through_another_prompt_and_waits_again_for_a_new_item(server):
    teacher, [ivy] = server.teacher, server.teacher.invite("id,name\nivy,Ivy")
    site_course(server.course, QUESTION | version(server.folder, is_repaired=False), week=f"{OPEN}, attempts: 2")
    ivy.hand_in(essay("> Why divide by $n - 1$?\n\nIt has a bias."))
    why, settings = "/staff/marking/week/spread/question_why", server.course / "exercises/spread/exercise.yaml"

    def save():
        answer = written_answer("It has a bias.").digest
        seen = re.search(r'name="seen" value="(\d+)"', teacher.user.get(f"{why}?answer={answer}").text)[1]
        assert teacher.user.post(f"{why}/save", answer=answer, seen=seen, item="bias").status == 200

    save()
    seen = re.search(r'name="seen" value="(\w+)"', teacher.user.post(f"{why}/rubric", item="mean", points=0).text)[1]
    assert teacher.user.post(f"{why}/rubric", item="mean", points=0, seen=seen, reason="Not asked.").status == 302
    edited = settings.read_text().replace("Why divide by $n - 1$?", "Explain the divisor.")
    settings.write_text(edited.replace("mean: {points: 1", "mean: {points: 5"))
    teacher.begin()
    assert "Ivy" not in teacher.moves() and "the 0 that were set on the site still hold" in teacher.page()

    settings.write_text(f"{edited.rstrip()}\n      more: {{points: 1, text: Says more.}}\n")
    teacher.begin()
    assert "2 of 6 0 of 7 pending" in teacher.moves()["Ivy"]
    assert teacher.apply().status == 302
    save()
    assert "\nivy,Ivy,,2,7,2," in teacher.user.get("/staff/assignments/week/marks.csv").text


def test_a_kill_leaves_all_old_and_a_restart_exports_no_mixture(postgres, tmp_path):
    unsound = {"exercises/spread/test_more.py": "def test_never_run(): pass"}  # in both versions, so it blocks neither
    course = site_course(tmp_path / "course", unsound | version(tmp_path, is_repaired=False))
    with Server(tmp_path, course, "--jobs", 2, "--database", postgres.database_with_tables()) as server:
        ana, bo, cy, tess = server.invite("Ana", "Bo", "Cy", Tess="teacher")
        teacher = Teacher(tess)
        ana.hand_in(WAITS), bo.hand_in(DIVIDES_BY_N)
        write(course, version(tmp_path, is_repaired=True))
        (tmp_path / "repaired").touch()
        teacher.user.post(f"{PAGE}/reload")
        until(lambda: teacher.progress() == {"stage": "REGRADING", "done": 1, "total": 2})
        server.kill()
        (tmp_path / "repaired").unlink()
        server.start()
        assert "goes on with its own copy" in server.log.read_text()
        assert teacher.marks().items() >= {"ana": "2", "bo": "4"}.items()
        assert cy.hand_in(RIGHT).json["result"]["score"] == 2

        server.stop()
        write(course, {"exercises/spread/notes.txt": "With any other version on disk, a restart takes it."})
        server.start()
        assert "results of spread come from other checks" in server.log.read_text()
        assert teacher.marks() == {"ana": "2", "bo": "4", "cy": "2"}  # all old, and so alike
        assert cy.hand_in(f"{RIGHT}# again").json["result"]["score"] == 4
        assert exported(server) == {"Ana": "", "Bo": "", "Cy": "4"}
        teacher.begin()
        assert teacher.moves()["Bo"].startswith("week 4 of 4 held 2 of 4 falls")
        assert "As in the version that runs now: the tests in test_more.py are never run" in teacher.page()
        assert teacher.apply().status == 302
        assert teacher.marks() == {"ana": "4", "bo": "2", "cy": "4"}

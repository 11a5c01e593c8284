"""What each page says, and what it must keep to itself."""

import re
import subprocess
import sys
from urllib.parse import unquote

import msgspec
import pytest
from harness import DIVIDES_BY_N, REPOSITORY, eigengrade, small_course, write
from msgspec.structs import replace
from page_text import TYPED, Page
from sample_records import check, full_record, record, result, selection

from grader.analysis.concerns import concerns
from grader.analysis.ranking import boards_of
from grader.course.loading import load_course, select
from grader.output.html.listing import code_listing
from grader.output.html.markup import formula, markdown
from grader.output.html.pages import Pages
from grader.output.terminal.statement_view import markdown_as_text
from grader.record import Lateness, Metric, Override, Record, Source


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(selection(tmp_path_factory.mktemp("course")))


def student(pages, shown):
    return Page(pages.student_page(shown, teacher=False).decode()).text


def test_the_mark_and_the_next_step_come_first(pages):
    assert "Ana Pop 3 / 9 Fix this next Line 3 is false." in student(pages, full_record())


@pytest.mark.parametrize(
    "said",
    [
        "Late: −0.5. Handed in 3 hours late.",
        "draft.py matched no exercise.",
        "Call variances([[1, 2]])",
        "1 of 4 cases passed.",
        "len(X)Your code raised ZeroDivisionError.",
        "The teacher set this mark to 2. The checks gave 0. The idea is right.",
        "Your own inputs, drawn for Ana Pop",
        "✗ (false) by unit Line 3, false: The two sides differ. Counterexample x=(12)",
        "Left side 4Right side 6",
        "Show the goal.",
        "Work that lost points for lateness is not on the leaderboard.",
        "Your code gave nothing to draw.",
    ],
)
def test_a_students_page_shows_the_whole_result(pages, said):
    assert said.replace(" ", "") in student(pages, full_record()).replace(" ", "")


def test_hidden_evidence_is_for_the_teacher_until_it_is_revealed(pages):
    evidence = ["secret-case", "secret_input", "secret_returned", "secret_expected", "secret detail", "secret print"]
    teachers = pages.student_page(full_record(), teacher=True).decode()
    revealed = pages.student_page(full_record(), teacher=False, reveal=True).decode()
    assert all(each in teachers and each in revealed for each in evidence)
    assert "secret flag" in teachers
    assert not re.search("secret flag|secret key|index.html|has changed", revealed)
    assert "secret" not in pages.student_page(full_record(), teacher=False).decode()


def test_the_next_step_is_a_cause_in_work_that_was_begun(pages):
    untouched = result(check(status="missing"), id="lengths", attempted=False)
    begun = result(check("a", "blocked"), check("b", "missing"), check("c", "timeout", message="Endless?"))
    assert "Fix this next Endless?" in student(pages, record("a", untouched, begun))
    assert "Do this next Lengths" in student(pages, record("a", untouched, result(check())))


def test_passing_the_public_checks_is_not_called_full_marks(pages):
    assert "Full marks" in student(pages, record("a", result(check())))
    public = student(pages, record("a", result(check(), hidden_points=3)))
    assert "Hidden checks are worth 3 more" in public
    assert "Full marks" not in public


def test_a_held_mark_is_never_shown_as_a_number(pages):
    held = record("a", result(check(), check("b", "fault"), held="The grader failed."))
    assert "1 / 2" not in student(pages, held)
    assert "a Held No mark yet" in student(pages, held)
    assert "a held held" in Page(pages.class_report([held]).decode()).text
    assert "a 2 / 2" in student(pages, replace(held, score=2, held="", override=Override(2, "", 1)))


@pytest.mark.parametrize(
    ("reasons", "notes"),
    [(["Torn.", "Torn."], ["Torn."]), (["Torn.", ""], []), (["Torn.", "Stray."], []), (["Torn.", "Stray."], ["Torn."])],
)
def test_each_reason_for_holding_is_given_once(pages, reasons, notes):
    results = [result(id=name, held=reason) for name, reason in zip(("spread", "lengths"), reasons, strict=True)]
    held = record("a", *results, notes=notes, lateness=Lateness("A day late.", 0.75))
    for shown in (held, replace(held, held="", override=Override(2, "", 1))):
        assert {student(pages, shown).count(reason) for reason in reasons if reason} == {1}
    assert "0.75" not in student(pages, held)


def hostile(value, key=""):
    """Append markup to every free text of a record."""
    if isinstance(value, dict):
        return {name: hostile(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [hostile(item, key) for item in value]
    if isinstance(value, str) and key not in ("status", "verdict", "kind", "png"):
        return value + (rf"\text{{{TYPED}}}" if key in ("tex", "goal") else TYPED)
    return value


def test_text_stays_text_on_every_page(pages):
    typed = msgspec.convert(hostile(msgspec.to_builtins(full_record())), Record)
    twin = replace(typed, id="javascript:x()", held=TYPED)
    needs_you = [*concerns([typed, twin]), *concerns([twin], causes={TYPED: "unreadable"})]
    for html, scripts in [
        (pages.student_page(typed, teacher=True).decode(), 0),
        (pages.student_page(twin, teacher=False).decode(), 0),
        (pages.class_report([typed, twin], absent=[TYPED], moved=[TYPED], concerns=needs_you).decode(), 1),
        (pages.leaderboard(boards_of([typed], "1")).decode(), 0),
    ]:
        page = Page(html)
        assert TYPED in page.text
        assert page.tags.count("script") == scripts
        assert "u" not in page.tags
        for name, value in page.attributes:
            assert not name.startswith("on")
            assert name != "src" or value.startswith("data:image/png")
            assert name != "href" or re.match(r"#|\.\./|results/|grades.csv|leaderboard.html", value)


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{<script>x()</script>}",
        r"\text{&lt;script&gt;}",
        r"\href{javascript:x()}{a}",
        r"\style{position:fixed}{a}",
        r'a\hspace{1em" onclick="x()}',
        r"\unicode{x3C}script\unicode{x3E}",
        r"\frac{<script>",
        "{" * 3000,
    ],
    ids=lambda tex: tex[:20],
)
def test_tex_yields_only_mathematics(tex):
    for html in (formula(tex), markdown(f"${tex}$ [a](https://example.org) <b>")):
        page = Page(html)
        assert page.text
        assert all(tag.startswith("m") or tag in ("p", "span", "code", "wbr") for tag in page.tags)
        assert not {name for name, _ in page.attributes} & {"href", "style", "onclick"}


def test_a_norm_keeps_its_bars_in_a_table_and_at_any_size():
    text = "| $\\|x\\|$ | a \\| b |\n|-|-|\n| $\\bigl\\|y\\bigr\\|$ | |\n\n$|z|$"
    for shown in (re.sub("<.*?>", "", markdown(text)), markdown_as_text(text)):
        assert all(part in shown for part in ("‖x‖", "a | b", "‖y‖", "|z|"))


def test_a_long_formula_can_break_only_outside_brackets():
    pieces = formula(r"A (x + y + z + w)^2 = -a b c + d").split("<wbr>")
    assert [Page(piece).text for piece in pieces] == ["A(x+y+z+w)2", "=−abc", "+d"]


def test_statements_are_typeset(pages):
    page = Page(pages.statements_page().decode())
    assert {"mfrac", "msup", "table", "h4"} <= set(page.tags)
    assert "Work in lengths.proof." in page.text
    assert "$" not in page.text


def test_a_listing_keeps_the_text_and_numbers_cells_apart():
    text = 'if a < b: s = """x\n# y""" # &amp; \x0c\nt = "open\nu = 1'
    html = code_listing(Source("a.ipynb", text, ((1, 1), (4, 3))), {3: "Here", 99: "Nowhere"})
    items = ["".join(Page(item).words) for item in re.findall("<li.*?</li>", html)]
    assert items == ["Cell 1", 'if a < b: s = """x', '# y""" # &amp; \x0c', "Cell 4", 't = "openHere', "u = 1"]


def test_a_huge_file_is_cut_and_says_so():
    html = code_listing(Source("a.py", "x = '\\\n" * 100_000), {})
    assert len(html) < 500_000
    assert "too long to show" in html


def test_the_leaderboard_names_nobody(pages):
    records = [
        record(name, result(check(), metric=Metric("products", value, {"Lanczos": 60})), pseudonym=alias)
        for name, alias, value in [("xavier", "D", 90), ("yvonne", "C", 90), ("zoltan", "B", 50), ("wanda", "A", 99)]
    ]
    html = pages.leaderboard(boards_of(records, "1")).decode()
    assert "1B50 ParLanczos60 2C90 2D90 4A99" in Page(html).text
    assert not any(each.id in html for each in records)
    assert not boards_of([record("a", result(check()))], "1")


def test_namesakes_are_told_apart_in_the_grid(pages):
    html = pages.class_report([record(f"id{n}", name=name) for n, name in enumerate(["Ana", "Ana", "Bo"])]).decode()
    assert re.findall(r"id\d", Page(html).text) == ["id0", "id1"]


def test_the_command_writes_pages_that_link_up(tmp_path):
    work = {"ana/spread.py": DIVIDES_BY_N, "Bo #2/spread.py": "def centre(X):\n    return X + missing\n"}
    out = tmp_path / "out"
    eigengrade("grade", write(tmp_path / "class", work), "--out", out, "--course", small_course(tmp_path / "course"))
    for path in out.rglob("*.html"):
        for name, value in Page(path.read_text(encoding="utf-8")).attributes:
            if name == "href":
                file, _, anchor = map(unquote, value.partition("#"))
                target = (path.parent / (file or path.name)).read_text(encoding="utf-8")
                assert not anchor or f'id="{anchor}"' in target
    pages = [path.read_text(encoding="utf-8") for path in sorted(out.glob("feedback/*"), key=lambda p: p.name.lower())]
    assert "2 / 4 Fix this next Your variances are divided by n." in Page(pages[0]).text
    assert re.search(r'<li class="marked" id="spread-spread.py-2">.*X \+ missing<em>.*NameError', pages[1])


def test_an_empty_class_has_a_report(pages):
    assert "Students0" in Page(pages.class_report([]).decode()).text


def test_an_edited_statement_is_typeset_again(tmp_path):
    assert "Centre" in Pages(selection(tmp_path)).statements_page().decode()
    write(tmp_path, {"exercises/spread/exercise.yaml": "title: Spread\nstatement: Reworded"})
    assert "Reworded" in Pages(select(load_course(tmp_path))).statements_page().decode()


def test_the_cache_saves_imports_and_its_loss_changes_nothing(tmp_path, monkeypatch):
    selection(tmp_path / "course")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    program = (
        "import sys, pathlib; from grader.course.loading import *; from grader.output.html.pages import Pages\n"
        "print(ascii(Pages(select(load_course(pathlib.Path(sys.argv[1])))).statements_page().decode()))\n"
        "print('markdown_it' in sys.modules)"
    )

    def run():
        command = [sys.executable, "-c", program, tmp_path / "course"]
        return subprocess.check_output(command, cwd=REPOSITORY, text=True).splitlines()

    page, imported = run()
    assert imported == "True"
    assert run() == [page, "False"]
    entries = sorted((tmp_path / "cache").glob("eigengrade/cache/*"))
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-9])
    assert run() == [page, "True"]
    for entry in entries:
        entry.unlink()
        entry.mkdir()
    assert run() == [page, "True"]

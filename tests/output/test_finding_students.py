"""The class report finds students as the site does, and is as it was left after Back."""

import unicodedata

import pytest
from browsing import chromium, visit
from sample_records import check, record, result, selection

from grader.analysis.search import Search
from grader.output.html.pages import Pages
from grader.record import Mistake

TYPED = {
    "Łukasz Wałęsa": ["lukasz", "ŁUKASZ", "walesa lukasz", "Walesa, Lukasz"],
    "Elif Yılmaz": ["yilmaz", "YILMAZ", "yılmaz"],
    "İpek Işık": ["ipek", "İPEK isik"],
    "Søren Ærø": ["soren", "soeren", "SØREN", "aero", "aeroe", "aro"],
    "Gia D’Angelo": ["d'angelo", "dangelo", "d’angelo", "dʼangelo", "d`angelo", "d´angelo", "angelo gia"],
    "Jürgen Groß": ["jurgen gross", "juergen", "GROẞ", unicodedata.normalize("NFD", "jürgen")],
    "Kai Mueller": ["müller", "mueller"],
    "Đorđe Þórsson": ["dorde", "djordje", "thorsson"],
    unicodedata.normalize("NFD", "Zoë Nguyễn-Åberg"): ["zoe nguyen", "zoë", "aaberg", "nguyen-aberg"],
    "Anne Marie Kaʻai": ["anne-marie", "kaai", "ka'ai"],
    "Οδυσσέας 王伟": ["ΟΔΥΣΣΕΑΣ", "οδυσ", "王"],
    "Li Na": ["na li", "id-11", "box11@example.org"],
}
MISTAKE = Mistake("divides_by_n", "Your list of variances is divided by `n`, not by n − 1.", ())
CASES = {typed: [name] for name, spellings in TYPED.items() for typed in spellings} | {"szwal": [], "id-1 zoe": []}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    pages = Pages(selection(folder / "course"))
    students = [
        record(f"id-{n:02}", result(check(score=n % 7, max_score=12), mistakes=[MISTAKE] * (n < 2)), name=name)
        for n, name in enumerate(TYPED)
    ]
    (folder / "results").mkdir()
    for n, student in enumerate(students):
        student.email = f"box{n}@example.org"
        (folder / "results" / f"{student.id}.html").write_bytes(pages.student_page(student, teacher=True))
    (folder / "index.html").write_bytes(pages.class_report(students))
    with chromium() as browser, visit(browser) as page:
        page.goto((folder / "index.html").as_uri())
        yield page


def found(page, texts):
    return page.evaluate(
        """(texts) => Object.fromEntries(texts.map((text) => {
            const box = document.getElementById("search");
            box.value = text;
            box.dispatchEvent(new Event("input", { bubbles: true }));
            return [text, [...document.querySelectorAll("#grid tbody a")].map((link) => link.textContent)];
        }))""",
        list(texts),
    )


def test_the_report_and_the_site_find_a_name_as_it_is_typed_on_any_keyboard(page):
    details = {name: f"{name} id-{n:02} box{n}@example.org" for n, name in enumerate(TYPED)}
    assert {typed: [name for name in TYPED if Search(typed).finds(details[name])] for typed in CASES} == CASES
    assert found(page, CASES) == CASES


def test_a_mistake_is_found_by_its_words(page):
    both = list(TYPED)[:2]
    cases = {"variances divided": both, "divide by n": both, "divides_by_n": both, "n-1": both}
    cases |= {"elif variance": both[1:], "variances sorted": [], "li": ["Elif Yılmaz", "Li Na"]}
    assert found(page, cases) == cases


def test_back_keeps_the_filter_and_the_sort(page):
    names = page.locator("#grid tbody a")
    page.fill("#search", "id-0")
    page.select_option("#only", "low")
    for heading in ("Student", "Total", "Total"):
        page.click(f"#grid button:text('{heading}')")
    page.click("nav a:text('Marks')")
    before = names.all_text_contents()
    assert len(before) == 9 and before[0] == "Jürgen Groß"
    names.first.click()
    page.wait_for_url("**/results/*")
    page.go_back()
    assert names.all_text_contents() == before
    assert (page.input_value("#search"), page.input_value("#only")) == ("id-0", "low")
    assert page.text_content("[aria-sort=descending]") == "Total"

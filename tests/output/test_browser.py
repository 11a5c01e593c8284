"""The pages as Chromium shows them."""

import pytest
from browsing import chromium
from msgspec.structs import replace
from sample_records import check, full_record, record, result, selection, wordy_proof

from grader.analysis.concerns import concerns
from grader.analysis.ranking import boards_of
from grader.output.html.pages import Pages

# The lowest contrast of any text against what lies behind it, as WCAG defines it.
LOWEST_CONTRAST = """() => {
    const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
        .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const ground = (e) => getComputedStyle(e).backgroundColor;
    const behind = (e) => (ground(e).endsWith(", 0)") ? behind(e.parentElement) : ground(e));
    const ratios = [...document.querySelectorAll("main *")].filter((e) => e.textContent.trim())
        .map((e) => light(getComputedStyle(e).color) / light(behind(e)));
    return Math.min(...ratios.map((r) => Math.max(r, 1 / r)));
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    pages = Pages(selection(folder / "course"))
    ana = replace(full_record(), id="ana #1%", name="Ána " + "W" * 60)
    others = [record(f"s{n}", result(check(score=n % 11, max_score=10)), held="Why." * (n == 5)) for n in range(1, 250)]
    (folder / "results").mkdir()
    for name, html in {
        "student": pages.student_page(ana, teacher=False),
        f"results/{ana.id}": pages.student_page(ana, teacher=True),
        "index": pages.class_report(
            [ana, *others], absent=["Dan"], moved=["Ana: 2 to 3."], concerns=concerns([ana, *others])
        ),
        "proof": pages.student_page(record("p", result(check(status="failed", proof=wordy_proof()))), teacher=False),
        "leaderboard": pages.leaderboard(boards_of([replace(ana, lateness=None)], "1")),
        "statements": pages.statements_page(),
    }.items():
        (folder / f"{name}.html").write_bytes(html)
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A tab that fails the test if anything is logged, such as a script's error or a refusal by the CSP."""
    page = browser.new_page()
    complaints = []
    page.on("console", complaints.append)
    page.on("pageerror", complaints.append)
    yield page
    page.close()
    assert not complaints


@pytest.mark.parametrize("name", ["student", "proof", "index", "leaderboard", "statements"])
def test_a_page_is_one_file_and_readable_on_a_phone(page, folder, name):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((folder / f"{name}.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert requests == [page.url]
    grounds = []
    for medium, scheme in [("screen", "light"), ("screen", "dark"), ("print", "dark")]:
        page.emulate_media(media=medium, color_scheme=scheme)
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        grounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert grounds[0] != grounds[1]
    assert grounds[2] == "rgb(255, 255, 255)"


def test_no_formula_of_a_proof_is_cut_off_on_a_phone(page, folder):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((folder / "proof.html").as_uri())
    overhangs = page.locator(".proof math > *").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().right"
        " - each.closest('p').getBoundingClientRect().right)"
    )
    assert len(overhangs) > 100 and max(overhangs) <= 0


def test_paper_shows_what_is_folded_on_screen(page, folder):
    page.goto((folder / "student.html").as_uri())
    shown = "document.querySelector('.prose p').checkVisibility()"
    assert not page.evaluate(shown)
    page.emulate_media(media="print")
    assert page.evaluate(shown)


def test_the_grid_sorts_filters_and_links(page, folder):
    page.goto((folder / "index.html").as_uri())
    names = page.locator("#grid tbody th a")
    totals = page.locator("#grid tbody td:nth-child(2)")
    assert names.count() == 100
    page.click("#grid button:text('Total')")
    assert totals.all_text_contents()[:2] == ["held", "0"]
    page.click("#grid button:text('Total')")
    assert totals.first.text_content() == "10"
    page.click("#more")
    assert names.count() == 250
    page.select_option("#only", "held")
    assert names.all_text_contents() == ["s5"]
    page.select_option("#only", "")
    page.fill("#search", "ANA divides_by")
    names.click()
    page.wait_for_selector("text=secret_input")


def test_the_grid_is_whole_without_scripts(browser, folder):
    page = browser.new_page(java_script_enabled=False)
    page.goto((folder / "index.html").as_uri())
    assert page.locator("#grid tbody tr").last.is_visible()
    assert page.locator("#grid tbody tr").count() == 250
    page.close()

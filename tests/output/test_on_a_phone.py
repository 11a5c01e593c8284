"""At 390 px nothing is cut off, and formulas are right on a machine that has no maths font."""

import base64
import re

import pytest
from browsing import PHONE, chromium, visit
from harness import REPOSITORY
from msgspec.structs import replace
from sample_records import check, full_record, marked_record, record, result, selection, wordy_proof

from grader.analysis.concerns import concerns
from grader.course.loading import load_course, select
from grader.course.worked import has_worked_solution, worked_solution
from grader.output.html import math_font
from grader.output.html.pages import Pages

# What a reader can't get at: text or pictures past the edge of a box that doesn't scroll, and boxes that scroll unseen.
FAULTS = """() => {
    const faults = [];
    const say = (what, e) => faults.push(`${what}: <${e.localName} class="${e.getAttribute("class")}"> in `
        + `${e.closest("[id]")?.id}: ${e.textContent.trim().slice(0, 50)}`);
    const walk = (e, left, right) => {
        const style = getComputedStyle(e), box = e.getBoundingClientRect();
        if (style.display === "none" || style.clipPath !== "none") return;
        if (box.width && (box.left < left - 1 || box.right > right + 1)) return say("past the edge", e);
        const overflows = e.scrollWidth > e.clientWidth + 1;
        if (style.overflowX === "auto" && overflows) {
            if (!e.matches(".scroll, pre")) say("scrolls, but should wrap", e);
            if (style.boxShadow === "none") say("scrolls with no sign of it", e);
            if (e.tabIndex < 0) say("scrolls out of the keyboard's reach", e);
            [left, right] = [box.left, Infinity];
        } else if (style.overflowX !== "visible" || style.contain !== "none" || e.matches(".card")) {
            if (overflows && style.textOverflow !== "ellipsis") say("wider inside than out", e);
            [left, right] = [box.left, box.right];
        }
        if (e.localName !== "svg") for (const child of e.children) walk(child, left, right);
    };
    walk(document.body, 0, innerWidth);
    if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
    return faults;
}"""
LONG_NAME = "Maria-Magdalena Wolfeschlegelsteinhausenbergerdorff de la Santísima Trinidad"
WIDE_MATRIX = r"\begin{pmatrix}" + " & ".join(["-0.70711"] * 9) + r"\end{pmatrix}"
WIDE_THINGS = f"""
$$A = {WIDE_MATRIX}$$

In a line, ${WIDE_MATRIX}$ too.

|{" column |" * 9}
|{"---|" * 9}
|{" 0.70711 |" * 9}

    print({"long_argument, " * 8})
"""


@pytest.fixture(scope="module")
def page():
    with chromium() as browser, visit(browser, viewport=PHONE) as page:
        yield page


def show(page, folder, html):
    (folder / "page.html").write_bytes(html)
    page.goto((folder / "page.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    # Layout asks for the font, and a shaded edge comes with the frame after.
    page.evaluate("document.body.offsetWidth, document.fonts.ready")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def troubled_record():
    proof = wordy_proof()
    refused = replace(proof.lines[2], counterexample={"A": WIDE_MATRIX}, sides=[WIDE_MATRIX, "0"])
    proof = replace(proof, lines=[*proof.lines[:2], refused, proof.lines[3]])
    wide = result(check(status="failed", title="x" * 80, proof=proof), id="wide", title="y" * 50, personal=WIDE_THINGS)
    usual = full_record()
    return replace(usual, name=LONG_NAME, exercises=[*usual.exercises, wide])


def test_nothing_is_cut_off(page, tmp_path):
    everything = select(load_course(REPOSITORY))
    course, small = Pages(everything), Pages(selection(tmp_path / "course"))
    worked = [
        result(id=each.id, personal=worked_solution(each)) for each in filter(has_worked_solution, everything.exercises)
    ]
    students = [troubled_record(), record("s" * 70, result(check(status="failed")), held="Why? " + "z" * 70)]
    faults = {}
    for name, html in {
        "statements": course.statements_page(),
        "worked solutions, set as prose": small.student_page(record("ana", *worked), teacher=True),
        "report": small.student_page(students[0], teacher=True),
        "marked report": small.student_page(marked_record(), teacher=False),
        "class report": course.class_report(students, absent=[LONG_NAME], concerns=concerns(students)),
    }.items():
        show(page, tmp_path, html)
        faults[name] = page.evaluate(FAULTS)
    assert not any(faults.values()), "\n".join(f"{name}: {fault}" for name in faults for fault in faults[name])
    # The names stay in place as the marks scroll, so they must leave room for some.
    name, total = (page.locator("#grid tbody tr > *").nth(at).bounding_box() for at in (0, 1))
    assert name["width"] < PHONE["width"] / 2 and total["x"] + total["width"] < PHONE["width"]


def test_formulas_are_set_in_the_font_that_the_page_carries(page, tmp_path):
    rows = r"1 \\ 2 \\ 3 \\ 4"
    tall = [rf"\begin{{{kind}}} {rows} \end{{{kind}}}^T" for kind in ("pmatrix", "bmatrix", "Vmatrix", "cases")]
    tall += [r"\left( \frac{a}{b} \right)", r"\left\| \frac{a}{b} \right\|"]
    letters = r"\hat x \bar X \tilde y \sum_i \sqrt{\lambda} \mathbf{Av} \boldsymbol\mu \mathbb{RE} \mathcal L \forall"
    personal = "\n\n".join(f"$${tex}$$" for tex in [*tall, letters])
    html = Pages(selection(tmp_path / "course")).student_page(record("ana", result(personal=personal)), teacher=False)
    show(page, tmp_path, html)
    heights = page.locator("[fence=true]").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().height"
        " / each.parentNode.querySelector('mtable, mfrac').getBoundingClientRect().height)"
    )
    assert len(heights) == 11 and all(0.9 < height < 1.5 for height in heights), heights
    assert "𝐀𝐯𝝁ℝ𝔼ℒ" in page.locator("div.math").last.text_content()

    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tokens = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "mi, mo, mn"})["nodeIds"]
    fonts = [font for each in tokens for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": each})["fonts"]]
    assert len(fonts) > 50 and all(font["isCustomFont"] for font in fonts)


@pytest.mark.parametrize("exercise", ["eigen_by_hand", "lagrange_components", "kl_transform", "digits_pipeline"])
def test_a_statement_looks_the_same_in_its_own_font_as_in_the_whole_one(page, tmp_path, exercise):
    own = Pages(select(load_course(REPOSITORY), [exercise])).statements_page()
    whole = re.sub(rb"(?<=font/woff;base64,)[^)]*", base64.b64encode(math_font.whole()), own)
    looks = []
    for html in (own, whole):
        # Unhinted, since Linux guesses its hints from the other letters of a font.
        show(page, tmp_path, html.replace(b"</style>", b"math { text-rendering: geometricPrecision }</style>", 1))
        looks.append(page.screenshot(full_page=True))
    assert len(own) + 20_000 < len(whole) and looks[0] == looks[1]


def test_a_page_carries_no_more_of_the_font_than_it_needs(tmp_path):
    pages = Pages(selection(tmp_path))
    none, usual, plain, bold = (
        len(pages.student_page(record("ana", result(personal=text, id="plain")), teacher=False))
        for text in ("x", "$ $", r"$\xi$", r"$\mathbf{x}$")
    )
    assert none < usual < none + 10_000 < plain < none + 30_000 and plain + 1000 < bold

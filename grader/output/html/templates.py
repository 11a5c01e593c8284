"""The jinja2 environment for `reports/`, with the filters that its templates use."""

import base64
import hashlib
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

import jinja2
import msgspec
from markupsafe import Markup

from grader import __version__
from grader.analysis import search
from grader.cache import Cache
from grader.digests import code_digest
from grader.files import shipped
from grader.marking import is_question
from grader.marks import mark_text
from grader.output import advice, explanation, proof_text
from grader.output.html import answers, charts, markup
from grader.output.html.listing import code_listing, line_anchor
from grader.record import Check, ExerciseResult, Panel, figure_text


def render(name: str, **values: object) -> str:
    """Fill in one template of `reports/`."""
    return environment().get_template(name).render(values)


@cache
def environment() -> jinja2.Environment:
    """The one environment. The site lays its own templates over it."""
    # Compiled code depends on jinja2 and on the options below, as well as on the template.
    stamp = f"jinja2 {jinja2.__version__} {code_digest()} "
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("reports")),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        bytecode_cache=jinja2.MemcachedBytecodeCache(Cache(), prefix=stamp),
    )
    made.filters.update(
        asset=_asset,
        script_hash=_script_hash,
        sentence=markup.sentence,
        formula=markup.formula,
        markdown=markup.markdown,
        inline_markdown=markup.inline_markdown,
        answer_markdown=answers.answer_markdown,
        so_far=explanation.so_far,
        outcome=advice.outcome,
        listing=code_listing,
        line_anchor=line_anchor,
        failing_lines=advice.failing_lines,
        mistakes_of_no_check=explanation.mistakes_of_no_check,
        proof_rows=proof_text.rows_of,
        first_to_mend=proof_text.first_to_mend,
        left_to_show=proof_text.left_to_show,
        points=mark_text,
        percent=_percent,
        measure=figure_text,
        page=_page,
        picture=_picture,
        check_row=_check_row,
    )
    made.tests.update(question=is_question, settled=advice.is_settled, rerunnable=explanation.can_be_rerun)
    made.globals = {"version": __version__, "search_rule": search}
    return made


@cache
def _read_asset(name: str) -> Markup:
    return Markup((shipped("reports") / name).read_text(encoding="utf-8"))


@jinja2.pass_context
def _asset(_context: object, name: str) -> Markup:
    """Include a style sheet or script. Taking the context stops jinja2 from compiling its text into the template."""
    return _read_asset(name)


def _script_hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _percent(part: float, whole: float = 1) -> int:
    """Round to a whole percentage, where only all is 100 and only none is 0."""
    if part <= 0 or whole <= 0:
        return 0
    return 100 if part >= whole else min(max(round(100 * part / whole), 1), 99)


def _page(student_id: str) -> str:
    return quote(student_id, safe="") + ".html"


def _check_row(
    check: Check,
    exercise: ExerciseResult,
    is_final: bool = False,
    *,
    has_editor: bool | None = False,
    is_alone: bool = False,
) -> Markup:
    """Render one check. `is_alone`: no other check is shown.

    With `has_editor`, its place opens the site's editor, and not the page's listing. None means that there is neither.
    """
    more = explanation.beside(check, msgspec.structs.replace(exercise, checks=[check]) if is_alone else exercise)
    return _rendered_row(msgspec.msgpack.encode(check), more, exercise.id, is_final, has_editor)


@lru_cache(maxsize=1024)
def _rendered_row(
    encoded: bytes, more: explanation.Beside, exercise_id: str, is_final: bool, has_editor: bool | None
) -> Markup:
    """It is cached, since a passed check reads the same for everyone."""
    macros: Any = environment().get_template("check.html").module
    return Markup(macros.row(msgspec.msgpack.decode(encoded, type=Check), more, exercise_id, is_final, has_editor))


def _picture(panel: Panel, like: Panel | None = None) -> Markup:
    return _drawn(msgspec.msgpack.encode((panel, like)))


@lru_cache(maxsize=256)
def _drawn(encoded: bytes) -> Markup:
    """Draw a panel. It is cached, since the expected pictures and those of right answers are the same for most."""
    panel, like = msgspec.msgpack.decode(encoded, type=tuple[Panel, Panel | None])
    if panel.png:
        return Markup(render("chart.html", panel=panel, png=base64.b64encode(panel.png).decode()))
    return Markup(render("chart.html", panel=panel, png="", drawing=charts.draw(panel, like)))

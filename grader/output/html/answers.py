"""A student's written answer as HTML: Markdown with mathematics, in which nothing runs, loads or leads elsewhere."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from grader.output.html.boxes import boxes_plugin
from grader.output.html.markup import LINK_RULES, formula

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MOST_TYPESET = 20_000  # characters; a longer answer is shown whole, as it was typed
LONGEST_FORMULA = 2_000
_DEFINES_MACRO = re.compile(r"\\(newcommand|newenvironment|def)(?![A-Za-z])")  # a few lines of which expand without end


def answer_markdown(text: str) -> Markup:
    """Typeset an answer. HTML, links and images in it stay the text that the student typed."""
    if len(text) > MOST_TYPESET:
        return Markup('<p class="typed">{}</p>').format(text)
    return Markup(_parser().render(text))


def _math(tex: str, display: bool) -> str:
    if len(tex) > LONGEST_FORMULA or _DEFINES_MACRO.search(tex):
        return str(Markup("<code>{}</code>").format(tex))
    return str(formula(tex, display))


def _flatten(state: Any) -> None:
    """Keep headings out of the page's outline."""
    for token in state.tokens:
        if token.type.startswith("heading_"):
            token.tag = "p"
        if token.type == "heading_open":
            token.attrs["class"] = "heading"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(LINK_RULES)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # from $5 to $8
        double_inline=True,
        renderer=lambda tex, options: _math(tex, options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda tex: _math(tex, True))
    parser.use(boxes_plugin)
    parser.core.ruler.push("flatten", _flatten)
    return parser

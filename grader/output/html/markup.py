"""Markdown and TeX as HTML and MathML. Whatever comes in, nothing that runs or loads comes out.

Both libraries are slow to import, so each is imported when it is first needed.
"""

import html
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from markupsafe import Markup, escape

from grader.output.html.boxes import boxes_plugin

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MATHML_TAGS = re.compile(
    "m(i|n|o|text|space|row|frac|sqrt|root|style|padded|phantom|enclose|su[bp]|subsup|under|over|underover|table|tr|td)"
)
MATHML_ATTRIBUTES = re.compile(
    "accent(under)?|columnalign|depth|displaystyle|fence|form|height|largeop|linethickness|[lr]space|"
    "mathvariant|m(in|ax)size|movablelimits|notation|scriptlevel|separator|stretchy|symmetric|width"
)
BACKTICKS = re.compile(r"`([^`\n]+)`")
# Right TeX that the converter doesn't know, and the nearest that it does.
SUBSTITUTES = {
    r"\\(begin|end)\{aligned\}": r"\\\1{split}",
    r"\\(begin|end)\{gather(ed|\*)?\}": r"\\\1{matrix}",
    r"\\(begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\(nonumber|notag)\b": " ",
    r"\\[Bb]igg?[lrm]?(?=\s*\\)": " ",
    r"\\arg(?![A-Za-z])": r"\\operatorname{arg}",
}
LINK_RULES = ["link", "image", "autolink", "reference"]
HEADING_SHIFT = 2  # a statement's headings stand under the page's and the exercise's


@lru_cache(maxsize=4096)
def sentence(text: str) -> Markup:
    """Escape plain text, and set what stands in backticks as code."""
    return Markup(BACKTICKS.sub(r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=4096)
def formula(tex: str, display: bool = False) -> Markup:
    """Convert TeX to MathML, or show it as it was typed if it can't be read."""
    from grader.output.html.breaks import is_wide, pieces_of
    from grader.output.html.typesetting import tidy, with_plain_groups

    try:
        row = parse_tex(with_plain_groups(tex), display)[0]
        tidy(row)
        pieces = [_math(piece, display, scrolls=is_wide(piece)) for piece in pieces_of(row)]
    except Exception:  # the converter's errors share no base class
        return Markup("<code>{}</code>").format(tex)
    return Markup("<wbr>".join(pieces))


@lru_cache(maxsize=64)
def markdown(text: str, links: bool = False) -> Markup:
    """Render Markdown with tables and $TeX$. HTML in it stays text, and so do links unless they are asked for."""
    return Markup(_parser(links).render(text))


def illustrated(text: str, pictures: Mapping[str, str]) -> Markup:
    """Render an author's Markdown with its links and its pictures, of which `pictures` has the data URLs by name."""
    return Markup(_parser(True).render(text, {"pictures": pictures}))


@lru_cache(maxsize=256)
def inline_markdown(text: str) -> Markup:
    """Render a teacher's Markdown where no paragraph may stand, as in a title."""
    return Markup(_parser(False).renderInline(text))


def parse_tex(tex: str, display: bool = False) -> "Element":
    """Parse TeX into the converter's MathML tree, which is not safe to show as it is."""
    from latex2mathml.converter import convert_to_element

    return convert_to_element(substituted(tex), display="block" if display else "inline")


def substituted(tex: str) -> str:
    """Replace the TeX that the converter doesn't know with the nearest that it does."""
    for unknown, known in SUBSTITUTES.items():
        tex = re.sub(unknown, known, tex)
    return tex


def markdown_parser() -> "MarkdownIt":
    """Make a new parser of the Markdown that authors write."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def math(tex: str, options: Mapping[str, Any]) -> str:
        return str(formula(tex, options["display_mode"]))

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=math)
    parser.core.ruler.push("restore_norms", _restore_norms)
    return parser


def tokens(text: str) -> list["Token"]:
    """Split Markdown into its pieces in order, with each escaped character as a piece of its own."""
    parser = _parser(True)
    with parser.reset_rules():
        blocks = parser.disable("text_join").parse(text)
    return [token for block in blocks for token in block.children or [block]]


def _math(piece: list["Element"], display: bool, scrolls: bool) -> str:
    opening = '<math displaystyle="true">' if display else "<math>"
    math = f"{opening}{''.join(map(_mathml, piece))}</math>"
    return f'<span class="scroll" tabindex="0">{math}</span>' if scrolls else math


def _mathml(element: "Element") -> str:
    """Serialise only known tags and attributes. The converter's own way unescapes text and passes on `\\href`."""
    tag = element.tag if MATHML_TAGS.fullmatch(element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"' for name, value in element.items() if MATHML_ATTRIBUTES.fullmatch(name)
    )
    text = escape(html.unescape(element.text or ""))
    return f"<{tag}{attributes}>{text}{''.join(map(_mathml, element))}</{tag}>"


def _restore_norms(state: Any) -> None:
    """Put back the backslash that a table takes off each `\\|`, or a norm would become an absolute value."""
    for opening, cell in pairwise(state.tokens):
        for token in cell.children if opening.type in ("th_open", "td_open") else ():
            if token.type.startswith("math"):
                token.content = re.sub(r"(?<!\\)\|", r"\\|", token.content)


def _image(renderer: Any, tokens: list["Token"], index: int, options: object, env: dict[str, Any]) -> str:
    """Show a picture that the page carries in itself. For any other, its alt text stands in."""
    name = unquote(str(tokens[index].attrs["src"]))
    alt = renderer.renderInlineAsText(tokens[index].children, options, env)
    source = name if name.startswith("data:") else env.get("pictures", {}).get(name)
    return str(Markup('<img src="{}" alt="{}">').format(source, alt) if source else escape(alt))


@cache
def _parser(links: bool) -> "MarkdownIt":
    def lower_headings(state: Any) -> None:
        for token in state.tokens:
            if token.type.startswith("heading_"):
                token.tag = f"h{min(int(token.tag[1]) + HEADING_SHIFT, 6)}"

    parser = markdown_parser().use(boxes_plugin)
    parser.core.ruler.push("lower_headings", lower_headings)
    parser.add_render_rule("image", _image)
    return parser if links else parser.disable(LINK_RULES)

"""An author's Markdown and TeX, laid out for the terminal."""

import functools
import io
import shutil

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from rich.console import Console
from rich.markdown import Markdown

from grader.output.console import inert, spell_missing_characters
from grader.output.tex_text import tex_as_text

WIDEST = 100
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, double_inline=True)


def print_markdown(text: str) -> None:
    spell_missing_characters()
    Console(width=_width()).print(_markdown(text))


@functools.cache
def markdown_as_text(text: str) -> str:
    """The same layout, without colours."""
    buffer = io.StringIO()
    Console(file=buffer, width=_width() - 2, color_system=None).print(_markdown(text))
    return "\n".join(line.rstrip() for line in buffer.getvalue().strip("\n").split("\n"))


def _width() -> int:
    return min(shutil.get_terminal_size((WIDEST, 24)).columns, WIDEST)


def _markdown(text: str) -> Markdown:
    markdown = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    markdown.parsed = _without_tex(_PARSER.parse(inert(text)))
    return markdown


def _without_tex(tokens: list[Token]) -> list[Token]:
    plain = []
    for token in tokens:
        if token.type.startswith("math_block"):
            formula = Token("text", "", 0, content=f"    {tex_as_text(token.content)}")
            inline = Token("inline", "", 0, children=[formula])
            plain += [Token("paragraph_open", "p", 1), inline, Token("paragraph_close", "p", -1)]
        elif token.type.startswith("math_inline"):
            plain.append(Token("text", "", 0, content=tex_as_text(token.content)))
        else:
            plain.append(
                token.copy(children=token.children and _without_tex(token.children), content=inert(token.content))
            )
    return plain

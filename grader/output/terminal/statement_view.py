"""An author's Markdown and TeX, laid out for the terminal."""

import functools
import io
import re
import shutil
import sys

from markdown_it.token import Token
from rich.console import Console
from rich.markdown import Markdown

from grader.output.html.markup import markdown_parser
from grader.output.terminal.console import legible
from grader.output.terminal.tex_text import tex_as_text

WIDEST = 100
_PARSER = markdown_parser()


def print_markdown(text: str) -> None:
    """Print Markdown with its formulas, in colour on a terminal."""
    if sys.stdout.isatty():
        Console(width=_width()).print(_markdown(text, coloured=True))
    else:
        print(legible(markdown_as_text(text)))


@functools.cache
def markdown_as_text(text: str) -> str:
    """Lay out Markdown with its formulas as plain text."""
    buffer = io.StringIO()
    Console(file=buffer, width=_width() - 2, color_system=None).print(_markdown(text, coloured=False))
    unpadded = re.sub(r" +\n", "\n", buffer.getvalue())
    return re.sub(r"\n{3,}", "\n\n", unpadded).strip("\n")


def _width() -> int:
    return min(shutil.get_terminal_size((WIDEST, 24)).columns, WIDEST)


def _markdown(text: str, *, coloured: bool) -> Markdown:
    markdown = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    markdown.parsed = [plain for token in _PARSER.parse(text) for plain in _for_terminal(token, coloured)]
    return markdown


def _for_terminal(token: Token, coloured: bool) -> list[Token]:
    if token.type.startswith("math_block"):
        inline = Token("inline", "", 0, children=[_words(f"    {tex_as_text(token.content)}")])
        return [Token("paragraph_open", "p", 1), inline, Token("paragraph_close", "p", -1)]
    if token.type.startswith("math_inline"):
        return [_words(tex_as_text(token.content))]
    if token.type == "image":
        return [_words(f"[Picture: {' '.join(token.content.split())}]")]
    if token.type == "code_inline" and not coloured:
        return [_words(f"`{token.content}`")]
    children = token.children and [plain for child in token.children for plain in _for_terminal(child, coloured)]
    return [token.copy(children=children, content=legible(token.content))]


def _words(text: str) -> Token:
    return Token("text", "", 0, content=legible(text))

"""Fit Markdown's tables and code to a phone. What can't wrap scrolls in its own box, which the keyboard reaches."""

from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

LONGEST_ENTRY = 40  # characters; a longer cell is a sentence or a signature, and needs a phone's whole width


class _Cell(NamedTuple):
    opening: "Token"
    content: list["Token"]

    @property
    def words(self) -> str:
        """Its text and code."""
        return "".join(each.content for each in self.content if each.type in ("text", "code_inline"))

    @property
    def has_formula(self) -> bool:
        """Whether its words are not all of it."""
        return any(each.type.startswith("math") for each in self.content)


def boxes_plugin(parser: "MarkdownIt") -> None:
    """Add this to a parser."""

    def table_open(renderer: Any, *arguments: Any) -> str:
        return f'<div class="scroll" tabindex="0">{renderer.renderToken(*arguments)}'

    def code(renderer: Any, *arguments: Any) -> str:
        return str(renderer.fence(*arguments)).replace("<pre>", '<pre tabindex="0">', 1)

    parser.core.ruler.push("describe_tables", _describe_tables)
    parser.add_render_rule("table_open", table_open)
    parser.add_render_rule("table_close", lambda *_: "</table></div>\n")
    parser.add_render_rule("fence", code)
    parser.add_render_rule("code_block", code)


def _describe_tables(state: Any) -> None:
    tables: list[tuple[Token, list[_Cell]]] = []
    for token, following in pairwise(state.tokens):
        if token.type == "table_open":
            cells: list[_Cell] = []
            tables.append((token, cells))
        elif token.type in ("th_open", "td_open"):
            cells.append(_Cell(token, following.children or []))
            if style := token.attrs.pop("style", ""):  # which the site forbids
                token.attrs["class"] = style.replace("text-align:", "to-")
    for table, cells in tables:
        _describe(table, cells)


def _describe(table: "Token", cells: list[_Cell]) -> None:
    """Mark a table whose cells are stacked on a phone. Past two columns, each cell then shows its own heading."""
    headings = [cell for cell in cells if cell.opening.type == "th_open"]
    body = cells[len(headings) :]
    if any(len(cell.words) > LONGEST_ENTRY for cell in body):
        table.attrs["class"] = "wordy"
        if len(headings) > 2 and not any(heading.has_formula for heading in headings):
            for cell, heading in zip(body, cycle(headings)):
                cell.opening.attrs["data-label"] = heading.words

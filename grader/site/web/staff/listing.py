"""Search, sort and page a table of students, as the address asks: `?q=ana&sort=-total&page=2`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator

from grader.analysis.search import Search, plain
from grader.site.coursework.sheets import Row
from grader.site.web.site import Request

ROWS_ON_A_PAGE = 300
MOST_SEARCHED = 200  # characters

Value = Callable[[Row], float | None]


@dataclass
class Listing:
    """The part of a table that is shown."""

    rows: "Page[Row]"
    everyone: int
    asked: dict[str, str]

    @property
    def found(self) -> int:
        """How many rows there are on all pages."""
        return self.rows.paginator.count

    def address(self, **changed: str | int) -> str:
        """The address of this table with some other choices, from its first page unless they name one."""
        return "?" + urlencode({name: value for name, value in (self.asked | changed).items() if value})


def listing(request: Request, rows: Sequence[Row], values: Mapping[str, Value], everyone: int) -> Listing:
    """Choose the rows to show. `values` gives what each column is sorted by; the key "" is for no choice at all."""
    asked = {name: request.GET.get(name, "")[:MOST_SEARCHED] for name in ("q", "only", "sort")}
    search = Search(asked["q"])
    rows = [row for row in rows if search.finds(f"{row.person.name} {row.person.key} {row.person.email}")]
    ordered = sorted(rows, key=_by_name, reverse=asked["sort"] == "-name")
    if value := values.get(asked["sort"].removeprefix("-")):
        sign = -1 if asked["sort"].startswith("-") else 1
        ordered.sort(key=lambda row: (1, 0) if (number := value(row)) is None else (0, sign * number))
    return Listing(Paginator(ordered, ROWS_ON_A_PAGE).get_page(request.GET.get("page")), everyone, asked)


def _by_name(row: Row) -> tuple[str, str]:
    return plain(row.person.name), plain(row.person.key)

"""Style sheets and scripts: the site's own, the reports' and the editor's. And the font of formulas."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

import django_ace
from whitenoise import WhiteNoise

from grader.digests import digest
from grader.files import files_under, shipped
from grader.output.html import math_font

_OWN = Path(__file__).with_name("static")
_ACE = Path(django_ace.__file__).with_name("static") / "django_ace" / "ace"


def address(name: str) -> str:
    """Where a file is served: `site.css`, `reports/page.css` or `ace/ace.js`."""
    return f"{_prefix()}/{name}"


def with_assets(application: Callable[..., Any]) -> Callable[..., Any]:
    """Put a server of these files in front of a WSGI application."""
    server = WhiteNoise(
        _with_font(application), immutable_file_test=".", allow_all_origins=False, add_headers_function=_no_sniff
    )
    server.add_files(_OWN, address(""))
    server.add_files(_ACE, address("ace"))
    for path in _report_styles():
        server.add_file_to_dictionary(address(f"reports/{path.name}"), str(path))
    served: Callable[..., Any] = server
    return served


def _with_font(application: Callable[..., Any]) -> Callable[..., Any]:
    """The font is no file: it is made when it is first wanted."""
    path = address("math.woff")

    def serve(environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        if environ["PATH_INFO"] != path or environ["REQUEST_METHOD"] != "GET":
            return application(environ, start_response)
        start_response("200 OK", [("Content-Type", "font/woff"), ("Cache-Control", "max-age=86400, public")])
        return [math_font.whole()]

    return serve


def _no_sniff(headers: Headers, *_: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"


def _report_styles() -> list[Path]:
    return sorted(shipped("reports").glob("*.css"))


@cache
def _prefix() -> str:
    """A folder whose name changes with any file, so that browsers may keep them for ever."""
    contents = [digest(path.read_bytes()) for path in (*files_under(_OWN), *_report_styles())]
    return f"/static/{digest([contents, version('django-ace')])[:10]}"

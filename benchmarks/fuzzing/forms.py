"""The links and forms of a page, and the bodies that a browser or a broken client makes of a form."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from random import Random
from urllib.parse import urlencode, urljoin

Fields = list[tuple[str, str]]
Files = list[tuple[str, str, bytes]]  # each with its field and its name


@dataclass
class Form:
    method: str
    action: str
    options: dict[str, list[str | None]] = field(default_factory=dict)  # by field; None is for not sending it
    file_fields: list[str] = field(default_factory=list)


class Page(HTMLParser):
    """What a page at an address leads to on its own site."""

    def __init__(self, address: str, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.forms: list[Form] = []
        self._address, self._select = address, ""
        self.feed(html)

    def handle_starttag(self, tag: str, pairs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in pairs}
        name, value = given.get("name", ""), given.get("value", "")
        if tag == "a" and (link := urljoin(self._address, given.get("href", ""))).startswith("/"):
            self.links.append(link.partition("#")[0])
        elif tag == "form":
            self.forms.append(Form(given.get("method", "get").upper(), urljoin(self._address, given.get("action", ""))))
        elif not self.forms or name == "csrfmiddlewaretoken":
            return
        elif tag == "select":
            self._select = name
        elif tag == "option":
            self.forms[-1].options.setdefault(self._select, []).append(value)
        elif given.get("type") == "file":
            self.forms[-1].file_fields.append(name)
        elif name and tag in ("input", "textarea", "button"):
            is_optional = tag == "button" or given.get("type") == "checkbox"
            self.forms[-1].options.setdefault(name, []).extend([value, None] if is_optional else [value])


def raw(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def query(fields: Fields) -> str:
    return urlencode([(raw(name), raw(value)) for name, value in fields])


def multipart(random: Random, fields: Fields, files: Files) -> tuple[bytes, str]:
    """A body and its type, in which a file's name is written in one of the ways that clients have."""
    parts = [(f'name="{name}"', raw(value)) for name, value in fields]
    for name, file, content in files:
        encoded = query([("", file)])
        ways = [f'="{file}"'] * 6 + [f"={file}", f"*=UTF-8''{encoded[1:]}", f"*=hex''{encoded[1:]}"]
        parts.append((f'name="{name}"; filename{random.choice(ways)}', content))
    body = b"".join(
        raw(f"--cut\r\nContent-Disposition: form-data; {head}\r\n\r\n") + data + b"\r\n" for head, data in parts
    )
    return body + b"--cut--\r\n", "multipart/form-data; boundary=cut"

"""The pictures that a statement shows, as `![what it shows](idea.svg)`. They are files in the exercise's folder.

Students get each one, so a file is taken only if it really is a small picture in which nothing runs or loads.
"""

import contextlib
import os
import re
from base64 import b64encode
from pathlib import Path

from msgspec import Struct

from grader.course.model import Exercise

LARGEST = 200_000  # bytes; every student's report carries a copy
SVG = "image/svg+xml"
_MEDIA_TYPES = {".svg": SVG, ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_SIGNATURES = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff"}
_NAME = r"(?:\./)?(?:\w[\w.-]*/)*\w[\w.-]*\.(?i:svg|png|jpe?g)"  # no part of it starts with a dot
_SHOWN = re.compile(rf"!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<name>{_NAME})(?: +\"[^\"]*\")?\)")
_SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
_ACTIVE_TAGS = {"script", "foreignobject", "iframe", "object", "embed", "a", "set", "animate", "handler", "listener"}
_LOADS = re.compile(r"@import|image-set|\\|url\(\s*+[\"']?+(?!#|data:)", re.IGNORECASE)
_OWN_TARGETS = ("#", "data:image/png", "data:image/jpeg")


class Unusable(Exception):
    """Says why a file can't be shown as a picture."""


class Illustration(Struct, frozen=True):
    """A picture of a statement."""

    name: str  # as the statement spells it
    alt: str
    media_type: str
    data: bytes

    @property
    def data_url(self) -> str:
        """The picture as the `src` of an `img`."""
        return f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


def named_files(exercise: Exercise) -> set[Path]:
    """The files that the statement names as pictures. None is read."""
    return {exercise.folder / found["name"] for found in _SHOWN.finditer(exercise.statement)}


def illustrations(exercise: Exercise) -> list[Illustration]:
    """The statement's pictures. One that is unusable is left out: its alt text stands in, and `validate` says why."""
    usable = []
    for found in _SHOWN.finditer(exercise.statement):
        try:
            usable.append(read(exercise.folder, found["name"], " ".join(found["alt"].split())))
        except Unusable:
            continue
    return usable


def data_urls(exercise: Exercise) -> dict[str, str]:
    """Each picture of the statement as a URL that needs no file, by name."""
    return {each.name: each.data_url for each in illustrations(exercise)}


def embedded(text: str, exercise: Exercise) -> str:
    """Markdown that carries the statement's pictures in itself, for a notebook that may be opened anywhere."""
    urls = data_urls(exercise)
    return _SHOWN.sub(lambda found: f"![{found['alt']}]({urls.get(found['name'], found['name'])})", text)


def read(folder: Path, name: str, alt: str = "") -> Illustration:
    """Read one picture of an exercise's folder, or raise Unusable."""
    if not re.fullmatch(_NAME, name):
        raise Unusable("name an SVG, PNG or JPEG file in the exercise's folder, without spaces or a leading dot")
    path = folder / name
    try:
        data, media_type = _content(folder, name), _MEDIA_TYPES[path.suffix.lower()]
    except OSError as error:
        raise Unusable(f"it can't be read ({error.strerror})") from None
    if media_type == SVG:
        _require_inert_svg(data)
    elif not data.startswith(_SIGNATURES[media_type]):
        raise Unusable(f"it is not really a {path.suffix} file")
    return Illustration(name, alt, media_type, data)


def _content(folder: Path, name: str) -> bytes:
    path = folder / name
    if Path(os.path.realpath(path)) != folder.resolve() / name or path.is_symlink():  # `resolve` raises at a loop
        raise Unusable("it is a link to another file")
    if not path.is_file():
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # since Python 3.14, `is_file` hides other errors
        raise Unusable("there is no such file in the exercise's folder")
    if path.stat().st_size > LARGEST:
        raise Unusable(f"it is larger than {LARGEST // 1000} kB")
    return path.read_bytes()


def _require_inert_svg(data: bytes) -> None:
    from xml.etree import ElementTree

    if re.search(rb"<!ENTITY|<\?xml-stylesheet", data.replace(b"\0", b"")):  # the zeros of UTF-16
        raise Unusable("it defines entities or loads a style sheet. Save it as plain SVG")
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two: an unknown encoding
        raise Unusable(f"it is not valid XML ({error})") from None
    if root.tag != f"{_SVG_NAMESPACE}svg":
        raise Unusable(f'it must begin with <svg xmlns="{_SVG_NAMESPACE[1:-1]}">')
    for element in root.iter():
        tag = _local(element.tag)
        if tag in _ACTIVE_TAGS or element.tag.startswith("{http://www.w3.org/1999/xhtml}"):
            raise Unusable(f"its <{tag}> could run or load something. Save it as plain SVG")
        if tag == "style" and (len(element) or _LOADS.search(element.text or "")):  # a child could split a word
            raise Unusable("its <style> loads another file")
        for key, value in element.items():
            attribute = _local(key)
            leads_out = attribute in ("href", "base") and not value.lstrip().startswith(_OWN_TARGETS)
            if attribute.startswith("on") or leads_out or (attribute == key and _LOADS.search(value)):
                raise Unusable(f"its `{attribute}` could run or load something. Save it as plain SVG")


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()

"""Gather the pictures that a marker needs: those that an answer links to, and the plots that a notebook has stored."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from msgspec import Struct

from grader.formats.pictures import StoredPictures, from_base64, safe_picture, stored_pictures, with_other_links
from grader.submissions.matching.documents import MAX_NOTEBOOK
from grader.submissions.matching.writings import Writing
from grader.submissions.sources.entries import MB, UnreadableFile
from grader.submissions.sources.files import GatheredFiles
from grader.submissions.submission import OR_OVERRIDE, Work
from grader.text import decode, listing, shorten

MAX_PICTURES = 12  # for one exercise
MAX_PICTURE_BYTES = 2 * MB  # of our copies, for one exercise
MAX_IMAGE_FILE = 20 * MB
_IMAGE_FILE = re.compile(r"\.(?:png|jpe?g|gif|webp|svg|heic|bmp|tiff?)$", re.IGNORECASE)
_LABEL = re.compile(r"\]\((picture-[0-9a-f]{12})\)")


class _Image(Struct, frozen=True):
    """A picture as it was handed in."""

    origin: str
    data: bytes
    file: str  # that it is, or lies in
    is_linked: bool = False


class Gallery:
    """One student's pictures."""

    def __init__(self, files: GatheredFiles) -> None:
        self._files = files
        self._entries = dict(files.found)
        self._by_name: dict[str, list[str]] = {}
        for path in filter(_IMAGE_FILE.search, self._entries):
            self._by_name.setdefault(posixpath.basename(path).casefold(), []).append(path)
        self._linked: dict[str, _Image] = {}  # by label
        self._labels: dict[tuple[str, str], str] = {}  # by the linking file and its target
        self._notebooks: dict[str, dict[int, StoredPictures]] = {}
        self.linked_files: set[str] = set()

    def relinked(self, text: str, writing: Writing) -> str:
        """Name each linked picture after its content, so that an answer with another picture is another answer."""

        def label(target: str) -> str:
            if (writing.file, target) not in self._labels:
                self._labels[writing.file, target] = self._label(target, writing)
            return self._labels[writing.file, target]

        return with_other_links(text, label)

    def add_to(self, work: Work, texts: Iterable[str], notebooks: Iterable[tuple[Writing, set[int]]]) -> None:
        """Give some work the pictures that its relinked texts name, and the plots in these cells of its notebooks."""
        labels = dict.fromkeys(label for text in texts for label in _LABEL.findall(text))
        images = [self._linked[label] for label in labels if label in self._linked]
        images += (image for writing, cells in notebooks for image in self._plots(writing, cells))
        firsts: dict[bytes, _Image] = {}
        distinct = [each for each in images if firsts.setdefault(each.data, each) is each]
        left, lost = MAX_PICTURE_BYTES, distinct[MAX_PICTURES:]
        for image in distinct[:MAX_PICTURES]:
            picture = safe_picture(image.data, image.origin)
            if picture and len(picture.data) <= left:
                left -= len(picture.data)
                work.pictures.append(picture)
            else:
                lost.append(image)
        work.written_in = list(dict.fromkeys([*work.written_in, *(each.file for each in images)]))
        if lost:
            work.notes.append(
                f"The marker won't see {listing((each.origin for each in lost), 3)}. They get up to {MAX_PICTURES} "
                f"pictures in PNG, JPEG, GIF or WebP, of {MAX_PICTURE_BYTES // MB} MB in all."
            )
        if not work.held and (needed := [each.origin for each in lost if each.is_linked]):
            work.held_for_writing = True
            work.held = f"An answer links to {listing(needed, 3)}, which can't be shown. Make it a PNG{OR_OVERRIDE}"

    def _label(self, target: str, writing: Writing) -> str:
        if not (image := self._find(target, writing)):
            return ""
        label = f"picture-{hashlib.sha256(image.data).hexdigest()[:12]}"
        self._linked.setdefault(label, _Image(f"{label} ({image.origin})", image.data, image.file, is_linked=True))
        return label

    def _find(self, target: str, writing: Writing) -> _Image | None:
        """The picture that a link means. Only the student's own files are looked at."""
        file = writing.file
        if target.startswith("data:"):
            return _Image(file, from_base64(target.partition(",")[2]), file)
        if attached := re.fullmatch(r"attachment:(\d{1,9})/(.*)", target):
            cell = self._stored(writing).get(int(attached[1]), StoredPictures([], {}))
            stored = cell.attachments.get(attached[2]) or cell.attachments.get(unquote(attached[2]))
            return _Image(f"{file}, cell {attached[1]}", from_base64(stored), file) if stored else None
        wanted = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(target).replace("\\", "/")))
        # An upload may have lost its folders, and a link may start from the student's own disk.
        alike = self._by_name.get(posixpath.basename(wanted).casefold(), [])
        paths = [path for path in alike if path.casefold() == wanted.casefold()] or alike
        if len(paths) != 1 or "://" in target:
            return None
        self.linked_files.add(path := paths[0])
        try:
            return _Image(shorten(path, 200), self._files.read(self._entries[path], MAX_IMAGE_FILE), path)
        except UnreadableFile:
            return _Image(shorten(path, 200), path.encode(errors="replace"), path)

    def _plots(self, writing: Writing, cells: set[int]) -> Iterator[_Image]:
        for number, cell in self._stored(writing).items():
            for stored in [*cell.attachments.values(), *cell.outputs] if number in cells else ():
                yield _Image(f"{writing.file}, cell {number}", from_base64(stored), writing.file)

    def _stored(self, writing: Writing) -> dict[int, StoredPictures]:
        if writing.file not in self._notebooks:
            try:
                data = self._files.read(self._entries[writing.file], MAX_NOTEBOOK) if writing.document.cells else b"{}"
                self._notebooks[writing.file] = stored_pictures(data.decode() if data[:1] == b"{" else decode(data))
            except (UnreadableFile, ValueError):
                self._notebooks[writing.file] = {}  # its cells were read, and stand without their outputs
        return self._notebooks[writing.file]

"""Read a student's files as texts that could be answers. A notebook gives its code, and each file that it writes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

import msgspec
from msgspec import Struct

from grader.formats.coding import declared_text
from grader.formats.comments import Block
from grader.formats.given_text import without_given
from grader.formats.kinds import DATA_SUFFIXES, NOTEBOOK, TYPED_SUFFIXES
from grader.formats.notebooks import Unpacked, UnreadableNotebook, unpack_notebook, unpack_script
from grader.formats.pasting import tidy_cell
from grader.formats.python_source import scan
from grader.record import Source
from grader.submissions.matching.catalogue import Catalogue, FileName
from grader.submissions.matching.handout_files import PROOF_GUIDE, edited_stubs, handout_paths, has_code
from grader.submissions.matching.overwriting import is_untouched
from grader.submissions.sources.entries import MB, Entry, UnreadableFile
from grader.submissions.sources.files import CHECKPOINTS, GatheredFiles, SubmissionTooLarge
from grader.submissions.submission import ORIGIN_FILE, OriginFile
from grader.text import decode

MAX_TEXT = 1 * MB
MAX_DATA = 20 * MB
MAX_NOTEBOOK = 50 * MB
MAX_TOTAL_TEXT = 5 * MB
_MAX_BYTES = dict.fromkeys(DATA_SUFFIXES, MAX_DATA) | {NOTEBOOK: MAX_NOTEBOOK}
_LFS_POINTER = b"version https://git-lfs."
_ONLY_A_LINK = re.compile(rb"\s*+(?:(?:#[^\n]{0,100})?https?://\S++|[\w./-]{1,300}\.(?:py|ipynb))\s*+")
_CACHED_BYTES = 300_000
_NOTEBOOK_START = re.compile(rb'\s*+\{\s*+"(cells|nbformat\w*|metadata)"\s*+:')
_NOT_TEXT = re.compile(rb"\s*+(\{\\rtf|<!doctype html|<html|%PDF|PK\x03\x04)", re.IGNORECASE)


class Document(Struct, eq=False):
    """A text under the name that its author gave it."""

    path: str  # for a `%%writefile` cell, that of the file it writes
    name: FileName
    suffix: str
    source: Source
    cell: int = 0  # its place, from 1, among the files that its notebook writes; 0 for a real file
    upload: int = 0
    is_empty: bool = False  # its file has no bytes at all
    packed_in: str = ""  # the path of the zip that it lies in, if `pack` could have written that
    cells: list[Block] = []  # of a notebook, text cells included
    as_typed: str = ""  # of a script, before it was tidied as code

    @property
    def is_packed(self) -> bool:
        """Whether it lies in a zip that `pack` could have written."""
        return bool(self.packed_in)

    @property
    def workspace_path(self) -> str:
        """Its path, had the zip that it is packed in been unpacked where it lies."""
        return posixpath.join(posixpath.dirname(self.packed_in), self.path.removeprefix(f"{self.packed_in}/"))

    @property
    def label(self) -> str:
        """How a message names it."""
        if not self.cell:
            return self.source.file
        if not self.source.cells:
            return f"the {self.suffix} cell of {self.source.file}"
        number, _ = self.source.cells[0]
        return f"cell {number} of {self.source.file}"


class UnusedFile(Struct):
    """A file that can't be an answer."""

    path: str
    name: FileName
    problem: str = ""  # why it couldn't be read, if it couldn't
    only_for: tuple[str, ...] = ()  # the exercises that it can have been meant for, if that is known
    text: str = ""  # of a report in Markdown or TeX, if it seems to have answers in it
    is_link: bool = False

    @property
    def is_unreadable(self) -> bool:
        """Whether it has content that couldn't be read. A link has none."""
        return bool(self.problem) and not self.is_link

    @property
    def hides_an_answer(self) -> bool:
        """Whether it has an exercise's name and couldn't be read."""
        return self.name.is_an_id and self.is_unreadable


class UnkeptFunction(Struct):
    """A function in a cell that leaves nothing defined, such as one under `%%timeit`."""

    function: str
    where: str


class Contents(Struct):
    """All that a student's files hold."""

    documents: list[Document] = []
    unused: list[UnusedFile] = []
    unkept: list[UnkeptFunction] = []
    origin: OriginFile | None = None
    packs: list[str] = []  # the zips that `pack` could have written, inner ones first

    def pack_of(self, path: str) -> str:
        """The zip from `pack` that a file lies in, if any."""
        return next((each for each in self.packs if path.startswith(f"{each}/")), "")


def read_contents(files: GatheredFiles, catalogue: Catalogue) -> Contents:
    """Read each file that could be an answer, or a module that an answer imports."""
    contents = Contents(origin=_origin(files), unused=list(_passed_over(files, catalogue)))
    text_left = MAX_TOTAL_TEXT
    names = {entry.name for _, entry in files.found}
    no_answers = handout_paths(files, catalogue)
    workspaces = (posixpath.dirname(path) for path, entry in files.found if entry.name == ORIGIN_FILE)
    contents.packs = sorted(folder for folder in workspaces if folder.endswith(".zip"))[::-1][:100]
    for path, entry in files.found:
        if path in no_answers:
            continue
        name = catalogue.name(entry.name)
        if entry.name == PROOF_GUIDE and ORIGIN_FILE in names:
            with_proofs = tuple(exercise for exercise, stubs in catalogue.stubs.items() if ".proof" in stubs)
            contents.unused.append(
                UnusedFile(path, name, "was changed, but proofs belong in the .proof files", with_proofs)
            )
            continue
        try:
            found = list(_read(path, entry, name, files, catalogue)) or [UnusedFile(path, name)]
        except (UnreadableFile, UnreadableNotebook) as error:
            found = [UnusedFile(path, name, str(error), is_link=entry.is_link)]
        documents = [each for each in found if isinstance(each, Document)]
        for document in documents:
            document.is_empty = not entry.size
            document.packed_in = contents.pack_of(path)
        contents.documents += documents
        contents.unused += [each for each in found if isinstance(each, UnusedFile)]
        contents.unkept += [each for each in found if isinstance(each, UnkeptFunction)]
        # A `.txt` file is several documents, but one text.
        sizes = {each.cell: len(each.source.text) for each in documents if each.suffix not in DATA_SUFFIXES}
        text_left -= sum(sizes.values())
        text_left -= sum(len(each.text) for each in found if isinstance(each, UnusedFile))
        if text_left < 0:
            raise SubmissionTooLarge(
                f"The submission has more than the limit of {MAX_TOTAL_TEXT // MB} MB of code and text."
            )
    return contents


def _read(
    path: str, entry: Entry, name: FileName, files: GatheredFiles, catalogue: Catalogue
) -> Iterator[Document | UnusedFile | UnkeptFunction]:
    """What one file holds; nothing if its name rules out an answer."""
    if entry.problem:
        raise UnreadableFile(entry.problem)
    if not name.suffix and path.lower().endswith((".md", ".tex")):
        text = plain_text(files.read(entry, MAX_TEXT))
        yield UnusedFile(path, name, text=text if has_code(text, catalogue) or catalogue.typed_in(text) else "")
    if not name.suffix or (name.suffix in DATA_SUFFIXES and name.suffix not in catalogue.stubs.get(name.exercise, {})):
        return
    data = files.read(entry, _MAX_BYTES.get(name.suffix, MAX_TEXT))
    if data.startswith(_LFS_POINTER):
        raise UnreadableFile("is only a pointer to a file in Git LFS")
    if name.is_an_id and name.suffix not in DATA_SUFFIXES and _ONLY_A_LINK.fullmatch(data):
        raise UnreadableFile("only says where the work is")
    if name.suffix in (*DATA_SUFFIXES, *TYPED_SUFFIXES):
        yield Document(path, name, name.suffix, Source(path, text := plain_text(data)), upload=entry.upload)
        if name.suffix in TYPED_SUFFIXES and has_code(text, catalogue):
            yield UnusedFile(f"the code in {path}", FileName(".py"))
        return
    # `check --watch` reads the same workspace again on every save.
    unpack: Callable[[str, bytes, str], Unpacked] = _unpack if len(data) <= _CACHED_BYTES else _unpack.__wrapped__
    unpacked = unpack(path, data, name.suffix)
    yield Document(
        path, name, ".py", unpacked.code, upload=entry.upload, cells=unpacked.cells, as_typed=unpacked.script
    )
    if name.suffix == ".txt" and not unpacked.code.cells:
        for suffix in TYPED_SUFFIXES:
            yield Document(path, name, suffix, Source(path, plain_text(data)), upload=entry.upload)
    for number, (target, source) in enumerate(unpacked.written, 1):
        written = catalogue.name(posixpath.basename(target))
        written_path = posixpath.join(posixpath.dirname(path), target)
        for suffix in (".py", *TYPED_SUFFIXES) if written.suffix == ".txt" else (written.suffix,):
            yield Document(written_path, written, suffix, source, number, entry.upload)
    if _may_answer_in_prose(unpacked, catalogue):
        yield UnusedFile(text_cells_of(path), FileName(""))
    code = unpacked.code.text[:MAX_TEXT]
    if name.exercise in catalogue.proofs and not unpacked.written:  # an export has its stubs' cells as comments
        code = re.sub(r"(?m)^#+", "", code)
    if name.suffix != ".txt" and (typed := catalogue.typed_in(code)):
        yield UnusedFile(f"the proofs or answers among the code of {path}", FileName(""), only_for=typed)
    for kind, text in unpacked.not_run:
        for each in scan(tidy_cell(text[:MAX_TEXT])).definitions if "def" in text else ():
            # A task's text may quote a signature or a stub; an answer returns something.
            if "return" in each.code and not is_untouched(each, catalogue):
                yield UnkeptFunction(each.name, f"{kind} of {path}")


def text_cells_of(path: str) -> str:
    """How a notebook's prose is named among the unused files."""
    return f"the text cells of {path}"


def _may_answer_in_prose(notebook: Unpacked, catalogue: Catalogue) -> bool:
    """Whether text cells are all that a notebook has, or look like a proof or typed answers."""
    has_code = notebook.code.text or notebook.written
    return bool(notebook.prose) and (not has_code or has_typed_in_prose(notebook.cells, catalogue))


def has_typed_in_prose(cells: list[Block], catalogue: Catalogue) -> bool:
    """Whether text cells look like a proof or typed answers. The workbook's own statements don't count."""
    own = (without_given(each.text[:MAX_TEXT], catalogue.given_prose) for each in cells if each.kind == "prose")
    return bool(catalogue.typed_in("\n".join(own)[:MAX_TEXT]))


def _passed_over(files: GatheredFiles, catalogue: Catalogue) -> Iterator[UnusedFile]:
    """The hidden files and backups that may hold an answer: they are all there is, or stand for an exercise's file."""
    problem = "is hidden or a backup, and is not read"
    paths = {path for path, _ in files.found}
    for path in [*files.passed_over, *edited_stubs(files, catalogue)]:
        folder, hidden = posixpath.split(path)
        folder = folder.removesuffix(CHECKPOINTS).removesuffix("/")
        plain = hidden.removesuffix(".swp").strip("._#~").replace("-checkpoint.", ".")
        name = catalogue.name(plain)
        if "." in plain and catalogue.is_own_file(plain) and posixpath.join(folder, plain) not in paths:
            yield UnusedFile(path, FileName(name.suffix), problem, only_for=(name.exercise,))
        elif not paths:
            yield UnusedFile(path, FileName(""), problem)


@lru_cache(maxsize=64)
def _unpack(path: str, data: bytes, suffix: str) -> Unpacked:
    """Unpack a notebook or a script. The content decides which it is, since renaming a file doesn't convert it."""
    if _NOTEBOOK_START.match(data) or (suffix == NOTEBOOK and b'"cell' in data.replace(b"\0", b"")):
        return unpack_notebook(path, data)
    text = plain_text(data)
    if suffix == NOTEBOOK and "def " not in text:
        raise UnreadableFile("is a damaged notebook")
    return unpack_script(path, text)


def plain_text(data: bytes) -> str:
    """Decode a file. Raises UnreadableFile if it is in a word processor's format or the like."""
    text = declared_text(data) or decode(data)
    if _NOT_TEXT.match(data) or "\0" in text:
        raise UnreadableFile("is not plain text in UTF-8, UTF-16 or Windows-1252")
    return text


def _origin(files: GatheredFiles) -> OriginFile | None:
    """The content of the outermost `eigengrade.json` that can be read."""
    found = {path: entry for path, entry in files.found if entry.name == ORIGIN_FILE}
    for path in sorted(found, key=lambda path: path.count("/")):
        try:
            return msgspec.json.decode(plain_text(files.read(found[path], MAX_TEXT)), type=OriginFile)
        except (UnreadableFile, msgspec.DecodeError, RecursionError):
            continue  # it only guards against the wrong course; the answers stand without it
    return None

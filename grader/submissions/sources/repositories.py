"""Read a list of git repositories, one `url [commit] [id]` on each line."""

import csv
import re
import shlex
from collections import Counter
from pathlib import Path

from msgspec import Struct

from grader.errors import UserError
from grader.formats.table import header_key, read_table, read_text
from grader.submissions.sources.git import without_password

_URL_HEADINGS = ("url", "repository", "repo", "repository url", "student repository url")
_COMMIT_HEADINGS = ("commit", "sha", "revision", "ref")
_ID_HEADINGS = ("id", "student", "student id", "username", "github username", "name")
_REMOTE = re.compile(r"(?:https?|ssh|git|file)://(?!-)\S+|(?:\w[\w.-]*@)?\w[\w.-]+:(?![:-]|//)\S+")
_REVISION = re.compile(r"\w[\w./-]*")


class Repository(Struct):
    """One line of the list."""

    line: int
    url: str
    revision: str = ""
    id: str = ""


def read_list(path: Path) -> list[Repository]:
    """Read the list, with an id for each student."""
    repositories = [_checked(each, path) for each in _read_lines(path)]
    if not repositories:
        raise UserError(f"{path} lists no repositories. Write one on each line: `url [commit] [id]`.")
    _give_ids(repositories, path)
    return repositories


def _read_lines(path: Path) -> list[Repository]:
    repositories: list[tuple[int, list[str]]] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        fields = _fields(line, f"{path}, line {number}")
        if not repositories and any(header_key(each) in _URL_HEADINGS and "/" not in each for each in fields):
            return _read_headed_list(path)
        if fields:
            repositories.append((number, fields))
    for number, fields in repositories:
        if len(fields) > 3:
            raise UserError(
                f"{path}, line {number}: expected `url [commit] [id]`. Put quotes around a name with spaces."
            )
    return [Repository(number, *fields) for number, fields in repositories]


def _read_headed_list(path: Path) -> list[Repository]:
    table = read_table(path, lambda keys: any(key in _URL_HEADINGS for key in keys), "the columns url, commit and id")
    columns = [table.column(*names) for names in (_URL_HEADINGS, _COMMIT_HEADINGS, _ID_HEADINGS)]
    rows = (row for row in table.rows if not row.cell(0).startswith("#"))
    return [Repository(row.line, *map(row.cell, columns)) for row in rows]


def _fields(line: str, place: str) -> list[str]:
    line = re.sub(r"(^|\s)#.*|^sep=.$", "", line).strip()
    try:
        if delimiter := re.search(r"[,;\t]", re.sub(r'"[^"]*"', "", line)):
            fields = next(csv.reader([line], delimiter=delimiter[0], skipinitialspace=True))
        else:
            fields = shlex.split(line.replace("\\", "/").replace("'", "\\'"))
    except (ValueError, csv.Error):
        raise UserError(f"{place}: a quote is opened and never closed.") from None
    while fields and not fields[-1].strip():
        fields.pop()
    return [field.strip() for field in fields]


def _checked(repository: Repository, path: Path) -> Repository:
    """Let through only addresses and revisions that git can't take for an option or a command."""
    place, url = f"{path}, line {repository.line}", repository.url
    if not _REMOTE.fullmatch(url):
        is_path = re.search(r"[/\\]|\.git$", url) and not re.search(r"^-|::|://", url)
        if not is_path:
            raise UserError(
                f"{place}: `{without_password(url)}` is not the address of a repository. "
                "Each line is `url [commit] [id]`, with an https or ssh address or a folder."
            )
        repository.url = str(path.absolute().parent / url)
    if repository.revision == "-":
        repository.revision = ""
    if repository.revision and not _REVISION.fullmatch(repository.revision):
        raise UserError(
            f"{place}: `{repository.revision}` is not a commit, a tag or a branch. Write `-` for the latest."
        )
    return repository


def _owner_and_name(repository: Repository) -> tuple[str, str]:
    address = re.sub(r"/?(\.git)?/*$", "", without_password(repository.url))
    *_, owner, name = "", *re.split(r"[/\\:]+", address)
    return owner, name


def _give_ids(repositories: list[Repository], path: Path) -> None:
    """Name a student who has no id after the repository, or after its owner if several have the same name."""
    counts = Counter(name for _, name in map(_owner_and_name, repositories))
    lines: dict[str, int] = {}
    for repository in repositories:
        owner, name = _owner_and_name(repository)
        repository.id = repository.id or (name if counts[name] == 1 else owner)
        if (first := lines.setdefault(repository.id.casefold(), repository.line)) != repository.line:
            raise UserError(
                f"{path}: lines {first} and {repository.line} are both the student `{repository.id}`. "
                "Delete one, or give each its own id: `url commit id`."
            )

"""Fetch a list's repositories as the submissions of a class: now, or ahead of a run that has no credentials."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.digests import digest
from grader.errors import UserError
from grader.files import write_file
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.sources.entries import UnreadableFile
from grader.submissions.sources.git import fetch, files_of, without_password
from grader.submissions.sources.repositories import Repository, read_list
from grader.submissions.students import add_work
from grader.submissions.submission import Submission

FETCHED_AHEAD = "EIGENGRADE_FETCHED"  # the variable that names a folder which `fetch_ahead` filled
_FRESH_SECONDS = 3600  # a command that is run again next week must not grade this week's commits
_INDEX = "index.json"
_PARALLEL_FETCHES = 8


class Fetched(Struct):
    """One line of the list, after fetching: a commit, or why there is none."""

    line: int
    id: str
    address: str  # without any password
    commit: str = ""
    problem: str = ""  # continues a sentence that starts with the address


class _Index(Struct):
    """What a folder of repositories holds. Each lies in a subfolder named after its line."""

    list_digest: str
    time: float
    repositories: list[Fetched]


def read_repositories(path: Path, catalogue: Catalogue) -> list[Submission]:
    """Fetch and read each repository. One that can't be fetched holds that student's mark."""
    with ThreadPoolExecutor(_PARALLEL_FETCHES) as pool:
        if ahead := os.environ.get(FETCHED_AHEAD):
            fetched = _fetched_ahead(path, Path(ahead))
            return list(pool.map(lambda each: _read(each, Path(ahead, str(each.line)), catalogue), fetched))
        return list(pool.map(partial(_fetch_and_read, catalogue=catalogue), read_list(path)))


def fetch_ahead(path: Path, folder: Path) -> list[Fetched]:
    """Fetch each repository into a folder, in place of whatever that holds."""
    list_digest, repositories = digest(path.read_bytes()), read_list(path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Unlike `rmtree`, this can delete git's read-only files on Windows.
    with tempfile.TemporaryDirectory(dir=folder.parent) as discarded:
        folder.rename(Path(discarded, folder.name))
    folder.mkdir(mode=0o700)
    with ThreadPoolExecutor(_PARALLEL_FETCHES) as pool:
        fetched = list(pool.map(lambda each: _fetch(each, folder / str(each.line)), repositories))
    write_file(folder / _INDEX, msgspec.json.encode(_Index(list_digest, time.time(), fetched)))
    return fetched


def _fetched_ahead(path: Path, folder: Path) -> list[Fetched]:
    again = "Run `eigengrade grade` outside Docker again, to fetch them anew."
    try:
        index = msgspec.json.decode((folder / _INDEX).read_bytes(), type=_Index)
    except (FileNotFoundError, msgspec.DecodeError):
        raise UserError(f"The copies of the repositories are gone. {again}") from None
    if index.list_digest != digest(path.read_bytes()):
        raise UserError(f"{path} has changed since its repositories were fetched. {again}")
    if time.time() > index.time + _FRESH_SECONDS:
        raise UserError(f"The repositories were fetched over an hour ago, and may have changed. {again}")
    return index.repositories


def _fetch_and_read(repository: Repository, catalogue: Catalogue) -> Submission:
    with tempfile.TemporaryDirectory(prefix="eigengrade-git-", ignore_cleanup_errors=True) as folder:
        return _read(_fetch(repository, Path(folder)), Path(folder), catalogue)


def _fetch(repository: Repository, folder: Path) -> Fetched:
    fetched = Fetched(repository.line, repository.id, without_password(repository.url))
    try:
        fetched.commit = fetch(repository.url, repository.revision, folder)
    except UnreadableFile as error:
        fetched.problem = str(error)
    return fetched


def _read(fetched: Fetched, folder: Path, catalogue: Catalogue) -> Submission:
    submission = Submission(fetched.id, fetched.id)
    try:
        if fetched.problem:
            raise UnreadableFile(fetched.problem)
        entries = files_of(fetched.commit, folder)
    except UnreadableFile as error:
        submission.hold("unreadable", f"{fetched.address} {error}.")
        return submission
    submission.notes.append(f"Graded at commit {fetched.commit}.")
    return add_work(submission, entries, catalogue)

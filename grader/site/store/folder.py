"""A site's data folder, and what it remembers, so that a restart and the `site` commands need only `--data`."""

import os
import secrets
from pathlib import Path

import msgspec
from msgspec import Struct, field

from grader.batch.output_folder import IGNORED_FILES
from grader.course.loading import COURSE_FILE
from grader.errors import UserError
from grader.files import atomic_writer, shipped
from grader.locks import try_lock

CONFIG_FILE = "site.json"
SQLITE_FILE = "site.sqlite3"
LOCK_FILE = "serve.lock"  # also marks the folder as ours before the first start has succeeded


class SiteConfig(Struct):
    """The content of `site.json`."""

    id: str = ""  # as in the database; empty until the first start has succeeded
    course: str = ""  # its folder, which may be given from this one; empty for the built-in course
    url: str = ""  # as given by --url
    listening: str = ""  # where the last start listened
    database: str = ""  # a PostgreSQL URL; empty for SQLite
    restored: str = ""  # when, if it came from a backup
    secret: str = field(default_factory=lambda: secrets.token_urlsafe(48))  # signs sessions

    @property
    def address(self) -> str:
        """The address that people open."""
        return self.url or self.listening


def is_site(folder: Path) -> bool:
    """Whether a site has been set up in this folder."""
    return (folder / CONFIG_FILE).is_file()


def read_config(folder: Path) -> SiteConfig:
    """Read an existing site's settings."""
    if not is_site(folder):
        raise UserError(f"{folder} holds no site. Name its folder with --data, or start one with `eigengrade serve`.")
    try:
        config = msgspec.json.decode((folder / CONFIG_FILE).read_bytes(), type=SiteConfig)
    except (msgspec.DecodeError, UnicodeError):
        config = SiteConfig()
    if not config.id:
        raise UserError(
            f"{folder / CONFIG_FILE} is damaged, or is not Eigengrade's. If this is the site's folder, delete that "
            "file, and run `eigengrade serve` with the options of its first start: no work or mark is lost."
        )
    return config


def write_config(folder: Path, config: SiteConfig) -> None:
    """Store a site's settings, unless they are as they were. So a site can start on a full disk."""
    path, content = folder / CONFIG_FILE, msgspec.json.format(msgspec.json.encode(config))
    if not path.exists():
        (folder / ".gitignore").write_text("*\n")  # the folder often lies in the course's repository
    if not path.exists() or path.read_bytes() != content:
        with atomic_writer(path, durable=True) as file:
            file.write(content)


def course_place(folder: Path, config: SiteConfig) -> Path:
    """Where the teacher keeps the site's course, if it is still there. The site itself runs from a copy."""
    return (folder / config.course).resolve() if config.course else shipped("builtin")


def course_root(folder: Path, config: SiteConfig) -> Path:
    """As `course_place`, but the course must be there."""
    root = course_place(folder, config)
    if not (root / COURSE_FILE).is_file():
        raise UserError(f"The site's course is no longer in {root}. Say where it is: `eigengrade serve --course DIR`.")
    return root


def course_entry(folder: Path, root: Path) -> str:
    """How `site.json` names a course's folder, so that it is still found after an upgrade or a move of the site."""
    if root == shipped("builtin"):
        return ""
    return str(root.relative_to(folder.resolve()) if root.is_relative_to(folder.resolve()) else root)


def contents(folder: Path) -> set[str]:
    """The names in a folder that may not exist yet, but for those that a system puts there."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--data {folder} is a file. Name a new or empty folder.")
    return set(os.listdir(folder)) - IGNORED_FILES if folder.exists() else set()


def claim(folder: Path) -> None:
    """Make a folder that only its owner can open, and keep it for this process, unless it is someone else's."""
    if (names := contents(folder)) and names.isdisjoint({CONFIG_FILE, LOCK_FILE}):
        raise UserError(f"--data {folder} holds files that Eigengrade didn't write. Name a new or empty folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    if try_lock(folder / LOCK_FILE) is None:
        raise UserError(f"A server is already running on {folder}. Stop it first, or choose another --data.")

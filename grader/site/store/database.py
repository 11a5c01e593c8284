"""Connect Django to one site's database: SQLite in the data folder, or PostgreSQL."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from grader.errors import UserError
from grader.site.store import settings as common
from grader.site.store.folder import SQLITE_FILE, SiteConfig

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
LOCK_KEY = int.from_bytes(b"eigengra")  # any number that no other program is likely to lock
LOCK_SECONDS = 2

# Where a password has a bare @ or /, a part of it would be taken for the host, and be shown in errors.
_POSTGRESQL_URL = re.compile(r"postgres(ql)?://([^@/]*@)?[^@]*")


def connect(folder: Path, config: SiteConfig) -> None:
    """Make this process use a site's database. A process can do this once."""
    is_https = config.address.startswith("https:")
    host = urlsplit(config.address).hostname or ""
    own = {"SITE_ADDRESS": config.address, "SITE_COPY": f"{config.address} {config.restored}"}
    settings.configure(
        **{name: value for name, value in vars(common).items() if name.isupper()} | own,
        DATABASES={"default": _postgresql(config.database) if config.database else _sqlite(folder)},
        MEDIA_ROOT=folder.resolve(),
        SECRET_KEY=config.secret,
        ALLOWED_HOSTS=[f"[{host}]" if ":" in host else host, *LOOPBACK_NAMES],
        CSRF_TRUSTED_ORIGINS=[config.address],
        SESSION_COOKIE_SECURE=is_https,
        CSRF_COOKIE_SECURE=is_https,
    )
    django.setup()


def name() -> str:
    """Name the database in a message. Its URL is never shown, since that may hold a password."""
    kind = "the PostgreSQL database " if connection.vendor == "postgresql" else ""
    return f"{kind}{connection.settings_dict['NAME']}"


@contextmanager
def reporting_failure() -> Iterator[None]:
    """Make a message for the user of whatever goes wrong with the database."""
    try:
        yield
    except DatabaseError as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"Can't use {name()}: {cause}") from None


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it is at one moment. Unlike `transaction.atomic` on SQLite, this keeps no writer waiting."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def claim() -> None:
    """Keep a PostgreSQL database for this process. For SQLite, the lock on the folder does that."""
    if connection.vendor != "postgresql":
        return
    own = connections.create_connection("default")
    own.inc_thread_sharing()
    if not _has_lock(own):
        time.sleep(LOCK_SECONDS)  # PostgreSQL takes a moment to notice that a server was killed
        if not _has_lock(own):
            raise UserError(f"A server is already running on {name()}. Stop it first.")
    threading.Thread(target=_keep_lock, args=[own], daemon=True).start()


def _has_lock(own: BaseDatabaseWrapper) -> bool:
    with own.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [LOCK_KEY])
        return bool(cursor.fetchone() == (True,))


def _keep_lock(own: BaseDatabaseWrapper) -> None:
    """Take the lock again after a restart of PostgreSQL, which forgets it."""
    while True:
        time.sleep(LOCK_SECONDS)
        own.close_if_unusable_or_obsolete()
        with suppress(DatabaseError):
            _has_lock(own)


def _sqlite(folder: Path) -> dict[str, Any]:
    # FULL puts each commit on the disk. IMMEDIATE makes writers queue, where they would else fail on meeting.
    # The caches are small, since each of the server's many threads has its own.
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-512"
    options = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 30, "cached_statements": 32}
    file = folder.resolve() / SQLITE_FILE
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": file, "OPTIONS": options, "CONN_MAX_AGE": None}


def _postgresql(url: str) -> dict[str, Any]:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict

    try:
        options = conninfo_to_dict(url) if _POSTGRESQL_URL.fullmatch(url) else {}
    except (psycopg.ProgrammingError, UnicodeError):
        options = {}
    if not options.get("dbname"):
        raise UserError(
            "--database takes a PostgreSQL URL, such as postgresql://user:password@localhost/eigengrade. "
            "In a password, write @ as %40, / as %2F and % as %25."
        )
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "OPTIONS": {"connect_timeout": 10} | options,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,  # or each thread would fail one request after a restart of PostgreSQL
    }

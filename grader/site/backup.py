"""A whole site in one zip file, and a site from such a file.

    backup.json         the `Manifest`
    tables/NAME.jsonl   a JSON object for each row, so that SQLite and PostgreSQL read the same file
    course/             the files of the course that is in force
    courses/NAME/       those of each earlier version to which a teacher can go back

Tables are read and written as the migrations in the manifest describe them, and never through today's models. So any
later version can load a backup, and then migrate it as it would a database.
"""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

import msgspec
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model
from msgspec import Struct

from grader.course.loading import require_outside
from grader.errors import UserError
from grader.files import atomic_writer, course_files, write_file
from grader.site.store import copies, database, folder, schema
from grader.site.store.folder import SiteConfig

FORMAT = 1
MANIFEST = "backup.json"
COURSE = "course"  # in the file, and in a restored site's folder
ROWS_AT_ONCE = 50  # one may hold an upload


class Manifest(Struct):
    """What a backup says of itself."""

    eigengrade_backup: int  # the format
    made: datetime
    migrations: dict[str, str]
    config: SiteConfig  # without the places of the course and the database, which belong to one machine


def back_up(data: Path, file: Path) -> None:
    """Write a site as it is at one moment, whether or not it is running. Only its owner can read the file."""
    config, _ = schema.open_site(data)
    _refuse_wrong_place(file, folder.course_place(data, config), config)
    portable = msgspec.structs.replace(config, course="", database="")
    descriptor, private = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    os.close(descriptor)
    with (
        atomic_writer(file, via=Path(private), durable=True) as target,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive,
        database.snapshot(),
        copies.in_force(data) as present,
        copies.all_in_use(data) as kept,
    ):
        manifest = Manifest(FORMAT, datetime.now(UTC), dict(schema.stored_version()), portable)
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        for table in schema.tables(manifest.migrations):
            with archive.open(_entry(table), "w", force_zip64=True) as rows:
                for row in table._base_manager.order_by("pk").values().iterator(ROWS_AT_ONCE):
                    rows.write(msgspec.json.encode(row) + b"\n")
        for copy in kept:
            place = COURSE if copy == present else f"{copies.FOLDER}/{copy.name}"
            for name, path in course_files(copy).items():
                archive.writestr(f"{place}/{name}", path.read_bytes())


def restore(file: Path, data: Path, database_url: str) -> Manifest:
    """Make a site in a new folder, with SQLite or an empty PostgreSQL database."""
    if folder.contents(data) - {folder.LOCK_FILE}:
        raise UserError(f"{data} is not empty, and a restore never overwrites anything. Choose a new --data.")
    with _opened(file) as archive:
        manifest = _manifest(archive)
        if archive.testzip():
            raise zipfile.BadZipFile
    now = datetime.now(UTC).isoformat()
    config = msgspec.structs.replace(manifest.config, course=COURSE, database=database_url, restored=now)
    database.connect(data, config)
    if manifest.eigengrade_backup > FORMAT or not schema.is_known(manifest.migrations):
        raise UserError(f"A newer version of Eigengrade made {file}. Upgrade this one.")
    with _new_folder(data):
        database.claim()
        site, _ = schema.stored_site()
        if site:
            raise UserError(f"There is a site in {database.name()}, and a restore never overwrites one.")
        schema.migrate(manifest.migrations)
        with transaction.atomic(), _opened(file) as archive:
            _unpack_course(archive, data)
            _load(archive, schema.tables(manifest.migrations))
            folder.write_config(data, config)
    schema.migrate(schema.newest_version())
    return manifest


def _refuse_wrong_place(file: Path, course_root: Path, config: SiteConfig) -> None:
    if not file.parent.is_dir() or file.is_dir():
        raise UserError(f"Can't write {file}. Name a file in a folder that exists.")
    require_outside(course_root, file, "The file")
    if file.exists() and _site_in(file) != config.id:
        raise UserError(f"{file} exists, and is not a backup of this site. Choose another name.")


def _site_in(file: Path) -> str:
    try:
        with _opened(file) as archive:
            return _manifest(archive).config.id
    except UserError:
        return ""


@contextmanager
def _opened(file: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError):
        raise UserError(f"{file} is damaged, or is not a file that `eigengrade site backup` wrote.") from None


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    return msgspec.json.decode(archive.read(MANIFEST), type=Manifest)


@contextmanager
def _new_folder(data: Path) -> Iterator[None]:
    """Claim an empty folder, and leave it empty if the block fails."""
    folder.claim(data)
    try:
        yield
    except BaseException:
        connection.close()
        for name in (COURSE, copies.FOLDER):
            shutil.rmtree(data / name, ignore_errors=True)
        for name in folder.contents(data):
            (data / name).unlink()
        raise


def _unpack_course(archive: zipfile.ZipFile, data: Path) -> None:
    """Give the teacher the course to edit, and the site its copies."""
    places = [data.resolve() / COURSE, data.resolve() / copies.FOLDER]
    for name in archive.namelist():
        if any(map((data / name).resolve().is_relative_to, places)) and not name.endswith("/"):
            write_file(data / name, archive.read(name))
    copies.take(data / COURSE, data)


def _entry(table: type[Model]) -> str:
    return f"tables/{table._meta.db_table}.jsonl"


def _load(archive: zipfile.ZipFile, tables: list[type[Model]]) -> None:
    """Fill the tables. Their order doesn't matter, since references are checked only at the end of a transaction."""
    for table in tables:
        with archive.open(_entry(table)) as lines:
            while rows := [_row(table, line) for line in islice(lines, ROWS_AT_ONCE)]:
                table._base_manager.bulk_create(rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _row(table: type[Model], line: bytes) -> Model:
    stored = msgspec.json.decode(line, type=dict[str, object])
    values = {}
    for field in table._meta.concrete_fields:
        value = stored[field.attname]
        if isinstance(value, str) and connection.features.prohibits_null_characters_in_text_exception:
            value = value.replace("\0", "\N{REPLACEMENT CHARACTER}")
        values[field.attname] = field.to_python(value)
    return table(**values)

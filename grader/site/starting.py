"""All that `serve` does before it answers: check where it is to run, and set the site up if it is new."""

import errno
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

from django.db import connection, transaction
from msgspec import Struct

from grader.addresses import is_loopback, origin, site_address
from grader.api import Grader
from grader.course.loading import COURSE_FILE, find_course, load_course, require_outside, select
from grader.course.model import Course, CourseSpec
from grader.course.yamlfile import read_yaml
from grader.errors import UserError
from grader.files import shipped
from grader.machine import share_one_heap
from grader.site.regrading.places import Places
from grader.site.store import copies, database, folder, schema
from grader.site.store.folder import SiteConfig
from grader.text import listing

Say = Callable[[str], None]


class ServeRequest(Struct, kw_only=True):
    """What the teacher asked for. Where one of the first three is None, the data folder remembers it."""

    course: Path | None
    url: str | None
    database: str | None
    data: Path
    host: str
    port: int
    jobs: int
    cluster: str | None
    demo: bool


def start(request: ServeRequest, say: Say) -> None:
    """Run a site until the process is told to stop."""
    share_one_heap()
    config = _settings(request)
    course = _course(request, config)
    say(f"Course: {course.title} ({course.root})")
    listener = _listen(request.host, request.port)
    config.course = folder.course_entry(request.data, course.root)
    config.listening = origin("http", request.host if is_loopback(request.host) else "localhost", _port(listener))
    database.connect(request.data, config)
    folder.claim(request.data)
    places = Places(request.data, course.root, request.jobs, request.cluster)
    with database.reporting_failure():
        _open_database(request.data, config, course)
        copy = _copy(places, say)
    try:
        with places.grader(load_course(copy)) as grader:
            _serve(request, config, listener, places, grader, say)
    except UserError as error:
        raise UserError(places.reworded(str(error), copy)) from None


def _serve(
    request: ServeRequest, config: SiteConfig, listener: socket.socket, places: Places, grader: Grader, say: Say
) -> None:
    with database.reporting_failure():
        grader.probe()
        warnings = _warnings(config, grader.course)
        links = _set_up(config, grader.course, is_demo=request.demo)
    connection.close()
    for line in [*warnings, *links]:
        say(line)
    folder.write_config(request.data, config)
    say(f"Serving at {config.address}" + (f", and listening on port {_port(listener)}" if config.url else ""))
    from grader.site import server

    server.serve(places, grader, listener, config.address)


def _copy(places: Places, say: Say) -> Path:
    """The copy of the course that the site is to run from."""
    from grader.site.regrading.history import copy_at_start

    taken = copies.take(places.source, places.data)
    if (copy := copy_at_start(taken, places.data)) != taken:
        say(
            "Warning: the site goes on with its own copy of the course, since a teacher has reloaded the version on "
            "disk and not applied it, or has undone it. To take it, apply it on the page Course."
        )
    return copy


def _settings(request: ServeRequest) -> SiteConfig:
    """What the folder remembers, with what the options change."""
    config = folder.read_config(request.data) if folder.is_site(request.data) else SiteConfig()
    if request.url is not None:
        config.url = request.url and site_address(request.url)
    if request.database is not None:
        config.database = request.database
    if not is_loopback(request.host) and not config.url.startswith("https:"):
        raise UserError(
            f"Other machines could reach --host {request.host!r}, and people's links and tokens must not travel over "
            "http. Put the site behind a proxy with https, and give its address as --url https://NAME."
        )
    if request.demo and config.url:
        raise UserError("--demo prints a teacher's link at every start, so it is not for a site with a --url.")
    return config


def _course(request: ServeRequest, config: SiteConfig) -> Course:
    if config.id and not request.course:
        course = load_course(folder.course_root(request.data, config))
    else:
        course = load_course(find_course(request.course, handouts=False))
    select(course)  # refuses one with no exercises
    require_outside(course.root, request.data, "--data")
    return course


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Is the site running already? If not, choose a --port.") from None
        raise UserError(f"Can't listen on --host {host} --port {port}: {error.strerror}.") from None


def _port(listener: socket.socket) -> int:
    _, port, *_ = listener.getsockname()
    return int(port)


def _open_database(data: Path, config: SiteConfig, course: Course) -> None:
    """Take the database, and upgrade it. A folder with no settings takes on the site that its database holds."""
    database.claim()
    if config.id:
        course_key = schema.require_site(data, config)
    else:
        config.id, course_key = schema.stored_site()
    if config.id:
        schema.require_course(data, course_key, course)
    schema.migrate(schema.newest_version())


def _set_up(config: SiteConfig, course: Course, *, is_demo: bool) -> list[str]:
    """Give a new site its id and its teacher. Returns the lines that show any new links."""
    from grader.site.coursework.people import FIRST_TEACHER
    from grader.site.inviting import invitation
    from grader.site.store.models import Identity, Person, Role

    if config.id and not is_demo:
        return []
    lines = []
    with transaction.atomic():
        if not config.id:
            config.id = secrets.token_hex(16)
            Identity.objects.create(site=config.id, course_key=course.key, course_copy=course.root.name)
        for key, role in {FIRST_TEACHER: Role.TEACHER, **({"student": Role.STUDENT} if is_demo else {})}.items():
            person, _ = Person.objects.get_or_create(key=key, defaults={"name": role.label, "role": role})
            lines.append(f"The {role.value}'s sign-in link: {invitation(person, config.address).link}")
    return lines


def _warnings(config: SiteConfig, course: Course) -> list[str]:
    from grader.site.grading.outdated import graded_otherwise, result_digests
    from grader.site.regrading.cautions import cautions

    warnings = [f"Warning: {each}" for each in cautions(course)]
    if outdated := set(graded_otherwise(course, result_digests(course)).values_list("exercise", flat=True)):
        warnings.append(
            f"Warning: results of {listing(sorted(outdated))} come from other checks than the course has now. Regrade "
            f"them at {config.address}/staff/course. Their marks are held once the new checks grade anyone's work."
        )
    if config.url.startswith("https:") and course.seed == read_yaml(shipped("builtin") / COURSE_FILE, CourseSpec).seed:
        warnings.append(
            "Warning: this is the built-in course. Anyone can read its solutions and hidden checks, so its marks "
            "prove nothing. `eigengrade init DIR` makes a copy for you to change."
        )
    return warnings

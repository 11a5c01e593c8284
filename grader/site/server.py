"""Run a site: its grader, its queue and its web server, all in this process."""

import gc
import itertools
import logging
import re
import resource
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.urls import get_resolver
from django.utils import timezone
from waitress.server import create_server

from grader.api import Grader
from grader.machine import release_memory
from grader.site.coursework.drafts import collect_drafts
from grader.site.coursework.total import Total
from grader.site.grading.jobs import MOST_WAITING
from grader.site.lti.keys import ensure_key
from grader.site.regrading.places import Places
from grader.site.regrading.reloads import Reloads
from grader.site.regrading.running import Running
from grader.site.store.settings import MAX_REQUEST_BYTES
from grader.site.uploads.runs import UPLOADS, Runs
from grader.site.web.assets import with_assets
from grader.site.web.site import ENVIRON_KEY, RECEIVED_KEY, Site

THREADS = sum(MOST_WAITING.values()) + 12  # beside those that wait for a result
MOST_CONNECTIONS = 4000
IDLE_SECONDS = 20  # then a connection is closed, since each open one slows the server's loop a little
SWEEP_SECONDS = 2
SWEEPS_TO_RELEASE_MEMORY = 15  # a replaced course or a finished upload leaves much, too seldom to set the collector off

log = logging.getLogger(__name__)


def serve(places: Places, grader: Grader, listener: socket.socket, url: str) -> None:
    """Answer requests until the process is told to stop. Raises UserError if student code can't be confined."""
    running = Running(places, grader)
    site = Site(url, running, Reloads(running), Runs(places.data / UPLOADS, running.background_grader))
    ensure_key()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    web = create_server(
        with_assets(_application(site)),
        sockets=[listener],
        threads=THREADS,
        url_scheme=url.partition(":")[0],
        ident="",
        asyncore_use_poll=True,
        connection_limit=_connections_allowed(),
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=IDLE_SECONDS // 4,
        # Past this, waitress hangs up on the sender, who then may never read why. Below it, the site itself refuses.
        max_request_body_size=4 * MAX_REQUEST_BYTES,
    )
    get_resolver().url_patterns  # noqa: B018  # imports every view, which the first request would wait for
    gc.freeze()  # all that is here now stays, and a full collection would stop every request to look at it
    threading.Thread(target=web.run, daemon=True).start()
    try:
        running.start()
        site.totals.warm(site.course)
        site.outbox.start(partial(_totals_of, site))
        _sweep(site)
    finally:
        site.reloads.close()
        site.queue.stop()


def _connections_allowed() -> int:
    """Raise the limit on open files, and give half of it to connections. The rest is for the database and uploads."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return files // 2


def _application(site: Site) -> Callable[..., Any]:
    handler = WSGIHandler()

    def application(environ: dict[str, Any], start_response: Any) -> Any:
        environ[ENVIRON_KEY], environ[RECEIVED_KEY] = site, timezone.now()  # waiting at the gate makes nobody late
        environ["CONTENT_TYPE"] = _plain_type(environ.get("CONTENT_TYPE", ""))
        with site.running.gate.shared():
            return handler(environ, start_response)

    return application


def _plain_type(header: str) -> str:
    """A content type without its charset, by which Django would decode with any codec at all. The site takes UTF-8."""
    boundary = re.search(r';\s*boundary=(?:"[^"]*"|[^;"]*)', header, re.IGNORECASE)
    return header.partition(";")[0] + (boundary[0] if boundary else "")


def _totals_of(site: Site, assignment: str) -> dict[int, Total] | None:
    with site.running.gate.shared():  # or a mark could come from the old course and a regrade's new results
        return site.totals.of(site.course, assignment) if assignment in site.course.assignments else None


def _sweep(site: Site) -> None:
    """Keep handing in the drafts that fall due, queueing the attempts that wait, and ranking what has closed."""
    for sweep in itertools.count(1):
        try:
            with site.running.gate.shared():
                site.queue.take_up_stored()
                now = timezone.now()
                collect_drafts(site.course, site.intake, now)
                site.final_runs.look_after(now)
            site.reloads.rest()
        except Exception:
            log.exception("Drafts and waiting attempts could not be looked after. Trying again.")
            close_old_connections()
        if sweep % SWEEPS_TO_RELEASE_MEMORY == 0:
            release_memory()
        time.sleep(SWEEP_SECONDS)

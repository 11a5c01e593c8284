"""An assignment's handout, as a zip with one student's name in it.

Making a handout takes seconds and runs the course's code, so `eigengrade handout` does it in another process, once.
The data folder keeps the result, and each download adds only the few files that are personal.
"""

import io
import logging
import subprocess
import sys
import tempfile
import threading
import zipfile
from concurrent.futures import Future
from pathlib import Path

from django.conf import settings

from grader.course.loading import select
from grader.course.model import Course, Exercise
from grader.digests import digest, versions
from grader.files import write_file
from grader.site.coursework.intake import Intake
from grader.site.coursework.terms import Terms
from grader.text import decode
from grader.workspace.place import SITE_FILE
from grader.workspace.stubs import stub_files
from grader.workspace.trees import under, zipped
from grader.workspace.workbook import with_other_stub

WORKBOOK = "workbook.ipynb"

log = logging.getLogger(__name__)
_made: dict[str, Future[Path]] = {}  # by assignment
_one_at_a_time = threading.Lock()


def common_part(course: Course, assignment: str) -> Future[Path]:
    """The zip of all that is the same for everyone, with the workbook beside it. It is begun if need be."""
    if (known := _made.get(assignment)) and known.done() and not known.exception() and not known.result().exists():
        forget(assignment)
    begun: Future[Path] = Future()
    if (made := _made.setdefault(assignment, begun)) is begun:
        threading.Thread(target=_make, args=[course, assignment, begun], daemon=True).start()
    return made


def forget(assignment: str) -> None:
    """Have it made anew: the making has failed, its result was deleted, or the course is another."""
    _made.pop(assignment, None)


def personal_zip(common: Path, intake: Intake, terms: Terms, site_url: str) -> bytes:
    """Add one person's stubs and workbook, and the site's address, to the common part."""
    files = {SITE_FILE: f"{site_url}\n".encode(), WORKBOOK: common.with_suffix(".ipynb").read_bytes()}
    for exercise in _exercises(terms.course, terms.name):
        own = intake.starting_files(exercise, terms.person)
        for name, stub in stub_files(exercise).items():
            files[name] = stub
            if own[name] != decode(stub):
                files[name] = own[name].encode()
                files[WORKBOOK] = with_other_stub(files[WORKBOOK], name, decode(stub), own[name])
    buffer = io.BytesIO(common.read_bytes())
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, content in under(terms.name, files).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _exercises(course: Course, assignment: str) -> list[Exercise]:
    return select(course, assignment=assignment).exercises


def _make(course: Course, assignment: str, made: Future[Path]) -> None:
    try:
        with _one_at_a_time:
            stamp = digest([course.root.name, versions(course.libraries)])  # a copy is named by its content
            path = Path(settings.MEDIA_ROOT, "handouts", digest(assignment), f"{stamp}.zip")
            if not path.exists():
                _write(course, assignment, path)
        made.set_result(path)
    except Exception as error:
        log.error("The handout of %s can't be made: %s", assignment, error)
        made.set_exception(error)


def _write(course: Course, assignment: str, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--course={course.root}", f"--assignment={assignment}"]
        command = [sys.executable, "-P", "-m", "grader", "handout", folder, *options]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if done.returncode:
            raise RuntimeError(done.stderr)
        paths = sorted(each for each in Path(folder).rglob("*") if each.is_file())
        files = {each.relative_to(folder).as_posix(): each.read_bytes() for each in paths}
    for exercise in _exercises(course, assignment):
        for name in stub_files(exercise):
            del files[name]
    for outdated in path.parent.glob("*"):
        outdated.unlink()
    write_file(path.with_suffix(".ipynb"), files.pop(WORKBOOK))
    write_file(path, zipped(under(assignment, files)))

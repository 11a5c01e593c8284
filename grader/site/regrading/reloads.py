"""What teachers do to a running site's course: reload it, apply that or cancel it, and undo it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.course.loading import COURSE_FILE, load_course, select
from grader.course.model import Course
from grader.errors import GraderFault, UserError
from grader.site.coursework import changes
from grader.site.coursework.changes import CourseChange
from grader.site.coursework.refusals import Conflict, Refused
from grader.site.regrading import history, spare_results
from grader.site.regrading.reload import Plan, Reload, Stage
from grader.site.regrading.running import Running
from grader.site.store import copies
from grader.site.store.models import Identity, Person

CATCHING_UP_SECONDS = 20  # an apply waits so long for hand-ins since the preview to be graded by the new checks


class HasMoved(Conflict):
    """What would move is no longer what the teacher saw."""


class Reloads:
    """The one reload that a site has at a time. Call its methods within `gate.shared`."""

    def __init__(self, running: Running) -> None:
        self.current: Reload | None = None
        self._running, self._places = running, running.places
        self._lock = threading.Lock()

    def on_disk(self) -> Course:
        """The course as it is in the teacher's folder, if the site could run it."""
        if not (self._places.source / COURSE_FILE).is_file():
            raise Refused(f"The course is no longer in {self._places.source}. Put it back, or restart with `--course`.")
        return self._loaded(self._places.source)

    def begin(self) -> None:
        """Take a copy of the course on disk, and start to validate and regrade."""
        with self._in_turn():
            self._require_none_under_way()
            self.on_disk()
            self._end()
            with self._reporting():
                copy = copies.take(self._places.source, self._places.data)
            course = self._loaded(copy)
            Identity.objects.update(unapplied_copy=copy.name)
            self.current = Reload(self._running, course)

    def begin_undo(self, change_id: int) -> None:
        """Start to go back to the version and the results from before a change."""
        with self._in_turn():
            self._require_none_under_way()
            change = history.undoable(self._places.data)
            if not change or change.pk != change_id:
                raise Conflict("Only the last change of the course can be undone, and only once.")
            self._end()
            copy = copies.place(self._places.data, history.course_change(change).before)
            if not copies.is_whole(copy):
                raise Conflict(f"The site's copy of that version, {copy}, has been changed, so it can't go back to it.")
            self.current = Reload(self._running, self._loaded(copy), change)

    def cancel(self) -> None:
        """Stop a reload, and drop all that it has made."""
        with self._in_turn():
            self._end()
            spare_results.forget_unusable(None)

    def apply(self, author: Person, reason: str, version: str, seen: str | None) -> int:
        """Put a reload in force, whole or not at all, unless its preview's state is no longer the one `seen`.

        Returns how many hand-ins came too late for the preview, and so are being graded again now.
        """
        with self._in_turn():
            reload = self.current
            if reload and reload.course.root.name == version:
                reload.catch_up(CATCHING_UP_SECONDS)
            if not (reload and reload.course.root.name == version and reload.stage is Stage.READY):
                raise Conflict("That preview is no longer waiting. It was applied, cancelled or replaced by another.")
            with self._reporting():
                reload.checks.grader.probe()
            plan = reload.plan()
            if seen is not None and seen != plan.preview.state:
                raise HasMoved(
                    "What would move has changed since you opened the page, by new hand-ins or by staff, so nothing "
                    "was applied. Look at how it stands now, and apply it again."
                )
            with self._running.replacing(reload.checks):
                late = self._store(reload, plan, author, reason)
            self._end()
            self._running.queue.take_up_stored()
            return late

    def rest(self) -> None:
        """End the workers of a preview that has waited long."""
        if reload := self.current:
            reload.rest()

    def close(self) -> None:
        """End any reload's workers, since the server is stopping."""
        if reload := self.current:
            reload.end()

    def _store(self, reload: Reload, plan: Plan, author: Person, reason: str) -> int:
        before, after = self._running.course.root.name, reload.course.root.name
        if reload.undone:
            change = changes.undo(author, reason, reload.undone)
        else:
            decision = CourseChange(before, after, len(plan.spares), len(plan.preview.moves))
            change = changes.decide(author, reason, "", None, decision)
        for blank in reload.blanks:
            blank.save()
        # After several undos, the version on disk is still the one that the first took back.
        unapplied = (Identity.objects.get().unapplied_copy or before) if reload.undone else ""
        Identity.objects.update(course_copy=after, unapplied_copy=unapplied)
        return spare_results.exchange(reload.checks, plan.spares, change)

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        """Wait outside the gate, since whoever has the turn may need that alone."""
        if not self._running.queue.can_grade.is_set():
            raise Conflict("The site is still starting. Try again in a moment.")
        with self._running.gate.outside(), self._lock:
            yield

    def _require_none_under_way(self) -> None:
        if self.current and self.current.stage not in (Stage.READY, Stage.FAILED):
            raise Conflict("A reload is under way. Wait for it, or cancel it first.")

    def _end(self) -> None:
        if reload := self.current:
            self.current = None
            reload.end()
        history.tidy(self._places.data)

    def _loaded(self, root: Path) -> Course:
        with self._reporting(root):
            course = load_course(root)
            select(course)  # refuses one with no exercises
        if course.key != (key := self._running.course.key):
            raise Refused(
                f"This is another course, with the key {course.key!r} and not {key!r}. If it is this course under a "
                f'new title, put `key: "{key}"` in course.yaml.'
            )
        return course

    @contextmanager
    def _reporting(self, root: Path | None = None) -> Iterator[None]:
        try:
            yield
        except (UserError, GraderFault) as error:
            raise Refused(self._places.reworded(str(error), root) if root else str(error)) from None
        except OSError as error:
            raise Refused(f"{error.filename}: {error.strerror}.") from None

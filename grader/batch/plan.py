"""Settle, before any grading, whose work a run marks, on which exercises and under which rules."""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.analysis.concerns import Venue
from grader.analysis.ranking import pseudonym
from grader.batch import guards
from grader.batch.changes import marks_of, moves
from grader.batch.last_run import LastRun, encode_submissions, teachers_files
from grader.batch.lateness import Deadlines
from grader.batch.markers import MarkSource
from grader.batch.markers.memory import MarkersMemory
from grader.batch.markers.sheet_marks import SheetMarks
from grader.batch.overrides import Overrides, SetFor
from grader.causes import Cause
from grader.course.model import Selection
from grader.digests import exercise_digests
from grader.marks import finished, has_fault, make_record
from grader.output.run_summary import Notify, RememberedFile, ReplacedResults, SkippedEntries, UnclaimedExtensions
from grader.record import ExerciseResult, Record
from grader.submissions.classes import read_class
from grader.submissions.matching.other_work import held_for_other_work
from grader.submissions.roster.student_index import StudentIndex
from grader.submissions.submission import Submission, Work

if TYPE_CHECKING:
    from grader.submissions.roster.people import RosterMatch
    from grader.submissions.roster.reading import Roster


class GradeRequest(Struct):
    """What the teacher asked for."""

    path: Path
    out: Path
    selection: Selection
    files: dict[str, Path | None]  # by option: roster, overrides
    students: list[str]
    confirmed: list[str]  # students whose overrides still hold
    reveal: bool
    replace: bool
    sandboxed: bool
    marks: list[Path] = []  # filled copies of marking.csv
    overridden: SetFor = {}  # what the checks gave when each override was set, where the site has kept that


class Plan:
    """The submissions, exercises, overrides and deadlines of one run.

    Making one reads the class and the teacher's files, and raises `UserError` for whatever is wrong with them.
    The site gives its own `human_marks`. No sheet for markers is then read or written, and no advice names an option.
    """

    def __init__(
        self,
        request: GradeRequest,
        last_run: LastRun,
        private: Path,
        notify: Notify,
        human_marks: MarkSource | None = None,
    ) -> None:
        self._request, self._last_run, self._private, self._notify = request, last_run, private, notify
        course = request.selection.course
        skipped: list[str] = []
        found = read_class(request.path, course, skipped, request.selection.assignment)
        found = guards.check_same_course(found, course)
        if skipped:
            notify(SkippedEntries(skipped))
        self.selection = request.selection
        if not self.selection.explicit:
            self.selection = guards.default_selection(course, found, last_run, notify)
        self.kept = self._compare_with_last_run(found)  # students whose work is taken from the last run
        self._files = teachers_files(request.files, self._last_run, request.out)
        self.roster = self._read_roster()
        self.matching: RosterMatch | None = None
        self._index_students(found + self.kept)
        chosen = {self.student_index.find(student, "--student") for student in request.students}
        self._not_read = self._narrow_to(chosen) if chosen and not request.reveal else set()
        self.overrides = Overrides(
            self._file("overrides"),
            self.selection,
            self.student_index,
            self._last_run,
            self._last_record,
            request.overridden,
        )
        for student in request.confirmed:
            self.overrides.confirm(self.student_index.find(student, "--confirm"))
        self.deadlines = Deadlines(self.selection, self.student_index)
        if self.deadlines.unclaimed:
            notify(UnclaimedExtensions(self.deadlines.unclaimed))
        excused = [each for each in self.student_index.absent if each.id in self.overrides.rows]
        present = [each for each in self.student_index.present if each.id not in self._not_read]
        graded = (held_for_other_work(each, self.selection) for each in present + excused)
        self.submissions = sorted(graded, key=lambda each: each.id)
        self._appeals = sorted({*self._last_run.appeals, *chosen}) if request.reveal else []
        opened = (each.id for each in self.submissions if each.id in self._appeals or not chosen)
        self.revealed = set(opened) if request.reveal else set()
        self.human_marks = human_marks or SheetMarks(
            request.marks,
            request.out,
            self.selection,
            self.student_index,
            self._last_run,
            is_replaced=bool(last_run.submissions) and self._last_run is not last_run,
        )
        self.venue: Venue = "site" if human_marks else "grade"
        self._causes: dict[str, Cause] = {}
        self.digests = exercise_digests(self.selection, sandboxed=request.sandboxed)

    @property
    def absent(self) -> list[str]:
        """Who is on the roster and handed in nothing."""
        return [person.name or person.id for person in self.matching.absent] if self.matching else []

    @property
    def undated_changes(self) -> list[str]:
        """Whose work has changed while its time of handing in has not, which would hide that it is late."""
        earlier = self._last_run
        timed = (each for each in self.submissions if each.handed_in and each.id in earlier.submissions)
        pairs = ((earlier.submission(each.id), each) for each in timed) if self.deadlines.has_due_date else ()
        return [new.id for old, new in pairs if old.handed_in == new.handed_in and old.work != new.work]

    @property
    def causes(self) -> dict[str, Cause]:
        """The cause of each sentence that holds or flags a record made so far."""
        return self._causes | self.deadlines.causes

    def record(self, submission: Submission, results: list[ExerciseResult]) -> Record:
        """Make a student's record: add up checks' and markers' marks, apply overrides, then lateness, and round."""
        self._note_causes(submission, results)
        marked = [self.human_marks.marked(submission.id, result) for result in results]
        record = make_record(self.selection, submission, marked)
        record.pseudonym = pseudonym(self.selection.course.seed, submission.id)
        return finished(self.deadlines.apply(self.overrides.apply(record), submission))

    def conclude(self, records: list[Record], markers: MarkersMemory) -> tuple[LastRun, list[str]]:
        """Return what the folder is to remember of this run, and a sentence for each mark that it has moved."""
        before = self._last_run
        marks = marks_of(records, self.digests)
        moved = moves(before.marks, marks)
        last_run = LastRun(
            course_key=self.selection.course.key,
            course_root=str(self.selection.course.root),
            assignment=self.selection.assignment,
            exercises=[exercise.id for exercise in self.selection.exercises],
            path=before.path if self.kept else str(self._request.path.resolve()),
            submissions=encode_submissions(self._submissions_to_store()),
            files=self._files,
            overridden_work=self.overrides.work,
            overridden_marks=self.overrides.marks,
            marks=marks,
            moved=before.moved if marks == before.marks else moved,
            markers=markers,
            appeals=self._appeals,
        )
        return last_run, moved

    def _note_causes(self, submission: Submission, results: list[ExerciseResult]) -> None:
        self._causes |= submission.causes
        if self.matching and (flag := self.matching.flags.get(submission.id)):
            self._causes[flag] = "roster"
        for result in results:
            if result.is_in_doubt and not has_fault(result):
                work = submission.work.get(result.id, Work())
                is_unclear = work.rivals or result.held in (work.held, work.held_unless_full)
                self._causes[result.held] = "unclear work" if is_unclear else "no verdict"

    def _last_record(self, student: str) -> Record | None:
        """Read a student's record of the last run, if there is one."""
        if student not in self._last_run.marks.students:
            return None
        try:
            return msgspec.json.decode((self._request.out / f"results/{student}.json").read_bytes(), type=Record)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def _submissions_to_store(self) -> list[Submission]:
        """Return the work with its time, since a later worksheet may give the time of a later version."""
        times = {each.id: each.handed_in for each in self.student_index.present}
        return [
            replace(each, handed_in=times[each.id]) for each in self._all_submissions if each.id not in self._not_read
        ]

    def _compare_with_last_run(self, found: list[Submission]) -> list[Submission]:
        """Refuse a run that doesn't fit the folder's last one, and return the students to keep from that."""
        request, last_run = self._request, self._last_run
        if not request.replace:
            guards.check_same_task(self.selection, last_run, request.out)
            return guards.students_to_keep(found, request.path, last_run, request.out)
        if not (guards.is_same_task(self.selection, last_run) and guards.is_same_class(found, request.path, last_run)):
            if last_run.submissions:
                self._notify(ReplacedResults(request.out))
            self._last_run = LastRun(markers=MarkersMemory(last_run.markers.entries))  # they may be nowhere else
        return []

    def _narrow_to(self, chosen: set[str]) -> set[str]:
        """Take the others' work from the last run, and return those of them who weren't in it."""
        others = [each.id for each in self._all_submissions if each.id not in chosen]
        self.kept = [self._last_run.submission(each) for each in others if each in self._last_run.submissions]
        self._index_students(list({each.id: each for each in self._all_submissions + self.kept}.values()))
        return set(others) - self._last_run.submissions.keys()

    def _index_students(self, submissions: list[Submission]) -> None:
        self._all_submissions = sorted(submissions, key=lambda each: each.id)
        if self.roster:
            from grader.submissions.roster.reading import match_roster

            self.matching = match_roster(self.roster, self._all_submissions)
        self.student_index = StudentIndex(self._all_submissions, self.matching)

    def _read_roster(self) -> "Roster | None":
        if not (path := self._file("roster")):
            return None
        from grader.submissions.roster.reading import read_roster

        return read_roster(path)

    def _file(self, option: str) -> Path | None:
        """Return the path to read the roster or the overrides from, restoring the last run's copy if need be."""
        if self._request.files[option] or option not in self._files:
            return self._request.files[option]
        path = Path(self._files[option].path)
        is_gone = not path.is_file()
        self._notify(RememberedFile(option, path, is_gone))
        if not is_gone:
            return path
        copy = self._private / f"{option}.csv"
        copy.write_text(self._files[option].text, encoding="utf-8")
        return copy

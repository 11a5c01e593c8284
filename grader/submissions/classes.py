"""Read a folder, a zip or a list of repositories as the submissions of a class."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from grader.course.model import HANDOUT_COURSE, Course
from grader.errors import UserError
from grader.formats.kinds import DISTINCTIVE_SUFFIXES, NOTEBOOK
from grader.submissions.lms import PLATFORMS
from grader.submissions.lms.base import Download, StudentFiles
from grader.submissions.lms.downloads import MAX_WRAPPERS, could_be_chance, downloads_inside, merged, split_download
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.labels import TOO_MANY_VERSIONS, could_be_two_people, is_for_latecomers, personal_words
from grader.submissions.names import distinct_ids
from grader.submissions.sources.entries import Entry, UnreadableFile, zip_entries
from grader.submissions.sources.files import (
    is_archive,
    is_clutter,
    is_container,
    is_generated,
    is_zip,
    look_inside,
    opened,
)
from grader.submissions.sources.owners import by_owner
from grader.submissions.students import add_work, named_entry, owner_name
from grader.submissions.submission import ORIGIN_FILE, Submission
from grader.text import listing

_REPOSITORY_LISTS = (".txt", ".csv", ".tsv")
_LOOSE_WORK = (*DISTINCTIVE_SUFFIXES, ".pdf", ".doc", ".docx", ".odt")


def read_class(path: Path, course: Course, skipped: list[str] | None = None, assignment: str = "") -> list[Submission]:
    """Read every student under `path`, sorted by id. The names of entries that are nobody's are added to `skipped`."""
    root, catalogue = named_entry(path), Catalogue(course)
    reader = _ClassReader(catalogue, [] if skipped is None else skipped, assignment)
    try:
        if is_zip(root):
            with path.open("rb") as stream:
                submissions = reader.read(owner_name(root), zip_entries(stream), is_zipped=True)
        elif is_repository_list(root, catalogue):
            from grader.submissions.sources.fetching import read_repositories

            submissions = read_repositories(path, catalogue)
        elif is_archive(root):
            raise UnreadableFile("is not a zip. Unpack it, and name the folder")
        else:
            submissions = reader.read(owner_name(root), opened(root))
    except UnreadableFile as error:
        raise UserError(f"{path} {error}.") from None
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}.") from None
    if not submissions:
        found = f" It has only {listing(reader.skipped)}." if reader.skipped else ""
        raise UserError(f"{path} holds no submissions: no folder or zip for each student, and no answers.{found}")
    submissions.sort(key=lambda each: (each.id, each.name, each.email))
    for submission, unique in zip(submissions, distinct_ids(each.id for each in submissions), strict=True):
        submission.id = unique
    return sorted(submissions, key=lambda each: each.id)


def is_repository_list(entry: Entry, catalogue: Catalogue) -> bool:
    """Whether the file that the user named is a list of git repositories, and not one student's answer."""
    is_table = entry.read is not None and entry.name.lower().endswith(_REPOSITORY_LISTS)
    return is_table and not catalogue.name(entry.name).exercise


class _ClassReader:
    """Decides whether some entries are a platform's download, one student or many."""

    def __init__(self, catalogue: Catalogue, skipped: list[str], assignment: str) -> None:
        self.assignment = assignment
        self.catalogue = catalogue
        self.skipped = skipped

    def read(self, name: str, entries: list[Entry], *, is_zipped: bool = False, depth: int = 0) -> list[Submission]:
        """Read the students in a folder or zip called `name`, which lies `depth` levels inside the user's path."""
        visible = [entry for entry in entries if not is_clutter(entry)]
        download = split_download(visible)
        if download is None and self._is_one_student(entries, visible):
            return [self._one_student(name, entries)]
        if download := download or downloads_inside(visible):
            return self._from_download(self._with_latecomers(download))
        containers = [entry for entry in visible if is_container(entry)]
        # Zipping a class's folder, or unzipping it into a folder of its own name, adds a level.
        if len(containers) == 1 and depth < MAX_WRAPPERS and (is_zipped or containers[0].name == name):
            inner = self._apart()
            students = inner.read(owner_name(containers[0]), look_inside(containers[0]), depth=depth + 1)
            if _share_a_question(students) or (len(students) > 1 and not any(map(_has_only_unmatched_files, students))):
                self.skipped += inner.skipped
                return students + self._named_after_entries([each for each in visible if each is not containers[0]])
        return self._plain_class(name, visible, depth)

    def _apart(self) -> "_ClassReader":
        """A reader with its own list of skipped entries, for a reading that may be dropped."""
        return _ClassReader(self.catalogue, [], self.assignment)

    def _from_download(self, download: Download) -> list[Submission]:
        files = download.students
        for lms in PLATFORMS.values():
            files = lms.for_assignment(files, self.assignment)
        students = [self._read_files(each) for each in files]
        if could_be_chance(download.students):  # it may be a class with names such as `pca_2027_1001_ana.py`
            _held_if_mixed(students[0])
        return students + self._named_after_entries(download.others)

    def _with_latecomers(self, download: Download) -> Download:
        """Add the students of a second download that lies in a folder such as `late/`."""
        containers = filter(is_container, download.others)
        folders = [each for each in containers if is_for_latecomers(owner_name(each), self.catalogue)]
        others = [each for each in download.others if each not in folders]
        if late := downloads_inside(folders):
            return Download(merged(download.students + late.students), others + late.others)
        return Download(download.students, others + folders)

    def _is_one_student(self, entries: list[Entry], visible: list[Entry]) -> bool:
        """Look for a workspace's own files, a file that is named after an exercise, or a folder for each exercise."""
        if any(entry.name in (ORIGIN_FILE, HANDOUT_COURSE) for entry in entries):
            return True
        names = (entry.name for entry in visible if entry.read or entry.is_link)
        folders = [entry.name in self.catalogue.stubs for entry in visible if entry.children]
        if any(self.catalogue.is_own_folder(entry.name) for entry in visible if entry.children):
            return True
        return any(map(self.catalogue.is_own_file, names)) or 2 * sum(folders) > len(folders)

    def _one_student(self, name: str, entries: list[Entry]) -> Submission:
        student = add_work(Submission(name, name), entries, self.catalogue)
        return _held_if_mixed(student, self._rivals_of_two_people(student))

    def _plain_class(self, name: str, visible: list[Entry], depth: int) -> list[Submission]:
        """Read entries that no platform named: a student for each, one student in all, or sections of students."""
        by_entry = self._apart()
        students = by_entry._named_after_entries(visible)
        owners = by_owner(visible, self.catalogue)
        folders = {name for name, own in owners.items() if any(map(is_container, own))}
        answering = [each for each in students if _answers(each)]
        # `homework.ipynb`, perhaps beside `part2.py` and a folder of figures, is one student.
        if answering and not _share_a_question(answering) and not any(each.name in folders for each in answering):
            return [self._one_student(name, visible)]
        if answering and depth < MAX_WRAPPERS and all(each.strangers and each.name in folders for each in answering):
            students = by_entry._out_of_sections(students, owners, depth)
        self.skipped += by_entry.skipped
        return students

    def _out_of_sections(
        self, students: list[Submission], owners: dict[str, list[Entry]], depth: int
    ) -> list[Submission]:
        """Read the students inside folders that each hold several. Give up if they are few, or if a name recurs."""
        sections = {each.name for each in students if each.strangers}
        inner, found = self._apart(), [each for each in students if not each.strangers]
        for entry in (entry for name, own in owners.items() if name in sections for entry in own):
            if is_container(entry):
                found += inner.read(owner_name(entry), look_inside(entry), is_zipped=is_zip(entry), depth=depth + 1)
            else:
                inner.skipped.append(entry.name)
        if len({each.id.casefold() for each in found}) < max(len(found), TOO_MANY_VERSIONS):
            return students
        self.skipped += inner.skipped
        return found

    def _named_after_entries(self, entries: list[Entry]) -> list[Submission]:
        """Read a student for each name that has a folder, a zip, a notebook or an answer."""
        owners = by_owner(self._without_generated(entries), self.catalogue)
        everyone = [
            self._read_files(StudentFiles(Submission(name, name), own, unwrap=True)) for name, own in owners.items()
        ]
        in_folders = {name for name, own in owners.items() if any(map(is_container, own))}
        loose = [each.name for each in everyone if _answers(each) and each.name not in in_folders]
        # Where most students hand in a loose file, `dan.pdf` may be one. Elsewhere such a file is the teacher's.
        endings = (NOTEBOOK, *_LOOSE_WORK) if len(loose) > len(in_folders) else (NOTEBOOK,)
        known = {frozenset(), *(personal_words(name, self.catalogue) for name in loose)}
        students = []
        for student, own in zip(everyone, owners.values(), strict=True):
            files = (entry.name for entry in own if entry.name.lower().endswith(endings))
            may_be_work = any(personal_words(file, self.catalogue) not in known for file in files)
            if student.name in in_folders or _answers(student) or may_be_work:
                students.append(_held_if_mixed(student, self._rivals_of_two_people(student)))
            else:
                self.skipped += [entry.name for entry in own]
        return students

    def _without_generated(self, entries: list[Entry]) -> list[Entry]:
        kept = []
        for entry in entries:
            if entry.children and is_generated(look_inside(entry := _listed_once(entry))):
                self.skipped.append(entry.name)
            else:
                kept.append(entry)
        return kept

    def _rivals_of_two_people(self, student: Submission) -> list[str]:
        """Find two rival files that may be named after two people, as `monday/ana.py` and `monday/bob.py` are."""
        if student.origin:  # a workspace is one student's
            return []
        for work in student.work.values():
            for suffix in work.files:
                paths = list(
                    dict.fromkeys(each.files[suffix].file for each in (work, *work.rivals) if suffix in each.files)
                )
                if any(self.catalogue.name(path).is_an_id for path in paths):
                    continue  # beside the exercise's own file, the others are its variants
                for pair in combinations(paths, 2):
                    if could_be_two_people(*pair, student.name, self.catalogue):
                        return list(pair)
        return []

    def _read_files(self, student: StudentFiles) -> Submission:
        return add_work(student.submission, student.entries, self.catalogue, unwrap=student.unwrap)


def _held_if_mixed(submission: Submission, suspects: Sequence[str] = ()) -> Submission:
    """Hold a folder that seems to be several students'. `suspects` are enough to hold it, but not to split it."""
    if (files := submission.strangers or suspects) and not submission.held:
        submission.hold("several students", f"{submission.name} seems to hold the work of several students.")
        submission.flag(
            "several students",
            f"{' and '.join(files)} seem to be different students'. Give each student one folder at the top level, "
            "with no answers beside those folders. If both are one student's, remove one or set an override.",
        )
    return submission


def _listed_once(folder: Entry) -> Entry:
    """Copy a folder's entry, so that it is listed only once however often it is looked into."""
    inside = look_inside(folder)
    return Entry(folder.name, children=lambda: inside) if inside else folder


def _answers(submission: Submission) -> list[tuple[str, str]]:
    """List the questions that were answered, each as an exercise's id and a file's suffix."""
    return [(exercise, suffix) for exercise, work in submission.work.items() for suffix in work.files]


def _has_only_unmatched_files(submission: Submission) -> bool:
    return bool(submission.work) and not _answers(submission)


def _share_a_question(submissions: list[Submission]) -> bool:
    """Tell whether two of them answer the same question, as two parts of one student's work would not."""
    return any(count > 1 for count in Counter(answer for each in submissions for answer in _answers(each)).values())

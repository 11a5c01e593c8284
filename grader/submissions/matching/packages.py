"""Make the work for the exercises that are packages, and hold what another copy or a stray file puts in doubt.

`package_copies` finds the copies, and `package_versions` chooses among them. An exercise's work has the files that the
student changed and that its checks' imports can lead to, so doubt about any other file costs it nothing.
"""

import posixpath
import re

from msgspec.structs import replace

from grader.course.package_files import MAX_MODULES
from grader.formats.packages import module_name
from grader.formats.python_source import scan
from grader.formats.stubs import is_unwritten
from grader.submissions.matching.candidates import meaningful_lines
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.matching.documents import Contents, Document, UnusedFile
from grader.submissions.matching.labels import is_named_older, of_different_students
from grader.submissions.matching.package_copies import Copy, GivenPackage, find_copies, is_beside_the_code, is_test
from grader.submissions.matching.package_versions import Version, Versions
from grader.submissions.matching.rivalry import COULD_BE_EITHER, MAX_GRADED, MAX_KEPT
from grader.submissions.sources.files import SubmissionTooLarge
from grader.submissions.submission import KEEP_ONE, OR_OVERRIDE, Work
from grader.text import listing

_PROJECT_FILE = re.compile(
    r"setup\.(py|cfg)|noxfile\.py|manifest\.in|makefile|dockerfile|pipfile|.*\.(ini|lock|toml|typed)|requirements.*\.txt"
    r"|(changelog|changes|authors|contributing|code_of_conduct)(\.\w+)?",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"""(?<=["'/\\])[^"'/\\\n]++(?=["'])""")  # at the end of a string
_PLACEHOLDER = re.compile(r"\bpass\b|\.\.\.|NotImplementedError")


class PackageWork:
    """What one student's files hold of one of the course's packages."""

    def __init__(self, package: GivenPackage, contents: Contents, catalogue: Catalogue) -> None:
        self._package = package
        self._catalogue = catalogue
        self._code = [each for each in contents.documents if each.suffix == ".py"]
        self._copies = find_copies(package, self._code)
        for copy in self._copies:
            if len(copy.files) > MAX_MODULES:
                raise SubmissionTooLarge(f"{copy.label} has more than the limit of {MAX_MODULES:,} Python files.")
        self._versions = Versions(package, self._copies, self._code, catalogue)
        self._unreadable = [each for each in contents.unused if each.problem]
        # A data file outside the package is more often what a demonstration has written.
        folders = tuple(each.folder for each in self._copies if each.is_named and package.folder)
        paths = [each.path for each in contents.unused] + [each.path for each in contents.documents]
        data = {posixpath.basename(each): each for each in paths if each.startswith(folders) and each[-3:] != ".py"}
        self._data = {name: path for name, path in data.items() if name not in package.data}
        inside = (each for copy in self._copies for every in copy.files.values() for each in every)
        self.documents = {*inside, *self._versions.namesakes}  # they answer no other exercise
        self._imported: set[Document] = set()

    @property
    def untouched(self) -> list[str]:
        """The exercises of the package, if nothing at all was done in it."""
        return [] if self._versions.every else list(self._package.wanted)

    def strangers(self) -> list[str]:
        """Two of the copies, if they seem to be different students'."""
        paths = (f"{each.copy.folder}__init__.py" for each in self._versions.every)
        return [each.removesuffix("__init__.py") for each in of_different_students(paths, self._catalogue)]

    def accounts_for(self, path: str) -> bool:
        """Whether a file is a part of the package, or one that its repository would have anyway."""
        if any(path.startswith(copy.folder) for copy in self._copies if copy.is_named and self._package.folder):
            return True
        is_usual = is_test(path) or is_beside_the_code(path) or _PROJECT_FILE.fullmatch(posixpath.basename(path))
        return bool(self._copies and is_usual)

    def without_its_own(self, unused: list[UnusedFile]) -> list[UnusedFile]:
        """Unused files, less those that it accounts for. One that is unreadable stays, as a doubt about it alone."""
        own = {each.path for each in unused if self.accounts_for(each.path)}
        kept = (each for each in unused if each.problem or each.path not in own)
        exercises = tuple(self._package.wanted)
        return [replace(each, only_for=each.only_for or exercises) if each.path in own else each for each in kept]

    def add_to(self, work: dict[str, Work]) -> set[Document]:
        """Add the package's files to the work of each of its exercises. Return the other modules that they import."""
        every = self._versions.every
        needs = {exercise: [each.needed_by(exercise) for each in every] for exercise in self._package.wanted}
        if self._catalogue.is_public:  # the hidden checks may import what no public one does
            for index, version in enumerate(every):
                claimed = {key for needed in needs.values() for key in needed[index]}
                unclaimed = {key: each for key, each in version.files.items() if key not in claimed}
                for needed in needs.values():
                    needed[index] |= unclaimed
        stray = self._written_elsewhere()
        for exercise, needed in needs.items():
            if any(needed):
                self._add(work[exercise], dict(zip(every, needed, strict=True)))
            self._hold(work, exercise, stray)
        return self._imported

    def _add(self, work: Work, needs: dict[Version, dict[str, Document]]) -> None:
        distinct: dict[object, Version] = {}
        for version, needed in needs.items():
            self._imported.update(needed.values())
            if needed:
                texts = tuple((key, meaningful_lines(each.source.text)) for key, each in needed.items())
                distinct.setdefault(texts, version)
        shown, *others = list(distinct.values())[:MAX_KEPT]
        rivals = []
        for other in others:
            ours, theirs = needs[shown], needs[other]
            names = " and ".join(_telling_apart(shown, other))
            is_earlier = _is_earlier(theirs, ours)
            rivals.append(_filled(Work(dict(work.files), rivalry=names, is_earlier=is_earlier), other, theirs))
            if not is_earlier and (lacking := [each.label for key, each in theirs.items() if key not in ours]):
                work.held_unless_full = (
                    f"The answer may be split: {listing(lacking, 3)} is not in {shown.copy.label}, or is still the "
                    f"stub there. Put it all in one folder{OR_OVERRIDE}"
                )
            elif not is_earlier and len(others) < MAX_GRADED:
                work.notes.append(f"{names} {COULD_BE_EITHER}")
        if len(others) >= MAX_GRADED and not work.held:
            every = listing(name for other in others for name in _telling_apart(shown, other))
            work.held = f"More than {MAX_GRADED} versions could be the answer: {every}. {KEEP_ONE}"
        for each in (work, *work.rivals):
            _filled(each, shown, needs[shown])
        work.rivals += rivals
        work.notes += self._versions.notes[:10]

    def _hold(self, work: dict[str, Work], exercise: str, stray: dict[str, str]) -> None:
        """Hold an exercise that needs a file which is unreadable, emptied or the student's own data, or stray code."""
        shown = next(iter(self._versions.every), None)
        asked = (shown or self._package).graph.asked_for(self._package.wanted[exercise])
        for copy in [shown.copy] if shown else self._copies:
            for each in self._unreadable:
                if self._module_of(each, copy) in asked:
                    work[exercise].held = f"{each.path} {each.problem}. Get a readable copy{OR_OVERRIDE}"
        for key, document in shown.files.items() if shown else ():
            was_emptied = document.is_empty and key in self._package.stubs and self._package.names_in(key)
            if was_emptied and module_name(key) in asked:
                work[exercise].held_unless_full = f"{document.label} is empty. Get a whole copy{OR_OVERRIDE}"
        for document in shown.needed_by(exercise).values() if shown and self._data else ():
            for name in sorted(self._data.keys() & _FILE_NAME.findall(document.source.text)):
                work[exercise].held_unless_full = (
                    f"{document.label} uses {self._data[name]}, but code is graded with the course's data files alone. "
                    f"Put its content in a Python file{OR_OVERRIDE}"
                )
        for module in asked & stray.keys():
            work[exercise].held_unless_full = stray[module]

    def _module_of(self, file: UnusedFile, copy: Copy) -> str:
        """The module or subpackage that a file stands in place of, if it lies in a copy."""
        if not file.path.startswith(copy.folder):
            return ""
        return module_name(self._package.folder + file.path.removeprefix(copy.folder))

    def _written_elsewhere(self) -> dict[str, str]:
        """For each module with something unwritten that a file outside the package has written, the reason to hold."""
        others = [
            each
            for each in self._code
            if not (each in self.documents or is_test(each.path) or is_beside_the_code(each.path))
            if not (each.name.is_an_id and ".py" in self._catalogue.stubs[each.name.exercise])
        ]
        shown = self._versions.every[0].files if self._versions.every else {}
        written = {d.name: (d, each) for each in others for d in scan(each.source.text).definitions if not d.is_empty}
        found = {}
        for key, stub in self._package.stubs.items():
            for name in sorted(self._package.names_in(key) & written.keys()) if written else ():
                definition, document = written[name]
                given = [d for d in scan(stub.text).definitions if d.name == name and _PLACEHOLDER.search(d.code)]
                code = scan(shown[key].source.text if key in shown else stub.text)
                is_done = any(d.name == name and not is_unwritten(d, given) for d in code.definitions)
                is_done = is_done or not code.imported.isdisjoint((name, "*"))
                is_old = is_named_older(document.path, stub.file, self._catalogue)
                if given and not (is_done or is_old or is_unwritten(definition, given)):
                    reason = f"{name} is written in {document.label}, but belongs in {stub.file}. Move it there"
                    found[module_name(key)] = reason + OR_OVERRIDE
        return found


def _filled(work: Work, version: Version, needed: dict[str, Document]) -> Work:
    """Give some work a version's files."""
    work.files = work.files | {key: each.source for key, each in needed.items() if key in version.files}
    work.helpers = {module_name(key): each.source for key, each in needed.items() if key not in version.files}
    work.others = {key: each.source for key, each in version.files.items() if key not in needed}
    return work


def _is_earlier(files: dict[str, Document], shown: dict[str, Document]) -> bool:
    """Whether a version seems an earlier state: it has only some of the files, was packed, or is a notebook's cell."""
    differing = [(each, shown.get(key)) for key, each in files.items() if each is not shown.get(key)]
    return files.keys() < shown.keys() or all(
        other and ((each.is_packed and not other.is_packed) or (each.path == other.path and each.cell > other.cell))
        for each, other in differing
    )


def _telling_apart(one: Version, other: Version) -> tuple[str, str]:
    """The names of the two copies, or of the two files in which versions of one copy differ."""
    if one.copy is not other.copy:
        return one.copy.label, other.copy.label
    key = next(key for key in one.files if one.files[key] is not other.files[key])
    ours, theirs = one.files[key].label, other.files[key].label
    return ours, theirs if theirs != ours else f"another {theirs}"

"""Read the files that a student sends as work on one exercise, with the same matching as `grade`.

Where `grade` would hold a mark because it can't tell what is meant, the site asks the student, who is there.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping

from grader.course import solutions
from grader.course.model import Course, Exercise
from grader.digests import digest
from grader.formats.kinds import TYPED_SUFFIXES
from grader.formats.packages import ImportGraph, is_package_path, module_name, package_part, with_parents
from grader.formats.stubs import is_unwritten_text
from grader.judge.personal import signed_name
from grader.record import Source
from grader.site.coursework.refusals import UnfitWork, WhichFile
from grader.site.store.models import Person
from grader.submissions.matching.catalogue import Catalogue
from grader.submissions.students import read_files
from grader.submissions.submission import KEEP_ONE, OR_OVERRIDE, Work
from grader.text import decode, listing, name_key
from grader.workspace.stubs import stub_files

Files = Mapping[str, str | bytes]  # by name

_STUDENT_LINE = re.compile(r"^student:.*", re.MULTILINE)
_MEANS_SOMETHING_IN_YAML = re.compile(r"[\s#:{}\[\]\"`|>\\]+")


class Intake:
    """Reads files for one course."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._catalogue = Catalogue(course)
        self._stubs: dict[str, dict[str, str]] = {}
        self._packages: dict[str, dict[str, str]] = {}

    def package_files(self, exercise: Exercise) -> dict[str, str]:
        """The Python files of an exercise's package as they begin, with those to work in first.

        A module that the checks import and that has no stub begins empty.
        """
        if exercise.package and exercise.id not in self._packages:
            stubs, right = (package_part(each(exercise)) for each in (solutions.stub, solutions.reference))
            wanted = exercise.imports_of_checks(hidden=True)
            named = {module for each in wanted for module in with_parents(each)}
            to_write = [each.path for each in ImportGraph(right).reached(wanted).values()]
            to_write = [key for key in to_write if right[key] != stubs.get(key)]
            first = [key for key in to_write if module_name(key) in named]
            keys = dict.fromkeys([*first, *(key for key in to_write if key in stubs), *stubs])
            self._packages[exercise.id] = {right[key].file: stubs[key].text if key in stubs else "" for key in keys}
        return self._packages.get(exercise.id, {})

    def starting_files(self, exercise: Exercise, person: Person) -> dict[str, str]:
        """An exercise's stubs by name, with the person's name where personal inputs follow from it."""
        if exercise.id not in self._stubs:
            self._stubs[exercise.id] = {name: decode(content) for name, content in stub_files(exercise).items()}
        files = dict(self._stubs[exercise.id])
        if exercise.is_personal and (answers := f"{exercise.id}.yaml") in files:
            line = f"student: {_MEANS_SOMETHING_IN_YAML.sub(' ', person.signed_name).strip()}"
            signed, count = _STUDENT_LINE.subn(line, files[answers], count=1)
            files[answers] = signed if count else f"{line}\n{signed}"
        return files

    def read(self, exercise: Exercise, person: Person, files: Files, choices: Collection[str] | None = ()) -> Work:
        """Find the work on an exercise. It has no files if all are still as they were handed out.

        `choices` are the student's answers to earlier `WhichFile` questions. None asks nothing, and is for an
        editor's files, which have their right names.
        """
        submission = read_files(files, self._course, self._catalogue)
        found = submission.work.get(exercise.id, Work())
        work = Work(dict(found.files), found.helpers, [*submission.notes, *found.notes], pictures=found.pictures)
        work.others = found.others
        if choices is not None:
            _settle(exercise, work, found, submission.held or found.held or found.held_unless_full, choices)
        starting = self.starting_files(exercise, person)
        for suffix in work.files.keys() & TYPED_SUFFIXES:
            if is_unwritten_text(work.files[suffix].text, starting.get(exercise.id + suffix, "")):
                del work.files[suffix]
        is_signed = name_key(signed_name(exercise, work)) == name_key(person.signed_name)
        if exercise.is_personal and ".yaml" in work.files and not is_signed:
            raise UnfitWork(
                f"Your personal inputs follow from your name. Write `student: {person.signed_name}` in "
                f"{work.files['.yaml'].file}, and check that your answers are for those inputs."
            )
        return work


def work_digest(work: Work) -> str:
    """Digest what is graded, so that the same work under another name, in a zip or in moved cells is the same."""
    parts = [{name: _graded(source) for name, source in sorted(each.items())} for each in (work.files, work.helpers)]
    pictures = [hashlib.sha256(picture.data).hexdigest() for picture in work.pictures]  # a marker looks at them
    return digest([*parts, *pictures])


def chosen(options: list[str], choices: Collection[str], question: str) -> str:
    """The option that the student has chosen. If there is none, they are asked."""
    for option in options:
        if option in choices:
            return option
    raise WhichFile(question, options)


def _graded(source: Source) -> object:
    return source.text.rstrip("\n"), [first_line for _, first_line in source.cells], source.is_notebook


def _settle(exercise: Exercise, work: Work, found: Work, doubt: str, choices: Collection[str]) -> None:
    """Give `work` the files that the student chose, or ask which are meant."""
    doubt = doubt.removesuffix(KEEP_ONE).replace(OR_OVERRIDE, ".").strip()
    lacking = [name for name in exercise.file_names() if name.removeprefix(exercise.id) not in found.files]
    if doubt and lacking and not found.rivals and not (exercise.package or exercise.notebook):
        doubt += f" A file that is your answer must be named {' or '.join(lacking)}."
    if doubt and not found.files:
        raise UnfitWork(doubt)
    which = f"Which of these is your answer? {doubt}".strip()
    if len(packages := _package_versions(found)) > 1:
        meant = packages[chosen(list(packages), choices, which)]
        outside = {key: each for key, each in work.files.items() if not is_package_path(key)}
        work.files = outside | package_part(meant.files)
        work.helpers, work.others, work.notes = meant.helpers, meant.others, []
    if exercise.notebook and found.rivals:  # its code and its written answers go together
        notebooks = {each.files[".py"].file: each for each in (*found.rivals, found)}
        meant = notebooks[chosen(sorted(notebooks), choices, which)]
        work.files, work.helpers, work.pictures, work.notes = dict(meant.files), meant.helpers, meant.pictures, []
    for suffix in (key for key in found.files if not (is_package_path(key) or exercise.notebook)):
        versions = _versions(found, suffix)
        if len(versions) > 1:
            meant = versions[chosen(list(versions), choices, which)]
            work.files[suffix], work.notes = meant.files[suffix], []  # the notes speak of the rivals
            work.helpers = meant.helpers if suffix == ".py" else work.helpers
    if doubt and not found.rivals:
        graded = " and ".join(source.file for source in found.files.values())
        chosen([graded], choices, f"{doubt} Is this all of your answer?")


def _package_versions(work: Work) -> dict[str, Work]:
    """The work and each rival that has another version of the package, named by the files that differ."""

    def sources(version: Work) -> list[Source]:
        return [*package_part(version.files).values(), *version.helpers.values()]

    def name(version: Work) -> str:
        own = [each for each in sources(version) if not all(each in sources(other) for other in versions)]
        return listing([each.file for each in own or sources(version)], 3)

    if not (work.rivals and package_part(work.files)):
        return {}
    versions = [work, *(rival for rival in work.rivals if sources(rival) != sources(work))]
    return _by_name(versions, name)


def _versions(work: Work, suffix: str) -> dict[str, Work]:
    """The work and each rival that differs from it in this kind of file, named by that file and its helpers."""

    def sources(version: Work) -> list[object]:
        return [version.files[suffix], version.helpers if suffix == ".py" else None]

    def name(version: Work) -> str:
        helpers = version.helpers.values() if suffix == ".py" else ()
        return " with ".join(source.file for source in (version.files[suffix], *helpers))

    return _by_name([work, *(rival for rival in work.rivals if sources(rival) != sources(work))], name)


def _by_name(versions: list[Work], name_of: Callable[[Work], str]) -> dict[str, Work]:
    """Name each version, and number those whose name is taken."""
    named, uses = {}, Counter[str]()
    for version in versions:
        uses[name := name_of(version)] += 1
        named[name if uses[name] == 1 else f"{name} (version {uses[name]})"] = version
    return named

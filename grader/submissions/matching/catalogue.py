"""What a course expects of a submission: each exercise's file names, functions and stubs."""

import re
import sys
from collections import defaultdict
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.course import solutions
from grader.course.model import DEFAULT_LIBRARIES, HIDDEN_CHECKS, PUBLIC_CHECKS, Course, Exercise
from grader.course.package_files import SOURCE_FOLDER, PackageFiles
from grader.formats import given_text
from grader.formats.comments import script_blocks
from grader.formats.kinds import (
    CHECKED_SUFFIXES,
    DATA_SUFFIXES,
    KINDS,
    NOTEBOOK,
    SPELLINGS,
    TYPED_SUFFIXES,
    proof_names,
)
from grader.formats.python_source import Definition, scan
from grader.formats.variables import variables
from grader.submissions.matching.given_notebooks import GivenNotebook
from grader.submissions.submission import ORIGIN_FILE
from grader.text import decode, squash, words

if TYPE_CHECKING:
    from grader.submissions.matching.package_copies import GivenPackage

# Prose is not among these: `written_answers` looks for it in every kind of file.
_SPELLINGS = {each: suffix for each, suffix in SPELLINGS.items() if suffix in CHECKED_SUFFIXES} | {NOTEBOOK: NOTEBOOK}
# A pattern for the suffix of any file that may hold code or typed text.
WORK_SUFFIX = "|".join(re.escape(each) for each in (*_SPELLINGS, ".zip") if SPELLINGS.get(each) not in DATA_SUFFIXES)
_ANY_SUFFIX = "|".join(map(re.escape, (*_SPELLINGS, ".txt", ".json", ".md")))
_EXTENSIONS = re.compile(rf"((?:{_ANY_SUFFIX})*)$")
# What was added after the extension, as in `answer.py.new` or `answer.py (1)`, unless that makes it another format.
_RENAMED = re.compile(rf"(?:{WORK_SUFFIX})[ ._-](?!.*(?:pdf|html?|png|jpe?g|docx?)$)|\.pyw$", re.IGNORECASE)
_COPY = re.compile(
    r"^cop(?:y of|ia di|ie a)[ _]|[ _-]*\(\d+\)$|[ _-]+cop(?:y|ia|ie)(?: \d+)?$|[ _-]v?\d+$|-[0-9a-f]{8}-[0-9a-f-]{27}$"
)
# What a handout, `check` and packaging tools put in a workspace.
_HANDOUT_FILE = re.compile(
    r"""(readme|licen[cs]e)(\.(md|txt|rst))? | eigengrade\.(py|json) | statements\.html | proofs\.md
    | report\.html | junit\.xml
    | result\.json | release-body\.md | requirements\.txt | pyproject\.toml | uv\.lock | pytest\.ini | pyvenv\.cfg""",
    re.VERBOSE,
)
_ALSO_USED_BY_STUDENTS = ("proofs.md", "report.html")
_RESERVED_MODULES = {"conftest", "sitecustomize", "usercustomize", "pytest", "grader"}


class Closeness(IntEnum):
    """How nearly a file is named after an exercise."""

    NONE = 0
    AMONG_WORDS = 1
    RESPELT = 2  # but for case, punctuation or a copy's mark
    EXACT = 3


class FileName(Struct, frozen=True):
    """What a file's name says about it."""

    suffix: str  # as the course spells it; ".txt" if only the content can tell; empty if it can't be an answer
    exercise: str = ""  # the exercise that it is named after
    closeness: Closeness = Closeness.NONE
    copy: int = 0  # the 2 of `answer (2).py`
    stem: str = ""  # the name without its extension, case, punctuation or a copy's mark

    @property
    def is_an_id(self) -> bool:
        """Whether the whole name is an exercise's, however it is spelt."""
        return self.closeness >= Closeness.RESPELT


class Catalogue:
    """An index of a course's stubs, built once for a whole class."""

    def __init__(self, course: Course) -> None:
        self.stubs = {exercise.id: _stub_texts(exercise) for exercise in course.exercises.values()}
        self.functions: dict[str, dict[str, Definition]] = defaultdict(dict)  # by name, then by exercise
        for exercise_id, stubs in self.stubs.items():
            for definition in scan(stubs.get(".py", "")).definitions:
                self.functions[definition.name][exercise_id] = definition
        # What each stub leaves blank, as in `total = None`.
        asked = {exercise_id: variables(stubs.get(".py", "")).blank for exercise_id, stubs in self.stubs.items()}
        self.variables = {exercise_id: names for exercise_id, names in asked.items() if names}
        self.packages = _packages(course)
        self.notebooks = {each.id: GivenNotebook(each) for each in course.exercises.values() if each.notebook}
        self.is_public = course.is_handout  # so nothing is known of the hidden checks
        self.proofs = {
            exercise_id: proof_names(stubs[".proof"]) for exercise_id, stubs in self.stubs.items() if ".proof" in stubs
        }
        self.reserved = {*_RESERVED_MODULES, *DEFAULT_LIBRARIES, *(name.partition(".")[0] for name in course.libraries)}
        self.id_words = {word for each in self.stubs for word in (*words(each), squash(each))}
        self.id_words |= {word for each in self.packages for name in each.files.names for word in words(name)}
        self._given = {
            PUBLIC_CHECKS,
            HIDDEN_CHECKS,
            *(name.rpartition("/")[2] for each in course.exercises.values() for name in each.files),
        }
        self._by_key = {squash(exercise_id): exercise_id for exercise_id in self.stubs}
        self._names: dict[str, FileName] = {}
        self._exercises = list(course.exercises.values())
        self.sheets = {each.id: each.sheet() for each in self._exercises if each.has_sheet}

    @cached_property
    def question_keys(self) -> set[str]:
        """The names of all written questions, without case or punctuation."""
        return {squash(name) for sheet in self.sheets.values() for name in sheet.prompts}

    @cached_property
    def question_words(self) -> set[str]:
        """Words of which a script has one if it concerns an exercise with questions."""
        functions = (name.lower() for name, stubs in self.functions.items() if stubs.keys() & self.sheets.keys())
        names = (re.split("[ _-]", name.lower())[0] for sheet in self.sheets.values() for name in sheet.prompts)
        return {*functions, *names}

    @cached_property
    def titled(self) -> dict[str, str]:
        """The exercise that each heading would name: by its title, its id or both."""
        return {
            squash(heading): each.id
            for each in self._exercises
            for heading in (each.id + each.title, each.title + each.id, each.title, each.id)
        }

    @cached_property
    def given_prose(self) -> set[str]:
        """The paragraphs of the workbook's text cells."""
        texts = [given_text.WORKBOOK_INTRODUCTION, given_text.WORKBOOK_PERSONAL, given_text.WORKBOOK_HANDING_IN]
        for each in self._exercises:
            heading = given_text.workbook_heading(each.title, each.id, each.level)
            texts += [heading, each.statement, each.questions_markdown()]
        return {paragraph for text in texts for paragraph in given_text.paragraphs(text)}

    @cached_property
    def stub_prose(self) -> set[str]:
        """The comments and docstrings of the stubs, each with plain spacing."""
        blocks = (block for stubs in self.stubs.values() for block in script_blocks(stubs.get(".py", "")))
        return {" ".join(block.text.split()) for block in blocks if block.kind != "code"}

    def is_own_file(self, name: str) -> bool:
        """Whether a file is named as one of an exercise's own, however it is spelt."""
        read = self.name(name)
        return read.is_an_id and bool(read.suffix or (read.exercise in self.sheets and name.lower().endswith(".md")))

    def is_own_folder(self, name: str) -> bool:
        """Whether a folder is named as one of the course's packages, or as the `src` that may hold it."""
        return any(name in (*each.files.names, SOURCE_FOLDER) for each in self.packages)

    def handout_names(self, names: set[str]) -> set[str]:
        """Those of a student's files that came with the workspace or from a tool, and so are no answer."""
        known = {name for name in names if name in self._given or _HANDOUT_FILE.fullmatch(name.lower())}
        known = {name for name in known if self.name(name).closeness < Closeness.EXACT}
        if ORIGIN_FILE in names or "eigengrade.py" in names:
            return known
        # Away from a workspace, they may be the work itself.
        return set() if known == names else {name for name in known if name.lower() not in _ALSO_USED_BY_STUDENTS}

    def is_taken(self, module: str) -> bool:
        """Whether a student's module of this name would stand in for one of Python's or the course's."""
        return module in self.reserved or module in sys.stdlib_module_names

    def name(self, name: str) -> FileName:
        """Read a file's name, such as `Power-PCA (1).py.txt`."""
        if name not in self._names:
            self._names[name] = self._read_name(name)
        return self._names[name]

    def resembling(self, text: str, suffix: str) -> list[str]:
        """The exercises with a stub of this kind that the text resembles."""
        if suffix not in TYPED_SUFFIXES:
            return []
        resembles = KINDS[suffix].resembles
        return [
            exercise for exercise, stubs in self.stubs.items() if suffix in stubs and resembles(text, stubs[suffix])
        ]

    def typed_in(self, text: str) -> tuple[str, ...]:
        """The exercises for which a text seems to hold typed answers, or at least one proof."""
        proved = (each for each, names in self.proofs.items() if names & proof_names(text, self.stubs[each][".proof"]))
        answered = (each for suffix in TYPED_SUFFIXES if suffix != ".proof" for each in self.resembling(text, suffix))
        return (*answered, *proved)

    def _read_name(self, name: str) -> FileName:
        stem, extensions = _EXTENSIONS.split(name[-255:].lower().strip(), maxsplit=1)[:2]
        known = [_SPELLINGS[each] for each in re.findall(r"\.\w+", extensions) if each in _SPELLINGS]
        may_be_text = extensions.endswith(".txt") or "." not in name or _RENAMED.search(name)
        suffix = known[-1] if known else ".txt" if may_be_text else ""
        if (exact := name.removesuffix(suffix)) in self.stubs:
            return FileName(suffix, exact, Closeness.EXACT, 0, squash(exact))
        copy = 0
        while squash(stem) not in self._by_key and (mark := _COPY.search(stem)):
            copy = copy or int(re.sub(r"\D", "", mark[0])[:6] or 1)
            stem = stem[: mark.start()] + stem[mark.end() :]
        if (key := squash(stem)) in self._by_key:
            return FileName(suffix, self._by_key[key], Closeness.RESPELT, copy, key)
        within = self._named_within(words(stem))
        return FileName(suffix, within, Closeness.AMONG_WORDS if within else Closeness.NONE, copy, key)

    def _named_within(self, parts: list[str]) -> str:
        """The exercise whose id is the longest run of these words."""
        runs = ("".join(parts[start : start + size]) for start in range(len(parts)) for size in range(1, 7))
        return self._by_key.get(max((run for run in runs if run in self._by_key), key=len, default=""), "")


def _packages(course: Course) -> "list[GivenPackage]":
    sharing: dict[PackageFiles, list[Exercise]] = defaultdict(list)
    for exercise in course.exercises.values():
        if files := exercise.package_files():
            sharing[files].append(exercise)
    if not sharing:
        return []
    from grader.submissions.matching.package_copies import GivenPackage

    return [GivenPackage(files, exercises) for files, exercises in sharing.items()]


def _stub_texts(exercise: Exercise) -> dict[str, str]:
    checked = {suffix: path for suffix, path in exercise.stubs().items() if suffix in CHECKED_SUFFIXES}
    texts = {suffix: decode(path.read_bytes()) for suffix, path in checked.items()}
    if exercise.notebook:
        texts[".py"] = solutions.stub(exercise)[".py"].text
    if exercise.theorems:
        texts.setdefault(".proof", "".join(f"proof {name}\n" for name in exercise.theorems))
    return texts

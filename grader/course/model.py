"""A course and its exercises, as typed objects."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from grader.course.package_files import PackageFiles, find_package
from grader.course.schedule import Assignment
from grader.formats.kinds import CHECKED_SUFFIXES, NOTEBOOK, SUFFIXES
from grader.formats.packages import is_package_path
from grader.maths.spec import FactSpec, TheoremSpec
from grader.record import RubricItem, points
from grader.text import decode, squash

if TYPE_CHECKING:
    from grader.formats.written import Sheet

PUBLIC_CHECKS = "test_public.py"
HIDDEN_CHECKS = "test_hidden.py"
PERSONAL = "personal.py"  # its `statement(rng)` words the inputs that follow from a student's name
BASELINE = "baseline.bin"  # in a handout: what the reference and the known mistakes do on the public checks
TESTED_MODULES = "modules.txt"  # in a handout: the given modules of a package that any of the checks import
WORKED = "worked.md"  # beside the reference: the worked solution
HANDOUT_COURSE = ".eigengrade"  # the folder of a workspace that holds the public half of the course
# A reference's typed answers can't follow a course's key, which `init` renews, so they are judged under this one.
REFERENCE_KEY = "eigengrade"
WHOLE_EXERCISE = ""  # in place of the name of a part
LARGE_LIBRARIES = ("scipy", "sklearn", "matplotlib", "pandas")  # each takes a good part of a second to import
DEFAULT_LIBRARIES = ("numpy", *LARGE_LIBRARIES)

Level = Literal["easy", "medium", "hard", "expert", "enterprise"]
Text = Annotated[str, Meta(min_length=1)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What student code may use: CPU time for each test case, and memory above the size at its start."""

    seconds: Annotated[float, Meta(gt=0, le=3600)] = 5
    memory_mb: Annotated[int, Meta(ge=64)] = 1024


class Question(Struct, forbid_unknown_fields=True):
    """A question that is answered in words, and marked by a person."""

    prompt: Text
    rubric: dict[str, RubricItem]

    def __post_init__(self) -> None:
        if not self.points:
            raise ValueError("a question needs a rubric with points, each item as `NAME: {points: 2, text: …}`.")

    @property
    def points(self) -> float:
        """What it is worth: the rubric's total."""
        return points(sum(item.points for item in self.rubric.values()))


class ExerciseSpec(Struct, forbid_unknown_fields=True):
    """The keys of `exercise.yaml`."""

    title: Text
    level: Level = "easy"
    statement: str = ""
    hints: list[str] | dict[str, list[str]] = []  # for the whole exercise, or for each of its parts
    package: str | list[str] = []  # the folders or modules that students work in, if that is not `<id>.py`
    notebook: bool = False  # students work in `<id>.ipynb`, which has their code and their written answers
    limits: Limits = Limits()
    forbidden: dict[str, list[str]] = {}  # a graded function, or "*", to dotted names and groups
    files: list[str] = []  # public data files, which student code finds in its working folder
    theorems: dict[str, TheoremSpec] = {}
    facts: dict[str, FactSpec] = {}
    questions: dict[str, Question] = {}

    def __post_init__(self) -> None:
        if self.notebook and self.package:
            raise ValueError("an exercise is a `notebook` or a `package`. Leave out one of the two.")
        seen: dict[str, str] = {}
        for name in self.questions:
            if not re.fullmatch(r"[^\W\d_](?:[ _-]?[^\W_]){0,39}", name):
                raise ValueError(
                    f"the question `{name}` needs a short name that can be a heading, such as `why` or `q1`: "
                    "a letter, then letters, digits, single spaces, `_` or `-`. Its wording goes under `prompt`."
                )
            if (other := seen.setdefault(squash(name), name)) != name:
                raise ValueError(f"the questions `{other}` and `{name}` would have the same heading. Rename one.")


class CourseSpec(Struct, forbid_unknown_fields=True):
    """The keys of `course.yaml`. A handout's copy has no seed."""

    title: Text
    seed: str = ""
    key: str = ""  # public: names the course, and decides personal inputs
    order: list[str] = []
    libraries: list[str] = field(default_factory=lambda: list(DEFAULT_LIBRARIES))
    assignments: dict[str, Assignment] = {}
    # Who marks a proof that reaches its goal with no false line, but that the checker can't verify.
    unverified_proofs: Literal["human", "checker"] = "human"


class Exercise(ExerciseSpec, kw_only=True, dict=True):
    """An exercise, with the places of its files."""

    id: str
    folder: Path
    solution_folder: Path  # doesn't exist in a handout

    @property
    def has_sheet(self) -> bool:
        """Whether students answer questions in `<id>.md`."""
        return bool(self.questions) and not self.notebook

    @property
    def is_personal(self) -> bool:
        """Whether each student has inputs of their own, which follow from their name."""
        return (self.folder / PERSONAL).is_file()

    def hints_by_part(self) -> dict[str, list[str]]:
        """The hints of each part that has any. A plain list belongs to `WHOLE_EXERCISE`."""
        by_part = self.hints if isinstance(self.hints, dict) else {WHOLE_EXERCISE: self.hints}
        return {part: hints for part, hints in by_part.items() if hints}

    def import_names(self) -> list[str]:
        """The top-level names under which the checks import the student's code."""
        return ([self.package] if isinstance(self.package, str) else self.package) or [self.id]

    def package_files(self) -> PackageFiles | None:
        """Where its package lies, if it is one."""
        return self._package_files

    @cached_property
    def _package_files(self) -> PackageFiles | None:
        return find_package(self.import_names(), self.folder, self.solution_folder) if self.package else None

    def imports_of_checks(self, *, hidden: bool) -> list[str]:
        """What its checks import from its package, in order, each as `module.name`."""
        if not (files := self.package_files()):
            return []
        folders, listed = [self.folder, self.folder.parent], self.folder / TESTED_MODULES
        checks = [*(each / "conftest.py" for each in reversed(folders)), self.folder / PUBLIC_CHECKS]
        checks += [self.folder / HIDDEN_CHECKS] if hidden else []
        is_listed = hidden and self.folder.parents[1].name == HANDOUT_COURSE and listed.is_file()
        return files.imported_by(checks, folders) + (decode(listed.read_bytes()).split() if is_listed else [])

    def stubs(self) -> dict[str, Path]:
        """The files that a student fills in, by suffix. A package's are not among them."""
        return self._named_files(self.folder, SUFFIXES if self.has_sheet else CHECKED_SUFFIXES)

    def file_names(self) -> list[str]:
        """The names of the files to hand in. Theorems and questions ask for a file even if it has no stub."""
        suffixes = {*self.stubs(), *([".proof"] if self.theorems else []), *([".md"] if self.has_sheet else [])}
        package = files.shown_names() if (files := self.package_files()) else []
        return [*package, *(self.file_name(suffix) for suffix in SUFFIXES if suffix in suffixes)]

    def file_name(self, key: str) -> str:
        """What a workspace calls one of a piece of work's files, given its suffix or its path in the package."""
        if self.notebook and key == ".py":
            return self.id + NOTEBOOK
        files = self.package_files() if is_package_path(key) else None
        return files.prefix + key if files else self.id + key

    def reference(self) -> dict[str, Path]:
        """The reference solution's files, by suffix."""
        return self._named_files(self.solution_folder, CHECKED_SUFFIXES)

    def sheet(self) -> "Sheet":
        """The written questions as a student gets them. Their stub is the author's, or is made from the prompts."""
        from grader.formats.written import Sheet, stub_text

        prompts = {name: question.prompt for name, question in self.questions.items()}
        own = self._named_files(self.folder, [".md"]).get(".md")
        return Sheet(prompts, decode(own.read_bytes()) if own else stub_text(prompts))

    def questions_markdown(self) -> str:
        """The written questions with their points, to follow the statement."""
        from grader.formats.given_text import questions_markdown

        if not self.has_sheet:
            return ""
        questions = self.questions.items()
        prompts = {name: each.prompt for name, each in questions}
        return questions_markdown(prompts, {name: each.points for name, each in questions})

    def _named_files(self, folder: Path, suffixes: Iterable[str]) -> dict[str, Path]:
        suffixes = (suffix for suffix in suffixes if not (self.package and suffix == ".py"))
        return {suffix: path for suffix in suffixes if (path := folder / self.file_name(suffix)).is_file()}


class Course(CourseSpec, kw_only=True):
    """A folder with `exercises/` and `solutions/`, or the public half of one in a workspace."""

    root: Path
    exercises: dict[str, Exercise]  # in teaching order

    @property
    def is_handout(self) -> bool:
        """Whether it is only the public half."""
        return self.root.name == HANDOUT_COURSE

    def title_of(self, assignment: str) -> str:
        """What an assignment is called: its title, or else its name."""
        return self.assignments[assignment].title or assignment

    def sharing_a_package_with(self, exercise: Exercise) -> list[Exercise]:
        """The other exercises that test the same package. No two packages of a course have a name in common."""
        others = (each for each in self.exercises.values() if exercise.package and each.id != exercise.id)
        return [each for each in others if set(each.import_names()) == set(exercise.import_names())]

    def without_markers(self) -> "Course":
        """The course for a platform that can't send a proof to a marker, so that the checker's score stands."""
        return replace(self, unverified_proofs="checker")


class Selection(Struct):
    """The exercises that a command works on."""

    course: Course
    exercises: list[Exercise]
    assignment: str = ""
    explicit: bool = False  # the user chose them, if only by --all

    @property
    def assignment_title(self) -> str:
        """What its assignment is called, if it has one."""
        return self.assignment and self.course.title_of(self.assignment)

    def points(self, exercise_id: str) -> float | None:
        """What the assignment rescales an exercise to, if it does."""
        return self.course.assignments[self.assignment].points.get(exercise_id) if self.assignment else None

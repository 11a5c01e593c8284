"""Has the code or the course changed? The digests that tell, for every cache and every reused result.

| What changed          | Ask                                  |
|-----------------------|--------------------------------------|
| Eigengrade's own code | `code_digest`                        |
| Python or a library   | `versions`                           |
| an exercise's checks  | `checks_digest`                      |
| anything but the work | `exercise_digests`                   |

They follow content and never a file's time, so they survive a copy. Output folders store them: a change in how one is
made would be reported to teachers as a change in their course.
"""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

import grader
from grader.course import pictures
from grader.course.model import DEFAULT_LIBRARIES, WORKED, Course, Exercise, Selection
from grader.files import files_under
from grader.sandbox import top_module

Digests = dict[str, str]  # by what was digested: checks, reference, seed, versions, sandbox

_PACKAGE = Path(grader.__file__).parent
# Folders of the package on which no result depends: the site, and what the wheel carries inside it.
NOT_ENGINE = ("builtin", "docs", "reports", "site")
_ENCODER = msgspec.json.Encoder(enc_hook=str)
_DISTRIBUTIONS = {"sklearn": "scikit_learn", "yaml": "pyyaml"}
_WORDING = {"statement", "hints", "level", "folder", "solution_folder"}  # of an exercise; no mark depends on these


def digest(value: object) -> str:
    """Digest bytes, or anything that JSON can hold."""
    return hashlib.sha256(value if isinstance(value, bytes) else _ENCODER.encode(value)).hexdigest()[:24]


def files_digest(root: Path, paths: Iterable[Path]) -> str:
    """Digest the files' content and their names under `root`, so that a moved or copied folder digests the same."""
    start = len(root.parts)
    return digest([(path.parts[start:], digest(path.read_bytes())) for path in paths])


@functools.cache
def code_digest(folder: str = "") -> str:
    """Digest the engine's source, subpackages included.

    Name a `folder` of the package only where a command's start can't wait, and nothing outside it can matter.
    """
    total = hashlib.sha256()
    for path in files_under(_PACKAGE / folder, skip=NOT_ENGINE):
        with open(path, "rb", buffering=0) as file:  # twice as fast as `files_digest`, and `check` waits for this
            total.update(b"%s\0%s\0" % (os.fsencode(path.name), file.read()))
    return total.hexdigest()[:12]


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """Return the versions of Python, Eigengrade and the libraries, none of which is imported for this."""
    names = sorted({*DEFAULT_LIBRARIES, "pytest", *map(top_module, libraries)})
    return {
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "eigengrade": f"{grader.__version__}+{code_digest()}",  # a checkout changes between releases
        **{name: _library_version(name) for name in names},
    }


def checks_digest(course: Course, exercise: Exercise) -> str:
    """Digest an exercise's checks, settings and data, with the course's shared files."""
    return _checks_digest(course, exercise, _shared_digest(course))


def exercise_digests(selection: Selection, *, sandboxed: bool) -> dict[str, Digests]:
    """Digest all that a result depends on apart from the work, for each exercise."""
    course = selection.course
    shared = _shared_digest(course)
    common = {
        "seed": digest([course.seed, course.key]),
        "versions": digest(versions(course.libraries)),
        "sandbox": "on" if sandboxed else "off",
    }
    return {
        exercise.id: {
            "checks": _checks_digest(course, exercise, shared),
            "reference": files_digest(course.root, _reference_files(exercise)),
            **common,
        }
        for exercise in selection.exercises
    }


def _shared_digest(course: Course) -> str:
    """Digest what any exercise's checks may use: modules and data that belong to no one exercise."""
    paths = [
        *course.root.glob("conftest.py"),
        *files_under(course.root / "exercises", skip=["course.yaml", *course.exercises]),
        *files_under(course.root / "solutions", skip=course.exercises),
    ]
    packages = {files for each in course.exercises.values() if (files := each.package_files())}
    references = {path for each in packages for path in each.modules_in(each.solution_root).values()}
    return files_digest(course.root, [path for path in paths if path not in references])


def _checks_digest(course: Course, exercise: Exercise, shared: str) -> str:
    spec = {key: value for key, value in msgspec.structs.asdict(exercise).items() if key not in _WORDING}
    # Left out where they do nothing, so that an earlier version's digests still hold.
    del spec["questions"]
    for key in ("package", "notebook"):
        if not spec[key]:
            del spec[key]
    if exercise.questions:
        spec["questions"] = {name: (each.prompt, each.points) for name, each in exercise.questions.items()}
    if exercise.theorems and course.unverified_proofs == "checker":
        spec["unverified_proofs"] = course.unverified_proofs
    code = b"".join(path.read_bytes() for path in files_under(exercise.folder) if path.suffix == ".py")
    paths = _check_files(exercise, code)
    for other in course.exercises.values():
        if other is not exercise and other.id.encode() in code:  # it may use that exercise's helpers or data
            paths += [*_check_files(other, code), *_reference_files(other)]
    return digest([shared, course.libraries, digest([spec, files_digest(course.root, paths)])])


def _check_files(exercise: Exercise, code: bytes) -> list[Path]:
    """An exercise's files, less the statement's pictures. One stays if it is data, or if `code` names its suffix."""
    data = {exercise.folder / name for name in exercise.files}
    wording = {path for path in pictures.named_files(exercise) - data if path.suffix.encode() not in code}
    return [path for path in files_under(exercise.folder, skip=["exercise.yaml"]) if path not in wording]


def _reference_files(exercise: Exercise) -> Iterator[Path]:
    yield from files_under(exercise.solution_folder, skip=["alternatives", "equivalent.yaml", WORKED])
    if (package := exercise.package_files()) and not package.solution_root.is_relative_to(exercise.solution_folder):
        yield from package.modules_in(package.solution_root).values()


def _library_version(name: str) -> str:
    spec = importlib.util.find_spec(name)
    if spec is None or not spec.origin or name in sys.stdlib_module_names:
        return ""
    file = Path(spec.origin)
    site = file.parents[1] if spec.submodule_search_locations else file.parent
    if version := _installed(site).get(_DISTRIBUTIONS.get(name, name.lower())):
        return version
    from importlib import metadata  # slow, so only for a library whose distribution has another name

    return " ".join(metadata.version(each) for each in metadata.packages_distributions().get(name, []))


@functools.cache
def _installed(site: Path) -> dict[str, str]:
    found = (name.removesuffix(".dist-info").partition("-") for name in os.listdir(site) if name.endswith(".dist-info"))
    return {name.lower(): version for name, _, version in found}

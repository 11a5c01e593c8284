"""Fingerprints of all that a mark depends on, so that a result is reused only when none of it has changed."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

import grader
from grader.course.model import DEFAULT_LIBRARIES, Course, Exercise, Selection
from grader.sandbox import top_module
from grader.submissions.submission import Work

Digests = dict[str, str]  # by what was digested: checks, reference, seed, versions, sandbox

_ENCODER = msgspec.json.Encoder(enc_hook=str)
_DISTRIBUTIONS = {"sklearn": "scikit_learn", "yaml": "pyyaml"}
_WORDING = {"statement", "hints", "level", "folder", "solution_folder"}  # of an exercise; no mark depends on these


def digest(value: object) -> str:
    """Fingerprint bytes, or anything that JSON can hold."""
    return hashlib.sha256(value if isinstance(value, bytes) else _ENCODER.encode(value)).hexdigest()[:24]


def work_digest(work: Work) -> str:
    """Of the text that is graded, whatever its files are called."""
    return digest(sorted((key, source.text) for key, source in (work.files | work.helpers).items()))


def exercise_digests(selection: Selection, *, sandboxed: bool) -> dict[str, Digests]:
    course = selection.course
    shared = files_digest(course.root, shared_files(course))
    common = {
        "seed": digest([course.seed, course.key]),
        "versions": digest(versions(course.libraries)),
        "sandbox": "on" if sandboxed else "off",
    }
    return {
        exercise.id: {
            "checks": digest([shared, course.libraries, _checks_digest(course, exercise)]),
            "reference": files_digest(course.root, _reference_files(exercise)),
            **common,
        }
        for exercise in selection.exercises
    }


def versions(libraries: Iterable[str]) -> dict[str, str]:
    """Of Python, the engine and the libraries, none of which is imported for this."""
    names = sorted({*DEFAULT_LIBRARIES, "pytest", *map(top_module, libraries)})
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return {"python": python, "eigengrade": engine_version(), **{name: _library_version(name) for name in names}}


@functools.cache
def engine_version() -> str:
    """The release with a digest of its source, since a checkout changes between releases."""
    package = Path(grader.__file__).parent
    sources = files_under(package, skip=["builtin", "docs", "reports"])
    return f"{grader.__version__}+{files_digest(package, sources)[:12]}"


def files_digest(root: Path, paths: Iterable[Path]) -> str:
    """Of the files' content and their names under `root`, so that a moved or copied folder digests the same."""
    start = len(root.parts)
    return digest([(path.parts[start:], digest(path.read_bytes())) for path in paths])


def files_under(folder: Path, skip: Iterable[str] = ()) -> Iterator[Path]:
    """A folder's files in a fixed order, without caches, hidden files and the top-level names in `skip`."""
    if not folder.is_dir():
        return
    left_out = {"__pycache__", *skip}
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in left_out:
            continue
        if entry.is_dir():
            yield from files_under(folder / entry.name)
        elif entry.is_file():
            yield folder / entry.name


def shared_files(course: Course) -> list[Path]:
    """What any exercise's checks may use: modules and data that belong to no one exercise."""
    return [
        *course.root.glob("conftest.py"),
        *files_under(course.root / "exercises", skip=["course.yaml", *course.exercises]),
        *files_under(course.root / "solutions", skip=course.exercises),
    ]


def _checks_digest(course: Course, exercise: Exercise) -> str:
    spec = {key: value for key, value in msgspec.structs.asdict(exercise).items() if key not in _WORDING}
    paths = list(files_under(exercise.folder, skip=["exercise.yaml"]))
    code = b"".join(path.read_bytes() for path in paths if path.suffix == ".py")
    for other in course.exercises.values():
        if other is not exercise and other.id.encode() in code:  # it may borrow that exercise's helpers or data
            paths += [*files_under(other.folder, skip=["exercise.yaml"]), *_reference_files(other)]
    return digest([spec, files_digest(course.root, paths)])


def _reference_files(exercise: Exercise) -> Iterator[Path]:
    return files_under(exercise.solution_folder, skip=["alternatives", "equivalent.yaml"])


def _library_version(name: str) -> str:
    spec = importlib.util.find_spec(name)
    if spec is None or not spec.origin or name in sys.stdlib_module_names:
        return ""
    origin = Path(spec.origin)
    site = origin.parents[1] if spec.submodule_search_locations else origin.parent
    if version := _installed(site).get(_DISTRIBUTIONS.get(name, name.lower())):
        return version
    from importlib import metadata  # slow, so only for a library whose distribution has another name

    return " ".join(metadata.version(each) for each in metadata.packages_distributions().get(name, []))


@functools.cache
def _installed(site: Path) -> dict[str, str]:
    found = (name.removesuffix(".dist-info").partition("-") for name in os.listdir(site) if name.endswith(".dist-info"))
    return {name.lower(): version for name, _, version in found}

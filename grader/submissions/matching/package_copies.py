"""Find the copies of a package among a student's files, wherever they lie and whatever their folders are called."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from grader.course.model import Exercise
from grader.course.package_files import SOURCE_FOLDER, PackageFiles
from grader.formats.packages import INIT, ImportGraph, is_importable, module_name
from grader.formats.python_source import scan
from grader.formats.variables import variables
from grader.record import Source
from grader.submissions.matching.documents import Document
from grader.text import decode, squash

_TEST = re.compile(r"(?:^|/)(?:tests?/|(?:test_[^/]*|[^/]*_test|tests?|conftest)\.py$)")
_BESIDE_THE_CODE = re.compile(r"(?:^|/)(?:build|dist|docs?|htmlcov|tests?)/")


class GivenPackage:
    """A package as students get it, with the exercises that test it."""

    def __init__(self, files: PackageFiles, exercises: list[Exercise]) -> None:
        self.files = files
        self.exercises = exercises
        paths = files.stubs()
        self.stubs = {key: Source(files.prefix + key, decode(path.read_bytes())) for key, path in paths.items()}
        self.graph = ImportGraph(self.stubs)
        first, *more = files.names
        # A package that is one folder may be renamed, or be handed in without it.
        self.folder = "" if more or f"{first}.py" in paths else f"{first}/"
        self._names: dict[str, set[str]] = {}

    @cached_property
    def wanted(self) -> dict[str, list[str]]:
        """What each exercise's checks import."""
        return {each.id: each.imports_of_checks(hidden=True) for each in self.exercises}

    @cached_property
    def data(self) -> set[str]:
        """The names of the data files that the course gives its code, without their folders."""
        paths = [*self.files.data(), *(name for each in self.exercises for name in each.files)]
        return set(map(posixpath.basename, paths))

    def names_in(self, key: str) -> set[str]:
        """The functions, classes and blank variables of one of its files."""
        if key not in self._names:
            text = self.stubs[key].text
            self._names[key] = {each.name for each in scan(text).definitions} | variables(text).blank
        return self._names[key]

    def resembles(self, key: str, document: Document) -> bool:
        """Whether a text defines anything that one of its files does."""
        code = scan(document.source.text)
        return not self.names_in(key).isdisjoint([*(each.name for each in code.definitions), *code.assigned])

    def in_use(self, files: dict[str, list[Document]]) -> set[str]:
        """The paths of those files that were given, or that a given file or a check can lead to."""
        if self.stubs.keys() >= files.keys():
            return set(files)
        graph = ImportGraph({key: every[0].source for key, every in files.items()}, self.graph)
        wanted = {name for names in self.wanted.values() for name in names}
        return {each.path for each in graph.reached([*self.graph.modules, *wanted]).values()}

    def is_changed(self, key: str, document: Document) -> bool:
        """Whether a text is more than this file as it was given."""
        return key not in self.stubs or document.source.text.strip() != self.stubs[key].text.strip()


class Copy(Struct, eq=False):
    """A folder that holds the package, or a part of it."""

    folder: str  # with its last slash; what stands for `GivenPackage.folder`
    is_named: bool  # as the package is, so that all in it belongs to the package
    files: dict[str, list[Document]]  # by their paths in the package; a notebook may write a file that is there too
    beside: dict[str, Document] = {}  # the other modules that its code could import, by path

    @property
    def label(self) -> str:
        """How a message names it."""
        return self.folder or "the top folder"


def is_test(path: str) -> bool:
    """Whether a file is named as a test, or lies among tests."""
    return _TEST.search(path) is not None


def is_beside_the_code(path: str) -> bool:
    """Whether a path leads through a folder that projects keep for tests, documents or what a build leaves."""
    return _BESIDE_THE_CODE.search(path) is not None


def find_copies(package: GivenPackage, documents: list[Document]) -> list[Copy]:
    """Each folder that has the package's files. Failing those, any that only has its name."""
    scripts = [each for each in documents if each.path.endswith(".py")]
    named: set[str] = set()
    with_modules: set[str] = set()
    with_init: set[str] = set()
    for document in scripts:
        parts = document.path.split("/")
        for start in range(len(parts)):
            folder, key = "".join(f"{part}/" for part in parts[:start]), package.folder + "/".join(parts[start:])
            is_named = _is_named(package, folder, key)
            if is_named and not is_test(key):
                named.add(folder)
            if key in package.stubs and key.endswith(INIT) and is_named:
                with_init.add(folder)
            elif key in package.stubs and (is_named or package.resembles(key, document)):
                with_modules.add(folder)
    # Inside a copy, a file that has another's name is one more module.
    whole = tuple(named & (with_modules | with_init)) if package.folder else ()
    with_modules = {each for each in with_modules if each in named or not each.startswith(whole)}
    folders = with_modules or with_init or {each for each in named if not _has_inner(each, named)}
    return [copy_in(each, package, scripts, is_named=each in named) for each in sorted(folders)[:100]]


def copy_in(folder: str, package: GivenPackage, documents: list[Document], *, is_named: bool) -> Copy:
    """The copy in a folder. One of another name may hold other work too, so there only what is imported counts."""
    files: dict[str, list[Document]] = defaultdict(list)
    copy = Copy(folder, is_named, {})
    root = folder.removesuffix("/").rpartition("/")[0] + "/" if is_named and package.folder else folder
    root = root.removeprefix("/")
    for each in documents:
        key, path = package.folder + each.path.removeprefix(folder), each.path.removeprefix(root)
        if each.path.startswith(folder) and is_importable(key) and package.files.has(module_name(key)):
            files[key].append(each)
        if each.path.startswith(root) and is_importable(path) and not package.files.has(module_name(path)):
            copy.beside.setdefault(path, each)
    unsure = {key for key in files if key not in package.stubs and (is_test(key) or not is_named)}
    if unsure:
        unsure -= package.in_use(files)
    copy.files = {key: each for key, each in files.items() if key not in unsure}
    return copy


def _is_named(package: GivenPackage, folder: str, key: str) -> bool:
    if package.folder:
        return squash(posixpath.basename(folder.removesuffix("/"))) == squash(package.folder)
    return package.files.has(module_name(key))


def _has_inner(folder: str, folders: set[str]) -> bool:
    """Whether it is only the repository, which often has its package's name."""
    name = posixpath.basename(folder.removesuffix("/"))
    return not folders.isdisjoint((f"{folder}{name}/", f"{folder}{SOURCE_FOLDER}/{name}/"))

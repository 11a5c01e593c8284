"""Tell a project's code from its tests, and find what each test file needs."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from grader.course.loading import is_free_name
from grader.course.package_files import SOURCE_FOLDER
from grader.errors import UserError
from grader.files import is_portable
from grader.formats.coding import declared_text
from grader.formats.packages import (
    INIT,
    ImportGraph,
    is_importable,
    module_name,
    modules_of,
    plugin_imports,
)
from grader.formats.python_source import Import, scan
from grader.record import Source
from grader.submissions.matching.package_copies import is_test
from grader.submissions.sources.entries import MB, UnreadableFile
from grader.submissions.sources.files import GatheredFiles, SubmissionTooLarge, opened
from grader.submissions.students import named_entry
from grader.text import decode

MAX_FILE = 50 * MB
_TEST_FILE = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests?)\.py$")
_HAS_TESTS = re.compile(r"^\s*(?:async +)?def +test|^class +\w*Test", re.MULTILINE)
_IMPORT_BY_NAME = re.compile(r"""\b(?:importorskip|import_module|__import__)\(f?["'](\w+(?:\.\w+)*)""")


def folders_of(path: str) -> list[str]:
    """The folders that a file lies in, from the project's own down, each with its last slash."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]


class Project:
    """A folder or zip with code and tests. Paths are within it."""

    def __init__(self, path: Path) -> None:
        try:
            self._gathered = GatheredFiles(opened(named_entry(path)))
        except UnreadableFile as error:
            raise UserError(f"{path} {error}.") from None
        except SubmissionTooLarge as error:
            raise UserError(f"{path} is too large. {error}") from None
        found = {name: entry for name, entry in self._gathered.found if entry.read and ".zip/" not in name}
        tops = {name.partition("/")[0] for name in found}
        wrapper = f"{tops.pop()}/" if len(tops) == 1 and path.is_file() else ""
        self._entries = {name.removeprefix(wrapper): entry for name, entry in found.items()}
        self.oddly_named = [name for name in self._entries if not is_portable(name)]
        self.paths = [name for name in self._entries if is_portable(name) and not name.startswith(("build/", "dist/"))]
        self.texts = {name: self._text(name) for name in self.paths if name.endswith(".py")}
        tests = [name for name in self.texts if _TEST_FILE.search(name) and _HAS_TESTS.search(self.texts[name])]
        self.prefix = f"{SOURCE_FOLDER}/" if any(each.startswith(f"{SOURCE_FOLDER}/") for each in self.texts) else ""
        if any(each.module.partition(".")[0] == SOURCE_FOLDER for name in tests for each in self._imports(name)):
            self.prefix = ""  # it is a package like any other
        self._named_as_tests = self._code_named_as_tests(tests)
        self.test_files = [name for name in tests if self.is_test(name)]
        self._code = self._graph(name for name in self.texts if not self.is_test(name))
        self._tops = {name.partition(".")[0] for name in self._code.modules}

    def is_test(self, name: str) -> bool:
        """Whether a file is a test, or something that only tests use."""
        return is_test(name) and name not in self._named_as_tests

    def read(self, name: str) -> bytes:
        """A file's content."""
        try:
            return self._gathered.read(self._entries[name], MAX_FILE)
        except UnreadableFile as error:
            raise UserError(f"{name} {error}.") from None
        except SubmissionTooLarge as error:
            raise UserError(str(error)) from None

    def package_of(self, name: str) -> str:
        """The dotted name of the folder that a file lies in, from which its relative imports start."""
        return posixpath.dirname(name.removeprefix(self.prefix)).replace("/", ".")

    def conftests(self, test_file: str) -> list[str]:
        """Those that pytest would load for a test file, the outermost first."""
        return [name for folder in folders_of(test_file) if (name := f"{folder}conftest.py") in self.texts]

    def has_module(self, module: str) -> bool:
        """Whether a dotted name is a file or folder of the project."""
        path = self.prefix + module.replace(".", "/")
        return f"{path}.py" in self.texts or any(each.startswith(f"{path}/") for each in self.texts)

    def helpers(self, test_file: str) -> dict[str, str]:
        """The modules among the tests that a test file imports, directly or not: each one's path by its dotted name."""
        found: dict[str, str] = {}
        waiting = [test_file, *self.conftests(test_file)]
        folders = [*reversed(folders_of(test_file)), self.prefix]
        for importer in waiting:  # grows as we go
            for module in self._modules_asked_for(importer):
                paths = (posixpath.join(each, module.replace(".", "/")) for each in folders)
                options = (path + ending for path in paths for ending in (f"/{INIT}", ".py"))
                name = next((each for each in options if each in self.texts), "")
                if name and self.is_test(name) and module not in found:
                    found[module] = name
                    waiting.append(name)
        return found

    def code_names(self, files: list[str]) -> set[str]:
        """The top-level packages and modules of the project's own that these files lead to."""
        asked = [module for name in files for module in self._modules_asked_for(name)]
        return {name.partition(".")[0] for name in self._code.asked_for(asked)} & self._tops

    def code_files(self, files: list[str]) -> list[str]:
        """The project's own modules that these files lead to."""
        asked = [module for name in files for module in self._modules_asked_for(name)]
        return [each.source.file for each in self._code.reached(asked).values()]

    def other_imports(self, names: set[str]) -> set[str]:
        """The top-level modules that the code under these names imports from elsewhere."""
        own = (each for name, each in self._code.modules.items() if name.partition(".")[0] in names)
        imported = {each.module.partition(".")[0] for module in own for each in scan(module.source.text).imports}
        return imported - self._tops - {"", "__main__"}

    def _code_named_as_tests(self, tests: list[str]) -> set[str]:
        """Modules such as `t_test.py`, outside the folders of tests: those that code imports, or that have no test."""
        outside = [name for name in self.texts if not is_test(f"{posixpath.dirname(name)}/")]
        # A script at the top, such as `run_all.py`, may import the tests.
        code = (name for name in outside if not is_test(name) and self.package_of(name))
        asked = {module for name in code for module in self._modules_asked_for(name)}
        imported = {name for name in outside if module_name(name.removeprefix(self.prefix)) in asked}
        return imported | {name for name in outside if name.endswith("_test.py") and name not in tests}

    def _graph(self, names: Iterable[str]) -> ImportGraph:
        keys = {name: name.removeprefix(self.prefix) for name in names if name.startswith(self.prefix)}
        importable = {name: key for name, key in keys.items() if is_importable(key)}
        own = {name: key for name, key in importable.items() if is_free_name(module_name(key).partition(".")[0])}
        return ImportGraph({key: Source(name, self.texts[name]) for name, key in own.items()})

    def _modules_asked_for(self, name: str) -> list[str]:
        return list(modules_of(self._imports(name), self.package_of(name)))

    def _imports(self, name: str) -> list[Import]:
        text = self.texts[name]
        return [*scan(text).imports, *plugin_imports(text), *map(Import, _IMPORT_BY_NAME.findall(text))]

    def _text(self, name: str) -> str:
        data = self.read(name)
        return declared_text(data) or decode(data)

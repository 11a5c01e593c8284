"""Where a course keeps the package that an exercise is about, and what the exercise's checks import from it."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from grader.files import files_under
from grader.formats.packages import COMPUTED_IMPORT, EVERYTHING, INIT, is_importable, plugin_imports, with_parents
from grader.formats.python_source import scan
from grader.text import decode

SOURCE_FOLDER = "src"
METADATA = ".dist-info"  # the suffix of a folder beside the package, for `importlib.metadata`
MAX_MODULES = 1000  # Python files in a package


class PackageFiles(Struct, frozen=True):
    """The folders and modules that students work in. Exercises that share them have equal ones."""

    names: tuple[str, ...]  # as they are imported
    stub_root: Path  # the folder that holds them
    solution_root: Path
    prefix: str  # where they lie in a student's repository: at its top, or in `src/`

    def stubs(self) -> dict[str, Path]:
        """The Python files that students get, by the path that imports follow, such as `shop/cart.py`."""
        return self.modules_in(self.stub_root)

    def reference(self) -> dict[str, Path]:
        """The reference's Python files. A file that is given complete needs no copy among the solutions."""
        return self.stubs() | self.modules_in(self.solution_root)

    def data(self) -> dict[str, Path]:
        """The stub's other files. Student code finds them beside its modules."""
        return {name: path for name, path in self.files_in(self.stub_root).items() if not name.endswith(".py")}

    def shown_names(self) -> list[str]:
        """What students are told to work in, such as `src/shop/`."""
        return [f"{self.prefix}{name}{'/' if (self.stub_root / name).is_dir() else '.py'}" for name in self.names]

    def has(self, module: str) -> bool:
        """Whether a dotted name lies in the package."""
        return module.partition(".")[0] in self.names

    def modules_in(self, root: Path) -> dict[str, Path]:
        """The package's Python files in some folder, by their paths in it."""
        return {name: path for name, path in self.files_in(root).items() if is_importable(name)}

    def files_in(self, root: Path) -> dict[str, Path]:
        """All the package's files in some folder, by their paths in it."""
        paths = [path for name in self.names for path in (*files_under(root / name), root / f"{name}.py")]
        paths += root.glob(f"*{METADATA}/METADATA")
        start = len(root.parts)
        return {"/".join(path.parts[start:]): path for path in paths if path.is_file()}

    def imported_by(self, checks: Iterable[Path], folders: list[Path]) -> list[str]:
        """What these files and their helpers in `folders` import from the package, in order, as `module.name`."""
        seen: set[Path] = set()
        in_a_string = re.compile(rf"""["']((?:{"|".join(self.names)})(?:\.\w+)*)["']""")

        def imports_of(path: Path) -> Iterator[str]:
            if path in seen or not path.is_file():
                return
            seen.add(path)
            text = decode(path.read_bytes())
            for each in [*scan(text).imports, *plugin_imports(text)]:
                if self.has(each.module):
                    yield from (f"{each.module}.{name}" for name in each.names or ["__name__"])
                    continue
                for folder in path.parents[each.level - 1 : each.level] if each.level else folders:
                    for name in (parent for dotted in each.dotted_names for parent in with_parents(dotted)):
                        helper = folder / name.replace(".", "/")
                        yield from imports_of(helper / INIT)
                        yield from imports_of(helper.with_name(f"{helper.name}.py"))
            for name in in_a_string.findall(text):  # as for `mock.patch` or `import_module`
                yield from with_parents(f"{name}.__name__")[1:]
            if COMPUTED_IMPORT.search(text):
                yield EVERYTHING

        return list(dict.fromkeys(name for path in checks for name in imports_of(path)))


def find_package(names: list[str], folder: Path, solution_folder: Path) -> PackageFiles | None:
    """Find an exercise's package: in its own folder or in `exercises/`, perhaps under `src/`.

    The reference has the same place under `solutions/`.
    """
    for home, solutions in ((folder, solution_folder), (folder.parent, solution_folder.parent)):
        for inner in ("", SOURCE_FOLDER):
            if all(_holds(home / inner, name) for name in names):
                return PackageFiles(tuple(sorted(names)), home / inner, solutions / inner, inner and f"{inner}/")
    return None


def _holds(root: Path, name: str) -> bool:
    """Whether a package or module lies here. A folder without code is only data of that name."""
    has_code = any(path.suffix == ".py" for path in files_under(root / name))
    return (has_code and not (root / name / "exercise.yaml").exists()) or (root / f"{name}.py").is_file()

"""Python files as the modules of a package: what each is called, and which of them some imports lead to."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from grader.formats.python_source import Import, scan
from grader.record import Source

INIT = "__init__.py"
EVERYTHING = "**"  # in place of an import whose module is only known when it runs
# A call that imports by a name which is computed.
COMPUTED_IMPORT = re.compile(
    r"""\b(?:import_module|__import__)\((?!["'][\w.]+["']\))|\b(?:iter_modules|walk_packages)\("""
)
_IMPORT_BY_CALL = re.compile(r"""\b(?:import_module|__import__)\(["']([\w.]+)["']\)""")
_PLUGINS = re.compile(r"""^pytest_plugins\b[^=\n]*=\s*([\[(][^\])]*|[^\n]*)""", re.MULTILINE)


class Module(Struct, frozen=True):
    """A Python file under the path by which it is imported, such as `shop/cart.py`."""

    path: str
    source: Source

    @property
    def is_folder(self) -> bool:
        """Whether it is a package's `__init__.py`."""
        return self.path.endswith(INIT)


def is_package_path(key: str) -> bool:
    """Whether a key of some work's files is a path in a package, and not a suffix."""
    return not key.startswith(".")


def package_part(files: Mapping[str, Source]) -> dict[str, Source]:
    """Those of some work's files that lie in a package."""
    return {key: source for key, source in files.items() if is_package_path(key)}


def is_importable(path: str) -> bool:
    """Whether an import statement could name this file."""
    return path.endswith(".py") and all(map(str.isidentifier, path.removesuffix(".py").split("/")))


def module_name(path: str) -> str:
    """`shop.cart` for `shop/cart.py`, and `shop` for `shop/__init__.py`."""
    return path.removesuffix(f"/{INIT}").removesuffix(".py").replace("/", ".")


def module_path(name: str, source: Source) -> str:
    """The path by which a module is imported."""
    return name.replace(".", "/") + (f"/{INIT}" if source.file.endswith(INIT) else ".py")


def with_parents(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c` for `a.b.c`."""
    parts = [part for part in name.split(".")[:30] if part]
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def absolute(module: str, package: str) -> str:
    """The module that an import means, which may be relative, if it stands in this package."""
    relative = module.lstrip(".")
    level = len(module) - len(relative)
    return f"{package.rsplit('.', level - 1)[0]}.{relative}".strip(".") if level else module


def imported_names(package: str, text: str) -> Iterator[str]:
    """Every module that the imports of some code in a package could load, with the packages above it."""
    return modules_of(scan(text).imports, package)


def modules_of(imports: Iterable[Import], package: str) -> Iterator[str]:
    """As `imported_names`, for imports that have been found already."""
    for each in imports:
        module = absolute(each.module, package)
        yield from with_parents(module)
        yield from (f"{module}.{name}".lstrip(".") for name in each.names)


def plugin_imports(text: str) -> list[Import]:
    """The modules that pytest imports for a file that names them in `pytest_plugins`."""
    return [Import(name) for names in _PLUGINS.findall(text) for name in re.findall(r"""["']([\w.]+)["']""", names)]


class ImportGraph:
    """Modules by their dotted names, and the imports among them. Each file is read when it is first reached."""

    def __init__(self, files: Mapping[str, Source], under: "ImportGraph | None" = None) -> None:
        """`files` are by path. They take the place of the same modules in the graph `under` them."""
        self._under = under
        folders_last = sorted(files, key=lambda path: path.endswith(INIT))  # as in Python, a folder wins
        self._own = {module_name(path): Module(path, files[path]) for path in folders_last}
        self.modules: dict[str, Module] = (under.modules if under else {}) | self._own
        self._imports: dict[str, list[str]] = {}

    def reached(self, names: Iterable[str]) -> dict[str, Module]:
        """The modules that importing these dotted names may run."""
        return {name: self.modules[name] for name in sorted(self.asked_for(names)) if name in self.modules}

    def asked_for(self, names: Iterable[str]) -> set[str]:
        """Every name that importing these may look for, whether or not it is a module here."""
        seen: set[str] = set()
        waiting = [each for name in names for each in with_parents(name)]
        while waiting:
            if (name := waiting.pop()) in seen:
                continue
            seen.add(name)
            if name in self.modules:
                waiting += self._imports_of(name)
            elif name == EVERYTHING:
                waiting += self.modules
            elif name.endswith(".*") and self._lists_its_modules(package := name.removesuffix(".*")):
                waiting += [each for each in self.modules if each.rpartition(".")[0] == package]
        return seen

    def _lists_its_modules(self, name: str) -> bool:
        module = self.modules.get(name)
        return module is not None and module.is_folder and "__all__" in module.source.text

    def _imports_of(self, name: str) -> list[str]:
        if self._under and name not in self._own:
            return self._under._imports_of(name)
        if name not in self._imports:
            module = self._own[name]
            text, package = module.source.text, name if module.is_folder else name.rpartition(".")[0]
            self._imports[name] = [
                *imported_names(package, text),
                *(each for called in _IMPORT_BY_CALL.findall(text) for each in with_parents(called)),
                *([EVERYTHING] if COMPUTED_IMPORT.search(text) else []),
            ]
        return self._imports[name]

"""Find the imports and helpers of a notebook that its tests use.

The checks get copies of their own, so that a student who redefines `assert_equal` or `np` changes no verdict.
"""

import ast
import importlib
import re
import symtable
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from grader.authoring.nbgrader.notebook import SourceCell
from grader.formats.cells import Role
from grader.formats.notebooks import cell_code
from grader.formats.python_source import UNPARSABLE, parsed_imports
from grader.sandbox import is_installed

_NOSE = re.compile(r"nose(?:\.tools)?$")
_OUR_NOSE = "grader.nose_tools"


def parsed(code: str) -> ast.Module:
    """Parse some code. What is not valid has no statements."""
    with suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
        return ast.parse(code)
    return ast.Module([], [])


def bound_in(code: str) -> list[str]:
    """The globals that some code sets or deletes."""
    with suppress(*UNPARSABLE), warnings.catch_warnings(action="ignore"):
        symbols = symtable.symtable(code, "", "exec").get_symbols()
        return [each.get_name() for each in symbols if each.is_assigned() or each.is_imported()]
    return []


def names_in(tree: ast.AST) -> set[str]:
    """The names that some code mentions."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


class Dependencies:
    """A notebook's imports and helpers. `modules` has the text of the assignment's own modules, by name."""

    def __init__(self, cells: Iterable[SourceCell], modules: Mapping[str, str]) -> None:
        self._modules = {name: parsed(text) for name, text in modules.items()}
        self._imports: list[ast.Import | ast.ImportFrom] = []
        self._helpers: dict[str, tuple[ast.stmt, str]] = {}
        self._bindings: Counter[str] = Counter()  # other than by an import
        for cell in (each for each in cells if each.given.is_code and each.given.role is not Role.TEST):
            self._add(cell)

    def _add(self, cell: SourceCell) -> None:
        code, given = cell_code(cell.solved), cell_code(cell.given.text)
        for node in parsed(code).body:
            text = ast.get_source_segment(code, node) or ""
            if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and text in given):
                self._imports.append(node)
                continue
            classes = self._classes_from(node)
            self._imports += classes.values()
            self._bindings.update(name for name in bound_in(text) if name not in classes)
            match node:
                case ast.FunctionDef(name, decorator_list=[]) if cell.given.role is not Role.ANSWER and text in given:
                    self._helpers[name] = node, text
                case ast.Assign([ast.Name(name)], ast.Call()) if "TestCase" in text and text in given:
                    self._helpers[name] = node, text

    def _classes_from(self, node: ast.stmt) -> dict[str, ast.ImportFrom]:
        """The library's classes that a solution imports. Its other imports may be answers that a student writes."""
        if not isinstance(node, ast.ImportFrom) or node.level or node.module in self._modules:
            return {}
        aliases = (each for each in node.names if each.name[0].isupper() and not each.asname)
        return {each.name: ast.ImportFrom(node.module, [each], 0, lineno=node.lineno) for each in aliases}

    def for_tests(self, tests: list[ast.Module], all_tests: list[ast.Module]) -> tuple[list[str], list[str]]:
        """The import statements and the definitions that these tests need."""
        kept = self._left_to_the_notebook(all_tests)
        trees: list[ast.AST] = list(tests)
        helpers: dict[str, str] = {}
        for tree in trees:  # grows as we go
            for name in sorted((names_in(tree) & self._helpers.keys()) - kept - helpers.keys()):
                node, helpers[name] = self._helpers[name]
                trees.append(node)
        wanted = set().union(*map(names_in, trees))
        imports = [each for node in self._imports for each in self.statements(node, wanted - self._bindings.keys())]
        # A test's `scipy.linalg` may rely on a cell's `from scipy.linalg import eig`.
        modules = (each.module for each in parsed_imports(self._imports) if "." in each.module and not each.level)
        libraries = wanted - self._bindings.keys() - {"nose"}
        imports += [f"import {module}" for module in modules if module.partition(".")[0] in libraries]
        if "display" in wanted - self._bindings.keys():
            imports = [*(each for each in imports if "IPython" not in each), "from builtins import print as display"]
        return list(dict.fromkeys(imports)), [helpers[name] for name in self._helpers if name in helpers]

    def statements(self, node: ast.Import | ast.ImportFrom, wanted: set[str], *, whole: bool = False) -> Iterator[str]:
        """An import as the checks need it: without nose or a star, and unless `whole` only of the wanted names."""
        if isinstance(node, ast.Import):
            for alias in node.names:
                if (name := alias.asname or alias.name.partition(".")[0]) in wanted or whole:
                    yield f"import {_OUR_NOSE} as {name}" if _NOSE.match(alias.name) else f"import {ast.unparse(alias)}"
        elif node.module and node.module != "__future__":
            module = _OUR_NOSE if _NOSE.match(node.module) else node.module
            aliases = [each for each in node.names if (each.asname or each.name) in wanted or whole]
            if node.names[0].name == "*":
                aliases = [ast.alias(name) for name in sorted(self._exports(module) & wanted - self._bindings.keys())]
            # An object of the notebook's is of the notebook's class, and not of a copy.
            classes = {each.name for each in self._body(module) if isinstance(each, ast.ClassDef) and not whole}
            if aliases := [each for each in aliases if each.name not in classes]:
                yield f"from {module} import {', '.join(map(ast.unparse, aliases))}"

    def _left_to_the_notebook(self, tests: list[ast.Module]) -> set[str]:
        """The helpers that are more than a tool of the tests: they pass them on, replace them or share their state."""
        nodes = [node for tree in tests for node in ast.walk(tree)]
        called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
        called |= {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        uses = [node for node in nodes if isinstance(node, ast.Name) and id(node) not in called]
        replaced = {node.id for node in uses if not isinstance(node.ctx, ast.Load)}
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        replaced |= {text.removeprefix("__main__.") for text in texts if text.startswith("__main__.")}
        kept = replaced | {name for name, count in self._bindings.items() if count > 1}
        for name, (node, text) in self._helpers.items():
            is_passed = any(each.id == name for each in uses)
            judges = re.search(r"assert|raise\b|TestCase", text)
            defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)] if hasattr(node, "args") else []
            needs_variables = any(names_in(each) & self._bindings.keys() for each in defaults)
            if needs_variables or (not judges and (is_passed or re.search(r"\bglobal\b|random", text))):
                kept.add(name)
        return kept

    def _body(self, module: str) -> list[ast.stmt]:
        return self._modules[module].body if module in self._modules else []

    def _exports(self, module: str) -> set[str]:
        """What `from module import *` binds. The teacher's own modules are read, and not run."""
        if module in self._modules:
            return {name for name in bound_in(ast.unparse(self._modules[module])) if not name.startswith("_")}
        top = module.partition(".")[0]
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if module == _OUR_NOSE or top in sys.stdlib_module_names or is_installed(top):
                library = importlib.import_module(module)
                return set(getattr(library, "__all__", None) or (name for name in dir(library) if name[0] != "_"))
        return set()

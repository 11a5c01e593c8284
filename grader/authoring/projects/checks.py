"""Make one exercise's files from a project's test file. The exercise's folder stands for the project's."""

import ast
import json
import posixpath
import re

from grader.authoring.projects.reading import Project, folders_of
from grader.course.model import PUBLIC_CHECKS
from grader.formats.packages import INIT, absolute, with_parents
from grader.formats.python_source import UNPARSABLE
from grader.submissions.matching.package_copies import is_test

CONFTEST = "conftest.py"
_FROM = re.compile(r"^([ \t]*from[ \t]+)(\.[\w.]*)(?=[ \t]+import\b)", re.MULTILINE)
_STRING = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")
_GOES_UP = re.compile(r"""["'/]\.\.["'/]|\bpardir\b""")


def exercise_files(project: Project, test_file: str, names: list[str]) -> dict[str, str | bytes]:
    """The test file as the public checks, with the helpers, fixtures and data that it names. `names` is the package."""
    helpers, conftests = project.helpers(test_file), project.conftests(test_file)
    origins = {PUBLIC_CHECKS: test_file}
    files: dict[str, str | bytes] = {}
    for module, path in helpers.items():
        *parents, own = (each.replace(".", "/") for each in with_parents(_outside(module, project, names)))
        files |= {f"{each}/{INIT}": "" for each in parents}
        origins[f"{own}/{INIT}" if path.endswith(INIT) else f"{own}.py"] = path
    if len(conftests) == 1:
        origins[CONFTEST] = conftests[0]
    elif conftests:  # as plugins, a later one's fixture overrides an earlier one's and can still ask for it
        plugins = {f"conftest_{number}": path for number, path in enumerate(conftests, 1)}
        origins |= {f"{name}.py": path for name, path in plugins.items()}
        imported = [name for name, path in plugins.items() if path == origins.get(CONFTEST)]
        origins.pop(CONFTEST, None)
        lines = [*(f"from {name} import *" for name in imported), f"pytest_plugins = {json.dumps(list(plugins))}"]
        files[CONFTEST] = "\n".join([*lines, ""])
    files |= {name: _moved(project, path, name, names) for name, path in origins.items()}
    data = _data(project, list(origins.values()))
    for_the_code = _data(project, project.code_files(list(origins.values())))
    data += [each for each in for_the_code if each.removeprefix(project.prefix).partition("/")[0] not in names]
    files |= {path: project.read(path) for path in data}
    for path in origins.values() if data else ():
        if _GOES_UP.search(project.texts[path]):  # a path can only go up from a folder that is there
            data.append(note := posixpath.join(posixpath.dirname(path), "ORIGIN.txt"))
            files[note] = "The checks' paths start from this folder.\n"
    settings = [
        f"# from {test_file}",
        f"title: {json.dumps(_title(test_file), ensure_ascii=False)}",
        f"package: {names[0] if len(names) == 1 else json.dumps(names, ensure_ascii=False)}",
        *([f"files: {json.dumps(sorted(set(data)), ensure_ascii=False)}"] if data else []),
    ]
    return files | {"exercise.yaml": "\n".join([*settings, ""])}


def _outside(module: str, project: Project, names: list[str]) -> str:
    """A helper must not lie in the package, where it would be the student's to change."""
    top, dot, rest = module.partition(".")
    path = project.prefix + module.replace(".", "/")
    is_among_tests = is_test(f"{path}/") or project.is_test(f"{path}.py")
    return f"{top}_checks{dot}{rest}" if top in names and is_among_tests else module


def _moved(project: Project, path: str, new_path: str, names: list[str]) -> str:
    """A file's text, changed so that its imports and its `__file__` mean the same at a new path."""
    package = project.package_of(path)
    text = _FROM.sub(lambda found: found[1] + absolute(found[2], package), project.texts[path])
    dotted = re.compile(rf"(?<![\w./])(?:{'|'.join(names)})(?:\.\w+)+")
    text = dotted.sub(lambda found: _renamed(found[0], project, names), text)
    if posixpath.dirname(path) == posixpath.dirname(new_path) or "__file__" not in text:
        return text
    try:
        uses = [each for each in ast.walk(ast.parse(text)) if isinstance(each, ast.Name) and each.id == "__file__"]
    except UNPARSABLE:
        return text  # `validate` names the line
    lines = text.encode().split(b"\n")  # since a node's columns count bytes
    for use in sorted(uses, key=lambda each: each.col_offset, reverse=True):
        line = lines[use.lineno - 1]
        before, after = line[: use.col_offset], line[use.end_col_offset :]
        quote = "'" if before.count(b'"') % 2 else '"'  # it may stand in an f-string
        lines[use.lineno - 1] = before + f"(__file__[:-{len(new_path)}] + {quote}{path}{quote})".encode() + after
    return b"\n".join(lines).decode()


def _renamed(dotted: str, project: Project, names: list[str]) -> str:
    """A dotted name in the package, as it is spelt once the modules among the tests have left it."""
    for module in with_parents(dotted):
        if (outside := _outside(module, project, names)) != module and project.has_module(module):
            return outside + dotted.removeprefix(module)
    return dotted


def _data(project: Project, modules: list[str]) -> list[str]:
    """The project's files that these modules name, and among the tests those of the folders that they name.

    A path starts from the project's folder or, in a module that uses `__file__`, from any folder above the module.
    """
    texts = [project.texts[each] for each in modules]
    words = {word for text in texts for string in _STRING.findall(text) for word in string.split("/")}
    starts = {""} | {folder for each in modules if "__file__" in project.texts[each] for folder in folders_of(each)}

    def is_named(path: str, start: str) -> bool:
        *folders, name = path.removeprefix(start).split("/")
        if words.issuperset([*folders, name]):
            return True
        inner = [each for each in folders if not is_test(f"{each}/")]
        return is_test(path) and bool(inner) and words.issuperset(folders[: folders.index(inner[0]) + 1])

    data = (each for each in project.paths if not each.endswith(".py"))
    return [path for path in data if any(is_named(path, start) for start in starts if path.startswith(start))]


def _title(test_file: str) -> str:
    stem = posixpath.basename(test_file).removesuffix(".py").removeprefix("test_").removesuffix("_test")
    return stem.replace("_", " ").capitalize() or test_file

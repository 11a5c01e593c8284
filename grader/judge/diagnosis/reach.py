"""Find the cases that an edit of the reference can't reach. They need not be run to learn how it behaves."""

import ast
import functools
import re

from grader.course.solutions import Files
from grader.judge.case_names import CaseName
from grader.judge.outcomes import Run

_REST = ""  # the name under which all of a module but its functions is kept


def unreached_cases(reference: Files, edited: Files, run: Run) -> dict[CaseName, set[str]]:
    """Those cases of the reference's `run` that use no changed function or file, each with the globals that it uses."""
    changed_files = {key for key in reference | edited if reference.get(key) != edited.get(key)}
    changed = _changed_functions(reference[".py"].text, edited[".py"].text) if ".py" in changed_files else set()
    if _REST in changed or not changed_files <= {".py", ".yaml"} or changed & run.used_at_top_level:
        return {}
    return {
        name: case.used
        for name, case in run.cases.items()
        if (case.used or case.reads) and changed.isdisjoint(case.used) and changed_files.isdisjoint(case.reads)
    }


def is_as_a_whole_run(run: Run, reference: Run) -> bool:
    """Whether a run that left cases out can stand for a whole one.

    It can't if the others then got other inputs, as from a shared generator, or if it missed the edit altogether.
    """
    has_failed = any(case.status != "passed" for case in run.cases.values())
    return has_failed and run.first_calls.items() <= reference.first_calls.items()


def _changed_functions(before: str, after: str) -> set[str]:
    """The functions that differ, and those that mention them, directly or not. It may include `_REST`."""
    try:
        old, new = _functions(before), _functions(after)
    except SyntaxError:
        return {_REST}
    changed = {name for name in old | new if old.get(name) != new.get(name)}
    words = {name: set(re.findall(r"\w+", f"{old.get(name)} {new.get(name)}")) for name in old | new}
    if any("global" in each for each in words.values()):
        return {_REST}
    while more := {name for name in words.keys() - changed if words[name] & changed}:
        changed |= more
    return changed


@functools.lru_cache(maxsize=2)
def _functions(text: str) -> dict[str, str]:
    """The text of each top-level function, by name."""
    lines, found = text.split("\n"), {_REST: ""}
    for node in ast.parse(text).body:
        name = node.name if isinstance(node, ast.FunctionDef) and not node.decorator_list else _REST
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        found[name] = "\n".join([found.get(name, ""), *lines[first - 1 : node.end_lineno]])
    return found

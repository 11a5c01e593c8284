"""Write a script that makes the calls of a failing public case again, with their whole input."""

import ast
import contextlib
import re
from typing import Any

import numpy as np
from msgspec import Struct

from grader.formats.python_source import indented
from grader.judge.checks.context import CheckContext
from grader.judge.checks.mismatch import Mismatch
from grader.judge.feedback.literals import Script, Unwritable
from grader.judge.feedback.outline import Function, Outline
from grader.judge.verdicts import FinishedCase
from grader.sandbox import Call, Handle, Remote
from grader.script_run import CaseScript

_MOST_STEPS = 20  # of a longer case, only those that the failing call needs are kept
_MOST_CHARACTERS = 20_000_000
_SHORT = 20  # characters of an argument that needs no variable
_COMPARED = "What the check made of your results, when this script was written:"
_IMPORTS = {
    "pickle.loads(base64.": "import base64, pickle",
    "itertools.count(": "import itertools",
    "random.seed(": "import random",
    "np.": "import numpy as np",
}
_BUILT_IN = (
    "len",
    "iter",
    "next",
    "reversed",
    "float",
    "int",
    "abs",
    "str",
    "repr",
    "format",
    "bool",
    "hash",
    "setattr",
)


class _Step(Struct):
    """One operation, written down before the code could change its arguments."""

    call: Call
    case: str
    lines: list[str]  # that build its arguments
    variable: str  # for its result
    expression: str = ""
    objects: set[int] = set()  # the ids of the student's objects that it is given or gives
    unwritable: str = ""


class Journal:
    """Writes down what the public checks do with the student's code. It exists only in a run that wants a script."""

    def __init__(self, remote: Remote, context: CheckContext, outline: Outline, folder: str) -> None:
        self._context = context
        self._outline = outline
        self._remote = remote
        self._folder = folder
        self._steps: list[_Step] = []
        self._paths: dict[int, str] = {}  # by id, how to get at each of the student's objects, such as `result[0]`
        self._globals: dict[str, None] = {}
        self._results = 0
        remote.on_operation = self._note

    def script(self, name: str, case: FinishedCase, shown: Call | None, *, compares_a_part: bool) -> CaseScript:
        """The script of a failed case, in which `shown` is the call to look at."""
        failing = next((each for each in self._steps if each.call is shown), None)
        if not failing:
            return CaseScript(refusal="That check calls none of your code, so there is nothing to run again.")
        own = [each for each in self._steps if each.case == name and (each is failing or not _is_lookup(each.call))]
        steps = self._with_needs(own if len(own) <= _MOST_STEPS else [failing])
        if unwritable := next((each.unwritable for each in steps if each.unwritable), ""):
            return CaseScript(refusal=f"That check passes your code {unwritable}, which can't be written down.")
        steps = [each for each in steps if each is failing or not _is_lookup(each.call)]
        lines = [line for each in steps for line in _lines(each, case.message if each is failing else "")]
        lines += self._comparison(case.error, compares_a_part)
        if len(body := "\n".join(lines).strip()) > _MOST_CHARACTERS:
            return CaseScript(refusal="The input of that check is too large to be written down.")
        imports = [line for word, line in _IMPORTS.items() if word in body]
        used = [each for each in self._globals if re.search(rf"\b{re.escape(each.rpartition('.')[2])}\b", body)]
        return CaseScript("def rerun():\n" + indented("\n".join([*imports, "", body]).strip()) + "\n", used)

    def _new_script(self) -> Script:
        script = Script(self._remote.libraries, self._folder, self._name_of)
        loaded = self._remote.globals.loaded
        functions = loaded.functions if loaded else []
        script.taken.update(each.rpartition(".")[2] for each in [*functions, *self._globals])
        script.taken.update(["result", *self._paths.values()])
        return script

    def _note(self, call: Call) -> None:
        if self._context.hidden or call.operation == "method":  # that runs a notebook's cells
            return
        self._find_objects()
        is_same_case = self._steps and self._steps[-1].case == self._context.case
        if not (is_same_case and _is_lookup(self._steps[-1].call)):
            self._results = self._results + 1 if is_same_case or self._paths else 1  # a later case may use an object
        script = self._new_script()
        variable = "result" if self._results == 1 else f"result_{self._results}"
        self._steps.append(step := _Step(call, self._context.case, script.lines, variable))
        try:
            step.expression = self._expression(call, script)
        except (Unwritable, RecursionError) as error:
            step.unwritable = str(error) if isinstance(error, Unwritable) else "a value that holds itself"

    def _find_objects(self) -> None:
        """Note the objects in the results that have come since."""
        for step in self._steps[-_MOST_STEPS:]:
            waiting = [(step.call.result, step.expression if _is_lookup(step.call) else step.variable)]
            while waiting:
                value, path = waiting.pop()
                if isinstance(value, Handle):
                    self._paths.setdefault(id(value), path)
                    step.objects.add(id(value))
                elif isinstance(value, list | tuple | dict):
                    items = value.items() if isinstance(value, dict) else enumerate(value)
                    waiting += [(each, f"{path}[{key!r}]") for key, each in items if not isinstance(each, int | float)]

    def _name_of(self, handle: Handle) -> str:
        if isinstance(ref := handle._remote.ref, str):
            return self._name_of_global(ref, handle._remote.root)
        if id(handle) not in self._paths:
            raise Unwritable("an object that your code gave it earlier")
        self._steps[-1].objects.add(id(handle))
        return self._paths[id(handle)]

    def _name_of_global(self, ref: str, root: str) -> str:
        """A class, and a member of an enum, is known as `module:qualified.name`."""
        module, _, path = ref.rpartition(":")
        if not module:
            return self._imported(ref)
        if module not in self._remote.programs or "<" in path:
            raise Unwritable(path)
        name, dot, rest = path.partition(".")
        if root.rpartition(".")[2] != name:
            is_main = "." not in root and module == next(iter(self._remote.programs))
            root = name if is_main else f"{module}.{name}"
        return self._imported(root) + dot + rest

    def _imported(self, root: str) -> str:
        """How the script names a global. Of two in a package with one name, only the first is imported."""
        module, _, name = root.rpartition(".")
        if module and any(each != root and each.rpartition(".")[2] == name for each in self._globals):
            return f"__import__({module!r}, fromlist=['_']).{name}"
        self._globals[root] = None
        return name

    def _expression(self, call: Call, script: Script) -> str:
        target = self._name_of(call.target)
        variables: dict[int, str] = {}  # an array that is passed twice is one array

        def argument(wish: str, value: Any) -> str:
            if id(value) not in variables:
                text = script.literal(value)
                is_inline = text.isidentifier() or (len(text) <= _SHORT and not re.search(r"[\[{]", text))
                variables[id(value)] = text if is_inline else script.assign(wish, text)
            return variables[id(value)]

        names = self._parameters(call)
        given = [argument(names[at] if at < len(names) else "argument", each) for at, each in enumerate(call.args)]
        given += [f"{name}={argument(name, each)}" for name, each in call.kwargs.items()]
        listed = ", ".join(given)
        match call.operation:
            case "call":
                return f"{target}({listed})"
            case "getattr" if str(call.args[0]).isidentifier():
                return f"{target}.{call.args[0]}"
            case "getitem":
                return f"{target}[{listed}]"
            case "value" | "convert" | "data" | "is_iterator":  # these only fetch it
                return target
            case "exit":
                return f"{target}.__exit__(None, None, None)"
            case name if name in (*_BUILT_IN, "getattr"):
                return f"{name}({', '.join([target, *given])})"
        return f"{target}.__{call.operation}__({listed})"

    def _parameters(self, call: Call) -> list[str]:
        found = self._outline.find(call.root, is_called=True) if call.name == call.root else None
        arguments: list[ast.arg] = found.node.args.args if found and isinstance(found.node, Function) else []
        return [each.arg for each in arguments]

    def _with_needs(self, wanted: list[_Step]) -> list[_Step]:
        """These steps, and the earlier ones that made or used their objects."""
        self._find_objects()
        kept: list[_Step] = []
        objects: set[int] = set()
        wanted_ids = set(map(id, wanted))
        for step in reversed(self._steps):
            if id(step) in wanted_ids or not objects.isdisjoint(step.objects):
                kept.append(step)
                objects |= step.objects
        return kept[::-1]

    def _comparison(self, error: BaseException | None, compares_a_part: bool) -> list[str]:
        """The lines that print what was expected, after what it was set against if that is not the whole result."""
        if not isinstance(error, Mismatch) or error.expected is None or error.kind == "changed":
            return []
        script = self._new_script()
        shown = [("compared", _COMPARED, error.actual)] * compares_a_part + [("expected", "Expected:", error.expected)]
        for wish, label, value in shown:
            is_number = isinstance(value, np.ndarray) and not value.ndim
            with contextlib.suppress(Unwritable, RecursionError):
                name = script.assign(wish, script.literal(value.item() if is_number else value))
                script.lines.append(f'print("{label}", {name}, sep="\\n")')
        return script.lines


def _is_lookup(call: Call) -> bool:
    """Whether it only fetches a class, a method to call or a name for a message, and so needs no line."""
    if call.operation != "getattr":
        return call.operation == "original"
    is_method = isinstance(call.result, Handle) and call.result._remote_classes[:1] == ["builtins.method"]
    return is_method or call.args == ("__name__",)


def _seeding(seed: int) -> list[str]:
    """The lines that do what the child's `fix_randomness` does."""
    return [
        f"random.seed({seed})",
        f"np.random.seed({seed % (1 << 32)})",
        f"np.random.bit_generator.randbits = lambda _, n=itertools.count({seed} << 64): next(n)  # for default_rng()",
    ]


def _lines(step: _Step, failure: str) -> list[str]:
    lines = list(step.lines)
    if step.call.seed is not None:
        lines += _seeding(step.call.seed)
    if failure:
        lines.append(f"# The check fails on this. {' '.join(failure.split())}")
    statement = f"{step.variable} = {step.expression}"
    if not (failure or step.call.returned):
        statement = f"try:\n{indented(statement)}\nexcept Exception:\n    pass  # as the check does"
    lines.append(statement)
    return [*lines, *([f'print("Returned:", {step.variable}, sep="\\n")'] if failure else []), ""]

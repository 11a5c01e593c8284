"""What a check can do under plain pytest, but not to code in another process. It would pass wrong work unnoticed."""

import ast
import re
from collections.abc import Iterable

import numpy as np

from grader.sandbox import Call

RETURNS_A_VALUE = (
    "returns a value. pytest takes no notice of it, so any work would pass. "
    "Use `assert`, or `expect.partial` for a part of the points."
)
_READ_THE_SOURCE = 'The text of the student\'s file is `handed_in[".py"]`.'


def complaint_about_texts(texts: Iterable[str], exercise_id: str) -> str:
    """Completes "Its checks …", or is empty."""
    for text in texts:
        if _complaint(text, exercise_id) and (complaint := _complaint(_without_prose(text), exercise_id)):
            return complaint
    return ""


def _complaint(text: str, exercise_id: str) -> str:
    looking = r"\bassert\b.* in sys\.modules"
    if re.search(rf"(?m)^\s*import .*\b{exercise_id}\b", text):  # else that name is a variable, as in `pca = PCA()`
        looking += rf"|\b(vars|getmembers|testmod)\({exercise_id}(?![\w.])|\b{exercise_id}\.__dict__"
    complaints = {
        r"\b(tracemalloc\.start|process_time(_ns)?|getrusage)(?=\()": (
            "call {}, which can't measure student code in its own process. Set `limits` in exercise.yaml."
        ),
        rf"""(?<=["'/])(?<!exists\(.)(?<!isfile\(.){exercise_id}\.py(?=["'](?!\)\.(exists|is_file)))""": (
            "name the file {}, which is only the stub. " + _READ_THE_SOURCE
        ),
        looking: (
            "look at what the student defined or imported (`{}`), which lies in another process. " + _READ_THE_SOURCE
        ),
    }
    return next(
        (said.format(found[0]) for pattern, said in complaints.items() if (found := re.search(pattern, text))), ""
    )


def _without_prose(text: str) -> str:
    """Comments, docstrings and messages may mention anything."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value.split()) > 1:
            node.value = ""
    return ast.unparse(tree)


def complaint_about_call(call: Call, patched: list[str]) -> str:
    """Follows the name of the test, or is empty."""
    if patched:
        return (
            f"patches {patched[0]}. Student code runs in another process and never sees a patch, so plain pytest and "
            "the grader disagree. Take it out; to ban a function, list it under `forbidden` in exercise.yaml."
        )
    for kind in map(type, [*call.args, *call.kwargs.values()]):
        if issubclass(kind, np.ndarray) and kind.__module__.partition(".")[0] != "numpy":
            return (
                f"passes an array of the class {kind.__name__}, which student code would get as a plain array. "
                "To count products, pass a function, or an object that defines `__matmul__` and is no array."
            )
    return ""

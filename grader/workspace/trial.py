"""Check the reference solutions with a handout's files alone, so that no student is the first to find one missing."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader.cache import Cache
from grader.course.loading import COURSE_FILE
from grader.course.model import HANDOUT_COURSE, REFERENCE_KEY, Selection
from grader.course.solutions import reference_paths
from grader.digests import code_digest, digest
from grader.errors import UserError
from grader.formats.written import sheet_text
from grader.sandbox import PACKAGE, import_path, installed_releases
from grader.workspace.public import course_yaml
from grader.workspace.trees import Tree, write_tree


def check_the_references(selection: Selection, handout: Tree, *, is_repeatable: bool) -> None:
    """Raise UserError unless they pass with these files. If it `is_repeatable`, a pass is remembered."""
    under_their_key = replace(selection, course=replace(selection.course, key=REFERENCE_KEY))
    files = {name: content for name, content in handout.items() if not name.startswith(f"{HANDOUT_COURSE}/engine/")}
    files |= _answers(selection) | {f"{HANDOUT_COURSE}/{COURSE_FILE.as_posix()}": course_yaml(under_their_key)}
    key = digest(["references pass", code_digest(), sys.version, installed_releases(), files])
    if is_repeatable and Cache().get(key):
        return
    done = _check(files)
    if done.returncode:
        raise UserError(
            "Nothing was written, because the reference solutions don't pass the public checks as students would get "
            f"them. A data file that the checks read must be listed under `files`.\n\n{done.stdout}{done.stderr}"
        )
    if is_repeatable:
        Cache().set(key, b"passed")


def _answers(selection: Selection) -> Tree:
    answers = {
        each.file_name(key): path.read_bytes()
        for each in selection.exercises
        for key, path in reference_paths(each).items()
    }
    for each in selection.exercises:
        if each.has_sheet:  # they have no reference, and any answer passes
            answers[f"{each.id}.md"] = sheet_text(each.sheet(), dict.fromkeys(each.questions, "Some words.")).encode()
    return answers


def _check(files: Tree) -> subprocess.CompletedProcess[str]:
    """Run `check` among these files. This package stands in for the kit's copy, which would have to be compiled."""
    # Students have none of the author's PYTHONPATH.
    variables = {name: value for name, value in os.environ.items() if name not in ("GITHUB_ACTIONS", "PYTHONPATH")}
    if str(PACKAGE.parent) not in import_path():
        variables["PYTHONPATH"] = str(PACKAGE.parent)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder), files)
        return subprocess.run(
            [sys.executable, "-P", "-m", "grader", "check"],
            cwd=folder,
            env=variables | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )

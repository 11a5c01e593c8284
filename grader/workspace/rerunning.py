"""Write a failing public case into the workspace, as a script that the student can run and debug."""

import itertools
import os
import re
from pathlib import Path, PurePosixPath

from msgspec import Struct

from grader.api import Grader
from grader.course.model import Selection
from grader.errors import UserError
from grader.files import write_file
from grader.formats.packages import is_package_path
from grader.output.advice import next_step_in
from grader.output.explanation import can_be_rerun
from grader.record import Check, ExerciseResult, redact
from grader.script_run import CaseScript
from grader.submissions.students import read_workspace
from grader.submissions.submission import Work
from grader.workers import tasks

FOLDER = ".rerun"  # hidden, so that nothing in it is ever taken for an answer


class Written(Struct):
    """A script that was written."""

    path: str  # from where the student stands
    title: str  # of the check
    needs_notebook: bool  # the code is in one, so it can't be imported


def write_rerun(grader: Grader, selection: Selection, folder: Path, check_id: str) -> Written:
    """Write the script of a check of the one selected exercise, or else of the one to fix next."""
    (exercise,) = selection.exercises
    submission = read_workspace(folder, selection.course)
    if submission.held:
        raise UserError(submission.held)
    work = submission.work.get(exercise.id, Work())
    check = _chosen(redact(grader.submit_work([(exercise.id, work)])[0].result().decoded()), check_id)
    script = grader.submit_calls(tasks.case_script, [tasks.Rerun(exercise.id, work, check.id)])[0].result()
    if script.refusal:
        raise UserError(script.refusal)
    source = work.files.get(".py")
    needs_notebook = source is not None and not (source.file.endswith(".py") and (folder / source.file).is_file())
    home = PurePosixPath(source.file) if source else _package_folder(work)
    about = " ".join(f"{exercise.id}, {check.id}: {check.title}".split())
    parts = [f"# {about}", *([] if needs_notebook else [_imports(script, home)]), script.as_program()]
    path = _save(folder / FOLDER, re.sub(r"\W+", "_", f"{exercise.id}_{check.id}"), "\n".join(parts).encode())
    return Written(os.path.relpath(path), check.title.rstrip("."), needs_notebook)


def _chosen(result: ExerciseResult, check_id: str) -> Check:
    failing = {check.id: check for check in result.checks if can_be_rerun(check)}
    if not failing:
        raise UserError(f"No public check of {result.id} fails on a call of your code, so there is nothing to rerun.")
    if not check_id:
        step = next_step_in(result)
        return failing.get(step.check.id if step and step.check else "") or next(iter(failing.values()))
    if check_id not in failing:
        raise UserError(f"{check_id} is no public check that fails on a call. These are: {', '.join(failing)}.")
    return failing[check_id]


def _package_folder(work: Work) -> PurePosixPath:
    """Where the top of the work's package lies."""
    for key, source in work.files.items():
        if is_package_path(key) and f"/{source.file}".endswith(f"/{key}"):
            return PurePosixPath(source.file.removesuffix(key), key.partition("/")[0])
    raise UserError(
        "A script can't import your files as they lie. Put them in the package's folders, as in the handout."
    )


def _imports(script: CaseScript, file: PurePosixPath) -> str:
    """The lines that fetch the student's functions from a module or package, wherever the script is run."""
    lines = ["import sys", "from pathlib import Path", ""]
    lines.append(
        f"folder = Path(__file__).resolve().parents[1]{f' / {str(file.parent)!r}' if file.parent.name else ''}"
    )
    lines.append("sys.path.insert(0, str(folder))")
    if names := [name for name in script.names if "." not in name]:
        if file.stem.isidentifier():
            lines.append(f"from {file.stem} import {', '.join(names)}")
        else:
            lines += ["import runpy", f"yours = runpy.run_path(str(folder / {file.name!r}))"]
            lines += [f"{name} = yours[{name!r}]" for name in names]
    return "\n".join(lines)


def _save(folder: Path, stem: str, content: bytes) -> Path:
    """Write a script beside any other of its name, which the student may have edited."""
    paths = (folder / f"{stem}{f'_{number}' if number > 1 else ''}.py" for number in itertools.count(1))
    path = next(each for each in paths if not each.exists() or each.read_bytes() == content)
    write_file(path, content)
    write_file(folder / ".gitignore", b"*\n")
    return path

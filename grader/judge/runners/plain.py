"""Run an exercise's checks on its reference under plain pytest, to compare the verdicts with the judge's.

This module is also the plugin that the plain run loads.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import pytest
from msgspec import Struct

from grader.course import solutions
from grader.course.model import HIDDEN_CHECKS, PUBLIC_CHECKS, REFERENCE_KEY, Exercise
from grader.files import write_file
from grader.formats.packages import is_package_path
from grader.judge.case_names import CaseName, case_name, check_id_for
from grader.judge.checks.context import CheckContext
from grader.judge.checks.fixtures import CONTEXT
from grader.judge.runners.session import check_name
from grader.sandbox import PACKAGE, fix_randomness

_SETTINGS = "EIGENGRADE_PLAIN_RUN"
_MAX_SECONDS = 600
_CASE = pytest.StashKey[CaseName]()


class PlainResult(Struct):
    """How the reference did under plain pytest."""

    passed: set[CaseName]
    output: str


def run_plainly(exercise: Exercise, seed: str, blank_answers: Any) -> PlainResult:
    """Run the checks on the reference in one unconfined process, as its author would."""
    tests = [name for name in (PUBLIC_CHECKS, HIDDEN_CHECKS) if (exercise.folder / name).is_file()]
    if not tests:
        return PlainResult(set(), "")
    with tempfile.TemporaryDirectory(prefix="eigengrade-") as root:
        folder = shutil.copytree(exercise.folder, Path(root, exercise.id))
        for path in exercise.folder.parent.iterdir():
            if path.name.removesuffix(".py") in exercise.import_names():
                continue  # a shared package's stub
            if path.is_file():
                shutil.copy(path, root)
            elif path.is_dir() and not (path / "exercise.yaml").exists():
                shutil.copytree(path, Path(root, path.name))
        files = solutions.reference(exercise)
        for key, source in files.items():
            write_file(folder / (key if is_package_path(key) else source.file), source.text.encode())
        if exercise.notebook:  # whole, and not as the script that the judge makes of it
            shutil.copy(exercise.reference()[".py"], folder)
        for name, path in package.data().items() if (package := exercise.package_files()) else ():
            write_file(folder / name, path.read_bytes())
        (folder / "__init__.py").unlink(missing_ok=True)
        settings = Path(root, "settings.json")
        texts = {suffix: source.text for suffix, source in files.items()}
        settings.write_text(json.dumps([exercise.id, seed, REFERENCE_KEY, texts, blank_answers]))
        output = _run_pytest(folder, tests, settings)
        verdicts = json.loads(path.read_text()) if (path := settings.with_name("verdicts.json")).exists() else {}
    return PlainResult({case for case, outcome in verdicts.items() if outcome == "passed"}, output)


def _run_pytest(folder: Path, tests: list[str], settings: Path) -> str:
    path = os.pathsep.join(map(str, [folder, folder.parent, PACKAGE.parent, *sys.path]))
    options = ["-c", os.devnull, f"--rootdir={folder.parent}", f"--confcutdir={folder.parent}", "-qq", "--tb=line"]
    plugins = [
        "--disable-plugin-autoload",
        "-p",
        "no:cacheprovider",
        "-p",
        "grader.judge.checks.fixtures",
        "-p",
        __name__,
    ]
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "pytest", *options, *plugins, *tests],
            cwd=folder,
            env=os.environ | {_SETTINGS: str(settings), "PYTHONPATH": path, "MPLBACKEND": "Agg"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"Plain pytest was stopped after {_MAX_SECONDS} s."
    return done.stdout + done.stderr


def pytest_configure(config: pytest.Config) -> None:
    """In the plain run: read its settings, and start recording."""
    settings = Path(os.environ[_SETTINGS])
    config.stash[CONTEXT] = CheckContext(*json.loads(settings.read_text()))
    config.pluginmanager.register(_PlainRun(settings.with_name("verdicts.json")))


class _PlainRun:
    """The plugin that gives each case the name and the seeds that the judge gives it, and writes down its outcome."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._verdicts: dict[str, str] = {}
        self._case = ""

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            context = collector.config.stash[CONTEXT]
            context.hidden = collector.path.name == HIDDEN_CHECKS
            fix_randomness(context.seed_for("import"))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        public = {check_name(item) for item in session.items if item.path.name == PUBLIC_CHECKS}
        counts: Counter[str] = Counter()
        for item in session.items:
            check_id = check_id_for(check_name(item), public if item.path.name == HIDDEN_CHECKS else ())
            item.stash[_CASE] = case_name(check_id, counts[check_id])
            counts[check_id] += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        context = item.config.stash[CONTEXT]
        self._case = context.case = item.stash[_CASE]
        context.hidden = item.path.name == HIDDEN_CHECKS

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        is_part = isinstance(report, pytest.SubtestReport)
        if report.failed or (report.skipped and not is_part):
            self._verdicts[self._case] = report.outcome
        elif report.when == "call" and not is_part:
            self._verdicts.setdefault(self._case, "passed")

    def pytest_sessionfinish(self) -> None:
        self._path.write_text(json.dumps(self._verdicts))

"""The sandbox has one export list, its two sides stay apart, and it notices when it can't keep a promise."""

import ast
import importlib.util
import pickle
import shutil
import subprocess
import sys

import pytest
from harness import REPOSITORY, RIGHT, eigengrade, small_course, write

from grader import sandbox

SANDBOX = REPOSITORY / "grader/sandbox"


def imported_by(path):
    """The full dotted name of everything that a file imports, at any depth."""
    package = ".".join(path.relative_to(REPOSITORY).parent.parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


EXPORTS = {name.rpartition(".")[2] for name in imported_by(SANDBOX / "__init__.py") if name.startswith("grader.")}


def test_nothing_outside_imports_past_the_export_list():
    outside = [path for path in SANDBOX.parent.rglob("*.py") if SANDBOX not in path.parents]
    used = {
        (path, name.removeprefix("grader.sandbox."))
        for path in outside
        if "templates" not in path.parts
        for name in imported_by(path)
        if name.startswith("grader.sandbox.")
    }
    assert used
    assert not [(path, name) for path, name in used if name not in EXPORTS]


@pytest.mark.parametrize("part", ["host", "guest", "protocol", "compiling", "linux"])
def test_only_a_side_itself_imports_its_modules(part):
    others = tuple(f"grader.sandbox.{side}" for side in ("host", "guest") if side != part)
    imports = [(path.name, name) for path in (SANDBOX / part).rglob("*.py") for name in imported_by(path)]
    assert imports
    assert not [(file, name) for file, name in imports if name.startswith(others)]


def test_every_export_loads_and_nothing_else_does():
    assert all(hasattr(sandbox, name) for name in EXPORTS)
    assert not hasattr(sandbox, "Packer")


def test_an_export_loads_only_what_it_needs():
    code = "import sys; from grader.sandbox import warm_up; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_no_sandbox_survives_pickling():
    error = sandbox.NoSandbox("the sandbox needs Linux")
    copy = pickle.loads(pickle.dumps(error))
    assert type(copy) is sandbox.NoSandbox
    assert str(copy) == str(error)
    assert str(copy).startswith("Student code can't be confined here: the sandbox needs Linux. Use")


@pytest.mark.skipif(not sandbox.CAN_FORK, reason="the fork server does the check")
def test_a_numpy_that_ignores_our_seeding_is_a_fault_of_ours(tmp_path):
    for folder in ("grader", "reports"):
        shutil.copytree(REPOSITORY / folder, tmp_path / "copy" / folder)
    seeding = tmp_path / "copy/grader/sandbox/protocol/seeding.py"
    seeding.write_text(seeding.read_text().replace("bit_generator.randbits", "bit_generator.unused_name"))
    work, course = write(tmp_path / "class", {"ana/spread.py": RIGHT}), small_course(tmp_path / "course")
    env = {"PYTHONPATH": str(tmp_path / "copy")}
    done = eigengrade("grade", work, "--out", tmp_path / "out", "--course", course, env=env, code=3)
    assert "np.random.default_rng(), np.random.RandomState() can't be made repeatable" in done.stderr


@pytest.mark.skipif(not sandbox.CAN_FORK, reason="there is no zygote")
@pytest.mark.parametrize(("then", "is_reported"), [("os._exit(0)", False), ("os.wait()", True)])
def test_a_zygote_that_cannot_start_says_so_only_if_it_is_still_wanted(tmp_path, then, is_reported):
    shutil.copytree(SANDBOX.parent, tmp_path / "grader")
    write(tmp_path, {"grader/sandbox/guest/zygote.py": "import time\ntime.sleep(1)\nraise ImportError('removed')\n"})
    code = f"import os; from grader.sandbox import warm_up; warm_up(); {then}"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert ("ImportError: removed" in done.stderr) == is_reported

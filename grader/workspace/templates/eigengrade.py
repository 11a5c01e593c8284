"""Run Eigengrade from this folder: `python eigengrade.py check`.

The first run installs the teacher's library versions under ~/.cache/eigengrade (or EIGENGRADE_HOME), and touches
nothing else. `python eigengrade.py python FILE` runs a file of your own with those libraries.
This launcher itself runs on Python 3.8 and later.
"""

# ruff: noqa: E402
from __future__ import annotations

import os
import sys

# A file of yours called random.py or select.py must not stand in for Python's own.
HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != HERE]

import zlib
from pathlib import Path

KIT = Path(HERE, ".eigengrade")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
HOME = Path(os.environ.get("EIGENGRADE_HOME") or CACHE / "eigengrade").resolve()


class CannotStart(Exception):
    pass


def main(arguments: list[str]) -> int:
    python = str(environment())
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    if arguments[:1] == ["python"]:
        command = [python, *arguments[1:]]
    else:
        command = [python, "-P", "-m", "grader", *(arguments or ["--help"])]
        variables["PYTHONPATH"] = str(KIT / "engine")
        variables.setdefault("EIGENGRADE_COMMAND", "python eigengrade.py")
        if "--course" not in arguments and Path(HERE) not in Path.cwd().resolve().parents:
            os.chdir(HERE)
    if os.name != "nt":
        os.execve(python, command, variables)
    import subprocess

    return subprocess.call(command, env=variables)


def environment() -> Path:
    """The interpreter that has the teacher's versions. Workspaces that pin the same versions share it."""
    if not (KIT / "requirements.txt").is_file():
        raise CannotStart(f"{KIT} is missing. Unpack or copy the whole workspace, with its hidden folders.")
    version = (KIT / "python-version").read_text().strip()
    folder = HOME / f"python{version}-{zlib.crc32((KIT / 'requirements.txt').read_text().encode()):08x}"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (python.exists() and (folder / "ready").exists()):
        install(folder, python, version)
    return python


def install(folder: Path, python: Path, version: str) -> None:
    say(f"Installing Python {version} and the course's libraries in {folder}. This happens once.")
    uv = find_uv()
    create = [uv, "venv", "--quiet", "--no-project", "--allow-existing", str(folder), "--python"]
    if not succeeds([*create, version]):
        too_old = sys.version_info[:2] < (3, 11)
        if too_old or not succeeds([*create, sys.executable]):
            raise CannotStart(f"Python {version} could not be found or downloaded. Install it, and try again.")
        say(f"Going on with your own Python. Your work is graded with Python {version}, so avoid newer syntax.")
    if not succeeds([uv, "pip", "install", "--quiet", "--python", str(python), "-r", str(KIT / "requirements.txt")]):
        raise CannotStart("The libraries could not be installed; the cause is above. Are you online?")
    (folder / "ready").touch()


def find_uv() -> str:
    """uv installs libraries in seconds, and fetches the right Python if this computer lacks it."""
    from shutil import which

    own = HOME / "uv"
    places = os.pathsep.join([str(own / "bin"), str(own / "Scripts"), os.environ.get("PATH", "")])
    if not which("uv", path=places):
        succeeds([sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", str(own), "uv"])
    uv = which("uv", path=places)
    if uv is None:
        raise CannotStart("pip could not install uv. Are you online? Debian and Ubuntu need the package python3-pip.")
    return uv


def succeeds(command: list[str]) -> bool:
    import subprocess

    # Settings meant for the host's own environment would fight the teacher's versions.
    foreign = ("UV_SYSTEM_PYTHON", "UV_CONSTRAINT", "UV_BUILD_CONSTRAINT", "UV_OVERRIDE", "PIP_USER")
    variables = {name: value for name, value in os.environ.items() if name not in foreign}
    variables.update(PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_ROOT_USER_ACTION="ignore")
    return subprocess.call(command, env=variables, stdout=sys.stderr, cwd=KIT) == 0


def say(message: str) -> None:
    print(f"eigengrade: {message}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (CannotStart, OSError) as error:
        say(str(error))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)

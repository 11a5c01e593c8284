"""The working folder of a notebook's tests. It is their own, so that no student can change a file which they read."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

_Stamp = tuple[int, int]
_MOST_FOLDERS = 200


class Folder:
    """A folder with the exercise's data. What is written there, or in the notebook's, is copied over."""

    def __init__(self, files: Mapping[str, bytes], scratch: Callable[[], str]) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="eigengrade-"))
        for name, content in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(content)
        self._scratch = scratch
        self._ours = _stamps(self.path)
        self._theirs = _stamps(scratch())

    def remove(self) -> None:
        """Delete the folder."""
        shutil.rmtree(self.path, ignore_errors=True)

    def written_by_the_notebook(self) -> list[str]:
        """The names of the files that it has written since they were last copied."""
        return [name for name, stamp in _stamps(self._scratch()).items() if self._theirs.get(name) != stamp]

    def fetch(self, names: Iterable[str]) -> None:
        """Copy these files from the notebook's folder."""
        for name in names:
            with suppress(OSError):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(Path(self._scratch(), name), self.path / name)  # the sandbox allows no links
                self._note(name)

    def send(self) -> None:
        """Copy the files that a test has written to the notebook's folder, and remove those that it has removed."""
        now = _stamps(self.path)
        for name in [name for name in now | self._ours if now.get(name) != self._ours.get(name)]:
            self._ours.pop(name, None)
            with suppress(OSError):  # the student's code may have put a folder there
                (copy := Path(self._scratch(), name)).unlink(missing_ok=True)
                for parent in [each for each in reversed(copy.parents) if not each.exists()]:
                    parent.mkdir()
                    parent.chmod(0o777)
                shutil.copyfile(self.path / name, copy)
                copy.chmod(0o666)  # the child may be another user
                self._note(name)

    def _note(self, name: str) -> None:
        self._ours[name] = _stamp((self.path / name).stat())
        self._theirs[name] = _stamp(Path(self._scratch(), name).stat())


def _stamps(folder: str | Path) -> dict[str, _Stamp]:
    """The files in a folder and in those below it, nearest first, by path. Hidden folders are libraries' caches."""
    found: dict[str, _Stamp] = {}
    prefixes = [""]
    for prefix in prefixes:  # grows as we go
        with suppress(OSError), os.scandir(Path(folder, prefix)) as entries:
            for each in entries:
                if each.is_file(follow_symlinks=False):
                    found[prefix + each.name] = _stamp(each.stat())
                elif each.is_dir(follow_symlinks=False) and each.name[0] != "." and len(prefixes) < _MOST_FOLDERS:
                    prefixes.append(f"{prefix}{each.name}/")
    return found


def _stamp(status: os.stat_result) -> _Stamp:
    return status.st_mtime_ns, status.st_size

"""Walking a folder, writing a file atomically, and noticing that the code has changed."""

import errno
import os
import shutil
import subprocess
import sys

import pytest
from harness import REPOSITORY, write

from grader.files import atomic_writer, files_under, write_file


def test_the_order_of_a_walk_is_the_one_that_stored_digests_were_made_in(tmp_path):
    kept = ["B.txt", "a/skipped", "a/z.py", "a.py"]
    write(tmp_path, dict.fromkeys([*kept, ".hidden", "a/.git/x", "a/__pycache__/z.pyc", "skipped/x"], ""))
    assert [path.relative_to(tmp_path).as_posix() for path in files_under(tmp_path, skip=["skipped"])] == kept
    assert not list(files_under(tmp_path / "absent"))


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_is_cut_short_leaves_the_old_file_and_no_other(tmp_path, error):
    path = tmp_path / "new folder" / "marks.csv"
    write_file(path, b"old")
    with pytest.raises(type(error)) as raised, atomic_writer(path) as file:
        file.write(b"ne")
        raise error
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == {"marks.csv": b"old"}
    if isinstance(error, OSError):
        assert (raised.value.errno, raised.value.filename) == (errno.ENOSPC, str(path))


def test_the_codes_digest_follows_content_at_any_depth_and_not_place_or_time(tmp_path):
    def digest(root):
        program = "from grader.digests import code_digest; print(code_digest())"
        return subprocess.check_output([sys.executable, "-c", program], cwd=root, env=os.environ | {"PYTHONPATH": ""})

    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(REPOSITORY / "grader", tmp_path / "grader", ignore=ignored, copy_function=shutil.copy)
    before = digest(tmp_path)
    assert before == digest(REPOSITORY)
    with min(package.glob("maths/*/*.py")).open("a") as file:
        file.write("# edited\n")
    assert digest(tmp_path) != before

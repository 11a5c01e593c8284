"""Fetch one commit of a repository that a student controls. Nothing is checked out, so nothing of it runs."""

import os
import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

from grader.errors import UserError
from grader.submissions.sources.entries import LINK, Entry, UnreadableFile, clean_name, tree
from grader.text import shorten

TIMEOUT_SECONDS = 180
_SETTINGS = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "gc.auto=0", "maintenance.auto=false")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
# Set when the grader itself runs from a git hook; they would send our objects into that repository.
_FOREIGN = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE", "GIT_NAMESPACE")
_HASH = re.compile(r"[0-9a-fA-F]{7,40}")
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")


def fetch(url: str, revision: str, folder: Path) -> str:
    """Fetch into an empty folder, and return the commit's hash."""
    _git(folder, "init", "--quiet", "--bare", "--template=")
    if _HASH.fullmatch(revision):
        return _fetch_commit(url, revision.lower(), folder)
    _git(folder, *_FETCH, "--depth=1", "--", url, revision or "HEAD")
    return _resolve("FETCH_HEAD", folder)


def files_of(commit: str, folder: Path) -> list[Entry]:
    """The files of a commit that was fetched into this folder. They can be read while the folder lasts."""
    listed = _git(folder, "ls-tree", "-r", "-z", "--long", commit).split(b"\0")[:-1]
    return tree(_entry(line, folder) for line in listed)


def without_password(text: str) -> str:
    """Remove the user and token from any address in a text, so that they reach no report."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def _fetch_commit(url: str, wanted: str, folder: Path) -> str:
    try:
        if len(wanted) == 40:
            _git(folder, *_FETCH, "--depth=1", "--", url, wanted)
            return _resolve(wanted, folder)
    except UnreadableFile:
        pass  # not every server gives out a commit by its hash
    # Kept apart, so that a branch named like the hash can't stand in for it.
    _git(folder, *_FETCH, "--", url, "+refs/heads/*:refs/fetched/heads/*", "+refs/tags/*:refs/fetched/tags/*")
    try:
        return _resolve(wanted, folder)
    except UnreadableFile:
        raise UnreadableFile(f"has no commit {wanted}") from None


def _resolve(revision: str, folder: Path) -> str:
    return _git(folder, "rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()


def _entry(line: bytes, folder: Path) -> Entry:
    details, _, raw_path = line.partition(b"\t")
    mode, kind, name, size = details.decode().split()
    path = clean_name(raw_path)
    if kind != "blob":
        return Entry(path, problem="is a submodule, and submodules are not fetched")
    if mode == "120000":
        return Entry(path, problem=LINK, is_link=True)
    if not size.isdecimal():
        return Entry(path, problem="is damaged in its repository")
    return Entry(path, int(size), read=partial(_git, folder, "cat-file", "blob", name))


def _git(folder: Path, *arguments: str) -> bytes:
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    try:
        process = subprocess.Popen(
            ["git", f"--git-dir={folder}", *settings, *arguments],
            env={name: value for name, value in os.environ.items() if name not in _FOREIGN} | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # without a terminal, ssh can't ask for a password
        )
    except FileNotFoundError:
        raise UserError("Grading a list of repositories needs git. Install it, and try again.") from None
    with process:
        try:
            output, complaint = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise UnreadableFile(f"could not be fetched within {TIMEOUT_SECONDS} seconds") from None
        finally:
            if process.returncode is None:
                _stop(process)
    if process.returncode:
        reason = without_password(complaint.decode(errors="replace")).strip().partition("\n")[0].rstrip(".")
        raise UnreadableFile(f"could not be fetched (git: {shorten(reason, 200)})")
    return output


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)

"""Write files into a folder that may hold someone's work. Only those that are still as we wrote them change."""

from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.course.model import HANDOUT_COURSE
from grader.errors import UserError
from grader.files import write_file
from grader.submissions.matching.handout_files import handout_digest
from grader.workspace.trees import Tree

MANIFEST = f"{HANDOUT_COURSE}/manifest.json"


class Changes(Struct):
    """What became of the handout's files, by name."""

    written: list[str] = []
    kept: list[str] = []  # someone changed them
    removed: list[str] = []


def update(folder: Path, files: Tree, always: Collection[str] = (), manifest_name: str = MANIFEST) -> Changes:
    """Write `files`. Those in `always`, and the checks, are ours: an edit to them is no work, and is undone."""
    manifest = read_manifest(folder / manifest_name)
    for name in [*files, *manifest, manifest_name]:
        if not (folder / name).parent.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{folder / name} leads out of {folder}, so nothing was written.")
    changes = Changes()
    for name, content in files.items():
        found = _digest_at(folder / name)
        if found == handout_digest(content):
            continue
        ours = name.startswith(f"{HANDOUT_COURSE}/") or (name in always and name in manifest)
        if ours or found in (None, manifest.get(name)):
            write_file(folder / name, content)
            changes.written.append(name)
        else:
            changes.kept.append(name)
    for name in sorted(manifest.keys() - files.keys()):
        if _digest_at(folder / name) == manifest[name] or name.startswith(f"{HANDOUT_COURSE}/"):
            (folder / name).unlink(missing_ok=True)
            changes.removed.append(name)
    # A file that was here before the first handout never becomes ours.
    foreign = set(changes.kept) - manifest.keys()
    digests = {name: handout_digest(content) for name, content in sorted(files.items()) if name not in foreign}
    write_file(folder / manifest_name, msgspec.json.format(msgspec.json.encode(digests)) + b"\n")
    return changes


def read_manifest(path: Path) -> dict[str, str]:
    """The digest of each file as it was last written, by name."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}  # then no file is known to be ours, and all are kept


def _digest_at(path: Path) -> str | None:
    if path.is_file():
        return handout_digest(path.read_bytes())
    return "not a file" if path.exists() or path.is_symlink() else None

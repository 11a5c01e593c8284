"""Sets of files: made from templates or read from folders, and written out as folders or zips."""

import io
import os
import zipfile
from pathlib import Path

TEMPLATES = Path(__file__).with_name("templates")

Tree = dict[str, bytes]  # files by their path, with forward slashes


def template(name: str, **values: object) -> bytes:
    """A template, filled in. The delimiters are << >> and <% %>, because workflows use braces."""
    import jinja2

    filled = jinja2.Template(
        (TEMPLATES / name).read_text(encoding="utf-8"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    return str(filled.render(values)).encode()


def under(folder: str, files: Tree) -> Tree:
    """The same files, inside a folder."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def read_tree(folder: Path, leave_out: tuple[str, ...] = ()) -> Tree:
    """A folder's files, without caches and hidden files, and without the entries of `leave_out` at its top."""
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        unwanted = ("__pycache__", *(leave_out if Path(parent) == folder else ()))
        folders[:] = [name for name in folders if name not in unwanted and not name.startswith(".")]
        for path in (Path(parent, name) for name in names if name not in unwanted and not name.startswith(".")):
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return dict(sorted(files.items()))


def write_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all. A link in its place is replaced, not followed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_tree(folder: Path, files: Tree) -> None:
    for name, content in files.items():
        write_file(folder / name, content)


def zipped(files: Tree) -> bytes:
    """A zip that depends on the files alone. Scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

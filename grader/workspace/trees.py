"""Sets of files: made from templates or read from folders, and written out as folders or zips."""

import io
import zipfile
from pathlib import Path

from grader.files import files_under, write_file

TEMPLATES = Path(__file__).with_name("templates")

Tree = dict[str, bytes]  # files by their path, with forward slashes


def template(name: str, **values: object) -> bytes:
    """Fill in a template. The delimiters are << >> and <% %>, because workflows use braces."""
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
    """Return the same files, inside a folder."""
    return {f"{folder}/{name}": content for name, content in files.items()}


def read_tree(folder: Path, leave_out: tuple[str, ...] = ()) -> Tree:
    """Read a folder's files, without caches, hidden files and the top-level names in `leave_out`."""
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_under(folder, leave_out)}
    return dict(sorted(files.items()))


def write_tree(folder: Path, files: Tree) -> None:
    """Write the files into a folder, each whole or not at all."""
    for name, content in files.items():
        write_file(folder / name, content)


def zipped(files: Tree) -> bytes:
    """Make a zip that depends on the files alone. Scripts are executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()

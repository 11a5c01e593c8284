"""Write the zip that Moodle takes under "Upload multiple feedback files in a zip"."""

import io
import zipfile
from collections.abc import Callable, Sequence

from grader.record import Record

FEEDBACK_ZIP = "moodle-feedback.zip"
PAGE_NAME = "feedback.html"


def feedback_zip(folders: dict[str, str], records: Sequence[Record], page: Callable[[str], bytes]) -> bytes:
    """Zip each student's `page(id)`, unless their mark is held.

    `folders` has the download's own folder for each id. Moodle reads its number as a participant's or, where teams
    hand in, as a group's, so no other number is safe.
    """
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for record in records:
            if record.id in folders and not record.is_held:
                # A bare ZipInfo has a fixed date, so the same pages give the same bytes.
                entry = zipfile.ZipInfo(f"{folders[record.id]}/{PAGE_NAME}")
                archive.writestr(entry, page(record.id), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()

"""The zip that Moodle takes under "Upload multiple feedback files in a zip"."""

import io
import zipfile
from collections.abc import Callable, Sequence

from grader.intake.submission import Submission
from grader.record import Record

FEEDBACK_ZIP = "moodle-feedback.zip"
PAGE_NAME = "feedback.html"


def feedback_zip(
    submissions: Sequence[Submission], records: Sequence[Record], page: Callable[[str], bytes]
) -> bytes | None:
    """Each student's `page(id)` in the folder that Moodle named for them; None if no work came from Moodle."""
    folders = {each.id: each.lms_folder for each in submissions if each.lms_folder}
    if not folders:
        return None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for record in records:
            if record.id in folders and not record.held:
                # A bare ZipInfo has a fixed date, so the same pages give the same bytes.
                entry = zipfile.ZipInfo(f"{folders[record.id]}/{PAGE_NAME}")
                archive.writestr(entry, page(record.id), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()

"""The zip that Moodle takes under "Upload multiple feedback files in a zip"."""

import io
import zipfile
from collections.abc import Callable, Sequence

from grader.intake.attendance import Matching
from grader.intake.submission import Submission
from grader.record import Record

FEEDBACK_ZIP = "moodle-feedback.zip"
PAGE_NAME = "feedback.html"


def feedback_folders(submissions: Sequence[Submission], matching: Matching | None) -> dict[str, list[str]]:
    """By student id, the folders that take their page. Moodle reads a folder's number as a participant's."""
    folders = {each.id: [each.lms_folder] for each in submissions if each.lms_folder}
    if not matching or not matching.teams:
        return folders
    # A team's own number could be some other participant's too.
    return {name: folder for name, folder in folders.items() if name in matching.people} | {
        team: [f"Participant_{member.lms_id}_assignsubmission_file_" for member in members]
        for team, members in matching.teams.items()
    }


def feedback_zip(folders: dict[str, list[str]], records: Sequence[Record], page: Callable[[str], bytes]) -> bytes:
    """Each student's `page(id)`, unless their mark is held."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for record in records:
            for folder in () if record.held else folders.get(record.id, ()):
                # A bare ZipInfo has a fixed date, so the same pages give the same bytes.
                entry = zipfile.ZipInfo(f"{folder}/{PAGE_NAME}")
                archive.writestr(entry, page(record.id), zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()

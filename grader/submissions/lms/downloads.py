"""Find platforms' downloads among a class's entries, also where they lie in folders."""

from grader.submissions.lms import PLATFORMS
from grader.submissions.lms.base import Download, StudentFiles
from grader.submissions.sources.entries import Entry
from grader.submissions.sources.files import is_container, is_generated, visible_inside

MAX_WRAPPERS = 3  # folders or zips around a class


def split_download(entries: list[Entry]) -> Download | None:
    """Split the entries into students, if they are the top level of any platform's download."""
    return next(filter(None, (lms.split_download(entries) for lms in PLATFORMS.values())), None)


def downloads_inside(entries: list[Entry], depth: int = 0) -> Download | None:
    """Join the downloads that the folders and zips hold. All must hold one, or a student could pose as others."""
    downloads = []
    for container in sorted(filter(is_container, entries), key=lambda entry: entry.name):
        inside = visible_inside(container)
        if is_generated(inside):
            continue
        download = split_download(inside)
        if download is None and depth < MAX_WRAPPERS:
            download = downloads_inside(inside, depth + 1)
        if download is None:
            return None
        downloads.append(download)
    students = merged([student for download in downloads for student in download.students])
    # Folders that all name one student are a class whose files have a set name, such as `pca_2027_1_hw.py`.
    if not students or (len(downloads) > 1 and could_be_chance(students)):
        return None
    loose = [entry for entry in entries if not is_container(entry)]
    return Download(students, loose + [entry for download in downloads for entry in download.others])


def could_be_chance(students: list[StudentFiles]) -> bool:
    """Tell whether a download has a single student, under names that only happen to look like a platform's."""
    return len(students) == 1 and PLATFORMS[students[0].submission.lms].names_can_occur_by_chance


def merged(students: list[StudentFiles]) -> list[StudentFiles]:
    """Join the files of a student who is in two downloads, as when one is the other unpacked, or was made later."""
    by_id: dict[str, StudentFiles] = {}
    for student in students:
        if (first := by_id.setdefault(student.submission.id, student)) is not student:
            first.entries += student.entries
            first.submission.marked_late |= student.submission.marked_late
    return list(by_id.values())

"""The bulk downloads of Moodle, Canvas and Gradescope, split into students."""

import re
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import UserError
from grader.formats.dates import yaml_time
from grader.submissions.names import listing, slug
from grader.submissions.sources.canvas_names import LARGEST_LABEL, read_names
from grader.submissions.sources.entries import Entry, UnreadableFile
from grader.submissions.sources.files import is_archive, look_inside
from grader.submissions.submission import Submission

GRADESCOPE_INDEX = "submission_metadata.yml"
_GRADESCOPE_FOLDER = re.compile(r"submission_\d+")
# The shortest name that fits, because what follows the first such pattern is the student's to choose.
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?", re.DOTALL
)


class StudentFiles(Struct):
    """Who handed in some files, before they are read."""

    submission: Submission
    entries: list[Entry]
    unwrap: bool = False  # its one entry is the student's own folder or zip


def split_download(entries: list[Entry]) -> tuple[list[StudentFiles], list[Entry]]:
    """The students whom a platform named, and the entries that are left. No students: it is no download."""
    for split in (_gradescope, _moodle, _canvas):
        parcels, rest = split(entries)
        if parcels:
            return parcels, rest
    return [], entries


def _moodle(entries: list[Entry]) -> tuple[list[StudentFiles], list[Entry]]:
    parcels: dict[tuple[str, str], StudentFiles] = {}
    rest = []
    for entry in entries:
        found = _MOODLE.fullmatch(entry.name) if "assignsubmission" in entry.name else None
        if not found:
            rest.append(entry)
            continue
        name, number = found["name"], found["id"] or ""
        if (name, number) not in parcels:
            submission = Submission(slug(name[:100], number), name, lms="moodle", lms_id=number)
            if number:
                # Every version of the importer takes the name that ends in an underscore.
                submission.lms_folder = f"{name.replace('_', ' ')}_{number}_assignsubmission_file_"
            parcels[name, number] = StudentFiles(submission, [])
        parcel = parcels[name, number]
        if entry.children and not found["file"]:
            parcel.entries += look_inside(entry) or [entry]
            if found["plugin"] == "file" and number and "_" not in name:
                parcel.submission.lms_folder = entry.name
        else:
            parcel.entries.append(replace(entry, name=found["file"] or entry.name))
    return list(parcels.values()), rest


def _canvas(entries: list[Entry]) -> tuple[list[StudentFiles], list[Entry]]:
    parcels: dict[tuple[str, str], StudentFiles] = {}
    rest = []
    readings = read_names(entry.name for entry in entries)
    for entry in entries:
        found = readings.get(entry.name)
        if not found:
            rest.append(entry)
            continue
        name, number = found.name, found.user
        if (name, number) not in parcels:
            shown = f"{name} {number}".strip() if found.is_anonymous or not name else name
            submission = Submission(f"{slug(name[:100]) or 'student'}-{number}", shown, lms="canvas")
            submission.lms_id = "" if found.is_anonymous else number
            parcels[name, number] = StudentFiles(submission, [])
        parcel = parcels[name, number]
        parcel.submission.marked_late |= found.is_late
        parcel.entries.append(replace(entry, name=found.file, upload=found.upload))
    students = list(parcels.values())
    if len(students) == 1 and _is_a_set_name(students[0]):
        return [], entries
    # One `plot_1_2_final.png` doesn't make a download of a student's folder or a plain class.
    # Canvas sends no folders, so they count against it; in a download, they are its archives, unpacked.
    others = sum(bool(entry.children) for entry in entries) + sum(
        _could_be_work(each) for each in rest if not each.children
    )
    is_download = not others or sum(map(_could_be_work, entries)) > 2 * others
    return (students, rest) if is_download else ([], entries)


def _is_a_set_name(parcel: StudentFiles) -> bool:
    """The 3 of `lab_3_1001_ana.zip` is a week. `pca_2027_1_ana.py` and `pca_2027_1_bob.py` can't both be upload 1."""
    uploads = [entry.upload for entry in parcel.entries if entry.upload and not entry.children]
    return 0 < int(parcel.submission.lms_id or 0) <= LARGEST_LABEL or len(set(uploads)) < len(uploads)


def _could_be_work(entry: Entry) -> bool:
    return bool(entry.children) or is_archive(entry) or entry.name.lower().endswith((".py", ".ipynb", ".proof"))


def _gradescope(entries: list[Entry]) -> tuple[list[StudentFiles], list[Entry]]:
    index = next((entry for entry in entries if entry.name == GRADESCOPE_INDEX), None)
    if index is None:
        return [], entries
    folders = {entry.name: entry for entry in entries if _GRADESCOPE_FOLDER.fullmatch(entry.name)}
    records = _gradescope_index(index) if folders else {}
    everyone = [
        StudentFiles(
            submission, [folders.get(folder) or Entry(folder, problem="is missing from the export")], unwrap=True
        )
        for folder, record in records.items()
        for submission in _submitters(record)
    ]
    named = {parcel.entries[0].name for parcel in everyone}
    never = datetime.min.replace(tzinfo=UTC)
    everyone.sort(key=lambda parcel: parcel.submission.handed_in or never)
    latest = {parcel.submission.email.lower() or parcel.submission.lms_id or id(parcel): parcel for parcel in everyone}
    return list(latest.values()), [entry for entry in entries if entry is not index and entry.name not in named]


def _gradescope_index(index: Entry) -> dict[str, Any]:
    import yaml

    try:
        # After a `...` line, which ends a document, Gradescope starts the next without the `---` that YAML asks for.
        text = re.sub(rb"(?m)^\.\.\.(?=\s|\Z)", b"---", index.read() if index.read else b"")
        # The base loader builds only text, lists and dictionaries, whatever Ruby's tags say.
        parts = list(filter(None, yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))))
    except (yaml.YAMLError, UnreadableFile):
        parts = []
    if not parts or not all(isinstance(part, dict) for part in parts):
        raise UserError(f"{GRADESCOPE_INDEX} is damaged, so the students' names are unknown. Export it again.")
    return {folder: record for part in parts for folder, record in part.items()}


def _submitters(record: Any) -> list[Submission]:
    """One submission for each member of a group."""
    try:
        people = [[str(each.get(key, "")) for key in (":name", ":sid", ":email")] for each in record[":submitters"]]
        handed_in = yaml_time(str(record.get(":created_at", "")))
    except (LookupError, TypeError, AttributeError):
        return []  # its folder is then a student of its own, under the folder's name
    flags = [f"Handed in as a group: {listing(name for name, _, _ in people)}."] if len(people) > 1 else []
    return [
        Submission(
            slug(name[:100], sid or email.partition("@")[0]),
            name,
            email=email,
            flags=list(flags),
            lms="gradescope",
            lms_id=sid,
            handed_in=handed_in,
        )
        for name, sid, email in people
    ]

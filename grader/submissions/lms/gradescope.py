"""Read Gradescope's export: a folder for each submission, and an index that says whose it is."""

import re
from datetime import UTC, datetime
from typing import Any, NamedTuple

from grader.errors import UserError
from grader.formats.dates import yaml_time
from grader.submissions.lms.base import Download, Lms, StudentFiles
from grader.submissions.names import slug
from grader.submissions.sources.entries import Entry, UnreadableFile
from grader.submissions.submission import Submission
from grader.text import listing

_INDEX = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")
_NEVER = datetime.min.replace(tzinfo=UTC)


class Gradescope(Lms):
    """Gradescope, which has no roster of its own."""

    name = "gradescope"
    has_student_numbers = True

    def split_download(self, entries: list[Entry]) -> Download | None:
        index = next((entry for entry in entries if entry.name == _INDEX), None)
        if index is None:
            return None
        folders = {entry.name: entry for entry in entries if _FOLDER.fullmatch(entry.name)}
        records = _read_index(index) if folders else {}
        everyone, named = [], set()
        for folder, record in records.items():
            entry = folders.get(folder) or Entry(folder, problem="is missing from the export")
            for submission in _submissions(record):
                everyone.append(StudentFiles(submission, [entry], unwrap=True))
                named.add(folder)
        others = [entry for entry in entries if entry is not index and entry.name not in named]
        return Download(_latest_of_each(everyone), others) if everyone else None


class _Submitter(NamedTuple):
    name: str
    sid: str
    email: str


def _read_index(index: Entry) -> dict[str, Any]:
    """Read the record of each submission, by its folder's name."""
    import yaml

    try:
        # After a `...` line, which ends a document, Gradescope starts the next without the `---` that YAML asks for.
        text = re.sub(rb"(?m)^\.\.\.(?=\s|\Z)", b"---", index.read() if index.read else b"")
        # The base loader builds only text, lists and dictionaries, whatever Ruby's tags say.
        parts = list(filter(None, yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))))
    except (yaml.YAMLError, UnreadableFile):
        parts = []
    if not parts or not all(isinstance(part, dict) for part in parts):
        raise UserError(f"{_INDEX} is damaged, so the students' names are unknown. Export it again.")
    return {folder: record for part in parts for folder, record in part.items()}


def _submissions(record: Any) -> list[Submission]:
    """Make one submission for each member of a group."""
    try:
        members = [
            _Submitter(*(str(each.get(key, "")) for key in (":name", ":sid", ":email")))
            for each in record[":submitters"]
        ]
        handed_in = yaml_time(str(record.get(":created_at", "")))
    except (LookupError, TypeError, AttributeError):
        return []  # its folder is then a student of its own, under the folder's name
    flags = [f"Handed in as a group: {listing(member.name for member in members)}."] if len(members) > 1 else []
    return [
        Submission(
            slug(member.name[:100], member.sid or member.email.partition("@")[0]),
            member.name,
            email=member.email,
            flags=list(flags),
            causes=dict.fromkeys(flags, "group"),
            lms="gradescope",
            lms_id=member.sid,
            handed_in=handed_in,
        )
        for member in members
    ]


def _latest_of_each(students: list[StudentFiles]) -> list[StudentFiles]:
    """Keep each student's last submission. Those with no address or number all count as different people."""
    in_order = sorted(students, key=lambda each: each.submission.handed_in or _NEVER)
    latest = {each.submission.email.lower() or each.submission.lms_id or id(each): each for each in in_order}
    return list(latest.values())

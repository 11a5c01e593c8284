"""An assignment as `course.yaml` describes it: its exercises, its due date and its late policy."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Annotated, Literal

from msgspec import Meta, Struct

_TIME = re.compile(r"\d{4}-\d\d-\d\d(?P<clock>[ T]\d\d:\d\d(:\d\d)? ?(Z|[+-]\d\d:?\d\d)?)?")
_SPAN = re.compile(r"\+?(\d{1,4}) ?(day|hour)s?")


class LatePolicy(Struct, frozen=True, forbid_unknown_fields=True):
    """What each day of lateness costs. A day that has begun counts in full."""

    percent_per_day: Annotated[float, Meta(ge=0, le=100)] = 0
    of: Literal["earned", "maximum"] = "earned"
    grace_minutes: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    zero_after_days: Annotated[int, Meta(ge=0)] | None = None


class Assignment(Struct, forbid_unknown_fields=True):
    """Some exercises, set together. A number after an exercise rescales it to that many points."""

    exercises: dict[str, Annotated[float, Meta(gt=0, le=1_000_000)] | None] | list[str]
    title: str = ""
    due: str = ""
    time_zone: str = ""
    late: LatePolicy | None = None
    extensions: dict[str, str] = {}  # a student's id, email or name, to a date or to a span such as `2 days`

    def __post_init__(self) -> None:
        if not self.exercises:
            raise ValueError("an assignment needs exercises. List at least one.")
        if not self.due and (self.late or self.extensions):
            raise ValueError("`late` and `extensions` need a date. Add one, such as `due: 2027-03-02 23:59`.")
        if self.due:
            try:
                for extension in ["", *self.extensions.values()]:
                    self.deadline(extension)
            except OverflowError:
                raise ValueError("a deadline is off the calendar. For none, leave out `due`.") from None

    @property
    def points(self) -> dict[str, float | None]:
        """Each exercise's points here; None keeps its own."""
        return self.exercises if isinstance(self.exercises, dict) else dict.fromkeys(self.exercises)

    @property
    def zone(self) -> tzinfo:
        """The zone of the times that don't name one."""
        from zoneinfo import ZoneInfo

        if not self.time_zone:
            raise ValueError("`due` needs a time zone. Add one, such as `time_zone: Europe/Bucharest`.")
        try:
            return UTC if self.time_zone == "UTC" else ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"`{self.time_zone}` is no time zone. Write one like Europe/Bucharest.") from None

    def deadline(self, extension: str = "") -> datetime:
        """The due date, as an extension leaves it. Days keep the time on the clock, across summer time too."""
        due = self._time(self.due)
        if span := _SPAN.fullmatch(extension):
            if span[2] == "day":
                return due + timedelta(days=int(span[1]))
            return (due.astimezone(UTC) + timedelta(hours=int(span[1]))).astimezone(self.zone)
        extended = self._time(extension, " or a span such as `2 days`") if extension else due
        if extended < due:
            raise ValueError(f"the extension to {extension} ends before the due date, {self.due}.")
        return extended

    def local(self, time: datetime) -> datetime:
        """A time on this assignment's clock. One without a zone is taken to be on it already."""
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)

    def _time(self, text: str, other_form: str = "") -> datetime:
        try:
            if not (form := _TIME.fullmatch(text)):
                raise ValueError
            time = datetime.fromisoformat(text if form["clock"] else f"{text} 23:59")
        except ValueError:
            raise ValueError(f"`{text}` is no date. Write one like 2027-03-02 23:59{other_form}.") from None
        return self.local(time)

"""An assignment as `course.yaml` describes it: its exercises, its dates, its late policy and its attempts."""

import math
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

    @property
    def last_day(self) -> int | None:
        """The last day of lateness on which work can earn anything, if there is one."""
        by_percent = math.ceil(100 / self.percent_per_day) - 1 if self.percent_per_day else None
        return min((days for days in (by_percent, self.zero_after_days) if days is not None), default=None)


class Assignment(Struct, forbid_unknown_fields=True):
    """Some exercises, set together. A number after an exercise rescales it to that many points."""

    exercises: dict[str, Annotated[float, Meta(gt=0, le=1_000_000)] | None] | list[str]
    title: str = ""
    due: str = ""
    time_zone: str = ""
    late: LatePolicy | None = None
    extensions: dict[str, str] = {}  # a student's id, email or name, to a date or to a span such as `2 days`

    # Only the site reads these.
    opens: str = ""
    closes: str = ""
    attempts: Annotated[int, Meta(ge=1, le=1000)] = 10
    counts: Literal["best", "last"] = "best"
    hidden_results: Literal["at_once", "after_due"] = "at_once"
    weight: Annotated[float, Meta(ge=0, le=1_000_000)] = 1

    def __post_init__(self) -> None:
        if not self.exercises:
            raise ValueError("an assignment needs exercises. List at least one.")
        if not self.due and (self.late or self.extensions):
            raise ValueError("`late` and `extensions` need a date. Add one, such as `due: 2027-03-02 23:59`.")
        if not self.due and self.hidden_results == "after_due":
            raise ValueError("`hidden_results: after_due` needs a date. Add one, such as `due: 2027-03-02 23:59`.")
        try:
            if self.due:
                for extension in self.extensions.values():
                    self.deadline(extension)
            due = self.deadline() if self.due else None
            dates = [self.opening(), due, self._time(self.closes) if self.closes else None]
            given = [date.timestamp() for date in dates if date]
        except OverflowError:
            raise ValueError("a deadline is off the calendar. For none, leave out `due`.") from None
        if given != sorted(given):
            raise ValueError("`opens`, `due` and `closes` must come in that order. Check their dates.")

    @property
    def points(self) -> dict[str, float | None]:
        """Each exercise's points here; None keeps its own."""
        return self.exercises if isinstance(self.exercises, dict) else dict.fromkeys(self.exercises)

    @property
    def zone(self) -> tzinfo:
        """The zone of the times that don't name one."""
        from zoneinfo import ZoneInfo

        if not self.time_zone:
            dated = "due" if self.due else "closes" if self.closes else "opens"
            raise ValueError(f"`{dated}` needs a time zone. Add one, such as `time_zone: Europe/Bucharest`.")
        try:
            return UTC if self.time_zone == "UTC" else ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"`{self.time_zone}` is no time zone. Write one like Europe/Bucharest.") from None

    def opening(self) -> datetime | None:
        """When students first see it on the site. A time with an offset needs no `time_zone`."""
        if not self.opens:
            return None
        time = _written_time(self.opens, "00:00")
        return time if time.tzinfo else self.local(time)

    def has_opened(self, now: datetime) -> bool:
        """Whether students can see it on the site."""
        opens = self.opening()
        return opens is not None and opens <= now

    def closing(self, due: datetime | None) -> datetime | None:
        """The last minute in which the site takes work that is due then, if there is one."""
        if self.closes:
            return max(self._time(self.closes), due, key=datetime.timestamp) if due else self._time(self.closes)
        if not due or not self.late:
            return due
        if (days := self.late.last_day) is None:
            return None
        try:
            grace_ends = self.local(due.astimezone(UTC) + timedelta(minutes=self.late.grace_minutes))
            return max(due + timedelta(days=days), grace_ends, key=datetime.timestamp)
        except OverflowError:
            return None

    def penalty(self, earned: float, maximum: float, due: datetime, handed_in: datetime) -> float:
        """The points that the late policy takes off."""
        policy = self.late
        if not policy or minutes_late(due, handed_in) <= policy.grace_minutes:
            return 0
        # Days go by the clock, so that a change to summer time doesn't move the end of one.
        days = max(1, math.ceil((self.local(handed_in) - self.local(due)) // timedelta(minutes=1) / (24 * 60)))
        if policy.zero_after_days is not None and days > policy.zero_after_days:
            return earned
        return min(earned, (earned if policy.of == "earned" else maximum) * days * policy.percent_per_day / 100)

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
        return self.local(_written_time(text, "23:59", other_form))


def minutes_late(due: datetime, time: datetime) -> int:
    """How many whole minutes a time lies after a deadline. The due minute itself is in time."""
    return max(0, int((time.timestamp() - due.timestamp()) // 60))


def _written_time(text: str, default_clock: str, other_form: str = "") -> datetime:
    try:
        if not (form := _TIME.fullmatch(text)):
            raise ValueError
        return datetime.fromisoformat(text if form["clock"] else f"{text} {default_clock}")
    except ValueError:
        raise ValueError(f"`{text}` is no date. Write one like 2027-03-02 23:59{other_form}.") from None

"""The standard library's values, such as dates and paths, as plain data. An object of a subclass is not one of them."""

import datetime as dt
import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import numpy as np

_MAX_RANGE = 800_000  # `sum` of a longer one could keep the judge busy where no signal reaches it
TYPES: tuple[type, ...] = (bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset, type(None))
TYPES += (object, dt.date, dt.time, dt.datetime, dt.timedelta, Fraction, Decimal, np.ndarray)
TYPES += (np.bool_, np.int32, np.int64, np.float32, np.float64, np.complex128)
_MISSING = {"NAType": "NA", "NaTType": "NaT"}  # pandas has one of each


def _clock(value: Any) -> tuple[Any, ...]:
    return value.hour, value.minute, value.second, value.microsecond, value.tzinfo, value.fold


def _time(*parts: Any) -> dt.time:
    *fields, fold = parts
    return dt.time(*fields, fold=fold)


def _zone(key: str) -> dt.tzinfo:
    from zoneinfo import ZoneInfo

    return ZoneInfo(key)


def _uuid(data: bytes) -> Any:
    from uuid import UUID

    return UUID(bytes=data)


def _timestamp(moment: Any, zone: dt.tzinfo | None) -> Any:
    import pandas as pd

    return pd.Timestamp(moment) if zone is None else pd.Timestamp(moment, tz="UTC").tz_convert(zone)


def _duration(length: Any) -> Any:
    import pandas as pd

    return pd.Timedelta(length)


def _interval(left: Any, right: Any, closed: Any) -> Any:
    import pandas as pd

    return pd.Interval(left, right, closed)


def _period(ordinal: int, frequency: str) -> Any:
    import pandas as pd

    return pd.Period(ordinal=int.__int__(ordinal), freq=str.__str__(frequency))


_Kind = tuple[str, Callable[[Any], tuple[Any, ...]], Callable[..., Any]]  # its module; apart; together
_KINDS: dict[str, _Kind] = {
    "date": ("datetime", lambda day: (day.year, day.month, day.day), dt.date),
    "time": ("datetime", _clock, _time),
    "datetime": ("datetime", lambda moment: (moment.date(), moment.timetz()), dt.datetime.combine),
    "timedelta": ("datetime", lambda span: (span.days, span.seconds, span.microseconds), dt.timedelta),
    "timezone": ("datetime", lambda zone: zone.__getinitargs__(), dt.timezone),
    "ZoneInfo": ("zoneinfo", lambda zone: (zone.key,), _zone),
    "Timestamp": ("pandas", lambda moment: (moment.asm8, moment.tzinfo), _timestamp),
    "Timedelta": ("pandas", lambda span: (span.asm8,), _duration),
    "Interval": ("pandas", lambda span: (span.left, span.right, span.closed), _interval),
    "Period": ("pandas", lambda span: (span.ordinal, span.freqstr), _period),
    "UUID": ("uuid", lambda value: (value.bytes,), _uuid),
    "PurePosixPath": ("pathlib", lambda path: (str(path),), PurePosixPath),
    "PureWindowsPath": ("pathlib", lambda path: (str(path),), PureWindowsPath),
    "range": ("builtins", lambda span: (span.start, span.stop, span.step), range),
}


def take_apart(value: Any) -> tuple[Any, ...] | None:
    """A standard value as the name of its kind and its parts. None for any other value."""
    kind = type(value)
    if kind is type and value in TYPES:
        return "type", TYPES.index(value)
    if kind.__name__ in _MISSING and value is getattr(sys.modules.get("pandas"), _MISSING[kind.__name__], None):
        return (kind.__name__,)
    if issubclass(kind, Path) and kind.__module__.startswith("pathlib"):
        return "Path", str(value)
    if not _is_standard(value):
        return None
    _, parts_of, _ = _KINDS[kind.__name__]
    return kind.__name__, *parts_of(value)


def _is_standard(value: Any) -> bool:
    kind = type(value)
    if kind.__name__ not in _KINDS:
        return False
    module, _, _ = _KINDS[kind.__name__]
    if getattr(sys.modules.get(module), kind.__name__, None) is not kind:
        return False
    if kind is range:
        return not value[_MAX_RANGE:]
    zone = getattr(value, "tzinfo", None)
    return (zone is None or _is_standard(zone)) and getattr(value, "key", "") is not None


def put_together(parts: tuple[Any, ...], path: Callable[[str], Path]) -> Any:
    """Rebuild a value from what `take_apart` gave. Raises if the parts are malformed."""
    name, *fields = parts
    if name == "type":
        return TYPES[int(*fields)]
    if name in _MISSING:
        import pandas as pd

        return getattr(pd, _MISSING[name])
    if name == "Path":
        return path(str.__str__(*fields))
    _, _, build = _KINDS[name]
    if not _is_standard(value := build(*fields)):
        raise ValueError("not a standard value")
    return value

"""Repeats in the judge what student code logs. `guest/logs.py` is the other side."""

import logging
from collections.abc import Iterable


def log_levels() -> dict[str, int]:
    """The levels that the test has set, by logger."""
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    levels = {each.name: each.level for each in loggers if isinstance(each, logging.Logger) and each.level}
    return {name: level for name, level in levels.items() if (name, level) != ("root", logging.WARNING)}


def repeat(records: Iterable[tuple[str, int, str]]) -> None:
    """Hand records to the test's handlers."""
    for name, level, message in records:
        logging.getLogger(name).handle(logging.LogRecord(name, level, "", 0, message, None, None))

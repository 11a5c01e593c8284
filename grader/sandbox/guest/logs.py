"""Collects what student code logs, for `caplog` and `assertLogs`. `host/logs.py` is the other side."""

import contextlib
from collections.abc import Iterator

from grader.sandbox.protocol.messages import MAX_RECORDS, Done, clean


@contextlib.contextmanager
def logged(levels: dict[str, int], done: Done) -> Iterator[None]:
    """Within this block loggers have the test's levels, and their records go into `done`."""
    import logging  # most code never needs it

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if len(done.records) < MAX_RECORDS:
                with contextlib.suppress(Exception):  # logging never raises for a bad format
                    done.records.append((clean(record.name, 400), record.levelno, clean(record.getMessage(), 4000)))

    before = {name: logging.getLogger(name).level for name in levels}
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)
    logging.root.addHandler(collector := Collector())
    try:
        yield
    finally:
        logging.root.removeHandler(collector)
        for name, level in before.items():
            if logging.getLogger(name).level == levels[name]:  # or the code has set it
                logging.getLogger(name).setLevel(level)

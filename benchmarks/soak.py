"""Run the site under mixed load, and see that its memory, processes, descriptors and scratch files stay flat.

In each of 12 rounds students work, while a teacher marks, exports, grades an upload, regrades and closes a contest.
The site is measured at rest after each round. The first four warm it up, and the last four are compared with the four
between. Applying a regrade replaces the workers, which would hide their growth, so the last four cancel theirs.
Older workers share fewer pages, so the memory of all processes is compared within each of those two stretches.
"""

import argparse
import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import graders
import served
import traffic

ROUNDS = 12
THIRD = ROUNDS // 3
REST_SECONDS = 3
MEMORY_ALLOWANCE = 0.05  # over four rounds
BURST = 6  # students who act at once
LONGEST_PAUSE = 10  # seconds


@dataclass
class Gauge:
    """Something that must stay flat: its highest value may grow by this share."""

    name: str
    read: Callable[[], float]
    allowance: float = 0
    span: int = THIRD  # so many rounds are compared with the next so many


def gauges(site: served.Site, folder: Path) -> list[Gauge]:
    def files(place: str) -> Callable[[], int]:
        return lambda: len(list((folder / place).rglob("*")))

    return [
        Gauge("PSS, MB", site.memory_mb, MEMORY_ALLOWANCE / 2, THIRD // 2),
        Gauge("anonymous", site.anonymous_memory_mb, MEMORY_ALLOWANCE / 2, THIRD // 2),
        Gauge("server, MB", site.server_memory_mb, MEMORY_ALLOWANCE),
        Gauge("processes", site.processes),
        Gauge("threads", site.threads),
        Gauge("descriptors", site.descriptors),
        Gauge("temp files", files("temp")),
        Gauge("data files", files("data")),
    ]


class Load:
    """The people of one site."""

    def __init__(self, site: served.Site, folder: Path, pace: float) -> None:
        self.server = traffic.Watched(folder, site)
        self.students = traffic.Students(self.server, folder / "class")
        self.teacher = traffic.Teacher(self.server, folder / "course", self.students)
        self.errors: list[BaseException] = []
        self._pace, self._numbers = pace, itertools.count()
        self._waiting: set[Future[None]] = set()

    def round(self, number: int, end: float) -> None:
        """Students go on until this time, and until the teacher has finished."""
        with ThreadPoolExecutor(traffic.STUDENTS) as pool:
            teaching = self._begin(pool, self._teach, number, end - time.monotonic())
            while time.monotonic() < end or not teaching.done():
                self._burst(pool)
            for _ in range(2 * graders.WORKERS):  # so that every spare worker has started when processes are counted
                self._begin(pool, self.students.hand_in_looping, next(self._numbers))
        self.teacher.rank()

    def _burst(self, pool: ThreadPoolExecutor) -> None:
        """Have a few students act at once, and pause. A busy machine gets fewer, or its slow lanes would starve."""
        started = time.monotonic()
        self._waiting |= {self._begin(pool, self.students.act, next(self._numbers)) for _ in range(BURST)}
        while len(self._waiting) > BURST // 2:
            self._waiting = wait(self._waiting, return_when=FIRST_COMPLETED).not_done
        taken = time.monotonic() - started
        time.sleep(max(BURST / self._pace - taken, min(3 * taken, LONGEST_PAUSE)))

    def _teach(self, number: int, seconds: float) -> None:
        started = time.monotonic()
        jobs = [
            partial(self.teacher.regrade, number, applies=number < 2 * THIRD),
            partial(self.teacher.grade_upload, number),
            self.teacher.export,
        ]
        for done, job in enumerate(jobs):
            time.sleep(max(0, started + seconds * done / len(jobs) - time.monotonic()))
            self.teacher.look_around(number * len(jobs) + done)
            job()

    def _begin(self, pool: ThreadPoolExecutor, act: Callable[..., None], *arguments: object) -> Future[None]:
        def noting_errors() -> None:
            try:
                act(*arguments)
            except Exception as error:
                print(f"{act.__name__}{arguments}: {error!r}", flush=True)
                self.errors.append(error)

        return pool.submit(noting_errors)


def growth(gauges: list[Gauge], readings: list[list[float]]) -> Iterator[str]:
    for gauge, values in zip(gauges, zip(*readings, strict=True), strict=True):
        for middle in range(THIRD + gauge.span, ROUNDS, 2 * gauge.span):
            before, after = max(values[middle - gauge.span : middle]), max(values[middle : middle + gauge.span])
            if after > before * (1 + gauge.allowance):
                yield f"Not flat: {gauge.name} went from {before:.0f} to {after:.0f}."


def soak(site: served.Site, folder: Path, minutes: float, pace: float) -> list[str]:
    """Print a row for each round, and return what went wrong."""
    load, watched, readings = Load(site, folder, pace), gauges(site, folder), []
    print(f"{'minute':>6}{'hand-ins':>12}" + "".join(f"{each.name:>12}" for each in watched))
    started, used = time.monotonic(), site.cpu_seconds()
    for number in range(ROUNDS):
        load.round(number, started + 60 * minutes * (number + 1) / ROUNDS)
        time.sleep(REST_SECONDS)
        readings.append([each.read() for each in watched])
        row = "".join(f"{value:>12.0f}" for value in [len(load.students.handed_in), *readings[-1]])
        print(f"{(time.monotonic() - started) / 60:>6.1f}{row}", flush=True)
    print(f"The site used {(site.cpu_seconds() - used) / (time.monotonic() - started):.0%} of a core.")
    lost, statuses = load.students.lost(), load.server.statuses
    print("Answers:", ", ".join(f"{count:,} of status {status}" for status, count in sorted(statuses.items())))
    faults = {
        "hand-ins were lost, held or graded otherwise than at first": len(lost),
        "answers were server errors": sum(count for status, count in statuses.items() if status >= 500),
        "actions failed": len(load.errors),
    }
    return [*growth(watched, readings), *(f"{count} {what}." for what, count in faults.items() if count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--pace", type=float, default=3, help="how many things the class does in a second, at most")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "temp").mkdir()
        places = {"TMPDIR": str(folder / "temp"), "XDG_CACHE_HOME": str(folder / "cache")}
        with served.serving(traffic.write_course(folder / "course"), folder, **places) as site:
            problems = soak(site, folder, options.minutes, options.pace)
    if problems:
        raise SystemExit("\n".join(problems))
    print("Everything stayed flat, and every hand-in kept its verdicts.")


if __name__ == "__main__":
    main()

"""How soon a challenge's board opens with 2,000 students, and how long its final ranking takes.

One hand-in is really graded. The class's attempts are copies of it, each with a figure of its own.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import served
import yaml
from gradebook import ROUNDS, opening, show, sign_in
from playwright.sync_api import Page, sync_playwright

from grader.site.store import schema

REPOSITORY = Path(__file__).parents[1]
EXERCISE = "denoise_challenge"


def write_course(root: Path) -> Path:
    for part in ("exercises", "solutions"):
        shutil.copytree(REPOSITORY / part / EXERCISE, root / part / EXERCISE)
    due = f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%d %H:%M}"
    week = {"exercises": [EXERCISE], "opens": "2020-01-01", "time_zone": "UTC", "due": due}
    settings = {"title": "Benchmark", "seed": 1, "assignments": {"week": week}}
    (root / "exercises/course.yaml").write_text(yaml.safe_dump(settings))
    return root


def copy_attempts() -> int:
    """Give each student up to six attempts from last week, and return how many there are."""
    from grader.site.coursework.people import students
    from grader.site.store.models import Attempt

    chance, [graded] = random.Random(1), Attempt.objects.values()
    Attempt.objects.all().delete()
    graded["received"] -= timedelta(weeks=1)
    own = [
        {"id": uuid.uuid4(), "person_id": person.pk, "number": 1 + before, "metric": chance.randint(380, 900) / 1000}
        for person in students()
        for before in range(chance.choice([1, 2, 3, 6]))
    ]
    return len(Attempt.objects.bulk_create((Attempt(**graded | each) for each in own), batch_size=500))


def open_board(page: Page, address: str, what: str) -> None:
    first, *later = (opening(page, address) for _ in range(1 + ROUNDS))
    show(f"{what}: first", first)
    show(f"{what}: median of {ROUNDS}", statistics.median(later))


def close_and_rank(site: served.Site) -> None:
    """Move the due date to yesterday, and wait for the final ranking."""
    from grader.site.coursework import changes
    from grader.site.store.models import FinalRanking, Person

    yesterday = changes.Settings({"due": f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%d %H:%M}"})
    started, used = time.perf_counter(), site.cpu_seconds()
    changes.decide(Person.objects.get(key="teacher"), "A benchmark.", "week", None, yesterday)
    while not FinalRanking.objects.exclude(published=None).exists():
        time.sleep(0.5)
    show("the final ranking", time.perf_counter() - started, has_target=False)
    show("the final ranking: CPU", site.cpu_seconds() - used, has_target=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=2000)
    size = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        folder = Path(scratch)
        course = write_course(folder / "course")
        with served.serving(course, folder) as site, ThreadPoolExecutor(1) as database:
            token, *_ = site.invite([f"student{number:04}" for number in range(size)])
            files = {f"{EXERCISE}.py": (course / "solutions" / EXERCISE / f"{EXERCISE}.py").read_text()}
            with site.connection() as connection:
                served.send(connection, token, f"week/{EXERCISE}/hand-in", files)
            # Django refuses queries in the thread where Playwright keeps its event loop.
            database.submit(schema.open_site, folder / "data").result()
            print(f"{size:,} students, {database.submit(copy_attempts).result():,} attempts")
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            sign_in(page, site, folder)
            board = f"http://127.0.0.1:{site.port}/board/week/{EXERCISE}"
            open_board(page, board, "the live board")
            open_board(page, f"{board}?all", "the live board, with everyone")
            page.goto("about:blank")
            database.submit(close_and_rank, site).result()
            open_board(page, board, "the final board")


if __name__ == "__main__":
    main()

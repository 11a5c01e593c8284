"""How `grade` grows from 200 to 2,000 students, what a rerun costs, and how fast the class report opens."""

import contextlib
import os
import select
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import graders
import psutil
import workload
from playwright.sync_api import sync_playwright


def grade(root: Path, size: int) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of all its processes together, shared pages counted for each."""
    command = [graders.OURS, "grade", root / f"class{size}", "--out", root / f"out{size}", "--course", root / "course"]
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=graders.ENVIRONMENT, stdout=subprocess.DEVNULL) as run:
        done = os.pidfd_open(run.pid)
        while not select.select([done], [], [], 0.25)[0]:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children(recursive=True)]))
        os.close(done)
    assert run.returncode == 0
    return time.perf_counter() - started, peak / 2**20


def seconds_to_open(page: Path) -> float:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        tab = browser.new_page()
        started = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        workload.write_course(root / "course", sklearn=False)
        for size in (2, 200, 2000):
            workload.write_class(root / f"class{size}", size, sklearn=False)
        grade(root, 2)  # so that neither size pays for filling the cache
        (small, _), (large, memory), (again, _) = grade(root, 200), grade(root, 2000), grade(root, 2000)
        print(f"200 students    {small:6.2f} s")
        print(f"2,000 students  {large:6.2f} s  {large / small:.1f} times as long, in {memory:.0f} MB")
        print(f"the same again  {again:6.2f} s  {again / large:.1%} of the first run")
        print(f"class report    {seconds_to_open(root / 'out2000/index.html'):6.2f} s to open in Chromium")


if __name__ == "__main__":
    main()

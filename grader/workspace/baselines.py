"""The baselines that a handout has in place of the solutions. Each is recorded once, and then comes from the cache."""

import sys
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.cache import Cache
from grader.course.model import Course, Selection
from grader.digests import digest, exercise_digests
from grader.errors import GraderFault
from grader.machine import usable_cores
from grader.output.terminal.class_view import progress
from grader.sandbox import installed_releases
from grader.workers.pool import Pool
from grader.workers.worker import JudgeSettings, WorkerDied

if TYPE_CHECKING:
    from grader.judge.engine import Judge


class PublicBaseline(Struct):
    """One exercise's `baseline.bin`."""

    content: bytes
    is_repeatable: bool = True  # not if the checks use something that no digest covers, or the machine was at fault


def public_baselines(selection: Selection) -> dict[str, PublicBaseline]:
    """The baseline of each exercise, by its id."""
    keys = _keys(selection)
    known = {name: PublicBaseline(content) for name, key in keys.items() if (content := Cache().get(key))}
    if len(known) == len(keys):
        return known
    recorded = _record(selection.course, [name for name in keys if name not in known])
    keys_now = _keys(selection)  # the author may have saved a file meanwhile
    for name, baseline in recorded.items():
        if baseline.is_repeatable and keys_now[name] == keys[name]:
            Cache().set(keys[name], baseline.content)
    return known | recorded


def _keys(selection: Selection) -> dict[str, str]:
    installed = [sys.version, installed_releases()]
    return {
        name: digest(["public baseline", name, installed, digests])
        for name, digests in exercise_digests(selection, sandboxed=True).items()
    }


def _record(course: Course, ids: list[str]) -> dict[str, PublicBaseline]:
    recorded = {}
    with Pool(JudgeSettings(course, sandbox="if possible"), usable_cores()) as pool:
        futures = pool.submit(_baseline, ids)
        with progress(len(ids)) as advance:
            for exercise_id, future in zip(ids, futures, strict=True):
                try:
                    recorded[exercise_id] = future.result()
                except WorkerDied as death:
                    raise GraderFault(f"the checks of {exercise_id} can't be run ({death}).") from None
                advance()
    return recorded


def _baseline(judge: "Judge", exercise_id: str) -> PublicBaseline:
    return PublicBaseline(*judge.public_baseline(exercise_id))

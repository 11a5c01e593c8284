"""Say how one version of a course differs from another."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from grader.course.loading import select
from grader.course.model import WORKED, Course, Exercise
from grader.course.pictures import illustrations
from grader.course.schedule import Assignment
from grader.course.worked import has_worked_solution
from grader.digests import exercise_digests
from grader.marking import rubrics
from grader.site.coursework.changes import ItemPoints
from grader.site.coursework.terms import ClassTerms
from grader.site.store import copies

_COURSE_KEYS = ("title", "order", "libraries", "unverified_proofs")
_PARTS = {"checks": "checks", "reference": "solutions"}  # by the name of each one's digest


@dataclass
class Differences:
    """What is new in a version. Every sentence is for teachers."""

    sentences: list[str]
    files: dict[str, str]  # by name: added, removed or changed


def differences(old: Course, new: Course) -> Differences:
    """Compare two versions. None of their code is run."""
    files = _files(old, new)
    sentences = (
        [*_of_settings(old, new), *_of_assignments(old, new), *_of_exercises(old, new), *_of_items(old, new)]
        if files
        else []
    )
    return Differences(sentences, files)


def with_other_files(old: Course, new: Course) -> set[str]:
    """The exercises in whose own folders a file differs."""
    folders = {folder for name in _files(old, new) for folder in name.split("/")[1:2]}
    return folders & new.exercises.keys()


def _files(old: Course, new: Course) -> dict[str, str]:
    before, after = copies.file_digests(old.root), copies.file_digests(new.root)
    return {
        name.encode(errors="replace").decode(): _fate(name in before, name in after)
        for name in sorted(before.keys() | after.keys())
        if before.get(name) != after.get(name)
    }


def _fate(was_there: bool, is_there: bool) -> str:
    return "changed" if was_there and is_there else "added" if is_there else "removed"


def _of_settings(old: Course, new: Course) -> Iterator[str]:
    if old.seed != new.seed:
        yield "The seed is another, so every hidden check has other inputs."
    for key in _COURSE_KEYS:
        if (before := getattr(old, key)) != (after := getattr(new, key)):
            yield f"The course: `{key}` goes from {_written(before)} to {_written(after)}."


def _of_assignments(old: Course, new: Course) -> Iterator[str]:
    for name in old.assignments | new.assignments:
        if not (name in old.assignments and name in new.assignments):
            yield f"The assignment `{name}` is {'new' if name in new.assignments else 'removed'}."
            continue
        before, after = _keys(old.assignments[name]), _keys(new.assignments[name])
        for key in (key for key in before if before[key] != after[key]):
            is_set_here = key != "extensions" and _keys(ClassTerms(new, name).assignment)[key] != after[key]
            yield f"`{name}`: `{key}` goes from {_written(before[key])} to {_written(after[key])}" + (
                ", but what was set on the site still holds." if is_set_here else "."
            )


def _of_exercises(old: Course, new: Course) -> Iterator[str]:
    before, after = (exercise_digests(select(course), sandboxed=True) for course in (old, new))
    for name in old.exercises | new.exercises:
        if not (name in old.exercises and name in new.exercises):
            yield f"The exercise `{name}` is {'new' if name in new.exercises else 'removed'}."
            continue
        parts = [words for part, words in _PARTS.items() if before[name][part] != after[name][part]]
        if parts := parts + _other_parts(old.exercises[name], new.exercises[name]):
            yield f"`{name}` has other {', '.join(parts[:-1])}{' and ' * (len(parts) > 1)}{parts[-1]}."


def _of_items(old: Course, new: Course) -> Iterator[str]:
    """Name the items whose new points would do nothing."""
    for name in new.assignments:
        changed = {
            (each.exercise, each.check_id, each.item): each for each in ClassTerms(new, name).rubrics.item_points
        }
        for each in changed.values():
            before, after = (_written_points(course, each) for course in (old, new))
            if after not in (None, before, each.points):
                yield (
                    f"`{name}`: the item `{each.item}` goes from {_written(before)} to {_written(after)} points, but "
                    f"the {_written(each.points)} that were set on the site still hold."
                )


def _written_points(course: Course, change: ItemPoints) -> float | None:
    exercise = course.exercises.get(change.exercise)
    rubric = rubrics(exercise).get(change.check_id) if exercise else None
    return rubric.items[change.item].points if rubric and change.item in rubric.items else None


def _other_parts(old: Exercise, new: Exercise) -> list[str]:
    before, after = ({name: each.rubric for name, each in exercise.questions.items()} for exercise in (old, new))
    is_changed = {
        "rubrics": before != after,
        "wording": _wording(old) != _wording(new),
        "words in its worked solution": _worked(old) != _worked(new),
    }
    return [part for part, changed in is_changed.items() if changed]


def _wording(exercise: Exercise) -> list[object]:
    return [exercise.title, exercise.statement, exercise.hints, illustrations(exercise)]


def _worked(exercise: Exercise) -> bytes:
    return (exercise.solution_folder / WORKED).read_bytes() if has_worked_solution(exercise) else b""


def _keys(assignment: Assignment) -> dict[str, object]:
    keys: dict[str, object] = msgspec.to_builtins(assignment)
    return keys


def _written(value: object) -> str:
    if isinstance(value, dict):
        value = [key if each is None else f"{key}: {_written(each)}" for key, each in value.items()]
    if isinstance(value, list):
        return f"({', '.join(value)})" if value else "none"
    return "none" if value in ("", None) else f"{value:g}" if isinstance(value, float) else str(value)

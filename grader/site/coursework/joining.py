"""An exercise of several files, of which a student sends only some.

An attempt is graded alone, so files that are handed in one at a time would never add up. The student is asked.
"""

from collections.abc import Collection

from grader.site.coursework.attempts import attempts_of, same_attempt
from grader.site.coursework.editor_files import file_names
from grader.site.coursework.intake import chosen
from grader.site.coursework.terms import Terms
from grader.site.store.packing import unpack_work
from grader.submissions.submission import Work

WITH, WITHOUT = "keep the earlier files", "only these files"


def joined(terms: Terms, exercise_id: str, work: Work, choices: Collection[str] | None) -> Work:
    """The work, with the files that only the last attempt has if the student wants them. `choices` as in `Intake`."""
    exercise = terms.exercise(exercise_id)
    if choices is None or not work.files or not (exercise.package or len(work.files) < len(file_names(exercise))):
        return work
    attempts = attempts_of(terms, exercise_id)
    if not attempts or same_attempt(terms, attempts, work):
        return work
    last = attempts[-1]
    earlier = unpack_work(last.work)
    if not (lacking := sorted(earlier.files.keys() - work.files.keys() - work.others.keys())):
        return work
    names = " and ".join(map(exercise.file_name, lacking))
    question = f"Attempt {last.number} has {names}, and these files don't. An attempt is marked on its own files alone."
    if chosen([WITH, WITHOUT], choices, question) == WITHOUT:
        return work
    if exercise.package:
        files, helpers = earlier.files | work.others | work.files, earlier.helpers | work.helpers
        return Work(files, helpers, work.notes, others=earlier.others)
    return Work(earlier.files | work.files, earlier.helpers if ".py" in lacking else work.helpers, work.notes)

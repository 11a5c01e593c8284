"""Write out a student's personal question, whose inputs follow from their name."""

import functools
from typing import TYPE_CHECKING

from grader.course import solutions
from grader.course.model import PERSONAL, Course, Exercise
from grader.submissions.submission import Work
from grader.text import name_key

if TYPE_CHECKING:
    from grader.judge.runners.modules import CourseModules


def signed_name(exercise: Exercise, work: Work) -> str:
    """The name from which this work's personal inputs are drawn, if it has any."""
    if ".yaml" not in work.files or not exercise.is_personal:
        return ""
    from grader.formats.answers import read_answers

    name = read_answers(work.files[".yaml"].text, solutions.blank_answers(exercise)).student
    return name if name_key(name) else ""


def personal_statement(course: Course, exercise: Exercise, work: Work, modules: "CourseModules | None" = None) -> str:
    """The personal inputs as Markdown; empty if the exercise has none."""
    if not exercise.is_personal:
        return ""
    if not (name := signed_name(exercise, work)):
        return f"Write your name after `student:` in `{exercise.id}.yaml` to see your personal question."
    if modules and not modules.personal_leaves_no_state:
        from grader.judge.runners.isolation import in_own_process

        return in_own_process(functools.partial(_statement, exercise, course.key, name))
    return _statement(exercise, course.key, name, modules)


def _statement(exercise: Exercise, key: str, name: str, modules: "CourseModules | None" = None) -> str:
    from grader.judge.checks.context import personal_generator
    from grader.judge.runners.modules import CourseModules

    modules = modules or CourseModules(exercise)
    with modules.afresh():
        return str(modules.run(exercise.folder / PERSONAL).statement(personal_generator(key, exercise.id, name)))

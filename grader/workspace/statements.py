"""All that an exercise asks, as Markdown."""

from grader.course.model import Course, Exercise
from grader.workspace.place import workspace_folder


def statement(exercise: Exercise) -> str:
    """The statement, followed by the theorems to prove and the questions to answer."""
    parts = [exercise.statement]
    if exercise.theorems:
        from grader.judge.proofs import theorems_markdown

        parts.append(theorems_markdown(exercise.theorems, exercise.facts))
    return "\n\n".join(filter(None, [*parts, exercise.questions_markdown()]))


def personal_inputs(course: Course, exercise: Exercise) -> str:
    """The inputs that follow from the name in the student's answers, if the exercise has any."""
    if not exercise.is_personal:
        return ""
    from grader.judge.personal import personal_statement
    from grader.submissions.students import read_workspace
    from grader.submissions.submission import Work

    folder = workspace_folder(course)
    work = read_workspace(folder, course).work.get(exercise.id) if folder else None
    return personal_statement(course, exercise, work or Work())

"""Compare the judge's verdicts on an exercise's reference with plain pytest's."""

from collections.abc import Iterator

from grader.judge.case_names import case_name
from grader.judge.exercise_grader import ExerciseGrader
from grader.judge.runners.plain import run_plainly


def differences(exercise_grader: ExerciseGrader) -> Iterator[str]:
    """Yield a problem if plain pytest passes other cases of the reference than the judge does."""
    plain = run_plainly(exercise_grader.exercise, exercise_grader.course.seed, exercise_grader.blank_answers)
    ours = {case_name(check.id, number) for check in exercise_grader.baseline.checks.values() for number in check.cases}
    if differing := sorted(ours ^ plain.passed):
        yield (
            f"plain pytest and the grader disagree on the reference at {', '.join(differing[:3])}. The check looks at "
            f"something that stays in the student's process.\n    {plain.output.strip()[-600:]}"
        )

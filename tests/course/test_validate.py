"""The built-in course passes `eigengrade validate`."""

from harness import REPOSITORY, eigengrade

from grader.course.loading import load_course


def test_every_exercise_is_sound():
    count = len(load_course(REPOSITORY).exercises)
    assert f"{count} of {count} exercises are sound, on 5 seeds." in eigengrade("validate", cwd=REPOSITORY).stdout

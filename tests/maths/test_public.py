"""The names that courses import from `grader.maths`."""

from grader.maths import answers, errors


def test_the_names_that_released_courses_import_are_still_exported():
    assert {"read_direction", "read_number", "read_polynomial", "read_vector"} <= set(answers.__all__)
    assert {"TooLarge", "Unreadable"} <= set(errors.__all__)
    assert all(hasattr(module, name) for module in (answers, errors) for name in module.__all__)


def test_catching_unreadable_catches_every_error():
    assert all(issubclass(getattr(errors, name), errors.Unreadable) for name in errors.__all__)

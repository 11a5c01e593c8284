"""Comparisons that the checks of several exercises share."""

from contextlib import ExitStack

import numpy as np

from grader import expect


def leaving_arguments(function, *arguments):
    """Call the student's function, and fail if it changes one of the arrays that it is given."""
    with ExitStack() as stack:
        for number, argument in enumerate(arguments, start=1):
            if isinstance(argument, np.ndarray):
                stack.enter_context(expect.unchanged(argument, f"Argument {number}"))
        return function(*arguments)


def expect_rows(found, expected, what, atol):
    """Each row is the expected one or its negative, entry by entry. An angle would hide a lost decimal."""
    rows = expect.array(found, np.shape(expected), what)
    expect.close(rows * np.where((rows * expected).sum(axis=1, keepdims=True) < 0, -1, 1), expected, what, atol=atol)


def expect_axes(found, count, what):
    """An array that is right but for its shape keeps all its axes, also where one of them has length 1."""
    expect.that(np.ndim(found) >= count, f"{what}: an axis of length 1 is missing from the shape.", observed="squeezed")

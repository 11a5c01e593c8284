"""Comparisons that the checks of several exercises share."""

import numpy as np

from grader import expect


def leaving_arguments(function, *arguments):
    """Call the student's function, and fail if it changes one of the arrays that it is given."""
    copies = {place: each.copy() for place, each in enumerate(arguments) if isinstance(each, np.ndarray)}
    result = function(*arguments)
    for place, copy in copies.items():
        message = f"Argument {place + 1}: changed by the call. Work on a copy."
        expect.that(np.array_equal(arguments[place], copy), message, observed=arguments[place])
    return result


def expect_rows(found, expected, what, atol):
    """Each row is the expected one or its negative, entry by entry. An angle would hide a lost decimal."""
    expect.close_up_to_sign(found, expected, what, atol=atol)


def expect_axes(found, count, what):
    """An array that is right but for its shape keeps all its axes, also where one of them has length 1."""
    expect.that(np.ndim(found) >= count, f"{what}: an axis of length 1 is missing from the shape.", observed="squeezed")

"""The errors that refuse a piece of typed mathematics. Every message is written for a student.

Courses import this module, so the names in `__all__` must stay.
"""

__all__ = ["IllTyped", "OutOfWork", "TooLarge", "UnknownSize", "Unreadable"]


class Unreadable(ValueError):
    """The text is not mathematics that we can read. The message says where, and what was expected."""


class IllTyped(Unreadable):
    """The text can be read, but its shapes don't fit."""


class UnknownSize(IllTyped):
    """A lone `I` could have any of several sizes."""


class TooLarge(Unreadable):
    """The text is past one of the stated limits."""


class OutOfWork(TooLarge):
    """A line or a proof has used up its allowance of work."""

"""The two ways in which a command stops early."""


class UserError(Exception):
    """Bad usage, a bad course or unreadable input. The message names the cause and the fix; exit code 2."""


class GraderFault(Exception):
    """Something of ours broke. No student may lose a point by it; exit code 3."""

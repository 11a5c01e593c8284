"""Make and read the names of test cases, such as `test_shapes#0`: a check's id, and the case's number in it.

A name is a plain string, since handouts store it and each case's random inputs follow from it.
"""

from collections.abc import Container

CaseName = str


def check_id_for(test: str, public_tests: Container[str]) -> str:
    """The id of a test, `test_x` or `TestClass::test_x`, given the public tests that came before its module."""
    return f"hidden::{test}" if test in public_tests else test


def case_name(check_id: str, number: int) -> CaseName:
    """The name of one of a check's cases. They count from 0, in the order in which pytest runs them."""
    return f"{check_id}#{number}"


def check_of(case: CaseName) -> str:
    """The id of the check that a case belongs to. It is empty for a figure, or for a module's top level."""
    return case.rpartition("#")[0]

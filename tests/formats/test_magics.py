"""Rewriting magics leaves Python alone. What each magic becomes is tested with whole notebooks, in submissions/."""

import inspect
import statistics
import textwrap

import pytest

from grader.formats.magics import without_magics


@pytest.mark.parametrize("module", [inspect, statistics, textwrap])
def test_valid_python_is_never_changed(module):
    text = inspect.getsource(module) + "x = (1\n% 2)\n"
    assert without_magics(text) == text

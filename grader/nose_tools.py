"""The assertions of `nose.tools`, which notebooks often use. nose itself doesn't run on Python 3.12.

`assert_almost_equal` is `unittest`'s `assertAlmostEqual`, and so on. It is built on first use, since every student's
process holds this module.
"""

import functools
import re
import sys
from collections.abc import Callable
from typing import Any

_OLD_NAMES = {
    "assert_equals": "assert_equal",
    "assert_not_equals": "assert_not_equal",
    "assert_almost_equals": "assert_almost_equal",
    "assert_not_almost_equals": "assert_not_almost_equal",
    "assert_raises_regexp": "assert_raises_regex",
    "assert_regexp_matches": "assert_regex",
    "eq_": "assert_equal",
    "ok_": "assert_true",
}


@functools.cache
def _tools() -> dict[str, Callable[..., Any]]:
    import unittest

    case = unittest.TestCase()

    def raises(*kinds: type[BaseException]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
        return lambda function: functools.partial(case.assertRaises, kinds, function)

    names = (name for name in dir(case) if re.fullmatch("assert[A-Z].*", name))
    tools = {re.sub("[A-Z]", r"_\g<0>", name).lower(): getattr(case, name) for name in names}
    return tools | {old: tools[new] for old, new in _OLD_NAMES.items()} | {"raises": raises}


def __getattr__(name: str) -> Any:
    if name == "tools":  # so that it can stand for `nose` too
        return sys.modules[__name__]
    if name == "__all__":
        return list(_tools())
    if name.startswith("__") or name not in _tools():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _tools()[name]

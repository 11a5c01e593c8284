"""Tell from the checks' text which features they may use, so that a run sets up only those.

Each sign must be one that no use of its feature can avoid, or the check would quietly mean something else than under
plain pytest. A false sign costs only time. `session.py` chooses pytest's plugins in the same way.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto


class Feature(Enum):
    """Something that works across the sandbox only if the run is set up for it."""

    ENVIRONMENT = auto()  # variables or the working folder are changed
    EVAL = auto()
    HYPOTHESIS = auto()
    ISSUBCLASS = auto()
    KEPT_RESULTS = auto()  # what student code gave in one case is used in another
    LOGS = auto()  # the records that student code logs are read
    PLOTS = auto()
    SEEDS = auto()  # a global generator is seeded


# A module may use a feature if it has all of these patterns.
_SIGNS = [
    (Feature.ENVIRONMENT, [r"\b(?:environ|setenv|delenv|chdir)\b"]),
    (Feature.EVAL, [r"\beval\b"]),
    (Feature.HYPOTHESIS, ["hypothesis", r"""from +hypothesis|import .*\bhypothesis\b|["']hypothesis["'.]"""]),
    (Feature.ISSUBCLASS, ["issubclass"]),
    (Feature.KEPT_RESULTS, [r"scope *=|\bglobal\b|set[uU]p_?([cC]lass|[mM]odule)"]),
    (Feature.LOGS, [r"caplog|Logs\(|addHandler"]),
    (Feature.LOGS, ["logging", r"[Hh]andler|addFilter|(?:basic|dict|file)Config"]),
    (Feature.PLOTS, [r"\bpyplot\b|\bplt\."]),
    (Feature.SEEDS, ["seed", "random"]),
]


def features_of(texts: Iterable[str]) -> set[Feature]:
    """The features that any of these modules may use."""
    return {feature for text in texts for feature, signs in _SIGNS if all(re.search(sign, text) for sign in signs)}

"""Close figures when Jupyter would: at `plt.show()`, and at the end of a cell. The next plot then has new axes."""

import sys
from typing import Any

_PYPLOT = "matplotlib.pyplot"


def show_inline() -> None:
    """Have `plt.show()` close the figures, if pyplot is imported."""
    if (pyplot := sys.modules.get(_PYPLOT)) and getattr(pyplot.show, "__module__", "") == _PYPLOT:
        vars(pyplot)["show"] = close_figures


def close_figures(*_: Any, **__: Any) -> None:
    """Close all figures, if there can be any."""
    if pyplot := sys.modules.get(_PYPLOT):
        pyplot.close("all")

"""Let checks see the student's plots: while they run, pyplot's functions are those of the student's process."""

import contextlib
import re
from collections.abc import Iterator
from types import FunctionType

from grader.sandbox import Remote

PYPLOT = "matplotlib.pyplot"
_NO_FIGURE = re.compile(r"_.*|switch_backend|(un)?install_.*|get_(cmap|plot_commands)|imread|imsave|rc.*")


@contextlib.contextmanager
def sharing_pyplot(remote: Remote) -> Iterator[None]:
    """Within this block there is one set of figures, in the student's process, and the checks get handles on them."""
    import matplotlib.pyplot

    space = vars(matplotlib.pyplot)
    functions = {name: each for name, each in space.items() if type(each) is FunctionType and each.__module__ == PYPLOT}
    shared = {name: each for name, each in functions.items() if not _NO_FIGURE.fullmatch(name)}
    space.update({name: remote.objects.in_library(f"{PYPLOT}:{name}", f"plt.{name}") for name in shared})
    try:
        yield
    finally:
        space.update(shared)

"""Settings of the whole suite."""

import gc
import os
import signal
import tempfile

from once import FOLDER_VARIABLE

from grader.machine import usable_cores

# The order in which files are dealt to the cores, by how their paths begin. The rest, which are short, fill the end.
ORDER = (
    # It keeps the cores busy while the next two wait for the clock. It also records the built-in course's known
    # mistakes, so the tests that grade that course come late enough to find them in the cache.
    "course/test_validate.py",
    "site/test_fairness.py",
    "site/test_lti_services.py",
    "authoring/",
    "batch/",
    "judge/",
    "workspace/",
    "site/",
    "course/",
    "golden/",
    "test_",
    "sandbox/",
)


def pytest_configure(config):
    """Give the suite a cache of its own, so that it neither depends on the user's nor fills it."""
    gc.set_threshold(50_000)  # as in the command: imports and proofs make many objects, and little garbage
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` has it ignored, also by our children
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the folder
        folder = tempfile.TemporaryDirectory(prefix="eigengrade-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["XDG_CACHE_HOME"] = os.environ[FOLDER_VARIABLE] = folder.name


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests wait for the clock."""
    return usable_cores() + 1


def pytest_collection_modifyitems(items):
    """Put the long files first, so that no core stands idle at the end."""

    def place(item):
        path = item.nodeid.removeprefix("tests/")
        return next((number for number, start in enumerate(ORDER) if path.startswith(start)), len(ORDER))

    items.sort(key=place)

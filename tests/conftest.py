"""The suite has a cache of its own, so that it neither depends on the user's nor fills it."""

import os
import tempfile


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the folder
        folder = tempfile.TemporaryDirectory(prefix="eigengrade-tests-")
        config.add_cleanup(folder.cleanup)
        os.environ["XDG_CACHE_HOME"] = folder.name

"""What is slow to make and wanted by several test files. The first of xdist's workers to ask makes it."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from harness import REPOSITORY, eigengrade

FOLDER_VARIABLE = "EIGENGRADE_TESTS_SHARED"  # conftest.py sets it
MIGRATE = """
import pathlib, sys
from django.db import connection
from grader.site.store import database, folder, schema
database.connect(pathlib.Path(sys.argv[1]), folder.SiteConfig(listening="http://localhost", database=sys.argv[2]))
schema.migrate(schema.newest_version())
connection.close()
"""


def made_once(name, make):
    """A folder that `make(folder)` has filled. Tests only read it."""
    folder = Path(os.environ[FOLDER_VARIABLE], name)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done := Path(f"{folder}.done")).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make(folder)
            done.touch()
    return folder


def graded_sample_class():
    """The output folder of `grade examples/class`."""
    return made_once("sample", lambda out: eigengrade("grade", "examples/class", "--out", out, cwd=REPOSITORY))


def make_tables(folder, url=""):
    """Run the site's migrations, on SQLite in the folder or on a PostgreSQL database."""
    subprocess.run([sys.executable, "-P", "-c", MIGRATE, folder, url], check=True)


def copy_empty_tables(data):
    """Make a data folder as a first start leaves it if it ends after the migrations, which take a second."""
    shutil.copytree(made_once("tables", make_tables), data)
    (data / "serve.lock").touch()

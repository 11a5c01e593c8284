"""A course of four exercises, and builders for what students and platforms hand in."""

import io
import json
import warnings
import zipfile

import pytest
from harness import small_course, write

from grader.course.loading import load_course
from grader.submissions.students import read_student


def _stub(*signatures):
    return "\n\n".join(f'def {each}:\n    """To do."""\n    raise NotImplementedError\n' for each in signatures)


# `axes` and `shadows` both ask for `project` and `scale`; `repair` starts from broken code.
MORE_EXERCISES = {
    "exercises/axes/exercise.yaml": "title: Axes\nfiles: [points.csv]",
    "exercises/axes/points.csv": "1,2\n",
    "exercises/axes/axes.py": _stub("first_axis(X)", "project(X, axis)", "scale(X)"),
    "exercises/axes/axes.proof": "# Prove both.\nproof power\n\nproof pythagoras\n",
    "exercises/axes/axes.yaml": "student:\ngiven:\n  trace:   # a number\n  determinant:\nown:\n  trace:\n",
    "exercises/shadows/exercise.yaml": "title: Shadows",
    "exercises/shadows/shadows.py": _stub("shadow(point)", "project(point)", "scale(X)"),
    "exercises/shadows/shadows.csv": "Replace this file.\n",
    "exercises/repair/exercise.yaml": "title: Repair",
    "exercises/repair/repair.py": """
        def total(rows):
            for row in rows:
                print(row, "sum")
                return 1
        """,
}


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return load_course(small_course(tmp_path_factory.mktemp("course"), MORE_EXERCISES))


@pytest.fixture
def hand_in(course, tmp_path_factory):
    """Read {path: content} as one student's folder."""
    return lambda files: read_student(write(tmp_path_factory.mktemp("ana"), files), course)


@pytest.fixture(scope="session")
def zipped():
    """The bytes of a zip of {name or ZipInfo: content}. With `raw`, names are in that encoding and not flagged."""

    def build(files, method=zipfile.ZIP_DEFLATED, raw=None):
        class Unflagged(zipfile.ZipInfo):
            def _encodeFilenameFlags(self):
                return self.filename.encode(raw), self.flag_bits & ~0x800  # newer Pythons set the flag for UTF-8

        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", method) as archive, warnings.catch_warnings(action="ignore"):
            for name, data in files.items():
                archive.writestr(Unflagged(name) if raw else name, data)
        return content.getvalue()

    return build


@pytest.fixture(scope="session")
def notebook():
    """The bytes of a notebook with a text cell and then these code cells, which are so numbered from 2."""

    def build(*sources):
        cells = [{"cell_type": "markdown", "source": "def centre(X): is asked for"}]
        cells += [{"cell_type": "code", "source": each.splitlines(keepends=True), "outputs": []} for each in sources]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()

    return build

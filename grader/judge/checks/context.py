"""What the checks' fixtures know about the work in front of them, and what they report back."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec import Struct

from grader.record import Metric, Source
from grader.text import name_key

PUBLIC_SEED = "public"


class CheckContext(Struct):
    """The state of one run that fixtures read and write."""

    exercise: str
    seed: str  # secret
    key: str  # public; personal inputs follow from it
    texts: dict[str, str]  # the files handed in, by suffix
    blank_answers: str = ""  # the YAML stub, which shows how the answers are laid out
    case: str = ""  # the running case's name; see case_names.py
    hidden: bool = False
    notes: list[str] = []
    metric: Metric | None = None
    reference_metric: Metric | None = None  # none in the reference's own run, and in a handout
    scratch: Callable[[], str | Path] | None = None  # a folder that student code can use
    answers_file: Source | None = None  # the YAML file that was handed in
    answers_read: dict[str, dict[str, int]] = {}  # by case, the line of each typed answer that it asked for
    data_readers: set[str] = set()  # the cases that read the student's own data, which may be private
    wants_scripts: bool = False  # for failing public cases

    def seed_for(self, label: str) -> int:
        """The seed for a case or an import. Only hidden checks get one that follows from the course's secret seed."""
        return derive(self.seed if self.hidden else PUBLIC_SEED, self.exercise, label)


def derive(*parts: str) -> int:
    """Hash texts into a seed, from which none of them can be recovered."""
    return int.from_bytes(hashlib.sha256("\0".join(parts).encode()).digest()[:16])


def personal_generator(key: str, exercise: str, name: str) -> np.random.Generator:
    """The generator of one student's personal inputs."""
    return np.random.default_rng(derive(key, exercise, name_key(name)))

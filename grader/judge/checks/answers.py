"""Moved to `grader.formats.answers`."""

from grader.formats.answers import Answers as Answers
from grader.formats.answers import read_answers as read_answers

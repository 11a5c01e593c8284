"""Read a student's typed answers from a file that looks like YAML. Matching and the checks both use this reader.

A YAML parser would refuse the whole file for one tab, and would turn `1e3` or `no` into something else. So the file is
read line by line, every value stays text, and a bad line costs only its own answer.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import yaml

from grader.text import shorten

STUDENT = "student"
MAX_PROBLEMS = 10
MAX_LINES_OF_AN_ANSWER = 200

_QUOTES = "\"'“”„‘’‚«»`"
_KEY = re.compile(rf"(?:- +)?[{_QUOTES}]?(?P<key>[^\W\d][\w -]{{0,60}})[{_QUOTES}]? ?(?P<sign>[:：=]|$)")
_COMMENT = re.compile(r"(?:^| )#")
_NEXT_PAIR = re.compile(r""",(?= ?["']?\w{1,60}["']? ?:)""")
_BLOCK_MARK = re.compile(r"[|>][+-]?")
_OPERATORS = tuple("+-−*/=")
_MOST_KEYS_BY_CHANCE = 2  # of the lines such as `trace = 7` or `"trace": 7` in a student's code

_KeyPath = tuple[str, ...]  # (key,) or (section, key)
_Place = Literal["section", "inner", "outer"]  # a heading, an answer under one, or an answer under none


@dataclass
class Answers:
    """The answers in one file. Keys match whatever their case, spaces, hyphens and underscores."""

    problems: list[str] = field(default_factory=list)  # sentences for the student, about lines that were not used
    answered: set[str] = field(default_factory=set)  # the stub's keys that have an answer, such as `given.trace`
    asked: dict[str, int] = field(default_factory=dict)  # the line of each key that was looked up, the latest last
    _lines: dict[_KeyPath, int] = field(default_factory=dict)
    _texts: dict[_KeyPath, str] = field(default_factory=dict)
    _conflicts: dict[_KeyPath, str] = field(default_factory=dict)

    @property
    def student(self) -> str:
        """The name after `student:`."""
        return self.get(STUDENT)

    def get(self, *keys: str) -> str:
        """The text of an answer, as in `get("section", "key")`. Empty if it is blank, absent or in conflict."""
        return "" if self.conflict(*keys) else self._texts.get(tuple(map(_plain, keys)), "")

    def conflict(self, *keys: str) -> str:
        """A sentence for the student if this key has two different answers, else an empty text."""
        path, name = tuple(map(_plain, keys)), ".".join(keys)
        self.asked.pop(name, None)
        if line := self._lines.get(path) or self._lines.get(path[:-1]):  # a key that is gone has its section's
            self.asked[name] = line
        return self._conflicts.get(path, "")


@dataclass
class _Line:
    """A line that holds something, or one pair of a line such as `section: {key: value, key: value}`."""

    number: int
    indent: int
    text: str


@dataclass
class StubKey:
    """A key of the file that students fill in."""

    line: int
    name: str
    place: _Place


@dataclass
class _Layout:
    """The keys that the file is meant to have."""

    sections: set[str]
    inner: set[str]
    outer: set[str]

    def knows(self, key: str) -> bool:
        return key in self.sections or key in self.inner or key in self.outer

    def asks_for(self, path: _KeyPath) -> bool:
        *section, key = path
        return key in (self.inner if section else self.outer - {STUDENT})


@dataclass
class _Entry:
    """A key, with the rest of its line and the lines that continue it."""

    line: _Line
    key: str
    pieces: list[str]

    def continues_on(self, line: _Line) -> bool:
        """Whether a line without a key is more of this answer."""
        if len(self.pieces) > MAX_LINES_OF_AN_ANSWER:
            return False
        written = self._written()
        if not written:
            return True
        if self._is_list():
            return line.text.startswith("- ")
        first, last = written[0], written[-1]
        unclosed = sum(map(first.count, "([")) > sum(map(first.count, ")]")) and not last.endswith((")", "]"))
        wraps = _BLOCK_MARK.fullmatch(self.pieces[0]) or last.endswith(_OPERATORS) or line.text.startswith(_OPERATORS)
        return unclosed or (bool(wraps) and line.indent > self.line.indent)

    def text(self) -> str:
        """The answer on one line, without quotes."""
        pieces = self._written()
        if self._is_list():
            items = [_unquoted(piece[2:]) for piece in pieces]
            return f"[{('; ' if any(',' in item for item in items) else ', ').join(items)}]"
        text = " ".join(pieces).removesuffix(",")
        if text.startswith("["):
            return re.sub(rf"[{_QUOTES}]", "", text)
        return "" if text in ("~", "null") else _unquoted(text)

    def _written(self) -> list[str]:
        first = self.pieces[0]
        return self.pieces[1:] if not first or _BLOCK_MARK.fullmatch(first) else self.pieces

    def _is_list(self) -> bool:
        return not self.pieces[0] and len(self.pieces) > 1 and self.pieces[1].startswith("- ")


def read_answers(text: str, template: str = "") -> Answers:
    """Read a file of answers. Never raises.

    `template` is the stub that the student filled in. It says which keys are sections, so that the student's own
    indentation needn't.
    """
    lines = list(_lines(text))
    layout = _layout(stub_keys(template) or stub_keys(text))
    answers = Answers()
    section: _KeyPath = ()
    first_lines: dict[_KeyPath, int] = {}
    for entry in _entries(lines, layout, answers.problems):
        key, value = _plain(entry.key), entry.text()
        if key in layout.sections:
            section = (key,)
            answers._lines.setdefault(section, entry.line.number)
            continue
        path = (key,) if key in layout.outer else (*section, key)
        if value or path not in first_lines:
            answers._lines[path] = entry.line.number
        if value:
            if layout.asks_for(path):
                answers.answered.add(".".join(path))
            first = first_lines.setdefault(path, entry.line.number)
            if answers._texts.setdefault(path, value) != value and path not in answers._conflicts:
                conflict = f"`{entry.key}` is answered twice, on lines {first} and {entry.line.number}. Keep one."
                answers._conflicts[path] = conflict
                answers.problems.append(conflict)
            elif not layout.knows(key):
                answers.problems.append(f"Line {entry.line.number}: no answer is called `{entry.key}`.")
            elif not section and key not in layout.outer:
                answers.problems.append(f"Line {entry.line.number}: `{entry.key}` is not under a heading.")
    del answers.problems[MAX_PROBLEMS:]
    return answers


def stub_keys(stub: str) -> list[StubKey]:
    """A stub's keys in order. An outermost one is a section if nothing follows its colon and the next is indented."""
    keyed = [(line, match) for line in _lines(stub) if (match := _KEY.match(line.text)) and match["sign"] == ":"]
    margin = min((line.indent for line, _ in keyed), default=0)
    keys = []
    for (line, match), (following, _) in pairwise([*keyed, *keyed[-1:]]):
        is_section = following.indent > margin and match.end() == len(line.text)
        place: _Place = "inner" if line.indent > margin else "section" if is_section else "outer"
        keys.append(StubKey(line.number, match["key"].strip(), place))
    return keys


def has_half_the_keys(text: str, template: str) -> bool:
    """Whether a text of unknown purpose has at least half of a stub's keys, answered or not."""
    wanted, everything = _keys(template).keys(), _plain(text)
    if not wanted or 2 * sum(key in everything for key in wanted) < len(wanted):
        return False  # this spares reading nearly all code line by line
    keys = _keys(text)
    found = wanted & keys.keys()
    if len(found) <= _MOST_KEYS_BY_CHANCE:
        found = {key for key in found if not all(map(_could_be_code, keys[key]))}
    return 2 * len(found) >= len(wanted)


@lru_cache(maxsize=32)
def _keys(text: str) -> dict[str, set[str]]:
    """Each key, with the ways in which it is written, up to its sign."""
    keys: dict[str, set[str]] = {}
    for line in _lines(text):
        if match := _KEY.match(line.text):
            keys.setdefault(_plain(match["key"]), set()).add(match[0])
    return keys


def _could_be_code(written_key: str) -> bool:
    return written_key.endswith("=") or written_key[0] in _QUOTES


def _lines(text: str) -> Iterator[_Line]:
    """The lines that hold something, without comments and with single spaces."""
    for number, raw in enumerate(re.sub("[\ufeff\u200b]", "", text).splitlines(), start=1):
        content = _COMMENT.split(" ".join(raw.split()), maxsplit=1)[0]
        wide = raw.expandtabs(4)
        indent = len(wide) - len(wide.lstrip())
        heading, brace, pairs = content.partition("{")
        if brace and heading.rstrip().endswith(":") and ":" in pairs:  # section: {key: value, key: value}
            yield _Line(number, indent, heading.strip())
            for pair in _NEXT_PAIR.split(pairs.removesuffix(",").removesuffix("}")):
                yield _Line(number, indent + 1, pair.strip())
        elif content not in ("", "---", "...", "{", "}", "},") and not content.startswith("```"):
            yield _Line(number, indent, content)


def _layout(keys: list[StubKey]) -> _Layout:
    sections, inner, outer = (
        {_plain(key.name) for key in keys if key.place == place} for place in ("section", "inner", "outer")
    )
    return _Layout(sections - inner - {STUDENT}, inner, outer - inner | {STUDENT})


def _entries(lines: list[_Line], layout: _Layout, problems: list[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    is_open = False
    for line in lines:
        match = _KEY.match(line.text)
        if match and (match["sign"] in (":", "：") or layout.knows(_plain(match["key"]))):
            entries.append(_Entry(line, match["key"].strip(), [line.text[match.end() :].strip()]))
            is_open = _plain(match["key"]) not in layout.sections
        elif is_open and entries[-1].continues_on(line):
            entries[-1].pieces.append(line.text)
        else:
            problems.append(f"Line {line.number} is not of the form `name: answer`: {shorten(line.text, 40)}")
            is_open = False
    return entries


def _plain(key: str) -> str:
    return key.casefold().replace(" ", "").replace("_", "").replace("-", "")


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] not in _QUOTES or text[-1] not in _QUOTES:
        return text
    # Only YAML's own escapes are undone: in "\frac{1}{2}", the backslash is TeX's.
    if text[0] == text[-1] and text[0] in "\"'" and re.search(r"\\[ux\\]|''", text[1:-1]):
        with suppress(yaml.YAMLError, ValueError):
            scalar = next(token for token in yaml.scan(text) if isinstance(token, yaml.ScalarToken))
            return str(scalar.value).encode(errors="replace").decode()  # an escape can name half a character
    return text[1:-1].strip()

"""The layout of a `.proof` file: its proofs, and each line's keyword, formula and reasons."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Literal

from grader.maths import limits
from grader.maths.printing import GREEK
from grader.maths.reading.markup import blank, without_layout


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


Keyword = Literal[
    "line",
    "have",
    "then",
    "assume",
    "case",
    "forward",
    "backward",
    "induction",
    "base",
    "step",
    "let",
    "qed",
    "comment",
]

_NAME = r"[^\W\d]\w*"
_FORWARD, _BACKWARD = r"=>|==>|⇒|⟹|->|→", r"<=|<==|⇐|⟸|<-|←"
_THEREFORE = r"so|hence|thus|therefore|(?:this|which)\s+(?:gives|means|implies|shows)|it\s+follows"
_LEAD_IN = (
    rf"(?:(?:{_THEREFORE}|∴|now|also|but|and|similarly|likewise|next|finally|note|recall|that|given|a(?=\s+contradiction)"
    r"|(?:we\s+)?have|we\s+(?:know|get|obtain|see|conclude))(?:[\s:,]+|$)|∴)*+"
)
_HEADER = _pattern(rf"(?:proof(?:\s+(?:of|for))?|theorem)[\s:]++(?!by\s)[`\"“]?({_NAME}(?:[ -]\w+)*)[`\"”]?\s*[:.]?")
_TITLE = _pattern(  # between the proofs of a file that holds several exercises: `Exercise 3`, a file's name or a rule
    r"[\s=*_-]*+(?:(?:exerci[sțt]\w+|esercizio|problema?|question|part|task)[ .]*\d[^=≠<>≤≥]*+|[\w-]+\.proof:?)"
    r"[\s=*_-]*+|\s*+[=*_-]{4,}"
)
_KEYWORDS: dict[Keyword, re.Pattern[str]] = {
    "induction": _pattern(
        r"(?:(?:proof|we\s+(?:prove|show|proceed|argue|use)(?:\s+this|\s+it)?)\s+)?(?:by\s+)?"
        r"induction\s+(?!step|bas[ei])(?:on\s+|over\s+|in\s+)?(?P<name>\S+?):?"
    ),
    "comment": _pattern(
        r"proof:?|(?:proof\s+)?by\s+(?:contradiction|contraposition|cases):?"
        r"|(?:goal|wts|(?:we\s+)?(?:(?:want|need|have|must|will)\s+)?(?:to\s+)?(?:show|prove))\b.*"
    ),
    "qed": _pattern(r"q\.?e\.?d|end|done|[∎□■]"),
    "base": _pattern(
        r"(?:induction\s+)?bas(?:e|is)(?:\s+case)?[\s:,(]*+(?:(?:for\s+)?\S+?\s*=\s*(?P<name>[0-9]{1,2}))?[\s):]*"
    ),
    "step": _pattern(rf"(?:inducti(?:on|ve)\s+)?step[\s:,(]*+(?:\w+\s*(?:{_FORWARD}|to)\s*)?(?:\w+\s*\+\s*1)?[\s):]*"),
    "forward": _pattern(rf"(?:forwards?|(?:direction\s*)?[(\"“]?(?:{_FORWARD})[)\"”]?)(?:\s+direction)?:?"),
    "backward": _pattern(
        rf"(?:backwards?|conversely|(?:direction\s*)?[(\"“]?(?:{_BACKWARD})[)\"”]?)(?:\s+direction)?:?"
    ),
    "have": _pattern(rf"(?:have|lemma|claim)\s+(?P<name>{_NAME})\s*(?::(?P<formula>.*))?"),
    "assume": _pattern(
        rf"(?:(?:assume|suppose)(?:,?\s+for\s+(?:a\s+)?contradiction,?)?(?:\s+that)?|(?:inducti(?:on|ve)\s+)?hypothesis|ih(?=:))"
        rf"[\s:]++(?:(?P<name>{_NAME})\s*:)?(?P<formula>.+?)(?:\s(?:holds|is\strue))?:?"
    ),
    "case": _pattern(rf"case[\s:]++(?:(?:(?P<name>{_NAME})|[0-9]+)\s*:)?(?P<formula>.+?):?"),
    "let": _pattern(r"(?:let|define)\s+(?P<name>\S+?)\s*:?=(?P<formula>.+)"),
    "then": _pattern(rf"then(?:[\s:,]+{_LEAD_IN}(?P<formula>.*))?"),
    "line": _pattern(rf"{_LEAD_IN}(?P<formula>.*)"),
}
_END_MARK = _pattern(r"(?:\s(?:q\.?e\.?d|as\s(?:required|desired|claimed))\.?|[∎□■✓✔])$")  # after a formula or a reason
_NO_SIGN = r"(?!\s+[-−+=])"
_BECAUSE = rf"by|using|since|because|from|(?-i:as){_NO_SIGN}"  # `AS = SD` and `As = λ s` are products
_DOING = r"(?<!have\s)(?=(?:add|subtract|multiply|divid|summ|expand|rearrang|substitut|simplify)ing\b)"
_REASON_CLAUSE = rf"(?:(?:{_BECAUSE}|(?-i:As){_NO_SIGN})\s++|{_DOING})([^,]+),\s*+"
_BY = _pattern(rf"(?:^|[\s,;(\[])(?:(?:{_BECAUSE})[\s:]++(?=\S)|{_DOING})")
_BRACKETED_REASON = re.compile(  # `(eigen)`, and not `(alpha)` or `(sqrt x)`
    rf"\s[(\[](?!{'|'.join(GREEK.values())}|sqrt|norm|trace|prod_)(?=(?:[a-z]{{4}}[a-z0-9_ ,]*|IH)[)\]]$)"
)
_LINE_NUMBER = re.compile(
    r"^\s*+(?:\([1-9][0-9]?\)|[1-9][0-9]?[.)])\s(?!\s*(?:[+*/^·]|[-−]\s))|(?<=\S\s)\s++\((?:[1-9][0-9]?|\*+)\)$"
)
_NEXT_SENTENCE = _pattern(
    rf"[,;.]\s++(?=(?:and\s+)?(?:{_THEREFORE}|then)\b)|\s(?=(?:and\s+)?(?:so|hence|thus|therefore)\b|∴)"
    r"|\.\s++(?=(?:by|since|but|now|also|similarly|we)\b)|,\s++(?=(?:a\s+)?contradiction\b)"
)
_OPENING = _pattern(rf"\s*+{_LEAD_IN}(?:{_REASON_CLAUSE}{_LEAD_IN})?")  # not yet a sentence
_START = _pattern(r"(?:let\s+|for\s+)?[a-z]\s*=\s*([0-9])[.:]?")  # `k = 1` under `base`
_REASON_FIRST = _pattern(rf"\s*+{_LEAD_IN}{_REASON_CLAUSE}(?=.*(?:[=≠<>≤≥]|invertible|eigenvalue))")
STATED_REASON = re.compile(r"[=≠<>≤≥⇒⇔⟹⟺]|\w\(")  # `since λ ≠ μ`, in place of a name
_REASON_BREAK = _pattern(r"\s*(?:[,;+&]|\sand\s)\s*")
_STARTS_WITH_ARROW = re.compile(
    r"[\s&$]*(?:<=+>|<->|=+>|->|[⇒⇔⟹⟺→↔]|\\?(?:iff|implies|if and only if)\b|\\(?:Long|Left|Right)\w*arrow)"
)
_STARTS_WITH_RELATION = re.compile(r"[\s&$]*(?:[=≠≤≥>⩽⩾]|!=|<=|<\s|\\[lgn]eq?\b)")


@dataclass
class ScriptLine:
    """A line that is neither blank nor a comment."""

    number: int
    text: str
    keyword: Keyword
    name: str = ""  # of the lemma, assumption or letter, or the value of the base case
    formula: str = ""  # padded, so that its columns are those of the line
    reason: str = ""

    @property
    def reasons(self) -> list[str]:
        """The names after `by`."""
        if STATED_REASON.search(self.reason):
            return [self.reason]
        return [reason for reason in _REASON_BREAK.split(self.reason) if reason]

    @property
    def starts_with_arrow(self) -> bool:
        """Whether it carries on a chain of statements."""
        return self.keyword == "line" and bool(_STARTS_WITH_ARROW.match(self.formula))

    @property
    def continues(self) -> bool:
        """Whether it carries on the line above."""
        return self.starts_with_arrow or (self.keyword == "line" and bool(_STARTS_WITH_RELATION.match(self.formula)))


@dataclass
class Script:
    """One proof as typed. What comes before the first heading has no name."""

    name: str
    number: int
    entries: list[ScriptLine] = field(default_factory=list)


def read_scripts(text: str) -> list[Script]:
    """Split a file at its `proof` headings."""
    scripts = [Script("", 1)]
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        line = line.partition("#")[0].rstrip()
        if not line.isascii():
            line = "".join(character for character in line if unicodedata.category(character) != "Cf").rstrip()
        if len(line) > limits.LINE_CHARACTERS:  # refused when it is checked
            scripts[-1].entries.append(ScriptLine(number, line[: limits.LINE_CHARACTERS] + "…", "line", formula=line))
        elif heading := _HEADER.fullmatch(line.strip()):
            scripts.append(Script(re.sub("[ -]", "_", heading[1]), number))
        elif not _TITLE.fullmatch(line):
            for entry in _entries(number, line):
                _append(scripts[-1].entries, entry)
    return scripts


def _entries(number: int, typed: str) -> Iterator[ScriptLine]:
    """Split `base: A v = λ v` into a heading and a line, and `a = b, so c = d` into two lines."""
    line = _LINE_NUMBER.sub(blank, without_layout(typed).rstrip())
    heading, colon, _ = line.rpartition(":")
    cuts = [0, len(heading + colon)] if colon and not _is_heading(line) and _is_heading(heading) else [0]
    for sentence in islice(_NEXT_SENTENCE.finditer(line, cuts[-1]), limits.SENTENCES):
        if not _OPENING.fullmatch(line, cuts[-1], sentence.end()):
            cuts.append(sentence.end())
    for start, end in pairwise([*cuts, len(typed)]):
        if line[start:end].strip() and (
            entry := _entry(number, " " * start + line[start:end].rstrip(), typed[start:end])
        ):
            yield entry


def _is_heading(text: str) -> bool:
    headings: tuple[Keyword, ...] = ("base", "step", "forward", "backward")
    return any(_KEYWORDS[keyword].fullmatch(text.strip(" \t.")) for keyword in headings)


def _entry(number: int, line: str, typed: str) -> ScriptLine | None:
    unmarked = _END_MARK.sub("", line).rstrip() or line
    start, end = len(line) - len(line.lstrip()), len(unmarked.rstrip(".,;").rstrip())
    reason = ""
    without_reason: tuple[Keyword, ...] = ("comment", "induction")
    if first := _REASON_FIRST.match(line):
        reason, start = first[1].strip(), first.end()
    elif not any(_KEYWORDS[keyword].fullmatch(line, start, end) for keyword in without_reason) and (
        by := _BY.search(line, 0, end) or _BRACKETED_REASON.search(line, 0, end)
    ):
        reason, end = line[by.end() : end].strip(")]. "), len(line[: by.start()].rstrip(" \t,;"))
    for keyword, pattern in _KEYWORDS.items():
        if match := pattern.fullmatch(line, min(start, end), end):
            found = match.groupdict()
            formula = " " * match.start("formula") + found["formula"] if (found.get("formula") or "").strip() else ""
            if keyword == "comment" or (keyword == "line" and not formula and not reason):
                return None
            return ScriptLine(number, typed.strip(), keyword, found.get("name") or "", formula, reason)
    return None


def _append(entries: list[ScriptLine], entry: ScriptLine) -> None:
    above = entries[-1] if entries else None
    if above and above.keyword == "base" and not above.name and (start := _START.fullmatch(entry.text)):
        above.name = start[1]
        return
    if above and entry.keyword == "line" and not entry.formula and not above.reason:  # `by` on a line of its own
        above.reason = entry.reason
        return
    if above and entry.keyword == "line" and _is_wrapped(above, entry):
        above.text, above.reason = f"{above.text} {entry.text}", entry.reason
        above.formula += f" {entry.formula.strip()}"
        return
    if above and entry.keyword == "line" and (ending := re.search(r"(?<![<>!=])(<=>|=>|=|[⇒⇔])$", above.formula)):
        above.formula = above.formula[: ending.start()]
        entry.formula = entry.formula if entry.continues else ending[0] + entry.formula
    entries.append(entry)


def _is_wrapped(above: ScriptLine, entry: ScriptLine) -> bool:
    """Whether one formula runs over both lines. A minus could as well begin a new one."""
    if not above.formula or above.reason or len(above.formula) > limits.LINE_CHARACTERS:
        return False
    return entry.formula.lstrip().startswith("+") or (above.formula.endswith(("+", "-", "−")) and not entry.continues)

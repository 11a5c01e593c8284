"""Find what Python code defines and imports.

`scan` reads text by patterns, so it is quick and survives syntax errors. `parsed_imports` gives the same `Import`s
for code that has been parsed already.
"""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)  # the last two: it is nested too deeply

# Every alternative also ends at the end of its line or of the text, so a scan takes linear time.
STRING_OR_COMMENT = re.compile(
    r"""\#[^\n]*+
    | \"\"\"(?:[^"\\]++|\\.?|"(?!""))*+(?:\"\"\"|(?P<open>\Z))
    | '''(?:[^'\\]++|\\.?|'(?!''))*+(?:'''|(?P<opened>\Z))
    | "(?:[^"\\\n]++|\\.?)*+"?
    | '(?:[^'\\\n]++|\\.?)*+'?
    """,
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(r"\n(?:(?:async[ \t]++def|def|class)[ \t]++|(?=\w++[ \t]*+=[ \t]*+lambda\b))(?P<name>\w++)")
_NEXT_STATEMENT = re.compile(r"\n[^\s)\]}]")
_PLACEHOLDERS = re.compile(r"(?:pass|\.\.\.|raiseNotImplementedError(?:\([^()]*+\))?)*+")
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++(?P<module>[\w.]++)[ \t]++)?import\b[ \t]*+(?P<names>\([^()]*+\)|[^\n;]*+)",
    re.MULTILINE,
)
_ASSIGNED = re.compile(r"^(\w++)[ \t]*+=(?!=)|^[ \t]++(?:def|class)[ \t]++(\w++)", re.MULTILINE)
_CHANGED = re.compile(r"\b(?:def|class|as)[ \t]++(\w++)|^[ \t]*+([\w, ]++)(?=[=.\[:]|[-+*/@]=)", re.MULTILINE)
_GLOBAL_NAME = re.compile(r"(?<![.\w])[^\W\d]\w*+")
_LONG = 50_000  # characters


class Definition(Struct, frozen=True):
    """A top-level function or class, with its decorators."""

    name: str
    start: int  # offsets in the text
    header_start: int  # of its `def` or `class`, below any decorators
    end: int
    text: str
    code: str  # the same, masked
    normalised_code: str  # and without any space

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing but a docstring, `pass` or `raise NotImplementedError`."""
        depth = 0
        for mark in re.finditer(r"[][(){}:]", self.code):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if mark[0] == ":" and not depth:
                header, body = self.code[: mark.start()], "".join(self.code[mark.end() :].split())
                # A lambda's string is its value, a subclass inherits, and no body at all is a syntax error.
                is_plain = re.search(r"^def\s|^class\s+\w+\s*$", header, re.MULTILINE)
                has_body = body or self.text[mark.end() :].lstrip().startswith(("'", '"', 'r"'))
                return bool(is_plain and has_body and _PLACEHOLDERS.fullmatch(body))
        return False

    @property
    def parameters(self) -> list[str]:
        """The names of its parameters, in order."""
        return re.findall(r"[(,]\s*+(\w+)", self.code.partition(")")[0])


class Import(Struct, frozen=True):
    """`from module import names`, or `import module` with no names."""

    module: str  # with the leading dots of a relative import
    names: tuple[str, ...] = ()
    bound: tuple[str, ...] = ()  # the names after `as`, where there are any
    is_tried: bool = False  # it stands under a `try`; only `parsed_imports` can tell

    @property
    def level(self) -> int:
        """How many dots a relative import starts with; 0 for an absolute one."""
        return len(self.module) - len(self.module.lstrip("."))

    @property
    def dotted_names(self) -> list[str]:
        """What it asks for, without the leading dots: `a.b` and `a.c` for `from .a import b, c`."""
        module = self.module.lstrip(".")
        return [f"{module}.{name}" if module else name for name in self.names] or [module]


class Scan:
    """One text's definitions and imports, each found when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = mask(text)
        self.normalised_code = "".join(self.code.split())

    @cached_property
    def definitions(self) -> list[Definition]:
        """The top-level functions, classes and named lambdas, in order."""
        # One unclosed docstring turns code into strings and strings into code.
        is_garbled = self.text.count('"""') % 2 or self.text.count("'''") % 2
        if is_garbled and any(token.lastgroup for token in STRING_OR_COMMENT.finditer(self.text)):
            return list(_definitions(self.text, self.text))
        return list(_definitions(self.text, self.code))

    @cached_property
    def imports(self) -> list[Import]:
        """Every import, at any depth."""
        imports = []
        for found in _IMPORT.finditer(self.code.replace("\\\n", " ")):
            items = [words for item in found["names"].strip("()").split(",") if (words := item.split())]
            if found["module"]:
                imports.append(Import(found["module"], tuple(w[0] for w in items), tuple(w[-1] for w in items)))
            else:
                imports += [Import(words[0]) for words in items]
        return imports

    @cached_property
    def assigned(self) -> set[str]:
        """Names that are bound in other ways: by `=`, or by an indented `def`."""
        return {variable or function for variable, function in _ASSIGNED.findall(self.code)}

    @cached_property
    def imported(self) -> set[str]:
        """Names that are bound by `from ... import`, with `*` among them if there is such an import."""
        return {name for each in self.imports for name in each.bound}

    @cached_property
    def changed(self) -> set[str]:
        """Every name that may be set or changed in place, at any depth. It errs towards too many."""
        found = (defined or targets for defined, targets in _CHANGED.findall(self.code))
        return {name for names in found for name in names.replace(",", " ").split()}

    @cached_property
    def mentioned(self) -> set[str]:
        """Every word outside strings and comments that is no attribute, keywords included."""
        return set(_GLOBAL_NAME.findall(self.code))

    @cached_property
    def called_but_unbound(self) -> set[str]:
        """Names that are called here, and neither defined, assigned nor imported."""
        bound = {each.name for each in self.definitions} | self.imported | self.assigned
        return set(re.findall(r"(?<![.\w])(\w++)\(", self.code)) - bound

    def line_at(self, offset: int) -> int:
        """The number, from 1, of the line that holds an offset."""
        return self.text.count("\n", 0, offset) + 1


_scan_short, _scan_long = lru_cache(maxsize=128)(Scan), lru_cache(maxsize=4)(Scan)


def scan(text: str) -> Scan:
    """Scan a text, or reuse a recent scan. It may take twenty times the text's memory, so few long ones are kept."""
    return _scan_long(text) if len(text) > _LONG else _scan_short(text)


def defined_names(text: str) -> list[str]:
    """The names of the top-level definitions in code that is too broken to tell its strings from the rest."""
    return _DEFINITION.findall(f"\n{text}")


def parsed_imports(statements: Iterable[ast.stmt]) -> Iterator[Import]:
    """Every import in parsed code, at any depth and in no particular order."""
    waiting: list[tuple[ast.AST, bool]] = [(node, False) for node in statements]
    while waiting:
        node, is_tried = waiting.pop()
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, is_tried=is_tried) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = tuple(alias.name for alias in node.names)
            bound = tuple(alias.asname or alias.name for alias in node.names)
            yield Import("." * node.level + (node.module or ""), names, bound, is_tried)
        elif hasattr(node, "body") or isinstance(node, ast.Match):
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                tries = is_tried or (field == "body" and isinstance(node, ast.Try))
                waiting += [(each, tries) for each in getattr(node, field, ())]


def mask(text: str) -> str:
    """The text with its comments and strings turned into spaces, so that offsets stay the same."""
    return STRING_OR_COMMENT.sub(lambda token: " " * len(token[0]), text)


def mask_keeping_lines(text: str) -> str:
    """The text without comments, and with a `"` for each line of a string. All but the last end in a backslash."""
    return STRING_OR_COMMENT.sub(lambda token: "" if token[0][0] == "#" else '"\\\n' * token[0].count("\n") + '"', text)


def indented(text: str) -> str:
    """Code as a block's body. The lines within its strings stay as they are."""
    within_strings, line, done = set[int](), 0, 0
    for token in STRING_OR_COMMENT.finditer(text):
        first = line + text.count("\n", done, token.start())
        line, done = first + token[0].count("\n"), token.end()
        within_strings.update(range(first + 1, line + 1))
    lines = enumerate(text.split("\n"))
    return "\n".join(each if at in within_strings or not each.strip() else f"    {each}" for at, each in lines)


def same_code(copy: Definition | Scan, original: Definition | Scan) -> bool:
    """Whether a copy differs from its original only in formatting, comments and docstrings."""
    ours, theirs = copy.normalised_code, original.normalised_code
    if _without_punctuation(ours) != _without_punctuation(theirs):
        return False
    if copy.text.strip() == original.text.strip():
        return True
    # A repair may change only a string or an indentation, so this rare case is parsed.
    tree = _syntax(copy.text)
    return ours == theirs if tree is None else tree == _syntax(original.text)


def reached(names: Iterable[str], definitions: Iterable[Definition]) -> set[str]:
    """Those of the names that are defined, and all the definitions that they name, directly or not."""
    code: dict[str, list[str]] = defaultdict(list)
    for each in definitions:
        code[each.name].append(each.code)
    found = code.keys() & names
    waiting = list(found)
    while waiting:
        new = (code.keys() & _GLOBAL_NAME.findall(" ".join(code[waiting.pop()]))) - found
        found |= new
        waiting += new
    return found


def _without_punctuation(code: str) -> str:
    """Code without the parentheses and commas that a formatter may add or remove."""
    return code.replace("(", "").replace(")", "").replace(",", "")


def _definitions(text: str, code: str) -> Iterator[Definition]:
    for found in _DEFINITION.finditer(f"\n{code}"):
        start = found.start()
        following = _NEXT_STATEMENT.search(code, start)
        end = following.start() if following else len(code)
        # Stop at the last line of code: what follows may be the comments of the next cell.
        last_line_end = text.find("\n", start + len(code[start:end].rstrip()), end)
        if last_line_end >= 0 and '"""' not in text[last_line_end:end] and "'''" not in text[last_line_end:end]:
            end = last_line_end
        while start and code.startswith("@", above := code.rfind("\n", 0, start - 1) + 1):
            start = above
        masked = code[start:end] if code is not text else mask(text[start:end])
        yield Definition(found["name"], start, found.start(), end, text[start:end], masked, "".join(masked.split()))


@lru_cache(maxsize=128)
def _syntax(text: str) -> str | None:
    if len(text) > _LONG:
        return text  # parsing takes up to 400 bytes for each character
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
                node.body = [each for each in node.body if not _is_docstring(each)]
        return ast.dump(tree)
    except UNPARSABLE:
        return None


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

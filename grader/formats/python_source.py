"""What Python text defines and imports. Found by patterns, so it is quick and survives syntax errors."""

import ast
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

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
_DEFINITION = re.compile(r"\n(?:(?:def|class)[ \t]++(\w++)|(\w++)[ \t]*+=[ \t]*+lambda\b)")
_NEXT_STATEMENT = re.compile(r"\n[^\s)\]}]")
_PLACEHOLDERS = re.compile(r"(?:pass|\.\.\.|raiseNotImplementedError(?:\([^()]*+\))?)*+")
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++(?P<module>[\w.]++)[ \t]++)?import\b[ \t]*+(?P<names>\([^()]*+\)|[^\n;]*+)",
    re.MULTILINE,
)
_ASSIGNED = re.compile(r"^(\w++)[ \t]*+=(?!=)|^[ \t]++(?:def|class)[ \t]++(\w++)", re.MULTILINE)
_LONG = 50_000  # characters


class Definition(Struct, frozen=True):
    """A top-level function or class, with its decorators."""

    name: str
    start: int  # offsets in the text
    end: int
    text: str
    code: str  # the same, masked
    essence: str  # and without any space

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
        return re.findall(r"[(,]\s*+(\w+)", self.code.partition(")")[0])


class Import(Struct, frozen=True):
    """`from module import names`, or `import module` with no names."""

    module: str
    names: tuple[str, ...] = ()
    bound: tuple[str, ...] = ()  # the names after `as`, where there are any


class Scan:
    """One text's definitions and imports, each found when first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.code = mask(text)
        self.essence = "".join(self.code.split())

    @cached_property
    def definitions(self) -> list[Definition]:
        # One unclosed docstring turns code into strings and strings into code.
        is_garbled = self.text.count('"""') % 2 or self.text.count("'''") % 2
        if is_garbled and any(token.lastgroup for token in STRING_OR_COMMENT.finditer(self.text)):
            return list(_definitions(self.text, self.text))
        return list(_definitions(self.text, self.code))

    @cached_property
    def imports(self) -> list[Import]:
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
    def called_but_unbound(self) -> set[str]:
        """Names that are called here, and neither defined, assigned nor imported."""
        bound = {*(each.name for each in self.definitions), *(name for each in self.imports for name in each.bound)}
        return set(re.findall(r"(?<![.\w])(\w++)\(", self.code)) - bound - self.assigned


_scan_short, _scan_long = lru_cache(maxsize=128)(Scan), lru_cache(maxsize=4)(Scan)


def scan(text: str) -> Scan:
    """A scan may take twenty times the memory of its text, so few long ones are kept."""
    return _scan_long(text) if len(text) > _LONG else _scan_short(text)


def mask(text: str) -> str:
    """The text with its comments and strings turned into spaces, so that offsets stay the same."""
    return STRING_OR_COMMENT.sub(lambda token: " " * len(token[0]), text)


def mask_keeping_lines(text: str) -> str:
    """The same, but a string leaves a `"` on each of its lines, and all but its last line end in a backslash."""
    return STRING_OR_COMMENT.sub(lambda token: "" if token[0][0] == "#" else '"\\\n' * token[0].count("\n") + '"', text)


def same_code(one: "Definition | Scan", other: "Definition | Scan") -> bool:
    """Whether two pieces of code differ only in layout, comments and docstrings."""
    if one.essence != other.essence:
        return False
    if one.text.strip() == other.text.strip():
        return True
    # A repair may change only a string or an indentation, so this rare case is parsed.
    trees = _syntax(one.text), _syntax(other.text)
    return None in trees or trees[0] == trees[1]


def reached(names: Iterable[str], definitions: Iterable[Definition]) -> set[str]:
    """Those of the names that are defined, and all the definitions that they name, directly or not."""
    code: dict[str, list[str]] = defaultdict(list)
    for each in definitions:
        code[each.name].append(each.code)
    found = code.keys() & names
    waiting = list(found)
    while waiting:
        new = (code.keys() & re.findall(r"(?<![.\w])\w+", " ".join(code[waiting.pop()]))) - found
        found |= new
        waiting += new
    return found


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
        yield Definition(found[1] or found[2], start, end, text[start:end], masked, "".join(masked.split()))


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
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

"""Typed text into tokens. The declared letters decide how a run such as `Av` splits."""

import re
from collections.abc import Callable
from functools import lru_cache

from grader.maths import limits
from grader.maths.errors import TooLarge, Unreadable
from grader.maths.printing import GREEK, LETTER_OF, name_stem
from grader.maths.reading.markup import Located, plain, spelled_out, without_markup
from grader.maths.reading.sets import NAMED_SET
from grader.maths.reading.spellings import respelled, with_accents_spelled
from grader.maths.reading.token import DEPTH_CHANGE, Token
from grader.maths.reading.unknown import unknown_message
from grader.maths.terms import Letters, Term, index

# The kind of each sign's token, and its other spellings.
_SIGNS = {
    "⇔": r"<=> <==> <-> ⟺ ↔ \iff \Leftrightarrow \Longleftrightarrow",
    "⇒": r"=> ==> -> ⟹ → \implies \Rightarrow \Longrightarrow",
    "≤": r"<= ⩽ ≦ \le \leq",
    "≥": r">= ⩾ ≧ \ge \geq",
    "≠": r"!= =/= /= \ne \neq",
    "=": "==",
    "-": "− – — ‐ ‒",
    "*": r"× ∗ \times",
    "·": r"⋅ • ∙ @ . \cdot",
    "/": "÷ ⁄ ∕",
    "^": "** ˆ",
    "'": "’ ‘ ′ .T",
    "T": r"⊤ \top \intercal",
    "‖": r"∥ \| \Vert \lVert \rVert",
    "|": r"∣ \vert \lvert \rvert",
    "⟨": r"〈 \langle",
    "⟩": r"〉 \rangle",
    "sqrt": "√",
    "not": r"¬ \neg",
    "and": r"∧ \land",
    "or": r"∨ \lor",
    "frac": r"\frac \dfrac \tfrac",
    "⊥": r"⟂ \perp",
    "{": "〖",
    "}": "〗",
    "∀": r"\forall",
    "∃": r"\exists",
}
_SIGN_OF = {spelling: sign for sign, spellings in _SIGNS.items() for spelling in spellings.split()}
_SIGN_OF |= {sign: sign for sign in "⇔⇒≤≥≠=<>+-*·/^'‖|⟨⟩()[]{},;:⊥∀∃"}
_WORDS = {word: word for word in "det tr sqrt norm dot sum prod all some not and or invertible eigenvalue T I".split()}  # noqa: SIM905
_WORDS |= {"trace": "tr", "Tr": "tr", "abs": "norm", "iff": "⇔", "implies": "⇒", "exists": "some"}
_WORDS |= {"is": "is", "false": "false", "contradiction": "false"}

_MARKUP_ALLOWANCE = 4  # how many times as long as the limit a formula may be, before its fonts and labels go
_RECENT = 16  # formulas whose tokens are kept: each is searched for new letters, and then tried in several readings
_MARKED_UP = re.compile(r"(?<!\S)(?=\S*\\)\S{1,80}(?!\S)")
_SPACE = re.compile(r"(?:\s|[$&]|\\[,;! \\]|\\$)+")
_SIGN = re.compile(
    "|".join(
        re.escape(sign) + ("(?![A-Za-z])" if re.match(r"\\\w", sign) else "")
        for sign in sorted(_SIGN_OF, key=len, reverse=True)
    )
)
_PHRASES = {
    "∀": r"for (?:all|every|each)\b",
    "∃": r"for some\b",
    "eigenvalue": r"an eigenvalue of\b",
    "⇔": r"if and only if\b",
    "singular": r"singular\b",
}
_PHRASE = re.compile("|".join(f"({phrase})" for phrase in _PHRASES.values()), re.IGNORECASE)
_UP_TO = r"\s*(?:\.\.|to|:|,\s*(?:2\s*,\s*)?…\s*,?|…|,)\s*"
_AT_MOST = r"\s*(?:≤|<=|\\leq?)\s*"
_INDEXED_OPERATOR = re.compile(
    r"(?P<sign>\\?(?:sum|prod)|\\Sigma|\\Pi|[∑∏ΣΠ]) *"
    rf"(?:_(?P<index>[a-z])(?:=1(?=\^))?|(?:_[{{(]|[(\[](?=\s*[a-z]\s*=))\s*(?:(?P<first>[a-z])(?:\s*=\s*1(?:{_UP_TO}(?P<last>\w))?)?"
    rf"|1{_AT_MOST}(?P<between>[a-z]){_AT_MOST}(?P<bound>\w))\s*[}})\]])(?:\s*\^(?:(?P<top>\w)|[{{(]\s*(?P<upper>\w)\s*[}})]))?"
)
_BARE_BIG_OPERATOR = re.compile(r"(?:\\sum|\\prod|[∑∏ΣΠ]|(?:sum|prod)(?![A-Za-z]))(?!_| *[(\[{]\s*\w+\s*[,;])")
_RAISED_CALL = re.compile(r"sum\((?:[^(),;=]|\((?:[^()]|\([^()]*\))*+\))*+\)\^(?![T(]?T)")  # sum(x_i)^2
_MEMBER = re.compile(r"(?<![^\W\d_])(?P<stem>[^\W\d_]++)_\{?(?P<index>[a-z])(?![a-z])")
_SUMS = ("sum", r"\sum", "∑", "Σ", r"\Sigma")
_MEMBERSHIP = re.compile(
    r"(?P<relation>[∈∉])\s*(?:(?P<spectrum>\\?(?:sigma|σ|[Ss]p(?:ec)?)\s*(?=\())|(?P<kernel>\\?(?:[Kk]er|[Nn]ull?)(?![a-z]))"
    rf"|(?P<named>{NAMED_SET.pattern}))?"
)
_SUBSCRIPT = r"_(?:\w|\{(?:[^{}]|\{[^{}]*\})*\})"
_ZERO = re.compile(rf"0{_SUBSCRIPT}|O(?:{_SUBSCRIPT}|(?![^\W\d]))")
_IDENTITY = re.compile(r"[Ii]d(?:_(?:(\w)|\{(\w)\})|(?![^\W_]))")
_SQUARE_IDENTITY = re.compile(r"I_[{(]\s*(\w)\s*(?:[×x,]|\\times)\s*\1\s*[})]")
_LEADING_TRANSPOSE = re.compile(r"\{\s*\}\s*\^\s*(?:[tT⊤]|\\top|[{(]\s*(?:[tT⊤]|\\top)\s*[})])")
_ADJOINT = re.compile(r"\^[*†]|\^(?:H|[{(]H[})])")
_FROBENIUS = re.compile(r"(?<=[|‖∥t])_(?:F|\{F\})")
_SMALL_T = re.compile(r"\^(?:t|\{t\}|\(t\))")
_WORD = re.compile(r"\\?([^\W\d_](?:[^\W_]|_\{\w+\}|_)*)")
_NUMBER = r"(?:[0-9]+(?:[.{0}][0-9]+)?|\.[0-9]+)"
_POINT_NUMBER, _POINT_OR_COMMA_NUMBER = re.compile(_NUMBER.format("")), re.compile(_NUMBER.format(","))
_MIXED_NUMBER = re.compile(r"([0-9]+) ?\(([0-9]+)⁄([0-9]+)\)")  # 2½, as `plain` spells it
_BARE_POINT = re.compile(r"\.(?=\s*(?:[,;)\]*/]|$)|\s[-−+]\s)")  # as in NumPy's [1., -2.]; any other is a product
_TEN_POWER = re.compile(r"[eE][-+−]?[0-9]{1,2}(?![0-9])")
_NAME = re.compile(r"\\?([A-Za-z]+|[α-ωΑ-Ω](?:hat|tilde|bar)?)(?:_?\{?([0-9]+)\}?|_\{?([A-Za-z]+)\}?)?")


def read_name(text: str) -> str:
    """The one spelling of a name: `lambda_1` and `λ₁` give `λ1`."""
    match = _NAME.fullmatch(plain(with_accents_spelled(spelled_out(text)).text).strip())
    if not match:
        raise Unreadable(f"`{text}` can't be a name. Use a letter, with digits or a subscript if you like: v, v1, x_i.")
    stem, digits, subscript = match.groups()
    name = LETTER_OF.get(stem, stem) + (digits or (f"_{subscript}" if subscript else ""))
    if name in _WORDS or name == "by":
        raise Unreadable(f"`{text}` is reserved. Choose another name.")
    return name


def without_commands(words: str) -> str:
    """Words with the letters and signs in place of TeX's commands for them, to show to a person."""

    def shown(command: re.Match[str]) -> str:
        sign = _SIGN_OF.get(command[0], "")
        return LETTER_OF.get(command[0][1:]) or (sign if len(sign) == 1 else command[0])

    words = _MARKED_UP.sub(lambda word: without_markup(respelled(spelled_out(word[0]))).text.strip(), words)
    return re.sub(r"\\(?:[A-Za-z]+|\|)", shown, words)


def tokenise(text: str, letters: Letters) -> list[Token]:
    """Split a formula of a proof or a theorem."""
    return list(_formula_tokens(text, tuple(letters.items())))  # a new list, since the parser changes it


@lru_cache(maxsize=_RECENT)
def _formula_tokens(text: str, declared: tuple[tuple[str, Term], ...]) -> tuple[Token, ...]:
    letters = dict(declared)
    _require_short(text, limits.LINE_CHARACTERS * _MARKUP_ALLOWANCE)
    line = _plain_formula(text)
    _require_short(line.text, limits.LINE_CHARACTERS)
    indices = _own_indices(line.text, letters)
    return tuple(_tokens(line, {**letters, **indices}, _next_in_proof, decimal_comma=False))


def tokenise_answer(text: str, letters: Letters, decimal_comma: bool) -> list[Token]:
    """Split a typed answer."""
    _require_short(text, limits.LINE_CHARACTERS)
    return _tokens(without_markup(spelled_out(text)), letters, _next, decimal_comma)


@lru_cache(maxsize=64)  # a formula is tried with several choices of letters
def _plain_formula(text: str) -> Located:
    return without_markup(respelled(spelled_out(text)))


def _require_short(text: str, limit: int) -> None:
    if len(" ".join(text.split())) > limit:
        raise TooLarge(
            f"This formula is longer than the limit of {limits.LINE_CHARACTERS} characters. Split it in two."
        )


def _own_indices(line: str, letters: Letters) -> Letters:
    """The indices that a line brings in, as `∑_k` and `x_k` do, where all indices have one range."""
    ranges = {letter.runs_to for letter in letters.values() if letter.op == "index"}
    named = [match["index"] or match["first"] or match["between"] for match in _INDEXED_OPERATOR.finditer(line)]
    for member in _MEMBER.finditer(line):
        if any(member["stem"].endswith((name[:-1], GREEK.get(name[:-1], name))) for name in letters if name[-1] == "_"):
            named.append(member["index"])
    return {name: index(name, min(ranges)) for name in named if name not in letters} if len(ranges) == 1 else {}


def _tokens(located: Located, letters: Letters, read: "NextTokens", decimal_comma: bool) -> list[Token]:
    """Split a line with `read`. Outside brackets, a comma between digits is always a decimal comma."""
    line, columns = located
    spellings = _spellings(tuple((name, term.kind or term.op) for name, term in letters.items()), "…" in line)
    tokens: list[Token] = []
    position, depth, spaced = 0, 0, False
    while position < len(line):
        if match := _SPACE.match(line, position):
            position, spaced = match.end(), True
            continue
        comma = decimal_comma or (depth == 0 and "<" not in line)
        found, end = read(line, position, letters, spellings, comma)
        if not found:
            raise Unreadable(unknown_message(line[position:end], columns[position], letters))
        for kind, piece in found:
            tokens.append(Token(kind, piece, columns[position], spaced))
            depth += DEPTH_CHANGE.get(kind, 0)
            spaced = False
        position = end
    return [*_mark_angles(tokens), Token("end", "", columns[-1], True)]


Pieces = tuple[tuple[str, str], ...]  # the kind and the text of each token
NextTokens = Callable[[str, int, Letters, dict[str, Pieces], bool], tuple[Pieces, int]]  # and where they end


def _next_in_proof(
    line: str, at: int, letters: Letters, spellings: dict[str, Pieces], comma: bool
) -> tuple[Pieces, int]:
    if line[at] in "…±∓":
        return ((line[at], line[at]),), at + 1
    if match := _MEMBERSHIP.match(line, at):
        kind = next((kind for kind in ("spectrum", "kernel", "named") if match[kind]), "")
        return ((match["relation"], match["relation"]), *([(kind, match[kind])] if kind else [])), match.end()
    if (match := _ZERO.match(line, at)) and not any(name.startswith(line[at]) for name in letters):
        return (("number", "0"),), match.end()
    if line.startswith("^T", at) and not any(name.startswith("T") for name in letters):
        return (("^", "^"), ("T", "T")), at + 2  # `A^Tr` holds no trace
    if (match := _IDENTITY.match(line, at)) and ("d" not in letters or letters["d"].kind == "size"):
        return spellings.get(f"I_{match[1] or match[2]}", spellings["I"]), match.end()
    if (match := _SQUARE_IDENTITY.match(line, at)) and f"I_{match[1]}" in spellings:
        return spellings[f"I_{match[1]}"], match.end()
    if match := _LEADING_TRANSPOSE.match(line, at):
        return (("ᵗ", match[0]),), match.end()
    if (match := _ADJOINT.match(line, at)) and not ("H" in match[0] and "H" in letters):
        return (("†", match[0]),), match.end()
    if match := _FROBENIUS.match(line, at):
        return (("_F", match[0]),), match.end()
    if (match := _INDEXED_OPERATOR.match(line, at)) and match["sign"] + "_" not in letters:
        name = match["index"] or match["first"] or match["between"]
        tops = {match[limit] for limit in ("last", "bound", "top", "upper")} - {None}
        if name in letters and tops <= {letters[name].shape.rows}:
            return (("big", "sum" if match["sign"] in _SUMS else "prod"), ("name", name)), match.end()
    if match := _RAISED_CALL.match(line, at):
        return (), match.end()
    return _next(line, at, letters, spellings, comma)


def _next(line: str, at: int, letters: Letters, spellings: dict[str, Pieces], comma: bool) -> tuple[Pieces, int]:
    if match := _MIXED_NUMBER.match(line, at):
        pieces = ("(", match[1], "+", match[2], "/", match[3], ")")
        return tuple(("number" if piece.isdigit() else piece, piece) for piece in pieces), match.end()
    if match := (_POINT_OR_COMMA_NUMBER if comma else _POINT_NUMBER).match(line, at):
        if match[0].isdigit() and (point := _BARE_POINT.match(line, match.end())):
            return (("number", match[0]),), point.end()
        scaled = None if "e" in letters or "E" in letters else _TEN_POWER.match(line, match.end())
        end = (scaled or match).end()
        return (("number", line[at:end].replace(",", ".").replace("−", "-")),), end
    if (match := _BARE_BIG_OPERATOR.match(line, at)) and (found := _bare_big_operator(match[0], letters)):
        return found, match.end()
    if (match := _SMALL_T.match(line, at)) and not any(name.startswith("t") for name in letters):
        return (("'", match[0]),), match.end()
    if (match := _PHRASE.match(line, at)) and match.lastindex:
        return ((list(_PHRASES)[match.lastindex - 1], match[0]),), match.end()
    if match := _SIGN.match(line, at):
        return ((_SIGN_OF[match[0]], match[0]),), match.end()
    if match := _WORD.match(line, at):
        return _split(match[1], spellings), match.end()
    return (), at + 1


def _bare_big_operator(sign: str, letters: Letters) -> Pieces:
    """Read `∑` or `Σ` without an index: as a sum, unless it is a letter or the theorem has no index."""
    has_index = any(term.op == "index" for term in letters.values())
    letter = "Σ" if sign in _SUMS else "Π"
    # The letter itself is read as any word is, so `Σ1` is one name.
    if sign == letter and any(name.startswith(letter) for name in letters):
        return ()
    if has_index:
        return (("big", "sum" if sign in _SUMS else "prod"),)
    return (("name", letter),) if letter in letters and not sign.isalpha() else ()


def _split(word: str, spellings: dict[str, Pieces]) -> Pieces:
    """Split a run of letters into known names, the longest first. Empty if that can't be done."""
    if word in spellings:
        return spellings[word]
    longest = max(map(len, spellings))
    rest: dict[int, Pieces] = {len(word): ()}
    for start in reversed(range(len(word))):
        for end in range(min(len(word), start + longest), start, -1):
            if end in rest and word[start:end] in spellings:
                rest[start] = spellings[word[start:end]] + rest[end]
                break
    return rest.get(0, ())


@lru_cache(maxsize=256)
def _spellings(declared: tuple[tuple[str, str], ...], with_places: bool) -> dict[str, Pieces]:
    indices = [name for name, kind in declared if kind == "index"]
    places = ["1", "2", "3", *(name for name, kind in declared if kind == "size")] if with_places else []
    table: dict[str, Pieces] = {word: ((kind, word),) for word, kind in _WORDS.items()}
    for side in (name for name, kind in declared if kind == "size"):
        table["O"] = (("number", "0"),)  # in a product, unless it is a letter
        table[f"I_{side}"] = table[f"I_{{{side}}}"] = (("I", f"I_{side}"),)
    for name, declared_as in sorted(dict(declared).items(), key=lambda item: not item[0].endswith("_")):
        stem = name_stem(name)
        subscripts = indices + places if name.endswith("_") else [name[len(stem) :].lstrip("_")]
        for subscript in subscripts:
            kind = "place" if subscript in places else "subscript"
            pieces = (("name", name), (kind, subscript)) if name.endswith("_") else (("name", name),)
            for head in {stem, GREEK.get(stem, stem)}:
                for tail in (subscript, f"_{subscript}", f"_{{{subscript}}}") if subscript else ("",):
                    table[head + tail] = pieces
                    if head + tail == name and name.isupper() and name.isalpha():  # `A0` is A times zero
                        table.setdefault(f"{name}0", (*pieces, ("number", "0")))
                    if declared_as == "real" and not name.endswith("_"):  # a vector's bar, or a real one's conjugate
                        table.setdefault(f"{head}bar{tail}", pieces)
    return table


def _mark_angles(tokens: list[Token]) -> list[Token]:
    """Tell the `<` and `>` of an inner product from the relations: a comma or one bar stands between them."""
    for start in reversed([at for at, token in enumerate(tokens) if token.kind == "<"]):
        depth, commas, bars = 0, 0, 0
        for end in range(start + 1, len(tokens)):
            kind = tokens[end].kind
            depth += DEPTH_CHANGE.get(kind, 0)
            if depth == 0:
                commas, bars = commas + (kind == ","), bars + (kind == "|")
            if depth == 0 and (commas or bars) == 1 and kind != "⟩" and tokens[end].text in (">", ">="):
                closing = [tokens[end]._replace(kind="⟩"), tokens[end]._replace(kind="=")]
                tokens[end : end + 1] = closing[: len(tokens[end].text)]
                tokens[start] = tokens[start]._replace(kind="⟨")
                break
            if depth < 0 or kind in ("=", "≠", "<", ">", "≤", "≥", "⇒", "⇔"):
                break
    return tokens

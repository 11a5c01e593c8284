"""Write out what the tokens of a proof's formula leave to the reader: `…`, `±` and a raised `t` in front."""

from grader.maths import limits
from grader.maths.errors import Unreadable
from grader.maths.reading.token import DEPTH_CHANGE, Token
from grader.maths.terms import ARROWS, RELATIONS, Letters

_CLOSERS = (")", "]", "}", "⟩")
_CONNECTIVES = (*ARROWS, "and", "or", "not", "end")
_BEFORE_A_TERM = (*_CONNECTIVES, *RELATIONS, "(", "[", "{", "⟨", ",", "|", "‖", "+")
_AFTER_A_TERM = (*_CONNECTIVES, *RELATIONS, *_CLOSERS, ",", "|", "‖", "+", "-")
_ENDS_A_FACTOR = ("name", "subscript", "number", "I", "T", "'", "†", "|", "‖", *_CLOSERS)
_TRANSPOSABLE = ("name", "I", "(", "[", "{")
_EITHER_SIGN = {"±": "+-", "∓": "-+"}


def written_out(tokens: list[Token], letters: Letters) -> list[Token]:
    """The tokens without their shorthand."""
    while (dots := _first(tokens, "…")) is not None:
        tokens = _without_dots(tokens, dots, letters)
    while (sign := _first(tokens, *_EITHER_SIGN)) is not None:
        tokens = _with_both_signs(tokens, sign)
    return _mark_leading_transposes(_bars_as_commas(tokens))


def _first(tokens: list[Token], *kinds: str) -> int | None:
    return next((at for at, token in enumerate(tokens) if token.kind in kinds), None)


def _kind(tokens: list[Token], at: int) -> str:
    return tokens[at].kind if 0 <= at < len(tokens) else "end"


def _signs(like: Token, *kinds: str) -> list[Token]:
    return [like._replace(kind=kind, text=kind) for kind in kinds]


def _bars_as_commas(tokens: list[Token]) -> list[Token]:
    """Read the bar of `(u | v)` as a comma. One that is alone in its brackets can't be a norm's."""
    bars: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        if token.kind == "|":
            bars[-1].append(at)
        elif token.kind in _CLOSERS and len(bars) > 1:
            inside = bars.pop()
            if len(inside) == 1 and token.kind in (")", "⟩") and inside[0] + 1 < at:
                tokens[inside[0]] = tokens[inside[0]]._replace(kind=",")
        elif token.kind in DEPTH_CHANGE:
            bars.append([])
    return tokens


def _mark_leading_transposes(tokens: list[Token]) -> list[Token]:
    """Tell `A ^tB`, where the mark belongs to B, from `A^t B`. If spacing doesn't tell, the line's others do."""
    marks = [at for at, token in enumerate(tokens) if token.kind == "'" and token.text.startswith("^")]
    leading, trailing = set(), set()
    for at in marks:
        mark, after = tokens[at], tokens[at + 1]
        if after.kind not in _TRANSPOSABLE:
            trailing.add(at)
        elif _kind(tokens, at - 1) not in _ENDS_A_FACTOR or _follows_opening_bar(tokens, at):
            leading.add(at)
        elif mark.spaced != after.spaced:
            (leading if mark.spaced else trailing).add(at)
    unsure = [at for at in marks if at not in leading | trailing]
    if unsure and leading and trailing:
        raise Unreadable(
            f"Column {tokens[unsure[0]].column}: this could transpose what stands before it or after it. "
            "Write `A^t B` or `A {}^tB` to say which."
        )
    for at in [*leading, *(unsure if leading else ())]:
        tokens[at] = tokens[at]._replace(kind="ᵗ")
    return tokens


def _follows_opening_bar(tokens: list[Token], at: int) -> bool:
    while _kind(tokens, at - 1) in ("|", "‖"):
        at -= 1
    return _kind(tokens, at - 1) not in _ENDS_A_FACTOR


def _with_both_signs(tokens: list[Token], at: int) -> list[Token]:
    """Write out `±`: `λ = ±1` gives either value, `λ ≠ ±1` neither, and `±` on both sides gives both relations."""
    start = next((left for left in range(at, 0, -1) if tokens[left - 1].kind in _CONNECTIVES), 0)
    end = next(right for right in range(at, len(tokens)) if tokens[right].kind in _CONNECTIVES)
    clause, sign = tokens[start:end], tokens[at]
    relations = [place for place, token in enumerate(clause) if token.kind in RELATIONS]
    left, right = (clause[: relations[0]], clause[relations[-1] + 1 :]) if relations else ([], [])
    on_left, on_right = (_first(side, *_EITHER_SIGN) for side in (left, right))
    is_letter = [token.kind for token in left] in (["name"], ["name", "subscript"])
    if left and on_left is not None and on_right is not None:
        joint = "and"
    elif left and at > start + relations[-1] and (is_letter or on_right == 0):
        joint = {"=": "or", "≠": "and"}.get(clause[relations[-1]].kind, "")
    else:
        joint = ""
    if not joint:
        raise Unreadable(
            f"Column {sign.column}: `{sign.text}` could mean either sign or both. Write them out, with `or` or `and`."
        )
    limits.spend(len(tokens))
    upper, lower = (
        [
            token._replace(kind=_EITHER_SIGN[token.kind][row]) if token.kind in _EITHER_SIGN else token
            for token in clause
        ]
        for row in (0, 1)
    )
    both = [*upper, *_signs(sign, joint), *lower]
    if not {_kind(tokens, start - 1), _kind(tokens, end)} <= {*ARROWS, "end"}:
        both = [*_signs(sign, "("), *both, *_signs(sign, ")")]
    return [*tokens[:start], *both, *tokens[end:]]


def _without_dots(tokens: list[Token], dots: int, letters: Letters) -> list[Token]:
    """`x_1 + x_2 + … + x_n` becomes `sum(i, x_i)`, and `λ_1 ⋯ λ_n` becomes `prod(i, λ_i)`."""
    is_sum = _kind(tokens, dots - 1) in ("+", "-")
    joints = (tokens[dots - 1].kind,) if is_sum else ("·", "*")
    before = dots - (_kind(tokens, dots - 1) in joints)
    after = dots + 1 + (_kind(tokens, dots + 1) in joints)
    # The last term is as long as the one before the dots, and has its subscripts in the same places.
    for length in range(1, min(before, len(tokens) - after) + 1):
        limits.spend(length)
        last, end = tokens[after : after + length], after + length
        start = _start_of_run(tokens, before, last, joints, is_sum)
        if start is None or sum(DEPTH_CHANGE.get(token.kind, 0) for token in last) != 0:
            continue
        if is_sum:
            opens = _kind(tokens, start - 1) in (joints if joints == ("-",) else _BEFORE_A_TERM)
            whole = opens and after > dots + 1 and _kind(tokens, end) in _AFTER_A_TERM and not _is_several_terms(last)
        else:
            opens = _kind(tokens, start - 1) not in ("/", "^", "det", "tr", "sqrt", "frac")
            whole = opens and _kind(tokens, end) not in ("^", "'") and not _is_several_terms(last)
        if whole and (over := _index_for(last, letters)):
            mark = tokens[dots]
            body = [token._replace(kind="subscript", text=over) if token.kind == "place" else token for token in last]
            head = [*_signs(tokens[start], "sum" if is_sum else "prod", "("), mark._replace(kind="name", text=over)]
            return [*tokens[:start], *head, *_signs(mark, ","), *body, *_signs(mark, ")"), *tokens[end:]]
    raise Unreadable(
        f"Column {tokens[dots].column}: it isn't clear what the dots stand for. "
        "Let them run from the first term to the last, as in `x_1 + … + x_n` or `λ_1 ⋯ λ_n`, or use `sum` or `prod`."
    )


def _start_of_run(
    tokens: list[Token], end: int, last: list[Token], joints: tuple[str, ...], is_sum: bool
) -> int | None:
    """Where the terms before the dots start, if they are `last` at the places 1, 2 and so on."""
    written = tokens[end - len(last) : end]
    latest = next((token.text for token in written if token.kind == "place"), "")
    if not latest.isdigit():
        return None
    for place in range(int(latest), 0, -1):
        expected = [(token.kind, str(place) if token.kind == "place" else token.text) for token in last]
        if end < len(last) or [(token.kind, token.text) for token in tokens[end - len(last) : end]] != expected:
            return None
        end -= len(last)
        if place > 1 and _kind(tokens, end - 1) in joints:
            end -= 1
        elif place > 1 and is_sum:
            return None
    return end


def _is_several_terms(tokens: list[Token]) -> bool:
    """Whether tokens reach out of their brackets, or hold a sign that binds less tightly than a product."""
    depth, bars = 0, 0
    for at, token in enumerate(tokens):
        depth += DEPTH_CHANGE.get(token.kind, 0)
        if token.kind in ("|", "‖") and _kind(tokens, at - 1) != token.kind:
            bars += 1
        loose = token.kind in (*_CONNECTIVES, *RELATIONS, "+", "-", ",") and _kind(tokens, at - 1) != "^"
        if depth < 0 or (loose and depth == 0 and bars % 2 == 0):
            return True
    return False


def _index_for(last: list[Token], letters: Letters) -> str | None:
    """An index that runs up to the last term's place, and that the term doesn't use."""
    places = {token.text for token in last if token.kind == "place"}
    used = {token.text for token in last if token.kind in ("subscript", "name")}
    indices = (name for name, letter in letters.items() if letter.op == "index" and {letter.runs_to} == places)
    return next((name for name in indices if name not in used), None)

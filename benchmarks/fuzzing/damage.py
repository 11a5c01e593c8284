"""Ways to damage a text, a file and a JSON value. Nothing here names a host, or a path outside its own folder."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

CHARACTERS = [
    *"\0\x01\x0b\x0c\x1b\x1c\x7f\x85\xa0\xad\r\n\t\u2028\u200b\u202e\ufeff\ufffe\u0301\U0010ffff",
    *"²½٣①Ⅷ𝟗௰ßİıſﬁﷺ🙂漢שé",
    *"\"'`\\%&#<>{}[]()$*?:;,=|~@!^_-. ",
]
SURROGATES = ["\ud800", "\udcff"]
NUMBERS = [
    *["0", "-1", "-0", "0.0001", "1,5", "1e3", "1e308", "1e999", "1e-999", "nan", "inf", "-inf", "0x10", "1_0", "²"],
    *["٣", "32768", "2147483648", "9223372036854775808", "9" * 400, "9" * 5000, "0." + "0" * 400 + "1", "1/0"],
]
DATES = [
    *["0001-01-01", "0001-01-01 00:00 +14:00", "9999-12-31 23:59", "9999-12-31T23:59:59-12:00", "9999-12-30"],
    *["2027-02-30", "2027-03-28 02:30", "2027-01-01 24:00", "2027-01-01 10:00 +99:99", "1969-12-31 23:59"],
    *["0 days", "-3 days", "999999999 days", "3000000 days", "99999999999999999999 hours", "1e400 days", "nan days"],
]
_VALUES: list[Any] = [None, True, False, 0, -1, 1.5, 2**31, 2**63, 10**400, 1e308, float("nan"), float("inf")]
_VALUES += ["", [], {}, [None], [[]], [1], ["a"], [{}], {"": None}, {"a": {"a": []}}]
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def odd_text(random: Random, *, surrogates: bool = False) -> str:
    """A value that nobody should have typed."""
    characters = CHARACTERS + SURROGATES * 3 * surrogates
    return random.choice(
        [
            random.choice(NUMBERS),
            random.choice(DATES),
            random.choice(["", " ", ".", "..", "\0", "None", "{0}{x}%s%(a)s", "$\\frac{$", "=1+1", "<b>", "a" * 300]),
            "".join(random.choices([*characters, "a", "1"], k=random.randint(1, 4))),
            random.choice(characters) * random.choice([70, 300, 5000]),
        ]
    )


def damaged_text(random: Random, text: str, words: Sequence[str] = (), *, surrogates: bool = False) -> str:
    """A text after a few edits, which may put in any of `words`."""
    tokens = _TOKEN.findall(text)
    for _ in range(random.choice([1, 1, 2, 4])):
        start = random.randint(0, len(tokens))
        end = start + random.choice([0, 1, 1, 2, 5, 20])
        own, other = tokens[start:end], random.randint(0, len(tokens))
        word = random.choice(words or CHARACTERS)
        depth = random.choice([2, 19, 60, 1200])
        opening, closing = random.choice(["()", "[]", "{}", "||"])
        edits = [
            [],
            own * random.choice([2, 30]),
            tokens[other : other + random.choice([1, 3, 12])],
            [random.choice(CHARACTERS + SURROGATES * surrogates), *own],
            [odd_text(random, surrogates=surrogates)],
            [word],
            [word, *own],
            [word * depth, *own] if random.random() < 0.5 else [opening * depth, *own, closing * depth],
        ]
        tokens[start:end] = random.choice(edits)
    return "".join(tokens)


def damaged_bytes(random: Random, data: bytes) -> bytes:
    """A file that was cut short, overwritten in places, or saved in another encoding."""
    at, changed = random.randint(0, len(data)), bytearray(data)
    for _ in range(random.choice([1, 3, 10]) if data else 0):
        changed[random.randrange(len(data))] = random.choice([0, 255, random.randrange(256)])
    recoded = data.decode(errors="replace").encode(random.choice(["utf-16", "utf-32", "utf-8-sig", "utf-16-be"]))
    deep = random.choice([b"[" * 100_000, data.replace(b"{", b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b",", 1)])
    return random.choice([b"", data[:at], data[at:], bytes(changed), bytes(changed), recoded, deep])


def damaged_json(random: Random, value: Any, words: Sequence[str] = ()) -> Any:
    """A copy of a value in which one part is of another type, gone, renamed or edited."""
    return _changed(random, value, random.choice(list(_paths(value))), words)


def _paths(value: Any) -> Iterator[tuple[Any, ...]]:
    yield ()
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield from ((key, *path) for path in _paths(part))


def _changed(random: Random, value: Any, path: tuple[Any, ...], words: Sequence[str]) -> Any:
    if not path:
        if isinstance(value, str) and random.random() < 0.5:
            return damaged_text(random, value, words, surrogates=True)
        return random.choice([random.choice(_VALUES), random.choice(_VALUES), odd_text(random, surrogates=True)])
    key, copy = path[0], value.copy()
    if len(path) > 1 or random.random() < 0.8:
        copy[key] = _changed(random, value[key], path[1:], words)
    else:
        part = copy.pop(key)
        if isinstance(copy, dict) and random.random() < 0.5:
            copy[damaged_text(random, key, surrogates=True)] = part
    return copy

"""The wire format keeps values whole, and nothing that a child sends can crash its decoder."""

import collections
import datetime as dt
import io
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PureWindowsPath
from uuid import UUID
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from grader.sandbox.protocol import wire
from grader.sandbox.protocol.channel import Inbox, Junk, frame
from grader.sandbox.protocol.messages import Done, Packed

Pair = collections.namedtuple("Pair", "value vector")
VALUES = [
    None,
    True,
    -(2**200),
    1.5,
    2 - 3j,
    "λ",
    b"\0",
    Fraction(1, 3),
    Decimal("0.1"),
    slice(1, None, 2),
    ...,
    np.dtype("f4"),
    np.float32(2),
    np.int8(-3),
    np.True_,
    [1, (2, {3: {4}}), frozenset([5])],
    Pair(1.0, [2]),
    [dt.date(2024, 2, 29), dt.timedelta(-1, 2, 3), dt.time(1, 2, fold=1), range(1, 9, 2), int, bytearray(b"a")],
    [dt.datetime(2024, 1, 1, tzinfo=zone) for zone in (None, dt.UTC, ZoneInfo("Asia/Tokyo"))],
    [Path("a/b"), PureWindowsPath("C:/a"), UUID(int=5), pd.Timestamp("2024-01-01 10:00", tz="UTC"), pd.Timedelta(5)],
    [collections.Counter("aab"), collections.OrderedDict(a=1), collections.defaultdict(set), collections.deque([1], 2)],
    np.arange(6).reshape(2, 3),
    np.asfortranarray(np.arange(6.0).reshape(2, 3)),
    np.arange(10)[::3],
    np.zeros((0, 3)),
    np.array(2.5),
    np.array(["a", "bc"]),
    np.array([Fraction(1, 2), None], object),
    np.eye(2).view(np.matrix),
    pd.Series([1.0, 2.0], index=["a", "b"], name="x"),
    pd.DataFrame({"n": [0, 2], "x": [np.nan, 1.5]}).astype({"n": pd.SparseDtype(int, 0), "x": pd.SparseDtype()}),
    pd.DataFrame({"n": [1, 2], "text": ["a", None], "kind": pd.Categorical(["x", "y"])}, index=[5, 7]),
    scipy.sparse.csr_matrix(np.eye(2)),
]


def packed(value):
    packer = wire.Packer(lambda _: "foreign")
    return packer.finish(packer.pack(value))


def unpacked(packed, shared=None):
    return wire.Unpacker(packed, lambda description: description, shared).value()


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_as_it_was(value):
    copy = unpacked(packed(value))
    assert type(copy).__name__ == type(value).__name__
    assert repr(copy) == repr(value)
    assert str(getattr(copy, "dtypes", "")) == str(getattr(value, "dtypes", ""))


def test_a_view_cannot_reach_outside_its_argument():
    argument = np.arange(4.0)

    def view(offset, shape, strides):
        return unpacked(Packed(msgspec.Raw(msgspec.msgpack.encode([wire.VIEW, 0, offset, shape, strides]))), [argument])

    assert view(24, [4], [-8]).tolist() == [3, 2, 1, 0]
    for outside in [(8, [4], [8]), (0, [2], [-8]), (0, [2**40], [0]), (-8, [1], [8])]:
        with pytest.raises(Junk):
            view(*outside)


def test_damaged_messages_are_junk_or_data():
    chance = random.Random(7)
    messages = [frame(Done(packed(value))) for value in VALUES]
    outcomes = collections.Counter()
    for _ in range(20_000):
        data = bytearray(chance.choice(messages))
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice([chance.randrange(256), chance.randrange(24), 0x91])
        try:
            message = Inbox(io.BytesIO(data).read).receive()
            unpacked(getattr(message, "packed", Packed()), [np.eye(2), [1]])
            outcomes["data"] += 1
        except (Junk, EOFError):
            outcomes["junk"] += 1
    assert min(outcomes["data"], outcomes["junk"]) > 1000


def test_random_trees_are_junk_or_data():
    chance = random.Random(11)
    leaves = [0, 1, -1, 2, 10**12, 1.5, "", "<f8", "|O", "<U9", "9e99999999", "DataFrame", "csr_array", b"x" * 8, None]
    leaves += ["type", "range", "date", "Path", "ZoneInfo"]

    def tree(depth):
        if depth == 0 or chance.random() < 0.4:
            return chance.choice(leaves)
        return [chance.randrange(24)] * (chance.random() < 0.7) + [tree(depth - 1) for _ in range(chance.randrange(6))]

    refused = 0
    for _ in range(20_000):
        try:
            unpacked(Packed(msgspec.Raw(msgspec.msgpack.encode(tree(3))), [bytes(16), b""]), [np.eye(2), [1]])
        except Junk:
            refused += 1
    assert 1000 < refused < 19_000

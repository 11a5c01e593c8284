"""Store plain data as bytes, in the form in which it would cross to a child."""

from typing import Any, NoReturn

import msgspec

from grader.sandbox.protocol.messages import Packed
from grader.sandbox.protocol.wire import Packer, Unpacker, Unsendable


def pack_plain(value: Any) -> bytes | None:
    """Encode a value, or return None if it holds anything but plain data, or is past the limits."""
    packer = Packer(_refuse)
    try:
        return msgspec.msgpack.encode(packer.finish(packer.pack(value)))
    except Unsendable:
        return None


def unpack_plain(data: bytes) -> Any:
    """Build a fresh copy of what `pack_plain` encoded."""
    return Unpacker(msgspec.msgpack.decode(data, type=Packed), _refuse).value()


def _refuse(_: object) -> NoReturn:
    raise Unsendable("is not plain data")

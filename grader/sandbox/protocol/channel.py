"""Length-prefixed messages over a pair of descriptors."""

import os
import struct
from collections.abc import Callable

import msgspec

from grader.sandbox.protocol.messages import (
    Busy,
    Do,
    Done,
    Ended,
    Flooding,
    Load,
    Loaded,
    Plotted,
    Printed,
    Running,
    Sleeping,
)

MAX_MESSAGE = 64 << 20
_HEADER = struct.Struct("<4sI")
_MAGIC = b"EG\x00\x01"
_CHUNK = 1 << 16  # a larger buffer would be mapped and unmapped for every read

Message = Do | Done | Load | Loaded | Running | Flooding | Sleeping | Printed | Plotted | Busy | Ended
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Message).decode


class Junk(Exception):
    """The other side sent something that is no message."""


def frame(message: Message) -> bytes:
    """Encode a message, with its header."""
    body = _encode(message)
    return _HEADER.pack(_MAGIC, len(body)) + body


class Inbox:
    """Cuts a stream into messages. `read(n)` gives up to n bytes, and none at the end."""

    def __init__(self, read: Callable[[int], bytes], limit: int = MAX_MESSAGE) -> None:
        self._read = read
        self._limit = limit
        self._pending = bytearray()

    def receive(self) -> Message:
        """The next message. Raises EOFError or Junk."""
        self._fill(_HEADER.size)
        magic, size = _HEADER.unpack_from(self._pending)
        if magic != _MAGIC or size > self._limit:
            raise Junk
        end = _HEADER.size + size
        self._fill(end)
        body = self._pending[_HEADER.size : end]
        del self._pending[:end]
        try:
            message: Message = _decode(body)
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError):
            raise Junk from None
        return message

    def _fill(self, size: int) -> None:
        while len(self._pending) < size:
            if not _MAGIC.startswith(self._pending[: len(_MAGIC)]):
                raise Junk
            chunk = self._read(_CHUNK)
            if not chunk:
                raise EOFError
            self._pending += chunk


def write_all(descriptor: int, data: bytes) -> None:
    """Write to a blocking descriptor."""
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]

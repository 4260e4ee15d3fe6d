"""The frames of docs/protocol.md."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Iterable

import numpy as np

from ._errors import ChildError, InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

VERSION = "1"
_MAX_BYTES = 512 << 20
_LENGTH = struct.Struct("<I")
_NUMBER = "<f8"


def encode_numbers(values: ArrayLike) -> bytes:
    return np.asarray(values, _NUMBER).tobytes()


def encode_request(call: str, fields: Iterable[tuple[str, bytes]] = ()) -> bytes:
    """Returns a frame, with its length in front."""
    named = [(name.encode() + b"=", value) for name, value in [("call", call.encode()), *fields]]
    size = sum(_LENGTH.size + len(name) + len(value) for name, value in named)
    if size > _MAX_BYTES:
        raise InputError(f"the {call} request takes {size} bytes, which is over the limit of {_MAX_BYTES >> 20} MiB")
    parts = [_LENGTH.pack(size)]
    for name, value in named:
        parts += [_LENGTH.pack(len(name) + len(value)), name, value]
    return b"".join(parts)


def take_part(buffer: bytearray) -> bytearray | None:
    """Removes the first frame or field from a buffer and returns its body, or None if it is not all there."""
    if len(buffer) < _LENGTH.size:
        return None
    (size,) = _LENGTH.unpack_from(buffer)
    if size > _MAX_BYTES:
        raise ChildError(f"the child does not speak gridstar's protocol: it sent {bytes(buffer[:40])!r}")
    end = _LENGTH.size + size
    if len(buffer) < end:
        return None
    body = buffer[_LENGTH.size : end]
    del buffer[:end]
    return body


class Reply:
    """The fields of a frame, whose body it consumes. A field that is absent reads as empty."""

    def __init__(self, body: bytearray) -> None:
        self._fields: dict[str, list[bytearray]] = {}
        while body:
            field = take_part(body)
            if field is None:
                raise ChildError("the child sent a field that runs past the end of its frame")
            name, _, value = field.partition(b"=")
            self._fields.setdefault(name.decode(errors="replace"), []).append(value)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def texts(self, name: str) -> list[str]:
        return [value.decode(errors="replace") for value in self._fields.get(name, [])]

    def text(self, name: str) -> str:
        return "".join(self.texts(name))

    def numbers(self, name: str) -> NDArray[np.float64]:
        return np.frombuffer(b"".join(self._fields.get(name, [])), _NUMBER).astype(np.float64)

    def number(self, name: str) -> float:
        return self.numbers(name).item()

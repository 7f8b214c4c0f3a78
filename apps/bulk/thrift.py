"""Thrift's compact encoding, in which Parquet writes its footer.

Thrift's libraries need a schema and drop the fields that it lacks, such as a newer Parquet's types.
This keeps every field.
"""

from io import BytesIO
from typing import Any

TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)

_WIDTHS = {TRUE: 1, FALSE: 1, BYTE: 1, DOUBLE: 8}
_LONG = 15


class Items(list[Any]):
    """A list that knows its items' type."""

    kind = STRUCT


class Struct(dict[int, Any]):
    """Values by field number. A field keeps the type that it was read with."""

    def __init__(self) -> None:
        self.kinds: dict[int, int] = {}

    def changed(self, values: dict[int, Any]) -> "Struct":
        """Return a copy with other values in some of the fields that it has; None removes one."""
        copy = Struct()
        copy.kinds = self.kinds
        for field, old in self.items():
            if (value := values.get(field, old)) is not None:
                copy[field] = value
        return copy


def loads(data: bytes) -> Struct:
    """Read a struct that PyArrow has already found to be well formed."""
    struct: Struct = _read(BytesIO(data), STRUCT)
    return struct


def dumps(struct: Struct) -> bytes:
    """Write a struct. A plain list in it holds structs."""
    return _write(struct, STRUCT)


def _read(stream: BytesIO, kind: int) -> Any:
    if kind in _WIDTHS:
        return stream.read(_WIDTHS[kind])
    if kind in (I16, I32, I64):
        zigzag = _read_size(stream)
        return zigzag >> 1 ^ -(zigzag & 1)
    if kind == BINARY:
        return stream.read(_read_size(stream))
    if kind in (LIST, SET):
        items = Items()
        size, items.kind = divmod(stream.read(1)[0], 16)
        size = _read_size(stream) if size == _LONG else size
        items += (_read(stream, items.kind) for _ in range(size))
        return items
    if kind != STRUCT:
        raise OSError(f"its footer has a field of Thrift type {kind}, which Parquet does not use")
    struct, field = Struct(), 0
    while header := stream.read(1)[0]:
        step, kind = divmod(header, 16)
        field = field + step if step else _read(stream, I16)
        # A boolean field's value is its type.
        struct[field] = b"" if kind in (TRUE, FALSE) else _read(stream, kind)
        struct.kinds[field] = kind
    return struct


def _write(value: Any, kind: int) -> bytes:
    if kind in _WIDTHS:
        return bytes(value)
    if kind in (I16, I32, I64):
        return _size(value << 1 ^ value >> 63)
    if kind == BINARY:
        return _size(len(value)) + bytes(value)
    if kind in (LIST, SET):
        kind, count = getattr(value, "kind", STRUCT), len(value)
        header = bytes([min(count, _LONG) << 4 | kind]) + (_size(count) if count >= _LONG else b"")
        return header + b"".join(_write(item, kind) for item in value)
    parts, last = [], 0
    for field, item in value.items():
        kind, step, last = value.kinds[field], field - last, field
        header = bytes([step << 4 | kind]) if 0 < step < 16 else bytes([kind]) + _write(field, I16)
        parts += [header, _write(item, kind)]
    return b"".join([*parts, b"\0"])


def _read_size(stream: BytesIO) -> int:
    size = shift = 0
    while (byte := stream.read(1)[0]) > 127:
        size |= (byte & 127) << shift
        shift += 7
    return size | byte << shift


def _size(size: int) -> bytes:
    return bytes([size]) if size < 128 else bytes([size & 127 | 128]) + _size(size >> 7)

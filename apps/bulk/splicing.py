"""Adds columns to Parquet's row groups, and copies the old ones byte for byte.

Decoding and writing them again would change some: Arrow has no type for INT96's range, an
interval, an enum, a variant or a time in UTC. Field numbers are those of `parquet.thrift`.
"""

import base64
import json
from contextlib import suppress
from functools import lru_cache

import pyarrow as pa
import pyarrow.parquet as pq

from plangrec_core import InputError

from . import thrift
from .thrift import Struct

MAX_GROUP_ROWS = 64 << 20
"""The most that PyArrow writes as one row group."""

_MAGIC = b"PAR1"
_COPY_BYTES = 16_000_000
_SPARK_TYPES = {pa.string(): "string", pa.float64(): "double"}

# FileMetaData
_SCHEMA, _FILE_ROWS, _GROUPS, _NOTES, _COLUMN_ORDERS, _ENCRYPTION = 2, 3, 4, 5, 7, 8
# SchemaElement, KeyValue
_CHILDREN, _KEY, _VALUE = 5, 1, 2
# RowGroup
_CHUNKS, _RAW_SIZE, _ROWS, _GROUP_START, _GROUP_SIZE, _ORDINAL = 1, 2, 3, 5, 6, 7
# ColumnChunk
_OTHER_FILE, _CHUNK_START, _DETAILS, _PAGE_INDEXES = 1, 2, 3, (4, 5, 6, 7)
# ColumnMetaData
_CHUNK_SIZE, _PAGE_STARTS, _BLOOM_FILTER = 7, (9, 10, 11), (14, 15)


class Splicer:
    """Writes a file of some of another's row groups. PyArrow must have opened that one."""

    def __init__(self, source: pa.NativeFile, sink: pa.NativeFile, added: pa.Schema) -> None:
        self._source, self._sink, self._added = source, sink, added
        self._footer = _cached_footer(_footer_bytes(source))
        if _ENCRYPTION in self._footer:
            raise InputError("encrypted Parquet is not supported")
        self._groups: list[Struct] = []
        sink.write(_MAGIC)

    def add_group(self, number: int, added: pa.Table) -> None:
        """Copy a row group that has rows, with the added columns' values for them."""
        file, footer = _in_memory(added)
        old, [new] = self._footer[_GROUPS][number], footer[_GROUPS]
        start = self._sink.tell()
        chunks = self._copy(self._source, old) + self._copy(file, new)
        changes = {
            _CHUNKS: chunks,
            _RAW_SIZE: old[_RAW_SIZE] + new[_RAW_SIZE],
            _GROUP_START: start,
            _GROUP_SIZE: sum(chunk[_DETAILS][_CHUNK_SIZE] for chunk in chunks),
            _ORDINAL: None,
        }
        self._groups.append(old.changed(changes))

    def finish(self) -> None:
        """Write the footer."""
        old, (_, new) = self._footer, _in_memory(self._added.empty_table())
        root, *columns = old[_SCHEMA]
        root = root.changed({_CHILDREN: root[_CHILDREN] + len(self._added)})
        changes = {
            _SCHEMA: [root, *columns, *new[_SCHEMA][1:]],
            _FILE_ROWS: sum(group[_ROWS] for group in self._groups),
            _GROUPS: self._groups,
            _NOTES: [_extended(note, self._added) for note in old.get(_NOTES, ())],
            _COLUMN_ORDERS: old.get(_COLUMN_ORDERS, []) + new[_COLUMN_ORDERS],
        }
        footer = thrift.dumps(old.changed(changes))
        self._sink.write(footer + len(footer).to_bytes(4, "little") + _MAGIC)

    def _copy(self, file: pa.NativeFile, group: Struct) -> list[Struct]:
        """Copy a row group's pages, and return its chunks as they now lie."""
        chunks = []
        for chunk in group[_CHUNKS]:
            if chunk.get(_OTHER_FILE):
                raise InputError("it only describes other Parquet files; label those")
            details = chunk[_DETAILS]
            # Some writers give a page that is absent the offset 0.
            pages = {field: details[field] for field in _PAGE_STARTS if details.get(field, 0) > 0}
            start, position = min(pages.values(), default=0), self._sink.tell()
            end = start + details[_CHUNK_SIZE]
            if not len(_MAGIC) <= start <= end <= file.size():
                raise InputError("it is damaged: a column lies outside the file")
            for offset in range(start, end, _COPY_BYTES):
                self._sink.write(file.read_at(min(_COPY_BYTES, end - offset), offset))
            moved = {field: offset - start + position for field, offset in pages.items()}
            # Page indexes and Bloom filters lie elsewhere in the file, and only speed up queries.
            details = details.changed(moved | dict.fromkeys(_BLOOM_FILTER))
            placed = {_DETAILS: details, _CHUNK_START: position}
            chunks.append(chunk.changed(placed | dict.fromkeys(_PAGE_INDEXES)))
        return chunks


def _footer_bytes(file: pa.NativeFile) -> bytes:
    end = file.size() - 4 - len(_MAGIC)
    size = int.from_bytes(file.read_at(4, end), "little")
    return bytes(file.read_at(size, end - size))


# A large file has a large footer, and a worker gets many of its pieces in a row.
_cached_footer = lru_cache(maxsize=1)(thrift.loads)


def _in_memory(table: pa.Table) -> tuple[pa.NativeFile, Struct]:
    sink = pa.BufferOutputStream()
    # Every reader of the copied columns can read this codec and these pages.
    pq.write_table(table, sink, MAX_GROUP_ROWS, compression="snappy", data_page_version="1.0")
    file = pa.BufferReader(sink.getvalue())
    return file, thrift.loads(_footer_bytes(file))


def _extended(note: Struct, added: pa.Schema) -> Struct:
    """Add the columns to a writer's own copy of the schema, which its readers go by."""
    with suppress(ValueError, KeyError, TypeError, OSError):  # One that is damaged stays as it is.
        if note[_KEY] == b"ARROW:schema":
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(note[_VALUE])))
            schema = pa.schema([*schema, *added], schema.metadata)
            return note.changed({_VALUE: base64.b64encode(schema.serialize())})
        if note[_KEY] == b"org.apache.spark.sql.parquet.row.metadata":
            schema = json.loads(note[_VALUE])
            schema["fields"] += [
                {"name": new.name, "type": _SPARK_TYPES[new.type], "nullable": True, "metadata": {}}
                for new in added
            ]
            return note.changed({_VALUE: json.dumps(schema).encode()})
    return note

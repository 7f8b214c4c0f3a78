"""Arrow tables and Parquet files."""

from collections.abc import Iterator
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq

from plangrec_core import Detector, InputError

from .rows import Columns, label_cells
from .splicing import MAX_GROUP_ROWS, Splicer

_BATCH_BYTES = 16_000_000
_BATCH_ROWS = 65_536
_LABEL_TYPES = (pa.string(), pa.float64(), pa.string())
_STRING_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())
_BINARY_TYPES = (pa.binary(), pa.large_binary(), pa.binary_view())


def label_table(
    table: pa.Table, detector: Detector, column: str = "text", prefix: str = ""
) -> pa.Table:
    """Return the table with language, confidence and reason columns. It suits `map_batches`."""
    columns = Columns(column, prefix)
    _check(table.schema, columns)
    try:
        cells = table[column].to_pylist()
    except UnicodeDecodeError:  # Writers do not always check that strings are UTF-8.
        cells = table[column].cast(pa.large_binary()).to_pylist()
    labels = label_cells(cells, detector)
    for place, (name, kind) in enumerate(zip(columns.added, _LABEL_TYPES, strict=True)):
        table = table.append_column(name, pa.array([row[place] for row in labels], kind))
    return table


def split(source: pa.NativeFile, columns: Columns, piece_bytes: int) -> list[range]:
    """Check a file, and return runs of row groups."""
    file = pq.ParquetFile(source)
    _check(file.schema_arrow, columns)
    starts, size = [0], 0
    for group in range(file.num_row_groups):
        if size >= piece_bytes:
            starts.append(group)
            size = 0
        sizes = file.metadata.row_group(group)
        if sizes.num_rows > MAX_GROUP_ROWS:
            raise InputError(f"row group {group} has over {MAX_GROUP_ROWS:,} rows")
        size += sizes.total_byte_size
    return [range(*ends) for ends in pairwise([*starts, file.num_row_groups])]


def label(
    source: pa.NativeFile, span: range, sink: pa.NativeFile, columns: Columns, detector: Detector
) -> Iterator[str | None]:
    """Write some row groups with their labels, and yield each row's reason."""
    file = pq.ParquetFile(source, buffer_size=_BATCH_BYTES, pre_buffer=False)
    added = pa.schema(zip(columns.added, _LABEL_TYPES, strict=True))
    splicer = Splicer(source, sink, added)
    for group in span:
        sizes = file.metadata.row_group(group)
        if not sizes.num_rows:
            continue
        fitting = _BATCH_BYTES * sizes.num_rows // max(sizes.total_byte_size, 1)
        tables = []
        for batch in file.iter_batches(min(fitting + 1, _BATCH_ROWS), [group], [columns.text]):
            table = label_table(pa.table(batch), detector, columns.text, columns.prefix)
            tables.append(table.select(columns.added))
            yield from table[columns.added[-1]].to_pylist()
        if sum(map(len, tables)) != sizes.num_rows:
            raise InputError(f"it is damaged: row group {group} lacks rows")
        splicer.add_group(group, pa.concat_tables(tables))
    splicer.finish()


def _check(schema: pa.Schema, columns: Columns) -> None:
    columns.require_text(schema.names)
    columns.refuse_clash(schema.names)
    if schema.names.count(columns.text) > 1:
        raise InputError(f"it has several columns {columns.text!r}")
    kind = schema.field(columns.text).type
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    if values not in (*_STRING_TYPES, *_BINARY_TYPES):
        raise InputError(f"column {columns.text!r} holds {kind}, not text")

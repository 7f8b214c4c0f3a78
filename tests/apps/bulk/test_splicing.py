import json
from datetime import datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plangrec_apps.bulk import thrift
from tests.samples import GO, SQL

ADDED = ["language", "confidence", "reason"]
SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
# DuckDB writes the types that PyArrow cannot.
VALUES = [
    "interval 3 months + interval 2 days",
    "'12:00:01+02'::timetz",
    "{'a': 1}::variant",
    "'POINT(1 2)'::geometry",
    "'00000000-0000-4000-8000-000000000001'::uuid",
    "'[1]'::json",
    "1.5::decimal(4, 1)",
    "'infinity'::timestamptz",
    "18446744073709551615::ubigint",
    "'a'::enum('a', 'b')",
    "map {1: [2, null]}",
    "null",
]


def parquet_types(path):
    columns = pq.ParquetFile(path).schema
    return [(each.path, each.physical_type, str(each.logical_type)) for each in columns]


def test_another_writers_types_and_values_come_out_equal(tmp_path, label):
    source, database = tmp_path / "a.parquet", duckdb.connect()
    columns = ", ".join(f"{value} as c{place}" for place, value in enumerate(VALUES))
    database.execute(f"copy (select $1 as text, {columns} from range(50)) to '{source}'", [GO])
    [part], _ = label(source)
    assert parquet_types(part)[:-3] == parquet_types(source)
    before, after = (
        database.sql(f"select columns(*)::varchar, from '{path}'").fetchall()
        for path in (source, part)
    )
    assert [row[:-3] for row in after] == before
    assert {row[-3] for row in after} == {"go"}


@pytest.mark.parametrize(
    ("unit", "moments"),
    [
        ("us", [datetime(9999, 12, 31), datetime(1, 1, 1)]),
        ("ns", [1_700_000_000_123_456_789, None]),
    ],
)
def test_sparks_timestamps_keep_their_range_and_precision(tmp_path, label, unit, moments):
    at = pa.array(moments, pa.timestamp(unit))
    table = pa.table(
        {"text": [GO, SQL], "at": at, "nested": pa.ListArray.from_arrays([0, 2, 2], at)}
    )
    pq.write_table(table, tmp_path / "a.parquet", flavor="spark", store_schema=False)
    [part], _ = label(tmp_path)
    assert parquet_types(part)[1][1] == "INT96"
    assert pq.read_table(part, coerce_int96_timestamp_unit=unit).drop_columns(ADDED).equals(table)


def test_spark_is_told_of_the_added_columns(tmp_path, label):
    known = {"type": "struct", "fields": [{"name": "text", "type": "string"}]}
    with pq.ParquetWriter(tmp_path / "a.parquet", pa.schema({"text": pa.string()})) as writer:
        writer.add_key_value_metadata({SPARK_SCHEMA: json.dumps(known)})
    [part], _ = label(tmp_path)
    fields = json.loads(pq.read_metadata(part).metadata[SPARK_SCHEMA])["fields"]
    assert [field["name"] for field in fields] == ["text", *ADDED]
    assert fields[2]["type"] == "double"


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "none", "use_dictionary": False, "data_page_version": "1.0"},
        {"compression": "gzip", "write_page_index": True, "write_page_checksum": True},
        {"bloom_filter_options": {"price": {"ndv": 10}}, "store_decimal_as_integer": True},
    ],
)
def test_arrows_own_types_survive_in_every_layout(tmp_path, label, options):
    table = pa.table(
        {
            "at": pa.array(range(6), pa.timestamp("ms", "Asia/Tokyo")),
            "text": pa.array([GO, SQL] * 3, pa.large_string()),
            "took": pa.array(range(6), pa.duration("s")),
            "price": list(map(Decimal, range(6))),
            "kind": pa.array(list("aabbcc")),
        }
    )
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=2, **options)
    parts, _ = label(tmp_path, piece_bytes=1)
    joined = pq.read_table(parts, page_checksum_verification=True)
    assert joined.drop_columns(ADDED).equals(table)
    query = f"select language from '{tmp_path}/out/*.parquet' where price = 5"
    assert duckdb.connect().sql(query).fetchall() == [("sql",)]


@settings(max_examples=25)
@given(
    st.lists(st.integers(-(2**63), 2**63 - 1), max_size=20),
    st.dictionaries(st.text(min_size=1), st.binary(max_size=300), max_size=20),
)
def test_a_footer_is_written_back_as_it_was_read(numbers, notes):
    table = pa.table({"n": pa.array(numbers, pa.int64())}, metadata=notes)
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, row_group_size=1, sorting_columns=[pq.SortingColumn(0)])
    data = sink.getvalue().to_pybytes()
    footer = data[-8 - int.from_bytes(data[-8:-4], "little") : -8]
    assert thrift.loads(footer)[3] == len(numbers)
    assert thrift.dumps(thrift.loads(footer)) == footer

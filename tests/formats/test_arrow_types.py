"""Every type that pandas, Polars and Hugging Face write scores as its plain JSON does."""

import subprocess
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import datasets
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import muc_score

WHEN, AS_TEXT = datetime(2026, 3, 14, 9, 30), "2026-03-14T09:30:00"
LONG = "12345678901234567.891"
CATEGORY = pa.dictionary(pa.int8(), pa.string())
LABEL = datasets.ClassLabel(names=["open", "paid"])

ARROW = [
    (pa.bool_(), True, True),
    (pa.uint64(), 2**64 - 1, 2**64 - 1),
    (pa.float16(), np.float16(0.1), 0.1),
    (pa.float32(), 19.99, 19.99),
    (pa.decimal128(5, 2), Decimal("12.50"), 12.5),
    (pa.decimal128(38, 0), Decimal(10**30 + 1), 10**30 + 1),
    (pa.decimal256(50, 6), Decimal(LONG), LONG),
    (pa.large_string(), "owl", "owl"),
    (pa.binary(), b"owl", "owl"),
    (pa.date32(), WHEN.date(), "2026-03-14"),
    (pa.time64("us"), time(9, 30), "09:30:00"),
    (pa.timestamp("ns"), WHEN, AS_TEXT),
    (pa.timestamp("ms", "UTC"), WHEN.replace(tzinfo=UTC), f"{AS_TEXT}+00:00"),
    (pa.duration("ns"), timedelta(hours=1), "1:00:00"),
    (pa.uuid(), uuid.UUID(int=7).bytes, str(uuid.UUID(int=7))),
    (CATEGORY, "owl", "owl"),
    (pa.list_(CATEGORY), ["owl", "jay"], ["owl", "jay"]),
    (pa.large_list(pa.float32()), [0.1], [0.1]),
    (pa.list_(pa.list_(pa.float32(), 2)), [[0.1, 0.2]], [[0.1, 0.2]]),
    (pa.struct({"a": CATEGORY, "b": pa.float32()}), {"a": "owl", "b": 0.1}, {"a": "owl", "b": 0.1}),
    (pa.map_(pa.string(), pa.float32()), {"a": 0.1, "b": 2}, {"a": 0.1, "b": 2}),
    (pa.list_(pa.map_(pa.int8(), pa.string())), [{1: "owl"}], [{"1": "owl"}]),
]
PANDAS = [
    (pd.Series(["owl"], dtype="category"), "owl"),
    (pd.Series([0.1], dtype="float32").astype("category"), 0.1),
    (pd.Series([7], dtype="Int64"), 7),
    (pd.Series([0.1], dtype="Float32"), 0.1),
    (pd.Series([0.1], dtype="float16"), 0.1),
    (pd.Series([WHEN]), AS_TEXT),
    (pd.Series([timedelta(hours=1)]), "1:00:00"),
    (pd.Series([pd.Period("2026-03")]), "2026-03"),
    (pd.Series([pd.Interval(0, 5)]), "(0, 5]"),
    (pd.Series([Decimal(LONG)]), LONG),
]
POLARS = [
    (pl.Categorical, "owl", "owl"),
    (pl.Enum(["jay", "owl"]), "owl", "owl"),
    (pl.List(pl.Categorical), ["owl"], ["owl"]),
    (pl.Array(pl.Float32, 2), [0.1, 0.2], [0.1, 0.2]),
    (pl.Struct({"a": pl.Float32}), {"a": 0.1}, {"a": 0.1}),
    (pl.Decimal(38, 3), Decimal(LONG), LONG),
    (pl.Date, date(2026, 3, 14), "2026-03-14"),
    (pl.Time, time(9, 30), "09:30:00"),
    (pl.Duration, timedelta(hours=1), "1:00:00"),
    (pl.Binary, b"owl", "owl"),
]
FEATURES = [
    (LABEL, 1, "paid"),
    (datasets.Sequence(LABEL), [1, 0, 1], ["paid", "open", "paid"]),
    ([{"state": LABEL}], [{"state": 1}], [{"state": "paid"}]),
    (
        datasets.Sequence({"state": LABEL, "sum": datasets.Value("float32")}),
        {"state": [1, 0], "sum": [0.1, 2]},
        [{"state": "paid", "sum": 0.1}, {"state": "open", "sum": 2}],
    ),
    (datasets.Array2D((1, 2), "float32"), [[0.1, 0.2]], [[0.1, 0.2]]),
    (
        datasets.Translation(["en", "fr"]),
        {"en": "owl", "fr": "hibou"},
        {"en": "owl", "fr": "hibou"},
    ),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


def assert_holds(tables, plain):
    records = [{"id": "a", "v": plain}]
    for table in tables:
        for sides in ((table, records), (records, table)):
            assert muc_score.score(*sides, exact=True, shared_only=True).overall.f1 == 1


@pytest.mark.parametrize(("column_type", "value", "plain"), ARROW, ids=[str(c[0]) for c in ARROW])
def test_arrow(column_type, value, plain, path):
    table = pa.table({"id": ["a", "b"], "v": pa.array([value, None], column_type)})
    pq.write_table(table, path)
    assert_holds([table, path, table.to_pandas(types_mapper=pd.ArrowDtype)], plain)


@pytest.mark.parametrize(("column", "plain"), PANDAS, ids=[str(c[0].dtype) for c in PANDAS])
def test_pandas(column, plain, path):
    frame = pd.DataFrame({"id": ["a"], "v": column})
    frame.to_parquet(path)
    assert_holds([frame, path, pa.table(frame)], plain)


@pytest.mark.parametrize(("dtype", "value", "plain"), POLARS, ids=[str(c[0]) for c in POLARS])
def test_polars(dtype, value, plain, path):
    frame = pl.DataFrame({"id": ["a", "b"], "v": pl.Series([value, None], dtype=dtype)})
    frame.write_parquet(path)
    assert_holds([frame, path, frame.to_arrow()], plain)


@pytest.mark.parametrize(("feature", "value", "plain"), FEATURES, ids=range(len(FEATURES)))
def test_hugging_face(feature, value, plain, path):
    features = datasets.Features(id=datasets.Value("string"), v=feature)
    data_set = datasets.Dataset.from_dict({"id": ["a"], "v": [value]}, features=features)
    data_set.to_parquet(path)
    assert_holds([data_set, path, pq.read_table(path)], plain)


def test_a_map_in_polars(path):
    prices = pa.array([{"a": 0.1}], pa.map_(pa.string(), pa.float32()))
    frame = pl.from_arrow(pa.table({"id": ["a"], "v": prices}))
    frame.write_parquet(path)
    is_list = isinstance(frame.schema["v"], pl.List)
    assert_holds([frame, path], [{"key": "a", "value": 0.1}] if is_list else {"a": 0.1})


def test_a_type_of_pandas_in_a_process_that_has_not_imported_it(executable, path, save):
    pd.DataFrame({"id": ["a"], "v": [pd.Period("2026-03")]}).to_parquet(path)
    command = executable, "check", "-k", save('{"id": "a", "v": "2026-03"}'), path
    assert subprocess.run([*command, "--fail-under", "100"], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(11, 13, name="id"),
        pd.RangeIndex(11, 13),
        pd.Index(["11", "12"]),
        pd.Index(["11", "12"], name="id"),
    ],
    ids=range(4),
)
def test_the_index_of_pandas_is_the_id(index, path):
    frame = pd.DataFrame({"bird": ["owl", "jay"]}, index=index)
    frame.to_parquet(path)
    records = [{"id": 12, "bird": "jay"}, {"id": 11, "bird": "owl"}]
    for table in (path, pa.table(frame)):
        assert muc_score.score(table, records).perfect == 2


def test_the_index_of_a_table_that_was_sliced_since_is_not_used():
    table = pa.table(pd.DataFrame({"bird": ["owl", "jay"]}, index=pd.RangeIndex(11, 13)))
    assert [message.id for message in muc_score.score(table[1:], table[1:]).messages] == ["1"]

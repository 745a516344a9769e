"""The rows that the oracle is asked about."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from ifthen import TrepanClassifier
from ifthen.data.sources import source_of
from ifthen.data.tables import infer_table
from ifthen.data.target import target_of
from ifthen.learners.trepan.dependence import column_groups
from ifthen.learners.trepan.samplers import SAMPLERS
from ifthen.learners.trepan.samples import Sample
from ifthen.rules.conditions import AtLeast, Interval
from ifthen.rules.matching import meeting

pytestmark = pytest.mark.filterwarnings("ignore::ifthen.Remark")
every_sampler = pytest.mark.parametrize("sampler", SAMPLERS)
N = 120


def queries(X, **settings):
    """Every batch after the real rows, from an oracle that answers at random."""
    asked, random = [], np.random.default_rng(0)

    def oracle(rows):
        asked.append(rows)
        return random.integers(2, size=source_of(rows).n_rows)

    TrepanClassifier(oracle, min_sample=1000, max_nodes=1, **settings).fit(X)
    assert len(asked) > 1
    return asked[1:]


@pytest.fixture
def mixed():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": [f"c{i}" for i in range(N)],
            "price": random.normal(50, 20, N).round(2),
            "small": random.random(N).astype(np.float32),
            "visits": random.integers(0, 900, N).astype(np.int16),
            "nullable": pd.array(random.integers(0, 900, N), dtype="Int64"),
            "arrow": pd.array(random.random(N), dtype="double[pyarrow]"),
            "flag": random.random(N) < 0.5,
            "maybe": pd.array(random.random(N) < 0.5, dtype="boolean"),
            "grade": pd.Categorical(random.choice(["b", "a"], N), ["c", "b", "a"], ordered=True),
            "town": pd.Series(random.choice([" Oslo", "oslo", "Rome "], N), dtype=object),
            "money": [f"${n:,}.50" for n in random.integers(900, 5000, N)],
            "day": pd.to_datetime(random.integers(0, 999, N), unit="D", utc=True),
            "wait": pd.to_timedelta(random.integers(0, 999, N), unit="s"),
        }
    )
    frame.loc[::4, ["price", "nullable", "maybe", "grade"]] = None
    return frame.set_axis(np.arange(N)[::-1] // 2)


@every_sampler
def test_a_frame_keeps_its_columns_and_their_kinds(mixed, sampler):
    before = mixed.copy()
    batches = queries(mixed, sampler=sampler)
    pd.testing.assert_frame_equal(mixed, before)
    for batch in batches:
        pd.testing.assert_series_equal(batch.dtypes, mixed.dtypes)
    drawn = pd.concat(batches)
    assert drawn.isna().any().tolist() == mixed.isna().any().tolist()
    assert drawn.price.dropna().equals(drawn.price.dropna().round(2))
    for name in ["id", "town", "money", "day", "wait"]:
        assert set(drawn[name]) <= set(mixed[name])
    for name in ["price", "small", "visits", "nullable", "arrow"]:
        assert drawn[name].dropna().between(mixed[name].min(), mixed[name].max()).all()
        assert drawn[name].nunique() > N


def test_polars_and_arrow_keep_their_schemas(mixed):
    arrow = pa.Table.from_pandas(mixed, preserve_index=False)
    polars = pl.from_arrow(arrow).with_columns(
        pl.col("grade").cast(pl.String).cast(pl.Enum(["c", "b", "a"])),
        pl.col("town").cast(pl.Categorical),
        date=datetime.date(2020, 1, 1),
    )
    for X in (arrow, arrow.to_batches()[0], polars):
        for batch in queries(X):
            assert (type(batch), batch.schema) == (type(X), X.schema)


@pytest.mark.parametrize("dtype", [np.float32, np.uint8, bool, str, object])
def test_an_array_keeps_its_type(dtype):
    X = np.random.default_rng(0).integers(0, 200, (N, 3)).astype(dtype)
    assert {(batch.dtype, batch.shape[1]) for batch in queries(X)} == {(X.dtype, 3)}


def test_other_containers_keep_their_form(mixed):
    frame = mixed[["visits", "small"]]
    matrix = sparse.csr_matrix(frame.to_numpy())
    assert {(type(b), b.dtype) for b in queries(matrix)} == {(sparse.csr_matrix, matrix.dtype)}
    records = frame.to_records(index=False)
    assert queries(records)[0].dtype.descr == records.dtype.descr
    frame = frame.assign(town=mixed.town)
    for X, row_of in [
        (frame.to_numpy().tolist(), lambda batch: batch[0]),
        (frame.to_dict("records"), lambda batch: batch[0].values()),
        (frame.to_dict("list"), lambda batch: [batch[name][0] for name in frame]),
    ]:
        batch = queries(X)[0]
        assert (type(batch), *map(type, row_of(batch))) == (type(X), int, float, str)


@every_sampler
def test_numbers_that_may_be_codes_get_no_new_values(sampler):
    codes = np.tile(np.arange(20) * 37, 6)
    drawn = np.concatenate(queries(np.column_stack([codes, np.arange(N)]), sampler=sampler))
    assert set(drawn[:, 0]) == set(codes)


def test_varying_keeps_dependent_columns_together():
    random = np.random.default_rng(0)
    jobs, months = random.geometric(0.4, 600), random.integers(6, size=600)
    X = pd.get_dummies(pd.DataFrame({"job": jobs, "month": months}).astype(str), dtype=int)
    level = random.integers(5, size=600)
    X = X.assign(level=level, title=np.array(list("vwxyz"))[level], age=random.random(600))
    X = X.sample(frac=1, axis=1, random_state=0)

    def possible(rows):
        ones = [rows.filter(like=name).sum(axis=1) == 1 for name in ("job", "month")]
        return np.all([*ones, rows.title == np.array(list("vwxyz"))[rows.level]], axis=0)

    varied = pd.concat(queries(X))
    assert possible(varied).all()
    assert possible(pd.concat(queries(X, sampler="independent"))).mean() < 0.2
    assert not varied.drop(columns="age").merge(X, how="left").age.notna().all()
    assert len(column_groups(infer_table(source_of(X)), random)) == 4


def real_sample(X):
    table = infer_table(source_of(X))
    return Sample(table, np.arange(len(X)), target_of([0] * len(X)), np.ones(len(X)), len(X))


def drawn_under(path, X, sampler, n_rows=6000):
    real = real_sample(X)
    drawer = SAMPLERS[sampler](real, dict(X.dtypes), np.random.default_rng(0))
    drawn = drawer.draw(n_rows, real.where(meeting(real.table, path)), path)
    return pd.DataFrame(drawn.table.values)


@every_sampler
def test_rows_are_drawn_under_an_m_of_n_constraint_in_the_right_shares(sampler):
    X = pd.DataFrame(np.random.default_rng(0).random((4000, 3)), columns=["a", "b", "c"])
    path = (AtLeast(2, tuple(Interval(name, low=0.7) for name in X)),)
    met = (drawn_under(path, X, sampler) > 0.7).sum(axis=1)
    assert (len(met), met.min()) == (6000, 2)
    # Varied rows stay near the real ones, and make no claim to this distribution.
    if sampler != "vary":
        assert np.mean(met == 3) == pytest.approx(0.3 / (0.3 + 3 * 0.7), abs=0.025)


def test_a_node_gets_a_model_of_its_own_where_its_rows_differ():
    random = np.random.default_rng(0)
    a = random.random(2000)
    X = pd.DataFrame({"a": a, "b": a + random.normal(0, 0.05, 2000)})
    path = (Interval("a", low=0.8),)
    assert drawn_under(path, X, "independent").b.mean() == pytest.approx(0.9, abs=0.03)
    assert drawn_under(path, X, "uniform").b.mean() == pytest.approx(0.5, abs=0.05)


def test_frequencies_are_kept_unless_uniform_is_asked_for():
    X = pd.DataFrame({"x": [0.0] * 900 + [1.0] * 100})
    shares = [drawn_under((), X, sampler).x.mean() for sampler in SAMPLERS]
    assert shares == pytest.approx([0.1, 0.1, 0.5], abs=0.02)

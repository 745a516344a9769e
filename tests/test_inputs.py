"""Every kind of table gives the same rules."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from ifthen import IfthenError, Remark, RipperClassifier


@pytest.fixture
def mixed():
    random = np.random.default_rng(1)
    X = pd.DataFrame(
        {
            "size": np.where(random.random(600) < 0.2, np.nan, random.integers(0, 50, 600)),
            "tree": random.choice(["oak", "elm", "ash", None], 600),
            "wet": random.random(600) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 90, 600), "D"),
        }
    )
    y = ((X["size"] > 30) & X.wet) | ((X.tree == "oak") & (X.day >= "2024-02-01"))
    return X, y.to_numpy()


FORMS = {
    "nullable": lambda X: X.convert_dtypes(),
    "arrow-backed": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "categorical": lambda X: X.astype({"tree": "category"}),
    "objects": lambda X: X.astype(object),
    "text": lambda X: X.astype(str).where(X.notna(), ""),
    "zoned": lambda X: X.assign(day=X.day.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    "reversed columns": lambda X: X[X.columns[::-1]],
    "arrow": pa.Table.from_pandas,
    "polars": pl.from_pandas,
    "polars categorical": lambda X: pl.from_pandas(X).cast(
        {"tree": pl.Categorical, "day": pl.Date}
    ),
    "records": lambda X: X.to_dict("records"),
    "columns": lambda X: X.to_dict("list"),
}


@pytest.mark.filterwarnings("ignore:Times with a zone")
@pytest.mark.parametrize("form", FORMS)
def test_named_tables(mixed, form):
    X, y = mixed
    expected, model = RipperClassifier().fit(X, y), RipperClassifier().fit(FORMS[form](X), y)
    assert str(model.rules_) == str(expected.rules_)
    assert expected.predict(FORMS[form](X)).tolist() == y.tolist()
    assert {c.kind for c in model.rules_.model.tested_columns()} == {
        "number",
        "category",
        "boolean",
        "date",
    }


@pytest.mark.parametrize("form", [np.asarray, lambda X: X.to_numpy().tolist()])
def test_tables_without_names_are_matched_by_position(mixed, form):
    X, y = mixed
    assert RipperClassifier().fit(form(X), y).predict(X).tolist() == y.tolist()
    assert RipperClassifier().fit(X, y).predict(form(X)).tolist() == y.tolist()


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.coo_matrix, np.float32, pd.DataFrame])
def test_numeric_matrices(form):
    X = np.random.default_rng(0).integers(0, 3, (200, 5))
    y = (X[:, 1] == 0) & (X[:, 3] == 2)
    assert RipperClassifier().fit(form(X), y).rules_ == RipperClassifier().fit(X, y).rules_


def test_numbered_columns_are_not_mistaken_when_the_target_came_first(loans):
    training = loans[["decision", "income", "age", "home", "noise"]].set_axis(
        [f"x{i}" for i in range(5)], axis=1
    )
    model = RipperClassifier().fit(training.drop(columns="x0"), training.x0)
    new = training.drop(columns="x0").set_axis([f"x{i}" for i in range(4)], axis=1)
    assert model.predict(new).tolist() == model.predict(training).tolist() == training.x0.tolist()


def test_integer_labels_are_names():
    X = pd.DataFrame(np.random.default_rng(0).random((100, 2)))
    model = RipperClassifier().fit(X, X[0] > 0.7)
    assert model.predict(X[[1, 0]]).tolist() == model.predict(X).tolist()


def test_float32_and_float64_fall_on_the_same_side():
    x = np.repeat([0.1, 0.2, 0.3, 0.4, 0.5], 30)
    model = RipperClassifier().fit({"x": np.float32(x)}, x > 0.25)
    assert model.predict({"x": x}).tolist() == (x > 0.25).tolist()


def test_booleans_stand_for_the_words_that_training_saw():
    model = RipperClassifier().fit({"x": ["Yes"] * 9 + ["No"] * 12}, [1] * 9 + [0] * 12)
    assert model.predict({"x": [True, False]}).tolist() == [1, 0]


def test_masked_cells_are_gaps():
    X = np.ma.masked_equal([[1.0]] * 10 + [[9.0]] * 20, 9)
    assert str(RipperClassifier().fit(X, [1] * 10 + [0] * 20).rules_[0]).startswith(
        "if x0 is known"
    )


def test_only_tested_columns_are_needed(loans):
    model = RipperClassifier().fit(loans.drop(columns="decision"), loans.decision)
    assert model.predict({" HOME": "Rent", "age": 20, "income": 90}).tolist() == ["refuse"]
    assert model.predict(loans[:0]).tolist() == []
    with pytest.raises(IfthenError, match="test 'age', which the data does not have"):
        model.predict(loans.drop(columns="age"))


def test_rows_without_a_class_are_counted_and_skipped(loans):
    X, y = loans.drop(columns="decision"), loans.decision.tolist()
    with pytest.warns(Remark, match="Skipped 3 rows"):
        model = RipperClassifier().fit(X, [None, np.nan, " ", *y[3:]])
    assert model.rules_ == RipperClassifier().fit(X[3:], y[3:]).rules_


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ("table.csv", [0], "ifthen.read"),
        (pl.LazyFrame({"x": [1]}), [0], "collect"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
        ({"x": [1, 2]}, [[0, 1], [1, 0]], "several labels for a row"),
        ({"x": [1, 2]}, np.zeros((2, 1, 2)), "an answer for each row"),
        ([[1], [2]], [0], "2 rows, but y has 1"),
        ([[1], [2]], [0.5, 1], "continuous"),
        ([[1], [2]], ["a", 1], "all text, all whole numbers"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "Several columns are called 'a'"),
        (np.zeros((1001, 1)), range(1001), "limit is 1,000"),
        (sparse.csr_array((100_000, 100_000)), np.zeros(100_000), "keep fewer columns"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(IfthenError, match=message):
        RipperClassifier().fit(X, y)

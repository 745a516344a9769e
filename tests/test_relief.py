"""Relief scores agree with their definition, and the selector takes any table."""

from unittest import mock

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from ifthen import IfthenError, ReliefSelector, Remark, RipperClassifier, progress
from ifthen.datasets import make_multiplexer, make_parity
from ifthen.learners.relief import scores as scoring
from ifthen.learners.relief.scores import relief_scores
from ifthen.learners.relief.turf import turf_scores


def known_mean(values, axis):
    """The mean without the gaps, or a gap if there is nothing else."""
    return np.ma.masked_invalid(values).mean(axis=axis).filled(np.nan)


def plain_credit(differences, hits):
    """One target's near and far credit, given each other row's differences from it."""
    distances = known_mean(differences, axis=1)
    compared = distances[~np.isnan(distances)]
    if not len(compared) or np.ptp(compared) == 0:
        return np.zeros((2, differences.shape[1]))
    low, high = compared.mean() + np.array([-0.5, 0.5]) * compared.std()
    # On a boundary, rounding decides.
    assume(np.abs(compared[:, None] - [low, high]).min() > 3e-6)
    near_hit, near_miss, far_hit, far_miss = (
        known_mean(np.where((side & kind)[:, None], differences, np.nan), axis=0)
        for side in (distances < low, distances > high)
        for kind in (hits, ~hits)
    )
    return np.nan_to_num(near_miss) - np.nan_to_num(near_hit), np.nan_to_num(far_hit - far_miss)


def plain_scores(values, continuous, answers, numeric_target, n_targets=None):
    spans = np.ma.masked_invalid(values).ptp(axis=0).filled(0)
    reach = answers.std(ddof=1) if numeric_target else 0
    credits = []
    for target in range(n_targets or len(values)):
        apart = np.abs(np.delete(values, target, axis=0) - values[target]).astype(float)
        differences = np.where(continuous, apart / np.where(spans, spans, 1), np.sign(apart))
        off = np.abs(np.delete(answers, target) - answers[target])
        credits.append(plain_credit(differences, (off == 0) | (off < reach)))
    return np.mean(credits, axis=0)


@st.composite
def problems(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_rows, n_columns = draw(st.sampled_from([2, 5, 20, 64, 70])), draw(st.sampled_from([1, 6, 80]))
    # No states makes a column continuous.
    kinds = draw(st.lists(st.sampled_from([0, 1, 2, 3, 7, 200]), min_size=1, max_size=4))
    states, shape = random.choice(kinds, n_columns), (n_rows, n_columns)
    values = np.where(states, random.integers(0, states.clip(1), shape), random.normal(5, 9, shape))
    gap_rates = draw(st.lists(st.sampled_from([0, 0, 0.1, 0.6, 1]), min_size=1, max_size=3))
    values[random.random(shape) < random.choice(gap_rates, n_columns)] = np.nan
    n_classes = draw(st.sampled_from([0, 1, 2, 5]))
    answers = (random.random(n_rows) ** 2 * n_classes) // 1 if n_classes else random.random(n_rows)
    return values.astype(np.float32), states == 0, answers, not n_classes


def bits_problem(X, y):
    return X.to_numpy(np.float32), np.zeros(X.shape[1], bool), y.to_numpy()


def best(names, scores, number):
    return sorted(names[np.argsort(-scores)[:number]])


@settings(max_examples=100)
@given(problems())
def test_scores_match_the_definition(problem):
    *arrays, numeric_target = problem
    found = relief_scores(*arrays, numeric_target=numeric_target)
    assert np.array(found) == pytest.approx(plain_scores(*problem), abs=1e-5)


@settings(max_examples=5)
@given(st.integers(0, 100))
def test_a_budget_limits_the_targets_and_a_long_table_the_neighbours(seed):
    values, continuous, answers = bits_problem(*make_multiplexer(6, 90, random_state=seed))
    with mock.patch.object(scoring, "MOST_ROWS", 50):
        found = relief_scores(values, continuous, answers, numeric_target=False, budget=1)
    expected = plain_scores(values[:50], continuous, answers[:50], False, n_targets=1)
    assert np.array(found) == pytest.approx(expected)


def test_reporting_progress_changes_nothing(monkeypatch):
    problem, reports = bits_problem(*make_multiplexer(11, 200)), []
    whole = relief_scores(*problem, numeric_target=False)
    monkeypatch.setattr(scoring, "_WORK_BETWEEN_REPORTS", 10_000)
    with progress.listening(reports.append):
        assert np.array_equal(relief_scores(*problem, numeric_target=False), whole)
    assert len(reports) > 10


def test_the_address_of_a_large_multiplexer_ranks_first():
    X, y = make_multiplexer(70, 20_000, shuffle_columns=True)
    scores = ReliefSelector(method="multisurf*").fit(X, y).scores_
    assert best(X.columns, scores, 6) == [f"A{bit}" for bit in range(6)]


@pytest.mark.parametrize("method", ["multisurf", "multisurf*"])
def test_turf_ranks_dropped_columns_last_in_order_of_leaving(method):
    X, y = make_parity(2, 300, n_noise=48, shuffle_columns=True)
    first = relief_scores(*bits_problem(X, y), numeric_target=False).by(method)
    scores = turf_scores(*bits_problem(X, y), numeric_target=False, method=method)
    assert best(X.columns, scores, 2) == ["B0", "B1"]
    assert scores.argsort()[:10].tolist() == first.argsort()[:10].tolist()
    assert np.sort(scores)[39] < 0


@parametrize_with_checks([ReliefSelector(2, method="multisurf*", turf=True)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.fixture
def mixed():
    """The answer depends on colour and size, but on neither alone."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "id": [f"row {number}" for number in range(400)],
            "colour": pd.Categorical(random.choice(["red", "blue"], 400)),
            "day": pd.date_range("2020-01-01", periods=400),
            "size": 1e12 + random.random(400),
            "count": pd.array(random.integers(3, size=400), dtype="Int8"),
            "empty": np.nan,
            "extreme": [np.inf, -np.inf, *random.random(398)],
        }
    )
    y = (X.colour == "red") ^ (X["size"] > 1e12 + 0.5)
    return X.mask(random.random(X.shape) < 0.05), y


@pytest.mark.parametrize(
    "answers",
    [
        lambda y: y,
        lambda y: y.map({True: "yes", False: "no"}).tolist(),
        lambda y: y + np.linspace(0, 0.2, len(y)),
        lambda y: y * 1000 + np.arange(len(y)),
        lambda y: (y + 2 * (np.arange(len(y)) % 40 == 0) * np.arange(len(y))).astype("category"),
    ],
)
def test_frames_keep_their_types_whatever_the_target(mixed, answers):
    X, y = mixed
    selector = ReliefSelector(2).fit(X, answers(y))
    pd.testing.assert_frame_equal(selector.transform(X.iloc[:, ::-1]), X[["colour", "size"]])
    assert selector.get_feature_names_out().tolist() == ["colour", "size"]
    assert selector.feature_importances_.sum() == pytest.approx(1)
    assert selector.scores_[X.columns.get_loc("empty")] == 0


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda X: X.to_dict("list"),
        lambda X: X.to_dict("records"),
        lambda X: X.to_numpy().tolist(),
    ],
)
def test_other_kinds_of_table(convert):
    X, y = make_parity(2, 200, n_noise=3, shuffle_columns=True)
    chosen = ReliefSelector(2).fit_transform(convert(X), y)
    assert np.array_equal(np.asarray(chosen), X.filter(like="B"))


def test_ahead_of_a_rule_learner():
    X, y = make_multiplexer(6, 500)
    noisy = X.join(make_parity(30, 500, random_state=1)[0])
    model = make_pipeline(ReliefSelector(6, turf=True), RipperClassifier()).fit(noisy, y)
    assert model[-1].feature_names_in_.tolist() == list(X)


def test_rows_without_an_answer_are_skipped(mixed):
    X, y = mixed
    with pytest.warns(Remark, match="Skipped 100 rows"):
        selector = ReliefSelector().fit(X, y.astype(float).where(y.index < 300))
    assert selector.scores_ == pytest.approx(ReliefSelector().fit(X[:300], y[:300]).scores_)


def test_mistakes_are_named(mixed):
    X, y = mixed
    with pytest.raises(IfthenError, match="method must be"):
        ReliefSelector(method="relieff").fit(X, y)
    with pytest.raises(IfthenError, match="keeps 'size', which the data lacks"):
        ReliefSelector(2).fit(X, y).transform(X.drop(columns="size"))


def test_a_constant_is_chosen_last_even_when_every_score_is_negative():
    X = pd.DataFrame(np.random.default_rng(0).random((2000, 4)), columns=list("abcd"))
    selector = ReliefSelector(2).fit(X.assign(constant=1), (X.a > 0.9) & (X.b > 0.9))
    assert selector.get_feature_names_out().tolist() == ["a", "b"]

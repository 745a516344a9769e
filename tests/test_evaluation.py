"""The estimate must not flatter, and remarks must come when they are due and only then."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

import ifthen
from ifthen import IfthenError, Remark
from ifthen.evaluation import holdout
from ifthen.evaluation.metrics import wilson_interval
from ifthen.evaluation.splits import later_periods, shuffled_folds


@given(st.integers(1, 500), st.floats(0, 1))
def test_the_interval_is_wilsons(n, share):
    right = round(share * n)
    expected = binomtest(right, n).proportion_ci(method="wilson")
    assert wilson_interval(right / n, n) == pytest.approx(expected, abs=1e-6)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=80))
def test_folds_are_stratified_and_hold_each_row_out_once_a_repeat(labels):
    labels = np.array(labels)
    splits = shuffled_folds(labels, 0).splits
    assert (np.bincount(np.concatenate([test for _, test in splits])) == 5).all()
    assert all(sorted([*train, *test]) == list(range(len(labels))) for train, test in splits)
    assert np.ptp([np.bincount(labels[test], minlength=4) for _, test in splits], axis=0).max() <= 1


@given(st.lists(st.integers(0, 20), min_size=2).filter(lambda times: len(set(times)) > 1))
def test_time_folds_learn_only_from_the_past(times):
    times = np.array(times, float)
    splits = later_periods(times, "t").splits
    assert splits
    assert all(times[train].max() < times[test].min() for train, test in splits)


def test_noise_cannot_be_told_from_the_baseline():
    random = np.random.default_rng(0)
    frame = (
        pd.DataFrame(random.random((200, 20))).add_prefix("c").assign(y=random.integers(0, 2, 200))
    )
    quality = ifthen.learn(frame, "y").record.held_out
    assert quality.against_baseline == "unclear"
    assert quality.baseline == frame.y.value_counts(normalize=True).max()


def test_groups_expose_memorising():
    random = np.random.default_rng(0)
    patients = pd.DataFrame(random.random((60, 3))).add_prefix("c").assign(y=[0, 1] * 30)
    visits = patients.loc[patients.index.repeat(15)].reset_index(names="patient")
    with pytest.warns(Remark) as remarks:
        flattered = ifthen.learn(visits, "y", ignore="patient").record.held_out
    assert any("840 rows of 900 repeat" in str(remark.message) for remark in remarks)
    assert flattered.accuracy > 0.9
    for options in ({"group": "patient"}, {"group_repeats": True, "ignore": "patient"}):
        rules = ifthen.learn(visits, "y", **options)
        low, high = rules.record.held_out.interval
        assert high - low > 0.15
        assert rules.record.held_out.against_baseline == "unclear"
        assert "patient" not in rules.schema.by_name()


def test_time_exposes_drift():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": np.arange(600), "x": random.random(600)})
    frame["y"] = (frame.x > 0.5) == (frame.day < 400)
    assert ifthen.learn(frame, "y").record.held_out.accuracy > 0.9
    assert ifthen.learn(frame, "y", time="day").record.held_out.accuracy < 0.5


def fraud(seed, n_rows=4000):
    """Nowhere is fraud the likelier class, so plain rules flag nobody."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.random((n_rows, 3)), columns=["a", "b", "c"])
    return frame.assign(y=random.random(n_rows) < np.where(frame.a > 0.9, 0.25, 0.005))


def test_a_rare_class_is_flagged_at_its_true_rate():
    train, test = fraud(0), fraud(1)
    with pytest.warns(Remark, match="rebalanced and flag it from a probability"):
        rules = ifthen.learn(train, "y", test=test)
    assert rules.predict_proba(train)[:, 1].mean() == pytest.approx(train.y.mean(), abs=0.005)
    predicted, quality = rules.predict(test), rules.record.held_out
    assert quality.classes[1].recall == metrics.recall_score(test.y, predicted) > 0.3
    assert quality.classes[1].precision == metrics.precision_score(test.y, predicted) > 0.15
    assert quality.accuracy == metrics.accuracy_score(test.y, predicted)
    chances = rules.predict_proba(test)[:, 1]
    assert quality.rare.average_precision == metrics.average_precision_score(test.y, chances)
    assert ifthen.RuleSet.parse(str(rules)).predict(test).tolist() == predicted.tolist()
    assert ifthen.learn(train, "y", rebalance=False, estimate=False).predict(test).mean() < 0.01


def test_test_rows_do_not_shape_the_model(loans):
    flipped = loans.assign(decision=loans.decision.map({"accept": "refuse", "refuse": "accept"}))
    tested = ifthen.learn(loans, "decision", test=flipped)
    assert tested.record.held_out.against_baseline == "worse"
    assert str(tested) == str(ifthen.learn(loans, "decision", estimate=False))


def test_threads_change_nothing(loans, monkeypatch):
    monkeypatch.setattr(holdout, "_THREADED_CELLS", 0)
    assert ifthen.learn(loans, "decision", n_jobs=4) == ifthen.learn(loans, "decision", n_jobs=1)


@pytest.mark.parametrize(
    "leak",
    [
        lambda refused: np.where(refused, "letter sent", None),
        lambda refused: refused * 10 + np.linspace(0, 1, len(refused)),
        lambda refused: np.where(refused, np.nan, np.linspace(0, 1, len(refused))),
    ],
)
def test_a_giveaway_is_named(loans, leak):
    with pytest.warns(Remark, match=r"Column 'later' alone .* ignore='later'"):
        ifthen.learn(
            loans.assign(later=leak(loans.decision == "refuse")), "decision", estimate=False
        )


def test_a_class_that_looks_like_a_gap_is_named(loans):
    frame = loans.assign(decision=loans.decision.mask(loans.index < 9, "NA"))
    with pytest.warns(Remark, match="'NA' is taken as a class"):
        assert "NA" in ifthen.learn(frame, "decision", estimate=False).classes


@pytest.mark.parametrize("code", [-200, 999, -1])
def test_a_gap_code_is_named_until_it_is_declared(loans, code):
    frame = loans.assign(age=loans.age.mask(loans.index % 10 == 0, code))
    with pytest.warns(Remark, match=f"In 'age', {code} is common"):
        ifthen.learn(frame, "decision", estimate=False)
    rules = ifthen.learn(frame, "decision", missing=code, estimate=False)
    assert rules.predict({"income": 90, "home": "rent", "age": code, "noise": 0}).tolist() == [
        "accept"
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "home", "time": "age"}, "give one"),
        ({"estimator": "irep"}, "such as IREPClassifier"),
        ({"time": "home"}, "dates or numbers"),
        ({"positive": "refused"}, "did you mean 'refuse'"),
        ({"ignore": ["income", "age", "home", "noise"]}, "No column is left"),
    ],
)
def test_bad_options_are_named(loans, options, message):
    with pytest.raises(IfthenError, match=message):
        ifthen.learn(loans, "decision", **options)

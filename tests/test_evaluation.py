"""The estimate must not flatter, and remarks must come when they are due and only then."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, bootstrap, chi2
from sklearn import metrics

import ifthen
from ifthen import IfthenError, Remark
from ifthen.evaluation import holdout, rare
from ifthen.evaluation.residuals import Residuals, number_quality_of
from ifthen.evaluation.splits import later_periods, shuffled_folds
from ifthen.rules.uncertainty import wilson_interval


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
        rules = ifthen.learn(train, "y", ifthen.RipperClassifier(), test=test)
    assert rules.predict_proba(train)[:, 1].mean() == pytest.approx(train.y.mean(), abs=0.005)
    predicted, quality = rules.predict(test), rules.record.held_out
    assert quality.classes[1].recall == metrics.recall_score(test.y, predicted) > 0.3
    assert quality.classes[1].precision == metrics.precision_score(test.y, predicted) > 0.15
    assert quality.accuracy == metrics.accuracy_score(test.y, predicted)
    chances = rules.predict_proba(test)[:, 1]
    assert quality.rare.average_precision == metrics.average_precision_score(test.y, chances)
    assert ifthen.RuleSet.parse(str(rules)).predict(test).tolist() == predicted.tolist()
    assert ifthen.learn(train, "y", rebalance=False, estimate=False).predict(test).mean() < 0.01


def test_rules_that_vote_flag_a_rare_class():
    train, test = fraud(0), fraud(1)
    with pytest.warns(Remark, match="flag it from a probability"):
        rules = ifthen.learn(train, "y", ifthen.LCSClassifier(iterations=20_000), test=test)
    predicted, own = rules.predict(test), rules.record.held_out.classes[1]
    assert own.recall == metrics.recall_score(test.y, predicted) > 0.3
    assert own.precision == metrics.precision_score(test.y, predicted) > 0.15
    assert ifthen.RuleSet.parse(str(rules)).predict(test).tolist() == predicted.tolist()


def test_graded_votes_get_the_best_cutoff_without_a_refit(monkeypatch):
    voting = ifthen.RuleSet.parse(
        "predict class y: false, true combine vote if a > 0.9 then false (70%) weight 3 "
        "if a > 0.7 then false (90%) if b > 0.5 then false (97%) weight 2 else false (99%)"
    )
    fits, train = [], fraud(0)
    monkeypatch.setattr(rare, "fitted", lambda *_, **given: fits.append(given) or voting.model)
    with pytest.warns(Remark, match="so these flag it from a probability"):
        rules = ifthen.learn(train, "y", estimate=False)
    chances = voting.predict_proba(train)[:, 1]
    best = max(metrics.f1_score(train.y, chances >= level) for level in set(chances))
    assert metrics.f1_score(train.y, rules.predict(train)) == best
    assert fits == [{}]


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
    ages = {"income": [90, 90], "home": ["rent"] * 2, "age": [code, None], "noise": [0, 0]}
    as_code, as_gap = rules.predict_proba(ages).tolist()
    assert as_code == as_gap
    assert "age" in rules.record.importances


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


def rents(seed=0, n_rows=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"area": random.uniform(20, 120, n_rows), "zone": random.choice(["in", "out"], n_rows)}
    )
    rent = 500 + 400 * (frame.area > 70) + 300 * (frame.zone == "in")
    return frame.assign(rent=rent + random.normal(0, 50, n_rows))


def learn_rent(frame, iterations=20_000, **options):
    return ifthen.learn(frame, "rent", ifthen.LCSRegressor(iterations=iterations), **options)


def test_the_errors_of_a_number_are_scikit_learns():
    train, test = rents(0), rents(1)
    rules = learn_rent(train, test=test)
    quality, predicted = rules.record.held_out, rules.predict(test)
    mean = np.full(len(test), train.rent.mean())
    assert (quality.rmse, quality.mae, quality.r2, quality.baseline, quality.baseline_mae) == (
        pytest.approx(metrics.root_mean_squared_error(test.rent, predicted)),
        pytest.approx(metrics.mean_absolute_error(test.rent, predicted)),
        pytest.approx(metrics.r2_score(test.rent, predicted)),
        pytest.approx(metrics.root_mean_squared_error(test.rent, mean)),
        pytest.approx(metrics.mean_absolute_error(test.rent, mean)),
    )
    assert quality.against_baseline == "better"


def quality_of_errors(errors, baseline_errors=None, repeats=1, groups=None):
    baseline_errors = errors if baseline_errors is None else baseline_errors
    parts = [Residuals(np.arange(len(errors)), errors, baseline_errors)] * repeats
    return number_quality_of(parts, -baseline_errors, "", groups)


def test_the_interval_of_rmse_is_chi_squared_and_widens_for_outliers():
    random = np.random.default_rng(0)
    even = random.uniform(-1, 1, 50)
    expected = np.sqrt((even**2).sum() / chi2.ppf([0.975, 0.025], 50))
    assert quality_of_errors(even).interval == pytest.approx(expected)
    spiky = random.laplace(size=2000)
    resampled = bootstrap([spiky**2], np.mean, n_resamples=2000, random_state=0)
    expected = np.sqrt(resampled.confidence_interval)
    assert quality_of_errors(spiky).interval == pytest.approx(expected, rel=0.01)


def test_copies_of_an_error_are_no_new_evidence():
    errors = np.random.default_rng(0).laplace(size=40)
    once = pytest.approx(quality_of_errors(errors).interval)
    assert quality_of_errors(errors, repeats=5).interval == once
    assert quality_of_errors(errors.repeat(5), groups=np.arange(40).repeat(5)).interval == once


@pytest.mark.parametrize(("scale", "verdict"), [(0.5, "better"), (1, "unclear"), (2, "worse")])
def test_the_verdict_on_a_number(scale, verdict):
    errors, baseline_errors = np.random.default_rng(0).normal(size=(2, 200))
    assert quality_of_errors(scale * errors, baseline_errors).against_baseline == verdict


def test_one_row_proves_nothing():
    quality = quality_of_errors(np.zeros(1), np.ones(1))
    assert (quality.rmse, quality.r2, quality.against_baseline) == (0, None, "unclear")


@pytest.mark.parametrize(("n_rows", "n_folds"), [(100, 5), (20_000, 5), (20_001, 3)])
def test_a_slow_learner_gets_few_folds(n_rows, n_folds):
    assert len(shuffled_folds(np.zeros(n_rows, int), 0, is_slow=True).splits) == n_folds


def test_a_number_is_estimated_alike_on_threads():
    threaded, serial = (learn_rent(rents(), 5000, n_jobs=n_jobs) for n_jobs in (4, 1))
    assert threaded == serial
    assert (serial.record.held_out.method, serial.record.held_out.rows) == ("5 folds", 300)
    assert serial.record.held_out.r2 > 0.7


def test_time_exposes_drift_in_a_number():
    frame = rents().assign(day=np.arange(300))
    frame["rent"] = frame.rent.where(frame.day < 150, 1700 - frame.rent)
    assert learn_rent(frame, 5000, time="day").record.held_out.r2 < 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.assign(tax=np.log(f.rent)), "Column 'tax' alone"),
        (lambda f: f.assign(band=(f.rent // 50).astype(str) + "k"), "Column 'band' alone"),
        (lambda f: f.assign(rent=f.rent.mask(f.index < 9, -999)), "In 'rent', -999 is common"),
        (lambda f: f.assign(rent=f.rent.mask(f.index < 9)), "Skipped 9 rows"),
    ],
)
def test_remarks_on_a_number(change, message):
    with pytest.warns(Remark, match=message):
        learn_rent(change(rents()), 2000, estimate=False)


def test_repeats_of_a_number_are_named_and_kept_together():
    frame = rents(n_rows=100).assign(floor=np.random.default_rng(1).random(100))
    frame = frame.loc[frame.index.repeat(3)]
    with pytest.warns(Remark, match="200 rows of 300 repeat"):
        learn_rent(frame, 2000)
    assert "identical rows" in learn_rent(frame, 2000, group_repeats=True).record.held_out.method


@pytest.mark.parametrize(
    ("rent", "message"),
    [
        (7.5, "Every row has 'rent' = 7.5"),
        (np.nan, "No row has a value"),
        (np.inf, "too large to predict"),
        ("low", "holds categories"),
        (pd.Timestamp("2024-01-01"), "holds dates"),
    ],
)
def test_a_target_that_is_no_number_is_named(rent, message):
    with pytest.raises(IfthenError, match=message):
        learn_rent(rents().assign(rent=rent))


@pytest.mark.parametrize("rent", [np.linspace(0, 1, 2000), np.arange(2000)])
def test_a_classifier_points_to_a_regressor(rent):
    with pytest.raises(
        IfthenError, match=r"continuous.* ScoredRulesRegressor\(\) predicts a number"
    ):
        ifthen.learn(rents(n_rows=2000).assign(rent=rent), "rent", task="class")

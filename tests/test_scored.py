"""Scored rules, as their users meet them."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import ifthen
from ifthen import IfthenError, Remark, RuleSet, ScoredRulesClassifier, ScoredRulesRegressor


def applicants(n_rows, seed=0, base=-1.0):
    """Rows, with the chance of default that a known scorecard gives each."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "late": random.integers(0, 6, n_rows),
            "income": random.integers(10, 100, n_rows),
            "home": random.choice(["rent", "own", "family", "other"], n_rows),
            "insured": random.random(n_rows) < 0.7,
            "noise": random.normal(size=n_rows),
        }
    )
    points = 2 * (X.late > 3) + 1.5 * ((X.home == "rent") & (X.income <= 40)) - X.insured
    chance = expit(base + points)
    return X, np.where(random.random(n_rows) < chance, "default", "repay"), chance


def test_a_planted_scorecard_is_recovered_in_reading_order():
    X, y, _ = applicants(20_000)
    model = ScoredRulesClassifier().fit(X, y)
    table = model.rules_.to_frame()
    assert table["if"].tolist() == [
        "late > 3",
        "home = rent and income <= 40",
        "insured = true",
        "base",
    ]
    points = [rule.outcome["default"] for rule in (*model.rules_, model.rules_.default)]
    assert points == pytest.approx([2, 1.5, -1, -1], abs=0.11)
    assert points[:3] == [round(each, 1) for each in points[:3]]
    assert "1 / (1 + exp(-total))" in str(model.rules_)
    assert model.feature_importances_.sum() == pytest.approx(1, abs=1e-5)
    assert (model.feature_importances_.argmax(), model.feature_importances_[4]) == (0, 0)


@pytest.mark.parametrize("base", [-1, -5.5])
def test_probabilities_hold_at_the_true_rate(base):
    X, y, _ = applicants(30_000, base=base)
    model = ScoredRulesClassifier().fit(X, y)
    assert model.predict_proba(X)[:, 0].mean() == pytest.approx((y == "default").mean(), rel=0.01)
    X, _, chance = applicants(5000, 1, base)
    assert np.abs(model.predict_proba(X)[:, 0] - chance).mean() < 0.25 * chance.mean()


def test_explain_lists_the_points_that_a_row_collected():
    X, y, _ = applicants(3000)
    rules = ScoredRulesClassifier().fit(X, y).rules_
    explained = rules.explain(X)
    assert set(explained.prediction) == {"default", "repay"}
    np.testing.assert_allclose(expit(explained.shares.map(sum)), rules.predict_proba(X)[:, 0])
    assert explained.because[X.late > 3].str.startswith("late > 3 (default: +").all()


def test_a_number_gets_points_in_its_own_units():
    X, _, _ = applicants(4000)
    y = (
        250_000
        + 80_000 * (X.late > 3)
        - 30_000 * (X.home == "own")
        + 9000 * X.noise.iloc[::-1].to_numpy()
    )
    rules = ScoredRulesRegressor().fit(X, y).rules_
    assert [rule.text for rule in rules] == ["if late > 3 then +80000", "if home = own then -30000"]
    assert rules.predict(X).mean() == pytest.approx(y.mean(), abs=1000)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e90])
def test_a_number_of_any_size_or_none(scale):
    x = np.arange(200)
    assert ScoredRulesRegressor().fit({"x": x}, scale * (7 + (x > 49))).predict(
        {"x": [0, 99]}
    ) == pytest.approx([7 * scale, 8 * scale], abs=0, rel=1e-3)
    assert ScoredRulesRegressor().fit({"x": x}, x * 0 + 0.3 * scale).predict(
        {"x": [0]}
    ) == pytest.approx(0.3 * scale, abs=0, rel=1e-9)


def test_one_rule_may_score_several_classes():
    X = pd.DataFrame(list(itertools.product([False, True], repeat=3)) * 40, columns=list("abc"))
    y = 4 * X.a + 2 * X.b + X.c
    model = ScoredRulesClassifier().fit(X, y)
    assert model.score(X, y) == 1
    # A rule for each class would take 21 conditions, with the base for the eighth.
    assert model.rules_.n_conditions <= 9


@pytest.mark.parametrize("values", [[False, True], [0.5, 2.5], ["left", "right"]])
def test_xor_among_fifty_columns(values):
    bits = np.random.default_rng(0).integers(0, 2, (1400, 50))
    X, y = pd.DataFrame(np.array(values)[bits]), bits[:, 7] ^ bits[:, 31]
    model = ScoredRulesClassifier().fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) == 1
    assert np.flatnonzero(model.feature_importances_).tolist() == [7, 31]


def test_xor_beside_a_plain_effect():
    random = np.random.default_rng(0)
    X = random.random((3000, 60))
    y = random.random(3000) < expit(3 * ((X[:, 4] > 0.5) ^ (X[:, 9] > 0.5)) - 3 * (X[:, 0] > 0.5))
    assert set(np.argsort(ScoredRulesClassifier().fit(X, y).feature_importances_)[-3:]) == {0, 4, 9}


NOISE = {
    "two classes": lambda random, n: random.integers(0, 2, n),
    "eight classes": lambda random, n: random.integers(0, 8, n),
    "a rare class": lambda random, n: random.permutation(n) < 12,
    "a number": lambda random, n: random.normal(size=n),
    "a skewed number": lambda random, n: random.lognormal(size=n),
}


@pytest.mark.parametrize("kind", NOISE)
@pytest.mark.parametrize("limit", [None, 20])
def test_noise_gets_no_rules(kind, limit):
    random, learner = (
        np.random.default_rng(0),
        ScoredRulesRegressor if "number" in kind else ScoredRulesClassifier,
    )
    X = np.c_[random.random((400, 20)), random.integers(0, 3, (400, 100))]
    sizes = [
        len(learner(max_conditions=limit).fit(X, NOISE[kind](random, 400)).rules_)
        for _ in range(15)
    ]
    assert sizes.count(0) >= 12


def test_neither_class_weights_nor_rare_large_numbers_make_rules_of_noise():
    random = np.random.default_rng(0)
    X, targets = random.random((2000, 20)), random.random((10, 2000)) < 0.015
    balanced = [
        len(ScoredRulesClassifier(class_weight="balanced").fit(X, y).rules_) for y in targets
    ]
    amounts = [len(ScoredRulesRegressor().fit(X, 1000.0 * y).rules_) for y in targets]
    assert min(balanced.count(0), amounts.count(0)) >= 8


def test_a_generous_limit_is_not_filled_with_noise():
    random = np.random.default_rng(0)
    X = random.random((2000, 20))
    y = random.random(2000) < 0.1 + 0.7 * (X[:, 0] > 0.5)
    assert ScoredRulesClassifier(max_conditions=100).fit(X, y).rules_.n_conditions <= 4


def test_a_generous_limit_is_used_where_weak_rules_help():
    X, y = make_blobs(3300, 12, centers=10, cluster_std=6, random_state=0)
    usual, generous = (
        ScoredRulesClassifier(max_conditions=n).fit(X[:300], y[:300]) for n in (None, 100)
    )
    assert usual.rules_.n_conditions < generous.rules_.n_conditions
    assert usual.score(X[300:], y[300:]) < generous.score(X[300:], y[300:])


@pytest.mark.parametrize("n_rows", [10, 16, 20])
@pytest.mark.parametrize("limit", [None, 1, 5])
def test_a_tiny_clean_table_gets_its_one_rule(n_rows, limit):
    x = np.arange(n_rows)
    rules = ScoredRulesClassifier(max_conditions=limit).fit({"x": x}, x >= n_rows / 2).rules_
    assert rules.to_frame()["if"].tolist() == [f"x > {n_rows // 2 - 1}", "base"]


@pytest.mark.parametrize("outlier", [100, 1e4])
def test_an_outlier_neither_gets_a_rule_nor_shrinks_the_others(outlier):
    random = np.random.default_rng(0)
    X = random.integers(0, 10, (2000, 5))
    y = np.r_[outlier, (10 * (X[:, 0] > 6) + 5 * (X[:, 1] > 7) + random.normal(size=2000))[1:]]
    model = ScoredRulesRegressor().fit(X, y)
    assert [rule.outcome["number"] for rule in model.rules_] == pytest.approx([10, 5], abs=0.3)
    assert model.predict(X).mean() == pytest.approx(y.mean(), abs=0.06)


def test_many_rows_keep_a_faint_rule():
    random = np.random.default_rng(0)
    X = random.integers(0, 2, (300_000, 3))
    rules = ScoredRulesClassifier().fit(X, random.random(300_000) < 0.49 + 0.01 * X[:, 0]).rules_
    assert rules[0].conditions[0].column == "x0"


def test_a_long_class_name_does_not_split_its_points(run):
    names = ["Chinstrap penguin (Pygoscelis antarctica)", "Gentoo penguin (Pygoscelis papua) x"]
    for padding in range(0, 12, 2):
        y = np.repeat([names[0] + "s" * padding, names[1]], [40, 60])
        pd.DataFrame({"x": np.arange(100) // 10, "y": y}).to_csv("birds.csv", index=False)
        printed = run("learn", "birds.csv", "-t", "y", "--no-estimate", "-o", "m.json").out
        assert f"{max(ifthen.load('m.json')[0].outcome.values()):+g}" in printed


def test_one_real_rule_does_not_let_the_noise_in():
    random = np.random.default_rng(0)
    X = random.random((1600, 500))
    rules = ScoredRulesClassifier().fit(X, random.random(1600) < 0.2 + 0.6 * (X[:, 0] > 0.5)).rules_
    assert 1 <= rules.n_conditions <= 4


@pytest.mark.parametrize("learner", [ScoredRulesClassifier, ScoredRulesRegressor])
def test_each_limit_is_kept_and_used(learner, messy):
    X, y = messy(0, gaps=0.05, n_rows=3000)
    models = [learner(max_conditions=most).fit(X, y) for most in (0, 1, 3, 8, 21)]
    for model in models:
        assert model.max_conditions - 2 <= model.rules_.n_conditions <= model.max_conditions
    scores = [model.score(*messy(1, gaps=0.05, n_rows=3000)) for model in models]
    assert scores == sorted(scores)


def test_a_small_limit_is_not_the_start_of_a_large_model():
    """`proxy` is the best single test, but is needless beside the two that it stands for."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((4000, 2)) < 0.5, columns=["a", "b"])
    X["proxy"] = np.where(random.random(4000) < 0.5, X.a & X.b, X.a | X.b)
    y = 1.0 * X.a + X.b + random.normal(0, 0.3, 4000) + 0.1 * X.proxy
    used = [
        set(ScoredRulesRegressor(max_conditions=n).fit(X, y).rules_.record.importances)
        for n in (1, 2)
    ]
    assert used == [{"proxy"}, {"a", "b"}]


def test_less_penalty_gives_more_rules(messy):
    X, y = messy(0, n_rows=500)
    sizes = [ScoredRulesClassifier(penalty=p).fit(X, y).rules_.n_conditions for p in (5, 1, 0.2)]
    assert sizes[0] < sizes[1] < sizes[2]


def test_rules_take_their_plainer_form():
    X = {"colour": list("rgbk") * 100, "x": np.arange(400) % 7, "note": [1, None, 2, 3, 4] * 80}
    y = 5.0 * (np.array(X["colour"]) != "k") + 3 * (X["x"] <= 5) + 1 * pd.notna(X["note"])
    assert [rule.text for rule in ScoredRulesRegressor().fit(X, y).rules_] == [
        "if colour = k then -5",
        "if x > 5 then -3",
        "if note is missing then -1",
    ]


def test_categories_that_act_alike_share_a_rule():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {"job": random.choice(list("abcdefghij"), 3000), "old": random.random(3000) < 0.5}
    )
    rules = ScoredRulesClassifier().fit(X, X.job.isin(["c", "f", "h"]) & X.old).rules_
    assert rules[0].text.startswith("if job in {c, f, h} and old = true then")


def test_a_cut_between_coarse_bins_is_exact():
    x = np.random.default_rng(0).permutation(50_000)
    model = ScoredRulesClassifier().fit({"x": x}, (x > 7_777) & (x <= 21_900))
    assert model.predict({"x": [7_777, 7_778, 21_900, 21_901]}).tolist() == [0, 1, 1, 0]


def test_threads_change_nothing():
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (4000, 12))
    y = (X[:, :5] @ [1, 2, 3, 5, 7] + random.integers(0, 2, 4000)) // 4
    found = []
    for n_threads in (1, 2):
        with threadpool_limits(n_threads):
            found.append(ScoredRulesClassifier(max_conditions=60).fit(X, y).rules_)
    assert found[0] == found[1]


def test_a_cut_off_is_on_a_classs_lead():
    text = "predict class: a, b, c link softmax cut-off c: -1 base a: 5, c: 3 if x > 0 then c: 1"
    assert RuleSet.parse(text).predict({"x": [0, 1]}).tolist() == ["a", "c"]


@pytest.mark.parametrize("positive", [None, "default"])
def test_a_rare_class_gets_a_cut_off_and_keeps_its_probabilities(positive):
    X, y, _ = applicants(6000, base=-4)
    with pytest.warns(Remark, match="flag it from a probability of about"):
        rules = ifthen.learn(X.assign(y=y), "y", positive=positive, estimate=False)
    plain = ScoredRulesClassifier().fit(X, y)
    assert rules.predict_proba(X).tolist() == plain.predict_proba(X).tolist()
    assert (rules.predict(X) == "default").sum() > (plain.predict(X) == "default").sum() == 0


def test_the_command_line_picks_the_task(run):
    X, y, chance = applicants(600)
    X.assign(y=y).to_csv("classes.csv", index=False)
    X.assign(y=chance).to_csv("numbers.csv", index=False)
    classes = run("learn", "classes.csv", "-t", "y", "--set", "max_conditions=2").out
    assert "2 rules with 2 conditions" in classes
    assert (
        classes.index("base default: ")
        < classes.index("if late > 3 then default: +")
        < classes.index("exp(-total)")
    )
    assert "Predicting y as a number" in run("learn", "numbers.csv", "-t", "y").out
    assert (
        "Predicting late as a number"
        in run("learn", "classes.csv", "-t", "late", "--task", "number").out
    )


def test_the_command_line_keeps_the_smallest_good_model_on_the_curve(run):
    X, _, chance = applicants(600)
    X.assign(y=chance).to_csv("numbers.csv", index=False)
    arguments = ["learn", "numbers.csv", "-t", "y", "--curve"]
    lines = run(*arguments, "-o", "m.json").out.partition("Max conditions")[2].splitlines()[1:]
    assert [line.split()[0] for line in lines[:3]] == ["1", "2", "4"]
    (kept,) = (line for line in lines if "kept" in line)
    assert int(kept.split()[1]) == ifthen.load("m.json").n_conditions > 2
    assert [
        row["max_conditions"] for row in json.loads(run(*arguments, "--json").out)["curve"][:3]
    ] == [1, 2, 4]
    assert "takes scored rules" in run(*arguments, "--with", "lcs").err
    assert "itself" in run(*arguments, "--set", "max_conditions=3").err


def test_learn_picks_the_task():
    X, _, chance = applicants(300)
    assert (
        ifthen.learn(X.assign(y=chance), "y", estimate=False).record.learner
        == "ScoredRulesRegressor"
    )
    assert ifthen.learn(X, "late", task="number", estimate=False).model.task == "number"
    with pytest.raises(IfthenError, match="does not predict a number"):
        ifthen.learn(X, "late", ifthen.RipperClassifier(), task="number")


def test_the_size_curve():
    X, y, chance = applicants(1500)
    curve = ifthen.size_curve(X.assign(y=y), "y", rebalance=False)
    table = curve.to_frame()
    assert list(curve)[:3] == [1, 2, 4]
    assert (table.conditions <= table.index).all()
    assert ((table.low < table.accuracy) & (table.accuracy < table.high)).all()
    assert str(curve[4]) == str(
        ScoredRulesClassifier(max_conditions=4).fit(X, pd.Series(y, name="y")).rules_
    )
    assert curve.smallest_good().n_conditions <= 4
    with pytest.raises(KeyError, match="has the sizes"):
        curve[3]
    X_rare, y_rare, _ = applicants(4000, base=-4)
    assert len(ifthen.size_curve(X_rare.assign(y=y_rare), "y", sizes=[0, 3]).smallest_good()) > 0
    errors = ifthen.size_curve(X.assign(y=chance), "y", sizes=[4, 1]).to_frame().rmse
    assert errors[1] > 2 * errors[4]
    with pytest.raises(IfthenError, match="Each size must be"):
        ifthen.size_curve(X.assign(y=y), "y", sizes=[-1])

"""CN2 against exhaustive search, and 1R against worked examples."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy, power_divergence

from ifthen import CN2Classifier, OneRClassifier


def every_test(X, not_equal=True):
    for _, column in X.items():
        yield column.isna().to_numpy()
        for value in column.dropna().unique():
            if column.dtype.kind == "f":
                yield from ((column <= value).to_numpy(), (column > value).to_numpy())
            else:
                yield (column == value).to_numpy()
                if not_equal:
                    yield ((column != value) & column.notna()).to_numpy()


def quality(counts, totals, heuristic):
    positive, prior = counts.max(), totals[counts.argmax()] / totals.sum()
    return {
        "entropy": -entropy(counts, base=2),
        "laplace": (positive + 1) / (counts.sum() + len(totals)),
        "m-estimate": (positive + 22 * prior) / (counts.sum() + 22),
        "wracc": counts.sum() / totals.sum() * (positive / counts.sum() - prior),
    }[heuristic]


def p_value(counts, totals):
    return power_divergence(counts, counts.sum() * totals / totals.sum(), lambda_=0).pvalue


@pytest.mark.parametrize("heuristic", ["entropy", "laplace", "m-estimate", "wracc"])
@pytest.mark.parametrize(("seed", "alpha", "not_equal"), [(0, 1, 1), (1, 0.03, 1), (2, 1, 0)])
def test_each_rule_is_the_best_for_the_rows_left(heuristic, seed, alpha, not_equal, messy):
    X, y = messy(seed, gaps=0)
    settings = {"heuristic": heuristic, "alpha": alpha, "not_equal": not_equal}
    rules = CN2Classifier(max_rule_length=1, **settings).fit(X, y).rules_
    deciding = np.array([fired[0] or 1000 for fired in rules.explain(X).rules])
    for number, rule in enumerate(rules[:4], 1):
        left = deciding >= number
        totals = np.bincount(y[left], minlength=3)
        covers = (np.bincount(y[left & t], minlength=3) for t in every_test(X, not_equal))
        allowed = [c for c in covers if c.any() and (alpha == 1 or p_value(c, totals) <= alpha)]
        best = max(quality(counts, totals, heuristic) for counts in allowed)
        assert quality(np.array(rule.statistics.sums), totals, heuristic) == pytest.approx(best)
    assert len(rules) > 1


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_beam_finds_the_best_pair(seed, messy):
    X, y = messy(seed, gaps=0.1)
    X, totals = X.select_dtypes(exclude="float"), np.bincount(y)
    rule = CN2Classifier(max_rule_length=2, beam_width=100).fit(X, y).rules_[0]
    pairs = itertools.combinations_with_replacement(every_test(X), 2)
    covers = [np.bincount(y[a & b], minlength=3) for a, b in pairs]
    best = max(quality(counts, totals, "m-estimate") for counts in covers if counts.any())
    assert quality(np.array(rule.statistics.sums), totals, "m-estimate") == pytest.approx(best)


def test_the_beam_sees_past_a_tempting_first_test():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((2000, 2)) < 0.5, columns=["a", "b"])
    y = np.where(X.a & X.b, 1, random.choice([0, 2], 2000))
    X["lure"] = (y == 1) & (random.random(2000) < 0.3)
    first = [CN2Classifier(beam_width=w, max_rule_length=2).fit(X, y).rules_[0] for w in (1, 5)]
    assert {test.column for test in first[1].conditions} == {"a", "b"}
    assert first[0].statistics.covered <= first[1].statistics.covered


def test_unordered_rules_add_up_their_class_counts(messy):
    X, y = messy(0, gaps=0.1, n_rows=400)
    rules = CN2Classifier(ordered=False).fit(X, y).rules_
    smoothed = np.array([rule.statistics.sums for rule in rules]) + 2 / 3
    fired, found = rules.explain(X).rules, rules.predict_proba(X)
    assert max(map(len, fired)) > 2
    for numbers, chances in zip(fired, found, strict=True):
        if numbers[0]:
            sums = smoothed[np.array(numbers) - 1].sum(axis=0)
            assert chances == pytest.approx(sums / sums.sum(), abs=2e-3)
    assert len(CN2Classifier(ordered=False, max_rules=4).fit(X, y).rules_) == 4


@pytest.mark.parametrize("ordered", [True, False])
def test_not_equal_tests_can_be_switched_off(ordered):
    X = {"colour": ["red", "green", "blue", "grey"] * 30}
    y = [1, 1, 1, 0] * 30
    assert "colour != grey" in str(CN2Classifier(ordered=ordered).fit(X, y).rules_)
    plain = CN2Classifier(ordered=ordered, not_equal=False).fit(X, y)
    assert "!=" not in str(plain.rules_)
    assert plain.score(X, y) == 1


@pytest.mark.parametrize("ordered", [True, False])
def test_a_cut_between_coarse_bins_is_refined(ordered):
    x = np.random.default_rng(0).permutation(20_000)
    model = CN2Classifier(ordered=ordered).fit({"x": x}, (x > 7_777) & (x <= 7_900))
    assert model.predict({"x": [7_777, 7_778, 7_900, 7_901]}).tolist() == [0, 1, 1, 0]


def test_a_rule_covers_enough_of_its_class(messy):
    rules = CN2Classifier(min_rows=12, heuristic="entropy").fit(*messy(0, n_rows=400)).rules_
    assert min(max(rule.statistics.sums) for rule in rules) == 12


def rules_of(model):
    return model.rules_.to_frame()[["if", "then"]].to_numpy().tolist()[:-1]


def test_one_r_on_the_weather(weather):
    X, y = weather
    assert rules_of(OneRClassifier().fit(X, y)) == [
        ["outlook = overcast", "yes"],
        ["outlook = rainy", "yes"],
        ["outlook = sunny", "no"],
    ]
    assert rules_of(OneRClassifier(min_bucket=3).fit(X, y)) == [
        ["humidity <= 82", "yes"],
        ["82 < humidity <= 95", "no"],
        ["humidity > 95", "yes"],
    ]


def test_one_r_puts_every_number_in_one_interval_and_gaps_in_their_own():
    x = np.r_[np.arange(12, 91), [np.nan] * 5]
    y = np.where(np.isnan(x), "gap", np.where((x > 30) & (x <= 60), "in", "out"))
    for limit in (None, 1):
        model = OneRClassifier(max_rule_length=limit).fit({"x": x}, y)
        found = model.predict({"x": [5, 12, 30, 31, 60, 61, 90, 400, None]})
        assert found.tolist() == ["out"] * 3 + ["in"] * 2 + ["out"] * 3 + ["gap"]


@pytest.mark.parametrize("seed", range(6))
def test_one_r_picks_the_column_with_fewest_errors(seed, messy):
    X, y = messy(seed, gaps=0.2)
    X = X.select_dtypes(exclude="float")
    best = max(pd.crosstab(X[name].fillna("?"), y).max(axis=1).sum() for name in X)
    assert (OneRClassifier().fit(X, y).predict(X) == y).sum() == best


@pytest.mark.parametrize("ordered", [True, False])
def test_rules_grow_with_a_large_table_but_a_rare_class_gets_one(ordered):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.random(12_000)})
    y = np.where(X.x.rank() <= 3, 2, random.random(12_000) < X.x)
    model = CN2Classifier(ordered=ordered).fit(X, y)
    assert min(rule.statistics.covered for rule in model.rules_.model.rules[:-1]) >= 3
    common = model.rules_.to_frame().query("then != 2")[:-1]
    assert common.correct.min() >= 6
    assert (model.predict(X[y == 2]) == 2).all()


def test_the_least_rows_of_a_small_table_are_one():
    random = np.random.default_rng(0)
    X, y = random.integers(9, size=(9_000, 2)), random.integers(2, size=9_000)
    X[0], y[0] = 9, 0
    assert str(CN2Classifier().fit(X, y).rules_) == str(CN2Classifier(min_rows=1).fit(X, y).rules_)

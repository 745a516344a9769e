"""CBA and MMAC, against a slow reference and worked examples."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from ifthen import CBAClassifier, MMACClassifier
from ifthen.learners.association.discretising import entropy_cuts


def slow_cba(X, y, least, weights):
    """Each kept rule, and whether another has the same rank."""
    rows = [frozenset(row.items()) for _, row in X.iterrows()]
    right, covered, n_rows = Counter(), Counter(), Counter()
    for row, label, weight in zip(rows, y, weights, strict=True):
        for items in (frozenset(c) for size in (1, 2, 3, 4) for c in combinations(row, size)):
            right[items, label] += weight
            covered[items] += weight
            n_rows[items, label] += 1
    ranks = {
        (a, c): (-n / covered[a], -n, len(a))
        for (a, c), n in right.items()
        if n_rows[a, c] >= least
    }
    left, kept, n_right = set(range(len(y))), [], [majority(y, weights, range(len(y)))]
    so_far = 0
    for (items, label), rank in sorted(ranks.items(), key=lambda pair: pair[1]):
        taken = {at for at in left if items <= rows[at]}
        if -rank[0] >= 0.5 and any(y[at] == label for at in taken):
            left, so_far = left - taken, so_far + majority(y, weights, taken)
            kept.append((items, list(ranks.values()).count(rank) > 1))
            n_right.append(so_far + majority(y, weights, left))
    return kept[: n_right.index(max(n_right))]


def majority(y, weights, rows):
    return max(sum(weights[at] for at in rows if y[at] == label) for label in set(y))


@pytest.mark.parametrize("seed", range(6))
def test_cba_follows_the_reference(seed, messy):
    X, y = messy(seed)
    # Uneven weights leave no ties but those between rules with the same rows.
    X, weights = X[list("rstu")], 1 + np.random.default_rng(seed).integers(2**16, size=160) / 2**17
    expected = slow_cba(X, y, 8, list(map(Fraction, weights)))
    rules = CBAClassifier(min_support=0.05).fit(X, y, sample_weight=weights).rules_
    found = [{(test.column, test.values[0]) for test in rule.conditions} for rule in rules]
    assert len(found) == len(expected) > 3
    assert all(
        own == items or is_tied for own, (items, is_tied) in zip(found, expected, strict=True)
    )


def test_cba_on_the_weather(weather):
    X, y = weather
    rules = CBAClassifier().fit(X[["outlook", "windy"]], y).rules_
    assert rules[0].text == "if outlook = overcast then yes (83.3%)"
    assert (rules.predict(X) == y).sum() == 12


def test_a_limit_on_candidates_keeps_whole_levels():
    X = pd.DataFrame(np.random.default_rng(0).random((400, 3)) < 0.5)
    y = X[0] ^ X[1]
    assert CBAClassifier(max_rule_length=2, max_candidates=36).fit(X, y).score(X, y) == 1
    assert max(rule.n_conditions for rule in CBAClassifier(max_candidates=20).fit(X, y).rules_) == 1


def test_the_cuts_that_are_known_for_iris():
    X, y = load_iris(return_X_y=True)
    cuts = [
        entropy_cuts(column, [y], np.ones(150)).mean(axis=1).round(2).tolist() for column in X.T
    ]
    assert cuts == [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]]


def test_mmac_learns_again_from_what_is_left_and_ranks_the_labels():
    X = {"shop": ["deli"] * 40, "day": ["mon"] * 20 + ["sat"] * 20}
    y = [["bread"]] * 20 + [["bread", "wine"]] * 15 + [["bread", "wine", "cake"]] * 5
    model = MMACClassifier().fit(X, y)
    rows = {"shop": ["deli"] * 2, "day": ["mon", "sat"]}
    assert model.rules_.explain(rows).prediction.tolist() == [("bread",), ("bread", "wine")]
    ranked = model.classes_[np.argsort(-model.predict_proba(rows)[1])]
    assert ranked.tolist() == ["bread", "wine", "cake"]


def test_mmac_cuts_a_number_for_every_label():
    x = np.arange(1000) / 1000
    Y = np.column_stack([x > 0.5, x > 0.8, x < 0.2])
    assert MMACClassifier().fit({"x": x}, Y).score({"x": x}, Y) == 1

"""Explanations of one row and of many, and rules as features."""

import json
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from strategies import label_models, models, rows_for

import ifthen
from ifthen import IfthenError, RuleFeatures, RuleSet

LIST = """predict class decision: accept, refuse
if income <= 35 then refuse (90%)
if home = rent and age <= 40 then refuse (80%)
else accept (95%)"""
ANY_MODEL = st.one_of(models(), label_models())


def test_the_words():
    found = RuleSet.parse(LIST).explain_row({"income": 30, "home": "rent", "age": 38}, fixed="home")
    assert str(found).splitlines() == [
        "The prediction for decision is refuse (probability 90.0%).",
        "",
        "Why:",
        "  Rule 1 decides, because income is at most 35 (it is 30).",
        "",
        "It would be accept (probability 95.0%) if income were 36 instead of 30 and age were 41 "
        "instead of 38.",
        "  Rule 1 would no longer apply.",
        "  The default would apply.",
    ]


def test_the_nearest_rule_and_what_the_row_lacks():
    rules, row = RuleSet.parse(LIST), {"income": 90, "home": "rent", "age": 42}
    nearest = rules.explain_row(pd.Series(row)).alternative
    assert (nearest.rule, nearest.gained) == (2, {2: ("age is at most 40 (it is 42)",)})
    assert rules.explain_row(row | {"sex": "f"}, fixed=["Age", "sex"]).alternative.rule == 1
    assert rules.explain_row(row, fixed=["age", "income"]).alternative is None
    with pytest.raises(IfthenError, match="X has 2 rows"):
        rules.explain_row([row, row])


def test_no_fewer_changes_would_do():
    random = np.random.default_rng(0)
    grid = pd.DataFrame(product([0, 1], repeat=7), columns=list("abcdefg"))
    rules = (
        f"if {a} > 0 and {b} {random.choice(['>', '<='])} 0 then y: {random.normal():.2f}"
        for a, b in (random.choice(grid.columns, 2, replace=False) for _ in range(12))
    )
    card = RuleSet.parse(f"predict class: n, y link softmax base y: -0.9 {' '.join(rules)}")
    predicted, sizes = card.predict(grid), set()
    for at in range(0, len(grid), 5):
        least = (grid[predicted != predicted[at]] != grid.iloc[at]).sum(axis=1).min()
        assert len(card.explain_row(grid, at).alternative.changes) == least
        sizes.add(least)
    assert max(sizes) >= 3


@settings(max_examples=80)
@given(ANY_MODEL)
def test_making_the_changes_changes_the_prediction(model):
    rules, X = RuleSet(model), rows_for(model)[1]
    found, every = rules.explain_row(X, 0), rules.explain(X).prediction
    assert found.prediction == every[0] and str(found)
    if found.alternative is None:
        assert every.nunique() == 1
        return
    changed = X[:1].assign(**{each.column: [each.needed] for each in found.alternative.changes})
    assert rules.explain(changed).prediction[0] == found.alternative.prediction != every[0]


def test_many_rules_are_told_apart():
    X = pd.DataFrame(np.random.default_rng(0).random((300, 70)) < 0.02).add_prefix("x")
    card = RuleSet.parse("predict number base 0 " + " ".join(f"if {x} = true then 1" for x in X))
    expected = [(*(np.flatnonzero(row) + 1), 0) for row in X.to_numpy()]
    assert card.explain(X).rules.tolist() == expected


def test_the_command(run, loans):
    loans.replace("rent", "re\x1bnt").to_csv("loans.csv", index=False)
    Path("rules.txt").write_text(LIST.replace("= rent", "!= own"))
    at = np.flatnonzero((loans.home == "rent") & (loans.age <= 40) & (loans.income > 35))[0]
    out = run("explain", "rules.txt", "loans.csv", "--row", at + 1).out
    assert "Rule 2 decides" in out and "\x1b" not in out and "u001b" in out
    result = json.loads(run("explain", "rules.txt", "loans.csv", "--row", at + 1, "--json").out)
    assert (result["prediction"], result["alternative"]["prediction"]) == ("refuse", "accept")
    assert "400 rows, from 1" in run("explain", "rules.txt", "loans.csv", "--row", 0).err
    assert "--row" in run("explain", "rules.txt", "loans.csv").err


def test_features_are_the_rules_conditions(loans):
    twice = LIST.replace("else", "if income <= 35 then accept else")
    features = RuleFeatures(twice).set_output(transform="pandas").fit_transform(loans[::-1])
    expected = {
        "income <= 35": loans.income <= 35,
        "home = rent and age <= 40": (loans.home == "rent") & (loans.age <= 40),
    }
    pd.testing.assert_frame_equal(features, pd.DataFrame(expected, dtype="int8")[::-1])


def test_features_are_learned_in_a_pipeline(loans):
    X, learner = loans[["income", "age"]].to_numpy(), ifthen.RipperClassifier()
    pipeline = make_pipeline(RuleFeatures(learner), LogisticRegression()).fit(X, X[:, 0] <= 35)
    assert pipeline.score(X, X[:, 0] <= 35) == 1 and not hasattr(learner, "rules_")
    assert pipeline[0].get_feature_names_out(["pay", "age"]).tolist() == ["pay <= 35"]

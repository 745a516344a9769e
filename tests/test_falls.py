"""Intervals for each rule's precision, and the test of whether it has fallen."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact

from ifthen import RuleSet

LIST = RuleSet.parse("if x = 1 then yes if x = 2 then yes if x = 3 then yes else no")


def rows(*counts):
    """For x = 0, 1, ...: so many rows of yes, and so many of no."""
    cells = [(x, y) for x, (yes, no) in enumerate(counts) for y in ["yes"] * yes + ["no"] * no]
    return pd.DataFrame(cells, columns=["x", "y"])


BEFORE = rows((10, 90), (90, 10), (9, 1), (20, 20))
AFTER = rows((10, 90), (60, 40), (5, 5))


def test_only_a_fall_beyond_chance_is_flagged():
    table = LIST.measured_on(BEFORE, BEFORE.y).evaluate(AFTER, AFTER.y)
    assert table.fallen.tolist() == [True, False, False, False]
    wilson = binomtest(60, 100).proportion_ci(method="wilson")
    assert table.loc[1, ["precision_low", "precision_high"]].tolist() == pytest.approx(wilson)
    # Three rules have rows to be tested on.
    assert table.p_value[1] == pytest.approx(3 * fisher_exact([[60, 40], [90, 10]], "less").pvalue)
    assert table.p_value[2] == pytest.approx(2 * fisher_exact([[5, 5], [9, 1]], "less").pvalue)
    assert table.loc[3, ["precision_low", "p_value"]].isna().all()
    assert "fallen" not in LIST.evaluate(AFTER, AFTER.y)


def test_many_steady_rules_are_seldom_flagged():
    rules = RuleSet.parse(" ".join(f"if x = {at} then yes" for at in range(40)) + " else no")
    random, X = np.random.default_rng(0), pd.DataFrame({"x": np.repeat(np.arange(40), 100)})
    samples = np.where(random.random((20, 2, len(X))) < 0.7, "yes", "no")
    flagged = [rules.measured_on(X, old).evaluate(X, new).fallen.any() for old, new in samples]
    assert sum(flagged) <= 2


def test_negative_points_fall_when_their_class_gets_commoner():
    rules = RuleSet.parse(
        "predict class y: no, yes, maybe link softmax combine add base no: 0 if x = 0 then yes: -2"
    )
    rare, common = rows((5, 95)), rows((50, 50))
    assert rules.measured_on(rare, rare.y).evaluate(common, common.y).fallen[1]
    assert not rules.measured_on(common, common.y).evaluate(rare, rare.y).fallen[1]


def test_the_command_says_what_fell_and_since_when(run):
    LIST.measured_on(BEFORE, BEFORE.y).save("model.json")
    AFTER.to_csv("after.csv", index=False)
    printed = run("evaluate", "model.json", "after.csv", "-t", "y").out
    assert "50.2-69.1%" in printed and "flatters" in printed
    assert "Rule 1, for yes: from 90.0% to 60.0%." in printed
    again = run(
        "evaluate", "model.json", "after.csv", "-t", "y", "--reference", "after.csv", "--json"
    )
    first = json.loads(again.out)["rules"][0]
    assert (first["precision_before"], first["fallen"]) == (0.6, False)


def test_a_scorecard_s_interval_is_about_the_rate_that_it_shows(run):
    text = "predict class y: no, yes link softmax combine add base yes: 0 if x = 0 then yes: -2"
    RuleSet.parse(text).save("model.json")
    AFTER.to_csv("after.csv", index=False)
    assert "10.0% 5.5-17.4%" in " ".join(run("evaluate", "model.json", "after.csv").out.split())

"""Negative selection, and the anomaly task in the model and the commands."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import ifthen
from ifthen import IfthenError, NegativeSelectionDetector, Remark, RuleSet

WRITTEN = """
predict anomaly
cut-off anomaly: 0.8
if age < 20 and income > 90 then +0.7
if home = boat then +0.1
if age > 100 then +3
"""
PEOPLE = pd.DataFrame(
    {
        "age": [15, 15, 40, 120, 40],
        "income": [99, 99, 50, 10, 50],
        "home": ["boat", "own", "boat", "own", "own"],
    }
)


def people(n_rows, seed=0):
    """The young earn little. Nobody under 25 owns a home, and one income in twenty is unknown."""
    random = np.random.default_rng(seed)
    age = random.integers(16, 70, n_rows)
    income = (np.where(age < 25, 20, 100) * random.random(n_rows)).round(1)
    return pd.DataFrame(
        {
            "age": age,
            "income": np.where(random.random(n_rows) < 0.05, np.nan, income),
            "home": np.where(age < 25, "rent", random.choice(["rent", "own"], n_rows)),
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(random.integers(0, 999, n_rows), "D"),
        }
    )


def with_frauds(n_rows, marks=("fine", "fraud"), seed=0):
    """The last twenty rows are young and rich."""
    frame, is_fraud = people(n_rows, seed), np.arange(n_rows) >= n_rows - 20
    frame.loc[is_fraud, ["age", "income"]] = 19, 80.0
    return frame.assign(status=np.where(is_fraud, marks[1], marks[0]))


@pytest.fixture(scope="module")
def normal():
    return people(2000)


@pytest.fixture(scope="module")
def detector(normal):
    return NegativeSelectionDetector().fit(normal)


def test_written_detectors_add_up_exactly():
    rules = RuleSet.parse(WRITTEN)
    assert rules.anomaly_score(PEOPLE).tolist() == [0.8, 0.7, 0.1, 3, 0]
    assert rules.predict(PEOPLE).tolist() == [-1, 1, 1, -1, 1]
    explained = rules.explain(PEOPLE)
    assert explained.rules.tolist() == [(1, 2), (1,), (2,), (3,), ()]
    assert explained.because[0] == "age < 20 and income > 90 (+0.7); home = boat (+0.1)"
    assert explained.because[4] == "no rule fits"


@pytest.mark.parametrize(
    "y",
    [[1, 0, 0, 1, 0], [-1, 1, 1, -1, 1], [True, False, False, True, False]],
    ids=["flags", "signs", "booleans"],
)
def test_known_outliers_are_not_counted_as_normal(y):
    rules = RuleSet.parse(WRITTEN)
    table = rules.evaluate(PEOPLE, y)
    assert table.covered.tolist() == [2, 2, 1, 5]
    assert table.precision.tolist() == [0.5, 0.5, 1, 0.4]
    because = rules.measured_on(PEOPLE, y).explain(PEOPLE).because
    assert because[2] == "1 of 3 normal rows has home = boat (+0.1)"
    assert because[3] == "no normal row has age > 100 (+3)"
    assert "precision" not in rules.evaluate(PEOPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("predict anomaly if x > 1 then +1", "need a cut-off"),
        ("predict anomaly cut-off anomaly: 1 if x > 1 then odd", "one number"),
        ("predict anomaly cut-off anomaly: 1 combine first if x > 1 then 1 else 0", "add their"),
    ],
)
def test_mistakes_in_written_detectors_are_named(text, message):
    with pytest.raises(IfthenError, match=message):
        RuleSet.parse(text)


@pytest.mark.parametrize(
    "change",
    [
        {"age": 19, "income": 80.0},
        {"age": 19, "income": 10.0, "home": "own"},
        {"age": 200},
        {"income": -500.0},
        {"age": None},
        {"home": "castle"},
        {"joined": pd.Timestamp("1990-01-01")},
    ],
    ids=str,
)
def test_what_no_normal_row_has_raises_the_alarm(detector, change):
    usual = {"age": 45, "income": 50.0, "home": "rent", "joined": pd.Timestamp("2021-05-01")}
    rows = pd.DataFrame([usual, usual | {"income": None}, usual | change])
    assert detector.predict(rows).tolist() == [1, 1, -1]
    because = detector.rules_.explain(rows).because[2]
    assert because.startswith("no normal row has")
    assert any(name in because.partition(";")[0] for name in change)


def test_explanations_tell_the_truth_about_normal_rows(detector, normal):
    reasons = "; ".join(detector.rules_.explain(with_frauds(300, seed=1)).because)
    claims = set(re.findall(r"(no|[\d,]+)(?: of 2,000)? normal rows? ha\w+ ([^;]+) \(\+", reasons))
    assert len(claims) > 20
    for said, conditions in claims:
        rule = RuleSet.parse(f"if {conditions} then true else false")
        assert rule.predict(normal).sum() == (0 if said == "no" else int(said))


def test_a_negative_amount_and_a_count_that_was_always_0_raise_the_alarm():
    X = people(300).assign(errors=0)
    rows = X[:4].assign(age=45, income=[50, -1, 50, 50], errors=[0, 0, 1, 40])
    assert NegativeSelectionDetector().fit(X).predict(rows).tolist() == [1, -1, 1, -1]


def test_few_training_rows_raise_few_false_alarms():
    X = np.random.default_rng(0).normal(size=(3000, 12))
    detectors = (NegativeSelectionDetector().fit(X[at : at + 150]) for at in (0, 150, 300))
    assert np.mean([detector.predict(X[450:]) == -1 for detector in detectors]) < 0.025


def test_the_score_grades_a_tail():
    x = np.random.default_rng(0).normal(size=(3000, 1))
    scores = NegativeSelectionDetector().fit(x).score_samples([[0], [1.5], [2.3], [3.2]])
    assert (np.diff(scores) < 0).all()


@pytest.mark.parametrize("rate", [0, 0.01, 0.1])
def test_the_alarm_rate_holds_on_new_rows(normal, rate):
    detector = NegativeSelectionDetector(alarm_rate=rate).fit(normal)
    assert rate / 2 <= np.mean(detector.predict(normal) == -1) <= rate
    assert np.mean(detector.predict(people(5000, 1)) == -1) == pytest.approx(rate, abs=0.02)


@pytest.mark.parametrize("tolerance", [0, 0.02])
def test_no_detector_matches_more_than_is_tolerated(normal, tolerance):
    rules = NegativeSelectionDetector(tolerance=tolerance).fit(normal).rules_
    assert tolerance / 2 <= rules.evaluate(normal).coverage.drop(0).max() <= tolerance


@pytest.mark.parametrize(("most", "longest"), [(0, 1), (3, 1), (5, 2)])
def test_limits_hold(normal, most, longest):
    rules = NegativeSelectionDetector(max_rules=most, max_rule_length=longest).fit(normal).rules_
    assert len(rules) == most
    assert all(rule.n_conditions <= longest for rule in rules)


def test_what_is_printed_or_saved_is_the_model(detector, tmp_path):
    rows, text = with_frauds(300, seed=1).drop(columns="status"), str(detector.rules_)
    assert (
        RuleSet.parse(text).anomaly_score(rows).tolist() == (-detector.score_samples(rows)).tolist()
    )
    assert not re.search(r"\.\d{4}", text)
    detector.rules_.save(tmp_path / "model.json")
    assert ifthen.load(tmp_path / "model.json") == detector.rules_


def test_order_changes_nothing_and_the_seed_does():
    # Mirrored rows differ only in which column has which rank.
    half = np.random.default_rng(0).normal(size=(100, 2))
    X = pd.DataFrame(np.concatenate([half, half[:, ::-1]]), columns=["p", "q"])
    X["kind"] = np.tile(list("abbcc"), 40)
    texts = [
        str(NegativeSelectionDetector(random_state=seed).fit(table).rules_)
        for seed, table in ((0, X), (0, X.sample(frac=1, random_state=0).iloc[:, ::-1]), (1, X))
    ]
    assert texts[0] == texts[1] != texts[2]


def test_a_weight_counts_as_that_many_rows():
    X, weights = people(200), np.random.default_rng(0).integers(0, 4, 200)
    repeated = NegativeSelectionDetector().fit(X.loc[X.index.repeat(weights)])
    assert NegativeSelectionDetector().fit(X, sample_weight=weights).rules_ == repeated.rules_


@pytest.mark.parametrize(
    "X",
    [
        {"x": [3.0]},
        {"x": [5] * 30, "nothing": [None] * 30, "same": ["a"] * 30},
        {"x": [-np.inf, 0, 1, 2, np.inf] * 12},
        {"x": [-1.7e308, 0, 1e-300, 1.7e308] * 12},
        {"x": [1e17, 1e17 + 16, 1e17 + 32] * 12},
        {"day": np.array(["0001-01-02", "2020-01-01", "9999-12-30"] * 12, "datetime64[s]")},
    ],
)
def test_awkward_tables_are_normal_to_themselves(X):
    rules = NegativeSelectionDetector().fit(X).rules_
    assert set(RuleSet.parse(str(rules)).predict(X)) == {1}


def test_known_outliers_are_neither_an_input_nor_learned():
    frame = with_frauds(600)
    with pytest.warns(Remark, match="'fraud', is taken to mark"):
        rules = ifthen.learn(frame, "status", NegativeSelectionDetector(), estimate=False)
    clean = NegativeSelectionDetector().fit(frame.iloc[:-20, :-1]).rules_
    assert list(map(str, rules)) == list(map(str, clean))


def test_the_alarm_rate_is_measured_on_rows_held_out(run):
    pd.DataFrame(np.random.default_rng(0).normal(size=(2100, 2))).add_prefix("v").assign(
        day=np.arange(2100) // 10, level=np.linspace(0, 99, 2100).round(2)
    ).to_csv("drifting.csv", index=False)
    options = "--with", "immune", "--time", "day", "--set", "max_rules=10", "--json"
    result = json.loads(run("learn", "drifting.csv", *options).out)
    # Each period's levels are past all that came before, which the training rows cannot show.
    assert result["held_out"]["alarm_rate"] > 0.2
    assert (result["task"], result["held_out"]["outliers"]) == ("anomaly", None)


def test_the_commands_without_a_target(run):
    people(2100).to_csv("people.csv", index=False)
    learned = run("learn", "people.csv", "--with", "immune", "-o", "model.json")
    assert re.search(r"Held out: 10 folds\nAlarm rate +[01]\.\d% +of 2,100 rows", learned.out)
    assert max(map(len, learned.out.splitlines())) <= 80
    assert learned.out.partition("\n")[2] in run("show", "model.json").out
    Path("new.csv").write_text(
        "age,income,home,joined\n45,50,own,2021-05-01\n19,80,rent,2021-05-01"
    )
    printed = run("predict", "model.json", "new.csv", "--explain").out
    usual, odd = csv.DictReader(io.StringIO(printed))
    assert (usual["prediction"], odd["prediction"]) == ("normal", "anomaly")
    assert float(odd["score"]) > float(usual["score"])
    assert odd["because"].startswith("no normal row has")
    assert re.search(r"Alarm rate +50.0% +of 2 rows", run("evaluate", "model.json", "new.csv").out)


@pytest.mark.parametrize("marks", [("fine", "fraud"), (0, 1), (-1, 1), (1, -1)], ids=str)
def test_evaluate_agrees_with_scikit_learn(run, marks):
    with_frauds(500, marks).to_csv("train.csv", index=False)
    # Outliers are the commoner class here, and half of them look normal.
    test = with_frauds(70, marks, seed=1)
    test.loc[:19, "status"] = marks[1]
    test.to_csv("test.csv", index=False)
    options = "--with", "immune", "-t", "status", "--test", "test.csv", "--json"
    learned = json.loads(run("learn", "train.csv", *options, "-o", "model.json").out)
    result = json.loads(run("evaluate", "model.json", "test.csv", "--json").out)
    rules, truth = ifthen.load("model.json"), test.status == marks[1]
    alarms = rules.predict(test) == -1
    expected = {
        "rows": 40,
        "recall": metrics.recall_score(truth, alarms),
        "precision": metrics.precision_score(truth, alarms),
        "roc_auc": metrics.roc_auc_score(truth, rules.anomaly_score(test)),
    }
    assert result["outliers"] == learned["held_out"]["outliers"] == pytest.approx(expected)
    assert result["alarm_rate"] == alarms[~truth].mean()
    assert rules.evaluate(test, test.status).correct[0] == 40


def test_outliers_can_be_named_after_learning(run):
    frame = with_frauds(200, (0, 1))[["age", "income", "status"]].dropna()
    frame.to_csv("rows.csv", index=False, header=False)
    for options, is_leaked in ((("--ignore", "x2"), False), ((), True)):
        run("learn", "rows.csv", "--with", "immune", "--no-estimate", "-o", "model.json", *options)
        result = run("evaluate", "model.json", "rows.csv", "-t", "x2")
        assert "of 20 known outliers" in result.out
        assert ("test 'x2' itself" in result.err) == is_leaked


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--task", "number"), "finds anomalies"),
        (("--positive", "fraud"), "there is no target"),
        (("-t", "status", "--positive", "frod"), "did you mean 'fraud'"),
        (("-t", "status", "-t", "home"), "finds anomalies"),
        (("--set", "tolerance=2"), "from 0 to 0.5"),
        (("--with", "immun"), "did you mean 'immune'"),
        (("--curve",), "takes scored rules"),
    ],
)
def test_mistaken_options_are_named(run, options, message):
    with_frauds(100).to_csv("rows.csv", index=False)
    result = run("learn", "rows.csv", "--with", "immune", *options)
    assert result.code != 0
    assert message in " ".join(result.err.split())

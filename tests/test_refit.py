"""Outcomes and cut-offs from data, against answers that are worked out another way."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Ridge
from strategies import label_models, models, rows_for

import ifthen
from ifthen import IfthenError, Remark, RuleSet

CARD = "combine add if p > 0.5 then {0} if q > 0.3 then {0} if p > 0.2 and r > 0.6 then {0}"


@pytest.fixture
def rows():
    """A frame, the rows that meet each of the card's rules, and a score that they make."""
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((1500, 3)), columns=["p", "q", "r"])
    fits = np.column_stack([X.p > 0.5, X.q > 0.3, (X.p > 0.2) & (X.r > 0.6)])
    return X, fits, fits @ [2, -1, 1.2] - 1.5 + random.logistic(size=len(X))


@pytest.fixture
def scorecard(rows):
    X, _, score = rows
    return RuleSet.parse("predict class: false, true " + CARD.format("true")).refit(X, score > 0)


def test_a_list_counts_only_the_rows_that_reach_each_rule():
    X, y = {"x": [9] * 8 + [5] * 3 + [0] * 4}, list("aaaaaaab" + "bbb" + "aaaa")
    with pytest.warns(Remark, match=r"Rule 2 \(line 2\) gave a, but on these rows gives b"):
        rules = RuleSet.parse("if x > 6 then a\nif x > 3 then a\nelse b").refit(X, y)
    assert [rule.outcome["a"] for rule in (*rules, rules.default)] == [0.8, 0.2, 0.833]
    assert rules.to_frame().covered.tolist() == [8, 3, 4]


def test_a_vote_counts_every_row_that_fits_by_its_weight():
    vote = RuleSet.parse("predict number combine vote if x > 6 then () if x > 3 then () else ()")
    rules = vote.refit({"x": [9, 5, 0]}, [10, 4, 1], sample_weight=[1, 2, 3])
    # The mean is 3.5, and each rule has one imaginary row there.
    assert rules.to_frame().then.tolist() == pytest.approx([13.5 / 2, 21.5 / 4, 6.5 / 4], abs=0.006)


def test_points_are_those_of_logistic_regression(rows, scorecard):
    X, fits, score = rows
    peer = LogisticRegression(tol=1e-8).fit(fits, score > 0)
    assert [rule.outcome[True] for rule in scorecard] == pytest.approx(peer.coef_[0], abs=0.006)
    assert scorecard.predict_proba(X) == pytest.approx(peer.predict_proba(fits), abs=0.005)


def test_points_for_three_classes_for_labels_and_for_a_number(rows):
    X, fits, score = rows
    classes, labels = np.digitize(score, [-2, 0]), np.column_stack([score > 0, score < -2])
    rules = RuleSet.parse("predict class: 0, 1, 2 " + CARD.format("()")).refit(X, classes)
    expected = LogisticRegression(tol=1e-8).fit(fits, classes).predict_proba(fits)
    assert rules.predict_proba(X) == pytest.approx(expected, abs=0.006)
    rules = RuleSet.parse("predict labels: a, b " + CARD.format("()")).refit(X, labels)
    expected = LogisticRegression(tol=1e-8).fit(fits, labels[:, 1]).predict_proba(fits)[:, 1]
    assert rules.predict_proba(X)[:, 1] == pytest.approx(expected, abs=0.006)
    rules = RuleSet.parse("predict number " + CARD.format("()")).refit(X, score * 100 + 5000)
    assert rules.predict(X) == pytest.approx(
        Ridge().fit(fits, score * 100).predict(fits) + 5000, abs=2
    )


def test_labels_sets_and_confidences():
    X = {"x": [1] * 8 + [0] * 8}
    Y = pd.DataFrame({"a": [1] * 7 + [0] * 9, "b": [1] * 8 + [1] * 4 + [0] * 4})
    vote = RuleSet.parse("predict labels: a, b combine vote if x > 0 then a else ()")
    rules = vote.refit(X, Y, confidence=Y * 0.8)
    assert rules[0].outcome == {"a": 0.8}
    # No rule speaks of b, so its default is about all the rows.
    assert rules.default.outcome == {"a": 0.1, "b": 0.722}
    assert rules.predict_confidence(X)[0].tolist() == [0.7, 0.6]
    sets = RuleSet.parse(
        "predict labels: a, b choose among {}, {a} combine first if x > 0 then {} else {a}"
    )
    assert sets.refit(X, Y)[0].outcome == {(): 0.2, ("a",): 0.8}


def test_detectors_are_worth_their_rarity_and_keep_the_alarm_rate(rows):
    X = rows[0]
    text = (
        "predict anomaly cut-off anomaly: 1 if p > 0.9 then () if q > 0.95 then () if r > 2 then 1"
    )
    rules = RuleSet.parse(text).refit(X)
    assert rules[0].outcome["anomaly"] == pytest.approx(-np.log((X.p > 0.9).mean()), abs=0.06)
    assert ((rules.predict(X) == -1) == ((X.p > 0.9) & (X.q > 0.95))).all()
    assert rules.predict({"p": 0, "q": 0, "r": 3}).tolist() == [-1]


def test_detectors_keep_their_held_out_cutoff_on_their_own_rows(rows):
    rules = ifthen.NegativeSelectionDetector(random_state=0).fit(rows[0]).rules_
    with pytest.warns(Remark, match="these very rows"):
        again = rules.refit(rows[0]).model
    assert (again.cutoffs, again.blocks) == (rules.model.cutoffs, rules.model.blocks)


def test_classes_come_from_the_data():
    X, rules = {"x": [1, 1, 0, 0]}, RuleSet.parse("if x > 0 then refuse else accept")
    with pytest.warns(Remark, match="did not name 'wait'"):
        fitted = rules.refit(X, ["Refuse", "Refuse", "wait", "wait"])
    assert fitted.predict(X).tolist() == ["Refuse", "Refuse", "wait", "wait"]
    with pytest.raises(IfthenError, match="'refuse', which no row has; did you mean 'refused'"):
        rules.refit(X, ["refused", "refused", "accept", "accept"])


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@settings(max_examples=50)
@given(st.one_of(models().filter(lambda model: model.task != "action"), label_models()))
def test_any_model_keeps_its_conditions_and_can_be_written(model):
    X, random = rows_for(model)[1], np.random.default_rng(0)
    y = {
        "class": [model.outputs[at % len(model.outputs)] for at in range(len(X))],
        "labels": random.integers(2, size=(len(X), len(model.outputs))),
        "number": random.normal(size=len(X)),
    }.get(model.task)
    rules = RuleSet(model).refit(X, y)
    assert [rule.conditions for rule in rules] == [rule.conditions for rule in model.rules]
    assert rules.to_frame().equals(rules.measured_on(X, y).to_frame())
    assert (RuleSet.parse(str(rules)).predict(X) == rules.predict(X)).all()


@pytest.mark.parametrize(
    "goal", [{"precision": 0.6}, {"recall": 0.9}, {"cost": (1, 6)}, {"cost": (3, 1)}]
)
def test_the_cutoff_is_the_best_of_all(rows, scorecard, goal):
    X, y = rows[0], rows[2] > 0

    def worth(flagged):
        precision, recall = y[flagged].mean(), flagged[y].mean()
        if "cost" in goal:
            return -np.dot(goal["cost"], [(flagged & ~y).sum(), (y & ~flagged).sum()])
        if "recall" in goal:
            return precision * (recall >= goal["recall"])
        return recall * (precision >= goal["precision"])

    chances = scorecard.predict_proba(X)[:, 1]
    stored = RuleSet.parse(str(scorecard.with_cutoff(X, y, **goal)))
    assert worth(stored.predict(X)) == max(worth(chances >= each) for each in set(chances)) != 0


def test_goals_out_of_reach_and_at_the_ends():
    X, y = {"x": [1] * 3 + [0] * 7}, list("bba" + "baaaaaa")
    rules = RuleSet.parse("if x > 0 then b else a").refit(X, y)
    with pytest.raises(IfthenError, match=r"the most is 66\.6%, with a recall of 66\.6%"):
        rules.with_cutoff(X, y, precision=0.9)
    for goal, every in [({"recall": 1}, "b"), ({"cost": (9, 1)}, "a")]:
        with pytest.warns(Remark, match="to (every|no) row"):
            assert set(rules.with_cutoff(X, y, **goal).predict(X)) == {every}
    for wrong in [{}, {"precision": 90}, {"cost": 3}, {"precision": 0.5, "recall": 0.5}]:
        with pytest.raises(IfthenError, match=r"precision|cost"):
            rules.with_cutoff(X, y, **wrong)
    with pytest.raises(IfthenError, match="predict 3 classes"):
        RuleSet.parse("predict class: a, b, c else a").with_cutoff(X, y, recall=0.5)


def test_each_fold_chooses_its_own_cutoff(rows):
    X, _, score = rows
    frame, learner = (
        X.assign(y=score > 0, half=np.arange(len(X)) % 2),
        ifthen.ScoredRulesClassifier(),
    )
    rules = ifthen.learn(frame, "y", learner, cost=(1, 5), group="half", rebalance=False)
    right = []
    for half in (0, 1):
        train, test = frame[frame.half == half], frame[frame.half != half]
        own = learner.fit(train[X.columns], train.y).rules_.with_cutoff(train, train.y, cost=(1, 5))
        right += list(own.predict(test) == test.y)
    assert rules.record.held_out.accuracy == np.mean(right) != np.mean(rules.predict(X) == frame.y)


def test_the_commands(run, rows):
    X, _, score = rows
    X.assign(y=np.where(score > 0, "yes", "no")).to_csv("rows.csv", index=False)
    Path("card.txt").write_text(CARD.format("yes"))
    assert "--target" in run("refit", "card.txt", "rows.csv").err
    refit = run("refit", "card.txt", "rows.csv", "-t", "y", "--recall", "90%", "-o", "new.json")
    assert "cut-off for yes" in refit.out
    assert "refitted on 1,500 rows" in run("show", "new.json").out
    run("learn", "rows.csv", "-t", "y", "--recall", "0.9", "--no-estimate", "-o", "own.json")
    for name in ("new.json", "own.json"):
        assert 0.9 <= np.mean(ifthen.load(name).predict(X)[score > 0] == "yes") < 1
    Path("slip.txt").write_text("\nif pp > 1 then yes else no")
    assert "Rule 1 (line 2) tests 'pp'" in run("refit", "slip.txt", "rows.csv", "-t", "y").err
    assert "such as 1:10" in run("learn", "rows.csv", "-t", "y", "--cost", "3").err


def test_how_the_file_was_read_is_stored(run):
    Path("r.txt").write_text("if age < 25 and day > 2024-02-01 then bad else good")
    rows = ["20,13/03/2024,bad", "-999,14/03/2024,good", "40,15/03/2024,good"] * 4
    Path("a.csv").write_text("\n".join(["age,day,risk", *rows]))
    run("refit", "r.txt", "a.csv", "--target", "risk", "--missing", "-999", "-o", "m.json")
    new = {"age": [-999, 20, 20], "day": ["01/03/2024", "01/03/2024", "03/01/2024"]}
    assert ifthen.load("m.json").predict(new).tolist() == ["good", "bad", "good"]


def test_a_leading_zero_makes_a_code():
    rules = RuleSet.parse("if branch = 007 then bad else good")
    assert rules.predict({"branch": ["007", "7"]}).tolist() == ["bad", "good"]


def test_a_second_spelling_of_a_class_is_noticed():
    X, y, text = (
        {"x": [0, 1, 2]},
        ["good", "bad", "bad"],
        "if x > 1 then {} if x > 0 then bad else good",
    )
    with pytest.raises(IfthenError, match="both 'bad' and 'Bad'"):
        RuleSet.parse(text.format("Bad")).refit(X, y)
    with pytest.warns(Remark) as remarks:
        RuleSet.parse(text.format("baad")).refit(X, y)
    assert "did you mean 'bad'" in str(remarks[0].message)


@pytest.mark.parametrize("is_number", [False, True])
def test_monotone_columns_stay_so(rows, is_number):
    X, _, score = rows
    learner = ifthen.ScoredRulesRegressor if is_number else ifthen.ScoredRulesClassifier
    y = score if is_number else score > 0
    rules = learner(monotone={"p": "up"}).fit(X, y).rules_
    for data, rises in ((X, True), (X.assign(p=1 - X.p), False)):
        again = rules.refit(data, y)
        answer = again.predict if is_number else lambda X, again=again: again.predict_proba(X)[:, 1]
        steps = np.diff([answer(X.assign(p=p)) for p in np.linspace(0, 1, 11)], axis=0)
        assert steps.min() >= 0
        assert (steps.mean() > 0.02) == rises

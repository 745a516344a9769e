"""Matching and combining, against a row-by-row reference in exact fractions."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from strategies import label_models, models, rows_for

from ifthen import IfthenError, Remark, RuleSet
from ifthen.rules import matching
from ifthen.rules.conditions import AtLeast, Category, Missing


def holds(test, row):
    if isinstance(test, AtLeast):
        return sum(holds(each, row) for each in test.tests) >= test.least
    value = row[test.column]
    if isinstance(test, Missing):
        return (value is None) != test.negated
    if value is None:
        return test.or_missing
    if isinstance(test, Category):
        return (value in test.values) != test.negated
    above = test.low is None or value > test.low or (test.low_closed and value == test.low)
    below = test.high is None or value < test.high or (test.high_closed and value == test.high)
    return above and below


def fraction(number):
    return Fraction(str(number or 0))


def block_output(block, row, output):
    fired = [rule for rule in block.rules if all(holds(test, row) for test in rule.conditions)]
    if block.combine == "first":
        return fraction([*fired, block.default][0].outcome[output])
    if block.combine == "add":
        return sum(fraction(rule.outcome[output]) for rule in [*fired, block.default])
    voters = [rule for rule in fired if rule.outcome[output] is not None] or [block.default]
    total = sum(fraction(rule.weight) * fraction(rule.outcome[output]) for rule in voters)
    return total / sum(fraction(rule.weight) for rule in voters)


def outputs_of(model, row):
    positions = range(len(model.outputs))
    return [sum(block_output(block, row, i) for block in model.blocks) for i in positions]


def slow_election(model, row):
    chosen = []
    for block in model.blocks:
        outputs = [block_output(block, row, at) for at in range(len(block.sets))]
        chosen.append(block.sets[outputs.index(max(outputs))])
    for label in range(len(model.outputs)):
        n_offering = sum(any(label in each for each in block.sets) for block in model.blocks)
        needed = chosen.count(()) if model.link == "calibrated" else n_offering / 2
        yield int(sum(label in each for each in chosen) > needed)


def slow_prediction(model, row):
    if model.chooses_sets:
        return list(slow_election(model, row))
    outputs = outputs_of(model, row)
    cutoffs = model.cutoffs or [None] * len(outputs)
    if model.task == "number":
        return pytest.approx(float(outputs[0]))
    if model.task == "anomaly":
        return -1 if outputs[0] >= fraction(cutoffs[0]) else 1
    if model.task == "labels":
        even = 0 if model.link == "logistic" else 0.5
        pairs = zip(outputs, cutoffs, strict=True)
        return [int(output >= fraction(even if cut is None else cut)) for output, cut in pairs]
    if cutoffs[-1] is not None:
        last = outputs.pop()
        if last - (max(outputs) if model.link == "softmax" else 0) >= fraction(cutoffs[-1]):
            return model.outputs[-1]
    return model.outputs[outputs.index(max(outputs))]


@settings(max_examples=300)
@given(models() | label_models())
def test_predictions_equal_the_reference(model):
    rows, frame = rows_for(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "CHUNK_ROWS", 16)
        assert RuleSet(model).predict(frame).tolist() == [slow_prediction(model, r) for r in rows]


@settings(max_examples=300)
@given(models() | label_models())
def test_text_and_pickle_give_the_same_model(model):
    rules, (_, frame) = RuleSet(model), rows_for(model)
    parsed = RuleSet.parse(str(rules))
    assert parsed.model.blocks == model.blocks
    assert parsed.classes == rules.classes
    assert np.array_equal(parsed.predict(frame), rules.predict(frame))
    assert pickle.loads(pickle.dumps(rules)) == rules


@given(models().filter(lambda model: model.task == "class"))
def test_explanations_agree_with_predictions(model):
    rules, (rows, frame) = RuleSet(model), rows_for(model)
    explained = rules.explain(frame)
    assert explained.prediction.tolist() == rules.predict(frame).tolist()
    for row, prediction, shares in zip(rows, explained.prediction, explained.shares, strict=True):
        output = outputs_of(model, row)[model.outputs.index(prediction)]
        assert sum(shares) == pytest.approx(float(output))
    assert rules.predict_proba(frame).sum(axis=1) == pytest.approx(1)


@given(models().filter(lambda model: model.task == "labels") | label_models())
def test_explanations_of_labels_agree_with_predictions(model):
    rules, (rows, frame) = RuleSet(model), rows_for(model, 10)
    explained = rules.explain(frame)
    for row, labels, shares in zip(rows, explained.prediction, explained.shares, strict=True):
        assert [int(label in labels) for label in model.outputs] == slow_prediction(model, row)
        assert tuple(shares) == labels or (len(shares), labels) == (1, ())
        for label in () if model.chooses_sets else shares:
            output = outputs_of(model, row)[model.outputs.index(label)]
            assert sum(shares[label]) == pytest.approx(float(output))
    assert ((rules.predict_confidence(frame) - 0.5) ** 2 <= 0.25).all()


def test_confidence_is_the_weighted_mean_of_the_rules_that_speak():
    rules = RuleSet.parse("""combine vote
        if x > 0 then {a} weight 3 confidence {a 80%}
        if x > 1 then b 100% confidence a 40%, b 60%
        else {} confidence a 10%, b 5%""")
    expected = [[0.1, 0.05], [0.8, 0], [0.7, 0.15]]
    np.testing.assert_allclose(rules.predict_confidence({"x": [0, 1, 2]}), expected)


def test_sums_are_exact_and_ties_go_to_the_first_class():
    rules = RuleSet.parse("base a: 0.3  if x > 0 then b: 0.1  if x > 1 then b: 0.2")
    assert rules.predict({"x": [2]}).tolist() == ["a"]


def test_softmax_of_points():
    rules = RuleSet.parse("predict class: no, yes link softmax base yes: -1 if x > 0 then yes: 3")
    expected = [1 / (1 + np.exp(1)), 1 / (1 + np.exp(-2))]
    assert rules.predict_proba({"x": [0, 1]})[:, 1] == pytest.approx(expected)


def test_more_rules_than_a_byte_can_number():
    text = " ".join(f"if x <= {i} then {i}" for i in range(300)) + " else 300"
    assert RuleSet.parse(text).predict({"x": [0, 255, 256, 999]}).tolist() == [0, 255, 256, 300]


def test_statistics_say_whether_earlier_rules_rows_count():
    frame = pd.DataFrame({"x": range(50)})
    y = ["yes"] * 9 + ["no"] * 3 + ["yes"] * 2 + ["no"] * 36
    rules = RuleSet.parse("if x < 12 then yes  if x < 16 then yes  else no")
    table = rules.evaluate(frame, y)
    first = table.loc[1]
    assert (first.covered, first.coverage, first.precision) == (12, 0.24, 0.75)
    assert first.lift == pytest.approx(0.75 / (11 / 50))
    assert table.covered.tolist() == [12, 4, 34]
    assert table.matched.tolist() == [12, 16, 34]
    assert table["if"].tolist() == ["x < 12", "x < 16", "else"]
    assert rules.evaluate(frame, y, sample_weight=np.full(50, 0.5)).correct.tolist() == [4.5, 1, 17]


def test_statistics_of_rules_that_add_count_every_row_they_fit():
    rules = RuleSet.parse("predict number base 1 if x > 0 then 2 if x > 1 then 3")
    table = rules.evaluate({"x": [0, 1, 2]}, [10, 20, 60])
    assert table.covered.tolist() == [2, 1, 3]
    assert table["mean"].tolist() == [40, 60, 30]


def test_a_class_that_the_rules_never_saw_counts_as_wrong():
    rules = RuleSet.parse("if x > 0 then yes else no")
    with pytest.warns(Remark, match="never saw 'maybe'"):
        assert rules.evaluate({"x": [1, 1]}, ["Yes", "maybe"]).loc[1].precision == 0.5
    with pytest.raises(IfthenError, match="predict 'no', 'yes', but the target has 0, 1"):
        rules.evaluate({"x": [1, 1]}, [0, 1])


def test_explanation_names_the_deciding_rule_or_the_default():
    rules = RuleSet.parse("if x > 5 then a (90%)  if x > 1 then b  else b (60%)")
    explained = rules.explain(pd.DataFrame({"x": [9, 0]}, index=["both", "neither"]))
    assert explained.loc["both"].tolist() == ["a", (1,), (0.9,), "x > 5"]
    assert explained.loc["neither"].tolist() == ["b", (0,), (0.6,), "no rule fits"]


def test_size_counts_what_a_reader_must_check():
    rules = RuleSet.parse(
        "if 1 < a <= 2 and (b in {x, y} or missing) then p "
        "if at least 1 of (a > 1, c is missing) then p else q"
    )
    assert (len(rules), rules.n_conditions) == (2, 7)
    assert [rule.n_conditions for rule in rules] == [5, 2]
    assert (rules[-1].prediction, rules.default.outcome) == ("p", {"p": 0, "q": 1})

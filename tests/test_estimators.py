"""What every learner must do. A learner joins by being exported from the package."""

import itertools
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.ensemble import AdaBoostClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import ifthen
from ifthen import IfthenError, Remark, RipperClassifier, RuleSet
from ifthen.learners.base import LabelLearner, RuleClassifier
from ifthen.learners.covering.base import CoveringClassifier
from ifthen.rules.conditions import tests_in as literals_in

EXPORTED = [*(getattr(ifthen, name) for name in ifthen.__all__), ifthen.multilabel.RAkEL]
ESTIMATORS = [
    each for each in EXPORTED if isinstance(each, type) and issubclass(each, BaseEstimator)
]


def quick(estimator):
    return partial(estimator, iterations=5000) if hasattr(estimator, "iterations") else estimator


def each_of(base):
    chosen = [each for each in ESTIMATORS if issubclass(each, base)]
    return pytest.mark.parametrize(
        "learner", list(map(quick, chosen)), ids=[each.__name__ for each in chosen]
    )


every_learner, every_list_learner = each_of(RuleClassifier), each_of(CoveringClassifier)


@pytest.fixture
def five_classes():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((600, 3)), columns=["p", "q", "r"])
    y = np.digitize(X.p + random.normal(0, 0.05, 600), [0.1, 0.25, 0.45, 0.7])
    return X, np.array(list("edcba"))[y]


def beyond(estimator):
    """Some checks ignore the tag that says that an estimator always predicts a matrix."""
    names = "estimator_sparse_array estimator_sparse_matrix classifiers_one_label classifiers_train"
    reason = "It expects one class for each row."
    return {
        f"check_{name}": reason for name in names.split() if isinstance(estimator, LabelLearner)
    }


@pytest.mark.filterwarnings("ignore::ifthen.Remark")
@parametrize_with_checks([quick(each)() for each in ESTIMATORS], expected_failed_checks=beyond)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@every_learner
@pytest.mark.parametrize("labels", [("stay", "leave"), (3, 8), (False, True), (-1.0, 1.0)])
def test_predictions_are_the_labels_given(learner, labels):
    X, y = np.repeat([[0], [1]], 15, axis=0), np.repeat(labels, 15)
    model = learner().fit(X, y)
    assert list(map(repr, model.predict([[0], [1]]).tolist())) == list(map(repr, labels))
    assert model.score(X, y) == 1


@every_learner
def test_many_classes(learner, five_classes):
    X, y = five_classes
    model = learner().fit(X, y)
    probabilities = model.predict_proba(X)
    assert model.classes_[probabilities.argmax(axis=1)].tolist() == model.predict(X).tolist()
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert probabilities.min() > 0
    assert RuleSet.parse(str(model.rules_)).predict_proba(X).tolist() == probabilities.tolist()


@every_list_learner
def test_the_rarest_class_comes_first(learner, five_classes):
    rules = learner().fit(*five_classes).rules_
    assert (rules[0].prediction, rules.default.prediction) == ("e", "a")


@every_learner
def test_inside_other_estimators(learner, five_classes):
    for outer in (
        VotingClassifier([("a", learner()), ("b", learner(random_state=1))], voting="soft"),
        OneVsRestClassifier(learner()),
        GridSearchCV(learner(), {"max_rules": [1, 8]}, cv=3),
        AdaBoostClassifier(learner(), n_estimators=3),
    ):
        assert outer.fit(*five_classes).score(*five_classes) > 0.75


@every_learner
def test_awkward_names_and_the_callers_frame_stay_intact(learner, loans):
    X = loans.drop(columns="decision").set_axis(["cost (net)", "kind=x", "class", "2nd"], axis=1)
    before = X.copy()
    rules = learner().fit(X, loans.decision).rules_
    pd.testing.assert_frame_equal(X, before)
    assert '"cost (net)" ' in str(rules)
    assert {column.name for column in rules.schema.columns} == set(X.columns)
    assert RuleSet.parse(str(rules)).predict(X).tolist() == rules.predict(X).tolist()


@every_learner
def test_order_of_rows_and_columns_changes_nothing(learner, five_classes):
    X, y = five_classes
    rows = np.random.default_rng(0).permutation(len(y))
    first, second = learner().fit(X, y), learner().fit(X.iloc[rows, ::-1], y[rows])
    assert str(first.rules_) == str(second.rules_)
    assert first.rules_.record.data_hash == second.rules_.record.data_hash
    assert first.predict(X.iloc[:, ::-1]).tolist() == first.predict(X).tolist()
    assert first.rules_.record.data_hash != learner().fit(X + 1, y).rules_.record.data_hash


@every_learner
def test_a_drawn_seed_is_recorded(learner, five_classes):
    drawn = learner(random_state=None).fit(*five_classes).rules_
    assert learner(random_state=drawn.record.seed).fit(*five_classes).rules_ == drawn


@every_list_learner
def test_one_threshold_with_unbounded_ends(learner):
    x = np.tile(np.arange(1, 61), 3)
    model = learner().fit({"x": x}, x > 22)
    assert model.rules_.to_frame()["if"].tolist() == ["x <= 22", "else"]
    assert model.predict({"x": [-5, 22, 23, 400, np.nan]}).tolist() == [0, 0, 1, 1, 1]


@every_list_learner
@pytest.mark.parametrize("values", [[1, 2, None, 3], ["a", "b", None, "c"]])
def test_a_gap_can_be_the_signal(learner, values):
    X, y = {"x": values * 30}, [0, 0, 1, 0] * 30
    assert learner().fit(X, y).rules_.to_frame()["if"].tolist() == ["x is missing", "else"]


@every_learner
def test_one_class_gives_a_constant_model(learner):
    with pytest.warns(Remark, match="same class"):
        model = learner().fit(np.arange(10)[:, None], ["a"] * 10)
    assert model.predict_proba([[3]]).tolist() == [[1]]


@every_learner
def test_balanced_weights_make_a_mixed_group_positive(learner):
    X, y = {"group": ["u"] * 32 + ["v"] * 160}, [1] * 8 + [0] * 184
    groups = {"group": ["u", "v"]}
    assert learner().fit(X, y).predict(groups).tolist() == [0, 0]
    assert learner(class_weight="balanced").fit(X, y).predict(groups).tolist() == [1, 0]
    huge, modest = ({0: scale, 1: 20 * scale} for scale in (1000, 1))
    assert str(learner(class_weight=huge).fit(X, y).rules_) == str(
        learner(class_weight=modest).fit(X, y).rules_
    )


@every_learner
def test_a_weight_counts_as_that_many_rows(learner, five_classes):
    X, y = five_classes
    weights = np.random.default_rng(0).integers(0, 4, len(y))
    repeated = learner().fit(X.loc[X.index.repeat(weights)], y.repeat(weights))
    assert learner().fit(X, y, sample_weight=weights).rules_ == repeated.rules_


@every_learner
def test_rules_of_different_precision_give_different_probabilities(learner):
    if learner is ifthen.PartClassifier:
        pytest.skip("Once a rule takes one value, the others are pruned to a single leaf.")
    if learner is ifthen.CBAClassifier:
        pytest.skip("The list ends as soon as the default gets as many rows right.")
    if learner is ifthen.TrepanClassifier:
        pytest.skip("A subtree of one class is collapsed, whatever its leaves' precision.")
    X = {"door": ["open"] * 100 + ["ajar"] * 100 + ["shut"] * 400}
    y = [1] * 98 + [0] * 2 + [1] * 75 + [0] * 425
    chances = learner().fit(X, y).predict_proba({"door": ["open", "ajar", "shut"]})[:, 1]
    slack = 0.01 if learner is ifthen.ScoredRulesClassifier else 5e-4
    assert chances == pytest.approx([99 / 102, 76 / 102, 1 / 402], abs=slack)


@every_list_learner
def test_training_statistics_agree_with_predictions(learner, five_classes):
    X, y = five_classes
    rules = learner().fit(X, y).rules_
    table, predicted = rules.to_frame(), pd.Series(rules.predict(X))
    assert table.groupby("then").covered.sum().to_dict() == predicted.value_counts().to_dict()
    assert table.correct.sum() == (predicted == y).sum()
    pd.testing.assert_frame_equal(table, rules.evaluate(X, y)[table.columns])


@every_learner
@pytest.mark.parametrize("limit", [0, 1, 3])
def test_limits_hold_for_the_final_model(learner, five_classes, limit):
    short = learner(max_rule_length=limit + 1).fit(*five_classes).rules_
    assert 0 < max(map(n_tests, short)) <= limit + 1
    rules = learner(max_rules=limit).fit(*five_classes).rules_
    assert len(rules) == limit


def n_tests(rule):
    return rule.n_conditions - sum(test.or_missing for test in literals_in(rule.conditions))


def test_a_small_budget_goes_to_the_rule_that_helps_most():
    x = np.repeat([0, 1, 2], [10, 100, 120])
    assert RipperClassifier(max_rules=1).fit({"x": x}, x).rules_[0].prediction == 1


@every_learner
def test_infinite_values_and_empty_columns(learner):
    X = {"x": [-np.inf, 0, 0, 0, np.inf] * 12, "nothing": [None] * 60}
    y = ["low", "mid", "mid", "mid", "high"] * 12
    assert learner().fit(X, y).predict(X).tolist() == y


def test_ripper_finds_the_eight_lines_of_noughts_and_crosses():
    boards = np.array(list(itertools.product("xob", repeat=9)))
    cells = np.arange(9).reshape(3, 3)
    lines = [*cells, *cells.T, cells.diagonal(), cells[::-1].diagonal()]
    wins = np.any([(boards[:, line] == "x").all(axis=1) for line in lines], axis=0)
    rules = RipperClassifier().fit(boards, wins).rules_
    found = {frozenset(test.column for test in rule.conditions) for rule in rules}
    assert found == {frozenset(f"x{cell}" for cell in line) for line in lines}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"passes": -1}, "passes must be a whole number from 0 up, not -1"),
        ({"selection": "best"}, "'mdl' or 'accuracy'"),
        ({"max_rule_length": 0}, "from 1 up"),
        ({"class_weight": {"refse": 2}}, "did you mean 'refuse'"),
        ({"class_weight": {"refuse": -2}}, "above 0"),
    ],
)
def test_bad_settings_are_named(loans, setting, message):
    with pytest.raises(IfthenError, match=message):
        RipperClassifier(**setting).fit(loans[["age"]], loans.decision)

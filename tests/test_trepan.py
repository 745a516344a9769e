"""TREPAN as users meet it: what it finds, what it reports, and its limits."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import ifthen
from ifthen import IfthenError, Remark, RuleSet, TrepanClassifier
from ifthen.learners.trepan import thresholds
from ifthen.rules.conditions import tests_in as literals_in
from ifthen.rules.uncertainty import wilson_interval

FLAGS = pd.DataFrame(itertools.product([False, True], repeat=12), columns=list("abcdefghijkl"))


def trepan(oracle=None, **settings):
    return TrepanClassifier(oracle, **{"min_sample": 1000, "max_nodes": 5} | settings)


def first_rule(model):
    return model.rules_.to_frame()["if"].iloc[0]


def disc(X):
    return np.where((X.p - 0.5) ** 2 + (X.q - 0.5) ** 2 < 0.1, "in", "out")


@pytest.fixture
def points():
    return pd.DataFrame(np.random.default_rng(0).random((500, 3)), columns=["p", "q", "r"])


@pytest.mark.parametrize("sampler", ["vary", "independent", "uniform"])
def test_three_of_five_is_one_node(sampler):
    def oracle(X):
        return X[list("bdfhj")].sum(axis=1) >= 3

    model = TrepanClassifier(oracle, sampler=sampler).fit(FLAGS.sample(200, random_state=0))
    assert (model.tree_.n_internal_nodes, model.rules_.n_conditions) == (1, 5)
    assert first_rule(model) == f"at least 3 of ({', '.join(f'{c} = true' for c in 'bdfhj')})"
    assert (model.predict(FLAGS) == oracle(FLAGS)).all()
    assert model.fidelity_.agreement == 1


@pytest.mark.parametrize(
    ("oracle", "parts"),
    [
        (lambda X: X.a & ~X.b, {"a = true", "b = false"}),
        (lambda X: X.a | X.b, {"a = false", "b = false"}),
        (lambda X: ~X.c, {"c = true"}),
    ],
)
def test_simple_tests_are_written_simply(oracle, parts):
    model = trepan(oracle).fit(FLAGS[::7])
    assert set(first_rule(model).split(" and ")) == parts
    assert str(model.tree_).splitlines()[1].startswith("otherwise then")
    assert "at least" not in str(model.tree_) + model.tree_.to_graphviz()


def test_exclusive_or_is_found_although_no_single_test_helps():
    model = trepan(lambda X: X.a ^ X.b, holdout=0).fit(FLAGS[["a", "b"]][::5])
    assert (model.predict(FLAGS) == FLAGS.a ^ FLAGS.b).all()


def test_categories_become_a_set_and_gaps_are_named_only_where_they_matter():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"colour": random.choice(list("uvwxyz"), 600), "size": random.random(600)})
    X.loc[::5, "size"] = np.nan
    assert first_rule(trepan(lambda X: X.colour.isin(["v", "y"])).fit(X)) == "colour in {v, y}"
    assert first_rule(trepan(lambda X: ~(X["size"] > 0.5)).fit(X)) == "size > 0.5"
    assert first_rule(trepan(lambda X: X["size"].isna()).fit(X)) == "size is missing"


def test_queries_place_a_threshold_between_the_real_values():
    X = pd.DataFrame({"x": np.random.default_rng(0).random(30)})
    model = TrepanClassifier(lambda X: X.x > 0.4567, holdout=0).fit(X)
    test = model.rules_[0].conditions[0]
    assert (test.low or test.high) == pytest.approx(0.4567, abs=0.001)


def test_queries_make_the_tree_more_faithful(points):
    few, fresh = points[:80], points[80:]
    asking, silent = trepan(disc).fit(few), trepan().fit(few, disc(few))
    assert asking.score(fresh, disc(fresh)) > silent.score(fresh, disc(fresh)) + 0.02
    assert silent.n_queries_ == 0


@pytest.mark.parametrize("sampler", ["vary", "independent", "uniform"])
def test_fidelity_is_measured_on_rows_that_no_query_was_made_from(points, sampler):
    """Each row has a name of its own, which drawn rows can only copy."""
    X, asked = points.assign(name=[f"n{i}" for i in range(500)]), []
    model = trepan(
        lambda X: asked.append(X) or disc(X), sampler=sampler, min_sample=5000, ignore=[]
    )
    model.set_params(max_nodes=1, max_literals=1).fit(X)
    assert model.n_queries_ == sum(map(len, asked))
    assert (model.fidelity_.rows, pd.concat(asked[1:]).name.nunique()) == (100, 400)
    assert model.rules_.to_frame().covered.sum() == 400


def test_fidelity_and_accuracy_match_a_count_by_hand(points):
    X, asked = points.assign(name=np.arange(500)), []
    truth = np.where(X.r < 0.1, "in", disc(X))
    model = trepan(lambda X: asked.append(X) or disc(X), min_sample=8000, ignore=["name"])
    fidelity = model.fit(X, truth).fidelity_
    held_out = ~X.name.isin(pd.concat(asked[1:]).name)
    answers, predicted = disc(X[held_out]), model.predict(X[held_out])
    assert fidelity.agreement == np.mean(answers == predicted) < 1
    assert fidelity.baseline == np.mean(answers == "out")
    for label, figures in zip(model.classes_, fidelity.classes, strict=True):
        assert figures.recall == np.mean(predicted[answers == label] == label)
    assert fidelity.accuracies.oracle == np.mean(answers == truth[held_out])
    assert fidelity.accuracies.tree == np.mean(predicted == truth[held_out])


def test_true_labels_change_nothing_in_the_tree(points):
    with pytest.warns(Remark, match="accuracy is not measured"):
        labelled = trepan(disc).fit(points, points.r > 0.5)
    assert labelled.rules_.model.blocks == trepan(disc).fit(points).rules_.model.blocks


def test_the_seed_decides_the_tree(points):
    first, again, other = (trepan(disc, random_state=n).fit(points).rules_ for n in (1, 1, 2))
    assert first == again
    assert str(first) != str(other)


@pytest.mark.parametrize("sampler", ["vary", "independent"])
def test_the_order_of_rows_and_columns_changes_nothing(points, sampler):
    first, second = (
        trepan(disc, sampler=sampler).fit(X) for X in (points, points.iloc[::-1, ::-1])
    )
    assert str(first.rules_) == str(second.rules_)


def test_the_model_survives_saving_and_printing(points, tmp_path):
    model = trepan(disc).fit(points)
    model.rules_.save(tmp_path / "tree.json")
    loaded = ifthen.load(tmp_path / "tree.json")
    assert (loaded.record.fidelity, str(loaded.tree)) == (model.fidelity_, str(model.tree_))
    assert (RuleSet.parse(str(loaded)).predict_proba(points) == model.predict_proba(points)).all()


@pytest.mark.parametrize("limit", [0, 1, 3])
def test_limits_hold(points, limit):
    def fitted(**settings):
        return trepan(lambda X: X.sum(axis=1).round().astype(int), **settings).fit(points)

    assert fitted(max_nodes=limit).tree_.n_internal_nodes == limit
    assert len(fitted(max_rules=limit).rules_) == limit
    assert fitted(max_depth=limit, max_nodes=9).tree_.depth == limit
    rules = fitted(max_rule_length=limit + 1).rules_
    assert 0 < max(rule.n_conditions for rule in rules) <= limit + 1
    tests = [node.condition for node in fitted(max_literals=limit + 1).tree_.nodes]
    assert 0 < max(len([*literals_in([test])]) for test in tests if test) <= limit + 1


def test_no_subtree_has_a_single_class(points):
    model = trepan(disc, max_nodes=12).fit(points)
    labels = iter([rule.prediction for rule in (*model.rules_, model.rules_.default)])
    depths = [node.depth for node in model.tree_.nodes]
    leaves = [next(labels) if b <= a else None for a, b in itertools.pairwise([*depths, 0])]
    for at in (at for at, label in enumerate(leaves) if label is None):
        end = next((i for i in range(at + 1, len(depths)) if depths[i] <= depths[at]), None)
        assert set(leaves[at:end]) == {None, "in", "out"}


def test_a_pure_node_is_not_asked_about_again(points):
    with pytest.warns(Remark, match="same class"):
        model = TrepanClassifier(lambda X: ["no"] * len(X)).fit(points[:50])
    # 536 unanimous rows show, at 99%, that under 1% differ. The 10 held-out rows are extra.
    assert (model.n_queries_, len(model.rules_)) == (536 + 10, 0)


def test_a_class_that_only_drawn_rows_show():
    X = pd.DataFrame({"p": np.tile([0, 1, 2], 30), "q": np.tile([0, 1, 2], 30)})
    model = trepan(lambda X: np.where(X.p == X.q, X.p, -1), sampler="independent").fit(X)
    assert model.classes_.tolist() == [-1, 0, 1, 2]
    assert [each.rows for each in model.fidelity_.classes] == [0, 6, 6, 6]
    assert model.predict({"p": [0, 2], "q": [2, 2]}).tolist() == [-1, 2]


def test_the_oracle_is_neither_changed_nor_lost_in_a_clone(points):
    oracle = LogisticRegression().fit(points, points.p > points.q)
    before = pickle.dumps(oracle)
    copy = clone(trepan(oracle))
    assert copy.oracle is oracle
    assert copy.fit(points).fidelity_.agreement > 0.85
    assert pickle.dumps(oracle) == before


def test_a_rule_set_as_the_oracle(loans):
    X = loans.drop(columns="decision")
    rules = ifthen.RipperClassifier().fit(X, loans.decision).rules_
    assert trepan(rules).fit(X).score(X, rules.predict(X)) == 1


@pytest.mark.parametrize(
    ("answer", "classes"),
    [
        (lambda p: p, [0, 1]),
        (lambda p: p[:, None], [0, 1]),
        (lambda p: np.column_stack([1 - p, p]).tolist(), [0, 1]),
        (lambda p: pd.DataFrame({"low": 1 - p, "up": p}), ["low", "up"]),
    ],
)
def test_probabilities_stand_for_the_likeliest_class(points, answer, classes):
    with pytest.warns(Remark, match="probabilities"):
        model = trepan(lambda X: answer(X.p.to_numpy())).fit(points)
    assert model.predict({"p": [0.49, 0.51]}).tolist() == classes


def test_rows_without_an_answer_are_skipped(points):
    with pytest.warns(Remark, match="Skipped"):
        model = trepan(lambda X: np.where(X.r < 0.1, None, disc(X))[:, None]).fit(points)
    assert model.classes_.tolist() == ["in", "out"]


@pytest.mark.parametrize(
    ("oracle", "message"),
    [
        ("model.joblib", "fitted classifier or a function of a table, not a str"),
        (DecisionTreeClassifier, "give a fitted instance"),
        (DecisionTreeClassifier(), "not fitted"),
        (lambda X: "yes", "500 rows, the oracle gave a single str"),
        (lambda X: [1, 2], r"gave shape \(2,\)"),
        (lambda X: X, "3 values for each row, which are not probabilities"),
        (lambda X: X.p * 10, "continuous"),
        (lambda X: X["age"], "the oracle raised KeyError: 'age'"),
        (None, "requires y"),
    ],
)
def test_a_bad_oracle_is_explained(points, oracle, message):
    with pytest.raises(IfthenError, match=message):
        trepan(oracle).fit(points)


@pytest.mark.parametrize("n_rows", [40, 200])
@pytest.mark.parametrize("repeated", [False, True])
def test_copies_of_noise_show_no_fidelity(points, n_rows, repeated):
    X, y = points[:n_rows], np.random.default_rng(1).integers(2, size=n_rows)
    rows = np.arange(n_rows).repeat(9)
    given = (X.iloc[rows], y[rows]) if repeated else (X, y, np.full(n_rows, 100))
    fidelity = TrepanClassifier(max_nodes=40).fit(*given).fidelity_
    assert fidelity.against_baseline != "better"
    assert fidelity.interval == pytest.approx(wilson_interval(fidelity.agreement, n_rows / 5))


def test_common_rows_fall_on_both_sides():
    X = FLAGS[["a", "b", "c"]][::8]
    fidelity = trepan().fit(X, X.a & X.b | X.c).fidelity_
    assert (fidelity.rows, fidelity.agreement) == (102, 1)


@pytest.mark.parametrize("shaped", [lambda p: p, lambda p: np.column_stack([1 - p, p])])
def test_rows_without_a_probability_are_skipped(points, shaped):
    with pytest.warns(Remark) as remarks:
        model = trepan(lambda X: shaped(X.p.mask(X.r < 0.1).to_numpy())).fit(points)
    assert any(f"Skipped {(points.r < 0.1).sum()} rows" in str(r.message) for r in remarks)
    assert model.predict({"p": [0.49, 0.51]}).tolist() == [0, 1]


def test_a_models_method_keeps_the_names_of_its_classes(points):
    oracle = LogisticRegression().fit(points, np.where(points.p > 0.5, "up", "low"))
    with pytest.warns(Remark, match="probabilities"):
        assert trepan(oracle.predict_proba).fit(points).classes_.tolist() == ["low", "up"]


def test_a_cut_among_too_many_values_is_sought_near_the_coarse_one(monkeypatch):
    monkeypatch.setattr(thresholds, "_MOST_CELLS", 200)
    x = np.arange(5000)
    assert first_rule(trepan(holdout=0).fit({"x": x}, x > 1234)) in ("x <= 1234", "x > 1234")

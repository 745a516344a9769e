"""`rules_from_tree`, against scikit-learn's own predictions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import ifthen
from ifthen import IfthenError, RuleSet, rules_from_tree


def table(seed, gaps):
    random = np.random.default_rng(seed)
    X = random.normal(size=(400, 4)).round(2) * [1, 1e-3, 1e12, 1]
    y = np.digitize(X[:, 0] + X[:, 1] * 1e3 + random.normal(size=400), [-1, 1])
    X[random.random(X.shape) < gaps] = np.nan
    X[(y == 2) & (random.random(400) < 5 * gaps), 3] = np.nan
    return X, y


def probes(tree, X):
    """Rows that stand on each threshold, and on either side of it by every small step."""
    random, rows = np.random.default_rng(0), [X]
    for node, reaching in enumerate(tree.decision_path(X).toarray().T):
        column, cut = tree.tree_.feature[node], tree.tree_.threshold[node]
        if column >= 0 and np.isfinite(cut):
            near = float(np.float32(cut)) + np.arange(-6, 7) / 4 * float(
                np.spacing(np.float32(cut))
            )
            values = [cut, np.nan, *near, *np.nextafter(near, np.inf), *np.nextafter(near, -np.inf)]
            rows.append(X[random.choice(np.flatnonzero(reaching), len(values))])
            rows[-1][:, column] = values
    return np.concatenate(rows)


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, ExtraTreeClassifier])
@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("depth", [1, 4, None])
def test_the_same_classes_and_probabilities(kind, gaps, depth, tmp_path):
    X, y = table(0, gaps)
    tree = kind(max_depth=depth, random_state=0).fit(X, np.array(["a", "b", "c"])[y])
    rules, X = rules_from_tree(tree), probes(tree, X)
    rules.save(tmp_path / "tree.json")
    for each in (rules, RuleSet.parse(str(rules)), ifthen.load(tmp_path / "tree.json")):
        rows = pd.DataFrame(X).add_prefix("x")
        assert each.predict(rows).tolist() == tree.predict(X).tolist()
        np.testing.assert_allclose(each.predict_proba(rows), tree.predict_proba(X), atol=1e-12)


def test_the_same_numbers():
    X, y = table(1, 0.1)
    tree = DecisionTreeRegressor(min_samples_leaf=7).fit(X, y * np.pi)
    X = probes(tree, X)
    assert rules_from_tree(tree).predict(X).tolist() == tree.predict(X).tolist()


def test_names_and_statistics(loans):
    X = pd.get_dummies(loans.drop(columns="decision")).astype({"noise": "float32"})
    tree = DecisionTreeClassifier(max_depth=3).fit(X, loans.decision)
    rules = rules_from_tree(tree, target="decision")
    assert rules.predict(X.iloc[:, ::-1]).tolist() == tree.predict(X).tolist()
    assert rules.tree.n_leaves == tree.get_n_leaves()
    pd.testing.assert_frame_equal(rules.to_frame(), rules.measured_on(X, loans.decision).to_frame())


def test_a_tree_of_a_forest_and_a_lone_root():
    X, y = table(2, 0)
    tree = RandomForestClassifier(2, max_depth=3).fit(X, y).estimators_[0]
    assert (rules_from_tree(tree, list("abcd")).predict(X) == tree.predict(X)).all()
    assert len(rules_from_tree(DecisionTreeClassifier().fit(X, y * 0))) == 0


def test_what_cannot_be_converted():
    X, y = table(2, 0)
    for arguments, message in [
        ([RandomForestClassifier()], "not a RandomForestClassifier"),
        ([DecisionTreeClassifier()], "not fitted"),
        ([DecisionTreeClassifier().fit(X, np.c_[y, y])], "2 outputs"),
        ([DecisionTreeClassifier().fit(X, y), list("abca")], "4 distinct names"),
    ]:
        with pytest.raises(IfthenError, match=message):
            rules_from_tree(*arguments)

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor

from ifthen import IfthenError, LCSClassifier, LCSRegressor, RuleSet
from ifthen.datasets import make_multiplexer, make_parity


def markers(seed, two_patterns):
    """Disease follows the parity of g0 and g1; or, in the second half of the rows, of g2 and g3."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.choice(3, (1600, 30), p=[0.5, 0.4, 0.1])).add_prefix("g")
    first, second = (X.g0 > 0) ^ (X.g1 > 0), (X.g2 > 0) ^ (X.g3 > 0)
    y = np.where(two_patterns & (X.index >= 800), second, first) ^ (random.random(1600) < 0.1)
    return X, y


@pytest.fixture(scope="module")
def heterogeneous():
    return LCSClassifier().fit(*markers(0, True))


@pytest.mark.parametrize(("n_bits", "ideal"), [(6, 8), (11, 16), (20, 32)])
def test_multiplexers_are_solved_with_few_rules(n_bits, ideal):
    model = LCSClassifier().fit(*make_multiplexer(n_bits, 3000, shuffle_columns=True))
    assert model.score(*make_multiplexer(n_bits, 5000, random_state=1)) == 1
    assert len(model.rules_) <= ideal
    assert model.history_.score.iloc[-1] > 0.99


def test_parity_among_noise():
    model = LCSClassifier().fit(*make_parity(3, 2000, n_noise=10))
    assert model.score(*make_parity(3, 2000, n_noise=10, random_state=1)) == 1


def test_a_noisy_interaction_needs_no_tuning():
    model = LCSClassifier().fit(*markers(0, False))
    assert {column.name for column in model.rules_.model.tested_columns()} == {"g0", "g1"}
    assert model.score(*markers(1, False)) > 0.88
    assert model.history_.nu.iloc[-1] <= 3
    assert [set(group.columns) for group in model.subgroups()] == [{"g0", "g1"}]


@pytest.mark.parametrize("seed", range(3))
def test_noise_alone_gives_no_rules(seed):
    X, y = markers(seed, False)
    model = LCSClassifier().fit(X, np.random.default_rng(seed).permutation(y))
    assert (len(model.rules_), model.subgroups()) == (0, [])


def test_two_patterns_are_told_apart(heterogeneous):
    assert set(np.argsort(-heterogeneous.feature_importances_)[:4]) == {0, 1, 2, 3}
    pairs = heterogeneous.cooccurrence_.set_index(["first", "second"]).share
    assert pairs["g0", "g1"] > pairs.drop(pairs.index[:6]).max()
    groups = {frozenset(group.columns): group.rows for group in heterogeneous.subgroups()}
    assert groups.keys() == {frozenset(["g0", "g1"]), frozenset(["g2", "g3"])}
    assert np.mean(groups[frozenset(["g0", "g1"])] < 800) > 0.62


def test_the_population_table_holds_true_counts(heterogeneous):
    X, y = markers(0, True)
    table = heterogeneous.population_
    assert table.numerosity.sum() == heterogeneous.history_.copies.iloc[-1] == 1000
    for _, rule in table[table.born < heterogeneous.history_.iteration.iloc[-1] - 1600][
        :20
    ].iterrows():
        covered = X.eval(rule["if"])
        assert (rule.matched, rule.correct) == (covered.sum(), (y[covered] == rule.then).sum())


def slow_compaction(method, table, X, y):
    covers = {text: X.eval(text).to_numpy() for text in table["if"]}
    accuracy, lengths = table.correct / table.matched, table["if"].str.count("g")
    if method == "qrf":
        return set(table["if"][(accuracy > 0.5) & ((lengths == 1) | (table.correct > 1))])
    merit = accuracy if method == "qrc" else accuracy * (1 - lengths / 31) * table.numerosity
    ranked = table.assign(merit=merit, tie=table.matched * (method == "qrc"))
    kept, left = set(), np.ones(len(y), bool)
    for _, rule in ranked.sort_values(["merit", "tie"], ascending=False, kind="stable").iterrows():
        taken = covers[rule["if"]] & ((y == rule.then) | (method == "qrc"))
        if (taken & left).any():
            kept, left = kept | {rule["if"]}, left & ~taken
    return kept


@pytest.mark.parametrize("method", ["qrf", "qrc", "pdrc"])
def test_classic_compactions_equal_their_definitions(heterogeneous, method):
    model = pickle.loads(pickle.dumps(heterogeneous)).compact(method)
    expected = slow_compaction(method, model.population_, *markers(0, True))
    assert set(model.rules_.to_frame()["if"]) == expected | {"else"}


def test_the_filter_keeps_seasoned_rules_that_beat_chance(heterogeneous):
    model, (_, y) = pickle.loads(pickle.dumps(heterogeneous)).compact("filter"), markers(0, True)
    table = model.population_
    is_seasoned = table.born + 1600 <= model.history_.iteration.iloc[-1]
    beats_chance = table.correct / table.matched > np.where(table.then, y.mean(), 1 - y.mean())
    assert set(model.rules_.to_frame()["if"]) == {*table["if"][is_seasoned & beats_chance], "else"}


def test_without_compaction_the_vote_is_by_fitness_and_numerosity():
    X, y = markers(0, False)
    model = LCSClassifier(iterations=5000, population_size=100, compaction=None).fit(X, y)
    table = model.population_
    says = np.array([X.eval(text) for text in table["if"]]).T * np.array(
        table.fitness * table.numerosity
    )
    heard = says.any(axis=1)
    expected = says[heard] @ table.then / says[heard].sum(axis=1)
    assert model.predict_proba(X)[heard, 1] == pytest.approx(expected, abs=0.005)
    assert RuleSet.parse(str(model.rules_)).predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("learner", [LCSClassifier, LCSRegressor])
def test_continuing_after_a_pickle_is_as_if_it_had_never_stopped(learner):
    X, y = markers(0, True)
    whole = learner(iterations=25_000).fit(X, y)
    stopped = pickle.loads(pickle.dumps(learner(iterations=12_500).fit(X, y))).partial_fit(X, y)
    pd.testing.assert_frame_equal(stopped.population_, whole.population_)
    assert str(stopped.rules_) == str(whole.rules_)
    copy = pickle.loads(pickle.dumps(whole))
    assert copy.partial_fit(*markers(1, True)).rules_ == whole.partial_fit(*markers(1, True)).rules_


def test_later_rows_bring_new_categories_values_and_classes():
    x = np.tile(np.arange(10), 20)
    early = pd.DataFrame({"tree": np.repeat(["oak", "elm"], 100), "x": x})
    late = pd.DataFrame({"tree": np.repeat(["ash", "oak"], 100), "x": x + 10})
    early_y = np.where((early.tree == "oak") & (x > 4), "fell", "keep")
    late_y = np.where(late.tree == "ash", "burn", np.where(late.x > 16, "keep", "fell"))
    model = LCSClassifier(iterations=20_000).partial_fit(early, early_y).partial_fit(late, late_y)
    assert model.classes_.tolist() == ["burn", "fell", "keep"]
    assert (model.score(early, early_y), model.score(late, late_y)) == (1, 1)


@pytest.mark.parametrize(
    "concept", [lambda a: a > 0.52, lambda a: a > 0.99, lambda a: abs(a - 0.505) < 0.005]
)
def test_a_threshold_between_quantiles_invents_no_interaction(concept):
    X, fresh = np.random.default_rng(0).random((2, 5000, 5))
    model = LCSClassifier().fit(X, concept(X[:, 0]))
    assert [column.name for column in model.rules_.model.tested_columns()] == ["x0"]
    assert model.score(fresh, concept(fresh[:, 0])) > 0.998


def test_a_stream_can_move_into_new_ranges():
    x = np.sort(np.random.default_rng(0).random(2000))
    y, model = abs(x - 0.8) < 0.1, LCSClassifier(iterations=5000)
    for rows in np.split(np.arange(2000), 20):
        model.partial_fit({"x": x[rows]}, y[rows])
    assert model.score({"x": x}, y) > 0.99


def test_a_row_that_recurs_counts_each_time():
    model = LCSRegressor(iterations=10)
    for y in [0] + [1] * 9:
        model.partial_fit([[0]], [y])
    assert model.predict([[0]]).tolist() == [0.9]


def test_compacting_again_keeps_the_method(heterogeneous):
    model = pickle.loads(pickle.dumps(heterogeneous)).compact("pdrc").set_params(max_rules=4)
    assert (model.compact().compaction, len(model.rules_)) == ("pdrc", 4)


def test_rules_keep_their_meaning_when_bins_are_added():
    x = np.tile(np.arange(0, 100, 10), 10)
    model = LCSClassifier(iterations=3000).fit({"x": x}, x > 45)
    before = set(zip(model.population_["if"], model.population_.then, strict=True))
    model.set_params(iterations=1, ga_threshold=10**9).partial_fit({"x": x + 3}, x > 45)
    assert before <= set(zip(model.population_["if"], model.population_.then, strict=True))


def test_own_scores_guide_the_search():
    X, y = markers(0, False)
    for scores in ({"G7": 1}, np.arange(30) == 7):
        model = LCSClassifier(iterations=30, feature_scores=scores).fit(X, y)
        assert model.feature_scores_.tolist() == [i == 7 for i in range(30)]
        assert model.population_["if"].str.contains("g7").mean() > 0.6


@pytest.mark.parametrize("method", ["multisurf", "multisurf*", "turf"])
def test_each_relief_score_finds_the_pair(method):
    model = LCSClassifier(iterations=1, feature_scores=method).fit(*markers(0, False))
    assert set(np.argsort(-model.feature_scores_)[:2]) == {0, 1}


def test_a_rare_class_gets_its_rule():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 8, (4000, 6))).add_prefix("c")
    y = (X.c0 == 7) & (X.c1 == 0)
    assert LCSClassifier().fit(X, y).predict(X).tolist() == y.tolist()


def test_the_regressor_beats_a_small_tree():
    (X, y), fresh = (make_friedman1(1000, noise=1, random_state=seed) for seed in (0, 1))
    model = LCSRegressor().fit(X, y)
    assert model.score(*fresh) > DecisionTreeRegressor(max_depth=4).fit(X, y).score(*fresh)
    assert RuleSet.parse(str(model.rules_)).predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("scale", [1e-9, 1, 1e12])
def test_the_regressor_gives_each_step_its_constant(scale):
    x = np.tile(np.arange(30), 20)
    model = LCSRegressor(iterations=20_000).fit({"x": x}, scale * (1000 + x // 10))
    assert model.predict({"x": [0, 15, 29]}) / scale == pytest.approx([1000, 1001, 1002], abs=0.02)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"compaction": "best"}, "'select' or 'filter'"),
        ({"feature_scores": [1, 2]}, "2 scores for 30 columns"),
        ({"feature_scores": {"g00": 1}}, "did you mean"),
        ({"feature_scores": {"g0": np.nan}}, "finite"),
        ({"population_size": 10**9}, "to 1,000,000"),
        ({"mutation": 4}, "from 0 to 1"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(IfthenError, match=message):
        LCSClassifier(**setting).fit(*markers(0, False))


def test_new_class_weights_apply_when_the_same_rows_come_again():
    X, y, u = {"group": ["u"] * 32 + ["v"] * 160}, [1] * 8 + [0] * 184, {"group": ["u"]}
    model = LCSClassifier(iterations=5000).fit(X, y)
    assert model.predict(u).tolist() == [0]
    assert model.set_params(class_weight="balanced").partial_fit(X, y).predict(u).tolist() == [1]
    assert len(model.attribute_tracking_) == 192

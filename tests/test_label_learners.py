"""Every learner of several labels, and what is particular to each."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV

import ifthen
from ifthen import C45Classifier, IfthenError, MultiLabelLCS, RuleSet, ScoredRulesClassifier
from ifthen.datasets import make_graded_bits, make_graded_numbers
from ifthen.multilabel import (
    BinaryRelevance,
    LabelPowerset,
    PairwiseRanking,
    RAkEL,
    SelectLabel,
    evaluate,
)

FITNESSES = pytest.mark.parametrize("fitness", ["strength", "accuracy"])
LEARNERS = pytest.mark.parametrize(
    "learner",
    [
        ScoredRulesClassifier(),
        C45Classifier(),
        ifthen.MMACClassifier(),
        MultiLabelLCS(iterations=20_000),
        MultiLabelLCS(iterations=20_000, fitness="accuracy"),
        BinaryRelevance(),
        LabelPowerset(ScoredRulesClassifier()),
        PairwiseRanking(C45Classifier()),
        RAkEL(ifthen.LCSClassifier(iterations=5000), k=2, overlap=False),
    ],
    ids=repr,
)


def pets(n_rows=400, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "size": random.integers(0, 10, n_rows),
            "coat": random.choice(["fur", "scales", "feathers"], n_rows),
            "noise": random.random(n_rows),
        }
    )
    big, furry = X["size"] > 6, X.coat == "fur"
    labels = {"heavy": big, "costly {!}": big, "soft": furry, "lap": furry & ~big}
    return X, pd.DataFrame(labels).astype(int)


@LEARNERS
def test_plain_labels_are_learned_and_kept(learner, tmp_path):
    (X, Y), (fresh, truth) = pets(), pets(seed=1)
    model = clone(learner).fit(X, Y)
    assert model.classes_.tolist() == list(Y)
    # MMAC's one list is made of rules for single labels, and may lack a combination.
    least = 0.85 if isinstance(learner, ifthen.MMACClassifier) else 0.98
    assert model.score(fresh, truth.iloc[:, ::-1]) >= least
    model.rules_.save(tmp_path / "model.json")
    for same in (ifthen.load(tmp_path / "model.json"), RuleSet.parse(str(model.rules_))):
        assert same.predict_proba(fresh).tolist() == model.predict_proba(fresh).tolist()
    explained = model.rules_.explain(fresh).prediction
    assert model.score(fresh, explained) == 1
    pd.testing.assert_frame_equal(
        model.rules_.to_frame(), model.rules_.measured_on(X, Y).to_frame()
    )


@LEARNERS
def test_order_changes_nothing_and_a_weight_is_that_many_rows(learner):
    X, Y = pets(150)
    Y, weights = Y ^ (np.random.default_rng(0).random(Y.shape) < 0.1), np.arange(150) % 3
    rows = np.random.default_rng(0).permutation(np.arange(150).repeat(weights))
    weighted = clone(learner).fit(X, Y, sample_weight=weights)
    assert str(clone(learner).fit(X.iloc[rows, ::-1], Y.iloc[rows]).rules_) == str(weighted.rules_)


@LEARNERS
@pytest.mark.parametrize("varying", [[], ["heavy"]])
def test_labels_that_never_vary(learner, varying):
    X, Y = pets(200)
    Y = Y[varying].assign(always=1, never=0)
    assert clone(learner).fit(X, Y).predict(X).tolist() == Y.to_numpy().tolist()


@pytest.mark.parametrize(
    "learner", [ScoredRulesClassifier, C45Classifier, MultiLabelLCS, ifthen.MMACClassifier]
)
@pytest.mark.parametrize("limit", [0, 1, 2])
def test_the_limit_on_rules_holds(learner, limit):
    assert len(learner(max_rules=limit).fit(*pets()).rules_) == limit


@pytest.mark.parametrize("learner", [ScoredRulesClassifier(), MultiLabelLCS(fitness="accuracy")])
def test_noise_gets_no_rules(learner):
    assert len(clone(learner).fit(pets()[0], pets(seed=1)[1]).rules_) == 0


def test_one_scored_rule_serves_labels_that_go_together():
    rules = ScoredRulesClassifier().fit(*pets()).rules_
    (big,) = (rule for rule in rules if rule.text.startswith("if size > 6 then"))
    assert big.outcome["heavy"] == big.outcome["costly {!}"] > 0 > big.outcome["lap"]


@pytest.mark.parametrize("seed", range(5))
def test_the_tree_sums_the_labels_entropies(seed, messy):
    X, y = messy(seed)
    X, Y = X[list("rstu")], np.column_stack([y == 0, y > 1, (X.s < "c") ^ (y == 1)])

    def bits(rows):
        return len(rows) * sum(entropy([p, 1 - p]) for p in rows.mean(axis=0))

    gains = {c: bits(Y) - sum(bits(Y[X[c] == v]) for v in set(X[c])) for c in X}
    able = [c for c in X if gains[c] >= np.mean(list(gains.values()))]
    best = max(able, key=lambda column: gains[column] / entropy(X[column].value_counts()))
    assert C45Classifier(prune=False).fit(X, Y).tree_.nodes[1].condition.column == best


def test_the_tree_cuts_many_values_exactly_and_shares_out_gaps():
    x = np.r_[np.arange(3000.0), [np.nan] * 30]
    model = C45Classifier().fit({"x": x}, np.column_stack([x > 1234, x > 2500]))
    assert model.predict({"x": [1234, 1235, 2500, 2501]}).tolist() == [
        [0, 0],
        [1, 0],
        [1, 0],
        [1, 1],
    ]


def noisy_pets():
    X, Y = pets()
    return X, Y.to_numpy() ^ (np.random.default_rng(0).random(Y.shape) < 0.2)


BASES = [ifthen.OneRClassifier(), ScoredRulesClassifier(), ifthen.CN2Classifier(ordered=False)]


@pytest.mark.parametrize("base", BASES, ids=repr)
def test_binary_relevance_and_the_powerset_are_their_classifiers(base):
    X, Y = noisy_pets()
    model, alone = BinaryRelevance(base).fit(X, Y), [clone(base).fit(X, y) for y in Y.T]
    assert model.predict(X).T.tolist() == [each.predict(X).tolist() for each in alone]
    np.testing.assert_allclose(model.predict_proba(X).T, [m.predict_proba(X)[:, 1] for m in alone])
    codes = clone(base).fit(X, Y @ [1, 2, 4, 8]).predict(X)
    assert (LabelPowerset(base).fit(X, Y).predict(X) @ [1, 2, 4, 8]).tolist() == codes.tolist()


def test_pairwise_ranking_cuts_at_the_empty_sets_votes():
    (X, Y), base = noisy_pets(), ifthen.RipperClassifier()
    votes = np.array([clone(base).fit(X, y).predict(X) for y in Y.T])
    against = (1 - votes).sum(axis=0)
    for first, second in itertools.combinations(range(4), 2):
        rows = Y[:, first] != Y[:, second]
        second_wins = clone(base).fit(X[rows], Y[rows, second]).predict(X)
        votes[[first, second]] += [1 - second_wins, second_wins]
    assert PairwiseRanking().fit(X, Y).predict(X).T.tolist() == (votes > against).tolist()


@pytest.mark.parametrize(("overlap", "n_blocks", "n_uses"), [(True, 14, 6), (False, 3, 1)])
def test_rakel_gives_each_label_a_like_say(overlap, n_blocks, n_uses):
    X, Y = np.random.default_rng(0).integers(2, size=(2, 100, 7))
    model = RAkEL(overlap=overlap).fit(X, Y)
    groups = [block.labels for block in model.rules_.model.blocks]
    assert len(set(groups)) == n_blocks
    assert np.abs(np.bincount(np.concatenate(groups)) - n_uses).max() <= overlap
    assert RAkEL(overlap=overlap, n_jobs=2).fit(X, Y).rules_ == model.rules_


@pytest.mark.parametrize(
    ("strategy", "expected"), [("max", "a"), ("min", "b"), ("ignore", "c"), ("copy", "a")]
)
def test_selecting_one_label(strategy, expected):
    y = [["a", "b"]] * 30 + [["c"]] * 10 + [["a"]] * 5 + [["c"]] * 21 + [[]] * 40
    X = {"x": [0] * 45 + [1] * 21 + [2] * 40}
    rules = SelectLabel(C45Classifier(), strategy=strategy).fit(X, y).rules_
    assert rules.explain({"x": [0, 2]}).prediction.tolist() == [(expected,), ()]


def test_unsplit_lists_are_pointed_out():
    with pytest.warns(ifthen.Remark, match="split them first"):
        ScoredRulesClassifier().fit({"x": [1, 2, 3] * 9}, ["a; b", "a", "b"] * 9)


def test_a_search_reaches_the_classifier_inside():
    grid = {"estimator__max_rules": [0, 3]}
    search = GridSearchCV(BinaryRelevance(ifthen.RipperClassifier()), grid, cv=2).fit(*pets())
    assert (search.best_params_, search.best_score_) == ({"estimator__max_rules": 3}, 1)
    assert evaluate(search, *pets(seed=1))["micro_f1"] == 1


def test_a_learner_of_classes_says_how_to_give_it_labels():
    with pytest.raises(IfthenError, match=r"BinaryRelevance\(RipperClassifier\(\)\)"):
        ifthen.RipperClassifier().fit(*pets())


@FITNESSES
@pytest.mark.parametrize(
    ("problem", "most"), [(make_graded_bits, 0.02), (make_graded_numbers, 0.05)]
)
def test_graded_confidences_are_learned(fitness, problem, most):
    model = MultiLabelLCS(fitness=fitness).fit(*problem())
    X, Y, C = problem(random_state=1)
    figures = evaluate(model, X, Y, C)
    assert figures["hamming_loss"] <= most
    assert figures["confidence_error"] == pytest.approx(
        (model.predict_confidence(X) - C).abs().mean(axis=None)
    )
    assert figures["confidence_error"] <= 0.1
    curves = model.history_[["hamming_loss", "confidence_error"]]
    assert (curves.iloc[-1] < 0.75 * curves.iloc[0]).all()


def test_the_whole_population_votes_by_strength_and_error():
    X, Y, C = make_graded_bits()
    model = MultiLabelLCS(compaction=None).fit(X, Y, confidence=C)
    rules = model.population_
    np.testing.assert_allclose(
        rules.fitness, (rules.strength * np.exp(-2 * rules.error)).clip(1e-12)
    )
    row = X[:1]
    fit = rules[[len(row.query(conditions)) > 0 for conditions in rules["if"]]]
    says = fit.fitness * fit.numerosity
    expected = np.average(fit.confidence.tolist(), axis=0, weights=says)
    np.testing.assert_allclose(model.predict_confidence(row)[0], expected, atol=0.005)
    assert evaluate(model, X, Y, C)["confidence_error"] < 0.05


def test_the_accuracy_scheme_counts_what_each_rule_fits():
    X, Y, C = make_graded_bits(300)
    model = MultiLabelLCS(fitness="accuracy", iterations=5000).fit(X, Y, C)
    for rule in (
        model.population_.query("born < 4000").head(20).rename(columns={"if": "tests"}).itertuples()
    ):
        rows = X.query(rule.tests).index
        agreeing = Y.loc[rows] == [label in rule.then for label in Y]
        assert (rule.matched, rule.correct) == (len(rows), agreeing.mean(axis=1).sum())
        np.testing.assert_allclose(rule.confidence, C.loc[rows].mean(), atol=1e-3)


def test_classes_are_taken_as_labels():
    X, y = load_iris(return_X_y=True)
    assert MultiLabelLCS().fit(X, y).score(X, np.eye(3)[y]) >= 0.98


@FITNESSES
def test_continuing_is_one_longer_fit(fitness):
    X, Y, C = make_graded_numbers(300)
    halves = MultiLabelLCS(fitness=fitness, iterations=6000).fit(X, Y, C)
    halves = pickle.loads(pickle.dumps(halves)).partial_fit(X, Y, C)
    whole = MultiLabelLCS(fitness=fitness, iterations=12_000).fit(X, Y, C)
    for compaction in ("select", "filter", "qrf", "qrc", "pdrc"):
        assert str(halves.compact(compaction).rules_) == str(whole.compact(compaction).rules_)


@FITNESSES
def test_a_later_batch_brings_a_new_label(fitness):
    model = MultiLabelLCS(fitness=fitness, iterations=10_000)
    model.fit({"x": ["p", "q"] * 50}, [["m"], ["m", "z"]] * 50)
    model.partial_fit({"x": ["r"] * 50}, [["z", "a"]] * 50, [[1, 0.5]] * 50)
    assert model.classes_.tolist() == ["m", "z", "a"]
    expected = [[1, 0, 0], [1, 1, 0], [0, 1, 0.5]]
    np.testing.assert_allclose(model.predict_confidence({"x": list("pqr")}), expected, atol=0.03)

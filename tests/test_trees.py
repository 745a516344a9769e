"""C4.5, PART and C4.5rules, against worked examples and slow references."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
import slow_c45 as slow

import ifthen
from ifthen import C45Classifier, C45RulesClassifier, IfthenError, PartClassifier, RuleSet
from ifthen.data.sources import source_of
from ifthen.data.tables import infer_table
from ifthen.learners.trees.c45rules import column_bits, rule_bits
from ifthen.learners.trees.generalising import General, general_rules
from ifthen.learners.trees.grower import Grower
from ifthen.learners.trees.grown import grown_of
from ifthen.learners.trees.nursery import DONE, NONE
from ifthen.learners.trees.pessimism import expected_errors, pessimism_at
from ifthen.learners.trees.sifting import best_subset
from ifthen.rules.matching import chunks
from ifthen.search import bitsets
from ifthen.search.description_length import Confusion, data_bits
from ifthen.search.encoding import encode
from ifthen.search.searcher import Searcher


def encoded_rows(X, y, weights=None):
    """The table as the kernels get it, and as the slow reference does."""
    encoded = encode(infer_table(source_of(X)), y, np.ones(len(y)) if weights is None else weights)
    ranks = encoded.data.ranks[:, : len(y)].T.tolist()
    values = [[None if rank < 0 else rank for rank in row] for row in ranks]
    sizes = encoded.data.weights.tolist() or [1.0] * len(y)
    rows = list(zip(values, encoded.labels.tolist(), sizes, strict=True))
    return encoded, rows, (encoded.data.ordered.tolist(), len(set(y.tolist())))


def shape(nodes, at=0):
    node = nodes[at]
    branches = {nodes[child].branch: shape(nodes, child) for child in node.children}
    cut = None if node.cut == NONE else node.cut
    return (node.column, cut, branches) if branches else round(node.weight, 5)


def test_quinlans_weather_tree(weather):
    assert str(C45Classifier().fit(*weather).tree_).splitlines() == [
        "outlook = overcast then yes (83.3%)",
        "(outlook = rainy or missing)",
        "|   (windy = false or missing) then yes (80%)",
        "|   windy = true then no (75%)",
        "outlook = sunny",
        "|   humidity <= 78 then yes (75%)",
        "|   (humidity > 78 or missing) then no (80%)",
    ]


def test_pessimistic_rates():
    rates = [expected_errors(n, 0, pessimism_at(0.25)) / n for n in (6, 9, 1)]
    assert rates == pytest.approx([0.206, 0.143, 0.750], abs=5e-4)
    for total, wrong in [(16, 1), (200, 37.5), (3.2, 0.4), (2, 1.7), (0.5, 0.2)]:
        found = expected_errors(total, wrong, pessimism_at(0.25))
        assert found == pytest.approx(slow.limit(total, wrong))


@pytest.mark.parametrize("seed", range(24))
def test_trees_match_the_slow_reference(seed, messy):
    X, y = messy(seed, gaps=0.15 * (seed % 2))
    weights = np.random.default_rng(seed).uniform(0.5, 1.9, len(y)) if seed % 3 == 0 else None
    encoded, rows, about = encoded_rows(X, y, weights)
    whole = slow.grown(rows, *about)
    for prune, raising in [(False, False), (True, False), (True, True)]:
        expected = slow.collapsed(whole)
        expected = slow.pruned(expected, raising) if prune else expected
        nodes = Grower(encoded, 2, None, 0.25, prune=prune, raise_subtrees=raising).grow()
        assert shape(grown_of(nodes)) == slow.shape(expected)


def test_raising_changes_some_of_those_trees(messy):
    sizes = [
        [len(C45Classifier(raise_subtrees=r).fit(*messy(seed)).rules_) for r in (False, True)]
        for seed in range(24)
    ]
    assert any(without != raised for without, raised in sizes)


@pytest.mark.parametrize("seed", range(10))
def test_partial_trees_match_the_slow_reference(seed, messy):
    encoded, rows, about = encoded_rows(*messy(seed, gaps=0.15 * (seed % 2)))
    grower = Grower(encoded, 2, None, 0.25, partial=True)
    while (expected := slow.partial(rows, *about)).children:
        nodes = grower.grow()
        assert shape(grown_of(nodes)) == slow.shape(expected)
        heaviest = max(slow.weight(n.rows) for n in slow.leaves(expected) if n.is_expanded)
        leaf = np.argmax(nodes["weight"] * (nodes["step"] == DONE) * (nodes["column"] == NONE))
        assert nodes["weight"][leaf] == pytest.approx(heaviest)
        grower.remove_covered(int(leaf))
        rows = without(rows, followed(expected, grown_of(nodes), leaf).rows)
    assert shape(grown_of(grower.grow())) == slow.shape(expected)


def followed(root, nodes, at):
    return followed(root, nodes, nodes[at].parent).children[nodes[at].branch] if at else root


def without(rows, covered):
    taken = {id(values): weight for values, _, weight in covered}
    left = [(x, y, w - taken.get(id(x), 0)) for x, y, w in rows]
    return [row for row in left if row[2] > 1e-9]


@pytest.mark.parametrize("seed", range(8))
def test_a_trees_rules_are_exclusive_and_gaps_reach_a_leaf(seed, messy):
    rules = C45Classifier().fit(*messy(seed, gaps=0.1 * (seed % 2))).rules_
    X, _ = messy(seed + 100, gaps=0.4)
    (chunk,) = chunks(infer_table(source_of(X)))
    n_fitting = sum(chunk.fits(rule).astype(int) for rule in rules.model.rules)
    assert n_fitting.max() == 1
    assert n_fitting.min() == 1 or rules.record.tree.exhaustive
    assert RuleSet.parse(str(rules)).predict_proba(X).tolist() == rules.predict_proba(X).tolist()


@pytest.mark.parametrize("learner", [C45Classifier, PartClassifier])
def test_a_gap_follows_the_heaviest_branch(learner):
    x = np.r_[np.arange(100.0), [np.nan] * 4]
    z = np.tile([0, 1], 52)
    model = learner().fit({"x": x, "z": z}, np.where(x < 30, "low", "high"))
    assert "(x > 29 or missing)" in str(model.rules_.tree or model.rules_)
    assert model.predict({"x": [np.nan, 3], "z": [0, 0]}).tolist() == ["high", "low"]


def test_categories_that_agree_share_a_leaf():
    colours = np.repeat(["red", "pink", "blue", "teal", "grey", "tan", "jade"], [30, 9] + [8] * 5)
    model = C45Classifier().fit({"colour": colours}, np.isin(colours, ["red", "pink"]))
    assert model.rules_.to_frame()["if"].tolist() == ["colour not in {pink, red}", "else"]
    assert model.predict({"colour": ["mauve", None]}).tolist() == [False, True]


def test_a_category_without_rows_at_a_node_gets_that_nodes_class():
    cells = [("in", "a", 1)] * 30 + [("in", "b", 0)] * 10 + [("out", k, 0) for k in "aabc"] * 30
    frame = pd.DataFrame(cells, columns=["side", "kind", "y"])
    model = C45Classifier().fit(frame[["side", "kind"]], frame.y)
    assert model.tree_.nodes[1].condition.column == "side"
    assert model.predict({"side": "in", "kind": "c"}).tolist() == [1]


@pytest.mark.parametrize("learner", [C45Classifier, PartClassifier, C45RulesClassifier])
def test_a_cut_between_coarse_bins_is_refined(learner):
    x = np.random.default_rng(0).permutation(20_000)
    model = learner().fit({"x": x / 4}, (x > 7_777) & (x <= 7_900))
    assert model.predict({"x": np.array([7_777, 7_778, 7_900, 7_901]) / 4}).tolist() == [0, 1, 1, 0]


def test_a_tree_deeper_than_pythons_stack():
    steps = np.repeat(np.arange(1100), 2)
    X = np.repeat(np.eye(1100, dtype=np.int8)[:, :-1], 2, axis=0)
    model = C45Classifier(prune=False, min_rows=1).fit(X.astype(bool), steps == 1099)
    assert model.tree_.depth == 1099
    assert model.score(X.astype(bool), steps == 1099) == 1


@pytest.mark.parametrize("limit", range(0, 14, 2))
def test_a_limit_on_rules_cuts_the_tree_back(limit, messy):
    X, y = messy(3, n_rows=600)
    whole, cut = C45Classifier().fit(X, y), C45Classifier(max_rules=limit).fit(X, y)
    assert limit - 3 <= len(cut.rules_) <= limit < len(whole.rules_)
    assert cut.score(X, y) >= C45Classifier(max_rules=max(limit - 2, 0)).fit(X, y).score(X, y)
    assert len(set(cut.predict(X))) > 1 or limit == 0


def fewest_errors(nodes, counts, at, most):
    """By the number of leaves, trying every way to pool the children or to leave them alone."""
    fewest = {1: nodes[at].errors}
    children, classes = nodes[at].children, range(counts.shape[1])
    below = {child: fewest_errors(nodes, counts, child, most) for child in children}
    options = [[(None, *own) for own in below[child].items()] for child in children]
    for child, own in zip(children, options, strict=True):
        own += [(label, 0, counts[child].sum() - counts[child, label]) for label in classes]
    for choice in itertools.product(*options) if children else ():
        pools, sizes, errors = zip(*choice, strict=True)
        if (n_leaves := len(set(pools) - {None}) + sum(sizes)) <= most:
            fewest[n_leaves] = min(fewest.get(n_leaves, math.inf), sum(errors))
    return fewest


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("limit", [1, 3, 5])
def test_the_cut_tree_makes_the_fewest_errors(seed, limit, messy):
    X, y = messy(seed, n_rows=600, gaps=0)
    y = (y == y[0]).astype(int)
    grower = Grower(encoded_rows(X, y)[0], 2, None, 0.25, raise_subtrees=True)
    fewest = fewest_errors(grown_of(grower.grow()), grower.counts, 0, limit + 1)
    model = C45Classifier(max_rules=limit).fit(X, y)
    assert len(model.rules_) <= limit
    assert (model.predict(X) != y).sum() == min(fewest.values())


def test_a_split_that_does_not_fit_keeps_its_best_branches():
    kinds = np.repeat(list("abcdef"), [10, 50, 20, 40, 10, 60])
    model = C45Classifier(max_rules=2).fit({"kind": kinds}, kinds)
    assert len(model.rules_) == 2
    assert model.predict({"kind": list("bdf")}).tolist() == list("bdf")


def test_a_tree_of_one_leaf_says_whom_it_is_for(weather):
    assert str(C45Classifier(max_rules=0).fit(*weather).tree_) == "all rows then yes (62.5%)"


@pytest.mark.parametrize("learner", [C45Classifier, PartClassifier])
def test_gaps_do_not_outvote_a_leafs_complete_rows(learner):
    X = {"income": [10.0] * 30 + [90.0] * 70 + [np.nan] * 80}
    model = learner().fit(X, ["bad"] * 30 + ["good"] * 70 + ["bad"] * 80)
    # The leaves have 30 + 24 bad rows, and 70 good with 56 bad.
    chances = model.predict_proba({"income": [10, 90]})[:, 1]
    assert chances == pytest.approx([1 / 56, 71 / 128], abs=1e-3)
    assert sorted(model.rules_.to_frame().covered) == [30, 150]


@pytest.mark.parametrize("learner", [C45Classifier, PartClassifier])
def test_a_last_class_without_weight_keeps_its_place(learner):
    model = learner().fit({"x": range(30)}, np.repeat([0, 1, 2], 10), np.repeat([1, 1, 0], 10))
    assert model.predict_proba({"x": [0, 15]}).argmax(axis=1).tolist() == [0, 1]


def test_the_tree_is_saved_and_shown(run, loans):
    loans.to_csv("loans.csv", index=False)
    assert run("learn", "loans.csv", "-t", "decision", "--with", "c45", "-o", "m.json").code == 0
    assert run("show", "m.json", "--tree").out == f"{ifthen.load('m.json').tree}\n"
    drawing = run("show", "m.json", "--graphviz").out
    assert drawing.count(" -> ") == len(ifthen.load("m.json").tree.nodes) - 1
    run("learn", "loans.csv", "-t", "decision", "--with", "part", "-o", "m.json")
    assert "did not come from a tree" in run("show", "m.json", "--tree").err


def slow_general(path, label, rows):
    def rates(tests):
        own = [
            r for r in rows if all(r[0][c] is not None and a <= r[0][c] <= b for c, a, b in tests)
        ]
        wrong = sum(w for _, y, w in own if y != label)
        return (slow.limit(slow.weight(own), wrong), wrong, slow.weight(own)) if own else (1, 0, 0)

    while path:
        limit, wrong, total = rates(path)
        options = [(rates(rest), rest) for rest in itertools.combinations(path, len(path) - 1)]
        pessimistic = [round(each / (n or 1), 12) for (each, _, n), _ in options]
        is_no_worse = any(w * total <= wrong * n for (_, w, n), _ in options)
        if min(pessimistic) > round(limit / (total or 1), 12) and not is_no_worse:
            break
        path = options[int(np.argmin(pessimistic))][1]
    return frozenset(path), label


@pytest.mark.parametrize("seed", range(6))
def test_paths_are_generalised_as_the_slow_reference_does(seed, messy):
    encoded, rows, _ = encoded_rows(*messy(seed, gaps=0.1 * (seed % 2)))
    nodes = grown_of(Grower(encoded, 2, None, 0.25, prune=False).grow())

    def paths(at, path):
        node = nodes[at]
        below = (paths(c, (*path, node.ranks(nodes[c].branch))) for c in node.children)
        return list(itertools.chain(*below)) or [(path, node.label)]

    expected = {slow_general(path, label, rows) for path, label in paths(0, ())}
    found = general_rules(nodes, Searcher(encoded, 0, None), pessimism_at(0.25))
    assert {(frozenset(rule.tests), rule.label) for rule in found} == {e for e in expected if e[0]}


@pytest.mark.parametrize("n_rules", [0, 1, 7, 10, 11, 30])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_subset_has_the_shortest_description(n_rules, weighted):
    random = np.random.default_rng(n_rules)
    positive = random.random(300) < 0.4
    fits = random.random((n_rules, 300)) < np.where(positive, 0.3, random.random((n_rules, 1)) / 9)
    bits, weights = (
        random.uniform(5, 30, n_rules),
        random.integers(1, 1 + 3 * weighted + 1, 300) / 1,
    )

    def sides_of(rows):
        return weights[rows & positive].sum(), weights[rows & ~positive].sum()

    def length(chosen):
        covered = fits[chosen].any(axis=0)
        theory = bits[chosen].sum() - math.log2(math.factorial(chosen.sum()))
        return theory / 2 + data_bits(Confusion(*sides_of(covered), *sides_of(~covered)), 0.5)

    covers = np.array([bitsets.pack(rows) for rows in fits], np.uint64).reshape(n_rules, 5)
    sides = np.array([bitsets.pack(positive), bitsets.pack(~positive)])
    counts = np.array([sides_of(rows) for rows in [positive | ~positive, *fits]])
    chosen = best_subset(covers, bits, sides, weights[: 300 * weighted], counts, random)
    every = itertools.product([False, True], repeat=n_rules)
    rivals = map(np.array, every) if 0 < n_rules <= 10 else np.eye(n_rules, dtype=bool) ^ chosen
    assert chosen.any() == (n_rules > 0)
    assert all(length(chosen) <= length(rival) + 1e-6 for rival in rivals)


def test_the_bits_of_a_rule():
    X = {"kind": list("aabc") * 4, "size": np.arange(16)}
    encoded, _, _ = encoded_rows(X, np.arange(16) % 2)
    # A branch takes 1.5 bits on kind and 1 + 4 / 2 on size; shares of 1/3 and 2/3 take 0.918.
    assert sorted(column_bits(encoded)) == pytest.approx([2.418, 3.918], abs=1e-3)
    rule = General(((0, 0, 0), (1, 0, 0), (1, 0, 0)), 0, 0)
    assert rule_bits(rule, np.array([2.0, 4.0])) == pytest.approx(10 + math.log2(3 / 6))


def test_c45rules_undoes_a_trees_repeated_subtrees():
    X = pd.DataFrame(itertools.product([False, True], repeat=7), columns=list("abcdefg"))
    y = X.a & X.b | X.c & X.d
    rules = C45RulesClassifier().fit(X, y).rules_
    found = {frozenset(c.column for c in rule.conditions) for rule in rules if rule.prediction}
    assert found == {frozenset("ab"), frozenset("cd")}
    assert (rules.predict(X) == y).all()


def test_bad_settings_are_named(weather):
    with pytest.raises(IfthenError, match="confidence must be a number"):
        PartClassifier(confidence=0.9).fit(*weather)

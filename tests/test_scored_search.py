"""The parts of the scored-rules learner, each against a slow or an outside answer."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from ifthen import ScoredRulesClassifier, ScoredRulesRegressor
from ifthen.data.sources import source_of
from ifthen.data.tables import infer_table
from ifthen.data.target import numbers_of
from ifthen.learners.scored import batches, bodies
from ifthen.learners.scored.batches import Rows
from ifthen.learners.scored.bodies import ABOVE, AMONG, AT_MOST, NOT_AMONG
from ifthen.learners.scored.bounds import Bounds
from ifthen.learners.scored.card import Card
from ifthen.learners.scored.fitting import Objective
from ifthen.learners.scored.prices import Prices
from ifthen.learners.scored.proposing import Proposer
from ifthen.learners.scored.selection import base_card
from ifthen.learners.scored.stepwise import Tableau
from ifthen.learners.scored.wording import Wording
from ifthen.learners.steering.given import Given
from ifthen.learners.steering.steer import Steer
from ifthen.learners.training import Training
from ifthen.search import bitsets
from ifthen.search.encoding import encode

# Four labels, in three sets.
MEMBERS = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 1, 0]], bool)


class Problem:
    """A table, with every single test on it. One output is a number, and four are labels."""

    def __init__(self, X, y, n_outputs, seed=0):
        weights = np.random.default_rng(seed).uniform(0.5, 1.5, len(y))
        table = infer_table(source_of(X))
        self.encoded = encode(table, y % max(n_outputs, 2), weights)
        truth = (y - 1.0 if n_outputs == 1 else y % n_outputs)[self.encoded.order] / 1
        self.rows = Rows(self.encoded.data, truth, n_outputs)
        if n_outputs == len(MEMBERS):
            self.rows = Rows(self.encoded.data, truth, n_outputs, MEMBERS)
        steer = Steer(ScoredRulesRegressor(), Training(table, numbers_of(y), weights))
        self.bounds = Bounds(Given(steer, self.encoded), self.rows)
        self.tests = []
        for column, values in enumerate(self.encoded.values):
            kinds = (AMONG, NOT_AMONG) if isinstance(values, tuple) else (AT_MOST, ABOVE)
            ways = [*itertools.product(kinds, range(len(values))), (AMONG, -1), (NOT_AMONG, -1)]
            self.tests += [bodies.test_of(column, *way) for way in ways]

    def fits(self, body):
        fits = np.ones(len(self.rows.truth), bool)
        for test in body:
            ranks, named = self.encoded.data.ranks[test[0], : len(fits)], bodies.listed(test)
            outcomes = [ranks <= named[0], ranks > named[0], np.isin(ranks, named)]
            fits &= (
                outcomes[2]
                if test[1] == AMONG
                else [*outcomes, ~outcomes[2]][test[1]] & (ranks >= 0)
            )
        return fits

    def card(self, n_rules, seed=0):
        random = np.random.default_rng(seed)
        drawn = (
            tuple(self.tests[i] for i in random.choice(len(self.tests), 2)) for _ in range(200)
        )
        chosen = ((), *[b for b in drawn if 0.1 < self.fits(b).mean() < 0.9][:n_rules])
        scores = np.tile(base_card(self.rows).scores, (len(chosen), 1))
        ridge = np.full(self.rows.n_outputs, 0.7)
        return Card(chosen, random.normal(0, 0.2, scores.shape) * scores, scores, ridge)

    def objective(self, card):
        return Objective(self.rows.totals(card.bodies), card)

    def loss(self, card):
        totals = np.array([self.fits(body) for body in card.bodies]).T @ card.points
        truth = self.rows.truth
        if self.rows.n_outputs == 1:
            losses = (truth - totals[:, 0]) ** 2 / 2
        elif self.rows.has_labels:
            losses = (np.logaddexp(0, totals) - totals * MEMBERS.T[truth.astype(int)]).sum(axis=1)
        else:
            losses = -log_softmax(totals, axis=1)[np.arange(len(truth)), truth.astype(int)]
        return self.rows.weights @ losses + (card.ridge * card.points[1:] ** 2).sum() / 2


def with_points(card, values):
    points = np.zeros_like(card.points)
    points[card.scores] = values
    return replace(card, points=points)


def test_covers(messy):
    problem = Problem(*messy(0, gaps=0.2), 2)
    categories = [c for c, values in enumerate(problem.encoded.values) if len(values) == 5]
    sets = [bodies.test_of(categories[0], kind, 0, 3, 4) for kind in (AMONG, NOT_AMONG)]
    for body in itertools.combinations([*problem.tests[::5], *sets], 2):
        found = bitsets.unpack(problem.rows.cover(body), 160)
        assert found.tolist() == problem.fits(body).tolist()


@pytest.mark.parametrize("n_outputs", [1, 2, 3, 4])
def test_the_loss_and_its_derivatives(n_outputs, messy, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 64)
    problem = Problem(*messy(1, gaps=0.1), n_outputs)
    card = problem.card(5)
    objective, start = problem.objective(card), card.points[card.scores]

    def pull(values):
        moved = problem.objective(with_points(card, values))
        moved.begin()
        return moved.pull()

    assert objective.begin() == pytest.approx(problem.loss(card), abs=1e-3)
    slope = approx_fprime(start, lambda values: problem.loss(with_points(card, values)), 1e-6)
    np.testing.assert_allclose(objective.pull(), -slope, atol=1e-3)
    np.testing.assert_allclose(objective.hessian(), -approx_fprime(start, pull, 1e-6), atol=1e-3)
    totals, without = problem.rows.totals(card.bodies), card.points * (np.arange(6) != 2)[:, None]
    totals.loss(objective.terms, start)
    losses = [problem.loss(replace(card, ridge=0, points=p)) for p in (card.points, without)]
    assert totals.change(2, -card.points[2]) == pytest.approx(losses[1] - losses[0])


@pytest.mark.parametrize("n_outputs", [2, 3])
def test_points_are_those_of_ridge_logistic_regression(n_outputs, messy):
    problem = Problem(*messy(2), n_outputs)
    card = problem.objective(problem.card(8)).fitted(tolerance=1e-10)
    fits = np.array([problem.fits(body) for body in card.bodies[1:]]).T
    outside = LogisticRegression(C=1 / 0.7, tol=1e-9, max_iter=1000)
    outside.fit(fits, problem.rows.truth, sample_weight=problem.rows.weights)
    np.testing.assert_allclose(card.points[1:, card.scores[0]].T, outside.coef_, atol=2e-3)


def test_the_tableau_is_exact_for_squared_errors(messy):
    problem = Problem(*messy(3), 1)
    whole = problem.card(7)

    def best(*rules):
        scores = np.isin(np.arange(8), [0, *rules])[:, None]
        card = replace(whole, points=whole.points * scores, scores=scores)
        return replace(problem.objective(card).fitted(tolerance=1e-12), precision=1.0)

    tableau = Tableau(problem.rows.totals(whole.bodies), best(1, 2, 3), whole.scores)
    tableau.toggle([5, 2])
    loss = problem.loss(best(1, 3, 5))
    assert tableau.worths(False, 0.0)[0][6] == pytest.approx(
        loss - problem.loss(best(1, 3, 5, 6)), abs=1e-3
    )
    assert tableau.worths(True, 0.0)[0][3] == pytest.approx(
        problem.loss(best(1, 5)) - loss, abs=1e-3
    )
    np.testing.assert_allclose(tableau.cards()[1].points, best(1, 3, 5).points, atol=1e-6)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("n_outputs", [1, 2])
def test_the_best_single_test_is_proposed(seed, n_outputs, messy):
    problem = Problem(*messy(seed, gaps=0.15), n_outputs, seed)
    rows, base = problem.rows, replace(base_card(problem.rows), ridge=np.ones(n_outputs))
    card = replace(problem.objective(base).fitted(tolerance=1e-12), precision=1.0)
    mean = np.average(rows.truth, weights=rows.weights)
    pulls, bends = (
        rows.weights * (rows.truth - mean),
        rows.weights * (mean * (1 - mean)) ** (n_outputs - 1),
    )

    def gain(body):
        pull, bend = pulls[problem.fits(body)].sum(), bends[problem.fits(body)].sum()
        return pull**2 / (2 * (bend * (1 - bend / bends.sum()) + 1))

    found = Proposer(problem.bounds, rows, 1).new_rules(
        card, Prices(np.ones(6), 0, 0), 1, 1, 1, False
    )
    assert max(map(gain, found)) == pytest.approx(max(gain((test,)) for test in problem.tests))


def test_a_revision_moves_a_misplaced_cut_and_drops_a_needless_test():
    random = np.random.default_rng(0)
    X = {"x": random.permutation(5000), "z": random.integers(0, 10, 5000)}
    problem = Problem(X, 1 * (X["x"] > 3333), 2)
    x, z = (next(c for c in (0, 1) if len(problem.encoded.values[c]) == n) for n in (5000, 10))
    body = tuple(sorted([bodies.test_of(x, ABOVE, 2900), bodies.test_of(z, ABOVE, 0)]))
    card = replace(base_card(problem.rows), ridge=np.full(2, 0.5)).with_bodies([body])
    card = problem.objective(replace(card, scores=card.scores[[0, 0]])).fitted()
    proposer = Proposer(problem.bounds, problem.rows, 7)
    while revised := proposer.revised(card, Prices(np.full(2, 5.0), 0, 0), 10):
        card = problem.objective(revised).fitted()
    assert card.bodies[1:] == ((bodies.test_of(x, ABOVE, 3333),),)


def test_rules_that_would_be_printed_alike_are_one():
    problem = Problem({"flag": [True, False, None] * 20}, np.arange(60), 2)
    plain, known = bodies.test_of(0, AMONG, 0), bodies.test_of(0, NOT_AMONG, -1)
    card = base_card(problem.rows).with_bodies([(plain,), (plain, known)])
    card = replace(card, scores=card.scores[[0, 0, 0]], points=np.array([[0, 0], [0, 1.0], [0, 2]]))
    merged = Wording(problem.rows, problem.bounds.given).with_best_cuts(card)
    assert (merged.bodies, merged.points[1, 1]) == (((), (plain,)), 3)


@pytest.mark.parametrize("learner", [ScoredRulesClassifier, ScoredRulesRegressor])
def test_the_size_of_the_batches_changes_nothing(learner, messy, monkeypatch):
    X, y = messy(4, gaps=0.1, n_rows=700)
    whole = learner().fit(X, y).rules_
    monkeypatch.setattr(batches, "BATCH_ROWS", 128)
    assert len(whole) > 3
    assert str(learner().fit(X, y).rules_) == str(whole)

"""The search for m-of-n tests, against slow references and worked examples."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from ifthen.data.sources import source_of
from ifthen.data.tables import infer_table
from ifthen.learners.trepan.growing import promise
from ifthen.learners.trepan.literals import Literals
from ifthen.learners.trepan.search import MOfN, Search
from ifthen.learners.trepan.writing import Writer
from ifthen.rules.conditions import AtLeast, negate
from ifthen.rules.matching import meeting
from ifthen.search.encoding import encode

seeds = st.integers(0, 10_000)


def slow_gain(passes, labels):
    sides = [labels[passes], labels[~passes]]
    after = sum(len(side) * entropy(np.bincount(side), base=2) for side in sides if len(side))
    return len(labels) * entropy(np.bincount(labels), base=2) - after


def literals_of(frame, labels):
    """Also the table and the labels in the order of the search."""
    table = infer_table(source_of(frame))
    encoded = encode(table, labels, np.ones(len(labels)))
    return Literals(encoded), table.take(encoded.order), encoded.labels


def random_problem(seed):
    random = np.random.default_rng(seed)
    columns = {
        "x": [1, 2, 3, 4, None],
        "y": [1.5, 2.5, 3.5],
        "kind": ["u", "v", "w", "z", None],
        "side": ["left", "right"],
        "flag": [True, False, None],
    }
    frame = pd.DataFrame({name: random.choice(values, 60) for name, values in columns.items()})
    return literals_of(frame, random.integers(3, size=60))


def test_opposite_literals_cancel_and_lower_m():
    """2 of {x1, x3, x4 > 0.7, not x3} is 1 of {x1, x4 > 0.7}."""
    x1, x3, x4 = 0, 2, 4
    assert MOfN(2, (x1, x3, x4)).plus(x3 ^ 1) == MOfN(1, (x1, x4))
    assert MOfN(2, (x1, x3)).plus(x4) == MOfN(2, (x1, x3, x4))


def test_promise_is_reach_times_the_share_of_mistakes():
    assert promise(1, [4500, 1800, 3700]) == pytest.approx(0.55)
    assert promise(0.3, [100, 0, 400]) == pytest.approx(0.06)


@settings(max_examples=15)
@given(seeds)
def test_every_literal_is_scored_as_its_condition_parts_the_rows(seed):
    literals, table, labels = random_problem(seed)
    state = np.random.default_rng(seed).integers(3, size=len(labels))
    gains = literals.gains(state == 0, state == 1)
    for literal, gain in enumerate(gains):
        holds = meeting(table, [literals.test(literal)])
        assert (holds == literals.holds(literal)).all()
        assert gain == pytest.approx(slow_gain((state == 0) | (state == 1) & holds, labels))


@settings(max_examples=60)
@given(seeds, st.integers(1, 6))
def test_plain_forms_meet_the_same_rows(seed, size):
    (literals, table, _), random = random_problem(seed), np.random.default_rng(seed)
    chosen, barred = [], np.zeros(len(literals), bool)
    for _ in range(size):
        chosen.append(int(random.choice(np.flatnonzero(~barred))))
        barred |= literals.barred_by(chosen[-1])
        barred[chosen[-1] ^ 1] = True
    test = AtLeast(int(random.integers(1, size + 1)), tuple(map(literals.test, chosen)))
    rows = meeting(table, [test])
    # A tree never holds a test that parts no rows.
    if 0 < rows.sum() < len(rows):
        assert (meeting(table, [Writer(table).plain(test)]) == rows).all()
        assert (meeting(table, [Writer(table).plain(negate(test))]) == ~rows).all()


@pytest.mark.parametrize(("least", "size"), [(1, 3), (2, 3), (2, 5), (4, 4), (4, 7)])
def test_m_of_n_concepts_are_found_through_noise(least, size):
    random = np.random.default_rng(size)
    flags, signs = random.random((3000, 10)) < 0.5, random.random(size) < 0.5
    concept = (flags[:, :size] == signs).sum(axis=1) >= least
    literals, *_ = literals_of(flags, (concept ^ (random.random(3000) < 0.03)).astype(int))
    best = Search(literals, 8, 2, 0.01).best()
    found = AtLeast(best.least, tuple(map(literals.test, best.literals)))
    every = infer_table(source_of(flags))
    assert len(found.tests) == size
    assert np.mean(meeting(every, [found]) == concept) in (0, 1)


def test_the_best_of_all_tests_on_two_columns_is_chosen():
    pairs = np.array(list(itertools.product([False, True], repeat=2)))
    rows = np.repeat(np.tile(pairs, (2, 1)), [200, 150, 180, 20, 30, 50, 40, 330], axis=0)
    labels = np.repeat([0, 1], [550, 450])
    literals, *_ = literals_of(rows, labels)
    search = Search(literals, 8, 2, 0.01)
    first, second = rows.T
    gains = [slow_gain(test, labels) for test in (first, second, first | second, first & second)]
    assert search.gain(search.best()) == pytest.approx(max(gains)) == gains[-1]


def test_literal_pruning_drops_what_does_not_help():
    flags = np.random.default_rng(0).random((500, 4)) < 0.5
    literals, *_ = literals_of(flags, (flags[:, 0] & flags[:, 1]).astype(int))
    search = Search(literals, 8, 2, 0.01)
    best = search.best()
    spare = next(each for each in range(8) if not {each, each ^ 1} & set(best.literals))
    for least in (best.least, best.least + 1):
        assert search.pruned(MOfN(least, (spare, *best.literals))).split == best.split

"""The compiled search, against plain loops over rows."""

import datetime as dt
import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifthen
from ifthen.data.sources import source_of
from ifthen.data.tables import infer_table
from ifthen.rules.decimals import number_between, smoothed_shares
from ifthen.rules.matching import chunks
from ifthen.rules.model import Rule
from ifthen.search.bitsets import pack
from ifthen.search.encoding import encode
from ifthen.search.histograms import GAP, TOP
from ifthen.search.searcher import Searcher
from ifthen.search.thresholds import Decoder, date_between

seeds = st.integers(0, 10**6)


def searcher_for(frame, labels, weights):
    table = infer_table(source_of(frame))
    return table, Searcher(encode(table, np.asarray(labels, int), weights), 0, None)


def random_problem(seed, n_rows, n_values):
    random = np.random.default_rng(seed)
    numbers = random.integers(0, n_values, (3, n_rows)) / 4
    frame = pd.DataFrame(
        {"a": numbers[0], "b": numbers[1], "c": random.choice(list("pqrs"), n_rows)}
    ).assign(d=pd.to_datetime(numbers[2], unit="D"))
    labels = (frame.a * 8 > n_values) & (frame.c != "p") ^ (random.random(n_rows) < 0.2)
    weights = random.choice([0.25, 1, 1.5], n_rows) if seed % 2 else np.ones(n_rows)
    return searcher_for(frame.mask(random.random(frame.shape) < 0.1), labels, weights)


def unpack(bits, n_rows):
    return np.unpackbits(bits.view(np.uint8), bitorder="little")[:n_rows].astype(bool)


class Slow:
    def __init__(self, searcher):
        data, self.labels = searcher.encoded.data, searcher.encoded.labels
        self.ranks, self.ordered = data.ranks[:, : len(self.labels)], data.ordered
        self.weights = data.weights if len(data.weights) else np.ones(len(self.labels))

    def passing(self, column, low, high):
        return (low <= self.ranks[column]) & (self.ranks[column] <= high)

    def counts(self, rows):
        return [self.weights[rows & (self.labels == label)].sum() for label in (1, 0)]

    def gain(self, rows, test):
        (p0, n0), (p1, n1) = self.counts(rows), self.counts(rows & self.passing(*test))
        return p1 * (math.log2((p1 + 1) / (p1 + n1 + 1)) - math.log2((p0 + 1) / (p0 + n0 + 1)))

    def best_gain(self, rows):
        tests = [
            (column, *ends)
            for column, ranks in enumerate(self.ranks)
            for rank in set(ranks[rows]) - {-1}
            for ends in ([(0, rank), (rank, TOP)] if self.ordered[column] else [(rank, rank)])
        ]
        tests += [(column, *ends) for column in range(4) for ends in ((GAP, GAP), (0, TOP))]
        return max(self.gain(rows, test) for test in tests)


@settings(max_examples=200)
@given(seeds, st.integers(1, 200), st.integers(1, 60))
def test_each_grown_test_has_the_best_gain(seed, n_rows, n_values):
    _, searcher = random_problem(seed, n_rows, n_values)
    slow, (growing, _) = Slow(searcher), searcher.split(searcher.all_rows)
    rows = unpack(growing, n_rows)
    for test in searcher.grow(growing, searcher.rows_of(1), 0.0):
        assert slow.gain(rows, test) == pytest.approx(slow.best_gain(rows))
        rows &= slow.passing(*test)
    assert slow.best_gain(rows) <= 1e-9


@settings(max_examples=10)
@given(seeds)
def test_binned_columns_lose_little_gain(seed):
    _, searcher = random_problem(seed, 1500, 10**5)
    slow, rows = Slow(searcher), np.ones(1500, bool)
    first = searcher.grow(searcher.all_rows, searcher.rows_of(1), 2.0)[0]
    assert slow.gain(rows, first) >= 0.98 * slow.best_gain(rows)


@settings(max_examples=30)
@given(st.integers(3, 4990), st.booleans())
def test_a_clean_cut_is_found_exactly_inside_a_bin(cut, above):
    x = np.arange(5000)
    labels = (x >= cut) == above
    _, searcher = searcher_for({"x": x}, labels, np.ones(5000))
    tests = searcher.grow(searcher.all_rows, searcher.rows_of(1), 2.0)
    assert tests.tolist() == [[0, cut, TOP] if above else [0, 0, cut - 1]]


@given(seeds, st.integers(1, 700), st.sampled_from([5, 10**5]))
def test_conditions_cover_the_rows_that_their_tests_did(seed, n_rows, n_values):
    table, searcher = random_problem(seed, n_rows, n_values)
    tests, slow = searcher.grow(searcher.all_rows, searcher.rows_of(1), 0.0), Slow(searcher)
    covers, rows = searcher.prefix_covers(tests, searcher.all_rows), np.ones(n_rows, bool)
    counts = searcher.tally(covers, np.stack([searcher.rows_of(1), searcher.rows_of(0)]))
    for k, test in enumerate(tests, 1):
        rows &= slow.passing(*test)
        assert unpack(covers[k], n_rows).tolist() == rows.tolist()
        assert counts[k].tolist() == slow.counts(rows)
        rule = Rule(Decoder(searcher.encoded).conditions(tests[:k].tolist()), ())
        assert next(chunks(table)).fits(rule).sum() == rows.sum()


@given(seeds, st.floats(0, 1))
def test_a_split_draws_one_of_every_three_rows(seed, density):
    _, searcher = random_problem(seed, 500, 5)
    rows = np.random.default_rng(seed).random(500) < density
    growing, pruning = (unpack(part, 500) for part in searcher.split(pack(rows)))
    assert (growing.astype(int) + pruning == rows).all()
    assert (pruning[rows][: rows.sum() // 3 * 3].reshape(-1, 3).sum(axis=1) == 1).all()


def test_every_row_is_as_likely_to_be_drawn():
    _, searcher = random_problem(0, 200, 5)
    drawn = [unpack(searcher.split(searcher.all_rows)[1], 200) for _ in range(3000)]
    assert np.mean(drawn, axis=0) == pytest.approx(1 / 3, abs=0.04)


@pytest.mark.parametrize(
    ("low", "high", "whole", "cut"),
    [
        (1.9, 3.0, False, 2),
        (2.4, 2.5, False, 2.45),
        (22, 23, True, 22),
        (22, 23, False, 22.5),
        (870, 1300, True, 1000),
        (-0.3, 7, False, 0),
        (1.0, math.nextafter(1, 2), False, 1),
    ],
)
def test_thresholds_are_short(low, high, whole, cut):
    assert number_between(low, high, whole) == cut


@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=2, unique=True))
def test_a_threshold_parts_its_neighbours(pair):
    low, high = sorted(pair)
    cut = number_between(low, high)
    assert math.isfinite(cut)
    assert low <= cut < high or high == -np.finfo(float).max


@pytest.mark.parametrize(
    ("early", "late", "cut"),
    [
        ("2023-11-20", "2024-03-09", "2024-01-01"),
        ("2024-01-31", "2024-02-01", "2024-02-01"),
        ("2024-05-05T10:20", "2024-05-05T11:10", "2024-05-05T11:00"),
    ],
)
def test_date_thresholds_are_round(early, late, cut):
    early, late, cut = (
        dt.datetime.fromisoformat(t).replace(tzinfo=dt.UTC) for t in (early, late, cut)
    )
    assert date_between(early.timestamp(), late.timestamp()) == cut.timestamp()


@given(st.lists(st.integers(0, 10**7), min_size=1, max_size=30))
def test_smoothed_shares_keep_the_commonest_class_and_no_zero(counts):
    shares = smoothed_shares(counts)
    assert np.argmax(shares) == np.argmax(counts)
    assert min(shares) > 0
    assert sum(shares) == pytest.approx(1)
    assert shares == pytest.approx(
        [(c + 2 / len(counts)) / (sum(counts) + 2) for c in counts], abs=0.015
    )


@pytest.mark.parametrize("n_classes", [2, 3, 7, 19])
def test_a_tie_of_all_classes_is_printed_briefly(n_classes):
    X = {"x": [0] * 5 * n_classes}
    rules = ifthen.OneRClassifier().fit(X, list(range(n_classes)) * 5).rules_
    assert not re.search(r"\.\d\d", str(rules))
    assert (ifthen.RuleSet.parse(str(rules)).predict_proba(X) == rules.predict_proba(X)).all()
    assert rules.predict(X)[0] == 0


@pytest.mark.parametrize("learner", ["RipperClassifier", "C45Classifier", "LCSClassifier"])
def test_columns_with_the_same_ranks_go_by_name(learner):
    years = np.arange(60.0)
    X = pd.DataFrame({"years": years, "months": years * 12})
    first, second = (getattr(ifthen, learner)().fit(t, years > 20) for t in (X, X.iloc[:, ::-1]))
    assert str(first.rules_) == str(second.rules_)

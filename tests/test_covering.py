"""The covering learners, against slow versions that keep sets of rows and recount everything.

Both sides use the compiled split and grower, which have their own tests, so they see the same
rules and must make the same decisions about them.
"""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_search import searcher_for, unpack

from ifthen import IREPClassifier, REPClassifier, RipperClassifier
from ifthen.learners.covering.problem import Problem
from ifthen.search.bitsets import pack
from ifthen.search.description_length import Confusion, data_bits, theory_bits

N_ROWS = 300


def test_description_length_matches_worked_examples():
    assert theory_bits(3, 100) == pytest.approx(11.1765, abs=1e-4)
    assert data_bits(Confusion(0, 0, 30, 70), 0.3) == pytest.approx(98.0097, abs=1e-4)
    assert data_bits(Confusion(25, 3, 5, 67), 0.3) == pytest.approx(46.6619, abs=1e-4)


def noisy_searcher(seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.integers(0, 8, (N_ROWS, 4)), columns=list("abcd"))
    y = ((X.a > 5) & (X.b > 2)) | ((X.c < 2) & (X.d < 4)) | ((X.a < 2) & (X.c > 4) & (X.d > 2))
    return searcher_for(X, y ^ (random.random(N_ROWS) < 0.08), np.ones(N_ROWS))[1]


class Slow:
    """A rule is a list of tests, and rows are a set."""

    def __init__(self, seed):
        self.searcher = noisy_searcher(seed)
        self.rows = set(range(N_ROWS))
        self.positives = set(np.flatnonzero(self.searcher.encoded.labels))

    def covered(self, rules, rows):
        ranks = self.searcher.encoded.data.ranks
        fits = lambda rule, row: all(low <= ranks[c, row] <= high for c, low, high in rule)  # noqa: E731
        return {row for row in rows if any(fits(rule, row) for rule in rules)}

    def counts(self, rule, rows):
        covered = self.covered([rule], rows)
        return len(covered & self.positives), len(covered - self.positives)

    def split(self, rows):
        parts = self.searcher.split(pack(np.isin(range(N_ROWS), list(rows))))
        return [set(np.flatnonzero(unpack(part, N_ROWS))) for part in parts]

    def grow(self, rows, start=(), least=2.0):
        bits = pack(np.isin(range(N_ROWS), list(self.covered([start], rows))))
        return [*start, *self.searcher.grow(bits, self.searcher.rows_of(1), least).tolist()]

    def right(self, rules, rows):
        covered = self.covered(rules, rows)
        return len(covered & self.positives) + len(rows - covered - self.positives)

    def accuracy(self, rule, rows):
        return self.right([rule], rows) / max(len(rows), 1)

    def smoothed(self, rule, rows):
        p, n = self.counts(rule, rows)
        return (p + 1) / (p + n + 2)

    def precision(self, rule, rows):
        p, n = self.counts(rule, rows)
        return p / (p + n) if p + n else 0.5

    def cut(self, rule, rows, value):
        prefixes = [rule[:k] for k in range(len(rule) + 1)]
        return max(prefixes, key=lambda prefix: (value if prefix else self.smoothed)(prefix, rows))

    def thin(self, rule, rows, value):
        while len(rule) > 1:
            shorter = [rule[:i] + rule[i + 1 :] for i in reversed(range(len(rule)))]
            best = max(shorter, key=lambda each: value(each, rows))
            if value(best, rows) < value(rule, rows):
                break
            rule = best
        return rule

    def bits(self, covered):
        left = self.rows - covered
        parts = (
            covered & self.positives,
            covered - self.positives,
            left & self.positives,
            left - self.positives,
        )
        return data_bits(Confusion(*map(len, parts)), 0.3)

    def length(self, rules):
        return sum(theory_bits(len(r), 64) for r in rules) + self.bits(
            self.covered(rules, self.rows)
        )

    def build(self, rules):
        shortest = self.length(rules)
        while (left := self.rows - self.covered(rules, self.rows)) & self.positives:
            growing, pruning = self.split(left)
            rule = self.cut(self.grow(growing), pruning, self.smoothed)
            p, n = self.counts(rule, left)
            if p <= n or self.length([*rules, rule]) > shortest + 64:
                break
            rules = [*rules, rule]
            shortest = min(shortest, self.length(rules))
        return rules

    def delete(self, rules, positions):
        takes = [
            self.covered([r], self.rows - self.covered(rules[:i], self.rows))
            for i, r in enumerate(rules)
        ]
        covered, saved, deleted = set().union(*takes), 0, set()
        for i in positions:
            saving = (
                theory_bits(len(rules[i]), 64) + self.bits(covered) - self.bits(covered - takes[i])
            )
            if saving >= 0 or 2 * len(takes[i] - self.positives) >= len(takes[i]):
                covered, saved, deleted = covered - takes[i], saved + saving, deleted | {i}
        return deleted, self.bits(covered) - saved

    def choose(self, rules, i, abridge, selection):
        rows = self.rows - self.covered(rules[:i], self.rows)
        if not self.covered([rules[i]], rows):
            return rules[i]
        growing, pruning = self.split(rows)
        pruning -= self.covered(rules[i + 1 :], pruning)
        grown = [
            self.cut(self.grow(growing, start), pruning, self.accuracy) for start in (rules[i], ())
        ]
        rivals = [rules[i], *grown, *[self.thin(rules[i], rows, self.accuracy)] * abridge]
        if selection == "accuracy":
            return max(rivals, key=lambda rival: self.accuracy(rival, rows))

        def score(rival):
            in_place = [*rules[:i], rival, *rules[i + 1 :]]
            return theory_bits(len(rival), 64) + self.delete(in_place, range(i + 1, len(rules)))[1]

        return min(rivals, key=score)

    def ripper(self, passes, abridge, selection):
        rules = self.build([])
        for _ in range(passes):
            for i in range(len(rules)):
                rules[i] = self.choose(rules, i, abridge, selection)
            rules = self.build(rules)
            deleted, _ = self.delete(rules, reversed(range(len(rules))))
            rules = [rule for i, rule in enumerate(rules) if i not in deleted]
        return rules

    def irep(self, variant):
        rules = []
        while (left := self.rows - self.covered(rules, self.rows)) & self.positives:
            growing, pruning = self.split(left)
            value = self.accuracy if variant == "irep" else self.precision
            rule = self.thin(self.grow(growing), pruning, value)
            is_worse_than_none = self.right([rule], pruning) < self.right([], pruning)
            if is_worse_than_none if variant == "irep" else value(rule, pruning) <= 0.5:
                break
            rules.append(rule)
        return rules

    def rep(self):
        (left, pruning), rules = self.split(self.rows), []
        while left & self.positives and (rule := self.grow(left, least=0.0)):
            rules.append(rule)
            left -= self.covered([rule], left)
        while rules:
            backwards = list(enumerate(rules))[::-1]
            options = [rules[:i] + rules[i + 1 :] for i, _ in backwards] + [
                [*rules[:i], rule[:j] + rule[j + 1 :], *rules[i + 1 :]]
                for i, rule in backwards
                for j in reversed(range(len(rule)))
                if len(rule) > 1
            ]
            best = max(options, key=lambda option: self.right(option, pruning))
            if self.right(best, pruning) < self.right(rules, pruning):
                break
            rules = best
        return rules


def fast(estimator, seed):
    searcher = noisy_searcher(seed)
    problem = Problem(searcher, searcher.all_rows, searcher.rows_of(1), 0.3)
    return [rule.tests.tolist() for rule in estimator._rules_for(problem)]


@settings(max_examples=60)
@given(
    st.integers(0, 10**6), st.integers(0, 3), st.booleans(), st.sampled_from(["mdl", "accuracy"])
)
def test_ripper(seed, passes, abridge, selection):
    estimator = RipperClassifier(passes=passes, abridge=abridge, selection=selection)
    assert fast(estimator, seed) == Slow(seed).ripper(passes, abridge, selection)


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from(["irep", "irep2", "irep*"]))
def test_irep(seed, variant):
    expected = Slow(seed).build([]) if variant == "irep*" else Slow(seed).irep(variant)
    assert fast(IREPClassifier(variant), seed) == expected


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_rep(seed):
    assert fast(REPClassifier(), seed) == Slow(seed).rep()

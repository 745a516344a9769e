"""CN2, ordered (Clark and Niblett, 1989) and unordered (Clark and Boswell, 1991)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from msgspec.structs import replace
from scipy.special import chdtri

from ifthen import progress
from ifthen.learners import settings
from ifthen.learners.base import Learned
from ifthen.learners.cn2.beam import beam_for
from ifthen.learners.cn2.heuristics import ANY_CLASS, HEURISTICS, Judge
from ifthen.learners.cn2.refining import refined, rows_passing
from ifthen.learners.cn2.search import Search, next_rule
from ifthen.learners.greedy import GreedyClassifier
from ifthen.learners.steering.given import Given
from ifthen.learners.steering.options import STEERING, Steered
from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.learners.training import ClassTraining
from ifthen.messages import count
from ifthen.rules.model import Rule
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.encoding import Encoded
from ifthen.search.refining import histograms_for

# The search ends by itself sooner than this.
_MOST_TESTS = 100
# In a large table a rule covers, by default, one such part of it or of its class if that is less.
_LARGE_TABLE = 10_000
_PARTS_OF_TABLE, _PARTS_OF_CLASS = 2000, 50


@dataclass(kw_only=True, repr=False, eq=False)
class CN2Classifier(Steered, GreedyClassifier):
    """Rules found one at a time by beam search, as a list or as a vote.

    Args:
        ordered: Whether the first rule that fits decides. If not, each class gets its own rules,
            and those that fit add up their training rows.
        heuristic: What makes one rule better than another.
        m: For the m-estimate, how many imaginary rows pull a rule's precision to the prior.
        beam_width: How many rules of each length are narrowed further.
        alpha: The significance level that a rule must reach; 1 switches the test off.
        min_rows: The weight of its own class that a rule must cover. With None, it grows
            with large tables.

    The other parameters are described at `Steered` and `RuleLearner`.
    """

    _settings: ClassVar = {
        **GreedyClassifier._settings,
        "ordered": settings.FLAG,
        "heuristic": settings.one_of(*HEURISTICS),
        "m": settings.between(0, 1_000_000),
        "beam_width": settings.whole(1, most=1000),
        "alpha": settings.between(0, 1),
        "min_rows": settings.whole(1, or_none=True),
        **STEERING,
    }
    ordered: bool = True
    heuristic: Literal["entropy", "laplace", "m-estimate", "wracc"] = "m-estimate"
    m: float = 22
    beam_width: int = 5
    alpha: float = 1
    min_rows: int | None = None

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        given = Given(Steer(self, training), encoded)
        search = self._prepared(given.encoded, given.steer.least_rows, training.class_weights)
        if self.ordered:
            found = list(_rules_for(search, given, ANY_CLASS))
            return Learned(self._steered("first", found, given.steer), encoded.digest)
        targets = search.beam.labels.tolist()
        found = [rule for target in targets for rule in _rules_for(search, given, target)]
        distinct = list({frozenset(each): each for each in found}.values())
        block = self._steered("vote", distinct, given.steer)
        rules = tuple(_with_say(rule, training) for rule in block.rules)
        return Learned(replace(block, rules=rules), encoded.digest)

    def _prepared(self, encoded: Encoded, least_rows: float, class_weights: Floats) -> Search:
        # A class without rows must not count in Laplace's estimate or in the degrees of freedom.
        classes, labels = np.unique(encoded.labels, return_inverse=True)
        histograms = histograms_for(encoded)._replace(labels=labels.astype(np.int32))
        longest = min(int(self.max_rule_length or _MOST_TESTS), _MOST_TESTS)
        beam = beam_for(int(self.beam_width), longest, len(labels), len(classes))
        critical = chdtri(max(len(classes) - 1, 1), self.alpha) if self.alpha < 1 else -np.inf
        heuristic, left = HEURISTICS.index(self.heuristic), np.empty(len(classes) + 1)
        least = self._least_rows(encoded.weight_by(labels)) - 1e-3
        # The search's weights are rounded.
        coverage = least_rows * (1 - 1e-5), 1 / class_weights[classes]
        judge = Judge(heuristic, float(self.m), least, float(critical), left, *coverage)
        return Search(encoded.data, histograms, beam, judge, bool(self.not_equal))

    def _least_rows(self, totals: Floats) -> Floats:
        """For each class. Rules for a row or two would make the time quadratic on noise."""
        if self.min_rows is not None or totals.sum() < _LARGE_TABLE:
            return np.full(len(totals), float(self.min_rows or 1))
        return np.asarray(np.clip(totals // _PARTS_OF_CLASS, 1, totals.sum() // _PARTS_OF_TABLE))


def _rules_for(search: Search, given: Given, target: int) -> Iterator[Conditions]:
    """For the rows that the fixed rules leave: the open rules refined, and then new ones."""
    steer, is_list = given.steer, target == ANY_CLASS
    # The search numbers only the classes that have rows.
    present = np.flatnonzero(np.bincount(given.encoded.labels)).tolist()
    labels = {label: at for at, label in enumerate(present)}
    pairs = zip(steer.fixed, given.fixed, strict=True)
    fixed = [own for rule, own in pairs if is_list or labels.get(steer.class_of(rule)) == target]
    # In a vote, the rows of other classes stay for every rule to avoid.
    stays = (search.histograms.labels != target) & (not is_list)
    rows = np.flatnonzero(given.left_by(fixed) | stays).astype(np.int32)
    for rule, parts in zip(steer.open, given.open, strict=True):
        wanted = labels.get(steer.class_of(rule))
        if wanted is None or target not in (wanted, ANY_CLASS) or not len(rows):
            continue
        if tests := refined(search, given, rows, wanted, parts):
            rows = rows[stays[rows] | ~np.isin(rows, rows_passing(search, rows, tests))]
            yield given.conditions(tests)
    yield from _cover(search, given, rows, target)


def _cover(search: Search, given: Given, rows: Ints, target: int) -> Iterator[Conditions]:
    tests, n_rules = np.empty((len(search.beam.entries), 4), np.int32), 0
    while len(rows):
        n_tests, n_left = next_rule(search, rows, target, tests)
        if not n_tests:
            return
        rows, n_rules = rows[:n_left], n_rules + 1
        yield given.conditions(tests[:n_tests].tolist())
        progress.report(f"Searching for rules: {count(n_rules, 'rule')} so far")


def _with_say(rule: Rule, training: ClassTraining) -> Rule:
    """Weighing shares by their rows, the two imaginary ones included, adds up class counts."""
    assert rule.statistics
    rows = np.dot(rule.statistics.sums, training.class_weights) * training.row_scale
    return replace(rule, weight=round(float(rows) + 2, 1))

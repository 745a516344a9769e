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
from ifthen.learners.cn2.search import Search, next_rule
from ifthen.learners.greedy import GreedyClassifier
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.messages import count
from ifthen.rules.conditions import Condition, merge
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats
from ifthen.search.encoding import Encoded
from ifthen.search.refining import histograms_for
from ifthen.search.thresholds import Decoder

# The search ends by itself sooner than this.
_MOST_TESTS = 100
# In a large table a rule covers, by default, one such part of it or of its class if that is less.
_LARGE_TABLE = 10_000
_PARTS_OF_TABLE, _PARTS_OF_CLASS = 2000, 50


@dataclass(kw_only=True, repr=False, eq=False)
class CN2Classifier(GreedyClassifier):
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
        not_equal: Whether rules may test that a column is not some category.

    The other parameters are described at `RuleLearner`.
    """

    _settings: ClassVar = {
        **GreedyClassifier._settings,
        "ordered": settings.FLAG,
        "heuristic": settings.one_of(*HEURISTICS),
        "m": settings.between(0, 1_000_000),
        "beam_width": settings.whole(1, most=1000),
        "alpha": settings.between(0, 1),
        "min_rows": settings.whole(1, or_none=True),
        "not_equal": settings.FLAG,
    }
    ordered: bool = True
    heuristic: Literal["entropy", "laplace", "m-estimate", "wracc"] = "m-estimate"
    m: float = 22
    beam_width: int = 5
    alpha: float = 1
    min_rows: int | None = None
    not_equal: bool = True

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        search, decoder = self._prepared(encoded), Decoder(encoded)
        targets = [ANY_CLASS] if self.ordered else np.unique(search.histograms.labels).tolist()
        found = [rule for target in targets for rule in _cover(search, target, decoder)]
        block = self._list_of(found, training) if self.ordered else self._vote_of(found, training)
        return Learned(block, encoded.digest)

    def _prepared(self, encoded: Encoded) -> Search:
        # A class without rows must not count in Laplace's estimate or in the degrees of freedom.
        classes, labels = np.unique(encoded.labels, return_inverse=True)
        histograms = histograms_for(encoded)._replace(labels=labels.astype(np.int32))
        longest = min(int(self.max_rule_length or _MOST_TESTS), _MOST_TESTS)
        beam = beam_for(int(self.beam_width), longest, len(labels), len(classes))
        critical = chdtri(max(len(classes) - 1, 1), self.alpha) if self.alpha < 1 else -np.inf
        heuristic, left = HEURISTICS.index(self.heuristic), np.empty(len(classes) + 1)
        least = self._least_rows(encoded.weight_by(labels)) - 1e-3
        judge = Judge(heuristic, float(self.m), least, float(critical), left)
        return Search(encoded.data, histograms, beam, judge, bool(self.not_equal))

    def _least_rows(self, totals: Floats) -> Floats:
        """For each class. Rules for a row or two would make the time quadratic on noise."""
        if self.min_rows is not None or totals.sum() < _LARGE_TABLE:
            return np.full(len(totals), float(self.min_rows or 1))
        return np.asarray(np.clip(totals // _PARTS_OF_CLASS, 1, totals.sum() // _PARTS_OF_TABLE))

    def _vote_of(self, found: list[tuple[Condition, ...]], training: ClassTraining) -> Block:
        block = fitted_block(
            "vote", list({frozenset(each): each for each in found}.values()), training
        )
        if self.max_rules is not None and len(block.rules) > self.max_rules:
            surest_first = sorted(block.rules, key=lambda rule: -max(n or 0 for n in rule.outcome))
            kept = self._list_of([rule.conditions for rule in surest_first], training).rules
            block = fitted_block("vote", [rule.conditions for rule in kept], training)
        return replace(block, rules=tuple(_with_say(rule, training) for rule in block.rules))


def _cover(search: Search, target: int, decoder: Decoder) -> Iterator[tuple[Condition, ...]]:
    rows = np.arange(len(search.histograms.labels), dtype=np.int32)
    tests, n_rules = np.empty((len(search.beam.entries), 4), np.int32), 0
    while len(rows):
        n_tests, n_left = next_rule(search, rows, target, tests)
        if not n_tests:
            return
        rows, n_rules = rows[:n_left], n_rules + 1
        yield merge(decoder.test(*test) for test in tests[:n_tests].tolist())
        progress.report(f"Searching for rules: {count(n_rules, 'rule')} so far")


def _with_say(rule: Rule, training: ClassTraining) -> Rule:
    """Weighing shares by their rows, the two imaginary ones included, adds up class counts."""
    assert rule.statistics
    rows = np.dot(rule.statistics.sums, training.class_weights) * training.row_scale
    return replace(rule, weight=round(float(rows) + 2, 1))

"""C4.5rules (Quinlan, 1993)."""

import math
from collections.abc import Iterator

import numpy as np

from ifthen import progress
from ifthen.learners.base import Learned
from ifthen.learners.training import ClassTraining
from ifthen.learners.trees.base import PessimisticClassifier
from ifthen.learners.trees.generalising import General, general_rules
from ifthen.learners.trees.grower import Grower
from ifthen.learners.trees.grown import grown_of
from ifthen.learners.trees.pessimism import pessimism_at
from ifthen.learners.trees.sifting import best_subset
from ifthen.messages import count
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits
from ifthen.search.classes import entropy_of
from ifthen.search.encoding import Encoded
from ifthen.search.searcher import Searcher
from ifthen.search.thresholds import Decoder

# A class's rules, and the rows that they cover.
Chosen = tuple[list[General], Bits]


class C45RulesClassifier(PessimisticClassifier):
    """A short decision list, distilled from the paths of an unpruned C4.5 tree.

    The parameters are described at `PessimisticClassifier`.
    """

    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned:
        limits = self.min_rows, self.max_rule_length, self.confidence
        nodes = grown_of(Grower(encoded, *limits, prune=False).grow())
        searcher, random = Searcher(encoded, seed, None), np.random.default_rng(seed)
        rules = general_rules(nodes, searcher, pessimism_at(self.confidence))
        costs = column_bits(encoded)
        by_class = {
            label: _sifted([r for r in rules if r.label == label], label, searcher, costs, random)
            for label in sorted({rule.label for rule in rules})
        }
        decoder = Decoder(encoded)
        conditions = [decoder.conditions(rule.tests) for rule in _in_order(by_class, searcher)]
        return Learned(self._list_of(conditions, training), encoded.digest)


def column_bits(encoded: Encoded) -> Floats:
    """What it takes to state a test on each column: to name the column, and then the branch."""
    branch_bits = np.zeros(len(encoded.values))
    for column, values in enumerate(encoded.values):
        if isinstance(values, tuple):
            branch_bits[column] = entropy_of(encoded.weight_by(encoded.data.bins[:, column])[1:])
        elif len(values):
            branch_bits[column] = 1 + math.log2(len(values)) / 2
    return branch_bits + entropy_of(branch_bits)


def rule_bits(rule: General, costs: Floats) -> float:
    """Its length must be stated, but the order of its tests need not."""
    n_tests = len(rule.tests)
    tests = sum(costs.item(column) for column, _, _ in rule.tests)
    return float(tests + math.log2(n_tests) - math.log2(math.factorial(n_tests)))


def _sifted(
    rules: list[General], label: int, searcher: Searcher, costs: Floats, random: np.random.Generator
) -> Chosen:
    progress.report(f"Choosing among {count(len(rules), 'rule')} for a class")
    rows, positives = searcher.all_rows, searcher.rows_of(label)
    sides = np.stack([positives, rows & ~positives])
    positive, negative = searcher.tally(rows[None], sides)[0]
    rules = [rule for rule in rules if rule.rate < 1 - (positive + 1) / (positive + negative + 2)]
    covers = np.array([rows, *(searcher.cover(np.array(r.tests, np.int32), rows) for r in rules)])
    bits, weights = np.array([rule_bits(r, costs) for r in rules]), searcher.encoded.data.weights
    chosen = best_subset(covers[1:], bits, sides, weights, searcher.tally(covers, sides), random)
    kept = [rule for rule, is_chosen in zip(rules, chosen, strict=True) if is_chosen]
    return sorted(kept, key=lambda rule: rule.rate), np.bitwise_or.reduce(covers[1:][chosen])


def _in_order(by_class: dict[int, Chosen], searcher: Searcher) -> Iterator[General]:
    """Next comes the class that wrongly takes fewest of the rows that are left."""
    labels, left = list(by_class), searcher.all_rows
    wrong = np.array([cover & ~searcher.rows_of(label) for label, (_, cover) in by_class.items()])
    while labels:
        best = int(searcher.tally(wrong, left[None]).argmin())
        rules, cover = by_class[labels.pop(best)]
        wrong, left = np.delete(wrong, best, axis=0), left & ~cover
        yield from rules

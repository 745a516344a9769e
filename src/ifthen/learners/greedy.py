"""What the learners of lists share: the cut to `max_rules`, and for most an encoded table."""

from abc import abstractmethod
from collections.abc import Sequence

from ifthen.learners.base import (
    Learned,
    LimitedClassifier,
)
from ifthen.learners.budget import best_within
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block
from ifthen.search.encoding import Encoded, encode


class ListClassifier(LimitedClassifier):
    def _list_of(self, rules: Sequence[tuple[Condition, ...]], training: ClassTraining) -> Block:
        """A decision list within `max_rules`."""
        return self._within_limit(fitted_block("first", rules, training), training)

    def _within_limit(self, block: Block, training: ClassTraining) -> Block:
        if self.max_rules is None or len(block.rules) <= self.max_rules:
            return block
        kept = best_within(block.rules, training, self.max_rules)
        return fitted_block("first", [rule.conditions for rule in kept], training)


class GreedyClassifier(ListClassifier):
    @abstractmethod
    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned: ...

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        return self._search(encode(table, target.codes, weights), training, seed)

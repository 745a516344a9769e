"""What the learners of lists share: the cut to `max_rules`, and for most an encoded table."""

from abc import abstractmethod
from collections.abc import Sequence

from ifthen.learners.base import (
    Learned,
    LimitedClassifier,
)
from ifthen.learners.budget import best_within
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.steering.blocks import steered_block
from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.learners.training import ClassTraining
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block, Combine
from ifthen.search.encoding import Encoded, encode


class ListClassifier(LimitedClassifier):
    def _list_of(self, rules: Sequence[tuple[Condition, ...]], training: ClassTraining) -> Block:
        """A decision list within `max_rules`."""
        return self._steered("first", rules, Steer(self, training))

    def _within_limit(self, block: Block, training: ClassTraining) -> Block:
        if self.max_rules is None or len(block.rules) <= self.max_rules:
            return block
        return self._list_of([rule.conditions for rule in block.rules], training)

    def _steered(self, combine: Combine, learned: Sequence[Conditions], steer: Steer) -> Block:
        """The fixed rules and then the learned ones, within `max_rules`."""
        block, n_fixed = steered_block(combine, learned, steer), len(steer.fixed)
        if self.max_rules is None or len(block.rules) <= self.max_rules:
            return block
        training, rules = steer.training, block.rules
        assert isinstance(training, ClassTraining)
        if combine == "vote":
            # A vote is cut as the list of its rules would be, with the surest first.
            surest = sorted(rules[n_fixed:], key=lambda rule: -max(n or 0 for n in rule.outcome))
            conditions = [rule.conditions for rule in (*rules[:n_fixed], *surest)]
            rules = fitted_block("first", conditions, training, n_fixed=n_fixed).rules
        if len(rules) > self.max_rules:
            rules = tuple(best_within(rules, training, self.max_rules, n_fixed))
        return steered_block(combine, [rule.conditions for rule in rules[n_fixed:]], steer)


class GreedyClassifier(ListClassifier):
    @abstractmethod
    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned: ...

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        return self._search(encode(table, target.codes, weights), training, seed)

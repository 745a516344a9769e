"""What the learners that search histograms share: their parameters, and an encoded table."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ifthen.learners import settings
from ifthen.learners.base import ClassWeight, Ignore, Learned, RuleClassifier, Seed
from ifthen.learners.budget import best_within
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block
from ifthen.search.encoding import Encoded, encode


@dataclass(kw_only=True, repr=False, eq=False)
class GreedyClassifier(RuleClassifier):
    _settings: ClassVar = {
        **RuleClassifier._settings,
        "max_rules": settings.whole(0, or_none=True),
        "max_rule_length": settings.whole(1, or_none=True),
    }
    max_rules: int | None = None
    max_rule_length: int | None = None
    class_weight: ClassWeight = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    @abstractmethod
    def _search(self, encoded: Encoded, training: ClassTraining, seed: int) -> Learned: ...

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        table, target, weights = training.as_repeated_rows()
        return self._search(encode(table, target.codes, weights), training, seed)

    def _list_of(self, rules: Sequence[tuple[Condition, ...]], training: ClassTraining) -> Block:
        """A decision list within `max_rules`."""
        return self._within_limit(fitted_block("first", rules, training), training)

    def _within_limit(self, block: Block, training: ClassTraining) -> Block:
        if self.max_rules is None or len(block.rules) <= self.max_rules:
            return block
        kept = best_within(block.rules, training, self.max_rules)
        return fitted_block("first", [rule.conditions for rule in kept], training)

"""TREPAN as an estimator."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from ifthen.learners.base import ClassWeight, Ignore, Learned, RuleClassifier, Seed
from ifthen.learners.outcomes import fitted_block
from ifthen.learners.training import ClassTraining
from ifthen.rules.tree import Node, Tree


@dataclass(repr=False, eq=False)
class TrepanClassifier(RuleClassifier):
    """A tree that imitates a black box. So far it is only the root."""

    oracle: Any = None
    _: KW_ONLY
    max_nodes: int = 15
    max_rules: int | None = None
    max_rule_length: int | None = None
    class_weight: ClassWeight = None
    ignore: Ignore = "auto"
    random_state: Seed = 0
    verbose: bool = False

    def _learn(self, training: ClassTraining, seed: int) -> Learned:
        return Learned(fitted_block("first", [], training), "", tree=Tree((Node(0),)))

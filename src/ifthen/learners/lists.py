"""From conditions in order to a decision list, whose outcomes come from the rows they take."""

from collections.abc import Sequence

from msgspec.structs import replace

from ifthen.learners.training import ClassTraining
from ifthen.rules.conditions import Condition
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Block, Rule
from ifthen.rules.statistics import measured_block


def decision_list(conditions: Sequence[tuple[Condition, ...]], training: ClassTraining) -> Block:
    bare = Block("first", tuple(Rule(each, ()) for each in conditions), Rule((), ()))
    n_classes = len(training.target.classes)
    block = measured_block(bare, training.table, training.target.codes, training.weights, n_classes)
    rules = (rule for rule in block.rules if rule.statistics and rule.statistics.covered)
    finished = tuple(_with_outcome(rule, training) for rule in rules)
    return Block("first", finished, _with_outcome(block.default, training))


def _with_outcome(rule: Rule, training: ClassTraining) -> Rule:
    assert rule.statistics is not None
    # A default that no row reaches falls back on the classes' overall shares.
    counts = rule.statistics.sums if rule.statistics.covered else training.class_counts
    weighted = counts * training.class_weights * training.row_scale
    return replace(rule, outcome=smoothed_shares(weighted.tolist()))

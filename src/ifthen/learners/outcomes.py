"""From conditions to a block, whose outcomes come from the training rows that each rule acts on."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ifthen.learners.training import ClassTraining, Training
from ifthen.rules.conditions import Condition
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Block, Combine, Outcome, Rule, Statistics
from ifthen.rules.statistics import measured_block, totals_of
from ifthen.rules.table import Floats
from ifthen.rules.tree import Tree


def fitted_block(
    combine: Combine,
    conditions: Sequence[tuple[Condition, ...]],
    training: Training[Any],
    exclusive: bool = False,
    n_fixed: int = 0,
) -> Block:
    blank = [Rule(each, ()) for each in (*conditions, ())]
    *rules, default = (
        replace(rule, outcome=outcome_of(rule.statistics, training))
        for rule in counted_block(combine, blank, training, exclusive, n_fixed).with_default
    )
    return Block(combine, tuple(rules), default)


def counted_block(
    combine: Combine,
    rules: Sequence[Rule],
    training: Training[Any],
    exclusive: bool = False,
    n_fixed: int = 0,
) -> Block:
    """With statistics. The last rule is the default; of those after the fixed, idle ones go."""
    block = with_statistics(Block(combine, tuple(rules[:-1]), rules[-1]), training, exclusive)
    acting = (r for r in block.rules[n_fixed:] if r.statistics and r.statistics.covered)
    return replace(block, rules=(*block.rules[:n_fixed], *acting))


def label_list(
    conditions: Sequence[tuple[Condition, ...]], training: Training[Any], most_rules: int | None
) -> Block:
    """A list whose rules give each label's rate. Over the limit, those that help least go."""
    block = counted_block("first", [Rule(each, ()) for each in (*conditions, ())], training)
    every = totals_of(training.target.truth, training.weights, len(training.target.outputs))
    own = [rule.statistics or every for rule in block.with_default]
    counts = np.array([[*each.sums, each.covered] for each in (*own, every)]) * training.row_scale
    if most_rules is not None and len(block.rules) > most_rules:
        having, weights = counts[:-2, :-1], counts[:-2, -1:]
        usual = 2 * counts[-1, :-1] > counts[-1, -1]
        saved = (np.where(usual, -1, 1) * (2 * having - weights)).clip(min=0).sum(axis=1)
        kept = np.sort(np.argsort(-saved.round(6), kind="stable")[:most_rules])
        return label_list([block.rules[at].conditions for at in kept], training, None)
    counts[-2] = counts[-2] if counts[-2, -1] else counts[-1]
    pairs = zip(block.with_default, label_outcomes(counts), strict=False)
    *rules, default = (replace(rule, outcome=outcome) for rule, outcome in pairs)
    return Block("first", tuple(rules), default)


def label_outcomes(counts: Floats) -> list[Outcome]:
    """`counts` has each label's weight and then the whole, for each rule and lastly for all rows.

    One imaginary row has every label at the overall density.
    """
    having, weights = counts[:, :-1].round(6), counts[:, -1:].round(6)
    density = having[-1].mean() / weights[-1, 0]
    chances = ((having + density) / (weights + 1)).round(3).clip(0.001, 0.999)
    # Neither smoothing nor rounding may overrule the majority.
    chances = np.where(2 * having > weights, chances.clip(min=0.501), chances.clip(max=0.499))
    return list(map(tuple, chances.tolist()))


def tree_block(tree: Tree, outcomes: Sequence[Outcome]) -> Block:
    """Given an outcome for each leaf, and then one for rows that reach none, if there are any."""
    *rules, default = map(Rule, [*tree.rules(), ()], outcomes)
    return Block("first", tuple(rules), default)


def with_statistics(block: Block, training: Training[Any], exclusive: bool = False) -> Block:
    table, target = training.table, training.target
    return measured_block(
        block, table, target.truth, training.weights, len(target.outputs), exclusive
    )


def outcome_of(own: Statistics | None, training: Training[Any]) -> Outcome:
    """Without rows of its own, a rule falls back on all the rows."""
    if isinstance(training, ClassTraining):
        counts = own.sums if own and own.covered else training.class_counts
        return smoothed_shares((counts * training.class_weights * training.row_scale).tolist())
    mean, _ = training.moments
    # One imaginary row at the mean, as classes have two.
    total, weight = np.array([own.sums[0], own.covered] if own else [0, 0]) * training.row_scale
    return (readable((total + mean) / (weight + 1), training),)


def readable(number: float, training: Training[Any]) -> float:
    """Rounded to about a thousandth of the target's spread."""
    mean, spread = training.moments
    return round(float(number), 3 - math.ceil(math.log10(spread or abs(mean) / 1e9 or 1)))

"""Outcomes for lists and votes: what the rows that each rule acts on are like."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.rules.combining import spoken
from ifthen.rules.decimals import smoothed_shares
from ifthen.rules.model import Block, Outcome, Statistics
from ifthen.rules.statistics import Truth, measured_block, totals_of
from ifthen.rules.table import Floats, Indices, Table


class Rows(NamedTuple):
    table: Table
    truth: Truth
    weights: Floats

    def take(self, rows: Indices) -> "Rows":
        return Rows(self.table.take(rows), self.truth[rows], self.weights[rows])

    def moments(self) -> tuple[float, float]:
        """The mean and the spread of a number."""
        mean = float(np.average(self.truth[:, 0], weights=self.weights))
        return mean, math.sqrt(np.average((self.truth[:, 0] - mean) ** 2, weights=self.weights))

    def digits(self) -> int:
        """The decimal places that give about a thousandth of the spread."""
        mean, spread = self.moments()
        return 3 - math.ceil(math.log10(spread or abs(mean) / 1e9 or 1))


_Rate = Callable[[Statistics], Outcome]


def class_rates(block: Block, rows: Rows, n_classes: int) -> list[Outcome]:
    return _rates(block, rows, n_classes, lambda own: smoothed_shares(own.sums))


def number_rates(block: Block, rows: Rows) -> list[Outcome]:
    """With one imaginary row at the mean, as classes have two."""
    mean, digits = rows.moments()[0], rows.digits()
    return _rates(
        block, rows, 1, lambda own: (round((own.sums[0] + mean) / (own.covered + 1), digits),)
    )


def label_rates(block: Block, rows: Rows) -> list[Outcome]:
    return _by_label(block, rows, _chances)


def confidence_rates(block: Block, rows: Rows) -> list[Outcome]:
    """`rows` has confidences in place of labels."""
    own = block.with_rules(replace(rule, outcome=rule.confidence) for rule in block.with_default)
    return _by_label(own, rows, lambda own: tuple(round(s / own.covered, 3) for s in own.sums))


def _chances(own: Statistics) -> Outcome:
    """A label that just half of the rows have is not given."""
    pairs = ((max(own.covered - having, 0), having) for having in own.sums)
    return tuple(0.499 if no == yes else smoothed_shares((no, yes))[1] for no, yes in pairs)


def _rates(block: Block, rows: Rows, n_outputs: int, rate: _Rate) -> list[Outcome]:
    """A rule without rows keeps what it says; if that is nothing, it gets the overall rate."""
    overall = rate(totals_of(rows.truth, rows.weights, n_outputs))
    return [
        rate(rule.statistics)
        if rule.statistics and rule.statistics.covered
        else (rule.outcome if spoken(rule.outcome) else overall)
        for rule in measured_block(block, *rows, n_outputs, exclusive=True).with_default
    ]


def _by_label(block: Block, rows: Rows, rate: _Rate) -> list[Outcome]:
    """In a vote a rule keeps to its own labels, so each label leaves other rows to the default."""
    n_labels = rows.truth.shape[1]
    *outcomes, default = _rates(block, rows, n_labels, rate)
    said = [spoken(rule.outcome) or range(n_labels) for rule in block.rules]
    if block.combine != "vote" or all(len(own) == n_labels for own in said):
        return [*outcomes, default]
    defaults = []
    for at in range(n_labels):
        voters = tuple(rule for rule, own in zip(block.rules, said, strict=True) if at in own)
        alone = Block("vote", voters, replace(block.default, outcome=(block.default.outcome[at],)))
        defaults.append(_rates(alone, rows._replace(truth=rows.truth[:, [at]]), 1, rate)[-1][0])
    kept = (
        tuple(number if at in own else None for at, number in enumerate(outcome))
        for outcome, own in zip(outcomes, said, strict=True)
    )
    return [*kept, tuple(defaults)]

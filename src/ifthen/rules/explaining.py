"""Which rules acted on each row, and what each gave to its prediction."""

from typing import NamedTuple

import numpy as np

from ifthen.rules.combining import spoken
from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Model
from ifthen.rules.scoring import Scores, decide, scored_class
from ifthen.rules.statistics import coverage
from ifthen.rules.table import Floats, Indices, Table

DEFAULT = 0


class Reasons(NamedTuple):
    """An entry for each time a rule acted on a row, sorted by row.

    Rules are numbered from 1, and a default is 0. A row's shares add up to the output, before
    the link, of its predicted class or its number. Where only one of two classes gets points, they
    are those points.
    """

    rows: Indices
    rules: Indices
    shares: Floats


def reasons(model: Model, table: Table, scores: Scores) -> Reasons:
    chosen = decide(model, scores) if model.picks_one else scores.outputs.argmax(axis=1)
    scored = scored_class(model)
    outputs = scores.per_row(chosen) if scored is None else np.full(table.n_rows, scored)
    parts = [Reasons(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
    first_number = 1
    for block in model.blocks:
        for chunk in chunks(table):
            parts += block_reasons(block, chunk, outputs[chunk.rows], first_number)
        first_number += len(block.rules)
    rows, rules, shares = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(rows, kind="stable")
    return Reasons(rows[order], rules[order], shares[order])


def block_reasons(block: Block, chunk: Chunk, outputs: Indices, number: int) -> list[Reasons]:
    """For each rule, its shares of each row's own output. `number` is the first rule's."""
    acted = list(coverage(block, chunk))
    says = np.ones(chunk.n_rows)
    if block.combine == "vote":
        acted, says = _voters(block, acted, outputs)
    numbers = [*range(number, number + len(block.rules)), DEFAULT]
    parts = []
    for rule, rows, rule_number in zip(block.with_default, acted, numbers, strict=True):
        outcome = np.array([value or 0.0 for value in rule.outcome])
        shares = outcome[outputs[rows]] * rule.weight / says[rows]
        parts.append(Reasons(rows + chunk.rows.start, np.full(len(rows), rule_number), shares))
    return parts


def _voters(block: Block, acted: list[Indices], outputs: Indices) -> tuple[list[Indices], Floats]:
    """The rows on whose output each rule votes, and each row's total weight of votes."""
    says = np.zeros(len(outputs))
    voters = []
    for rule, rows in zip(block.rules, acted[:-1], strict=True):
        voters.append(rows[np.isin(outputs[rows], spoken(rule.outcome))])
        says[voters[-1]] += rule.weight
    silent = np.flatnonzero(says == 0)
    says[silent] = block.default.weight
    return [*voters, silent], says

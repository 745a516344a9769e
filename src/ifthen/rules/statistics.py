"""What each rule covers in a table, and how much of that it gets right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Model, Rule, Statistics
from ifthen.rules.table import Floats, Indices, Table

# Positions of classes (one past the last for any other class), or a matrix of labels or numbers.
Truth = NDArray[Any]


def measured(model: Model, table: Table, truth: Truth, weights: Floats) -> Model:
    """The model with its statistics taken from these rows."""
    n_outputs = len(model.outputs)
    blocks = tuple(measured_block(b, table, truth, weights, n_outputs) for b in model.blocks)
    return replace(model, blocks=blocks, training=totals_of(truth, weights, n_outputs))


def have_same_rows(model: Model, other: Model) -> bool:
    """A model holds no rows, but other rows would hardly give every rule the same count."""
    first, second = (
        [
            each and (each.covered, each.matched)
            for each in (own.training, *(rule.statistics for rule in own.rules))
        ]
        for own in (model, other)
    )
    return bool(model.rules) and first == second


def totals_of(truth: Truth, weights: Floats, n_outputs: int) -> Statistics:
    total = float(weights.sum())
    return Statistics(total, total, tuple(_sums(truth, weights, n_outputs).tolist()))


def measured_block(
    block: Block,
    table: Table,
    truth: Truth,
    weights: Floats,
    n_outputs: int,
    exclusive: bool = False,
) -> Block:
    """`exclusive` says that no row fits two rules of a list, which saves counting those that do."""
    covered, matched = np.zeros((2, len(block.with_default)))
    sums = np.zeros((len(covered), n_outputs))
    for chunk in chunks(table):
        own_truth, own_weights = truth[chunk.rows], weights[chunk.rows]
        if block.combine == "first":
            positions = chunk.first_fit(block.rules).astype(np.intp)
            covered += np.bincount(positions, own_weights, len(covered))
            sums += _sums_by(positions, len(covered), own_truth, own_weights, n_outputs)
            if not exclusive:
                matched[:-1] += [np.sum(own_weights[chunk.fits(rule)]) for rule in block.rules]
        else:
            for at, rows in enumerate(coverage(block, chunk)):
                covered[at] += own_weights[rows].sum()
                sums[at] += _sums(own_truth[rows], own_weights[rows], n_outputs)
    figures = covered.tolist(), np.maximum(covered, matched).tolist(), map(tuple, sums.tolist())
    *rules, default = map(_with_statistics, block.with_default, map(Statistics, *figures))
    return replace(block, rules=tuple(rules), default=default)


def coverage(block: Block, chunk: Chunk) -> Iterator[Indices]:
    """For each rule and then the default: the rows that it acts on."""
    untouched = np.ones(chunk.n_rows, np.bool_)
    for rule in block.rules:
        fits = chunk.fits(rule)
        yield np.flatnonzero(fits & untouched if block.combine == "first" else fits)
        untouched &= ~fits
    yield np.flatnonzero(untouched | (block.combine == "add"))


def _sums(truth: Truth, weights: Floats, n_outputs: int) -> Floats:
    return np.ravel(_sums_by(np.zeros(len(truth), np.intp), 1, truth, weights, n_outputs))


def _sums_by(
    groups: Indices, n_groups: int, truth: Truth, weights: Floats, n_outputs: int
) -> Floats:
    if truth.ndim == 1:
        cells = np.bincount(groups * (n_outputs + 1) + truth, weights, n_groups * (n_outputs + 1))
        return cells.reshape(n_groups, -1)[:, :n_outputs].astype(np.float64)
    sums = [np.bincount(groups, output * weights, n_groups) for output in truth.T]
    return np.array(sums, np.float64).T


def _with_statistics(rule: Rule, statistics: Statistics) -> Rule:
    return replace(rule, statistics=statistics)

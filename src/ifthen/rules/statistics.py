"""What each rule covers in a table, and how much of that it gets right."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ifthen.rules.matching import Chunk, chunks
from ifthen.rules.model import Block, Model, Rule, Statistics
from ifthen.rules.table import Floats, Indices, Mask, Table

# Positions of classes (one past the last for any other class), or a matrix of labels or numbers.
Truth = NDArray[Any]


def measured(model: Model, table: Table, truth: Truth, weights: Floats) -> Model:
    """The model with its statistics taken from these rows."""
    n_outputs = len(model.outputs)
    blocks = tuple(measured_block(b, table, truth, weights, n_outputs) for b in model.blocks)
    return replace(model, blocks=blocks, training=totals_of(truth, weights, n_outputs))


def totals_of(truth: Truth, weights: Floats, n_outputs: int) -> Statistics:
    total = float(weights.sum())
    return Statistics(total, total, tuple(_sums(truth, weights, n_outputs).tolist()))


def measured_block(
    block: Block, table: Table, truth: Truth, weights: Floats, n_outputs: int
) -> Block:
    totals = np.zeros((len(block.with_default), 2 + n_outputs))
    for chunk in chunks(table):
        chunk_truth, chunk_weights = truth[chunk.rows], weights[chunk.rows]
        for total, (fits, rows) in zip(totals, coverage(block, chunk), strict=True):
            covered = chunk_weights[rows]
            total[0] += covered.sum()
            total[1] += chunk_weights[fits].sum()
            total[2:] += _sums(chunk_truth[rows], covered, n_outputs)
    *rules, default = map(_with_totals, block.with_default, totals.tolist())
    return Block(block.combine, tuple(rules), default)


def coverage(block: Block, chunk: Chunk) -> Iterator[tuple[Mask, Indices]]:
    """For each rule and then the default: the rows that it fits, and those that it acts on."""
    untouched = np.ones(chunk.n_rows, np.bool_)
    for rule in block.rules:
        fits = chunk.fits(rule)
        yield fits, np.flatnonzero(fits & untouched if block.combine == "first" else fits)
        untouched &= ~fits
    if block.combine == "add":
        untouched[:] = True
    yield untouched, np.flatnonzero(untouched)


def _sums(truth: Truth, weights: Floats, n_outputs: int) -> NDArray[Any]:
    if truth.ndim == 1:
        return np.bincount(truth, weights, minlength=n_outputs)[:n_outputs].astype(np.float64)
    return np.asarray((truth * weights[:, None]).sum(axis=0))


def _with_totals(rule: Rule, totals: list[float]) -> Rule:
    return replace(rule, statistics=Statistics(totals[0], totals[1], tuple(totals[2:])))

"""A table encoded once for searching: values become ranks, and ranks become bins."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ifthen.messages import IfthenError, option
from ifthen.rules.schema import Column
from ifthen.rules.table import Coded, Floats, Indices, Table, Values
from ifthen.search.bitsets import Ints
from ifthen.search.histograms import Binned

MOST_EXACT_VALUES = 256
N_QUANTILES = 96
MOST_CATEGORIES = 65_000
# With weights in these steps every sum is exact, so order and subtraction cannot change it.
WEIGHT_STEP = 2.0**-20

# For kernels that also take label sets: which labels each set has, where there are none.
NO_LABELS = np.zeros((0, 0), np.bool_)

Hashes = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Encoded:
    """Rows and columns are ordered by their content, so the input's order changes nothing."""

    data: Binned
    labels: Indices
    columns: list[Column]
    # For each column, the value of each rank.
    values: list[Floats | tuple[str, ...]]
    digest: str

    def weight_by(self, groups: Indices) -> Floats:
        weights = self.data.weights
        return np.bincount(groups, weights if len(weights) else None).astype(np.float64)

    # Where each row is in the table.
    order: Indices


def encode(table: Table, labels: Indices, weights: Floats) -> Encoded:
    columns = table.schema.columns
    ranks = np.full((len(columns), -(-table.n_rows // 64) * 64), -1, np.int32)
    used = ranks[:, : table.n_rows]
    values = [_rank(c, table.values[c.name], out) for c, out in zip(columns, used, strict=True)]
    column_order, row_hashes = content_hashes(used, columns, labels, weights)
    # The class goes in the top bits, which puts the rows of a class together.
    keys = labels.astype(np.uint64) << np.uint64(52) | row_hashes >> np.uint64(12)
    row_order = np.argsort(keys)
    ranks = ranks[column_order]
    for column_ranks in ranks:
        column_ranks[: table.n_rows] = column_ranks.take(row_order)
    values = [values[position] for position in column_order]
    data = _binned(ranks, values, weights[row_order])
    in_order = [columns[position] for position in column_order]
    digest = _digest(keys[row_order], values)
    return Encoded(data, labels[row_order], in_order, values, digest, row_order)


def _rank(column: Column, values: Values, ranks: Ints) -> Floats | tuple[str, ...]:
    """Write each row's rank among the values that occur, and return those values."""
    if isinstance(values, Coded):
        return _rank_categories(column, values, ranks)
    order = np.argsort(values)
    in_order = values[order]
    # NaN sorts last, and its rows keep the rank -1.
    known = in_order[: in_order.searchsorted(np.nan)]
    is_new = np.ones(len(known), np.bool_)
    np.not_equal(known[1:], known[:-1], out=is_new[1:])
    ranks[order[: len(known)]] = is_new.cumsum(dtype=np.int32) - 1
    return np.add(known[is_new], 0.0)


def _rank_categories(column: Column, coded: Coded, ranks: Ints) -> tuple[str, ...]:
    occurring = coded.counts().nonzero()[0]
    if len(occurring) > MOST_CATEGORIES:
        raise IfthenError(
            f"Column {column.name!r} has {len(occurring):,} categories, and the limit is "
            f"{MOST_CATEGORIES:,}; leave it out with {option('ignore', column.name)}."
        )
    if len(occurring) == len(coded.values):
        ranks[:] = coded.codes
        return coded.values
    by_code = np.full(len(coded.values) + 1, -1, np.int32)
    by_code[occurring] = np.arange(len(occurring))
    ranks[:] = by_code[coded.codes]
    return tuple(coded.values[code] for code in occurring)


def content_hashes(
    ranks: Indices, columns: Sequence[Column], labels: Indices, weights: Floats
) -> tuple[list[int], Hashes]:
    """An order of the columns and a hash of each row, both blind to the order of the input.

    Columns with the same ranks, such as one length in two units, go by name.
    """
    salt = _mix(labels.astype(np.uint64) * _ODD + weights.view(np.uint64))
    fingerprints = np.empty(len(ranks), np.uint64)
    row_hashes = np.zeros(len(labels), np.uint64)
    # Small tables go in one step; large ones in slices that keep the temporaries small.
    step = max(1, 100_000 // len(labels))
    for start in range(0, len(ranks), step):
        cells = _mix(ranks[start : start + step].astype(np.uint64) + salt)
        fingerprints[start : start + step] = some = cells.sum(axis=1)
        cells *= some[:, None] | np.uint64(1)
        row_hashes += cells.sum(axis=0)
    keys = list(zip(fingerprints.tolist(), (column.name for column in columns), strict=True))
    return sorted(range(len(keys)), key=keys.__getitem__), _mix(row_hashes)


def _mix(words: Hashes) -> Hashes:
    words *= _ODD
    words ^= words >> np.uint64(29)
    return words


def _binned(ranks: Ints, values: list[Floats | tuple[str, ...]], weights: Floats) -> Binned:
    n_rows = len(weights)
    ordered = np.array([not isinstance(distinct, tuple) for distinct in values], np.bool_)
    bins = (ranks[:, :n_rows] + 1).astype(np.uint16)
    edges = [np.arange(len(distinct) + 1, dtype=np.int32) for distinct in values]
    for column, distinct in enumerate(values):
        if ordered[column] and len(distinct) > MOST_EXACT_VALUES:
            edges[column] = _coarsen(ranks[column, :n_rows] + 1, bins[column])
    starts = np.cumsum([0, *map(len, edges)], dtype=np.int32)
    steps = np.maximum(np.round(weights / WEIGHT_STEP), 1) * WEIGHT_STEP
    row_weights = steps[:0] if (steps == 1).all() else steps
    by_row = np.ascontiguousarray(bins.T)
    return Binned(ranks, by_row, starts, np.concatenate(edges), ordered, row_weights)


def _coarsen(slots: Ints, bins: NDArray[np.uint16]) -> Ints:
    """Bin ranks by quantiles, with finer cuts in the tails, where rare classes live."""
    rows_up_to = np.bincount(slots)[1:].cumsum()
    n_known = int(rows_up_to[-1])
    tail = 2 ** np.arange((n_known // N_QUANTILES).bit_length())
    quantiles = np.arange(1, N_QUANTILES) * n_known // N_QUANTILES
    cuts = rows_up_to.searchsorted(np.concatenate([tail, quantiles, n_known - tail]), "right")
    # A value that fills a whole quantile gets a bin to itself.
    heavy = cuts[np.diff(rows_up_to, prepend=0)[cuts] > n_known // N_QUANTILES]
    edges = np.unique(np.concatenate([[0, len(rows_up_to)], cuts, heavy + 1])).astype(np.int32)
    by_slot = np.repeat(np.arange(len(edges), dtype=np.uint16), np.diff(edges, prepend=-1))
    bins[:] = by_slot.take(slots)
    return edges


def _digest(row_keys: Hashes, values: list[Floats | tuple[str, ...]]) -> str:
    digest = hashlib.sha256(row_keys.data)
    for distinct in values:
        digest.update(repr(distinct).encode() if isinstance(distinct, tuple) else distinct.data)
    return digest.hexdigest()[:16]

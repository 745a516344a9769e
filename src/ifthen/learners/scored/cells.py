"""Rows that have the same class and fit the same rules are one cell, which stands for them all."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints
from ifthen.search.compiling import helper, kernel, signed

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Cells(NamedTuple):
    # For each rule, the cells that it fits. The first rule is the base, and fits them all.
    covers: Bits
    # A class's or a label set's position, or the mean of a number.
    truth: Floats
    weights: Floats
    # Working memory: for each class or label, each cell's probability; or the predicted number.
    outputs: Floats
    # For each label, whether each label set has it. Empty for classes and numbers.
    members: Mask


def merged(rows: Cells) -> Cells:
    n_rows, n_outputs = len(rows.truth), len(rows.outputs)
    keys = rows.truth.astype(np.uint64) if n_outputs > 1 else np.zeros(n_rows, np.uint64)
    _add_salts(rows.covers, keys)
    slots = np.full(2 << n_rows.bit_length(), -1, np.int32)
    firsts, sums = np.empty(n_rows, np.int32), np.empty((2, n_rows))
    n_cells = _group(keys, rows.truth, rows.weights, slots, firsts, sums)
    firsts, (weights, totals) = firsts[:n_cells], sums[:, :n_cells]
    covers = np.empty((len(rows.covers), -(-n_cells // 64)), np.uint64)
    _gather(rows.covers, firsts, covers)
    truth = rows.truth[firsts] if n_outputs > 1 else totals / np.where(weights > 0, weights, 1)
    outputs = np.empty((n_outputs, 64 * covers.shape[1]))
    return Cells(covers, truth, weights.copy(), outputs, rows.members)


@kernel
def _add_salts(covers: Bits, keys: NDArray[np.uint64]) -> None:
    salt = _ODD
    for rule in range(1, len(covers)):
        salt = (salt ^ salt >> np.uint64(29)) * _ODD + ONE
        for at in range(covers.shape[1]):
            word = covers[rule, at]
            while word:
                keys[np.uint64(64 * at) + trailing_zeros(word)] += salt
                word &= word - ONE


@kernel
def _group(
    keys: NDArray[np.uint64],
    truth: Floats,
    weights: Floats,
    slots: Ints,
    firsts: Ints,
    sums: Floats,
) -> int:
    """Give each key a cell, through a hash table; note its first row, its weight and its sum."""
    n_cells, last = 0, len(slots) - 1
    for row in range(len(keys)):
        slot = signed(keys[row] * _ODD >> np.uint64(32)) & last
        while slots[slot] >= 0 and keys[firsts[slots[slot]]] != keys[row]:
            slot = (slot + 1) & last
        if slots[slot] < 0:
            slots[slot], firsts[n_cells], sums[0, n_cells], sums[1, n_cells] = n_cells, row, 0, 0
            n_cells += 1
        sums[0, slots[slot]] += weights[row]
        sums[1, slots[slot]] += weights[row] * truth[row]
    return n_cells


@kernel
def _gather(covers: Bits, rows: Ints, out: Bits) -> None:
    for rule in range(len(covers)):
        for at in range(out.shape[1]):
            out[rule, at] = _gathered(covers[rule], rows[64 * at : 64 * at + 64])


@helper
def _gathered(cover: Bits, rows: Ints) -> np.uint64:
    word = ZERO
    for bit in range(len(rows)):
        row = np.uint64(rows[bit])
        word |= (cover[row >> np.uint64(6)] >> (row & np.uint64(63)) & ONE) << np.uint64(bit)
    return word

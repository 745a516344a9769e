"""Sets of rows, 64 to a word, so that recounting a rule is a few ANDs and popcounts."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ifthen.rules.table import Floats, Mask
from ifthen.search.compiling import helper, kernel, signed
from ifthen.search.intrinsics import popcount

Bits = NDArray[np.uint64]
Ints = NDArray[np.int32]

ONE = np.uint64(1)
ZERO = np.uint64(0)


def pack(mask: Mask) -> Bits:
    padded = np.zeros(-(-len(mask) // 64) * 64, np.bool_)
    padded[: len(mask)] = mask
    return np.packbits(padded, bitorder="little").view(np.uint64)


def unpack(bits: Bits, n_rows: int) -> Mask:
    """The reverse of `pack`, for one set or for a row of words for each of several."""
    return np.unpackbits(bits.view(np.uint8), -1, n_rows, "little").view(np.bool_)


@helper
def list_rows(first: Bits, second: Bits, flip: np.uint64, rows: Ints) -> int:
    """Write out the rows in both `first` and `second ^ flip`, and return their number."""
    n_rows = 0
    for at in range(len(first)):
        word = first[at] & (second[at] ^ flip)
        while word:
            rows[n_rows] = 64 * at + trailing_zeros(word)
            n_rows += 1
            word &= word - ONE
    return n_rows


@helper
def weigh(word: np.uint64, at: int, weights: Floats) -> float:
    """The weight of a word's rows. No weights means that each row counts 1."""
    if len(weights) == 0:
        return float(popcount(word))
    total = 0.0
    while word:
        total += weights[64 * at + trailing_zeros(word)]
        word &= word - ONE
    return total


def weights_within(covers: Bits, sides: Bits, weights: Floats, consume: bool = False) -> Floats:
    """The weight of each cover within each side; `consume` uses the sides' rows up."""
    counts = np.empty((len(covers), len(sides)))
    tally(covers, sides, weights, consume, np.empty(sides.shape[1], np.int32), counts)
    return counts


@kernel
def tally(
    covers: Bits, sides: Bits, weights: Floats, consume: bool, words: Ints, counts: Floats
) -> None:
    """Weigh each cover within each side. To `consume` a cover takes its rows out of the sides."""
    for side in range(len(sides)):
        rows, n_words = sides[side], 0
        for at in range(len(rows)):
            words[n_words] = at
            n_words += signed(rows[at] != 0)
        for rule in range(len(covers)):
            counts[rule, side] = _take(covers[rule], rows, words[:n_words], weights, consume)


@helper
def _take(cover: Bits, rows: Bits, words: Ints, weights: Floats, consume: bool) -> float:
    """The weight of the rows in both sets, given the words of `rows` that are not empty."""
    if len(weights) == 0 and not consume and 8 * len(words) > len(rows):
        # Going through every word lets the processor do several at once.
        n_rows = 0
        for at in range(len(rows)):
            n_rows += popcount(cover[at] & rows[at])
        return float(n_rows)
    total = 0.0
    for at in words:
        both = cover[at] & rows[at]
        total += weigh(both, at, weights)
        if consume:
            rows[at] ^= both
    return total


@kernel
def cover_prefixes(ranks: Ints, tests: Ints, rows: Bits, covers: Bits) -> None:
    """Fill `covers[k]` with those of the rows that pass the first k tests."""
    for at in range(len(rows)):
        covers[0, at] = rows[at]
    for k in range(len(tests)):
        column, low, high = ranks[tests[k, 0]], tests[k, 1], tests[k, 2]
        for at in range(len(rows)):
            word = covers[k, at]
            covers[k + 1, at] = word & passing_word(column, at, low, high) if word else ZERO


@helper
def passing_word(ranks: Ints, at: int, low: int, high: int) -> np.uint64:
    word = ZERO
    for bit in range(64):
        rank = ranks[np.uint64(64 * at + bit)]
        word |= np.uint64((rank >= low) & (rank <= high)) << np.uint64(bit)
    return word


@kernel
def draw_third(rows: Bits, state: Bits, drawn: Bits) -> None:
    """Draw one of every three consecutive rows. Rows lie by class, so the draw is stratified."""
    until_drawn = _roll(state)
    after_drawn = 2 - until_drawn
    for at in range(len(rows)):
        word, chosen = rows[at], ZERO
        left = popcount(word)
        while until_drawn < left:
            # Two rolls put at most four rows between draws; skipping them branch-free is faster.
            for step in range(4):
                word &= word - np.uint64(step < until_drawn)
            chosen |= word & (ZERO - word)
            word &= word - ONE
            left -= until_drawn + 1
            roll = _roll(state)
            until_drawn, after_drawn = after_drawn + roll, 2 - roll
        until_drawn -= left
        drawn[at] = chosen


@helper
def _roll(state: Bits) -> int:
    """0, 1 or 2, from the high bits of Knuth's 64-bit linear congruential generator."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return signed(((state[0] >> np.uint64(32)) * np.uint64(3)) >> np.uint64(32))

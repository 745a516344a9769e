"""The population: rules in slots, their copies, and the index that matches them all at once.

A rule's tests are rows of (column, first bin, last bin), sorted by column. Bin 0 holds the gaps.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from ifthen.rules.table import Indices, Mask
from ifthen.search.bitsets import ONE, ZERO, Bits, Ints, list_rows
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.intrinsics import mix

Row = NDArray[np.uint16]
Records = NDArray[Any]
NOBODY = -1

RULE = np.dtype(
    [
        # Kept by the engine.
        ("action", np.int32),
        ("numerosity", np.int32),
        ("length", np.int32),
        ("first_copy", np.int32),
        ("hash", np.uint64),
        # A bit for each tested column, modulo 64, which rules out most subsumption at a glance.
        ("columns", np.uint64),
        ("born", np.int64),
        ("last_bred", np.int64),
        # Kept by the credit scheme, and read by the engine.
        ("fitness", np.float64),
        ("niche", np.float64),
        ("experienced", np.bool_),
        ("may_subsume", np.bool_),
        # The credit scheme's own.
        ("accuracy", np.float64),
        ("matched", np.float64),
        ("payoff", np.float64),
        ("error", np.float64),
        ("strength", np.float64),
        ("counted_until", np.int64),
    ],
    align=True,
)
COUNTERS = np.dtype(
    [
        ("iteration", np.int64),
        ("n_copies", np.int64),
        ("free_copy", np.int64),
        ("first_open_word", np.int64),
        ("mean_fitness", np.float64),
    ],
    align=True,
)


class Population(NamedTuple):
    rules: Records
    # For each slot; the last two are drafts for offspring.
    tests: Ints
    # For each copy, its rule and that rule's next copy. Drawing a copy draws rules by numerosity.
    copies: Ints
    counters: Records
    random: Bits
    # The index: where each column's bins begin, and for each bin the slots that refuse it.
    starts: Ints
    refusals: Bits
    alive: Bits
    # For each column, how many rules test it.
    uses: Ints
    ordered: Mask


def empty_population(
    capacity: int, longest: int, n_bins: Ints, ordered: Mask, seed: int
) -> Population:
    n_slots = -(-capacity // 64) * 64
    copies = np.column_stack([np.full(n_slots, NOBODY), np.arange(1, n_slots + 1)]).astype(np.int32)
    starts = np.cumsum([0, *(n_bins + 1)], dtype=np.int32)
    state: Any = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return Population(
        np.zeros(n_slots + 2, RULE),
        np.zeros((n_slots + 2, 2 * longest + 1, 3), np.int32),
        copies,
        np.zeros(1, COUNTERS),
        state,
        starts,
        np.zeros((starts[-1], n_slots // 64), np.uint64),
        np.zeros(n_slots // 64, np.uint64),
        np.zeros(len(n_bins), np.int32),
        ordered,
    )


def living(population: Population) -> Indices:
    """The slots in use, those with most copies first."""
    rules = population.rules[: len(population.copies)]
    slots = np.flatnonzero(rules["numerosity"])
    return slots[np.lexsort((rules["hash"][slots], -rules["numerosity"][slots]))]


def tests_at(population: Population, slots: Indices) -> list[Ints]:
    lengths = population.rules["length"]
    return [population.tests[slot, : lengths[slot]].copy() for slot in slots]


@helper
def match(population: Population, row: Row, refused: Bits, matching: Ints) -> int:
    """Write out the slots of the rules that fit the row, and return their number."""
    for at in range(len(refused)):
        refused[at] = ZERO
    for column in range(len(row)):
        if population.uses[column]:
            refusals = population.refusals[population.starts[column] + row[column]]
            for at in range(len(refused)):
                refused[at] |= refusals[at]
    return list_rows(population.alive, refused, ~ZERO, matching)


@helper
def toggle(population: Population, slot: int) -> None:
    """Put a rule into the index, or take it out. Only its own columns are touched."""
    word, bit = slot // 64, ONE << np.uint64(slot % 64)
    population.alive[word] ^= bit
    change = 1 if population.alive[word] & bit else -1
    for at in range(population.rules[slot]["length"]):
        column, low, high = test_of(population.tests, slot, at)
        start = population.starts[column]
        population.uses[column] += change
        for position in range(population.starts[column + 1] - start):
            refuses = (position < low) | (position > high)
            population.refusals[start + position, word] ^= bit if refuses else ZERO


@kernel
def settle(population: Population, records: Records, tests: Ints) -> None:
    """Move rules into an empty population, with their ages and their copies."""
    draft = len(population.rules) - 1
    for at in range(len(records)):
        population.rules[draft] = records[at]
        for test in range(records[at]["length"]):
            put_test(population.tests, draft, test, test_of(tests, at, test))
        seal(population, draft)
        slot = admit(population, draft)
        population.rules[slot]["born"] = records[at]["born"]
        for _ in range(records[at]["numerosity"] - 1):
            add_copy(population, slot)


@inline
def test_of(tests: Ints, slot: int, at: int) -> tuple[int, int, int]:
    return signed(tests[slot, at, 0]), signed(tests[slot, at, 1]), signed(tests[slot, at, 2])


@inline
def put_test(tests: Ints, slot: int, at: int, test: tuple[int, int, int]) -> None:
    tests[slot, at, 0], tests[slot, at, 1], tests[slot, at, 2] = test


@inline
def seal(population: Population, slot: int) -> None:
    """Work out what identifies a rule, once its tests and action are final."""
    rule = population.rules[slot]
    hashed, columns = mix(np.uint64(rule["action"]) + ONE), ZERO
    for at in range(rule["length"]):
        column, low, high = test_of(population.tests, slot, at)
        hashed += mix(np.uint64(column << 34 | low << 17 | high))
        columns |= ONE << np.uint64(column % 64)
    rule["hash"], rule["columns"] = hashed, columns


@helper
def admit(population: Population, draft: int) -> int:
    """Give a draft the lowest free slot, and one copy."""
    counters, word = population.counters[0], population.counters[0]["first_open_word"]
    while not ~population.alive[word]:
        word += 1
    counters["first_open_word"] = word
    slot = signed(64 * word + trailing_zeros(~population.alive[word]))
    population.rules[slot] = population.rules[draft]
    rule = population.rules[slot]
    rule["numerosity"] = 0
    rule["born"] = rule["last_bred"] = counters["iteration"]
    for at in range(rule["length"]):
        put_test(population.tests, slot, at, test_of(population.tests, draft, at))
    toggle(population, slot)
    add_copy(population, slot)
    return slot


@inline
def add_copy(population: Population, slot: int) -> None:
    counters, rule, copies = population.counters[0], population.rules[slot], population.copies
    copy = counters["free_copy"]
    counters["free_copy"] = copies[copy, 1]
    copies[copy, 0], copies[copy, 1] = slot, rule["first_copy"]
    rule["first_copy"] = copy
    rule["numerosity"] += 1
    counters["n_copies"] += 1


@helper
def remove_copy(population: Population, slot: int) -> None:
    counters, rule, copies = population.counters[0], population.rules[slot], population.copies
    copy = rule["first_copy"]
    rule["first_copy"] = copies[copy, 1]
    copies[copy, 0], copies[copy, 1] = NOBODY, counters["free_copy"]
    counters["free_copy"] = copy
    rule["numerosity"] -= 1
    counters["n_copies"] -= 1
    if rule["numerosity"] == 0:
        toggle(population, slot)
        if slot // 64 < counters["first_open_word"]:
            counters["first_open_word"] = slot // 64


@inline
def is_more_general(population: Population, general: int, specific: int) -> bool:
    """Whether one rule has the other's action, and fits every row that the other does."""
    wide, narrow = population.rules[general], population.rules[specific]
    if wide["columns"] & ~narrow["columns"] or wide["action"] != narrow["action"]:
        return False
    found = 0
    for at in range(narrow["length"]):
        column, low, high = test_of(population.tests, specific, at)
        wide_column, wide_low, wide_high = test_of(population.tests, general, found)
        is_inside = (column == wide_column) & (wide_low <= low) & (high <= wide_high)
        found += is_inside & (found < wide["length"])
    return bool(found == wide["length"])

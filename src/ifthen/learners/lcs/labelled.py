"""What the two credit schemes for label sets share.

A rule's action is a label set. Its `matched` is the weight of the rows that it has fitted in its
first pass, and `payoff` sums their agreement with that set. Its `error` follows the distance
between its estimates and the rows' confidences.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.chance import below, uniform
from ifthen.learners.lcs.evolution import insert
from ifthen.learners.lcs.population import Population, Records
from ifthen.learners.lcs.supervised import Sets
from ifthen.learners.lcs.variation import Settings
from ifthen.rules.table import Floats, Mask
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.classes import clear
from ifthen.search.compiling import helper, inline, kernel, signed
from ifthen.search.intrinsics import popcount

EXPERIENCE = 20
# Until then every row is scored, since the curve falls fastest at first.
_EARLY = 10_000
# What decays towards 0 stops here, since smaller numbers take the processor far longer.
TINY = 1e-30
WEIGHT, WRONG, DISTANCE = 0, 1, 2


class Examples(NamedTuple):
    rows: NDArray[np.uint16]
    # Each row's label set, and for each set its labels, as flags and as bits.
    answers: Ints
    members: Mask
    packed: Bits
    confidences: Floats
    weights: Floats
    # Whether only equal sets agree at all, and each set's mean agreement with all rows.
    is_exact: bool
    priors: Floats
    # Running totals of the columns' chances; and for each label, each bin's chance.
    guide: Floats
    affinities: NDArray[np.float32]
    # For each slot, the rule's estimate of each label's confidence.
    estimates: Floats


@inline
def agreement(examples: Examples, action: int, answer: int) -> float:
    """From 0 to 1, for two label sets."""
    if examples.is_exact:
        return 1.0 * (action == answer)
    differing = 0
    for at in range(examples.packed.shape[1]):
        differing += popcount(examples.packed[action, at] ^ examples.packed[answer, at])
    return float(1 - differing / examples.members.shape[1])


@kernel
def fill_priors(examples: Examples, n_rows: int) -> None:
    """From the first of the shuffled rows."""
    for action in range(len(examples.priors)):
        total = weight = 0.0
        for at in range(n_rows):
            total += examples.weights[at] * agreement(examples, action, examples.answers[at])
            weight += examples.weights[at]
        examples.priors[action] = total / weight


@inline
def count(rule: Records, examples: Examples, at: int) -> None:
    """Each test adds an imaginary row at chance, so young, narrow and long rules are doubted."""
    rule["matched"] += examples.weights[at]
    rule["payoff"] += examples.weights[at] * agreement(
        examples, signed(rule["action"]), examples.answers[at]
    )
    by_chance = rule["length"] * examples.priors[rule["action"]]
    rule["accuracy"] = (rule["payoff"] + by_chance) / (rule["matched"] + rule["length"])
    rule["experienced"] = rule["matched"] > EXPERIENCE


@inline
def estimate(rule: Records, estimates: Floats, confidences: Floats, rate: float) -> None:
    """The delta rule. The error is taken first, so that it judges a prediction."""
    distance = 0.0
    for label in range(len(estimates)):
        miss = confidences[label] + TINY - estimates[label]
        estimates[label] += rate * miss
        distance += abs(miss)
    rule["error"] += (rate if rate < 1 else 0.0) * (distance + TINY - rule["error"])


@helper
def christen(population: Population, examples: Examples, draft: int, at: int) -> None:
    """A new rule stands for the current row's labels, and that row is its whole experience."""
    rule = population.rules[draft]
    rule["action"], rule["matched"], rule["payoff"] = examples.answers[at], 0.0, 0.0
    rule["counted_until"] = population.counters[0]["iteration"] + len(examples.rows)
    rule["may_subsume"] = False
    count(rule, examples, at)


@helper
def enrol(
    population: Population,
    settings: Settings,
    examples: Examples,
    sets: Sets,
    draft: int,
    n_matching: int,
    at: int,
) -> int:
    """Insert a draft. If it is new, its estimates begin at the current row's confidences."""
    n_after = insert(population, settings, draft, sets.matching, n_matching)
    for slot in sets.matching[n_matching:n_after]:
        for label in range(examples.estimates.shape[1]):
            examples.estimates[slot, label] = examples.confidences[at, label]
    return n_after


@helper
def fill_guide(
    population: Population, settings: Settings, examples: Examples, at: int, out: Floats
) -> None:
    """Mostly the columns in which the row has a value that goes with one of its labels."""
    random, own, chosen, n_labels = population.random, examples.members[examples.answers[at]], -1, 0
    for label in range(len(own) if uniform(random) < settings.feedback else 0):
        n_labels += own[label]
        chosen = label if own[label] and below(random, n_labels) == 0 else chosen
    total, row = 0.0, examples.rows[at]
    for column in range(len(out)):
        if chosen >= 0:
            total += examples.affinities[chosen, population.starts[column] + row[column]]
        out[column] = total if chosen >= 0 else examples.guide[column]


@inline
def is_scored(population: Population) -> bool:
    # A prime, so that every row has its turn.
    now = population.counters[0]["iteration"]
    return bool(now < _EARLY or now % 7 == 0)


@helper
def score(
    population: Population, examples: Examples, sets: Sets, n_matching: int, at: int, out: Floats
) -> None:
    """Add how wrong the match set's vote is about a row, in its labels and in their confidences."""
    n_labels, total = examples.members.shape[1], 1e-300
    votes, estimates = sets.votes[:n_labels], sets.votes[n_labels:]
    clear(sets.votes)
    for slot in sets.matching[:n_matching]:
        rule = population.rules[slot]
        say = rule["fitness"] * rule["numerosity"]
        total += say
        for label in range(n_labels):
            votes[label] += say * examples.members[rule["action"], label]
            estimates[label] += say * examples.estimates[slot, label]
    weight, own = examples.weights[at] / n_labels, examples.members[examples.answers[at]]
    for label in range(n_labels):
        out[WEIGHT] += weight
        out[WRONG] += weight * signed((2 * votes[label] >= total) != own[label])
        out[DISTANCE] += weight * abs(estimates[label] / total - examples.confidences[at, label])

"""The supervised cycle (UCS), for classes and for numbers.

A rule's `matched` is the weight of the rows that it has fitted. Its `payoff` sums their answers:
1 for each that has its class, or the standardised number. Counting stops after one pass.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.learners.lcs.chance import uniform
from ifthen.learners.lcs.evolution import absorb, breed, delete_excess, insert, is_due
from ifthen.learners.lcs.population import NOBODY, Population, Records, is_more_general, match
from ifthen.learners.lcs.variation import Settings, cover
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.compiling import helper, inline, kernel, signed

_EXPERIENCE = 20
_SUBSUMER_ACCURACY = 0.99
_NICHE_RATE = 0.2
# A number is right within this many standard deviations.
TOLERANCE = 0.5
# For a number, accuracy is 1 / (1 + this times the share of the variance that is left).
ERROR_WEIGHT = 4
N_POWERS = 4096


class Examples(NamedTuple):
    rows: NDArray[np.uint16]
    # Positions of classes, or standardised numbers.
    answers: Floats
    weights: Floats
    # Each class's share; empty for numbers.
    priors: Floats
    # For each row and column, the accuracy of the correct rules that have tested it.
    tracking: NDArray[np.float32]
    # Running totals of the columns' chances, from the feature scores.
    guide: Floats
    # Accuracy to the power nu, in steps of 1 / N_POWERS.
    powers: Floats


class Sets(NamedTuple):
    """Working memory."""

    refused: Bits
    matching: Ints
    correct: Ints
    votes: Floats
    guide: Floats


@kernel
def learn(
    population: Population,
    settings: Settings,
    examples: Examples,
    sets: Sets,
    n_iterations: int,
    scores: Floats,
) -> None:
    """Run the cycle. `scores` gathers how well, and for what weight, rows were predicted."""
    counters = population.counters[0]
    for _ in range(n_iterations):
        at = counters["iteration"] % len(examples.rows)
        n_matching = match(population, examples.rows[at], sets.refused, sets.matching)
        # A prime, so that every row has its turn.
        if counters["iteration"] % 7 == 0:
            scores[0] += examples.weights[at] * _score(population, examples, sets, n_matching, at)
            scores[1] += examples.weights[at]
        n_correct = _update(population, examples, sets, n_matching, at)
        if n_correct == 0:
            draft = len(population.rules) - 1
            cover(population, settings, examples.rows[at], examples.guide, draft)
            population.rules[draft]["niche"] = 1.0
            _offer(population, settings, examples, sets, draft, n_matching, at)
        elif is_due(population, settings, sets.correct[:n_correct]):
            _evolve(population, settings, examples, sets, n_matching, n_correct, at)
        delete_excess(population, settings)
        counters["iteration"] += 1


@inline
def _update(
    population: Population, examples: Examples, sets: Sets, n_matching: int, at: int
) -> int:
    """Credit the match set, and form the correct set. The rest is the incorrect set."""
    n_correct, n_copies, now = 0, 0, population.counters[0]["iteration"]
    for slot in sets.matching[:n_matching]:
        rule = population.rules[slot]
        if now < rule["counted_until"]:
            _credit(rule, examples, at)
        else:
            rule["experienced"] = True
        is_correct = _is_correct(rule, examples, at)
        sets.correct[n_correct] = slot
        n_correct += is_correct
        n_copies += rule["numerosity"] * is_correct
    note_niche(population, sets.correct[:n_correct], n_copies)
    return n_correct


@inline
def note_niche(population: Population, niche: Ints, n_copies: int) -> None:
    for slot in niche:
        rule = population.rules[slot]
        rule["niche"] += _NICHE_RATE * (n_copies - rule["niche"])


@inline
def _is_correct(rule: Records, examples: Examples, at: int) -> bool:
    if len(examples.priors):
        return bool(rule["action"] == examples.answers[at])
    return bool(
        abs(rule["payoff"] - examples.answers[at] * rule["matched"]) <= TOLERANCE * rule["matched"]
    )


@inline
def _credit(rule: Records, examples: Examples, at: int) -> None:
    """Each test adds an imaginary row at chance, so young, narrow and long rules are doubted."""
    weight, answer, doubt = examples.weights[at], examples.answers[at], rule["length"]
    rule["matched"] += weight
    if len(examples.priors):
        rule["payoff"] += weight * (rule["action"] == answer)
        accuracy = (rule["payoff"] + doubt * examples.priors[rule["action"]]) / (
            rule["matched"] + doubt
        )
        mistakes = rule["matched"] - rule["payoff"]
    else:
        rule["payoff"] += weight * answer
        rule["error"] += weight * answer**2
        mistakes = rule["error"] - rule["payoff"] ** 2 / rule["matched"]
        accuracy = 1 / (1 + ERROR_WEIGHT * (mistakes + doubt) / (rule["matched"] + doubt))
    rule["accuracy"] = accuracy
    rule["fitness"] = examples.powers[signed(accuracy * N_POWERS)]
    rule["experienced"] = rule["matched"] > _EXPERIENCE
    rule["may_subsume"] = rule["experienced"] & (
        mistakes < (1 - _SUBSUMER_ACCURACY) * rule["matched"]
    )


@helper
def _evolve(
    population: Population,
    settings: Settings,
    examples: Examples,
    sets: Sets,
    n_matching: int,
    n_correct: int,
    at: int,
) -> None:
    niche, guide = sets.correct[:n_correct], examples.guide
    if uniform(population.random) < settings.feedback:
        guide = sets.guide
        _track(population, examples, niche, guide, at)
    first = breed(population, settings, niche, examples.rows[at], guide)
    for draft in range(first, first + 2):
        n_matching = _offer(population, settings, examples, sets, draft, n_matching, at)
    if settings.subsume_niche:
        subsume_niche(population, niche)


@helper
def _offer(
    population: Population,
    settings: Settings,
    examples: Examples,
    sets: Sets,
    draft: int,
    n_matching: int,
    at: int,
) -> int:
    """Insert a draft whose whole experience is the current row."""
    rule = population.rules[draft]
    if rule["length"] == 0:
        return n_matching
    rule["action"] = signed(examples.answers[at]) if len(examples.priors) else 0
    rule["matched"] = rule["payoff"] = rule["error"] = 0.0
    rule["counted_until"] = population.counters[0]["iteration"] + len(examples.rows)
    _credit(rule, examples, at)
    return insert(population, settings, draft, sets.matching, n_matching)


@helper
def subsume_niche(population: Population, niche: Ints) -> None:
    """The fittest rule that has seen every row absorbs narrower ones that cannot beat it."""
    rules, now, best = population.rules, population.counters[0]["iteration"], NOBODY
    for slot in niche:
        is_proven = rules[slot]["counted_until"] <= now
        if is_proven and (best == NOBODY or rules[slot]["fitness"] > rules[best]["fitness"]):
            best = slot
    if best == NOBODY:
        return
    for slot in niche:
        is_settled = rules[best]["may_subsume"] or rules[slot]["counted_until"] <= now
        if slot != best and is_settled and is_more_general(population, best, slot):
            absorb(population, best, slot)


@helper
def _track(population: Population, examples: Examples, niche: Ints, guide: Floats, at: int) -> None:
    """Note which columns the row's correct rules test, and feed that back as a guide."""
    tracked, total = examples.tracking[at], 0.0
    for slot in niche:
        rule = population.rules[slot]
        for test in range(rule["length"]):
            tracked[population.tests[slot, test, 0]] += rule["accuracy"]
    for column in range(len(guide)):
        total += tracked[column]
        guide[column] = total


@helper
def _score(
    population: Population, examples: Examples, sets: Sets, n_matching: int, at: int
) -> float:
    """1 if the prediction array picks the row's class; for a number, 1 less the squared error."""
    votes, answer = sets.votes, examples.answers[at]
    for position in range(len(votes)):
        votes[position] = 0.0
    for slot in sets.matching[:n_matching]:
        rule = population.rules[slot]
        say = rule["fitness"] * rule["numerosity"]
        votes[rule["action"]] += say
        votes[-1] += say * rule["payoff"] / rule["matched"]
    if len(examples.priors) == 0:
        return float(1 - (answer - (votes[-1] / votes[0] if votes[0] else 0.0)) ** 2)
    for position in range(len(examples.priors)):
        if position != answer and votes[position] >= votes[signed(answer)]:
            return 0.0
    return 1.0

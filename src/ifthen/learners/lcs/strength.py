"""Nazmi's strength-based cycle: rules bid for a row, pay taxes, and share the reward."""

import math
from typing import NamedTuple

from ifthen.learners.lcs import labelled
from ifthen.learners.lcs.evolution import breed, delete_excess, is_due
from ifthen.learners.lcs.labelled import Examples
from ifthen.learners.lcs.population import Population, Records, match
from ifthen.learners.lcs.supervised import Sets
from ifthen.learners.lcs.variation import Settings, cover
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, inline, kernel, signed

# The reward is 1, and only its ratio to this matters.
_FIRST_STRENGTH = 1.0
_LEAST_FITNESS = 1e-12
# What each test adds to a bid.
_SPECIFICITY = 0.05
# The share of its parent's strength that a child starts with, so that it must earn its place.
_INHERITED = 0.6


class Economy(NamedTuple):
    # The slides' alpha and beta.
    error_weight: float
    learning_rate: float
    # The share of its strength that a rule pays for matching, and beside that for acting.
    tax: float
    bid_tax: float


@kernel
def learn(
    population: Population,
    settings: Settings,
    examples: Examples,
    economy: Economy,
    sets: Sets,
    n_iterations: int,
    scores: Floats,
) -> None:
    counters = population.counters[0]
    for _ in range(n_iterations):
        at = counters["iteration"] % len(examples.rows)
        n_matching = match(population, examples.rows[at], sets.refused, sets.matching)
        if labelled.is_scored(population):
            labelled.score(population, examples, sets, n_matching, at, scores)
        if n_matching == 0:
            _cover(population, settings, examples, economy, sets, at)
        else:
            action = _auction(population, sets.matching[:n_matching])
            acting = sets.correct[
                : _update(population, examples, economy, sets, n_matching, action, at)
            ]
            reward = labelled.agreement(examples, action, examples.answers[at])
            _pay(population, economy, acting, reward * examples.weights[at])
            if is_due(population, settings, acting):
                _evolve(population, settings, examples, economy, sets, n_matching, acting, at)
        delete_excess(population, settings)
        counters["iteration"] += 1


@inline
def _auction(population: Population, matching: Ints) -> int:
    """The highest bidder's label set. Specific rules bid more, so they can make exceptions."""
    action, highest = 0, -1.0
    for slot in matching:
        rule = population.rules[slot]
        bid = rule["fitness"] * (1 + _SPECIFICITY * rule["length"])
        if bid > highest:
            action, highest = signed(rule["action"]), bid
    return action


@inline
def _update(
    population: Population,
    examples: Examples,
    economy: Economy,
    sets: Sets,
    n_matching: int,
    action: int,
    at: int,
) -> int:
    """Tax and teach the match set, and form the action set. Returns that set's size."""
    n_acting, now, weight = 0, population.counters[0]["iteration"], examples.weights[at]
    for slot in sets.matching[:n_matching]:
        rule, rate = population.rules[slot], min(economy.learning_rate * weight, 1.0)
        if now < rule["counted_until"]:
            labelled.count(rule, examples, at)
            # The first rows are averaged, so that the very first does not linger.
            rate = max(rate, weight / rule["matched"])
        labelled.estimate(rule, examples.estimates[slot], examples.confidences[at], rate)
        acts = rule["action"] == action
        taxes = weight * (economy.tax + economy.bid_tax * acts)
        rule["strength"] = rule["strength"] / (1 + taxes) + labelled.TINY
        _appraise(rule, economy)
        sets.correct[n_acting] = slot
        n_acting += acts
    return n_acting


@inline
def _pay(population: Population, economy: Economy, acting: Ints, reward: float) -> None:
    total = 0.0
    for slot in acting:
        total += population.rules[slot]["fitness"] * population.rules[slot]["numerosity"]
    for slot in acting:
        rule = population.rules[slot]
        rule["strength"] += reward * rule["fitness"] / total
        _appraise(rule, economy)


@inline
def _appraise(rule: Records, economy: Economy) -> None:
    """One figure serves for bids, shares, parents and votes; the lowest is deleted first."""
    fitness = rule["strength"] * math.exp(-economy.error_weight * rule["error"])
    rule["fitness"] = fitness if fitness > _LEAST_FITNESS else _LEAST_FITNESS
    rule["niche"] = 1 / rule["fitness"]


@helper
def _cover(
    population: Population,
    settings: Settings,
    examples: Examples,
    economy: Economy,
    sets: Sets,
    at: int,
) -> None:
    draft = len(population.rules) - 1
    labelled.fill_guide(population, settings, examples, at, sets.guide)
    cover(population, settings, examples.rows[at], sets.guide, draft)
    population.rules[draft]["strength"], population.rules[draft]["error"] = _FIRST_STRENGTH, 0.0
    _offer(population, settings, examples, economy, sets, draft, signed(0), at)


@helper
def _evolve(
    population: Population,
    settings: Settings,
    examples: Examples,
    economy: Economy,
    sets: Sets,
    n_matching: int,
    acting: Ints,
    at: int,
) -> None:
    labelled.fill_guide(population, settings, examples, at, sets.guide)
    first = breed(population, settings, acting, examples.rows[at], sets.guide)
    for draft in range(first, first + 2):
        population.rules[draft]["strength"] *= _INHERITED
        n_matching = _offer(population, settings, examples, economy, sets, draft, n_matching, at)


@helper
def _offer(
    population: Population,
    settings: Settings,
    examples: Examples,
    economy: Economy,
    sets: Sets,
    draft: int,
    n_matching: int,
    at: int,
) -> int:
    if population.rules[draft]["length"] == 0:
        return n_matching
    labelled.christen(population, examples, draft, at)
    _appraise(population.rules[draft], economy)
    return labelled.enrol(population, settings, examples, sets, draft, n_matching, at)

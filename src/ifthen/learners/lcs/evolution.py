"""The genetic algorithm in a niche, subsumption, and deletion from the whole population."""

from ifthen.learners.lcs.chance import below, uniform
from ifthen.learners.lcs.population import (
    NOBODY,
    Population,
    Row,
    add_copy,
    admit,
    is_more_general,
    remove_copy,
    seal,
)
from ifthen.learners.lcs.variation import Settings, cross, mutate
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Ints
from ifthen.search.compiling import helper, inline, signed

_ACTION_MUTATION = 0.04
# A rule with less than this share of the mean fitness is deleted sooner.
_UNFIT = 0.1
_N_CONDEMNED = 4


@inline
def is_due(population: Population, settings: Settings, niche: Ints) -> bool:
    """Whether the niche's copies have, on average, gone long enough without breeding."""
    now, waited, n_copies = population.counters[0]["iteration"], 0, 0
    for slot in niche:
        rule = population.rules[slot]
        waited += (now - rule["last_bred"]) * rule["numerosity"]
        n_copies += rule["numerosity"]
    return bool(waited > settings.ga_threshold * n_copies)


@helper
def breed(population: Population, settings: Settings, niche: Ints, row: Row, guide: Floats) -> int:
    """Draft two children, which start as their parents' records. Returns the first's slot."""
    for slot in niche:
        population.rules[slot]["last_bred"] = population.counters[0]["iteration"]
    first, random = len(population.rules) - 2, population.random
    mother, father = _select(population, settings, niche), _select(population, settings, niche)
    cross(
        population, mother, father, first, mother != father and uniform(random) < settings.crossover
    )
    for draft in range(first, first + 2):
        mutate(population, settings, row, guide, draft)
        if settings.n_mutable_actions and uniform(random) < _ACTION_MUTATION:
            population.rules[draft]["action"] = below(random, settings.n_mutable_actions)
    return first


@inline
def _select(population: Population, settings: Settings, niche: Ints) -> int:
    if not settings.tournament:
        return _spin(population, niche)
    chosen, best = 0, -1.0
    for _ in range(1 + signed(settings.tournament * len(niche))):
        slot = signed(niche[below(population.random, len(niche))])
        fitness = population.rules[slot]["fitness"]
        chosen, best = slot if fitness > best else chosen, fitness if fitness > best else best
    return chosen


@helper
def _spin(population: Population, niche: Ints) -> int:
    """A roulette in one pass: each rule takes over with its share of the total so far."""
    chosen, total = signed(niche[0]), 0.0
    for slot in niche:
        share = population.rules[slot]["fitness"] * population.rules[slot]["numerosity"]
        total += share
        chosen = signed(slot) if uniform(population.random) * total < share else chosen
    return chosen


@helper
def insert(
    population: Population, settings: Settings, draft: int, matching: Ints, n_matching: int
) -> int:
    """Add a draft to the population and the match set, or a copy to its twin or its subsumer.

    A draft fits the current row, so either of those is in the match set. Returns that set's size.
    """
    seal(population, draft)
    heir = NOBODY
    for slot in matching[:n_matching]:
        rule = population.rules[slot]
        if rule["numerosity"] == 0:
            continue
        if (
            settings.subsume_offspring
            and rule["may_subsume"]
            and is_more_general(population, slot, draft)
        ):
            heir = slot
            break
        if rule["hash"] == population.rules[draft]["hash"]:
            heir = slot
    if heir != NOBODY:
        add_copy(population, heir)
        return n_matching
    matching[n_matching] = admit(population, draft)
    return n_matching + 1


@helper
def absorb(population: Population, general: int, specific: int) -> None:
    for _ in range(population.rules[specific]["numerosity"]):
        remove_copy(population, specific)
        add_copy(population, general)


@helper
def delete_excess(population: Population, settings: Settings) -> None:
    while population.counters[0]["n_copies"] > settings.population_size:
        remove_copy(population, _victim(population))


@inline
def _victim(population: Population) -> int:
    """The worst of a few random copies, so that no deletion walks the whole population."""
    counters, victim, worst = population.counters[0], NOBODY, -1.0
    for _ in range(_N_CONDEMNED):
        slot = NOBODY
        while slot == NOBODY:
            slot = signed(population.copies[below(population.random, len(population.copies)), 0])
        rule = population.rules[slot]
        counters["mean_fitness"] += (rule["fitness"] - counters["mean_fitness"]) / 1000
        # Crowded niches give way first, and sooner still where the rule has proved unfit.
        is_unfit = rule["experienced"] & (rule["fitness"] < _UNFIT * counters["mean_fitness"])
        vote = rule["niche"] * (
            counters["mean_fitness"] / (rule["fitness"] + 1e-12) if is_unfit else 1.0
        )
        victim, worst = slot if vote > worst else victim, vote if vote > worst else worst
    return victim

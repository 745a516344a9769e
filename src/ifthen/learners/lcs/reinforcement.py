"""XCS's credit scheme: a rule predicts the payoff of its action, and is fit if it predicts well.

`matched` counts a rule's updates. `fitness` is that of one copy: its share of its niches' accuracy.
"""

from typing import NamedTuple

from ifthen.learners.lcs.evolution import breed, delete_excess, insert, is_due
from ifthen.learners.lcs.population import Population, Records, Row, match
from ifthen.learners.lcs.variation import Settings, cover
from ifthen.rules.table import Floats
from ifthen.search.bitsets import Bits, Ints
from ifthen.search.compiling import helper, inline, kernel

_RATE = 0.2
_EXPERIENCE = 20
# Past the tolerated error, accuracy drops to this, and then falls with this power.
_FALL, _NU = 0.1, 5
_NEW_FITNESS = 0.01


class Sets(NamedTuple):
    """Working memory."""

    refused: Bits
    matching: Ints
    acting: Ints
    # Running totals of the columns' chances of being tested.
    guide: Floats
    # For each action: its value, and the fitness behind that.
    values: Floats
    backing: Floats


@kernel
def appraise(population: Population, settings: Settings, sets: Sets, row: Row) -> None:
    """Fill in the prediction array, and cover each action that no rule offers."""
    n_matching = match(population, row, sets.refused, sets.matching)
    for action in range(len(sets.values)):
        sets.values[action] = sets.backing[action] = 0.0
    for slot in sets.matching[:n_matching]:
        rule = population.rules[slot]
        say = (rule["fitness"] + 1e-12) * rule["numerosity"]
        sets.values[rule["action"]] += say * rule["payoff"]
        sets.backing[rule["action"]] += say
    for action in range(len(sets.values)):
        if sets.backing[action]:
            sets.values[action] /= sets.backing[action]
        else:
            _cover(population, settings, sets, row, action)
    delete_excess(population, settings)


@helper
def _cover(population: Population, settings: Settings, sets: Sets, row: Row, action: int) -> None:
    draft = len(population.rules) - 1
    cover(population, settings, row, sets.guide, draft)
    rule = population.rules[draft]
    rule["action"], rule["fitness"], rule["niche"] = action, _NEW_FITNESS, 1.0
    rule["payoff"] = rule["error"] = 0.0
    _offer(population, settings, sets, draft, 0)


@kernel
def reinforce(
    population: Population,
    settings: Settings,
    sets: Sets,
    row: Row,
    action: int,
    payoff: float,
    tolerance: float,
) -> None:
    """Credit the rules that advocated an action, and let them breed."""
    n_matching, n_acting = match(population, row, sets.refused, sets.matching), 0
    for slot in sets.matching[:n_matching]:
        sets.acting[n_acting] = slot
        n_acting += population.rules[slot]["action"] == action
    acting = sets.acting[:n_acting]
    _update(population, acting, payoff, tolerance)
    population.counters[0]["iteration"] += 1
    if n_acting and is_due(population, settings, acting):
        first = breed(population, settings, acting, row, sets.guide)
        for draft in range(first, first + 2):
            population.rules[draft]["fitness"] /= 10
            n_matching = _offer(population, settings, sets, draft, n_matching)
        delete_excess(population, settings)


@helper
def _update(population: Population, acting: Ints, payoff: float, tolerance: float) -> None:
    n_copies, backing, total = 0, 1e-12, 0.0
    for slot in acting:
        n_copies += population.rules[slot]["numerosity"]
        backing += population.rules[slot]["numerosity"] * population.rules[slot]["fitness"]
    for slot in acting:
        rule = population.rules[slot]
        _learn(rule, payoff, tolerance, rule["fitness"] * rule["numerosity"] / backing)
        rule["niche"] += _rate(rule) * (n_copies - rule["niche"])
        total += rule["accuracy"] * rule["numerosity"]
    for slot in acting:
        rule = population.rules[slot]
        rule["fitness"] += _RATE * (rule["accuracy"] / total - rule["fitness"])


@inline
def _learn(rule: Records, payoff: float, tolerance: float, share: float) -> None:
    rule["matched"] += 1
    rule["error"] += _rate(rule) * (abs(payoff - rule["payoff"]) - rule["error"])
    # Moving by its share of the vote keeps an over-general rule from chasing the latest payoff
    # and passing for accurate. Without this, long paths do not settle.
    step = _rate(rule) * (share if rule["matched"] > 1 / _RATE else 1.0)
    rule["payoff"] += step * (payoff - rule["payoff"])
    is_accurate = rule["error"] <= tolerance
    rule["accuracy"] = 1.0 if is_accurate else _FALL * (tolerance / rule["error"]) ** _NU
    rule["experienced"] = rule["matched"] > _EXPERIENCE
    rule["may_subsume"] = rule["experienced"] & is_accurate


@inline
def _rate(rule: Records) -> float:
    """A plain average at first."""
    return float(1 / rule["matched"] if rule["matched"] < 1 / _RATE else _RATE)


@helper
def _offer(
    population: Population, settings: Settings, sets: Sets, draft: int, n_matching: int
) -> int:
    rule = population.rules[draft]
    rule["matched"], rule["experienced"], rule["may_subsume"] = 0.0, False, False
    return (
        insert(population, settings, draft, sets.matching, n_matching)
        if rule["length"]
        else n_matching
    )

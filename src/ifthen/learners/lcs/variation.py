"""Covering, crossover and mutation. Each writes a draft that fits the current row."""

from typing import NamedTuple

from ifthen.learners.lcs.chance import below, uniform, weighted
from ifthen.learners.lcs.population import Population, Row, put_test, test_of
from ifthen.rules.table import Floats
from ifthen.search.compiling import helper, inline, signed

# Draws that may miss, on a gap or a column that is already tested, before giving up.
_TRIES = 8
# Tests are dropped more often than added, which keeps noise out of the rules.
_GENERALISING = 1.5
_ONE_ENDED = 0.8


class Settings(NamedTuple):
    population_size: int
    # The specificity limit: the most columns that a rule tests.
    longest: int
    ga_threshold: float
    crossover: float
    mutation: float
    # The share of a niche in a tournament; 0 is a roulette.
    tournament: float
    subsume_offspring: bool
    subsume_niche: bool
    # Whether mutation may change the action, and so how many there are.
    n_mutable_actions: int
    # How often a row's tracked columns, not the feature scores, guide mutation.
    feedback: float


@helper
def cover(population: Population, settings: Settings, row: Row, guide: Floats, draft: int) -> None:
    """`guide` holds running totals of the columns' chances of being chosen."""
    population.rules[draft]["length"] = 0
    for _ in range(1 + below(population.random, settings.longest)):
        _specify(population, row, guide, draft)


@helper
def cross(population: Population, mother: int, father: int, first: int, mixing: bool) -> None:
    """Deal the parents' tests to the drafts `first` and `first + 1`, swapping some if `mixing`."""
    rules, tests = population.rules, population.tests
    rules[first], rules[first + 1] = rules[mother], rules[father]
    rules[first]["length"] = rules[first + 1]["length"] = 0
    n_hers, n_his, hers, his = rules[mother]["length"], rules[father]["length"], 0, 0
    while hers < n_hers or his < n_his:
        one, other = test_of(tests, mother, hers), test_of(tests, father, his)
        takes_hers = hers < n_hers and (his == n_his or one[0] <= other[0])
        takes_his = his < n_his and (hers == n_hers or other[0] <= one[0])
        coins = below(population.random, 4) if mixing else 0
        if takes_hers and takes_his and coins & 2:
            # Both intervals hold the row's value, so any low end goes with any high end.
            one, other = (one[0], one[1], other[2]), (one[0], other[1], one[2])
        if takes_hers:
            _append(population, first + (coins & 1), one)
        if takes_his:
            _append(population, first + 1 - (coins & 1), other)
        hers, his = hers + takes_hers, his + takes_his


@helper
def mutate(population: Population, settings: Settings, row: Row, guide: Floats, draft: int) -> None:
    """Add a test, drop one or move an end; then keep the rule inside the specificity limit."""
    rule, random = population.rules[draft], population.random
    if rule["length"] and uniform(random) < settings.mutation * _GENERALISING:
        _drop(population, draft)
    if rule["length"] and uniform(random) < settings.mutation:
        _move_end(population, row, draft, below(random, rule["length"]))
    if uniform(random) < settings.mutation:
        _specify(population, row, guide, draft)
    while rule["length"] > settings.longest:
        _drop(population, draft)


@inline
def _append(population: Population, draft: int, test: tuple[int, int, int]) -> None:
    # Two open ends make an interval that tests nothing.
    if test[1] > 1 or test[2] < _n_bins(population, test[0]):
        put_test(population.tests, draft, population.rules[draft]["length"], test)
        population.rules[draft]["length"] += 1


@helper
def _specify(population: Population, row: Row, guide: Floats, draft: int) -> None:
    rule, tests = population.rules[draft], population.tests
    for _ in range(_TRIES):
        column, place, is_new = weighted(population.random, guide), 0, True
        for at in range(rule["length"]):
            place += tests[draft, at, 0] < column
            is_new &= tests[draft, at, 0] != column
        if is_new and row[column] and _n_bins(population, column) > 1:
            for at in range(rule["length"], place, -1):
                put_test(tests, draft, at, test_of(tests, draft, at - 1))
            put_test(tests, draft, place, _test_around(population, column, signed(row[column])))
            rule["length"] += 1
            return


@inline
def _test_around(population: Population, column: int, value: int) -> tuple[int, int, int]:
    """A category itself, or a random interval around a number, most often with one end."""
    top, random = _n_bins(population, column), population.random
    if not population.ordered[column] or top == 2:
        return column, value, value
    low = 2 + below(random, value - 1) if value > 1 else 1
    high = value + below(random, top - value)
    side = uniform(random)
    if value > 1 and value < top and side < _ONE_ENDED:
        return (column, low, top) if side < _ONE_ENDED / 2 else (column, 1, high)
    return column, low, high


@helper
def _drop(population: Population, draft: int) -> None:
    rule, tests = population.rules[draft], population.tests
    place = below(population.random, rule["length"])
    rule["length"] -= 1
    for at in range(place, rule["length"]):
        put_test(tests, draft, at, test_of(tests, draft, at + 1))


@inline
def _move_end(population: Population, row: Row, draft: int, at: int) -> None:
    column, low, high = test_of(population.tests, draft, at)
    top, value, random = _n_bins(population, column), signed(row[column]), population.random
    if not population.ordered[column] or top == 2:
        return
    step = (1 + signed(uniform(random) ** 2 * top / 4)) * (2 * below(random, 2) - 1)
    if high == top or (low > 1 and below(random, 2)):
        low = _clip(low + step, 1, value)
    else:
        high = _clip(high + step, value, top)
    if low > 1 or high < top:
        put_test(population.tests, draft, at, (column, low, high))


@inline
def _clip(value: int, least: int, most: int) -> int:
    return least if value < least else most if value > most else value


@inline
def _n_bins(population: Population, column: int) -> int:
    return signed(population.starts[column + 1] - population.starts[column] - 1)

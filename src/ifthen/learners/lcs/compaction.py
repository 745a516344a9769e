"""From a population to the block of rules that predicts."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from ifthen.learners.lcs.label_selection import selected_block
from ifthen.learners.lcs.label_system import LabelSystem
from ifthen.learners.lcs.options import Options
from ifthen.learners.lcs.pool import Pool, pool_of, sums_of
from ifthen.learners.lcs.seeding import with_given
from ifthen.learners.lcs.selection import select
from ifthen.learners.lcs.system import System
from ifthen.learners.outcomes import outcome_of, with_statistics
from ifthen.learners.steering.blocks import steered_block
from ifthen.learners.steering.steer import Conditions, Steer
from ifthen.rules.model import Block, Rule
from ifthen.rules.table import Floats, Indices
from ifthen.search.bitsets import Bits, pack

# Rules are chosen on at most so many of the shuffled rows.
_MOST_ROWS, _MOST_LABELLED_ROWS = 100_000, 20_000


def compact(system: System, options: Options) -> Block:
    lesson, rows = (
        system.lesson,
        slice(_MOST_LABELLED_ROWS if len(system.lesson.members) else _MOST_ROWS),
    )
    data = (lesson.rows[rows], lesson.targets(rows), lesson.weights[rows])
    pool = pool_of(system.population, lesson.grid, *data, options.max_rule_length)
    steer = Steer(options, system.training)
    pool = _wide_enough(pool, system, steer)
    if options.compaction == "select":
        pool = with_given(pool, steer, lesson).without_twins()
        if isinstance(system, LabelSystem):
            return selected_block(system, pool, options.max_rules)
        chosen = select(pool, len(lesson.grid.axes), steer.rule_room)
        return _equal_votes(system, pool, np.array(chosen, np.intp), steer)
    kept = (
        np.arange(len(pool))
        if options.compaction is None
        else CLASSIC[options.compaction](pool, system)
    )
    return _prediction_array(system, pool, kept, steer)


def _wide_enough(pool: Pool, system: System, steer: Steer) -> Pool:
    """As far as the pool's rows tell, which may be a sample."""
    if not steer.least_rows:
        return pool
    every = steer.repeated[1][system.lesson.order]
    own = every[: len(pool.weights)]
    coverages = pool.sums(own)[:, 0] * every.sum() / own.sum()
    return pool.take(np.flatnonzero(coverages >= steer.least_rows).tolist())


def _conditions(system: System, pool: Pool, rule: int, steer: Steer) -> Conditions:
    if pool.slots[rule] < 0:
        return [*steer.fixed, *steer.open][-1 - int(pool.slots[rule])].conditions
    return system.lesson.grid.conditions(pool.tests[rule].tolist())


def _equal_votes(system: System, pool: Pool, chosen: Indices, steer: Steer) -> Block:
    """Grouped by class with the broadest first, or from the highest number to the lowest."""
    sums = sums_of(pool.covers[chosen], pool.targets, pool.weights)
    is_number = not len(system.lesson.priors)
    groups = -sums[:, 1] / sums[:, 0] if is_number else sums[:, 1:].argmax(axis=1)
    in_order = chosen[np.lexsort((-sums[:, 0], groups))]
    conditions = [_conditions(system, pool, rule, steer) for rule in in_order]
    return steered_block("vote", conditions, steer)


def _prediction_array(system: System, pool: Pool, kept: Indices, steer: Steer) -> Block:
    """Each rule votes for its own class, with its fitness times its numerosity."""
    says = pool.records["fitness"] * pool.records["numerosity"]
    rules = tuple(
        Rule(
            _conditions(system, pool, rule, steer),
            system.outcome(pool.records[rule]),
            max(float(f"{says[rule]:.3g}"), 1e-6),
            confidence=system.confidence(pool.slots[rule]),
        )
        for rule in kept[np.argsort(-says[kept], kind="stable")][: steer.rule_room]
    )
    rules = tuple(rule for rule in rules if steer.covers_enough(rule.conditions))
    if steer.fixed:
        # They have no fitness of their own, and get as much say as the strongest rule.
        say = max((rule.weight for rule in rules), default=1.0)
        fixed = steered_block("vote", [], steer).rules
        rules = (*(replace(rule, weight=say) for rule in fixed), *rules)
    return with_statistics(Block("vote", rules, _default(system)), system.training)


def _default(system: System) -> Rule:
    lesson = system.lesson
    if not len(lesson.members):
        return Rule((), outcome_of(None, system.training))
    shares, confidences = (
        tuple(np.average(each, axis=0, weights=lesson.weights).round(3).tolist())
        for each in (lesson.targets(slice(None)), lesson.confidences)
    )
    return Rule((), shares, confidence=confidences)


def _filter(pool: Pool, system: System) -> Indices:
    """The rules that have seen every row, and do better than chance."""
    is_seasoned = pool.records["counted_until"] <= system.iteration
    return np.flatnonzero(
        is_seasoned & (_accuracy(pool) > system.lesson.priors[pool.records["action"]])
    )


def _qrf(pool: Pool, system: System) -> Indices:
    is_anecdote = (pool.records["length"] > 1) & (pool.records["payoff"] <= 1)
    return np.flatnonzero((_accuracy(pool) > 0.5) & ~is_anecdote)


def _qrc(pool: Pool, system: System) -> Indices:
    order = np.lexsort((-pool.records["matched"], -_accuracy(pool)))
    return _first_to_cover(pool.covers, order)


def _pdrc(pool: Pool, system: System) -> Indices:
    """For each row, the correct rule with most accuracy times generality times numerosity."""
    generality = 1 - pool.records["length"] / (len(system.lesson.grid.axes) + 1)
    order = np.argsort(-_accuracy(pool) * generality * pool.records["numerosity"], kind="stable")
    answers = system.lesson.answers[: len(pool.weights)]
    by_class = np.array([pack(answers == at) for at in range(len(system.lesson.priors))])
    return _first_to_cover(pool.covers & by_class[pool.records["action"]], order)


def _first_to_cover(covers: Bits, order: Indices) -> Indices:
    so_far = np.bitwise_or.accumulate(covers[order], axis=0)
    return order.compress(
        np.diff(np.bitwise_count(so_far).sum(axis=1, dtype=np.int64), prepend=0) > 0
    )


def _accuracy(pool: Pool) -> Floats:
    return np.asarray(pool.records["payoff"] / np.maximum(pool.records["matched"], 1e-12))


CLASSIC: dict[str, Callable[[Pool, System], Indices]] = {
    "filter": _filter,
    "qrf": _qrf,
    "qrc": _qrc,
    "pdrc": _pdrc,
}

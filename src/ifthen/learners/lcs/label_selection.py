"""The default compaction for labels: each label chooses the rules that may speak of it."""

import math
from dataclasses import replace

import numpy as np

from ifthen.learners.lcs.label_system import LabelSystem
from ifthen.learners.lcs.pool import Pool
from ifthen.learners.lcs.selection import LEAST_LEVEL, Panel, panel_at, trial_of
from ifthen.learners.outcomes import with_statistics
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block, Outcome, Rule
from ifthen.rules.table import Floats

# Milder than for classes, since few of the rules were bred for any one label.
_MILD = 0.25


def selected_block(system: LabelSystem, pool: Pool, most_rules: int | None) -> Block:
    lesson, n_rows = system.lesson, len(pool.weights)
    is_graded = system.training.target.confidence is not None
    answers = [pool.targets, *[lesson.confidences[:n_rows]] * is_graded]
    by_label = np.stack(answers, axis=2).swapaxes(0, 1)
    pools = [replace(pool, targets=own.copy()) for own in by_label]
    panels = _panels(pools, len(lesson.grid.axes), system.is_flawless)
    _keep_within(panels, most_rules)
    said = [panel.outcomes() for panel in panels]
    # By label, and then from the surest yes to the surest no.
    in_order = (r for each in said for r in sorted(each, key=lambda r: -each[r][0]))
    rules = tuple(
        _rule(lesson.grid.conditions(pool.tests[at].tolist()), [each.get(at) for each in said])
        for at in dict.fromkeys(in_order)
    )
    default = _rule((), [panel.default for panel in panels])
    return with_statistics(Block("vote", rules, default), system.training)


def _panels(pools: list[Pool], n_columns: int, is_flawless: bool) -> list[Panel]:
    """One label that clearly beats luck shows that the population has more than flukes."""
    trials, luck = list(map(trial_of, pools)), math.log(2 * n_columns)
    if not any(trial.beats(luck) for trial in trials):
        return [panel_at(pool, math.inf) for pool in pools]
    # Where the population gets every row right, the errors that are left are not noise.
    levels = (LEAST_LEVEL if is_flawless else trial.level(_MILD * luck) for trial in trials)
    return list(map(panel_at, pools, levels))


def _keep_within(panels: list[Panel], most_rules: int | None) -> None:
    """Drop the rule that does least for all of its labels together, again and again."""
    worths = [panel.worths() for panel in panels]
    while most_rules is not None and len(chosen := sorted(set().union(*worths))) > most_rules:
        worst = min(chosen, key=lambda rule: sum(each.get(rule, 0) for each in worths))
        for at, panel in enumerate(panels):
            if worst in worths[at]:
                panel.cast(worst, -1)
                worths[at] = panel.worths()


def _rule(conditions: tuple[Condition, ...], said: list[Floats | None]) -> Rule:
    """For each label, its probability and perhaps its confidence; or None."""

    def rounded(at: int) -> Outcome:
        return tuple(None if own is None else round(float(own[at]), 3) + 0.0 for own in said)

    is_graded = any(own is not None and len(own) > 1 for own in said)
    return Rule(conditions, rounded(0), confidence=rounded(1) if is_graded else ())

"""Choosing the cut-off from which one of two classes is predicted."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ifthen.data.raw import as_text
from ifthen.data.truth import rows_with_truth
from ifthen.editing.changing import noting
from ifthen.formats.phrases import label, number, percent
from ifthen.messages import IfthenError, count, find_name, option, remark
from ifthen.rules import scoring
from ifthen.rules.decimals import number_between
from ifthen.rules.model import Label, Model
from ifthen.rules.table import Floats, Mask, Table

# 7 rows of 100 reach 7%, whatever floats make of the quotient.
_SLACK = 1e-12


class Ladder(NamedTuple):
    """A model's distinct levels for a class, lowest first, and the rows from each level up."""

    levels: Floats
    found: Floats
    flagged: Floats

    @property
    def precisions(self) -> Floats:
        return np.asarray(self.found / self.flagged)

    @property
    def recalls(self) -> Floats:
        return np.asarray(self.found / self.found[0])

    def cutoff(self, step: int) -> float:
        """What flags the rows from a level up; one past the last level flags none."""
        if step == 0:
            return float(math.floor(self.levels[0]))
        if step == len(self.levels):
            top = float(self.levels[-1])
            return number_between(top, math.floor(top) + 1.0)
        return number_between(float(self.levels[step - 1]), float(self.levels[step]))


@dataclass(frozen=True)
class Goal:
    precision: float | None = None
    recall: float | None = None
    # Of a false alarm, and of a miss.
    cost: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.precision, self.recall, self.cost)) != 1:
            names = map(option, ("precision", "recall", "cost"))
            raise IfthenError("A cut-off is chosen for just one of {}, {} and {}.".format(*names))
        for name in ("precision", "recall"):
            share = getattr(self, name)
            if share is not None and not (_is_positive(share) and share <= 1):
                raise IfthenError(f"{option(name, share)} should be above 0 and at most 1.")
        if self.cost is not None and not (
            np.shape(self.cost) == (2,) and all(map(_is_positive, self.cost))
        ):
            raise IfthenError(
                f"{option('cost')} takes two numbers above 0: for a false alarm, and for a miss."
            )

    def __str__(self) -> str:
        if self.cost is not None:
            return "a cost of {} a false alarm and {} a miss".format(*map(number, self.cost))
        share = percent(self.precision or self.recall or 0)
        return f"a {'precision' if self.precision else 'recall'} of {share}"

    def step(self, ladder: Ladder) -> int | None:
        """The level to flag from that meets the goal and is otherwise best, if any meets it."""
        if self.cost is not None:
            found, flagged = np.append(ladder.found, 0), np.append(ladder.flagged, 0)
            return _last_best(-self.cost[0] * (flagged - found) - self.cost[1] * (found[0] - found))
        if self.recall is not None:
            meets = ladder.recalls >= self.recall - _SLACK
            return int(np.argmax(np.where(meets, ladder.precisions, -1)))
        meets = ladder.precisions >= (self.precision or 0) - _SLACK
        return _last_best(np.where(meets, ladder.recalls, -1)) if meets.any() else None


def ladder_of(
    model: Model, table: Table, is_positive: Mask, positive: int, weights: Floats | None = None
) -> Ladder:
    scores = scoring.score(model, table)
    # Votes that differ only by the noise of dividing floats are one level.
    own = scores.per_row(scoring.levels(model, scores.unshifted())[:, positive].round(12))
    weights = np.ones(len(own)) if weights is None else weights
    levels, steps = np.unique(own[weights > 0], return_inverse=True)
    found, flagged = (
        np.bincount(steps, each[weights > 0])[::-1].cumsum()[::-1].astype(np.float64)
        for each in (weights * is_positive, weights)
    )
    return Ladder(levels, found, flagged)


def cut_at(model: Model, positive: int, cutoff: float) -> Model:
    cutoffs = tuple(cutoff if at == positive else None for at in range(len(model.outputs)))
    return replace(model, cutoffs=cutoffs)


def require_two_classes(task: str, n_outputs: int) -> None:
    if task != "class" or n_outputs != 2:
        things = {"number": "a number", "action": "actions", "anomaly": "anomalies"}
        what = count(n_outputs, "class", "classes") if task == "class" else things.get(task, task)
        raise IfthenError(f"A cut-off is chosen between two classes; these rules predict {what}.")


def with_cutoff(
    model: Model, table: Table, y: Any, sample_weight: Any, goal: Goal, named: Label | None
) -> Model:
    if model.task == "anomaly" and named is not None:
        model = replace(model, record=replace(model.record, outlier_class=named))
    elif model.task != "anomaly":
        require_two_classes(model.task, len(model.outputs))
    table, truth, weights = rows_with_truth(model, table, y, sample_weight)
    positive = 0 if model.task == "anomaly" else _positive(model, truth, weights, named)
    is_positive = truth[:, 0] == 1 if model.task == "anomaly" else truth == positive
    return for_goal(model, ladder_of(model, table, is_positive, positive, weights), positive, goal)


def for_goal(model: Model, ladder: Ladder, positive: int, goal: Goal) -> Model:
    name = label(model.outputs[positive])
    if not ladder.found[0]:
        raise IfthenError(f"No row is known to be {name}, so there is no cut-off to choose.")
    step = goal.step(ladder)
    if step is None:
        best = int(ladder.precisions.argmax())
        # Rounded down, so that asking for it works.
        shares = ladder.precisions[best], ladder.recalls[best]
        most, recall = (math.floor(1000 * share + 1e-9) / 1000 for share in shares)
        raise IfthenError(
            f"No cut-off gives {name} {goal} on these rows; the most is {percent(most)}, "
            f"with a recall of {percent(recall)}."
        )
    if step in (0, len(ladder.levels)):
        remark(f"For {goal}, the cut-off gives {name} to {'no' if step else 'every'} row.")
    record = noting(model.record, f"chose the cut-off for {name} for {goal}")
    return cut_at(replace(model, record=record), positive, ladder.cutoff(step))


def nearest_to_goal(model: Model, ladder: Ladder, positive: int, goal: Goal) -> Model:
    """A fold must give an answer, so where its goal is out of reach it comes as near as it can."""
    if not ladder.found[0]:
        return model
    step = goal.step(ladder)
    step = int(ladder.precisions.argmax()) if step is None else step
    return cut_at(model, positive, ladder.cutoff(step))


def _positive(model: Model, truth: Any, weights: Floats, named: Label | None) -> int:
    """The class that is named, else the one that has a cut-off, else the rarer."""
    if named is not None:
        names = list(map(as_text, model.outputs))
        return names.index(find_name(as_text(named), names, "class"))
    if any(cutoff is not None for cutoff in model.cutoffs):
        return int(model.cutoffs[0] is None)
    return rarer(np.bincount(truth, weights, 2).astype(np.float64))


def rarer(counts: Floats) -> int:
    return int(counts[1] <= counts[0])


def _last_best(gains: Floats) -> int:
    return len(gains) - 1 - int(np.argmax(gains[::-1]))


def _is_positive(amount: Any) -> bool:
    return (
        isinstance(amount, Real) and not isinstance(amount, bool) and 0 < float(amount) < math.inf
    )

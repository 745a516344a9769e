"""Learning with a cut-off for a goal. Each fold chooses its own, from its own training rows."""

from ifthen.data.target import Target
from ifthen.editing.cutoffs import Goal, for_goal, ladder_of, nearest_to_goal
from ifthen.evaluation.holdout import Fit
from ifthen.formats.numerals import share
from ifthen.messages import remark
from ifthen.rules.model import Model
from ifthen.rules.quality import AnyQuality, Quality
from ifthen.rules.table import Table

# A shortfall below this is not worth a remark.
_TOLERANCE = 0.02


def aimed(model: Model, table: Table, target: Target, goal: Goal, positive: int) -> Model:
    ladder = ladder_of(model, table, target.codes == positive, positive)
    return for_goal(model, ladder, positive, goal)


def fit_aiming(fit: Fit, goal: Goal, positive: int, table: Table, target: Target) -> Model:
    model = fit(table, target)
    ladder = ladder_of(model, table, target.codes == positive, positive)
    return nearest_to_goal(model, ladder, positive, goal)


def remark_on_shortfall(quality: AnyQuality | None, goal: Goal, positive: int) -> None:
    if isinstance(quality, Quality) and (wanted := goal.precision or goal.recall):
        own = quality.classes[positive]
        reached = own.precision if goal.precision else own.recall
        if reached is not None and reached < wanted - _TOLERANCE:
            remark(f"The training rows have {goal}, but held-out rows only {share(reached)}.")

"""`ifthen.learn`: rules, with an honest estimate of how good they are."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from ifthen.data.labels import Labels
from ifthen.data.overrides import Codes, Names, resolve_overrides
from ifthen.data.sources import source_of
from ifthen.data.target import Numbers, Target
from ifthen.editing.cutoffs import Goal, rarer, require_two_classes
from ifthen.evaluation import checks
from ifthen.evaluation.aiming import aimed, fit_aiming, remark_on_shortfall
from ifthen.evaluation.dataset import dataset_of
from ifthen.evaluation.holdout import Fit, Holdout
from ifthen.evaluation.rare import (
    Watch,
    class_to_watch,
    fit_watching,
    fitted,
    remark_on_rare_class,
    require_no_class,
)
from ifthen.evaluation.targets import likely_task
from ifthen.evaluation.tasks import TASKS, columns_named, require_learner, task_for
from ifthen.learners.base import RuleLearner
from ifthen.learners.scored.estimators import ScoredRulesClassifier, ScoredRulesRegressor
from ifthen.messages import IfthenError, find_name
from ifthen.rules.model import Label
from ifthen.ruleset import RuleSet

_READING = ("categorical", "numeric", "missing", "decimal", "date_order")


def learn(
    data: Any,
    target: Names = (),
    estimator: RuleLearner | None = None,
    *,
    task: str | None = None,
    confidence: Names = (),
    ignore: Names = (),
    keep: Names = (),
    categorical: Names = (),
    numeric: Names = (),
    missing: Codes | Mapping[Any, Codes] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    positive: Label | None = None,
    rebalance: bool = True,
    precision: float | None = None,
    recall: float | None = None,
    cost: tuple[float, float] | None = None,
    group: str | None = None,
    time: str | None = None,
    test: Any = None,
    group_repeats: bool = False,
    estimate: bool = True,
    seed: int = 0,
    n_jobs: int = -1,
) -> RuleSet:
    """Do what `ifthen learn` does. The estimate is in the rules' `record.held_out`.

    Args:
        data: A table with the target in it.
        target: The column to predict; or several, each with one label; or one that lists labels.
            A detector needs none, but takes a column that marks known outliers.
        estimator: The learner; by default scored rules, or `MultiLabelLCS` for confidences.
        task: "class", "number" or "labels"; by default, what the target looks like.
        confidence: The columns with the labels' confidences.
        ignore: Columns to leave out.
        keep: Columns to use although they would be set aside.
        categorical, numeric, missing, decimal, date_order: As for `read`.
        positive: The class that must not be missed; by default the rarest, if it is rare.
            For a detector, the class that marks the outliers.
        rebalance: Whether to choose a cut-off, and rebalance, when the rules miss that class.
        precision, recall, cost: Of two classes, what to choose that class's cut-off for, as in
            `RuleSet.with_cutoff`.
        group: A column whose rows are held out together, such as a patient.
        time: A column of dates or numbers; later rows are predicted from earlier ones.
        test: A table to measure on, in place of folds.
        group_repeats: Whether identical rows are held out together.
        estimate: Whether to make the held-out estimate.
        seed: Decides the folds.
        n_jobs: How many folds are learned at once; -1 is one for each core.
    """
    has_goal = any(each is not None for each in (precision, recall, cost))
    goal = Goal(precision, recall, cost) if has_goal else None
    source = source_of(data)
    targets, confidences = columns_named(target, source), columns_named(confidence, source)
    if estimator is None:
        reading = categorical, numeric, missing, decimal, date_order
        options = dict(zip(_READING, reading, strict=True)) | {"confidence": confidences}
        estimator, task = default_estimator(source, targets, options | {"task": task, "seed": seed})
    require_learner(estimator)
    kind = task_for(estimator, task, source, targets, confidences)
    is_slow = getattr(estimator, "is_slow", False) or kind == "labels"
    holdout = Holdout(group, time, test, group_repeats, estimate, seed, n_jobs, is_slow)
    overrides = resolve_overrides(source.names, categorical, numeric, missing, decimal, date_order)
    roles: dict[str, Any] = {"ignore": ignore, "keep": keep, "group": group, "time": time}
    roles["positive"] = positive
    dataset = dataset_of(source, overrides, targets, kind, confidence=confidences, **roles)
    watch = _watch(dataset.target, positive)
    watched = _aim(dataset.target, watch) if goal else watch and watch.positive
    checks.remark_on_data(dataset.table, dataset.target)
    acted_on = (
        watch if watch and rebalance and getattr(estimator, "class_weight", None) is None else None
    )
    fit: Fit = (
        partial(fit_watching, estimator, watch=acted_on) if acted_on else partial(fitted, estimator)
    )
    model = fit(dataset.table, dataset.target)
    if goal and watched is not None and isinstance(dataset.target, Target):
        model = aimed(model, dataset.table, dataset.target, goal, watched)
        fit = partial(fit_aiming, fit, goal, watched)
    elif acted_on:
        remark_on_rare_class(model, dataset.table, acted_on.positive)
    quality = holdout.quality(model, dataset, fit, overrides, watched)
    if goal and watched is not None:
        remark_on_shortfall(quality, goal, watched)
    return RuleSet(replace(model, record=replace(model.record, held_out=quality)))


def default_estimator(
    data: Any, target: Names, options: Mapping[str, Any]
) -> tuple[RuleLearner, str]:
    """The learner and the task that `learn`'s options name, or that the target suggests."""
    source, task, seed = source_of(data), options.get("task"), options.get("seed", 0)
    targets = columns_named(target, source)
    if not targets:
        raise IfthenError("Name the column to predict, or give a NegativeSelectionDetector.")
    if options.get("confidence"):
        from ifthen.learners.lcs.multilabel import MultiLabelLCS

        return MultiLabelLCS(fitness="accuracy", random_state=seed), task or "labels"
    if task is None and len(targets) == 1:
        reading = {name: options[name] for name in _READING if name in options}
        task = likely_task(source, resolve_overrides(source.names, **reading), targets[0])
    task = find_name(task or "labels", TASKS, "task")
    learner = ScoredRulesRegressor if task == "number" else ScoredRulesClassifier
    return learner(random_state=seed), task


def _aim(target: Target | Numbers | Labels, watch: Watch | None) -> int:
    """The class that a goal is about."""
    require_two_classes(target.task, len(target.outputs))
    assert isinstance(target, Target)
    return watch.positive if watch else rarer(target.counts())


def _watch(target: Target | Numbers | Labels, positive: Label | None) -> Watch | None:
    if isinstance(target, Target):
        return class_to_watch(target.classes, target.counts(), positive)
    if target.task != "anomaly":
        require_no_class(positive, target.task)
    return None

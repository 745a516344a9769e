"""`ifthen.learn`: rules, with an honest estimate of how good they are."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from ifthen.data.overrides import Codes, Names, resolve_overrides
from ifthen.data.sources import source_of
from ifthen.data.target import Numbers, Target
from ifthen.evaluation import checks
from ifthen.evaluation.dataset import dataset_of
from ifthen.evaluation.holdout import Holdout
from ifthen.evaluation.rare import (
    Watch,
    class_to_watch,
    fit_watching,
    fitted,
    remark_on_rare_class,
    require_no_class,
)
from ifthen.evaluation.targets import likely_task
from ifthen.learners.base import RuleClassifier, RuleRegressor
from ifthen.learners.scored.estimators import ScoredRulesClassifier, ScoredRulesRegressor
from ifthen.messages import IfthenError, find_name
from ifthen.rules.model import Label, Task
from ifthen.ruleset import RuleSet

_TASKS = ("class", "number")
_READING = ("categorical", "numeric", "missing", "decimal", "date_order")


def learn(
    data: Any,
    target: str,
    estimator: RuleClassifier | RuleRegressor | None = None,
    *,
    task: str | None = None,
    ignore: Names = (),
    keep: Names = (),
    categorical: Names = (),
    numeric: Names = (),
    missing: Codes | Mapping[Any, Codes] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    positive: Label | None = None,
    rebalance: bool = True,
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
        target: The column to predict.
        estimator: The learner; by default scored rules, for classes or for a number.
        task: "class" or "number", where there is no estimator; by default, what the target
            looks like.
        ignore: Columns to leave out.
        keep: Columns to use although they would be set aside.
        categorical, numeric, missing, decimal, date_order: As for `read`.
        positive: The class that must not be missed; by default the rarest, if it is rare.
        rebalance: Whether to choose a cut-off, and rebalance, when the rules miss that class.
        group: A column whose rows are held out together, such as a patient.
        time: A column of dates or numbers; later rows are predicted from earlier ones.
        test: A table to measure on, in place of folds.
        group_repeats: Whether identical rows are held out together.
        estimate: Whether to make the held-out estimate.
        seed: Decides the folds.
        n_jobs: How many folds are learned at once; -1 is one for each core.
    """
    if estimator is None:
        reading = categorical, numeric, missing, decimal, date_order
        options = dict(zip(_READING, reading, strict=True))
        estimator = default_estimator(data, target, options | {"task": task, "seed": seed})
    _require_arguments(target, estimator)
    kind: Task = "number" if isinstance(estimator, RuleRegressor) else "class"
    if task is not None and find_name(task, _TASKS, "task") != kind:
        raise IfthenError(f"{type(estimator).__name__} does not predict a {task}.")
    is_slow = getattr(estimator, "is_slow", False)
    holdout = Holdout(group, time, test, group_repeats, estimate, seed, n_jobs, is_slow)
    source = source_of(data)
    overrides = resolve_overrides(source.names, categorical, numeric, missing, decimal, date_order)
    dataset = dataset_of(
        source, overrides, target, kind, ignore=ignore, keep=keep, group=group, time=time
    )
    watch = _watch(dataset.target, positive)
    checks.remark_on_data(dataset.table, dataset.target)
    acted_on = watch if watch and rebalance and estimator.class_weight is None else None
    fit = (
        partial(fit_watching, estimator, watch=acted_on) if acted_on else partial(fitted, estimator)
    )
    model = fit(dataset.table, dataset.target)
    if acted_on:
        remark_on_rare_class(model, dataset.table, acted_on.positive)
    quality = holdout.quality(model, dataset, fit, overrides, watch.positive if watch else None)
    return RuleSet(replace(model, record=replace(model.record, held_out=quality)))


def default_estimator(
    data: Any, target: str, options: Mapping[str, Any]
) -> RuleClassifier | RuleRegressor:
    """Scored rules for the task that `learn`'s options name, or that the target suggests."""
    _require_name(target)
    task, seed = options.get("task"), options.get("seed", 0)
    if task is None:
        source = source_of(data)
        reading = {name: options[name] for name in _READING if name in options}
        overrides = resolve_overrides(source.names, **reading)
        task = likely_task(source, overrides, find_name(target, source.names))
    is_class = find_name(task, _TASKS, "task") == "class"
    return (ScoredRulesClassifier if is_class else ScoredRulesRegressor)(random_state=seed)


def _watch(target: Target | Numbers, positive: Label | None) -> Watch | None:
    if isinstance(target, Numbers):
        require_no_class(positive)
        return None
    return class_to_watch(target.classes, target.counts(), positive)


def _require_name(target: object) -> None:
    if not isinstance(target, str):
        raise IfthenError(
            "learn takes a table and its target's name; for X and y, use an estimator."
        )


def _require_arguments(target: object, estimator: object) -> None:
    _require_name(target)
    if not isinstance(estimator, RuleClassifier | RuleRegressor):
        raise IfthenError(f"Expected an estimator such as IREPClassifier(), not {estimator!r}.")
    if estimator.ignore != "auto":
        raise IfthenError("Give the columns to leave out to learn, not to the estimator.")

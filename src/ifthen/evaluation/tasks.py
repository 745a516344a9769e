"""What `learn` is asked to predict, and whether the estimator can."""

from collections.abc import Iterable, Sequence
from typing import cast

from sklearn.base import is_outlier_detector

from ifthen.data.overrides import Names
from ifthen.data.sources import Source
from ifthen.evaluation.targets import lists_labels
from ifthen.learners.base import LabelLearner, RuleLearner, RuleRegressor
from ifthen.messages import IfthenError, find_name, option
from ifthen.rules.model import Task

TASKS = ("class", "number", "labels")


def columns_named(names: Names, source: Source) -> list[str]:
    """In the order given, since confidences may follow their labels by order."""
    every = [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
    are_names = all(isinstance(name, str) for name in every)
    if not are_names or hasattr(names, "columns") or len(every) > len(source.names):
        raise IfthenError(
            "learn takes a table and its target's name; for X and y, use an estimator."
        )
    return list(dict.fromkeys(find_name(name, source.names) for name in every))


def require_learner(estimator: object) -> None:
    if not isinstance(estimator, RuleLearner):
        raise IfthenError(f"Expected an estimator such as IREPClassifier(), not {estimator!r}.")
    if estimator.ignore != "auto":
        raise IfthenError("Give the columns to leave out as ignore=..., not to the estimator.")


def task_for(
    estimator: RuleLearner,
    asked: str | None,
    source: Source,
    targets: Sequence[str],
    confidence: Sequence[str],
) -> Task:
    name = type(estimator).__name__
    if is_outlier_detector(estimator):
        return _anomaly_task(name, asked, targets, confidence)
    if not targets:
        raise IfthenError("Name the column to predict.")
    if confidence and not getattr(estimator, "takes_confidence", False):
        raise IfthenError(f"{name} does not learn confidences; MultiLabelLCS does.")
    able: tuple[Task, ...] = ("class", "labels")
    if isinstance(estimator, RuleRegressor | LabelLearner):
        able = ("number",) if isinstance(estimator, RuleRegressor) else ("labels",)
    if asked is None and len(able) > 1:
        return "labels" if len(targets) > 1 or lists_labels(source, targets[0]) else "class"
    task = cast(Task, find_name(asked or able[0], TASKS, "task"))
    if task not in able:
        raise IfthenError(
            f"{name} does not predict {'labels' if task == 'labels' else f'a {task}'}."
        )
    if len(targets) > 1 and task != "labels":
        raise IfthenError(f"Several targets are a label each; {option('task', task)} takes one.")
    return task


def _anomaly_task(
    name: str, asked: str | None, targets: Sequence[str], confidence: Sequence[str]
) -> Task:
    if asked not in (None, "anomaly") or confidence or len(targets) > 1:
        raise IfthenError(f"{name} finds anomalies, and takes at most a column of known outliers.")
    return "anomaly"

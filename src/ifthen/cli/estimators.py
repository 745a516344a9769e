"""From `--with`, `--task`, `--transform` and `--set` to an estimator."""

import ast
from collections.abc import Callable
from typing import Any

import ifthen
from ifthen.cli.learners import LEARNERS, TRANSFORMATIONS
from ifthen.messages import IfthenError, find_name, option

_TASKS = ("class", "number", "labels")
_CONSTANTS = {"true": True, "false": False, "none": None}


def finds_anomalies(learner: str | None) -> bool:
    return learner is not None and _known(learner) == "immune"


def _known(learner: str) -> str:
    if learner.strip().lower() == "trepan":
        raise IfthenError("TREPAN explains a black box, and has its own command: ifthen distill.")
    return find_name(learner, list(LEARNERS), "learner")


def task_of(learner: str, task: str | None, likely_task: Callable[[bool], str]) -> str:
    """`likely_task` looks at the target, and is told whether it may be a number."""
    chosen = LEARNERS[_known(learner)]
    if finds_anomalies(learner):
        if task not in (None, "anomaly"):
            raise IfthenError(
                "--with immune finds anomalies, and predicts no class, label or number."
            )
        return "anomaly"
    if task is None and chosen.classifier == "MultiLabelLCS":
        return "labels"
    return find_name(task or likely_task(bool(chosen.regressor)), _TASKS, "task")


def estimator_for(learner: str, task: str, transform: str | None, seed: int) -> Any:
    """A learner of classes takes labels by binary relevance, unless another way is named."""
    title, classifier, regressor = LEARNERS[_known(learner)]
    if task == "number" and regressor is None:
        able = " or ".join(option("with", name) for name, e in LEARNERS.items() if e.regressor)
        raise IfthenError(f"{title} predicts only classes; {able} predicts a number.")
    estimator = getattr(ifthen, regressor or "" if task == "number" else classifier)(
        random_state=seed
    )
    if transform and (task != "labels" or classifier == "MultiLabelLCS"):
        raise IfthenError("--transform gives several labels to a learner of classes.")
    if task != "labels" or (estimator.takes_labels and not transform):
        return estimator
    chosen = find_name(transform or "binary-relevance", list(TRANSFORMATIONS), "transformation")
    wrapper = getattr(ifthen.multilabel, TRANSFORMATIONS[chosen].classifier)
    return wrapper(estimator, random_state=seed)


def configured(estimator: Any, settings: list[str]) -> Any:
    """A setting that a transformation lacks goes to the learner inside it."""
    hidden = {"ignore", "oracle", "verbose", "estimator"}
    longest_first = sorted(estimator.get_params(), key=len, reverse=True)
    paths = {path.removeprefix("estimator__"): path for path in longest_first}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise IfthenError(f"--set takes NAME=VALUE, such as max_rules=5, not {setting!r}.")
        name = find_name(key.replace("-", "_"), sorted(paths.keys() - hidden), "setting")
        estimator.set_params(**{paths[name]: _value(value)})
    return estimator


def _value(text: str) -> Any:
    try:
        value = ast.literal_eval(text)
        return int(value) if isinstance(value, float) and value.is_integer() else value
    except (ValueError, SyntaxError, TypeError):
        return _CONSTANTS.get(text.lower(), text)

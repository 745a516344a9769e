"""From `--with`, `--task`, `--transform` and `--set` to an estimator."""

import ast
from collections.abc import Callable
from typing import Any

from ifthen.evaluation.catalogue import known_learner
from ifthen.formats.learners import LEARNERS
from ifthen.messages import IfthenError, find_name

_TASKS = ("class", "number", "labels")
_CONSTANTS = {"true": True, "false": False, "none": None}


def finds_anomalies(learner: str | None) -> bool:
    return learner is not None and known_learner(learner) == "immune"


def task_of(learner: str, task: str | None, likely_task: Callable[[bool], str]) -> str:
    """`likely_task` looks at the target, and is told whether it may be a number."""
    chosen = LEARNERS[known_learner(learner)]
    if finds_anomalies(learner):
        if task not in (None, "anomaly"):
            raise IfthenError(
                "--with immune finds anomalies, and predicts no class, label or number."
            )
        return "anomaly"
    if task is None and chosen.classifier == "MultiLabelLCS":
        return "labels"
    return find_name(task or likely_task(bool(chosen.regressor)), _TASKS, "task")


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

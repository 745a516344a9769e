"""From `--with`, `--task` and `--set` to an estimator."""

import ast
from collections.abc import Callable
from typing import Any

import ifthen
from ifthen.cli.learners import LEARNERS
from ifthen.messages import IfthenError, find_name, option

_CONSTANTS = {"true": True, "false": False, "none": None}


def estimator_name(learner: str, task: str | None, likely_task: Callable[[], str]) -> str:
    """The target is looked at only if the learner leaves a choice, and `task` does not make it."""
    if learner.strip().lower() == "trepan":
        raise IfthenError("TREPAN explains a black box, and has its own command: ifthen distill.")
    title, classifier, regressor = LEARNERS[find_name(learner, list(LEARNERS), "learner")]
    if task is None:
        task = likely_task() if regressor else "class"
    if find_name(task, ["class", "number"], "task") == "class":
        return classifier
    if regressor is None:
        able = " or ".join(option("with", name) for name, e in LEARNERS.items() if e.regressor)
        raise IfthenError(f"{title} predicts only classes; {able} predicts a number.")
    return regressor


def configured(name: str, settings: list[str], seed: int) -> Any:
    estimator = getattr(ifthen, name)(random_state=seed)
    known = sorted(estimator.get_params().keys() - {"ignore", "oracle", "verbose"})
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise IfthenError(f"--set takes NAME=VALUE, such as max_rules=5, not {setting!r}.")
        estimator.set_params(**{find_name(key.replace("-", "_"), known, "setting"): _value(value)})
    return estimator


def _value(text: str) -> Any:
    try:
        value = ast.literal_eval(text)
        return int(value) if isinstance(value, float) and value.is_integer() else value
    except (ValueError, SyntaxError, TypeError):
        return _CONSTANTS.get(text.lower(), text)

"""From `--with`, `--task`, `--transform` and `--set` to an estimator."""

import ast
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ifthen.evaluation.catalogue import estimator_for, known_learner
from ifthen.formats.learners import LEARNERS
from ifthen.messages import IfthenError, find_name

if TYPE_CHECKING:
    from ifthen.data.sources import Source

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


def from_options(source: "Source", targets: list[str], options: dict[str, Any]) -> tuple[str, Any]:
    """The task, and the estimator for it."""
    learner = options["learner"] or ("ripper" if options["transform"] else "scored")
    settings = list(options["settings"] or ())
    if options["confidence"] and not options["learner"] and not options["transform"]:
        learner, settings = "multilabel-lcs", ["fitness=accuracy", *settings]
    wants_labels = len(targets) > 1 or options["transform"] or options["confidence"]
    asked = options["task"] or ("labels" if wants_labels else None)
    task = task_of(learner, asked, partial(_likely_task, source, targets, options))
    estimator = estimator_for(learner, task, options["transform"], options["seed"])
    if options["confidence"] and not hasattr(estimator, "takes_confidence"):
        raise IfthenError(
            "Only --with multilabel-lcs learns confidences; or --ignore their columns."
        )
    return task, configured(estimator, settings)


def _likely_task(
    source: "Source", targets: list[str], options: dict[str, Any], or_number: bool
) -> str:
    from ifthen.cli.inputs import overrides_of
    from ifthen.evaluation.targets import likely_task, lists_labels

    if or_number:
        return likely_task(source, overrides_of(options, source.names), targets[0])
    return "labels" if lists_labels(source, targets[0]) else "class"

"""From a learner's name to its estimator."""

from importlib import import_module
from typing import Any

from ifthen.formats.learners import LEARNERS, TRANSFORMATIONS
from ifthen.messages import IfthenError, find_name, option


def known_learner(learner: str) -> str:
    if learner.strip().lower() == "trepan":
        raise IfthenError("TREPAN explains a black box, and has its own command: ifthen distill.")
    return find_name(learner, list(LEARNERS), "learner")


def estimator_for(learner: str, task: str, transform: str | None, seed: int) -> Any:
    """A learner of classes takes labels by binary relevance, unless another way is named."""
    title, classifier, regressor = LEARNERS[known_learner(learner)]
    if task == "number" and regressor is None:
        able = " or ".join(option("with", name) for name, e in LEARNERS.items() if e.regressor)
        raise IfthenError(f"{title} predicts only classes; {able} predicts a number.")
    estimator = getattr(
        import_module("ifthen"), regressor or "" if task == "number" else classifier
    )(random_state=seed)
    if transform and (task != "labels" or classifier == "MultiLabelLCS"):
        raise IfthenError("--transform gives several labels to a learner of classes.")
    if task != "labels" or (estimator.takes_labels and not transform):
        return estimator
    chosen = find_name(transform or "binary-relevance", list(TRANSFORMATIONS), "transformation")
    wrapper = getattr(import_module("ifthen.multilabel"), TRANSFORMATIONS[chosen].classifier)
    return wrapper(estimator, random_state=seed)

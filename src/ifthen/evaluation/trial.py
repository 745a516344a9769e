"""A table made ready for cross-validation, and what a model answers on one fold of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ifthen.data.overrides import Names, resolve_overrides
from ifthen.data.sources import Source
from ifthen.data.target import Target
from ifthen.evaluation import checks
from ifthen.evaluation.dataset import Dataset, dataset_of
from ifthen.evaluation.holdout import Holdout
from ifthen.evaluation.rare import Watch, class_to_watch, fit_watching, fitted, require_no_class
from ifthen.evaluation.splits import Plan
from ifthen.evaluation.targets import likely_task
from ifthen.evaluation.tasks import TASKS, columns_named
from ifthen.learners import settings
from ifthen.messages import IfthenError, find_name, option
from ifthen.rules import scoring
from ifthen.rules.model import Model
from ifthen.rules.table import Floats, Indices, Table

_READING = {"categorical": (), "numeric": (), "missing": (), "decimal": None, "date_order": None}
_ROLES = {"ignore": (), "keep": (), "group": None, "time": None}
_FOLDS = {"group_repeats": False, "folds": None, "repeats": None, "seed": 0, "n_jobs": -1}
_DEFAULTS = _READING | _ROLES | _FOLDS | {"task": None, "positive": None, "rebalance": True}


class Guesses(NamedTuple):
    # Positions of classes, numbers, or a matrix of labels.
    predicted: NDArray[Any]
    # A column for each class or label.
    chances: Floats | None


@dataclass(frozen=True)
class Trial:
    dataset: Dataset
    holdout: Holdout
    plan: Plan
    groups: Indices | None
    watch: Watch | None
    rebalance: bool

    def fit(self, estimator: Any, table: Table, target: Any) -> Model:
        if self.watch and self.rebalance and getattr(estimator, "class_weight", None) is None:
            return fit_watching(estimator, table, target, self.watch)
        return fitted(estimator, table, target)


def trial_of(source: Source, target: Names, options: Mapping[str, Any]) -> Trial:
    """`options` are those of `learn` that are about the data, and `folds` and `repeats`."""
    given = _checked(options)
    if not (targets := columns_named(target, source)):
        raise IfthenError("Name the column to predict.")
    overrides = resolve_overrides(source.names, **{name: given[name] for name in _READING})
    asked = given["task"] or (len(targets) > 1 and "labels")
    task: Any = find_name(asked or likely_task(source, overrides, targets[0]), TASKS, "task")
    if len(targets) > 1 and task != "labels":
        raise IfthenError(f"Several targets are a label each; {option('task', task)} takes one.")
    folds = {name: given[name] for name in ("group", "time", *_FOLDS)}
    holdout = Holdout(test=None, estimate=True, is_slow=True, **folds)
    roles = {name: given[name] for name in _ROLES}
    dataset = dataset_of(source, overrides, targets, task, confidence=(), **roles)
    checks.remark_on_data(dataset.table, dataset.target)
    watch = None
    if isinstance(answers := dataset.target, Target):
        watch = class_to_watch(answers.classes, answers.counts(), given["positive"])
    else:
        require_no_class(given["positive"], task)
    return Trial(dataset, holdout, *holdout.plan(dataset), watch, given["rebalance"])


def guesses_of(model: Model, table: Table) -> Guesses:
    scores = scoring.score(model, table)
    chances = scoring.probabilities(model, scores) if model.has_probabilities else None
    return Guesses(scores.per_row(scoring.decide(model, scores)), chances)


def _checked(options: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = dict(_DEFAULTS)
    given |= {find_name(name, list(_DEFAULTS), "option"): value for name, value in options.items()}
    settings.require("folds", given["folds"], settings.whole(2, or_none=True))
    settings.require("repeats", given["repeats"], settings.whole(1, or_none=True))
    settings.require("seed", given["seed"], settings.whole(0))
    if not isinstance(given["n_jobs"], int) or not given["n_jobs"]:
        raise IfthenError(f"n_jobs must be a number of jobs, or -1, not {given['n_jobs']!r}.")
    return given

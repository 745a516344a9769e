"""What each condition buys: scored rules of several sizes, each with a held-out estimate."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
from sklearn.base import clone

from ifthen import progress
from ifthen.data.overrides import Names
from ifthen.evaluation.study import default_estimator, learn
from ifthen.learners import settings
from ifthen.learners.scored.estimators import MOST_CONDITIONS, ScoredRules
from ifthen.learners.steering.options import fixed_rules
from ifthen.messages import IfthenError, Remark, count
from ifthen.rules.quality import LabelQuality, NumberQuality, Quality
from ifthen.ruleset import RuleSet

_USUAL_SIZES = (1, 2, 4, 7, 12, 20, 35, 60, 100)


class SizeCurve(Mapping[int, RuleSet]):
    """For each limit on conditions, the rules that were learned from all the rows within it."""

    def __init__(self, models: dict[int, RuleSet]) -> None:
        self._models = models

    def records(self) -> list[dict[str, Any]]:
        """For each limit: the size, and the held-out figure with its 95% interval."""
        return [
            {
                "max_conditions": most,
                "conditions": rules.n_conditions,
                "rules": len(rules),
                **_figures(rules),
            }
            for most, rules in self._models.items()
        ]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.records()).set_index("max_conditions")

    def smallest_good(self) -> RuleSet:
        """The smallest whose held-out figure is within one standard error of the best.

        With a rare class, accuracy says little, so it needs 95% of the best average precision.
        """
        table = self.to_frame()
        if "average_precision" in table:
            found = table["average_precision"].fillna(0)
            return self._models[int((found >= 0.95 * found.max()).idxmax())]
        loss = "rmse" if "rmse" in table else "hamming_loss"
        merits = table["accuracy"] if "accuracy" in table else -table[loss]
        error = (table["high"] - table["low"]).iloc[int(merits.argmax())] / (2 * 1.96)
        return self._models[int((merits >= merits.max() - error).idxmax())]

    def __getitem__(self, max_conditions: int) -> RuleSet:
        if max_conditions not in self._models:
            raise KeyError(f"The curve has the sizes {list(self)}, and not {max_conditions!r}.")
        return self._models[max_conditions]

    def __iter__(self) -> Iterator[int]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    def __repr__(self) -> str:
        return self.to_frame().to_string(float_format="{:.4g}".format)


def size_curve(
    data: Any,
    target: Names,
    estimator: Any = None,
    *,
    sizes: Iterable[int] | None = None,
    **options: Any,
) -> SizeCurve:
    """Learn scored rules within each of several limits, and measure each on the same folds.

    Args:
        data: A table with the target in it.
        target: The column to predict.
        estimator: Scored rules with other settings; by default, those that suit the target.
        sizes: The limits on conditions. By default they go from 1 to 100 beyond any fixed rules,
            and stop at the first that the rules leave half unused.
        options: As for `learn`, such as `group` or `ignore`. `rebalance` is off unless given.
    """
    _require_arguments(estimator, options)
    taken = sum(rule.size for rule in fixed_rules(estimator))
    limits = [taken + size for size in _USUAL_SIZES] if sizes is None else _checked(sizes)
    models: dict[int, RuleSet] = {}
    if estimator is None:
        estimator, options["task"] = default_estimator(data, target, options)
    for most in limits:
        progress.report(f"Learning within {count(most, 'condition')}")
        limited = clone(estimator).set_params(max_conditions=most)
        # So many fits make do with the folds of a slow learner.
        limited.is_slow = True
        with warnings.catch_warnings(action="ignore" if models else None, category=Remark):
            models[most] = learn(data, target, limited, **{"rebalance": False, **options})
        if sizes is None and most - taken > 4 and models[most].n_conditions <= (most + taken) / 2:
            break
    return SizeCurve(models)


def _require_arguments(estimator: Any, options: dict[str, Any]) -> None:
    if not isinstance(estimator, ScoredRules | None):
        raise IfthenError(f"A size curve takes scored rules, not {estimator!r}.")
    if options.get("confidence"):
        raise IfthenError("A size curve takes scored rules, which do not learn confidences.")
    if estimator and estimator.max_conditions is not None:
        raise IfthenError("A size curve sets max_conditions itself.")
    if not options.get("estimate", True):
        raise IfthenError("A size curve needs the held-out estimate.")


def _checked(sizes: Iterable[int]) -> list[int]:
    listed = list(sizes) if isinstance(sizes, Iterable) else []
    if not listed:
        raise IfthenError(f"sizes must list limits on conditions, such as [5, 20], not {sizes!r}.")
    for most in listed:
        settings.require("Each size", most, settings.whole(0, most=MOST_CONDITIONS))
    return sorted(set(map(int, listed)))


def _figures(rules: RuleSet) -> dict[str, float | None]:
    quality = rules.record.held_out
    assert isinstance(quality, Quality | NumberQuality | LabelQuality)
    low, high = quality.interval
    if isinstance(quality, Quality):
        rare = {"average_precision": quality.rare.average_precision} if quality.rare else {}
        return {"accuracy": quality.accuracy, "low": low, "high": high, **rare}
    if isinstance(quality, LabelQuality):
        loss = quality.hamming_loss
        return {"hamming_loss": loss, "low": low, "high": high, "micro_f1": quality.micro_f1}
    return {"rmse": quality.rmse, "low": low, "high": high, "r2": quality.r2}

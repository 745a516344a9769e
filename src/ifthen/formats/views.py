"""One rule, as the items of a `RuleSet` show it."""

from dataclasses import dataclass, field
from typing import Any

from ifthen.formats.figures import prediction_of
from ifthen.formats.phrases import Phrases
from ifthen.formats.text import rule_text
from ifthen.rules.conditions import Condition
from ifthen.rules.model import Block, Model, Rule, Statistics


@dataclass(frozen=True)
class RuleView:
    """One rule of a `RuleSet`."""

    conditions: tuple[Condition, ...]
    # The number that the rule gives to each class, label or label set that it speaks of.
    outcome: dict[Any, float]
    # The class that it speaks for, or a tuple of labels.
    prediction: Any
    n_conditions: int
    statistics: Statistics | None
    text: str = field(compare=False)

    def __repr__(self) -> str:
        return self.text


def view_of(model: Model, phrases: Phrases, block: Block, rule: Rule) -> RuleView:
    sets = [tuple(model.outputs[at] for at in each) for each in block.sets]
    pairs = zip(sets or model.outputs, rule.outcome, strict=True)
    outcome = {label: number for label, number in pairs if number is not None}
    prediction = prediction_of(model, block, rule)
    written = rule_text(phrases, block, rule)
    return RuleView(rule.conditions, outcome, prediction, rule.size, rule.statistics, written)

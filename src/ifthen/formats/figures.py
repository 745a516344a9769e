"""Each rule as one record of words and figures, for tables, terminals and JSON."""

from collections.abc import Iterator
from typing import Any

from ifthen.formats.phrases import Phrases, default_word
from ifthen.rules.explaining import DEFAULT
from ifthen.rules.model import Block, Model, Rule, Statistics
from ifthen.rules.scoring import favoured


def numbered_rules(model: Model) -> Iterator[tuple[int, Block, Rule]]:
    """Rules count from 1 across the blocks, and each block ends with its default."""
    number = 0
    for block in model.blocks:
        for rule in block.rules:
            number += 1
            yield number, block, rule
        yield DEFAULT, block, block.default


def rule_records(model: Model) -> list[dict[str, Any]]:
    phrases = Phrases(model)
    return [
        {
            "rule": number,
            "if": " and ".join(phrases.conditions(rule)) or default_word(block),
            **_conclusion(model, phrases, block, rule),
            "conditions": rule.size,
            **_figures(model, favoured(model, block, rule), rule.statistics),
        }
        for number, block, rule in numbered_rules(model)
    ]


def _conclusion(model: Model, phrases: Phrases, block: Block, rule: Rule) -> dict[str, Any]:
    output = favoured(model, block, rule)
    then = rule.outcome[0] if model.task == "number" else model.outputs[output]
    weight = {"weight": rule.weight} if block.combine == "vote" else {}
    return {"then": then, "outcome": phrases.outcome(block, rule), **weight}


def _figures(model: Model, output: int, own: Statistics | None) -> dict[str, Any]:
    every = model.training
    if own is None or every is None:
        return {}
    figures = {"covered": _tidy(own.covered), "coverage": _ratio(own.covered, every.covered)}
    rate = _ratio(own.sums[output], own.covered)
    if model.task == "number":
        figures["mean"] = rate
    else:
        base_rate = _ratio(every.sums[output], every.covered)
        figures["correct"] = _tidy(own.sums[output])
        figures["precision"] = rate
        figures["lift"] = None if rate is None else _ratio(rate, base_rate or 0)
    return figures | {"matched": _tidy(own.matched)}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _tidy(weight: float) -> float:
    return int(weight) if weight.is_integer() else weight

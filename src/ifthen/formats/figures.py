"""Each rule as one record of words and figures, for tables, terminals and JSON."""

from collections.abc import Iterator
from typing import Any

from ifthen.formats.phrases import Phrases, default_word
from ifthen.rules.claims import Claim, claim_of
from ifthen.rules.explaining import DEFAULT
from ifthen.rules.model import Block, Label, Model, Rule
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
    places = (place for place, block in enumerate(model.blocks, 1) for _ in block.with_default)
    return [
        {
            "rule": number,
            **({"block": next(places)} if len(model.blocks) > 1 else {}),
            "if": " and ".join(phrases.conditions(rule)) or default_word(block),
            **_conclusion(model, phrases, block, rule),
            "conditions": rule.size,
            **_figures(model, block, rule),
        }
        for number, block, rule in numbered_rules(model)
    ]


def prediction_of(model: Model, block: Block, rule: Rule) -> Label | tuple[Label, ...]:
    """The class that a rule speaks for, or the labels."""
    if model.task == "labels":
        return claim_of(model, block, rule).given(model)
    return model.outputs[favoured(model, block, rule)]


def _conclusion(model: Model, phrases: Phrases, block: Block, rule: Rule) -> dict[str, Any]:
    then = rule.outcome[0] if model.task == "number" else prediction_of(model, block, rule)
    weight = {"weight": rule.weight} if block.combine == "vote" else {}
    confidence = {"confidence": phrases.confidence(block, rule)} if rule.confidence else {}
    return {"then": then, "outcome": phrases.outcome(block, rule), **weight, **confidence}


def _figures(model: Model, block: Block, rule: Rule) -> dict[str, Any]:
    own, every = rule.statistics, model.training
    if own is None or every is None:
        return {}
    is_labels = model.task == "labels"
    claim = claim_of(model, block, rule) if is_labels else Claim((favoured(model, block, rule),))
    figures = {"covered": _tidy(own.covered), "coverage": _ratio(own.covered, every.covered)}
    rate = _ratio(claim.weight_in(own), own.covered)
    if model.task == "number":
        figures["mean"] = rate
    # Detectors can be right only about known outliers.
    elif model.task != "anomaly" or every.sums[0]:
        base_rate = _ratio(claim.weight_in(every), every.covered)
        figures["correct"] = _tidy(claim.weight_in(own))
        figures["precision"] = rate
        figures["lift"] = None if rate is None else _ratio(rate, base_rate or 0)
    return figures | {"matched": _tidy(own.matched)}


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _tidy(weight: float) -> float:
    return int(weight) if weight.is_integer() else weight

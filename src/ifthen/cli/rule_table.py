"""A model's rules, with their figures beside them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec.structs import replace

from ifthen.cli.layout import Row, print_table, room_for
from ifthen.formats import numerals, text
from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.phrases import Phrases, label, label_set, number, percent
from ifthen.formats.rule_rows import choices, reach_of, rightness_of
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import scored_class

Records = list[dict[str, Any]]


def print_rule_table(
    model: Model, caption: str, rightness: str, records: Records | None = None
) -> None:
    """`rightness` heads the share of each rule's rows that have its class.

    `records` may stand in for the model's own, and bring intervals.
    """
    records, numbered = records or rule_records(model), list(numbered_rules(model))
    columns = {
        "#": [str(position or "") for position, _, _ in numbered],
        "Rule": [""] * len(records),
    }
    if any(rule.weight != 1 for rule in model.rules):
        columns["Weight"] = [number(rule.weight) if at else "" for at, _, rule in numbered]
    if caption:
        columns |= _figures(model, records, rightness, has_weights="Weight" in columns)
    header, rows = list(columns), list(map(list, zip(*columns.values(), strict=True)))
    phrases, room = Phrases(model), room_for(header, rows, 1)
    for row, record, (_, block, rule) in zip(rows, records, numbered, strict=True):
        outcome = _brief_outcome(model, block, rule, record)
        row[1] = text.rule_text(phrases, block, replace(rule, weight=1), outcome, room)
    print_table(header, list(_by_block(model, phrases, rows, room)), 1, caption)


def _by_block(model: Model, phrases: Phrases, rows: list[Row], room: int) -> Iterator[Row]:
    """Each block begins with its label sets, if it has any, and a scorecard with its base."""
    waiting = iter(rows)
    for block in model.blocks:
        *rules, default = islice(waiting, len(block.rules) + 1)
        if block.sets:
            yield ["", text.wrap([choices(phrases, block)], room), *[""] * (len(default) - 2)]
        yield from [default, *rules] if block.combine == "add" else [*rules, default]


def _figures(
    model: Model, records: Records, rightness: str, has_weights: bool
) -> dict[str, list[str]]:
    has_intervals, shown = "precision_low" in records[0], reach_of(model)
    # Coverage only restates the rows, so it gives its room up to weights or intervals.
    del shown[1 if has_weights or has_intervals else 2 :]
    if right := rightness_of(model):
        is_plain = right.heading in ("Precision", "Agreement")
        shown.append(right._replace(heading=rightness) if is_plain else right)
    columns = {one.heading: list(map(one.text, range(len(records)))) for one in shown}
    intervals = [_interval(model, record) for record in records if has_intervals]
    return columns | ({"95% interval": intervals} if intervals else {})


def _interval(model: Model, record: dict[str, Any]) -> str:
    low, high, scored = record["precision_low"], record["precision_high"], scored_class(model)
    if low is None:
        return "-"
    # A scorecard shows the rate of one class, even beside a rule that speaks for the other.
    if scored is not None and record["then"] != model.outputs[scored]:
        low, high = 1 - high, 1 - low
    return f"{numerals.share(low).removesuffix('%')}-{numerals.share(high)}"


def _brief_outcome(model: Model, block: Block, rule: Rule, record: dict[str, Any]) -> str:
    """The rule's own class without the others, or nothing where the whole outcome is needed."""
    if model.task == "labels" and block.combine == "first" and "covered" in record:
        return label_set(record["then"])
    if model.task != "class" or "covered" not in record:
        return ""
    name = label(record["then"])
    if model.is_list:
        # A list's probabilities are its precisions, smoothed; one of the two is enough here.
        return name
    chance = rule.outcome[model.outputs.index(record["then"])]
    if block.combine != "vote" or model.link != "none" or chance is None:
        return ""
    return name if chance == 1 else f"{name} ({percent(chance)})"

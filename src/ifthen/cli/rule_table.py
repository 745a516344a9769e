"""A model's rules, with their figures beside them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec.structs import replace

from ifthen.cli import numerals
from ifthen.cli.layout import Row, print_table, room_for
from ifthen.formats import text
from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.phrases import Phrases, label, label_set, number, percent
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import scored_class

_MOST_SETS = 8


def print_rule_table(model: Model, caption: str, rightness: str) -> None:
    """`rightness` heads the share of each rule's rows that have its class."""
    records, numbered = rule_records(model), list(numbered_rules(model))
    columns = {
        "#": [str(position or "") for position, _, _ in numbered],
        "Rule": [""] * len(records),
    }
    if any(rule.weight != 1 for rule in model.rules):
        columns["Weight"] = [number(rule.weight) if at else "" for at, _, rule in numbered]
    if caption:
        columns |= _figures(model, records, rightness, with_coverage="Weight" not in columns)
    header, rows = list(columns), list(map(list, zip(*columns.values(), strict=True)))
    phrases, room = Phrases(model), room_for(header, rows, 1)
    for row, record, (_, block, rule) in zip(rows, records, numbered, strict=True):
        outcome = _brief_outcome(model, block, rule, record)
        row[1] = text.rule_text(phrases, block, replace(rule, weight=1), outcome, room)
    print_table(header, list(_by_block(model, phrases, rows, room)), 1, caption)


def gives_points(model: Model) -> bool:
    """Whether rules add to totals that become probabilities."""
    adds = any(block.combine == "add" for block in model.blocks)
    return model.link in ("softmax", "logistic") or (model.chooses_sets and adds)


def _by_block(model: Model, phrases: Phrases, rows: list[Row], room: int) -> Iterator[Row]:
    """Each block begins with its label sets, if it has any, and a scorecard with its base."""
    waiting = iter(rows)
    for block in model.blocks:
        *rules, default = islice(waiting, len(block.rules) + 1)
        if block.sets:
            names = ", ".join(phrases.name(block, at) for at in range(len(block.sets[:_MOST_SETS])))
            more = f" and {len(block.sets) - _MOST_SETS:,} more" * (len(block.sets) > _MOST_SETS)
            yield ["", text.wrap([f"choose among {names}{more}"], room), *[""] * (len(default) - 2)]
        yield from [default, *rules] if block.combine == "add" else [*rules, default]


def _figures(
    model: Model, records: list[dict[str, Any]], rightness: str, with_coverage: bool
) -> dict[str, list[str]]:
    columns = {"Rows": [numerals.rows(r["covered"]) if "covered" in r else "-" for r in records]}
    # Coverage only restates the rows, so it gives its room up to the weights.
    if with_coverage:
        columns["Coverage"] = [numerals.share(record.get("coverage")) for record in records]
    if model.task == "number":
        return columns | {"Mean": [numerals.amount(record.get("mean")) for record in records]}
    if model.task == "anomaly" and "precision" not in records[0]:
        return columns
    scored = scored_class(model)
    if scored is not None:
        # Points for the class and points against it are both judged by its share of the rows.
        own = [rule.statistics for _, _, rule in numbered_rules(model)]
        rates = [
            each.sums[scored] / each.covered if each and each.covered else None for each in own
        ]
        return columns | {"Rate": list(map(numerals.share, rates))}
    rightness = "Rate" if gives_points(model) else rightness
    return columns | {rightness: [numerals.share(record.get("precision")) for record in records]}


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

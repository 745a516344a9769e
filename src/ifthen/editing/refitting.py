"""The same conditions, with outcomes and statistics from data."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ifthen.data.labels.matrix import sets_in
from ifthen.data.mistakes import categories_in, remark_on_categories, rule_name
from ifthen.editing import rates
from ifthen.editing.answers import with_answers
from ifthen.editing.changing import noting
from ifthen.editing.detectors import refitted_detectors
from ifthen.editing.points import fitted_points
from ifthen.editing.rates import Rows
from ifthen.formats.phrases import label
from ifthen.messages import IfthenError, count, listing, name_key, remark
from ifthen.rules.combining import spoken
from ifthen.rules.model import Block, Link, Model, Outcome
from ifthen.rules.schema import Schema
from ifthen.rules.scoring import favoured
from ifthen.rules.statistics import measured
from ifthen.rules.table import Floats, Table, gaps

_LINKS: dict[str, Link] = {"class": "softmax", "labels": "logistic", "number": "none"}


def refitted(
    model: Model,
    table: Table,
    y: Any,
    sample_weight: Any = None,
    confidence: Any = None,
    lines: Sequence[int] = (),
) -> Model:
    if model.task == "action":
        raise IfthenError("A policy's payoffs come from its environment, and not from a table.")
    record = replace(model.record, queries=None, importances={}, held_out=None, fidelity=None)
    model = replace(model, record=record)
    old, rows, confidences = with_answers(model, table, y, sample_weight, confidence)
    remark_on_categories(old, table, lines, is_whole=True)
    new = _with_outcomes(old, rows)
    if confidences is not None:
        new = _with_confidences(new, rows, confidences)
    new = measured(new, *rows)
    _remark_on_rules(old, new, lines)
    record = noting(new.record, f"refitted on {count(rows.table.n_rows, 'row')}")
    return replace(new, schema=_as_seen(new, rows.table), record=record)


def _with_outcomes(model: Model, rows: Rows) -> Model:
    if model.task == "anomaly":
        return refitted_detectors(model, rows)
    if model.chooses_sets:
        return replace(model, blocks=tuple(_set_block(block, rows) for block in model.blocks))
    block, n_outputs = model.blocks[0], len(model.outputs)
    if len(model.blocks) > 1 or block.combine == "add" or model.link != "none":
        link = _LINKS[model.task]
        every = fitted_points(model.blocks, rows, n_outputs, link, _trends(model))
        if model.cutoffs and link != model.link:
            remark("The points are on a new scale, so the cut-off is gone; choose it again.")
            model = replace(model, cutoffs=())
        return replace(model, blocks=tuple(map(_giving, model.blocks, every)), link=link)
    if model.task == "class":
        outcomes = rates.class_rates(block, rows, n_outputs)
    else:
        outcomes = (rates.label_rates if model.task == "labels" else rates.number_rates)(
            block, rows
        )
    return replace(model, blocks=(_giving(block, outcomes),))


def _trends(model: Model) -> dict[str, int]:
    """A model that was learned to be monotone stays so."""
    ways = {
        name_key(name): way for name, way in (model.record.settings.get("monotone") or {}).items()
    }
    if ways and len(model.outputs) > 2:
        raise IfthenError("These rules are monotone, which needs two classes; the rows have more.")
    names = (name for name in model.schema.by_name() if name_key(name) in ways)
    return {name: 1 if ways[name_key(name)] == "up" else -1 for name in names}


def _giving(block: Block, outcomes: Iterable[Outcome]) -> Block:
    pairs = zip(block.with_default, outcomes, strict=True)
    return block.with_rules(replace(rule, outcome=outcome) for rule, outcome in pairs)


def _set_block(block: Block, rows: Rows) -> Block:
    """A classifier of its own sets, fitted on the rows whose labels make one of them."""
    members, codes = sets_in(rows.truth & np.isin(np.arange(rows.truth.shape[1]), block.labels))
    places = {each: at for at, each in enumerate(block.sets)}
    found = np.array([places.get(tuple(np.flatnonzero(each)), -1) for each in members])[codes]
    own = rows._replace(truth=found).take(np.flatnonzero(found >= 0))
    if not own.weights.any():
        return block
    if block.combine == "add":
        return _giving(block, fitted_points([block], own, len(places), "softmax")[0])
    return _giving(block, rates.class_rates(block, own, len(places)))


def _with_confidences(model: Model, rows: Rows, confidences: Floats) -> Model:
    block = model.blocks[0]
    if len(model.blocks) > 1 or block.sets or block.combine == "add":
        raise IfthenError("Only one list or one vote of rules for labels can have confidences.")
    if not model.has_confidence:
        block = block.with_rules(
            replace(rule, confidence=_chances(rule.outcome)) for rule in block.with_default
        )
    means = rates.confidence_rates(block, rows._replace(truth=confidences))
    pairs = zip(block.with_default, means, strict=True)
    block = block.with_rules(replace(rule, confidence=own) for rule, own in pairs)
    return replace(model, blocks=(block,))


def _chances(outcome: Outcome) -> Outcome:
    return tuple(number and min(max(number, 0.0), 1.0) for number in outcome)


def _as_seen(model: Model, table: Table) -> Schema:
    """Later rows are read as these were, and compared with them."""
    columns, as_read = model.schema.by_name(), table.schema.by_name()
    for column in model.tested_columns():
        values = table.values[column.name]
        seen = {"categories": categories_in(values), "complete": not gaps(values).any()}
        columns[column.name] = replace(as_read.get(column.name, column), **seen)
    return replace(model.schema, columns=tuple(columns.values()))


def _remark_on_rules(old: Model, new: Model, lines: Sequence[int]) -> None:
    idle = [n for n, r in enumerate(new.rules, 1) if r.statistics and not r.statistics.covered]
    if idle and new.task != "anomaly":
        which = rule_name(idle[0], lines) if len(idle) == 1 else f"Rules {listing(idle)}"
        remark(f"{which} {'act' + 's' * (len(idle) == 1)} on none of these rows.")
    if new.task != "class" or not new.is_list:
        return
    turned = [
        (number, label(new.outputs[now]), label(old.outputs[was]))
        for number, (before, after) in enumerate(zip(old.rules, new.rules, strict=True), 1)
        if spoken(before.outcome)
        and (was := favoured(old, old.blocks[0], before))
        != (now := favoured(new, new.blocks[0], after))
    ]
    if turned:
        (number, gives, gave), *more = turned
        others = f" So changed too: {listing(each[0] for each in more)}." * bool(more)
        remark(f"{rule_name(number, lines)} gave {gave}, but on these rows gives {gives}.{others}")

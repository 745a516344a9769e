"""A model's rules as the rows of a table, for notebooks and pages."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ifthen.formats import numerals
from ifthen.formats.figures import numbered_rules, rule_records
from ifthen.formats.phrases import Phrases, default_word, number
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.scoring import scored_class

_MOST_SETS = 8


class Figures(NamedTuple):
    """A column, with a value for each of `numbered_rules`."""

    heading: str
    values: list[float | None]
    spell: Callable[[float], str] = numerals.share

    def text(self, at: int) -> str:
        value = self.values[at]
        return "-" if value is None else self.spell(value)


class RuleRow(NamedTuple):
    # Its place among `numbered_rules`.
    at: int
    # 0 for a default.
    number: int
    block: int
    conditions: list[str]
    outcome: str


def rule_rows(model: Model) -> list[RuleRow]:
    """In reading order, in which a scorecard begins with its base."""
    phrases, numbered = Phrases(model), enumerate(numbered_rules(model))
    rows = []
    for place, block in enumerate(model.blocks, 1):
        *rules, default = (
            RuleRow(
                at,
                position,
                place,
                phrases.conditions(rule) or [default_word(block)],
                _outcome(phrases, block, rule),
            )
            for _, (at, (position, _, rule)) in zip(block.with_default, numbered, strict=False)
        )
        rows += [default, *rules] if block.combine == "add" else [*rules, default]
    return rows


def choices(phrases: Phrases, block: Block) -> str:
    """The first few of a block's label sets."""
    names = ", ".join(phrases.name(block, at) for at in range(len(block.sets[:_MOST_SETS])))
    more = f" and {len(block.sets) - _MOST_SETS:,} more" * (len(block.sets) > _MOST_SETS)
    return f"choose among {names}{more}"


def gives_points(model: Model) -> bool:
    """Whether rules add to totals that become probabilities."""
    adds = any(block.combine == "add" for block in model.blocks)
    return model.link in ("softmax", "logistic") or (model.chooses_sets and adds)


def reach_of(model: Model) -> list[Figures]:
    """How many rows each rule acts on, and their share of all rows."""
    if not model.training:
        return []
    own = [rule.statistics for _, _, rule in numbered_rules(model)]
    rows = [each.covered if each else None for each in own]
    shares = _ratios((n, model.training.covered) for n in rows)
    return [Figures("Rows", rows, numerals.rows), Figures("Coverage", shares)]


def rightness_of(model: Model) -> Figures | None:
    """What became of each rule's rows. Detectors can be right only about known outliers."""
    if not model.training or (model.task == "anomaly" and not model.training.sums[0]):
        return None
    scored = scored_class(model)
    if scored is not None:
        # Points for the class and points against it are both judged by its share of the rows.
        own = (rule.statistics for _, _, rule in numbered_rules(model))
        return Figures("Rate", _ratios((s.sums[scored], s.covered) if s else (0, 0) for s in own))
    records = rule_records(model)
    if model.task == "number":
        return Figures("Mean", [record.get("mean") for record in records], numerals.amount)
    heading = "Precision" if model.record.queries is None else "Agreement"
    precisions = [record.get("precision") for record in records]
    return Figures("Rate" if gives_points(model) else heading, precisions)


def _outcome(phrases: Phrases, block: Block, rule: Rule) -> str:
    weight = f", weight {number(rule.weight)}" * (rule.weight != 1)
    confidence = f", confidence {phrases.confidence(block, rule)}" if rule.confidence else ""
    offer = f"; {choices(phrases, block)}" if block.sets and not rule.conditions else ""
    return phrases.outcome(block, rule) + weight + confidence + offer


def _ratios(pairs: Iterable[tuple[float | None, float]]) -> list[float | None]:
    return [part / whole if whole and part is not None else None for part, whole in pairs]

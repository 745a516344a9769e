"""Names, values, conditions and outcomes as the text form spells them."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from ifthen.rules.combining import spoken
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.decimals import exact, share_remainder
from ifthen.rules.model import Block, Label, Model, Outcome, Rule, Statistics
from ifthen.rules.schema import BOOLEANS, Schema
from ifthen.rules.scoring import favoured

EPOCH = datetime(1970, 1, 1)
WORD = r"[^\W\d][\w.\-]*"
_WORD = re.compile(WORD)
_RESERVED = {"and", "at", "else", "if", "in", "is", "missing", "not", "or", "then", *BOOLEANS}


def word(text: str) -> str:
    """Bare where that is unmistakable, otherwise quoted."""
    return text if _WORD.fullmatch(text) and text.lower() not in _RESERVED else quoted(text)


def quoted(text: str) -> str:
    # Whatever cannot be seen is escaped, so that it cannot hide a rule or steer a terminal.
    written = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in written)


def number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def label(value: Label) -> str:
    if isinstance(value, bool):
        return BOOLEANS[value]
    return word(value) if isinstance(value, str) else repr(value)


def label_set(labels: Iterable[Label]) -> str:
    return f"{{{', '.join(map(label, labels))}}}"


def percent(share: float) -> str:
    return f"{exact(share).scaleb(2).normalize():f}%"


def date(seconds: float) -> str:
    return (EPOCH + timedelta(seconds=seconds)).isoformat().removesuffix("T00:00:00")


def default_word(block: Block) -> str:
    return "base" if block.combine == "add" else "else"


class ConditionPhrases:
    """Spells conditions on one schema's columns."""

    def __init__(self, schema: Schema, renamed: Mapping[str, str] | None = None) -> None:
        self._renamed = renamed or {}
        self._kinds = {column.name: column.kind for column in schema.columns}

    def conditions(self, rule: Rule) -> list[str]:
        return [self.condition(condition) for condition in rule.conditions]

    def condition(self, condition: Condition) -> str:
        if isinstance(condition, AtLeast):
            tests = ", ".join(map(self.condition, condition.tests))
            return f"at least {condition.least} of ({tests})"
        if isinstance(condition, Missing):
            return (
                f"{self._column(condition.column)} is {'known' if condition.negated else 'missing'}"
            )
        if isinstance(condition, Category):
            text = self._category(condition)
        else:
            text = self._interval(condition)
        return f"({text} or missing)" if condition.or_missing else text

    def _column(self, name: str) -> str:
        return word(self._renamed.get(name, name))

    def _category(self, test: Category) -> str:
        is_boolean = self._kinds[test.column] == "boolean"
        values = [v if is_boolean and v in BOOLEANS else word(v) for v in test.values]
        if len(values) == 1:
            return f"{self._column(test.column)} {'!=' if test.negated else '='} {values[0]}"
        sign = "not in" if test.negated else "in"
        return f"{self._column(test.column)} {sign} {{{', '.join(values)}}}"

    def _interval(self, test: Interval) -> str:
        name = self._column(test.column)
        spell = date if self._kinds[test.column] == "date" else number
        low, high = (None if end is None else spell(end) for end in (test.low, test.high))
        if test.is_point:
            return f"{name} = {low}"
        if high is None:
            return f"{name} {'>=' if test.low_closed else '>'} {low}"
        below = f"{name} {'<=' if test.high_closed else '<'} {high}"
        return below if low is None else f"{low} {'<=' if test.low_closed else '<'} {below}"


class Phrases(ConditionPhrases):
    """Spells the parts of one model."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.schema)
        self._model = model

    def outcome(self, block: Block, rule: Rule) -> str:
        values = [value or 0.0 for value in rule.outcome]
        if self._model.gives_number:
            return self._points(block, values[0]) if spoken(rule.outcome) else "()"
        if self._holds_shares(block, rule):
            return self._shares(block, favoured(self._model, block, rule), values)
        if self._holds_chances(block, rule.outcome):
            return self._chances(block, rule.outcome)
        outputs = spoken(rule.outcome)
        if block.combine == "add":
            outputs.sort(key=lambda at: -abs(values[at]) if rule.conditions else -values[at])
        listed = (f"{self.name(block, i)}: {self._points(block, values[i])}" for i in outputs)
        return ", ".join(listed) or "()"

    def confidence(self, block: Block, rule: Rule) -> str:
        return self.outcome(block, Rule((), rule.confidence))

    def reason(self, block: Block, rule: Rule, output: int | None = None) -> str:
        """A rule as part of an explanation, which may be of one label only."""
        conditions = " and ".join(self.conditions(rule))
        if block.combine != "add":
            chosen = self.name(block, favoured(self._model, block, rule)) if block.sets else ""
            return (conditions or "no rule fits") + (chosen and f", so {chosen}")
        if self._model.task == "anomaly" and conditions and rule.statistics:
            conditions = f"{_normal_rows_have(rule.statistics, self._model)} {conditions}"
        if output is None or block.sets:
            return f"{conditions or 'base'} ({self.outcome(block, rule)})"
        return f"{conditions or 'base'} ({self._points(block, rule.outcome[output] or 0)})"

    def name(self, block: Block, output: int) -> str:
        """Of a class or a label, or of one of the block's label sets."""
        outputs = self._model.outputs
        if block.sets:
            return label_set(outputs[at] for at in block.sets[output])
        return label(outputs[output])

    def _points(self, block: Block, value: float) -> str:
        return ("+" if block.combine == "add" and value > 0 else "") + number(value)

    def _holds_shares(self, block: Block, rule: Rule) -> bool:
        has_classes = block.sets or (self._model.task, self._model.link) == ("class", "none")
        if not has_classes or block.combine == "add" or not _are_shares(rule.outcome):
            return False
        return math.isclose(sum(value or 0 for value in rule.outcome), 1, abs_tol=1e-12)

    def _holds_chances(self, block: Block, outcome: Outcome) -> bool:
        has_labels = (self._model.task, self._model.link) == ("labels", "none") and not block.sets
        said = tuple(number for number in outcome if number is not None)
        return has_labels and block.combine != "add" and bool(said) and _are_shares(said)

    def _shares(self, block: Block, chosen: int, shares: list[float]) -> str:
        """The chosen class first; the least likely are left out when they can be inferred."""
        others = sorted((i for i in range(len(shares)) if i != chosen), key=lambda i: -shares[i])
        listed = [i for i in others if shares[i] > shares[others[-1]]]
        if share_remainder({i: shares[i] for i in (chosen, *listed)}, len(shares)) != tuple(shares):
            listed = others
        name = self.name(block, chosen)
        if shares[chosen] == 1 and not listed:
            return name
        rest = ", ".join(f"{self.name(block, i)} {percent(shares[i])}" for i in listed)
        return f"{name} ({percent(shares[chosen])}{'; ' if rest else ''}{rest})"

    def _chances(self, block: Block, outcome: Outcome) -> str:
        """The likeliest first. Braces speak of every label, and spare listing the least likely."""
        chances = {self.name(block, at): outcome[at] or 0.0 for at in spoken(outcome)}
        in_order, least = sorted(chances, key=lambda name: -chances[name]), min(chances.values())
        n_least, is_set = list(chances.values()).count(least), set(outcome) <= {0, 1}
        if not is_set and (None in outcome or least >= 0.5 or not 1 < n_least < len(outcome)):
            return ", ".join(f"{name} {percent(chances[name])}" for name in in_order)
        rest = 0.0 if is_set else least
        listed = (
            name if chances[name] == 1 else f"{name} {percent(chances[name])}"
            for name in in_order
            if chances[name] > rest
        )
        return f"{{{', '.join(listed)}{f'; others {percent(rest)}' * (rest > 0)}}}"


def _normal_rows_have(own: Statistics, model: Model) -> str:
    """How many of the rows that a detector was measured on, less the known outliers, it matches."""
    n_matched, n_rows = (each.covered - each.sums[0] for each in (own, model.training or own))
    if math.isclose(own.covered, own.sums[0]):
        return "no normal row has"
    matched, every = (f"{n:,.0f}" if n >= 1000 else f"{n:.4g}" for n in (n_matched, n_rows))
    return f"{matched} of {every} normal rows {'has' if matched == '1' else 'have'}"


def _are_shares(outcome: Outcome) -> bool:
    return all(value is not None and 0 <= value <= 1 for value in outcome)

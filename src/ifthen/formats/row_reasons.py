"""Putting together the explanation of one row."""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ifthen.data.mistakes import checked_table
from ifthen.data.raw import as_text
from ifthen.data.sources import source_of
from ifthen.formats import numerals
from ifthen.formats.figures import numbered_rules
from ifthen.formats.frames import explanations
from ifthen.formats.label_reasons import label_explanations
from ifthen.formats.phrases import number
from ifthen.formats.plain_words import RowWords, shown
from ifthen.formats.row_explanation import Alternative, Change, Reason, RowExplanation
from ifthen.formats.text import cutoff_in_words
from ifthen.messages import IfthenError, count, find_name, name_key
from ifthen.rules import scoring
from ifthen.rules.alternatives import nearest_alternative
from ifthen.rules.explaining import DEFAULT
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Label, Model, Rule
from ifthen.rules.statistics import coverage
from ifthen.rules.table import Table


class _Verdict(NamedTuple):
    prediction: Any
    probability: float | None
    words: str


def explained_row(
    model: Model, X: Any, position: int | None, fixed: str | Collection[str], lines: Sequence[int]
) -> RowExplanation:
    # A row that was taken out of a frame is a Series.
    source = source_of(X.to_dict() if isinstance(X, pd.Series) else X)
    row = _row_at(checked_table(model, source, lines), position)
    return row_explanation(model, row, [fixed] if isinstance(fixed, str) else fixed, source.names)


def row_explanation(
    model: Model, row: Table, fixed: Collection[str], given: Sequence[str]
) -> RowExplanation:
    """`fixed` are the columns that cannot be changed, among the model's or the `given` ones."""
    names = list(dict.fromkeys([*model.schema.by_name(), *given]))
    keys = {name_key(find_name(name, names)) for name in fixed}
    changed = nearest_alternative(model, row, [name for name in names if name_key(name) in keys])
    prediction, probability, words = _verdict(model, row)
    subject = "The prediction" + (f" for {shown(model.target)}" if model.target else "")
    headline = f"{'The row' if model.task == 'anomaly' else subject} is {words}.{_cutoffs(model)}"
    alternative = None if changed is None else _alternative(model, row, changed)
    return RowExplanation(
        prediction, probability, tuple(_reasons(model, row, prediction)), alternative, headline
    )


def _row_at(table: Table, position: int | None) -> Table:
    at = 0 if position is None and table.n_rows == 1 else position
    if not isinstance(at, int | np.integer) or not -table.n_rows <= at < table.n_rows:
        raise IfthenError(f"X has {count(table.n_rows, 'row')}; give the position of one, from 0.")
    return table.take(np.array([at]))


def _verdict(model: Model, row: Table) -> _Verdict:
    scores = scoring.score(model, row)
    (predicted,) = scoring.predictions(model, scores).tolist()
    if model.task == "labels":
        given = tuple(compress(model.outputs, predicted))
        return _Verdict(given, None, ", ".join(map(_name, given)) or "no label")
    if model.task == "anomaly":
        total, word = scoring.totals(model, scores)[0], "an anomaly" if predicted < 0 else "normal"
        return _Verdict(predicted, None, f"{word} (score {number(total)})")
    if model.task != "class":
        return _Verdict(
            predicted, None, _name(predicted) if model.picks_one else _amount(predicted)
        )
    chance = float(scoring.probabilities(model, scores)[0, model.outputs.index(predicted)])
    return _Verdict(predicted, chance, f"{_name(predicted)} (probability {numerals.share(chance)})")


def _cutoffs(model: Model) -> str:
    return "".join(
        f" The cut-off for {_name(output)} is {cutoff_in_words(model, cutoff)}."
        for output, cutoff in zip(model.outputs, model.cutoffs, strict=False)
        if cutoff is not None
    )


def _reasons(model: Model, row: Table, prediction: Any) -> Iterator[Reason]:
    scores, words = scoring.score(model, row), RowWords(row)
    rules = {n: (block, rule) for n, block, rule in numbered_rules(model)}
    for output, numbers, shares in _shares(model, row, scores):
        for own, share in sorted(zip(numbers, shares, strict=True), key=lambda pair: pair[0] > 0):
            block, rule = rules[own]
            if model.chooses_sets:
                effect = f"speaks {'for' if output in prediction else 'against'} {_name(output)}"
            else:
                effect = _effect(model, block, share, output)
            because = " and ".join(map(words.condition, rule.conditions))
            if own != DEFAULT:
                text = f"Rule {own} {effect}, because {because}."
            elif block.combine == "add":
                text = f"The base, which every row gets, {effect}."
            else:
                text = f"The default {effect}, because no rule applies."
            yield Reason(own, share, text, output if model.task == "labels" else None)


def _shares(
    model: Model, row: Table, scores: scoring.Scores
) -> Iterator[tuple[Label, tuple[int, ...], tuple[float, ...]]]:
    """What the shares are of, the rules, and their shares."""
    if model.task == "labels":
        (by_label,), _ = label_explanations(model, row, scores)
        yield from ((name, own, by_label.shares[name]) for name, own in by_label.rules.items())
        return
    distinct, (position,) = explanations(model, row, scores)
    about = None if model.is_list else scoring.scored_class(model)
    if about is None:
        about = int(scores.per_row(scoring.decide(model, scores))[0]) if model.picks_one else 0
    yield model.outputs[about], distinct[position].rules, distinct[position].shares


def _effect(model: Model, block: Block, share: float, output: Label) -> str:
    about = "" if model.gives_number else f" {_name(output)}"
    if model.is_list and model.task != "labels":
        return "decides"
    if block.combine == "add" or model.link != "none":
        unit = "" if model.task == "number" else " point" + "s" * (abs(share) != 1)
        verb, way = ("adds", " to") if share >= 0 else ("subtracts", " from")
        return f"{verb} {_amount(abs(share))}{unit}{about and way}{about}"
    if model.has_probabilities:
        return f"gives {numerals.share(share)} to the probability of{about}"
    return f"contributes {_amount(share)}{about and ' to the payoff of'}{about}"


def _alternative(model: Model, row: Table, changed: Table) -> Alternative:
    now, then = RowWords(row), RowWords(changed)
    changes = tuple(
        Change(
            name,
            now.value(name),
            then.value(name),
            f"{shown(name)} were {then.cell(name)} instead of {now.cell(name)}",
        )
        for name in changed.values
        if now.value(name) != then.value(name)
    )
    before, after = _acting(model, row), _acting(model, changed)
    gained = {
        own: tuple(now.condition(each) for each in rule.conditions if not now.meets(each))
        for (at, own), rule in after.items()
        if (at, own) not in before
    }
    lost = tuple(own for at, own in before if (at, own) not in after and own != DEFAULT)
    prediction, probability, words = _verdict(model, changed)
    return Alternative(prediction, probability, changes, gained, lost, words)


def _acting(model: Model, row: Table) -> dict[tuple[int, int], Rule]:
    """By their places among all the rules and defaults, and their numbers."""
    (chunk,) = chunks(row)
    acted = (rows for block in model.blocks for rows in coverage(block, chunk))
    every = enumerate(zip(numbered_rules(model), acted, strict=True))
    return {(at, own): rule for at, ((own, _, rule), rows) in every if len(rows)}


def _name(output: Label) -> str:
    return shown(as_text(output))


def _amount(value: float) -> str:
    """A share of a vote is a quotient, whose digits need not end."""
    return number(float(f"{value:.10g}"))

"""The page's table of rules."""

from typing import NamedTuple

from ifthen.formats import model_words
from ifthen.formats.numerals import share
from ifthen.formats.quality_words import Grid
from ifthen.formats.rule_rows import Figures, RuleRow, reach_of, rightness_of, rule_rows
from ifthen.plots.chances import LEAST_ROWS
from ifthen.reporting import examples, story
from ifthen.reporting.evidence import Evidence
from ifthen.rules.uncertainty import wilson_interval


class RuleList(NamedTuple):
    rows: list[RuleRow]
    columns: list[Figures]
    # Beneath the figures of the column with this heading.
    intervals: dict[str, list[str]]
    # For each rule, if they were asked for.
    examples: list[Grid]
    notes: list[str]


def rule_list(seen: Evidence, n_examples: int) -> RuleList:
    columns, intervals = reach_of(seen.measured), {}
    trained = rightness_of(seen.model)
    notes = [model_words.footnote(seen.measured, seen.has_answers or bool(trained))]
    if own := rightness_on(seen):
        columns.append(own)
        if seen.model.task == "number":
            notes.append(f"Mean is that of the true answers, for {LEAST_ROWS} rows or more.")
        elif seen.model.task != "labels":
            intervals[own.heading] = list(map(_interval, own.values, columns[0].values))
            notes.append(f"Beneath each {own.heading.lower()} is its 95% interval.")
    if trained and not (own and story.are_training_rows(seen)):
        trained = _of_enough_rows(trained, reach_of(seen.model)[0])
        columns.append(trained._replace(heading=f"{trained.heading} in training"))
    shown = examples.of_rules(seen, n_examples) if n_examples else []
    return RuleList(rule_rows(seen.model), columns, intervals, shown, list(filter(None, notes)))


def rightness_on(seen: Evidence) -> Figures | None:
    own = rightness_of(seen.measured) if seen.has_answers else None
    if own and own.heading == "Agreement":
        # The answers here are the true ones, and not the black box's.
        return own._replace(heading="Precision")
    return own and _of_enough_rows(own, reach_of(seen.measured)[0])


def _of_enough_rows(figures: Figures, rows: Figures) -> Figures:
    """The mean of one row is that row's value."""
    if figures.heading != "Mean":
        return figures
    pairs = zip(figures.values, rows.values, strict=True)
    return figures._replace(values=[mean if (n or 0) >= LEAST_ROWS else None for mean, n in pairs])


def _interval(part: float | None, n_rows: float | None) -> str:
    if part is None or not n_rows:
        return ""
    low, high = (share(round(end, 12)) for end in wilson_interval(part, n_rows))
    return f"{low.removesuffix('%')} to {high}"

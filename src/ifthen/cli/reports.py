"""A model, laid out for a terminal."""

from collections import Counter
from typing import get_args

import typer

from ifthen.cli import numerals, terminal
from ifthen.cli.fidelity_report import print_fidelity
from ifthen.cli.layout import print_paragraph
from ifthen.cli.learners import title_of
from ifthen.cli.quality_report import print_quality
from ifthen.cli.rule_table import gives_points, print_rule_table
from ifthen.formats import text
from ifthen.formats.phrases import label, word
from ifthen.messages import count
from ifthen.rules.model import Model, Record, Statistics
from ifthen.rules.schema import Kind

_MOST_CLASSES_NAMED = 6
_MOST_COLUMNS_NAMED = 5
_PLURALS = {"category": "categories"}
# What the figures mean under each way of combining rules.
_FOOTNOTES = {
    "first": "Rows that an earlier rule takes are not counted again.",
    "vote": "A row counts under every rule that fits it, and under else if none does.",
    "add": "A row counts under every rule that fits it.",
}


def print_model(model: Model) -> None:
    _print_inputs(model)
    _print_target(model)
    imitates = model.record.queries is not None
    print_rules(model, "training figures", "Agreement" if imitates else "Precision")
    _print_importances(model.record.importances)
    if quality := model.record.held_out:
        print_quality(model, quality, f"Held out: {quality.method}")
    if imitates:
        print_fidelity(model)


def _print_inputs(model: Model) -> None:
    kinds = Counter(column.kind for column in model.schema.columns)
    inputs = ", ".join(
        count(n, kind, _PLURALS.get(kind)) for kind in get_args(Kind) if (n := kinds[kind])
    )
    print_paragraph(f"Inputs: {inputs or 'none'}.")


def _print_target(model: Model) -> None:
    target, seen = word(model.target) if model.target else "the target", model.training
    if seen and model.task == "number":
        mean = numerals.amount(seen.sums[0] / seen.covered)
        print_paragraph(f"Predicting {target} as a number, whose mean is {mean}.")
    if seen and model.task == "anomaly":
        _print_normal_rows(model, seen)
    if not seen or not model.has_probabilities:
        return
    sizes = sorted(zip(seen.sums, model.outputs, strict=True), key=lambda s: -s[0])
    named = [f"{label(name)} ({numerals.rows(n)})" for n, name in sizes[:_MOST_CLASSES_NAMED]]
    named += [f"{len(sizes) - len(named)} more"] * (len(sizes) > len(named))
    if model.task == "labels":
        average = sum(seen.sums) / seen.covered
        print_paragraph(f"Labels: {', '.join(named)}. A row has {average:.2f} on average.")
    elif model.record.queries is None:
        print_paragraph(f"Classes of {target}: {', '.join(named)}.")
    else:
        print_paragraph(f"The black box's answers on the training rows: {', '.join(named)}.")


def _print_normal_rows(model: Model, seen: Statistics) -> None:
    words = f"Rows taken as normal: {numerals.rows(seen.covered - seen.sums[0])}."
    if model.target and (mark := model.record.outlier_class) is not None:
        marked = f"{word(model.target)} = {label(mark)}"
        words += f" Known outliers, with {marked}, left out: {numerals.rows(seen.sums[0])}."
    print_paragraph(words)


def print_rules(model: Model, figures_from: str, rightness: str = "Precision") -> None:
    size = count(sum(rule.size for rule in model.rules), "condition")
    ways = list(dict.fromkeys(block.combine for block in model.blocks if block.rules)) or [
        model.blocks[0].combine
    ]
    meaning = "; ".join(text.MEANINGS[way].partition(";")[0] for way in ways)
    blocks = f" in {len(model.blocks):,} blocks" * (len(model.blocks) > 1)
    print()
    print_paragraph(f"{count(len(model.rules), 'rule')} with {size}{blocks}: {meaning}", bold=True)
    print_rule_table(model, figures_from if model.training else "", rightness)
    if len(ways) == 1 and model.training and model.rules:
        typer.secho(terminal.wrapped(_FOOTNOTES[ways[0]] + _meaning_of_figures(model)), dim=True)
    if link := text.link_in_words(model):
        print_paragraph(link)
    for output, cutoff in zip(model.outputs, model.cutoffs, strict=False):
        if cutoff is not None:
            amount = text.cutoff_in_words(model, cutoff)
            print_paragraph(f"The cut-off for {label(output)} is {amount}.")


def _meaning_of_figures(model: Model) -> str:
    if gives_points(model) and model.chooses_sets:
        return " Rate is how often its rows have each label of the set it names first."
    if gives_points(model):
        first = "class" if model.task == "class" else "label"
        return f" Rate is the share of its rows that have the {first} it names first."
    if model.task == "anomaly" and model.training and model.training.sums[0]:
        return " Precision is the share of its rows that are known outliers."
    if model.task == "labels":
        return " Precision is how often its rows have the labels it gives, or lack those it denies."
    return ""


def _print_importances(importances: dict[str, float]) -> None:
    ranked = sorted(
        (name for name in importances if importances[name]), key=lambda n: -importances[n]
    )
    named = [f"{word(n)} ({numerals.share(importances[n])})" for n in ranked[:_MOST_COLUMNS_NAMED]]
    if named:
        print()
        print_paragraph(f"Most important columns: {', '.join(named)}.")


def print_record(record: Record) -> None:
    if record.learner is None:
        return
    learner = title_of(record.learner) or word(record.learner)
    given = dict(record.settings)
    if isinstance(given.get("estimator"), dict):
        inner = dict(given.pop("estimator"))
        learner, given = f"{learner} around {title_of(inner.pop('learner', ''))}", given | inner
    settings = (f"{word(k)}={v!r}" for k, v in given.items() if v not in (None, "auto"))
    print()
    print_paragraph("How it was made", bold=True)
    print_paragraph(f"Learned by {', '.join([learner, *settings])}, with seed {record.seed}.")
    data = f", from data with hash {record.data_hash}" if record.data_hash else ""
    print_paragraph(f"Made with ifthen {record.version}{data}.")
    if record.set_aside:
        columns = (f"{word(name)} ({reason})" for name, reason in record.set_aside.items())
        print_paragraph(f"Set aside: {', '.join(columns)}.")

"""A model, laid out for a terminal."""

from collections import Counter
from typing import get_args

import typer

from ifthen.cli import numerals, terminal
from ifthen.cli.fidelity_report import print_fidelity
from ifthen.cli.layout import print_paragraph
from ifthen.cli.learners import title_of
from ifthen.cli.quality_report import print_quality
from ifthen.cli.rule_table import print_rule_table
from ifthen.formats import text
from ifthen.formats.phrases import label, word
from ifthen.messages import count
from ifthen.rules.model import Model, Record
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
    if seen and model.task == "class":
        sizes = sorted(zip(seen.sums, model.outputs, strict=True), key=lambda s: -s[0])
        named = [f"{label(name)} ({numerals.rows(n)})" for n, name in sizes[:_MOST_CLASSES_NAMED]]
        named += [f"{len(sizes) - len(named)} more"] * (len(sizes) > len(named))
        what = (
            f"Classes of {target}"
            if model.record.queries is None
            else "The black box's answers on the training rows"
        )
        print_paragraph(f"{what}: {', '.join(named)}.")


def print_rules(model: Model, figures_from: str, rightness: str = "Precision") -> None:
    size = count(sum(rule.size for rule in model.rules), "condition")
    meanings = "; ".join(dict.fromkeys(text.MEANINGS[block.combine] for block in model.blocks))
    is_one_block = len(model.blocks) == 1
    meaning = meanings.partition(";")[0] if is_one_block else meanings
    print()
    print_paragraph(f"{count(len(model.rules), 'rule')} with {size}: {meaning}", bold=True)
    print_rule_table(model, figures_from if model.training else "", rightness)
    footnote = _FOOTNOTES.get(model.blocks[0].combine)
    if footnote and model.link == "softmax":
        footnote += " Rate is the share of its rows that have the class it names first."
    if footnote and is_one_block and model.training and model.rules:
        typer.secho(terminal.wrapped(footnote), dim=True)
    if link := text.link_in_words(model):
        print_paragraph(link)
    for output, cutoff in zip(model.outputs, model.cutoffs, strict=False):
        if cutoff is not None:
            amount = text.cutoff_in_words(model, cutoff)
            print_paragraph(f"The cut-off for {label(output)} is {amount}.")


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
    settings = (f"{word(k)}={v!r}" for k, v in record.settings.items() if v not in (None, "auto"))
    print()
    print_paragraph("How it was made", bold=True)
    print_paragraph(f"Learned by {', '.join([learner, *settings])}, with seed {record.seed}.")
    data = f", from data with hash {record.data_hash}" if record.data_hash else ""
    print_paragraph(f"Made with ifthen {record.version}{data}.")
    if record.set_aside:
        columns = (f"{word(name)} ({reason})" for name, reason in record.set_aside.items())
        print_paragraph(f"Set aside: {', '.join(columns)}.")

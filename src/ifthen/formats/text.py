"""Writing the text form, which holds all that prediction needs."""

import math
import re
import textwrap
from collections.abc import Iterator

from ifthen.formats.phrases import Phrases, default_word, label, number, percent, quoted, word
from ifthen.rules.conditions import Missing
from ifthen.rules.model import Block, Model, Rule
from ifthen.rules.schema import Column
from ifthen.rules.scoring import scored_class

WIDTH = 80
MEANINGS = {
    "first": "the first rule that fits decides; else applies when none does",
    "vote": "the rules that fit are averaged; else applies when none speaks",
    "add": "every rule that fits adds its points to the base",
}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first"}
# A list item, with any quoted text in it kept whole.
_ITEM = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^,;"])+[,;]?')
_WORD = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^\s"])+')


def to_text(model: Model) -> str:
    phrases = Phrases(model)
    lines = list(_header(model))
    for block in model.blocks:
        lines += _block(phrases, block)
    lines += textwrap.wrap(link_in_words(model), WIDTH, initial_indent="# ", subsequent_indent="# ")
    return "\n".join(lines)


def link_in_words(model: Model) -> str:
    """How a scorecard's totals become probabilities, or blocks' choices become labels."""
    if model.task == "anomaly":
        return "A row's total is its anomaly score, which raises the alarm from the cut-off up."
    if model.link == "logistic":
        return (
            "Each label has its own total, and is given from 0 up. Its probability is "
            "1 / (1 + exp(-total)), so a total of -2 gives 12%, 0 gives 50% and +2 gives 88%."
        )
    if model.link == "calibrated":
        return "Each block chooses a set. A label is given if it is chosen more often than {}."
    if model.chooses_sets and sum(len(block.labels) for block in model.blocks) > len(model.outputs):
        return "Each block chooses a set. A label is given if most blocks that offer it choose it."
    if model.chooses_sets and len(model.blocks) > 1:
        return "Each block chooses a set, and a row gets the labels of them all."
    if model.link != "softmax":
        return ""
    scored = scored_class(model)
    if scored is None:
        return (
            "Each class's probability is in proportion to exp(total): the highest total is the "
            "likeliest, and a lead of 1 makes a class 2.7 times as likely as another."
        )
    name = label(model.outputs[scored])
    return (
        f"The probability of class {name} is 1 / (1 + exp(-total)), so a total of -2 gives 12%, "
        "0 gives 50% and +2 gives 88%."
    )


def cutoff_in_words(model: Model, cutoff: float) -> str:
    if model.task == "anomaly":
        return f"a total of {number(cutoff)}"
    if model.link == "none":
        return f"a probability of {percent(cutoff)}"
    if model.link == "logistic" or len(model.outputs) == 2:
        return f"a probability of about {(1 + math.tanh(cutoff / 2)) * 50:.3g}%"
    return (
        f"a total within {number(-cutoff)} of the highest"
        if cutoff < 0
        else f"a lead of {number(cutoff)}"
    )


def rule_text(
    phrases: Phrases, block: Block, rule: Rule, outcome: str = "", width: int = WIDTH
) -> str:
    outcome = outcome or phrases.outcome(block, rule)
    if rule.weight != 1:
        outcome += f" weight {number(rule.weight)}"
    confidence = [f"confidence {phrases.confidence(block, rule)}"] if rule.confidence else []
    clauses = [f"{'and' if i else 'if'} {text}" for i, text in enumerate(phrases.conditions(rule))]
    conclusion = f"{'then' if clauses else default_word(block)} {outcome}"
    return wrap([*clauses, conclusion, *confidence], width)


def wrap(parts: list[str], width: int = WIDTH) -> str:
    """Fill lines, breaking between parts, and inside a long part between its items or words."""
    pieces = parts
    for pattern in (_ITEM, _WORD):
        pieces = [
            piece.strip()
            for part in pieces
            for piece in (pattern.findall(part) if len(part) > width - 2 else [part])
        ]
    lines = pieces[:1]
    for piece in pieces[1:]:
        if len(lines[-1]) + 1 + len(piece) <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"  {piece}")
    return "\n".join(lines)


def _header(model: Model) -> Iterator[str]:
    target = "" if model.target is None else f" {word(model.target)}"
    outputs = "" if model.gives_number else f": {', '.join(map(label, model.outputs))}"
    yield wrap([f"predict {model.task}{target}{outputs}"])
    if model.task == "action":
        yield "# An outcome is an action, then the payoff expected of it. The highest is taken."
    if model.link != "none":
        yield f"link {model.link}"
    for output, cutoff in zip(model.outputs, model.cutoffs, strict=False):
        if cutoff is not None:
            yield f"cut-off {label(output)}: {number(cutoff)}"
    evident = {test.column for test in model.tests() if not isinstance(test, Missing)}
    for column in model.tested_columns():
        spelling = list(_spelling(column))
        if spelling or column.name not in evident:
            yield wrap([", ".join([f"column {word(column.name)}: {column.kind}", *spelling])])


def _spelling(column: Column) -> Iterator[str]:
    if column.decimal:
        yield f"decimal {quoted(column.decimal)}"
    if column.date_order:
        yield DATE_ORDERS[column.date_order]
    if column.exact_case:
        yield "exact case"
    for code in column.missing:
        yield f"missing {quoted(code)}"


def _block(phrases: Phrases, block: Block) -> Iterator[str]:
    if block.sets:
        names = (phrases.name(block, at) for at in range(len(block.sets)))
        yield wrap([f"choose among {', '.join(names)}"])
    yield f"combine {block.combine}  # {MEANINGS[block.combine]}"
    in_order = (block.default, *block.rules) if block.combine == "add" else block.with_default
    for rule in in_order:
        yield rule_text(phrases, block, rule)

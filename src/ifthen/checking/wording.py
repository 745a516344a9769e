"""A check, in words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from ifthen.checking.findings import BlockCheck, Finding, RowCheck
from ifthen.formats.phrases import EPOCH, date, default_word, label, number, word
from ifthen.messages import count, listing, option
from ifthen.rules.conditions import tests_in
from ifthen.rules.model import Model

_MOST_SHOWN = 5
_VERDICTS = {True: "yes", False: "no", None: "not decided"}
_HEADINGS = {
    "contradictory": "Rules that no row can fit",
    "shadowed": "Rules that earlier rules shadow",
    "duplicate": "Duplicates",
    "conflict": "Conflicts",
}
_SETTLED = {"first": "the order decides", "vote": "the vote decides", "add": "points offset"}


def lines_of(model: Model, checks: Sequence[BlockCheck]) -> Iterator[str]:
    """Details are indented under their verdict."""
    for at, (block, check) in enumerate(zip(model.blocks, checks, strict=True), 1):
        if at > 1:
            yield ""
        title = f"Block {at}: " * (len(checks) > 1) + count(check.rules, "rule")
        yield f"{title}, combined by {check.combine}; {default_word(block)} is not counted."
        yield from _by_logic(model, check)
        if check.on_data:
            yield from _on_data(check.on_data)


def _by_logic(model: Model, check: BlockCheck) -> Iterator[str]:
    def of_kind(kind: str) -> list[Finding]:
        return [finding for finding in check.findings if finding.kind == kind]

    yield f"Mutually exclusive: {_VERDICTS[check.exclusive]}"
    yield from (f"  {_sentence(model, finding)}" for finding in of_kind("overlap"))
    yield f"Exhaustive: {_VERDICTS[check.exhaustive]}"
    yield from (f"  {_sentence(model, finding)}" for finding in of_kind("uncovered"))
    if model.record.tree and of_kind("uncovered"):
        yield "  Such rows belong to the tree's last leaf, which is written as else."
    for kind, heading in _HEADINGS.items():
        if kind == "shadowed" and check.combine != "first":
            continue
        found = of_kind(kind)
        amount = f"{len(found):,}" if found else "none found" if check.undecided else "none"
        if found and kind == "conflict":
            amount = f"{'over ' * check.more_conflicts}{amount}; {_SETTLED[check.combine]}"
        yield f"{heading}: {amount}"
        yield from (f"  {_sentence(model, finding)}" for finding in found[:_MOST_SHOWN])
        if rest := found[_MOST_SHOWN:]:
            later = f": {_rules([finding.rules[0] for finding in rest])}" * (kind != "conflict")
            yield f"  And {len(rest):,} more{later}."
    if check.undecided or None in (check.exclusive, check.exhaustive):
        about = f" for {_rules(check.undecided)}" * bool(check.undecided)
        yield f"Some questions are not decided{about}; {option('limit')} allows more steps."


def _sentence(model: Model, finding: Finding) -> str:
    if finding.kind == "uncovered":
        return f"No rule fits {_row(model, finding)}."
    own, *others = finding.rules
    if finding.kind == "contradictory":
        return f"Rule {own} contradicts itself."
    if finding.kind == "shadowed":
        return f"Every row of rule {own} is taken by {_rules(others)}."
    if finding.kind == "duplicate":
        return f"Rule {own} fits the same rows as {_rules(others)}."
    verb = "both fit" if finding.kind == "overlap" else "disagree on"
    return f"Rules {own} and {others[0]} {verb} {_row(model, finding)}."


def _rules(numbers: Sequence[int]) -> str:
    return f"{'rule' if len(numbers) == 1 else 'rules'} {listing(numbers, 20)}"


def _row(model: Model, finding: Finding) -> str:
    """Only the columns that the rules in question test."""
    every = model.rules
    rules = [every[at - 1] for at in finding.rules] or every
    tested = {test.column for rule in rules for test in tests_in(rule.conditions)}
    cells = [_cell(*cell) for cell in (finding.example or {}).items() if cell[0] in tested]
    return ", ".join(cells) or "any row"


def _cell(column: str, value: Any) -> str:
    if value is None:
        return f"{word(column)} is missing"
    if isinstance(value, datetime):
        return f"{word(column)} = {date((value - EPOCH).total_seconds())}"
    return f"{word(column)} = {number(value) if isinstance(value, float) else label(value)}"


def _on_data(found: RowCheck) -> Iterator[str]:
    yield f"On {count(found.rows, 'row')} of data:"
    several = _rows(found.overlapping, found.first_overlapping, "several rules")
    yield f"  Mutually exclusive: {several}"
    yield f"  Exhaustive: {_rows(found.uncovered, found.first_uncovered, 'no rule')}"
    yield f"  Acting on no row: {_rules(found.unused) if found.unused else 'none'}"


def _rows(n_rows: int, first: int | None, what: str) -> str:
    if first is None:
        return "yes"
    fit = "fits" if n_rows == 1 else "fit"
    return f"no; {count(n_rows, 'row')} {fit} {what}, first row {first + 1:,}"

"""Remarks on what would make good figures misleading. Each names the option that deals with it."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ifthen.data.overrides import missing_option
from ifthen.data.raw import as_text
from ifthen.messages import count, listing, option, remark
from ifthen.rules.table import Coded, Floats, Indices, Table, Values

_SAMPLE_ROWS = 50_000
# A column gives the target away if it removes all but this part of the confusion between classes.
_GIVEAWAY = 0.05
_MANY_REPEATS = 0.1


def remark_on_giveaways(table: Table, labels: Indices) -> None:
    rows = np.random.default_rng(0).permutation(table.n_rows)[:_SAMPLE_ROWS]
    labels = labels[rows]
    by_chance = 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()
    if by_chance * len(labels) < 10:
        return
    limit = _GIVEAWAY * by_chance
    found = [n for n, v in table.values.items() if _confusion(v[rows], labels, by_chance) <= limit]
    if found:
        subject = f"Column {found[0]!r}" if len(found) == 1 else f"Each of {listing(found)}"
        remark(
            f"{subject} alone all but gives the target away; if it is not known when the "
            f"prediction is made, leave it out with {option('ignore', found[0])}."
        )


def _confusion(values: Values, labels: Indices, by_chance: float) -> float:
    """How often rows that are neighbours in this column differ in class."""
    keys = values.codes if isinstance(values, Coded) else values
    order = np.argsort(keys, kind="stable")
    differ = np.diff(labels[order]) != 0
    if not isinstance(values, Coded):
        return float(max(differ.sum() - (labels.max() - labels.min()), 0) / len(labels))
    # Categories have no neighbours, so one that occurs once says nothing.
    alone = np.count_nonzero(np.bincount(values.codes + 1) == 1)
    return float((differ & (np.diff(keys[order]) == 0)).sum() + alone * by_chance) / len(labels)


def remark_on_gap_codes(table: Table) -> None:
    columns_by_code = defaultdict(list)
    for column in table.schema.columns:
        values = table.values[column.name]
        if column.kind == "number" and not isinstance(values, Coded):
            for code in _gap_codes(values[:: 1 + len(values) // _SAMPLE_ROWS]):
                columns_by_code[code].append(column.name)
    for code, names in columns_by_code.items():
        # A code such as 0 or 99 may well be a real value in other columns.
        is_safe = abs(code) > 99
        remedy = missing_option(as_text(code), None if is_safe else names[0])
        remedy += "" if is_safe or len(names) == 1 else ", and likewise for the others"
        remark(
            f"In {listing(names, 3)}, {as_text(code)} is common and far from the other values; "
            f"if it stands for a gap, give {remedy}."
        )


def _gap_codes(values: Floats) -> list[float]:
    distinct, uses = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) <= 10:
        return []
    codes = []
    for end, rest in ((0, slice(1, None)), (-1, slice(-2, None, -1))):
        code, others = float(distinct[end]), distinct[rest]
        if uses[end] >= max(3, 0.002 * len(values)) and code.is_integer():
            spread = np.ptp(np.percentile(np.repeat(others, uses[rest]), [25, 75]))
            is_apart = abs(code - others[0]) > max(spread, 2 * abs(others[0] - others[1]))
            is_customary = code <= 0 or re.fullmatch(r"9+[789]", as_text(code))
            if (is_apart and is_customary) or code < 0 <= others.min():
                codes.append(code)
    return codes


def repeat_groups(table: Table) -> Indices:
    """A number for each row, shared by rows with the same inputs."""
    return np.asarray(pd.factorize(_row_hashes(table))[0])


def remark_on_repeats(table: Table) -> None:
    n_distinct = int(repeat_groups(table).max()) + 1
    # Rows that a column set aside may tell apart are less likely to be copies.
    many = _MANY_REPEATS * table.n_rows * (2 if table.set_aside else 1)
    # Few columns with few values repeat by chance, as they still do once shuffled apart.
    if len(pd.unique(_row_hashes(table, apart=True))) - n_distinct >= many:
        remark(
            f"{count(table.n_rows - n_distinct, 'row')} of {table.n_rows:,} repeat other rows, "
            f"which can flatter the estimate; {option('group_repeats', True)} keeps them together."
        )


def _row_hashes(table: Table, apart: bool = False) -> Indices:
    hashes, random = np.zeros(table.n_rows, np.uint64), np.random.default_rng(0)
    for values in table.values.values():
        cells = pd.util.hash_array(values.codes if isinstance(values, Coded) else values)
        hashes = hashes * np.uint64(1_000_003) + (random.permutation(cells) if apart else cells)
    return hashes

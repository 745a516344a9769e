"""Remarks on what would make good figures misleading. Each names the option that deals with it."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ifthen.data.labels import Labels
from ifthen.data.overrides import missing_option
from ifthen.data.raw import as_text
from ifthen.data.target import Numbers, Target
from ifthen.messages import count, listing, option, remark
from ifthen.rules.table import Coded, Floats, Indices, Table, Values

_SAMPLE_ROWS = 50_000
_LABEL_CELLS = 3_000_000
# A column gives the target away if it removes all but this part of the confusion about it.
_GIVEAWAY = 0.05
_MANY_REPEATS = 0.1


def remark_on_data(table: Table, target: Target | Numbers | Labels) -> None:
    kinds = {column.name: column.kind for column in table.schema.columns}
    numbers = {name: values for name, values in table.values.items() if kinds[name] == "number"}
    if isinstance(target, Numbers) and target.task == "number":
        numbers = {target.name or "": target.values, **numbers}
    remark_on_gap_codes(numbers)
    if target.task == "anomaly":
        return
    rows = np.random.default_rng(0).permutation(table.n_rows)[:_SAMPLE_ROWS]
    if isinstance(target, Labels):
        _remark_on_giveaways(_label_giveaways(table.take(rows), target.take(rows)), "a label")
    else:
        _remark_on_giveaways(_giveaways(table.take(rows), target.take(rows)), "the target")


def _giveaways(table: Table, target: Target | Numbers) -> list[str]:
    # With so few rows out of the ordinary, some column fits them by luck.
    if _chance_of_differing(target) * table.n_rows < 10:
        return []
    if isinstance(target, Numbers):
        # By rank, so that a few extremes do not decide.
        target = Numbers(target.name, np.asarray(pd.Series(target.values).rank()))
    return [name for name, v in table.values.items() if _confusion(v, target) <= _GIVEAWAY]


def _label_giveaways(table: Table, labels: Labels) -> list[str]:
    """On large tables, only the most evenly spread labels are tried."""
    balance = np.abs(labels.truth.mean(axis=0) - 0.5)
    n_tried = max(_LABEL_CELLS // (table.n_rows * len(table.values)), 2)
    columns = labels.truth.T[np.argsort(balance, kind="stable")[:n_tried]].astype(np.intp)
    found = (name for own in columns for name in _giveaways(table, Target(None, (0, 1), own)))
    return list(dict.fromkeys(found))


def _remark_on_giveaways(found: list[str], what: str) -> None:
    if found:
        subject = f"Column {found[0]!r}" if len(found) == 1 else f"Each of {listing(found)}"
        remark(
            f"{subject} alone all but gives {what} away; if it is not known when the "
            f"prediction is made, leave it out with {option('ignore', found[0])}."
        )


def _chance_of_differing(target: Target | Numbers) -> float:
    sizes = np.unique_counts(target.values)[1] if isinstance(target, Numbers) else target.counts()
    return float(1 - ((sizes / len(target)) ** 2).sum())


def _confusion(values: Values, target: Target | Numbers) -> float:
    """How much rows that are neighbours in this column differ in the target; 1 by chance."""
    keys = values.codes if isinstance(values, Coded) else values
    order = np.argsort(keys, kind="stable")
    if isinstance(target, Numbers):
        differ, by_chance = np.diff(target.values[order]) ** 2, 2 * float(target.values.var())
        unavoidable = 0
    else:
        differ, by_chance = np.diff(target.codes[order]) != 0, _chance_of_differing(target)
        unavoidable = int(np.ptp(target.codes))
    if not isinstance(values, Coded):
        return float(max(differ.sum() - unavoidable, 0) / by_chance / len(target))
    # Categories have no neighbours, so one that occurs once says nothing.
    alone = np.count_nonzero(np.bincount(values.codes + 1) == 1)
    return float(differ[np.diff(keys[order]) == 0].sum() / by_chance + alone) / len(target)


def remark_on_gap_codes(numbers: Mapping[str, Values]) -> None:
    columns_by_code = defaultdict(list)
    for name, values in numbers.items():
        if not isinstance(values, Coded):
            for code in _gap_codes(values[:: 1 + len(values) // _SAMPLE_ROWS]):
                columns_by_code[code].append(name)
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

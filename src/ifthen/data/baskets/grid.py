"""Telling rows that list items from the rows of a table.

In a table a value keeps to its column. In lists it wanders, and the blanks come last.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from ifthen.data.baskets.names import are_numbered, basket_names, item_names
from ifthen.data.baskets.padding import padding_in
from ifthen.data.baskets.reading import Reading
from ifthen.data.files.header import is_figure
from ifthen.data.labels.separating import FIRM
from ifthen.data.overrides import find_names
from ifthen.messages import IfthenError, listing, option, remark
from ifthen.rules.schema import category_key

SAMPLE_ROWS, SAMPLE_CELLS = 1000, 30_000
_FEW_ROWS = 8
MARKS = re.compile(f"[{''.join(FIRM)}]")


class Grid:
    """The first rows, each without the blanks that end it."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        keys = {cell: category_key(cell) for cell in set(chain.from_iterable(rows))}
        self.padding = padding_in(rows, keys)
        keys |= dict.fromkeys(self.padding, "")
        self.rows = [_trimmed([keys[cell] for cell in row]) for row in rows]
        self.uses = Counter(cell for row in self.rows for cell in set(row) if cell)
        # Where most cells recur, one that does not stands out.
        self.is_repetitive = _share([self.uses[c] > 1 for r in self.rows for c in r if c]) > 0.6

    def is_novel(self, at: int) -> bool:
        """Whether no cell of this row occurs in a different one."""
        copies = self.rows.count(self.rows[at])
        return all(self.uses[cell] <= copies for cell in self.rows[at])

    def is_header(self, at: int) -> bool:
        row = [cell for cell in self.rows[at] if cell]
        if not any(map(is_figure, row)) and (item_names(row) or basket_names(row[:1])):
            return self.is_novel(at)
        if self._heads_its_items(at):
            return True
        spans = len(self.rows[at]) >= max(map(len, self.rows))
        if len(row) > 2 and are_numbered(row) and spans:
            # pandas calls columns 0, 1, 2, and items may be called I1, I2, I3.
            return self.is_novel(at) or (row[0] == "0" and not self._has_numbers(at + 1))
        return False

    def may_be_header(self, at: int) -> bool:
        row = self.rows[at]
        spans = len(row) >= max(map(len, self.rows))
        is_rare = self.rows.count(row) <= 1 + len(self.rows) // 20
        return spans and is_rare and self.is_novel(at) and not any(map(is_figure, row))

    def shares_a_part(self, at: int) -> bool:
        """Whether the last cell is like `a; b`, with a part that a later row's has too."""
        own, *later = (
            set(map(str.strip, MARKS.split(r[-1]))) if r else set() for r in self.rows[at:]
        )
        return any(own & parts and own != parts for parts in later)

    def _heads_its_items(self, at: int) -> bool:
        """Whether each cell below is blank or repeats this row's, but for the first column."""
        names, below = self.rows[at], self.rows[at + 1 :]
        if not all(names[1:]) or len(set(names)) < len(names) or not any("" in r for r in below):
            return False
        places = set(enumerate(names))
        return all(pair in places for row in below for pair in enumerate(row) if all(pair))

    def _has_numbers(self, start: int) -> bool:
        return all(is_figure(row[-1]) for row in self.rows[start:] if row)


def left_out(names: Sequence[str], rows: Sequence[Sequence[str]], reading: Reading) -> list[int]:
    """The positions of the columns that hold no items."""
    said = reading.ignored(names) | find_names(reading.basket_columns, names)
    settled = said | reading.kept(names)
    lead = max(_n_leading(rows), len(basket_names(names[:1])))
    if guessed := [name for name in names[:lead] if name not in settled]:
        remark(
            f"Took column {listing(guessed)} to name the baskets; "
            f"{option('keep', guessed[0])} reads items from it."
        )
    return [at for at, name in enumerate(names) if name in said or name in guessed]


def _n_leading(rows: Sequence[Sequence[str]]) -> int:
    """How many columns stand before the items, with the basket's number, date or the like."""
    n = 0
    while len(rows) > 1 and all(len(row) > n for row in rows) and _leads(rows, n):
        n += 1
    return n


def _leads(rows: Sequence[Sequence[str]], at: int) -> bool:
    own, later = [row[at] for row in rows], [cell for row in rows for cell in row[at + 1 :] if cell]
    figures = _share(list(map(is_figure, own))), _share(list(map(is_figure, set(later))))
    if not later or (figures[0] > 0.9 and figures[1] < 0.5):
        return bool(later)
    if len(set(own)) < 0.9 * len(own) or len(set(later)) == len(later):
        return False
    if len(own) < _FEW_ROWS:
        return are_numbered(["", *own]) and set(own).isdisjoint(later) and figures[1] < 0.5
    if all(cell.isdecimal() for cell in own) and {int(b) - int(a) for a, b in pairwise(own)} == {1}:
        return True
    return set(own).isdisjoint(later) and len(set(later)) < 0.8 * len(later)


def are_lists(rows: Sequence[Sequence[str]], has_names: bool, is_padded: bool) -> bool:
    """`has_names` if each column has a name of its own; `is_padded` if blanks fill short rows."""
    lead = _n_leading(rows)
    rows = [row[lead:] for row in rows]
    cells = [[cell for cell in row if cell] for row in rows]
    distinct = set(chain.from_iterable(cells))
    lengths = Counter(map(len, rows))
    is_ragged = max(lengths.values(), default=0) < 0.95 * len(rows)
    has_holes = _share(["" in row for row in rows]) > 0.25
    has_repeats = _share([len(set(row)) < len(row) for row in cells]) > 0.3
    wanders = wander(rows)
    are_plain_lists = is_ragged and wanders and not has_holes and not has_repeats
    if _share([is_figure(cell) and not cell.isdecimal() for cell in distinct]) > 0.2:
        # Codes such as 401.9 look like measurements, which seldom make such uneven rows.
        is_uneven = max(lengths.values()) < 0.8 * len(rows) and (len(lengths) > 2 or not is_padded)
        return are_plain_lists and is_uneven and not has_names and _codes_recur(cells)
    if has_names:
        return are_plain_lists
    if has_holes:
        # Each item may have a column to itself.
        return not has_repeats and (wanders or len(distinct) <= max(map(len, rows)))
    if is_ragged and (len(lengths) > 2 or not is_padded):
        return True
    if all(map(str.isdecimal, distinct)):
        return _are_item_numbers(cells, wanders)
    return wanders and not has_repeats


def _codes_recur(rows: Sequence[Sequence[str]]) -> bool:
    uses = Counter(cell for row in rows for cell in row if is_figure(cell))
    return 2 * sum(n for n in uses.values() if n > 1) > uses.total()


def _are_item_numbers(rows: Sequence[Sequence[str]], wanders: bool) -> bool:
    if all(int(a) < int(b) for row in rows for a, b in pairwise(row)):
        return True
    if wanders and _share([len(set(row)) < len(row) for row in rows]) < 0.005:
        raise IfthenError(
            f"These whole numbers may be each basket's items ({option('layout', 'lists')}) or "
            f"measurements ({option('layout', 'table')}); say which."
        )
    return False


def wander(rows: Sequence[Sequence[str]]) -> bool:
    """Whether most cells whose value recurs have it in several columns."""
    places = defaultdict(list)
    for row in rows:
        for place, cell in enumerate(row):
            places[cell].append(place)
    recurring = [own for cell, own in places.items() if cell and len(own) > 1]
    wandering = sum(len(own) for own in recurring if len(set(own)) > 1)
    return 2 * wandering > sum(map(len, recurring))


def _trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def _share(truths: Sequence[bool]) -> float:
    return sum(truths) / max(len(truths), 1)

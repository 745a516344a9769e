"""Judge from the first rows where a table starts, and whether it starts with names."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from ifthen.data.files.layout import Layout
from ifthen.data.files.rows import Rows
from ifthen.messages import name_key

# Only evidence about the layout: the cells themselves are handed on as written.
GAP = r"[-?.*]+|n/?a|nan|null|none|missing|unknown|#[a-z/0]+[!?]?"
_GAP = re.compile(GAP, re.IGNORECASE)
# Numbers, amounts, dates and times.
_FIGURE = re.compile(
    r"['(]?[-+\u2212]?[$€£¥]? ?[-.,]?\d[-\d.,:/+'\sTZ]*([eE][-+]?\d+)?[%$€£)']?|[-+]?[iI]nf(inity)?"
)
_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 50_000


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return bool(cell) and not is_figure(cell) and not _GAP.fullmatch(cell)


def filled(row: list[str]) -> int:
    return len(row) - row.count("")


class Sample:
    """The first rows that are not blank, and what they say about the table's columns."""

    def __init__(self, rows: Rows) -> None:
        first = np.flatnonzero(rows.filled)[:_SAMPLE_ROWS]
        affordable = int((np.cumsum(rows.widths[first]) <= _SAMPLE_CELLS).sum())
        self.indices: list[int] = first[: max(affordable, 20)].tolist()
        self.rows = [rows.row(index) for index in self.indices]
        # The second fullest row, since the fullest may be a faulty one.
        counts = sorted(map(filled, self.rows))
        self.breadth = counts[-2] if len(counts) > 2 else counts[-1]
        self.values: dict[int, Counter[str]] = {}
        wide = [row for row in self.rows if self.is_wide(row)]
        self.width = Counter(map(len, reversed(wide))).most_common(1)[0][0]
        for row in wide[1:] or wide:
            for position, cell in enumerate(row):
                if cell:
                    self.values.setdefault(position, Counter())[cell] += 1
        self.numeric = {at for at, values in self.values.items() if _mostly_figures(values)}

    def is_wide(self, row: list[str]) -> bool:
        # An index column often has no name.
        lacks_only_first = len(row) == self.breadth and all(row[1:])
        return filled(row) > self.breadth / 2 or lacks_only_first

    def figures(self, row: list[str]) -> list[str]:
        """The figures that stand in columns of figures."""
        return [cell for at, cell in enumerate(row) if at in self.numeric and is_figure(cell)]

    def misfits(self, row: list[str]) -> list[str]:
        """The words that stand in columns of figures."""
        return [cell for at, cell in enumerate(row) if at in self.numeric and is_word(cell)]

    def has_common_word(self, row: list[str]) -> bool:
        return any(
            self.values.get(at, Counter())[cell] > 1 and is_word(cell)
            for at, cell in enumerate(row)
        )

    def is_doubtful_header(self, row: list[str], layout: Layout) -> bool:
        if expected_hits(row, layout):
            return False
        return bool(self.figures(row)) or (self.has_common_word(row) and self.rows.count(row) == 1)

    def is_data(self, row: list[str]) -> bool:
        return len(self.figures(row)) > len(self.misfits(row))


def _mostly_figures(values: Counter[str]) -> bool:
    figures = sum(times for cell, times in values.items() if is_figure(cell))
    return figures > 0 and figures >= sum(times for cell, times in values.items() if is_word(cell))


def expected_hits(row: list[str], layout: Layout) -> int:
    if not layout.expected:
        return 0
    return len({name_key(name) for name in layout.expected} & {name_key(cell) for cell in row})


def find_start(sample: Sample, layout: Layout) -> tuple[int, bool]:
    """Which of the sample's rows begins the table, and whether that row is a header."""
    rows = sample.rows if layout.skip is None else sample.rows[:1]
    if layout.header is not False:
        header = _by_expected(sample, rows, layout)
        header = _by_contrast(sample, rows) if header is None else header
        if header is not None:
            return header, True
    starts = (at for at, row in enumerate(rows) if sample.is_wide(row) or sample.is_data(row))
    start = next(starts, 0)
    if layout.header is not None:
        return start, layout.header
    return start, not sample.numeric or _has_numbered_names(sample, start)


def _by_expected(sample: Sample, rows: list[list[str]], layout: Layout) -> int | None:
    """The row that names most of the wanted columns."""
    best, most = None, 0
    for at, row in enumerate(rows[:50]):
        hits = expected_hits(row, layout) if sample.is_wide(row) else 0
        # One hit further down may be a value that happens to be spelt like a name.
        unlike_data = not sample.is_data(row) and not sample.has_common_word(row)
        if hits > most and (at == 0 or hits > 1 or unlike_data):
            best, most = at, hits
    return best


def _by_contrast(sample: Sample, rows: list[list[str]]) -> int | None:
    """The fullest row with words over the figures, above the first full row of data."""
    candidates = []
    for at, row in enumerate(rows):
        if not sample.is_wide(row):
            continue
        if sample.misfits(row) and not sample.is_data(row):
            candidates.append(at)
        # Details of an export, such as "Rows, 120", are not yet data.
        elif sample.is_data(row) and (filled(row) > 2 or sample.breadth <= 2):
            break

    def rank(at: int) -> tuple[bool, int, int]:
        row = rows[at]
        return not sample.has_common_word(row), -abs(len(row) - sample.width), len(set(row) - {""})

    return max(candidates, key=rank, default=None)


def _has_numbered_names(sample: Sample, start: int) -> bool:
    """Whether a row that looks like data names its columns by years or by 0, 1, 2 and so on."""
    row, *below = sample.rows[start : start + 2]
    if sample.has_common_word(row):
        return False
    if not sample.figures(row):
        return all(map(is_word, filter(None, row)))
    return _is_series(sample.figures(row)) and any(
        not _is_series(sample.figures(other)) for other in below
    )


def _is_series(figures: list[str]) -> bool:
    if len(figures) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in figures):
        return False
    numbers = [int(cell) for cell in figures]
    steps = {after - before for before, after in pairwise(numbers)}
    years = min(steps) > 0 and numbers[0] >= 1900 and numbers[-1] <= 2100
    return years or (steps == {1} and (numbers[:3] == [0, 1, 2] or numbers[:4] == [1, 2, 3, 4]))

"""Words such as `NA` and `0` that fill out short lists."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from ifthen.data.files.header import is_figure
from ifthen.data.readings import GAP_MARKERS
from ifthen.messages import listing, option, remark

Rows = Sequence[Sequence[str]]


def padding_in(rows: Rows, keys: Mapping[str, str]) -> list[str]:
    """No item follows them, and they leave few rows short. `keys` are the cells' plain forms."""
    marks = {cell for cell, key in keys.items() if key and (key in GAP_MARKERS or key == "0")}
    # The first cell may number the basket.
    pairs = [p for row in rows for p in pairwise(row[1:]) if p[0] in marks] if marks else []
    followed = {first for first, second in pairs if keys[second] and second not in marks}
    marks = marks - followed & {row[-1] for row in rows if len(row) > 1}
    if not marks:
        return []
    width = max(map(len, rows))
    if sum(len(row) < width or not row[-1] for row in rows) > 0.2 * len(rows):
        marks = {first for first, second in pairs if first == second} & marks
    return sorted(mark for mark in marks if keys[mark] != "0" or _is_no_amount(mark, rows[1:]))


def _is_no_amount(zero: str, rows: Rows) -> bool:
    """Whether it stands among words, or ends lists of several lengths that repeat no number."""
    lists = [[cell for cell in row if cell != zero] for row in rows]
    if any(len(set(own)) < len(own) for own in lists):
        return False
    lengths = set(map(len, lists))
    shortest = max(min(lengths, default=0), 1)
    return len(lengths) > 2 or not any(is_figure(cell) for own in lists for cell in own[shortest:])


def dropped_padding(padding: Sequence[str], exact: bool) -> Sequence[str]:
    if exact or not padding:
        return ()
    remark(f"Took {listing(padding)} as padding; {option('exact', True)} makes it an item.")
    return padding

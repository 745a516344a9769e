"""Which rows meet which conditions."""

from collections.abc import Iterable, Iterator, Sequence
from operator import eq

import numpy as np
from numpy.typing import NDArray

from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.model import Rule
from ifthen.rules.schema import category_key
from ifthen.rules.table import Coded, Floats, Indices, Mask, Table, Values, gaps

# Few enough rows to stay in the processor's cache while every rule is tried on them.
CHUNK_ROWS = 32_768
# The most conditions whose rows a chunk remembers, at 4 KB each.
_MOST_REMEMBERED = 4096

Packed = NDArray[np.uint8]


class Chunk:
    """A run of a table's rows. Long lists repeat conditions, so their rows are kept, as bits."""

    def __init__(self, table: Table, rows: slice, categories: "_Categories") -> None:
        self.rows = rows
        self.n_rows: int = rows.stop - rows.start
        self._table = table
        self._categories = categories
        self._values: dict[str, Values] = {}
        self._packed: dict[Condition, Packed] = {}
        self._every_row = np.full(-(-self.n_rows // 8), 255, np.uint8)

    def fits(self, rule: Rule) -> Mask:
        return self._unpacked(next(self._each_fit([rule])))

    def first_fit(self, rules: Sequence[Rule]) -> Indices:
        """For each row, the position of the first rule that fits, or `len(rules)`."""
        if self.n_rows == 1:
            # A lone row can stop at the first condition that fails, and the first rule that fits.
            fitting = (
                at for at, rule in enumerate(rules) if all(map(self._meets, rule.conditions))
            )
            return np.array([next(fitting, len(rules))])
        # Each row counts the rules that it passes by, in binary: digit d flips at every 2 ** d.
        digits = list(np.zeros((len(rules).bit_length(), len(self._every_row)), np.uint8))
        undecided = self._every_row.copy()
        for number, fits in enumerate(self._each_fit(rules), 1):
            undecided &= ~fits
            for digit in digits[: (number & -number).bit_length()]:
                digit ^= undecided
        position = np.zeros(self.n_rows, np.min_scalar_type(len(rules)))
        for digit in reversed(digits):
            position += position + self._unpacked(digit).view(np.uint8)
        return position

    def _each_fit(self, rules: Sequence[Rule]) -> Iterator[Packed]:
        """A tree's rules begin as the rule before them does, and that part is not done again."""
        previous: tuple[Condition, ...] = ()
        prefixes = [self._every_row]
        for rule in rules:
            shared = [*map(eq, rule.conditions, previous), False].index(False)
            del prefixes[shared + 1 :]
            for condition in rule.conditions[shared:]:
                prefixes.append(prefixes[-1] & self._packed_rows(condition))
            previous = rule.conditions
            yield prefixes[-1]

    def _packed_rows(self, condition: Condition) -> Packed:
        packed = self._packed.get(condition)
        if packed is None:
            if len(self._packed) == _MOST_REMEMBERED:
                self._packed.clear()
            packed = self._packed[condition] = np.packbits(self._meets(condition))
        return packed

    def _unpacked(self, packed: Packed) -> Mask:
        return np.unpackbits(packed, count=self.n_rows).view(np.bool_)

    def _meets(self, condition: Condition) -> Mask:
        if isinstance(condition, AtLeast):
            met = np.zeros(self.n_rows, np.min_scalar_type(len(condition.tests)))
            for test in condition.tests:
                met += self._meets(test)
            return met >= condition.least
        values = self._column(condition.column)
        if isinstance(condition, Missing):
            return ~gaps(values) if condition.negated else gaps(values)
        if isinstance(condition, Category):
            assert isinstance(values, Coded)
            return self._categories.meets(condition, values)
        assert not isinstance(values, Coded)
        return _within(condition, values)

    def _column(self, name: str) -> Values:
        if name not in self._values:
            values = self._table.values[name][self.rows]
            is_coded = isinstance(values, Coded)
            self._values[name] = values if is_coded else np.ascontiguousarray(values)
        return self._values[name]


def chunks(table: Table) -> Iterator[Chunk]:
    categories = _Categories(table)
    for start in range(0, table.n_rows, CHUNK_ROWS):
        yield Chunk(table, slice(start, min(start + CHUNK_ROWS, table.n_rows)), categories)


def meeting(table: Table, conditions: Iterable[Condition]) -> Mask:
    """The rows of a whole table that meet all of the conditions."""
    rule = Rule(tuple(conditions), ())
    return np.concatenate([np.zeros(0, np.bool_), *(chunk.fits(rule) for chunk in chunks(table))])


def _within(interval: Interval, values: Floats) -> Mask:
    above = np.greater_equal if interval.low_closed else np.greater
    below = np.less_equal if interval.high_closed else np.less
    ends = [(above, interval.low), (below, interval.high)]
    within, *other = (compare(values, end) for compare, end in ends if end is not None)
    if other:
        within &= other[0]
    return within | np.isnan(values) if interval.or_missing else within


class _Categories:
    """Turns the categories that tests name into one table's codes, once for all its chunks."""

    def __init__(self, table: Table) -> None:
        self._columns = table.schema.by_name()
        self._codes: dict[str, dict[str, int]] = {}
        self._accepted: dict[Category, Mask | int] = {}

    def meets(self, test: Category, values: Coded) -> Mask:
        if test not in self._accepted:
            self._accepted[test] = self._accepted_codes(test, values.values)
        accepted = self._accepted[test]
        return values.codes == accepted if isinstance(accepted, int) else accepted[values.codes]

    def _accepted_codes(self, test: Category, values: tuple[str, ...]) -> Mask | int:
        """The only code that passes, or a mask over the codes whose last entry is for gaps."""
        exact = self._columns[test.column].exact_case
        if test.column not in self._codes:
            self._codes[test.column] = {category_key(v, exact): i for i, v in enumerate(values)}
        codes = self._codes[test.column]
        keys = (category_key(value, exact) for value in test.values)
        listed = [codes[key] for key in keys if key in codes]
        if len(listed) == 1 and not test.negated and not test.or_missing:
            return listed[0]
        accepted = np.full(len(values) + 1, test.negated)
        accepted[listed] = not test.negated
        accepted[-1] = test.or_missing
        return accepted

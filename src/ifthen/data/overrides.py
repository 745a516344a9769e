"""What a user says about columns, in place of our guesses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from ifthen import messages
from ifthen.data.raw import as_text
from ifthen.messages import IfthenError, find_name, option
from ifthen.rules.schema import DateOrder, DecimalMark

Names = str | Iterable[str]
Codes = str | float | Iterable[str | float]


@dataclass(frozen=True)
class Overrides:
    categorical: frozenset[str] = frozenset()
    numeric: frozenset[str] = frozenset()
    # Gap codes by column; those under None hold for every column.
    missing: Mapping[str | None, tuple[str, ...]] = field(default_factory=dict)
    decimal: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("decimal", DecimalMark), ("date_order", DateOrder)):
            given, (first, second) = getattr(self, name), get_args(choices)
            if given not in (None, first, second):
                raise IfthenError(f"{option(name, given)} must be {first!r} or {second!r}.")
        for name in sorted(self.categorical & self.numeric):
            raise IfthenError(f"Column {name!r} cannot be both categorical and numeric.")

    def gap_codes(self, name: str) -> tuple[str, ...]:
        return (*self.missing.get(None, ()), *self.missing.get(name, ()))


def resolve_overrides(
    names: Sequence[str],
    categorical: Names = (),
    numeric: Names = (),
    missing: Codes | Mapping[str, Codes] | Mapping[str | None, Codes] = (),
    decimal: str | None = None,
    date_order: str | None = None,
) -> Overrides:
    by_column = missing.items() if isinstance(missing, Mapping) else [(None, missing)]
    codes = {name and find_name(name, names): _codes(given) for name, given in by_column}
    chosen = find_names(categorical, names), find_names(numeric, names)
    return Overrides(*chosen, codes, decimal, date_order)


def find_names(wanted: Names, names: Sequence[str]) -> frozenset[str]:
    every = [wanted] if isinstance(wanted, str) else wanted
    return frozenset(find_name(str(name), names) for name in every)


def missing_option(code: str, name: str | None) -> str:
    """How to declare a gap code for one column, or for all."""
    if name is None:
        return option("missing", code)
    return option("missing", f"{name}={code}" if messages.name_flags else {name: code})


def _codes(given: Codes) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (as_text(given),)
    return tuple(map(as_text, given))

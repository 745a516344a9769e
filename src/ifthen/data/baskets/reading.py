"""What a user says about how to take the baskets."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ifthen.data.overrides import Codes, Names, Overrides, find_names, resolve_overrides
from ifthen.messages import IfthenError, option

LAYOUTS = ("lists", "long", "matrix", "table")


@dataclass(frozen=True)
class Reading:
    """None means "work it out". The fields are described at `ifthen.read_baskets`."""

    layout: str | None = None
    basket: Hashable | Sequence[Hashable] = None
    item: Hashable = None
    exact: bool = False
    ignore: Names = ()
    keep: Names = ()
    categorical: Names = ()
    numeric: Names = ()
    missing: Codes | Mapping[Any, Codes] = ()
    decimal: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            choices = ", ".join(LAYOUTS)
            raise IfthenError(f"{option('layout', self.layout)} must be one of {choices}.")
        if self.layout in ("matrix", "table") and self.names_columns:
            raise IfthenError(
                f"With {option('layout', self.layout)} each row is a basket, so leave out "
                f"{option('basket')} and {option('item')}."
            )

    @property
    def names_columns(self) -> bool:
        return self.basket is not None or self.item is not None

    @property
    def basket_columns(self) -> list[Any]:
        if isinstance(self.basket, list | tuple):
            return list(self.basket)
        return [] if self.basket is None else [self.basket]

    def overrides(self, names: Sequence[str]) -> Overrides:
        spelling = self.decimal, self.date_order
        return resolve_overrides(names, self.categorical, self.numeric, self.missing, *spelling)

    def ignored(self, names: Sequence[str]) -> frozenset[str]:
        return find_names(self.ignore, names)

    def kept(self, names: Sequence[str]) -> frozenset[str]:
        return find_names(self.keep, names)

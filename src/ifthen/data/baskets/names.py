"""Items that are written as text, and what people call the columns that hold them."""

import re
from collections.abc import Hashable, Sequence
from string import digits

from ifthen.data.categories import case_twins, tidy
from ifthen.messages import listing, option, remark
from ifthen.rules.table import Coded, Indices

_ID = "(id|no|nr|num|number|code|key|ref)?"
# Each list has the surest names first. They are matched against a name's letters alone.
_BASKETS = [
    f"(basket|transaction|trans|txn|tx|order|invoice|receipt|cart|bill|bon|sale|purchase){_ID}|tid",
    f"(ticket|session|visit|trip){_ID}",
    f"(member|customer|cust|client|user|shopper){_ID}",
]
_ITEM = "(item|product|prod|article|artikel|produkt|good|sku)s?"
_ITEMS = [
    f"{_ITEM}(name|description|desc|title|list|bought|purchased)?",
    "description",
    _ITEM + _ID,
]
_ITEMS += ["stockcode|upc|ean|barcode"]
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def basket_names(names: Sequence[str]) -> list[str]:
    return _called(_BASKETS, names)


def order_names(names: Sequence[str]) -> list[str]:
    """Those that stand for one basket, whereas a customer may have many."""
    return _called(_BASKETS[:2], names)


def item_names(names: Sequence[str]) -> list[str]:
    return _called(_ITEMS, names)


def _called(patterns: list[str], names: Sequence[str]) -> list[str]:
    letters = {name: re.sub(r"[\W_]", "", name.casefold()) for name in names}
    found = (n for pattern in patterns for n in names if re.fullmatch(pattern, letters[n]))
    return list(dict.fromkeys(found))


def are_numbered(names: Sequence[str]) -> bool:
    """Whether these end like `item 1`, `item 2`, `item 3`."""
    parts = [re.fullmatch(r"(\D*)(\d{1,6})", name) for name in names[1:] or [""]]
    found = [(part[1], int(part[2]) - at) for at, part in enumerate(parts) if part]
    return len(found) == len(parts) and len(set(found)) == 1 and found[0][1] <= 2


def are_item_slots(names: Sequence[str]) -> bool:
    """Whether these end like `item 1`, `item 2`, and so can hold nothing but items."""
    return len(names) > 2 and are_numbered(names) and bool(item_names([names[-1].rstrip(digits)]))


def spelt(coded: Coded, exact: bool, missing: Sequence[str]) -> tuple[list[Hashable], Indices]:
    """One item for all its spellings. If every item is a whole number, they are ints."""
    if not missing and _are_whole(coded.values):
        return list(map(int, coded.values)), coded.codes
    tidied = tidy(coded, exact, missing)
    if not exact and len(tidied.values) < len(coded.values) and (twins := case_twins(coded.values)):
        remark(
            f"Items spelt like {listing(twins)} count as one; "
            f"{option('exact', True)} keeps them apart."
        )
    values = tidied.values
    return list(map(int, values) if _are_whole(values) else values), tidied.codes


def _are_whole(values: Sequence[str]) -> bool:
    return all(map(_WHOLE_NUMBER.fullmatch, values))


def is_fraction(cell: str) -> bool:
    """Measurements are no items."""
    return re.fullmatch(r"\W*\d*[.,]\d+([eE][-+]?\d+)?\W*", cell) is not None

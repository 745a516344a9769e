"""The options that choose a cut-off."""

import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Annotated, Any

from ifthen.cli.options import optional
from ifthen.messages import IfthenError, option

Precision = Annotated[
    str | None, optional("SHARE", "Of two classes, flag as many as this precision allows.")
]
Recall = Annotated[str | None, optional("SHARE", "Of two classes, find this much of one.")]
Cost = Annotated[
    str | None, optional("ALARM:MISS", "Of two classes, lose least at these costs, such as 1:10.")
]


def goal_keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that were given, as `ifthen.learn` takes them."""
    readers = {"precision": _share, "recall": _share, "cost": _costs}
    given = (name for name in readers if options[name] is not None)
    return {name: readers[name](name, options[name]) for name in given}


def _share(name: str, text: str) -> float:
    with suppress(ArithmeticError):
        share = Decimal(text.strip().removesuffix("%").replace(",", ".")).scaleb(-2 * ("%" in text))
        if 0 < share <= 1:
            return float(share)
    raise IfthenError(f"{option(name, text)} should be a share such as 0.8 or 80%.")


def _costs(name: str, text: str) -> tuple[float, float]:
    with suppress(ValueError):
        alarm, miss = map(float, re.split("[:,]", text))
        return alarm, miss
    raise IfthenError(
        f"{option(name, text)} should be the costs of a false alarm and of a miss, such as 1:10."
    )

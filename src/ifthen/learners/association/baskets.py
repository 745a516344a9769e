"""Whatever users give, as baskets."""

from typing import Any

from ifthen.data.baskets.lists import listed
from ifthen.data.baskets.stored import Baskets


def baskets_of(data: Any) -> Baskets:
    return data if isinstance(data, Baskets) else listed(data)

"""Figures, rounded for reading."""

import math


def rows(weight: float) -> str:
    return f"{weight:,.1f}".removesuffix(".0")


def share(part: float | None) -> str:
    """Never rounded to all or to none, since those are claims of their own."""
    if part is None:
        return "-"
    if 0 < part < 0.0005 or 0.9995 <= part < 1:
        return "<0.1%" if part < 0.5 else ">99.9%"
    return f"{part:.1%}"


def amount(value: float | None) -> str:
    """Four digits or all the whole ones, with an exponent only at the extremes."""
    if value is None:
        return "-"
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.4g}"
    return f"{value:,.{max(3 - math.floor(math.log10(abs(value))), 0)}f}"

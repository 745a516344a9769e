"""The terminal rounds its figures as notebooks and pages do."""

from ifthen.formats.numerals import amount, rows, share

__all__ = ["amount", "rows", "share"]

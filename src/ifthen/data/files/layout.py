"""What a caller says about a file, and what it gets back."""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from ifthen.messages import IfthenError, option


@dataclass(frozen=True)
class Layout:
    """Where the table is in a file and how it is written. None means "work it out"."""

    header: bool | None = None
    sheet: str | None = None
    separator: str | None = None
    skip: int | None = None
    encoding: str = "utf-8"
    # Columns that the caller wants: evidence for which line is the header, on which sheet.
    expected: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.skip is not None and self.skip < 0:
            raise IfthenError(f"{option('skip', self.skip)} must be a number of lines, 0 or more.")


class Cells(NamedTuple):
    table: pa.Table
    named: bool  # False when the file had no header.
    separator: str | None = None

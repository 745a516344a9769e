"""`RuleSet.check`: every block, by logic and on rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd
from msgspec.structs import asdict, replace

from ifthen.checking.blocks import Inquiry
from ifthen.checking.cells import Cells
from ifthen.checking.findings import BlockCheck, Finding, RowCheck
from ifthen.checking.wording import lines_of
from ifthen.messages import IfthenError
from ifthen.rules.matching import chunks
from ifthen.rules.model import Block, Model
from ifthen.rules.table import Mask, Table

STEPS = 2_000_000


@dataclass(frozen=True, repr=False)
class Check:
    """The verdicts are about the rules without their default, and None is "not decided"."""

    _model: Model
    blocks: tuple[BlockCheck, ...]

    @property
    def exclusive(self) -> bool | None:
        """Whether no possible row fits two rules of one block."""
        return _all(block.exclusive for block in self.blocks)

    @property
    def exhaustive(self) -> bool | None:
        """Whether every possible row fits a rule of each block."""
        return _all(block.exhaustive for block in self.blocks)

    @property
    def findings(self) -> list[Finding]:
        return [finding for block in self.blocks for finding in block.findings]

    @property
    def never_fire(self) -> list[int]:
        """The rules that act on no possible row. In a list, a duplicate is one of them."""
        return sorted(
            finding.rules[0]
            for block in self.blocks
            for finding in block.findings
            if finding.kind in ("contradictory", "shadowed")
            or (finding.kind == "duplicate" and block.combine == "first")
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each finding."""
        numbered = enumerate(self.blocks, 1)
        rows = [{"block": at} | asdict(one) for at, block in numbered for one in block.findings]
        return pd.DataFrame(rows, columns=["block", "kind", "rules", "example"])

    def __repr__(self) -> str:
        return "\n".join(lines_of(self._model, self.blocks))


def check(model: Model, table: Table | None = None, limit: int | None = None) -> Check:
    if limit is not None and not (isinstance(limit, Integral) and limit > 0):
        raise IfthenError(f"The limit is a number of steps above 0, not {limit!r}.")
    if table is not None and not table.n_rows:
        raise IfthenError("The table has no rows.")
    return Check(model, tuple(_blocks(model, table, limit or STEPS)))


def _blocks(model: Model, table: Table | None, limit: int) -> Iterator[BlockCheck]:
    cells, first = Cells(model), 1
    for block in model.blocks:
        found = Inquiry(model, block, first, cells, limit).check()
        yield found if table is None else replace(found, on_data=_on_rows(block, first, table))
        first += len(block.rules)


def _on_rows(block: Block, first: int, table: Table) -> RowCheck:
    some, several = np.zeros((2, table.n_rows), np.bool_)
    used = np.zeros(len(block.rules), np.bool_)
    for chunk in chunks(table):
        for at, rule in enumerate(block.rules):
            fits, taken = chunk.fits(rule), some[chunk.rows]
            used[at] |= (fits & ~taken if block.combine == "first" else fits).any()
            several[chunk.rows] |= fits & taken
            taken |= fits
    verdicts = not several.any(), bool(some.all())
    unused = tuple((first + np.flatnonzero(~used)).tolist())
    return RowCheck(table.n_rows, *verdicts, *_tally(several), *_tally(~some), unused)


def _tally(rows: Mask) -> tuple[int, int | None]:
    return int(rows.sum()), int(rows.argmax()) if rows.any() else None


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    every = set(verdicts)
    return False if False in every else None if None in every else True

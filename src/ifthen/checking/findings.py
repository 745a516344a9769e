"""What a check finds. Rules go by their numbers, which count from 1 across the blocks."""

from typing import Any, Literal

from msgspec import Struct

from ifthen.rules.model import Combine

Kind = Literal["overlap", "uncovered", "contradictory", "shadowed", "duplicate", "conflict"]


class Finding(Struct, frozen=True):
    kind: Kind
    # The rule that it is about, and then any others that bring it about.
    rules: tuple[int, ...]
    # A row that shows it, with a value for every tested column, and None for a gap.
    example: dict[str, Any] | None = None


class RowCheck(Struct, frozen=True):
    """A block on a table. Rows go by their positions, from 0."""

    rows: int
    exclusive: bool
    exhaustive: bool
    # How many rows fit several rules, and the first that does.
    overlapping: int
    first_overlapping: int | None
    # The same for rows that fit no rule.
    uncovered: int
    first_uncovered: int | None
    # The rules that act on no row.
    unused: tuple[int, ...]


class BlockCheck(Struct, frozen=True):
    combine: Combine
    rules: int
    # By logic, and without the default. None is "not decided".
    exclusive: bool | None
    exhaustive: bool | None
    findings: tuple[Finding, ...]
    # The rules of which it is not decided whether they can fire, or repeat or oppose another.
    undecided: tuple[int, ...]
    # Whether there are more conflicts than are listed.
    more_conflicts: bool
    on_data: RowCheck | None = None

"""Why one row has its prediction, and what would change it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Reason:
    # Its number in `to_frame`, with 0 for a default.
    rule: int
    share: float
    # What it does and why, with the row's values.
    words: str
    # Where a row has several labels, the one that this is about.
    label: Any = None


@dataclass(frozen=True)
class Change:
    column: str
    # None is a gap.
    value: Any
    needed: Any
    words: str


@dataclass(frozen=True)
class Alternative:
    """Making all of the `changes` gives this `prediction`."""

    prediction: Any
    probability: float | None
    changes: tuple[Change, ...]
    # The rules that would begin to act, each with the conditions that the row now lacks.
    gained: dict[int, tuple[str, ...]]
    # The rules that would no longer act.
    lost: tuple[int, ...]
    words: str = field(repr=False)

    @property
    def rule(self) -> int:
        """The nearest rule that changes the outcome: one to meet, or else one to escape."""
        return next(iter((*(n for n in self.gained if n), *self.lost, 0)))

    def sentences(self) -> Iterator[str]:
        changes = _joined([change.words for change in self.changes])
        yield f"It would be {self.words} if {changes}."
        for number in self.lost:
            yield f"  Rule {number} would no longer apply."
        for number, lacks in self.gained.items():
            needs = f" It needs: {'; '.join(lacks)}." if lacks else ""
            yield f"  Rule {number} would apply.{needs}" if number else "  The default would apply."


@dataclass(frozen=True, repr=False)
class RowExplanation:
    """`str` gives it all in plain words."""

    prediction: Any
    # Of the predicted class, where there is one.
    probability: float | None
    reasons: tuple[Reason, ...]
    # None if no change was found.
    alternative: Alternative | None
    headline: str

    def sentences(self) -> Iterator[str]:
        yield self.headline
        yield ""
        yield "Why:" if self.reasons else "No rule applies."
        yield from (f"  {reason.words}" for reason in self.reasons)
        yield ""
        if self.alternative:
            yield from self.alternative.sentences()
        else:
            yield "No change to the row was found that would alter this."

    def __repr__(self) -> str:
        return "\n".join(self.sentences())


def _joined(parts: list[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)

"""Reading what rules conclude: classes, labels, label sets and numbers."""

import math
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from lark import Token

from ifthen.formats.grammar import value_of
from ifthen.formats.phrases import label_set
from ifthen.messages import IfthenError, listing, nearest_name
from ifthen.rules.decimals import share_remainder
from ifthen.rules.model import Label, LabelSet, Outcome, Task


def label_of(token: Token) -> Label:
    value = value_of(token)
    if isinstance(value, float) and math.isinf(value):
        raise IfthenError(f"{listing([str(token)])} is too large a number; quote it as a name.")
    return str(token) if isinstance(value, datetime) else value


def labels_named(block: Any) -> Iterator[Label]:
    for node in block.iter_subtrees():
        if node.data in ("shares", "points", "member"):
            yield from (label_of(name) for name in node.children[::2] if isinstance(name, Token))


class OutcomeReader:
    def __init__(self, task: Task, outputs: tuple[Label, ...], sets: Any = None) -> None:
        """`sets` is the line on which a block lists the label sets that it chooses among."""
        self._task, self._outputs = task, outputs
        self._positions = {label: position for position, label in enumerate(outputs)}
        self.sets = tuple(map(self._set, sets.children)) if sets else ()

    def outcome(self, node: Any) -> Outcome:
        pairs = list(zip(node.children[::2], node.children[1::2], strict=True))
        if self._task in ("number", "anomaly") and pairs:
            if len(pairs) > 1 or getattr(pairs[0][0], "type", "") != "NUMBER" or pairs[0][1]:
                raise IfthenError("These rules give a number, so an outcome is one number.")
            return (float(pairs[0][0]),)
        has_labels = self._task == "labels" and not self.sets
        if has_labels and len(pairs) == 1 and not isinstance(pairs[0][0], Token):
            return self._chances(*pairs[0])
        listed = {self.position(name): _amount(amount) for name, amount in pairs}
        if len(listed) < len(pairs):
            raise IfthenError("An outcome names a class twice.")
        if node.data == "points" or has_labels:
            return self.spread(listed)
        shares = share_remainder(listed, len(self.sets or self._outputs))
        if min(shares) < 0 or abs(sum(shares) - 1) > 1e-9:
            raise IfthenError("The percentages must add up to 100.")
        return shares

    def spread(self, listed: dict[int, float], rest: float | None = None) -> Outcome:
        return tuple(listed.get(at, rest) for at in range(len(self.sets or self._outputs)))

    def position(self, name: Any) -> int:
        if not self.sets:
            return self._place(name)
        if isinstance(name, Token):
            raise IfthenError(f"This block chooses among sets, so write {{{name}}}.")
        if (chosen := self._set(name)) not in self.sets:
            written = label_set(self._outputs[at] for at in chosen)
            raise IfthenError(f"{written} is not a set that this block chooses among.")
        return self.sets.index(chosen)

    def _place(self, name: Any) -> int:
        if not isinstance(name, Token):
            raise IfthenError("A label set does not fit here.")
        label = label_of(name)
        if label not in self._positions:
            nearest = nearest_name(str(label), [o for o in self._outputs if isinstance(o, str)])
            hint = f"; did you mean {nearest!r}?" if nearest else "."
            raise IfthenError(f"{label!r} is not among {listing(self._outputs, 8)}{hint}")
        return self._positions[label]

    def _members(self, node: Any) -> dict[int, float]:
        members = node.children[:-1]
        listed = {self._place(one.children[0]): _amount(one.children[1]) for one in members}
        if len(listed) < len(members):
            raise IfthenError("A set names a label twice.")
        return listed

    def _set(self, node: Any) -> LabelSet:
        members = self._members(node)
        if node.children[-1] or set(members.values()) - {1}:
            raise IfthenError("A set that is chosen as a whole has no percentages inside it.")
        return tuple(sorted(members))

    def _chances(self, node: Any, amount: Token | None) -> Outcome:
        """Labels that the set does not list have what `others` says, or else nothing."""
        rest = node.children[-1]
        chances = self.spread(self._members(node), _amount(rest) if rest else 0.0)
        if amount or any((chance or 0) > 1 for chance in chances):
            raise IfthenError("Give each label its own percentage, up to 100: {a 90%, b 60%}.")
        return chances


def _amount(token: Token | None) -> float:
    if token is None:
        return 1.0
    return float(Decimal(token[:-1]).scaleb(-2) if token.type == "PERCENT" else token)

"""Dropping, adding and reordering rules, which go by their numbers in `to_frame`."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from numbers import Integral
from typing import Any

from msgspec.structs import replace

from ifthen.messages import IfthenError, count, listing
from ifthen.rules.model import Block, Model, Record, Rule
from ifthen.rules.schema import Schema


def dropped(model: Model, given: Sequence[Any]) -> Model:
    gone = _numbers(model, given)
    blocks = [
        replace(block, rules=tuple(rule for n, rule in numbered.items() if n not in gone))
        for block, numbered in _numbered_blocks(model)
    ]
    return _edited(model, blocks, model.schema, f"dropped {_named(gone)}")


def reordered(model: Model, given: Sequence[Any]) -> Model:
    """Those that are listed come first in their blocks, and the others follow as they were."""
    first, blocks = _numbers(model, given), []
    for block, numbered in _numbered_blocks(model):
        order = dict.fromkeys(n for n in (*first, *numbered) if n in numbered)
        blocks.append(replace(block, rules=tuple(numbered[n] for n in order)))
    return _edited(model, blocks, model.schema, f"put {_named(first)} first")


def added(model: Model, text: str, before: int | None, block: int | None) -> Model:
    from ifthen.formats.parse import additions

    if not isinstance(text, str):
        raise IfthenError('Give the rules to add as text, such as "if age < 21 then refuse".')
    at, place = _place(model, before, block)
    blocks, old = list(model.blocks), model.blocks[at]
    rules, default, schema = additions(text, model, old)
    every = (*old.rules[:place], *rules, *old.rules[place:])
    blocks[at] = replace(old, rules=every, default=default or old.default)
    changes = [f"added {count(len(rules), 'rule')}"] * bool(rules)
    return _edited(
        model, blocks, schema, " and ".join(changes + ["set the default"] * bool(default))
    )


def noting(record: Record, change: str) -> Record:
    """Held-out figures were those of the model as it was."""
    return replace(record, changes=(*record.changes, change), held_out=None, fidelity=None)


def _edited(model: Model, blocks: Sequence[Block], schema: Schema, change: str) -> Model:
    record = replace(noting(model.record, change), tree=None, queries=None, importances={})
    bare = tuple(block.with_rules(map(_unmeasured, block.with_default)) for block in blocks)
    return replace(model, schema=schema, blocks=bare, training=None, record=record)


def _unmeasured(rule: Rule) -> Rule:
    return replace(rule, statistics=None)


def _numbered_blocks(model: Model) -> Iterable[tuple[Block, dict[int, Rule]]]:
    firsts = accumulate((len(block.rules) for block in model.blocks), initial=1)
    for block, first in zip(model.blocks, firsts, strict=False):
        yield block, dict(enumerate(block.rules, first))


def _numbers(model: Model, given: Sequence[Any]) -> list[int]:
    """Given one by one, or in one list."""
    is_list = len(given) == 1 and isinstance(given[0], Iterable) and not isinstance(given[0], str)
    numbers, n_rules = list(given[0] if is_list else given), len(model.rules)
    for number in numbers:
        if not _is_among(number, n_rules):
            known = (
                f"they are numbered from 1 to {n_rules}" if n_rules else "there is only a default"
            )
            raise IfthenError(f"There is no rule {number!r}; {known}.")
    return list(dict.fromkeys(map(int, numbers)))


def _is_among(number: Any, most: int) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool) and 0 < int(number) <= most


def _place(model: Model, before: int | None, block: int | None) -> tuple[int, int]:
    """The position of a block, and one among its rules."""
    if before is not None and block is not None:
        raise IfthenError("before and block each say where the rules go; give one.")
    if before is not None:
        (number,) = _numbers(model, [[before]])
        for at, (_, numbered) in enumerate(_numbered_blocks(model)):
            if number in numbered:
                return at, number - min(numbered)
    n_blocks = len(model.blocks)
    block = 1 if block is None and n_blocks == 1 else block
    if block is None or not _is_among(block, n_blocks):
        raise IfthenError(f"Say where the rules go, with before, or a block from 1 to {n_blocks}.")
    return block - 1, len(model.blocks[block - 1].rules)


def _named(numbers: list[int]) -> str:
    return f"rule{'s' * (len(numbers) > 1)} {listing(numbers, 10)}" if numbers else "no rule"

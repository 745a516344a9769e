"""Reading the text form, inferring whatever a person writing by hand may leave out."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from typing import Any

from lark import Token

from ifthen.formats import phrases
from ifthen.formats.grammar import name_of, syntax_tree, value_of
from ifthen.formats.parse_conditions import ConditionReader
from ifthen.messages import IfthenError, listing
from ifthen.rules.decimals import share_remainder
from ifthen.rules.model import Block, Label, Model, Outcome, Rule
from ifthen.rules.scoring import favoured


def from_text(text: str) -> Model:
    header, settings, *blocks = syntax_tree(text).children
    written: list[Any] = [block for block in blocks if block is not None]
    if not written:
        raise IfthenError("There are no rules in this text.")
    return _ModelReader(header, written).model(settings, written)


@contextmanager
def _at(node: Any) -> Iterator[None]:
    """Say on which line a problem lies."""
    try:
        yield
    except (ValueError, OverflowError) as error:
        raise IfthenError(f"Line {node.meta.line}: {str(error).rstrip('.')}.") from error


def _label(token: Token) -> Label:
    value = value_of(token)
    return str(token) if isinstance(value, datetime) else value


def _pairs(outcome: Any) -> list[tuple[Token, Token | None]]:
    return list(zip(outcome.children[::2], outcome.children[1::2], strict=True))


def _rule_nodes(block: Any) -> list[Any]:
    return [node for node in block.children if hasattr(node, "children")]


class _ModelReader:
    def __init__(self, header: Any, blocks: list[Any]) -> None:
        self._conditions = ConditionReader()
        # Each outcome that names its class, to be checked against the class that it decides.
        self._claims: list[tuple[Any, int, Rule]] = []
        task, target, outputs = header.children if header else ("class", None, None)
        self._task: Any = task.lower()
        with _at(header or blocks[0]):
            self._target = None if target is None else name_of(target)
            self._outputs = self._read_outputs(outputs, blocks)
        self._positions = {label: position for position, label in enumerate(self._outputs)}

    def _read_outputs(self, listed: Any, blocks: list[Any]) -> tuple[Label, ...]:
        if self._task == "number":
            return (self._target or "number",)
        if listed is not None:
            return tuple(map(_label, listed.children))
        outcomes = (node.children[-2] for block in blocks for node in _rule_nodes(block))
        named = {_label(name) for outcome in outcomes for name, _ in _pairs(outcome)}
        return tuple(sorted(named, key=lambda label: (isinstance(label, str), label)))

    def model(self, settings: Any, written: list[Any]) -> Model:
        link: Any = "none"
        cutoffs: dict[int, float] = {}
        for node in settings.children:
            with _at(node):
                if node.data == "column":
                    self._conditions.declare(*node.children)
                elif node.data == "link":
                    link = node.children[0].lower()
                else:
                    cutoffs[self._position(node.children[0])] = float(node.children[1])
        blocks = tuple(map(self._block, written))
        schema, cuts = self._conditions.schema(), self._spread(cutoffs) if cutoffs else ()
        model = Model(schema, self._task, self._target, self._outputs, blocks, link, cuts)
        self._check_claims(model)
        return model

    def _block(self, node: Any) -> Block:
        parts = _rule_nodes(node)
        implied = "add" if parts and parts[0].data == "base" else "first"
        combine: Any = node.children[0].lower() if node.data == "block" else implied
        rules, default = [], None
        for part in parts:
            with _at(part):
                if part.data == "rule":
                    rules.append(self._rule(part))
                elif (part.data == "base") == (combine == "add"):
                    default = self._rule(part)
                else:
                    raise IfthenError("Rules that add have a 'base', and others have an 'else'.")
        if default is None and combine != "add":
            raise IfthenError(f"Line {node.meta.end_line}: the rules need an 'else' at the end.")
        return Block(combine, tuple(rules), default or Rule((), self._spread({})))

    def _rule(self, node: Any) -> Rule:
        *conditions, outcome, weight = node.children
        tests = self._conditions.conditions(conditions[0]) if conditions else ()
        rule = Rule(tests, self._outcome(outcome), float(weight or 1))
        if outcome.data == "shares" and self._task == "class":
            self._claims.append((node, self._position(outcome.children[0]), rule))
        return rule

    def _outcome(self, node: Any) -> Outcome:
        pairs = _pairs(node)
        if self._task == "number" and pairs:
            if len(pairs) > 1 or pairs[0][0].type != "NUMBER" or pairs[0][1] is not None:
                raise IfthenError("These rules predict a number, so an outcome is one number.")
            return (float(pairs[0][0]),)
        listed = {self._position(name): _amount(amount) for name, amount in pairs}
        if len(listed) < len(pairs):
            raise IfthenError("An outcome names a class twice.")
        if node.data == "points" or self._task == "labels":
            return self._spread(listed)
        shares = share_remainder(listed, len(self._outputs))
        if min(shares) < 0 or abs(sum(shares) - 1) > 1e-9:
            raise IfthenError("The percentages must add up to 100.")
        return shares

    def _spread(self, listed: dict[int, float]) -> Outcome:
        return tuple(listed.get(position) for position in range(len(self._outputs)))

    def _position(self, name: Token) -> int:
        label = _label(name)
        if label not in self._positions:
            raise IfthenError(f"{label!r} is not among {listing(self._outputs, 8)}.")
        return self._positions[label]

    def _check_claims(self, model: Model) -> None:
        for node, claimed, rule in self._claims if model.is_list else ():
            decided = favoured(model, model.blocks[0], rule)
            if decided != claimed:
                named, actual = (phrases.label(self._outputs[i]) for i in (claimed, decided))
                raise IfthenError(
                    f"Line {node.meta.line}: the rule says {named}, but its percentages decide "
                    f"{actual}; change them, or set a cut-off."
                )


def _amount(token: Token | None) -> float:
    if token is None:
        return 1.0
    return float(Decimal(token[:-1]).scaleb(-2) if token.type == "PERCENT" else token)

"""Reading the conditions and column declarations of the text form."""

import re
from datetime import datetime
from typing import Any

from lark import Token
from msgspec.structs import replace

from ifthen.formats import phrases
from ifthen.formats.grammar import name_of, value_of
from ifthen.messages import IfthenError, find_name, remark, suggestion
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing, Test, merge
from ifthen.rules.schema import BOOLEANS, Column, Kind, Schema, category_key

_SIGNS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_KINDS: dict[type, Kind] = {bool: "boolean", str: "category", datetime: "date"}


class ConditionReader:
    """Builds conditions, and learns each column's kind from the values it is compared with."""

    def __init__(self, known: Schema | None = None) -> None:
        """`known` is the schema of a model that the rules will join."""
        self._known = known or Schema(())
        self._columns = self._known.by_name()
        self._mentioned: dict[str, None] = {}

    def schema(self) -> Schema:
        names = self._columns | self._mentioned
        columns = tuple(self._columns.get(name, Column(name, "category")) for name in names)
        return replace(self._known, columns=columns)

    def declare(self, name: Token, kind: Token, *spellings: Any) -> None:
        fields: dict[str, Any] = {"kind": kind.lower(), "missing": ()}
        for spelling in spellings:
            given = name_of(spelling.children[0]) if spelling.children else ""
            if spelling.data == "missing":
                fields["missing"] += (given,)
            elif spelling.data == "date_order":
                fields["date_order"] = "dmy" if given.lower().startswith("day") else "mdy"
            elif spelling.data == "exact_case":
                fields["exact_case"] = True
            elif given in (".", ","):
                fields["decimal"] = given
            else:
                raise IfthenError('The decimal mark is "." or ",".')
        self._columns[name_of(name)] = Column(name_of(name), **fields)

    def conditions(self, node: Any) -> tuple[Condition, ...]:
        # Column by column, since merging all at once would compare every pair.
        groups: dict[str | int, list[Condition]] = {}
        for at, one in enumerate(map(self._condition, node.children)):
            groups.setdefault(at if isinstance(one, AtLeast) else one.column, []).append(one)
        return tuple(merged for group in groups.values() for merged in merge(group))

    def _condition(self, node: Any) -> Condition:
        if node.data == "at_least":
            least, *tests = node.children
            if not isinstance(value_of(least), int):
                raise IfthenError(f"'at least' needs a whole number, not {least}.")
            return AtLeast(int(least), tuple(map(self._test, tests)))
        return self._test(node)

    def _test(self, node: Any) -> Test:
        test: Test = getattr(self, f"_{node.data}")(*node.children)
        self._mentioned[test.column] = None
        return test

    def _or_missing(self, node: Any) -> Test:
        test = self._test(node)
        if isinstance(test, Missing):
            raise IfthenError("'or missing' belongs after a comparison.")
        return replace(test, or_missing=True)

    def _presence(self, name: Token, presence: Token) -> Test:
        return Missing(self._column(name), negated=presence.lower().split()[1] != "missing")

    def _membership(self, name: Token, membership: str, *values: Token) -> Test:
        column = self._column(name)
        kinds = {_KINDS.get(type(value_of(value))) for value in values}
        kind = self._kind(column, "boolean" if kinds == {"boolean"} else "category")
        listed = [name_of(v).lower() if kind == "boolean" else name_of(v) for v in values]
        self._remark_on_unseen(column, listed, name.line)
        negated = membership.lower().startswith("not")
        return Category(column, tuple(dict.fromkeys(listed)), negated)

    def _comparison(self, name: Token, written: str, value: Token) -> Test:
        column, sign, end = self._column(name), _SIGNS.get(written, written), value_of(value)
        declared = self._columns.get(column)
        # As in a table, a leading zero makes a code.
        is_code = sign in ("=", "!=") and re.fullmatch(r"0\d+", value)
        if isinstance(end, str | bool) or is_code or (declared and not declared.is_ordered):
            if sign not in ("=", "!="):
                raise IfthenError(f"{sign} needs a number or a date, but {column!r} is text here.")
            return self._membership(name, "in" if sign == "=" else "not in", value)
        if sign == "!=":
            raise IfthenError(f'!= is for categories; for a code, quote it: "{value}".')
        self._kind(column, _KINDS.get(type(end), "number"))
        at = (end - phrases.EPOCH).total_seconds() if isinstance(end, datetime) else float(value)
        low, high = None if "<" in sign else at, None if ">" in sign else at
        closed = "=" in sign
        return Interval(column, low, high, closed and "<" not in sign, closed and ">" not in sign)

    def _between(self, left: Token, first: str, name: Token, second: str, right: Token) -> Test:
        mirrored = _MIRRORED.get(_SIGNS.get(first, first))
        if mirrored is None:
            raise IfthenError("A range is written like 30 < age <= 40.")
        (test,) = merge(self._comparison(name, *end) for end in ((mirrored, left), (second, right)))
        assert isinstance(test, Interval)
        return test

    def _column(self, token: Token) -> str:
        """A model that was learned knows which columns there are."""
        name = name_of(token)
        if not self._known.inputs or name in self._columns:
            return name
        return find_name(name, list(dict.fromkeys([*self._columns, *self._known.inputs])))

    def _remark_on_unseen(self, name: str, values: list[str], line: int | None) -> None:
        column = self._columns[name]
        is_flag = column.kind == "boolean" and column in self._known.columns
        seen = BOOLEANS if is_flag else column.categories
        keys = {category_key(value, column.exact_case) for value in seen}
        for value in values if seen else ():
            if category_key(value, column.exact_case) not in keys:
                remark(f"Line {line}: {name!r} was never {value!r}; {suggestion(value, seen)}")

    def _kind(self, name: str, implied: Kind) -> Kind:
        column = self._columns.setdefault(name, Column(name, implied))
        both_unordered = not column.is_ordered and implied in ("boolean", "category")
        if column.kind != implied and not both_unordered:
            raise IfthenError(f"{name!r} is a {column.kind} above, but a {implied} here.")
        return column.kind

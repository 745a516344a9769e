"""Reading columns in SQLite, which has no patterns, and lets any cell have any type."""

from ifthen.formats.export.sql_dialects import (
    DECORATIONS,
    Portable,
    Stage,
    replaced,
    text,
    thousands_mark,
)
from ifthen.formats.export.sql_layers import Inline, Subqueries
from ifthen.formats.phrases import date
from ifthen.rules.schema import Column


class SQLite(Portable):
    double = "REAL"
    greatest, least = "max", "min"

    def layers(self) -> Inline:
        return Subqueries("LIMIT 1 OFFSET 0")

    def name(self, name: str) -> str:
        """A name in double quotes that is no column's would be taken as text, without a word."""
        return "`" + name.replace("`", "``") + "`"

    def moment(self, seconds: float) -> str:
        day, _, time = date(seconds).partition("T")
        return text(
            f"{day} {time}{'00:00:00.000'[len(time) :]}".removesuffix("000" * (len(time) > 12))
        )

    def as_text(self, value: str) -> str:
        spaces = ("\t", "\n", "\r", "\xa0", "   ", "  ", "  ")
        return f"trim({replaced(value, ((space, ' ') for space in spaces))})"

    def number(self, column: Column) -> list[Stage]:
        pairs = [(sign, "") for sign in DECORATIONS + "\t\r"] + [(",", ".")] * (
            column.decimal == ","
        )
        pairs += [("(", "-"), ("\u2212", "-"), ("%", "e-2")]

        def cleaned(some: list[tuple[str, str]]) -> Stage:
            return lambda v: f"CASE typeof({v}) WHEN 'text' THEN {replaced(v, some)} ELSE {v} END"

        def ungrouped(value: str) -> str:
            mark, three = thousands_mark(column), "[0-9]" * 3
            # Where no decimal mark is known, 1,200 is ambiguous but 1,200.5 is not.
            after = "[^0-9]" if column.decimal else "."
            return (
                f"CASE WHEN typeof({value}) = 'text' "
                f"AND {value} || ' ' GLOB '*[0-9]{mark}{three}{after}*' "
                f"AND ' ' || {value} NOT GLOB '*[^0-9.,]0{mark}*' "
                f"AND {value} NOT GLOB '*[0-9]{three}{mark}*' "
                f"THEN {replaced(value, [(mark, '')])} ELSE {value} END"
            )

        def read(value: str) -> str:
            return (
                f"CASE WHEN CAST({value} AS REAL) = {value} THEN CAST({value} AS REAL) "
                f"WHEN lower(ltrim({value}, '+-')) IN ('inf', 'infinity') "
                f"THEN CASE WHEN {value} LIKE '-%' THEN -9e999 ELSE 9e999 END "
                f"WHEN {value} IS NOT NULL THEN {self._refusal(value)} END"
            )

        # Older versions cannot parse calls that are nested much deeper.
        return [self.without_gaps(column), ungrouped, cleaned(pairs[:8]), cleaned(pairs[8:]), read]

    def date(self, column: Column) -> list[Stage]:
        def dashed(value: str) -> str:
            return replaced(f"substr({value}, 1, 7)", [("/", "-"), (".", "-")]) + (
                f" || CASE WHEN substr({value}, 8, 1) IN ('/', '.') THEN '-' || substr({value}, 9) "
                f"ELSE substr({value}, 8) END"
            )

        def padded(length: int) -> Stage:
            """A 0 before a lone digit that follows so many characters."""
            shape = "?" * (length - 1) + "[^0-9]" * bool(length) + "[0-9][^0-9]*"
            return lambda v: (
                f"CASE WHEN {v} || '-' GLOB '{shape}' THEN substr({v}, 1, {length}) || '0' || "
                f"substr({v}, {length + 1}) ELSE {v} END"
            )

        def read(value: str) -> str:
            moment = f"strftime('%Y-%m-%d %H:%M:%f', {value})"
            return (
                f"CASE WHEN {value} GLOB '[0-9][0-9][0-9][0-9]-*' AND {moment} IS NOT NULL "
                f"THEN {moment} WHEN {value} IS NOT NULL THEN {self._refusal(value)} END"
            )

        turned = [padded(0), self._year_first(column)] if column.date_order else []
        known = [self.as_text, self.without_gaps(column)]
        return [*known, dashed, *turned, *map(padded, (5, 8, 11)), read]

    def category(self, column: Column) -> list[Stage]:
        def unstopped(value: str) -> str:
            shorter = f"substr({value}, 1, length({value}) - 1)"
            return f"lower(CASE WHEN {value} LIKE '_%.' THEN {shorter} ELSE {value} END)"

        return [self.as_text, *[unstopped] * (not column.exact_case)]

    def _year_first(self, column: Column) -> Stage:
        def turned(value: str) -> str:
            after = f"substr({value}, 4)"
            tail = f"substr({after}, instr({after}, '-') + 1)"
            first, second, year = (f"CAST({part} AS INTEGER)" for part in (value, after, tail))
            month, day = (second, first) if column.date_order == "dmy" else (first, second)
            year += f" + CASE WHEN {year} < 69 THEN 2000 WHEN {year} < 100 THEN 1900 ELSE 0 END"
            return (
                f"CASE WHEN {value} GLOB '[0-9][0-9]-[0-9]*-[0-9][0-9]*' "
                f"THEN printf('%04d-%02d-%02d', {year}, {month}, {day}) "
                f"|| ltrim({tail}, '0123456789') ELSE {value} END"
            )

        return turned

    def _refusal(self, value: str) -> str:
        """SQLite has no function that raises an error, but this one's message shows the text."""
        return f"json_extract('{{}}', 'The rules cannot read ' || {value})"

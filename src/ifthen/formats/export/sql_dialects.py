"""What differs between databases: chiefly how a column of any type is read as `predict` reads it.

A reading is a list of stages, each of which wraps the one before. As in `predict`, a text that is
neither a gap nor readable is an error.
"""

from collections.abc import Callable, Iterable
from typing import ClassVar

from ifthen.formats.phrases import date
from ifthen.rules.schema import Column

Stage = Callable[[str], str]

_DECORATIONS = "$€£¥₹)' \xa0\u202f"
_YEAR_LAST = r"^(\d\d?)[/.-] ?(\d\d?)[/.-] ?"


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _replaced(value: str, pairs: Iterable[tuple[str, str]]) -> str:
    for old, new in pairs:
        value = f"replace({value}, {text(old)}, {text(new)})"
    return value


def _marks(column: Column) -> list[tuple[str, str]]:
    return {",": [(".", ""), (",", ".")], ".": [(",", "")], None: []}[column.decimal]


class Portable:
    """Plain SQL, which SQLGlot rewrites for the databases that have no class here."""

    double = "DOUBLE"
    greatest, least = "greatest", "least"
    # If a value that is used twice can be named, what stops the database from repeating it.
    fence: ClassVar[str | None] = None

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def moment(self, seconds: float) -> str:
        return f"CAST({text(date(seconds).replace('T', ' '))} AS TIMESTAMP)"

    def as_text(self, value: str) -> str:
        return f"trim(CAST({value} AS TEXT))"

    def number(self, column: Column) -> list[Stage]:
        return [
            lambda raw: _replaced(self.as_text(raw), _marks(column)),
            lambda value: f"CAST(nullif(nullif(lower({value}), 'nan'), '') AS DOUBLE)",
        ]

    def date(self, column: Column) -> list[Stage]:
        return [lambda raw: f"CAST(nullif({self.as_text(raw)}, '') AS TIMESTAMP)"]

    def category(self, column: Column) -> list[Stage]:
        return [self.as_text, *[lambda value: f"lower({value})"] * (not column.exact_case)]


class DuckDB(Portable):
    def as_text(self, value: str) -> str:
        return rf"trim(regexp_replace(CAST({value} AS TEXT), '[\s{chr(0xA0)}]+', ' ', 'g'))"

    def is_text(self, value: str) -> str:
        return f"typeof({value}) = 'VARCHAR'"

    def number(self, column: Column) -> list[Stage]:
        def written(raw: str) -> str:
            plain = f"lower({self.as_text(raw)})"
            marked = _replaced(plain, _marks(column))
            if column.decimal == ",":
                return f"CASE WHEN {self.is_text(raw)} THEN {marked} ELSE {plain} END"
            return marked

        signs = text("(\u2212" + _DECORATIONS)
        # Whatever has no digit is a gap, NaN included, unless it is infinite.
        gaps = r"'^(?:([-+]?inf(?:inity)?)|\D*|#.*)$', '\1'"
        return [
            written,
            lambda value: f"replace(translate({value}, {signs}, '--'), '%', 'e-2')",
            lambda value: f"CAST(nullif(regexp_replace({value}, {gaps}), '') AS {self.double})",
        ]

    def date(self, column: Column) -> list[Stage]:
        order = {"dmy": r"-\2-\1", "mdy": r"-\1-\2", None: r" day or month first? \1 \2"}[
            column.date_order
        ]
        years = [(r"(\d{4})", ""), (r"(69|[7-9]\d)", "19"), (r"(\d\d)", "20")]

        def iso(value: str) -> str:
            for year, century in years:
                value = rf"regexp_replace({value}, '{_YEAR_LAST}{year}', '{century}\3{order}')"
            return rf"nullif(regexp_replace({value}, '^(\D*|#.*)$', ''), '')"

        def in_utc(value: str) -> str:
            zoned = f"timezone('UTC', CAST({value} AS TIMESTAMPTZ))"
            return f"CASE WHEN {value} ~ '.*:.*[-+].*' THEN {zoned} ELSE CAST({value} AS TIMESTAMP) END"

        return [self.as_text, iso, in_utc]

    def category(self, column: Column) -> list[Stage]:
        unstopped = [lambda value: rf"regexp_replace({value}, '(.)\.$', '\1')"]
        return [*super().category(column), *unstopped * (not column.exact_case)]


class PostgreSQL(DuckDB):
    double = "DOUBLE PRECISION"
    fence = "OFFSET 0"

    def is_text(self, value: str) -> str:
        return f"CAST(pg_typeof({value}) AS TEXT) ~ 'text|char'"


class SQLite(Portable):
    double = "REAL"
    greatest, least = "max", "min"
    fence = "LIMIT 1 OFFSET 0"

    def name(self, name: str) -> str:
        """A name in double quotes that is no column's would be taken as text, without a word."""
        return "`" + name.replace("`", "``") + "`"

    def moment(self, seconds: float) -> str:
        day, _, time = date(seconds).partition("T")
        return text(
            f"{day} {time}{'00:00:00.000'[len(time) :]}".removesuffix("000" * (len(time) > 12))
        )

    def as_text(self, value: str) -> str:
        for code in (9, 10, 13, 160):
            value = f"replace({value}, char({code}), ' ')"
        return f"trim({_replaced(value, [('   ', ' '), ('  ', ' '), ('  ', ' ')])})"

    def number(self, column: Column) -> list[Stage]:
        pairs = [*_marks(column), *((sign, "") for sign in _DECORATIONS + "\t\r")]
        pairs += [("(", "-"), ("\u2212", "-"), ("%", "e-2")]

        def cleaned(some: list[tuple[str, str]]) -> Stage:
            return lambda v: f"CASE typeof({v}) WHEN 'text' THEN {_replaced(v, some)} ELSE {v} END"

        def read(value: str) -> str:
            return (
                f"CASE WHEN CAST({value} AS REAL) = {value} THEN CAST({value} AS REAL) "
                f"WHEN {value} LIKE 'inf%' THEN 9e999 WHEN {value} LIKE '-inf%' THEN -9e999 "
                f"WHEN {self._has_digit(value)} THEN {self._refusal(value)} END"
            )

        # Older versions cannot parse calls that are nested much deeper.
        return [cleaned(pairs[:8]), cleaned(pairs[8:]), read]

    def date(self, column: Column) -> list[Stage]:
        def dashed(value: str) -> str:
            return _replaced(f"substr({value}, 1, 7)", [("/", "-"), (".", "-")]) + (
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
                f"THEN {moment} WHEN {self._has_digit(value)} THEN {self._refusal(value)} END"
            )

        turned = [padded(0), self._year_first(column)] if column.date_order else []
        return [self.as_text, dashed, *turned, *map(padded, (5, 8, 11)), read]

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
                f"CASE WHEN {value} GLOB '[0-9][0-9]-[0-9]*-[0-9][0-9]*' THEN printf('%04d-%02d-%02d', "
                f"{year}, {month}, {day}) || ltrim({tail}, '0123456789') ELSE {value} END"
            )

        return turned

    def _has_digit(self, value: str) -> str:
        return f"{value} GLOB '*[0-9]*' AND {value} NOT LIKE '#%'"

    def _refusal(self, value: str) -> str:
        """SQLite has no function that raises an error, but this one's message shows the text."""
        return f"json_extract('{{}}', 'The rules cannot read ' || {value})"

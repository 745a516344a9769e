"""What differs between databases: chiefly how a column of any type is read as `predict` reads it.

A reading is a list of stages, each of which wraps the one before. As in `predict`, a text that is
neither a gap nor readable is an error.
"""

from collections.abc import Callable, Iterable

from ifthen.formats.export.spellings import gap_words
from ifthen.formats.export.sql_layers import Inline, Lambdas, Subqueries
from ifthen.formats.phrases import date
from ifthen.rules.schema import Column

Stage = Callable[[str], str]

DECORATIONS = "$€£¥₹)' \xa0\u202f"
_SPACES = "\xa0\u2009\u202f\u3000"
_YEAR_LAST = r"^(\d\d?)[/.-] ?(\d\d?)[/.-] ?"


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def replaced(value: str, pairs: Iterable[tuple[str, str]]) -> str:
    for old, new in pairs:
        # Only SQLite is asked to replace what cannot be seen.
        seen = text(old) if old.isprintable() else f"char({ord(old)})"
        value = f"replace({value}, {seen}, {text(new)})"
    return value


def thousands_mark(column: Column) -> str:
    return "." if column.decimal == "," else ","


class Portable:
    """Plain SQL, which SQLGlot rewrites for the databases that have no class here."""

    double = "DOUBLE"
    greatest, least = "greatest", "least"

    def layers(self) -> Inline:
        return Inline()

    def name(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def moment(self, seconds: float) -> str:
        return f"CAST({text(date(seconds).replace('T', ' '))} AS TIMESTAMP)"

    def as_text(self, value: str) -> str:
        return f"trim(CAST({value} AS TEXT))"

    def without_gaps(self, column: Column) -> Stage:
        words = ", ".join(map(text, gap_words(column)))
        return lambda v: f"CASE WHEN lower(trim({v})) NOT IN ({words}) THEN {v} END"

    def number(self, column: Column) -> list[Stage]:
        def unmarked(raw: str) -> str:
            """Without patterns, a stop is known to part thousands only before a comma."""
            value = self.as_text(raw)
            if column.decimal != ",":
                return replaced(value, [(",", "")] * bool(column.decimal))
            marked = replaced(value, [(".", ""), (",", ".")])
            return f"CASE WHEN {value} LIKE '%,%' THEN {marked} ELSE {value} END"

        return [
            unmarked,
            lambda value: f"CAST(nullif(nullif(lower({value}), 'nan'), '') AS DOUBLE)",
        ]

    def date(self, column: Column) -> list[Stage]:
        return [lambda raw: f"CAST(nullif({self.as_text(raw)}, '') AS TIMESTAMP)"]

    def category(self, column: Column) -> list[Stage]:
        return [self.as_text, *[lambda value: f"lower({value})"] * (not column.exact_case)]


class DuckDB(Portable):
    def layers(self) -> Inline:
        return Lambdas()

    def as_text(self, value: str) -> str:
        return rf"trim(regexp_replace(CAST({value} AS TEXT), '[\s{_SPACES}]+', ' ', 'g'))"

    def is_text(self, value: str) -> str:
        return f"typeof({value}) = 'VARCHAR'"

    def number(self, column: Column) -> list[Stage]:
        mark = thousands_mark(column)
        # Where no decimal mark is known, 1,200 is ambiguous but 1,200.5 is not.
        rest = r"(\D.*)?" if column.decimal else r"\..*"
        grouped = rf"'^[^\d.,]*[1-9]\d?\d?([{mark}]\d\d\d?)*[{mark}]\d\d\d{rest}$'"

        def written(raw: str) -> str:
            plain = f"lower({self.as_text(raw)})"
            marked = f"{plain} ~ {grouped}" + f" AND {self.is_text(raw)}" * (mark == ".")
            return f"CASE WHEN {marked} THEN {replaced(plain, [(mark, '')])} ELSE {plain} END"

        old, new = ("(\u2212,", "--.") if column.decimal == "," else ("(\u2212", "--")
        signs = f"{text(old + DECORATIONS)}, {text(new)}"
        return [
            written,
            self.without_gaps(column),
            lambda v: f"CAST(replace(translate({v}, {signs}), '%', 'e-2') AS {self.double})",
        ]

    def date(self, column: Column) -> list[Stage]:
        order = {"dmy": r"-\2-\1", "mdy": r"-\1-\2", None: r" day or month first? \1 \2"}[
            column.date_order
        ]
        years = [(r"(\d{4})", ""), (r"(69|[7-9]\d)", "19"), (r"(\d\d)", "20")]

        def iso(value: str) -> str:
            for year, century in years:
                value = rf"regexp_replace({value}, '{_YEAR_LAST}{year}', '{century}\3{order}')"
            return value

        def in_utc(value: str) -> str:
            zoned = f"timezone('UTC', CAST({value} AS TIMESTAMPTZ))"
            plain = f"CAST({value} AS TIMESTAMP)"
            return f"CASE WHEN {value} ~ '.*:.*[-+].*' THEN {zoned} ELSE {plain} END"

        return [self.as_text, self.without_gaps(column), iso, in_utc]

    def category(self, column: Column) -> list[Stage]:
        unstopped = [lambda value: rf"regexp_replace({value}, '(.)\.$', '\1')"]
        return [*super().category(column), *unstopped * (not column.exact_case)]


class PostgreSQL(DuckDB):
    double = "DOUBLE PRECISION"

    def layers(self) -> Inline:
        return Subqueries("OFFSET 0")

    def date(self, column: Column) -> list[Stage]:
        """JSON writes a date year first, whatever the connection's DateStyle."""
        return [lambda raw: f"(to_json({raw}) #>> '{{}}')", *super().date(column)]

    def is_text(self, value: str) -> str:
        return f"CAST(pg_typeof({value}) AS TEXT) ~ 'text|char'"

"""What differs between databases: chiefly how a column of any type is read as `predict` reads it.

A reading is a list of stages, each of which wraps the one before. As in `predict`, a text that is
neither a gap nor readable is an error.
"""

from collections.abc import Callable, Iterable

from ifthen.formats.export.sql_layers import Inline, Lambdas, Subqueries
from ifthen.formats.phrases import date
from ifthen.rules.schema import Column

Stage = Callable[[str], str]

DECORATIONS = "$€£¥₹)' \xa0\u202f"
_YEAR_LAST = r"^(\d\d?)[/.-] ?(\d\d?)[/.-] ?"


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def replaced(value: str, pairs: Iterable[tuple[str, str]]) -> str:
    for old, new in pairs:
        # Only SQLite is asked to replace what cannot be seen.
        seen = text(old) if old.isprintable() else f"char({ord(old)})"
        value = f"replace({value}, {seen}, {text(new)})"
    return value


def marks(column: Column) -> list[tuple[str, str]]:
    return {",": [(".", ""), (",", ".")], ".": [(",", "")], None: []}[column.decimal]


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

    def number(self, column: Column) -> list[Stage]:
        return [
            lambda raw: replaced(self.as_text(raw), marks(column)),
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
        return rf"trim(regexp_replace(CAST({value} AS TEXT), '[\s{chr(0xA0)}]+', ' ', 'g'))"

    def is_text(self, value: str) -> str:
        return f"typeof({value}) = 'VARCHAR'"

    def number(self, column: Column) -> list[Stage]:
        def written(raw: str) -> str:
            plain = f"lower({self.as_text(raw)})"
            marked = replaced(plain, marks(column))
            if column.decimal == ",":
                return f"CASE WHEN {self.is_text(raw)} THEN {marked} ELSE {plain} END"
            return marked

        signs = text("(\u2212" + DECORATIONS)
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
            plain = f"CAST({value} AS TIMESTAMP)"
            return f"CASE WHEN {value} ~ '.*:.*[-+].*' THEN {zoned} ELSE {plain} END"

        return [self.as_text, iso, in_utc]

    def category(self, column: Column) -> list[Stage]:
        unstopped = [lambda value: rf"regexp_replace({value}, '(.)\.$', '\1')"]
        return [*super().category(column), *unstopped * (not column.exact_case)]


class PostgreSQL(DuckDB):
    double = "DOUBLE PRECISION"

    def layers(self) -> Inline:
        return Subqueries("OFFSET 0")

    def is_text(self, value: str) -> str:
        return f"CAST(pg_typeof({value}) AS TEXT) ~ 'text|char'"

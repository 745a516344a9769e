"""Formulas as SQL."""

from collections import defaultdict
from collections.abc import Sequence

from ifthen.formats.export.formulas import Formulas
from ifthen.formats.export.spellings import Spellings, gap_values
from ifthen.formats.export.sql_dialects import DuckDB, Portable, PostgreSQL, Stage, text
from ifthen.formats.export.sqlite import SQLite
from ifthen.formats.export.terms import Call, Compare, First, Match, Step, Term, parts_of, uses_of
from ifthen.formats.phrases import number
from ifthen.messages import IfthenError, find_name, listing
from ifthen.rules.conditions import AtLeast, Category, Condition, Interval, Missing
from ifthen.rules.model import Label, Model
from ifthen.rules.schema import BOOLEANS, Column

_DIALECTS = {"sqlite": SQLite, "duckdb": DuckDB, "postgres": PostgreSQL}
_ALIASES = {"postgresql": "postgres", "sqlserver": "tsql", "mssql": "tsql", "mariadb": "mysql"}
# Databases limit the depth of an expression and the number of a function's arguments.
_GROUP = 40
# Sums of whole numbers below this stay within 32 bits.
_SMALL = 100_000
_EXACT_DIGITS = 15
# No reading of a column has more stages.
_MOST_STAGES = 20


def to_sql(
    model: Model,
    dialect: str,
    probabilities: bool,
    reasons: bool,
    table: str | None,
    typed: bool,
    prefix: str,
) -> str:
    name = _ALIASES.get(dialect.strip().lower(), dialect.strip().lower())
    formulas, own = Formulas(model), _DIALECTS.get(name, Portable)()
    columns = formulas.columns(probabilities, reasons)
    _require_plain_names(model)
    if table is not None and not all(table.split(".")):
        raise IfthenError(f"{table!r} is not a table's name, nor a schema's and a table's.")
    written = [_Expression(model, formulas, own, typed).of(term) for term in columns.values()]
    if len(columns) > 1 or table is not None or prefix:
        written = [
            f"{each} AS {own.name(prefix + n)}" for n, each in zip(columns, written, strict=True)
        ]
    sql = ",\n".join(written)
    if table is not None:
        sql = f"SELECT *,\n{sql}\nFROM {'.'.join(map(own.name, table.split('.')))}"
    if "\0" in sql:
        raise IfthenError("SQL cannot hold the NUL character that a name or a category has.")
    return sql if name in _DIALECTS else _rewritten(sql, name, table is not None)


def _require_plain_names(model: Model) -> None:
    names = [column.name for column in model.tested_columns()]
    if "" in names:
        raise IfthenError("SQL cannot name a column whose name is empty.")
    alike = defaultdict(list)
    for name in names:
        alike[name.lower()].append(name)
    for twins in (each for each in alike.values() if len(each) > 1):
        raise IfthenError(f"Most databases take {listing(twins)} as one column; rename one.")


def _rewritten(sql: str, dialect: str, is_query: bool) -> str:
    import sqlglot

    known = [each.value for each in sqlglot.Dialects if each.value]
    dialect = find_name(dialect, known, "SQL dialect")
    query = sqlglot.parse_one(sql if is_query else f"SELECT {sql}", "duckdb")
    parts = [query] if is_query else query.expressions
    return ",\n".join(part.sql(dialect, pretty=True) for part in parts)


class _Expression:
    def __init__(self, model: Model, formulas: Formulas, dialect: Portable, typed: bool) -> None:
        self._dialect, self._steps, self._typed = dialect, formulas.steps, typed
        self._columns, self._spellings = model.schema.by_name(), Spellings(model)
        self._layers = dialect.layers()
        self._values: dict[str, str] = {}
        self._written: dict[str, str] = {}

    def of(self, term: Term) -> str:
        layers: dict[str, int] = {}
        for name, n_uses in uses_of([term], self._steps).items():
            used = (
                layers[part.name] for part in parts_of(self._steps[name]) if isinstance(part, Step)
            )
            layers[name], sql = max(used, default=_MOST_STAGES) + 1, self._term(self._steps[name])
            # With plain columns nothing else is named, and most such models need no layer at all.
            is_plain = self._typed and n_uses == 1
            self._written[name] = sql if is_plain else self._layers.named(sql, layers[name])
        return self._layers.around(self._term(term))

    def _term(self, term: Term) -> str:
        if isinstance(term, Step):
            return self._written[term.name]
        if isinstance(term, Call):
            return self._call(term)
        if isinstance(term, First):
            arms, subject = [(self._holds(test), value) for test, value in term.arms], ""
        elif isinstance(term, Match):
            arms, subject = (
                [(self._term(key), value) for key, value in term.arms],
                f" {self._term(term.subject)}",
            )
        else:
            return self._constant(term)
        gap = "\n  " if len(arms) > 1 else " "
        cases = "".join(f"{gap}WHEN {test} THEN {self._term(value)}" for test, value in arms)
        return f"CASE{subject}{cases}{gap}ELSE {self._term(term.otherwise)} END"

    def _constant(self, value: Label) -> str:
        if isinstance(value, bool):
            return BOOLEANS[value].upper()
        if isinstance(value, str):
            return text(value)
        if isinstance(value, int) or (value.is_integer() and abs(value) < _SMALL):
            return str(int(value))
        return f"CAST({_double(value)} AS {self._dialect.double})"

    def _call(self, call: Call) -> str:
        function, arguments = call.function, list(map(self._term, call.arguments))
        if function == "rest":
            return f"substr({arguments[0]}, {int(arguments[1]) + 1})"
        if function == "/":
            return f"(CAST({arguments[0]} AS {self._dialect.double}) / {arguments[1]})"
        while len(arguments) > _GROUP:
            groups = (arguments[at : at + _GROUP] for at in range(0, len(arguments), _GROUP))
            arguments = [self._applied(function, g) if len(g) > 1 else g[0] for g in groups]
        return self._applied(function, arguments)

    def _applied(self, function: str, arguments: Sequence[str]) -> str:
        if sign := {"+": "\n  + ", "-": " - ", "join": "\n  || "}.get(function):
            return f"({sign.join(arguments)})"
        names = {"max": self._dialect.greatest, "min": self._dialect.least}
        return f"{names.get(function, function)}({', '.join(arguments)})"

    def _holds(self, test: tuple[Condition, ...] | Compare) -> str:
        if isinstance(test, Compare):
            return f"{self._term(test.left)} {test.sign} {self._term(test.right)}"
        return " AND ".join(map(self._condition, test))

    def _condition(self, test: Condition) -> str:
        """Where a gap makes this NULL, CASE takes that as false."""
        if isinstance(test, AtLeast):
            counts = (f"CASE WHEN {self._condition(each)} THEN 1 ELSE 0 END" for each in test.tests)
            return f"{' + '.join(counts)} >= {test.least}"
        column, value = self._columns[test.column], self._value(self._columns[test.column])
        if isinstance(test, Missing):
            return f"{value} IS {'NOT ' * test.negated}NULL"
        if isinstance(test, Category):
            known = f"{value} {'NOT ' * test.negated}IN ({', '.join(self._listed(column, test))})"
        else:
            known = self._within(column, value, test)
        return f"({known} OR {value} IS NULL)" if test.or_missing else known

    def _listed(self, column: Column, test: Category) -> list[str]:
        if not self._typed:
            return list(map(text, self._spellings.of(column.name, test.values)))
        return [value.upper() if column.kind == "boolean" else text(value) for value in test.values]

    def _within(self, column: Column, value: str, test: Interval) -> str:
        ends = (test.low, ">" + "=" * test.low_closed), (test.high, "<" + "=" * test.high_closed)
        return " AND ".join(
            f"{value} {sign} {self._end(column, end)}" for end, sign in ends if end is not None
        )

    def _end(self, column: Column, value: float) -> str:
        return self._dialect.moment(value) if column.kind == "date" else _double(value)

    def _value(self, column: Column) -> str:
        if column.name not in self._values:
            value = self._dialect.name(column.name)
            for layer, stage in enumerate([] if self._typed else self._stages(column)):
                value = self._layers.named(stage(value), layer)
            self._values[column.name] = value
        return self._values[column.name]

    def _stages(self, column: Column) -> list[Stage]:
        dialect = self._dialect
        if column.kind == "boolean":
            words = ", ".join(map(text, self._spellings.of(column.name, BOOLEANS)))
            return [*dialect.category(column), lambda v: f"CASE WHEN {v} IN ({words}) THEN {v} END"]
        if column.kind == "category":
            stages, gaps = (
                dialect.category(column),
                list(map(text, self._spellings.gaps(column.name))),
            )
        else:
            stages = (dialect.number if column.kind == "number" else dialect.date)(column)
            gaps = [self._end(column, value) for value in gap_values(column)]
        return [
            *stages,
            *[lambda v: "nullif(" * len(gaps) + v + "".join(f", {gap})" for gap in gaps)]
            * bool(gaps),
        ]


def _double(value: float) -> str:
    """A long decimal needs an exponent, or DuckDB would take it as exact and round it later."""
    written = number(value)
    return f"{written}e0" if len(written) > _EXACT_DIGITS and "e" not in written else written

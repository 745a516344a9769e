"""Naming the values that an SQL expression uses more than once."""

import re

# One of the names, or quoted text that may look like one.
_NAME = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\b(v\d+_\d+)\b""")


class Inline:
    """Repeats a value wherever it is used, which every database allows."""

    def __init__(self) -> None:
        self._layers: dict[int, dict[str, str]] = {}

    def named(self, value: str, layer: int) -> str:
        """A layer sees only the layers before it, and the first sees the table's row."""
        return value

    def around(self, result: str) -> str:
        return result

    def _added(self, value: str, layer: int) -> str:
        own = self._layers.setdefault(layer, {})
        own[name := f"v{layer}_{len(own)}"] = value
        return name


class Lambdas(Inline):
    """For DuckDB, which would make a subquery a join, and so reorder the rows."""

    def named(self, value: str, layer: int) -> str:
        return f"ifthen_{layer}.{self._added(value, layer)}"

    def around(self, result: str) -> str:
        for at, layer in sorted(self._layers.items(), reverse=True):
            fields = ",".join(f"\n    {name}: {sql}" for name, sql in layer.items())
            result = f"list_transform([{{{fields}\n  }}], lambda ifthen_{at}: {result})[1]"
        return result


class Subqueries(Inline):
    def __init__(self, fence: str) -> None:
        """`fence` stops the database from putting each value back wherever it is used."""
        super().__init__()
        self._fence = fence

    def named(self, value: str, layer: int) -> str:
        return self._added(value, layer)

    def around(self, result: str) -> str:
        """Each layer carries on only what later ones use, since columns are limited in number."""
        layers = [layer for _, layer in sorted(self._layers.items())]
        if not layers:
            return result
        selects, wanted = [], _names_in(result)
        for at, layer in reversed(list(enumerate(layers))):
            carried = sorted(wanted - layer.keys())
            columns = ",\n    ".join(
                [*carried, *(f"{sql} AS {name}" for name, sql in layer.items())]
            )
            source = f" FROM ifthen_{at - 1}" if at else ""
            selects.append(f"ifthen_{at} AS (SELECT\n    {columns}\n  {source} {self._fence})")
            wanted = {*carried, *(name for sql in layer.values() for name in _names_in(sql))}
        return (
            f"(WITH {', '.join(reversed(selects))}\nSELECT {result} FROM ifthen_{len(layers) - 1})"
        )


def _names_in(sql: str) -> set[str]:
    return set(_NAME.findall(sql)) - {""}

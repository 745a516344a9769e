"""Naming the values that an SQL expression uses more than once."""

import re

# One of the names, or quoted text that may look like one.
_NAME = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\b(v\d+_\d+)\b""")


class Layers:
    """Values with names, for databases that allow that inside an expression."""

    def __init__(self, fence: str | None) -> None:
        self._fence = fence
        self._layers: list[dict[str, str]] = []

    def named(self, value: str, layer: int) -> str:
        """A layer sees only the layers before it, and the first sees the table's row."""
        if self._fence is None:
            return value
        self._layers += [{} for _ in range(layer + 1 - len(self._layers))]
        name = f"v{layer}_{len(self._layers[layer])}"
        self._layers[layer][name] = value
        return name

    def around(self, result: str) -> str:
        """Each layer carries on only what later ones use, since columns are limited in number."""
        layers = [layer for layer in self._layers if layer]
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

"""Paragraphs and tables that fit the terminal. A table is one column of text, and figures."""

import typer
from rich.cells import cell_len, chop_cells

from ifthen.cli import terminal

Row = list[str]


def print_paragraph(words: str, bold: bool = False) -> None:
    typer.secho(terminal.wrapped(words), bold=bold or None)


def room_for(header: Row, rows: list[Row], text_at: int) -> int:
    """The width that the figures leave for the text."""
    widths = _widths([header, *rows])
    return max(terminal.width() - sum(widths) + widths[text_at] - 2 * (len(widths) - 1), 20)


def print_table(header: Row, rows: list[Row], text_at: int, caption: str = "") -> None:
    room, lines = room_for(header, rows, text_at), [header]
    for row in rows:
        parts = (part for line in row[text_at].split("\n") for part in chop_cells(line, room))
        for number, part in enumerate(parts):
            lines.append(
                [part if at == text_at else cell * (not number) for at, cell in enumerate(row)]
            )
    widths = _widths(lines)
    if caption:
        typer.secho(caption.rjust(sum(widths) + 2 * (len(widths) - 1)), dim=True)
    for line in lines:
        typer.secho(_aligned(line, widths, text_at), dim=line is header or None)


def _widths(lines: list[Row]) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*lines, strict=True)]


def _aligned(cells: Row, widths: list[int], text_at: int) -> str:
    padded = []
    for at, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        gap = " " * (width - cell_len(cell))
        padded.append(cell + gap if at == text_at else gap + cell)
    return "  ".join(padded).rstrip()

"""Markdown for the docs."""

import os
import platform
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

import pandas as pd


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ", ".join(f"{name} {version(name)}" for name in ("ifthen", "numba", "pandas"))
    return (
        f"Measured on {model[1] if model else platform.machine()} ({os.cpu_count()} cores) "
        f"with Python {platform.python_version()}, {packages}."
    )


def print_table(title: str, frame: pd.DataFrame, formats: str | Mapping[str, str]) -> None:
    """Print a frame, with one number format for all or with the columns that `formats` names."""
    if isinstance(formats, str):
        formats = dict.fromkeys(frame.columns, formats)
    columns = [column for column in formats if column in frame]
    print(f"\n### {title}\n")
    print(line(capitalise(name) for name in [frame.index.name, *columns]))
    print(line(["---"] + ["---:"] * len(columns)))
    for label, row in frame.iterrows():
        cells = ["" if pd.isna(row[name]) else format(row[name], formats[name]) for name in columns]
        print(line([str(label), *cells]), flush=True)


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("*", r"\*") for cell in cells) + " |"

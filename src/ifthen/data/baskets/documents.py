"""JSON files that hold baskets as Python would: in a list, in a dict, or one on each line."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ifthen.data.files.source import plain_path, read_bytes, read_lines
from ifthen.data.nesting import MOST_LEVELS, is_too_deep
from ifthen.messages import IfthenError

# Escapes are taken in turn, and a surrogate pair as one, so that only a lone half is captured.
_ESCAPE = re.compile(r"(?i)\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)")


def json_lists(path: str | os.PathLike[str], encoding: str) -> Any:
    """None for any other file, including JSON with an object for each row."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111
    suffix = plain_path(file).suffix.lower()
    if suffix not in (".json", ".jsonl", ".ndjson"):
        return None
    lines = read_lines(read_bytes(file), file.name, encoding).to_pylist()
    text = "\n".join(lines).strip()
    _check(text, file.name)
    if text.startswith("{"):
        return _lists_by_name(text) if suffix == ".json" else None
    if re.match(r"\[\s*\[", text):
        return _parsed(text, 1, file.name)
    if re.match(r"\[\s*[^\s{]", text):
        return [_parsed(line, at, file.name) for at, line in enumerate(lines, 1) if line.strip()]
    return None


def _check(text: str, name: str) -> None:
    if is_too_deep(text.encode()):
        raise IfthenError(f"{name} is nested over {MOST_LEVELS} deep; a basket is a flat list.")
    if half := next((found[0] for found in _ESCAPE.finditer(text) if found[1]), None):
        raise IfthenError(f"{half} in {name} is half of a character; correct or remove it.")


def _lists_by_name(text: str) -> Any:
    try:
        parsed = json.loads(text)
    except ValueError:
        return None
    return parsed if all(isinstance(value, list) for value in parsed.values()) else None


def _parsed(text: str, line: int, name: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        line += getattr(error, "lineno", 1) - 1
        raise IfthenError(
            f'Line {line:,} of {name} is not valid JSON; write a basket like ["tea", "milk"].'
        ) from None

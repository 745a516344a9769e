"""A model on disk: JSON, or the text form as people save it."""

import codecs
import re
from pathlib import Path

from ifthen.formats import json_file
from ifthen.formats.text import to_text
from ifthen.messages import IfthenError
from ifthen.rules.model import Model

MOST_BYTES = 1_000_000_000
_TEXT_SUFFIXES = (".txt", ".text", ".rules")
# Other files are given by mistake, and their first line is not a slip in a rule.
_SIGN_OF_RULES = re.compile(r"(?im)^[^\S\n]*(predict|combine|if|else|base)\s|\sthen\s")


def names_text(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_SUFFIXES


def content_for(model: Model, path: Path) -> bytes:
    return f"{to_text(model)}\n".encode() if names_text(path) else json_file.to_json(model)


def require_size(n_bytes: int, name: str) -> None:
    if n_bytes > MOST_BYTES:
        raise IfthenError(f"{name} is over {MOST_BYTES / 1e9:g} GB, the limit for a model.")


def model_in(content: bytes, name: str) -> tuple[Model, tuple[int, ...]]:
    """The model, whatever its file is called, and the line of each rule if it is text."""
    # Windows PowerShell writes UTF-16 when output is sent to a file.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_wide else "utf-8-sig"
    text = content.decode(encoding, "replace")
    if text.lstrip().startswith("{\\rtf"):
        raise IfthenError(f"{name} is rich text; save the rules as plain text.")
    if text.lstrip().startswith("{"):
        return json_file.from_json(_decoded(content, encoding, name).encode(), name), ()
    if not _SIGN_OF_RULES.search(text):
        raise IfthenError(f"{name} is not an ifthen model, in JSON or as if-then rules.")
    return _parsed(_decoded(content, encoding, name), name)


def _decoded(content: bytes, encoding: str, name: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise IfthenError(
            f"{name} is not in UTF-8 (see line {line}), so it is not an ifthen model; "
            "choose that encoding when you save it."
        ) from None


def _parsed(text: str, name: str) -> tuple[Model, tuple[int, ...]]:
    from ifthen.formats.parse import with_lines

    try:
        return with_lines(text)
    except IfthenError as error:
        raise IfthenError(f"{name}: {error}") from error

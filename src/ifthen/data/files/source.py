"""From a path to bytes, text and lines."""

import gzip
import re
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ifthen.messages import IfthenError, option

# An Arrow string array holds at most 2 GiB.
MOST_BYTES = 2_000_000_000
MOST_CELLS = 100_000_000
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")


def plain_path(path: Path) -> Path:
    """The path as it would be without compression."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise IfthenError(f"{path} is a folder; name one file in it.")
        _check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            data = _unzip(gzip.GzipFile(fileobj=file), path.name) if zipped else file.read()
    except FileNotFoundError:
        raise IfthenError(f"There is no file {path}; check the path.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise IfthenError(f"{path.name} is a damaged gzip file; get a fresh copy.") from None
    except OSError as error:
        raise IfthenError(f"{path} cannot be read: {error.strerror}.") from None
    if not data:
        raise no_table(path.name)
    return data


def _unzip(stream: gzip.GzipFile, name: str) -> bytes:
    pieces, size = [], 0
    while piece := stream.read(1 << 24):
        pieces.append(piece)
        size += len(piece)
        _check_size(size, name)
    return b"".join(pieces)


def _check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise IfthenError(f"{name} holds over {MOST_BYTES / 1e9:g} GB; use a part of its rows.")


def check_cells(rows: int, columns: int, name: str) -> None:
    """Formats that leave cells unwritten can describe a huge table in a small file."""
    if rows * columns > MOST_CELLS:
        raise IfthenError(
            f"{name} has {rows:,} rows of {columns:,} columns, "
            f"over the limit of {MOST_CELLS:,} cells; use fewer rows or columns."
        )


def no_table(name: str, skip: int | None = None) -> IfthenError:
    if skip:
        return IfthenError(f"{option('skip', skip)} skips all of {name}; skip fewer lines.")
    return IfthenError(f"There is no table in {name}, which is empty.")


def read_lines(data: bytes, name: str, encoding: str) -> pa.Array:
    """The lines of a text, whichever way they end, without NUL padding."""
    text = _decode(data, name, encoding).removeprefix("\ufeff")
    if _is_binary(text[:4096].encode()):
        raise _not_text(name)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\n\x1a")
    return pc.split_pattern(pa.array([text], pa.string()), "\n").flatten()


def _decode(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise IfthenError(
            f"There is no encoding {encoding!r}; usual ones are 'utf-8', 'cp1252' and 'utf-16'."
        ) from None
    except UnicodeDecodeError as error:
        if _is_binary(data[:4096]):
            raise _not_text(name) from None
        line = data.count(b"\n", 0, error.start) + 1
        raise IfthenError(
            f"Line {line:,} of {name} is not {encoding} text; "
            f"name the file's encoding, such as {option('encoding', 'cp1252')}."
        ) from None


def _is_binary(head: bytes) -> bool:
    return len(_CONTROL.findall(head)) > max(2, len(head) // 20)


def _not_text(name: str) -> IfthenError:
    return IfthenError(
        f"{name} holds binary data, not a table; save it as CSV, "
        f"or give {option('encoding', 'utf-16')} if it is UTF-16 text."
    )

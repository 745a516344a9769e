"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ifthen.messages import IfthenError


@contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once the block has succeeded."""
    given = Path(path).expanduser()
    try:
        if given.exists() and not given.is_file():
            # A pipe or a device cannot be replaced, and holds nothing to lose.
            with given.open("wb") as stream:
                yield stream
        else:
            yield from _replacing(given.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise IfthenError(f"Cannot write {given}: {error.strerror or error}.") from error


def _replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".ifthen-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

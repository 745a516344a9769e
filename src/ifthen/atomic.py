"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ifthen.messages import IfthenError


def require_place(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse, before any long work, an output that has nowhere to go or would destroy an input."""
    path = path.expanduser()
    if path.is_dir():
        raise IfthenError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise IfthenError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_file() and any(one and one.exists() and one.samefile(path) for one in inputs):
        raise IfthenError(f"Writing {path} would destroy an input; choose another name.")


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

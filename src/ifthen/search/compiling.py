"""The one way in which kernels are compiled: lazily, cached, and without holding the GIL."""

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event
from numba.extending import register_jitable

from ifthen import progress

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without counting references to arrays, which would
# cost more than the work of a small helper. No C code calls them, which saves compiling a wrapper.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "nogil": True}

# Inside a kernel, a plain 64-bit integer.
signed = cast(Callable[[Any], int], np.int64)


@functools.cache
def _stamp(folder: Path) -> bytes:
    """Numba notices edits to a kernel's own file only, and would run its helpers' old code."""
    paths = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _stamp(Path(function.__code__.co_filename).parent)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # A full disk costs the next process its compile time, and nothing else.
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _Announcer(event.Listener):  # type: ignore[misc]
    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__module__.startswith("ifthen."):
            progress.report(progress.COMPILING)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: Function) -> Function:
    """A function that Python calls. No fastmath, since ties decide rules."""
    compiled = numba.njit(**_OPTIONS)(function)
    # Numba raises this when it has nowhere to write.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """A function that only kernels call. It compiles faster, having no wrapper for Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A helper so small that passing its arguments would cost more than its work."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))

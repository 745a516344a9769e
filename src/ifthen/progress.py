"""Long work says what it is doing to whoever listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]

COMPILING = "Compiling the search for this machine; only the first run waits for this"

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(activity: str) -> None:
    listener = _listener.get()
    if listener is not None:
        listener(activity)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`, or to nobody."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)

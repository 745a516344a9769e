"""What we say to users: errors, remarks, and the phrases that they share."""

import difflib
import inspect
import shlex
import traceback
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from itertools import takewhile

# The command line switches this on, so that messages name flags in place of keywords.
name_flags = False


class IfthenError(ValueError):
    """Bad input, described in one sentence that is fit to show to a user."""


class Remark(UserWarning):
    """A guess that ifthen made, or something in the data that deserves a look."""


def remark(text: str) -> None:
    """Warn, pointing at the caller's own line, however deep in ifthen the remark arises."""
    stack = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in stack)
    depth = sum(1 for _ in takewhile(lambda name: name.startswith("ifthen."), modules))
    warnings.warn(text, Remark, stacklevel=depth + 1)


def option(name: str, value: object = None) -> str:
    """Spell an option as its user would type it: `--sheet Data` or `sheet='Data'`."""
    if not name_flags:
        return f"{name}=..." if value is None else f"{name}={value!r}"
    flag = name.replace("_", "-")
    if value is False:
        return f"--no-{flag}"
    if value is None or value is True:
        return f"--{flag}"
    return f"--{flag} {shlex.quote(str(value))}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items and count the rest."""
    every = list(items)
    shown = ", ".join(repr(_shorten(item)) for item in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def _shorten(item: object) -> object:
    return item[:37] + "..." if isinstance(item, str) and len(item) > 40 else item


def find_name(name: str, names: Sequence[str], noun: str = "column") -> str:
    """The one of `names` that is meant, whatever its letter case and spacing."""
    if name in names:
        return name
    alike = [other for other in names if name_key(other) == name_key(name)]
    if len(alike) == 1:
        return alike[0]
    raise IfthenError(f"There is no {noun} {name!r}; {suggestion(name, names)}")


def suggestion(name: str, names: Sequence[str]) -> str:
    nearest = nearest_name(name, names)
    return f"did you mean {nearest!r}?" if nearest else f"there are {listing(names, 8) or 'none'}."


def nearest_name(name: str, names: Iterable[str]) -> str | None:
    by_key = {name_key(other): other for other in names}
    nearest = difflib.get_close_matches(name_key(name), by_key, n=1)
    return by_key[nearest[0]] if nearest else None


def name_key(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())

"""Libraries that an extra installs."""

from importlib.util import find_spec

from ifthen.messages import IfthenError


class MissingExtra(IfthenError, ImportError):
    """It is both, so that the command line and `except ImportError` each know it."""


def require(extra: str, *modules: str) -> None:
    if absent := [module for module in modules if find_spec(module) is None]:
        raise MissingExtra(
            f"This needs {' and '.join(absent)}, from the {extra} extra. In a clone of ifthen, "
            f"run: pip install '.[{extra}]'"
        )

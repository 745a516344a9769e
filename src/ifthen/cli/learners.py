"""The learners that `--with` and `--transform` offer."""

from ifthen.formats.learners import LEARNERS, TRANSFORMATIONS, title_of

__all__ = ["LEARNERS", "TRANSFORMATIONS", "title_of"]

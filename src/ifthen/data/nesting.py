"""How deep JSON goes, found without parsing it, since parsers recurse."""

import re

import numpy as np

MOST_LEVELS = 30
_PLAIN = bytes(set(range(256)) - set(b'[]{}"'))


def is_too_deep(content: bytes) -> bool:
    marks = re.sub(rb"\\.", b"", content).translate(None, _PLAIN).replace(b'""', b"")
    brackets = np.frombuffer(b"".join(marks.split(b'"')[::2]), np.uint8)
    steps = np.where(np.isin(brackets, list(b"[{")), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > MOST_LEVELS)

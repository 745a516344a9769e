"""The model file: versioned JSON that holds data only, so loading it runs no code."""

import msgspec

from ifthen.data.nesting import MOST_LEVELS, is_too_deep
from ifthen.messages import IfthenError
from ifthen.rules.model import Model

FORMAT = "ifthen"
FORMAT_VERSION = 1


class _Envelope(msgspec.Struct):
    format: str = ""
    format_version: int = 0
    # Left unread until the version is known to be ours.
    model: msgspec.Raw = msgspec.Raw(b"null")


def to_json(model: Model) -> bytes:
    envelope = _Envelope(FORMAT, FORMAT_VERSION, msgspec.Raw(msgspec.json.encode(model)))
    return msgspec.json.format(msgspec.json.encode(envelope), indent=1) + b"\n"


def from_json(content: bytes, name: str) -> Model:
    if is_too_deep(content):
        raise IfthenError(f"{name} is nested over {MOST_LEVELS} deep, and is not an ifthen model.")
    try:
        envelope = msgspec.json.decode(content, type=_Envelope)
        if envelope.format != FORMAT or envelope.format_version < 1:
            raise IfthenError(f"{name} is not an ifthen model.")
        if envelope.format_version > FORMAT_VERSION:
            raise IfthenError(
                f"{name} was saved by a newer ifthen, in format {envelope.format_version}; "
                f"this one reads up to format {FORMAT_VERSION}, so upgrade ifthen to open it."
            )
        return msgspec.json.decode(envelope.model, type=Model)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        problem = str(error).rstrip(".")
        raise IfthenError(f"{name} is damaged or is not an ifthen model: {problem}.") from error

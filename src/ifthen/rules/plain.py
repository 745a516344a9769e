"""The base of everything that a model file holds."""

import msgspec


class Plain(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable data. An unknown field is refused, since ignoring it could change predictions."""

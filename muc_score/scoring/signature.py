"""The signature: one citable line with all that a score depends on."""

import json
from collections.abc import Collection, Mapping
from hashlib import sha256

from muc_score.core.errors import plain
from muc_score.version import __version__

_ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))


def digest(content: object) -> str:
    """Return a short name for bytes, or for content made of strings, numbers, lists and tuples."""
    data = content if isinstance(content, bytes) else _ENCODER.encode(content).encode()
    return sha256(data).hexdigest()[:8]


def subset_field(scored: Collection[str], total: int) -> dict[str, str]:
    """Return the signature's field for the scored messages, if they are not all of the gold's."""
    return {"messages": f"{len(scored)}@{digest(sorted(scored))}"} if len(scored) < total else {}


def signature(settings: Mapping[str, str]) -> str:
    fields = (f"{name}:{value}" for name, value in settings.items())
    return plain("|".join([f"muc-score {__version__}", *fields]))

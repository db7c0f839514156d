"""What a run's strictness cost, and what it would score by chance. Both come from a sample."""

from collections.abc import Sequence
from heapq import nsmallest
from zlib import crc32

from attrs import frozen

from muc_score.engine.message import MessageResult

_SAMPLE_SIZE = 200


@frozen
class Hint:
    """A more generous reading, and the ``option`` that chooses it.

    ``gain`` is about what that would add to F1, as a fraction. ``cause`` says where the credit is
    lost, and ``example`` is a value of the gold beside the prediction's.

    Example:
        >>> result = muc_score.score([{"id": 1, "mass": "5 kg"}], [{"id": 1, "mass": "5"}])
        >>> result.hints[0].option, result.hints[0].gain
        ('--accept units', 1.0)
    """

    cause: str
    example: tuple[str, str]
    option: str
    gain: float


@frozen
class Chance:
    """The ``f1`` of other documents' gold, and the ``fields`` that earn most of it.

    ``value`` is the one value that earns most of it, if there is one.
    """

    f1: float
    fields: tuple[str, ...] = ()
    value: str | None = None


def sample_of(messages: Sequence[MessageResult]) -> list[MessageResult]:
    """Return up to 200 documents, chosen and ordered by a hash of their ids."""
    return nsmallest(_SAMPLE_SIZE, messages, key=_hash)


def _hash(message: MessageResult) -> tuple[int, str]:
    # A checksum is linear, so it is multiplied to keep neighbouring ids apart.
    return crc32(message.id.encode()) * 2654435761 % 2**32, message.id

"""The hook through which a long job reports progress. Only the CLI draws anything."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

Step = TypeVar("Step")


class Progress(Protocol):
    """Yields the steps of a job, and may show how far it has come."""

    def __call__(self, steps: Sequence[Step], label: str, /) -> Iterable[Step]: ...


def quietly(steps: Sequence[Step], label: str, /) -> Iterable[Step]:
    return steps

"""What a long job needs: a paused garbage collector, and a way to report its progress."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

_MANY_OBJECTS = 50_000
Step = TypeVar("Step")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Switch the garbage collector off inside the block.

    Reading and aligning make millions of objects and no cycles.

    Left on, the collector walks them again and again, which adds half to the time of a large run.
    """
    if not gc.isenabled():
        # Another thread may have paused it. Only whoever does so may turn it on again.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
            # This files the new objects as old ones, to spare them a walk in each generation.
            gc.freeze()
            gc.unfreeze()
        gc.enable()


class Progress(Protocol):
    """Yields the steps of a job, and may show how far it has come."""

    def __call__(self, steps: Sequence[Step], label: str, /) -> Iterable[Step]: ...


def quietly(steps: Sequence[Step], label: str, /) -> Iterable[Step]:
    return steps

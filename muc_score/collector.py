"""Pausing the garbage collector during bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 50_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Reading and aligning make millions of objects and no cycles.

    Left on, the collector walks them again and again, which adds half to the time of a large run.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                # This files the new objects as old ones, to spare them a walk in each generation.
                gc.freeze()
                gc.unfreeze()
            gc.enable()

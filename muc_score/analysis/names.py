"""Short names for several runs."""

from collections.abc import Iterable, Sequence
from itertools import takewhile


def short_names(names: Sequence[str]) -> dict[str, str]:
    """Leave off the folders and file name that all paths share: GE for ``runs/GE/response``."""
    paths = {name: name.split("/") for name in names}
    shortest = min(map(len, paths.values()), default=0)
    start = min(_shared_length(paths.values()), shortest - 1)
    end = min(_shared_length(path[::-1] for path in paths.values()), shortest - 1 - start)
    return {name: "/".join(path[start : len(path) - end]) for name, path in paths.items()}


def _shared_length(paths: Iterable[list[str]]) -> int:
    return len(list(takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))))

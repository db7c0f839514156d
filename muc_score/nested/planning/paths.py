"""The paths by which settings and rulings name fields. A path may have ``*``."""

import re
from functools import lru_cache


@lru_cache(1024)
def without_indexes(path: str) -> str:
    return re.sub(r"\[[\d*]*\]", "", path).removeprefix("record.")


def is_pattern(given: str, path: str) -> bool:
    """Whether the path that a user gave reaches a field without naming it exactly.

    The fields of a root list's items go by their own names too.
    """
    return given not in (path, path.removeprefix("item."))


def path_matches(given: str, path: str) -> bool:
    if not is_pattern(given, path):
        return True
    # The entries of a map have a * in their own path, and that names only them.
    if "*" not in given or path.startswith(f"{given}."):
        return False
    return any(map(_pattern(given).fullmatch, (path, path.removeprefix("item."))))


def reaches(given: str, path: str) -> bool:
    """Whether it names the field, or an object around it."""
    return path_matches(given, path) or ("." in path and reaches(given, path.rpartition(".")[0]))


@lru_cache(1024)
def _pattern(given: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, given.split("*"))), re.DOTALL)

"""Which messages are scored when a key and a response don't have the same ones."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from muc_score.errors import InputError, Note, some_messages


class Coverage(NamedTuple):
    """The keys of the messages to score, how many of them the response lacks, and notes."""

    names: list[str]
    lacking: int
    notes: list[Note]


def coverage(
    key: Mapping[str, str],
    response: Mapping[str, str],
    file: str,
    place_of: Callable[[str], tuple[str, int]],
    shared_only: bool,
    empty: str,
) -> Coverage:
    """``key`` and ``response`` map each ``message_key`` to the id as written.

    ``empty`` is what a message that the response lacks is said to be scored as.
    """
    strays = [written for name, written in response.items() if name not in key]
    lacking = [written for name, written in key.items() if name not in response]
    if strays and (len(lacking) == len(key) or not shared_only):
        advice = (
            f"The key has none of the response's ids, but ids such as {lacking[0]}"
            if len(lacking) == len(key)
            else "Are key and response swapped? To score only what both have, use --shared-only"
        )
        place = place_of(next(name for name in response if name not in key))
        raise InputError(f"not in the key: {some_messages(strays)}. {advice}", *place)
    if shared_only:
        causes = [
            f"left out, as only the {side} has them: {some_messages(ids)}"
            for side, ids in (("response", strays), ("key", lacking))
            if ids
        ]
        names = [name for name in key if name in response]
        return Coverage(names, 0, [Note(cause, file) for cause in causes])
    cause = f"missing from the response, and scored as {empty}: {some_messages(lacking)}"
    return Coverage(list(key), len(lacking), [Note(cause, file)] if lacking else [])

"""Which messages are scored when a key and a response don't have the same ones."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from muc_score.errors import InputError, Note, some_messages
from muc_score.formats.answers import Unreadable
from muc_score.schema.types import Schema


class Coverage(NamedTuple):
    """The keys of the messages to score, those that have no readable answer, and notes.

    ``unreadable`` has the ids, and ``?`` for a broken line whose message is unknown.
    """

    names: list[str]
    lacking: frozenset[str]
    unreadable: list[str]
    notes: list[Note]


class Given(NamedTuple):
    """A response's ids by ``message_key``, where each stands, and what was unreadable."""

    name: str
    ids: Mapping[str, str]
    place_of: Callable[[str], tuple[str, int]]
    unreadable: Sequence[Unreadable] = ()


def coverage(key: Mapping[str, str], given: Given, schema: Schema, shared_only: bool) -> Coverage:
    """``key`` maps each ``message_key`` to the id as written."""
    # What looks like an id in a broken line may be something else.
    broken = {schema.message_key(one.id) for one in given.unreadable if one.id is not None}
    strays = {
        name: one for name, one in given.ids.items() if name not in key and name not in broken
    }
    lacking = {name: written for name, written in key.items() if name not in given.ids}
    if strays and (len(lacking) == len(key) or not shared_only):
        advice = (
            f"The key has none of the response's ids, but ids such as {next(iter(key.values()))}"
            if len(lacking) == len(key)
            else "Are key and response swapped? To score only what both have, use --shared-only"
        )
        cause = f"not in the key: {some_messages(list(strays.values()))}. {advice}"
        raise InputError(cause, *given.place_of(next(iter(strays))))

    unreadable = [written for name, written in key.items() if name in broken]
    nameless = 0 if shared_only else len(given.unreadable) - len(unreadable)
    if nameless and nameless == len(lacking):
        unreadable, lacking = unreadable + list(lacking.values()), {}
    else:
        unreadable += ["?"] * nameless
    causes = []
    if unreadable:
        causes.append(f"unreadable, and scored as {schema.empty}: {some_messages(unreadable)}")
    names = list(key)
    if shared_only:
        for side, ids in (("response", strays), ("key", lacking)):
            if ids:
                causes.append(
                    f"left out, as only the {side} has them: {some_messages(list(ids.values()))}"
                )
        names, lacking = [name for name in key if name in given.ids], {}
    elif lacking:
        cause = f"missing from the response, and scored as {schema.empty}"
        causes.append(f"{cause}: {some_messages(list(lacking.values()))}")
    notes = [one.note for one in given.unreadable] + [Note(cause, given.name) for cause in causes]
    return Coverage(names, frozenset(lacking), unreadable, notes)

"""Which messages are scored when a key and a response don't have the same ones."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from muc_score.core.errors import InputError, Note, some_messages
from muc_score.core.types import Schema
from muc_score.formats.answers import ParsedFile, Unreadable


class Coverage(NamedTuple):
    """The keys of the messages to score, those that have no readable answer, and notes.

    ``unreadable`` has the ids, and ``?`` for a broken line whose message is unknown.
    ``is_the_key`` if the response is the same part of the same source as the key. ``faults``
    are the unreadable answers by the keys of their messages.
    """

    names: list[str]
    lacking: frozenset[str]
    unreadable: list[str]
    notes: Sequence[Note]
    is_the_key: bool = False
    faults: Mapping[str, Unreadable] = {}


def coverage(
    key_file: ParsedFile[Any], given: ParsedFile[Any], schema: Schema, shared_only: bool
) -> Coverage:
    key = key_file.ids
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
        cause = (
            f"not in the key: {some_messages(list(strays.values()))}. {advice}{key_file.id_advice}"
        )
        first = given.records[next(iter(strays))]
        raise InputError(cause, first.file, first.line)

    unreadable = [written for name, written in key.items() if name in broken]
    nameless = 0 if shared_only else len(given.unreadable) - len(unreadable)
    faults = {schema.message_key(one.id or ""): one for one in given.unreadable}
    if nameless == len(lacking) == 1:
        faults[next(iter(lacking))] = next(
            (one for name, one in faults.items() if name not in key), given.unreadable[-1]
        )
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
    return Coverage(names, frozenset(lacking), unreadable, notes, faults=faults)

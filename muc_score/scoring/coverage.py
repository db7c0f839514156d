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
    """Return which of the gold's documents a prediction is scored on, and which it can't answer.

    Raises:
        InputError: The prediction has documents that the gold lacks, and ``shared_only`` is off.
    """
    key = key_file.ids
    # What looks like an id in a broken line may be something else, so it is no stray.
    broken = {schema.message_key(fault.id) for fault in given.unreadable if fault.id is not None}
    strays = {name: given.ids[name] for name in given.ids if name not in key and name not in broken}
    lacking = {name: written for name, written in key.items() if name not in given.ids}
    if strays and (len(lacking) == len(key) or not shared_only):
        raise _stray_error(key_file, given, strays, shares_none=len(lacking) == len(key))

    unreadable = [written for name, written in key.items() if name in broken]
    faults = {schema.message_key(fault.id or ""): fault for fault in given.unreadable}
    if shared_only:
        names = [name for name in key if name in given.ids]
        causes, lacking = _left_out(strays, lacking), {}
    else:
        names = list(key)
        unreadable += _take_nameless(len(given.unreadable) - len(unreadable), lacking, faults, key)
        causes = _scored_as_empty("missing from the response", list(lacking.values()), schema)
    causes = _scored_as_empty("unreadable", unreadable, schema) + causes
    notes = [fault.note for fault in given.unreadable]
    notes += [Note(cause, given.name) for cause in causes]
    return Coverage(names, frozenset(lacking), unreadable, notes, faults=faults)


def _stray_error(
    key_file: ParsedFile[Any], given: ParsedFile[Any], strays: Mapping[str, str], shares_none: bool
) -> InputError:
    advice = "Are key and response swapped? To score only what both have, use --shared-only"
    if shares_none:
        example = next(iter(key_file.ids.values()))
        advice = f"The key has none of the response's ids, but ids such as {example}"
    cause = f"not in the key: {some_messages(list(strays.values()))}. {advice}{key_file.id_advice}"
    first = given.records[next(iter(strays))]
    return InputError(cause, first.file, first.line)


def _take_nameless(
    count: int, lacking: dict[str, str], faults: dict[str, Unreadable], key: Mapping[str, str]
) -> list[str]:
    """Return an id for each of some broken lines whose document is unknown.

    If just as many documents are ``lacking``, they are those, and are taken out of it. Otherwise
    each id is "?".
    """
    if not count or count != len(lacking):
        return ["?"] * count
    if count == 1:
        nameless = (fault for name, fault in faults.items() if name not in key)
        faults[next(iter(lacking))] = next(nameless, [*faults.values()][-1])
    ids = list(lacking.values())
    lacking.clear()
    return ids


def _scored_as_empty(reason: str, ids: list[str], schema: Schema) -> list[str]:
    return [f"{reason}, and scored as {schema.empty}: {some_messages(ids)}"] if ids else []


def _left_out(strays: Mapping[str, str], lacking: Mapping[str, str]) -> list[str]:
    return [
        f"left out, as only the {side} has them: {some_messages(list(ids.values()))}"
        for side, ids in (("response", strays), ("key", lacking))
        if ids
    ]

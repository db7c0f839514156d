"""Which answer belongs to which document: by id where both sides have ids, or else by position."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from muc_score.core.errors import InputError, question
from muc_score.core.nodes import Message
from muc_score.formats.answers import Answer, Answers, ParsedFile
from muc_score.nested.reading.layout import NO_ID

# A slot, and the form of a value in it.
_Value = tuple[str, str]


def have_ids(read: Answers, id_field: str | None) -> bool:
    """Whether every readable answer has an id. It is an error if only some do."""
    readable = [answer for answer in read.answers if not answer.unreadable]
    lacking = [answer for answer in readable if answer.id is None]
    if lacking and len(lacking) < len(readable):
        cause = f"it has no '{id_field or 'id'}', as other records do"
        raise lacking[0].record.error(question(cause, {"pair by position": NO_ID}))
    return not lacking


def by_id(read: Answers, advice: str) -> dict[str, Answer]:
    """Return the answers by their ids. The error for a repeated id ends with the ``advice``."""
    answers: dict[str, Answer] = {}
    for answer in read.answers:
        if answer.id in answers:
            raise answer.record.error(f"repeated message id {answer.id}{advice}")
        if answer.id is not None:
            answers[answer.id] = answer
    return answers


def named(answers: list[Answer], ids: Collection[str]) -> dict[str, Answer]:
    """Give some answers the ``ids`` in order, and return them by those."""
    for answer, name in zip(answers, ids, strict=True):
        answer.id = name
    return dict(zip(ids, answers, strict=True))


def by_number(read: Answers) -> list[Answer] | None:
    """Return the answers in the order of their ids, if those count from 0 or 1 without a gap."""
    numbered = {}
    for answer in read.answers:
        if digits := re.findall(r"\d+", answer.id or ""):
            numbered[int(digits[-1][:99])] = answer
    first = min(numbered, default=0)
    if first > 1 or sorted(numbered) != list(range(first, first + len(read.answers))):
        return None
    return [numbered[number] for number in sorted(numbered)]


def check_lengths(read: Answers, key_length: int) -> None:
    """Refuse to pair by position unless both sides have as many records."""
    if len(read.answers) != key_length:
        raise InputError(
            f"it has {len(read.answers)} record(s) and the key {key_length}, so they can't be "
            "paired by position. Give both sides ids, or name theirs with --id-field",
            read.name,
        )


def check_order(key: ParsedFile[Message], response: ParsedFile[Message]) -> None:
    """Ask if records that were paired by position seem to be in another order.

    The evidence is the values that only one document of the gold has. The order is in doubt if most
    of those that the prediction has are in other records, or if a record has none of its own and
    two of another's.
    """
    _check_own_ids(key, response)
    owners = _owners_of_unique_values(key)
    in_place: set[_Value] = set()
    found: set[_Value] = set()
    stray = None
    for name, message in response.contents.items():
        unique = {value for value in _values(message) if value in owners}
        found |= unique
        in_place |= {value for value in unique if owners[value] == name}
        by_owner = Counter(owners[value] for value in unique)
        if not by_owner[name] and max(by_owner.values(), default=0) > 1:
            stray = stray or name
    if stray or len(found - in_place) > max(len(in_place), 1):
        readings = {"pair by a field": f"--id-field {_likely_id(key, response)}"}
        cause = question(
            "its records pair by position, but some have the values of other records of the key",
            readings | {"keep the order as it is": NO_ID},
        )
        place = response.records[stray or next(iter(response.records))]
        advice = "If the list is one document's, declare a schema that is a list"
        raise InputError(f"{cause}. {advice}", place.file, place.line)


def _check_own_ids(key: ParsedFile[Message], response: ParsedFile[Message]) -> None:
    """Ask if a field such as ``utt_id`` has the same unique values on both sides, reordered."""
    for slot in next(iter(key.contents.values())).tree.slots:
        if not slot.lower().endswith("id"):
            continue
        wanted, given = _in_order(key, slot), _in_order(response, slot)
        if len(set(wanted)) == len(key.contents) and wanted != given and set(wanted) == set(given):
            cause = (
                f"its records pair by position, but '{slot}' has the gold's values in another order"
            )
            readings = {"pair by it": f"--id-field {slot}", "keep the order as it is": NO_ID}
            raise InputError(question(cause, readings), response.name)


def _owners_of_unique_values(key: ParsedFile[Message]) -> dict[_Value, str]:
    """Return each value that only one document of the gold has, with that document's id."""
    owners: dict[_Value, str | None] = {}
    for name, message in key.contents.items():
        for value in set(_values(message)):
            owners[value] = None if value in owners else name
    return {value: owner for value, owner in owners.items() if owner}


def _values(message: Message) -> Iterator[_Value]:
    for node in message.tree.walk():
        for slot, fills in node.slots.items():
            for fill in fills:
                yield slot, fill.forms[0]


def _likely_id(key: ParsedFile[Message], response: ParsedFile[Message]) -> str:
    """Return a top-level field that is unique and has the same values on both sides, or "NAME"."""
    for slot in next(iter(key.contents.values())).tree.slots:
        values = set(_in_order(key, slot))
        if len(values) == len(key.contents) and values == set(_in_order(response, slot)):
            return slot
    return "NAME"


def _in_order(parsed: ParsedFile[Message], slot: str) -> list[str]:
    """Return the value of a top-level slot in each document that has just one."""
    by_document = (message.tree.slots.get(slot, ()) for message in parsed.contents.values())
    return [fills[0].values[0] for fills in by_document if len(fills) == 1]

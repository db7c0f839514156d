"""Which answer is which message: by id where both sides have ids, and otherwise by position."""

import re
from collections.abc import Collection

from muc_score.errors import InputError
from muc_score.formats.answers import Answer
from muc_score.formats.nested import NestedAnswers


def have_ids(read: NestedAnswers) -> bool:
    readable = [answer for answer in read.answers if not answer.unreadable]
    lacking = [answer for answer in readable if answer.id is None]
    if lacking and len(lacking) < len(readable):
        raise lacking[0].record.error(
            f"it has no '{read.reader.id_field or 'id'}', as other records do"
        )
    given = read.reader.layout.id_field
    if given and read.reader.layout.side == "key" and read.reader.id_field != given:
        raise read.answers[0].record.error(f"it has no field '{given}', which --id-field names")
    return not lacking


def by_id(read: NestedAnswers) -> dict[str, Answer]:
    """Answers without ids are numbered from 1."""
    if not have_ids(read):
        return _named(read.answers, [str(number) for number in range(1, len(read.answers) + 1)])
    answers: dict[str, Answer] = {}
    for answer in read.answers:
        if answer.id is None:
            continue
        if answer.id in answers:
            raise answer.record.error(f"repeated message id {answer.id}")
        answers[answer.id] = answer
    return answers


def paired_with(
    ids: Collection[str], key_has_ids: bool, read: NestedAnswers
) -> tuple[dict[str, Answer], str]:
    """A response's answers by the ids of the key's messages, and how they were paired."""
    if have_ids(read) and key_has_ids:
        return by_id(read), f"by {read.reader.id_field or 'name'}"
    if len(read.answers) != len(ids):
        raise InputError(
            f"it has {len(read.answers)} record(s) and the key {len(ids)}, so they can't be "
            "paired by position. Give both sides ids, or name theirs with --id-field",
            read.name,
        )
    is_batch = read.reader.id_field == "custom_id" or read.answers[0].record.name is not None
    return _named(_by_number(read) if is_batch else read.answers, ids), "by position"


def _by_number(read: NestedAnswers) -> list[Answer]:
    """The lines of a batch come in any order, so only their ids can give their positions."""
    numbered = {}
    for answer in read.answers:
        if digits := re.findall(r"\d{1,9}", answer.id or ""):
            numbered[int(digits[-1])] = answer
    first = min(numbered, default=0)
    if len(read.answers) > 1 and (
        first > 1 or sorted(numbered) != list(range(first, first + len(read.answers)))
    ):
        cause = "its answers may be in any order, and the key has no ids to pair them by"
        raise InputError(f"{cause}. Give the key ids, or number the answers from 0 or 1", read.name)
    return [numbered[number] for number in sorted(numbered)] or read.answers


def _named(answers: list[Answer], ids: Collection[str]) -> dict[str, Answer]:
    for answer, name in zip(answers, ids, strict=True):
        answer.id = name
    return dict(zip(ids, answers, strict=True))

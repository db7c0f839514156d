"""Object files in JSON and JSON Lines."""

import json
from collections.abc import Iterable

import msgspec

from muc_score.errors import InputError
from muc_score.formats.json_file import JsonFile, Record, check_version, field_key
from muc_score.muc4.formats.json_structure import check_structure
from muc_score.muc4.formats.object_data import FILE_FIELDS, FORMAT_VERSION, StoryBuilder, story_data
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import Story

_OWN_FIELDS = {"stories", "formatversion", "incidents", "messageid"}


def is_object_file(file: JsonFile) -> bool:
    names = set(map(field_key, file.records[0])) if file.records else set()
    return not names.isdisjoint(_OWN_FIELDS) and "templates" not in names


def read_object_json(file: JsonFile) -> Document:
    check_structure(file.text)
    reach = None
    builder = StoryBuilder(file.text.name, lambda token: file.line_ahead(str(token), reach))
    stories = []
    with file.decoding():
        for record in file.records:
            reach = None
            for story in _story_records(record, builder):
                raws = [bytes(raw).decode() for raw in story.values()]
                line = file.advance_to(*(json.dumps(name) for name in list(story)[:1]))
                # Field names and the white space around them take room too.
                reach = sum(map(len, raws)) + 200 * len(raws)
                data = {name: msgspec.json.decode(raw) for name, raw in story.items()}
                stories.append(builder.story(data, line))
                file.advance_to(*raws)
    form = "jsonl" if len(file.records) > 1 else "json"
    return Document(tuple(stories), file.text.name, tuple(builder.notes), format=form)


def _story_records(record: Record, builder: StoryBuilder) -> list[Record]:
    by_key = {field_key(name): raw for name, raw in record.items()}
    if "formatversion" in by_key:
        try:
            version = msgspec.json.decode(by_key["formatversion"])
            check_version(version, FORMAT_VERSION, "an object file")
        except InputError as error:
            raise InputError(error.cause, builder.file, builder.line_of("format_version")) from None
    if "incidents" in by_key or "messageid" in by_key:
        return [record]
    stories = builder.fields(record, FILE_FIELDS, "file").get("stories", b"[]")
    return msgspec.json.decode(stories, type=list[Record])


def write_object_json(stories: Iterable[Story]) -> str:
    data = {"format_version": FORMAT_VERSION, "stories": list(map(story_data, stories))}
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode() + "\n"


def write_object_lines(stories: Iterable[Story]) -> str:
    records = ({"format_version": FORMAT_VERSION} | story_data(story) for story in stories)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

"""Writing object files in JSON and JSON Lines."""

import json
from collections.abc import Iterable

import msgspec

from muc_score.muc4.formats.object_data import FORMAT_VERSION, story_data
from muc_score.muc4.objects.model import Story


def write_object_json(stories: Iterable[Story]) -> str:
    data = {"format_version": FORMAT_VERSION, "stories": list(map(story_data, stories))}
    return msgspec.json.format(msgspec.json.encode(data), indent=2).decode() + "\n"


def write_object_lines(stories: Iterable[Story]) -> str:
    records = ({"format_version": FORMAT_VERSION} | story_data(story) for story in stories)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

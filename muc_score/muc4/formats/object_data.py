"""Stories as plain dictionaries and lists: the shape that the JSON and XML formats share."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from muc_score.errors import InputError, Note, excerpt, plain, unknown
from muc_score.formats.json_file import field_key
from muc_score.muc4 import sizes
from muc_score.muc4.objects.model import (
    PART_CLASSES,
    PART_FIELDS,
    Incident,
    Part,
    SlotHolder,
    Story,
)
from muc_score.muc4.templates.slots import INCIDENT, SLOTS, SLOTS_OF
from muc_score.muc4.templates.values import read_values
from muc_score.schema.fill import Fill, Fills
from muc_score.schema.types import Slot

FORMAT_VERSION = 1

Data = dict[str, Any]


def _by_key(*names: str) -> dict[str, str]:
    return {field_key(name): name for name in names}


FILE_FIELDS = _by_key("format_version", "stories", "$schema")
_STORY_FIELDS = _by_key("message_id", "incidents", "format_version")
_FILL_FIELDS = _by_key("alternatives", "optional")
_OBJECT_FIELDS = {
    kind: _by_key(
        *(slot.field for slot in slots),
        "optional",
        *(("id", *PART_FIELDS.values()) if kind == INCIDENT else ()),
    )
    for kind, slots in SLOTS_OF.items()
}


class StoryBuilder:
    """Builds stories from data. ``line_of`` finds the line of a field name or value."""

    def __init__(self, file: str = "", line_of: Callable[[str], int] = lambda token: 0) -> None:
        self.file = file
        self.line_of = line_of
        self.notes: list[Note] = []
        self._line = 0

    def story(self, data: Any, line: int = 0) -> Story:
        self._line = line
        fields = self.fields(data, _STORY_FIELDS, "story")
        message_id = self._text(fields.get("message_id"), "message_id")
        if not message_id or "incidents" not in fields:
            absent = "incidents (write [] for none)" if message_id else "message_id"
            raise InputError(f"a story has no {absent}", self.file, line)
        incidents = _as_list(fields["incidents"])
        sizes.TEMPLATES.check(len(incidents), self.file, line)
        story = Story(plain(message_id), [self._incident(one) for one in incidents], line=line)
        ids = [name for name, _ in story.numbered()]
        for name in sorted({name for name in ids if ids.count(name) > 1}):
            cause = f"repeated template id {name} in {message_id}; both are scored"
            self.notes.append(Note(cause, self.file, line))
        return story

    def fields(self, data: Any, known: Mapping[str, str], what: str) -> Data:
        """The fields of an object under their proper names."""
        if not isinstance(data, Mapping):
            cause = f"{what} must be an object with fields such as '{next(iter(known.values()))}'"
            raise self._error(f"each {cause}, not {excerpt(str(data))}", str(data))
        fields = {}
        for written, value in data.items():
            name = known.get(field_key(str(written)))
            if name is None:
                raise self._error(unknown(f"{what} field", str(written), known.values()), written)
            if name in fields:
                raise self._error(f"'{name}' is given twice", written)
            fields[name] = value
        return fields

    def _incident(self, data: Any) -> Incident:
        if isinstance(data, Incident):
            return data
        fields = self.fields(data, _OBJECT_FIELDS[INCIDENT], INCIDENT)
        parts = {}
        for kind, name in PART_FIELDS.items():
            listed = _as_list(fields.get(name))
            parts[name] = [part for one in listed if (part := self._part(kind, one))]
            for slot in SLOTS_OF[kind]:
                count = sum(len(getattr(part, slot.field)) for part in parts[name])
                sizes.FILLS.check(count, self.file, self._line)
        return Incident.from_slots(
            self._slots(INCIDENT, fields),
            id=plain(self._text(fields.get("id"), "id")),
            optional=self._flag(fields),
            **parts,
        )

    def _part(self, kind: str, data: Any) -> Part | None:
        """An object whose slots are all blank is no object."""
        fields = self.fields(data, _OBJECT_FIELDS[kind], kind)
        slots = self._slots(kind, fields)
        return PART_CLASSES[kind].implied_by(slots, self._flag(fields)) if slots else None

    def _slots(self, kind: str, fields: Data) -> dict[str, Fills]:
        slots = {}
        for slot in SLOTS_OF[kind]:
            if listed := _as_list(fields.get(slot.field)):
                sizes.FILLS.check(len(listed), self.file, self._line)
                fills = [self._fill(slot, one) for one in listed]
                if given := tuple([fill for fill in fills if fill.values]):
                    slots[slot.id] = given
        return slots

    def _fill(self, slot: Slot, data: Any) -> Fill:
        optional = False
        if type(data) is str:
            texts: tuple[str, ...] = (data,)
        elif isinstance(data, Mapping):
            fields = self.fields(data, _FILL_FIELDS, "fill")
            optional = self._flag(fields)
            texts = tuple(
                self._text(one, slot.field) for one in _as_list(fields.get("alternatives"))
            )
        else:
            texts = (self._text(data, slot.field),)
        try:
            values = read_values(slot.id, texts)
        except InputError as error:
            raise self._error(error.cause, texts[0]) from None
        for problem in values.problems:
            self.notes.append(Note(problem, self.file, self.line_of(texts[0])))
        return Fill(values.spelt, values.forms, optional=optional, line=self._line)

    def _text(self, value: Any, field: str) -> str:
        if value is None:
            return ""
        if isinstance(value, bool) or not isinstance(value, str | int | float | datetime.date):
            cause = f"'{field}' takes text or a number, not {excerpt(str(value))}"
            raise self._error(cause, field)
        return str(value)

    def _flag(self, fields: Data) -> bool:
        flag = str(fields.get("optional") or False).lower()
        if flag not in ("true", "false", "1", "0"):
            raise self._error(f"'optional' takes true or false, not {excerpt(flag)}", "optional")
        return flag in ("true", "1")

    def _error(self, cause: str, token: str) -> InputError:
        return InputError(cause, self.file, self.line_of(token))


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [item for item in value if item is not None]
    return [] if value is None else [value]


def story_data(story: Story) -> Data:
    incidents = []
    for incident in story.incidents:
        data = ({"id": incident.id} if incident.id else {}) | _holder_data(incident)
        for name in PART_FIELDS.values():
            if parts := getattr(incident, name):
                data[name] = [_holder_data(part) for part in parts]
        incidents.append(data)
    return {"message_id": story.message_id, "incidents": incidents}


def _holder_data(holder: SlotHolder) -> Data:
    data: Data = {"optional": True} if holder.optional else {}
    for slot, fills in holder.slots.items():
        listed = [_fill_data(SLOTS[slot], fill) for fill in fills]
        data[SLOTS[slot].field] = listed[0] if len(listed) == 1 else listed
    return data


def _fill_data(slot: Slot, fill: Fill) -> Any:
    values = _typed(slot, fill.values)
    if len(values) == 1 and not fill.optional:
        return values[0]
    return {"alternatives": values} | ({"optional": True} if fill.optional else {})


def _typed(slot: Slot, values: Iterable[str]) -> list[str | int]:
    is_number = slot.kind == "number"
    return [
        int(text) if is_number and text.isdecimal() and len(text) < 16 else text for text in values
    ]

"""Stories as plain dictionaries and lists: the shape that the JSON and XML formats share."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from muc_score.core.data import as_list
from muc_score.core.errors import InputError, Note, excerpt, plain, unknown
from muc_score.core.nodes import Fill, Fills
from muc_score.core.types import Slot
from muc_score.formats.json_file import field_key
from muc_score.formats.python_data import as_data
from muc_score.muc4.formats.field_names import misspelt
from muc_score.muc4.objects.model import (
    PART_CLASSES,
    PART_FIELDS,
    FilledObject,
    Incident,
    Part,
    Story,
)
from muc_score.muc4.templates.slots import INCIDENT, SLOTS, SLOTS_OF
from muc_score.muc4.templates.template import FILLS, TEMPLATES
from muc_score.muc4.templates.values import ODD_VALUE, Ambiguity, read_values

FORMAT_VERSION = 1

Data = dict[str, Any]


def _by_key(*names: str) -> dict[str, str]:
    return {field_key(name): name for name in names}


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
    """Builds stories from data. If it is lenient, a model's faults cost credit and get a note."""

    def __init__(self, is_lenient: bool, notes: list[Note]) -> None:
        self.file = ""
        self.line = 0
        self._is_lenient = is_lenient
        self._notes = notes
        self._seen: set[tuple[str, str]] = set()
        self._unknown: dict[tuple[str, str], tuple[Note, Mapping[str, str]]] = {}

    def move_to(self, file: str, line: int) -> None:
        """Say where the next story stands."""
        self.file, self.line = file, line

    def story(self, message_id: str, incidents: list[Any]) -> Story:
        """Return the story of one message, from its incidents as plain data."""
        TEMPLATES.check(len(incidents))
        built = [
            self._incident(incident, f"incidents[{at}]") for at, incident in enumerate(incidents)
        ]
        story = Story(message_id, built, line=self.line)
        if len(built) > 1:
            for name, count in Counter(name for name, _ in story.numbered()).items():
                if count > 1:
                    self._note(f"repeated template id {name} in {message_id}; both are scored")
        return story

    def finish(self, forgives_slips: bool = False) -> None:
        """Note each unknown field once. A slip for a field that the file never has is an error."""
        for (what, name), (note, known) in self._unknown.items():
            unseen = [key for key, field in known.items() if (what, field) not in self._seen]
            if not forgives_slips and misspelt(name, unseen):
                cause = f"{note.cause}: {unknown(f'{what} field', name, known.values())}"
                raise InputError(cause, note.file, note.line)
            cause = f"{note.cause}: left out the unknown field {excerpt(name)}, here and elsewhere"
            self._notes.append(Note(cause, note.file, note.line))

    def fields(
        self, data: Any, known: Mapping[str, str], what: str, path: str, odd_field: str
    ) -> Data:
        """Return an object's fields under their proper names.

        Anything else is a wrong ``odd_field``.
        """
        if type(data) is not dict:
            self._forgive(f"{path}: each {what} must be an object, not {excerpt(str(data))}")
            return {odd_field: ODD_VALUE}
        fields = {}
        for written, value in data.items():
            name = known.get(field_key(written))
            if name is None and self._is_lenient:
                self._unknown.setdefault((what, written), (Note(path, self.file, self.line), known))
            elif name is None:
                raise InputError(f"{path}: {unknown(f'{what} field', written, known.values())}")
            elif name in fields:
                raise InputError(f"{path}: '{name}' is given twice")
            else:
                fields[name] = value
                self._seen.add((what, name))
        return fields

    def fill(self, slot: Slot, data: Any, path: str) -> Fill:
        """Return the fill that a value, or an object with its alternatives, stands for."""
        optional = False
        if type(data) is str:
            texts: tuple[str, ...] = (data,)
        elif type(data) is Fill:
            return data
        elif type(data) is dict and all(field_key(name) in _FILL_FIELDS for name in data):
            fields = {field_key(name): value for name, value in data.items()}
            optional = self._flag(fields, path)
            options = as_list(fields.get("alternatives"))
            texts = tuple(self._text(option, slot.field, path) for option in options)
        else:
            texts = (self._text(data, slot.field, path),)
        if ODD_VALUE in texts:
            return Fill((ODD_VALUE,), (ODD_VALUE,), line=self.line)
        values = read_values(slot.id, texts)
        if values.problems:
            self.report(values.problems, path)
        return Fill(values.spelt, values.forms, (), (), optional, self.line)

    def report(self, problems: Iterable[str], path: str) -> None:
        for problem in problems:
            if isinstance(problem, Ambiguity):
                self._forgive(f"{path}: {problem}")
            else:
                self._note(f"{path}: {problem}")

    def _incident(self, data: Any, path: str) -> Incident:
        """Return one incident, with all the objects inside it."""
        if isinstance(data, Incident):
            return data
        fields = self.fields(data, _OBJECT_FIELDS[INCIDENT], INCIDENT, path, "type")
        parts = {}
        for kind, name in PART_FIELDS.items():
            if listed := as_list(fields.get(name)):
                built = (
                    self._part(kind, entry, f"{path}.{name}[{at}]")
                    for at, entry in enumerate(listed)
                )
                parts[name] = [part for part in built if part]
                if len(listed) == 1:
                    continue
                for slot in SLOTS_OF[kind]:
                    FILLS.check(sum([len(getattr(part, slot.field)) for part in parts[name]]))
        return Incident.from_slots(
            self._slots(INCIDENT, fields, path),
            id=plain(self._text(fields["id"], "id", path)) if "id" in fields else "",
            optional=self._flag(fields, path),
            **parts,
        )

    def _part(self, kind: str, data: Any, path: str) -> Part | None:
        """Return one object of an incident, or None if all its slots are blank."""
        if isinstance(data, PART_CLASSES[kind]):
            return data
        fields = self.fields(data, _OBJECT_FIELDS[kind], kind, path, SLOTS_OF[kind][0].field)
        slots = self._slots(kind, fields, path)
        return PART_CLASSES[kind].implied_by(slots, self._flag(fields, path)) if slots else None

    def _slots(self, kind: str, fields: Data, path: str) -> dict[str, Fills]:
        """Return an object's fills by slot, without the blank slots."""
        slots = {}
        for slot in SLOTS_OF[kind]:
            value = fields.get(slot.field)
            if type(value) is list:
                FILLS.check(len(value))
                fills = [self.fill(slot, item, path) for item in value]
                if given := tuple([fill for fill in fills if fill.values]):
                    slots[slot.id] = given
            elif value is not None and (fill := self.fill(slot, value, path)).values:
                slots[slot.id] = (fill,)
        return slots

    def _text(self, value: Any, field: str, path: str) -> str:
        if value is None:
            return ""
        if type(value) in (str, int, float):
            return str(value)
        written = str(as_data(value))
        self._forgive(f"{path}: '{field}' takes text or a number, not {excerpt(written)}")
        return ODD_VALUE

    def _flag(self, fields: Data, path: str) -> bool:
        if "optional" not in fields:
            return False
        flag = str(fields["optional"] or False).lower()
        if flag not in ("true", "false", "1", "0") and not self._is_lenient:
            raise InputError(f"{path}: 'optional' takes true or false, not {excerpt(flag)}")
        return flag in ("true", "1")

    def _forgive(self, fault: str) -> None:
        if not self._is_lenient:
            raise InputError(fault)
        self._note(f"{fault}; it counts as a wrong fill")

    def _note(self, cause: str) -> None:
        self._notes.append(Note(cause, self.file, self.line))


def story_data(story: Story) -> Data:
    incidents = []
    for incident in story.incidents:
        data = ({"id": incident.id} if incident.id else {}) | _object_data(incident)
        for name in PART_FIELDS.values():
            if parts := getattr(incident, name):
                data[name] = [_object_data(part) for part in parts]
        incidents.append(data)
    return {"message_id": story.message_id, "incidents": incidents}


def _object_data(filled: FilledObject) -> Data:
    data: Data = {"optional": True} if filled.optional else {}
    for slot, fills in filled.slots.items():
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

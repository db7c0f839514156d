"""MUC-4 answers in JSON as a document, whether they are objects, flat templates or role fillers."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from msgspec.structs import replace

from muc_score.core.data import as_list
from muc_score.core.errors import InputError, plain
from muc_score.core.nodes import Fill
from muc_score.core.types import Slot
from muc_score.formats.answers import WHOLE, Answer, Answers
from muc_score.formats.json_file import field_key
from muc_score.muc4.formats.field_names import (
    OBJECT_FIELDS,
    ROLE_FIELDS,
    SLOT_NAMED,
    TYPE_FIELDS,
    is_known_field,
    role_key,
)
from muc_score.muc4.formats.json_answers import Muc4Layout, fields_beside, items_of
from muc_score.muc4.formats.object_data import StoryBuilder
from muc_score.muc4.formats.role_files import role_file, role_slots, role_stories
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import Incident, Story
from muc_score.muc4.objects.roles import MUC_ROLES, type_labels
from muc_score.muc4.templates.notation import parse_fill
from muc_score.muc4.templates.slots import SLOTS, TYPE
from muc_score.muc4.templates.template import (
    FILLS,
    NO_INCIDENT,
    TEMPLATES,
    Template,
    message_key,
)
from muc_score.muc4.templates.values import BLANKS, read_values

AnswerKind = Literal["objects", "flat", "roles"]
_FIELDS = {**SLOT_NAMED, "messageid": "message_id", "messagetemplate": "id", "id": "id"}

_ONLY_MUC4 = ("humtgt", "phystgt", "humantargets", "physicaltargets", "perpind", "perporg")
_BOOKKEEPING = ("id", "optional", "messageid", "messagetemplate")


def shape_of(answer: Answer) -> AnswerKind | None:
    """Return whether an answer holds objects, flat templates or roles, or None if it doesn't
    show.
    """
    items = items_of(answer)
    field = field_key(answer.field)
    names = {field_key(name) for item in items if type(item) is dict for name in item}
    if (
        not names.isdisjoint(OBJECT_FIELDS)
        and "templates" not in field
        and names.isdisjoint(ROLE_FIELDS)
    ):
        return "objects"
    if not names.isdisjoint(ROLE_FIELDS) or "extracts" in field:
        return "roles"
    if any(SLOT_NAMED.get(name, TYPE) != TYPE for name in names):
        return "flat"
    if "incidents" in field or any(isinstance(item, Incident) for item in items):
        return "objects"
    return "objects" if not names.isdisjoint(OBJECT_FIELDS) else None


def has_other_roles(read: Answers) -> bool:
    """Whether these are role-filler templates that list entities in a role which MUC-4 lacks."""
    for answer in read.answers:
        fields = _fields_of_items(answer)
        if "incidents" in field_key(answer.field):
            continue
        if any(type(value) is list and not is_known_field(name) for name, value in fields):
            return True
    return False


def _fields_of_items(answer: Answer) -> list[tuple[str, Any]]:
    """Return each field of each of an answer's incidents or templates, with its value."""
    return [field for item in items_of(answer) if type(item) is dict for field in item.items()]


def unexplained(read: Answers, roles: Collection[str] | None) -> list[str]:
    """Return what in a key is neither MUC-4's nor, given ``roles`` of its own, a role filler."""
    found: dict[str, None] = {}
    known_roles = set(map(role_key, roles or ()))
    all_fields = []
    for answer in read.answers:
        fields = _fields_of_items(answer)
        all_fields += fields
        found |= dict.fromkeys(_unexplained_in_record(answer, read, has_roles=roles is not None))
        for name, _ in fields:
            is_known = is_known_field(name) or field_key(name) in _BOOKKEEPING
            if not is_known and role_key(name) not in known_roles:
                found[f"'{name}'"] = None
    if roles is None and _have_other_types(all_fields):
        found["other types of incident"] = None
    return list(found)


def _unexplained_in_record(answer: Answer, read: Answers, has_roles: bool) -> list[str]:
    """Return what is odd about a record, apart from its incidents or templates."""
    if answer.field == WHOLE:
        return ["no list of templates"] if has_roles and type(answer.content) is dict else []
    if not answer.record.is_object or read.options.field:
        return []
    return [f"'{name}'" for name in fields_beside(tuple(answer.record.fields()), answer.field)]


def _have_other_types(fields: list[tuple[str, Any]]) -> bool:
    """Whether most incidents have types that MUC-4 lacks, and none has a slot that only it has."""
    if any(field_key(name).startswith(_ONLY_MUC4) for name, _ in fields):
        return False
    is_known = [
        not read_values(TYPE, tuple(type_labels(value))).problems
        for name, value in fields
        if field_key(name) in TYPE_FIELDS and type(value) is str and value
    ]
    return is_known.count(False) > is_known.count(True)


def json_document(read: Answers, plain_shape: AnswerKind = "roles") -> Document:
    """Return some answers as a document.

    Answers that don't show their shape have that of the others, or else ``plain_shape``.
    """
    if not read.answers:
        raise InputError("there are no stories in it", read.name, 1)
    shapes = [shape_of(answer) for answer in read.answers]
    usual = next(filter(None, shapes), plain_shape)
    by_shape: dict[AnswerKind, list[Answer]] = {"objects": [], "flat": [], "roles": []}
    for answer, shape in zip(read.answers, shapes, strict=True):
        if answer.id is not None:
            by_shape[shape or usual].append(answer)

    items: list[Template | Story] = []
    notes, slots = read.notes, None
    if by_shape["roles"]:
        file = role_file(read, list(MUC_ROLES), by_shape["roles"])
        items += role_stories(file)
        slots = role_slots(file) if not by_shape["objects"] + by_shape["flat"] else None
    builder = StoryBuilder(read.options.is_lenient, notes)
    for answer in by_shape["objects"]:
        items += _built(answer, "objects", builder, read)
    for answer in by_shape["flat"]:
        items += _built(answer, "flat", builder, read)
    builder.finish(read.options.for_training)

    is_key, first = read.options.side == "key", read.answers[0].record
    records = {
        message_key(answer.id): answer.record.place(with_value=is_key)
        for answer in read.answers
        if answer.id is not None
    }
    is_lines = first.file and not first.is_member and len(records) > 1
    return Document(
        tuple(items),
        read.name,
        tuple(notes),
        slots,
        "roles" if slots else "jsonl" if is_lines else "json",
        records,
        isinstance(read.layout, Muc4Layout) and read.layout.has_other_side,
        tuple(read.unreadable),
    )


def _built(
    answer: Answer, shape: str, builder: StoryBuilder, reader: Answers
) -> Sequence[Template | Story]:
    """Return one answer's templates or story. One past a limit is refused, or scored as empty."""
    message_id, record = plain(answer.id or ""), answer.record
    builder.move_to(record.file, record.line)
    try:
        if shape == "flat":
            return flat_templates(message_id, items_of(answer), builder)
        return [builder.story(message_id, items_of(answer))]
    except InputError as error:
        reader.refuse(answer, error)
        return [Story(message_id, line=record.line)]


def flat_templates(message_id: str, items: list[Any], builder: StoryBuilder) -> list[Template]:
    """Return the templates of one message, from objects whose fields are named after slots."""
    TEMPLATES.check(len(items))
    templates = []
    for number, item in enumerate(items, start=1):
        path = f"templates[{number - 1}]"
        fields = builder.fields(item, _FIELDS, "template", path, odd_field=TYPE)
        slots = {}
        for slot in SLOTS.values():
            listed = as_list(fields.get(slot.id))
            FILLS.check(len(listed))
            fills = [_fill(slot, value, builder, path) for value in listed]
            if given := tuple([fill for fill in fills if fill.values or fill.tag_forms]):
                slots[slot.id] = given
        written = str(fields.get("id") or number).upper()
        name = written.partition(" ")[0] if slots else NO_INCIDENT
        name = str(number) if slots and name in BLANKS else name
        templates.append(Template(message_id, name, slots, "OPTIONAL" in written, builder.line))
    return templates or [Template(message_id, NO_INCIDENT, line=builder.line)]


def _fill(slot: Slot, value: Any, builder: StoryBuilder, path: str) -> Fill:
    """Return the fill that one value stands for.

    A string is in the notation of flat files, unless it is a phrase without any quotes.
    """
    if type(value) is not str or (slot.kind == "string" and '"' not in value):
        return builder.fill(slot, value, path)
    fill, problems = parse_fill(slot.id, value)
    builder.report(problems, path)
    return replace(fill, line=builder.line)

"""Gold and predictions from whatever the user has, MUC-4's keys and responses included."""

from collections.abc import Iterable
from typing import Any

from muc_score.ceaf.entities import pooled
from muc_score.core.errors import InputError, some_messages
from muc_score.core.jobs import collector_paused
from muc_score.formats.answers import Answer, Options
from muc_score.muc4.formats.field_names import role_key
from muc_score.muc4.formats.json_answers import read_json_answers
from muc_score.muc4.formats.json_documents import json_document, shape_of
from muc_score.muc4.formats.reading import Source, as_document, has_own_objects
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.muc4.formats.sniffing import is_json, load_muc4
from muc_score.muc4.formats.texts import TextSource, by_message_key, read_texts, without_dateline
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.roles import MUC_ROLES, Entity, RoleTemplate, reduce_template

RoleSource = Any
_ROUND_BRACKETS = str.maketrans("[]", "()")


@collector_paused()
def load_roles(
    source: RoleSource, options: Options, roles: list[str] | None
) -> RoleFile | Document:
    """Return role-filler templates as they are, and anything else as a document to be reduced."""
    loaded = load_muc4(source)
    if has_own_objects(loaded) or not all(is_json(text, loaded) for text in loaded.texts):
        return as_document(loaded, options)
    read = read_json_answers(loaded, options, roles or ())
    if any(map(_is_objects, read.answers)):
        return json_document(read)
    return role_file(read, roles)


def _is_objects(answer: Answer) -> bool:
    """Whether an answer holds MUC-4's objects.

    In the published formats its field's name settles it.
    """
    return not answer.field.endswith(("templates", "extracts")) and shape_of(answer) == "objects"


def reduce_document(document: Document, roles: Iterable[str] = MUC_ROLES) -> RoleFile:
    """Return templates or objects reduced to their types and five roles, spelt as in ``roles``."""
    spellings = {role_key(role): role for role in roles}
    slots = {spellings.get(role_key(role), role): slot for role, slot in MUC_ROLES.items()}
    parsed = document.parsed_file()
    contents = {
        name: [
            reduce_template(template, slots)
            for template in content.templates()
            if template.is_incident
        ]
        for name, content in parsed.contents.items()
    }
    return RoleFile(
        parsed.name,
        contents,
        parsed.ids,
        parsed.records,
        parsed.notes,
        parsed.unreadable,
        roles=[*slots],
    )


def grounded_gold(key: Document, texts: TextSource, pool: bool = False) -> RoleFile:
    """Return gold as GTT built it or, with ``pool``, as GRIT did: only what stands in the text."""
    file = reduce_document(key)
    messages = by_message_key(read_texts(texts))
    if lacking := [written for name, written in file.ids.items() if name not in messages]:
        raise InputError(f"the texts lack {some_messages(lacking)} of this key", key.name)
    for name, templates in file.contents.items():
        split = list(map(_split_at_slashes, templates))
        text = document_text(messages[name])
        file.contents[name] = [
            _grounded(group, text) for group in ([pooled(split)] if pool else split)
        ]
    file.is_pooled = pool
    return file


def gold_from_key(key: Source, texts: TextSource) -> dict[str, list[dict[str, object]]]:
    """Return the GTT gold for a MUC-4 key: for each message id, its templates as plain data.

    Mentions have no offsets. Optional templates and fills become required.

    Example:
        >>> gold = muc_score.ceaf.gold_from_key("examples/key.txt", "examples/texts.txt")
        >>> gold["DEMO-0001"][0]["incident_type"]
        'bombing'
    """
    file = grounded_gold(as_document(key, Options("key")), texts)
    return {
        file.ids[name]: [
            {"incident_type": label}
            | {role: [list(entity) for entity in roles.get(role, ())] for role in MUC_ROLES}
            for label, roles in templates
        ]
        for name, templates in file.contents.items()
    }


def document_text(message: str) -> str:
    lines = (line.rstrip() for line in without_dateline(message).split("\n"))
    text = "\n".join(lines).lower().translate(_ROUND_BRACKETS)
    return text.replace("\n\n", " ").replace("\n", " ")


def _split_at_slashes(template: RoleTemplate) -> RoleTemplate:
    """Return a template with each mention split at every slash, as GTT's script did."""

    def split(entity: Entity) -> Entity:
        return tuple(piece.strip() for mention in entity for piece in mention.split("/"))

    roles = {role: list(map(split, entities)) for role, entities in template.roles.items()}
    return RoleTemplate(template.type, roles)


def _grounded(template: RoleTemplate, text: str) -> RoleTemplate:
    """Return a template with only the mentions that stand in the text, in the text's order."""

    def found(entities: Iterable[Entity]) -> list[Entity]:
        mentions = (
            [mention for mention in entity if mention and mention in text] for entity in entities
        )
        ordered = [tuple(sorted(kept, key=text.index)) for kept in mentions if kept]
        return sorted(ordered, key=lambda entity: text.index(entity[0]))

    roles = {role: kept for role, entities in template.roles.items() if (kept := found(entities))}
    return RoleTemplate(template.type, roles)

"""Role-filler gold and predictions from MUC-4 keys and responses."""

from collections.abc import Iterable

from muc_score.ceaf.entities import pooled
from muc_score.errors import InputError, some_messages
from muc_score.formats.answers import Layout
from muc_score.muc4.formats.field_names import role_key
from muc_score.muc4.formats.reading import Source, as_document
from muc_score.muc4.formats.role_files import RoleFile
from muc_score.muc4.formats.texts import TextSource, by_message_key, read_texts, without_dateline
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.roles import MUC_ROLES, Entity, RoleTemplate, reduce_template

_ROUND_BRACKETS = str.maketrans("[]", "()")


def reduce_document(document: Document, roles: Iterable[str] = MUC_ROLES) -> RoleFile:
    """Templates or objects, reduced to their types and five roles, spelt as in ``roles``."""
    spellings = {role_key(role): role for role in roles}
    slots = {spellings.get(role_key(role), role): slot for role, slot in MUC_ROLES.items()}
    file = RoleFile(
        document.name, list(slots), notes=list(document.notes), unreadable=list(document.unreadable)
    )
    for name, content in document.messages.items():
        file.ids[name] = content.message_id
        file.places[name] = document.file_of(name), content.line
        incidents = [template for template in content.templates() if template.is_incident]
        file.documents[name] = [reduce_template(template, slots) for template in incidents]
    return file


def grounded_gold(key: Document, texts: TextSource, pool: bool = False) -> RoleFile:
    """Gold as GTT built it, or with ``pool`` as GRIT did: only what stands in the text."""
    file = reduce_document(key)
    messages = by_message_key(read_texts(texts))
    if lacking := [written for name, written in file.ids.items() if name not in messages]:
        raise InputError(f"the texts lack {some_messages(lacking)} of this key", key.name)
    for name, templates in file.documents.items():
        split = list(map(_split_at_slashes, templates))
        text = document_text(messages[name])
        file.documents[name] = [
            _grounded(one, text) for one in ([pooled(split)] if pool else split)
        ]
    file.is_pooled = pool
    return file


def gold_from_key(key: Source, texts: TextSource) -> dict[str, list[dict[str, object]]]:
    """The GTT gold for a MUC-4 key: for each message id, its templates as plain data.

    Mentions have no offsets. Optional templates and fills become required.
    """
    file = grounded_gold(as_document(key, Layout("key")), texts)
    return {
        file.ids[name]: [
            {"incident_type": label}
            | {role: [list(entity) for entity in roles.get(role, ())] for role in MUC_ROLES}
            for label, roles in templates
        ]
        for name, templates in file.documents.items()
    }


def document_text(message: str) -> str:
    lines = (line.rstrip() for line in without_dateline(message).split("\n"))
    text = "\n".join(lines).lower().translate(_ROUND_BRACKETS)
    return text.replace("\n\n", " ").replace("\n", " ")


def _split_at_slashes(template: RoleTemplate) -> RoleTemplate:
    """GTT's script split at every slash, even one inside quotes."""

    def split(entity: Entity) -> Entity:
        return tuple(piece.strip() for mention in entity for piece in mention.split("/"))

    roles = {role: list(map(split, entities)) for role, entities in template.roles.items()}
    return RoleTemplate(template.type, roles)


def _grounded(template: RoleTemplate, text: str) -> RoleTemplate:
    def found(entities: Iterable[Entity]) -> list[Entity]:
        mentions = ([one for one in entity if one and one in text] for entity in entities)
        ordered = [tuple(sorted(kept, key=text.index)) for kept in mentions if kept]
        return sorted(ordered, key=lambda entity: text.index(entity[0]))

    roles = {role: kept for role, entities in template.roles.items() if (kept := found(entities))}
    return RoleTemplate(template.type, roles)

"""Files of role-filler templates (GTT, GRIT, IterX, language models), and their stories."""

import json

from attrs import Factory, define

from muc_score.errors import InputError, Note, at, excerpt, plain
from muc_score.formats.answers import Answer, AnswerReader, Unreadable
from muc_score.formats.json_file import Record
from muc_score.muc4 import sizes
from muc_score.muc4.formats.json_answers import JsonAnswers, items_of
from muc_score.muc4.formats.role_templates import TemplateReader
from muc_score.muc4.objects.document import Document, flatten, stories_of
from muc_score.muc4.objects.model import Story
from muc_score.muc4.objects.roles import (
    MUC_ROLES,
    RoleTemplate,
    expand_templates,
    reduce_template,
    type_labels,
)
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.template import message_key
from muc_score.muc4.templates.values import read_values


@define
class RoleFile:
    """Templates by ``message_key``. Where ``is_pooled``, each document has one, without a type."""

    name: str
    roles: list[str]
    documents: dict[str, list[RoleTemplate]] = Factory(dict)
    ids: dict[str, str] = Factory(dict)
    is_pooled: bool = False
    notes: list[Note] = Factory(list)
    unreadable: list[Unreadable] = Factory(list)
    places: dict[str, Record | tuple[str, int]] = Factory(dict)

    def place_of(self, name: str) -> tuple[str, int]:
        """The file and line of a document."""
        place = self.places[name]
        return (place.file, place.line) if isinstance(place, Record) else place


def role_file(read: JsonAnswers, roles: list[str] | None) -> RoleFile:
    """Read templates with the gold's roles or, given None, as gold with whatever roles it has."""
    reader = TemplateReader(roles)
    file = RoleFile(
        read.name, reader.roles, notes=read.reader.notes, unreadable=read.reader.unreadable
    )
    if not read.answers:
        raise InputError("there are no documents in it", read.name, 1)
    first_with: dict[str, Answer] = {}
    pooled = set()
    for answer in read.answers:
        if answer.id is not None:
            known = len(reader.ignored)
            _add(file, answer, answer.id, _templates(answer, reader, read.reader))
            if len(reader.ignored) > known:
                first_with |= dict.fromkeys(reader.ignored[known:], answer)
            if not answer.unreadable:
                pooled.add("extracts" in answer.field.lower())
    if len(pooled) > 1:
        raise InputError("extracts can't be joined with templates", read.name)
    file.is_pooled = True in pooled
    if not reader.ignored:
        return file
    if roles == [] and not reader.has_seen_a_role:
        # Where the gold lists no role at all, the predictions' own roles count.
        return role_file(read, None)
    if misspelling := reader.misspelling():
        raise first_with[misspelling[0]].record.error(misspelling[1])
    names = ", ".join(map(excerpt, reader.ignored[:10]))
    if not reader.has_seen_a_role:
        cause = f"its templates have the fields {names}, and none of the roles"
        raise InputError(f"{cause} {', '.join(reader.roles or MUC_ROLES)}", file.name, 1)
    file.notes.append(Note(f"ignored fields that are not roles: {names}", file.name))
    return file


def _templates(answer: Answer, reader: TemplateReader, answers: AnswerReader) -> list[RoleTemplate]:
    try:
        templates = reader.templates(items_of(answer))
    except InputError as error:
        answers.refuse(answer, error)
        return []
    while reader.oddities:
        answers.forgive(answer, reader.oddities.pop(), "it counts as a wrong one")
    return templates


def _add(file: RoleFile, answer: Answer, document_id: str, templates: list[RoleTemplate]) -> None:
    name = message_key(document_id)
    if name not in file.documents:
        file.documents[name] = templates
        file.ids[name] = plain(document_id)
        file.places[name] = answer.record
    elif answer.record.is_list and getattr(file.places[name], "file", None) == answer.record.file:
        # IterX writes a line for each template, under the same id.
        file.documents[name] += templates
        if len(file.documents[name]) > sizes.TEMPLATES.most:
            sizes.TEMPLATES.check(len(file.documents[name]), *file.place_of(name))
    else:
        raise answer.record.error(f"{document_id}: repeated document id")


def role_stories(file: RoleFile) -> list[Story]:
    """An unknown type gets a note in the file."""
    stories = []
    for name, templates in file.documents.items():
        place = file.place_of(name)
        with at(*place):
            for template in templates:
                problems = read_values(TYPE, tuple(type_labels(template.type))).problems
                file.notes += [Note(problem, *place) for problem in problems]
            kept = [template for template in templates if template.roles or not file.is_pooled]
            stories.append(expand_templates(file.ids[name], kept, place[1]))
    return stories


def role_slots(file: RoleFile) -> frozenset[str]:
    """The slots that the file's format can fill."""
    return frozenset(MUC_ROLES.values()) | (frozenset() if file.is_pooled else {TYPE})


def write_role_stories(document: Document) -> str:
    """JSON Lines that keep the document's slots: GRIT's shape if it has no types."""
    lines = []
    for story in stories_of(document):
        flat = [template for template in flatten([story]) if template.is_incident]
        reduced = [reduce_template(template, MUC_ROLES) for template in flat]
        if TYPE in (document.slots or ()):
            content: dict[str, object] = {
                "templates": [{"incident_type": t.type, **t.roles} for t in reduced]
            }
        else:
            content = {"extracts": reduced[0].roles if reduced else {}}
        lines.append(json.dumps({"docid": story.message_id, **content}) + "\n")
    return "".join(lines)

"""Files of role-filler templates (GTT, GRIT, IterX, language models), and their stories."""

import json
from collections.abc import Mapping

from attrs import Factory, define

from muc_score.core.errors import InputError, Note, at, excerpt, plain
from muc_score.formats.answers import Answer, Answers, ParsedFile
from muc_score.muc4.formats.json_answers import items_of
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
from muc_score.muc4.templates.template import TEMPLATES, message_key
from muc_score.muc4.templates.values import read_values


@define
class RoleFile(ParsedFile[list[RoleTemplate]]):
    """A file of role-filler templates.

    If it ``is_pooled``, it is GRIT's: each document has one template, without a type.
    """

    roles: list[str] = Factory(list)
    is_pooled: bool = False

    @property
    def needs_pooling(self) -> bool:
        """Whether GRIT's metric must first pool each document's templates into one."""
        has_templates = (
            len(templates) > 1 or templates[0].type
            for templates in self.contents.values()
            if templates
        )
        return not self.is_pooled and any(has_templates)


def role_file(
    read: Answers, roles: list[str] | None, answers: list[Answer] | None = None
) -> RoleFile:
    """Read templates with the gold's roles or, given None, as gold with whatever roles it has."""
    reader = TemplateReader(roles)
    file = RoleFile(read.name, notes=read.notes, unreadable=read.unreadable, roles=reader.roles)
    if not read.answers:
        raise InputError("there are no documents in it", read.name, 1)
    first_with: dict[str, Answer] = {}
    pooled = set()
    for answer in answers or read.answers:
        if answer.id is not None:
            known = len(reader.ignored)
            _add(file, answer, answer.id, _templates(answer, reader, read))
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
        return role_file(read, None, answers)
    _report_ignored_fields(file, reader, first_with)
    return file


def _report_ignored_fields(
    file: RoleFile, reader: TemplateReader, first_with: Mapping[str, Answer]
) -> None:
    """Note the fields that are no roles. A misspelt role, or no role at all, is an error."""
    if misspelling := reader.misspelling():
        raise first_with[misspelling[0]].record.error(misspelling[1])
    names = ", ".join(map(excerpt, reader.ignored[:10]))
    if not reader.has_seen_a_role:
        cause = f"its templates have the fields {names}, and none of the roles"
        raise InputError(f"{cause} {', '.join(reader.roles or MUC_ROLES)}", file.name, 1)
    file.notes.append(Note(f"ignored fields that are not roles: {names}", file.name))


def _templates(answer: Answer, reader: TemplateReader, answers: Answers) -> list[RoleTemplate]:
    try:
        templates = reader.templates(items_of(answer))
    except InputError as error:
        answers.refuse(answer, error)
        return []
    while reader.oddities:
        answers.forgive(answer, reader.oddities.pop(), "it counts as a wrong one")
    return templates


def _add(file: RoleFile, answer: Answer, document_id: str, templates: list[RoleTemplate]) -> None:
    """Add one document's templates to a file. Only IterX's lines may repeat an id."""
    name = message_key(document_id)
    if name not in file.contents:
        file.contents[name] = templates
        file.ids[name] = plain(document_id)
        file.records[name] = answer.record.place(with_value=True)
    elif answer.record.is_list and file.records[name].file == answer.record.file:
        # IterX writes a line for each template, under the same id.
        file.contents[name] += templates
        if len(file.contents[name]) > TEMPLATES.most:
            first = file.records[name]
            TEMPLATES.check(len(file.contents[name]), first.file, first.line)
    else:
        raise answer.record.error(f"{document_id}: repeated document id")


def role_stories(file: RoleFile) -> list[Story]:
    """Return a file's templates as stories, and add a note to the file on each unknown type."""
    stories = []
    for name, templates in file.contents.items():
        place = file.records[name].file, file.records[name].line
        with at(*place):
            for template in templates:
                problems = read_values(TYPE, tuple(type_labels(template.type))).problems
                file.notes += [Note(problem, *place) for problem in problems]
            kept = [template for template in templates if template.roles or not file.is_pooled]
            stories.append(expand_templates(file.ids[name], kept, place[1]))
    return stories


def role_slots(file: RoleFile) -> frozenset[str]:
    """Return the slots that the file's format can fill."""
    return frozenset(MUC_ROLES.values()) | (frozenset() if file.is_pooled else {TYPE})


def write_role_stories(document: Document) -> str:
    """Return JSON Lines that keep the document's slots, in GRIT's shape if it has no types."""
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

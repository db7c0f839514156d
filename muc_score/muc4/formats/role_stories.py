"""Role-filler files as stories, so that they can be scored as objects."""

import json

from muc_score.errors import Note, at
from muc_score.formats.json_file import JsonFile
from muc_score.formats.sides import Side
from muc_score.muc4.formats.role_files import read_role_files
from muc_score.muc4.objects.document import Document, flatten, stories_of
from muc_score.muc4.objects.roles import MUC_ROLES, expand_templates, reduce_template, type_labels
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.values import read_values


def read_role_stories(file: JsonFile, side: Side) -> Document:
    roles = read_role_files([file], file.text.name, side, MUC_ROLES)
    stories = []
    for name, templates in roles.documents.items():
        line = file.advance_to(roles.ids[name])
        with at(roles.name, line):
            for template in templates:
                problems = read_values(TYPE, tuple(type_labels(template.type))).problems
                roles.notes += [Note(problem, roles.name, line) for problem in problems]
            kept = [template for template in templates if template.roles or not roles.is_pooled]
            stories.append(expand_templates(roles.ids[name], kept, line))
    slots = frozenset(MUC_ROLES.values()) | (frozenset() if roles.is_pooled else {TYPE})
    return Document(
        tuple(stories), roles.name, tuple(roles.notes), slots, "roles", {}, roles.has_other_side
    )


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

"""Role-filler files as stories, so that they can be scored as objects."""

import json

from muc_score.errors import Note, at
from muc_score.muc4.formats.role_files import RoleFile
from muc_score.muc4.objects.document import Document, flatten, stories_of
from muc_score.muc4.objects.model import Story
from muc_score.muc4.objects.roles import MUC_ROLES, expand_templates, reduce_template, type_labels
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.values import read_values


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

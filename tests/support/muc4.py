"""Helpers for writing small MUC-4 keys and responses in tests."""

import muc_score
from muc_score.formats.files import TextFile
from muc_score.formats.sources import Input
from muc_score.muc4.formats.reading import as_document
from muc_score.muc4.templates.slots import SLOTS
from tests.support.generate import flat


def template(**slots):
    """An attack. Slots are named by id, as in ``hum_tgt_name``, and take a line or a list."""
    given = {"inc_type": "ATTACK"} | slots
    return {
        SLOTS[name.replace("_", "-")].number: [lines] if isinstance(lines, str) else lines
        for name, lines in given.items()
    }


def flat_text(*templates):
    return flat({"M-1": list(templates)})


def document(text):
    return as_document(Input("file", [TextFile("file", text)]))


def message(*templates):
    return document(flat_text(*templates))


def incident(**slots):
    """The incident that a template converts to, and the kinds of repair that it needed."""
    (story,) = muc_score.convert(message(template(**slots)))
    return story.incidents[0], [repair.kind for repair in story.repairs]


def verdict(slot, key, response, **settings):
    """The flat verdict on one pair of fills, in templates that are sure to align."""
    anchor = {"perp_org_id": '"RED FRONT"'} if slot != "perp_org_id" else {"phys_tgt_id": '"MILL"'}
    sides = [message(template(**anchor, **{slot: fill})) for fill in (key, response)]
    _, match = muc_score.score(*sides, **settings).messages[0].flat
    (found,) = [fill.verdict for fill in match.fills if fill.slot == slot.replace("_", "-")]
    return found.grade.name.lower(), found.rule

"""Helpers for writing small keys and responses in tests."""

from pathlib import Path

import muc_score
from benchmarks.generate import flat
from muc_score.engine import alignment, fills, whole
from muc_score.formats.files import TextFile
from muc_score.formats.sources import Input
from muc_score.muc4.formats.reading import as_document
from muc_score.muc4.templates.slots import SLOTS

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
KEY = EXAMPLES / "key.txt"
RESPONSE = EXAMPLES / "response.txt"
TEXTS = EXAMPLES / "texts.txt"
TABLES = ("meta_slot", "object_tot", "ff_object_tot", "pseudo_tot")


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


def counts(tally):
    return [tally.cor, tally.par, tally.inc, tally.spu, tally.mis]


def tables(result, names=TABLES):
    return {name: getattr(result, name) for name in names}


def verdict(slot, key, response, **settings):
    """The flat verdict on one pair of fills, in templates that are sure to align."""
    anchor = {"perp_org_id": '"RED FRONT"'} if slot != "perp_org_id" else {"phys_tgt_id": '"MILL"'}
    sides = [message(template(**anchor, **{slot: fill})) for fill in (key, response)]
    _, match = muc_score.score(*sides, **settings).messages[0].flat
    (found,) = [fill.verdict for fill in match.fills if fill.slot == slot.replace("_", "-")]
    return found.grade.name.lower(), found.rule


def treat_lists_as_long(patch):
    for module in (alignment, fills):
        patch.setattr(module, "is_bulk", lambda *sides: True)
    patch.setattr(whole, "_FEW_PAIRS", 0)

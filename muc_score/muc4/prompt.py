"""The MUC-4 task, worded for a language model."""

import json
import textwrap
from importlib.resources import files
from string import Template

from muc_score.muc4.templates.vocabularies import VOCABULARIES

_WIDTH = 100
_EXAMPLE = {
    "date": ["1990-03-14"],
    "location": ["PERU: PUERTO ALBA (CITY)"],
    "type": "BOMBING",
    "stage": "ACCOMPLISHED",
    "category": ["TERRORIST ACT"],
    "physical_total": [],
    "human_total": [],
    "instruments": [{"name": ["CAR BOMB"], "type": ["VEHICLE BOMB"]}],
    "perpetrators": [
        {
            "individual": [],
            "organization": ["RED DAWN FRONT"],
            "confidence": ["SUSPECTED OR ACCUSED BY AUTHORITIES"],
        }
    ],
    "physical_targets": [
        {
            "name": ["COASTAL SAVINGS BANK"],
            "type": ["FINANCIAL"],
            "number": ["1"],
            "nation": [],
            "effect": ["SOME DAMAGE"],
        }
    ],
    "human_targets": [
        {
            "name": [],
            "description": ["CUSTOMERS"],
            "type": ["CIVILIAN"],
            "number": ["2"],
            "nation": [],
            "effect": ["INJURY"],
        }
    ],
}


def prompt() -> str:
    """The instructions for the MUC-4 task. A message's text goes after them."""
    lists = {slot.replace("-", "_"): ", ".join(values) for slot, values in VOCABULARIES.items()}
    template = files(__package__).joinpath("prompt.txt").read_text("utf-8")
    paragraphs = [
        textwrap.fill(Template(one).safe_substitute(lists), _WIDTH) if "$" in one else one
        for one in template.split("\n\n")
    ]
    return Template("\n\n".join(paragraphs)).substitute(
        example=json.dumps({"incidents": [_EXAMPLE]})
    )

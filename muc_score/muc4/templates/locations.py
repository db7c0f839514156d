"""Locations: a country, then places, each with its kind."""

import re
from itertools import product
from math import prod

from muc_score.core import limits
from muc_score.muc4.templates.grouping import alternatives, balanced, split_outside

_KIND = re.compile(r"\(([^()]*)\)")


def read_locations(texts: list[str]) -> list[str]:
    """Spell out every location that a fill's alternatives stand for."""
    locations: list[str] = []
    previous: list[list[str]] = []
    for text in [option for given in texts for option in alternatives(balanced(given.upper()))]:
        steps = [places for step in split_outside(text, ":") if (places := _places(step))]
        # In "PERU: LIMA (CITY) / CALLAO (CITY)" the second alternative is for the place alone.
        if len(steps) == 1 and "(" in text and len(previous) > 1:
            steps = previous[:-1] + steps
        previous = steps
        if steps:
            locations += _combinations(steps, ": ")
        limits.ALTERNATIVES.check(len(locations))
    return locations


def steps_of(form: str) -> list[str]:
    """Return the country and the places in the form of a location."""
    return form.split(" : ")


def _places(step: str) -> list[str]:
    """Return the alternatives for one step of a location. A blank step has none."""
    places = []
    for place in alternatives(step):
        if len(split_outside(place, ":")) > 1:
            places += read_locations([place])
            continue
        pieces = _KIND.split(place)
        options = [
            [f"({kind.strip()})" for kind in piece.split("/")] if is_kind % 2 else [piece.strip()]
            for is_kind, piece in enumerate(pieces)
        ]
        places += _combinations(options, " ")
    return [place for place in places if place.strip(" -*")]


def _combinations(options: list[list[str]], joint: str) -> list[str]:
    limits.ALTERNATIVES.check(prod(map(len, options)))
    return [joint.join(filter(None, choice)) for choice in product(*options)]

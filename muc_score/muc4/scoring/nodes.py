"""Templates, incidents and objects in the one shape that alignment works on."""

from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from attrs import define

from muc_score.muc4.objects.convert import convert_message
from muc_score.muc4.objects.flatten import flatten_story
from muc_score.muc4.objects.model import PART_FIELDS, Incident, Part, Story
from muc_score.muc4.scoring.rulings import TemplateRulings
from muc_score.muc4.templates.slots import NAME
from muc_score.muc4.templates.template import Slots, Template

TEMPLATE = "template"

_NO_PARTS: Mapping[str, list["Unit"]] = {}
_KEY_FILL_CONTENT = attrgetter("forms", "tag_forms", "optional")
_RESPONSE_FILL_CONTENT = attrgetter("forms", "tag_forms")


@define(eq=False)
class Unit:
    """Something that is aligned as a whole.

    Fills and parts are sorted by content, so that no tie depends on the order of a file.
    ``slots`` and ``parts`` are what is scored. ``given`` and ``given_parts`` also hold the rest,
    which can still show that two units belong together.
    """

    kind: str
    source: Template | Incident | Part
    template_id: str
    optional: bool
    rulings: TemplateRulings
    given: Slots
    slots: Slots
    given_parts: Mapping[str, list["Unit"]]
    parts: Mapping[str, list["Unit"]]
    _names: frozenset[str] | None = None

    def names(self) -> frozenset[str]:
        """The forms of the people's names in the unit."""
        if self._names is None:
            self._names = frozenset(
                form for fill in self.given.get(NAME, ()) for form in fill.forms
            )
        return self._names

    def required_fills(self) -> int:
        """How many fills go missing if the unit counts but is left unaligned."""
        own = sum([not fill.optional for fills in self.slots.values() for fill in fills])
        inner = (part for parts in self.parts.values() for part in parts if not part.optional)
        return own + sum([part.required_fills() for part in inner])


class Side(NamedTuple):
    """How the messages of a key or a response become units."""

    is_key: bool
    premodifiers: frozenset[str]
    scored: frozenset[str] | None

    def content(self, unit: Unit) -> tuple[Any, ...]:
        """All that decides a unit's score, apart from its id."""
        fill_content = _KEY_FILL_CONTENT if self.is_key else _RESPONSE_FILL_CONTENT
        return (
            sorted([(slot, *map(fill_content, fills)) for slot, fills in unit.given.items()]),
            [(kind, *map(self.content, parts)) for kind, parts in unit.given_parts.items()],
            unit.optional,
        )

    def in_order(self, units: list[Unit]) -> list[Unit]:
        if len(units) > 1:
            units.sort(key=lambda unit: (self.content(unit), unit.template_id))
        return units

    def unit(
        self, source: Template | Incident | Part, template_id: str, rulings: TemplateRulings
    ) -> Unit:
        given = source.slots
        for fills in given.values():
            if len(fills) != 1 or not fills[0].values:
                given = self._sorted(given)
                break
        given_parts = _NO_PARTS
        if isinstance(source, Incident):
            given_parts = {
                kind: self.in_order([self.unit(part, template_id, rulings) for part in parts])
                for kind, field in PART_FIELDS.items()
                if (parts := getattr(source, field))
            }
        kind = TEMPLATE if isinstance(source, Template) else source.kind
        slots, parts = given, given_parts
        if self.scored is not None:
            slots = {slot: fills for slot, fills in given.items() if slot in self.scored}
            parts = {
                inner: [part for part in units if part.slots] for inner, units in parts.items()
            }
        optional = self.is_key and source.optional
        return Unit(kind, source, template_id, optional, rulings, given, slots, given_parts, parts)

    def _sorted(self, slots: Slots) -> Slots:
        """In order of content, and without the blanks that only hold positions."""
        content = _KEY_FILL_CONTENT if self.is_key else _RESPONSE_FILL_CONTENT
        result = {}
        for slot, fills in slots.items():
            if len(fills) != 1 or not fills[0].values:
                fills = tuple(sorted([fill for fill in fills if fill.values], key=content))
            if fills:
                result[slot] = fills
        return result


class Message:
    """One side of a message, in both shapes. Each is worked out when it is first needed."""

    def __init__(
        self,
        content: Story | list[Template],
        side: Side,
        rulings: Mapping[str, TemplateRulings] | None = None,
    ) -> None:
        first = content if isinstance(content, Story) else content[0]
        self.id = first.message_id
        self.line = first.line
        self.content = content
        self.side = side
        self._rulings = rulings or {}

    @cached_property
    def story(self) -> Story:
        if isinstance(self.content, Story):
            return self.content
        return convert_message(self.content, self.side.premodifiers)

    @cached_property
    def incidents(self) -> list[Unit]:
        return self._units([*self.story.numbered()])

    @cached_property
    def templates(self) -> list[Unit]:
        flat = flatten_story(self.content) if isinstance(self.content, Story) else self.content
        return self._units([(template.id, template) for template in flat if template.is_incident])

    def scored_content(self) -> list[object]:
        """All that decides a score, apart from spelling, layout and order."""
        units = (*self.templates, *self.incidents)
        return [(unit.template_id.upper(), self.side.content(unit)) for unit in units]

    def _units(self, sources: list[tuple[str, Template | Incident]]) -> list[Unit]:
        units = [
            self.side.unit(source, name, self._rulings.get(name.upper(), {}))
            for name, source in sources
        ]
        return self.side.in_order(units)

"""MUC-4's templates, incidents and objects, as nodes for the engine."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from muc_score.core.nodes import Message, Node
from muc_score.muc4.objects.document import Content
from muc_score.muc4.objects.model import PART_FIELDS, Incident, Part
from muc_score.muc4.schema import STORY, TEMPLATE
from muc_score.muc4.scoring.rulings import TemplateRulings
from muc_score.muc4.templates.slots import INCIDENT, NAME
from muc_score.muc4.templates.template import Slots, Template

_KEY_FILL_CONTENT = attrgetter("forms", "tag_forms", "optional")
_RESPONSE_FILL_CONTENT = attrgetter("forms", "tag_forms")
_NO_PARTS: Mapping[str, Sequence["Muc4Node"]] = {}
_NO_RULINGS: TemplateRulings = {}


class Muc4Node(Node, eq=False, gc=False, kw_only=True):
    """Its label is the id of its template, and ``rulings`` are those on that template.

    ``slots`` and ``children`` are what is scored. ``all_slots`` and ``all_children`` also hold the
    rest, which can still show that two nodes belong together.
    """

    rulings: TemplateRulings
    all_slots: Slots
    all_children: Mapping[str, Sequence["Muc4Node"]]


@lru_cache(4)
def names_of(node: Muc4Node) -> frozenset[str]:
    """Return the forms of the people's names in a node, which each of its pairs of fills may ask
    for.
    """
    return frozenset(form for fill in node.all_slots.get(NAME, ()) for form in fill.forms)


class NodeMaker(NamedTuple):
    """How the messages of a key or a response become nodes.

    Fills and objects are sorted by content, so that no tie depends on the order of a file. The
    same content feeds the digests in stored baselines, so it must not change.
    """

    is_key: bool
    premodifiers: frozenset[str]
    scored: frozenset[str] | None

    def content(self, node: Muc4Node) -> tuple[Any, ...]:
        """Return all that decides a node's score, apart from its id."""
        fill_content = _KEY_FILL_CONTENT if self.is_key else _RESPONSE_FILL_CONTENT
        return (
            sorted([(slot, *map(fill_content, fills)) for slot, fills in node.all_slots.items()]),
            [(kind, *map(self.content, parts)) for kind, parts in node.all_children.items()],
            node.optional,
        )

    def in_order(self, nodes: list[Muc4Node]) -> list[Muc4Node]:
        if len(nodes) > 1:
            nodes.sort(key=lambda node: (self.content(node), node.label))
        return nodes

    def node(
        self, source: Template | Incident | Part, template_id: str, rulings: TemplateRulings
    ) -> Muc4Node:
        """Return the node of a template, an incident or an object inside one."""
        all_slots = source.slots
        for fills in all_slots.values():
            if len(fills) != 1 or not fills[0].values:
                all_slots = self._sorted(all_slots)
                break
        all_children = _NO_PARTS
        if isinstance(source, Incident):
            all_children = {
                kind: self.in_order([self.node(part, template_id, rulings) for part in parts])
                for kind, field in PART_FIELDS.items()
                if (parts := getattr(source, field))
            }
        slots, children = all_slots, all_children
        if self.scored is not None:
            slots = {slot: fills for slot, fills in all_slots.items() if slot in self.scored}
            children = {
                kind: scored
                for kind, parts in all_children.items()
                if (scored := [part for part in parts if part.slots])
            }
        return Muc4Node(
            TEMPLATE if isinstance(source, Template) else source.kind,
            template_id,
            slots,
            children,
            self.is_key and source.optional,
            rulings=rulings,
            all_slots=all_slots,
            all_children=all_children,
        )

    def _sorted(self, slots: Slots) -> Slots:
        """Return some slots with their fills in order of content, and without blanks."""
        content = _KEY_FILL_CONTENT if self.is_key else _RESPONSE_FILL_CONTENT
        result = {}
        for slot, fills in slots.items():
            if len(fills) != 1 or not fills[0].values:
                fills = tuple(sorted([fill for fill in fills if fill.values], key=content))
            if fills:
                result[slot] = fills
        return result


class Muc4Message(Message):
    """One side of a message, as objects and as templates. Each is made when it is needed.

    Only a key keeps them, as it may serve many responses.
    """

    __slots__ = ("_incidents", "_rulings", "_templates", "content", "maker")

    def __init__(
        self,
        content: Content,
        maker: NodeMaker,
        rulings: Mapping[str, TemplateRulings] | None = None,
    ) -> None:
        self.id = content.message_id
        self.content = content
        self.maker = maker
        self._rulings = rulings
        self._incidents: list[Muc4Node] | None = None
        self._templates: list[Muc4Node] | None = None

    @property
    def incidents(self) -> list[Muc4Node]:
        nodes = self._incidents
        if nodes is None:
            nodes = self._nodes(self.content.story(self.maker.premodifiers).numbered())
            self._incidents = nodes if self.maker.is_key else None
        return nodes

    @property
    def templates(self) -> list[Muc4Node]:
        """The message's templates as nodes."""
        nodes = self._templates
        if nodes is None:
            nodes = self._nodes(
                (template.id, template)
                for template in self.content.templates()
                if template.is_incident
            )
            self._templates = nodes if self.maker.is_key else None
        return nodes

    @property
    def tree(self) -> Node:
        return _story(INCIDENT, self.incidents)

    @property
    def flat(self) -> Node:
        return _story(TEMPLATE, self.templates)

    def scored_content(self) -> list[object]:
        """Return all that decides a score, apart from spelling, layout and order."""
        nodes = (*self.templates, *self.incidents)
        return [(node.label.upper(), self.maker.content(node)) for node in nodes]

    def _nodes(self, sources: Iterable[tuple[str, Template | Incident]]) -> list[Muc4Node]:
        rulings = self._rulings or {}
        nodes = [
            self.maker.node(source, name, rulings.get(name.upper(), _NO_RULINGS))
            for name, source in sources
        ]
        return self.maker.in_order(nodes)


def _story(child_type: str, children: list[Muc4Node]) -> Node:
    return Node(STORY, "", {}, {child_type: children} if children else {})

"""Digests of a key and its settings that no rule for comparing values can change."""

from collections.abc import Collection

from attrs import asdict
from msgspec import Raw
from msgspec.json import Encoder

from muc_score.core.forms import POSITION
from muc_score.core.nodes import Fill, Node
from muc_score.core.types import Arrangement, Schema
from muc_score.nested.planning.plan import Branch, fields_of, leaves_of
from muc_score.scoring.signature import digest

# This goes up whenever some key and response would score differently under the same settings.
RULES_REVISION = "3"

# What was not given as text is encoded as it was, without quotes.
_encode = Encoder(order="sorted", enc_hook=lambda unquoted: Raw(str(unquoted))).encode


def settings_digest(schema: Schema, root: Branch, ignored: Collection[str]) -> str:
    """Return a digest of how each field is scored, for the signature."""
    types = {
        name: [sorted(object_type.id_slots), object_type.arrangement.name]
        for name, object_type in schema.types.items()
    }
    kinds = {slot: [kind.name, asdict(kind)] for slot, kind in schema.kinds.items()}
    references = {slot.id: slot.refers_to for slot in schema.slots.values() if slot.refers_to}
    single = [
        field.path for node in root.walk() for field in node.fields.values() if field.is_single
    ]
    paths = map(sorted, (schema.ordered_slots, schema.common_slots, single, ignored))
    accepted = {leaf.id: leaf.scored.groups for leaf in leaves_of(root) if leaf.scored.groups}
    by_position = sorted(field.path for field in fields_of(root) if field.scored.by_position)
    return digest(_encode([types, kinds, references, *paths, root.is_open, accepted, *by_position]))


def message_digest(tree: Node, schema: Schema) -> str:
    return digest(_as_written(tree, schema))


def _as_written(node: Node, schema: Schema) -> bytes:
    """Return a node's values as bytes, sorted wherever the file's order doesn't count."""
    content: dict[str, object] = {}
    for slot, fills in node.slots.items():
        if len(fills) == 1 == len(fills[0].values) and not fills[0].optional:
            content[slot] = fills[0].values
        else:
            is_ordered = slot in schema.ordered_slots or fills[0].forms[0][0] == POSITION
            content[slot] = _listed(list(map(_fill, fills)), is_ordered)
    for name, children in node.children.items():
        is_ordered = schema.types[name].arrangement is Arrangement.ORDERED
        content[f"{name}[]"] = _listed(
            [_as_written(child, schema) for child in children], is_ordered
        )
    return _encode([content, node.optional, node.entry and node.entry.values])


def _fill(fill: Fill) -> bytes:
    return _encode([sorted(fill.values), fill.optional])


def _listed(items: list[bytes], is_ordered: bool) -> Raw:
    return Raw(b",".join(items if is_ordered else sorted(items)))

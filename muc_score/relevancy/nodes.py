"""Concept nodes, and the JSON Lines file in which any parser can supply them."""

import json
from typing import NamedTuple

import msgspec

from muc_score.core.errors import at, plain
from muc_score.formats.files import PathLike, read_text, write_file
from muc_score.formats.json_file import converted
from muc_score.formats.sources import plain_records

Signature = tuple[str, str]
Triple = tuple[str, str, str]


class ConceptNode(NamedTuple):
    """A typed frame that a word triggered. ``slots`` are (slot, feature) pairs of its fillers.

    ``is_open`` marks a node whose trigger is not in the dictionary.

    Example:
        >>> muc_score.relevancy.ConceptNode("kidnapped", "kidnapping").signature
        ('kidnapped', 'kidnapping')
    """

    trigger: str
    type: str
    slots: tuple[tuple[str, str], ...] = ()
    sentence: str = ""
    is_open: bool = False

    @property
    def signature(self) -> Signature:
        return self.trigger, self.type

    @property
    def triples(self) -> list[Triple]:
        return [(self.type, slot, feature) for slot, feature in self.slots]


class Nodes(dict[str, list[ConceptNode]]):
    """The concept nodes of each text, by id. They can stand wherever texts are asked for.

    Example:
        >>> list(muc_score.relevancy.Analyser().analyse_all({"t1": "A bomb exploded."}))
        ['t1']
    """


class _StoredNode(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A concept node as its file has it."""

    trigger: str
    type: str
    slots: dict[str, list[str] | str] = {}
    sentence: str = ""
    open: bool = False


def read_nodes(path: PathLike) -> Nodes:
    """Read a line a text, of ``{"message_id": ..., "nodes": [...]}``.

    Example:
        >>> from muc_score.relevancy import ConceptNode, Nodes, read_nodes, write_nodes
        >>> write_nodes(Nodes(t1=[ConceptNode("exploded", "bombing")]), "nodes.jsonl")
        >>> read_nodes("nodes.jsonl")["t1"][0].trigger
        'exploded'
    """
    nodes = Nodes()
    for record, fields in plain_records(read_text(path)):
        if not {"message_id", "nodes"} <= fields.keys():
            raise record.error("a record needs 'message_id' and 'nodes'")
        with at(record.file, record.line):
            message_id = plain(str(converted(fields["message_id"], str | int)))
            stored = converted(fields["nodes"], list[_StoredNode])
        if message_id in nodes:
            raise record.error(f"repeated message id {message_id}")
        nodes[message_id] = list(map(_node, stored))
    return nodes


def _node(stored: _StoredNode) -> ConceptNode:
    slots = tuple(
        (slot, feature)
        for slot, features in stored.slots.items()
        for feature in ([features] if isinstance(features, str) else features)
    )
    return ConceptNode(stored.trigger, stored.type, slots, stored.sentence, stored.open)


def write_nodes(nodes: Nodes, path: PathLike) -> None:
    """Write what ``read_nodes`` reads.

    Example:
        >>> from muc_score.relevancy import ConceptNode, Nodes, write_nodes
        >>> write_nodes(Nodes(t1=[ConceptNode("exploded", "bombing")]), "nodes.jsonl")
    """
    records = ({"message_id": name, "nodes": list(map(_data, nodes[name]))} for name in nodes)
    write_file(path, "".join(json.dumps(record) + "\n" for record in records))


def _data(node: ConceptNode) -> object:
    slots: dict[str, list[str]] = {}
    for slot, feature in node.slots:
        slots.setdefault(slot, []).append(feature)
    stored = _StoredNode(node.trigger, node.type, {**slots}, node.sentence, node.is_open)
    return msgspec.to_builtins(stored)

"""Aligning objects anywhere in their message, so that a wrong parent costs them nothing."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from muc_score.engine.alignment import Aligner
from muc_score.engine.matches import Match, walk
from muc_score.schema.node import NO_CHILDREN, Node
from muc_score.schema.types import Arrangement


def floated(root: Match, aligner: Aligner) -> list[Match]:
    """A nested alignment without its floating types, and then each of those aligned afresh.

    The objects of such a type are pooled over the message, and aligned on their own fills.
    """
    schema = aligner.schema
    if not schema.floating or root.response is None:
        return [root]
    keys: dict[str, list[Node]] = {kind: [] for kind in schema.floating}
    parents: dict[str, list[Match]] = {kind: [] for kind in schema.floating}
    for parent in walk([root]):
        for kind in {child.type for child in parent.children} & keys.keys():
            parents[kind].append(parent)
        for kind, siblings in parent.key.children.items() if parent.key else ():
            if kind in keys:
                keys[kind] += [_alone(node, not parent.counts) for node in siblings]
    responses: dict[str, list[Node]] = {kind: [] for kind in schema.floating}
    for node in root.response.walk():
        if node.type in responses:
            responses[node.type].append(_alone(node, False))

    matches = [_without(root, keys.keys())]
    for kind in schema.floating:
        nested = [child for one in parents[kind] for child in one.children if child.type == kind]
        is_list = schema.types[kind].arrangement is Arrangement.LIST
        if is_list and _cannot_move(parents[kind], nested):
            matches += nested
        else:
            matches += aligner.align(keys[kind], responses[kind])
    return matches


def _cannot_move(parents: Sequence[Match], nested: Sequence[Match]) -> bool:
    """Objects under one parent and with nothing inside them are aligned on their own already."""
    return len(parents) < 2 and not any(match.children for match in nested)


def _alone(node: Node, is_excused: bool) -> Node:
    """An object without those inside it. In an optional object that is missing, it is optional."""
    if not node.children and not is_excused:
        return node
    return replace(node, children=NO_CHILDREN, optional=node.optional or is_excused)


def _without(match: Match, kinds: Collection[str]) -> Match:
    kept = [_without(child, kinds) for child in match.children if child.type not in kinds]
    return replace(match, children=kept)

"""Every signature and triple of a corpus as arrays, so that thousands of settings can be tried."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from muc_score.relevancy.labels import Flags
from muc_score.relevancy.nodes import ConceptNode, Signature, Triple

Integers = NDArray[np.int64]

_FOLDS = 10


class Occurrences:
    """For each node: its text, signature and openness. For each triple's occurrence: its node."""

    def __init__(self, texts: Sequence[list[ConceptNode]]) -> None:
        nodes = [node for text in texts for node in text]
        signatures: dict[Signature, int] = {}
        triples: dict[Triple, int] = {}
        self.size = len(texts)
        self.text = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
        self.is_open = np.array([node.is_open for node in nodes], bool)
        self.signature = np.array(
            [signatures.setdefault(node.signature, len(signatures)) for node in nodes], np.int64
        )
        self.node = np.repeat(np.arange(len(nodes)), [len(node.slots) for node in nodes])
        self.triple = np.array(
            [triples.setdefault(triple, len(triples)) for node in nodes for triple in node.triples],
            np.int64,
        )
        self.signatures = list(signatures)
        self.triples = list(triples)


def folds(relevant: Flags) -> list[Flags]:
    """Return the texts that each fold holds out.

    Each class is dealt out in turn, so nothing is random.
    """
    rank = np.empty(len(relevant), np.int64)
    rank[np.argsort(relevant, kind="stable")] = np.arange(len(relevant))
    count = min(_FOLDS, len(relevant))
    return [rank % count == fold for fold in range(count)]

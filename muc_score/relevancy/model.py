"""A trained classifier, its decisions, and its file."""

from collections.abc import Iterator
from math import sqrt
from typing import Literal, NamedTuple

import msgspec
from attrs import Factory, frozen

from muc_score.core.errors import InputError
from muc_score.formats.files import PathLike, write_file
from muc_score.formats.stored import json_lines, read_versioned
from muc_score.relevancy.nodes import ConceptNode, Signature, Triple
from muc_score.relevancy.vocabulary import Vocabulary

FORMAT_VERSION = 1

Method = Literal["plain", "augmented", "weighted"]


@frozen
class Thresholds:
    """The paper's R, M, Rslot and Mslot. ``plain`` has no use for the last two.

    With ``open_nodes`` off, only the dictionary's own triggers count.

    Example:
        >>> fixed = muc_score.relevancy.Thresholds(r=0.8, m=0)
        >>> files = "examples/texts.txt", "examples/key.txt"
        >>> muc_score.relevancy.train(*files, thresholds=fixed).thresholds.r
        0.8
    """

    r: float | None = None
    m: int | None = None
    r_slot: float | None = None
    m_slot: int | None = None
    open_nodes: bool | None = None

    def __attrs_post_init__(self) -> None:
        if not all(share is None or 0 <= share <= 1 for share in (self.r, self.r_slot)):
            raise InputError("R and Rslot are fractions, from 0 to 1")
        if not all(count is None or count >= 0 for count in (self.m, self.m_slot)):
            raise InputError("M and Mslot are counts, from 0 up")


@frozen
class Decision:
    """Whether a text is relevant, and the strongest evidence that it is.

    ``score`` is the signature's reliability or, for ``weighted``, the margin over the cut-off.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> relevancy.classify(model, "examples/texts.txt")["DEMO-0001"].is_relevant
        True
    """

    is_relevant: bool
    score: float | None = None
    sentence: str | None = None
    signature: Signature | None = None
    triple: Triple | None = None


class Estimate(NamedTuple):
    """What cross-validation on the training texts measured."""

    precision: float | None
    recall: float | None
    f1: float | None


@frozen(repr=False)
class Model:
    """What training learnt.

    For ``plain`` and ``augmented``, ``signatures`` and ``triples`` are the reliable ones, with
    their reliability. For ``weighted`` they are all that were kept, with their weights.
    ``vocabulary`` is the analyser's, or None if the nodes came from another parser.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> model.decide([]).is_relevant
        False
    """

    method: Method
    signatures: dict[Signature, float]
    triples: dict[Triple, float] = Factory(dict)
    thresholds: Thresholds | None = None
    bias: float = 0
    estimate: Estimate | None = None
    vocabulary: Vocabulary | None = None

    def __repr__(self) -> str:
        return f"<Model {self.method}, with {len(self.signatures)} signature(s)>"

    def decide(self, nodes: list[ConceptNode]) -> Decision:
        """Classify the text that has these nodes."""
        if self.method == "weighted":
            return self._weigh(nodes)
        return max(
            self._evidence(nodes),
            key=lambda candidate: candidate.score or 0,
            default=Decision(False),
        )

    def _evidence(self, nodes: list[ConceptNode]) -> Iterator[Decision]:
        open_nodes = self.thresholds is None or self.thresholds.open_nodes
        for node in nodes:
            if node.signature in self.signatures and (open_nodes or not node.is_open):
                triple = self._best_triple(node)
                if triple or self.method == "plain":
                    reliability = self.signatures[node.signature]
                    yield Decision(True, reliability, node.sentence, node.signature, triple)

    def _best_triple(self, node: ConceptNode) -> Triple | None:
        known = [triple for triple in node.triples if triple in self.triples]
        return max(known, key=self.triples.__getitem__, default=None)

    def _weigh(self, nodes: list[ConceptNode]) -> Decision:
        """Return the decision of the ``weighted`` method on one text."""
        signatures = {node.signature for node in nodes}
        triples = {triple for node in nodes for triple in node.triples}
        weights = [self.signatures.get(signature, 0) for signature in sorted(signatures)]
        weights += [self.triples.get(triple, 0) for triple in sorted(triples)]
        margin = self.bias + sum(weights) / length_scale(len(weights))
        if margin < 0 or not nodes:
            return Decision(margin >= 0, margin)

        def strength(node: ConceptNode) -> float:
            weight = self.signatures.get(node.signature, 0)
            return weight + sum(self.triples.get(triple, 0) for triple in node.triples)

        node = max(nodes, key=strength)
        return Decision(True, margin, node.sentence, node.signature, self._best_triple(node))


def length_scale(features: int) -> float:
    """Return what a text's features are divided by, so that length alone doesn't decide."""
    return sqrt(max(features, 1))


@frozen
class _Stored:
    """A model as its file has it."""

    method: Method
    signatures: list[tuple[str, str, float]]
    triples: list[tuple[str, str, str, float]]
    thresholds: Thresholds | None
    bias: float
    estimate: Estimate | None
    vocabulary: Vocabulary | None


def write_model(model: Model, path: PathLike) -> None:
    """Write a model as versioned JSON, with the dictionary and lexicon that it was trained with.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> relevancy.write_model(model, "model.json")
    """
    stored = _Stored(
        model.method,
        [(*signature, value) for signature, value in sorted(model.signatures.items())],
        [(*triple, value) for triple, value in sorted(model.triples.items())],
        model.thresholds,
        model.bias,
        model.estimate,
        model.vocabulary,
    )
    data = msgspec.json.decode(msgspec.json.encode(stored))
    write_file(path, json_lines({"format_version": FORMAT_VERSION, **data}, depth=2) + "\n")


def read_model(path: PathLike) -> Model:
    """Return the model in a file that ``write_model`` wrote.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> relevancy.write_model(model, "model.json")
        >>> relevancy.read_model("model.json") == model
        True
    """
    stored: _Stored = read_versioned(path, "a relevancy model", FORMAT_VERSION, _Stored)
    return Model(
        stored.method,
        {row[:2]: row[2] for row in stored.signatures},
        {row[:3]: row[3] for row in stored.triples},
        stored.thresholds,
        stored.bias,
        stored.estimate,
        stored.vocabulary,
    )

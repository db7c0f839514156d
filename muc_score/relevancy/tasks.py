"""Training, classifying, evaluating, sweeping and filtering."""

from collections.abc import Iterable, Mapping
from typing import get_args

import numpy as np
from attrs import evolve

from muc_score.core.errors import InputError, some_messages, unknown
from muc_score.core.jobs import Progress, quietly
from muc_score.engine.tally import Tally
from muc_score.muc4.formats.reading import Source, as_document
from muc_score.muc4.formats.texts import TextSource, read_texts
from muc_score.muc4.objects.document import Document
from muc_score.muc4.templates.template import message_key
from muc_score.relevancy.analyser import Analyser
from muc_score.relevancy.labels import KeySource, Labels, read_labels
from muc_score.relevancy.model import Decision, Method, Model, Thresholds
from muc_score.relevancy.nodes import Nodes
from muc_score.relevancy.occurrences import Occurrences, folds
from muc_score.relevancy.search import Point, Search, best_point

METHODS: tuple[Method, ...] = get_args(Method)

Texts = TextSource | Nodes


def train(
    texts: Texts,
    keys: KeySource,
    *,
    method: Method = "augmented",
    precision: float | None = None,
    thresholds: Thresholds | None = None,
    analyser: Analyser | None = None,
    progress: Progress = quietly,
) -> Model:
    """Learn which texts are relevant, which are those whose key has a template, and return the
    ``Model``.

    Args:
        texts: Files, folders, data sets' names, a mapping of ids to texts, or ``Nodes``.
        method: ``plain`` or ``augmented``, as the paper defines them, or ``weighted``.
        precision: Aim for the most recall at this precision, such as 0.9, and not for F1.
        thresholds: Those to fix. The rest are chosen by cross-validation on these texts.
        analyser: One with another dictionary or lexicon.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> model.method
        'augmented'
    """
    fixed = _checked(method, precision, thresholds or Thresholds())
    analyser = None if isinstance(texts, Nodes) else analyser or Analyser()
    nodes, labels = _labelled(texts, keys, analyser, progress)
    search = Search(method, _training_corpus(nodes, labels), labels, fixed)
    point = best_point(search.points(folds(labels.relevant), progress), precision)
    return evolve(search.model(point), vocabulary=analyser.vocabulary if analyser else None)


def classify(model: Model, texts: Texts, progress: Progress = quietly) -> dict[str, Decision]:
    """Return the decision on each text, by id, with the sentence, signature and triple behind
    it.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> relevancy.classify(model, {"t1": "The harvest was good."})["t1"].is_relevant
        False
    """
    nodes = _nodes(texts, _analyser_of(model), progress)
    return {name: model.decide(found) for name, found in nodes.items()}


def evaluate(model: Model, texts: Texts, keys: KeySource, progress: Progress = quietly) -> Tally:
    """Return the counts of a model's decisions, as the ``story`` row of META SLOT has them.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> relevancy.evaluate(model, "examples/texts.txt", "examples/key.txt").recall
        1.0
    """
    nodes, labels = _labelled(texts, keys, _analyser_of(model), progress)
    return labels.tally(np.array([model.decide(found).is_relevant for found in nodes.values()]))


def sweep(
    texts: Texts,
    keys: KeySource,
    *,
    test_texts: Texts | None = None,
    methods: Iterable[Method] = ("plain", "augmented"),
    analyser: Analyser | None = None,
    progress: Progress = quietly,
) -> list[Point]:
    """Return every setting's score: on ``test_texts``, which are kept out of training, or
    cross-validated.

    ``keys`` must cover both sets of texts.

    Example:
        >>> muc_score.relevancy.sweep("examples/texts.txt", "examples/key.txt")[0].method
        'plain'
    """
    methods = list(methods)
    for method in methods:
        _checked(method, None, Thresholds())
    analyser = analyser or Analyser()
    nodes = _nodes(texts, analyser, progress)
    tested = Nodes() if test_texts is None else _nodes(test_texts, analyser, progress)
    tested_keys = set(map(message_key, tested))
    training = {
        name: found for name, found in nodes.items() if message_key(name) not in tested_keys
    }
    nodes = Nodes(training | tested)
    labels = read_labels(keys, nodes)
    held_out = np.arange(len(nodes)) >= len(training)
    corpus = _training_corpus(nodes, labels.among(~held_out))
    splits = [held_out] if tested else folds(labels.relevant)
    return [
        point
        for method in methods
        for point in Search(method, corpus, labels, Thresholds()).points(splits, progress)
    ]


def filter_response(response: Source, decisions: Mapping[str, Decision]) -> Document:
    """Return a response in which each text that ``classify`` found irrelevant has no incident.

    Example:
        >>> from muc_score import relevancy
        >>> model = relevancy.train("examples/texts.txt", "examples/key.txt")
        >>> decisions = relevancy.classify(model, "examples/texts.txt")
        >>> relevancy.filter_response("examples/response.txt", decisions).format
        'flat'
    """
    document = as_document(response)
    relevant = {message_key(name): decision.is_relevant for name, decision in decisions.items()}
    messages = document.messages
    if lacking := [
        message.message_id for name, message in messages.items() if name not in relevant
    ]:
        raise InputError(f"the texts lack {some_messages(lacking)} of this response", document.name)
    emptied = {name: message.emptied() for name, message in messages.items() if not relevant[name]}
    items = []
    for item in document:
        name = message_key(item.message_id)
        if relevant[name]:
            items.append(item)
        elif name in emptied:
            items.append(emptied.pop(name))
    return evolve(document, items=tuple(items))


def _checked(method: Method, precision: float | None, fixed: Thresholds) -> Thresholds:
    """Return the fixed thresholds, once it is known that they and the precision fit the method."""
    if method not in METHODS:
        raise InputError(unknown("method", method, METHODS))
    if precision is not None and not 0 < precision <= 1:
        raise InputError("the precision to aim for is a fraction, such as 0.9")
    if method == "weighted" and fixed != Thresholds():
        raise InputError("weighted has no thresholds to set; give a precision to aim for instead")
    if method == "plain" and (fixed.r_slot, fixed.m_slot) != (None, None):
        raise InputError("plain has no Rslot or Mslot; they belong to augmented")
    return fixed


def _analyser_of(model: Model) -> Analyser | None:
    return Analyser(vocabulary=model.vocabulary) if model.vocabulary else None


def _nodes(texts: Texts, analyser: Analyser | None, progress: Progress) -> Nodes:
    if isinstance(texts, Nodes):
        return texts
    if analyser is None:
        raise InputError("this model learnt from another parser's nodes, so it needs --nodes")
    return analyser.analyse_all(read_texts(texts), progress)


def _labelled(
    texts: Texts, keys: KeySource, analyser: Analyser | None, progress: Progress
) -> tuple[Nodes, Labels]:
    """Return the texts' nodes and labels.

    Texts without keys are refused before any time goes into analysing them.
    """
    loaded = texts if isinstance(texts, Nodes) else read_texts(texts)
    labels = read_labels(keys, loaded)
    return _nodes(loaded, analyser, progress), labels


def _training_corpus(nodes: Nodes, labels: Labels) -> Occurrences:
    """Return the nodes as arrays, or refuse a corpus from which nothing can be learnt."""
    if labels.relevant.all() or not labels.relevant.any():
        kind = "relevant" if labels.relevant.any() else "irrelevant"
        count = len(labels.relevant)
        raise InputError(
            f"all {count} training texts are {kind}: one class only, and both are needed"
        )
    if not any(nodes.values()):
        raise InputError("the training texts have no concept nodes")
    return Occurrences(list(nodes.values()))

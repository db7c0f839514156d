from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from muc_score import Document, Incident, Story, relevancy
from muc_score.relevancy import ConceptNode, Nodes, Thresholds
from muc_score.relevancy.occurrences import Occurrences
from muc_score.relevancy.weighted import Regression

NODES = st.builds(
    ConceptNode,
    st.sampled_from(["killed", "shot", "said"]),
    st.sampled_from(["murder", "other"]),
    st.lists(
        st.tuples(st.sampled_from(["victim", "actor"]), st.sampled_from(["civilian", "military"])),
        max_size=2,
    ).map(tuple),
    st.just(""),
    st.just(False),
)
TEXTS = st.lists(st.tuples(st.lists(NODES, max_size=4), st.booleans()), min_size=2, max_size=10)


def reliable(training, items_of, r, m):
    """The paper's procedure, step by step."""
    n, nr = Counter(), Counter()
    for nodes, is_relevant in training:
        for node in nodes:
            for item in items_of(node):
                n[item] += 1
                nr[item] += is_relevant
    return {item for item in n if n[item] >= m and nr[item] / n[item] >= r}


def signatures_of(node):
    return [(node.trigger, node.type)]


def triples_of(node):
    return [(node.type, slot, feature) for slot, feature in node.slots]


def literally(method, training, nodes, thresholds):
    signatures = reliable(training, signatures_of, thresholds.r, thresholds.m)
    for node in nodes:
        if signatures_of(node)[0] in signatures:
            if method == "plain":
                return True
            triples = reliable(training, triples_of, thresholds.r_slot, thresholds.m_slot)
            if triples.intersection(triples_of(node)):
                return True
    return False


def corpus(prefix, texts):
    nodes = Nodes({f"{prefix}-{n}": found for n, (found, _) in enumerate(texts)})
    stories = (Story(f"{prefix}-{n}", [Incident()] * label) for n, (_, label) in enumerate(texts))
    return nodes, Document(tuple(stories))


def is_trainable(texts):
    return len({label for _, label in texts}) == 2 and any(nodes for nodes, _ in texts)


SHARES, COUNTS = st.sampled_from([0, 0.5, 2 / 3, 1]), st.integers(0, 3)


@pytest.mark.parametrize("method", ["plain", "augmented"])
@given(TEXTS, TEXTS, st.tuples(SHARES, COUNTS, SHARES, COUNTS))
def test_a_model_decides_as_the_papers_algorithm_does(method, training, test, values):
    assume(is_trainable(training))
    thresholds = Thresholds(*values[: 2 if method == "plain" else 4])
    model = relevancy.train(*corpus("A", training), method=method, thresholds=thresholds)
    decisions = relevancy.classify(model, corpus("B", test)[0])
    expected = [literally(method, training, nodes, thresholds) for nodes, _ in test]
    assert [decision.is_relevant for decision in decisions.values()] == expected


@settings(max_examples=10)
@given(TEXTS, TEXTS)
def test_the_sweep_counts_as_the_papers_algorithm_does(training, test):
    assume(is_trainable(training))
    (nodes, key), (test_nodes, test_key) = corpus("A", training), corpus("B", test)
    for point in relevancy.sweep(nodes, [key, test_key], test_texts=test_nodes)[::53]:
        accepted = [
            label for each, label in test if literally(point.method, training, each, point.setting)
        ]
        assert (point.tally.cor, point.tally.spu) == (accepted.count(True), accepted.count(False))


def test_a_weighted_model_scores_as_its_regression_does():
    killed = ConceptNode("killed", "murder", (("victim", "civilian"),))
    said = ConceptNode("said", "say")
    texts = [[killed], [killed, said, killed], [said], [said], [killed, ConceptNode("x", "x")]]
    relevant = np.array([True, True, False, False, True])
    model = Regression(Occurrences(texts[:4]), relevant[:4]).model(cut_off=0)
    (margin,) = Regression(Occurrences(texts), relevant).margins(np.arange(5) == 4)
    assert model.decide(texts[4]).score == pytest.approx(margin, abs=0.2)
    assert [model.decide(text).is_relevant for text in texts] == list(relevant)


@pytest.mark.parametrize(
    ("method", "precision", "least"),
    [
        ("augmented", 0.9, (0.88, 0.45, 0)),
        ("augmented", None, (0, 0, 0.84)),
        ("weighted", 0.9, (0.88, 0.75, 0)),
    ],
)
def test_quality_on_the_real_texts(real_data, method, precision, least):
    tests = ["tst1", "tst2", "tst3"]
    model = relevancy.train("dev", "dev", method=method, precision=precision)
    tally = relevancy.evaluate(model, tests, tests)
    assert all(np.array([tally.precision, tally.recall, tally.f1]) >= least)

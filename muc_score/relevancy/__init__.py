"""Relevancy signatures (Riloff and Lehnert 1992): does a text report an incident at all?

This package needs the extra ``muc-score[relevancy]``.
"""

from importlib.util import find_spec

if not all(map(find_spec, ("matplotlib", "simplemma", "sklearn"))):
    raise ImportError(
        "relevancy needs the extra muc-score[relevancy]: "
        'in the folder of muc-score, run pip install ".[relevancy]"'
    )

from muc_score.relevancy.analyser import Analyser
from muc_score.relevancy.model import Decision, Model, Thresholds, read_model, write_model
from muc_score.relevancy.nodes import ConceptNode, Nodes, read_nodes, write_nodes
from muc_score.relevancy.search import Point
from muc_score.relevancy.tasks import classify, evaluate, filter_response, sweep, train

__all__ = [
    "Analyser",
    "ConceptNode",
    "Decision",
    "Model",
    "Nodes",
    "Point",
    "Thresholds",
    "classify",
    "evaluate",
    "filter_response",
    "read_model",
    "read_nodes",
    "sweep",
    "train",
    "write_model",
    "write_nodes",
]

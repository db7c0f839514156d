"""CEAF-REE, CEAF-RME and their kin: the role-filler metrics of today's papers."""

from muc_score.ceaf.scorer import METRICS, CeafResult, CeafScorer, score, score_document
from muc_score.ceaf.sources import gold_from_key
from muc_score.engine.tally import Ratios

__all__ = [
    "METRICS",
    "CeafResult",
    "CeafScorer",
    "Ratios",
    "gold_from_key",
    "score",
    "score_document",
]

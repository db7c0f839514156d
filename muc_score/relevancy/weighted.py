"""``weighted``: logistic regression over the signatures and triples that a text has."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from muc_score.relevancy.labels import Flags
from muc_score.relevancy.model import Model, length_scale
from muc_score.relevancy.occurrences import Occurrences
from muc_score.relevancy.signatures import Floats

# Chosen by cross-validation on the DEV texts.
_INVERSE_REGULARISATION = 30
_EMPHASIS = 0.75
_FEWEST_TEXTS = 2
_DECIMALS = 6


class Regression:
    """The regression over one corpus."""

    def __init__(self, corpus: Occurrences, relevant: Flags) -> None:
        self._corpus = corpus
        self._relevant = relevant
        rows = np.concatenate([corpus.text, corpus.text[corpus.node]])
        columns = np.concatenate([corpus.signature, corpus.triple + len(corpus.signatures)])
        shape = corpus.size, len(corpus.signatures) + len(corpus.triples)
        self._present = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape).sign()
        scales = [1 / length_scale(count) for count in self._present.getnnz(axis=1)]
        self._features = sparse.diags(scales) @ self._present

    def margins(self, held_out: Flags) -> Floats:
        """Train on the other texts, and score those held out."""
        weights, bias = self._fit(~held_out)
        margins: Floats = self._features[held_out] @ weights + bias
        return margins

    def model(self, cut_off: float) -> Model:
        """Return the model that is fitted on the whole corpus, with a cut-off on its margin."""
        corpus = self._corpus
        weights, bias = self._fit(np.ones(corpus.size, bool))
        rounded = weights.round(_DECIMALS).tolist()
        of_triples = rounded[len(corpus.signatures) :]
        return Model(
            "weighted",
            {
                signature: weight
                for signature, weight in zip(corpus.signatures, rounded, strict=False)
                if weight
            },
            {
                triple: weight
                for triple, weight in zip(corpus.triples, of_triples, strict=True)
                if weight
            },
            bias=round(bias - cut_off, _DECIMALS),
        )

    def _fit(self, training: Flags) -> tuple[Floats, float]:
        """Return the weights and the bias that fit the training texts.

        Each feature is scaled by how well it separates the classes alone, as in NBSVM.
        """
        relevant = self._relevant[training]
        if relevant.all() or not relevant.any():
            return np.zeros(self._features.shape[1]), 1.0 if relevant.any() else -1.0
        present = self._present[training]
        inside, outside = (present[texts].getnnz(axis=0) for texts in (relevant, ~relevant))
        odds = (inside + 1) / (inside + 1).sum() / ((outside + 1) / (outside + 1).sum())
        scales = np.abs(np.log(odds)) ** _EMPHASIS * (inside + outside >= _FEWEST_TEXTS)
        regression: Any = LogisticRegression(C=_INVERSE_REGULARISATION, max_iter=1000)
        regression.fit(self._features[training] @ sparse.diags(scales), relevant)
        return regression.coef_[0] * scales, float(regression.intercept_[0])

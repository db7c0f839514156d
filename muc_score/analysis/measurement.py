"""A score under any metric, in the one shape that comparing and checking need."""

from attrs import frozen

from muc_score.engine.matches import tally_fills
from muc_score.engine.scores import TOTAL, Scores
from muc_score.engine.signature import signature
from muc_score.engine.tally import Ratios

OBJECT_METRICS = ("overall", "flat")


@frozen
class Measurement:
    """``rows`` are by object or role, and ``messages`` by id. Each adds up to ``total``.

    ``missing_messages`` is None in a baseline that did not record it.
    """

    name: str
    total: Ratios
    rows: dict[str, Ratios]
    messages: dict[str, Ratios]
    depends_on: dict[str, str]
    notes: tuple[str, ...]
    missing_messages: int | None = 0

    @property
    def signature(self) -> str:
        return signature(self.depends_on)


def measure_result(result: Scores, metric: str = "overall") -> Measurement:
    """The overall score of a result or, for ``flat``, its PSEUDO TOT."""
    is_flat = metric == "flat"
    table = result.pseudo_tot if is_flat else result.overall_table
    messages = {}
    for message in result.messages:
        matches = message.templates if is_flat else message.scored
        messages[message.id] = tally_fills(f for match in matches for f in match.fills).ratios
    depends_on = result.depends_on
    if is_flat:
        depends_on = {"metric": metric} | depends_on
        del depends_on["condition"]
    rows = {name: tally.ratios for name, tally in table.items() if name != TOTAL}
    return Measurement(
        result.name,
        table[TOTAL].ratios,
        rows,
        messages,
        depends_on,
        result.notes,
        result.missing_messages,
    )

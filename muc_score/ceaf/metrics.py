"""The metrics by name."""

from collections.abc import Callable

from muc_score.ceaf.entities import Counts, Templates
from muc_score.ceaf.gtt import gtt
from muc_score.ceaf.ree import grit, ree
from muc_score.ceaf.rme import rme_phi3, rme_subset
from muc_score.errors import InputError, unknown

# Adds one document's counts, from its gold and predicted templates.
AddCounts = Callable[[Templates, Templates, Counts], None]

_BY_NAME: dict[str, AddCounts] = {
    "ree": ree,
    "gtt": gtt,
    "rme-phi3": rme_phi3,
    "rme-subset": rme_subset,
    "grit": grit,
}
METRICS = tuple(_BY_NAME)


def metric_named(name: str) -> AddCounts:
    if name not in _BY_NAME:
        raise InputError(unknown("metric", name, METRICS))
    return _BY_NAME[name]

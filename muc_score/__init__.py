"""Score structured extraction against an answer key, for any nested schema or MUC-4.

Names are imported when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from muc_score.version import __version__ as __version__

if TYPE_CHECKING:
    from muc_score import ceaf as ceaf
    from muc_score.analysis.changes import changes as changes
    from muc_score.analysis.diagnosis import confusions as confusions
    from muc_score.analysis.diagnosis import diagnose as diagnose
    from muc_score.analysis.diagnosis import loss_by_slot as loss_by_slot
    from muc_score.analysis.explanation import explain as explain
    from muc_score.api.evaluation import check as check
    from muc_score.api.evaluation import compare as compare
    from muc_score.api.result import Result as Result
    from muc_score.api.reward import Reward as Reward
    from muc_score.api.scorer import Scorer as Scorer
    from muc_score.api.scorer import json_schema as json_schema
    from muc_score.api.scorer import score as score
    from muc_score.engine.tally import Tally as Tally
    from muc_score.errors import InputError as InputError
    from muc_score.muc4.formats.download import fetch as fetch
    from muc_score.muc4.formats.history import read_history as read_history
    from muc_score.muc4.formats.history import write_history as write_history
    from muc_score.muc4.formats.reading import convert as convert
    from muc_score.muc4.formats.reading import read as read
    from muc_score.muc4.formats.texts import read_texts as read_texts
    from muc_score.muc4.formats.writing import write as write
    from muc_score.muc4.objects.document import Document as Document
    from muc_score.muc4.objects.document import flatten as flatten
    from muc_score.muc4.objects.model import HumanTarget as HumanTarget
    from muc_score.muc4.objects.model import Incident as Incident
    from muc_score.muc4.objects.model import Instrument as Instrument
    from muc_score.muc4.objects.model import Perpetrator as Perpetrator
    from muc_score.muc4.objects.model import PhysicalTarget as PhysicalTarget
    from muc_score.muc4.objects.model import Repair as Repair
    from muc_score.muc4.objects.model import Story as Story
    from muc_score.muc4.objects.model import Target as Target
    from muc_score.muc4.prompt import prompt as prompt
    from muc_score.muc4.scoring.condition import CONDITIONS as CONDITIONS
    from muc_score.muc4.scoring.condition import Condition as Condition
    from muc_score.muc4.scoring.guidelines import GuidelinesJudge as GuidelinesJudge
    from muc_score.muc4.templates.history import History as History
    from muc_score.muc4.templates.history import merge_histories as merge_histories
    from muc_score.muc4.templates.template import Template as Template
    from muc_score.muc4.templates.values import make_fill as make_fill
    from muc_score.nested.scored import Scored as Scored
    from muc_score.schema.node import Fill as Fill
    from muc_score.schema.types import Slot as Slot
    from muc_score.schema.verdict import Grade as Grade
    from muc_score.schema.verdict import Verdict as Verdict
    from muc_score.scoring.judges import Judge as Judge

_EXPORTS = {
    "analysis.changes": "changes",
    "analysis.diagnosis": "confusions diagnose loss_by_slot",
    "analysis.explanation": "explain",
    "api.evaluation": "check compare",
    "api.result": "Result",
    "api.reward": "Reward",
    "api.scorer": "Scorer json_schema score",
    "scoring.judges": "Judge",
    "engine.tally": "Tally",
    "errors": "InputError",
    "muc4.formats.download": "fetch",
    "muc4.formats.history": "read_history write_history",
    "muc4.formats.reading": "convert read",
    "muc4.formats.texts": "read_texts",
    "muc4.formats.writing": "write",
    "muc4.objects.document": "Document flatten",
    "muc4.objects.model": "HumanTarget Incident Instrument Perpetrator PhysicalTarget "
    "Repair Story Target",
    "muc4.prompt": "prompt",
    "muc4.scoring.condition": "CONDITIONS Condition",
    "muc4.scoring.guidelines": "GuidelinesJudge",
    "muc4.templates.history": "History merge_histories",
    "muc4.templates.template": "Template",
    "muc4.templates.values": "make_fill",
    "nested.scored": "Scored",
    "schema.node": "Fill",
    "schema.types": "Slot",
    "schema.verdict": "Grade Verdict",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name in ("ceaf", "relevancy", "testing"):
            return import_module(f"{__name__}.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__", "ceaf"]
